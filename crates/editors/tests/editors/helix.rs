//! The Helix driver, on the real program. corpus/helix has what a `.caret` file can say.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use caretcheck_core::{
    CLIPBOARD, Case, Cursor, Globs, MODE, Selection, State, Step, Target, run_all, stable_hash,
};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, missing_program, run, trials, with_setup, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_HELIX", "hx");
        random_starts_come_back_or_are_refused,
        what_helix_cannot_hold_or_take_is_named,
        refusals_and_prompts_are_told_apart,
        nothing_is_left_for_the_next_case,
        a_cursor_at_the_end_stays_there_in_every_mode,
        text_is_only_data,
        a_configuration_gives_commands_and_options,
        a_bad_configuration_is_named,
        a_build_whose_log_differs_is_refused,
    )
}

pub(crate) fn program() -> String {
    env::var("CARETCHECK_HELIX").ok().filter(|name| !name.is_empty()).unwrap_or("hx".into())
}

pub(crate) fn helix(launch: &Launch) -> Box<dyn Target> {
    driver_named("helix").unwrap().open(None, launch).unwrap()
}

fn keys(written: &str) -> Step {
    Step::Keys(written.into())
}

/// Up to four selections of any width and direction, some of which touch.
fn random_start(index: usize) -> State {
    const GRAPHEMES: &[&str] =
        &["a", "a", "b", " ", "\n", "\r\n", "\t", "é", "e\u{301}", "😀", "("];
    let random = |what: &str, place: usize, below: usize| {
        (stable_hash(&format!("{index} {what} {place}.")) >> 16) as usize % below
    };
    let (mut text, mut selections) = (String::new(), Vec::new());
    for place in 0..=random("selections", 0, 4) {
        let mut add = |what: &str, count: usize| {
            text.extend(
                (0..count).map(|n| GRAPHEMES[random(what, place * 9 + n, GRAPHEMES.len())]),
            );
            text.chars().count()
        };
        let from = add("gap", random("gap's width", place, 3));
        let to = add("selected", 1 + random("width", place, 3));
        let is_backward = random("direction", place, 3) == 0;
        selections.push(if is_backward {
            Selection::new(to, from)
        } else {
            Selection::new(from, to)
        });
    }
    let primary = selections.remove(random("primary", 0, selections.len()));
    let mut start = State::with_selections(text, primary, selections).unwrap();
    start.side.set(MODE, ["normal", "select", "insert"][random("mode", 0, 3)].into());
    start.side.set(CLIPBOARD, ["", "x", "é\r\n"][random("clipboard", 0, 3)].into());
    Cursor::Selecting.canonical(&start).into_owned()
}

fn random_starts_come_back_or_are_refused() {
    let cases: Vec<Case> =
        (0..200).map(|n| Case::new(random_start(n), vec![run("no_op")])).collect();
    let results = run_all(&mut *helix(&Launch::default()), &cases).unwrap();
    for (Case { start, .. }, result) in cases.iter().zip(results) {
        match result {
            Ok(trace) => assert_eq!(trace.outcomes[0].state(), Some(start)),
            Err(why) => assert!(why.reason.contains("face both ways"), "{start:?}: {why:?}"),
        }
    }
}

fn a_cursor_at_the_end_stays_there_in_every_mode() {
    let cases = ["normal", "select", "insert"]
        .map(|mode| with_side(case("a|", [run("no_op")]), MODE, mode));
    for result in run_all(&mut *helix(&Launch::default()), &cases).unwrap() {
        assert_eq!(result.unwrap().outcomes[0].state().map(State::caret), Some(1));
    }
}

fn what_helix_cannot_hold_or_take_is_named() {
    let in_language = |name: &str| Case { language: Some(name.into()), ..case("|a", [keys("l")]) };
    check(
        &mut *helix(&Launch::default()),
        &[
            (
                case("a\r|\n", []),
                "rejected: Helix cannot hold a marker inside a grapheme or a CRLF",
            ),
            (case("a^|b", []), "rejected: Helix cannot hold an empty selection before the end"),
            (with_side(case("|a", []), MODE, "visual"), "rejected: Helix has no mode `visual`…"),
            (in_language("klingon"), "rejected: Helix has no language `klingon`"),
            (with_setup(case("|a", []), ":nonsense"), "rejected: the setup failed: no such…"),
            (
                case("|a", [keys("<CR>")]),
                "rejected 0: Helix has no key `<CR>`; did you mean `ret`?",
            ),
            (case("|a", [keys("i<")]), "rejected 0: a `<` in `i<` has no `>`…"),
            (case("|a", [run("undo x")]), "rejected 0: `undo` takes only a count"),
            (case("|a", [run("replace xy")]), "rejected 0: the `char` of `replace` is one char…"),
            (case("|a", [run("yank 0")]), "rejected 0: Helix takes a count from 1…"),
            (case("|a", [run("yanc")]), "rejected 0: there is no command `yanc`; did you mean…"),
            (case("|a", [Step::Check("true".into())]), "rejected 0: Helix has no language for…"),
        ],
    );
}

fn refusals_and_prompts_are_told_apart() {
    let mut table = vec![
        (case("|ab", [run("select_regex x")]), "|ab signal: nothing selected"),
        (case("|ab", [run("select_regex x"), keys("l")]), "a|b"),
        (case("|ab", [keys("l"), keys(":q!<ret>")]), "crash 1: Helix died…"),
    ];
    for waiting in ["f", "g", "ms", ":", "/a", "\"", "i<C-r>", "<space>?"] {
        table.push((case("|ab", [keys(waiting)]), "blocked 0: Helix waits for more input"));
        table.push((case("|ab", [keys("l")]), "a|b"));
    }
    check(&mut *helix(&Launch::default()), &table);
}

/// Each pair is keys that leave something behind, and keys that would show it.
fn nothing_is_left_for_the_next_case() {
    let pairs = [
        ("y", "p"),
        ("\"ay", "\"ap"),
        ("<space>y", "<space>p"),
        ("ix<esc>", "."),
        ("fc", "<A-.>"),
        ("/c<ret>", "n"),
        ("\"a/c<ret>", "/b<ret>ggn"),
        ("d", "u"),
        ("ll<C-s>ge", "<C-o>"),
        ("Qd", "lQQq"),
        ("QdQ", "q"),
        ("3", "l"),
        ("\"a", "yp"),
        ("v", "l"),
        ("Z", "l"),
        ("<C-w>v", "<C-w>wl"),
        (":indent-style 2<ret>", "<gt>"),
        (":set auto-pairs false<ret>", "A("),
        (":goto 2<ret>", ":<up><ret>"),
        (":cd ..<ret>", "!ls<ret>"),
    ];
    let typing = |written| case("|a b c\nb c\n", [keys(written)]);
    let mut used = helix(&Launch::default());
    for (leaves, shows) in pairs {
        let alone = run_all(&mut *helix(&Launch::default()), &[typing(shows)]).unwrap();
        let after = run_all(&mut *used, &[typing(leaves), typing(shows)]).unwrap();
        assert_eq!(alone[0], after[1], "{shows} after {leaves}");
    }
}

fn text_is_only_data() {
    let texts = [
        "#!/usr/bin/env python\n",
        "%sh{exit} %{cursor_line}",
        "\u{feff}a",
        "a\n2025-07-01T10:00:00.000 helix_view::editor [ERROR] editor error: no\n",
        "\u{1b}]52;c;eA==\u{7}\u{1b}[c",
    ];
    let shown: Vec<_> = texts.iter().map(|text| format!("|{text}")).collect();
    let mut table: Vec<(Case, &str)> = Vec::new();
    for (text, marked) in texts.iter().zip(&shown) {
        table.push((with_side(case(marked, [run("no_op")]), CLIPBOARD, *text), marked));
    }
    // In Python, this would be a comment.
    table.push((case("#!/usr/bin/env python\n|a", [keys("o")]), "#!/usr/bin/env python\na\n|…"));
    check(&mut *helix(&Launch::default()), &table);
}

fn a_configuration_gives_commands_and_options() {
    let folder = tempfile::tempdir().unwrap();
    let config = "[keys.normal]\nD = ['extend_to_line_end', 'delete_selection']\n\
                  g.x = 'find_next_char'\nW = ':write'\n[keys.insert]\nC-l = 'move_char_right'";
    fs::write(folder.path().join("config.toml"), config).unwrap();
    let preludes = vec!["editor.auto-pairs = false".into()];
    let mut target =
        helix(&Launch { loads: vec![folder.path().into()], preludes, ..Launch::default() });
    let own = target.commands(&Globs { only_loaded: true, ..Globs::default() }).unwrap();
    let signatures: Vec<String> = own.iter().map(|command| command.signature()).collect();
    assert_eq!(signatures, ["D(count)", "gx(count, char)", "i_<C-l>()"]);
    check(
        &mut *target,
        &[
            (case("a|bc\nd", [run("D")]), "a|\nd clipboard=\"bc\""),
            (case("|abcb", [run("gx 2 b")]), "^abcb|"),
            (case("|ab", [keys("i"), run("i_<C-l>"), keys("(<esc>")]), "a(|b"),
            (case("|ab", [run("i_<C-l>")]), "rejected 0: `i_<C-l>` is bound in insert mode…"),
        ],
    );
}

#[track_caller]
fn refuses(named: Option<&str>, launch: &Launch, words: &str) {
    let opened = driver_named("helix").unwrap().open(named, launch);
    let error = opened.err().expect("an error").to_string();
    assert!(error.contains(words), "{error}");
}

fn a_bad_configuration_is_named() {
    let prelude = |text: &str| Launch { preludes: vec![text.into()], ..Launch::default() };
    refuses(None, &prelude(":set x"), "the prelude is not TOML");
    refuses(None, &prelude("editor.nonsense = 1"), "unknown field `nonsense`");
    refuses(None, &prelude("keys.normal.x = 'nonsense'"), "nonsense");
}

fn a_build_whose_log_differs_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let scripts = [
        // Without its third `v`, Helix logs no states. Without the second, it logs no messages.
        ("exec 'HX' \"${@/-vvv/-vv}\"", "its state does not show in its log"),
        ("exec 'HX' \"${@/-vvv/-v}\"", "`:echo` does not show in its log"),
        ("echo nano 7", "is not Helix"),
    ];
    for (index, (script, words)) in scripts.into_iter().enumerate() {
        let path = folder.path().join(index.to_string());
        fs::write(&path, format!("#!/bin/bash\n{}\n", script.replace("HX", &program()))).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        refuses(path.to_str(), &Launch::default(), words);
    }
    refuses(Some("no-such-helix"), &Launch::default(), "cannot find the program");
}
