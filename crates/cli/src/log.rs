//! `--log`: every observation, as a line of JSON.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use caretcheck_audit::report::Run;
use caretcheck_core::Error;
use caretcheck_runner::files;
use caretcheck_search::Progress;
use tempfile::NamedTempFile;

/// It may be larger than memory, so it grows beside its place and is moved there at the end.
pub(crate) struct Log {
    path: PathBuf,
    staged: BufWriter<NamedTempFile>,
}

impl Log {
    pub(crate) fn create(path: &Path) -> Result<Self, Error> {
        if path.exists() && !path.is_file() {
            return Err(Error::new(format!(
                "cannot write the log to {}: that is no file",
                path.display()
            )));
        }
        let staged =
            files::stage(&files::written_by(path), b"").map_err(|error| failed(path, &error))?;
        Ok(Self { path: path.to_owned(), staged: BufWriter::new(staged) })
    }

    pub(crate) fn add(&mut self, progress: &Progress) -> Result<(), Error> {
        for seen in progress.observations {
            let mut entry = serde_json::json!(Run::of(seen));
            entry["command"] = progress.command.into();
            writeln!(self.staged, "{entry}").map_err(|error| failed(&self.path, &error))?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        let staged = self.staged.into_inner().map_err(|error| failed(&self.path, error.error()))?;
        files::put_in_place(staged, &files::written_by(&self.path))
            .map_err(|error| failed(&self.path, &error))
    }
}

fn failed(path: &Path, error: &std::io::Error) -> Error {
    Error::new(format!("cannot write the log to {}: {error}", path.display()))
}
