//! Runs a plugin's commands on a sample, to learn which keys and lines they go on to read.

use std::sync::Arc;

use caretcheck_core::{
    COUNT, Case, Command, Domain, Error, MODE, Outcome, Param, Selection, State, Step, Target,
    Value, run_all,
};

use super::trace::WAITS_AT_PROMPT;

const SAMPLE: &str = "first line\none {a [b <c (\"d 'e `two`'\") >]} three\nlast line\n";
const WORD: std::ops::Range<usize> = 32..35;

/// The keys that are tried. If nearly all do something, the command takes any character.
const KEYS: &str = "()[]{}<>\"'`*_-,.; abcdefghijklmnopqrstuvwxyzBQW1";
const MOST_ARGUMENTS: usize = 3;

pub(super) fn learn(
    target: &mut dyn Target,
    language: Option<Arc<str>>,
    commands: &mut [Command],
) -> Result<(), Error> {
    // Only loaded commands have a source. One with declared arguments needs no learning.
    let unknown = commands.iter_mut().filter(|command| {
        !command.source.is_empty() && command.params.iter().all(|param| param.name == COUNT)
    });
    for command in unknown {
        let mut start = State::new(SAMPLE, Selection::new(WORD.start, WORD.end))?;
        command.modes.iter().for_each(|mode| start.side.set(MODE, mode.as_str().into()));
        learn_one(
            target,
            &Case { language: language.clone(), ..Case::new(start, Vec::new()) },
            command,
        )?;
    }
    Ok(())
}

fn learn_one(target: &mut dyn Target, sample: &Case, command: &mut Command) -> Result<(), Error> {
    let name = command.name.clone();
    let mut outcomes = |tries: &[Vec<Value>]| {
        let case = |args: &Vec<Value>| Case {
            steps: vec![Step::run(&*name, args.clone())],
            ..sample.clone()
        };
        let results = run_all(target, &tries.iter().map(case).collect::<Vec<_>>())?;
        Ok::<Vec<_>, Error>(results.into_iter().map(|it| it.ok()?.outcomes.pop()).collect())
    };
    let mut args = Vec::new();
    while args.len() < MOST_ARGUMENTS
        && let Some(Some(Outcome::Blocked(why))) = outcomes(&[args.clone()])?.pop()
    {
        let (kind, domain, example) = if why != WAITS_AT_PROMPT {
            let tries: Vec<_> =
                KEYS.chars().map(|key| [&args[..], &[key.into()]].concat()).collect();
            let tried = KEYS.chars().map(Value::from).zip(outcomes(&tries)?);
            let acting: Vec<Value> =
                tried.filter(|(_, it)| acted(it, sample)).map(|it| it.0).collect();
            let Some(example) = acting.first().cloned() else { break };
            let takes_any = acting.len() * 4 > KEYS.len() * 3;
            ("char", if takes_any { Domain::Char } else { Domain::OneOf(acting) }, example)
        } else if !command.name.starts_with(':') && leaves_command_prompt(&command.source) {
            break;
        } else {
            ("line", Domain::Word, "two".into())
        };
        let earlier = command.learned.iter().filter(|name| name.starts_with(kind)).count();
        let name = if earlier == 0 { kind.to_owned() } else { format!("{kind}{}", earlier + 1) };
        command.params.push(Param { name: name.clone(), domain: Some(domain) });
        command.learned.push(name);
        args.push(example);
    }
    Ok(())
}

fn acted(outcome: &Option<Outcome>, sample: &Case) -> bool {
    match outcome {
        Some(Outcome::Done(state)) => !state.satisfies(&sample.start),
        None | Some(Outcome::Signal { .. }) => false,
        Some(_) => true,
    }
}

/// Whether a mapping ends at `:` or a shell's prompt, where a word of the text would run as a command.
fn leaves_command_prompt(source: &str) -> bool {
    let keys = source.lines().next().unwrap_or_default();
    keys.rsplit("<ret>").next().is_some_and(|last| last.contains([':', '|', '!', '$']))
}
