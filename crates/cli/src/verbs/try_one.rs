use caretcheck_core::{
    Case, Domain, Error, Globs, Outcome, Side, Step, Target, Value, chars, run_all,
};
use caretcheck_format::{Notation, marked_text, parse_state, quoted_state};
use caretcheck_runner::style::{BAD, paint};
use serde_json::json;

use crate::args::{Preparation, insert_default_target, optional_target_help};
use crate::output::{Output, Status};

/// Run one command on one state, and print the result as a test would expect it
#[derive(clap::Args)]
#[command(override_usage = "caretcheck try [OPTIONS] [TARGET] <STATE> <COMMAND> [ARG]...")]
#[command(after_help = "Example:\n  caretcheck try std 'one |two\\nthree' forward_word 2")]
pub(crate) struct Args {
    #[arg(help = optional_target_help(), allow_hyphen_values = true)]
    target: String,
    /// A text with its caret, as between the quotes of a test
    #[arg(allow_hyphen_values = true)]
    state: String,
    /// A command's name; with --keys, the keys to type
    #[arg(allow_negative_numbers = true)]
    command: Option<String>,
    /// Integers, true, false or text; in double quotes it is always text
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    args: Vec<String>,
    /// Type COMMAND as keys
    #[arg(long)]
    keys: bool,
    /// Side state, such as clipboard=abc or mode=insert; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    with: Vec<String>,
    /// The major mode or filetype, such as python
    #[arg(long, value_name = "NAME", value_parser = caretcheck_format::language_name)]
    language: Option<String>,
    /// caret, carettest, helix, helix-exact, zed or zed-exact
    #[arg(long, value_name = "NAME", default_value = "caret", value_parser = Notation::named)]
    notation: Notation,
    #[command(flatten)]
    preparation: Preparation,
}

impl Args {
    pub(crate) fn fill_in_target(&mut self) -> Result<(), Error> {
        if let Some(state) = insert_default_target(&mut self.target)? {
            let command = std::mem::replace(&mut self.state, state);
            self.args.splice(..0, self.command.replace(command));
        }
        Ok(())
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let command = args.command.as_deref().ok_or_else(|| {
        Error::new("give a target, a state and a command, as in `try std 'a|b' forward_word`")
    })?;
    if let (true, [extra, ..]) = (args.keys, &args.args[..]) {
        return Err(Error::new(format!("--keys takes no argument such as `{extra}`")));
    }
    let start = parse_state(&args.state, &args.notation)?.with_side(side(&args.with)?);
    let mut target = args.preparation.spec(&args.target)?.open()?;
    let language = args.language.as_deref().map(Into::into);
    let case = Case { language, ..Case::new(start, vec![step(command, args, target.as_mut())]) };
    let trace = run_all(target.as_mut(), &[case])?
        .remove(0)
        .map_err(|rejection| Error::new(rejection.reason))?;
    let events = target.take_events();
    events.iter().for_each(|event| output.aside(chars::visible(&format!("There was {event}"))));
    let outcome = trace.outcomes.first().ok_or_else(|| Error::new("the target gave no outcome"))?;
    let changed = outcome
        .state()
        .map(|state| state.side.changed_since(&trace.start.side))
        .unwrap_or_default();
    match outcome {
        Outcome::Done(_) => {}
        Outcome::Signal { message, .. } => output.say(format!("signals {}", chars::quote(message))),
        Outcome::Crash(why) | Outcome::Hang(why) | Outcome::Blocked(why) => {
            output.say(format!("{}: {}", paint(BAD, outcome.kind()), chars::visible(why)));
        }
    }
    if let Some(state) = outcome.state() {
        output.say(quoted_state(state, &args.notation));
        changed.iter().for_each(|(key, value)| output.say(format!("with {key} {value}")));
    }
    output.json(|| {
        json!({
            "before": marked_text(&trace.start, &args.notation),
            "outcome": outcome.kind(),
            "message": outcome.message(),
            "after": outcome.state().map(|state| marked_text(state, &args.notation)),
            "with": changed,
            "events": events,
        })
    })?;
    Ok(if outcome.state().is_some() { Status::Clean } else { Status::Failed })
}

fn step(name: &str, args: &Args, target: &mut dyn Target) -> Step {
    if args.keys {
        return Step::Keys(name.into());
    }
    // An unknown command is reported by the run, so a failed look-up only means no declared types.
    let commands = target.commands(&Globs::only(name)).unwrap_or_default();
    let mut params =
        commands.into_iter().find(|command| command.name == name).unwrap_or_default().params;
    if params.len() > args.args.len() {
        params.retain(|param| param.name != caretcheck_core::COUNT);
    }
    let typed = args.args.iter().enumerate().map(|(index, word)| {
        match (params.get(index).and_then(|param| param.domain.as_ref()), value(word)) {
            (Some(Domain::Char | Domain::Word | Domain::Text), Value::Int(_) | Value::Bool(_)) => {
                word.as_str().into()
            }
            (_, value) => value,
        }
    });
    Step::run(name, typed.collect())
}

fn side(pairs: &[String]) -> Result<Side, Error> {
    let pair = |written: &String| match written.split_once('=') {
        Some((key, word)) => Ok((key.to_owned(), value(word))),
        None => {
            Err(Error::new(format!("`--with {written}` should look like `--with clipboard=abc`")))
        }
    };
    pairs.iter().map(pair).collect()
}

fn value(word: &str) -> Value {
    serde_json::from_str(word)
        .ok()
        .filter(|_| word.trim() == word && word != "[]")
        .unwrap_or_else(|| word.into())
}
