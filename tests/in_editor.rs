//! Working inside an editor: the language server, the plugins, and other runners.

mod clients;
mod protocol;
mod record;
mod runners;

use std::path::Path;
use std::process::Command;

use crate::support::{PROGRAM, Project, Run, repo};

/// What a user's shell would give an editor, with a home of the test's own in `.home/`.
fn environment(project: &Project) -> Vec<(&'static str, String)> {
    let inside = |name: &str| project.path(name).display().to_string();
    let folder = Path::new(PROGRAM).parent().unwrap().display();
    // The cache stays the user's, since Emacs would compile its driver again for each test.
    let cache = std::env::var("XDG_CACHE_HOME");
    let cache = cache.unwrap_or_else(|_| format!("{}/.cache", std::env::var("HOME").unwrap()));
    std::fs::create_dir_all(project.path(".home")).unwrap();
    vec![
        ("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap())),
        ("HOME", inside(".home")),
        ("XDG_CACHE_HOME", cache),
        ("XDG_CONFIG_HOME", inside(".home/config")),
        ("XDG_DATA_HOME", inside(".home/data")),
        ("XDG_STATE_HOME", inside(".home/state")),
        ("LC_ALL", "C.UTF-8".into()),
    ]
}

fn run_in(project: &Project, program: &str, args: &[&str]) -> Run {
    let mut command = Command::new(program);
    Run::of(command.args(args).current_dir(project.path("")).envs(environment(project)))
}

/// Puts the repository where a plugin manager would, in the home of [`environment`].
fn install_plugin(project: &Project, site: &str) {
    let start = format!(".home/{site}/pack/tools/start");
    project.shell(&format!("mkdir -p {start} && ln -s \"$REPO\" {start}/caretcheck")).exits(0);
}

fn emacs_package() -> String {
    repo("editors/emacs")
}
