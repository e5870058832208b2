//! What each decision replaced, so that it can be undone byte for byte, also by a later run.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use caretcheck_core::{Error, read_file};
use caretcheck_runner::files;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// A folder with a numbered file for each decision.
pub struct Journal {
    folder: PathBuf,
}

/// The contents of a file; none where there is no file.
#[derive(Serialize, Deserialize)]
pub(super) struct Change {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    version: u32,
    finding: PathBuf,
    changes: Vec<Change>,
    /// Those that were made for it, the deepest first.
    folders: Vec<PathBuf>,
}

impl Journal {
    /// The journal of the reviews that are run in `project`.
    pub fn of(project: &Path) -> Self {
        Self { folder: project.join(".caretcheck").join("undo") }
    }

    /// The last decision that has not been undone.
    pub fn latest(&self) -> Option<u64> {
        let entries = fs::read_dir(&self.folder).ok()?.flatten();
        entries.filter_map(|it| it.file_name().to_str()?.strip_suffix(".json")?.parse().ok()).max()
    }

    /// Makes the changes in order, and takes them back if one fails or `check` then does.
    /// `previous` is the step just before, if the caller knows it, which saves listing the folder.
    pub(super) fn apply(
        &self,
        previous: Option<u64>,
        finding: &Path,
        changes: Vec<Change>,
        check: impl FnOnce() -> Result<(), Error>,
    ) -> Result<u64, Error> {
        changes.iter().try_for_each(|change| files::check_writable(&change.path))?;
        let above = changes.iter().flat_map(|change| change.path.ancestors().skip(1));
        let folders = above.filter(|folder| !Path::new(".").join(folder).exists());
        let folders = folders.map(Path::to_owned).collect();
        let step = Step { version: VERSION, finding: finding.to_owned(), changes, folders };
        // Written first, so that a review that is killed half way can be undone too.
        let json = serde_json::to_vec(&step).map_err(|error| Error::new(error.to_string()))?;
        files::write_new(&self.folder.join(".gitignore"), b"*\n")?;
        let _lock = files::lock_folder_of(&self.path(0));
        for Change { path, before, .. } in first_of_each_file(&step.changes) {
            if read(path)? != *before {
                let path = path.display();
                return Err(Error::new(format!(
                    "nothing was decided, since {path} has just changed"
                )));
            }
        }
        let mut number =
            previous.or_else(|| self.latest()).map_or(1, |latest| latest.wrapping_add(1));
        while !files::write_new(&self.path(number), &json)? {
            number = number.wrapping_add(1);
        }
        let made = step.put_all(step.changes.iter().map(|change| (&change.path, &change.after)));
        match made.and_then(|()| check()) {
            Ok(()) => Ok(number),
            Err(error) => self.undo(number).and(Err(error)),
        }
    }

    /// Puts the files of a decision back, unless one has been edited since. Gives the finding's file.
    pub fn undo(&self, number: u64) -> Result<PathBuf, Error> {
        let record = self.path(number);
        let give_up = |why: String| {
            Error::new(format!("{why}; to keep that decision, delete {}", record.display()))
        };
        let step: Step = serde_json::from_str(&files::read_text(&record)?.0)
            .map_err(|error| give_up(format!("the record of a decision is damaged: {error}")))?;
        if step.version != VERSION {
            return Err(give_up("undoing this decision needs a newer caretcheck".into()));
        }
        let mut restored = Vec::new();
        for Change { path, before, after } in step.changes.iter().rev() {
            match read(path)? {
                now if now == *before => {}
                now if now == *after => restored.push((path, before)),
                _ => {
                    let path = path.display();
                    return Err(give_up(format!("nothing was undone, since {path} has changed")));
                }
            }
        }
        restored.iter().try_for_each(|(path, _)| files::check_writable(path))?;
        step.put_all(restored)?;
        // One that holds something else by now stays.
        step.folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
        put(&record, &None)?;
        Ok(step.finding)
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }
}

impl Step {
    /// A test that moves to a new file keeps its owner, where this user may give a file away.
    fn put_all<'a>(
        &self,
        contents: impl IntoIterator<Item = (&'a PathBuf, &'a Option<Vec<u8>>)>,
    ) -> Result<(), Error> {
        let old = self.changes.iter().find_map(|change| change.path.metadata().ok());
        for (path, bytes) in contents {
            let is_new = !path.exists();
            put(path, bytes)?;
            if let (true, Some(old)) = (is_new, &old) {
                let _ = files::copy_owner(old, path);
            }
        }
        Ok(())
    }
}

fn first_of_each_file(changes: &[Change]) -> impl Iterator<Item = &Change> {
    let mut seen = HashSet::new();
    changes.iter().filter(move |change| seen.insert(&change.path))
}

pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match read_file(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failed("read", path, &error)),
    }
}

fn put(path: &Path, contents: &Option<Vec<u8>>) -> Result<(), Error> {
    match contents {
        Some(bytes) => files::write(path, bytes),
        None => fs::remove_file(path).map_err(|error| failed("remove", path, &error)),
    }
}

fn failed(action: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot {action} {}: {error}", path.display()))
}
