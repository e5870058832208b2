//! The examples in documentation are run as tests.

use serde_json::{Value, json};

use crate::support::{Project, debian_package, editor};

const LIBRARY: &str = "\
/// Hop.
///
/// |ab cd -> ab| cd
/// a|b cd -> ab| cd
/// |ab cd -> ab cd| ;; if it is told to
fn hop() { this.point = min(this.point + 2, this.len); }";

fn quotes(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    let examples = findings.filter(|finding| finding["oracle"] == "example");
    examples.map(|finding| finding["quote"].as_str().unwrap()).collect()
}

fn examples_checked(report: &Value) -> u64 {
    let commands = report["commands"].as_array().unwrap().iter();
    let checks = commands.flat_map(|command| command["checked"].as_array().unwrap());
    let examples = checks.filter(|check| check["what"].as_str().unwrap().contains("example"));
    examples.map(|check| check["cases"].as_u64().unwrap()).sum()
}

#[test]
fn a_failing_example_is_a_suspect_that_becomes_a_test_of_what_it_shows() {
    let project = Project::with(&[("lib.rhai", LIBRARY)]);
    let audit = || project.shell("caretcheck audit lib.rhai --cases 50 --json");
    let report = audit().exits(1).json();
    assert_eq!(quotes(&report), ["a|b cd -> ab| cd"]);
    assert_eq!(report["findings"][0]["expected"], "ab| cd");
    assert_eq!(examples_checked(&report), 2);
    let unchecked = report["commands"][0]["unchecked"].as_array().unwrap();
    assert!(unchecked.contains(&json!("|ab cd -> ab cd| ;; if it is told to")), "{unchecked:?}");

    project.shell("caretcheck review --bug").exits(0);
    project.shell("caretcheck test tests").exits(1);
    assert_eq!(audit().exits(1).json()["findings"][0]["filed"], true);
    project.write("lib.rhai", LIBRARY.replace("this.point + 2", "2"));
    project.shell("caretcheck test tests").exits(0);
    assert_eq!(quotes(&audit().json()), [""; 0]);
}

#[test]
fn further_cases_grow_from_an_example() {
    let library = "/// |zq7~kx9~wj -> zq7~kx9~wj|\n\
        fn hop() { if this.text.contains(\"7~kx9~\") { this.point += 10; } }";
    let project = Project::with(&[("lib.rhai", library)]);
    project.shell("caretcheck fuzz lib.rhai --cases 300").exits(1).says("CRASH");
    let without = "caretcheck fuzz lib.rhai --cases 300 --generator grammar --out other";
    project.shell(without).says("0 findings");
}

#[test]
fn the_tables_of_a_help_file_are_typed_into_neovim() {
    let Some(_) = editor("nvim") else { return };
    let help = "*shout.txt*\n\n\
        \x20 Old text      Command    New text ~\n\
        \x20 r*ed fox      gz         RED fox\n\
        \x20 r*ed fox      2gz        RED FOX\n";
    let project = Project::with(&[
        ("shout/plugin/shout.vim", "nnoremap gz :<C-u>normal! gUiw<CR>"),
        ("shout/doc/shout.txt", help),
    ]);
    let report = project.shell("caretcheck audit nvim gz --load shout --cases 1 --json").json();
    assert_eq!((quotes(&report), examples_checked(&report)), (vec!["r*ed fox 2gz RED FOX"], 2));
    project.shell("caretcheck flip findings").exits(0);
    project.shell("caretcheck test findings").exits(1);
    project.write("shout/plugin/shout.vim", "nnoremap <expr> gz '<Esc>gU' .. v:count1 .. 'aw'");
    project.shell("caretcheck test findings").exits(0);
}

#[test]
fn the_command_list_of_paredit_holds_in_emacs() {
    let (Some(_), Some(folder)) = (editor("emacs"), debian_package("paredit")) else { return };
    let commands = "paredit-newline paredit-backward-kill-word paredit-split-sexp paredit-kill";
    let audit = format!("caretcheck audit emacs {commands} --load {folder}/paredit.el --cases 1");
    let report = Project::with(&[]).shell(&format!("{audit} --language elisp --json")).json();
    assert_eq!(quotes(&report), [""; 0]);
    assert!(examples_checked(&report) >= 11, "{report}");
}
