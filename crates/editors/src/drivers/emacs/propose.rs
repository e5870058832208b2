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

const FOLLOWERS: &str = "These only go on with what another command began";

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
    let excluded: Vec<&String> = proposal.exclude.values().flatten().collect();
    let kept = commands
        .iter()
        .map(|it| it.name.as_str())
        .filter(|it| excluded.iter().all(|old| old != it));
    let followers = followers(&mut *target, &proposal, &kept.collect::<Vec<_>>())?;
    proposal.exclude.extend((!followers.is_empty()).then(|| (FOLLOWERS.to_owned(), followers)));
    let (all, excluded) = (commands.len(), proposal.exclude.values().map(Vec::len).sum::<usize>());
    proposal.notes.push(format!(
        "commands found: {all}; listed under `exclude`, since they are not for editing: {excluded}"
    ));
    Ok(proposal)
}

/// Those of `names` that crash everywhere, unless another has just turned on a transient keymap.
fn followers(
    target: &mut dyn Target,
    proposal: &Proposal,
    names: &[&str],
) -> Result<Vec<String>, Error> {
    let mut openers: Vec<String> = ask(target, None, "(caretcheck-init-openers)")?;
    openers.retain(|opener| names.contains(&opener.as_str()));
    let (mut samples, mut found) = (samples(target, proposal), Vec::new());
    for name in
        names.iter().filter(|name| !openers.is_empty() && openers.iter().all(|it| it != *name))
    {
        if !samples.at_carets(&steps(proposal, &[name]))?.always_crashed() {
            continue;
        }
        for opener in &openers {
            if samples.at_carets(&steps(proposal, &[opener, name]))?.took_input() {
                found.push((*name).to_owned());
                break;
            }
        }
    }
    Ok(found)
}

fn samples<'a>(target: &'a mut dyn Target, proposal: &Proposal) -> Samples<'a> {
    let language = proposal.languages.first().map(|name| Arc::from(name.as_str()));
    Samples { target, language, hung: false }
}

/// The proposed setup, and then these commands.
fn steps(proposal: &Proposal, names: &[&str]) -> Vec<Step> {
    let runs = names.iter().map(|name| Step::run(*name, Vec::new()));
    proposal.setup.iter().cloned().map(Step::Eval).chain(runs).collect()
}

fn acts(target: &mut dyn Target, proposal: &Proposal, name: &str) -> Result<bool, Error> {
    let (mut samples, steps) = (samples(target, proposal), steps(proposal, &[name]));
    Ok(samples.at_carets(&steps)?.acted() || samples.on_selections(&steps)?.acted())
}
