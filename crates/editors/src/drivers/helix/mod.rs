//! Helix, which has no scripting: the real program is typed at on a pseudo-terminal, and answers
//! in its log.
//!
//! A generated configuration binds spare keys to each command, and to what resets and reads the
//! editor. Entering insert mode makes Helix log its text and selections, and that is how a state is
//! read. Reading spoils the state, so a case is typed again from its start for each of its steps.

mod build;
mod catalogue;
mod config;
mod keys;
mod log;
mod session;
mod start;
mod steps;
mod terminal;

use std::path::PathBuf;

use caretcheck_core::Error;

use crate::driver::{Conformance, Driver, Proposal, Starter};
use crate::program::Launch;

pub(super) const DRIVER: Driver = Driver {
    name: "helix",
    aliases: &["hx"],
    extensions: &["toml", "scm"],
    starter: Starter {
        tests: include_str!("starter.caret"),
        prelude: "editor.auto-pairs = false",
        setup: ":indent-style 4",
        propose,
    },
    conformance: Conformance {
        commands: &[
            "move_char_*",
            "move_*t_word_end",
            "delete_selection",
            "paste_after",
            "search_*t",
            "undo",
        ],
        refusal: Some(r#"run select_regex "Q""#),
        // A panic ends the process, so only a bug causes one.
        crash: None,
        death: Some("run :quit-all!"),
        hang: Some(r#"run shell_insert_output "sleep 600""#),
        prompt: Some(r#"keys "f""#),
    },
    learn: None,
    document: None,
    title: "Helix",
    program: "hx",
    args: || ["-vvv", "--log", "/dev/stderr"].map(Into::into).into(),
    files: &[],
    session: Some(session::start),
    library: None,
    install: "Helix 25.07 or later (`brew install helix`, `conda install -c conda-forge helix`)",
    needs_glob: None,
    options: &[],
    conventions: "Every command acts on all selections at once, and selections that overlap are \
        merged. A motion by words or to a character selects what it passes over; in select mode, \
        `goto` commands extend. In insert mode text goes in before the cursor. A command may ignore \
        its count. `clipboard` is the default register, with its values joined by \\n; pasted text \
        takes the buffer's line ending, and a whole line if it ends in one. Lines end in \\n or \
        \\r\\n. A command that cannot act usually does nothing, without a refusal.",
};

/// A configuration that binds no keys has no commands of its own, so Helix's are taken.
fn propose(loads: &[PathBuf]) -> Result<Proposal, Error> {
    let launch = Launch { loads: loads.to_vec(), ..Launch::default() };
    let bindings = config::UserConfig::read(&launch)?.bindings();
    Ok(Proposal { takes_all_commands: bindings.is_empty(), ..Proposal::default() })
}
