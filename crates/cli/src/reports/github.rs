//! Annotations, which GitHub Actions reads from a job's output and shows beside the lines.

use std::env;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use caretcheck_runner::files::absolute;

use super::entry::{Entry, Printed, Standing};
use crate::output::{Output, shown};

pub(super) fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub(super) fn annotate(entries: &[Entry], printed: Printed, output: &Output, print: impl FnOnce()) {
    // Both streams are read, and with `--json` standard output is taken.
    let command =
        |line: String| if output.is_json() { output.aside(line) } else { output.say(line) };
    // Users' text could be taken for a command, so commands are off while it is printed.
    let is_like_command = |text: &str| text.contains("::") || text.contains("##[");
    let is_risky = printed == Printed::MoreText
        || entries.iter().any(|it| is_like_command(&it.name) || is_like_command(&it.message));
    let token = is_risky.then(|| format!("caretcheck{:x}", RandomState::new().hash_one(0)));
    token.iter().for_each(|token| command(format!("::stop-commands::{token}")));
    print();
    token.iter().for_each(|token| command(format!("::{token}::")));
    let is_wrong = |entry: &&Entry| matches!(entry.standing, Standing::Failed | Standing::Broken);
    entries.iter().filter(is_wrong).map(annotation).for_each(command);
}

fn annotation(entry: &Entry) -> String {
    let place = entry.place.iter().map(|(file, line)| {
        format!("file={},line={line},", property(&shown(&in_repository(file))))
    });
    let (place, title) = (place.collect::<String>(), property(&entry.shown_name()));
    format!("::error {place}title={title}::{}", data(&entry.shown_message()))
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
