//! Vim 9, without the user's configuration.
//!
//! The Vim9 scripts here only type keys and report what they see, starting from `main.vim`. The Rust
//! turns cases into their requests, and their replies into results.

mod actions;
mod catalogue;
mod errors;
mod layout;
mod main_loop;
mod plain;
mod propose;
mod session;
mod usage;

use super::vi;
use crate::driver::{Conformance, Driver, Starter, embed};

pub(super) const DRIVER: Driver = Driver {
    name: "vim",
    aliases: &[],
    extensions: &["vim"],
    starter: Starter {
        tests: include_str!("starter.caret"),
        prelude: "nmap gs <Plug>(my-plugin)",
        setup: "setlocal shiftwidth=2",
        propose: propose::propose,
    },
    conformance: Conformance {
        commands: &["?", "[dcy][wd]", "v_?"],
        refusal: Some(r#"keys "fQ""#),
        crash: Some("eval call Missing()"),
        death: Some(r#"keys "ZQ""#),
        hang: Some("eval while 1 | endwhile"),
        prompt: Some(r#"keys "f""#),
    },
    learn: Some(usage::learn),
    document: None,
    title: "Vim",
    program: "vim",
    args: || ARGS.split(' ').map(Into::into).collect(),
    files: FILES,
    session: Some(session::start),
    library: None,
    install: "Vim 9.0.1378 or later (`apt install vim-nox`, `brew install vim`)",
    needs_glob: None,
    options: vi::OPTIONS,
    conventions: vi::CONVENTIONS,
};

/// A dumb terminal has no key codes, so an <Esc> is never taken for the start of one.
const ARGS: &str = "-u NONE -i NONE -N -n -X --not-a-term -T dumb -S ../driver/start.vim";

const FILES: &[(&str, &str)] = embed! {
    "buffer.vim" "case.vim" "code.vim" "keyboard.vim" "main.vim" "messages.vim" "plain.vim"
    "plugins.vim" "reply.vim" "reset.vim" "scripts.vim" "start.vim"
};
