//! `review`: the screen, and the same decisions by flags.

mod draw;
mod line;
mod screen;
mod text;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use caretcheck_audit::report::Run;
use caretcheck_audit::{Decided, Decision, Journal, Pending, SUITE, count_pending, pending};
use caretcheck_core::{Error, chars};
use caretcheck_format::{Notation, marked_text, parse_state};
use caretcheck_runner::style::{STRONG, labelled, paint};
use serde_json::{Value, json};

use self::screen::outcome;
use crate::args::Jobs;
use crate::output::{Output, Status, count, shell_word, shown};

/// Go through findings, and file each in the suite as a bug, as correct, or as wrong docs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  caretcheck review\n  caretcheck review --filter backward_word --expect 'one |two'"
)]
pub(crate) struct Args {
    /// Files, and folders to search for them [default: findings]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the findings whose test has this in its name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// The folder of tests that decisions are filed in
    #[arg(long, value_name = "DIR", default_value = SUITE)]
    suite: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Without the screen")]
struct Flags {
    /// List the findings that wait; this is also what happens without a terminal
    #[arg(long)]
    list: bool,
    /// They are bugs: file tests that fail until they are fixed
    #[arg(long)]
    bug: bool,
    /// It is a bug, and this is the right result
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    expect: Option<String>,
    /// They are bugs, and the results that a model proposed are the right ones
    #[arg(long)]
    accept: bool,
    /// They are correct: never raise them again while their docstrings stand
    #[arg(long)]
    correct: bool,
    /// The commands are right and their docstrings wrong
    #[arg(long)]
    docs_wrong: bool,
    /// Take back the last decision that was made in this folder, or the last N
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "1",
        value_parser = clap::value_parser!(u32).range(1..), conflicts_with_all = ["paths", "filter"])]
    undo: Option<u32>,
}

const FINDINGS: &str = "findings";

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let journal = Journal::of(Path::new(""));
    if let Some(steps) = args.flags.undo {
        return undo(steps, &journal, output);
    }
    let decision = args.flags.decision()?;
    if args.paths.is_empty() && !Path::new(FINDINGS).exists() {
        return Err(Error::new(format!(
            "there is no folder `{FINDINGS}`; `caretcheck audit TARGET` makes it when it finds something"
        )));
    }
    let paths = if args.paths.is_empty() { vec![FINDINGS.into()] } else { args.paths.clone() };
    let waiting = pending(&paths, args.filter.as_deref().unwrap_or_default(), args.jobs.get())?;
    // Those that PATH or --filter leaves out are still to be decided.
    let everywhere = [paths, vec![FINDINGS.into()]].concat();
    let unchosen = count_pending(&everywhere).saturating_sub(waiting.len());
    let on_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let decided = match decision {
        Some(decision) => decide_all(args, &waiting, &decision, &journal, output)?,
        None if args.flags.list || output.is_json() || !on_terminal || waiting.is_empty() => {
            return list(args, &waiting, unchosen, output);
        }
        None => {
            let decided = screen::run(&waiting, &args.suite, &journal, draw::screen)?;
            decided.iter().for_each(|decided| output.say(outcome(decided)));
            decided
        }
    };
    let left = waiting.len() - decided.len() + unchosen;
    output.say(format!("{} decided, {left} left", count(decided.len(), "finding")));
    let suite = shell_word(&args.suite);
    if !decided.is_empty() {
        if args.suite != Path::new(SUITE) {
            output.say(format!("fuzz and audit read these decisions when given --suite {suite}"));
        }
        output.next("Run the suite, and commit it", &format!("test {suite}"));
    }
    output.json(|| json!({ "decided": decided.iter().map(decided_entry).collect::<Vec<_>>() }))?;
    Ok(Status::Clean)
}

impl Flags {
    fn decision(&self) -> Result<Option<Decision>, Error> {
        if let Some(written) = &self.expect {
            return Ok(Some(Decision::Expect(parse_state(written, &Notation::default())?)));
        }
        let plain = [
            (self.bug, Decision::Bug),
            (self.accept, Decision::Accept),
            (self.correct, Decision::Correct),
            (self.docs_wrong, Decision::DocsWrong),
        ];
        Ok(plain.into_iter().find(|(given, _)| *given).map(|(_, decision)| decision))
    }
}

fn decide_all(
    args: &Args,
    waiting: &[Pending],
    decision: &Decision,
    journal: &Journal,
    output: &Output,
) -> Result<Vec<Decided>, Error> {
    let needs_one = matches!(decision, Decision::Expect(_));
    let is_unchosen = args.paths.is_empty() && args.filter.is_none();
    match waiting.len() {
        0 => return Err(Error::new("no such finding waits for a review")),
        many @ 2.. if needs_one || is_unchosen => {
            let how = if needs_one { "choose one" } else { "say which are meant" };
            return Err(Error::new(format!("{many} findings wait; {how} with a PATH or --filter")));
        }
        _ => {}
    }
    let all = caretcheck_audit::decide_all(waiting, decision, &args.suite, journal)?;
    all.iter().for_each(|decided| output.say(outcome(decided)));
    Ok(all)
}

fn undo(steps: u32, journal: &Journal, output: &Output) -> Result<Status, Error> {
    let mut restored = Vec::new();
    for step in (0..steps).map_while(|_| journal.latest()) {
        let file = journal.undo(step)?;
        output.say(format!("restored {}", shown(&file)));
        restored.push(file.display().to_string());
    }
    if restored.is_empty() {
        return Err(Error::new("there is no decision to undo in this folder"));
    }
    output.next("Decide again", "review");
    output.json(|| json!({ "restored": restored }))?;
    Ok(Status::Clean)
}

fn list(
    args: &Args,
    waiting: &[Pending],
    unchosen: usize,
    output: &Output,
) -> Result<Status, Error> {
    for pending in waiting {
        let name = paint(STRONG, chars::visible(&pending.command_name));
        let reason = chars::visible(pending.settings.note("reason").unwrap_or(&pending.test.name));
        let gone = if pending.shows { "" } else { " (no longer shows)" };
        let file = labelled("file", &shown(&pending.file));
        output.say(format!("{} {name}: {reason}{gone}\n{}", pending.oracle.word, file.trim_end()));
    }
    let others = if unchosen > 0 { format!(", and {unchosen} not chosen") } else { String::new() };
    output.say(format!("{} to review{others}", count(waiting.len(), "finding")));
    if let Some(first) = waiting.first() {
        let suite = format!(" --suite {}", shell_word(&args.suite));
        let suite = if args.suite == Path::new(SUITE) { "" } else { &suite };
        let command = format!("review {}{suite} --bug", shell_word(&first.file));
        output.next("Decide with --bug, --expect, --correct or --docs-wrong", &command);
    }
    output.json(|| json!({ "findings": waiting.iter().map(pending_entry).collect::<Vec<_>>() }))?;
    Ok(if waiting.is_empty() { Status::Clean } else { Status::Failed })
}

fn decided_entry(Decided { ruling, file, origin, fails, .. }: &Decided) -> Value {
    let file = file.display().to_string();
    json!({ "decision": ruling.word(), "file": file, "origin": origin, "fails": fails })
}

fn pending_entry(pending: &Pending) -> Value {
    let runs = pending.runs.iter().map(Run::of);
    json!({
        "name": pending.test.name,
        "file": pending.file.display().to_string(),
        "command": pending.command_name,
        "oracle": pending.oracle.word,
        "reason": pending.settings.note("reason"),
        "quote": pending.settings.note("quote"),
        "doc": pending.command.as_ref().map(|command| &command.doc),
        "related": pending.command.as_ref().map(|command| &command.related),
        "expected": pending.expected().map(|state| marked_text(&state, &Notation::default())),
        "proposed": pending.has_proposal(),
        "shows": pending.shows,
        "runs": runs.collect::<Vec<_>>(),
    })
}
