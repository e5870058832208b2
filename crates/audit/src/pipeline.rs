//! The way from a request to a report, for `fuzz` and `audit`, in the program and in the library.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use caretcheck_convert::{name_commands, read_tests_for_audit};
use caretcheck_core::{Abilities, Case, Command, Error, Globs, stable_hash};
use caretcheck_runner::style::count;
use caretcheck_runner::{TargetSpec, TestFile};
use caretcheck_search::{
    Basis, CommandResult, Finding, Options, Progress, Subject, Targets, Until, check_language,
    fold_shared_causes, learn_languages, search, without_duplicates,
};

use crate::claims::read_claims;
use crate::contracts::ContractFile;
use crate::differences::Differences;
use crate::examples::Examples;
use crate::given::{cases_by_command, not_converted, tests_without_a_run};
use crate::habits::{self, Family};
use crate::originals;
use crate::report::{Check, CommandEntry, FindingEntry, Report, WrongDocs};
use crate::resume::{Search, SearchFile};
use crate::review::Ruling;
use crate::reviewer::{Examined, Reviewer, Searched};
use crate::store::Store;

/// Where `review` files its decisions, and searches read them.
pub const SUITE: &str = "tests";
/// In the folder of findings.
pub const CONTRACTS: &str = "contracts.toml";

pub struct Request<'a> {
    pub targets: Targets<'a>,
    /// How files name the target. None for the library's, which has no name.
    pub spec: Option<&'a TargetSpec>,
    pub globs: Globs,
    /// Whether to check what names and docstrings say. That is what tells `audit` from `fuzz`.
    pub reads_prose: bool,
    /// Tests whose cases are run beside the generated ones.
    pub tests: Vec<PathBuf>,
    /// The file of contracts that a judge wrote, if it is not the usual one.
    pub contracts: Option<PathBuf>,
    pub differences: Differences,
    /// Where findings are replayed from and written to.
    pub out: Option<PathBuf>,
    pub suite: PathBuf,
    pub options: Options,
}

impl<'a> Request<'a> {
    /// A `fuzz` of every command that writes nothing.
    pub fn new(targets: Targets<'a>, options: Options) -> Self {
        let (globs, tests, differences) = Default::default();
        Self {
            targets,
            spec: None,
            globs,
            reads_prose: false,
            tests,
            contracts: None,
            differences,
            out: None,
            suite: SUITE.into(),
            options,
        }
    }
}

/// Searches, files what is found, and then asks the reviewer, if there is one.
pub fn run(
    mut request: Request,
    reviewer: Option<&mut dyn Reviewer>,
    progress: impl FnMut(Progress) -> Result<(), Error>,
) -> Result<Report, Error> {
    let mut tests = read_tests_for_audit(&request.tests)?;
    name_commands(&mut tests, request.targets.open)?;
    let given = cases_by_command(&tests);
    let mut contracts = contracts(&request, reviewer.is_some())?;
    let mut store = Store::open(request.out.as_deref(), &request.suite, request.spec)?;
    if let Some(reviewer) = &reviewer {
        (request.options.picks, request.options.keeps_runs) = (reviewer.cases(), true);
        if reviewer.is_dry_run() {
            store = Store::default();
        }
    }
    // A judge's picks get better with every case, and two targets may differ in any of them.
    if reviewer.is_some() || request.targets.reference.is_some() {
        request.options.until = Until::AllCases;
    }
    let mut warnings = not_converted(&tests);
    let (mut subjects, examples, reference) = subjects(&mut request, &given, &mut warnings)?;
    let mut report = Report { warnings, ..Report::new(&request.options) };
    report.request = identity(&request, &subjects, reference.as_ref().map(|it| &*it.name));
    for Subject { command, rules, replays, .. } in &mut subjects {
        replays.extend(store.replays(&command.name));
        // With a reviewer, what breaks a saved contract goes before it instead.
        if reviewer.is_none() {
            rules.extend(contracts.rules(command));
        }
    }
    let folder = reviewer.as_ref().and_then(|reviewer| reviewer.folder_of_searches());
    let file = folder.and_then(|folder| SearchFile::of(&folder, &request, &report, &subjects));
    let saved = match (&file, &reviewer) {
        (Some(file), Some(reviewer)) if !reviewer.is_fresh() => file.load(&request, &subjects)?,
        _ => None,
    };
    let is_resumed = saved.is_some();
    let mut run = Run {
        request: &request,
        store,
        subjects,
        examples,
        reference,
        findings: Vec::new(),
        report,
    };
    let examined = match saved {
        Some(Search { report, findings, examined }) => {
            (run.report, run.findings) = (report, findings);
            examined
        }
        None => Examined::of(&run.search(&tests, progress)?),
    };
    let Some(reviewer) = reviewer else {
        run.note_stale(&contracts);
        return Ok(run.report.finished());
    };
    let Request { targets, options, .. } = &request;
    let was_stopped = options.stop.load(Ordering::Relaxed);
    let contents = file.as_ref().map(|file| file.contents(&run.report, &run.findings, &examined));
    run.ask(
        reviewer,
        &Searched { targets, options, given: &given, examined: &examined },
        &mut contracts,
    )?;
    if let (Some(judge), Some((file, contents))) = (&mut run.report.judge, file.zip(contents)) {
        judge.reused_search = is_resumed;
        if judge.account.unjudged == 0 {
            file.remove();
        } else if !is_resumed && !was_stopped {
            file.save(&contents?)?;
        }
    }
    Ok(run.report.finished())
}

fn contracts(request: &Request, has_reviewer: bool) -> Result<ContractFile, Error> {
    match (&request.contracts, &request.out) {
        // Only a judge makes the file, and a misspelt name must not pass for one with no contracts.
        (Some(path), _) if !path.exists() && !has_reviewer => {
            Err(Error::new(format!("there is no file of contracts {}", path.display())))
        }
        (Some(path), _) => ContractFile::read(path),
        (None, Some(out)) if request.reads_prose => ContractFile::read(&out.join(CONTRACTS)),
        (None, _) => Ok(ContractFile::default()),
    }
}

/// Also gives what the reference is and can hold, and completes the languages of `request`.
fn subjects(
    request: &mut Request,
    given: &BTreeMap<String, Vec<Case>>,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Subject>, Examples, Option<Abilities>), Error> {
    let (mut globs, has_tests) = (request.globs.clone(), !request.tests.is_empty());
    if globs.include.is_empty() && !globs.only_loaded {
        globs.include = given.keys().cloned().collect();
    }
    let mut target = (request.targets.open)()?;
    let mut commands = target.commands(&globs)?;
    commands.retain(|command| !has_tests || given.contains_key(&command.name));
    if !has_tests {
        target.learn(&mut commands)?;
    }
    if commands.is_empty() {
        let why = if has_tests {
            "these tests `run` none of the chosen commands"
        } else {
            "there are no commands to run"
        };
        return Err(Error::new(why));
    }
    let mut subjects: Vec<Subject> = commands.into_iter().map(Subject::new).collect();
    let abilities = target.abilities().clone();
    let mut family = Family::new(target.as_mut(), &globs.exclude);
    for subject in &mut subjects {
        subject.given = given.get(&subject.command.name).cloned().unwrap_or_default();
        if request.reads_prose {
            subject.rules = read_claims(&subject.command).rules;
            subject.habits = habits::suggest(subject, &abilities, &mut family);
        }
    }
    let languages = &mut request.options.material.languages;
    *languages = learn_languages(languages, target.as_mut())?;
    let mut examples = Examples::read(&mut subjects, request.spec);
    if request.reads_prose {
        examples.run(&mut subjects, languages, target.as_mut())?;
    }
    let Some(open_reference) = request.targets.reference else {
        if request.reads_prose {
            warnings.extend(originals::find(&mut subjects, target.as_ref()));
        }
        return Ok((subjects, examples, None));
    };
    let mut reference = open_reference()?;
    for language in languages {
        check_language(language, reference.as_mut()).map_err(|it| it.within("the reference"))?;
    }
    warnings.extend(request.differences.check_names(target.as_mut(), reference.as_mut())?);
    request.differences.pair(&mut subjects, reference.as_mut())?;
    Ok((subjects, examples, Some(reference.abilities().clone())))
}

/// A reference that gives no result at all would leave nothing to differ from.
fn refuse_broken_reference(results: &[CommandResult]) -> Result<(), Error> {
    let mut checks = results.iter().flat_map(|result| &result.checks);
    let compared = checks.any(|check| check.oracle.basis == Basis::Reference && check.cases > 0);
    match results.iter().find_map(|result| result.reference_fault.as_ref()) {
        Some(why) if !compared => {
            Err(Error::new(format!("the reference could not run any case: {why}")))
        }
        _ => Ok(()),
    }
}

/// What tells one run from another, without anything that depends on the machine or the shard.
fn identity(
    request: &Request,
    subjects: &[Subject],
    reference: Option<&str>,
) -> BTreeMap<String, String> {
    let Options { cases, time, material, .. } = &request.options;
    let settings = request.spec.map(|spec| spec.settings(Some(".".as_ref()))).unwrap_or_default();
    let digest = |text: String| format!("{:016x}", stable_hash(&text));
    let commands: Vec<_> = subjects.iter().map(|subject| &subject.command.name).collect();
    let budget = cases
        .map(|cases| format!("{cases} cases"))
        .into_iter()
        .chain(time.map(|it| format!("{it:?}")));
    let parts = [
        ("verb", if request.reads_prose { "audit" } else { "fuzz" }.to_owned()),
        ("target", caretcheck_format::print_settings(&settings).join("; ")),
        ("reference", reference.unwrap_or("none").to_owned()),
        (
            "commands",
            format!("{} with the digest {}", commands.len(), digest(format!("{commands:?}"))),
        ),
        ("budget", budget.collect::<Vec<_>>().join(" in ")),
        ("generators", digest(format!("{material:?}"))),
    ];
    parts.into_iter().map(|(what, value)| (what.to_owned(), value)).collect()
}

/// A search, and its report so far.
struct Run<'a> {
    request: &'a Request<'a>,
    store: Store,
    subjects: Vec<Subject>,
    examples: Examples,
    reference: Option<Abilities>,
    /// Those that the report has.
    findings: Vec<Finding>,
    report: Report,
}

impl Run<'_> {
    fn search(
        &mut self,
        tests: &[TestFile],
        mut progress: impl FnMut(Progress) -> Result<(), Error>,
    ) -> Result<Vec<CommandResult>, Error> {
        let Request { targets, options, .. } = self.request;
        let is_approved = |finding: &Finding| {
            let subject = self.subjects.iter().find(|it| it.command.name == finding.command);
            subject.is_some_and(|it| self.store.approval(finding, &it.command).is_some())
        };
        let results = search(targets, &self.subjects, options, |mut so_far| {
            so_far.new_findings.retain(|finding| !is_approved(finding));
            progress(so_far)
        })?;
        let found = results.iter().flat_map(|it| &it.findings).chain(&self.examples.findings);
        self.add_findings(found.cloned().collect())?;
        refuse_broken_reference(&results)?;
        self.add_commands(&results);
        if let unaudited @ 1.. = tests_without_a_run(tests) {
            let tests = count(unaudited, "test");
            self.report.warnings.push(format!(
                "not audited: {tests} with no `run` step, so no docstring to hold it against"
            ));
        }
        Ok(results)
    }

    /// Files and reports each new finding, unless a person has approved that behaviour.
    fn add_findings(&mut self, new: Vec<Finding>) -> Result<(), Error> {
        let (subjects, mut unapproved) = (&self.subjects, Vec::new());
        let command_of = |it: &Finding| {
            subjects
                .iter()
                .map(|subject| &subject.command)
                .find(|command| command.name == it.command)
        };
        for finding in without_duplicates(new, &self.findings) {
            if let Some((ruling, file)) =
                command_of(&finding).and_then(|it| self.store.approval(&finding, it))
            {
                let docs = WrongDocs { command: finding.command, file: file.display().to_string() };
                if ruling == Ruling::DocsWrong && !self.report.wrong_docs.contains(&docs) {
                    self.report.wrong_docs.push(docs);
                }
                self.report.approved += 1;
                continue;
            }
            unapproved.push(finding);
        }
        fold_shared_causes(&mut unapproved);
        for finding in unapproved {
            self.report.findings.push(self.filed(&finding, command_of(&finding))?);
            self.findings.push(finding);
        }
        Ok(())
    }

    fn filed(&self, finding: &Finding, command: Option<&Command>) -> Result<FindingEntry, Error> {
        let seed = self.request.options.seed;
        let origin = match (&self.reference, finding.consistency) {
            (Some(Abilities { name, .. }), _) if finding.oracle.basis == Basis::Reference => {
                format!("{name}, seed {seed}")
            }
            (_, Some(consistency)) => format!("seed {seed}, consistency {consistency}"),
            _ => format!("seed {seed}"),
        };
        let test = crate::capture::finding_test(finding, command, &origin);
        let test = caretcheck_format::print_test(&test, &Default::default());
        let (file, filed) = (self.store.file(finding, &test)?, self.store.is_filed(finding));
        Ok(FindingEntry { file, filed, test, ..FindingEntry::of(finding) })
    }

    fn add_commands(&mut self, results: &[CommandResult]) {
        let Request { globs, reads_prose, options, differences, .. } = self.request;
        let was_checked = |basis| match basis {
            Basis::Certain => true,
            Basis::Reference => self.reference.is_some(),
            Basis::Original => self.subjects.iter().any(|it| it.original_editor.is_some()),
            Basis::Prose => *reads_prose,
            Basis::Judge => false,
        };
        for result in results {
            let (command, mut entry) = (&result.command, CommandEntry::of(result, globs));
            if *reads_prose {
                entry.unchecked = read_claims(command).unchecked;
                self.examples.add_to(&mut entry);
            }
            let is_unpaired =
                |it: &Subject| it.command.name == command.name && it.pairing.is_none();
            entry.unpaired = self.reference.is_some() && self.subjects.iter().any(is_unpaired);
            // Beside a reference with one caret no case has several, and nobody could mend that.
            if self.reference.as_ref().is_some_and(|reference| !reference.several_carets) {
                let of_carets =
                    entry.checked.iter_mut().filter(|it| it.what.starts_with("@law each_caret"));
                of_carets.for_each(|check| check.declared = false);
            }
            self.report.commands.push(entry);
            self.report.unusual.extend(result.unusual.iter().map(FindingEntry::of_unusual));
            // Only one of the shards replays a command's earlier findings.
            if result.counts.ran > 0 && options.shard.is_none() {
                for file in
                    self.store.open_findings(&command.name, was_checked, &result.unsupported)
                {
                    if self.report.findings.iter().all(|it| it.file.as_deref() != Some(file)) {
                        self.report.fixed.push(file.display().to_string());
                    }
                }
            }
        }
        self.report.vanished = differences.vanished(results, &self.subjects);
    }

    fn ask(
        &mut self,
        reviewer: &mut dyn Reviewer,
        searched: &Searched,
        contracts: &mut ContractFile,
    ) -> Result<(), Error> {
        let review = reviewer.review(searched, contracts)?;
        for entry in &mut self.report.commands {
            match review.cases_judged.get(&entry.name) {
                Some(None) => entry.unfinished = true,
                Some(&Some(cases @ 1..)) => {
                    let what = format!("its docstring, by the judge, on {}", count(cases, "case"));
                    entry.checked.push(Check { what, cases: cases as u64, declared: false });
                    entry.unchecked.clear();
                }
                _ => {}
            }
        }
        self.report.judge = Some(review.report);
        self.add_findings(review.findings)
    }

    fn note_stale(&mut self, contracts: &ContractFile) {
        for entry in self.report.commands.iter_mut().filter(|it| contracts.is_stale(&it.command)) {
            self.report.warnings.push(format!(
                "stale: the docstring of {} has changed, so its contracts in {} were not checked",
                entry.name,
                contracts.path().display(),
            ));
            entry.unchecked.insert(0, "its saved contracts, which are stale".into());
        }
    }
}
