//! Vader files, converted and run as they are, on a real Vim.

use pretty_assertions::assert_eq;

use crate::erts::field;
use crate::support::{Project, editor};

const SAMPLE: &str = include_str!("convert/sample.vader");

#[test]
fn cases_get_the_verdicts_of_vader_in_vim_converted_or_not() {
    let Some(_) = editor("vim") else { return };
    let project =
        Project::with(&[("old/a.vader", SAMPLE), ("a.txt", &SAMPLE.replace('\n', "\r\n"))]);
    project.run(&["convert", "a.txt", "--from", "vader", "-o", "a.caret"]).exits(0);
    project.run(&["fmt", "--check", "a.caret"]).exits(0);
    for path in ["a.caret", "old"] {
        let report = project.run(&["test", path, "--json"]).exits(1).json();
        let names = field(&report, "name");
        let wanted: Vec<_> = names.iter().filter_map(|it| it.split([' ', ',']).next()).collect();
        assert_eq!(wanted.len(), 18);
        assert_eq!(field(&report, "status"), wanted);
        assert!(path != "old" || field(&report, "line")[..2] == ["7", "14"], "{report}");
    }
}

const PLUGIN: &[(&str, &str)] = &[
    ("plugin/a.vim", "nnoremap Zb <Cmd>call search('\\<', 'W')<CR>"),
    ("doc/a.txt", "Zb\tMove backward to the previous word.\t\t*Zb*\n"),
    ("test/a.vader", "Include: text.in\nDo (hop):\n  wZbx\nExpect:\n  one two hree\n"),
    ("test/text.in", "Given:\n  one two three\n"),
];

#[test]
fn the_vim_plugin_around_a_file_is_loaded_and_an_audit_finds_its_commands_in_the_keys() {
    let Some(_) = editor("vim") else { return };
    let project = Project::with(PLUGIN);
    project.run(&["test", "test/a.vader"]).exits(0).says("1 passed");
    project.run(&["convert", "test/a.vader", "-o", "test/a.caret"]).exits(0);
    project.run(&["test", "test/a.caret"]).exits(0).says("1 passed");
    project.run(&["audit", "vim", "--load", ".", "--tests", "test/a.vader"]).says("SUSPECT Zb");
}

#[test]
fn a_file_that_vader_would_refuse_is_refused_at_its_line() {
    for (text, why) in [
        ("Given:\n  a\nb\n", "a.vader:3: this is no label"),
        ("Given:\n  a\nExpect:\n  a\n", "a.vader:3: `Expect` must follow"),
        ("Do:\n  x\nThen:\nThen:\n", "a.vader:4: a case can have only one"),
        ("Include: absent\n", "a.vader:1: there is no"),
        ("Include: a.vader\n", "without end"),
    ] {
        Project::with(&[("a.vader", text)]).run(&["convert", "a.vader"]).exits(2).says(why);
    }
}
