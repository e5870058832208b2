//! `fuzz`: its oracles, generators, shrinking and budgets.

use serde_json::Value;

use crate::support::{Project, Run};

fn fuzz(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["fuzz", "lib.rhai", "--seed", "1", "--json"], more].concat())
}

fn with_library(library: &str) -> Project {
    Project::with(&[("lib.rhai", library)])
}

const RIGHT: &str = "this.point = this.next_grapheme(this.point);";
const LEFT: &str = "fn left() { this.point = this.prev_grapheme(this.point); }";

/// With the `faulty` body, `it` has one finding, a failing test that the `fixed` body passes.
#[track_caller]
fn check(tag: &str, params: &str, faulty: &str, fixed: &str) -> Value {
    let library = |body: &str| format!("/// {tag}\nfn it({params}) {{ {body} }}\n{LEFT}");
    let project = with_library(&library(faulty));
    let report = fuzz(&project, &["it", "--cases", "1000"]).exits(1).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(finding["before"].as_str().unwrap().chars().count() <= 9, "{finding}");
    project.run(&["test", "findings"]).exits(1);
    project.write("lib.rhai", library(fixed));
    project.run(&["test", "findings"]).exits(0);
    let clean = fuzz(&project, &["it", "--cases", "400"]).exits(0).json();
    assert!(
        clean["commands"][0]["checked"].as_array().unwrap().iter().all(|check| check["cases"] != 0),
        "{clean}"
    );
    finding.clone()
}

#[test]
fn crashes_hangs_and_contracts_become_small_failing_tests() {
    let crash = check(
        "",
        "count",
        "if count > 2 && this.text.contains(\"\\t\") { this.point = -1; }",
        "if count > 2 { throw \"no\"; } this.point = 0;",
    );
    assert_eq!(
        (&crash["before"], &crash["args"][0], &crash["after"]),
        (&"|\t".into(), &3.into(), &Value::Null)
    );
    assert_eq!(check("", "", "while this.len == 0 {}", "this.point = 0;")["oracle"], "hang");
    let contract = "@requires before.point < before.len\n/// @ensures after.point > before.point";
    assert_eq!(
        check(contract, "", "if this.char_at(this.point) != ' ' { this.point += 1; }", RIGHT)["before"],
        "| "
    );
}

#[test]
fn each_law_finds_its_kind_of_bug() {
    let step = "this.point = min(this.point + 1, this.len);";
    let repeat = |times| format!("for i in 0..{times} {{ {RIGHT} }}");
    let bytes = "this.point = min(this.slice(0, this.point).bytes(), this.len);";
    for (law, params, faulty, fixed) in [
        ("idempotent", "", RIGHT, "this.point = this.len;"),
        ("inverse left", "", "this.point = this.len;", RIGHT),
        ("mirror left", "", "this.point = this.len;", RIGHT),
        ("repeats", "count", &repeat("min(count, 2)"), &repeat("count")),
        ("padding", "", "this.point = this.len / 3;", RIGHT),
        ("crlf", "", step, RIGHT),
        ("multibyte", "", bytes, RIGHT),
        ("graphemes", "", step, RIGHT),
        ("each_caret", "", &format!("if this.carets == 1 {{ {RIGHT} }}"), RIGHT),
        (
            "{ this.insert(this.len, \"z\"); } => after.point == first.point",
            "",
            "this.point = this.len;",
            "this.point = 0;",
        ),
    ] {
        let finding = check(&format!("@law {law}"), params, faulty, fixed);
        assert_eq!(finding["oracle"], "relation", "{law}");
    }
    let undo = |body| {
        format!("/// @law undo\nfn it() {{ this.insert(0, \"x\"); }}\nfn undo() {{ {body} }}")
    };
    fuzz(&with_library(&undo("")), &["it", "--cases", "200"])
        .exits(1)
        .says("undo restores the text");
    fuzz(&with_library(&undo("this.undo_edit();")), &["it", "--cases", "200"]).exits(0);
}

#[test]
fn a_contract_or_law_that_could_check_nothing_is_refused() {
    for (tag, words) in [
        ("@ensures text_unchangd", "did you mean `text_unchanged`?"),
        ("@ensures after.point >", "is no Rhai expression"),
        ("@law idempotnet", "did you mean `idempotent`?"),
        ("@law inverse nope", "no command matches `nope`"),
        ("@law repeats", "has no `count`"),
        ("@requires false", "no command could be run"),
    ] {
        fuzz(&with_library(&format!("/// {tag}\nfn it() {{}}")), &["--cases", "50"])
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_crash_that_needs_an_earlier_command_is_found_and_shrunk() {
    let library = "//! @side armed false\nfn arm() { this.set_side(\"armed\", true); }\n\
                   fn fire() { if this.side(\"armed\") && this.undo_edit() { this.point = -1; } }\n\
                   fn edit() { this.insert(0, \"x\"); }";
    let report = fuzz(&with_library(library), &["--cases", "3000"]).exits(1).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["command"], "fire");
    assert_eq!(report["findings"][0]["runs"][0]["start"], "|");
}

#[test]
fn a_command_that_hangs_does_not_cost_the_others_their_cases() {
    let report =
        fuzz(&with_library(&format!("fn spin() {{ loop {{}} }}\n{LEFT}")), &["--cases", "1000"])
            .exits(1)
            .json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert!(report["commands"][0]["cases"].as_u64() > Some(850), "{report}");
}

#[test]
fn undeclared_laws_are_offered_and_rare_exceptions_are_no_findings() {
    let library = "fn it() { this.point = if this.text == \"\\n\\n\" { 0 } else { this.line_end(this.point) }; }";
    let report = fuzz(&with_library(library), &["--cases", "2000"]).exits(0).json();
    let laws = report["commands"][0]["laws"].as_array().unwrap();
    assert!(
        laws.contains(&"@ensures text_unchanged".into())
            && laws.contains(&"@law deterministic".into()),
        "{laws:?}"
    );
    assert!(!laws.contains(&"@ensures same_characters".into()), "{laws:?}");
    assert_eq!(report["unusual"][0]["before"], "\n|\n");
}

#[test]
fn the_generators_reach_what_bug_reports_involve() {
    let project = with_library("fn it(count) { this.point = 0; }");
    fuzz(&project, &["--log", "log.jsonl"]).exits(0);
    let log: Vec<Value> =
        project.read("log.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let starts: Vec<&str> = log.iter().map(|entry| entry["start"].as_str().unwrap()).collect();
    let wanted = [
        "\n\n",
        "\n \n",
        "\r\n",
        "\t",
        "é",
        "\u{301}",
        "\u{200d}",
        "ß",
        "()",
        "(((",
        ")(",
        "\\\"",
        "'",
        "-1",
        "007",
        "99999999999999999999",
        "¦",
        "«|",
        "|»",
    ];
    for part in wanted {
        assert!(starts.iter().any(|start| start.contains(part)), "no start has {part:?}");
    }
    assert!(
        starts.contains(&"|")
            && starts.iter().all(|start| !start.contains("\r|\n") && !start.contains("e|\u{301}"))
    );
    assert!(log.iter().any(|entry| entry["steps"].as_array().unwrap().len() > 2));

    fuzz(
        &project,
        &["--generator", "tiny", "--alphabet", "x\\n", "--cases", "17", "--log", "log.jsonl"],
    )
    .exits(0);
    let tiny = project.read("log.jsonl");
    let tiny: std::collections::BTreeSet<_> = tiny
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["start"].to_string())
        .collect();
    assert_eq!(tiny.len(), 1 + 2 * 2 + 4 * 3);
    for name in ["prose", "code", "lisp", "markdown", "markup", "data"] {
        let classes =
            fuzz(&project, &["--generator", name, "--cases", "200"]).exits(0).json()["commands"][0]
                ["classes"]
                .as_u64();
        assert!(classes > Some(5), "{name} makes no varied texts");
    }
}

#[test]
fn a_reference_shows_differences_unless_they_are_accepted() {
    let project = with_library("fn right() { this.point = min(this.point + 1, this.len); }");
    project.write("good.rhai", format!("fn step() {{ {RIGHT} }}"));
    let against = |more: &[&str]| {
        fuzz(&project, &[&["--against", "good.rhai", "--cases", "800"], more].concat())
    };
    against(&[]).exits(2).says("--map");
    let report = against(&["--map", "right=step"]).exits(1).json();
    assert_eq!(report["findings"][0]["oracle"], "reference");
    assert!(
        project
            .read(report["findings"][0]["file"].as_str().unwrap())
            .contains("origin reference the Rhai library")
    );
    project.run(&["test", "findings"]).exits(1);

    project.write(
        "known.toml",
        "names = { right = \"step\" }\n[[accept]]\ncommand = \"r*\"\nwhy = \"chars\"\n",
    );
    assert_eq!(
        against(&["--differences", "known.toml"]).exits(0).json()["vanished"],
        serde_json::json!([])
    );
    project.write("lib.rhai", format!("fn right() {{ {RIGHT} }}"));
    assert_eq!(
        against(&["--differences", "known.toml"]).exits(0).json()["vanished"][0],
        "r*: chars"
    );
    project.run(&["test", "findings"]).exits(0);
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let project =
        with_library(&format!("fn right() {{ this.point += 1; }}\nfn stay() {{}}\n{LEFT}"));
    let whole = fuzz(&project, &["--cases", "1300", "--out", "whole"]).exits(1).json();
    for shard in ["1", "2"] {
        project.write(
            &format!("{shard}.json"),
            fuzz(&project, &["--cases", "1300", "--shard", &format!("{shard}/2")]).stdout,
        );
    }
    let merged = project.run(&["merge", "1.json", "2.json", "--json"]).exits(1).json();
    assert_eq!((&merged["cases"], &merged["complete"]), (&whole["cases"], &true.into()));
    assert_eq!(merged["findings"].as_array().unwrap().len(), 1);
    assert_eq!(std::fs::read_dir(project.path("findings")).unwrap().count(), 1);
    assert_eq!(merged["commands"][0]["cases"], whole["commands"][0]["cases"]);
    project.run(&["merge", "1.json", "2.json", "--junit", "all.xml"]).exits(1).says("CRASH right");
    assert!(project.read("all.xml").contains("right: crash"));
    project.run(&["merge", "1.json"]).says("no report of shard 2");
}

#[test]
fn a_spent_budget_is_incomplete_but_a_timed_run_is_not() {
    let project = with_library(LEFT);
    fuzz(&project, &["--cases", "900000000", "--time", "300ms"]).exits(3);
    assert_eq!(fuzz(&project, &["--time", "4s"]).exits(0).json()["complete"], true);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_found() {
    use std::io::BufRead;
    use std::process::{Command, Stdio};

    let project = with_library("fn right() { print(\"running\"); this.point += 1; }");
    let mut command =
        project.command(&["fuzz", "lib.rhai", "--time", "1h", "--seed", "1", "-j", "1"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut printed = std::io::BufReader::new(child.stderr.take().unwrap());
    printed.read_line(&mut String::new()).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
    project.run(&["test", "findings"]).exits(1).says("crashed");
}

#[test]
fn a_difference_over_odd_characters_hides_none_in_plain_text() {
    let differs = "this.len > 6 || this.search_forward(0, \"[^\\\\x00-\\\\x7f]\") != ()";
    let ours = format!("fn hop() {{ if {differs} {{ this.point = 0; }} }}");
    let project = Project::with(&[("ours.rhai", &ours), ("theirs.rhai", "fn hop() {}")]);
    let line = "caretcheck fuzz ours.rhai --against theirs.rhai --cases 500 --seed 1 --json";
    let report = project.shell(line).exits(1).json();
    let findings = report["findings"].as_array().unwrap();
    let finding = findings.iter().find(|finding| finding["cause"] == "caret").unwrap();
    assert!(finding["before"].as_str().unwrap().is_ascii(), "{finding}");
}

#[test]
fn a_long_run_sweeps_each_text_and_finds_the_same_with_any_jobs() {
    let library = "/// @ensures after.point >= before.point\n\
        fn hop() { if this.len == 37 && this.point == 23 { this.point = 0; } }";
    let found = |cases: &str, jobs: &str| {
        let project = Project::with(&[("lib.rhai", library)]);
        let args = ["fuzz", "lib.rhai", "--cases", cases, "--jobs", jobs, "--seed", "1", "--json"];
        project.run(&args).json()
    };
    let report = found("21000", "1");
    assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report}");
    assert_eq!(report, found("21000", "2"));
    // Cases that share a text do not count toward the bound.
    let share = |report: &serde_json::Value| {
        let count = |key| report["commands"][0][key].as_f64().unwrap();
        count("independent") / count("cases")
    };
    assert!(share(&report) < 0.7 * share(&found("6000", "2")), "{report}");
}

#[test]
fn the_seed_comes_from_the_flag_then_the_environment_then_chance() {
    let project = Project::with(&[]);
    let fuzz = |set: &str, flag: &str| {
        let line = "caretcheck fuzz std end_of_line --cases 5 --json";
        project.shell(&format!("CARETCHECK_SEED={set} {line} {flag}"))
    };
    assert_eq!(fuzz("7", "--seed 8").json()["seed"], 8);
    assert_eq!(fuzz("7", "").json()["seed"], 7);
    let drawn = [(); 3].map(|()| fuzz("", "").json()["seed"].clone());
    assert!(drawn.iter().any(|seed| *seed != drawn[0]), "{drawn:?}");
    fuzz("x", "").exits(2).says("CARETCHECK_SEED is `x`");
}

#[test]
fn a_command_that_seldom_acts_is_steered_to_the_cases_where_it_does() {
    let library = "fn it() { if this.slice(max(this.point - 2, 0), this.point) == \"a \" { this.insert(0, \"x\"); } }";
    let share = |more: &[&str]| {
        let report =
            fuzz(&with_library(library), &[&["--cases", "1000"], more].concat()).exits(0).json();
        let count = |field: &str| report["commands"][0][field].as_u64().unwrap();
        100 * count("edited") / count("cases")
    };
    assert!(share(&["--generator", "swarm,mutation"]) < 10);
    assert!((25..70).contains(&share(&[])), "{}", share(&[]));
}

#[test]
fn commands_that_crash_at_one_line_are_one_finding() {
    let library = "private fn fall() { this.point = -1; }\nfn a() { this.fall(); }\nfn b() { this.fall(); }\nfn c() { this.point = -1; }";
    let project = with_library(library);
    for _ in 0..2 {
        let report = fuzz(&project, &["--cases", "50"]).exits(1).json();
        let findings = report["findings"].as_array().unwrap().iter();
        let found: Vec<_> =
            findings.map(|it| format!("{} {}", it["command"], it["also"])).collect();
        assert_eq!(found, [r#""a" ["b"]"#, r#""c" []"#]);
    }
}

#[test]
fn a_default_search_spends_its_cases_where_behaviour_is_still_new() {
    let library = "fn home() { this.point = 0; }
        fn scatter() {
            this.point = (this.point * 7 + this.len * 3) % (this.len + 1);
            this.insert(this.point, this.slice(0, this.len % 3));
        }";
    let project = Project::with(&[("lib.rhai", library)]);
    let cases = |flags: &str| -> Vec<u64> {
        let report =
            project.shell(&format!("caretcheck fuzz lib.rhai {flags} --seed 1 --json")).json();
        assert_eq!(report["complete"], true);
        report["commands"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["cases"].as_u64().unwrap())
            .collect()
    };
    let settled = cases("--jobs 1");
    assert!(settled[0] <= 1000 && settled[1] > settled[0], "{settled:?}");
    assert_eq!(cases("--jobs 2"), settled);
    assert_eq!(cases("home --cases 2500"), [2500]);
}

#[test]
fn a_long_search_announces_a_finding_before_its_report() {
    let project = Project::with(&[("lib.rhai", "fn left() { this.point -= 1; }")]);
    let run = project.shell("caretcheck fuzz lib.rhai --seed 1 --time 2s").exits(1);
    assert_eq!(run.stderr.matches("so far, in left: ").count(), 1, "{run:?}");
}

#[test]
fn the_table_of_a_large_library_has_rows_only_for_what_needs_a_look() {
    let plain: String =
        (0..25).map(|n| format!("fn end_{n}() {{ this.point = this.len; }}\n")).collect();
    let library = plain + "fn idle() {}\nfn left() { this.point -= 1; }";
    let project = Project::with(&[("lib.rhai", &library)]);
    let run =
        project.shell("caretcheck fuzz lib.rhai --seed 1 --cases 40 --generator swarm").exits(1);
    let table = run.stdout.lines().skip_while(|line| !line.starts_with("command "));
    let rows: Vec<_> = table.take(4).map(|row| row.split("  ").next().unwrap()).collect();
    assert_eq!(rows, ["command", "idle", "left", "25 others"]);
    assert!(run.stdout.starts_with("CRASH left") && !run.stdout.contains("class"), "{run:?}");
    run.says("it changed nothing in any case");
}
