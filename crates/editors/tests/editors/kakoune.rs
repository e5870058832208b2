//! The driver against a real Kakoune: states, its own keys, faults, and what cases must not share.

use std::collections::BTreeMap;
use std::time::Duration;

use caretcheck_core::{Case, Globs, Selection, State, Step, Target, Value, run_all};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, run, trials, with_setup, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing();
        keys_and_commands_act_on_selections,
        several_selections_fill_registers,
        states_that_it_cannot_hold_are_refused_by_name,
        wrong_steps_are_rejected_and_never_typed,
        refusals_prompts_and_crashes_are_told_apart,
        a_death_or_a_hang_costs_one_case,
        nothing_is_left_for_the_next_case,
        a_refilled_buffer_acts_like_a_new_one,
        the_manual_documents_each_key,
        a_language_brings_its_indentation,
    )
}

pub(crate) fn program() -> String {
    std::env::var("CARETCHECK_KAK").ok().filter(|it| !it.is_empty()).unwrap_or("kak".into())
}

pub(crate) fn missing() -> Option<String> {
    std::process::Command::new(program()).arg("-version").output().is_err().then(program)
}

pub(crate) fn open(launch: &Launch) -> Box<dyn Target> {
    driver_named("kak").unwrap().open(None, launch).unwrap()
}

pub(crate) fn keys(keys: &str) -> Step {
    Step::Keys(keys.into())
}

pub(crate) fn eval(code: &str) -> Step {
    Step::Eval(code.into())
}

fn keys_and_commands_act_on_selections() {
    let is_two = || Step::Check("execute-keys <a-k>two<ret>".into());
    check(
        &mut *open(&Launch::default()),
        &[
            (case("|one two\n", [run("w")]), "^one |two\n"),
            (case("é😀 |b\n", [run("b")]), "é|😀 ^b\n"),
            (case("|a.b.c.\n", [run("f 2 .")]), "^a.b.|c.\n"),
            (case("(a |b)\n", [run("<a-i>b"), run("d")]), "(|)\n clipboard=\"a b\""),
            (case("|a\n", [run(">"), run("<")]), "|a\n"),
            (case("|a\nb\nc\n", [run("g 2"), run("Gj")]), "a\n^b\nc|\n"),
            (case("|a\n", [run("i"), keys("<lt>\"\\ ")]), "<\"\\ |a\n mode=\"insert\""),
            (with_side(case("a|b\n", [run("i_<backspace>")]), "mode", "insert"), "|b\n"),
            (with_side(case("|a\n", [run("p")]), "clipboard", "'%{"), "a^'%{|\n"),
            // Reading the state between steps disturbs no count, insertion, undo group or macro.
            (case("|abcd\n", [keys("3"), keys("l")]), "abc|d\n"),
            (case("|a\n", [keys("ix"), keys("y<esc>"), keys("."), keys("u;")]), "xy|a\n"),
            (
                case("|abc\n", [keys("Q"), keys("l"), keys("Qq")]),
                "ab|c\n registers=[[\"@\", \"l\"]]",
            ),
            (case("a|\r\nb\r\n", [keys("ox<esc>l")]), "a\r\nx\r\n|b\r\n"),
            (case("|a\r\nb\n", [keys("ld")]), "a|\nb\n clipboard=\"\\r\""),
            (case("|\u{feff}a\n", [keys("l")]), "\u{feff}|a\n"),
            (case("^e\u{301}|\n", [keys(";")]), "e|\u{301}\n"),
            (with_setup(case("|a\n", [run(">")]), "set buffer indentwidth 1"), " |a\n"),
            (case("^one two|\n", [is_two(), keys("<a-;>")]), "|one two^\n"),
            (case("^one|\n", [is_two()]), "^one|\n signal: no selections remaining"),
        ],
    );
}

fn several_selections_fill_registers() {
    let list = |texts: &[&str]| Value::List(texts.iter().map(|it| (*it).into()).collect());
    let others = vec![Selection::new(3, 0), Selection::at(8)];
    let mut start = State::with_selections("one two 3\n", Selection::new(4, 7), others).unwrap();
    start.side.set("registers", Value::List(vec![list(&["a", "x", "yy", "z"])]));
    let cases = [Case::new(start.clone(), vec![keys("yZ"), keys("\"aR"), keys("uz")])];
    let trace = run_all(&mut *open(&Launch::default()), &cases).unwrap().remove(0).unwrap();
    assert!(trace.before(1).same_text_and_selections(&start));
    assert_eq!(trace.before(1).side.get("clipboard"), Some(&"one\ntwo\n3".into()));
    let Some(Value::List(registers)) = trace.before(1).side.get("registers") else { panic!() };
    assert_eq!(registers[..2], [list(&["\"", "one", "two", "3"]), list(&["a", "x", "yy", "z"])]);
    assert!(registers[2].to_string().starts_with(r#"["^", "text@"#), "{}", registers[2]);
    let others = vec![Selection::at(0), Selection::at(5)];
    let replaced = State::with_selections("x yy z\n", Selection::new(2, 4), others).unwrap();
    assert!(trace.before(2).same_text_and_selections(&replaced), "{:?}", trace.before(2));
    assert_eq!(trace.before(3).text(), start.text());
}

fn states_that_it_cannot_hold_are_refused_by_name() {
    let registers = Value::List(vec![Value::List(vec!["%".into(), "x".into()])]);
    check(
        &mut *open(&Launch::default()),
        &[
            (case("|a", []), "rejected: Kakoune cannot hold a text without a final newline…"),
            (case("a\n|", []), "rejected: Kakoune cannot hold a caret after the final newline"),
            (case("^|a\n", []), "rejected: Kakoune cannot hold an empty selection"),
            (case("a\r|\n", []), "rejected: Kakoune cannot hold a marker inside a CRLF"),
            (with_side(case("|a\n", []), "mode", "visual"), "rejected: Kakoune cannot start in…"),
            (
                with_side(case("|a\n", []), "registers", registers),
                "rejected: Kakoune cannot hold [\"%\"…",
            ),
            (with_setup(case("|a\n", []), "fail no"), "rejected: setting up failed: no"),
            (case("|a^\n", []), "|a\n"),
        ],
    );
}

fn wrong_steps_are_rejected_and_never_typed() {
    check(
        &mut *open(&Launch::default()),
        &[
            (case("|a\n", [keys("l"), keys("<Esc>")]), "rejected 1: Kakoune has no key `<Esc>`…"),
            (case("|a\n", [keys("<c-c>")]), "rejected 0: `<c-c>` interrupts Kakoune…"),
            (case("|a\n", [run("<a-i>ww")]), "rejected 0: there is no command `<a-i>ww`; did you…"),
            (case("|a\n", [run(":nothing")]), "rejected 0: there is no command `:nothing`…"),
            (case("|a\n", [run(":buffer")]), "rejected 0: `:buffer` takes other arguments"),
            (case("|a\n", [run("w d")]), "rejected 0: `w` takes only a count"),
            (case("|a\n", [run("f ad")]), "rejected 0: `f` takes a count, then one character"),
            (case("|a\n", [run("w 0")]), "rejected 0: Kakoune takes a count from 1…"),
            (case("|a\n", [run("i"), run("w")]), "rejected 1: `w` is a command of normal mode"),
            // Were the argument typed here, it would start a command line.
            (
                case("|a\n", [run("i_<c-v> :"), keys("kill!<ret>")]),
                "rejected 0: `i_<c-v>` is a command of insert mode",
            ),
            // `a` is not typed once `<a-z>` has refused.
            (case("|a\n", [run("<a-z>a")]), "|a\n signal: register '^' does not contain…"),
        ],
    );
}

fn refusals_prompts_and_crashes_are_told_apart() {
    let hook = |code: &str| format!("hook window InsertChar x %{{ {code} }}");
    check(
        &mut *open(&Launch::default()),
        &[
            (case("|ab\n", [keys("fzl")]), "a|b\n signal: no selections remaining"),
            (case("|a\n", [eval("fail not now")]), "|a\n signal: not now"),
            (case("|a\n", [keys(":slip<ret>")]), "|a\n signal: no such command"),
            (
                case("|a\n", [eval("try slip catch slop")]),
                "crash 0: no such command, in `slop` from `try`",
            ),
            (
                with_setup(case("|a\n", [keys("ix<esc>")]), &hook("slip")),
                "crash 0: no such command, in `slip` from the hook InsertChar",
            ),
            (with_setup(case("|a\n", [keys("ix<esc>")]), &hook("fail no")), "x|a\n signal: no"),
            (case("|a\n", [run("f"), keys("a")]), "blocked 0: Kakoune waits for a key"),
            (case("|a\n", [keys("i<a-;>")]), "blocked 0: Kakoune waits for a key"),
            (case("|a\n", [keys("s")]), "blocked 0: Kakoune waits at a prompt"),
            (
                case("|a\n", [keys("i<a-;>fz")]),
                "|a\n mode=\"insert\" signal: no selections remaining",
            ),
            (
                case("|é\n", [eval("select 1.2,1.2")]),
                "crash 0: a selection ends inside a character…",
            ),
        ],
    );
}

fn a_death_or_a_hang_costs_one_case() {
    // This is how Kakoune tells of a failed assertion, which Debian's build checks for.
    let assertion = "nop %sh{ xmessage -buttons quit:0 'assert failed \"x\"\npid: 1' }; kill!";
    let ordinary = || (case("|ab\n", [run("l")]), "a|b\n");
    check(
        &mut *open(&Launch { timeout: Some(Duration::from_secs(1)), ..Launch::default() }),
        &[
            ordinary(),
            (case("|a\n", [run("l"), keys(":q!<ret>")]), "crash 1: Kakoune died…"),
            ordinary(),
            (
                case("|a\n", [eval("nop %sh{ kill -SEGV $kak_client_pid }")]),
                "crash 0: Kakoune stopped: Received SIGSEGV",
            ),
            (case("|a\n", [eval(assertion)]), "crash 0: Kakoune stopped: assert failed \"x\""),
            (case("|a\n", [eval("nop %sh{ sleep 100 }")]), "hang 0: …"),
            ordinary(),
        ],
    );
}

fn nothing_is_left_for_the_next_case() {
    #[rustfmt::skip]
    let spoilers = [
        "3", "\"a", "\\", "f", "i", "ix<a-;>", "s", "ix<esc>", "y", "\"ay", "Z", "Ql", "QlQ", "<c-s>ge",
        "d", ":exec l<ret>", ":w<ret>",
    ];
    let probes = ["l", "d", ".", "p", "\"ap", "z", "q", "Q", "<c-o>", "u", "i<c-r>%<esc>"];
    let mut pairs: Vec<_> =
        probes.iter().flat_map(|it| spoilers.map(|spoiler| (spoiler, *it))).collect();
    pairs.extend([
        ("fe", "<a-.>"),
        ("*", "n"),
        ("/e<ret>", "/<esc>n"),
        ("/e<ret>", "/<up><ret>"),
        ("/e<ret>", ":exec l<ret>n"),
        ("|rev<ret>", "%|<ret>"),
        (":exec l<ret>", ":<ret>"),
        (":edit -scratch b<ret>ga", ":buffer b<ret>"),
        (":db!<ret>", "l"),
        (":edit -fifo /dev/null text<ret>", "l"),
        (":cd ..<ret>", "l"),
        (":set global indentwidth 1<ret>", ">"),
        (":map global normal l h<ret>", "l"),
        (":hook global InsertChar y 'exec z'<ret>", "iy<esc>"),
        (":def mine nop<ret>", ":mine<ret>"),
    ]);
    let typing = |it: &str| case("o|ne three\n", [keys(it)]);
    let (mut target, mut alone) = (open(&Launch::default()), BTreeMap::new());
    let cases: Vec<Case> =
        pairs.iter().flat_map(|(spoiler, probe)| [typing(spoiler), typing(probe)]).collect();
    for ((spoiler, probe), results) in
        pairs.iter().zip(run_all(&mut *target, &cases).unwrap().chunks(2))
    {
        let run_alone = || run_all(&mut *open(&Launch::default()), &[typing(probe)]).unwrap();
        assert_eq!(
            results[1..],
            *alone.entry(probe).or_insert_with(run_alone),
            "{probe} after {spoiler}"
        );
    }
}

/// A `keys` step, even an empty one, makes a case open its own buffer.
fn a_refilled_buffer_acts_like_a_new_one() {
    let mut target = open(&Launch::default());
    let mut cases = Vec::new();
    for command in target.commands(&Globs::default()).unwrap() {
        let argument =
            |name: &str| if matches!(name, "count" | "line") { 2.into() } else { "a".into() };
        let step =
            Step::run(&*command.name, command.params.iter().map(|it| argument(&it.name)).collect());
        for text in
            ["\ta (é, ^a|)\n\n  b a\n", "|\n"].into_iter().filter(|_| command.name != "<a-.>")
        {
            let case = with_side(case(text, [step.clone()]), "clipboard", "x");
            cases.push(with_side(case, "mode", &*command.modes[0]));
        }
    }
    let refilled = run_all(&mut *target, &cases).unwrap();
    cases.iter_mut().for_each(|case| case.steps.push(keys("")));
    for ((case, refilled), opened) in
        cases.iter().zip(refilled).zip(run_all(&mut *target, &cases).unwrap())
    {
        assert_eq!(refilled.unwrap().outcomes[0], opened.unwrap().outcomes[0], "{case:?}");
    }
}

fn the_manual_documents_each_key() {
    let commands = open(&Launch::default()).commands(&Globs::default()).unwrap();
    let named = |name: &str| commands.iter().find(|it| it.name == name);
    assert!(commands.len() > 250 && commands.iter().all(|it| !it.doc.is_empty()));
    for (name, words) in [
        ("<a-w>", "WORD"),
        ("W", "Shift"),
        ("gh", "line begin"),
        ("<a-i>b", "parenthesis"),
        ("*", "search pattern"),
        ("<lt>", "unindent"),
        ("i_<del>", "under cursors"),
    ] {
        assert!(named(name).unwrap().doc.contains(words), "{name}");
    }
    assert_eq!(named("<a-f>").unwrap().signature(), "<a-f>(count, char)");
    for left_out in ["|", "!", "$", "gf", "<c-d>"] {
        assert!(named(left_out).is_none(), "{left_out}");
    }
}

fn a_language_brings_its_indentation() {
    let within = |language: &str, case| Case { language: Some(language.into()), ..case };
    let opening = || case("|if a:\n", [keys("ob<esc>")]);
    let mut target = open(&Launch::default());
    check(
        &mut *target,
        &[
            (within("py", opening()), "if a:\n    b|\n"),
            (within("py", case("|a\n", [run(":comment-line")])), "# |a\n"),
            (opening(), "if a:\nb|\n"),
            (within("nothing", opening()), "rejected: Kakoune has no filetype `nothing`"),
        ],
    );
    let trace = run_all(&mut *target, &[within("c", case("|a\n", []))]).unwrap().remove(0).unwrap();
    assert!(trace.start.syntax().is_balanced("/* ( */ // [\n"));
    assert_eq!(target.take_events(), []);
}
