//! CodeMirror 6, from the user's own `node_modules`. The JavaScript files here do the work: under
//! Node where a case needs no screen, and otherwise in a headless browser. Start at `main.mjs`.

use std::path::PathBuf;

use caretcheck_core::Error;

use crate::driver::{Conformance, Driver, Proposal, Starter, embed};
use crate::program::Launch;
use crate::wire::Request;

pub(super) const DRIVER: Driver = Driver {
    name: "codemirror",
    aliases: &[],
    extensions: &["js", "mjs"],
    starter: Starter {
        tests: include_str!("starter.caret"),
        prelude: "extend(keymap.of(myKeymap))",
        setup: "extend(indentUnit.of('    '))",
        propose,
    },
    conformance: Conformance {
        commands: &["*Char*", "*Group*", "insert*", "undo", "redo"],
        refusal: Some("run undo"),
        crash: Some("eval null.length"),
        death: Some("eval process.exit(3)"),
        hang: Some("eval for (;;);"),
        prompt: Some("eval prompt('Name?')"),
    },
    learn: None,
    document: None,
    title: "CodeMirror",
    program: "node",
    args: || ARGS.iter().map(Into::into).collect(),
    files: FILES,
    session: None,
    library: Some("node_modules/@codemirror/commands"),
    install: "Node.js 20 or later",
    needs_glob: None,
    options: &[],
    conventions: "A command acts on every caret and selection, and selections that meet are merged. \
        A command that does not apply returns false, which is a refusal. A group is a run of word \
        characters, or of other characters that are not white space. Left and right are as on the \
        screen, also in right-to-left text. Lines do not wrap. Unless the setup says otherwise, the \
        indentation unit is two spaces and a tab is four columns.",
};

/// `modules.mjs` needs the two experimental features. V8's cache would keep every copy of a module
/// that it evaluates again, and search them all each time.
const ARGS: &[&str] = &[
    "--experimental-vm-modules",
    "--experimental-import-meta-resolve",
    "--no-compilation-cache",
    "--no-warnings",
    "../driver/main.mjs",
];

const FILES: &[(&str, &str)] = embed! {
    "browser.mjs" "case.mjs" "catalogue.mjs" "clock.mjs" "code.mjs" "devtools.mjs" "docs.mjs"
    "faults.mjs" "headless.mjs" "keys.mjs" "languages.mjs" "main.mjs" "modules.mjs" "page.mjs"
    "parameters.mjs" "positions.mjs" "project.mjs" "proposal.mjs" "target.mjs"
};

fn propose(loads: &[PathBuf]) -> Result<Proposal, Error> {
    let launch = Launch { loads: loads.to_vec(), ..Launch::default() };
    DRIVER.start(None, &launch)?.ask(&Request::Propose, "looking at what it has loaded")
}
