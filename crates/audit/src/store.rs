//! The findings folder: one `.caret` file for each finding, named for its cause.
//!
//! Files are only ever added, so two runs can share a folder, and the folders of several shards can
//! be copied into one. A review moves them to the suite, where later runs read its decisions.

use std::path::{Path, PathBuf};

use caretcheck_core::{Case, Command, Error, stable_hash};
use caretcheck_format::{Action, Settings, print_settings};
use caretcheck_runner::{TargetSpec, TestFile, files};
use caretcheck_search::{Basis, EXAMPLE, Finding, oracle_named};

use crate::capture::{captured, doc_hash};
use crate::given::cases_by_step;
use crate::review::Ruling;

#[derive(Default)]
pub(crate) struct Store {
    folder: Option<PathBuf>,
    /// What each file says above its test: the target, and what that loads.
    head: Settings,
    earlier: Vec<Earlier>,
}

/// A finding of an earlier run on the same target.
struct Earlier {
    file: PathBuf,
    settings: Settings,
    actions: Vec<Action>,
    cases: Vec<Case>,
    ruling: Option<Ruling>,
}

impl Earlier {
    /// The tests of `file`, if it names its target as `head` does. The Rust library names none, and
    /// shares its findings with the program that serves the same commands.
    fn all_in(TestFile { path, suite, .. }: &TestFile, head: &Settings) -> Vec<Self> {
        let Settings { target, loads, setups, .. } = &suite.settings;
        let same_target = target.as_ref().zip(head.target.as_ref()).is_none_or(|(a, b)| a == b)
            && (loads, setups) == (&head.loads, &head.setups);
        let earlier = suite.tests.iter().filter(|_| same_target).map(|test| {
            let settings = test.settings.under(&suite.settings);
            Self {
                file: path.clone(),
                ruling: Ruling::of(&settings),
                actions: test.actions().cloned().collect(),
                // The file's own setup is part of the target, which adds it to every case.
                cases: cases_by_step(
                    test,
                    &Settings { setups: Vec::new(), ..suite.settings.clone() },
                ),
                settings,
            }
        });
        earlier.collect()
    }

    /// A test with no symptom is from a release that had none, and stands for its whole kind of difference.
    fn has_cause_of(&self, finding: &Finding) -> bool {
        self.has_oracle_of(finding)
            && self.settings.note("cause") == Some(&finding.cause)
            && self.settings.note("symptom").is_none_or(|symptom| symptom == finding.symptom)
    }

    /// An approval of a judge's reading of a sentence covers the further faults that it sees there.
    fn has_sentence_of(&self, finding: &Finding) -> bool {
        finding.oracle.basis == Basis::Judge
            && self.has_oracle_of(finding)
            && crate::Quote::first_cause(&finding.cause)
                .is_some_and(|first| self.settings.note("cause") == Some(first))
    }

    fn has_case_of(&self, finding: &Finding) -> bool {
        self.settings.note("command") == Some(&finding.command)
            && self.cases.contains(finding.fault.case())
    }

    /// A crash's cause is its line, which moves as the source is edited.
    fn is_same_crash(&self, finding: &Finding) -> bool {
        finding.is_fatal() && self.has_oracle_of(finding) && self.has_case_of(finding)
    }

    /// Whether this test fails, or is suspected, for the same fault.
    fn shows(&self, finding: &Finding) -> bool {
        let (cause, case) = (self.has_cause_of(finding), self.has_case_of(finding));
        match self.ruling {
            Some(Ruling::Correct | Ruling::DocsWrong) => false,
            // An example is its own cause, and may be keys, which leave no case to replay.
            _ if finding.oracle == &EXAMPLE => cause,
            // Another claim may object to the same case, and a judge does not see every case again.
            Some(Ruling::Bug) if finding.oracle.only_suspects() => {
                case || cause && finding.oracle.basis == Basis::Judge
            }
            _ => cause && case || self.is_same_crash(finding),
        }
    }

    fn has_oracle_of(&self, finding: &Finding) -> bool {
        self.settings.note("command") == Some(&finding.command)
            && self.settings.note("oracle") == Some(finding.oracle.word)
    }
}

impl Store {
    /// Reads the findings in `folder`, and the decisions that reviews have filed in and below `suite`.
    /// Neither need exist. Without a folder, nothing is written.
    pub(crate) fn open(
        folder: Option<&Path>,
        suite: &Path,
        spec: Option<&TargetSpec>,
    ) -> Result<Self, Error> {
        let head_in =
            |folder: Option<&Path>| spec.map(|spec| spec.settings(folder)).unwrap_or_default();
        let files_in =
            |it: &Path| if it.is_dir() { files::find_in_folder(it) } else { Ok(Vec::new()) };
        let (head, mut earlier) = (head_in(folder), Vec::new());
        // A decision comes before a leftover copy of its finding.
        for path in files_in(suite)? {
            // Other tests may be large or half written, and are no concern of a search.
            if let Ok((source, _)) = files::read_text(&path)
                && Ruling::may_be_in(&source)
            {
                let head = head_in(Some(&files::folder_of(&path)));
                earlier.extend(Earlier::all_in(&TestFile::parse(&path, source)?, &head));
            }
        }
        earlier.retain(|earlier| earlier.ruling.is_some());
        if let Some(folder) = folder {
            if folder.exists() && !folder.is_dir() {
                return Err(Error::new(format!(
                    "{} is a file, and findings go in a folder",
                    folder.display()
                )));
            }
            for path in files_in(folder)? {
                earlier.extend(Earlier::all_in(&TestFile::read(&path)?, &head));
            }
        }
        Ok(Self { folder: folder.map(Path::to_owned), head, earlier })
    }

    /// The cases of the earlier findings on `command`. Approved ones are among them, so that a
    /// behaviour is known again by its case.
    pub(crate) fn replays(&self, command: &str) -> Vec<Case> {
        let own =
            self.earlier.iter().filter(|earlier| earlier.settings.note("command") == Some(command));
        own.flat_map(|earlier| earlier.cases.iter().cloned()).collect()
    }

    /// How and where a person has let this behaviour pass, under the docstring as it still stands.
    pub(crate) fn approval(&self, finding: &Finding, command: &Command) -> Option<(Ruling, &Path)> {
        let covers = |earlier: &&Earlier| {
            let same_behaviour = || {
                finding.oracle.only_suspects()
                    && earlier.has_case_of(finding)
                    && earlier.actions == captured(&finding.fault)
            };
            earlier.ruling.is_some_and(|ruling| ruling != Ruling::Bug)
                && earlier.settings.note("doc") == Some(&doc_hash(command))
                && (earlier.has_cause_of(finding)
                    || earlier.has_sentence_of(finding)
                    || earlier.is_same_crash(finding)
                    || same_behaviour())
        };
        let earlier = self.earlier.iter().find(covers)?;
        Some((earlier.ruling?, &earlier.file))
    }

    /// Whether a review has already called this a bug.
    pub(crate) fn is_filed(&self, finding: &Finding) -> bool {
        self.earlier.iter().any(|earlier| earlier.ruling.is_some() && earlier.shows(finding))
    }

    /// The file that holds the finding. `test` is written to it, unless an earlier one shows the same.
    pub(crate) fn file(&self, finding: &Finding, test: &str) -> Result<Option<PathBuf>, Error> {
        if let Some(earlier) = self.earlier.iter().find(|earlier| earlier.shows(finding)) {
            return Ok(Some(earlier.file.clone()));
        }
        let Some(folder) = &self.folder else { return Ok(None) };
        let head: String =
            print_settings(&self.head).iter().flat_map(|line| [line, "\n"]).collect();
        let (text, stem) = (format!("{head}\n{test}"), file_stem(finding));
        let mut path = folder.join(format!("{stem}.caret"));
        for copy in 2.. {
            // Another run may have written this very finding meanwhile.
            if files::write_new(&path, text.trim_start().as_bytes())?
                || files::read_text(&path)?.0 == text.trim_start()
            {
                break;
            }
            path = folder.join(format!("{stem}-{copy}.caret"));
        }
        Ok(Some(path))
    }

    /// The files of the unreviewed findings on `command`, by oracles whose basis is `wanted`.
    /// Those with an `unsettled` cause are left out.
    pub(crate) fn open_findings(
        &self,
        command: &str,
        wanted: impl Fn(Basis) -> bool,
        unsettled: &[String],
    ) -> Vec<&Path> {
        let is_wanted = |earlier: &&Earlier| {
            let oracle = earlier.settings.note("oracle").and_then(oracle_named);
            earlier.ruling.is_none()
                && earlier.settings.note("command") == Some(command)
                && unsettled.iter().all(|cause| earlier.settings.note("cause") != Some(cause))
                && oracle.is_some_and(|oracle| wanted(oracle.basis))
        };
        self.earlier.iter().filter(is_wanted).map(|earlier| earlier.file.as_path()).collect()
    }
}

/// Safe on every file system. The hash tells `w` from `W`, and `i"` from `i'`.
fn file_stem(finding: &Finding) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = finding.command.trim_start_matches('-').chars().take(60).map(safe).collect();
    let hash = stable_hash(&format!("{}\n{}{}", finding.command, finding.cause, finding.symptom));
    format!("{name}_{}_{:06x}", finding.oracle.word, (hash ^ hash >> 32) & 0xff_ffff)
}
