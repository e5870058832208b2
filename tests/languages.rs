//! `--language`, `languages` and `language`, on real editors and on targets that have no languages.

use serde_json::Value;

use crate::support::{Project, editor, say_skipped};

const SMALL: &str = "--cases 60 --jobs 1 --log log.jsonl";

/// What differs between the editors.
struct Editor {
    target: &'static str,
    /// A file with one command, `boom`, which crashes on a text that has a comment.
    package: (&'static str, &'static str),
    boom: &'static str,
    /// A command that does little.
    motion: &'static str,
    /// Gives what starts a comment, in the editor's language.
    comment_is: fn(&str) -> String,
    set_language: fn(&str) -> String,
}

const EMACS: Editor = Editor {
    target: "emacs",
    package: (
        "boom.el",
        "(defun boom () (interactive) \
           (when (string-search (string-trim comment-start) (buffer-string)) (car 1)))",
    ),
    boom: "boom",
    motion: "forward-char",
    comment_is: |start| format!("(string-prefix-p \"{start}\" comment-start)"),
    set_language: |name| format!("({name}-mode)"),
};

const NEOVIM: Editor = Editor {
    target: "nvim",
    package: (
        "boom.lua",
        "vim.api.nvim_create_user_command('Boom', function() \
           local text = table.concat(vim.fn.getline(1, '$')) \
           if text:find(vim.bo.commentstring:sub(1, 1), 1, true) then return #nil end \
         end, {})",
    ),
    boom: ":Boom",
    motion: "l",
    comment_is: |start| format!("vim.startswith(vim.bo.commentstring, '{start}')"),
    set_language: |name| format!("vim.bo.filetype = [[{name}]]"),
};

fn on_each_editor(check: fn(&Editor, &Project)) {
    for each in [EMACS, NEOVIM].iter().filter(|each| editor(each.target).is_some()) {
        check(each, &Project::with(&[each.package]));
    }
}

fn logged(project: &Project) -> Vec<Value> {
    project.read("log.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn starts_with_part(cases: &[Value], part: &str) -> usize {
    let text = |case: &Value| case["start"].as_str().unwrap().replace(['|', '«', '»'], "");
    cases.iter().filter(|case| text(case).contains(part)).count()
}

#[test]
fn a_test_runs_in_its_own_language_or_its_files_or_that_of_the_flag() {
    on_each_editor(|Editor { target, comment_is, .. }, project| {
        let test = |language: &str, start| {
            format!("test it\n  {language}\n  \"|a\"\n  check {}\n", comment_is(start))
        };
        let tests = [test("", "#"), test("language elisp", ";"), test("language shell", "#")];
        project.write("a.caret", format!("target {target}\nlanguage python\n{}", tests.concat()));
        project.write("b.caret", format!("target {target}\n{}", test("", ";")));
        project.run(&["test", "--language", "lisp"]).exits(0).says("4 passed");
        project.run(&["test", "b.caret", "--language", "python"]).exits(1);
    });
}

#[test]
fn a_language_that_cannot_be_used_is_bad_input() {
    on_each_editor(|Editor { target, motion, set_language, .. }, project| {
        let fuzz =
            |flags: &str| project.shell(&format!("caretcheck fuzz {target} {motion} {flags}"));
        fuzz("--language lisp --language pyhton").exits(2).says("`pyhton`").says("check the name");
        let other = format!("--setup '{}' --language lisp", set_language("python"));
        fuzz(&other).exits(2).says("leave one of them out");
    });
    let project = Project::with(&[("a.caret", "language c\nlanguage lua\n")]);
    project.run(&["test"]).exits(2).says("there is already a `language` line");
    project.run(&["fuzz", "std", "--language", "a b"]).exits(2).says("write one word");
    project.run(&["fuzz", "std", "--language", "tcl"]).exits(2).says("one of lisp, c, python");
}

#[test]
fn a_bug_in_two_languages_is_one_finding_that_keeps_its_language() {
    on_each_editor(|Editor { target, package: (file, _), boom, .. }, project| {
        let config = format!("kind = '{target}'\nload = '{file}'\nlanguages = ['lisp', 'python']");
        project.write("caretcheck.toml", format!("[targets.own]\n{config}"));
        let fuzz = format!("caretcheck fuzz own {boom} --json");
        let report = project.shell(&format!("{fuzz} {SMALL}")).exits(1).json();
        let cases = logged(project);
        for language in ["lisp", "python"] {
            assert!(cases.iter().any(|it| it["language"] == language && it["outcome"] == "crash"));
        }
        assert!(cases.iter().all(|case| case["language"].is_string()));
        let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
        let line = format!("language {}\n", finding["runs"][0]["language"].as_str().unwrap());
        assert!(project.read(finding["file"].as_str().unwrap()).contains(&line));
        project.run(&["test", "findings"]).exits(1);

        // It is replayed in its own language, whichever one this run has.
        let again = project.shell(&format!("{fuzz} --cases 1 --language c")).exits(1).json();
        assert_eq!(again["findings"][0]["file"], finding["file"]);

        project.run(&["review", "--bug"]).exits(0);
        let filed = finding["file"].as_str().unwrap().replace("findings", "tests");
        assert!(project.read(&filed).contains(&line));
    });
}

#[test]
fn the_language_of_a_setup_is_noticed_even_without_a_grammar() {
    on_each_editor(|Editor { target, motion, set_language, .. }, project| {
        for (language, part) in [("python", ":\n    "), ("tcl", "# ")] {
            let setup = set_language(language);
            let fuzz = format!("caretcheck fuzz {target} {motion} --setup '{setup}' {SMALL}");
            project.shell(&fuzz).exits(0).says(&format!("Most texts were in {language}."));
            let cases = logged(project);
            assert!(starts_with_part(&cases, part) >= 6, "{cases:?}");
            assert!(cases.iter().all(|case| case.get("language").is_none()));
        }
    });
}

#[test]
fn captured_tests_and_references_have_the_language() {
    let Some(_) = editor("emacs") else { return };
    let (project, flags) = (Project::with(&[]), "emacs comment-line --language python --jobs 1");
    project.shell(&format!("caretcheck gen {flags} --cases 5 --search 30 -o a.caret")).exits(0);
    assert_eq!(project.read("a.caret").matches("  language python\n").count(), 5);
    project.run(&["test"]).exits(0).says("5 passed");
    let against = format!("caretcheck fuzz {flags} --cases 30 --against emacs -v");
    project.shell(&against).exits(0).says("agreement with the reference");
}

#[test]
fn a_program_without_languages_gets_the_texts_and_no_language_field() {
    let server = r#"import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello":
        print('{"protocol":1}')
    elif request["op"] == "commands":
        print('{"commands":[{"name":"home"}]}')
    for case in request.get("cases", []):
        result = {"crash": "a language"} if "language" in case else {"caret": 0}
        print(json.dumps({"steps": [result for _ in case["steps"]]}))
    sys.stdout.flush()
"#;
    let project = Project::with(&[("editor.py", server)]);
    let fuzz = format!("caretcheck fuzz 'cmd:python3 editor.py' --language lua {SMALL}");
    project.shell(&fuzz).exits(0);
    assert!(starts_with_part(&logged(&project), "end") >= 6);
}

#[test]
fn neovim_has_a_syntax_tree_that_follows_edits() {
    let Some(_) = editor("nvim") else { return };
    let header = "target nvim\ntest it\n  language lua\n  \"|x = 1\"\n";
    let is_recent = "target nvim\ntest it\n  \"|\"\n  check vim.fn.has('nvim-0.11')\n";
    let project = Project::with(&[("a.caret", is_recent)]);
    if project.run(&["test"]).status != Some(0) {
        say_skipped::<()>("this Neovim does not highlight Lua with tree-sitter");
        return;
    }
    let is = |node| format!("  check vim.treesitter.get_node():type() == '{node}'\n");
    let steps = [&is("identifier"), "  keys \"I-- <Esc>$\"\n", &is("comment_content")].concat();
    project.write("a.caret", format!("{header}{steps}"));
    project.run(&["test"]).exits(0);
}

#[test]
fn a_plugin_that_asks_for_a_parser_costs_no_restarts() {
    let Some(_) = editor("nvim") else { return };
    let plugin = "vim.api.nvim_create_user_command('Parse', function() \
        pcall(function() vim.treesitter.get_parser(0):parse() end) vim.cmd('normal! x') end, {})";
    let project = Project::with(&[("parse.lua", plugin)]);
    let flags = "--load parse.lua --language c --language python --cases 10 --jobs 1 -v";
    let report = project.shell(&format!("caretcheck fuzz nvim :Parse {flags}")).exits(0).stdout;
    assert!(report.contains("10 cases") && !report.contains("restart"), "{report}");
}

#[test]
fn a_judge_is_told_the_language_of_a_case_that_has_one() {
    for (flag, is_told) in [("--language lua", true), ("", false)] {
        let project = Project::with(&[]);
        project.shell(&format!(
            "caretcheck audit std forward_word --cases 60 --judge dir:asked {flag}"
        ));
        let prompts = project.shell("cat asked/*.prompt.md").exits(0).stdout;
        assert_eq!(prompts.contains("(language lua)"), is_told, "{prompts}");
    }
}

#[test]
fn a_contract_may_use_what_only_the_mode_of_the_language_defines() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun home () \"Go home.\n@check (integerp python-indent-offset)\" \
        (interactive) (goto-char 1))";
    let project = Project::with(&[("home.el", package)]);
    let fuzz = "caretcheck fuzz emacs home --load home.el --language python --cases 10 --jobs 1 -v";
    project.shell(fuzz).exits(0).says("@check (integerp python-indent-offset)");
}
