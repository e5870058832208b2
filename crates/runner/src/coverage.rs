//! Counts the cases that reach each line, over all the targets of a run, and writes that as lcov.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use caretcheck_core::{
    Abilities, Case, Command, Error, Event, Globs, Rejection, Statement, Target, Trace,
};

use crate::files::absolute;

/// For each file and line, how many cases reached it.
type Counts = BTreeMap<PathBuf, BTreeMap<usize, u64>>;

/// Clones share their counts.
#[derive(Debug, Clone, Default)]
pub struct Coverage(Arc<Mutex<Counts>>);

impl Coverage {
    /// How many lines were reached, and how many there are.
    pub fn totals(&self) -> (usize, usize) {
        let counts = self.counts();
        let all = counts.values().flat_map(BTreeMap::values);
        (all.clone().filter(|cases| **cases > 0).count(), all.count())
    }

    /// Files in the working folder are named from there.
    pub fn lcov(&self) -> String {
        let (mut text, here) = (String::new(), absolute(Path::new(".")));
        for (path, lines) in self.counts().iter() {
            let name = path.strip_prefix(&here).unwrap_or(path).display().to_string();
            // The format has no way to write a line break in a name.
            let _ = writeln!(text, "TN:\nSF:{}", name.replace(['\n', '\r'], "?"));
            for (line, cases) in lines {
                let _ = writeln!(text, "DA:{line},{cases}");
            }
            let reached = lines.values().filter(|cases| **cases > 0).count();
            let _ = writeln!(text, "LF:{}\nLH:{reached}\nend_of_record", lines.len());
        }
        text
    }

    /// The same target, with every case that it runs counted here.
    pub(crate) fn record(&self, mut target: Box<dyn Target>) -> Result<Box<dyn Target>, Error> {
        target.track_hits();
        let mut by_file: BTreeMap<PathBuf, Vec<Statement>> = BTreeMap::new();
        for statement in target.all_statements()? {
            by_file.entry(statement.path.clone()).or_default().push(statement);
        }
        // Bundled libraries and preludes have no file that a reader of the report could open.
        by_file.retain(|path, _| path.is_file());
        let (mut files, mut places, mut counts) = (Vec::new(), HashMap::new(), self.counts());
        for (path, statements) in by_file {
            let lines = counts.entry(absolute(&path)).or_default();
            for Statement { site, line, .. } in statements {
                lines.entry(line).or_default();
                places.insert(site, (files.len(), line));
            }
            files.push(absolute(&path));
        }
        let coverage = self.clone();
        Ok(Box::new(Recorded { target, coverage, files, places, tracked: false, paused: false }))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Coverage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Coverage {}

/// It tracks every case, but its caller sees hits only where it asked for them.
struct Recorded {
    target: Box<dyn Target>,
    coverage: Coverage,
    files: Vec<PathBuf>,
    /// For each site, the index of its file and its line.
    places: HashMap<u32, (usize, usize)>,
    tracked: bool,
    paused: bool,
}

impl Target for Recorded {
    fn abilities(&self) -> &Abilities {
        self.target.abilities()
    }

    fn commands(&mut self, globs: &Globs) -> Result<Vec<Command>, Error> {
        self.target.commands(globs)
    }

    fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Trace, Rejection>>, Error> {
        let mut results = self.target.run(cases)?;
        let mut counts = self.coverage.counts();
        for trace in results.iter_mut().flatten() {
            let sites = trace.hits.iter().map(|hit| &hit.site).chain(&trace.earlier_sites);
            let places: BTreeSet<_> = sites.filter_map(|site| self.places.get(site)).collect();
            for (file, line) in places {
                if let Some(lines) = counts.get_mut(&self.files[*file]) {
                    *lines.entry(*line).or_default() += 1;
                }
            }
            if !self.tracked || self.paused && !self.abilities().in_process {
                (trace.hits, trace.earlier_sites) = Default::default();
            }
        }
        Ok(results)
    }

    fn track_hits(&mut self) {
        self.tracked = true;
    }

    fn pause_hits(&mut self, paused: bool) {
        self.paused = paused;
    }

    fn statements(
        &mut self,
        command: &str,
        reached: &BTreeSet<u32>,
    ) -> Result<Vec<Statement>, Error> {
        self.target.statements(command, reached)
    }

    fn all_statements(&mut self) -> Result<Vec<Statement>, Error> {
        self.target.all_statements()
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.target.take_events()
    }

    fn finish(&mut self) -> Result<(), Error> {
        self.target.finish()
    }
}
