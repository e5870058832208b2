use std::path::{Path, PathBuf};

use caretcheck_core::{Diagnostic, Encoding, Error, LineColumn, Span};
use caretcheck_format::{Suite, Test};
use caretcheck_script::PRELUDE;

use crate::spec::Configured;
use crate::{TargetSpec, files, toml_file};

/// A `.caret` file that parses, or the tests of a file in another format.
#[derive(Debug)]
pub struct TestFile {
    pub path: PathBuf,
    pub source: String,
    pub suite: Suite,
    /// None for a `.caret` file.
    pub foreign: Option<Foreign>,
    encoding: Encoding,
}

/// What came of converting a file of another format, in order to run it as it is.
#[derive(Debug)]
pub struct Foreign {
    pub format: &'static str,
    /// How many of its tests could not be converted. They are in the suite as skipped.
    pub omitted: usize,
    /// Reasons why a test might get another verdict than in its own runner.
    pub warnings: Vec<String>,
}

impl Foreign {
    pub fn why_not_rewritten(format: &str) -> String {
        format!("{format} files are only read; `convert` makes a .caret file of one")
    }
}

impl TestFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (source, encoding) = files::read_text(path)?;
        Ok(Self { encoding, ..Self::parse(path, source)? })
    }

    /// A file whose text is at hand. `path` names it in messages, and anchors its relative paths.
    pub fn parse(path: &Path, source: String) -> Result<Self, Error> {
        let suite = caretcheck_format::parse(&source)
            .map_err(|errors| Error::in_file(path, &source, &errors))?;
        Ok(Self { path: path.to_owned(), source, suite, foreign: None, encoding: Encoding::Utf8 })
    }

    /// Reads every file that [`files::find_tests`] finds. The error has the mistakes of all of them.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>, Error> {
        Self::read_each(&files::find_tests(paths)?, Self::read)
    }

    /// The error has the mistakes of all the files.
    pub fn read_each(
        files: &[PathBuf],
        read_one: impl Fn(&Path) -> Result<Self, Error>,
    ) -> Result<Vec<Self>, Error> {
        let (mut read, mut errors) = (Vec::new(), Vec::new());
        for path in files {
            match read_one(path) {
                Ok(file) => read.push(file),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(read) } else { Err(Error::join(errors)) }
    }

    /// Mistakes in this file, each with its place and its line.
    pub fn error(&self, errors: &[Diagnostic]) -> Error {
        Error::in_file(&self.path, &self.source, errors)
    }

    /// Places an error of `spec`, the target of `test`, at the prelude at fault if there is one.
    pub(crate) fn target_error(&self, test: &Test, spec: &TargetSpec, error: Error) -> Error {
        if let [(file, Diagnostic { span, message })] = error.diagnostics()
            && file == Path::new(PRELUDE)
        {
            // The configured preludes come first, so lines are matched from the end.
            let lines: usize =
                spec.all_preludes().iter().map(|code| code.split('\n').count()).sum();
            let starts = test.settings.under(&self.suite.settings).prelude_starts;
            if let Some(line) = starts.iter().nth_back(lines.saturating_sub(span.start.line)) {
                let [start, end] = [span.start, span.end]
                    .map(|place| LineColumn { column: line.column + place.column - 1, ..*line });
                return self.error(&[Span { start, end }.error(message)]);
            }
            if let Some(Configured { file, name, .. }) = spec.configured.as_deref() {
                return toml_file::at_key(file, &["targets", name, "prelude"], Error::new(message));
            }
        }
        error.within(self.path.display())
    }

    /// Replaces the file's text in its own encoding, unless the new text would not parse or the
    /// file is read-only or has been edited since it was read.
    pub fn rewrite(&self, source: &str) -> Result<(), Error> {
        let left_alone = |why: String| {
            Error::new(format!("{} was left alone, since {why}", self.path.display()))
        };
        if let Some(Foreign { format, .. }) = self.foreign {
            return Err(left_alone(Foreign::why_not_rewritten(format)));
        }
        if let Err(errors) = caretcheck_format::parse(source) {
            return Err(left_alone(format!(
                "the change would break it:\n{}",
                Error::in_file(&self.path, source, &errors)
            )));
        }
        files::check_writable(&self.path)?;
        let _lock = files::lock_folder_of(&self.path);
        if files::read_text(&self.path)?.0 != self.source {
            return Err(left_alone("it changed during this run".into()));
        }
        files::write(&self.path, &self.encoding.encode(source))
    }
}
