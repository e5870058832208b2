//! Neovim, headless and without the user's configuration. The Lua files here do the work.

use std::path::PathBuf;

use caretcheck_core::{Command, Error};
use serde::Deserialize;

use super::vi;
use super::vi::builtins::COMMANDS;
use super::vi::help::Help;
use super::vi::related::{Library, Mapping};
use crate::client::Client;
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
    document: Some(document),
    title: "Neovim",
    program: "nvim",
    args: || ARGS.iter().map(Into::into).collect(),
    files: FILES,
    session: None,
    library: None,
    install: "Neovim 0.7 or later (`apt install neovim`, `brew install neovim`)",
    needs_glob: None,
    options: vi::OPTIONS,
    conventions: vi::CONVENTIONS,
};

const ARGS: &[&str] =
    &["--headless", "-u", "NONE", "-i", "NONE", "-n", "-c", "luafile ../driver/main.lua"];

const FILES: &[(&str, &str)] = embed! {
    "backtrace.lua" "beeps.lua" "builtins.lua" "case.lua" "catalogue.lua" "conditions.lua"
    "coverage.lua" "definition.lua" "errors.lua" "filetypes.lua" "internals.lua" "keyboard.lua"
    "language.lua" "main.lua" "mappings.lua" "memory.lua" "modules.lua" "options.lua" "plain.lua"
    "plugins.lua" "positions.lua" "proposal.lua" "registers.lua" "reply.lua" "reset.lua"
    "scripts.lua" "shared.lua" "sources.lua" "state.lua" "steps.lua" "timers.lua" "trial.lua"
    "twins.lua" "usage.lua" "warnings.lua"
    "../vi/builtins.json" "../vi/faults.json"
};

/// What documentation is read from. See `catalogue.lua`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Sources {
    runtime: PathBuf,
    loads: Vec<PathBuf>,
    modules: Vec<String>,
    mappings: Vec<Mapping>,
    /// The names of the commands that the loads added.
    added: Vec<String>,
}

fn document(client: &mut Client, commands: &mut [Command]) -> Result<(), Error> {
    let Sources { runtime, loads, modules, mappings, added } =
        client.ask(&Request::Sources, "listing its mappings")?;
    let help = Help::read(&runtime).map_err(|error| error.within("Neovim"))?;
    let library = Library::new("Neovim", &help, &mappings, &loads, &modules);
    for command in commands {
        match COMMANDS.get(&command.name).filter(|_| !added.contains(&command.name)) {
            Some(builtin) => (command.doc, command.is_built_in) = (builtin.doc(&help), true),
            None => command.related = library.related(&command.name),
        }
        library.add_arguments(command);
    }
    Ok(())
}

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
