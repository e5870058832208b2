//! Habits: what an audit finds in commands whose documentation is too terse for a claim.

use serde_json::Value;

use crate::support::{Project, editor};

fn library(faulty: bool) -> Project {
    let code = include_str!("editing/commands.rhai").replace("FAULTY", &faulty.to_string());
    Project::with(&[("lib.rhai", &code)])
}

fn audit(project: &Project, more: &[&str], status: i32) -> Value {
    let args = [&["audit"], more, &["--seed", "1", "--json"]].concat();
    project.run(&args).exits(status).json()
}

/// Each of `expected` is a command and the cause of one of its habits' findings.
#[track_caller]
fn check_found(report: &Value, expected: &[(&str, &str)]) {
    let findings = report["findings"].as_array().unwrap();
    let found: Vec<_> = findings
        .iter()
        .filter(|it| it["oracle"] == "habit")
        .map(|it| (it["command"].as_str().unwrap(), it["cause"].as_str().unwrap()))
        .collect();
    let missed: Vec<_> = expected.iter().filter(|it| !found.contains(it)).collect();
    assert!(missed.is_empty(), "missed {missed:?}, and found {found:?}");
}

#[test]
fn each_bug_is_a_suspect_that_flips_into_a_test_of_the_fix() {
    let project = library(true);
    check_found(
        &audit(&project, &["lib.rhai", "--cases", "1500"], 1),
        &[
            ("xy_next_subword", "progresses_forward"),
            ("xy_home", "same_line"),
            ("xy_comment", "only_delimiters_changed"),
            ("xy_bullet", "@law toggles"),
            ("xy_kill_word", "@law count_matters"),
            ("xy_cut_line", "clipboard_has_removed"),
            ("xy_delete_word", "@law removes_crossed"),
            ("xy_drag_word", "same_letters"),
            ("xy_shout", "@law accents"),
            ("xy_decode", "@law undoes"),
            ("xy_expand", "selection_grows"),
            ("xy_inner_word", "@law within"),
            ("xy_twin", "inserts"),
            ("xy_move_line_down", "carries_caret"),
            ("xy_strip", "finds_the_pair"),
            ("xy_duplicate_line", "lines_doubled"),
            ("xy_move_line_up", "lines_moved_up"),
            ("xy_star", "@law either_end"),
            ("xy_upcase_name", "@law anywhere_in_word"),
            ("xy_hop_word", "skips_no_word"),
            ("xy_comment_line", "@law indented"),
            ("xy_slurp", "refuses_cleanly"),
            ("xy_delete_last_word", "@law word_length"),
            ("xy_previous_word", "@law line_breaks"),
            ("xy_quote", "wraps_selection"),
            ("xy_duplicate", "selected_lines_doubled"),
        ],
    );
    project.run(&["test", "findings"]).exits(0);
    project.run(&["flip", "findings"]).exits(0);
    project.run(&["test", "findings"]).exits(1).says("0 passed");
    project.write("lib.rhai", library(false).read("lib.rhai"));
    project.run(&["test", "findings"]).exits(0);
}

#[test]
fn the_correct_twins_are_checked_and_raise_no_alarm() {
    let report = audit(&library(false), &["lib.rhai", "--cases", "1500"], 0);
    for command in report["commands"].as_array().unwrap() {
        assert_ne!(command["checked"].as_array().unwrap().len(), 0, "{}", command["name"]);
    }
}

#[test]
fn fuzz_reads_no_words_but_takes_the_same_laws_when_they_are_declared() {
    let project = library(true);
    let fuzz = ["fuzz", "lib.rhai", "xy_bullet", "--cases", "600", "--seed", "1"];
    project.run(&fuzz).exits(0);
    let law = "/// @law toggles if only_inserts\nfn xy_bullet";
    project.write("lib.rhai", project.read("lib.rhai").replace("fn xy_bullet", law));
    project.run(&fuzz).exits(1).says("running it twice restores the text");
}

#[test]
fn a_suspect_is_not_called_fixed_by_a_run_too_short_to_tell() {
    let project = library(true);
    audit(&project, &["lib.rhai", "xy_comment", "--cases", "600"], 1);
    let run = project.run(&["audit", "lib.rhai", "xy_comment", "--cases", "5", "--json"]);
    assert_eq!(run.json()["fixed"].as_array().unwrap().len(), 0);
}

#[test]
fn an_operator_that_is_cancelled_or_has_no_object_changes_nothing() {
    let Some(_) = editor("nvim") else { return };
    for (faulty, status) in [(true, 1), (false, 0)] {
        let plugin =
            include_str!("editing/plugin.lua").replace("vim.g.faulty", &faulty.to_string());
        let project = Project::with(&[("plugin.lua", &plugin)]);
        let args = ["nvim", "gz", "ciq", "--load", "plugin.lua", "--cases", "1000"];
        let report = audit(&project, &args, status);
        if faulty {
            check_found(&report, &[("gz", "@law cancels"), ("ciq", "nothing_to_change")]);
        }
    }
}

#[test]
fn a_mapping_leaves_the_registers_alone_and_ignores_the_users_settings() {
    let Some(_) = editor("nvim") else { return };
    for faulty in [true, false] {
        let plugin =
            include_str!("editing/plugin.lua").replace("vim.g.faulty", &faulty.to_string());
        let project = Project::with(&[("plugin.lua", &plugin)]);
        let args = ["nvim", "Q?", "--load", "plugin.lua", "--cases", "1000"];
        let report = audit(&project, &args, i32::from(faulty));
        if faulty {
            check_found(
                &report,
                &[
                    ("Ql", "clipboard_unchanged"),
                    ("Qb", "@law ignores gdefault"),
                    ("Qe", "finds_nothing_quietly"),
                    ("Qm", "@law ignores mappings"),
                    ("Qr", "@law keeps_registers"),
                    ("Qv", "@law ignores last-selection"),
                ],
            );
            project.run(&["test", "findings"]).exits(0);
        }
    }
}

#[test]
fn a_law_that_names_an_unknown_option_lists_those_that_there_are() {
    let Some(_) = editor("emacs") else { return };
    let config = "[targets.mine]\nkind = \"emacs\"\n[targets.mine.docs.forward-word]\nlaws = [\"ignores tabs\"]";
    let project = Project::with(&[("caretcheck.toml", config)]);
    let fuzz = ["fuzz", "mine", "forward-word", "--cases", "50"];
    project.run(&fuzz).exits(2).says("can be varied are case-fold-search, kill-whole-line");
    project.write("caretcheck.toml", config.replace("tabs", "case-fold-search"));
    project.run(&fuzz).exits(0);
}

#[test]
fn keys_are_read_by_the_name_that_they_are_mapped_to() {
    let Some(_) = editor("nvim") else { return };
    let plugin = "nnoremap <Plug>(XyDuplicateLine) :<C-U>call setline('.', '')<CR>\n\
        nmap gl <Plug>(XyDuplicateLine)";
    let project = Project::with(&[("hop.vim", plugin)]);
    let report = audit(&project, &["nvim", "gl", "--load", "hop.vim", "--cases", "200"], 1);
    check_found(&report, &[("gl", "inserts")]);
}

#[test]
fn keys_that_are_put_to_another_use_are_not_held_to_the_old_one() {
    let Some(_) = editor("nvim") else { return };
    let plugin = "nnoremap <Plug>(XySelectWord) :<C-U>normal! viw<CR>\nnmap + <Plug>(XySelectWord)";
    let project = Project::with(&[("hop.vim", plugin)]);
    audit(&project, &["nvim", "+", "--load", "hop.vim", "--cases", "300"], 0);
}

#[test]
fn a_plugins_name_and_the_motion_that_it_reads_tell_nothing_of_a_mapping() {
    let Some(_) = editor("nvim") else { return };
    let plugin = "function Dash(...)\n call setline('.', '-' . getline('.'))\nendfunction\n\
        nnoremap <Plug>GoDashLine :<C-U>call Dash()<CR>\nnmap Qa <Plug>GoDashLine\n\
        nnoremap <Plug>(xy-motion) :<C-U>set opfunc=Dash<CR>g@\nnmap Qb <Plug>(xy-motion)";
    let project = Project::with(&[("go.vim", plugin)]);
    audit(&project, &["nvim", "Q?", "--load", "go.vim", "--cases", "200"], 0);
}

#[test]
fn a_user_command_gets_the_arguments_of_its_manuals_mappings() {
    let readme =
        "    nnoremap <A-a> :Add(-1)<CR>\n    nnoremap <A-b> <Cmd>Add 2<cr>\n\nOr `:Add {n}`.";
    let plugin = "command! -nargs=1 Add call setline('.', getline('.') + <args>)";
    let project = Project::with(&[("add/plugin/add.vim", plugin), ("add/README.md", readme)]);
    for name in ["nvim", "vim"].into_iter().filter(|name| editor(name).is_some()) {
        project.run(&["commands", name, ":Add", "--load", "add"]).exits(0).says(r#"["(-1)", "2"]"#);
        project
            .run(&["gen", name, ":Add", "--load", "add", "--cases", "8"])
            .exits(0)
            .says("run :Add");
    }
}

#[test]
fn a_count_that_a_helper_reads_is_generated() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun hop-arguments () (list 1))
        (defun hop-word (n) \"Move forward N words.\" (interactive (hop-arguments)) (forward-word n))";
    let project = Project::with(&[("hop.el", package)]);
    let report = audit(&project, &["emacs", "hop-word", "--load", "hop.el", "--cases", "300"], 1);
    check_found(&report, &[("hop-word", "@law count_matters")]);
}

#[test]
fn keys_reach_a_mapping_that_sleeps_before_it_reads() {
    let Some(_) = editor("nvim") else { return };
    let plugin = "function Read()\n sleep 5m\n call setline('.', nr2char(getchar()))\nendfunction\n\
        nnoremap s :<C-U>call Read()<CR>";
    let project = Project::with(&[("read.vim", plugin)]);
    project.run(&["try", "nvim", "|a", "sz", "--keys", "--load", "read.vim"]).exits(0).says("|z");
}

#[test]
fn a_type_error_is_a_refusal_where_emacs_uses_it_as_one() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun hop-dashes (n) (interactive \"p\") (insert (make-string n ?-)))
        (defun hop-pad (n) (interactive \"p\") (insert (make-string (- n 9) ?-)))
        (defun hop-indent () (interactive) (emacs-lisp-mode) (indent-sexp))
        (defun hop-column (&rest _) (1+ nil))
        (defun hop-align () (interactive) (emacs-lisp-mode) (setq-local lisp-indent-function #'hop-column) (indent-sexp))";
    let project = Project::with(&[("hop.el", package)]);
    let run = |args: &[&str]| {
        project.run(&[&["try", "emacs", "--load", "hop.el", "--json"], args].concat()).stdout
    };
    assert!(run(&["|", "hop-dashes", "-1"]).contains("signal"));
    assert!(run(&["|", "hop-pad", "1"]).contains("crash"));
    assert!(run(&["))|(a\\nb)", "hop-indent"]).contains("signal"));
    assert!(run(&["|(a\\nb)", "hop-align"]).contains("crash"));
}

#[test]
fn reindenting_code_after_a_deletion_is_harmless() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun hop-cut () \"Delete the next character.\" (interactive)
        (when (looking-at \"[a-z]\") (delete-char 1) (save-excursion
          (when (search-forward \"\\n\" nil t) (insert \" \")))))";
    let project = Project::with(&[("hop.el", package)]);
    let has_claim = |language: &str| {
        let args = ["audit", "emacs", "hop-cut", "--load", "hop.el", "--language", language];
        let more = ["--out", language, "--cases", "300", "--seed", "1", "--json"];
        let report = project.run(&[&args[..], &more].concat()).json();
        report["findings"].as_array().unwrap().iter().any(|it| it["cause"] == "only_removes")
    };
    assert_eq!([has_claim("elisp"), has_claim("text")], [false, true]);
}

#[test]
fn runs_that_differ_by_themselves_break_no_law() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun hop-stamp () \"Insert the time.\" (interactive)
        (insert (format-time-string \"%s%N\")))";
    let project = Project::with(&[("hop.el", package)]);
    audit(&project, &["emacs", "hop-stamp", "--load", "hop.el", "--cases", "300"], 0);
}
