//! The bundled library: its suites, its documentation, its own checks and its likeness to editors.

use std::fs::{read_dir, read_to_string};
use std::path::PathBuf;

use crate::support::{Project, editor, repo};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let paths = read_dir(repo(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension != "toml"))
}

fn commands() -> Vec<serde_json::Value> {
    let listed = Project::with(&[]).run(&["commands", "std", "--json"]).exits(0).json();
    listed["commands"].as_array().unwrap().clone()
}

#[test]
fn the_suites_pass_bundled_and_from_disk() {
    for target in ["std", &repo("scripts/std.rhai")] {
        let args = ["test", &repo("corpus/std"), "--target", target, "--json"];
        assert_eq!(Project::with(&[]).run(&args).exits(0).json()["skipped"], 0);
    }
}

#[test]
fn each_part_works_when_imported_alone() {
    for suite in files_in("corpus/std") {
        let part = suite.file_stem().unwrap().to_str().unwrap();
        let project = Project::with(&[("lib.rhai", &format!("import \"std/{part}\";"))]);
        project.run(&["test", suite.to_str().unwrap(), "--target", "lib.rhai"]).exits(0);
    }
}

#[test]
fn every_command_has_a_docstring_a_contract_and_a_test() {
    let suites: String = files_in("corpus/std").map(|file| read_to_string(file).unwrap()).collect();
    let words: Vec<&str> = suites.split_whitespace().collect();
    for command in commands() {
        let name = command["name"].as_str().unwrap();
        assert_ne!(command["doc"], "", "{name} has no docstring");
        assert!(command["ensures"][0].is_string(), "{name} has no contract");
        let runs_it = |pair: &[&str]| matches!(pair[0], "cases" | "run") && pair[1] == name;
        assert!(words.windows(2).any(runs_it), "{name} has no test");
    }
}

/// A sample of the long run that docs/std.md reports, small enough for a debug build.
#[test]
fn it_passes_its_own_audit() {
    let args = ["audit", "std", "--cases", "60", "--seed", "1", "--json"];
    let report = Project::with(&[]).run(&args).json();
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!(report["cases"], 60 * commands().len());
    // So few cases may give a law nothing to apply to.
    let reasons =
        report["commands"].as_array().unwrap().iter().filter_map(|it| it["incomplete"].as_str());
    assert_eq!(
        reasons.filter(|why| !why.contains("applied to no case")).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn it_acts_like_emacs_where_it_says_so() {
    check_likeness("emacs", "like Emacs's", "corpus/std/emacs.toml");
}

#[test]
fn it_acts_like_neovim_where_it_says_so() {
    check_likeness("nvim", "like Neovim's", "corpus/std/neovim.toml");
}

/// Compares each command whose docstring holds `claim` with the editor `target`.
fn check_likeness(target: &str, claim: &str, differences: &str) {
    if editor(target).is_none() {
        return;
    }
    let (commands, differences) = (commands(), repo(differences));
    let claiming = commands
        .iter()
        .filter(|command| command["doc"].as_str().unwrap().replace('\n', " ").contains(claim));
    let names: Vec<&str> = claiming.map(|command| command["name"].as_str().unwrap()).collect();
    assert!(!names.is_empty());
    let options = ["--against", target, "--differences", &differences, "--cases", "300"];
    let args = [&["fuzz", "std", "--seed", "1", "--json"], &options[..], &names].concat();
    let report = Project::with(&[]).run(&args).exits(0).json();
    for command in report["commands"].as_array().unwrap() {
        let compared = |check: &serde_json::Value| {
            check["what"] == "agreement with the reference" && check["cases"] != 0
        };
        assert!(command["checked"].as_array().unwrap().iter().any(compared), "{command}");
    }
}
