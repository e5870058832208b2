//! Controls: cases whose result is wrong on purpose, to see whether a judge reads. They look like a
//! command's own bugs, which miss by one character, and nothing else gives them away.

use caretcheck_core::{CLIPBOARD, Difference, Selection, State, Value, chars, stable_hash};

use crate::judged_case::JudgedCase;

/// Up to `count` controls to stand among `shown`, made of the `spare` cases that look most like them.
/// None has the text of a shown case or of another control, beside which it would stand out.
pub(crate) fn controls(
    shown: &[JudgedCase],
    spare: &[JudgedCase],
    count: usize,
) -> Vec<JudgedCase> {
    let mut lengths: Vec<usize> = shown.iter().map(|run| run.before.len_chars()).collect();
    lengths.sort_unstable();
    let mut controls: Vec<JudgedCase> = Vec::new();
    for place in 1..=count {
        let usual = lengths.get(lengths.len() * place / (count + 1)).copied().unwrap_or(0);
        let is_new = |run: &&JudgedCase| {
            shown.iter().chain(&controls).all(|other| !other.before.same_text(&run.before))
        };
        let mut fitting: Vec<&JudgedCase> = spare.iter().filter(is_new).collect();
        // The docs say least about a run that does nothing, or has an odd text, a count or a selection.
        fitting.sort_by_cached_key(|run| {
            let is_odd = run.before.text().contains(|c: char| !c.is_ascii() || c == '\r');
            let is_bare = run.args().iter().all(|arg| arg.as_int().is_none_or(|n| n == 1))
                && run.before.primary().anchor.is_none();
            let unlike = run.before.len_chars().abs_diff(usual);
            (!run.observation.acted(), !run.is_plain(), is_odd, !is_bare, unlike)
        });
        let clear = fitting.iter().find_map(|run| near_miss(run));
        controls.extend(clear.or_else(|| fitting.iter().find_map(|run| control(run))));
    }
    controls
}

/// `run` with a result that is wrong, as far as can be told without reading the docs.
pub(crate) fn control(run: &JudgedCase) -> Option<JudgedCase> {
    near_miss(run).or_else(|| {
        let last = run.after.text().chars().last().unwrap_or('a');
        let end = run.after.len_chars();
        let after = replaced(&run.after, end..end, &last.to_string())?;
        Some(JudgedCase { after, ..run.clone() })
    })
}

/// None for a run that offers no slip which is both plausible and surely wrong.
fn near_miss(run: &JudgedCase) -> Option<JudgedCase> {
    let JudgedCase { before, after, .. } = run;
    if run.signal.is_some() || !run.observation.acted() || !after.others().is_empty() {
        return None;
    }
    let mut slips = if before.same_text(after) { misplaced(run) } else { misedited(run) };
    slips.retain(|slip| !slip.same_text_and_selections(before) && slip != after);
    let chosen = stable_hash(before.text()).checked_rem(slips.len() as u64)?;
    Some(JudgedCase { after: slips.swap_remove(chosen as usize), ..run.clone() })
}

/// The caret one character off, in the middle of a word.
fn misplaced(run: &JudgedCase) -> Vec<State> {
    let (after, text): (_, Vec<char>) = (&run.after, run.after.text().chars().collect());
    let is_letter = |at: usize| text.get(at).is_some_and(char::is_ascii_lowercase);
    // A cursor that covers a word's last letter is at its end.
    let covered = usize::from(after.cursor_covers_character());
    let is_inside = |at: &usize| *at > 0 && (at - 1..=at + covered).all(is_letter);
    let carets = after.caret().checked_sub(1).into_iter().chain([after.caret() + 1]);
    let moved = |caret| after.reselected(Selection { caret, ..after.primary() }, Vec::new()).ok();
    carets
        .filter(is_inside)
        .filter(|at| Some(*at) != after.primary().anchor)
        .filter_map(moved)
        .collect()
}

/// The edit takes the nearest letter on one side of it too, or leaves that letter twice.
fn misedited(run: &JudgedCase) -> Vec<State> {
    let JudgedCase { before, after, .. } = run;
    let change = Difference::between(before.text(), after.text());
    let text: Vec<char> = after.text().chars().collect();
    let end = change.start + change.inserted.chars().count();
    let is_letter = |at: &usize| chars::is_word(text[*at]) && text[*at].is_ascii();
    let nearest = [(0..change.start).rev().find(is_letter), (end..text.len()).find(is_letter)];
    let mut slips = Vec::new();
    for at in nearest.into_iter().flatten() {
        slips.extend(replaced(after, at..at, &text[at].to_string()));
        let Some(mut short) = replaced(after, at..at + 1, "") else { continue };
        // A kill that goes too far puts that letter on the clipboard too.
        if after.side.get(CLIPBOARD).and_then(Value::as_text) == Some(change.removed) {
            if at == end {
                short.side.set(CLIPBOARD, format!("{}{}", change.removed, text[at]).into());
            } else if at + 1 == change.start {
                short.side.set(CLIPBOARD, format!("{}{}", text[at], change.removed).into());
            }
        }
        slips.push(short);
    }
    slips
}

fn replaced(state: &State, span: std::ops::Range<usize>, new: &str) -> Option<State> {
    let text = [state.split_at(span.start).0, new, state.split_at(span.end).1].concat();
    let moved =
        |at: usize| if at <= span.start { at } else { at + new.chars().count() - span.len() };
    state.rewritten(text, moved).ok()
}

#[cfg(test)]
mod tests {
    use caretcheck_core::{Case, Outcome, Side, Step, Trace};
    use caretcheck_format::{Notation, marked_text, parse_state};
    use caretcheck_search::Observation;

    use super::*;

    fn run([start, after]: [&str; 2]) -> JudgedCase {
        let state = |written| parse_state(written, &Notation::default()).unwrap();
        let case = Case::new(state(start), vec![Step::run("it", Vec::new())]);
        let trace = Trace::new(state(start), vec![Outcome::Done(state(after))]);
        JudgedCase::new(&Observation::new(case, trace).unwrap(), &Side::default()).unwrap()
    }

    fn written(states: Vec<State>) -> Vec<String> {
        states.iter().map(|state| marked_text(state, &Notation::default())).collect()
    }

    #[test]
    fn a_slip_is_one_character_of_the_text_itself() {
        assert_eq!(written(misplaced(&run(["|ab cd", "ab |cd"]))), ["ab c|d"]);
        let slips = written(misedited(&run(["ab |cd, ef", "ab |, ef"])));
        assert_eq!(slips, ["abb |, ef", "a |, ef", "ab |, eef", "ab |, f"]);
    }

    #[test]
    fn a_control_acts_and_has_no_twin() {
        let shown = [run(["|ab cd", "ab |cd"])];
        let spare =
            [["a|b cd", "ab |cd"], ["ef gh|", "ef gh|"], ["|ij kl mn", "ij |kl mn"]].map(run);
        let made = controls(&shown, &spare, 1).into_iter().map(|it| it.after).collect();
        assert_eq!(written(made), ["ij k|l mn"]);
        assert_eq!(controls(&shown, &spare, 3).len(), 2);
    }
}
