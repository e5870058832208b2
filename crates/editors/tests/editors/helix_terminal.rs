//! The driver against a Helix in tmux, on random keys. That one has its usual keys and no log: it
//! marks its selections in the text, and saves it.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use caretcheck_core::{Case, Cursor, Selection, State, Step, run_all, stable_hash};
use caretcheck_editors::Launch;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::helix::{helix, program};
use crate::support::{case, missing_program, trials};
use crate::terminal::{Terminal, missing_tmux};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_HELIX", "hx").or(missing_tmux()); random_keys_do_the_same)
}

const CASES: usize = 120;
const COMMANDS_IN_A_CASE: usize = 7;

/// A file's ending, its language and its text.
const FILES: &[(&str, Option<&str>, &str)] = &[
    ("none", None, "one (a two) three\n\n  é \"a b\". Last 19 {x}\n"),
    ("none", None, "a 字 (b a)\r\n\ta 7\r\nend\r\n"),
    ("py", Some("python"), "def f(a):\n    if a:  # a (b\n        return [a, 2]\n"),
];

/// None ends in insert mode.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "h", "l", "j", "k", "w", "b", "e", "W", "3l", "2w", "gh", "gl", "gg", "ge", "fa", "Ta", "<A-.>",
    "x", "X", "%", "C", "C", "%sa<ret>", "%S <ret>", "<A-s>", ";", "<A-;>", ",", "(", ")", "<A-)>",
    "_", "&", "v", "<esc>", "mm", "miw", "ma(", "ms[", "d", "<A-d>", "y", "p", "P", "R", "rz", "~",
    "J", "<gt>", "<lt>", "<C-a>", "<C-c>", "u", "U", ".", "n", "N", "*", "/b<ret>", "<A-o>", "]p",
    "ix<esc>", "a(y<esc>", "cq<esc>", "oz<ret>w<esc>", "A<backspace><esc>", "I<C-w><tab><esc>",
];

/// Overwrites what `p`, `n`, `.` and `<A-.>` would recall from the terminal's earlier cases.
const FIRST: &str = "y*i<esc>fa";

/// Puts `§` round each selection, then `¤` at each cursor's end, and `¶` at the primary one's.
const MARK: &str = "<esc>ms§;r¤,r¶";

fn keys_of(index: usize) -> String {
    let random = (0..COMMANDS_IN_A_CASE).map(|place| {
        COMMANDS[(stable_hash(&format!("{index} {place} keys")) >> 16) as usize % COMMANDS.len()]
    });
    [FIRST].into_iter().chain(random).collect()
}

fn as_bytes(keys: &str) -> String {
    // A bare escape would merge with the key after it.
    #[rustfmt::skip]
    let named = [
        ("<esc>", "\x1b[27u"), ("<ret>", "\r"), ("<tab>", "\t"), ("<backspace>", "\x7f"),
        ("<C-a>", "\x01"), ("<C-c>", "\x03"), ("<C-w>", "\x17"), ("<A-", "\x1b"), (">", ""),
        ("<gt", ">"), ("<lt", "<"),
    ];
    named.iter().fold(keys.to_owned(), |keys, (name, bytes)| keys.replace(name, bytes))
}

fn read_marks(marked: &str) -> State {
    let (mut text, mut marks) = (String::new(), Vec::new());
    for c in marked.chars() {
        if "§¤¶".contains(c) { marks.push((c, text.chars().count())) } else { text.push(c) }
    }
    let (mut primary, mut others) = (None, Vec::new());
    for pair in marks.chunks(2) {
        let (anchor, cursor) =
            if pair[0].0 == '§' { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        let selection = Selection::new(anchor.1, cursor.1);
        if cursor.0 == '¶' { primary = Some(selection) } else { others.push(selection) }
    }
    let state = State::with_selections(text, primary.expect(marked), others).unwrap();
    Cursor::Selecting.canonical(&state).into_owned()
}

fn in_a_terminal(folder: &Path) -> Vec<State> {
    fs::write(
        folder.join("config.toml"),
        "[editor]\ninsert-final-newline = false\nlsp.enable = false",
    )
    .unwrap();
    let terminal = Terminal(folder);
    terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", &program(), "-c", "config.toml"]);
    // If Helix ends instead, so does tmux, and this fails.
    while !terminal.tmux(&["capture-pane", "-p"]).contains("[scratch]") {
        thread::sleep(Duration::from_millis(20));
    }
    let type_case = |index: usize| {
        let (ending, _, text) = FILES[index % FILES.len()];
        fs::write(folder.join(format!("{index}.{ending}")), text).unwrap();
        let keys = keys_of(index);
        // Closing a buffer waits until it has been written.
        let save = format!(":write<ret>:buffer-close<ret>:write {index}.done<ret>");
        let typed = format!(":open {index}.{ending}<ret>{keys}{MARK}{save}");
        fs::write(folder.join("typed"), as_bytes(&typed)).unwrap();
        terminal.tmux(&["load-buffer", "typed", ";", "paste-buffer", "-r"]);
        terminal.wait_for(&format!("{index}.done"));
        read_marks(&fs::read_to_string(folder.join(format!("{index}.{ending}"))).unwrap())
    };
    (0..CASES).map(type_case).collect()
}

fn random_keys_do_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let real = in_a_terminal(folder.path());
    let mut target = helix(&Launch::default());
    for (index, real) in real.iter().enumerate() {
        let ((_, language, text), keys) = (FILES[index % FILES.len()], keys_of(index));
        let typing = case(&format!("|{text}"), [Step::Keys(keys.clone())]);
        let typing = Case { language: language.map(Into::into), ..typing };
        let trace = run_all(&mut *target, &[typing]).unwrap().remove(0).unwrap();
        let state = trace.outcomes[0].state().unwrap_or_else(|| panic!("{keys}: {trace:?}"));
        assert_eq!(*real, state.clone().with_side(Default::default()), "{keys} on {text:?}");
    }
}
