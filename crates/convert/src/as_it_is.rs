//! Test files of other formats, run without being converted first. They are never written to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use caretcheck_core::{Error, Target};
use caretcheck_format::{Settings, Test};
use caretcheck_runner::files::{self, folder_of};
use caretcheck_runner::{Foreign, TestFile};

use crate::importer::{AsItIs, Conversion, Importer, Omission};
use crate::{IMPORTERS, importer_of};

/// Like [`files::find_tests`], but a folder with no `.caret` file gives its files of other formats.
pub fn find_tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let formats = IMPORTERS.iter().flat_map(|importer| &importer.as_it_is);
    files::find_tests_or(paths, &formats.map(|it| OsStr::new(it.extension)).collect::<Vec<_>>())
}

/// A `.caret` file, or a file of another format that can be run as it is.
pub fn read_test_file(path: &Path) -> Result<TestFile, Error> {
    match foreign_format(path) {
        Some((importer, _)) => place(path, importer, (importer.read)(path, &folder_of(path))?),
        None => TestFile::read(path),
    }
}

/// Reads every file that [`find_tests`] finds. The error has the mistakes of all of them.
pub fn read_tests(paths: &[PathBuf]) -> Result<Vec<TestFile>, Error> {
    TestFile::read_each(&find_tests(paths)?, read_test_file)
}

/// Like [`read_tests`], for the cases of the tests rather than their verdicts.
pub fn read_tests_for_audit(paths: &[PathBuf]) -> Result<Vec<TestFile>, Error> {
    TestFile::read_each(&find_tests(paths)?, |path| match foreign_format(path) {
        Some((importer, own)) => {
            place(path, importer, (own.read_for_audit)(path, &folder_of(path))?)
        }
        None => TestFile::read(path),
    })
}

/// Completes [`read_tests_for_audit`]. The target is opened only for a format that needs it.
pub fn name_commands(
    files: &mut [TestFile],
    open: impl Fn() -> Result<Box<dyn Target>, Error>,
) -> Result<(), Error> {
    for own in IMPORTERS.iter().flat_map(|importer| &importer.as_it_is) {
        let in_format = files.iter_mut().filter(|it| files::has_extension(&it.path, own.extension));
        let tests: Vec<_> = in_format.flat_map(|file| &mut file.suite.tests).collect();
        if let Some(name_commands) = own.name_commands
            && !tests.is_empty()
        {
            name_commands(tests, open()?.as_mut())?;
        }
    }
    Ok(())
}

/// For the verbs that rewrite their files.
pub fn refuse_other_formats(paths: &[PathBuf]) -> Result<(), Error> {
    let files = paths.iter().filter(|path| !path.is_dir());
    match files.filter_map(|path| Some((path, importer_of(path)?))).next() {
        Some((path, importer)) => {
            Err(Error::new(Foreign::why_not_rewritten(importer.name)).within(path.display()))
        }
        None => Ok(()),
    }
}

fn foreign_format(path: &Path) -> Option<(&'static Importer, &'static AsItIs)> {
    let mut formats = IMPORTERS.iter().filter_map(|it| Some((it, it.as_it_is.as_ref()?)));
    formats.find(|(_, own)| files::has_extension(path, own.extension))
}

/// The converted tests at their lines of the original. What was left out is there as skipped.
fn place(path: &Path, importer: &Importer, conversion: Conversion) -> Result<TestFile, Error> {
    let Conversion { text, lines, omissions, warnings, .. } = conversion;
    let mut file = TestFile::parse(path, text)?;
    let tests = &mut file.suite.tests;
    for (test, line) in tests.iter_mut().zip(lines) {
        test.line = line;
        for item in &mut test.items {
            (item.lines, item.columns) = (line..line + 1, 1..2);
        }
    }
    tests.extend(omissions.iter().map(|Omission { line, name, reason }| {
        let skip = Some(format!("not converted, since {reason}"));
        let settings = Settings { skip, ..Settings::default() };
        Test { line: *line, ..Test::new(name.clone(), settings, Vec::new()) }
    }));
    tests.sort_by_key(|test| test.line);
    file.suite.settings.prelude_starts.clear();
    file.source = files::read_text(path)?.0;
    file.foreign = Some(Foreign { format: importer.name, omitted: omissions.len(), warnings });
    Ok(file)
}
