//! `cargo bench --bench speed [PART…]`: each figure beside its baseline, from the same run.
//!
//! The two sides take turns, so that a busy machine slows both.

mod defaults;
mod editors;
mod fuzzing;
mod measure;
mod packages;
mod scaling;

use std::path::Path;

type Part = fn(&Path);

const PARTS: [(&str, Part); 22] = [
    ("rhai-audit", defaults::rhai_audit),
    ("emacs-audit", defaults::emacs_audit),
    ("first-finding", defaults::first_finding),
    ("gen", defaults::random_tests),
    ("fuzz", fuzzing::against_proptest),
    ("emacs", editors::emacs),
    ("nvim", editors::neovim),
    ("vim", editors::vim),
    ("kak", editors::kakoune),
    ("helix", editors::helix),
    ("codemirror", editors::codemirror),
    ("ert", editors::against_ert),
    ("org", packages::org_against_ert),
    ("emacs-package", packages::emacs_package),
    ("nvim-plugin", packages::neovim_plugin),
    ("fuzz-plugin", packages::fuzz_plugin),
    ("fuzz-plugin-cases", packages::fuzz_plugin_cases),
    ("jobs", scaling::jobs),
    ("tests", scaling::many_tests),
    ("buffer", scaling::big_buffer),
    ("memory", scaling::long_run),
    ("start", scaling::start_up),
];

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let names = PARTS.map(|(name, _)| name);
    assert!(chosen.iter().all(|name| names.contains(&&**name)), "the parts are {names:?}");
    println!("Medians of {} rounds. Each ratio has its range.", measure::rounds());
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            part(tempfile::tempdir().unwrap().path());
        }
    }
}
