//! Tells a refusal from a programming error, by what Vim showed, and says where that happened.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::drivers::vi::{self, pattern};

const MOST_CALLERS: usize = 5;
/// The errors of Vim9 script and of the checks of functions' arguments.
const VIM9_ERRORS: Range<u32> = 1001..1500;
/// Those among them that a person can cause by typing.
const REFUSALS_AMONG_THEM: [u32; 3] = [1240, 1247, 1292];

/// See [`vi::FAULTS`].
#[derive(Deserialize)]
struct Faults {
    always: Vec<u32>,
    in_code: Vec<u32>,
}

static FAULTS: LazyLock<Faults> =
    LazyLock::new(|| serde_json::from_str(vi::FAULTS).expect("faults.json is valid"));

/// What `messages.vim` noticed during a step.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Heard {
    pub beeped: bool,
    /// The last one.
    pub error: Option<String>,
    /// All that was shown, if there was an error.
    pub messages: Vec<String>,
    /// The file and first line of the functions that those name.
    functions: HashMap<String, (PathBuf, usize)>,
}

impl Heard {
    /// The first programming error, which a later refusal must not hide.
    pub(super) fn crash(&self, loads: &[PathBuf]) -> Option<String> {
        let (mut calls, mut line) = (None, "");
        for message in &self.messages {
            let heading = pattern!("^Error detected while (?:processing|compiling) (.*):$");
            if let Some(found) = heading.captures(message) {
                calls = found.get(1).map(|calls| calls.as_str());
            } else if let Some(number) = message.strip_prefix("line ") {
                line = number.trim_matches([' ', ':']);
            } else if is_fault(message, calls.is_some()) {
                let calls = format!("{}[{line}]", calls.unwrap_or_default());
                return Some(self.locate(without_command(message), &calls, loads));
            }
        }
        None
    }

    /// `MESSAGE, at FILE:LINE`, and then the calls that led there. Outside the loads, only the message.
    /// `calls` is like `function One[3]..Two[1]`.
    fn locate(&self, message: &str, calls: &str, loads: &[PathBuf]) -> String {
        let call = pattern!(r"(?:^|\.\.)(?:.*?function |script )?(.*?)\[([0-9]+)\]");
        let mut frames = Vec::new();
        for (_, [name, line]) in call.captures_iter(calls).map(|found| found.extract()) {
            let function = self.functions.get(name);
            let (path, first) = function.map_or((Path::new(name), 0), |(path, at)| (path, *at));
            let Some(file) = within_loads(path, loads) else { continue };
            let place = format!("{file}:{}", first + line.parse::<usize>().unwrap_or_default());
            let has_name = function.is_some() && !name.starts_with(|c: char| c.is_ascii_digit());
            let name = pattern!("^<SNR>[0-9]+_").replace(name, "s:");
            frames.push((place, if has_name { format!(" in {name}") } else { String::new() }));
        }
        frames.dedup();
        let Some((innermost, _)) = frames.pop() else { return message.into() };
        let callers = frames.iter().rev().take(MOST_CALLERS);
        let callers: String = callers.map(|(at, name)| format!("\n  from {at}{name}")).collect();
        format!("{message}, at {innermost}{callers}")
    }
}

/// An error that has been an exception starts like `Vim(call):`.
pub(super) fn without_command(message: &str) -> &str {
    let prefix = pattern!(r"^Vim(\([a-zA-Z]*\))?:").find(message);
    &message[prefix.map_or(0, |it| it.end())..]
}

pub(super) fn is_fault(message: &str, in_code: bool) -> bool {
    let digits = without_command(message).strip_prefix('E').and_then(|it| it.split_once(':'));
    digits.and_then(|(digits, _)| digits.parse().ok()).is_some_and(|number| {
        let in_vim9 = VIM9_ERRORS.contains(&number) && !REFUSALS_AMONG_THEM.contains(&number);
        FAULTS.always.contains(&number) || in_code && (in_vim9 || FAULTS.in_code.contains(&number))
    })
}

/// The script's name within its plugin.
fn within_loads(script: &Path, loads: &[PathBuf]) -> Option<String> {
    // Vim follows links in the names that it shows.
    let script = script.canonicalize().ok()?;
    loads.iter().find_map(|load| {
        let load = load.canonicalize().ok()?;
        let root = if load == script { load.parent()? } else { &load };
        Some(script.strip_prefix(root).ok()?.display().to_string())
    })
}
