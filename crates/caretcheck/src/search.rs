use std::path::PathBuf;
use std::time::Duration;

use caretcheck_audit::{Request, SUITE};
use caretcheck_core::{Globs, OpenTarget, Target, pool};
use caretcheck_script::LibrarySpec;
use caretcheck_search::{Options, Targets};

use crate::documented::Documented;
use crate::guard::Guarded;
use crate::{Commands, Editor, Error, Report};

/// A fuzz or an audit that is ready to run. See [`Commands::fuzz`].
#[must_use = "nothing is searched until `run` or `assert_clean`"]
pub struct Search {
    target: Result<Box<OpenTarget<'static>>, Error>,
    reference: Option<Result<Box<OpenTarget<'static>>, Error>>,
    reads_prose: bool,
    globs: Globs,
    seed: u64,
    cases: Option<u64>,
    time: Option<Duration>,
    jobs: usize,
    out: Option<PathBuf>,
    suite: PathBuf,
}

impl<E: Editor> Commands<E> {
    /// Searches for crashes, hangs, and broken `@ensures` and `@law` lines, as `caretcheck fuzz` does.
    ///
    /// ```
    /// use caretcheck::{Buffer, commands};
    ///
    /// let commands = commands! {
    ///     /// Move to the end of the line.
    ///     /// @law idempotent
    ///     fn line_end(buffer: &mut Buffer) { buffer.set_caret(buffer.line_end(buffer.caret())) }
    ///
    ///     /// Move left over one character.
    ///     fn left(buffer: &mut Buffer) { buffer.set_caret(buffer.caret() - 1) }
    /// };
    /// commands.fuzz().only("line_*").cases(500).assert_clean();
    ///
    /// let report = commands.fuzz().cases(500).run()?;
    /// assert_eq!((&*report.findings[0].command, report.findings[0].oracle), ("left", "crash"));
    /// # Ok::<(), caretcheck::Error>(())
    /// ```
    pub fn fuzz(&self) -> Search {
        Search {
            target: self.opener(),
            reference: None,
            reads_prose: false,
            globs: Globs::default(),
            seed: 0,
            cases: None,
            time: None,
            jobs: pool::default_jobs(),
            out: None,
            suite: SUITE.into(),
        }
    }

    /// Fuzzes, and checks what the commands do against what their names and docstrings say, as
    /// `caretcheck audit` does offline. No model and no network is used.
    pub fn audit(&self) -> Search {
        Search { reads_prose: true, ..self.fuzz() }
    }

    fn opener(&self) -> Result<Box<OpenTarget<'static>>, Error> {
        let (target, catalogue) = (self.target()?, self.catalogue()?);
        Ok(Box::new(move || -> Result<Box<dyn Target>, Error> {
            let catalogue = catalogue.clone();
            let read = move || Ok(catalogue.clone());
            Ok(Box::new(Documented::new(Guarded::new(target.clone()), read)))
        }))
    }
}

impl Search {
    /// Searches only the commands that match this or another glob given here.
    pub fn only(mut self, glob: &str) -> Self {
        self.globs.include.push(glob.to_owned());
        self
    }

    /// Leaves out the commands that match.
    pub fn exclude(mut self, glob: &str) -> Self {
        self.globs.exclude.push(glob.to_owned());
        self
    }

    /// The default is 0, so that a test has the same result in every run.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many cases each command gets. The default is that of the program, or all that fit in
    /// [`time`](Self::time).
    pub fn cases(self, cases: u64) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Stops after this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// How many threads search. The default is one for each core, and the result is the same.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Also compares each command with the one of the same name in `reference`, whose results
    /// count as right.
    pub fn against<E: Editor>(self, reference: &Commands<E>) -> Self {
        Self { reference: Some(reference.opener()), ..self }
    }

    /// Writes each finding to this folder as a test, and replays those that are there. A suspect
    /// that has been approved there is not reported again. Without this, nothing is written.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// The folder in which `caretcheck review` files its decisions. What has been approved there
    /// is not reported again. The default is `tests`, as in the program.
    pub fn suite(self, folder: impl Into<PathBuf>) -> Self {
        Self { suite: folder.into(), ..self }
    }

    /// Searches.
    ///
    /// # Errors
    ///
    /// On a mistake in a declaration, a docstring that is not found, a glob that matches nothing,
    /// or a folder that cannot be used. Findings are no errors.
    pub fn run(self) -> Result<Report, Error> {
        let (open, reference) = (self.target?, self.reference.transpose()?);
        let (helpers, reference) = (LibrarySpec::default(), reference.as_deref());
        let options =
            Options { jobs: self.jobs, ..Options::new(self.seed) }.limited(self.cases, self.time);
        let request = Request {
            globs: self.globs,
            reads_prose: self.reads_prose,
            out: self.out,
            suite: self.suite,
            ..Request::new(Targets { open: &*open, helpers, reference }, options)
        };
        Ok(Report::new(&caretcheck_audit::run(request, None, |_| Ok(()))?))
    }

    /// Searches, and prints the report.
    ///
    /// # Panics
    ///
    /// On an error, or unless the report [is clean](Report::is_clean).
    #[track_caller]
    pub fn assert_clean(self) {
        match self.run() {
            Ok(report) if report.is_clean() => println!("{report}"),
            Ok(report) => panic!("the search is not clean\n\n{report}"),
            Err(error) => panic!("the search could not run: {error}"),
        }
    }
}
