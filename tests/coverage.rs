//! The lines of Rhai, Lisp and Lua that cases reach: in the summary, and as lcov.

use crate::support::{Project, editor};

const RHAI: &str = "/// Hop.
fn hop() {
    if this.point > 5000 {
        this.replace(0, 0, \"far\");
    }
}
/// Put a dot.
fn dot() {
    this.replace(0, 0, \".\");
}
";

const LISP: &str = r#";;; hop.el -*- lexical-binding: t -*-
(defun hop-far ()
  (insert "far"))
(defun hop ()
  "Hop."
  (interactive)
  (when (> (point) 5000)
    (hop-far)
    (hop-far))
  (unless (eobp)
    (forward-char)))
(defun dot ()
  (interactive)
  (insert "."))
"#;

const LUA: &str = "local function far()
  vim.cmd('normal! ifar')
end
vim.keymap.set('n', 'hop', function()
  if vim.fn.col('.') > 5000 then
    far()
    far()
  end
  vim.cmd('silent! normal! l')
end)
vim.keymap.set('n', 'dot', function()
  vim.cmd('normal! i.')
end)
";

/// The `DA` lines of a report, as `line:cases`.
fn counts(lcov: &str) -> String {
    let lines = lcov.lines().filter_map(|line| Some(line.strip_prefix("DA:")?.replace(',', ":")));
    lines.collect::<Vec<_>>().join(" ")
}

/// `source` has the commands `hop` and `dot`. The last of `target` is its file.
fn check(target: &[&str], source: &str, tested: &str, unreached: &str) {
    let file = target[target.len() - 1];
    let tests = "test both\n  \"|ab\"\n  run hop\n  run dot\n  survives\n\n\
        test one\n  \"|ab\"\n  run hop\n  survives\n";
    let project = Project::with(&[(file, source), ("hop.caret", tests)]);
    project.run(&[&["test", "--coverage", "test.info", "--target"], target].concat()).exits(0);
    let lcov = project.read("test.info");
    assert!(lcov.starts_with(&format!("TN:\nSF:{file}\n")) && lcov.ends_with("end_of_record\n"));
    assert_eq!(counts(&lcov), tested);

    let search = |verb, more: &[&str]| {
        let size = if verb == "gen" { "--search" } else { "--cases" };
        project.run(&[&[verb], target, &["hop", size, "80"], more].concat())
    };
    let plain = search("gen", &["--jobs", "1"]).says(&format!("; never reached {unreached}\n"));
    let counted = search("gen", &["--jobs", "2", "--coverage", "gen.info"]);
    assert_eq!(plain.stdout, counted.stdout);
    search("fuzz", &["--jobs", "1", "--coverage", "fuzz.info"]);
    search("audit", &["--jobs", "1", "--coverage", "audit.info"]);
    for report in ["gen.info", "fuzz.info", "audit.info"] {
        let counts = counts(&project.read(report));
        let never = |all: &str| -> Vec<String> {
            all.split(' ').filter(|it| it.ends_with(":0")).map(String::from).collect()
        };
        // The search runs only `hop`, and the last line is that of `dot`.
        let (but_last, _) = counts.rsplit_once(' ').unwrap();
        assert_eq!(never(but_last), never(tested), "{report}");
    }

    let onto_source = ["test", "--coverage", file, "--target"];
    project.run(&[&onto_source, target].concat()).exits(2).says("this run reads it");
    assert_eq!(project.read(file), source);
}

#[test]
fn rhai_is_covered() {
    check(&["hop.rhai"], RHAI, "3:2 4:0 9:1", "hop.rhai:4");
}

#[test]
fn lisp_is_covered() {
    let Some(_) = editor("emacs") else { return };
    check(&["emacs", "--load", "hop.el"], LISP, "3:0 7:2 8:0 9:0 10:2 11:2 14:1", "hop.el:8-9");
}

#[test]
fn lua_is_covered() {
    let Some(_) = editor("nvim") else { return };
    check(&["nvim", "--load", "hop.lua"], LUA, "2:0 5:2 6:0 7:0 9:2 12:1", "hop.lua:6-7");
}

#[test]
fn a_long_search_in_an_editor_says_that_it_tracked_only_some_cases() {
    let Some(_) = editor("emacs") else { return };
    let project = Project::with(&[("hop.el", LISP)]);
    let args = ["gen", "emacs", "--load", "hop.el", "hop", "--search", "2200", "--jobs", "1"];
    project.run(&args).exits(0).says("; the tracked cases never reached hop.el:8-9\n");
}

#[test]
fn tracked_lisp_does_what_it_does_untracked() {
    let Some(_) = editor("emacs") else { return };
    let package = r#";;; odd.el -*- lexical-binding: t -*-
(require 'cl-lib)
(defvar odd-special)
(defun odd-see () (symbol-value 'odd-special))
(defun odd-redefined () "old")
(fset 'odd-redefined (lambda () "new"))
(defun odd-advised () "plain")
(advice-add 'odd-advised :filter-return #'upcase)
(cl-defun odd (&optional (count 1))
  (interactive "p")
  (let ((odd-special "s") (cell '(0)))
    (cl-incf
     (car cell) count)
    (insert (odd-see) (odd-redefined) (odd-advised)
            (format "%s" (car cell))
            (if (called-interactively-p 'any) "i" "p")
            (condition-case nil (error "No")
              (error
               "e")))
    (cl-return-from odd)
    (insert "never")))
"#;
    let test = |name| format!("test {name}\n  \"|\"\n  run odd\n  \"snewPLAIN1ie|\"\n\n");
    let project =
        Project::with(&[("odd.el", package), ("odd.caret", &["a", "b"].map(test).concat())]);
    let args = ["test", "--target", "emacs", "--load", "odd.el"];
    project.run(&args).exits(0);
    project.run(&[&args[..], &["--coverage", "odd.info"]].concat()).exits(0);
    assert_eq!(counts(&project.read("odd.info")), "4:2 11:2 12:2 14:2 15:2 16:2 17:2 20:2 21:0");
}

#[test]
fn only_a_program_that_offers_coverage_is_asked_for_it() {
    let server = r#"import json, sys
offers, tracking = sys.argv[1] == "yes", False
def reply(**fields): print(json.dumps(fields), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    open(sys.argv[1] + ".log", "a").write(request["op"] + " ")
    if request["op"] == "hello": reply(protocol=1, coverage=True) if offers else reply(protocol=1)
    if request["op"] == "functions": reply(functions=[{"file": "server.py", "lines": [4, 5]}])
    if request["op"] == "track": tracking = request["on"]; reply(tracking=tracking)
    for case in request.get("cases", []):
        reply(steps=[{"hits": [{"file": "server.py", "lines": [1, 5]}]} if tracking else {}])
"#;
    let test = "test rests\n  \"|\"\n  run rest\n  survives\n";
    let project = Project::with(&[("server.py", server), ("a.caret", test)]);
    let run = |offers: &str, more: &[&str]| {
        project.write(&format!("{offers}.log"), "");
        let target = format!("cmd:python3 server.py {offers}");
        project.run(&[&["test", "--target", &target], more].concat()).exits(0)
    };
    run("yes", &[]);
    assert_eq!(project.read("yes.log"), "hello run ");
    run("yes", &["--coverage", "a.info"]).says("reached 1 of 2 lines");
    assert_eq!(counts(&project.read("a.info")), "4:0 5:1");
    run("no", &["--coverage", "a.info"]).says("no source that can be tracked");
    assert_eq!((&*project.read("no.log"), &*project.read("a.info")), ("hello run ", ""));
}
