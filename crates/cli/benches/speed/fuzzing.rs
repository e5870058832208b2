//! `fuzz` beside proptest, on one motion with one property.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use caretcheck::{Commands, Editor, Error, Features, Selection, State, commands, position};
use proptest::prelude::any;
use proptest::sample::Index;
use proptest::test_runner::{Config, TestRunner};

use crate::measure::{caretcheck, compare, finish, timed};

const LONG_RUN: u64 = 1_000_000;
const DEFAULT_RUN: u64 = caretcheck_search::DEFAULT_CASES;
const PROPTEST_CASES: u32 = 200_000;
const STD_MOTIONS: [&str; 4] = ["forward_word", "backward_word", "forward_big_word", "end_of_line"];

struct Line {
    text: String,
    byte: usize,
}

impl Editor for Line {
    fn features() -> Features {
        Features::new("Line").without_selections()
    }

    fn from_state(state: &State) -> Result<Self, Error> {
        Ok(Line {
            text: state.text().into(),
            byte: position::to_byte(state.text(), state.caret())?,
        })
    }

    fn to_state(&self) -> Result<State, Error> {
        State::new(self.text.as_str(), Selection::at(position::from_byte(&self.text, self.byte)?))
    }
}

fn forward_word(line: &mut Line) {
    let word = line.text[line.byte..].trim_start_matches(|c: char| !c.is_alphanumeric());
    line.byte = line.text.len() - word.trim_start_matches(char::is_alphanumeric).len();
}

fn with_contract(motion: impl Fn(&mut Line) + Send + Sync + 'static) -> Commands<Line> {
    let docstring = "Move to the end of the next word.\n@ensures after.point >= before.point";
    let mut commands = commands! {};
    commands.add("forward_word", &[], docstring, motion);
    commands
}

pub(crate) fn against_proptest(folder: &Path) {
    let commands = with_contract(forward_word);
    for cases in [DEFAULT_RUN, LONG_RUN] {
        let mean = mean_length(cases);
        let baseline = format!("proptest, on texts of {mean} characters on average too");
        let work = format!("fuzz of a Rust motion, {cases} cases");
        compare(&work, &baseline, "cases a second", || {
            let fuzz = commands.fuzz().jobs(1);
            let fuzz = if cases == DEFAULT_RUN { fuzz } else { fuzz.cases(cases) };
            let (report, seconds) = timed(|| fuzz.run().unwrap());
            assert!(report.is_clean() && report.unchecked.is_empty(), "{report}");
            [report.cases as f64 / seconds, proptest_rate(mean)]
        });
        let args = format!("fuzz std {} --cases {cases} --jobs 1 --json", STD_MOTIONS.join(" "));
        let work = format!("fuzz of {} std motions, {cases} cases each", STD_MOTIONS.len());
        compare(&work, "the same", "cases a second", || {
            let run = finish(&mut caretcheck(folder, &args));
            let report: serde_json::Value = serde_json::from_str(&run.printed).unwrap();
            [report["cases"].as_f64().unwrap() / run.seconds, proptest_rate(mean)]
        });
    }
}

/// Of the texts that the motion is run on in a search of this many cases, in characters.
fn mean_length(cases: u64) -> u64 {
    static CHARS: AtomicU64 = AtomicU64::new(0);
    static RUNS: AtomicU64 = AtomicU64::new(0);
    let counting = with_contract(|line| {
        CHARS.fetch_add(line.text.chars().count() as u64, Ordering::Relaxed);
        RUNS.fetch_add(1, Ordering::Relaxed);
        forward_word(line);
    });
    assert!(counting.fuzz().cases(cases).run().unwrap().is_clean());
    CHARS.swap(0, Ordering::Relaxed) / RUNS.swap(0, Ordering::Relaxed)
}

fn proptest_rate(mean_length: u64) -> f64 {
    let pattern = format!("[a-zA-Z0-9_ \n.,()é]{{0,{}}}", 2 * mean_length);
    let inputs = (proptest::string::string_regex(&pattern).unwrap(), any::<Index>());
    let config = Config { cases: PROPTEST_CASES, failure_persistence: None, ..Config::default() };
    let property = |(text, index): (String, Index)| {
        let caret = index.index(text.chars().count() + 1);
        let start = text.char_indices().nth(caret).map_or(text.len(), |(byte, _)| byte);
        let mut line = Line { text, byte: start };
        forward_word(&mut line);
        proptest::prop_assert!(std::hint::black_box(line).byte >= start);
        Ok(())
    };
    let ((), seconds) = timed(|| TestRunner::new(config).run(&inputs, property).unwrap());
    f64::from(PROPTEST_CASES) / seconds
}
