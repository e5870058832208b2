//! Runs commands on samples, to learn what they read and what must come before them.

use std::sync::Arc;

use caretcheck_core::{COUNT, Command, Domain, Error, Param, Step, Target};
use serde::Deserialize;

use super::answers::{KEYS, Reader};
use super::ask::{ask, quoted};
use super::samples::{Runs, Samples, acted, before_last};

/// Keys that leave something behind for a later command: kills and a yank, an edit, an undo, a mark.
const EMACS_NEEDS: &[&str] = &["M-d C-e M-DEL C-y", "x", "x C-_", "C-SPC C-SPC M-f"];
/// The same under evil, and a find, a search, a jump, an insertion and a selection.
const EVIL_NEEDS: &[&str] = &[
    "f {char}",
    "F {char}",
    "$ F {char}",
    "/{word} RET",
    "x",
    "x u",
    "x j",
    "y w y l p",
    "G",
    "G C-o",
    "v l ESC",
    "V ESC",
];
/// How many of the commands with the most similar names are tried before one that does nothing.
const SIBLINGS: usize = 2;

/// See `caretcheck-traits`.
#[derive(Deserialize)]
struct Traits {
    may_run: bool,
    region: bool,
    counted: bool,
    built_in: bool,
    evil: bool,
    keys: bool,
    modes: Vec<String>,
}

pub(super) fn learn(
    target: &mut dyn Target,
    language: Option<Arc<str>>,
    commands: &mut [Command],
) -> Result<(), Error> {
    // A command that cannot be asked about stays as it is, and its own cases will say what is wrong.
    let traits_of = |command: &Command| {
        let form = format!("(caretcheck-traits {})", quoted(&command.name));
        ask::<Traits>(target, language.as_ref(), &form).ok()
    };
    let traits: Vec<Option<Traits>> = commands.iter().map(traits_of).collect();
    let runnable: Vec<String> = commands
        .iter()
        .zip(&traits)
        .filter(|(_, traits)| traits.as_ref().is_some_and(|it| it.may_run))
        .map(|(command, _)| command.name.clone())
        .collect();
    for (command, traits) in commands.iter_mut().zip(traits) {
        let Some(traits) = traits else { continue };
        command.modes.clone_from(&traits.modes);
        command.is_built_in = traits.built_in;
        if traits.may_run {
            let mut samples = Samples { target, language: language.clone(), hung: false };
            learn_one(&mut samples, command, &traits, &runnable)?;
        } else if traits.region && command.modes.is_empty() {
            command.modes = vec!["visual".into()];
        }
    }
    Ok(())
}

fn learn_one(
    samples: &mut Samples,
    command: &mut Command,
    traits: &Traits,
    runnable: &[String],
) -> Result<(), Error> {
    let arguments: Vec<&Param> = command.params.iter().filter(|it| it.name != COUNT).collect();
    let has_contracts =
        [&command.requires, &command.ensures, &command.laws].iter().any(|all| !all.is_empty());
    // Its plain call can be generated, or a contract may name the arguments of that.
    if !arguments.is_empty() && (has_contracts || arguments.iter().all(|it| it.domain.is_some())) {
        return Ok(());
    }
    // Evil's operators read a motion only in the command loop, where an empty answer puts them.
    let args = if traits.evil && !traits.keys { vec![KEYS.into()] } else { Vec::new() };
    let alone = [Step::run(command.name.as_str(), args)];
    let at_carets = samples.at_carets(&alone)?;
    if at_carets.acted() && !at_carets.asked_for_input() {
        return learn_count(samples, command, traits, &at_carets);
    }
    let on_selections = samples.on_selections(&alone)?;
    if !at_carets.acted() && !on_selections.acted() {
        command.needs = needs(samples, &alone[0], traits.evil, runnable)?;
        if !command.needs.is_empty() {
            return Ok(());
        }
    }
    // A crash for want of a region is one to find.
    let may_want_region = command.modes.is_empty() && !at_carets.acted() && !at_carets.crashed();
    if !at_carets.asked_for_input() && !on_selections.asked_for_input() {
        if may_want_region && on_selections.acted() {
            command.modes = vec!["visual".into()];
        }
        return Ok(());
    }
    let wants_region = traits.region || !at_carets.asked_for_input();
    let mut run = |step| match wants_region {
        true => samples.on_selections(&[step]),
        false => samples.at_carets(&[step]),
    };
    let (name, is_keys, has_motions) = (&command.name, traits.keys, traits.evil);
    if let Some(answers) = (Reader { name, is_keys, has_motions, run: &mut run }).parameters()? {
        add_answers(command, answers);
        if may_want_region && wants_region {
            command.modes = vec!["visual".into()];
        }
    }
    Ok(())
}

/// A command may read the prefix argument in its body or in a helper, where its interactive form does not show it.
fn learn_count(
    samples: &mut Samples,
    command: &mut Command,
    traits: &Traits,
    plain: &Runs,
) -> Result<(), Error> {
    let twice = [Step::run(command.name.as_str(), vec![2.into()])];
    if command.params.is_empty()
        && (traits.counted || samples.at_carets(&twice)?.differ_from(plain))
    {
        command.params.push(Param { name: COUNT.into(), domain: Some(Domain::Count) });
        command.learned.push(COUNT.into());
    }
    Ok(())
}

/// The answers take the place of the arguments of a plain call.
fn add_answers(command: &mut Command, mut answers: Vec<Param>) {
    command.params.retain(|param| param.name == COUNT);
    if command.params.is_empty() && answers.iter().any(|param| param.name == "motion") {
        answers.insert(0, Param { name: COUNT.into(), domain: Some(Domain::Count) });
    }
    command.learned = answers.iter().map(|param| param.name.clone()).collect();
    command.params.extend(answers);
}

/// The first few lists of steps after which `step` acts.
fn needs(
    samples: &mut Samples,
    step: &Step,
    evil: bool,
    runnable: &[String],
) -> Result<Vec<Vec<Step>>, Error> {
    let keys = if evil { EVIL_NEEDS } else { EMACS_NEEDS };
    let keys = keys.iter().map(|keys| Step::Keys((*keys).into()));
    let others = siblings(step.command().unwrap_or_default(), runnable);
    let mut found = Vec::new();
    for earlier in keys.chain(others.into_iter().map(|name| Step::run(name, Vec::new()))) {
        let filled_in = match &earlier {
            Step::Keys(keys) => Step::Keys(keys.replace("{char}", "a").replace("{word}", "beta")),
            other => other.clone(),
        };
        let runs = samples.at_carets(&[filled_in, step.clone()])?;
        // It is no need if the text and caret that it leaves are enough.
        let left = runs.0.iter().filter(|it| acted(it)).map(|it| before_last(it).clone()).collect();
        if runs.acted() && !samples.run(left, std::slice::from_ref(step))?.acted() {
            found.push(vec![earlier]);
            if found.len() == 2 {
                break;
            }
        }
    }
    Ok(found)
}

/// Those of `names` that differ from `name` in one word, as `shrink-area` does from `grow-area`.
fn siblings<'a>(name: &str, names: &'a [String]) -> Vec<&'a str> {
    let own: Vec<&str> = name.split(['-', '/']).collect();
    let is_sibling = |other: &&str| {
        let other: Vec<&str> = other.split(['-', '/']).collect();
        other.len() == own.len() && other.iter().zip(&own).filter(|(a, b)| a != b).count() == 1
    };
    names.iter().map(String::as_str).filter(is_sibling).take(SIBLINGS).collect()
}
