//! A run that checked nothing, or could not be trusted, is never clean.

use std::process::{Command, Stdio};

use crate::support::{Project, Run};

const RIGHT: &str = "fn right() { this.point = min(this.point + 1, this.len); }\n";
const LEFT: &str = "fn left() { this.point = max(this.point - 1, 0); }\n";

/// Fuzzes a library that has two sound commands and `more`.
fn fuzz(more: &str, args: &str) -> (Project, Run) {
    let project = Project::with(&[("lib.rhai", &format!("{RIGHT}{LEFT}{more}"))]);
    let run = project.shell(&format!("caretcheck fuzz lib.rhai --cases 100 --junit r.xml {args}"));
    (project, run)
}

#[test]
fn what_was_asked_for_and_never_checked_makes_a_run_incomplete() {
    for (more, args, why) in [
        (
            "/// @ensures false\nfn it() { throw \"no\"; }",
            "",
            "it: @ensures false applied to no case",
        ),
        ("/// @law idempotent if false\nfn it() { this.point = 0; }", "", "applied to no case"),
        ("fn it() {}", "it left right", "it: it changed nothing in any case"),
        ("fn it(what) {}", "it left right", "it: it was skipped"),
        ("fn a() {}\nfn b() {}\nfn c(what) {}", "", "a, b: it changed nothing"),
    ] {
        let (project, run) = fuzz(more, args);
        assert!(!run.exits(3).says(why).stdout.contains("confidence"), "{more}");
        assert!(project.read("r.xml").contains("<error message=\"incomplete: "), "{more}");
    }
    fuzz("fn it() {}", "").1.exits(0).says("it changed nothing in any case");
    fuzz("fn it() {}", "").0.run(&["gen", "lib.rhai", "it", "--search", "50"]).exits(3);
}

#[test]
fn the_bound_counts_only_cases_that_a_check_applied_to() {
    let rare = "/// @ensures true\nfn it() { if this.len != 3 { throw \"no\"; } this.point = 0; }";
    let report = fuzz(rare, "it --json").1.exits(0).json();
    let count = |field: &str| report["commands"][0][field].as_u64().unwrap();
    assert!(count("independent_checked") * 4 < count("independent"), "{report}");
}

#[test]
fn cases_that_a_setup_rejects_are_counted() {
    let setup = "--setup 'if this.len > 3 { throw `too long`; }' --verbose";
    fuzz("", setup).1.exits(0).says("could not start or go on, as in: the setup failed: too long");
}

#[test]
fn a_broken_reference_and_a_name_that_pairs_nothing_are_bad_input() {
    let against = |more| fuzz("", &format!("--against lib.rhai {more}")).1;
    against("").exits(0);
    against("--against-setup 'nope()'").exits(2).says("the reference could not run any case");
    against("--map rihgt=right").exits(2).says("did you mean `right`");
    against("left --map right=rihgt").exits(2).says("the reference: no command matches");
}

/// A program that moves the caret to 0, and runs the Python statement `after_reply` after each case.
fn with_program(after_reply: &str) -> Project {
    let program = format!(
        r#"import json, sys
count = 0
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello": print('{{"protocol":1}}', flush=True)
    if request["op"] == "commands": print('{{"commands":[{{"name":"home"}}]}}', flush=True)
    for case in request.get("cases", []):
        reply = json.dumps({{"steps": [{{"caret": 0}} for _ in case["steps"]]}})
        print(reply, flush=True)
        count += 1
        {after_reply}
"#
    );
    let tests = format!(
        "target \"cmd:python3 ed.py\"\n{}",
        "test a\n\"a|\"\nrun home\n\"|a\"\n".repeat(30)
    );
    Project::with(&[("ed.py", &program), ("a.caret", &tests)])
}

#[test]
fn deaths_that_no_case_explains_are_reported() {
    let project = with_program("if count == 25: sys.exit('worn out')");
    for line in ["fuzz 'cmd:python3 ed.py' --cases 100", "test a.caret"] {
        let run = project.shell(&format!("caretcheck {line}")).exits(3);
        let run = run.says("a death that no single case explains").says("worn out");
        assert!(!run.stdout.contains("no crash or hang"));
    }
}

#[test]
fn a_program_that_answers_too_often_is_broken() {
    with_program("pass").run(&["test", "a.caret"]).exits(0);
    for when in ["True", "count == 30"] {
        let project = with_program(&format!("if {when}: print(reply, flush=True)"));
        project.run(&["test", "a.caret"]).exits(2).says("answers no request");
        project
            .run(&["fuzz", "cmd:python3 ed.py", "--cases", "30", "--generator", "swarm"])
            .exits(2);
    }
}

#[test]
fn merge_takes_only_the_shards_of_one_run() {
    let project = Project::with(&[("lib.rhai", &format!("{RIGHT}{LEFT}")), ("same.rhai", RIGHT)]);
    let merged = |second: &str| {
        project.shell(&format!(
            "caretcheck fuzz lib.rhai right --cases 100 --shard 1/2 --seed 1 --json > 1.json && \
             caretcheck {second} --shard 2/2 --seed 1 --json > 2.json && caretcheck merge ?.json"
        ))
    };
    merged("fuzz lib.rhai right --cases 100").exits(0).says("in 100 cases");
    for (second, what) in [
        ("audit lib.rhai right --cases 100", "verb"),
        ("fuzz same.rhai right --cases 100", "target"),
        ("fuzz lib.rhai left --cases 100", "commands"),
        ("fuzz lib.rhai right --cases 200", "budget"),
    ] {
        merged(second).exits(2).says(&format!("differs from the others in its {what}"));
    }
}

#[test]
fn a_slow_command_leaves_the_others_their_time() {
    let project = Project::with(&[(
        "lib.rhai",
        &format!(
            "fn a_slow() {{ let n = 0; for i in 0..60000 {{ n += i; }} this.point = 0; }}\n{RIGHT}"
        ),
    )]);
    let report = project.shell("caretcheck fuzz lib.rhai --time 5s -j 1 --json").exits(0).json();
    let cases = |index: usize| report["commands"][index]["cases"].as_u64().unwrap();
    assert!(cases(0) > 0 && cases(1) > 0, "{report}");
}

#[test]
fn a_signal_ends_a_run_that_waits_for_its_target_and_keeps_what_was_found() {
    check_signal_while_stuck_in("run");
    check_signal_while_stuck_in("track");
}

/// The program crashes in each case, and after its first cases never answers this request.
fn check_signal_while_stuck_in(op: &str) {
    let program = r#"import json, sys, time
lines, runs = '{"file":"ed.py","lines":[1]}', 0
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == sys.argv[1] and runs > 2:
        open("stuck", "w").close()
        time.sleep(3600)
    if request["op"] == "hello":
        print(json.dumps({"protocol": 1, "coverage": sys.argv[1] == "track"}), flush=True)
    if request["op"] == "commands": print('{"commands":[{"name":"it"}]}', flush=True)
    if request["op"] == "functions": print('{"functions":[%s]}' % lines, flush=True)
    if request["op"] == "track": print(json.dumps({"tracking": request["on"]}), flush=True)
    for case in request.get("cases", []):
        print('{"steps":[{"crash":"broken","hits":[%s]}]}' % lines, flush=True)
    runs += "cases" in request
"#;
    let (project, target) =
        (Project::with(&[("ed.py", program)]), format!("cmd:python3 ed.py {op}"));
    let mut command = project.command(&["fuzz", &target, "--timeout", "1h", "-j", "1"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !project.path("stuck").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    project.shell("cat findings/it_crash_*").exits(0).says("broken");
}
