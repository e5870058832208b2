//! Annotations, which GitHub Actions reads from a job's output and shows beside the lines.

use std::env;
use std::path::{Path, PathBuf};

use caretcheck_runner::files::absolute;

use super::entry::{Entry, Standing};
use crate::output::{Output, count, shown};

/// GitHub shows no more errors of a step than this.
const MOST_ANNOTATIONS: usize = 10;
/// It cuts a message at 4096 UTF-16 units, of which a text never has more than it has bytes.
const MESSAGE_BYTES: usize = 4096;
const TITLE_BYTES: usize = 255;

pub(crate) fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub(super) fn annotate(entries: &[Entry], output: &Output) {
    let is_wrong = |entry: &&Entry| matches!(entry.standing, Standing::Failed | Standing::Broken);
    let mut wrong: Vec<&Entry> = entries.iter().filter(is_wrong).collect();
    let rest =
        (wrong.len() > MOST_ANNOTATIONS).then(|| summary(&wrong.split_off(MOST_ANNOTATIONS - 1)));
    wrong.into_iter().chain(&rest).for_each(|entry| output.workflow_command(&annotation(entry)));
}

/// One entry that stands for all of these.
fn summary(entries: &[&Entry]) -> Entry {
    let line = |entry: &&Entry| {
        let place = entry.place.as_ref();
        let place = place.map(|(file, line)| format!("{}:{line}  ", in_repository(file).display()));
        format!("{}{}\n", place.unwrap_or_default(), cut(&entry.name, TITLE_BYTES))
    };
    let name = count(entries.len(), "more failure");
    let message =
        format!("{name}, all in the log:\n{}", entries.iter().map(line).collect::<String>());
    Entry { name, place: None, standing: Standing::Failed, message }
}

fn cut(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        return text.to_owned();
    }
    let mut ends = (0..=most_bytes - '…'.len_utf8()).rev();
    format!("{}…", &text[..ends.find(|end| text.is_char_boundary(*end)).unwrap_or(0)])
}

fn annotation(entry: &Entry) -> String {
    let place = entry.place.iter().map(|(file, line)| {
        format!("file={},line={line},", property(&shown(&in_repository(file))))
    });
    let (place, title) =
        (place.collect::<String>(), property(&cut(&entry.shown_name(), TITLE_BYTES)));
    format!("::error {place}title={title}::{}", data(&cut(&entry.shown_message(), MESSAGE_BYTES)))
}

/// GitHub wants a path from the repository's root, wherever the job's step runs.
fn in_repository(file: &Path) -> PathBuf {
    let root = env::var_os("GITHUB_WORKSPACE").map(|root| absolute(Path::new(&root)));
    let inside = root.and_then(|root| Some(absolute(file).strip_prefix(root).ok()?.to_owned()));
    inside.unwrap_or_else(|| file.to_owned())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
