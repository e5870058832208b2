//! Runs cases in Helix, and proves at start-up that it can.

use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use caretcheck_core::{
    Abilities, CLIPBOARD, Case, Command, Cursor, Error, Event, MODE, Outcome, Rejection, Selection,
    Side, State, Step, Trace,
};

use super::build::{Build, START_LIMIT, describe_death};
use super::config::{Action, Binding, END, MODES, READ, UserConfig};
use super::log::{Record, read_dump};
use super::steps::{Input, Unfit};
use super::terminal::{Output, Terminal};
use super::{catalogue, keys, start};
use crate::connection::Fault;
use crate::process::Silence;
use crate::program::{Launch, Program};
use crate::session::Session;
use crate::wire::Ran;

/// Rows and columns.
const SIZE: (u16, u16) = (24, 80);

struct Helix {
    program: Program,
    build: Arc<Build>,
    user: UserConfig,
    bindings: Vec<Binding>,
    /// None when the next case needs a new process.
    terminal: Option<Terminal>,
    /// The language of the last start that was read back.
    known_language: Option<Arc<str>>,
    events: Vec<Event>,
}

/// What Helix showed after some input.
enum Seen {
    /// With every error since the text was opened.
    State(State, Vec<String>),
    /// A command or a prompt took the key that reads the state.
    Waiting,
    /// A position is outside the text.
    Corrupt(Error),
}

pub(super) fn start(
    program: &Program,
    launch: &Launch,
) -> Result<(Box<dyn Session>, Abilities), Error> {
    let (user, build) = (UserConfig::read(launch)?, Build::of(program)?);
    let abilities = Abilities {
        several_carets: true,
        cursor: Cursor::Selecting,
        side: side(MODES[0], ""),
        undo: Some(Step::run("undo", Vec::new())),
        languages: true,
        ..Abilities::new(&build.name)
    };
    let (program, bindings) = (program.clone(), user.bindings());
    let (terminal, known_language, events) = Default::default();
    let mut helix = Helix { program, build, user, bindings, terminal, known_language, events };
    helix.prove_round_trip()?;
    Ok((Box::new(helix), abilities))
}

fn side(mode: &str, clipboard: &str) -> Side {
    [(MODE, mode.into()), (CLIPBOARD, clipboard.into())].into_iter().collect()
}

impl Helix {
    /// Puts an awkward state in place, reads it back, and sees a refusal.
    fn prove_round_trip(&mut self) -> Result<(), Error> {
        let (text, others) = ("é\"\\\r\n😀\tb c", vec![Selection::new(8, 5)]);
        let start = State::with_selections(text, Selection::new(1, 3), others)?;
        let start = start.with_side(side("select", "x\r\n"));
        let case = Case::new(start.clone(), vec![Step::Eval(":no-such-command".into())]);
        let why = match self.run_case(&case, START_LIMIT) {
            Ok(Ran::Traced(trace)) => match &trace.outcomes[..] {
                [Outcome::Signal { state, .. }] if *state == start => return Ok(()),
                _ => "an error does not show in its log".to_owned(),
            },
            Err(Fault::Broken(error)) => return Err(error),
            Err(Fault::Silent(Silence::Died)) => self.death(),
            _ => "a state that is put in does not come back".to_owned(),
        };
        Err(self.build.unusable(&why))
    }

    fn run_case(&mut self, case: &Case, limit: Duration) -> Result<Ran, Fault> {
        let build = self.build.clone();
        let mut input = Input::new(&build);
        let rejected = |step, reason| Ok(Ran::Rejected(Rejection { step, reason, skips: false }));
        if let Err(why) = start::type_start(&mut input, case) {
            return rejected(None, why);
        }
        let asked = Cursor::Selecting.canonical(&case.start).into_owned();
        let mut start =
            asked.with_side(side(start::mode(&case.start), start::clipboard(&case.start)));
        if !start::is_simple(case) || case.language != self.known_language || case.steps.is_empty()
        {
            match self.read_start(case, &start, &input, limit)? {
                Ok(read) => start = read,
                Err(why) => return rejected(None, why),
            }
        }
        let (mut trace, mut known_errors) = (Trace::new(start, Vec::new()), 0);
        for (index, step) in case.steps.iter().enumerate() {
            match input.step(step, start::mode(trace.before(index)), &self.bindings) {
                Ok(()) => {}
                Err(Unfit::UnknownCommand) => return Ok(Ran::Unknown(index)),
                Err(Unfit::Because(why)) => return rejected(Some(index), why),
            }
            trace.outcomes.push(match self.observe(case, &input, limit)? {
                Seen::Waiting => Outcome::Blocked("Helix waits for more input".into()),
                Seen::Corrupt(why) => Outcome::Crash(why.to_string()),
                Seen::State(state, mut errors) => {
                    let earlier = std::mem::replace(&mut known_errors, errors.len());
                    match errors.pop() {
                        Some(message) if known_errors > earlier => {
                            Outcome::Signal { message, state }
                        }
                        _ => Outcome::Done(state),
                    }
                }
            });
            if trace.outcomes[index].state().is_none() {
                break;
            }
        }
        Ok(Ran::Traced(trace))
    }

    /// The state after the setup, or why there is none. Without a setup, it must be `asked`.
    fn read_start(
        &mut self,
        case: &Case,
        asked: &State,
        input: &Input,
        limit: Duration,
    ) -> Result<Result<State, String>, Fault> {
        if !case.setup.is_empty() {
            let bare = Case { setup: Vec::new(), steps: Vec::new(), ..case.clone() };
            let is_sure = start::is_simple(&bare) && case.language == self.known_language;
            if !is_sure && let Ran::Rejected(rejection) = self.run_case(&bare, limit)? {
                return Ok(Err(rejection.reason));
            }
        }
        Ok(match self.observe(case, input, limit)? {
            Seen::Waiting => Err("the setup waits for more input".to_owned()),
            Seen::Corrupt(why) => Err(format!("the setup failed: {why}")),
            Seen::State(state, errors) => match (errors.first(), &case.language) {
                (Some(error), _) if !case.setup.is_empty() => {
                    Err(format!("the setup failed: {error}"))
                }
                (Some(error), Some(language)) if error.starts_with("'set-language'") => {
                    Err(format!("Helix has no language `{language}`"))
                }
                _ if case.setup.is_empty() && state != *asked => Err(why_not_held(asked, &state)),
                _ => {
                    self.known_language.clone_from(&case.language);
                    Ok(state)
                }
            },
        })
    }

    /// Types `input` into a reset editor, and reads the state.
    fn observe(&mut self, case: &Case, input: &Input, limit: Duration) -> Result<Seen, Fault> {
        // Nothing makes Helix forget its last picker.
        let recalls_picker = |step: &Step| match step {
            Step::Keys(keys) => keys.contains("<space>'") || keys.contains(" '"),
            _ => step.command() == Some("last_picker"),
        };
        if case.steps.iter().any(recalls_picker) {
            self.terminal = None;
        }
        let is_fresh = self.terminal.is_none();
        let terminal = match &mut self.terminal {
            Some(terminal) => terminal,
            none => none
                .insert(self.build.open(&self.program, &self.user, SIZE).map_err(Fault::Broken)?),
        };
        let unwritable = |error| Error::new(format!("cannot write a text for Helix: {error}"));
        write_files(terminal, &case.start).map_err(unwritable).map_err(Fault::Broken)?;
        let output = type_and_read(terminal, input, limit).map_err(Fault::Silent)?;
        let records = &output.log.records;
        let marked = |word| move |record: &Record| matches!(record, Record::Mark(it) if it == word);
        let own = &records[records.iter().rposition(marked("begin")).unwrap_or(0)..];
        let read_at = own.iter().position(|record| MODES.iter().any(|mode| marked(mode)(record)));
        let (typed, read) = own.split_at(read_at.unwrap_or(own.len()));
        let changed_options = records.contains(&Record::OptionsChanged);
        let recording = typed.iter().rfind(|record| matches!(record, Record::Recording(_)));
        // Options that change unannounced may have been set by the case before.
        let is_tainted = typed.iter().any(marked("tripwire"))
            || changed_options && input.earlier_bursts.is_empty();
        if changed_options {
            self.events.push(Event::Restart("a case changed Helix's options or folder".into()));
        }
        if is_tainted
            || changed_options
            || read.is_empty()
            || recording == Some(&Record::Recording(true))
        {
            self.terminal = None;
        }
        if is_tainted && !is_fresh {
            return self.observe(case, input, limit);
        }
        let unreadable = || self.build.unusable("its state does not show in its log as expected");
        seen(typed, read, &output).ok_or_else(unreadable).map_err(Fault::Broken)
    }

    fn death(&mut self) -> String {
        self.terminal.take().map_or("Helix died".to_owned(), |mut it| describe_death(&mut it))
    }
}

fn write_files(terminal: &Terminal, start: &State) -> io::Result<()> {
    let write = |name, text: &str| {
        // Some file systems wait for the disk when a file is overwritten.
        let _ = fs::remove_file(terminal.home_file(name));
        // With a byte order mark, Helix does not guess the encoding.
        fs::write(terminal.home_file(name), format!("\u{feff}{text}"))
    };
    if !start::clipboard(start).is_empty() {
        write("clipboard", start::clipboard(start))?;
    }
    write("text", start.text())
}

fn type_and_read(
    terminal: &mut Terminal,
    input: &Input,
    limit: Duration,
) -> Result<Output, Silence> {
    // Marks before the `begin` are left over from the case before.
    let mut from = None;
    let find = |output: &Output, mark, from: &mut Option<usize>| {
        *from = from.or_else(|| output.log.find("begin", 0));
        output.log.find(mark, (*from)?)
    };
    for burst in &input.earlier_bursts {
        terminal.send(&format!("{burst}{}", Action::Pause.key()));
        terminal.wait(limit, "", |output| {
            let pause = find(output, "pause", &mut from);
            pause.is_some_and(|at| output.log.records[at..].contains(&Record::Idle))
        })?;
        from = Some(terminal.output.log.records.len());
    }
    terminal.send(&[&input.last_burst, READ, END].concat());
    // If a prompt has taken both keys, Escape closes it. If Helix is only slow, that comes too late
    // to matter.
    let nudge = [keys::ESCAPE, END].concat();
    terminal.wait(limit, &nudge, |output| find(output, "end", &mut from).is_some())?;
    Ok(terminal.take_output())
}

/// From the records of the input and those of reading. None if they are not what they should be.
fn seen(typed: &[Record], read: &[Record], output: &Output) -> Option<Seen> {
    let [Record::Mark(mode), rest @ ..] = read else { return Some(Seen::Waiting) };
    let Record::Dump(dump) = rest.first()? else { return None };
    let (text, primary, others) = read_dump(dump)?;
    let state = match State::with_selections(text, primary, others) {
        Ok(state) => Cursor::Selecting.canonical(&state).into_owned(),
        Err(outside) => return Some(Seen::Corrupt(outside)),
    };
    // The one error that reading can give is that the register is empty.
    let is_empty = rest.iter().any(|record| matches!(record, Record::Error(_)));
    let clipboard = if is_empty { String::new() } else { output.copied()? };
    let errors = typed.iter().filter_map(|record| match record {
        Record::Error(error) => Some(error.clone()),
        _ => None,
    });
    Some(Seen::State(state.with_side(side(mode, &clipboard)), errors.collect()))
}

fn why_not_held(asked: &State, held: &State) -> String {
    let covers_the_same =
        asked.selections().map(Selection::range).eq(held.selections().map(Selection::range));
    let what = if !asked.same_text(held) || asked.side != held.side {
        "this text or clipboard"
    } else if covers_the_same {
        "selections that face both ways, if they touch or are in insert mode"
    } else {
        "these selections, which it moves"
    };
    format!("Helix cannot be given {what}")
}

impl Session for Helix {
    fn commands(&mut self, only_loaded: bool) -> Result<Vec<Command>, Error> {
        let bound = self.bindings.iter().filter_map(|it| catalogue::of_binding(&self.build, it));
        let built_in = catalogue::built_in(&self.build).filter(|_| !only_loaded);
        Ok(built_in.chain(bound).collect())
    }

    fn run(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault> {
        for case in cases {
            let ran = self.run_case(case, limit);
            self.events.dedup();
            events.append(&mut self.events);
            answered.push(ran?);
        }
        Ok(())
    }

    fn describe_death(mut self: Box<Self>) -> String {
        self.death()
    }
}
