//! The input that takes a step.

use caretcheck_core::{Step, Value};

use super::build::Build;
use super::catalogue::{self, Reads};
use super::config::Binding;
use super::keys::{self, ENTER};

/// Helix drops the digits of a greater count.
const GREATEST_COUNT: i128 = 100_000_000;

/// How the typed commands begin that change options. Helix does those only once it has no input.
const SETS_OPTIONS: &[&str] = &["set ", "set-option", "toggle", "config-reload"];

/// Input for Helix, in bursts. Between two of them, it must have become idle.
#[derive(Clone)]
pub(super) struct Input<'a> {
    build: &'a Build,
    pub(super) earlier_bursts: Vec<String>,
    pub(super) last_burst: String,
}

pub(super) enum Unfit {
    UnknownCommand,
    Because(String),
}

impl From<String> for Unfit {
    fn from(reason: String) -> Self {
        Self::Because(reason)
    }
}

impl<'a> Input<'a> {
    pub(super) fn new(build: &'a Build) -> Self {
        Self { build, earlier_bursts: Vec::new(), last_burst: String::new() }
    }

    pub(super) fn key(&mut self, key: char) {
        self.last_burst.push(key);
    }

    /// One of the commands that the driver itself needs. The check at start-up shows a missing one.
    pub(super) fn command(&mut self, name: &str) {
        self.last_burst.extend(self.build.key(name));
    }

    /// The same, so many times, which may be none.
    pub(super) fn repeat(&mut self, name: &str, times: usize) {
        if times > 1 {
            self.last_burst += &times.to_string();
        }
        if times > 0 {
            self.command(name);
        }
    }

    /// Fills in the open prompt.
    pub(super) fn answer(&mut self, line: &str) -> Result<(), String> {
        self.last_burst.extend([&keys::paste(line)?, ENTER]);
        Ok(())
    }

    /// A typed command for each line of `code`, with or without its colon.
    pub(super) fn command_lines(&mut self, code: &str) -> Result<(), String> {
        let lines = code.lines().map(|line| line.trim().trim_start_matches(':'));
        for line in lines.filter(|line| !line.is_empty()) {
            self.command("command_mode");
            self.answer(line)?;
            if sets_options(line) {
                self.end_burst();
            }
        }
        Ok(())
    }

    /// `mode` is the one that the step starts in.
    pub(super) fn step(&mut self, step: &Step, mode: &str, bound: &[Binding]) -> Result<(), Unfit> {
        match step {
            Step::Keys(written) => Ok(self.keys(written)?),
            Step::Eval(code) => Ok(self.command_lines(code)?),
            Step::Check(_) => Err("Helix has no language for a `check`; use `assert`".to_owned())?,
            Step::Run { name, args } => self.run(name, args, mode, bound),
        }
    }

    fn run(
        &mut self,
        name: &str,
        args: &[Value],
        mode: &str,
        bound: &[Binding],
    ) -> Result<(), Unfit> {
        if name.starts_with(':') && self.build.doc(name).is_some() {
            let words: Vec<String> = args.iter().map(quoted).collect();
            let line = format!("{} {}", &name[1..], words.join(" "));
            self.command("command_mode");
            self.answer(line.trim_end())?;
            if sets_options(&line) {
                self.end_burst();
            }
            return Ok(());
        }
        let (key, reads) = match bound.iter().find(|it| catalogue::binding_name(it) == name) {
            Some(binding) if binding.mode != mode => {
                return Err(
                    format!("`{name}` is bound in {} mode, not {mode}", binding.mode).into()
                );
            }
            Some(binding) => {
                (keys::parse(&binding.keys)?.concat(), catalogue::binding_reads(binding))
            }
            None => {
                (self.build.key(name).ok_or(Unfit::UnknownCommand)?.into(), catalogue::reads(name))
            }
        };
        let mut args = args;
        if let [Value::Int(count), rest @ ..] = args {
            if mode == "insert" || !(1..=GREATEST_COUNT).contains(count) {
                let limits = format!("from 1 to {GREATEST_COUNT}, outside insert mode");
                return Err(format!("Helix takes a count {limits}").into());
            }
            self.last_burst += &count.to_string();
            args = rest;
        }
        self.last_burst += &key;
        Ok(self.arguments(name, reads, args)?)
    }

    /// Too few leave the command waiting. Too many would run as commands, so they are refused.
    fn arguments(&mut self, name: &str, reads: Reads, args: &[Value]) -> Result<(), String> {
        let (names, kind) = match &reads {
            Reads::Nothing => (&[][..], ""),
            Reads::Keys(names) => (*names, "one character"),
            Reads::Line(name) => (std::slice::from_ref(name), "a string"),
        };
        if args.len() > names.len() {
            let after: String = names.iter().map(|name| format!(", then `{name}`")).collect();
            return Err(format!("`{name}` takes only a count{after}"));
        }
        for (param, arg) in names.iter().zip(args) {
            let unfit = || format!("the `{param}` of `{name}` is {kind}, not {arg}");
            let text = arg.as_text().ok_or_else(unfit)?;
            match reads {
                Reads::Line(_) => self.answer(text)?,
                _ => self.last_burst += &keys::character(text.parse().map_err(|_| unfit())?)?,
            }
        }
        Ok(())
    }

    fn keys(&mut self, written: &str) -> Result<(), String> {
        let mut line = String::new();
        for key in keys::parse(written)? {
            self.last_burst += &key;
            if key != ENTER {
                line += if key == keys::SPACE { " " } else { &key };
            } else if std::mem::take(&mut line).split(':').skip(1).any(sets_options) {
                self.end_burst();
            }
        }
        Ok(())
    }

    fn end_burst(&mut self) {
        self.earlier_bursts.push(std::mem::take(&mut self.last_burst));
    }
}

fn sets_options(line: &str) -> bool {
    SETS_OPTIONS.iter().any(|start| line.starts_with(start))
}

/// As one argument of a typed command, in which nothing is expanded.
fn quoted(arg: &Value) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    match arg.as_text() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) => format!("'{}'", text.replace('\'', "''")),
        None => arg.to_string(),
    }
}
