use caretcheck_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_segmentation::UnicodeSegmentation;

/// The buffer's rules, on a vector of chars.
#[derive(Clone, Debug)]
struct Model {
    text: Vec<char>,
    selections: Vec<Selection>,
}

impl Model {
    fn insert(&mut self, at: usize, text: &str) {
        for (offset, c) in text.chars().enumerate() {
            self.text.insert(at + offset, c);
            self.shift(|p| if p > at { p + 1 } else { p });
        }
    }

    fn delete(&mut self, start: usize, end: usize) {
        for _ in start..end {
            self.text.remove(start);
            self.shift(|p| if p > start { p - 1 } else { p });
        }
    }

    fn shift(&mut self, moved: impl Fn(usize) -> usize) {
        self.selections.iter_mut().for_each(|s| *s = s.map(&moved));
    }

    fn state(&self) -> State {
        let text: String = self.text.iter().collect();
        State::with_selections(text, self.selections[0], self.selections[1..].to_vec()).unwrap()
    }
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(usize, String),
    Delete(usize, usize),
    Undo,
    Redo,
}

fn text(longest: usize) -> impl Strategy<Value = String> {
    let pieces =
        ["a", " ", "\n", "\r\n", "\r", "é", "e\u{301}", "👩\u{200d}🚀", "🇳", "\u{2028}", "\u{c}"];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..longest)
        .prop_map(|p| p.concat())
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        (0..99usize, text(4)).prop_map(|(at, text)| Edit::Insert(at, text)),
        (0..99usize, 0..99usize).prop_map(|(a, b)| Edit::Delete(a, b)),
        Just(Edit::Undo),
        Just(Edit::Redo),
    ]
}

fn model(text: &str, ends: &[(usize, Option<usize>)]) -> Model {
    let text: Vec<char> = text.chars().collect();
    let selection = |&(caret, anchor)| Selection { caret, anchor }.map(|p| p % (text.len() + 1));
    let mut model = Model { selections: ends.iter().map(selection).collect(), text };
    model.selections = model.state().selections().collect();
    model
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn selections_follow_edits(
        start in text(12),
        ends in prop::collection::vec((0..99usize, prop::option::of(0..99usize)), 1..4),
        edits in prop::collection::vec(edit(), 0..8),
    ) {
        let mut model = model(&start, &ends);
        let mut buffer = Buffer::new(&model.state());
        for edit in edits {
            let places = model.text.len() + 1;
            match edit {
                Edit::Insert(at, text) => {
                    model.insert(at % places, &text);
                    buffer.insert(at % places, &text);
                }
                Edit::Delete(a, b) => {
                    let range = Selection::new(a % places, b % places).range();
                    model.delete(range.start, range.end);
                    buffer.delete(range);
                }
                Edit::Undo | Edit::Redo => {}
            }
            prop_assert_eq!(buffer.state(), model.state());
        }
    }

    #[test]
    fn undo_and_redo_walk_the_history(
        start in text(12), caret in 0..99usize, edits in prop::collection::vec(edit(), 0..12),
    ) {
        let mut model = model(&start, &[(caret, None)]);
        let mut buffer = Buffer::new(&model.state());
        let (mut past, mut future) = (Vec::new(), Vec::new());
        for edit in edits {
            let (earlier, places) = (model.clone(), model.text.len() + 1);
            buffer.for_each_selection(|buffer| {
                match &edit {
                    Edit::Insert(at, text) => {
                        model.insert(at % places, text);
                        buffer.insert(at % places, text);
                    }
                    Edit::Delete(at, _) => {
                        model.delete(at % places, places - 1);
                        buffer.delete(at % places..places - 1);
                    }
                    Edit::Undo | Edit::Redo => {
                        let (from, to, moved) = match edit {
                            Edit::Undo => (&mut past, &mut future, buffer.undo()),
                            _ => (&mut future, &mut past, buffer.redo()),
                        };
                        prop_assert_eq!(moved, !from.is_empty());
                        if let Some(other) = from.pop() {
                            to.push(std::mem::replace(&mut model, other));
                        }
                        return Ok(());
                    }
                }
                if model.text != earlier.text {
                    past.push(earlier.clone());
                    future.clear();
                }
                Ok(())
            })?;
            prop_assert_eq!(buffer.state(), model.state());
        }
    }

    #[test]
    fn navigation_agrees_with_a_string(text in prop_oneof![text(30), text(500)], at in 0..2000usize) {
        let chars: Vec<char> = text.chars().collect();
        let at = at % (chars.len() + 1);
        let buffer = Buffer::new(&State::new(&*text, Selection::at(0)).unwrap());
        let mut boundaries = vec![0];
        for grapheme in text.graphemes(true) {
            boundaries.push(boundaries.last().unwrap() + grapheme.chars().count());
        }
        let next = boundaries.iter().find(|b| **b > at).copied();
        prop_assert_eq!(buffer.next_grapheme(at), next.unwrap_or(chars.len()));
        prop_assert_eq!(buffer.prev_grapheme(at), *boundaries.iter().rfind(|b| **b < at).unwrap_or(&0));
        let start = chars[..at].iter().rposition(|c| *c == '\n').map_or(0, |i| i + 1);
        let end = (at..chars.len()).find(|i| chars[*i] == '\n');
        let end = end.map_or(chars.len(), |i| if i > 0 && chars[i - 1] == '\r' { i - 1 } else { i });
        prop_assert_eq!((buffer.line_start(at), buffer.line_end(at)), (start, end));
    }
}

#[test]
fn only_lf_and_crlf_end_a_line() {
    let state = State::new("a\rb\u{b}c\u{c}d\u{85}e\u{2028}f\r\ng\nh", Selection::at(0)).unwrap();
    assert_eq!(Buffer::new(&state).len_lines(), 3);
}

#[test]
fn carets_that_meet_are_merged_and_one_undo_restores_them() {
    let start = State::with_selections("ab", Selection::at(1), vec![Selection::at(2)]).unwrap();
    let mut buffer = Buffer::new(&start);
    let backspace = |buffer: &mut Buffer| {
        buffer.delete(buffer.caret() - 1..buffer.caret());
        Ok::<_, ()>(())
    };
    buffer.for_each_selection(backspace).unwrap();
    assert_eq!(buffer.state(), State::new("", Selection::at(0)).unwrap());
    buffer.for_each_selection(|buffer| buffer.undo().then_some(()).ok_or(())).unwrap();
    assert_eq!(buffer.state(), start);
}

#[test]
fn a_panic_costs_one_case() {
    let mut target = RustTarget::<Buffer>::default();
    target.add(Command::new("right", &["count"], "").unwrap(), |buffer, args| {
        buffer.set_caret(buffer.caret() + args[0].as_int().unwrap() as usize);
        Ok(())
    });
    let case = |caret| {
        Case::new(State::new("a", Selection::at(caret)).unwrap(), vec![Step::run("right", vec![])])
    };
    let traces = run_all(&mut target, &[case(1), case(0)]).unwrap();
    let outcome = |i: usize| traces[i].as_ref().unwrap().outcomes[0].clone();
    assert!(matches!(outcome(0), Outcome::Crash(why) if why.contains("position 2 is outside")));
    assert_eq!(outcome(1).state().unwrap().caret(), 1);
}

#[test]
fn tags_are_read_and_misspelt_ones_refused() {
    let doc = "Wrap.\n@param pair [\"(\", \"]\"] the opener\n@param n -1..3\n@ensures true\n@see x";
    let command = Command::new("wrap", &["pair", "n", "count"], doc).unwrap();
    let domains: Vec<_> =
        command.params.iter().map(|p| p.domain.clone().unwrap().to_string()).collect();
    assert_eq!(domains, ["[\"(\", \"]\"]", "-1..=2", "count"]);
    assert_eq!((&*command.doc, &*command.ensures[0]), ("Wrap.\n@see x", "true"));
    let error = |doc| Command::new("f", &["n"], doc).unwrap_err().to_string();
    assert_eq!(Command::new("wrap", &[], "/// @ensures true").unwrap().ensures, ["true"]);
    assert!(error("@ensure true").contains("did you mean `ensures`"));
    assert!(error("@param m bool").contains("no parameter `m`"));
    assert!(error("@param n 5..=1").contains("names no values"));
}

#[test]
fn an_exact_name_wins_over_a_pattern() {
    let names = ["*", "di[", "diw", "w"];
    assert_eq!(Globs::only("*").pick(&names).unwrap(), ["*"]);
    assert_eq!(Globs::only("di[").pick(&names).unwrap(), ["di["]);
    assert_eq!(Globs::only("?i[*").pick(&names).unwrap(), ["di["]);
    let globs = Globs::new(vec!["d*".into()], vec!["di[".into()]);
    assert_eq!(globs.pick(&names).unwrap(), ["diw"]);
}
