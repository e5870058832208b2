//! The settings that `init` writes for a package.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use caretcheck_core::{Error, Globs, Step, Target};
use serde::Deserialize;

use super::DRIVER;
use super::ask::{ask, quoted};
use super::samples::Samples;
use crate::driver::Proposal;
use crate::program::Launch;

/// See `caretcheck-init-purpose`.
#[derive(Deserialize)]
struct Purpose {
    /// Why it seems to be no editing command.
    reason: Option<String>,
    /// Whether it should be kept all the same if it acts on the samples.
    is_guess: bool,
}

pub(super) fn propose(loads: &[PathBuf]) -> Result<Proposal, Error> {
    match examine(loads) {
        // The remedy is to run `init` again, which a written configuration would prevent.
        Err(why) if why.to_string().contains("`--load ") => Err(why),
        Err(why) => {
            let notes = vec![format!("no settings are proposed: {why}")];
            Ok(Proposal { notes, ..Proposal::default() })
        }
        proposal => proposal,
    }
}

fn examine(loads: &[PathBuf]) -> Result<Proposal, Error> {
    let open = |preludes: &[String]| {
        let timeout = Some(Duration::from_secs(10));
        DRIVER.open(
            None,
            &Launch { loads: loads.to_vec(), preludes: preludes.to_vec(), timeout, project: None },
        )
    };
    let mut target = open(&[])?;
    let requires: Vec<String> = ask(&mut *target, None, "(caretcheck-init-requires)")?;
    if !requires.is_empty() {
        target = open(&requires)?;
    }
    let mut proposal: Proposal = ask(&mut *target, None, "(caretcheck-init-settings)")?;
    let turns_on_a_mode = !proposal.prelude.is_empty();
    proposal.prelude.splice(0..0, requires);
    if turns_on_a_mode {
        target = open(&proposal.prelude)?;
    }
    let commands = target.commands(&Globs { only_loaded: true, ..Globs::default() })?;
    for name in commands.iter().map(|command| &command.name) {
        let form = format!("(caretcheck-init-purpose {})", quoted(name));
        let Purpose { reason: Some(reason), is_guess } = ask(&mut *target, None, &form)? else {
            continue;
        };
        if !is_guess || !acts(&mut *target, &proposal, name)? {
            proposal.exclude.entry(reason).or_default().push(name.clone());
        }
    }
    let (all, excluded) = (commands.len(), proposal.exclude.values().map(Vec::len).sum::<usize>());
    proposal.notes.push(format!(
        "commands found: {all}; listed under `exclude`, since they are not for editing: {excluded}"
    ));
    Ok(proposal)
}

fn acts(target: &mut dyn Target, proposal: &Proposal, name: &str) -> Result<bool, Error> {
    let mut steps: Vec<Step> = proposal.setup.iter().cloned().map(Step::Eval).collect();
    steps.push(Step::run(name, Vec::new()));
    let language = proposal.languages.first().map(|name| Arc::from(name.as_str()));
    let mut samples = Samples { target, language, hung: false };
    Ok(samples.at_carets(&steps)?.acted() || samples.on_selections(&steps)?.acted())
}
