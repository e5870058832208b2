//! Makes each test of some `.caret` files a case of `cargo test`.

use std::collections::HashSet;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use caretcheck_core::{RustTarget, chars};
use caretcheck_format::{Settings, Test};
use caretcheck_runner::{Session, TestFile, TestStatus, explain, files};
use caretcheck_script::{LibraryFile, LibrarySpec};
use libtest_mimic::{Arguments, Trial};

use crate::guard::Guarded;
use crate::{Commands, Editor, Error};

impl<E: Editor> Commands<E> {
    /// Runs a `.caret` file, or those in and below a folder, as the `main` of a test that has
    /// `harness = false`. Each test in them is a case of `cargo test` and of nextest.
    ///
    /// `path` starts at the package's folder. The files' `target` lines are not used, so the same
    /// files can name a target for the `caretcheck` program. A `skip` test is an ignored case.
    ///
    /// ```no_run
    /// # fn commands() -> caretcheck::Commands<caretcheck::Buffer> { caretcheck::commands! {} }
    /// fn main() -> std::process::ExitCode {
    ///     commands().test("tests")
    /// }
    /// ```
    #[must_use = "return this from `main`, or failed tests will pass"]
    pub fn test(&self, path: impl AsRef<Path>) -> ExitCode {
        let path = path.as_ref();
        let trials = self.trials(path).unwrap_or_else(|error| vec![broken(path, error)]);
        libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
    }

    fn trials(&self, path: &Path) -> Result<Vec<Trial>, Error> {
        let target = self.target()?;
        let mut trials = Vec::new();
        for path in files::find_tests(&[path.to_owned()])? {
            match TestFile::read(&path) {
                Ok(file) => trials.extend(trials_of(file, &target)),
                Err(error) => trials.push(broken(&path, error)),
            }
        }
        if trials.is_empty() {
            return Err(Error::new(format!("there are no tests in {}", path.display())));
        }
        Ok(trials)
    }
}

/// A case that fails, so that tests which cannot be read are never taken for passed.
fn broken(path: &Path, error: Error) -> Trial {
    Trial::test(path.display().to_string(), || Err(error.into()))
}

fn trials_of<E: Editor>(file: TestFile, target: &RustTarget<E>) -> Vec<Trial> {
    let (file, mut names) = (Arc::new(file), HashSet::new());
    let trial = |(index, test): (usize, &Test)| {
        let mut name = format!("{}::{}", file.path.display(), chars::visible(&test.name));
        // nextest picks a case by its name.
        while !names.insert(name.clone()) {
            name += &format!(" (line {})", test.line);
        }
        let Settings { skip, xfail, .. } = test.settings.under(&file.suite.settings);
        let (file, target) = (file.clone(), target.clone());
        Trial::test(name, move || Ok(run(&file, &file.suite.tests[index], target)?))
            .with_ignored_flag(skip.is_some())
            .with_kind(if xfail.is_some() { "xfail" } else { "" })
    };
    file.suite.tests.iter().enumerate().map(trial).collect()
}

fn run<E: Editor>(file: &TestFile, test: &Test, target: RustTarget<E>) -> Result<(), Error> {
    // A skipped test only gets here when it is asked for, with `--ignored`.
    let unskipped = |settings: &Settings| Settings { skip: None, ..settings.clone() };
    let test = Test { settings: Arc::new(unskipped(&test.settings)), ..test.clone() };
    let settings = unskipped(&file.suite.settings);
    let helpers = helpers(&test.settings.under(&settings), &file.path)?;
    let mut session = Session::new(Box::new(Guarded::new(target)), helpers);
    match session.run(&[(&test, &settings)])?.remove(0) {
        TestStatus::Passed | TestStatus::Xfailed(_) => Ok(()),
        TestStatus::Skipped(why) => Err(Error::new(format!("not run: {why}"))),
        TestStatus::Invalid(error) => Err(file.error(&[error])),
        TestStatus::Failed(failures) => {
            let line = test.items[failures[0].item].lines.start;
            let explanation = explain(&test, &settings, &failures[0]);
            Err(Error::new(format!("{}:{line}\n{explanation}", file.path.display())))
        }
    }
}

/// The Rhai files that a test loads for its `assert` lines.
fn helpers(settings: &Settings, file: &Path) -> Result<LibrarySpec, Error> {
    let is_rhai = |load: &String| load.to_ascii_lowercase().ends_with(".rhai");
    if !settings.preludes.is_empty() || !settings.loads.iter().all(is_rhai) {
        let why = "a Rust editor takes no `prelude`, and loads only .rhai files, for `assert`";
        return Err(Error::new(why).within(file.display()));
    }
    let located = |load: &String| LibraryFile::Path(files::folder_of(file).join(load));
    Ok(LibrarySpec { files: settings.loads.iter().map(located).collect(), preludes: Vec::new() })
}
