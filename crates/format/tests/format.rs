use caretcheck_core::{Error, LineColumn, Selection, State, Step, Value};
use caretcheck_format::*;
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn notations() -> Vec<Notation> {
    let custom = [("caret", "n"), ("extra", "%%"), ("open", "[%"), ("close", "]")];
    let custom = Notation::default().with_markers(&custom.map(|(a, b)| (a.into(), b.into())));
    let named = ["caret", "carettest", "helix", "zed"].map(|name| Notation::named(name).unwrap());
    let exact = ["helix-exact", "zed-exact"].map(|name| Notation::named(name).unwrap());
    [named.to_vec(), vec![custom.unwrap()], exact.to_vec()].concat()
}

fn text() -> impl Strategy<Value = String> {
    let pieces = "a;n; ;\n;\n;\r;\t;\0;\\;\";|;¦;«;»;ˇ;•;\r\n;#;[;];(;);%;<p>;<m>;<;p>;>;\u{301};👩\u{200d}🚀;\u{a0};\u{feff};u{";
    let piece = prop_oneof![
        9 => prop::sample::select(pieces.split(';').map(String::from).collect::<Vec<_>>()),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

fn value() -> impl Strategy<Value = Value> {
    prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(|n| Value::Int(n.into())),
        text().prop_map(Value::Text),
        prop::sample::select(vec!["true", "visual-line", "12"]).prop_map(Value::from),
    ]
}

fn state() -> impl Strategy<Value = State> {
    let ends = prop::collection::vec((0..99usize, prop::option::of(0..99usize)), 1..4);
    let side = prop_oneof![value(), prop::collection::vec(value(), 0..3).prop_map(Value::List)];
    (text(), ends, prop::option::of(side)).prop_map(|(text, ends, side)| {
        let places = text.chars().count() + 1;
        let mut all: Vec<_> = ends
            .into_iter()
            .map(|(caret, anchor)| Selection { caret, anchor }.map(|p| p % places))
            .collect();
        let state = State::with_selections(text, all.remove(0), all).unwrap();
        state.with_side(side.into_iter().map(|value| ("key", value)).collect())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_test_prints_and_parses_back(
        start in state(), end in state(), name in text(), arg in value(),
        notation in prop::sample::select(notations()),
    ) {
        let actions = vec![
            Action::Start(start.clone()),
            Action::Step(Step::run(name, vec![arg])),
            Action::Expect(Expectation::Not(start.clone())),
            Action::Expect(Expectation::State(end.clone())),
            Action::Expect(Expectation::Text(end.text().into())),
            Action::Start(end),
            Action::Expect(Expectation::Assert("a\n\n  b ".into())),
        ];
        let settings = Settings { notation: Some(notation.clone()), ..Settings::default() };
        let printed = print_test(&Test::new("t".into(), settings, actions.clone()), &Notation::default());
        let suite = parse(&printed).map_err(|errors| TestCaseError::fail(format!("{printed}{errors:?}")))?;
        prop_assert_eq!(suite.tests[0].actions().cloned().collect::<Vec<_>>(), actions, "{}", printed);
        prop_assert_eq!(format(&printed).unwrap(), printed);
        let read = parse_state(&marked_text(&start, &notation), &notation).unwrap();
        prop_assert!(read.same_text_and_selections(&start));
    }

    #[test]
    fn any_lines_give_errors_or_a_stable_layout(
        lines in prop::collection::vec((prop::sample::select(vec![
            "test t", "\"|a\"", "RUN  x", "unchanged", "# c", "", "> ", "\"", "cases x", "\"|\" -> ", "not ",
            "with k ", "eval ", "... ", "markers caret=", "motion ", "note k ", "target ",
        ]), prop::option::weighted(0.2, text())), 0..9),
    ) {
        let lines: String = lines.iter().map(|(a, b)| format!("{a}{}\n", b.as_deref().unwrap_or(""))).collect();
        let source = format!("test t\n\"|\"\nrun x\n{lines}");
        match format(&source) {
            Ok(once) => prop_assert_eq!(format(&once).unwrap(), once),
            Err(errors) => {
                let shown = Error::in_file("f".as_ref(), &source, &errors).to_string();
                prop_assert_eq!(shown.lines().filter(|line| line.ends_with('^')).count(), errors.len());
            }
        }
    }
}

#[test]
fn the_printer_picks_the_most_readable_form() {
    let check = |marked: &str, expected: &[&str]| {
        let state = parse_state(marked, &Notation::default()).unwrap();
        assert_eq!(state_lines(&state, &Notation::default()), expected);
    };
    check("a|b", &[r#""a|b""#]);
    check("a\"\n\n|b\n", &["> a\"", ">", "> |b", ">"]);
    check("a \n|b", &[r#""a \n""#, r#""|b""#]);
    check("a\\|\n|", &[r#""a\|\n""#, r#""|""#]);
    check("|a\r\n", &[r#""|a\r\n""#]);
    check("e\u{301}|\u{202e}", &[r#""e\u{301}|\u{202e}""#]);
}

#[test]
fn text_never_joins_a_marker_beside_it() {
    for notation in notations() {
        let pieces = ["", "#", "[", "#[", "#(", "|", "]", "|]", "]#", "%", "[%", "<p", ">", "\\"];
        for (left, right) in pieces.iter().flat_map(|a| pieces.iter().map(move |b| (a, b))) {
            let (text, middle) = (format!("{left}{right}"), left.len());
            let ends = [None, Some(0), Some(text.len())];
            for anchor in ends {
                let state = State::new(&*text, Selection { caret: middle, anchor }).unwrap();
                let marked = marked_text(&state, &notation);
                assert_eq!(parse_state(&marked, &notation), Ok(state), "{marked}");
            }
        }
    }
}

#[test]
fn the_notations_agree() {
    let written = ["a«|bc»d¦", "a<p>bc<m>d<p+>", "a#[|bc]#d#(|)#", "a«ˇbc»dˇ", "a[%nbc]d%%"];
    let expected =
        State::with_selections("abcd", Selection::new(3, 1), vec![Selection::at(4)]).unwrap();
    for (marked, notation) in written.into_iter().zip(notations()) {
        assert_eq!(parse_state(marked, &notation).unwrap(), expected);
        assert_eq!(marked_text(&expected, &notation), marked);
    }
}

#[test]
fn each_mistake_is_named_where_it_is() {
    for (body, line, column, marked, words) in [
        ("“|a”", 2, 1, "“|a”", "curly quotes"),
        ("\"|a\"\nrun f “x”", 3, 7, "“x”", "curly quotes"),
        ("\"ab\"", 2, 2, "ab", "no caret"),
        ("\"|a|\"", 2, 4, "|", "write `\\|`"),
        ("\"|a\"\n\"a|\"", 3, 3, "|", "two states in a row"),
        ("\"|a\"\n\n\"a|\"", 4, 1, "\"a|\"", "two states in a row"),
        ("\"|a\"\n rnu f", 3, 2, "rnu", "did you mean `run`"),
        ("\"|a\"\nrun f", 3, 1, "run f", "expects nothing"),
        ("\"|a\"\nrun f\nunchanged\nrun f", 5, 1, "run f", "nothing is expected after"),
        ("\"|a\"\nunchanged", 3, 1, "unchanged", "nothing has run"),
        ("> é|  ", 2, 5, "  ", "white space"),
        (">|a", 2, 2, "|a", "space after"),
        ("\"«a|\"", 2, 2, "«", "never closed"),
        ("\"«a|b»\"", 2, 4, "|", "at one end"),
        ("\"|a", 2, 1, "\"|a", "never closed"),
        ("\"|\\q\"", 2, 3, "\\q", "no escape"),
        ("\"|\\u{d800}\"", 2, 3, "\\u{d800}", "hexadecimal"),
        ("\"|\"\nrun f x", 3, 7, "x", "an argument is"),
        ("\"|\"\nrun f 99999999999999999999", 3, 7, "99999999999999999999", "64 bits"),
        ("\"|\"\nrun f\ntext \"a|\"", 4, 8, "|", "no markers"),
        ("\"|\"\nskip \"late\"", 3, 1, "skip \"late\"", "above its first state"),
        ("motion \"<p0>a\"\nrun f", 2, 9, "<p0>a", "`<p1>`"),
        ("motion \"<p0><p1>\"", 1, 1, "test t", "no step"),
        ("notation helx", 2, 1, "notation helx", "did you mean `helix`"),
        ("markers caret=\"«\"", 2, 1, "markers caret=\"«\"", "told apart"),
        ("\"|\"\nsave after", 3, 1, "save after", "could not use"),
        ("run f", 2, 1, "run f", "starts with a state"),
    ] {
        let errors = parse(&format!("test t\n{body}\n")).unwrap_err();
        assert_eq!(errors[0].span, LineColumn { line, column }.span(marked), "{body}: {errors:?}");
        assert!(errors[0].message.contains(words), "{body}: {errors:?}");
    }
}

#[test]
fn every_test_and_row_reports_its_error() {
    let errors =
        parse("test a\n\"x\"\ntest b\nrnu\ncases f\n\"|\" -> nope\n\"|\" -> ?\n\"\" -> ?\n")
            .unwrap_err();
    assert_eq!(errors.iter().map(|error| error.span.start.line).collect::<Vec<_>>(), [2, 4, 6, 8]);
}

#[test]
fn fmt_keeps_comments_and_line_ends() {
    let messy = "# top\nTARGET  std\n # about A\nTest A\n\"|a\"   # here\n# why\n\tRun  f   2\n\n\n > a|\n > \n\
                 cases f\nmarkers caret = \"^\"\n\"^\"->UNCHANGED\n\"東^\" -> \"^\" # row\n\n";
    let tidy = "# top\ntarget std\n\n# about A\ntest A\n  \"|a\"  # here\n  # why\n  run f 2\n\n  > a|\n  >\n\n\
                cases f\n  markers caret=\"^\"\n  \"^\"   -> unchanged\n  \"東^\" -> \"^\"  # row\n";
    assert_eq!(format(messy).unwrap(), tidy);
    assert_eq!(format(&messy.replace('\n', "\r\n")).unwrap(), tidy.replace('\n', "\r\n"));
}

#[test]
fn the_exact_notations_read_text_as_their_editors_do() {
    for (name, written, meant) in [
        ("helix", "a#[\n|]#\nb", "a«\n|»\nb"),
        ("helix-exact", "a#[\n|]#\nb", "a«\n|»b"),
        ("helix-exact", "é#[|\r\n]#\r\n\r\n#(b\n|)#\n#(c|)#", "é«|\r\n»\r\n«b\n¦»«c¦»"),
        ("helix-exact", "#[\r\n|]#\n", "«\r\n|»\n"),
        ("helix-exact", "#[a|]#\n\n", "«a|»\n\n"),
        ("helix-exact", "\n#[\n|]##(\n|)#", "\n«\n|»«\n¦»"),
        ("zed", "a•ˇ", "a•|"),
        ("zed-exact", "a•ˇ\\u{2022}", "a |•"),
    ] {
        let read =
            |text, name| caretcheck_format::parse_state(text, &Notation::named(name).unwrap());
        assert_eq!(read(written, name).unwrap(), read(meant, "caret").unwrap(), "{written:?}");
    }
    let suite = parse("notation helix-exact\ntest t\n> a#[\n> |]#\n> b\nrun f\nunchanged").unwrap();
    let Some(Action::Start(start)) = suite.tests[0].actions().next() else { panic!("no start") };
    assert_eq!(start.text(), "a\nb");
}
