//! Proposes the settings of a new configuration: the languages, and the commands to leave out.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use caretcheck_core::{COUNT, Command, Error, Globs, Step, Target};
use walkdir::WalkDir;

use super::DRIVER;
use super::usage::{Read, Trials, answers_to, sample};
use crate::driver::Proposal;
use crate::drivers::vi::pattern;
use crate::program::Launch;

/// Both have line and block comments.
const LANGUAGES: [&str; 2] = ["lua", "c"];
const LONGEST_SURVEY: Duration = Duration::from_secs(40);

const HELPERS: &str = "Only other mappings use these.";
const ELSEWHERE: &str = "These go to another buffer or window, or open the command line.";
const OPTIONS: &str = "These set options.";
const REFUSING: &str = "These only gave errors, as for an empty quickfix list.";

/// Conditions whose value is a string, so that they are false and their signal shows it.
const PLACE: &str = "string([winnr('$'), tabpagenr('$'), bufname()])";
const SETTINGS: &str =
    r"substitute(execute('set!'), '\n\s*\%(operatorfunc=[^\n]*\|modified\)', '', 'g')";

enum Kind {
    Edits,
    /// It did nothing on the sample.
    Idle,
    LeftOut(&'static str),
}

pub(super) fn propose(loads: &[PathBuf]) -> Result<Proposal, Error> {
    Ok(survey(loads).unwrap_or_else(|why| Proposal {
        notes: vec![format!("no settings are proposed: {why}")],
        ..Proposal::default()
    }))
}

fn survey(loads: &[PathBuf]) -> Result<Proposal, Error> {
    let deadline = Instant::now() + LONGEST_SURVEY;
    let mut target = DRIVER.start(None, &Launch { loads: loads.to_vec(), ..Launch::default() })?;
    let mut proposal = Proposal::default();
    let Ok(commands) = target.commands(&Globs { only_loaded: true, ..Globs::default() }) else {
        proposal
            .notes
            .push("the loads define no mapping or command; make yours in `prelude`".into());
        return Ok(proposal);
    };
    let mut needs_language = loads.iter().any(reads_commentstring);
    for (index, command) in commands.iter().enumerate() {
        if Instant::now() > deadline {
            let left = commands.len() - index;
            proposal.notes.push(format!("{left} commands were kept untried, for lack of time"));
            break;
        }
        let name = &*command.name;
        let mut trials = Trials { target: &mut target, language: None, name, hung: false };
        match examine(&mut trials, command)? {
            Kind::LeftOut(why) => proposal.exclude.entry(why.into()).or_default().push(name.into()),
            Kind::Idle if !needs_language => {
                trials.language = Some(LANGUAGES[0].into());
                needs_language = trials.find_reads(&command.modes[0])?.1.acted;
            }
            Kind::Idle | Kind::Edits => {}
        }
    }
    if needs_language {
        proposal.languages = LANGUAGES.map(Into::into).into();
    }
    Ok(proposal)
}

fn reads_commentstring(load: &PathBuf) -> bool {
    let files = WalkDir::new(load).max_depth(4).into_iter().flatten();
    let mut scripts = files.filter(|file| file.path().extension().is_some_and(|it| it == "vim"));
    scripts.any(|script| {
        let text = fs::read(script.path()).unwrap_or_default();
        pattern!("&(l:)?(commentstring|cms)").is_match(&String::from_utf8_lossy(&text))
    })
}

fn examine(trials: &mut Trials, command: &Command) -> Result<Kind, Error> {
    let (name, mode) = (&command.name, &*command.modes[0]);
    if !name.contains("<Plug>") && pattern!(r"\([a-zA-Z][[:word:]-]+\)$").is_match(name) {
        return Ok(Kind::LeftOut(HELPERS));
    }
    if mode == "insert" || command.params.iter().any(|param| param.name != COUNT) {
        return Ok(Kind::Edits);
    }
    let (reads, trial) = trials.find_reads(mode)?;
    let step = trials.step(&answers_to(&reads));
    let mut changes = |condition: &str| -> Result<bool, Error> {
        let check = Step::Check(condition.into());
        let after = trials.run(sample(mode)?, vec![step.clone(), check.clone()])?.signal;
        Ok(after.is_some() && after != trials.run(sample(mode)?, vec![check])?.signal)
    };
    // A pattern, mark or register that is not found is an editing command's refusal.
    let is_foreign = |error: &String| {
        pattern!("^E[0-9]+:").is_match(error) && !pattern!("^E(20|35|353|486):").is_match(error)
    };
    Ok(if trial.crashed {
        Kind::Edits
    } else if trial.reads == Some(Read::Other) || changes(PLACE)? {
        Kind::LeftOut(ELSEWHERE)
    } else if trial.acted || trial.reads.is_some() {
        Kind::Edits
    } else if changes(SETTINGS)? {
        Kind::LeftOut(OPTIONS)
    } else if trial.signal.as_ref().is_some_and(is_foreign) {
        Kind::LeftOut(REFUSING)
    } else {
        Kind::Idle
    })
}
