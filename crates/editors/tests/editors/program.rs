//! `cmd:` targets.

use std::path::Path;

use caretcheck_core::{Globs, Step, Target};
use caretcheck_editors::{Launch, open_program};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, missing_program, run, trials};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("PYTHON", "python3"); python_example_runs_cases, python_example_lists_commands,
        a_program_named_after_an_editor_gets_its_conventions)
}

fn python_example() -> Box<dyn Target> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/python");
    let python = std::env::var("PYTHON").unwrap_or("python3".to_owned());
    open_program(&[python, "editor.py".to_owned()], &folder, &Launch::default()).unwrap()
}

fn python_example_runs_cases() {
    let table = [
        (case("|a😀b", [run("forward_char 2"), run("delete_backward")]), "a|b"),
        (case("|a", [run("delete_backward")]), "|a signal: start of buffer"),
        (case("|a", [run("forward_char x"), run("forward_char")]), "crash 0: TypeError…"),
        (case("^a|", []), "rejected: the Python example cannot hold a selection"),
        (case("|a", [Step::Keys("x".into())]), "rejected: this editor has only `run` steps"),
        (
            case("|a", [run("forward_char"), run("forward_chr")]),
            "rejected 1: there is no command `forward_chr`; did you mean `forward_char`?",
        ),
    ];
    check(&mut *python_example(), &table);
}

fn python_example_lists_commands() {
    let commands = python_example().commands(&Globs::only("forward_*")).unwrap();
    let signatures: Vec<String> = commands.iter().map(|command| command.signature()).collect();
    assert_eq!(signatures, ["forward_char(count)"]);
    assert_eq!(commands[0].ensures, ["after.point >= before.point"]);
}

fn a_program_named_after_an_editor_gets_its_conventions() {
    for (name, start) in [("Emacs 30.1", Some("The caret is point")), ("Emacsish", None)] {
        let script = format!(r#"read -r _; echo '{{"protocol": 1, "name": "{name}"}}'"#);
        let argv = ["sh", "-c", &script].map(String::from);
        let target = open_program(&argv, Path::new("."), &Launch::default()).unwrap();
        assert_eq!(target.abilities().conventions.and_then(|it| it.split(" and").next()), start);
    }
}
