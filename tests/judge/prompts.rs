//! What a judge is shown, and how commands share requests.

use pretty_assertions::assert_eq;
use serde_json::json;

use super::model::{Model, commands, nod, questions};
use super::server::{Server, says};
use super::{CONTRACT, CORRECT, QUOTE, audit_by, faulty, project};
use crate::support::{Project, editor};

/// `tilde` under the names `tilde_a` to `tilde_e`, of which `tilde_c` has this source.
fn five(third: &str) -> String {
    let named = |letter| {
        let source = if letter == "c" { third } else { CORRECT };
        source.replace("tilde(", &format!("tilde_{letter}("))
    };
    ["a", "b", "c", "d", "e"].map(named).concat()
}

fn judge_of_five() -> Server {
    let contracts = json!([{ "code": CONTRACT, "command": 2, "quote": QUOTE }]);
    let model = Model { contracts, ..Model::new(&five(CORRECT)) };
    Server::start(move |_, request| says(model.answer(&request.prompt())))
}

fn commands_in_each_request(server: &Server) -> Vec<usize> {
    server.requests().iter().map(|request| commands(&request.prompt()).len()).collect()
}

const FEW: [&str; 3] = ["--judge-cases", "10", "--no-new-contracts"];

#[test]
fn small_commands_share_a_request_and_each_keeps_its_own_answers() {
    let (server, project) = (judge_of_five(), project(&five(CORRECT)));
    audit_by(&server, &project, &FEW).exits(0);
    assert_eq!(commands_in_each_request(&server), [4, 1]);

    // Only the new behaviour is asked about, and then rechecked twice.
    project.write("lib.rhai", five(&faulty("this.point == 0")));
    let report = audit_by(&server, &project, &[&FEW[..], &["--json"]].concat()).exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(finding["command"], "tilde_c");
    assert_eq!(commands_in_each_request(&server), [4, 1, 1, 1, 1]);

    let server = judge_of_five();
    let apart = [&FEW[..], &["--commands-per-request", "1"]].concat();
    audit_by(&server, &super::project(&five(CORRECT)), &apart).exits(0);
    assert_eq!(commands_in_each_request(&server), [1; 5]);
}

#[test]
fn a_fault_and_a_contract_in_a_shared_request_go_to_their_own_commands() {
    let project = project(&five(&faulty("this.point == 0")));
    let report = audit_by(&judge_of_five(), &project, &["--judge-cases", "10", "--json"]);
    let report = report.exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(finding["command"], "tilde_c");
    let saved = project.read("findings/contracts.toml");
    let with_contract: Vec<_> =
        saved.split("[[command]]").filter(|it| it.contains(QUOTE)).collect();
    assert!(matches!(with_contract[..], [it] if it.contains("tilde_b")), "{saved}");
}

#[test]
fn requests_begin_alike_for_longer_than_a_provider_needs_to_cache_them() {
    let server = judge_of_five();
    audit_by(&server, &project(&five(CORRECT)), &FEW).exits(0);
    let [first, second] = &server.requests()[..] else { panic!() };
    let shared = &first.body["messages"][0]["content"];
    assert_eq!(shared, &second.body["messages"][0]["content"]);
    // Tokenizers make at least 1,024 tokens of so many bytes with this much punctuation.
    assert!(shared.as_str().unwrap().len() > 4 * 1024, "{shared}");
}

#[test]
fn a_prompt_has_siblings_and_mostly_cases_that_act_from_one_caret() {
    let project = project(
        "/// Delete a dot ahead.\n\
         fn drop_dot() { if this.point < this.len && this.char_at(this.point) == '.' \
             { this.delete(this.point, this.point + 1); } }\n\
         /// Type a dot. No more.\nfn type_dot() { this.insert(this.point, \".\"); }\n\
         /// Go home.\nfn go_home() { this.point = 0; }",
    );
    let server = Server::start(|_, request| says(nod(&request.prompt())));
    audit_by(&server, &project, &["drop_dot", "--no-new-contracts"]).exits(3);
    let prompt = server.requests()[0].prompt();
    assert!(prompt.contains("Sibling \"type_dot\": \"Type a dot.\"\n"), "{prompt}");
    assert!(!prompt.contains("go_home"), "{prompt}");
    let cases = questions(&prompt);
    let idle = cases.iter().filter(|(_, line)| line.ends_with("unchanged")).count();
    assert!(idle > 0 && idle * 3 < cases.len(), "{prompt}");
    assert!(cases.iter().all(|(_, line)| !line.contains('¦')), "{prompt}");
}

const KILL_BACK: &str = r#"
(defun my-kill-back () "Kill the word before point, and put it on the kill ring." (interactive)
  (kill-region (save-excursion (backward-word) (point)) (point)))
(defun my-home () "Go to the very start of the whole buffer." (interactive) (goto-char 1))"#;

fn audit_in_emacs(server: &Server, more: &[&str]) {
    let project = Project::with(&[("my.el", KILL_BACK)]);
    let target = ["audit", "emacs", "--load", "my.el", "--setup", "(emacs-lisp-mode)"];
    let judge = ["--judge", "openai:m", "--base-url", &server.url, "--jobs", "1"];
    project.run(&[&target[..], &judge, more].concat());
}

#[test]
fn an_editors_prompt_has_its_language_and_two_kills_in_a_row() {
    let Some(_) = editor("emacs") else { return };
    let server = Server::start(|_, request| says(nod(&request.prompt())));
    audit_in_emacs(&server, &["my-kill-back", "--cases", "300"]);
    let prompt = server.requests()[0].prompt();
    assert!(prompt.contains("Every buffer is in the language \"lisp\""), "{prompt}");
    let is_second_kill = |(_, line): &(u64, &str)| {
        line.contains("by \"run my-kill-back\")") && line.matches("with clipboard").count() == 2
    };
    assert!(questions(&prompt).iter().any(is_second_kill), "{prompt}");
}

#[test]
fn an_editors_command_gets_contracts_if_its_docs_decide_its_cases_or_on_request() {
    let Some(_) = editor("emacs") else { return };
    let asks_for_contracts = |all_are_gaps: bool, more: &[&str]| {
        let server = Server::start(move |_, request| {
            let mut reply = nod(&request.prompt());
            if all_are_gaps {
                reply["gaps"] = json!([{ "about": "all", "cases": reply["ok"].take() }]);
            }
            says(reply)
        });
        audit_in_emacs(&server, &[&["my-home", "--cases", "40"], more].concat());
        server.requests().iter().any(|request| request.prompt().contains("{\"contracts\""))
    };
    assert!(asks_for_contracts(false, &[]));
    assert!(!asks_for_contracts(true, &[]));
    assert!(asks_for_contracts(true, &["--contracts", "mine.toml"]));
}
