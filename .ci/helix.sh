#!/bin/sh
# Prints the Helix that the tests use. Debian has none, so it installs conda-forge's where it is missing.
set -eu

# The version that tests/helix.rs knows the bugs of.
version=25.07.1
program=${CARETCHECK_HELIX:-hx}
if ! "$program" --version 2>/dev/null | grep -qF "helix $version"; then
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/helix-$version
    program=$prefix/bin/hx
    if ! [ -x "$program" ]; then
        command -v micromamba >/dev/null || { echo "install Helix $version, or micromamba" >&2 && exit 1; }
        micromamba create -y -q -p "$prefix" -c conda-forge "helix=$version" >&2
    fi
fi
echo "$program"
