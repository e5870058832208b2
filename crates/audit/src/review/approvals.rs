//! The approvals that a suite holds, so that a new decision on the same case can replace one.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use caretcheck_core::Case;
use caretcheck_format::Settings;
use caretcheck_runner::{TestFile, cases_of, files};

use super::Ruling;

/// A target, what it loads, and the cases of a test.
type Key = (Option<String>, Vec<String>, Vec<Case>);

/// The files right in the suite's folder whose only test is an approval. They are read once, however
/// many decisions follow.
pub(super) struct Approvals {
    folder: PathBuf,
    files: HashMap<Key, BTreeSet<PathBuf>>,
}

impl Approvals {
    pub(super) fn read(suite: &Path) -> Self {
        let mut approvals = Self { folder: files::absolute(suite), files: HashMap::new() };
        for path in files::find_in_folder(suite).unwrap_or_default() {
            if let Ok((text, _)) = files::read_text(&path)
                && Ruling::may_be_in(&text)
                && let Ok(file) = TestFile::parse(&path, text)
            {
                approvals.add(&file);
            }
        }
        approvals
    }

    /// Notes `file`, if it is one of them.
    pub(super) fn add(&mut self, file: &TestFile) {
        let own = &file.suite.settings;
        if let [test] = &file.suite.tests[..]
            && Ruling::of(&test.settings).is_some_and(|ruling| ruling != Ruling::Bug)
            && files::folder_of(&file.path) == self.folder
        {
            let key = (own.target.clone(), own.loads.clone(), cases_of(test, own));
            self.files.entry(key).or_default().insert(file.path.clone());
        }
    }

    /// The file that approves these cases on the target of `head`. It is forgotten, to be replaced.
    pub(super) fn take(&mut self, head: &Settings, cases: Vec<Case>) -> Option<PathBuf> {
        self.files.get_mut(&(head.target.clone(), head.loads.clone(), cases))?.pop_first()
    }
}
