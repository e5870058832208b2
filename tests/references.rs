//! Comparing with an earlier commit or a replaced built-in, and how differences are grouped and shrunk.

use serde_json::Value;

use crate::support::{Project, editor, evil_folder};

const STEP: &str = "fn step() { this.point = min(this.point + 1, this.len); }";

/// `step`, which stays before these characters.
fn staying_before(chars: &str) -> String {
    let stays = format!("this.skip_forward(this.point, \"[{chars}]\") > this.point");
    STEP.replace("{ ", &format!("{{ if {stays} {{ return; }} "))
}

fn each<'a>(report: &'a Value, oracle: &str, field: &str) -> Vec<&'a str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|it| it["oracle"] == oracle).map(|it| it[field].as_str().unwrap()).collect()
}

#[test]
fn an_earlier_commit_is_a_reference_and_the_repository_stays_as_it_is() {
    let project = Project::with(&[("repo/src/lib.rhai", STEP), ("loose.rhai", STEP)]);
    project.commit("repo");
    let fuzz = |revision: &str| {
        let flags = format!("--against git:{revision} --cases 400 --json --out ../../findings");
        project.shell(&format!("cd repo/src && caretcheck fuzz lib.rhai {flags}"))
    };
    fuzz("HEAD").exits(0);

    project.write("repo/src/lib.rhai", staying_before("0-9"));
    let files = || project.shell("find repo -type f | sort | xargs cksum").exits(0).stdout;
    let before = files();
    let report = fuzz("HEAD").exits(1).json();
    assert_eq!(files(), before);
    let commit = project.shell("git -C repo rev-parse --short HEAD").exits(0).stdout;
    let named = format!("git:HEAD, commit {}", commit.trim());
    assert!(each(&report, "reference", "reason")[0].contains(&named), "{report}");
    // The test needs nothing of the commit's copy, which is gone.
    project.shell("caretcheck test findings").exits(1);
    project.write("repo/src/lib.rhai", STEP);
    project.shell("caretcheck test findings").exits(0);

    fuzz("nope").exits(2).says("has no commit `nope`");
    fuzz("--all").exits(2).says("has no commit `--all`");
    project.write("repo/new.rhai", STEP);
    project.shell("caretcheck fuzz repo/new.rhai --against git:HEAD").exits(2).says("none of the");
    project.shell("caretcheck fuzz loose.rhai --against git:HEAD").exits(2).says("not a git repo");
    project.shell("caretcheck fuzz std --against git:HEAD").exits(2).says("loads no files");
}

#[test]
fn an_emacs_package_is_loaded_from_the_commit() {
    let Some(_) = editor("emacs") else { return };
    let package = |motion: &str| format!("(defun hop () (interactive) ({motion}))");
    let config = "[targets.mine]\nkind = 'emacs'\nload = ['hop.el']";
    let project =
        Project::with(&[("hop.el", &package("end-of-line")), ("caretcheck.toml", config)]);
    project.commit(".");
    project.write("hop.el", package("ignore"));
    let fuzz = "caretcheck fuzz mine hop --against git:HEAD --cases 10 --jobs 1";
    project.shell(fuzz).exits(1).says("git:HEAD, commit").says("it stays");
}

#[test]
fn approving_one_difference_leaves_another_of_its_kind_unless_the_approval_is_old() {
    let project = Project::with(&[("ours.rhai", &staying_before("_")), ("theirs.rhai", STEP)]);
    let fuzz =
        || project.shell("caretcheck fuzz ours.rhai --against theirs.rhai --cases 900 --json");
    let report = fuzz().exits(1).json();
    assert_eq!(each(&report, "reference", "symptom"), ["it stays, near an underscore"]);
    assert!(each(&report, "reference", "reason")[0].contains("theirs.rhai"), "{report}");
    project.shell("caretcheck review findings --correct").exits(0);
    fuzz().exits(0);

    project.write("ours.rhai", staying_before("_0-9"));
    assert_eq!(each(&fuzz().exits(1).json(), "reference", "symptom"), ["it stays, near digits"]);
    project.shell("rm -r findings && sed -i.old '/note symptom/d' tests/*.caret").exits(0);
    fuzz().exits(0);
}

#[test]
fn shrinking_does_not_turn_a_wrong_move_into_having_nowhere_to_go() {
    let library = "/// @ensures after.point > before.point\n\
        fn hop() { if this.point > 2 { this.point = 0; } }";
    let test = "test it\n  \"abc d|ef\"\n  run hop\n  survives";
    let project = Project::with(&[("lib.rhai", library), ("given.caret", test)]);
    let report = project.shell("caretcheck audit lib.rhai --tests given.caret --json").json();
    assert_eq!(each(&report, "contract", "before"), ["aaa|"]);
}

#[test]
fn shrinking_keeps_a_start_valid_in_emacs() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun hop () (interactive) (when (looking-at \"(\") (car 1)))";
    let test = "test it\n  \"(red |(fox \\\"b\\\") c)\"\n  run hop\n  survives";
    let project = Project::with(&[("hop.el", package), ("given.caret", test)]);
    let audit = "caretcheck audit emacs --load hop.el --tests given.caret --jobs 1 --json";
    let report = project.shell(&format!("{audit} --setup '(emacs-lisp-mode)'")).json();
    assert_eq!(each(&report, "crash", "before"), ["|()"]);
}

/// The symptoms of the command's disagreements with its original, and whether it was held against it.
fn against_original(project: &Project, arguments: &str) -> (Vec<String>, bool) {
    let flags = "--generator words --cases 250 --jobs 1 --json";
    let report = project.shell(&format!("caretcheck audit {arguments} {flags}")).json();
    let checked = report["commands"][0]["checked"].to_string().contains("the built-in");
    (each(&report, "original", "symptom").into_iter().map(String::from).collect(), checked)
}

fn a_mapping_is_held_against_the_command_that_it_replaces(name: &str) {
    let Some(_) = editor(name) else { return };
    // `w` forgets its count, and `e` has a job of its own.
    let project = Project::with(&[("hop.vim", "nnoremap w :<C-u>normal! w<CR>\nnnoremap e 0")]);
    let (symptoms, checked) = against_original(&project, &format!("{name} w --load hop.vim"));
    assert!(checked && symptoms.contains(&"it ends earlier, with a count".into()), "{symptoms:?}");
    assert_eq!(against_original(&project, &format!("{name} e --load hop.vim")), (vec![], false));
}

#[test]
fn a_mapping_is_held_against_its_original_in_neovim() {
    a_mapping_is_held_against_the_command_that_it_replaces("nvim");
}

#[test]
fn a_mapping_is_held_against_its_original_in_vim() {
    a_mapping_is_held_against_the_command_that_it_replaces("vim");
}

#[test]
fn a_command_is_held_against_its_namesake_in_emacs() {
    let Some(_) = editor("emacs") else { return };
    let package = "(defun hop-forward-word (n) (interactive \"p\") (forward-word (min n 1)))\n\
        (defun hop-backward-word (n) (interactive \"p\") (forward-word (- n)))";
    let project = Project::with(&[("hop.el", package)]);
    let audit = |name| against_original(&project, &format!("emacs {name} --load hop.el"));
    assert_eq!(audit("hop-forward-word").0, ["it ends earlier, with a count"]);
    assert_eq!(audit("hop-backward-word"), (vec![], true));
}

#[test]
fn evil_under_emacs_is_held_against_neovim() {
    let (Some(evil), Some(_), Some(_)) = (evil_folder(), editor("emacs"), editor("nvim")) else {
        return;
    };
    let project = Project::with(&[("on.el", "(require 'evil) (evil-mode 1)")]);
    let (symptoms, _) = against_original(&project, &format!("emacs D --load {evil} --load on.el"));
    assert!(symptoms.iter().any(|it| it.contains("with a count")), "{symptoms:?}");
}
