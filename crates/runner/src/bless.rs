//! Rewrites the failing expectations of a test to say what happened.

use caretcheck_core::{Side, State};
use caretcheck_format::{
    Action, Expectation, Item, LineEdit, Notation, Settings, Test, print_motion,
    replace_expectations, state_lines,
};

use crate::{Failure, Foreign, Mismatch, TestResult, TestStatus};

/// The edits that make a failed test pass, or why it is left as it is. It is all or nothing, since
/// a state that breaks the test's own `assert` should not be written down as right.
pub(crate) type Blessing = Result<Vec<LineEdit>, String>;

/// One for each of the results of one file; none for a test that did not fail.
pub(crate) fn blessings(results: &[TestResult]) -> impl Iterator<Item = Option<Blessing>> {
    let lines: Vec<&str> = results.iter().take(1).flat_map(|it| it.file.source.lines()).collect();
    results.iter().map(move |TestResult { file, test, status, .. }| {
        let TestStatus::Failed(failures) = status else { return None };
        if let Some(Foreign { format, .. }) = file.foreign {
            return Some(Err(Foreign::why_not_rewritten(format)));
        }
        let settings = test.settings.under(&file.suite.settings);
        if let Some(why) = why_protected(&settings) {
            return Some(Err(why.into()));
        }
        let notation = settings.notation.unwrap_or_default();
        let rewriter = Rewriter { lines: &lines, test, failures, notation };
        // The last failure ended the test, if any did, and is then the best reason.
        let edits = failures.iter().rev().map(|failure| rewriter.edits(failure));
        Some(edits.collect::<Result<Vec<_>, _>>().map(|edits| edits.concat()))
    })
}

fn why_protected(settings: &Settings) -> Option<&'static str> {
    if settings.xfail.is_some() {
        return Some("it is marked `xfail`");
    }
    Some(match settings.origin.as_ref()?.word {
        "captured" => return None,
        "flipped" => "it is flipped: it fails until the bug is fixed",
        "approved" => "its expectation was approved in a review",
        "suspect" => {
            "it is a suspect, which records the old behaviour; `review --bug` keeps it as a test of the fix"
        }
        "reference" => "its expectation comes from a reference, not from this target",
        _ => "its expectation was proposed as the right one, not captured",
    })
}

struct Rewriter<'a> {
    lines: &'a [&'a str],
    test: &'a Test,
    failures: &'a [Failure],
    notation: Notation,
}

impl Rewriter<'_> {
    fn edits(&self, failure: &Failure) -> Blessing {
        let item = &self.test.items[failure.item];
        let why = match (&failure.mismatch, &item.action) {
            (Mismatch::Unmet(signal), Action::Expect(old)) => {
                return self.rewrite(failure, old, signal.as_deref());
            }
            // The `?` below it writes the signal down.
            (Mismatch::UnexpectedSignal(_), _) if self.beside(failure.item + 1, is_blank) > 0 => {
                return Ok(Vec::new());
            }
            (Mismatch::UnexpectedSignal(_), _) => {
                "a step now refuses; if that is right, write `signals` or `?` below it"
            }
            (Mismatch::Crash(_), _) => "a step crashed",
            (Mismatch::Hang(_), _) => "a step hung",
            (Mismatch::Blocked(_), _) => "a step waited for input",
            _ => "no expectation is at fault",
        };
        Err(why.into())
    }

    fn rewrite(&self, failure: &Failure, old: &Expectation, signal: Option<&str>) -> Blessing {
        let Failure { item: index, before, after, .. } = failure;
        let item = &self.test.items[*index];
        // A row has no room for side state.
        let changed = if self.test.is_row() {
            Side::default()
        } else {
            after.side.changed_since(&before.side)
        };
        let state = Expectation::State(after.clone().with_side(changed));
        let states_beside = self.beside(*index, gives_state);
        let new = match (old, signal) {
            (Expectation::State(old), _) if !self.test.is_row() => {
                return Ok(self.state_edits(item, old, after));
            }
            (Expectation::MotionEnd(_), _) => {
                return self.motion_edit(item, after).map(|it| vec![it]);
            }
            (Expectation::Text(_), _) => vec![Expectation::Text(after.text().into())],
            (Expectation::Signals(_), Some(message)) => vec![Expectation::Signals(message.into())],
            (Expectation::Signals(_), None) if states_beside > 0 => Vec::new(),
            (Expectation::Blank | Expectation::Unchanged, _) if states_beside > 1 => {
                return Err("it gives the state twice after one step".into());
            }
            (Expectation::Unchanged, _)
                if self.test.is_row() && after.same_text_and_selections(before) =>
            {
                return Err(NO_ROOM.into());
            }
            (Expectation::Blank, _) => match self.signal_before(*index) {
                Some(signals) if self.test.is_row() && after == before => vec![signals],
                Some(signals) => vec![signals, state],
                None => vec![state],
            },
            (Expectation::State(_) | Expectation::Unchanged | Expectation::Signals(_), _) => {
                vec![state]
            }
            _ => {
                return Err(format!(
                    "line {} is a rule, with no result to write down",
                    item.lines.start
                ));
            }
        };
        Ok(vec![self.replace(item, &new).ok_or(NO_ROOM)?])
    }

    /// How many expectations are `wanted`, of the group that has the item with this index.
    fn beside(&self, index: usize, wanted: fn(&Action) -> bool) -> usize {
        let in_group = |item: &&Item| matches!(item.action, Action::Expect(_) | Action::Save(_));
        let (earlier, later) = self.test.items.split_at(index);
        let group =
            earlier.iter().rev().take_while(in_group).chain(later.iter().take_while(in_group));
        group.filter(|item| wanted(&item.action)).count()
    }

    /// What to expect of the last step before the item with this index, if it refused unexpectedly.
    fn signal_before(&self, index: usize) -> Option<Expectation> {
        let step =
            self.test.items[..index].iter().rposition(|it| matches!(it.action, Action::Step(_)))?;
        self.failures.iter().find_map(|failure| match &failure.mismatch {
            Mismatch::UnexpectedSignal(message) if failure.item == step => {
                Some(Expectation::Signals(message.clone()))
            }
            _ => None,
        })
    }

    fn replace(&self, item: &Item, new: &[Expectation]) -> Option<LineEdit> {
        let old = std::slice::from_ref(item);
        let mut edit = replace_expectations(self.lines, self.test, old, new, &self.notation)?;
        if !self.test.is_row() {
            // A state would run into one right above or below it.
            let touch = |new: Option<&String>, old: usize| {
                new.is_some_and(|new| is_state_line(new)) && is_state_line(self.line(old))
            };
            if touch(edit.replacement.last(), edit.lines.end) {
                edit.replacement.push(String::new());
            }
            if touch(edit.replacement.first(), edit.lines.start - 1) {
                edit.replacement.insert(0, String::new());
            }
        }
        Some(edit)
    }

    /// Touches the text only if it differs, and only the `with` lines that do.
    fn state_edits(&self, item: &Item, old: &State, after: &State) -> Vec<LineEdit> {
        let lines_of = |side| state_lines(&after.clone().with_side(side), &self.notation);
        let mut edits = Vec::new();
        let text_lines =
            item.lines.clone().take_while(|line| is_state_line(self.line(*line))).count();
        let side_lines = item.lines.start + text_lines..item.lines.end;
        if !after.same_text_and_selections(old) {
            let lines = item.lines.start..side_lines.start;
            edits.push(LineEdit { lines, replacement: lines_of(Side::default()) });
        }
        for line in side_lines {
            let mut words = self.line(line).split_whitespace();
            let key = words.next().filter(|word| !word.starts_with('#')).and(words.next());
            let stale = key.filter(|key| after.side.get(key) != old.side.get(key));
            if let Some(entry) = stale.and_then(|key| Some((key, after.side.get(key)?.clone()))) {
                let replacement = lines_of(Side::from_iter([entry])).pop().into_iter().collect();
                edits.push(LineEdit { lines: line..line + 1, replacement });
            }
        }
        edits
    }

    fn motion_edit(&self, item: &Item, after: &State) -> Result<LineEdit, String> {
        match &self.test.items[0].action {
            Action::Start(start) if start.same_text(after) && after.others().is_empty() => {
                let replacement = print_motion(start, after.primary());
                Ok(LineEdit { lines: item.lines.clone(), replacement })
            }
            _ => Err("a `motion` cannot show an edit or several carets".into()),
        }
    }

    fn line(&self, number: usize) -> &str {
        self.lines.get(number.wrapping_sub(1)).copied().unwrap_or_default()
    }
}

const NO_ROOM: &str = "the result does not fit in a table row; write it as a `test`";

fn is_state_line(line: &str) -> bool {
    line.trim_start().starts_with(['"', '>'])
}

fn is_blank(action: &Action) -> bool {
    *action == Action::Expect(Expectation::Blank)
}

fn gives_state(action: &Action) -> bool {
    use Expectation::{Blank, MotionEnd, State, Unchanged};
    matches!(action, Action::Expect(State(_) | MotionEnd(_) | Blank | Unchanged))
}
