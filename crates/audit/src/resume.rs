//! A search that is kept while a judge's prompts wait, so that the next round need not run it again.
//!
//! It is used only while the request, the commands, the target's files and the results of the cases
//! to be judged are all as they were. A file that cannot be read counts as missing.

use std::path::{Path, PathBuf};

use caretcheck_core::{
    Case, Error, Outcome, Side, State, Step, Syntax, Trace, Value, read_file, run_all, stable_hash,
};
use caretcheck_runner::{Source, files, target_sources};
use caretcheck_search::{Finding, Observation, Subject, oracle_named};
use serde::{Deserialize, Serialize};

use crate::pipeline::Request;
use crate::report::{Marked, Report, Run};
use crate::reviewer::Examined;

/// What a run has when its search is over.
pub(crate) struct Search {
    pub report: Report,
    /// Those of the report, as far as is needed to tell a judge's findings from them.
    pub findings: Vec<Finding>,
    pub examined: Vec<Examined>,
}

/// The place of one request's search.
pub(crate) struct SearchFile {
    path: PathBuf,
    /// Of the code and docs that the search ran on.
    digest: u64,
}

impl SearchFile {
    /// None for a run that needs more of its search than the report: a log, coverage or a reference.
    pub(crate) fn of(
        folder: &Path,
        request: &Request,
        report: &Report,
        subjects: &[Subject],
    ) -> Option<Self> {
        let (spec, options) = (request.spec?, &request.options);
        if options.log || spec.coverage.is_some() || request.targets.reference.is_some() {
            return None;
        }
        let asked = (&report.request, options.seed, options.shard, options.picks);
        let places = (&request.out, &request.suite, &request.tests);
        let name = stable_hash(&format!("{asked:?} {places:?}"));
        let mut all = format!("{} {:?}", env!("CARGO_PKG_VERSION"), spec.timeout);
        all.extend(subjects.iter().map(|it| format!("{:?} {:?}", it.command, it.given)));
        for file in target_sources(spec).iter().flat_map(Source::files) {
            let stamp = file.metadata().ok().map(|it| (it.len(), it.modified().ok()));
            all += &format!("{file:?} {stamp:?}");
        }
        Some(Self { path: folder.join(format!("{name:016x}.json")), digest: stable_hash(&all) })
    }

    /// The bytes to [`save`](Self::save), taken before a review changes the report.
    pub(crate) fn contents(
        &self,
        report: &Report,
        findings: &[Finding],
        examined: &[Examined],
    ) -> Result<Vec<u8>, Error> {
        let entries = || report.findings.iter().chain(&report.unusual);
        let traces = entries().flat_map(|entry| &entry.runs).map(|run| run.trace.as_ref());
        let runs = |runs: &[Observation]| runs.iter().map(SavedRun::of).collect();
        let finding = |it: &Finding| {
            let words = [it.oracle.word, &it.command, &it.cause, &it.quote].map(String::from);
            (words, SavedRun::of(&it.fault))
        };
        let saved = Saved {
            digest: self.digest,
            report,
            tests: entries().map(|entry| entry.test.clone()).collect(),
            traces: traces.map(|trace| trace.map(SavedTrace::of)).collect(),
            findings: findings.iter().map(finding).collect(),
            examined: examined
                .iter()
                .map(|it| (it.command.name.clone(), runs(&it.picks), runs(&it.kept)))
                .collect(),
            suspected: examined
                .iter()
                .filter(|it| it.has_finding)
                .map(|it| it.command.name.clone())
                .collect(),
        };
        serde_json::to_vec(&saved).map_err(|error| Error::new(error.to_string()))
    }

    pub(crate) fn save(&self, contents: &[u8]) -> Result<(), Error> {
        files::write(&self.path, contents)
    }

    pub(crate) fn remove(&self) {
        // There is usually none.
        let _ = std::fs::remove_file(&self.path);
    }

    /// The saved search, if it still stands.
    pub(crate) fn load(
        &self,
        request: &Request,
        subjects: &[Subject],
    ) -> Result<Option<Search>, Error> {
        let Some(search) = self.read(subjects) else { return Ok(None) };
        // A review takes the file of each finding that it decides on.
        if search.report.findings.iter().flat_map(|it| &it.file).any(|file| !file.exists()) {
            return Ok(None);
        }
        let picks = || search.examined.iter().flat_map(|it| &it.picks);
        let picks = || picks().filter(|seen| seen.after().is_some());
        let cases: Vec<Case> = picks().map(|seen| seen.case().clone()).collect();
        let traces = run_all((request.targets.open)()?.as_mut(), &cases)?;
        let is_same = picks()
            .zip(traces)
            .all(|(then, now)| now.is_ok_and(|now| now.outcomes == then.trace().outcomes));
        Ok(is_same.then_some(search))
    }

    fn read(&self, subjects: &[Subject]) -> Option<Search> {
        let saved: Saved<Report> = serde_json::from_slice(&read_file(&self.path).ok()?).ok()?;
        if saved.digest != self.digest {
            return None;
        }
        let command = |name: &str| subjects.iter().map(|it| &it.command).find(|it| it.name == name);
        let runs =
            |runs: Vec<SavedRun>| runs.into_iter().map(SavedRun::read).collect::<Option<_>>();
        let mut examined = Vec::new();
        for (name, picks, kept) in saved.examined {
            let command = command(&name)?.clone();
            let has_finding = saved.suspected.contains(&name);
            examined.push(Examined {
                command,
                has_finding,
                picks: runs(picks)?,
                kept: runs(kept)?,
            });
        }
        let mut findings = Vec::new();
        for ([oracle, command, cause, quote], fault) in saved.findings {
            let (oracle, fault) = (oracle_named(&oracle)?, fault.read()?);
            let finding = Finding::new(oracle, &command, cause, String::new(), &fault);
            findings.push(Finding { quote, ..finding });
        }
        let (mut report, mut traces) = (saved.report, saved.traces.into_iter());
        for (entry, test) in report.findings.iter_mut().chain(&mut report.unusual).zip(saved.tests)
        {
            entry.test = test;
            for run in &mut entry.runs {
                run.trace = traces.next()?.map(SavedTrace::read);
            }
        }
        for entry in &mut report.commands {
            entry.command = command(&entry.name)?.clone();
            let own = examined.iter().filter(|it| it.command.name == entry.name);
            entry.examples = own.flat_map(|it| &it.picks).map(Run::of).collect();
        }
        Some(Search { report, findings, examined })
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<R> {
    digest: u64,
    report: R,
    /// What the report's JSON leaves out of its findings and unusual cases, in their order.
    tests: Vec<String>,
    traces: Vec<Option<SavedTrace>>,
    /// Each one's oracle, command, cause and quote.
    findings: Vec<([String; 4], SavedRun)>,
    /// Each command's picks and kept runs.
    examined: Vec<(String, Vec<SavedRun>, Vec<SavedRun>)>,
    /// The names of those that have a finding.
    #[serde(default)]
    suspected: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedRun {
    start: SavedState,
    language: Option<String>,
    setup: Vec<String>,
    steps: Vec<SavedStep>,
    trace: SavedTrace,
}

#[derive(Serialize, Deserialize)]
struct SavedTrace {
    start: SavedState,
    syntax: Syntax,
    outcomes: Vec<SavedOutcome>,
}

#[derive(Serialize, Deserialize)]
struct SavedState(Marked, Side);

#[derive(Serialize, Deserialize)]
enum SavedStep {
    Run(String, Vec<Value>),
    Keys(String),
    Eval(String),
    Check(String),
}

#[derive(Serialize, Deserialize)]
enum SavedOutcome {
    Done(SavedState),
    Signal(String, SavedState),
    Crash(String),
    Hang(String),
    Blocked(String),
}

impl SavedRun {
    fn of(seen: &Observation) -> Self {
        let step = |step: &Step| match step.clone() {
            Step::Run { name, args } => SavedStep::Run(name.to_string(), args),
            Step::Keys(keys) => SavedStep::Keys(keys),
            Step::Eval(code) => SavedStep::Eval(code),
            Step::Check(code) => SavedStep::Check(code),
        };
        let case = seen.case();
        Self {
            start: SavedState::of(&case.start),
            language: case.language.as_deref().map(String::from),
            setup: case.setup.iter().map(ToString::to_string).collect(),
            steps: case.steps.iter().map(step).collect(),
            trace: SavedTrace::of(seen.trace()),
        }
    }

    fn read(self) -> Option<Observation> {
        let step = |step| match step {
            SavedStep::Run(name, args) => Step::run(name, args),
            SavedStep::Keys(keys) => Step::Keys(keys),
            SavedStep::Eval(code) => Step::Eval(code),
            SavedStep::Check(code) => Step::Check(code),
        };
        let case = Case {
            start: self.start.read(),
            language: self.language.map(Into::into),
            setup: self.setup.into_iter().map(Into::into).collect(),
            steps: self.steps.into_iter().map(step).collect(),
        };
        Observation::new(case, self.trace.read())
    }
}

impl SavedTrace {
    fn of(trace: &Trace) -> Self {
        let outcome = |outcome: &Outcome| match outcome.clone() {
            Outcome::Done(state) => SavedOutcome::Done(SavedState::of(&state)),
            Outcome::Signal { message, state } => {
                SavedOutcome::Signal(message, SavedState::of(&state))
            }
            Outcome::Crash(why) => SavedOutcome::Crash(why),
            Outcome::Hang(why) => SavedOutcome::Hang(why),
            Outcome::Blocked(why) => SavedOutcome::Blocked(why),
        };
        Self {
            start: SavedState::of(&trace.start),
            syntax: trace.start.syntax().clone(),
            outcomes: trace.outcomes.iter().map(outcome).collect(),
        }
    }

    fn read(self) -> Trace {
        let start = self.start.read().with_syntax(Some(self.syntax));
        let state = |state: SavedState| state.read().with_syntax_of(&start);
        let outcome = |outcome| match outcome {
            SavedOutcome::Done(after) => Outcome::Done(state(after)),
            SavedOutcome::Signal(message, after) => {
                Outcome::Signal { message, state: state(after) }
            }
            SavedOutcome::Crash(why) => Outcome::Crash(why),
            SavedOutcome::Hang(why) => Outcome::Hang(why),
            SavedOutcome::Blocked(why) => Outcome::Blocked(why),
        };
        Trace::new(start.clone(), self.outcomes.into_iter().map(outcome).collect())
    }
}

impl SavedState {
    fn of(state: &State) -> Self {
        Self(Marked(state.clone()), state.side.clone())
    }

    fn read(self) -> State {
        let Self(Marked(state), side) = self;
        state.with_side(side)
    }
}
