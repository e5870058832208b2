//! One Kakoune process: its start, the files and keys that go in, and the records that come out.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use caretcheck_core::Error;

use super::errors::{Failure, describe_fatal};
use super::records::{self, Record, quote};
use super::script::Script;
use super::{languages, registers};
use crate::process::{Process, Silence};
use crate::program::Program;

/// Loading a large plugin takes a while.
const START_LIMIT: Duration = Duration::from_secs(60);

/// Kakoune 2022 shows a failed assertion or a fatal signal with `xmessage`, and carries on if that
/// fails. This one keeps the message, and answers "quit". Later versions use standard error.
const XMESSAGE: &str = "#!/bin/sh\nprintf %s \"$3\" >>\"$CARETCHECK_DRIVER/fatal\"\n";

/// What a person at the keyboard would wait for must not happen at a time of its own.
const SETTINGS: &str = "\
    set-option global idle_timeout 2000000000
    set-option global fs_check_timeout 2000000000
    set-option global autoreload no
    set-option global autoinfo ''\n";

pub(super) struct Editor {
    process: Process,
    scratch: PathBuf,
    /// Where the buffer's file is, with a final slash.
    pub(super) folder: String,
    pub(super) version: String,
    pub(super) runtime: PathBuf,
    /// The commands that defined something while it started, each with its arguments.
    pub(super) definitions: Vec<Vec<String>>,
}

/// What to run before the first case.
pub(super) struct Startup<'a> {
    pub(super) scripts: &'a [PathBuf],
    pub(super) preludes: &'a [String],
    /// A filetype, and Kakoune's own scripts that support it.
    pub(super) language: Option<(&'a str, Vec<PathBuf>)>,
}

impl Editor {
    pub(super) fn start(program: &Program, startup: &Startup) -> Result<Self, Error> {
        let random = RandomState::new().hash_one(());
        let [begin, end] = ["begin", "end"].map(|mark| format!("{random:016x}-{mark}"));
        let mut scratch = PathBuf::new();
        let marks = format!(
            "declare-option -hidden str caretcheck_begin {begin}\n\
             declare-option -hidden str caretcheck_end {end}\n"
        );
        let process = Process::start_with(
            program,
            |root, command| {
                scratch = root.canonicalize()?;
                prepare(&scratch, &marks, startup, command)
            },
            move |output, _, deliver| records::read(output, &begin, &end, deliver),
        )?;
        let folder = format!("{}/work/", scratch.display());
        let (version, runtime, definitions) = Default::default();
        Self { process, scratch, folder, version, runtime, definitions }.wait_until_ready()
    }

    fn wait_until_ready(mut self) -> Result<Self, Error> {
        loop {
            let mut record = match self.receive(START_LIMIT) {
                Ok(record) => record,
                Err(Silence::Died) => {
                    return Err(Error::new(format!("while starting, {}", self.describe_death())));
                }
                Err(_) => {
                    return Err(Error::new(format!("Kakoune did not start in {START_LIMIT:?}")));
                }
            };
            match &*record.kind {
                "ran" => self.definitions.push(record.lists.swap_remove(0)),
                "failed" => {
                    let why = Failure::parse(record.word(1)).describe();
                    return Err(Error::new(format!("Kakoune: {} failed: {why}", record.word(0))));
                }
                "log" => {
                    if let Some(failure) = Failure::of_hooks(record.word(0)).first() {
                        let why = failure.describe();
                        return Err(Error::new(format!("Kakoune, while starting: {why}")));
                    }
                }
                "ready" => {
                    (self.version, self.runtime) = (record.word(0).into(), record.word(1).into());
                    return Ok(self);
                }
                _ => {}
            }
        }
    }

    /// The batch before must have ended.
    pub(super) fn send(&self, script: Script) -> io::Result<()> {
        let driver = self.scratch.join("driver");
        for (index, text) in script.texts.iter().enumerate() {
            overwrite(&driver.join(index.to_string()), text)?;
        }
        let (commands, keys) = script.finish();
        overwrite(&driver.join("batch.kak"), &commands)?;
        // Kakoune's JSON has no escapes but these two.
        let keys = keys.replace('\\', "\\\\").replace('"', "\\\"");
        self.process
            .send(format!(r#"{{"jsonrpc":"2.0","method":"keys","params":["{keys}"]}}"#).into());
        Ok(())
    }

    pub(super) fn receive(&mut self, limit: Duration) -> Result<Record, Silence> {
        let record = Record::parse(&self.process.receive(limit)?.bytes);
        // Kakoune would still take the rest of the batch's keys before it exits.
        if record.kind == "quit" { Err(Silence::Died) } else { Ok(record) }
    }

    pub(super) fn describe_death(self) -> String {
        let shown = fs::read(self.scratch.join("driver/fatal")).unwrap_or_default();
        let exit = self.process.stop();
        let describe = |said: &Vec<u8>| describe_fatal(&String::from_utf8_lossy(said));
        [&shown, &exit.stderr]
            .into_iter()
            .find_map(describe)
            .unwrap_or_else(|| format!("Kakoune died {}", exit.describe()))
    }
}

/// Emptying the file first would make some file systems wait for the disk.
fn overwrite(path: &Path, text: &str) -> io::Result<()> {
    let mut file = fs::File::options().create(true).write(true).truncate(false).open(path)?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)
}

fn prepare(
    scratch: &Path,
    marks: &str,
    startup: &Startup,
    command: &mut Command,
) -> io::Result<()> {
    let (driver, programs) = (scratch.join("driver"), scratch.join("programs"));
    fs::create_dir(&programs)?;
    fs::write(programs.join("xmessage"), XMESSAGE)?;
    fs::set_permissions(programs.join("xmessage"), fs::Permissions::from_mode(0o755))?;
    let mut path = OsString::from(programs);
    path.extend([":".into(), env::var_os("PATH").unwrap_or_default()]);

    let batch = quote(&driver.join("batch.kak").to_string_lossy());
    let own = format!("{marks}declare-option -hidden str caretcheck_batch {batch}\n");
    let own = own + registers::definitions().as_str() + "source ../driver/main.kak\n";
    fs::write(driver.join("server.kak"), own + loading(startup).as_str())?;
    let warm_up = startup.language.as_ref().map(|(name, _)| languages::set_filetype(name));
    let client = format!(
        "{SETTINGS}rename-buffer -scratch text\n{}\ncaretcheck-say-log\n\
         caretcheck-say ready %val{{version}} %val{{runtime}}\n",
        warm_up.unwrap_or_default()
    );
    fs::write(driver.join("client.kak"), client)?;
    // An error in the driver itself would otherwise show only on the screen.
    let source = |name| {
        let complain = "echo -to-file /dev/stderr caretcheck needs Kakoune 2022.10.31 or later:";
        format!(
            "try %{{ source ../driver/{name}.kak }} catch %{{ {complain} %val{{error}}; kill! }}"
        )
    };
    command.args(["-E", &source("server"), "-e", &source("client")]);
    command.env("PATH", path).env_remove("KAKOUNE_CONFIG_DIR");
    Ok(())
}

/// It runs before there is a client, as a `kakrc` does.
fn loading(Startup { scripts, preludes, language }: &Startup) -> String {
    let source = |path: &PathBuf| format!("source {}", quote(&path.to_string_lossy()));
    let reported = |what: &str, code: &str| {
        let complain = format!("caretcheck-say failed {} %val{{error}}", quote(what));
        format!("try {} catch {}\n", quote(code), quote(&complain))
    };
    let bundled = language.iter().flat_map(|(_, scripts)| scripts);
    let bundled = bundled.map(|path| format!("try {}\n", quote(&source(path))));
    let loads =
        scripts.iter().map(|it| reported(&format!("loading {}", it.display()), &source(it)));
    bundled.chain(loads).chain(preludes.iter().map(|code| reported("the prelude", code))).collect()
}
