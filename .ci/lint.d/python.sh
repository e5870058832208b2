#!/bin/sh
# Lints the Python examples and benchmarks, and checks their format and types.
set -eu

tools=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/python
[ -x "$tools/bin/pip" ] || python3 -m venv "$tools"
# The tests of the prompt_toolkit adapter use this Python too.
"$tools/bin/pip" install --quiet --disable-pip-version-check ruff mypy -r examples/python/requirements.txt

"$tools/bin/ruff" check --quiet --no-cache --line-length 100 --select E,F,W,I,B,BLE,UP,ANN examples/python corpus/real-bugs crates/cli/benches/speed
"$tools/bin/ruff" format --diff --quiet --no-cache --line-length 100 examples/python corpus/real-bugs crates/cli/benches/speed
"$tools/bin/mypy" --strict --cache-dir /dev/null examples/python corpus/real-bugs crates/cli/benches/speed
