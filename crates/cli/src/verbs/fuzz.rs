//! `fuzz`, and the part of `audit` that is the same.

use std::path::PathBuf;
use std::time::Duration;

use caretcheck_audit::{Differences, Request, Reviewer, SUITE, one_line};
use caretcheck_core::{Error, OpenTarget};
use caretcheck_runner::{Revision, TargetSpec, files};
use caretcheck_search::{Options, Shard, Targets};

use crate::args::{Selection, duration, inputs_of_target, typed};
use crate::destinations::{Destination, Kind};
use crate::log::Log;
use crate::output::{Output, Status, shell_word, shown};
use crate::reports::{Detail, Lcov, Reports, text};
use crate::searching::{Bar, Generators};

/// How many cases of each command a page shows.
const EXAMPLES: usize = 30;
/// A run that is over by then announces no findings before its report.
const QUICK_RUN: Duration = Duration::from_millis(500);

/// Search for crashes, hangs, broken contracts and laws, and differences from another target
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  caretcheck fuzz commands.rhai --time 30s\n  caretcheck fuzz std forward_word --against emacs"
)]
pub(crate) struct Args {
    #[command(flatten)]
    pub selection: Selection,
    /// Cases for each command [default: until it shows nothing new, or as many as fit in --time]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000_000))]
    pub cases: Option<u64>,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// The folder that findings are replayed from and written to
    #[arg(long, value_name = "DIR", default_value = "findings")]
    pub out: PathBuf,
    /// The folder of tests that `review` files its decisions in
    #[arg(long, value_name = "DIR", default_value = SUITE)]
    pub suite: PathBuf,
    /// Run only this share of the cases, such as 2/4; all shards need the same --seed
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "seed")]
    shard: Option<Shard>,
    /// Write every observation to this file, as a line of JSON each
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    pub detail: Detail,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    lcov: Lcov,
    #[command(flatten)]
    reference: Reference,
    #[command(flatten)]
    pub generators: Generators,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparing with another target")]
struct Reference {
    /// The target whose results count as right, or git:REV for this one as it was at that commit
    #[arg(long, value_name = "TARGET")]
    against: Option<String>,
    /// A file or folder for the reference to load; may be repeated
    #[arg(long, value_name = "FILE", requires = "against")]
    against_load: Vec<PathBuf>,
    /// Code for the reference to run in each case
    #[arg(long, value_name = "CODE", requires = "against", allow_hyphen_values = true)]
    against_setup: Vec<String>,
    /// What the reference calls a command; may be repeated
    #[arg(long, value_name = "NAME=ITS_NAME", requires = "against", value_parser = name_pair)]
    map: Vec<(String, String)>,
    /// A TOML file of name pairs and accepted differences
    #[arg(long, value_name = "FILE", requires = "against")]
    differences: Option<PathBuf>,
}

impl Reference {
    /// The commit that `git:REV` names.
    fn revision(&self, own: &TargetSpec) -> Result<Option<Revision>, Error> {
        let Some(revision) = self.against.as_deref().and_then(|it| it.strip_prefix("git:")) else {
            return Ok(None);
        };
        let flag = format!("--against git:{revision}");
        Revision::of(own, revision).map(Some).map_err(|error| error.within(flag))
    }

    /// The reference, and what findings say of it where its editor's name is not enough.
    fn resolve(
        &self,
        own: &TargetSpec,
        revision: Option<&Revision>,
    ) -> Result<Option<(TargetSpec, Option<String>)>, Error> {
        let Some(written) = &self.against else { return Ok(None) };
        let (mut spec, mut label) = match revision {
            Some(Revision { spec, commit, .. }) => {
                (spec.clone(), format!("{written}, commit {commit}"))
            }
            None => (TargetSpec::parse(Some(written), ".".as_ref())?, written.clone()),
        };
        spec.timeout = own.timeout;
        spec.loads.extend(self.against_load.iter().map(|load| files::absolute(load)));
        spec.setups.extend(self.against_setup.iter().cloned());
        let loads = self.against_load.iter().map(|load| load.display().to_string());
        let additions: Vec<String> =
            loads.chain(self.against_setup.iter().map(|it| one_line(it))).collect();
        if !additions.is_empty() {
            label += &format!(" with {}", additions.join(" and "));
        }
        let is_bare_editor = spec.editor() == Some(&label);
        Ok(Some((spec, (!is_bare_editor).then_some(label))))
    }
}

fn shard(written: &str) -> Result<Shard, String> {
    let numbers = written
        .split_once('/')
        .and_then(|(index, count)| index.parse::<u16>().ok().zip(count.parse::<u16>().ok()));
    let shard = numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .map(|(index, count)| Shard { index: u64::from(index) - 1, count: count.into() });
    shard.ok_or_else(|| "write a share such as 1/4; the first is 1".into())
}

fn name_pair(written: &str) -> Result<(String, String), String> {
    let pair = written.split_once('=').filter(|(own, other)| !own.is_empty() && !other.is_empty());
    pair.map(|(own, other)| (own.into(), other.into()))
        .ok_or_else(|| "write two names, as in forward_word=forward-word".into())
}

impl Args {
    pub(crate) fn destinations(&self) -> Vec<Destination> {
        let log = Destination::of("--log", &self.log, Kind::Log);
        self.reports.destinations().into_iter().chain(log).chain(self.lcov.destination()).collect()
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let Reference { against, against_load, differences, .. } = &self.reference;
        let mut inputs = [self.selection.inputs(), self.generators.inputs()].concat();
        inputs.extend(against.iter().flat_map(|target| inputs_of_target(target, against_load)));
        inputs.extend(differences.iter().chain([&self.out, &self.suite]).cloned());
        inputs
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let status = search(args, None, &Bar::new(), output, |_| ())?;
    if status == Status::Clean {
        let mut words = typed();
        words
            .iter_mut()
            .filter(|word| *word == "fuzz")
            .take(1)
            .for_each(|verb| *verb = "audit".into());
        output.idea("To check names and docstrings too", &words.join(" "));
    }
    Ok(status)
}

/// Makes the request, runs it and reports on it. `adjust` adds the flags that only `audit` has.
pub(crate) fn search(
    args: &Args,
    reviewer: Option<&mut dyn Reviewer>,
    bar: &Bar,
    output: &Output,
    adjust: impl FnOnce(&mut Request),
) -> Result<Status, Error> {
    let (mut spec, globs) = args.selection.resolve()?;
    spec.coverage = args.lcov.counts();
    let Reference { against, map, differences, .. } = &args.reference;
    let revision = args.reference.revision(&spec)?;
    for path in revision.iter().flat_map(|revision| &revision.untracked) {
        let note =
            format!("git does not track {}, so both targets have it as it is now", shown(path));
        bar.say_above(|| output.aside(note));
    }
    let reference = args.reference.resolve(&spec, revision.as_ref())?;
    let mut differences =
        differences.as_deref().map(Differences::read).transpose()?.unwrap_or_default();
    differences.flags.extend(map.iter().cloned());
    let options = Options {
        shard: args.shard,
        // Beside a reference, the laws would take most of a slow editor's time and tell little.
        discover: against.is_none() || args.detail.laws,
        picks: if args.reports.wants_page() { EXAMPLES } else { 0 },
        log: args.log.is_some(),
        ..args.generators.options(&spec)?
    };
    let options = options.limited(args.cases, args.time);
    let mut log = args.log.as_deref().map(Log::create).transpose()?;
    let open = || spec.open();
    let open_reference = reference.as_ref().map(|(reference, label)| {
        move || label.as_ref().map_or_else(|| reference.open(), |label| reference.open_as(label))
    });
    let reference = open_reference.as_ref().map(|open| open as &OpenTarget);
    let mut request = Request {
        spec: Some(&spec),
        globs,
        differences,
        out: Some(args.out.clone()),
        suite: args.suite.clone(),
        ..Request::new(Targets { open: &open, helpers: spec.rhai(), reference }, options)
    };
    adjust(&mut request);
    if !args.generators.has_seed() {
        // Said first, so that even a run that is killed can be repeated.
        bar.say_above(|| output.aside(format!("seed {}", request.options.seed)));
    }
    let mut notices = Vec::new();
    let report = caretcheck_audit::run(request, reviewer, |progress| {
        bar.show(&progress);
        notices.extend(progress.new_findings.iter().map(|it| text::early_notice(it)));
        if bar.elapsed() > QUICK_RUN {
            notices.drain(..).for_each(|notice| bar.say_above(|| output.aside(notice)));
        }
        log.as_mut().map_or(Ok(()), |log| log.add(&progress))
    })?;
    bar.clear();
    log.map(Log::finish).transpose()?;
    if let Some(why) = report.why_nothing_ran() {
        return Err(Error::new(why));
    }
    args.reports.write_search(&report, args.selection.target(), args.detail, output)?;
    args.lcov.write(output)?;
    let (out, suite) = (shell_word(&args.out), shell_word(&args.suite));
    if report.findings.iter().any(|finding| !finding.filed) {
        let suite = if suite == SUITE { String::new() } else { format!(" --suite {suite}") };
        output.next("Decide which are bugs", &format!("review {out}{suite}"));
    } else if !report.findings.is_empty() {
        output.next("Each has a test that fails until it is fixed", &format!("test {suite}"));
    }
    Ok(Status::of(&report))
}
