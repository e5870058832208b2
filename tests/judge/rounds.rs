//! The later rounds of a `dir:` judge reuse the search of the first.

use pretty_assertions::assert_eq;
use serde_json::Value;

use super::model::Model;
use super::{CORRECT, answer_prompts, audit, faulty, project};
use crate::support::Project;

/// It also crashes, so that the search has a finding of its own to keep.
fn library() -> String {
    faulty("this.point == 0").replace("{ if", "{ if this.len == 3 { this.point = 9; } if")
}

fn round(project: &Project, more: &[&str]) -> Value {
    audit(project, &[&["--judge", "dir:asked", "--json"], more].concat()).exits(1).json()
}

fn searches(project: &Project) -> Vec<std::path::PathBuf> {
    let files = std::fs::read_dir(project.path(".caretcheck-cache/v1/searches")).unwrap();
    files.map(|file| file.unwrap().path()).collect()
}

#[test]
fn a_reused_search_gives_the_report_that_a_new_one_gives() {
    let (project, model) = (project(&library()), Model::new(CORRECT));
    assert_eq!(round(&project, &[])["judge"]["reused_search"], false);
    answer_prompts(&project, |prompt| model.answer(prompt));
    assert_eq!(round(&project, &[])["judge"]["reused_search"], true);
    answer_prompts(&project, |prompt| model.answer(prompt));
    let reused = round(&project, &[]);
    assert_eq!(reused["judge"]["reused_search"], true);
    assert_eq!(reused["findings"].as_array().unwrap().len(), 2, "{reused}");

    assert!(searches(&project).is_empty(), "nothing waits any longer");
    std::fs::remove_dir_all(project.path("findings")).unwrap();
    let anew = round(&project, &[]);
    assert_eq!(anew["judge"]["reused_search"], false);
    assert_eq!((&anew["findings"], &anew["commands"]), (&reused["findings"], &reused["commands"]));
}

#[test]
fn a_search_that_may_no_longer_stand_is_run_again() {
    let check = |change: &dyn Fn(&Project), more: &[&str]| {
        let project = project(&library());
        round(&project, &[]);
        change(&project);
        assert_eq!(round(&project, more)["judge"]["reused_search"], false, "{more:?}");
    };
    check(&|_| {}, &["--fresh"]);
    check(&|_| {}, &["--seed", "7"]);
    check(&|project| project.write("lib.rhai", library().replace("== 3", "== 3 + 1")), &[]);
    check(&|project| std::fs::write(&searches(project)[0], "{").unwrap(), &[]);
    check(&|project| std::fs::remove_dir_all(project.path("findings")).unwrap(), &[]);
}
