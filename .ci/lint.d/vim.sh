#!/bin/sh
# Lints the Vim script: the plugin, the sample plugins and the driver.
set -eu

tools=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/vim
if ! [ -x "$tools/bin/vint" ]; then
    python3 -m venv "$tools"
    # vint imports pkg_resources, which setuptools 81 and later lack.
    "$tools/bin/pip" install --quiet --disable-pip-version-check vim-vint 'setuptools<80'
fi

"$tools/bin/vint" --warning editors/vim plugin corpus/neovim tests/planted crates/convert/src/vader

# vint cannot read Vim9 script. Compiling each function of the driver checks its names and types.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
for script in crates/editors/src/drivers/vim/*.vim crates/cli/benches/speed/bare-loop.vim; do
    { sed '/^Run()$/,$d' "$script"; echo defcompile; } >"$copy/$(basename "$script")"
done
vim -u NONE -i NONE -N -es -V1 -S "$copy/main.vim" -S "$copy/bare-loop.vim" -c 'qall!' </dev/null
