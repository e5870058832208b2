//! The lines of a program's source that can be tracked. Each gets a number, its site.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use caretcheck_core::{Hit, Statement};
use serde::{Deserialize, Serialize};

/// Some lines of one file: those of a function, or those that a step reached.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `file` and `lines`")]
pub(crate) struct Lines {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    file: String,
    lines: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct SourceMap {
    /// By site, which is the order of files and lines.
    statements: Vec<Statement>,
    /// By file and line.
    sites: BTreeMap<String, BTreeMap<usize, u32>>,
    /// The name and the sites of each function.
    functions: Vec<(String, Vec<u32>)>,
}

impl SourceMap {
    /// Reports name a file from the one of `loads` that holds it. A relative path is in `folder`.
    pub(crate) fn new(functions: &[Lines], loads: &[PathBuf], folder: &Path) -> Self {
        let places = functions.iter().flat_map(|it| it.lines.iter().map(|line| (&it.file, *line)));
        let mut map = Self::default();
        for ((file, line), site) in places.collect::<BTreeSet<_>>().into_iter().zip(0..) {
            map.sites.entry(file.clone()).or_default().insert(line, site);
            let (path, file) = (folder.join(file), short_name(Path::new(file), loads));
            map.statements.push(Statement { site, file, path, line });
        }
        map.functions =
            functions.iter().map(|it| (it.name.clone(), map.sites(it).collect())).collect();
        map
    }

    fn sites(&self, of: &Lines) -> impl Iterator<Item = u32> {
        let in_file = self.sites.get(&of.file);
        of.lines.iter().filter_map(move |line| in_file?.get(line).copied())
    }

    /// Lines that are in no function are left out.
    pub(crate) fn hits(&self, reached: &[Lines]) -> Vec<Hit> {
        let sites: BTreeSet<u32> = reached.iter().flat_map(|lines| self.sites(lines)).collect();
        sites.into_iter().map(|site| Hit { site, times: 1 }).collect()
    }

    pub(crate) fn all(&self) -> &[Statement] {
        &self.statements
    }

    /// Those of the functions that hold a `reached` site. The command's own function comes first.
    pub(crate) fn around(&self, command: &str, reached: &BTreeSet<u32>) -> Vec<Statement> {
        let entered =
            self.functions.iter().filter(|(_, sites)| sites.iter().any(|it| reached.contains(it)));
        let sites: BTreeSet<(bool, u32)> = entered
            .flat_map(|(name, sites)| sites.iter().map(move |site| (name != command, *site)))
            .collect();
        sites.into_iter().map(|(_, site)| self.statements[site as usize].clone()).collect()
    }
}

fn short_name(file: &Path, loads: &[PathBuf]) -> String {
    let within = |folder: &Path| file.strip_prefix(folder).ok().filter(|it| *it != Path::new(""));
    let folders = loads.iter().map(PathBuf::as_path);
    let short = folders.clone().chain(folders.filter_map(Path::parent)).find_map(within);
    short.unwrap_or(file).display().to_string()
}
