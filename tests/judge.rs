//! The audit by a judge, against a stand-in model behind a loopback server or a folder.

mod model;
mod prompts;
mod providers;
mod rounds;
mod server;
mod verbs;

use std::process::Command;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use self::model::{Model, asks_again, asks_for_verdicts, nod, questions};
use self::server::{Server, says};
use crate::support::{Project, Run};

const KEY: &str = "sk-not-a-real-key";
const QUOTE: &str = "A tilde appears ahead of everything.";
const CORRECT: &str = r#"
/// A tilde appears ahead of everything. Positions are carried along.
fn tilde() { this.insert(0, "~"); }
"#;
const CONTRACT: &str = "let wanted = \"~\" + before.text;\nafter.text == wanted";

/// `tilde`, which does nothing when this holds.
fn faulty(when: &str) -> String {
    CORRECT.replace("{ this", &format!("{{ if {when} {{ return; }} this"))
}

fn project(library: &str) -> Project {
    Project::with(&[("lib.rhai", library)])
}

fn audit_command(project: &Project, more: &[&str]) -> Command {
    let mut command = project.command(&[&["audit", "lib.rhai", "--cases", "400"], more].concat());
    command.env("ANTHROPIC_API_KEY", KEY).env("OPENAI_API_KEY", KEY);
    command
}

fn audit(project: &Project, more: &[&str]) -> Run {
    Run::of(&mut audit_command(project, more))
}

fn audit_by(server: &Server, project: &Project, more: &[&str]) -> Run {
    audit(project, &[&["--judge", "openai:m", "--base-url", &server.url], more].concat())
}

fn truthful() -> Server {
    tampering(|_, _| {})
}

/// A truthful judge whose replies are then changed.
fn tampering(change: impl Fn(&str, &mut Value) + Send + Sync + 'static) -> Server {
    Server::start(move |_, request| {
        let mut reply = Model::new(CORRECT).answer(&request.prompt());
        change(&request.prompt(), &mut reply);
        says(reply)
    })
}

fn writing(contracts: &[&str]) -> Server {
    let contracts = contracts.iter().map(|code| json!({ "code": code, "quote": QUOTE })).collect();
    let model = Model { contracts, ..Model::new(CORRECT) };
    Server::start(move |_, request| says(model.answer(&request.prompt())))
}

/// Answers the prompt files that have no reply, and returns the reply files.
fn answer_prompts(project: &Project, answer: impl Fn(&str) -> Value) -> Vec<String> {
    let names = std::fs::read_dir(project.path("asked")).unwrap();
    let names = names.map(|entry| format!("asked/{}", entry.unwrap().file_name().display()));
    let open =
        |name: String| Some((format!("{}.reply.json", name.strip_suffix(".prompt.md")?), name));
    let open: Vec<_> =
        names.filter_map(open).filter(|(reply, _)| !project.path(reply).exists()).collect();
    open.iter().for_each(|(reply, prompt)| {
        project.write(reply, answer(&project.read(prompt)).to_string())
    });
    open.into_iter().map(|(reply, _)| reply).collect()
}

#[test]
fn a_suspect_is_found_once_and_flips_to_what_the_judge_expected() {
    let (server, project) = (truthful(), project(&faulty("this.point == 0")));
    let report = audit_by(&server, &project, &["--json"]).exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&finding["oracle"], &finding["before"]), (&json!("judge"), &finding["after"]));
    let file = finding["file"].as_str().unwrap();
    project.run(&["test", file]).exits(0);

    let asked = server.requests().len();
    assert_eq!(
        audit_by(&server, &project, &["--json"]).exits(1).json()["findings"],
        report["findings"]
    );
    assert_eq!(server.requests().len(), asked);

    project.run(&["flip", file]).exits(0);
    assert!(project.read(file).contains("origin proposed"));
    project.run(&["test", file]).exits(1);
    // Another wrong result would satisfy a plain `not`.
    project.write("lib.rhai", CORRECT.replace('~', "^"));
    project.run(&["test", file]).exits(1);
    project.write("lib.rhai", CORRECT);
    project.run(&["test", file]).exits(0);
}

#[test]
fn answers_are_saved_for_one_docstring_context_and_model() {
    let (server, project) = (truthful(), project(CORRECT));
    let requests_of = |args: &[&str]| {
        let before = server.requests().len();
        audit(&project, &[&["--base-url", &server.url, "--no-new-contracts"], args].concat())
            .exits(0);
        server.requests().len() - before
    };
    assert_eq!(
        [requests_of(&["--judge", "openai:m"]), requests_of(&["--judge", "openai:m"])],
        [1, 0]
    );
    assert_eq!(requests_of(&["--judge", "openai:m", "--fresh"]), 1);
    assert_eq!(requests_of(&["--judge", "openai:other"]), 1);
    project.write("glossary.md", "A tilde is\n## wavy.");
    assert_eq!(requests_of(&["--judge", "openai:m", "--context", "glossary.md"]), 1);
    assert!(server.requests().last().unwrap().prompt().contains(r#""A tilde is\n## wavy.""#));
    project.write("lib.rhai", CORRECT.replace("along", "with it"));
    assert_eq!(requests_of(&["--judge", "openai:m"]), 1);
}

#[test]
fn only_what_a_reply_left_out_is_asked_again() {
    let server = tampering(|prompt, reply| {
        if questions(prompt).len() > 10 {
            reply["ok"].as_array_mut().unwrap().truncate(15);
        }
    });
    let project = project(CORRECT);
    let first = audit_by(&server, &project, &["--json"]).exits(3).json();
    audit_by(&server, &project, &[]).exits(0);
    assert_eq!(
        first["judge"]["unjudged"],
        questions(&server.requests().last().unwrap().prompt()).len()
    );
}

#[test]
fn a_contradiction_that_does_not_check_out_is_neither_a_finding_nor_a_pass() {
    let check = |change: fn(&mut Value), words| {
        let server = tampering(move |_, reply| {
            reply["faults"].as_array_mut().into_iter().flatten().for_each(change)
        });
        audit_by(&server, &project(&faulty("this.len == 0")), &[]).exits(3).says(words);
    };
    fn expecting(fault: &mut Value, state: &str) {
        fault["cases"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|case| case["expected"] = state.into());
    }
    check(|fault| fault["quote"] = "Two tildes appear".into(), "is not in the docstring");
    check(|fault| fault["verdict"] = "maybe".into(), "neither");
    check(|fault| expecting(fault, "no caret"), "in the state `no caret`");
    check(|fault| expecting(fault, "unchanged"), "the one that happened");
}

#[test]
fn a_suspect_that_the_judge_does_not_stand_by_is_dismissed() {
    let server = tampering(|prompt, reply| {
        if asks_again(prompt) {
            *reply = nod(prompt);
        }
    });
    let project = project(&faulty("this.point == 0"));
    let report = audit_by(&server, &project, &["--json"]).exits(0).json();
    assert_eq!(report["judge"]["dismissed"][0]["consistency"], 0.0);
    audit_by(&server, &project, &["--threshold", "0"]).exits(1);
}

#[test]
fn silence_is_a_gap_and_wrong_docs_propose_no_fix() {
    let server = tampering(|prompt, reply| {
        if asks_for_verdicts(prompt) {
            reply["gaps"] =
                json!([{ "about": "what \u{1b}[2J happens", "cases": reply["ok"].take() }]);
            reply["faults"][0]["verdict"] = "docs_wrong".into();
        }
    });
    audit_by(&server, &project(CORRECT), &[]).exits(0).says("what \\u{1b}[2J happens");
    let project = project(&faulty("this.point == 0"));
    let report = audit_by(&server, &project, &["--json"]).exits(1).json();
    let test = project.read(report["findings"][0]["file"].as_str().unwrap());
    assert!(test.contains("the docs look wrong") && !test.contains("proposed"), "{test}");
}

#[test]
fn what_no_user_would_want_needs_no_quote_and_is_rechecked_and_reported_apart() {
    let judge = |stands_by_it: bool| {
        tampering(move |prompt, reply| {
            if asks_for_verdicts(prompt) {
                reply["faults"][0]["verdict"] = "unwanted".into();
                reply["faults"][0]["quote"] = "".into();
            } else if asks_again(prompt) && !stands_by_it {
                *reply = nod(prompt);
            }
        })
    };
    let library = faulty("this.point == 0");
    let report = audit_by(&judge(false), &project(&library), &["--json"]).exits(0).json();
    assert_eq!(report["judge"]["dismissed"][0]["oracle"], "unwanted");

    let (server, project) = (judge(true), project(&library));
    audit_by(&server, &project, &[]).exits(1).says("The docs do not mention").says("UNWANTED");
    let report = audit_by(&server, &project, &["--json"]).exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&finding["oracle"], &finding["consistency"]), (&json!("unwanted"), &json!(1.0)));
    let file = finding["file"].as_str().unwrap();
    project.run(&["flip", file]).exits(0);
    project.run(&["test", file]).exits(1);
    project.write("lib.rhai", CORRECT);
    project.run(&["test", file]).exits(0);
}

#[test]
fn a_slight_fault_hides_no_other_in_its_sentence_unless_that_is_approved() {
    let server = tampering(|prompt, reply| {
        let Some(fault) = reply["faults"].get(0).cloned() else { return };
        let is_idle = |case: &Value| {
            questions(prompt)
                .iter()
                .any(|(n, line)| case["case"] == *n && line.ends_with("unchanged"))
        };
        let (idle, others): (Vec<_>, Vec<_>) =
            fault["cases"].as_array().unwrap().iter().cloned().partition(is_idle);
        let entry = |because, cases| json!({ "because": because, "cases": cases, "quote": QUOTE, "verdict": "contradicts" });
        reply["faults"] = json!([entry("None came.", idle), entry("Two came.", others)]);
    });
    let one = faulty("this.len == 0");
    let two = one.replace("} this", "} if this.len > 2 { this.insert(0, \"~\"); } this");
    let report = audit_by(&server, &project(&two), &["--json"]).exits(1).json();
    let causes: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| &it["cause"]).collect();
    assert_eq!(causes, ["sentence 1", "sentence 1; text is left over"]);

    let project = project(&one);
    audit_by(&server, &project, &[]).exits(1);
    project.run(&["review", "--correct"]).exits(0);
    project.write("lib.rhai", two);
    assert_eq!(audit_by(&server, &project, &["--json"]).exits(0).json()["approved"], 2);
}

#[test]
fn a_judge_that_passes_corrupted_results_cannot_give_a_clean_run() {
    let server = Server::start(|_, request| says(nod(&request.prompt())));
    let run = audit_by(&server, &project(CORRECT), &["--json"])
        .exits(3)
        .says("WARNING: the judge passed 2 of 2");
    assert_eq!(run.json()["findings"], json!([]));
}

#[test]
fn runs_side_by_side_keep_each_others_answers_and_contracts() {
    let names = ["a", "b", "c", "d", "e", "f"].map(|letter| format!("tilde_{letter}"));
    let library =
        names.each_ref().map(|name| CORRECT.replace("tilde(", &format!("{name}("))).concat();
    let project = project(&library);
    let contracts = json!([{ "code": CONTRACT, "quote": QUOTE }]);
    let model = Model { contracts, ..Model::new(&library) };
    let server = Server::start(move |_, request| says(model.answer(&request.prompt())));
    std::thread::scope(|scope| {
        for name in &names {
            scope.spawn(|| audit_by(&server, &project, &[name]).exits(0));
        }
    });
    let saved = project.read("findings/contracts.toml");
    assert_eq!(saved.matches("[[command]]").count(), names.len(), "{saved}");
    let asked = server.requests().len();
    audit_by(&server, &project, &[]).exits(0);
    assert_eq!(server.requests().len(), asked);
}

#[test]
fn a_contract_finds_what_no_picked_case_shows_and_goes_on_without_the_judge() {
    let project = project(&faulty("this.len > 8 && this.len % 2 == 1"));
    let few = ["--judge-cases", "1", "--json"];
    let found = audit_by(&writing(&[CONTRACT]), &project, &few).exits(1).json();
    assert_eq!(found["findings"][0]["before"].as_str().unwrap().chars().count(), 9 + 1);

    let saved = ["--contracts", "findings/contracts.toml", "--out", "offline", "--json"];
    let offline = audit(&project, &saved).exits(1).json();
    let file = offline["findings"][0]["file"].as_str().unwrap();
    project.run(&["flip", file]).exits(0);
    project.run(&["test", file]).exits(1);
    assert_eq!(
        audit(&project, &["--json"]).exits(1).json()["findings"].as_array().unwrap().len(),
        1
    );

    project.write("lib.rhai", CORRECT);
    project.run(&["test", file]).exits(0);
    audit(&project, &saved).exits(0);
    project.write("lib.rhai", CORRECT.replace("along", "with it"));
    audit(&project, &saved).says("stale");
}

#[test]
fn a_violation_that_the_judge_has_already_seen_costs_no_request() {
    let (server, project) = (writing(&[CONTRACT]), project(&faulty("this.point == 0")));
    audit_by(&server, &project, &[]).exits(1).says("Saved 1 contract").says("4 requests");
}

#[test]
fn every_given_test_is_judged() {
    let project = project(&faulty("this.text == \"w77\""));
    let rows: String = (0..100).map(|n| format!("  \"|w{n}\" -> ?\n")).collect();
    project.write("mine.caret", format!("target lib.rhai\ncases tilde\n{rows}"));
    let server = truthful();
    let judge = ["--judge", "openai:m", "--base-url", &server.url, "--json"];
    let run = project.run(&[&["audit", "lib.rhai", "--tests", "mine.caret"], &judge[..]].concat());
    let report = run.exits(1).json();
    assert_eq!(
        (&report["judge"]["judged"], &report["findings"][0]["before"]),
        (&json!(100), &json!("|w77"))
    );
}

#[test]
fn the_api_that_the_prompt_promises_to_contracts_exists() {
    let code = r#"
        fn twice(n) { n * 2 }
        let b = before;
        let s = " a b ";
        s.trim();
        s.replace("a", "c");
        let parts = s.split(" ");
        parts.sort();
        if parts != ["b", "c"] || s.to_upper().sub_string(0, 1) != "C" || twice(1) != 2 { return false; }
        if b.anchor == () && b.selection.start != b.selection.end { return false; }
        if b.skip_forward(0, "[a-z]") > b.len || b.skip_backward(b.point, "!blank") < 0 { return false; }
        if b.line_start(b.point) > b.line_end(b.point) || !is_letter('é') { return false; }
        after.side("clipboard") == b.side("clipboard") && after.slice(1, after.len) == b.text"#;
    audit_by(&writing(&[code]), &project(CORRECT), &[]).exits(0).says("Saved 1 contract");
}

#[test]
fn bad_contracts_are_thrown_out() {
    let check = |code: &str, why: &str| {
        let project = project(CORRECT);
        audit_by(&writing(&[code, CONTRACT]), &project, &[]).exits(0).says(why);
        let saved = project.read("findings/contracts.toml");
        assert!(saved.contains(CONTRACT) && !saved.contains(code), "{saved}");
    };
    check("after.len >= 0", "vacuous");
    check("text_unchanged", "fails nearly everywhere");
    check("after.len < 12", "which the judge does not");
    check("after.text ===", "no Rhai expression");
    check("loop {}", "ends in an error on most runs");
    check("import \"/etc/hosts\" as h; true", "ends in an error on most runs");
    check("if before.len > 0 { after.len > before.len } else { unheard_of }", "unheard_of");
}

#[test]
fn a_damaged_contract_file_is_named() {
    let project = project(CORRECT);
    audit(&project, &["--contracts", "c.toml"]).exits(2).says("c.toml");
    project.write("c.toml", "version = 1\n[[command]]\nnme = 1\n");
    audit(&project, &["--contracts", "c.toml"]).exits(2).says("c.toml:3");
}

#[test]
fn a_folder_is_a_judge_in_rounds() {
    let (project, model) = (project(&faulty("this.point == 0")), Model::new(CORRECT));
    let run = || audit(&project, &["--judge", "dir:asked"]);
    run().exits(3).says("Waiting for replies to 2 prompts");
    let replies = answer_prompts(&project, |prompt| {
        assert!(prompt.contains("in the form of the example") && prompt.contains("\n{\""));
        model.answer(prompt)
    });
    run().exits(3).says("out; estimated)");
    assert_eq!(answer_prompts(&project, |prompt| model.answer(prompt)).len(), 2);
    run().exits(1);
    // A reply is the judge's to change.
    replies.iter().for_each(|reply| project.write(reply, "{"));
    run().exits(3).says(".reply.json: the reply holds no JSON");
}

#[test]
fn a_dry_run_sends_and_writes_nothing() {
    let (server, project) = (truthful(), project(&faulty("this.char_at(0) == 'a'")));
    audit_by(&server, &project, &["--dry-run"]).exits(1);
    project.write("lib.rhai", CORRECT);
    audit(&project, &["--dry-run"]).exits(2).says("--judge");
    let report = audit_by(&server, &project, &["--dry-run", "--json"]).exits(0).json();
    assert_eq!(report["judge"]["estimate"]["next"]["requests"], 2);
    assert_eq!(
        (server.requests().len(), std::fs::read_dir(project.path("")).unwrap().count()),
        (0, 1)
    );
}
