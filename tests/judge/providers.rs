//! Each way to reach a judge, and each way in which it fails.

use std::time::Duration;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::model::{Model, asks_for_verdicts};
use super::server::{Response, Server, TOKENS_IN, TOKENS_OUT, error, says};
use super::{CORRECT, KEY, audit, audit_command, project, truthful};
use crate::support::Run;

const PROVIDERS: [&str; 2] = ["anthropic:some-model", "openai:some-model"];
const SOON: &str = "retry-after-ms: 1";

/// One request for each command, for verdicts on it if it is correct.
fn one_request<'a>(provider: &'a str, server: &'a Server) -> Vec<&'a str> {
    let limits = ["--no-new-contracts", "--retries", "1", "--commands-per-request", "1"];
    [&["--judge", provider, "--base-url", &server.url], &limits[..]].concat()
}

/// The first `times` requests get `fault`. Then the run has this status, these words and requests.
#[track_caller]
fn check(providers: &[&str], fault: Response, times: usize, expected: (i32, &str, usize)) {
    // A short time-out elsewhere would fail on a busy machine.
    let patience = ["--judge-timeout", if matches!(fault, Response::Stall) { "4s" } else { "5m" }];
    for provider in providers {
        let fault = fault.clone();
        let server = Server::start(move |number, request| match number < times {
            true => fault.clone(),
            false => says(Model::new(CORRECT).answer(&request.prompt())),
        });
        let run =
            audit(&project(CORRECT), &[&one_request(provider, &server)[..], &patience].concat());
        assert!(!run.stdout.contains(KEY) && !run.stderr.contains(KEY), "{run:?}");
        run.exits(expected.0).says(expected.1);
        assert_eq!(server.requests().len(), expected.2, "{provider}");
    }
}

#[test]
fn passing_faults_are_retried() {
    let busy = json!({ "type": "rate_limit_error", "message": "slow down" });
    for status in [408, 409, 429, 500, 529] {
        check(&PROVIDERS, error(status, SOON, busy.clone()), 1, (0, "1 request, 1100 tokens", 2));
    }
    check(&PROVIDERS, error(400, "x-should-retry: true", busy), 1, (0, "1 request", 2));
    check(&PROVIDERS, Response::Cut, 1, (0, "1 request", 2));
    check(&PROVIDERS, Response::Stall, 1, (0, "1 request", 2));
}

#[test]
fn lasting_faults_leave_cases_unjudged() {
    let down = json!({ "message": "overloaded" });
    check(&PROVIDERS, error(503, SOON, down.clone()), 9, (3, "answered 503: overloaded", 2));
    check(&PROVIDERS, error(503, "x-should-retry: false", down.clone()), 9, (3, "unjudged", 1));
    check(&PROVIDERS, error(429, "retry-after: 3600", down.clone()), 9, (3, "wait 3600s", 1));
    check(&PROVIDERS, error(400, SOON, down), 9, (3, "answered 400", 1));
    check(&PROVIDERS, Response::Cut, 9, (3, "broke", 2));
    check(&PROVIDERS[..1], Response::Stall, 9, (3, "gave no reply in 4s", 2));
}

#[test]
fn a_spent_quota_is_not_retried() {
    let limit = json!({ "type": "rate_limit_error", "details": { "error_code": "enforced_spend_limit_reached" } });
    check(&PROVIDERS[..1], error(429, SOON, limit), 9, (3, "the quota is spent", 1));
    let quota = json!({ "type": "insufficient_quota", "message": "pay up" });
    check(&PROVIDERS[1..], error(429, SOON, quota), 9, (3, "the quota is spent", 1));
}

#[test]
fn a_reply_that_is_not_whole_passes_nothing() {
    let all = json!({ "faults": [], "gaps": [], "ok": (1..60).collect::<Vec<_>>() }).to_string();
    let stops = |anthropic, openai| Response::Stops(all.clone(), anthropic, openai);
    check(&PROVIDERS, stops("max_tokens", "length"), 9, (3, "cut short", 1));
    check(&PROVIDERS, stops("refusal", "content_filter"), 9, (3, "refused", 1));
    check(&PROVIDERS, Response::Says("{\"ok\": [1, 2}".into()), 9, (3, "not valid JSON", 1));
    check(&PROVIDERS, Response::Says("{}".into()), 9, (3, "leaves out a verdict", 1));
    check(&PROVIDERS, Response::Raw(200, String::new(), "<html>".into()), 9, (3, "not JSON", 1));
    let refusal = json!({ "choices": [{ "message": { "content": all, "refusal": "no" } }] });
    check(
        &PROVIDERS[1..],
        Response::Raw(200, String::new(), refusal.to_string()),
        9,
        (3, "refused", 1),
    );
}

#[test]
fn a_wrong_key_or_model_is_bad_input_and_the_key_is_not_shown() {
    let echo = json!({ "message": format!("bad key {KEY}") });
    check(&PROVIDERS, error(401, SOON, echo.clone()), 9, (2, "bad key [key]", 1));
    check(&PROVIDERS, error(404, SOON, echo), 9, (2, "check the model", 1));
}

#[test]
fn the_key_follows_no_redirect_and_no_proxy() {
    let elsewhere = truthful();
    let location = format!("location: {}/v1/messages", elsewhere.url);
    check(&PROVIDERS, error(307, &location, json!({})), 9, (2, "redirects", 1));
    let (server, project) = (truthful(), project(CORRECT));
    let mut command = audit_command(&project, &one_request(PROVIDERS[0], &server));
    Run::of(
        command.env("http_proxy", &elsewhere.url).env_remove("no_proxy").env_remove("NO_PROXY"),
    )
    .exits(0);
    assert_eq!(elsewhere.requests().len(), 0);
}

#[test]
fn requests_have_each_providers_form() {
    let sent = |provider| {
        let server = truthful();
        let run =
            audit(&project(CORRECT), &[&one_request(provider, &server)[..], &["--json"]].concat());
        let usage = json!({ "requests": 1, "input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "estimated": false });
        assert_eq!(run.exits(0).json()["judge"]["usage"], usage);
        let request = server.requests().remove(0);
        assert!(request.head.contains(&format!("authorization: bearer {KEY}")), "{}", request.head);
        assert_eq!(
            (&request.body["model"], &request.body["temperature"]),
            (&json!("some-model"), &Value::Null)
        );
        request
    };
    let anthropic = sent(PROVIDERS[0]);
    assert!(anthropic.head.contains("anthropic-version: 2026-10-21"));
    assert_eq!(anthropic.body["max_tokens"], 8000);
    assert_eq!(anthropic.body["output_config"]["format"]["schema"]["additionalProperties"], false);
    let openai = sent(PROVIDERS[1]);
    assert!(openai.head.starts_with("post /v1/chat/completions "));
    assert_eq!([&openai.body["max_completion_tokens"], &openai.body["max_tokens"]], [8000, 8000]);
    assert_eq!(openai.body["response_format"]["json_schema"]["strict"], true);
}

#[test]
fn a_gateway_that_rejects_the_old_limit_gets_only_the_new_one() {
    let server = Server::start(|_, request| match request.body.get("max_tokens") {
        Some(_) => error(400, SOON, json!({ "message": "Unsupported parameter: 'max_tokens'" })),
        None => says(Model::new(CORRECT).answer(&request.prompt())),
    });
    audit(&project(CORRECT), &one_request(PROVIDERS[1], &server)).exits(0);
}

fn several_commands() -> String {
    (0..6).map(|n| CORRECT.replace("fn tilde", &format!("fn tilde{n}"))).collect()
}

#[test]
fn concurrency_is_bounded() {
    let server = Server::start(|_, request| {
        std::thread::sleep(Duration::from_millis(300));
        says(Model::new(&several_commands()).answer(&request.prompt()))
    });
    let args = [&one_request(PROVIDERS[0], &server)[..], &["--concurrency", "2"]].concat();
    audit(&project(&several_commands()), &args).exits(0);
    assert_eq!((server.requests().len(), server.most_at_once()), (6, 2));
}

#[test]
fn a_server_that_keeps_failing_is_left_alone() {
    let server = Server::start(|_, _| error(400, SOON, json!({})));
    let project = project(&several_commands());
    audit(&project, &one_request(PROVIDERS[0], &server))
        .exits(3)
        .says("3 requests in a row failed");
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_failure_with_status_200_is_a_failure() {
    let raw = |body: &str| Response::Raw(200, String::new(), body.into());
    let failures = [
        (raw(""), "answered 200: the reply is empty"),
        (raw("{}"), "answered 200: the reply is empty"),
        (raw("<p>Log in first"), "not JSON: <p>Log in first"),
        (raw(r#"{"error": "no model is loaded"}"#), "answered 200: no model is loaded"),
        (raw(r#"{"choices": [{"error": {"message": "gone"}}]}"#), "answered 200: gone"),
        (error(200, SOON, json!({ "message": format!("bad {KEY}") })), "answered 200: bad [key]"),
        (Response::Says(" ".into()), "3 requests, 3300 tokens"),
        (says(json!({ "error": "too long" })), "answered 200: too long"),
    ];
    for ((response, words), provider) in failures.into_iter().zip(PROVIDERS.iter().rev().cycle()) {
        let server = Server::start(move |_, _| response.clone());
        let run = audit(&project(&several_commands()), &one_request(provider, &server));
        run.exits(3).says(words).says("3 requests in a row failed");
        assert_eq!(server.requests().len(), 3);
    }
    let quota = json!({ "type": "insufficient_quota", "message": "pay up" });
    check(&PROVIDERS[1..], error(200, SOON, quota), 9, (3, "the quota is spent", 1));
}

#[cfg(unix)]
#[test]
fn a_program_that_succeeds_without_an_answer_has_failed() {
    for (script, words) in [
        ("echo log in first >&2", "the reply is empty; it said: log in first"),
        (r#"echo '{"error": {"message": "no credit"}}'"#, "failed: no credit"),
    ] {
        let project = project(&several_commands());
        project.write("judge.sh", script);
        let run = audit(&project, &["--judge", "cmd:sh judge.sh"]);
        run.exits(3).says(words).says("3 requests in a row failed");
    }
}

#[test]
fn a_prompt_that_ollama_may_cut_gets_a_warning() {
    for (fingerprint, words, warns) in
        [("fp_ollama", 5000, true), ("fp_ollama", 1, false), ("fp_1", 5000, false)]
    {
        let server = Server::start(move |_, request| {
            let message =
                json!({ "content": Model::new(CORRECT).answer(&request.prompt()).to_string() });
            let body =
                json!({ "system_fingerprint": fingerprint, "choices": [{ "message": message }] });
            Response::Raw(200, String::new(), body.to_string())
        });
        let project = project(CORRECT);
        project.write("glossary", "word ".repeat(words));
        let more = ["--context", "glossary", "--json"];
        let run =
            audit(&project, &[&one_request(PROVIDERS[1], &server)[..], &more].concat()).exits(0);
        assert_eq!(run.stderr.contains("OLLAMA_CONTEXT_LENGTH=16384"), warns, "{}", run.stderr);
        assert_eq!(run.json()["judge"]["warning"].is_string(), warns);
    }
}

#[test]
fn a_budget_stops_the_run_and_the_next_one_goes_on() {
    let server =
        Server::start(|_, request| says(Model::new(&several_commands()).answer(&request.prompt())));
    let (project, args) = (project(&several_commands()), one_request(PROVIDERS[0], &server));
    let run = audit(&project, &[&args[..], &["--max-tokens-total", "4000"]].concat());
    run.exits(3).says("--max-tokens-total is spent");
    let first = server.requests();
    assert!((1..=3).contains(&first.len()), "{}", first.len());
    assert!(
        first.iter().all(|request| request.body["max_tokens"].as_u64().unwrap() < 4000 - TOKENS_IN)
    );
    audit(&project, &args).exits(0);
    assert_eq!(server.requests().len(), 6);
}

#[test]
fn a_killed_run_resumes() {
    let server = Server::start(|number, request| match number {
        2 => Response::Stall,
        _ => says(Model::new(&several_commands()).answer(&request.prompt())),
    });
    let project = project(&several_commands());
    let singly = ["--concurrency", "1", "--commands-per-request", "1"];
    let args = [&["--judge", PROVIDERS[1], "--base-url", &server.url], &singly[..]].concat();
    let mut child =
        audit_command(&project, &args).stderr(std::process::Stdio::null()).spawn().unwrap();
    while server.requests().len() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    audit(&project, &args).exits(0);
    let verdicts =
        server.requests().into_iter().filter(|request| asks_for_verdicts(&request.prompt()));
    assert_eq!(verdicts.count(), 6 + 1);
}

#[test]
fn two_runs_can_share_a_cache() {
    let server =
        Server::start(|_, request| says(Model::new(&several_commands()).answer(&request.prompt())));
    let (project, args) = (project(&several_commands()), one_request(PROVIDERS[0], &server));
    std::thread::scope(|scope| {
        scope.spawn(|| audit(&project, &args).exits(0));
        audit(&project, &args).exits(0);
    });
    audit(&project, &args).exits(0).says("Judge: 0 requests");
}

#[test]
fn misuse_is_named() {
    let project = project(CORRECT);
    audit(&project, &["--judge", "antropic:x"]).exits(2).says("did you mean `anthropic`");
    audit(&project, &["--judge", "openai"]).exits(2).says("openai:MODEL");
    audit(&project, &["--judge", "openai:m", "--base-url", "localhost:1"])
        .exits(2)
        .says("takes a URL");
    audit(&project, &["--judge", "dir:d", "--base-url", "http://x"])
        .exits(2)
        .says("goes only with");
    audit(&project, &["--judge", "cmd:./no-such-judge"]).exits(2).says("cannot start the judge");
    project.run(&["calibrate"]).exits(2).says("needs a judge");
}

#[cfg(unix)]
#[test]
fn a_program_reads_the_prompt_and_prints_the_reply() {
    let check = |script: &str, words: &str| {
        let project = project(CORRECT);
        project.write("judge.sh", script);
        let timeout = if script.contains("sleep") { "1s" } else { "5m" };
        let args = ["--judge", "cmd:sh judge.sh", "--no-new-contracts", "--judge-timeout", timeout];
        audit(&project, &args).exits(3).says(words);
    };
    let nod = r#"echo "{\"ok\": [$(sed -n 's/^\([0-9]*\)\. .*/\1,/p') 0]}""#;
    check(nod, "corrupted on purpose");
    check(nod, "out; estimated)");
    check(
        &format!("{nod}; echo no $OPENAI_API_KEY >&2; exit 4"),
        "failed (exit status: 4) no [key]",
    );
    check("exec sleep 60", "gave no reply in 1s");
    check("exec yes", "its output does not end");
}
