//! The `codemirror` target, on the packages that `.ci/codemirror.sh` installs and a real Chromium.

use std::path::PathBuf;

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::conform::unchecked;
use crate::support::{Project, Run, editor, repo, skip_outside_ci};

/// A project with these files, and CodeMirror in its `node_modules`.
fn project(files: &[(&str, &str)]) -> Option<Project> {
    editor("node")?;
    let home = || std::env::home_dir().unwrap_or_default().join(".cache");
    let cache = std::env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from);
    let packages = cache.join("caretcheck/codemirror/node_modules");
    if !packages.exists() {
        return skip_outside_ci("CodeMirror is not installed; run .ci/codemirror.sh");
    }
    let project = Project::with(files);
    project.shell(&format!("ln -s '{}' .", packages.display())).exits(0);
    Some(project)
}

pub(crate) fn with_browser(files: &[(&str, &str)]) -> Option<Project> {
    editor("chromium")?;
    project(files)
}

fn without_browser(project: &Project, args: &[&str]) -> Run {
    Run::of(project.command(args).env("CARETCHECK_BROWSER", "none"))
}

fn counts(run: Run) -> [u64; 3] {
    let report = run.exits(0).json();
    ["passed", "skipped", "xfailed"].map(|key| report[key].as_u64().unwrap())
}

#[test]
fn it_conforms() {
    if let Some(project) = project(&[]) {
        assert_eq!(unchecked(&project, &["codemirror"]), ["the clipboard"]);
    }
}

#[test]
fn the_real_bugs_still_show() {
    let Some(project) = project(&[]) else { return };
    for (suite, package, bugs) in [
        ("codemirror", "@codemirror/commands", 4),
        ("codemirror-emmet", "@emmetio/codemirror6-plugin", 2),
        ("codemirror-continue", "@valtown/codemirror-continue", 1),
        ("codemirror-markdown-commands", "codemirror-markdown-commands", 1),
    ] {
        let suite = repo(&format!("corpus/bugs/{suite}.caret"));
        let args =
            ["test", "--json", "--jobs=1", &suite, &format!("--load=node_modules/{package}")];
        assert_eq!(counts(without_browser(&project, &args)), [0, 0, bugs], "{suite}");
    }
}

#[test]
fn what_needs_no_screen_runs_without_a_browser() {
    let Some(project) = project(&[]) else { return };
    let args = ["test", "--json", "--jobs=1", &repo("corpus/codemirror/state.caret")];
    assert_eq!(counts(without_browser(&project, &args)), [15, 0, 0]);
}

#[test]
fn an_official_language_needs_no_browser_when_its_commands_are_loaded() {
    let Some(project) = project(&[]) else { return };
    let args = "try codemirror --load node_modules/@codemirror/lang-markdown --language markdown";
    let args: Vec<_> = args.split(' ').chain(["* a|", "insertNewlineContinueMarkup"]).collect();
    without_browser(&project, &args).exits(0).says(r"* a\n* |");
}

#[test]
fn what_needs_a_screen_runs_in_a_browser_or_is_skipped_by_name() {
    let Some(project) = with_browser(&[]) else { return };
    let args = ["test", "--json", "--jobs=1", &repo("corpus/codemirror/screen.caret")];
    assert_eq!(counts(project.run(&args)), [8, 0, 0]);
    let skipped =
        without_browser(&project, &args).says("`cursorLineDown` needs a browser for layout");
    assert_eq!(skipped.json()["skipped"], 8);
    without_browser(&project, &["fuzz", "codemirror", "cursorLine[US]*", "--cases=50", "-v"])
        .says("could not start or go on, as in: `cursorLineUp` needs a browser for layout");
}

#[test]
fn random_keys_do_the_same_as_in_a_page_of_their_own() {
    const CASES: u64 = 100;
    let typed = std::fs::read_to_string(repo("tests/codemirror/typed.mjs")).unwrap();
    let Some(project) = with_browser(&[("typed.mjs", &typed)]) else { return };
    project.shell(&format!("node typed.mjs $(command -v chromium) {CASES} > typed.caret")).exits(0);
    let args = ["test", "--json", "--jobs=1", "typed.caret"];
    assert_eq!(counts(project.run(&args)), [CASES, 0, 0]);
    let [under_node, ..] = counts(without_browser(&project, &args));
    assert!((CASES / 4..CASES * 3 / 4).contains(&under_node), "{under_node}");
}

#[test]
fn in_the_browser_a_hang_a_crash_and_a_prompt_each_cost_one_case() {
    let steps = ["eval for (;;);", "run careless", "run gotoLine", "run cursorDocStart"];
    let test = |step| format!("test {step}\n\"|a\\n😀\"\nrun cursorLineDown\n{step}\nsurvives\n");
    let Some(project) = with_browser(&[("a.caret", &steps.map(test).concat())]) else { return };
    let loads = "--load $REPO/corpus/codemirror/kill.mjs --load $REPO/corpus/codemirror/search.mjs";
    project
        .shell(&format!(
            "caretcheck test --target codemirror {loads} --jobs 1 --timeout 2s a.caret"
        ))
        .exits(1)
        .says("no result within 2s")
        .says("inside a surrogate pair")
        .says("the focus is in a field")
        .says("1 passed");
    let left = project.shell(&format!("pgrep -f 'main.mj[s] {}'", project.path("").display()));
    assert_eq!(left.stdout, "");
}

#[test]
fn commands_are_told_from_other_exports_and_have_their_comments() {
    let Some(project) = project(&[]) else { return };
    let module = repo("corpus/codemirror/kill.mjs");
    let listed = |args: &[&str]| {
        let run = project.run(&[&["commands", "codemirror", "--json"], args].concat()).exits(0);
        run.json()["commands"].as_array().unwrap().clone()
    };
    let names = |all: &[Value]| -> Vec<String> {
        all.iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
    };
    let standard = listed(&[]);
    assert!(standard.len() > 100 && standard.iter().all(|it| it["doc"] != ""));
    assert_eq!(names(&listed(&["undo*"])), ["undo", "undoSelection"]);
    let mut added = listed(&["--load", &module, "--load", &repo("corpus/codemirror/search.mjs")]);
    added.retain(|it| !standard.contains(it));
    let expected = ["careless", "gotoLine", "insertWidth", "kill", "selectNextOccurrence", "yank"];
    assert_eq!(names(&added), expected);
    assert_eq!(added[3]["doc"], "Delete the selection, and keep it for `yank`.");
    assert_eq!(added[5]["doc"], "Insert what was killed last, COUNT times.");
    project.run(&["commands", "codemirror", "yank", "--load", &module]).says("yank(count)");
}

#[test]
fn a_minified_package_is_documented_by_the_type_files_that_it_reexports() {
    let files = [
        ("package.json", r#"{ "type": "module", "main": "dist/a.js", "types": "dist/a.d.ts" }"#),
        ("dist/a.js", "const x = (e) => false; export { x as hop };"),
        ("dist/a.d.ts", "export * from './motions';"),
        ("dist/motions/index.d.ts", "export { hop } from './hop.js';\nexport * from '../a';"),
        ("dist/motions/hop.d.ts", "/** Hop along. */\nexport declare const hop: Command;"),
    ];
    let Some(project) = project(&files) else { return };
    project.run(&["commands", "codemirror", "ho*", "--load", "."]).exits(0).says("Hop along.");
}

const MARKS: &str = r#"
import { StateField } from "@codemirror/state";
export const origin = StateField.define({ create: () => 1, update: (value) => value });

/// Move forward to the origin.
export const toOrigin = ({ state, dispatch }) => {
  dispatch(state.update({ selection: { anchor: state.field(origin) } }));
  return true;
};
"#;

#[test]
fn init_finds_what_a_package_needs_and_audit_its_bugs() {
    let manifest = r#"{ "name": "marks", "type": "module", "exports": "./src/marks.js" }"#;
    let files = [("package.json", manifest), ("src/marks.js", MARKS)];
    let Some(project) = project(&files) else { return };
    project.run(&["init", "codemirror", "--load", "."]).exits(0);
    assert!(project.read("caretcheck.toml").contains("\nprelude = \"extend(origin)\""));
    project.run(&["test"]).exits(0);
    let run = project.run(&["audit", "project", "--cases=200", "--jobs=1"]).exits(1);
    run.says("outside of document, at src/marks.js:7").says("Move forward to the origin");
    project.run(&["test", "findings"]).exits(1);
}

#[test]
fn a_build_is_named_by_its_folder_and_can_be_a_reference() {
    let Some(project) = project(&[]) else { return };
    let (elsewhere, target) =
        (Project::with(&[]), format!("codemirror:{}", project.path("").display()));
    elsewhere.run(&["try", "codemirror", "|", "undo"]).exits(2).says("npm install");
    elsewhere.run(&["gen", &target, "transposeChars", "--search=100", "-o", "a.caret"]).exits(0);
    elsewhere.run(&["test", "a.caret"]).exits(0).says("30 passed");
    let map = "--map=deleteCharBackward=deleteCharBackwardStrict";
    let args = ["fuzz", &target, "deleteCharBackward", "--against", &target, map, "--cases=1000"];
    elsewhere.run(&args).exits(1).says("reference");
}

#[test]
fn bad_input_is_named() {
    let files = [
        ("old.js", "module.exports = {};"),
        ("lost.mjs", "import './gone.js';"),
        ("broken.mjs", "export const = 1;"),
        ("throws.mjs", "export const a = null.b;"),
    ];
    let Some(project) = project(&files) else { return };
    for (setting, start, step, message) in [
        ("load old.js", "|", "run undo", "old.js is no ES module"),
        ("load lost.mjs", "|", "run undo", "cannot find `./gone.js`"),
        ("load broken.mjs", "|", "run undo", "broken.mjs: SyntaxError"),
        ("load throws.mjs", "|", "run undo", "throws.mjs:1"),
        ("language cobol", "|", "run undo", "@codemirror/lang-cobol"),
        ("setup extend(7)", "|", "run undo", "the setup failed"),
        ("", "«|»", "run undo", "cannot hold an empty selection"),
        ("", r"a\r|\n", "run undo", "inside a CRLF"),
        ("", "|", "run undoo", "did you mean `undo`"),
        ("", "|", "run undo 2", "`undo` takes no arguments"),
        ("", "|", "keys \"Mod-Entr\"", "there is no key `Entr`"),
        ("", "|", "eval (", "this is no JavaScript"),
        ("", "|", "run selectAll\ncheck insertTab(view)", "a check must change nothing"),
    ] {
        let suite = format!("target codemirror\n{setting}\ntest t\n\"{start}\"\n{step}\nsurvives");
        project.write("a.caret", suite);
        project.run(&["test", "a.caret"]).exits(2).says(message);
    }
}
