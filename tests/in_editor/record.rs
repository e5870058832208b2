//! Recording a test and opening a test's start, typed into each editor in a real terminal.

use pretty_assertions::assert_eq;
use serde_json::json;

use super::{emacs_package, environment, install_plugin};
use crate::support::{Project, editor, evil_folder};
use crate::terminal::{Terminal, soon};

const RECORDED: &str = "tests/recorded.caret";

fn start(project: &Project, argv: &[&str]) -> Option<Terminal> {
    let terminal = Terminal::new()?;
    let variables: Vec<_> =
        environment(project).iter().map(|(name, it)| format!("{name}={it}")).collect();
    let env = ["env"].into_iter().chain(variables.iter().map(String::as_str));
    terminal.start(project, (120, 30), &env.chain(argv.iter().copied()).collect::<Vec<_>>());
    Some(terminal)
}

fn emacs(project: &Project, args: &[&str]) -> Option<Terminal> {
    let (emacs, package) = (editor("emacs")?, emacs_package());
    let plain = [&emacs, "-Q", "-nw", "-L", &package, "-l", "caret-mode", "-l", "caret-record"];
    // Compiling what it loads, in the background, would only slow the other tests.
    let calm =
        ["--eval", "(setq native-comp-deferred-compilation nil native-comp-jit-compilation nil)"];
    start(project, &[&plain[..3], &calm, &plain[3..], args].concat())
}

fn neovim(project: &Project, init: &str, file: &str) -> Option<Terminal> {
    project.write(".home/config/nvim/init.vim", format!("set noswapfile\n{init}"));
    install_plugin(project, "data/nvim/site");
    start(project, &[&editor("nvim")?, file])
}

impl Terminal {
    /// Takes the default file.
    fn finish_in_emacs(&self, name: &str) -> &Self {
        self.press(&["M-x", "caret-record-finish", "Enter"]).shows(&["Add the test to"]);
        self.press(&["Enter", name, "Enter"])
    }
}

#[test]
fn emacs_records_keys_prompts_refusals_and_the_user_s_own_bindings() {
    let package = "(defun my-hop (n) (interactive \"p\") (forward-char (* 2 n)))";
    let project = Project::with(&[
        ("caretcheck.toml", "[targets.project]\nkind = 'emacs'\nload = 'hop.el'\n"),
        ("hop.el", package),
        ("notes.txt", "é😀 one|two, three\nlast\n"),
    ]);
    let own = "(progn (global-set-key (kbd \"M-e\") 'my-hop) (kill-new \"private\"))";
    let Some(emacs) = emacs(&project, &["-l", "hop.el", "--eval", own, "notes.txt"]) else {
        return;
    };
    emacs.shows(&["three"]).press(&["M-x", "caret-record", "Enter"]).shows(&["Recording)"]);
    emacs.press(&["C-b"]).shows(&["Beginning of buffer"]);
    emacs.press(&["C-u", "2", "M-e", "C-s", "tw", "Enter", "M-z", ",", "hi", "C-q", "C-l"]);
    emacs.press(&["M-x", "upcase-wor", "Tab", "Enter"]).shows(&["THREE"]);
    emacs.finish_in_emacs("all sorts").shows(&["which passes"]);

    // Only the region, with a clipboard that matters this time.
    emacs.press(&["C-f", "C-Space", "C-e", "M-x", "caret-record", "Enter"]).shows(&["Narrow"]);
    emacs.press(&["C-y", "M-<"]).finish_in_emacs("").shows(&["recorded.caret:14, which passes"]);
    let expected = r#"test all sorts
  language text
  "|é😀 one\|two, three\n"
  "last\n"
  keys "C-b"
  signals "Beginning of buffer (beginning-of-buffer)"
  run my-hop 2
  keys "C-s t w RET M-z , hi C-q C-l"
  run upcase-word
  "é😀 one\|twhi\u{c} THREE|\n"
  "last\n"
  with clipboard "o,"

test C-y M-<
  language text
  "last|"
  with clipboard "o,"
  keys "C-y M-<"
  "|lasto,"
"#;
    assert_eq!(project.read(RECORDED), expected);
}

#[test]
fn emacs_records_under_evil() {
    let Some(evil) = evil_folder() else { return };
    let config = format!(
        "[targets.project]\nkind = 'emacs'\nload = '{evil}'\nprelude = \"(require 'evil) (evil-mode 1)\"\n"
    );
    let project = Project::with(&[("caretcheck.toml", &config), ("notes", "one two three, four")]);
    let args = ["-L", &evil, "-l", "evil", "-f", "evil-mode", "notes"];
    let Some(emacs) = emacs(&project, &args) else { return };
    emacs.shows(&["three"]).press(&["M-x", "caret-record", "Enter"]).shows(&["Recording)"]);
    emacs.press(&["d2wf,cwx", "Escape"]).shows(&["threex four", "<N>"]).press(&["0ve"]);
    emacs.shows(&["<V>"]).finish_in_emacs("evil").shows(&["which passes"]);
    let expected = r#"test evil
  "|one two three, four"
  keys "d2w f , cwx <escape> 0 v e"
  "«threex|» four"
  with clipboard ","
  with mode visual
"#;
    assert_eq!(project.read(RECORDED), expected);
}

#[test]
fn emacs_opens_a_test_s_start() {
    let tests = "target emacs\nlanguage python\nsetup (setq-local comment-start \"## \")\n\n\
        test one\n  \"é😀 «two|» three\"\n  with clipboard \"x\"\n  keys \"M-u\"\n  ?\n";
    let project = Project::with(&[("a.caret", tests)]);
    let Some(emacs) = emacs(&project, &["a.caret"]) else { return };
    emacs.shows(&["(Caret"]).press(&["M->", "C-c", "C-o"]).shows(&["Run this code"]).press(&["y"]);
    emacs.shows(&["start of one", "(Python", "keys \"M-u\""]);
    emacs.press(&["M-\\;", "M-<", "C-y"]).shows(&["xé😀 ## two"]);
}

#[test]
fn neovim_records_keys_mappings_refusals_and_options() {
    let plugin = "vim.keymap.set('n', 'gh', '2l')";
    let project = Project::with(&[
        ("caretcheck.toml", "[targets.project]\nkind = 'nvim'\nload = 'hop.lua'\n"),
        ("hop.lua", plugin),
        ("notes", "é😀 one|two\nlast\n"),
    ]);
    let init = "source hop.lua\nset shiftwidth=3\nlet @a = 'private'\nlet @b = '<b>'\n\
        noremap <F8> <Cmd>CaretStop<CR>\n";
    let Some(neovim) = neovim(&project, init, "notes") else { return };
    neovim.shows(&["last"]).press(&[":CaretRecord", "Enter"]).shows(&["ecording"]);
    neovim.press(&["hghwcw‐ <", "BSpace", "Escape"]).shows(&["‐ |two"]).press(&["\"bp>>"]);
    neovim.press(&[":CaretStop tests/recorded.caret all: sorts", "Enter"]).shows(&["which passes"]);

    // Only some lines, and it ends with a selection.
    neovim.press(&["jV:CaretRecord", "Enter"]).shows(&["[Scratch]"]);
    neovim.press(&["lvl", "F8"]).shows(&["recorded.caret:13, which passes"]);
    let expected = r#"test all: sorts
  setup vim.o.shiftwidth = 3
  "|é😀 one\|two\n"
  "last"
  with registers [["b", "char", "<b>"]]
  keys "h"
  signals "beep"
  keys "ghwcw‐ <lt><BS><Esc>\"bp>>"
  "   é😀 ‐| <b>\|two\n"
  "last"
  with clipboard one

test lvl
  "|last"
  keys "lvl"
  "l«as|»t"
  with mode visual
"#;
    assert_eq!(project.read(RECORDED), expected);
}

#[test]
fn neovim_keeps_a_recording_that_the_target_does_not_bear_out() {
    let project = Project::with(&[("notes", "one two"), ("broken.caret", "oops")]);
    let Some(neovim) = neovim(&project, "nnoremap w $\n", "notes") else { return };
    neovim.shows(&["one two"]).press(&[":CaretRecord", "Enter"]).shows(&["ecording"]);
    neovim.press(&["w:CaretStop broken.caret", "Enter"]).shows(&["`oops` is not a keyword"]);
    neovim.press(&[":CaretStop", "Enter"]).shows(&["does not pass on its target"]);
    let test = "test w\n  \"|one two\"\n  keys \"w\"\n  \"one tw|o\"\n  with mode normal\n";
    assert_eq!(project.read(RECORDED), format!("target nvim\n\n{test}"));
    assert_eq!(project.read("broken.caret"), "oops");
}

#[test]
fn neovim_opens_a_test_s_start() {
    let tests = "target nvim\nload hop.lua\nlanguage lua\n\n\
        test one\n  \"é😀 «|two» three\"\n  with clipboard \"x\"\n  keys \"gh\"\n  ?\n";
    let project =
        Project::with(&[("a.caret", tests), ("hop.lua", "vim.keymap.set('x', 'gh', 'p')")]);
    let Some(neovim) = neovim(&project, "", "a.caret") else { return };
    neovim
        .shows(&["test one"])
        .press(&["G:CaretOpen", "Enter"])
        .shows(&["Run this code"])
        .press(&["y"]);
    neovim
        .shows(&["VISUAL"])
        .press(&["gh:call writefile([&filetype, getline(1)], 'seen')", "Enter"]);
    assert!(soon(|| project.path("seen").exists() && project.read("seen").lines().count() == 2));
    assert_eq!(project.read("seen"), "lua\né😀 x three\n");
}

#[test]
fn a_recording_for_neovim_joins_a_file_in_its_own_notation_and_line_ends() {
    let Some(_) = editor("nvim") else { return };
    let old = "notation carettest\r\ncases forward_word\r\n  \"<p>a\" -> \"a<p>\"";
    let recording = json!({
        "editor": "nvim", "language": "no-such-type", "inputs": [{ "keys": "l" }],
        "start": { "text": "a|", "caret": 0 }, "end": { "text": "a|", "caret": 1 },
    });
    let project = Project::with(&[("a.caret", old), ("it.json", &recording.to_string())]);
    project.shell("caretcheck record a.caret < it.json").exits(0).says("recorded a.caret:5  l");
    let new = "\n\ntest l\n  target nvim\n  \"<p>a|\"\n  keys \"l\"\n  \"a<p>|\"\n";
    assert_eq!(project.read("a.caret"), old.to_owned() + new.replace('\n', "\r\n").as_str());
    project.run(&["test"]).exits(0).says("2 passed");
}

#[test]
fn a_bad_recording_is_refused_and_writes_nothing() {
    let good = r#"{"editor":"emacs","inputs":[{"keys":"a"}],"start":{"text":"","caret":0},"end":{"text":"a","caret":1}}"#;
    for (from, to, cause) in [
        ("emacs", "cmd:true", "`editor` is one of"),
        (r#"{"keys":"a"}"#, "", "no keys were recorded"),
        (r#""keys":"a""#, "", "needs `keys` or `run`"),
        (r#""caret":1"#, r#""caret":9"#, "9"),
        (good, "", "holds no recording"),
    ] {
        let project = Project::with(&[("it.json", &good.replace(from, to))]);
        project.shell("caretcheck record a.caret < it.json").exits(2).says(cause);
        assert!(!project.path("a.caret").exists());
    }
}

#[test]
fn list_gives_the_start_that_holds_at_a_line() {
    let tests = "# head\ntest a\n  \"|1\"\n  run forward_word\n  ?\n  given \"|2\"\n  run kill_word\n  ?\n\
        cases yank\n  with clipboard \"x\"\n  \"|3\" -> ?\n  \"|4\" -> ?\n\n";
    let project = Project::with(&[("a.caret", tests)]);
    let text_at = |line: &str| {
        let listed = project.run(&["list", "a.caret", "--json", "--line", line]).json();
        listed["tests"][0]["start"]["text"].as_str().unwrap_or("none").to_owned()
    };
    assert_eq!(
        ["1", "2", "5", "6", "10", "11", "13"].map(text_at),
        ["none", "1", "1", "2", "3", "3", "4"]
    );
    project.run(&["list"]).exits(0).says("a.caret:2: a\n").says("3 tests");
}
