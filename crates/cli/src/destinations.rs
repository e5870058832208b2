//! The files that a run is asked to write. They are checked before it starts, so that none replaces
//! an input, another output, or a file of another kind.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use caretcheck_convert::{find_tests, read_test_file};
use caretcheck_core::Error;
use caretcheck_runner::{Overrides, Source, TestFile, files, sources_of};
use serde::de::IgnoredAny;

pub(crate) struct Destination {
    pub flag: &'static str,
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Junit,
    Page,
    Log,
    Coverage,
    Calibration,
    Tests,
    LispTests,
}

impl Destination {
    pub(crate) fn of(flag: &'static str, path: &Option<PathBuf>, kind: Kind) -> Option<Self> {
        path.clone().map(|path| Self { flag, path, kind })
    }
}

/// Those that may be written, and an error for each of the others. With `is_json`, standard output
/// is a further output.
pub(crate) fn check<'a>(
    all: &'a [Destination],
    inputs: &[PathBuf],
    is_json: bool,
) -> (Vec<&'a Destination>, Vec<Error>) {
    let real = |path: &Path| files::written_by(path);
    let inputs: Vec<PathBuf> = inputs.iter().map(|path| real(path)).collect();
    let objection = |Destination { flag, path, kind }: &Destination| {
        // A device or a pipe holds nothing that could be lost.
        if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            return None;
        }
        let file = real(path);
        let twin = all.iter().find(|other| other.flag != *flag && real(&other.path) == file);
        Some(if file.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            "it is a folder".into()
        } else if inputs.contains(&file) {
            "this run reads it".into()
        } else if let Some(twin) = twin {
            format!("{} names it too", twin.flag)
        } else if is_json && real(Path::new("/dev/stdout")) == file {
            "the JSON report goes there too".into()
        } else if !kind.may_replace(&file) {
            format!("it is not {}; choose another name, or delete it first", kind.name())
        } else if files::is_read_only(&file) {
            "it is read-only".into()
        } else if files::has_extension(path, "caret") && *kind != Kind::Tests {
            "that is a name for tests".into()
        } else {
            return None;
        })
    };
    let (mut allowed, mut errors) = (Vec::new(), Vec::new());
    for destination in all {
        let (path, flag) = (destination.path.display(), destination.flag);
        match objection(destination) {
            Some(why) => errors.push(Error::new(format!("cannot write {path} for {flag}: {why}"))),
            None => allowed.push(destination),
        }
    }
    (allowed, errors)
}

/// The test files in `paths`, and the files that they name. What is broken is left for the run to report.
pub(crate) fn inputs_of_tests(paths: &[PathBuf], overrides: &Overrides) -> Vec<PathBuf> {
    let found = paths.iter().flat_map(|path| find_tests(std::slice::from_ref(path)));
    // A pipe can be read only once.
    let sources = found
        .flatten()
        .filter(|it| it.is_file())
        .flat_map(|it| sources_of(&it, overrides, read_test_file));
    named_files(sources).into_iter().chain(paths.iter().chain(&overrides.loads).cloned()).collect()
}

/// Without the neighbours that code might import, among which is often the earlier output.
pub(crate) fn named_files(sources: impl IntoIterator<Item = Source>) -> Vec<PathBuf> {
    let named = |source| if let Source::File(path) = source { Some(path) } else { None };
    sources.into_iter().filter_map(named).collect()
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Junit => "a JUnit report",
            Self::Page => "a page that caretcheck wrote",
            Self::Coverage => "an lcov report",
            Self::Log => "a log of observations",
            Self::Calibration => "a saved calibration",
            Self::Tests => "a file of .caret tests",
            Self::LispTests => "a file of Lisp tests",
        }
    }

    /// Whether `file` is missing, empty or of this kind.
    fn may_replace(self, file: &Path) -> bool {
        if !file.metadata().is_ok_and(|it| it.len() > 0) {
            return true;
        }
        match self {
            Self::Junit => {
                let head = head(file);
                let is_element = |tag: &&str| !tag.starts_with(['?', '!']);
                let root = head.split('<').skip(1).find(is_element);
                head.starts_with('<') && root.is_some_and(|tag| tag.starts_with("testsuite"))
            }
            Self::Page => {
                let head = head(file);
                head.starts_with("<!doctype html>")
                    && head.contains("default-src 'none'")
                    && head.contains("<title>caretcheck</title>")
            }
            Self::Coverage => ["TN:", "SF:"].iter().any(|start| head(file).starts_with(start)),
            Self::Log => starts_with_object(file, &["command", "start", "steps", "outcome"]),
            Self::Calibration => starts_with_object(file, &["version", "sets", "invariance"]),
            Self::Tests => {
                files::has_extension(file, "caret")
                    || TestFile::read(file).is_ok_and(|read| !read.suite.tests.is_empty())
            }
            Self::LispTests => files::read_text(file).is_ok_and(|(text, _)| {
                text.lines()
                    .any(|it| it.starts_with("(carettest-") || it.starts_with("(ert-deftest"))
            }),
        }
    }
}

/// The first few lines, or nothing if they cannot be read.
fn head(file: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(1024).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether the first JSON value of `file` has these fields. The rest, which may be huge, is not read.
fn starts_with_object(file: &Path, fields: &[&str]) -> bool {
    let Ok(file) = File::open(file) else { return false };
    let values = serde_json::Deserializer::from_reader(BufReader::new(file));
    let first = values.into_iter::<BTreeMap<String, IgnoredAny>>().next();
    matches!(first, Some(Ok(object)) if fields.iter().all(|field| object.contains_key(*field)))
}
