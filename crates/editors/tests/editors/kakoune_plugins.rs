//! Plugins in a real Kakoune: their commands and mappings, and what those read.

use std::fs;

use caretcheck_core::{Event, Globs, Target};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use tempfile::TempDir;

use crate::kakoune::{keys, missing, open};
use crate::support::{case, check, run, trials, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing();
        commands_and_mappings_are_listed_with_what_they_read,
        they_run_with_counts_and_arguments,
        only_a_lasting_change_restarts_the_editor,
        a_script_that_fails_is_named,
        init_proposes_modules_and_languages,
    )
}

const PLUGIN: &str = r#"
define-command wrap -params 1 -docstring %{
    Put TEXT on both sides.
    @param text word
} %{ execute-keys "i%arg{1}<esc>a%arg{1}<esc>" }
def -docstring 'Put a key on both sides.' wrap-key %{
    execute-keys <a-k>\w<ret>
    on-key %{ wrap %val{key} }
}
def wrap-line %{ prompt 'With: ' %{ wrap %val{text} } }
def -hidden tally %{ set-option -add global tally 1; execute-keys "i%opt{tally}<esc>" }
def right %{ execute-keys "%val{count}l" }
def broken %{ selct 1.1,1.1 }
def -hidden grumble %{ nop %sh{ echo careful >&2 } }
declare-option int tally
declare-user-mode case
map global case u '~' -docstring 'Shout.'
map global user w ':wrap-key<ret>'
map global normal '#' ':broken<ret>'
map global normal = ':echo '
map global normal D d
unmap global normal D
map global insert <c-w> '<a-;>b<a-;>d'
map global object d '/'
hook global KakBegin .* %{ map global goto x gl }
"#;

fn loaded(files: &[(&str, &str)]) -> (TempDir, Launch) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let launch = Launch { loads: vec![folder.path().into()], ..Launch::default() };
    (folder, launch)
}

fn with_plugin() -> (TempDir, Box<dyn Target>) {
    let (folder, launch) = loaded(&[("rc/it's.kak", PLUGIN), ("test/unit.kak", "fail")]);
    (folder, open(&launch))
}

fn commands_and_mappings_are_listed_with_what_they_read() {
    let (_folder, mut target) = with_plugin();
    let mut commands = target.commands(&Globs { only_loaded: true, ..Globs::default() }).unwrap();
    driver_named("kak").unwrap().learn.unwrap()(&mut *target, None, &mut commands).unwrap();
    let signatures: Vec<String> = commands.iter().map(|it| it.signature()).collect();
    assert_eq!(
        signatures.join(" "),
        "#(count) :broken() :right(count) :wrap(text) :wrap-key(char) :wrap-line(line) \
         <a-a>d(count) <a-i>d(count) <space>w(count, char) =(count) case_u() gx() i_<c-w>()"
    );
    assert_eq!(commands[3].doc, "Put TEXT on both sides.");
    assert_eq!(commands[8].related[0].text, "Put a key on both sides.");
}

fn they_run_with_counts_and_arguments() {
    let (_folder, mut target) = with_plugin();
    check(
        &mut *target,
        &[
            (case("|a\n", [run(":wrap '")]), "'^a'|\n"),
            (case("|abcd\n", [run(":right 3")]), "abc|d\n"),
            (case("|a\n", [run("<space>w *")]), "*^a*|\n"),
            (case("|a\n", [run(":wrap-line xy")]), "xy^axy|\n"),
            (case("|a\n", [run("case_u")]), "|A\n"),
            (case("/a|b/\n", [run("<a-i>d")]), "/^ab|/\n"),
            (with_side(case("ab|\n", [run("i_<c-w>")]), "mode", "insert"), "|\n…"),
            // `d` would delete, were it typed after the refusal.
            (case("|.\n", [run("<space>w d")]), "|.\n signal: no selections remaining"),
            (case("|a\n", [run("#")]), "crash 0: no such command, in `selct` from `broken`"),
            (case("|a\n", [keys(":broken<ret>")]), "crash 0: no such command…"),
        ],
    );
    assert_eq!(target.take_events(), []);
}

fn only_a_lasting_change_restarts_the_editor() {
    let (_folder, mut target) = with_plugin();
    let tally = || (case("|a\n", [run(":tally")]), "1|a\n");
    check(&mut *target, &[tally(), tally(), (case("|a\n", [run(":grumble")]), "|a\n")]);
    let restart = Event::Restart("a case changed the editor with `set-option`".into());
    assert_eq!(target.take_events(), [restart.clone(), restart, Event::Warning("careful".into())]);

    let (_folder, launch) = loaded(&[("a.kak", "hook -once global InsertChar x %{ exec y }")]);
    let typing = || (case("|a\n", [keys("ix<esc>")]), "xy|a\n");
    check(&mut *open(&launch), &[typing(), typing()]);
}

fn a_script_that_fails_is_named() {
    let error = |launch: &Launch| {
        driver_named("kak").unwrap().open(None, launch).err().unwrap().to_string()
    };
    let (_folder, launch) = loaded(&[("a.kak", "nop\nslip")]);
    assert!(
        error(&launch).ends_with("a.kak failed: no such command, in `slip` from `source`"),
        "{}",
        error(&launch)
    );
    let launch = Launch { preludes: vec!["fail no".into()], ..Launch::default() };
    assert_eq!(error(&launch), "Kakoune: the prelude failed: no");
}

fn init_proposes_modules_and_languages() {
    let plugin = "provide-module good %{ def a nop }\nprovide-module bad %{ require-module absent }\n\
                  hook global WinSetOption filetype=(lua|c) nop";
    let (_folder, launch) = loaded(&[("a.kak", plugin)]);
    let proposal = (driver_named("kak").unwrap().starter.propose)(&launch.loads).unwrap();
    assert_eq!(proposal.prelude, ["require-module good"]);
    assert_eq!(proposal.languages, ["lua", "c"]);
    assert!(proposal.notes[0].contains("`bad` is left out"), "{:?}", proposal.notes);
}
