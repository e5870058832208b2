#!/bin/sh
# Lints the Neovim driver and the plugins, and checks their type annotations.
set -eu

driver=crates/editors/src/drivers/neovim

command -v luacheck >/dev/null || { apt-get update -qq && apt-get install -y -qq lua-check; }
luacheck --quiet --std luajit --globals vim --max-line-length 110 -- "$driver" editors/vim tests/in_editor corpus/neovim tests/planted crates/cli/benches

tools=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/lua
PATH=$PATH:$tools/bin
if ! command -v lua-language-server >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "skipped the Lua type check: neither lua-language-server nor micromamba is installed"
        exit 0
    fi
    micromamba create -y -q -p "$tools" -c conda-forge lua-language-server
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Under the folder that `require` names, so that types cross from file to file.
mkdir "$scratch/lua"
cp -R "$driver" "$scratch/lua/caretcheck"
cp -R editors/vim/lua/caret "$scratch/lua/caret"
cat >"$scratch/lua/.luarc.json" <<JSON
{ "runtime.version": "LuaJIT", "diagnostics.globals": ["vim"] }
JSON
lua-language-server --check "$scratch/lua" --checklevel Warning \
    --logpath "$scratch/log" --metapath "$scratch/meta"
