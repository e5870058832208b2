//! An open file, and what its text alone says.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use caretcheck_core::{Error, LineColumn, Span};
use caretcheck_format::{Part, Settings, Word, outline};
use caretcheck_runner::files::{absolute, folder_of};
use caretcheck_runner::{Overrides, TargetSpec, TestFile, project_folder};
use serde_json::{Value, json};
use url::Url;

use crate::text::Text;

pub(crate) struct Document {
    pub uri: String,
    pub version: i64,
    pub text: Text,
    /// None if it is not a file on this machine. Such a text cannot be trusted by its place.
    pub project: Option<PathBuf>,
    pub file: Result<TestFile, Error>,
    /// The first is the file's head.
    pub parts: Vec<Part>,
    /// Those that its parts name, each once. The first is that of the head.
    pub targets: Vec<Result<TargetSpec, Error>>,
    /// For each part, an index into `targets`.
    target_indices: Vec<usize>,
}

impl Document {
    pub(crate) fn new(uri: String, version: i64, text: Text) -> Self {
        let local = Url::parse(&uri).ok().filter(|url| url.scheme() == "file");
        let local = local.and_then(|url| url.to_file_path().ok());
        let project = local.as_deref().map(|path| project_folder(&folder_of(path)));
        let path = local.unwrap_or_else(|| absolute(Path::new("untitled.caret")));
        let parts = outline(&text.source);
        let (mut targets, mut known) = (Vec::new(), HashMap::new());
        let target_index = |(index, part): (usize, &Part)| {
            let none = Settings::default();
            let own = if index == 0 { &none } else { &part.settings };
            // Reading the configuration once for each of a thousand tests would be felt.
            let key = (own.target.clone(), own.loads.clone(), own.preludes.clone());
            *known.entry((key, own.language.clone())).or_insert_with(|| {
                targets.push(target_of(own, &parts[0].settings, &path));
                targets.len() - 1
            })
        };
        let target_indices = parts.iter().enumerate().map(target_index).collect();
        let file = TestFile::parse(&path, text.source.clone());
        Self { uri, version, text, project, file, parts, targets, target_indices }
    }

    /// The index of the part that has this line.
    pub(crate) fn part_at(&self, line: usize) -> usize {
        self.parts.partition_point(|part| part.lines.start <= line).saturating_sub(1)
    }

    pub(crate) fn target(&self, part: usize) -> &Result<TargetSpec, Error> {
        &self.targets[self.target_indices[part]]
    }

    /// The name of a command that `place` is in, or just after.
    pub(crate) fn command_at(&self, place: LineColumn) -> Option<&Word> {
        let commands = &self.parts[self.part_at(place.line)].commands;
        commands.iter().find(|word| (word.span.start..=word.span.end).contains(&place))
    }

    /// The protocol's `DocumentSymbol` for each test and table.
    pub(crate) fn symbols(&self) -> Value {
        const FUNCTION: u8 = 12;
        const ARRAY: u8 = 18;
        let symbol = |part: &Part| {
            let header = self.text.span_of_line(part.lines.start);
            let last = part.lines.clone().rfind(|line| !self.text.line(*line).trim().is_empty());
            let end = self.text.span_of_line(last.unwrap_or(part.lines.start)).end;
            json!({
                // A name must not be empty.
                "name": if part.title.is_empty() { "(no name)" } else { &part.title },
                "kind": if part.is_table { ARRAY } else { FUNCTION },
                "range": self.text.range(Span { end, ..header }),
                "selectionRange": self.text.range(header),
            })
        };
        self.parts[1..].iter().map(symbol).collect()
    }
}

/// The target that knows the commands of a part. In an editor, the language and the file's setup
/// may load more of them.
fn target_of(own: &Settings, head: &Settings, path: &Path) -> Result<TargetSpec, Error> {
    let settings = own.under(head);
    let mut spec = Overrides::default().spec(&settings, &folder_of(path))?;
    if !spec.is_sandboxed() {
        (spec.language, spec.setups) = (settings.language, head.setups.clone());
    }
    Ok(spec)
}
