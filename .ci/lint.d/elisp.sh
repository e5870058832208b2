#!/bin/sh
# Byte-compiles the Emacs driver and the other Lisp files with warnings as errors, and runs checkdoc.
set -eu

command -v emacs >/dev/null || { apt-get update -qq && apt-get install -y -qq emacs-nox; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp crates/editors/src/drivers/emacs/*.el crates/cli/benches/speed/*.el corpus/emacs/*.el editors/emacs/*.el tests/convert/stand-in.el tests/planted/*.el "$scratch"
cd "$scratch"
emacs -Q --batch -L . --eval '(setq byte-compile-error-on-warn t)' -f batch-byte-compile ./*.el

# checkdoc only prints what it finds. Its experimental verb check takes plural nouns for verbs.
complaints=$(emacs -Q --batch --eval '(setq checkdoc-verb-check-experimental-flag nil)' \
    --eval '(mapc (function checkdoc-file) (file-expand-wildcards "*.el"))' 2>&1)
[ -z "$complaints" ] || { echo "$complaints"; exit 1; }
