//! Kakoune, without the user's configuration. Keys are typed through its JSON interface, so they take
//! the same way as those from a terminal.
//!
//! `main.kak` runs commands between the keys, which set a case up and report its states as records.
//! `script` writes a batch of cases, and `trace` reads their records.

mod buffer;
mod builtins;
mod catalogue;
mod editor;
mod errors;
mod keys;
mod languages;
mod learn;
mod manual;
mod plugins;
mod propose;
mod records;
mod registers;
mod script;
mod session;
mod trace;

use crate::driver::{Conformance, Driver, Starter, embed};

pub(super) const DRIVER: Driver = Driver {
    name: "kak",
    aliases: &["kakoune"],
    extensions: &["kak"],
    starter: Starter {
        tests: include_str!("starter.caret"),
        prelude: "require-module my-plugin",
        setup: "set-option buffer indentwidth 2",
        propose: propose::propose,
    },
    conformance: Conformance {
        commands: &["?", "<a-?>", "<a-[a-z]>", "<a-i>w"],
        refusal: Some(r#"keys "fQ""#),
        crash: Some("eval no-such-command"),
        death: Some("eval kill!"),
        hang: Some("eval nop %sh{ sleep 1000 }"),
        prompt: Some(r#"keys "f""#),
    },
    learn: Some(learn::learn),
    document: None,
    title: "Kakoune",
    program: "kak",
    args: || ["-n", "-ui", "json"].map(Into::into).into(),
    files: embed! { "main.kak" },
    session: Some(session::start),
    library: None,
    install: "Kakoune 2022.10.31 or later (`apt install kakoune`, `brew install kakoune`)",
    needs_glob: None,
    options: &[],
    conventions: "A command is typed after its count, and acts on all selections at once. A motion \
        selects what it passes over. A character is one code point, or a CRLF where every line ends \
        in one. The text always ends in a newline, which comes back if it is deleted. A selection \
        for which a command finds nothing is dropped, and if none would remain the command refuses. \
        In insert mode text goes in before the cursor. `clipboard` is the default register, with \
        its values joined by \\n; a value that ends in a newline is pasted as whole lines. \
        Selections that overlap are shown merged. The indent is 4 spaces, and a tab stop 8 columns.",
};
