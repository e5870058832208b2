//! From a bug report in prose to a failing test.
//!
//! Models are better at a test that passes than at one that fails for the right reason. So the
//! judge describes the buggy behaviour until a real run matches, and that test is then inverted.

use std::collections::HashSet;

use caretcheck_audit::one_line;
use caretcheck_core::{
    Abilities, CLIPBOARD, Case, Command, Domain, Error, MODE, Outcome, Side, State, Step, Target,
    Trace, Value, run_all,
};
use caretcheck_format::{Action, Expectation, Origin, Settings, Test};
use caretcheck_runner::{Session, TestStatus};
use caretcheck_script::LibrarySpec;
use serde::{Deserialize, Serialize};

use crate::brief::Brief;
use crate::judge::Questions;
use crate::judged_case::{REFUSES, Setting, with};
use crate::markers::{Markers, literal};
use crate::prompt::Prompt;
use crate::prompt::schema::{list, object, string};
use crate::{Judge, Unjudged};

const TASK: &str = include_str!("prompts/reproduce.md");
/// Of a larger catalogue, those that share most words with the report are listed.
const LISTED_COMMANDS: usize = 40;
const LISTED_DOC_CHARS: usize = 300;
const MOST_STEPS: usize = 20;
/// A count that a model chooses must not keep an editor busy for hours.
const LARGEST_COUNT: i128 = 10_000;

/// A bug report, and what may be used to reproduce it.
pub struct BugReport<'a> {
    pub report: &'a str,
    pub commands: &'a [Command],
    pub context: &'a [String],
    pub rounds: usize,
}

pub struct Reproduction {
    /// What was wrong with each proposal that did not show the bug.
    pub misses: Vec<String>,
    pub ending: Ending,
}

pub enum Ending {
    /// A test that was run, and failed.
    Reproduced(Test),
    /// With the judge's reason.
    GaveUp(String),
    OutOfRounds,
    Unanswered(Unjudged),
}

#[derive(Debug, Serialize, Deserialize)]
struct Proposal {
    about: String,
    #[serde(default)]
    start: String,
    #[serde(default)]
    with: Vec<Setting>,
    steps: Vec<Call>,
    #[serde(default)]
    buggy: String,
    #[serde(default)]
    correct: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Call {
    command: String,
    #[serde(default)]
    args: Vec<Value>,
}

pub fn reproduce(
    judge: &mut Judge,
    mut target: Box<dyn Target>,
    bug: &BugReport,
) -> Result<Reproduction, Error> {
    let abilities = target.abilities().clone();
    let markers = Markers::avoiding(bug.report);
    let mut round = Round {
        shared: Brief::new(&abilities, bug.context).shared(TASK),
        body: opening(bug, &markers),
    };
    let mut misses = Vec::new();
    let ending = loop {
        if misses.len() == bug.rounds {
            break Ending::OutOfRounds;
        }
        let answers = judge.ask(std::slice::from_ref(&round))?;
        let proposal = match answers.into_iter().flat_map(|answers| answers.each).next() {
            Some(Ok(proposal)) if proposal.steps.is_empty() => {
                break Ending::GaveUp(proposal.about);
            }
            Some(Ok(proposal)) => proposal,
            Some(Err(why)) => break Ending::Unanswered(why),
            None => break Ending::OutOfRounds,
        };
        let tried = match proposal.case(bug.commands, &abilities, &markers) {
            Ok(case) => match run_all(target.as_mut(), std::slice::from_ref(&case))?.remove(0) {
                Ok(trace) => proposal.inverted(case, &trace, &markers),
                Err(rejection) => Err(rejection.reason),
            },
            Err(why) => Err(why),
        };
        match tried {
            Ok(test) => break Ending::Reproduced(seen_to_fail(test, target)?),
            Err(miss) => {
                let (number, proposal) = (misses.len() + 1, serde_json::json!(proposal));
                round.body += &format!("\n## Attempt {number}\n{proposal}\nBut {miss}\n");
                misses.push(miss);
            }
        }
    };
    Ok(Reproduction { misses, ending })
}

fn seen_to_fail(test: Test, target: Box<dyn Target>) -> Result<Test, Error> {
    let mut session = Session::new(target, LibrarySpec::default());
    match session.run(&[(&test, &Settings::default())])?.as_slice() {
        [TestStatus::Failed(_)] => Ok(test),
        _ => {
            Err(Error::new("the bug showed in one run and not in the next, so no test was written"))
        }
    }
}

fn opening(bug: &BugReport, markers: &Markers) -> String {
    let words = |text: &str| -> HashSet<String> {
        text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
    };
    let reported = words(bug.report);
    let shared = |text: &str| words(text).intersection(&reported).count();
    let mut commands: Vec<&Command> = bug.commands.iter().collect();
    commands.sort_by_cached_key(|Command { name, doc, .. }| {
        let named = bug.report.split([' ', '\n', '`', '\'', ',', '.']).any(|word| word == name);
        std::cmp::Reverse((named, 5 * shared(name) + shared(doc)))
    });
    let describe = |command: &&Command| {
        let params = command
            .params
            .iter()
            .filter_map(|param| Some(format!(" ({}: {})", param.name, param.domain.as_ref()?)));
        let doc: String = one_line(&command.doc).chars().take(LISTED_DOC_CHARS).collect();
        format!("{}{} {}\n", literal(&command.name), params.collect::<String>(), literal(&doc))
    };
    let listed: String = commands.iter().take(LISTED_COMMANDS).map(describe).collect();
    let (report, legend) = (literal(bug.report.trim()), markers.legend());
    format!("## Commands\n{listed}\n## Report\n{report}\n\nIn your states, {legend}\n")
}

struct Round {
    shared: String,
    body: String,
}

impl Questions for Round {
    type Answer = Proposal;

    fn topic(&self) -> String {
        self.shared.clone()
    }

    fn kind(&self) -> String {
        self.shared.clone()
    }

    fn keys(&self) -> Vec<String> {
        vec![self.body.clone()]
    }

    fn prompt(&self, _: &[usize], _: usize) -> Option<Prompt> {
        let schema = object([
            ("about", string()),
            ("buggy", string()),
            ("correct", string()),
            ("start", string()),
            ("steps", list(object([("args", list(string())), ("command", string())]))),
            ("with", Setting::schema()),
        ]);
        Some(Prompt {
            shared: self.shared.clone(),
            body: self.body.clone(),
            schema,
            likely_reply: 150,
        })
    }

    fn read(
        &self,
        _: &[usize],
        _: usize,
        reply: &serde_json::Value,
    ) -> Vec<Result<Proposal, String>> {
        vec![Proposal::deserialize(reply).map_err(|error| format!("the reply is no test: {error}"))]
    }
}

/// Whether a reply is a test that could be run.
pub(crate) fn is_runnable(
    reply: &serde_json::Value,
    allowed: &[Command],
    abilities: &Abilities,
) -> bool {
    Proposal::deserialize(reply)
        .is_ok_and(|it| it.case(allowed, abilities, &Markers::avoiding("")).is_ok())
}

impl Proposal {
    /// Only allowed commands, with arguments such as a fuzzer would give. Never keys or code.
    fn case(
        &self,
        allowed: &[Command],
        abilities: &Abilities,
        markers: &Markers,
    ) -> Result<Case, String> {
        if self.steps.len() > MOST_STEPS {
            return Err(format!("a test has at most {MOST_STEPS} steps"));
        }
        let harmless = abilities.side.iter().filter(|(key, _)| [CLIPBOARD, MODE].contains(key));
        let harmless: Side = harmless.map(|(key, value)| (key, value.clone())).collect();
        let start = markers.read(&self.start)?.with_side(Setting::side(&self.with, &harmless)?);
        abilities.check_start(&start).map_err(|rejection| rejection.reason)?;
        let steps = self.steps.iter().map(|call| call.step(allowed));
        Ok(Case::new(start, steps.collect::<Result<_, _>>()?))
    }

    /// The failing test, if the run did what the proposal calls buggy. Otherwise, what it did.
    fn inverted(&self, case: Case, trace: &Trace, markers: &Markers) -> Result<Test, String> {
        let outcome = trace.outcomes.last().ok_or("nothing ran")?;
        let as_reported = match (self.buggy.as_str(), outcome) {
            ("CRASHES", Outcome::Crash(_)) | ("HANGS", Outcome::Hang(_)) => true,
            (REFUSES, outcome) => outcome.is_signal(),
            (buggy, Outcome::Done(state)) => {
                markers.read(buggy).is_ok_and(|buggy| state.satisfies(&buggy))
            }
            _ => false,
        };
        if !as_reported || trace.outcomes.len() < case.steps.len() {
            return Err(format!("the steps gave {}", account(trace, markers)));
        }
        let inverse = match (self.correct.as_str(), outcome) {
            ("", Outcome::Done(state)) => {
                Expectation::Not(state.clone().with_side(Side::default()))
            }
            // A signal that is not expected fails any test, so this one says no more than that.
            ("", Outcome::Signal { .. }) => Expectation::Assert("!refused".into()),
            ("", _) => Expectation::Survives,
            (REFUSES, outcome) if !outcome.is_signal() => Expectation::Signals(String::new()),
            (correct, _) if correct == self.buggy => {
                return Err("`correct` is the same as `buggy`".into());
            }
            (correct, _) => Expectation::State(markers.read(correct)?),
        };
        let mut actions = vec![Action::Start(case.start)];
        for (index, step) in case.steps.iter().enumerate() {
            actions.push(Action::Step(step.clone()));
            // Else the test would fail on a refusal along the way, and not on the bug.
            if index + 1 < case.steps.len() && trace.outcomes[index].is_signal() {
                actions.push(Action::Expect(Expectation::Signals(String::new())));
            }
        }
        actions.push(Action::Expect(inverse));
        let origin = Some(Origin::new("proposed", "from a bug report"));
        let name = Some(one_line(&self.about)).filter(|about| !about.is_empty());
        let name = name.unwrap_or_else(|| "the reported bug".into());
        Ok(Test::new(name, Settings { origin, ..Settings::default() }, actions))
    }
}

fn account(trace: &Trace, markers: &Markers) -> String {
    let step = |(index, outcome): (usize, &Outcome)| {
        let message = outcome.message().map(|why| format!("{} {}", outcome.kind(), literal(why)));
        let state = outcome.state().map(|state: &State| {
            [markers.write(state), with(&state.side.changed_since(&trace.before(index).side))]
                .concat()
        });
        message.into_iter().chain(state).collect::<Vec<_>>().join(" at ")
    };
    trace.outcomes.iter().enumerate().map(step).collect::<Vec<_>>().join(", then ")
}

impl Call {
    fn step(&self, allowed: &[Command]) -> Result<Step, String> {
        let name = literal(&self.command);
        let command = allowed.iter().find(|command| command.name == self.command);
        let command = command.ok_or_else(|| format!("{name} is not among the allowed commands"))?;
        let given = command.complete_args(&self.args)?;
        let typed = command.params.iter().zip(&given).map(|(param, value)| {
            let domain = param.domain.as_ref();
            domain.and_then(|domain| within(domain, value)).ok_or_else(|| match domain {
                Some(domain) => format!("`{}` of {name} takes {domain}, not {value}", param.name),
                None => format!("no values are declared for `{}` of {name}", param.name),
            })
        });
        let mut args = typed.collect::<Result<Vec<_>, _>>()?;
        // To an editor, no count is not always the same as a count of 1.
        if let Some(index) = command.count_index().filter(|_| given.len() > self.args.len()) {
            args.remove(index);
        }
        Ok(Step::run(command.name.as_str(), args))
    }
}

/// The value of `domain` that `written` stands for.
fn within(domain: &Domain, written: &Value) -> Option<Value> {
    let text = written.as_text().map_or_else(|| written.to_string(), str::to_owned);
    let number = |low, high| text.parse().ok().filter(|n| (low..=high).contains(n)).map(Value::Int);
    match domain {
        Domain::Count | Domain::Prefix => number(1, LARGEST_COUNT),
        Domain::Size | Domain::Position => number(0, u64::MAX.into()),
        Domain::Range(low, high) => number(*low, *high),
        Domain::Bool => text.parse().ok().map(Value::Bool),
        Domain::Char => (text.chars().count() == 1).then_some(Value::Text(text)),
        Domain::Word => {
            text.chars().all(caretcheck_core::chars::is_word).then_some(Value::Text(text))
        }
        Domain::Text => Some(Value::Text(text)),
        Domain::OneOf(values) => values
            .iter()
            .find(|value| value.as_text() == Some(&text) || value.to_string() == text)
            .cloned(),
    }
}
