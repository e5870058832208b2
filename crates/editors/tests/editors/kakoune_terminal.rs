//! The driver against a Kakoune that runs in a terminal, on random keys.

use std::fs;
use std::path::Path;

use caretcheck_core::{Case, State, run_all, stable_hash};
use caretcheck_editors::Launch;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::kakoune::{keys, missing, open, program};
use crate::support::{case, trials};
use crate::terminal::{Terminal, missing_tmux};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing().or(missing_tmux()); random_keys_do_the_same)
}

const CASES: usize = 200;
const COMMANDS_IN_A_CASE: usize = 8;

const TEXTS: &[&str] = &[
    "one (a two) three\n\n  é \"a b\". Last {x}\n",
    "a\tb, 字a\n\t[a,\n  2]\n",
    "if (a) {\r\n  b a;\r\n}\r\n",
];

/// Each goes from normal mode to normal mode, and spaces divide its steps. None makes selections
/// that overlap, which a state cannot show.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "h", "l", "j", "k", "w", "b", "e", "W", "E", "L", "J", "x", "%", ";", ",", "<a-;>", "gl", "gi",
    "ge", "fa", "Ta", "<a-.>", "3 l", "m", "<a-i>w", "<a-a>b", "]p", "<a-s>", "C", ")", "_", "d",
    "y", "P", "R", "\"a y", "~", "rz", ">", "<lt>", "<a-j>", "u", ".", "sa<ret>", "/a<ret>", "n",
    "i x<esc>", "a(y <esc>", "c <backspace>z<ret><esc>", "o <c-r>\"<esc>", "\\ i(<esc>", "Q l Q q",
    "<space>w", "#",
];

const PLUGIN: &str = r"
    hook global InsertChar \( %{ execute-keys ')<left>' }
    define-command wrap %{ execute-keys -draft 'i*<esc>a*<esc>' }
    map global user w ':wrap<ret>'
    map global normal '#' 'fzd'
";

/// Only in the terminal. The user mapping notes the case's text, selections and clipboard.
const RECORDER: &str = r#"
    set-option global autocomplete ''
    map global user r ':record<ret>'
    define-command record %{
        echo -to-file "%val{bufname}.selections" %val{selections_char_desc}
        echo -to-file "%val{bufname}.clipboard" -- %reg{dquote}
        write
        set-register dquote
    }
    echo -to-file ready
"#;

fn steps_of(index: usize) -> Vec<&'static str> {
    let random = (0..COMMANDS_IN_A_CASE).flat_map(|place| {
        let hash = stable_hash(&format!("{index} {place} keys")) >> 16;
        COMMANDS[hash as usize % COMMANDS.len()].split(' ')
    });
    // These overwrite what `n`, `<a-.>` and `.` would recall from the terminal's earlier cases.
    ["/a<ret>", "fa", "iq<esc>"].into_iter().chain(random).collect()
}

/// As a terminal sends them. A bare escape would merge with the key after it.
fn as_bytes(keys: &str) -> String {
    let named = [
        ("<esc>", "\x1b[27u"),
        ("<ret>", "\r"),
        ("<backspace>", "\x7f"),
        ("<c-r>", "\x12"),
        ("<space>", " "),
    ];
    let keys = named.iter().fold(keys.to_owned(), |keys, (name, bytes)| keys.replace(name, bytes));
    let with_alt = |keys: String, key: char| {
        keys.replace(&format!("<a-{key}>"), &format!("\x1b[{};3u", key as u32))
    };
    ";.iasj".chars().fold(keys, with_alt).replace("<lt>", "<")
}

fn in_a_terminal(folder: &Path) -> Vec<String> {
    let mut typed = String::new();
    for index in 0..CASES {
        fs::write(folder.join(index.to_string()), TEXTS[index % TEXTS.len()]).unwrap();
        typed += &as_bytes(&format!(":edit {index}<ret>{} r", steps_of(index).concat()));
    }
    fs::write(folder.join("typed"), typed + ":echo -to-file done\r").unwrap();
    fs::write(folder.join("recorder.kak"), RECORDER).unwrap();
    let terminal = Terminal(folder);
    let (private, start) =
        (format!("XDG_RUNTIME_DIR={}", folder.display()), "source plugin.kak; source recorder.kak");
    let command = ["env", "LC_ALL=C.UTF-8", &private, &program(), "-n", "-e", start];
    terminal.tmux(&[&["new-session", "-d", "-x", "80", "-y", "24"][..], &command].concat());
    terminal.wait_for("ready");
    terminal.tmux(&["load-buffer", "typed", ";", "paste-buffer", "-r"]);
    terminal.wait_for("done");
    let seen = |index| {
        let read = |ending| fs::read_to_string(folder.join(format!("{index}{ending}"))).unwrap();
        summary(
            &read(""),
            read(".selections").split(' ').map(Into::into).collect(),
            &read(".clipboard"),
        )
    };
    (0..CASES).map(seen).collect()
}

/// The main selection comes first. A clipboard's values are joined by spaces or by newlines.
fn summary(text: &str, mut selections: Vec<String>, clipboard: &str) -> String {
    selections[1..].sort();
    format!("{text:?} {selections:?} {:?}", clipboard.replace('\n', " "))
}

/// As `%val{selections_char_desc}` has them, to which a CRLF is one character.
fn selections_of(state: &State) -> Vec<String> {
    let place = |at: usize| {
        let before = state.split_at(at).0;
        let line = before.rsplit('\n').next().unwrap().trim_end_matches('\r');
        format!("{}.{}", before.matches('\n').count() + 1, line.chars().count() + 1)
    };
    let described = state.selections().map(|it| {
        let (first, last) =
            (place(it.range().start), place(it.range().end.max(it.range().start + 1) - 1));
        if it.is_backward() { format!("{last},{first}") } else { format!("{first},{last}") }
    });
    described.collect()
}

fn random_keys_do_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = folder.path().join("plugin.kak");
    fs::write(&plugin, PLUGIN).unwrap();
    let real = in_a_terminal(folder.path());
    let typing = |index| {
        case(&format!("|{}", TEXTS[index % TEXTS.len()]), steps_of(index).into_iter().map(keys))
    };
    let cases: Vec<Case> = (0..CASES).map(typing).collect();
    let results = run_all(&mut *open(&Launch { loads: vec![plugin], ..Launch::default() }), &cases);
    let (mut wanted, mut got) = (Vec::new(), Vec::new());
    for (index, result) in results.unwrap().into_iter().enumerate() {
        let (steps, last) = (steps_of(index), result.unwrap().outcomes.pop().unwrap());
        let state = last.state().unwrap_or_else(|| panic!("{steps:?}: {last:?}"));
        let clipboard = state.side.get("clipboard").unwrap().as_text().unwrap();
        wanted.push(format!("{steps:?}: {}", real[index]));
        got.push(format!("{steps:?}: {}", summary(state.text(), selections_of(state), clipboard)));
    }
    assert_eq!(wanted, got);
}
