//! Measures a judge on the bundled benchmark. The truth comes from running the correct twins.

mod benchmark;
mod invariance;
mod report;

use std::collections::BTreeMap;

use caretcheck_audit::{Examined, Searched};
use caretcheck_core::{Error, Globs, Target, run_all};
use caretcheck_script::RhaiTarget;
use caretcheck_search::{CommandResult, Finding, Options, Subject, Targets, search};

use self::benchmark::{SETS, Set, Twin};
pub use self::report::{Calibration, SetScore};
use crate::judgement::{Judgement, Suspect};
use crate::reviewer::judge_commands;
use crate::sampling::Sampler;
use crate::{Judge, Plan, Unjudged};

/// The tests without labels take one command in so many.
const INVARIANCE_STEP: usize = 12;

pub const SET_NAMES: [&str; 2] = [SETS[0].name, SETS[1].name];

/// What to calibrate on.
pub struct CalibrationRequest<'a> {
    /// Of [`SET_NAMES`].
    pub sets: &'a [String],
    pub globs: &'a Globs,
    pub plan: &'a Plan,
    pub search: &'a Options,
}

/// The figures, and how many questions have no answer for each reason. `progress` is told of each
/// set and twin as it begins.
pub fn calibrate(
    judge: &mut Judge,
    request: &CalibrationRequest,
    progress: &mut dyn FnMut(&str),
) -> Result<(Calibration, BTreeMap<Unjudged, usize>), Error> {
    let sets: Vec<&Set> =
        SETS.iter().filter(|set| request.sets.iter().any(|name| name == set.name)).collect();
    let mut names = Vec::new();
    for set in &sets {
        let commands = RhaiTarget::open(&set.library(Twin::Correct))?.commands(&Globs::default())?;
        names.extend(commands.into_iter().map(|command| command.name));
    }
    let chosen = request.globs.pick(&names.iter().map(String::as_str).collect::<Vec<_>>())?;
    if chosen.is_empty() {
        return Err(Error::new("no command of the benchmark is left to judge"));
    }
    let calibration = Calibration::new(request.search.seed);
    let mut calibrator =
        Calibrator { judge, request, chosen, calibration, unlabelled: Judgement::default() };
    let mut unjudged = BTreeMap::new();
    for set in sets {
        progress(set.name);
        let (correct, faulty) =
            (calibrator.audit(set, Twin::Correct)?, calibrator.audit(set, Twin::Faulty)?);
        for (_, judgement) in correct.iter().chain(&faulty) {
            calibrator.calibration.controls += judgement.controls;
            judgement.add_unjudged_to(&mut unjudged);
        }
        if !faulty.is_empty() {
            calibrator.calibration.sets.push(score(set, &correct, &faulty)?);
        }
    }
    let Calibrator { judge, mut calibration, unlabelled, .. } = calibrator;
    calibration.invariance.usage = unlabelled.cost;
    unlabelled.add_unjudged_to(&mut unjudged);
    // An unusable reply is the judge's own failing, and counts against it.
    if unjudged.keys().all(|why| matches!(why, Unjudged::BadReply(_))) && !judge.is_interrupted() {
        calibration.conclude();
    }
    Ok((calibration, unjudged))
}

struct Calibrator<'a> {
    judge: &'a mut Judge,
    request: &'a CalibrationRequest<'a>,
    chosen: Vec<&'a str>,
    calibration: Calibration,
    /// The cost and the unanswered questions of the tests without labels.
    unlabelled: Judgement,
}

impl Calibrator<'_> {
    fn audit(&mut self, set: &Set, twin: Twin) -> Result<Vec<(CommandResult, Judgement)>, Error> {
        let (library, CalibrationRequest { plan, search: options, .. }) =
            (set.library(twin), self.request);
        let mut target = RhaiTarget::open(&library)?;
        let commands = target.commands(&Globs::default())?.into_iter();
        let chosen = commands.filter(|command| self.chosen.contains(&command.name.as_str()));
        let subjects: Vec<Subject> = chosen.map(Subject::new).collect();
        let open = || Ok(Box::new(RhaiTarget::open(&library)?) as Box<dyn Target>);
        let targets = Targets { open: &open, helpers: library.clone(), reference: None };
        let options =
            Options { picks: plan.cases, keeps_runs: true, discover: true, ..(*options).clone() };
        let reports = search(&targets, &subjects, &options, |_| Ok(()))?;

        let examined = Examined::of(&reports);
        let searched = Searched {
            targets: &targets,
            options: &options,
            given: &BTreeMap::new(),
            examined: &examined,
        };
        let sampler = Sampler::new(&searched)?;
        // Twins share many cases. Each is asked about its own, as it would be in a real audit.
        let brief = sampler.brief(&plan.context).scoped(&format!("{} {twin:?}", set.name));
        let commands = sampler.commands(&examined)?;
        let judgements = judge_commands(self.judge, plan, &brief, &sampler, &commands, None)?;
        if twin == Twin::Faulty {
            let some: Vec<_> = commands.iter().step_by(INVARIANCE_STEP).collect();
            let (invariance, account) = (&mut self.calibration.invariance, &mut self.unlabelled);
            invariance::measure(self.judge, &brief, &some, &mut target, invariance, account)?;
        }
        Ok(reports.into_iter().zip(judgements).collect())
    }
}

fn score(
    set: &Set,
    correct: &[(CommandResult, Judgement)],
    faulty: &[(CommandResult, Judgement)],
) -> Result<SetScore, Error> {
    let mut score = SetScore { name: set.name.to_owned(), ..SetScore::default() };
    let (mut truth, crashing) = (RhaiTarget::open(&set.library(Twin::Correct))?, set.crashing()?);
    for (report, judgement) in faulty {
        let found = shows_the_bug(&judgement.suspects, &mut truth)?;
        let crashed = report.findings.iter().any(Finding::is_fatal);
        score.recall_with_crashes.count(found || crashed);
        if !crashing.contains(&judgement.command) {
            score.recall.count(found);
            score.missed.extend((!found).then(|| judgement.command.clone()));
        }
        if !judgement.suspects.is_empty() {
            score.precision.count(found);
            score.false_alarms.extend((!found).then(|| format!("{} (faulty)", judgement.command)));
        }
    }
    for (_, judgement) in correct.iter().filter(|(_, judgement)| !judgement.suspects.is_empty()) {
        score.precision.count(false);
        score.false_alarms.push(format!("{} (correct)", judgement.command));
    }
    for (_, judgement) in correct.iter().chain(faulty) {
        score.usage += judgement.cost;
        score.most_tokens_for_a_command =
            score.most_tokens_for_a_command.max(judgement.cost.tokens());
    }
    let tokens_for_each = |count: usize| score.usage.tokens().checked_div(count as u64);
    score.tokens_per_command = tokens_for_each(correct.len() + faulty.len()).unwrap_or(0);
    score.tokens_per_bug = tokens_for_each(score.precision.hits);
    Ok(score)
}

/// Whether the correct twin does something else in one of these cases.
fn shows_the_bug(suspects: &[Suspect], truth: &mut RhaiTarget) -> Result<bool, Error> {
    let cases: Vec<_> = suspects.iter().map(|suspect| suspect.judged_case.case().clone()).collect();
    let mut runs = suspects.iter().zip(run_all(truth, &cases)?);
    Ok(runs.any(|(suspect, trace)| {
        let outcome = trace.as_ref().ok().and_then(|trace| trace.outcomes.last());
        outcome.is_some_and(|outcome| !suspect.judged_case.has_outcome(outcome))
    }))
}
