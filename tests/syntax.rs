//! The highlighting under editors/, in the real editors, and shell completions in a real shell.

use std::process::Command;

use pretty_assertions::assert_eq;

use crate::support::{PROGRAM, Project, Run, editor, repo};

/// Each line, and below it a letter for each character: keyword, test name, function, string,
/// marker, escape or number, arrow, comment, or a dot for none. Spaces are not compared.
const SAMPLE: [(&str, &str); 14] = [
    ("# test \"a|\"", "c cccc cccc"),
    ("TEST a \"b\" # c", "kkkk n nnn n n"),
    (r##"  "«a|»\|\"#" # d"##, "  smsmmeeeess c c"),
    ("  > \"é\\|# run", "  s sssms sss"),
    ("  >", "  s"),
    ("  run di\" 2 true \"x\"", "  kkk fff e eeee sss"),
    ("  run #", "  kkk f"),
    ("  eval \"a\" # run", "  kkkk ... . ..."),
    ("  ... not 2", "  kkk ... ."),
    ("  with mode text", "  kkkk .... ...."),
    ("  motion \"<p0>a<p1>\"", "  kkkkkk smmmmsmmmms"),
    ("  \"|\" -> not \"#[|]#\"", "  sms aa kkk smmmmms"),
    ("  \"\\u{e9}|\" -> ?", "  seeeeeems aa k"),
    ("testing", "......."),
];

/// Those of the grammar, so that a new one cannot be forgotten here.
fn keywords() -> Vec<&'static str> {
    let words = include_str!("../grammar/caret.pest").split("^\"").skip(1);
    let words = words.filter_map(|rest| rest.split('"').next());
    words.filter(|word| !matches!(*word, "true" | "false")).collect()
}

/// `highlight` prints a line of letters for each line of `a.caret`.
#[track_caller]
fn check(highlight: &mut Command) {
    let keywords = keywords().into_iter().map(|word| (word.to_owned(), "k".repeat(word.len())));
    let sample = SAMPLE.map(|(line, letters)| (line.to_owned(), letters.to_owned()));
    let expected: Vec<_> = sample.into_iter().chain(keywords).collect();
    let source: String = expected.iter().flat_map(|(line, _)| [line, "\n"]).collect();
    let project = Project::with(&[("a.caret", &source)]);
    let run = Run::of(highlight.current_dir(project.path("")).env("LC_ALL", "C.UTF-8")).exits(0);
    let seen = source.lines().zip(run.stdout.lines()).map(|(line, letters)| {
        let letters =
            line.chars().zip(letters.chars()).map(|(c, it)| if c == ' ' { c } else { it });
        (line.to_owned(), letters.collect::<String>())
    });
    assert_eq!(seen.collect::<Vec<_>>(), expected, "{}", run.stderr);
}

#[test]
fn neovim_highlights_caret_files() {
    let Some(neovim) = editor("nvim") else { return };
    let print = "lua local letters = { Keyword = 'k', Name = 'n', Command = 'f', State = 's', \
        Marker = 'm', Escape = 'e', Number = 'e', Arrow = 'a', Comment = 'c' } \
        for row, line in ipairs(vim.fn.getline(1, '$')) do \
          for column in line:gmatch('()[^\\128-\\191]') do \
            local group = vim.fn.synIDattr(vim.fn.synID(row, column, 1), 'name') \
            io.write(letters[group:sub(6)] or '.') \
          end io.write('\\n') end";
    let folder = format!("lua vim.opt.runtimepath:append([[{}]])", repo("editors/vim"));
    let args = [
        "--clean",
        "--headless",
        "-n",
        "--cmd",
        &folder,
        "--cmd",
        "let caret_lsp = 0",
        "a.caret",
        "-c",
        print,
        "-c",
        "q!",
    ];
    check(Command::new(neovim).args(args));
}

#[test]
fn emacs_highlights_caret_files() {
    let Some(emacs) = editor("emacs") else { return };
    let print = r#"(progn (font-lock-ensure)
        (dolist (at (number-sequence 1 (buffer-size)))
          (princ (pcase (get-text-property at 'face)
                   ((guard (eq (char-after at) ?\n)) "\n")
                   ('font-lock-keyword-face "k") ('font-lock-type-face "n")
                   ('font-lock-function-name-face "f") ('font-lock-string-face "s")
                   ('caret-marker "m") ('font-lock-constant-face "e")
                   ('font-lock-builtin-face "a") ('font-lock-comment-face "c") (_ ".")))))"#;
    let package = ["-L", &repo("editors/emacs"), "-l", "caret-mode"];
    check(
        Command::new(emacs)
            .args(["-Q", "--batch"])
            .args(package)
            .args(["a.caret", "--eval", print]),
    );
}

#[test]
fn the_textmate_grammar_has_every_keyword() {
    let grammar = include_str!("../editors/textmate/caret.tmLanguage.json");
    let grammar: serde_json::Value = serde_json::from_str(grammar).unwrap();
    let patterns =
        grammar["patterns"].as_array().unwrap().iter().filter_map(|it| it["match"].as_str());
    let known: Vec<&str> = patterns.flat_map(|pattern| pattern.split(['(', '|', ')'])).collect();
    assert_eq!(keywords().iter().find(|word| !known.contains(word)), None);
}

#[test]
fn bash_completes_verbs_flags_and_values() {
    let Some(bash) = editor("bash") else { return };
    let script = r#"source <("$0" completions bash)
        COMP_WORDS=(caretcheck "$@"); COMP_CWORD=$#
        _caretcheck caretcheck "${COMP_WORDS[$#]}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in
        [("conv", "convert\n"), ("test --bl", "--bless\n"), ("init em", "emacs\n")]
    {
        let run = Run::of(Command::new(&bash).args(["-c", script, PROGRAM]).args(typed.split(' ')));
        assert_eq!(run.exits(0).stdout, offered);
    }
}
