#!/bin/sh
# Lints the Python example and the scorer of real bugs, and checks their format and types.
set -eu

tools=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/python
if ! [ -x "$tools/bin/ruff" ] || ! [ -x "$tools/bin/mypy" ]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check ruff mypy
fi

"$tools/bin/ruff" check --quiet --no-cache --line-length 100 --select E,F,W,I,B,BLE,UP,ANN examples/python corpus/real-bugs
"$tools/bin/ruff" format --diff --quiet --no-cache --line-length 100 examples/python corpus/real-bugs
"$tools/bin/mypy" --strict --cache-dir /dev/null examples/python corpus/real-bugs
