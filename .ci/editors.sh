#!/bin/sh
# Installs Debian's editors where they are missing, for the tests that follow. Where micromamba is
# present, also runs the editor tests on conda-forge's Emacs, Neovim and Vim, which are newer.
set -eu

missing=
command -v emacs >/dev/null || missing="$missing emacs-nox"
command -v nvim >/dev/null || missing="$missing neovim"
[ -x /usr/bin/vim.nox ] || missing="$missing vim-nox"
command -v kak >/dev/null || missing="$missing kakoune"
[ -d /usr/share/vim-scripts/surround ] || missing="$missing vim-scripts"
command -v ps >/dev/null || missing="$missing procps"
ls /usr/share/emacs/site-lisp/elpa/evil-*/evil.el >/dev/null 2>&1 || missing="$missing elpa-evil"
ls /usr/share/emacs/site-lisp/elpa/paredit-*/paredit.el >/dev/null 2>&1 || missing="$missing elpa-paredit"
ls /usr/share/emacs/site-lisp/elpa/expand-region-*/expand-region.el >/dev/null 2>&1 || missing="$missing elpa-expand-region"
ls /usr/share/emacs/site-lisp/elpa/eglot-*/eglot.el >/dev/null 2>&1 || missing="$missing elpa-eglot"
if [ -n "$missing" ]; then
    apt-get update -qq
    # shellcheck disable=SC2086 # One word for each package.
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

if ! command -v micromamba >/dev/null; then
    echo "skipped the tests on conda-forge's Emacs, Neovim and Vim: micromamba is not installed"
    exit 0
fi
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/caretcheck/editors
if ! [ -x "$prefix/bin/emacs" ] || ! [ -x "$prefix/bin/nvim" ]; then
    # The versions that tests/real_bugs.rs knows.
    micromamba create -y -q -p "$prefix" -c conda-forge emacs=30.2 nvim=0.12
fi
if ! [ -x "$prefix-vim/bin/vim" ]; then
    micromamba create -y -q -p "$prefix-vim" -c conda-forge vim=9.2
fi
export CARETCHECK_VIM="$prefix-vim/bin/vim"
export CI=true CARETCHECK_EMACS="$prefix/bin/emacs" CARETCHECK_NVIM="$prefix/bin/nvim"
"$CARETCHECK_EMACS" --version | head -n 1
"$CARETCHECK_NVIM" --version | head -n 1
"$CARETCHECK_VIM" --version | head -n 1
cargo test --workspace --test editors
cargo test --workspace --test end-to-end -- emacs vim
