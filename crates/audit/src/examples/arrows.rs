//! Examples with an arrow between two states, such as `(a |b) c -> (a |b c)`.

use std::sync::LazyLock;

use caretcheck_core::{Case, Command, Selection, State, Step, Value};
use caretcheck_format::{Notation, parse_state};
use regex::Regex;

use super::{Example, SETTING, at_marker, dedented, pattern};
use crate::quote::one_line;

/// With white space on both sides, so that `a->b` is text.
static ARROW: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)(-+>|=+>|→|⇒)(?:\s|$)"));
/// In a sentence. Double quotes that follow no word are a part of the text.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    let (code, string) = (r"`([^`]*)`|`([^`']*)'", r#""([^"]*)""#);
    let arrow = r"\s+(?:-+>|=+>|→|⇒|becomes|gives)\s+";
    pattern(&format!(r"(?:{code}){arrow}(?:{code})|\b[:,]? {string}{arrow}{string}"))
});
static INTRODUCTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\s*(for )?(examples?|e\.g\.)[:,]?\s+"));
/// A comment after an example.
static NOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s+(?:;;|//|#) +([^|]*)$"));
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:with )?(?:(?:arg|count|n) ?=? ?)?(?:C-)??(nil|-?\d+|C-u(?: C-u)*)(?: \(.*\)|, .*)?$",
    )
});

/// Two states as they are written, and what stands beside them.
#[derive(Default)]
struct Pair {
    before: String,
    after: String,
    note: String,
    quote: String,
    is_loose: bool,
}

pub(super) fn read(doc: &str, command: &Command) -> Vec<Example> {
    let (mut examples, mut needs_setting) = (Vec::new(), false);
    for paragraph in cleaned(doc).split("\n\n") {
        let lines: Vec<&str> = paragraph.lines().collect();
        // Lines of prose may lead up to the examples.
        let first = lines.iter().position(|it| it.contains('|') || ARROW.is_match(it));
        let ends_prose = |line: &&str| line.trim_end().ends_with([':', '.']);
        let prose = match first {
            Some(first) => lines[..first].iter().rposition(ends_prose).map_or(0, |at| at + 1),
            None => lines.len(),
        };
        if prose > 0 {
            needs_setting = SETTING.is_match(&lines[..prose].join(" "));
        }
        let read = pairs(&lines[prose..]).into_iter().filter_map(|pair| example(&pair, command));
        examples.extend(read.map(|it| Example { is_sure: it.is_sure && !needs_setting, ..it }));
        for found in QUOTED.captures_iter(&one_line(paragraph)) {
            let sides: Vec<_> = found.iter().skip(1).flatten().collect();
            let [before, after] = [0, 1].map(|at| sides[at].as_str().replace("\\n", "\n"));
            let pair = Pair {
                before,
                after,
                quote: found[0].trim_start_matches([':', ',', ' ']).to_owned(),
                ..Pair::default()
            };
            // Its sentence may give arguments or conditions.
            let is_alone =
                !paragraph.replace(&pair.quote, "").contains(|c: char| c.is_ascii_digit())
                    && !SETTING.is_match(paragraph);
            examples.extend(
                example(&pair, command).map(|it| Example { is_sure: it.is_sure && is_alone, ..it }),
            );
        }
    }
    examples
}

/// Docstrings guard a line's indentation with a zero-width space.
pub(super) fn cleaned(doc: &str) -> String {
    doc.replace(['\u{200b}', '\r'], "")
}

fn pairs(lines: &[&str]) -> Vec<Pair> {
    let leads = |line: &&str| ARROW.find(line.trim_start()).is_some_and(|it| it.start() == 0);
    let with_arrows: Vec<&str> = lines.iter().copied().filter(|it| ARROW.is_match(it)).collect();
    match with_arrows[..] {
        _ if QUOTED.is_match(&lines.join(" ")) => Vec::new(),
        _ if lines.iter().any(leads) => one_below_another(lines, leads),
        [line] if lines.len() > 1 => {
            side_by_side(lines, line).map_or_else(|| on_one_line(line), |it| vec![it])
        }
        _ => with_arrows.into_iter().flat_map(on_one_line).collect(),
    }
}

/// Each state of a chain is the start of the next example.
fn chained(states: &[String], note: &str, quote: impl Fn(usize) -> String) -> Vec<Pair> {
    let pair = |(index, two): (usize, &[String])| Pair {
        before: two[0].clone(),
        after: two[1].clone(),
        note: note.to_owned(),
        quote: one_line(&quote(index)),
        is_loose: false,
    };
    states.windows(2).enumerate().map(pair).collect()
}

/// The text of an example, and the comment after it.
fn without_note(text: &str) -> (&str, &str) {
    let note = NOTE.captures(text).and_then(|found| found.get(0).zip(found.get(1)));
    note.map_or((text, ""), |(whole, note)| (&text[..whole.start()], note.as_str().trim()))
}

fn on_one_line(line: &str) -> Vec<Pair> {
    let line = INTRODUCTION.replace(line, "");
    let (text, note) = without_note(&line);
    let states: Vec<String> = ARROW.split(text).map(|it| it.trim().to_owned()).collect();
    let arrow = ARROW.find(text).map_or("", |it| it.as_str());
    chained(&states, note, |at| match states.len() {
        2 => line.to_string(),
        _ => states[at..=at + 1].join(arrow),
    })
}

/// Arrows that begin a line, or stand alone on one.
fn one_below_another(lines: &[&str], leads: impl Fn(&&str) -> bool) -> Vec<Pair> {
    let (mut blocks, mut written) = (vec![Vec::new()], vec![String::new()]);
    let mut arrows = Vec::new();
    for line in lines {
        let mut text = (*line).to_owned();
        if let Some(arrow) = ARROW.captures(line).and_then(|it| it.get(1)).filter(|_| leads(line)) {
            text.replace_range(arrow.range(), &" ".repeat(arrow.as_str().chars().count()));
            arrows.push(arrow.as_str());
            blocks.push(Vec::new());
            written.push(String::new());
        }
        let last = blocks.len() - 1;
        written[last] += &format!(" {text}");
        blocks[last].push(text);
    }
    // Where an arrow has a line to itself, a comment is part of the text.
    let has_notes = blocks.iter().skip(1).any(|block| !block[0].trim().is_empty());
    let mut states: Vec<String> = blocks.iter().map(|block| dedented(block)).collect();
    let mut note = String::new();
    for state in states.iter_mut().filter(|_| has_notes) {
        let (text, own) = without_note(state);
        note += own;
        *state = text.to_owned();
    }
    chained(&states, &note, |at| format!("{} {} {}", written[at], arrows[at], written[at + 1]))
}

/// Two blocks of lines, with the arrow in a gap between them. None if there is no such gap.
fn side_by_side(lines: &[&str], with_arrow: &str) -> Option<Pair> {
    let arrow = ARROW.captures(with_arrow)?.get(1)?;
    let start = with_arrow[..arrow.start()].chars().count();
    let end = start + arrow.as_str().chars().count();
    let (mut left, mut right, mut note) = (Vec::new(), Vec::new(), String::new());
    for line in lines {
        let (text, own) = without_note(line);
        note += own;
        let part = |from, len| text.chars().skip(from).take(len).collect::<String>();
        if *line != with_arrow && !part(start, end - start).trim().is_empty() {
            return None;
        }
        left.push(part(0, start));
        right.push(part(end, usize::MAX).replace("\\n", ""));
    }
    let (before, after, quote) = (dedented(&left), dedented(&right), one_line(&lines.join(" ")));
    Some(Pair { before, after, note, quote, is_loose: true })
}

fn state(written: &str) -> Option<State> {
    match written.contains('«') {
        true => parse_state(written, &Notation::default()).ok(),
        false => at_marker(written, '|'),
    }
}

fn example(pair: &Pair, command: &Command) -> Option<Example> {
    let Pair { before, after, note, .. } = pair;
    let unmarked = |text: &str| State::new(text, Selection::at(0)).ok();
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    // Without a caret, only a name in two spellings is surely an example: `two_words => TwoWords`.
    let is_respelling = letters(before).len() > 1
        && letters(before) == letters(after)
        && ![before, after].iter().any(|it| it.contains([' ', '\n', '|']));
    let start = if is_respelling { unmarked(before) } else { state(before) }?;
    let (result, has_caret) = match state(after) {
        Some(result) => (result, true),
        None if after.contains('|') => return None,
        None => (unmarked(after)?, false),
    };
    let prefix = PREFIX.captures(note).map(|found| found[1].to_owned());
    let args = match prefix.as_deref() {
        None | Some("nil") => Vec::new(),
        Some(prefix) => vec![prefix.parse().map_or(prefix.into(), Value::Int)],
    };
    let is_understood = (note.is_empty() || prefix.is_some())
        && (args.is_empty() || command.count_index() == Some(0));
    let is_sure = is_understood && (is_respelling || !may_hold_prose(&start, &result, has_caret));
    let case = |start| Case::new(start, vec![Step::run(command.name.as_str(), args.clone())]);
    let mut readings = vec![(case(start), result)];
    // Quotes around both texts may only mark them off.
    let inside = |text: &str| state(text.strip_prefix('"')?.strip_suffix('"')?);
    readings.extend(inside(before).map(case).zip(inside(after)));
    let (quote, is_loose) = (pair.quote.clone(), pair.is_loose);
    Some(Example { quote, readings, has_caret, is_loose, is_sure })
}

/// Whether the words of a sentence may have been taken for a part of one of the texts.
fn may_hold_prose(start: &State, result: &State, has_caret: bool) -> bool {
    let words = |state: &State| -> Vec<String> {
        let words = state.text().split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let (old, new) = (words(start), words(result));
    let begins_sentence =
        start.text().starts_with(char::is_uppercase) && old.first() != new.first();
    let ends_sentence = result.text().ends_with(['.', ',']) && !start.text().ends_with(['.', ',']);
    let added = new.iter().filter(|word| !old.contains(word)).count();
    begins_sentence || ends_sentence || added > if has_caret { 2 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::summary;

    #[track_caller]
    fn check(doc: &str, expected: &[&str]) {
        let examples = read(doc, &Command::undocumented("it", &["count"]));
        assert_eq!(examples.iter().map(summary).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn on_one_line_with_a_prefix_argument_in_a_comment() {
        check("Hop.\n\n  (a |b)   -> (a b|)", &["(a |b) / run it / (a b|)"]);
        check("Example: |a b => a b| ;; 2", &["|a b / run it 2 / a b|"]);
        check(
            "|a -> a| ;; with C-u\na| -> |a ;; -1",
            &["|a / run it \"C-u\" / a|", "a| / run it -1 / |a"],
        );
        check("|ab -> a|b -> ab|", &["|ab / run it / a|b", "a|b / run it / ab|"]);
        check("(a|) -> a", &["(a|) / run it / a"]);
        check("So `a|b` becomes `«ab|»`.", &["a|b / run it / «ab|»"]);
        check(r#"It turns "a|b" => "ab|"."#, &["a|b / run it / ab|"]);
        check(r#""a" "|b" -> "a |b""#, &[r#""a" "|b" / run it / "a |b""#]);
        check("red_fox => RedFox", &["|red_fox / run it / RedFox"]);
    }

    #[test]
    fn over_several_lines() {
        check("(a|\n b) ;; c\n  ->\n(a| b) ;; c", &["(a|\n b) ;; c / run it / (a| b) ;; c"]);
        check("Like this:\n     (|a) b\n  => (|a b)", &["(|a) b / run it / (|a b)"]);
        check("  (a     ->  (b\n   |b)        |a)", &["(a\n |b) / run it / (b\n |a)"]);
    }

    #[test]
    fn one_that_may_be_misread_is_not_sure() {
        check("|a -> a| ;; if enabled", &["|a / run it / a| ?"]);
        check("When `far' is non-nil:\n\n|a -> a|", &["|a / run it / a| ?"]);
        check("Turns |a -> a|", &["Turns |a / run it / a| ?"]);
        check("name -> value, or a|b|c -> d; p->x | q", &[]);
    }
}
