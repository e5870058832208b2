//! Finds out how a mapping is used, by trying it: what it reads, in which modes, and what must come before it.

use std::collections::HashMap;
use std::sync::Arc;

use caretcheck_core::{
    CLIPBOARD, COUNT, Case, Command, Domain, Error, Globs, MODE, Outcome, Param, Selection, Side,
    State, Step, Target, Trace, Value,
};

use super::actions::begins_another;
use super::catalogue::as_steps;
use super::layout::side_text;
use super::main_loop::{LINE_PROMPT, MORE_KEYS};
use crate::drivers::vi::builtins::LISTS;

/// The cursor is in `hello`, within every kind of pair. There is a `k` only before it, and a `z` only after.
const SAMPLE: [&str; 2] =
    ["k (1)\n  g(<u>*_{[<\"'`2, he", "llo 34, 5`'\">]}_*</u>) z\n    6\n\n(7)"];
const MOTIONS: [&str; 10] = ["iw", "aW", "e", "b", "$", "2w", "2e", "j", "ip", "i("];
const CHARS: &str = "()[]{}<>\"'`,_* abflnqtkzé";
/// One that reads more than this may well read until <Esc>.
const MOST_READS: usize = 4;
const MOTION_OR_SELECTION: &str = r#"(motion == "") == (before.anchor != ())"#;

/// What a command still waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Read {
    Motion,
    Char,
    Line,
    /// A line after `:`, or a choice. It is not answered.
    Other,
}

impl Read {
    /// The parameter's name, and what is typed to get past it.
    fn name_and_answer(self) -> (&'static str, &'static str) {
        match self {
            Self::Motion => ("motion", "iw"),
            Self::Char => ("char", "("),
            Self::Line | Self::Other => ("line", "hello"),
        }
    }
}

/// What the last step of a case came to.
#[derive(Default)]
pub(super) struct Trial {
    pub reads: Option<Read>,
    /// It changed the text, the cursor, the selection or the unnamed register.
    pub acted: bool,
    edited: bool,
    pub crashed: bool,
    pub signal: Option<String>,
    /// The state that it began in.
    before: Option<State>,
}

/// Tries one command, until it hangs.
pub(super) struct Trials<'a> {
    pub target: &'a mut dyn Target,
    pub language: Option<Arc<str>>,
    pub name: &'a str,
    pub hung: bool,
}

pub(super) fn learn(
    target: &mut dyn Target,
    language: Option<Arc<str>>,
    commands: &mut [Command],
) -> Result<(), Error> {
    // Parameters from the configuration say all that a command reads.
    let is_open =
        |it: &Command| !it.source.is_empty() && it.params.iter().all(|it| it.name == COUNT);
    if !commands.iter().any(is_open) {
        return Ok(());
    }
    let loaded = target.commands(&Globs { only_loaded: true, ..Globs::default() })?;
    let mut objects: HashMap<(String, String), Command> = HashMap::new();
    for command in commands.iter_mut().filter(|command| is_open(command)) {
        // An object reads the same after any operator.
        let object = command.name.strip_prefix(['c', 'd', 'y']);
        let object = object.map(|keys| (keys.to_owned(), command.source.clone()));
        if let Some(alike) = object.as_ref().and_then(|object| objects.get(object)) {
            (command.params, command.learned) = (alike.params.clone(), alike.learned.clone());
            continue;
        }
        let name = command.name.clone();
        let mut trials = Trials { target, language: language.clone(), name: &name, hung: false };
        learn_one(&mut trials, command, &loaded)?;
        objects.extend(object.map(|object| (object, command.clone())));
    }
    Ok(())
}

fn learn_one(trials: &mut Trials, command: &mut Command, loaded: &[Command]) -> Result<(), Error> {
    let Some(first) = command.modes.first().cloned() else { return Ok(()) };
    let (reads, last) = trials.find_reads(&first)?;
    let (mut modes, mut motion_or_selection) = (vec![first.clone()], false);
    // One list of parameters must serve, so a mode in which it reads something else is left out.
    for mode in &command.modes[1..] {
        let (in_mode, _) = trials.find_reads(mode)?;
        let lacks_motion = reads.split_first() == Some((&Read::Motion, &in_mode));
        motion_or_selection |= lacks_motion;
        modes.extend((lacks_motion || in_mode == reads).then(|| mode.clone()));
    }
    let mut params = trials.find_params(&first, &reads, loaded)?;
    if first == "normal" && command.needs.is_empty() && !last.acted && last.reads.is_none() {
        command.needs = trials.find_needs(&reads)?;
    }
    if trials.hung {
        return Ok(());
    }
    let motion = params.iter_mut().find(|param| motion_or_selection && param.name == "motion");
    if let Some(Param { domain: Some(Domain::OneOf(motions)), .. }) = motion {
        motions.push("".into());
        command.requires.push(MOTION_OR_SELECTION.into());
    }
    command.learned = params.iter().map(|param| param.name.clone()).collect();
    command.params.extend(params);
    command.modes = modes;
    Ok(())
}

pub(super) fn sample(mode: &str) -> Result<State, Error> {
    let at = SAMPLE[0].len();
    let is_visual = mode.starts_with("visual");
    let selection = if is_visual { Selection::new(at - 1, at + 1) } else { Selection::at(at) };
    let side = Side::from_iter([(MODE, Value::from(mode)), (CLIPBOARD, "held".into())]);
    Ok(State::new(SAMPLE.concat(), selection)?.with_side(side))
}

pub(super) fn answers_to(reads: &[Read]) -> Vec<String> {
    reads.iter().map(|read| read.name_and_answer().1.into()).collect()
}

fn sum_up(trace: &Trace) -> Trial {
    let before = trace.before(trace.outcomes.len().saturating_sub(1));
    let after = match trace.outcomes.last() {
        Some(Outcome::Done(state) | Outcome::Signal { state, .. }) => state,
        Some(Outcome::Blocked(why)) => {
            let kinds = [(MORE_KEYS, Read::Char), (LINE_PROMPT, Read::Line)];
            let kind = kinds.iter().find(|(message, _)| why == message);
            return Trial { reads: Some(kind.map_or(Read::Other, |it| it.1)), ..Trial::default() };
        }
        _ => return Trial { crashed: true, ..Trial::default() },
    };
    let (old, new) = (before.primary(), after.primary());
    // Leaving visual mode is not acting.
    let moved = new != old && (new.anchor.is_some() || old.anchor.is_none());
    let edited = !after.same_text(before);
    Trial {
        reads: (side_text(after, MODE) == Some("operator")).then_some(Read::Motion),
        acted: moved || edited || side_text(after, CLIPBOARD) != side_text(before, CLIPBOARD),
        edited,
        crashed: false,
        signal: trace.outcomes.last().and_then(Outcome::message).map(Into::into),
        before: Some(before.clone()),
    }
}

impl Trials<'_> {
    pub(super) fn step(&self, args: &[String]) -> Step {
        Step::run(self.name, args.iter().map(|arg| arg.as_str().into()).collect())
    }

    /// A case that is rejected, or that follows a hang, did nothing.
    pub(super) fn run(&mut self, start: State, steps: Vec<Step>) -> Result<Trial, Error> {
        let case = Case { language: self.language.clone(), ..Case::new(start, steps) };
        let result = if self.hung { None } else { self.target.run(&[case])?.pop() };
        let Some(Ok(trace)) = result else { return Ok(Trial::default()) };
        self.hung = trace.hung();
        Ok(sum_up(&trace))
    }

    fn on_sample(&mut self, mode: &str, args: &[String]) -> Result<Trial, Error> {
        self.run(sample(mode)?, vec![self.step(args)])
    }

    /// Each kind that it reads in turn, or none if they cannot be answered, and the last trial.
    pub(super) fn find_reads(&mut self, mode: &str) -> Result<(Vec<Read>, Trial), Error> {
        let mut reads = Vec::new();
        loop {
            let trial = self.on_sample(mode, &answers_to(&reads))?;
            match trial.reads {
                None => return Ok((reads, trial)),
                Some(read) if read != Read::Other && reads.len() < MOST_READS => reads.push(read),
                Some(_) => return Ok((Vec::new(), trial)),
            }
        }
    }

    fn find_params(
        &mut self,
        mode: &str,
        reads: &[Read],
        loaded: &[Command],
    ) -> Result<Vec<Param>, Error> {
        let name = self.name;
        let in_mode = || loaded.iter().filter(|it| it.modes.iter().any(|other| other == mode));
        let is_object = mode != "normal" && loaded.iter().any(|it| it.name == format!("d{name}"));
        let mut params = Vec::new();
        for (index, read) in reads.iter().enumerate() {
            let is_free = |answer: &str| {
                index > 0 || !begins_another(name, answer, in_mode().map(|it| &*it.name))
            };
            let domain = match read {
                Read::Char => self.find_chars(mode, reads, index, is_object, is_free)?,
                Read::Motion => Domain::OneOf(
                    MOTIONS.into_iter().filter(|it| is_free(it)).map(Into::into).collect(),
                ),
                Read::Line | Read::Other => Domain::Word,
            };
            let number = reads[..=index].iter().filter(|other| *other == read).count();
            let suffix = if number > 1 { number.to_string() } else { String::new() };
            params.push(Param {
                name: [read.name_and_answer().0, &suffix].concat(),
                domain: Some(domain),
            });
        }
        if !reads.is_empty() && mode == "normal" {
            let on_nothing = self.run(State::new("", Selection::at(0))?, vec![self.step(&[])])?;
            // It may end without reading. A first argument is typed even then, so that one is empty.
            if on_nothing.reads.is_none() && on_nothing.signal.is_none() && !on_nothing.crashed {
                let domain = Some(Domain::OneOf(vec!["".into()]));
                params.insert(0, Param { name: "nothing".into(), domain });
            }
        }
        Ok(params)
    }

    /// The characters that mean something at one place among the arguments, or any if any does.
    /// One that makes the command read on, as for the name of a tag, comes with the rest of its keys.
    fn find_chars(
        &mut self,
        mode: &str,
        reads: &[Read],
        index: usize,
        is_object: bool,
        is_free: impl Fn(&str) -> bool,
    ) -> Result<Domain, Error> {
        let (mut useful, mut all_alike) = (Vec::<Value>::new(), true);
        for char in CHARS.chars().map(String::from) {
            if !is_free(&char) {
                all_alike = false;
                continue;
            }
            // Changing a character into itself would look like doing nothing.
            let other = |answer: String| if answer == char { "[".into() } else { answer };
            let mut args: Vec<String> = answers_to(reads).into_iter().map(other).collect();
            args[index] = char;
            let mut trial = self.on_sample(mode, &args)?;
            all_alike &= trial.reads.is_none();
            for _ in 0..2 {
                let Some(read) = trial.reads.filter(|_| index + 1 == reads.len()) else { break };
                args[index] += read.name_and_answer().1;
                args[index] += if read == Read::Line { "\r" } else { "" };
                trial = self.on_sample(mode, &args)?;
            }
            // An object that edits has handed its keys back to Vim, where they mean something else.
            if trial.reads.is_none()
                && !(is_object && trial.edited)
                && (trial.acted || trial.crashed)
            {
                useful.push(args.swap_remove(index).into());
            }
        }
        let takes_any = all_alike && ["k", "z"].iter().any(|&it| useful.contains(&it.into()));
        // So few act only by luck, as when a search for two characters finds them in the sample.
        Ok(if takes_any || useful.len() < 3 { Domain::Char } else { Domain::OneOf(useful) })
    }

    /// The earlier keys after which an idle command acts, though it does not on the same text without them.
    fn find_needs(&mut self, reads: &[Read]) -> Result<Vec<Vec<Step>>, Error> {
        let step = self.step(&answers_to(reads));
        let start = sample("normal")?;
        for preparation in &LISTS.preparations {
            let keys = preparation.keys[0].replace("{char}", ">").replace("{word}", "u");
            let trial = self.run(start.clone(), vec![Step::Keys(keys), step.clone()])?;
            if let Trial { acted: true, before: Some(left), .. } = trial
                && !self.run(left.with_side(start.side.clone()), vec![step.clone()])?.acted
            {
                return Ok(as_steps(&preparation.keys));
            }
        }
        Ok(Vec::new())
    }
}
