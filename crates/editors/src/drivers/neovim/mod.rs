//! Neovim, headless and without the user's configuration. The Lua files here do the work.

use std::path::PathBuf;

use caretcheck_core::Error;

use crate::driver::{Conformance, Driver, Proposal, Starter, embed};
use crate::program::Launch;
use crate::wire::Request;

pub(super) const DRIVER: Driver = Driver {
    name: "nvim",
    aliases: &["neovim"],
    extensions: &["lua", "vim"],
    starter: Starter {
        tests: include_str!("starter.caret"),
        prelude: "require('my-plugin').setup()",
        setup: "vim.bo.filetype = 'lua'",
        propose,
    },
    conformance: Conformance {
        commands: &["?", "[dcy][wd]", "v_?"],
        refusal: Some(r#"keys "fQ""#),
        crash: Some("eval error('a bug')"),
        death: Some(r#"keys "ZQ""#),
        hang: Some("eval while true do end"),
        prompt: Some(r#"keys "f""#),
    },
    learn: None,
    title: "Neovim",
    program: "nvim",
    args: || ARGS.iter().map(Into::into).collect(),
    files: FILES,
    session: None,
    library: None,
    install: "Neovim 0.7 or later (`apt install neovim`, `brew install neovim`)",
    needs_glob: None,
    conventions: "A command is typed after its count. `clipboard` is the unnamed register. Only \\n \
        ends a line, and the file's final one is not shown. Vim's general rules for motions and \
        operators hold, and a beep is a refusal.",
};

const ARGS: &[&str] =
    &["--headless", "-u", "NONE", "-i", "NONE", "-n", "-c", "luafile ../driver/main.lua"];

const FILES: &[(&str, &str)] = embed! {
    "backtrace.lua" "beeps.lua" "builtins.lua" "case.lua" "catalogue.lua" "conditions.lua"
    "coverage.lua" "docs.lua" "errors.lua" "filetypes.lua" "help.lua" "internals.lua" "keyboard.lua"
    "language.lua" "main.lua" "memory.lua" "plain.lua" "plugins.lua" "positions.lua" "proposal.lua"
    "registers.lua" "reply.lua" "reset.lua" "scripts.lua" "sections.lua" "sources.lua" "state.lua"
    "steps.lua" "timers.lua" "trial.lua" "twins.lua" "usage.lua" "warnings.lua"
};

fn propose(loads: &[PathBuf]) -> Result<Proposal, Error> {
    let launch = Launch { loads: loads.to_vec(), ..Launch::default() };
    let proposal = DRIVER
        .start(None, &launch)
        .and_then(|mut client| client.ask(&Request::Propose, "looking at what it has loaded"));
    Ok(proposal.unwrap_or_else(|why| Proposal {
        notes: vec![format!("no settings are proposed: {why}")],
        ..Proposal::default()
    }))
}
