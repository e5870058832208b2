#!/bin/sh
# Installs the npm packages that the CodeMirror tests run on, outside the repository.
set -eu

project=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/codemirror
wanted=tests/codemirror/package.json
if ! cmp -s "$wanted" "$project/installed.json"; then
    mkdir -p "$project"
    cp "$wanted" "$project/package.json"
    npm install --silent --no-package-lock --prefix "$project"
    cp "$wanted" "$project/installed.json"
fi
