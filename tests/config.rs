//! `caretcheck.toml`, and `init`, which writes one.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Project, Run, editor, repo};

const LIBRARY: &str =
    "/// Go.\nfn go_on() { this.point += 1; }\nfn go_back() {}\nfn put(text) {}\n";
const TEST: &str = "test moves\n\"|abc\"\nrun go_on\n\"a|bc\"\n";
const MINE: &str = "[targets.mine]\nkind = 'rhai'\nload = 'lib/a.rhai'\n";

fn project(config: &str) -> Project {
    Project::with(&[
        ("p/caretcheck.toml", config),
        ("p/lib/a.rhai", LIBRARY),
        ("p/tests/a.caret", TEST),
    ])
}

fn run_in(project: &Project, folder: &str, args: &[&str]) -> Run {
    Run::of(project.command(args).current_dir(project.path(folder)))
}

fn commands(project: &Project, globs: &[&str]) -> Vec<Value> {
    let run = run_in(project, "p", &[&["commands", "mine", "--json"], globs].concat());
    run.exits(0).json()["commands"].as_array().unwrap().clone()
}

#[test]
fn the_nearest_configuration_holds_from_any_folder() {
    let project = project(MINE);
    project.write("caretcheck.toml", "default = 'unused'");
    for (folder, path) in [("", "p"), ("p", "."), ("p/tests", "a.caret"), ("p/lib", "../tests")] {
        run_in(&project, folder, &["test", path]).exits(0).says("1 passed");
    }
    run_in(&project, "p/tests", &["try", "mine", "|a", "go_on"]).exits(0).says("\"a|\"");
    project.run(&["test", "p", "--target", "p/caretcheck.toml:mine"]).exits(0);
    project.run(&["test", "p", "--target", "mine"]).exits(2).says("no target `mine`");
    project.write("p/OTHER.TOML", MINE);
    project.run(&["test", "p", "--target", "p/OTHER.TOML:mine"]).exits(0);
    project.run(&["test", "p", "--target", "p/OTHER.TOML:no"]).exits(2).says("p/OTHER.TOML.");
}

#[test]
fn the_default_is_the_one_named_or_the_only_one() {
    let two = format!("{MINE}[targets.other]\nkind = 'std'\n");
    project(&two).run(&["test"]).exits(2).says("go_on");
    project(&format!("default = 'mine'\n{two}")).run(&["test"]).exits(0);
    project("default = 'lib/a.rhai'").run(&["test"]).exits(0);
}

#[test]
fn a_configured_target_can_have_a_built_in_name() {
    let project = project("[targets.std]\nkind = 'std'\nload = 'lib/a.rhai'");
    project.write("p/tests/b.caret", format!("target std\n{TEST}"));
    project.run(&["test"]).exits(0).says("2 passed");
}

#[test]
fn the_configured_prelude_and_setup_come_before_the_files() {
    let project = project(&format!(
        "{MINE}prelude = 'fn add(text) {{ this.insert(this.len, text); }}'\nsetup = ['this.add(\"1\")', 'this.add(\"2\")']"
    ));
    project.write("p/tests/a.caret", "setup this.add(\"4\")\ntest a\n\"|\"\nrun go_on\n\"1|234\"");
    project.run(&["test", "--setup", "this.add(\"3\")"]).exits(0);
}

#[test]
fn a_tilde_is_the_home_folder() {
    let project = project("[targets.mine]\nkind = 'rhai'\nload = '~/a.rhai'");
    Run::of(project.command(&["test"]).env("HOME", project.path("p/lib"))).exits(0);
}

#[test]
fn globs_are_the_default_and_exclusions_give_way_only_to_names() {
    let project = project(&format!("{MINE}commands = 'go_*'\nexclude = ['*_back']"));
    for (globs, names) in [(&[][..], "go_on"), (&["*"], "go_on put"), (&["go_back"], "go_back")] {
        let listed = commands(&project, globs);
        let listed: Vec<_> = listed.iter().map(|it| it["name"].as_str().unwrap()).collect();
        assert_eq!(listed.join(" "), names);
    }
}

#[test]
fn docs_are_added_to_the_commands_own() {
    let project = project(&format!(
        "{MINE}[targets.mine.docs.'go_*']\ndoc = 'Only moves.'\nrequires = 'before.len > 0'\n\
         ensures = ['text_unchanged']\nlaws = 'idempotent'\n[targets.mine.docs.put]\nparams = 'text word'"
    ));
    let listed = commands(&project, &["go_on", "put"]);
    let expected = json!({
        "name": "go_on", "doc": "Go.\n\nOnly moves.", "params": [], "related": [],
        "checks": [], "keeps": [], "modes": [],
        "requires": ["before.len > 0"], "ensures": ["text_unchanged"], "laws": ["idempotent"],
    });
    assert_eq!(listed[0], expected);
    assert_eq!(listed[1]["params"], json!([{ "name": "text", "values": "word" }]));
}

#[test]
fn sample_texts_are_found_from_the_configuration() {
    let project = project(&format!("{MINE}text = 'samples/a.txt'"));
    let spec = caretcheck_runner::TargetSpec::parse(None, &project.path("p/tests")).unwrap();
    assert_eq!(spec.texts(), [project.path("p").canonicalize().unwrap().join("samples/a.txt")]);
}

#[test]
fn a_program_starts_in_the_folder_of_the_configuration() {
    let Some(_) = editor("python3") else { return };
    for program in ["'python3 \"my editor.py\"'", "['python3', 'my editor.py']"] {
        let project = project(&format!("[targets.mine]\nkind = 'cmd'\nprogram = {program}"));
        std::fs::copy(repo("examples/python/editor.py"), project.path("p/my editor.py")).unwrap();
        run_in(&project, "p/tests", &["commands", "mine"]).exits(0);
    }
}

#[test]
fn emacs_gets_its_program_loads_and_timeout() {
    let Some(emacs) = editor("emacs") else { return };
    let project = project(&format!(
        "[targets.mine]\nkind = 'emacs'\nprogram = '{emacs}'\nload = 'lib/a.el'\ntimeout = 2.5"
    ));
    project.write("p/lib/a.el", "(defun go_on () (forward-char)) (defun slow () (sleep-for 600))");
    project.write("p/tests/b.caret", "test slow\n\"|\"\nrun slow\nsurvives");
    let mut command = project.command(&["test"]);
    Run::of(command.env("CARETCHECK_EMACS", "unused")).exits(1).says("1 passed").says("2.5");
}

#[test]
fn mistakes_name_the_file_and_the_cause() {
    for (config, message) in [
        ("[targets.mine\n", "caretcheck.toml:1:14: "),
        ("[target.mine]\nkind = 'std'", "unknown field `target`"),
        ("[targets.mine]\nload = 'a.rhai'", "missing field `kind`"),
        ("[targets.mine]\nkind = 'nano'", "`emacs`"),
        ("[targets.mine]\nkind = 'rhai'", "`load = "),
        ("[targets.mine]\nkind = 'cmd'", "toml:1:10: kind `cmd` needs a `program`"),
        (
            "[targets.mine]\nkind = 'emacs'\nprogram = ['emacs', '-Q']",
            "3 | program = ['emacs', '-Q']\n  | ^^^^^^^\n",
        ),
        ("[targets.'a.rhai']\nkind = 'std'", "toml:1:10: `a.rhai` cannot name a target"),
        (
            &format!("default = 'mien'\n{MINE}"),
            "toml:1:1: there is no target `mien`; did you mean `mine`",
        ),
        (&format!("{MINE}loads = 'a'"), "unknown field `loads`"),
        ("[targets.mine]\nkind = 'std'\nprelude = 'let 1'", "toml:3:1: Expecting name"),
        (&format!("{MINE}setup = 1"), "a string, or a list of strings"),
        (&format!("{MINE}timeout = '5s'"), "a number of seconds"),
        (&format!("{MINE}timeout = 0"), "a number of seconds"),
        (&format!("{MINE}docs.put.ensure = 'true'"), "unknown field `ensure`"),
    ] {
        project(config).run(&["test"]).exits(2).says("caretcheck.toml").says(message);
    }
    for (line, message) in [
        ("docs.go_no.doc = 'a'", "docs.go_no.doc = 'a'\n  |      ^^^^^\n"),
        ("docs.put.params = 'text 5..'", "`put`"),
    ] {
        let project = project(&format!("{MINE}{line}"));
        run_in(&project, "p", &["commands", "mine"]).exits(2).says("caretcheck.toml").says(message);
    }
    project(&MINE.replace("a.rhai", "b.rhai")).run(&["test"]).exits(2).says("lib/b.rhai");
}

#[track_caller]
fn check_init(files: &[(&str, &str)], args: &[&str]) -> Project {
    let project = Project::with(files);
    project.run(&[&["init"], args].concat()).exits(0).says("caretcheck test");
    project.run(&["test"]).exits(0);
    project.run(&["fmt", "--check"]).exits(0);
    project
}

#[test]
fn init_starts_a_rhai_library_or_takes_the_users() {
    check_init(&[], &[]).run(&["commands", "project"]).says("forward_word(count)");
    let own = "my \"lib\".rhai";
    check_init(&[(own, LIBRARY)], &["--load", own]).run(&["commands", "project"]).says("go_on");
}

#[test]
fn init_starts_with_emacs() {
    let Some(_) = editor("emacs") else { return };
    check_init(&[], &["emacs"]);
    let package = [("hop-mode.el", "(defun hop-on () (interactive) (forward-char))")];
    check_init(&package, &["emacs", "--load", "hop-mode.el"])
        .run(&["commands", "project"])
        .says("hop-on");
}

#[test]
fn init_starts_with_neovim() {
    let Some(_) = editor("nvim") else { return };
    check_init(&[], &["nvim", "--load", "."]);
    let plugin = "vim.keymap.set('n', '<leader>;', 'A;<Esc>')\n\
                  vim.keymap.set('n', 'x', 'X')\n\
                  vim.api.nvim_create_user_command('Tidy', 'sort', {})";
    let project = check_init(&[("plugin/a.lua", plugin)], &["nvim", "--load", "."]);
    project.run(&["commands", "project"]).says(r"\;").says(":Tidy").says("3 commands");
    project.run(&["commands", "project", "<leader>;"]).exits(2).says("the leader's own key");
    project.run(&["try", "project", "|a", "<Leader>;"]).exits(2).says("the leader's own key");

    let broken = Project::with(&[("plugin/a.lua", "error('not yet')")]);
    broken
        .run(&["init", "nvim", "--load", "."])
        .exits(0)
        .says("no settings are proposed")
        .says("not yet");
}

#[test]
fn init_writes_nothing_where_a_file_is_in_the_way() {
    let names = ["caretcheck.toml", "commands.rhai", "tests/first.caret"];
    for name in names {
        let project = Project::with(&[(name, "mine")]);
        project.run(&["init"]).exits(2).says(name);
        assert_eq!(project.read(name), "mine");
        assert_eq!(names.iter().filter(|name| project.path(name).exists()).count(), 1);
    }
}

#[test]
fn verbs_take_the_default_target_when_given_none() {
    let project = project(MINE);
    let run = |args: &[&str]| run_in(&project, "p/tests", args);
    run(&["commands"]).exits(0).says("go_on").says("go_back");
    for verb in ["commands", "gen", "fuzz", "audit"] {
        assert!(!run(&[verb, "go_o*"]).says("go_on").stdout.contains("go_back"), "{verb}");
    }
    run(&["try", "-|a", "go_on"]).exits(0).says("\"-a|\"");
    run(&["try", "|a", "put", "-1"]).exits(0).says("\"|a\"");
    run(&["try", "|a", "--keys", "x", "y"]).exits(2).says("`y`");
    run(&["try", "mine", "|a"]).exits(2).says("a state and a command");
    project.write("p/tests/bug.txt", "It goes too far.");
    run(&["reproduce", "bug.txt", "go_on", "--judge", "dir:prompts"]).exits(3);
    run(&["reproduce", "mine", "--judge", "dir:prompts"]).exits(2).says("describes the bug");

    run(&["audit", "mnie"]).exits(2).says("did you mean `mine`?");
    run(&["audit", "bug.txt"]).exits(2).says("no target `bug.txt`");
    project.run(&["audit"]).exits(2).says("caretcheck init");
    project.run(&["audit", "go_on"]).exits(2).says("no target `go_on`");
    project.write("p/caretcheck.toml", "default = 'lib/a.rhai'");
    run(&["commands"]).exits(0).says("go_on");
}

#[test]
fn init_rust_adds_to_the_crates_manifest() {
    let manifest = "[package] # mine\nname = 'a'\nedition = '2021'\n[dev-dependencies]";
    let project = Project::with(&[("Cargo.toml", manifest), ("src/lib.rs", "")]);
    project.run(&["init", "rust"]).exits(0).says("tests/adapter/mod.rs");
    let written = project.read("Cargo.toml");
    assert!(written.starts_with(manifest));
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(project.path(""));
    let package = &Run::of(&mut cargo).exits(0).json()["packages"][0];
    let targets: Vec<_> =
        package["targets"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(targets, ["a", "serve", "caret"]);
    assert_eq!(package["dependencies"][0]["path"], json!(repo("crates/caretcheck")));

    project.run(&["init", "rust"]).exits(2).says("exists");
    assert_eq!(project.read("Cargo.toml"), written);
    Project::with(&[]).run(&["init", "rust"]).exits(2).says("folder of the crate");
    Project::with(&[("Cargo.toml", "[workspace]")])
        .run(&["init", "rust"])
        .exits(2)
        .says("[package]");
}
