//! Zed's recordings of Neovim, converted and run on Neovim.

use pretty_assertions::assert_eq;

use crate::support::{Project, editor};

const SAMPLE: &str = include_str!("convert/zed-sample.json");

fn verdicts(recording: &str) -> Vec<String> {
    let project = Project::with(&[("a.json", recording)]);
    project.run(&["convert", "a.json", "-o", "a.caret"]).exits(0);
    project.run(&["fmt", "--check", "a.caret"]).exits(0);
    let report = project.run(&["test", "a.caret", "--json"]).json();
    let tests = report["tests"].as_array().unwrap().iter();
    tests.map(|test| format!("{} {}", test["name"], test["status"]).replace('"', "")).collect()
}

#[test]
fn a_recording_passes_on_neovim() {
    let Some(_) = editor("nvim") else { return };
    assert_eq!(verdicts(SAMPLE), ["a, line 1 passed", "a, line 9 passed", "a, line 19 passed"]);
}

#[test]
fn a_wrong_register_mode_or_block_fails_on_neovim() {
    let Some(_) = editor("nvim") else { return };
    let wrong = SAMPLE
        .replace("\"red \"", "\"red\"")
        .replace("Insert", "Replace")
        .replace("«wiˇ»d", "«widˇ»");
    assert_eq!(verdicts(&wrong), ["a, line 1 failed", "a, line 9 failed", "a, line 19 failed"]);
}

#[test]
fn a_folder_is_converted_whole_and_what_is_left_out_is_listed() {
    let project = Project::with(&[
        ("data/a.json", &SAMPLE.replace('\n', "\r\n")),
        ("data/b.json", "{\"Put\":{\"state\":\"ˇaˇb\"}}\n\n{\"Key\":\"x\"}"),
        ("data/c.json", "{\"Key\":\"x\"}\n{\"Press\":\"x\"}"),
        ("data/d.json", "{\"Key\":\"x\"}"),
    ]);
    let run = project.run(&["convert", "data", "--from", "zed", "-o", "a.caret"]).exits(3);
    let run =
        run.says("3 tests converted, 3 not").says("b, line 1: the state in line 1 has 2 carets");
    run.says("c.json:2: this is no entry").says("d, line 1: no result of it was recorded");
    project.run(&["convert", "data/c.json"]).exits(2).says("unknown variant `Press`");
}
