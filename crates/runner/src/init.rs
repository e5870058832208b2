//! Starts a project in the working folder: a configuration, and tests that pass.

mod settings;

use std::path::{Path, PathBuf};

use caretcheck_core::Error;
use caretcheck_editors::{Proposal, Starter, driver_named};

use crate::config::CONFIG_FILE;
use crate::files::{absolute, has_extension, relative, write_new};
use crate::open::check_exist;

const LIBRARY: &str = "commands.rhai";
const TEST_HEADER: &str = "\
# A test is a buffer with its caret, what is done to it, and the buffer afterwards.
# Write ? for the last of these, and `caretcheck test --bless` fills it in.
";
const RHAI: Starter = Starter {
    tests: include_str!("init/own-rhai.caret"),
    prelude: "private fn helper() {}",
    setup: "this.clipboard = `text`",
    propose: |_| Ok(Proposal::default()),
};

/// `kind` is `rhai` or an editor. Gives the names of the new files, and writes none if one exists.
pub fn init(kind: &str, loads: &[PathBuf], warn: impl Fn(String)) -> Result<Vec<String>, Error> {
    check_exist(loads)?;
    let (kind, starter) = driver_named(kind).map_or(("rhai", &RHAI), |it| (it.name, &it.starter));
    let here = absolute(Path::new("."));
    let written = |path: &PathBuf| relative(&absolute(path), &here).display().to_string();
    let mut load: Vec<_> = loads.iter().map(written).collect();
    let (mut files, mut tests) = (Vec::new(), starter.tests);
    if kind == "rhai" && loads.is_empty() {
        load.push(LIBRARY.into());
        files.push((LIBRARY, include_str!("init/commands.rhai").to_owned()));
        tests = include_str!("init/rhai.caret");
    }
    let code: Vec<_> =
        loads.iter().filter(|it| !has_extension(it, "rhai")).map(|it| here.join(it)).collect();
    let only_loaded = kind != "rhai" && !code.is_empty();
    let proposal = if only_loaded { (starter.propose)(&code)? } else { Proposal::default() };
    proposal.notes.iter().cloned().for_each(warn);
    let config = format!(
        include_str!("init/caretcheck.toml.in"),
        kind = kind,
        load = toml::Value::from(load),
        settings = settings::lines(starter, &proposal, only_loaded && !proposal.takes_all_commands),
    );
    files.extend([("tests/first.caret", format!("{TEST_HEADER}{tests}")), (CONFIG_FILE, config)]);
    write_all_new(files)
}

/// Gives the names of the files, and writes none if one exists.
pub(crate) fn write_all_new(files: Vec<(&str, String)>) -> Result<Vec<String>, Error> {
    if let Some((name, _)) = files.iter().find(|it| Path::new(it.0).symlink_metadata().is_ok()) {
        return Err(already_exists(name));
    }
    let write = |(name, text): (&str, String)| match write_new(Path::new(name), text.as_bytes())? {
        true => Ok(name.to_owned()),
        false => Err(already_exists(name)),
    };
    files.into_iter().map(write).collect()
}

fn already_exists(name: &str) -> Error {
    let hint = if name == LIBRARY { "; to test it, add `--load commands.rhai`" } else { "" };
    Error::new(format!("{name} exists, and init overwrites nothing{hint}"))
}
