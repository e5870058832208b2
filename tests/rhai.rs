//! Libraries in Rhai: the script API, tags, imports and the sandbox.

use caretcheck_script::vocabulary;
use pretty_assertions::assert_eq;

use crate::support::{Project, Run, repo};

/// Runs `f` of `lib.rhai` on `a|b`.
fn try_f(files: &[(&str, &str)]) -> Run {
    Project::with(files).run(&["try", "lib.rhai", "a|b", "f"])
}

/// Each row is the body of a command, whose code starts on line 2, and what its failure says.
#[track_caller]
fn check_failures(kind: &str, rows: &[(&str, &str)]) {
    for (body, words) in rows {
        let run = try_f(&[("lib.rhai", &format!("fn f() {{\n{body}\n}}"))]);
        run.exits(1).says(kind).says(words);
    }
}

#[track_caller]
fn check_passes(library: &str, tests: &str) {
    let tests = format!("target lib.rhai\n{tests}");
    Project::with(&[("lib.rhai", library), ("a.caret", &tests)]).run(&["test", "a.caret"]).exits(0);
}

#[test]
fn the_api_does_what_its_suite_says() {
    let run = Project::with(&[]).run(&["test", &repo("corpus/rhai"), "--json"]).exits(0);
    assert_eq!(run.json()["skipped"], 0);
}

#[test]
fn a_misuse_is_a_crash_at_its_line() {
    check_failures(
        "crash",
        &[
            (
                "this.point = 3;",
                "position 3 is outside the buffer, whose length is 2, at lib.rhai:2",
            ),
            (
                "\nthis.anchor = -1;",
                "position -1 is outside the buffer, whose length is 2, at lib.rhai:3",
            ),
            ("this.point = ();", "the point is set to a position, not to ()"),
            ("this.char_at(2);", "there is no character at 2"),
            ("this.slice(2, 1);", "the range 2..1 ends before it starts"),
            ("this.delete(0, 3);", "position 3 is outside"),
            ("this.insert(0, 7);", "expected a string or a char, not i64"),
            ("this.line_end(3);", "position 3 is outside"),
            ("this.skip_forward(0, \"wrod\");", "there is no class `wrod`"),
            ("this.search_forward(0, \"(\");", "unclosed group"),
            ("this.nearest_run(0, 2, \"word\");", "1 for forward or -1 for backward, not 2"),
            ("this.side(\"mark\");", "`//! @side mark VALUE`"),
            ("this.pont;", "pont"),
            ("let zero = 0;\n1 / zero;", "Division by zero: 1 / 0, at lib.rhai:3"),
            ("parse_int(\"x\");", "lib.rhai:2"),
            ("g();\n}\nfn g() {\nthis.point", "`this` is not bound here"),
            ("this.g();\n}\nfn g() {\nthis.char_at(9)", "at lib.rhai:5"),
            ("[1, 2].sort(|a, b|\na.nothing());", "lib.rhai:3"),
            ("[1, 2].order(|a, b| \"less\");", "a comparison gives string"),
            ("[1, 2].dedup(|a, b|\na.nothing());", "lib.rhai:3"),
        ],
    );
}

#[test]
fn a_library_with_a_mistake_is_refused_at_its_line() {
    for (library, words) in [
        (
            "fn f() {\n  let = 1;\n}",
            "lib.rhai:2:7: Expecting name of a variable\n  |\n2 |   let = 1;\n  |       ^\n",
        ),
        ("\n/// @param n 1..=3\nfn f() {}", "lib.rhai:2:5: `f` has no parameter `n`"),
        ("/// @ensure true\nfn f() {}", "1 | /// @ensure true\n  |     ^^^^^^^^^^^^\n"),
        ("/// @param n many\nfn f(n) {}", "`many` names no values"),
        ("//! @side mark\nfn f() {}", "lib.rhai:1:1: this line should look like"),
        ("fn f() {}\nloop {}", "did not end"),
        ("fn f() { eval(\"1\") }", "eval"),
        ("fn f() { Fn(\"f\").curry(1) }", "curry"),
        ("private fn f() {}", "`f` is private"),
        ("fn f(a, b) {}", "`f(a, b)` takes 2 arguments, not 0"),
    ] {
        try_f(&[("lib.rhai", library)]).exits(2).says(words);
    }
}

#[test]
fn public_functions_are_listed_with_their_docstrings() {
    let library = "/// Go right.\n/// @param by 1..=3\nfn right(by) { [1].map(|x| x); }\n\
                   private fn helper() {}";
    let run = Project::with(&[("lib.rhai", library)]).run(&["commands", "lib.rhai"]).exits(0);
    let listed = run.says("right(by)").says("Go right.").stdout;
    assert!(!listed.contains("helper") && !listed.contains("anon"), "{listed}");
}

#[test]
fn imports_bring_in_neighbours_and_std() {
    let to_end = "fn to_end() { this.point = this.len; }";
    let layouts: [&[(&str, &str)]; 7] = [
        &[("lib.rhai", "import \"a\"; fn f() { this.to_end(); }"), ("a.rhai", to_end)],
        &[("lib.rhai", "import \"a.rhai\";"), ("a.rhai", "fn f() { this.point = 2; }")],
        &[
            ("lib.rhai", "import \"a\" as a; fn f() { this.point = a::TWO; a::stay(this); }"),
            ("a.rhai", "export const TWO = 2; fn stay(buffer) { buffer.point += 0; }"),
        ],
        &[
            ("lib.rhai", "import \"sub/a\"; import \"b\"; fn f() { this.to_end(); }"),
            ("sub/a.rhai", "import \"../b\"; import \"../lib\";"),
            ("b.rhai", to_end),
        ],
        &[("lib.rhai", "import \"std\"; fn f() { this.forward_word(1); }")],
        &[(
            "lib.rhai",
            "import \"std/words\"; import \"std/case\"; fn f() { this.forward_word(1); }",
        )],
        &[("lib.rhai", "import \"std\"; fn f() { this.to_end(); }"), ("std.rhai", to_end)],
    ];
    for files in layouts {
        assert_eq!(try_f(files).exits(0).stdout, "\"ab|\"\n", "{files:?}");
    }
}

#[test]
fn a_mistake_in_a_prelude_is_shown_in_its_test_file() {
    let test =
        "prelude fn f() {}\ntest t\n prelude fn g() {\n ...  let 12 }\n\"|\"\nrun f\n\"|\"\n";
    let config = "[targets.a]\nkind = 'std'\nprelude = 'fn h() {}'";
    let project = Project::with(&[("a.caret", test), ("caretcheck.toml", config)]);
    project.run(&["test"]).exits(2).says("a.caret:4:11: ").says("let 12 }\n  |           ^^\n");
}

#[test]
fn errors_name_the_imported_file() {
    for (library, imported, status, words) in [
        ("import \"a\";\n\n", "\nfn f() { this.char_at(9); }", 1, "at a.rhai:2"),
        ("import \"a\" as a; fn f() { a::g(this); }", "\nfn g(b) { b.char_at(9); }", 1, "a.rhai:2"),
        ("import \"a\";", "\n\nfn f( {", 2, "a.rhai:3"),
        ("import \"a\"; fn f() {}", "fn f() {}", 2, "defines `f` a second time"),
        ("import \"a\" as a;", "import \"a\" as again;", 2, "a.rhai imports itself"),
        ("\nimport \"b\";", "", 2, "lib.rhai:2:8: cannot import `b`"),
        ("let name = \"a\"; import name + \"\" as a;", "", 2, "a plain string"),
    ] {
        try_f(&[("lib.rhai", library), ("a.rhai", imported)]).exits(status).says(words);
    }
}

#[test]
fn a_script_reads_no_file_outside_its_folder() {
    let project = Project::with(&[("outside.rhai", "fn f() {}"), ("in/notes.txt", "fn f() {}")]);
    let mut paths = vec!["../outside".to_owned(), "notes.txt".to_owned()];
    paths.push(project.path("outside").display().to_string().replace('\\', "/"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.rhai", project.path("in/link.rhai")).unwrap();
        paths.push("link".to_owned());
    }
    for path in paths {
        project.write("in/lib.rhai", format!("import \"{path}\";"));
        project.run(&["try", "in/lib.rhai", "|", "f"]).exits(2).says("cannot import");
    }
    project.write("a.caret", "test it\n\"|\"\neval import \"outside\" as o;\nunchanged\n");
    project.run(&["test", "a.caret"]).exits(1).says("cannot import `outside` here");
}

#[test]
fn a_condition_that_cannot_fail_is_bad_input_wherever_it_stands() {
    for (code, words) in
        [("X.point == 99; true", "is dropped"), ("X.point != \"1\"", "compares i64 with string")]
    {
        let on = |state| code.replace('X', state);
        for line in [format!("assert {}", on("after")), format!("check {}", on("this"))] {
            let test = format!("test t\n\"|a\"\neval {}\n{line}\n", on("this"));
            let run = Project::with(&[("a.caret", &test)]).run(&["test", "a.caret"]);
            run.exits(2).says("a.caret:4:").says(words);
        }
        for tag in ["ensures", "requires", "law idempotent if", "law { this.point = 0; } =>"] {
            let library = format!("/// @{tag} {}\nfn f() {{}}", on("before"));
            let project = Project::with(&[("lib.rhai", &library)]);
            project.run(&["fuzz", "lib.rhai", "--cases", "20"]).exits(2).says(words);
        }
    }
    let library = "fn f() { this.point == 9; if this.point != \"0\" { this.point = 1; } }";
    check_passes(library, "cases f\n\"|a\" -> \"a|\"");
}

#[test]
fn a_tag_goes_on_over_lines() {
    let library = "/// @ensures text_unchanged\n///   && false\n/// Stays put.\nfn f() {}";
    let project = Project::with(&[("lib.rhai", library)]);
    project.run(&["fuzz", "lib.rhai", "--cases", "20"]).exits(1).says("text_unchanged && false");
    project.run(&["commands", "lib.rhai"]).exits(0).says("Stays put.");
}

#[test]
fn a_script_has_no_clock() {
    check_failures(
        "crash",
        &[
            ("sleep(1);", "a script cannot sleep, at lib.rhai:2"),
            ("sleep(0.5);", "a script cannot sleep"),
            ("timestamp();", "a script cannot read the clock"),
        ],
    );
}

#[test]
fn printing_goes_to_standard_error_and_is_bounded() {
    let library = "fn f() { debug(7); for i in 0..1000 { print(\"hi\\x1b\"); } }";
    let run = try_f(&[("lib.rhai", library)]).exits(0);
    assert_eq!(run.stdout, "\"a|b\"\n");
    assert_eq!(run.stderr, format!("7\n{}", "hi\\u{1b}\n".repeat(199)));
}

#[test]
fn depth_and_memory_are_bounded() {
    check_failures(
        "crash",
        &[
            ("this.f();", "calls are nested too deeply"),
            ("let g = |h| [1].map(|x| h.call(h)); g.call(g);", "calls are nested too deeply"),
            ("let s = \"a\";\nloop { s += s; }", "string grew past its limit, at lib.rhai:3"),
            ("let a = [1];\nloop { a += a; }", "grew past its limit, at lib.rhai:3"),
            ("let s = \"\"; s.pad(9000000000, \"a\");", "grew past its limit"),
            ("let s = \"\"; s.pad(99999, \"a\"); s.replace(\"a\", s);", "grew past its limit"),
            ("let s = \"\"; s.pad(99999, \"a\"); s.replace('a', s);", "grew past its limit"),
            ("blob(9000000000);", "grew past its limit"),
            ("loop { this.insert(0, this.text); }", "the buffer grew past its limit"),
        ],
    );
    check_passes(
        "private fn down(n) { if n == 0 { 0 } else { down(n - 1) } }\nfn f() { this.point = down(190); }",
        "cases f\n\"a|\" -> \"|a\"",
    );
}

#[test]
fn an_endless_loop_is_a_hang_at_its_line() {
    check_failures(
        "hang",
        &[
            ("let p = 0;\nwhile p < this.len { p += 0; }", "operations, at lib.rhai:3"),
            ("loop { try { loop {} } catch {} }", "lib.rhai:2"),
            ("[1, 2].sort(|a, b| { loop {} });", "lib.rhai:2"),
            ("loop { [1].map(|x| { for i in 0..500000 {} }); }", "lib.rhai:2"),
        ],
    );
}

#[test]
fn work_on_big_values_is_charged_by_their_size() {
    let array = "let a = []; a.pad(9000, 1);";
    let text = "let a = \"\"; a.pad(60000, 'a');";
    // Each loop is far within the allowance if an operation counts as one, whatever its size.
    for (make, work) in [
        ("let a = [];", "a.push(this.text);"),
        ("let a = #{};", "a[`${i}`] = i; a.len();"),
        (array, "let b = a; this.point = 0;"),
        (array, "a.contains(2);"),
        (array, "a += [];"),
        ("let a = [[]]; a[0].pad(9000, 1);", "let b = a; this.point = 0;"),
        (text, "a.ends_with(\"b\");"),
        (text, "a.replace('b', 'c');"),
        ("let a = \"\"; a.pad(60000, 'a'); this.clipboard = a;", "this.clipboard.len();"),
        ("let a = \"\"; a.pad(5000, 'a');", "a.to_chars();"),
        ("let a = \"\"; a.pad(5000, 'a');", "a.sub_string(1, 2);"),
        ("", "this.search_forward(0, `a${i}`);"),
        ("", "try { this.search_forward(0, \"(\"); } catch {}"),
    ] {
        let body = format!("{make}\nfor i in 0..10000 {{ {work} }}");
        check_failures("hang", &[(&body, "operations, at lib.rhai:3")]);
    }
}

#[test]
fn an_index_costs_the_same_at_any_size() {
    let library = "
        private fn sum() {
            let a = []; a.pad(9000, 1);
            let m = #{ items: a, step: 1 };
            let text = \"\"; text.pad(90000, 'a');
            let total = 0;
            for i in 0..9000 { a[i] += m.step; total += a[i] + m.items[i]; text += 'a'; }
            total
        }
        fn f() { if sum() == 27000 { this.point = 1; } }";
    check_passes(library, "test t\n\"|a\"\nrun f\n\"a|\"\nassert sum() == 27000");
    check_passes(library, "test t\nsetup this.f()\n\"|a\"\ncheck this.point == 1");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_long_script_without_a_finding() {
    // On this text the allowance is over 300 million operations.
    let library = "/// @requires before.len > 4000\nfn f() { print(\"running\"); loop {} }";
    let grammar = format!("<a> ::= \"{}\"\n", "a".repeat(5000));
    let project = Project::with(&[("lib.rhai", library), ("a.bnf", &grammar), ("err", "")]);
    let line = "caretcheck fuzz lib.rhai --grammar a.bnf --jobs 1 2>err & \
        while kill -0 $! && ! grep -q running err; do sleep 0.1; done; kill $!; wait $!";
    let run = project.shell(line);
    assert!(project.read("err").contains("running"), "{}", project.read("err"));
    assert!(!run.stdout.contains("still looping"), "{}", run.stdout);
    assert!(!project.path("findings").exists());
}

#[test]
fn a_slow_script_on_a_big_buffer_is_no_hang() {
    let library = "
        fn many_passes() {
            for pass in 0..10 { for i in 0..this.len { if this.char_at(i) == ' ' { this.point = i; } } }
        }
        fn copies() { for i in 0..this.len { this.point = min(i, this.text.bytes); } }
        fn each_caret() { for i in 0..300000 {} }";
    let text = "word ".repeat(8_000);
    let tests = ["many_passes", "copies"]
        .map(|name| format!("test {name}\n\"|{text}\"\nrun {name}\nassert after.point == 39999\n"));
    check_passes(library, &(tests.concat() + "cases each_caret\n\"|a¦b¦c¦d¦\" -> unchanged"));
}

#[test]
fn the_manual_lists_the_vocabulary() {
    let page = std::fs::read_to_string(repo("docs/rhai.md")).unwrap();
    let rows = vocabulary::all().map(|word| format!("| `{}` | {} |", word.word, word.meaning));
    assert_eq!(rows.filter(|row| !page.contains(row)).collect::<Vec<_>>(), [""; 0]);
}
