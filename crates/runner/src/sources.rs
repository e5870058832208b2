//! The files that a test file's results depend on, so that they can be watched.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use caretcheck_core::Error;

use crate::config::CONFIG_FILE;
use crate::files::{absolute, find_by_extension, folder_of};
use crate::spec::Kind;
use crate::{Overrides, TargetSpec, TestFile};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// It need not exist yet.
    File(PathBuf),
    /// The files with these extensions in a folder and below it. Code can import any of its
    /// neighbours, and only the target knows which it does.
    Code(PathBuf, Vec<OsString>),
}

impl Source {
    /// Those that there are now.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => vec![path.clone()],
            Self::Code(folder, extensions) => {
                find_by_extension(folder, extensions).unwrap_or_default()
            }
        }
    }
}

/// As far as they can be told: a broken file or configuration depends on itself at least.
pub fn sources_of(
    path: &Path,
    overrides: &Overrides,
    read: fn(&Path) -> Result<TestFile, Error>,
) -> BTreeSet<Source> {
    let folder = folder_of(path);
    let home = if overrides.target.is_some() { absolute(Path::new(".")) } else { folder.clone() };
    let configurations = home.ancestors().map(|folder| folder.join(CONFIG_FILE));
    let mut sources: BTreeSet<_> =
        configurations.chain([path.to_owned()]).map(Source::File).collect();
    let Ok(TestFile { suite, .. }) = read(path) else { return sources };
    let mut seen = BTreeSet::new();
    for test in
        suite.tests.iter().filter(|it| seen.insert((&it.settings.target, &it.settings.loads)))
    {
        if let Ok(spec) = overrides.spec(&test.settings.under(&suite.settings), &folder) {
            sources.extend(target_sources(&spec));
        }
    }
    sources
}

/// The files of a target itself.
pub fn target_sources(spec: &TargetSpec) -> Vec<Source> {
    let (languages, own): (&[&str], Vec<PathBuf>) = match &spec.kind {
        Kind::Std | Kind::Rhai(None) => (&["rhai"], Vec::new()),
        Kind::Rhai(Some(library)) => (&["rhai"], vec![library.clone()]),
        Kind::Editor(driver, _) => (driver.extensions, Vec::new()),
        Kind::Program { argv, folder } => {
            // A program that is being rebuilt may be missing just now.
            let is_file = |word: &&String| {
                word.contains('/') && !folder.join(word).is_dir() || folder.join(word).is_file()
            };
            (&[], argv.iter().filter(is_file).map(|word| folder.join(word)).collect())
        }
    };
    let mut sources: Vec<_> =
        spec.configured.iter().map(|it| Source::File(it.file.clone())).collect();
    for path in own.into_iter().chain(spec.all_loads()) {
        let mut extensions: Vec<OsString> = languages.iter().map(OsString::from).collect();
        if path.is_dir() {
            sources.push(Source::Code(path, extensions));
            continue;
        }
        extensions.extend(path.extension().map(OsString::from));
        sources
            .extend((!extensions.is_empty()).then(|| Source::Code(folder_of(&path), extensions)));
        sources.push(Source::File(path));
    }
    sources
}
