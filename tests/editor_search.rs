//! `gen`, `fuzz`, `audit` and `flip` on real editors, with the packages in tests/planted.

use serde_json::Value;

use crate::support::{Project, debian_package, editor, evil_folder, repo};

/// A package, and its commands: a sound one, and those that crash, spin, ask and go the wrong way.
struct Planted {
    target: &'static str,
    path: &'static str,
    commands: [&'static str; 5],
}

const EMACS: Planted = Planted {
    target: "emacs",
    path: "tests/planted/hop.el",
    commands: ["hop-home", "hop-crash", "hop-spin", "hop-ask", "hop-back"],
};
const NEOVIM: Planted = Planted {
    target: "nvim",
    path: "tests/planted/hop",
    commands: [":HopHome", ":HopCrash", ":HopSpin", ":HopAsk", ":HopBack"],
};

const SMALL: [&str; 6] = ["--cases", "60", "--seed", "1", "--jobs", "1"];

fn findings(report: &Value) -> Vec<(&str, &str)> {
    let all = report["findings"].as_array().unwrap().iter();
    let mut found: Vec<_> = all
        .map(|finding| (finding["oracle"].as_str().unwrap(), finding["command"].as_str().unwrap()))
        .collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn check_audit(Planted { target, path, commands: [sound, crash, spin, ask, back] }: Planted) {
    if editor(target).is_none() {
        return;
    }
    let (project, path) = (Project::with(&[]), repo(path));
    let search = |verb, rest: &[&str]| {
        project.run(&[&[verb, target, "--load", &path, "--json"], rest, &SMALL].concat())
    };
    let report = search("audit", &[sound, crash, ask, back]).exits(1).json();
    assert_eq!(findings(&report), [("claim", back), ("crash", crash)]);
    let failures = || project.run(&["test", "findings", "--json"]).exits(1).json()["failed"].take();
    let crashes = failures().as_u64();
    project.run(&["flip", "findings"]).exits(0);
    assert!(failures().as_u64() > crashes);
    let report = search("fuzz", &[spin, "--timeout", "300ms", "--out", "hangs"]).exits(1).json();
    assert_eq!(findings(&report), [("hang", spin)]);
}

#[test]
fn planted_bugs_are_found_in_emacs() {
    check_audit(EMACS);
}

#[test]
fn planted_bugs_are_found_in_neovim() {
    check_audit(NEOVIM);
}

#[test]
fn direction_and_balance_are_checked_on_paredit_and_on_wrong_copies_of_it() {
    let (Some(paredit), Some(_)) = (debian_package("paredit"), editor("emacs")) else { return };
    let wrong = "(require 'paredit)
        (defun my-forward-list () (interactive) (paredit-backward))
        (defun my-splice () \"Unwrap the list.\" (interactive) (backward-up-list) (delete-char 1))";
    let project = Project::with(&[("my.el", wrong)]);
    let commands = ["my-*", "paredit-forward", "paredit-split-sexp"];
    let target = ["--load", &paredit, "--load", "my.el", "--setup", "(emacs-lisp-mode)", "--json"];
    let audit = [&["audit", "emacs"], &commands[..], &target, &SMALL].concat();
    let report = project.run(&audit).exits(1).json();
    assert_eq!(findings(&report), [("claim", "my-forward-list"), ("claim", "my-splice")]);
    let checked = |index: usize| report["commands"][index]["checked"].to_string();
    assert!(checked(2).contains("not move backward") && checked(3).contains("stay balanced"));
    project.run(&["flip", "findings"]).exits(0);
    assert_eq!(project.run(&["test", "findings", "--json"]).exits(1).json()["passed"], 0);
}

#[test]
fn balance_is_read_in_the_syntax_of_the_editor() {
    // Deleting a bracket matters in the first text, and not in the second.
    for (target, setup, delete, code, comment) in [
        ("emacs", "(emacs-lisp-mode)", "delete-char", "|[a] ; (", "a ; |() {"),
        ("emacs", "(c-mode)", "delete-char", "|{} /* ( */ // (", "/*\\n|() */"),
        ("nvim", "vim.cmd'set ft=x mps=<:> cms=#%s'", "x", "|<a> ( # <", "a # |<>"),
    ] {
        let test = |name, text, not| {
            let assertion = format!("assert {not}balanced && {not}balanced(start, after)");
            format!("test {name}\n\"{text}\"\nrun {delete}\n{assertion}\n")
        };
        let tests = [test("code", code, "!"), test("comment", comment, "")].concat();
        if editor(target).is_some() {
            let args = ["test", "a.caret", "--target", target, "--setup", setup];
            Project::with(&[("a.caret", &tests)]).run(&args).exits(0);
        }
    }
}

#[test]
fn a_misplaced_backslash_is_a_finding_of_its_own() {
    let library = "/// Erase a character, keeping brackets balanced.
        fn erase() { if this.point < this.len { this.delete(this.point, this.point + 1); } }";
    for (text, cause) in [("|()", "balanced"), (r"(\\|a)", "escape"), (r"|\\(", "escape")] {
        let test = format!("test t\n\"{text}\"\nrun erase\nsurvives\n");
        let project = Project::with(&[("a.rhai", library), ("a.caret", &test)]);
        let report =
            project.run(&["audit", "a.rhai", "--tests", "a.caret", "--json"]).exits(1).json();
        assert_eq!(
            (&report["findings"][0]["cause"], report["findings"].get(1)),
            (&cause.into(), None)
        );
    }
}

fn check_gen(target: &str, commands: &[&str]) {
    if editor(target).is_some() {
        let project = Project::with(&[]);
        let output = ["--pick", "random", "-o", "made.caret"];
        project.run(&[&["gen", target], commands, &output, &SMALL].concat()).exits(0);
        let report = project.run(&["test", "made.caret", "--json"]).exits(0).json();
        assert_eq!(report["passed"], 60 * commands.len());
    }
}

#[test]
fn generated_tests_pass_in_emacs() {
    check_gen("emacs", &["kill-word", "yank", "mark-word", "zap-to-char"]);
}

#[test]
fn generated_tests_pass_in_neovim() {
    check_gen("nvim", &["yy", "v_p", "cw", "f"]);
}

#[test]
fn generated_tests_pass_in_vim() {
    check_gen("vim", &["yy", "v_p", "cw", "f"]);
}

#[test]
fn evil_in_emacs_is_compared_with_neovim() {
    let (Some(evil), Some(_), Some(_)) = (evil_folder(), editor("emacs"), editor("nvim")) else {
        return;
    };
    let setup = "(require 'evil) (evil-mode 1) (evil-global-set-key 'normal \"0\" 'ignore)";
    let fuzz = ["fuzz", "emacs", "0", "--load", &evil, "--setup", setup, "--against", "nvim"];
    let report = Project::with(&[]).run(&[&fuzz[..], &["--json"], &SMALL].concat()).exits(1).json();
    assert_eq!(findings(&report), [("reference", "0")]);
}

#[test]
fn an_operator_with_its_object_starts_from_no_selection_under_evil_in_emacs() {
    let (Some(evil), Some(_)) = (evil_folder(), editor("emacs")) else { return };
    let target = ["emacs", "diw", "--load", &evil, "--setup", "(require 'evil) (evil-mode 1)"];
    let budget = ["--cases", "30", "--search", "150", "--jobs", "1"];
    let tests = Project::with(&[]).run(&[&["gen"], &target[..], &budget].concat()).stdout;
    assert!(tests.matches("run diw").count() >= 30 && !tests.contains("mode insert"), "{tests}");
}

#[test]
fn generated_tests_have_ordinary_uses_and_a_kill_twice_in_emacs() {
    let Some(_) = editor("emacs") else { return };
    // A search this short shows each of them with about every other seed.
    let generate = "for seed in 1 2 3; do caretcheck gen emacs backward-kill-word --search 1500 --seed $seed; done";
    let tests = Project::with(&[]).shell(generate).exits(0).stdout;
    let is_twice = |test: &&str| {
        let bare = |line: &&str| line.trim().trim_end_matches(" 1") == "run backward-kill-word";
        test.contains("command-loop") && test.lines().filter(bare).count() == 2
    };
    assert!(tests.split("\ntest ").any(|test| is_twice(&test)), "{tests}");
    let is_ordinary = |line: &str| {
        let start = line.trim().trim_matches('"');
        start.contains('|')
            && start.split_whitespace().count() > 1
            && start.chars().all(|c| matches!(c, 'a'..='z' | ' ' | '|'))
    };
    let mut starts = tests.split("\ntest ").filter_map(|test| test.lines().nth(1));
    assert!(starts.any(is_ordinary), "{tests}");
}

/// The one command of `source` breaks its contract, until `faulty` is taken out.
fn check_contract_in_own_language(
    kind: &str,
    name: &str,
    (file, source): (&str, &str),
    faulty: &str,
    docs: &str,
) {
    if editor(kind).is_none() {
        return;
    }
    let config = format!(
        "[targets.own]\nkind = '{kind}'\nload = '{file}'\ncommands = '{name}'\n[targets.own.docs.'{name}']\n{docs}"
    );
    let project = Project::with(&[("caretcheck.toml", &config), (file, source)]);
    let fuzz = || project.run(&[&["fuzz", "own", "--json"], &SMALL[..]].concat());
    assert_eq!(findings(&fuzz().exits(1).json())[0].0, "contract");
    project.run(&["test", "findings"]).exits(1);
    project.write(file, source.replace(faulty, ""));
    project.run(&["test", "findings"]).exits(0);
    fuzz().exits(0);
}

#[test]
fn emacs_checks_a_contract_in_lisp() {
    let source = "(defun my-it ()\n\"Frob.\n@keeps (check-parens)\" (interactive) (goto-char (point-min)) (insert \"x \") (insert \"(\"))";
    check_contract_in_own_language("emacs", "my-it", ("my.el", source), "(insert \"(\")", "");
}

#[test]
fn neovim_checks_a_contract_in_lua() {
    let source = "vim.api.nvim_create_user_command('It', 'call append(0, \"x\") | call append(0, \"\")', {})";
    let docs = "checks = \"vim.fn.getline(1) ~= ''\"";
    check_contract_in_own_language(
        "nvim",
        ":It",
        ("it.lua", source),
        " | call append(0, \"\")",
        docs,
    );
}
