//! The arguments that several verbs share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use caretcheck_core::{Error, Globs, pool};
use caretcheck_format::Settings;
use caretcheck_runner::{Overrides, TargetSpec, target_sources};
use clap::Args;

use crate::destinations::named_files;
use crate::output::shell_word;

/// The words of this command line, quoted for a shell.
pub(crate) fn typed() -> Vec<String> {
    std::env::args_os().skip(1).map(shell_word).collect()
}

pub(crate) fn typed_without(flag: &str) -> Vec<String> {
    typed().into_iter().filter(|word| word != flag).collect()
}

/// The files that a target names. If it is broken, which the run will report, only `loads` are known.
pub(crate) fn inputs_of_target(target: &str, loads: &[PathBuf]) -> Vec<PathBuf> {
    let mut inputs = loads.to_vec();
    if let Ok(spec) = TargetSpec::parse(Some(target), Path::new(".")) {
        inputs.extend(named_files(target_sources(&spec)).into_iter().chain(spec.texts()));
    }
    inputs
}

pub(crate) fn optional_target_help() -> String {
    format!("{}; if left out, that file's default", caretcheck_runner::target_help())
}

/// Where `first`, the first word after a verb, is no target, puts the configured default in its
/// place and gives the word back.
pub(crate) fn insert_default_target(first: &mut String) -> Result<Option<String>, Error> {
    let here = Path::new(".");
    if TargetSpec::is_meant_by(first, here)? {
        return Ok(None);
    }
    Ok(TargetSpec::default_name(here)?.map(|default| std::mem::replace(first, default)))
}

/// What goes with any target.
#[derive(Args, Clone)]
pub(crate) struct Preparation {
    /// A file or folder for the target to load; may be repeated
    #[arg(long, value_name = "FILE")]
    load: Vec<PathBuf>,
    /// Code in the target's language, run in each case once its start is in place
    #[arg(long, value_name = "CODE", allow_hyphen_values = true)]
    setup: Vec<String>,
    /// How long an editor or program may take over one case, such as 5s
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
}

impl Preparation {
    pub(crate) fn overrides(&self, target: Option<&str>) -> Overrides {
        Overrides {
            target: target.map(str::to_owned),
            loads: self.load.clone(),
            setups: self.setup.clone(),
            language: None,
            timeout: self.timeout,
            coverage: None,
        }
    }

    pub(crate) fn inputs(&self, target: &str) -> Vec<PathBuf> {
        inputs_of_target(target, &self.load)
    }

    pub(crate) fn spec(&self, target: &str) -> Result<TargetSpec, Error> {
        self.overrides(Some(target)).spec(&Settings::default(), Path::new("."))
    }
}

/// A target, and some of its commands.
#[derive(Args)]
pub(crate) struct Selection {
    #[arg(help = optional_target_help())]
    target: Option<String>,
    /// Command names or patterns such as 'forward_*'; all commands if there is none
    #[arg(value_name = "GLOB")]
    globs: Vec<String>,
    /// Leave these commands out; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    pub preparation: Preparation,
}

impl Selection {
    pub(crate) fn fill_in_target(&mut self) -> Result<(), Error> {
        match &mut self.target {
            // A package's file is a mistake for `--load`, and no pattern.
            Some(first) if Path::new(first).is_file() => {}
            Some(first) => {
                self.globs =
                    insert_default_target(first)?.into_iter().chain(self.globs.drain(..)).collect()
            }
            None => {
                self.target = Some(TargetSpec::default_name(Path::new("."))?.ok_or_else(|| {
                    let ways = caretcheck_runner::target_help();
                    Error::new(format!(
                        "name a target, or set one up with `caretcheck init`\nA target is {ways}."
                    ))
                })?)
            }
        }
        Ok(())
    }

    pub(crate) fn target(&self) -> &str {
        self.target.as_deref().unwrap_or_default()
    }

    pub(crate) fn resolve(&self) -> Result<(TargetSpec, Globs), Error> {
        let spec = self.preparation.spec(self.target())?;
        let globs = spec.globs(Globs::new(self.globs.clone(), self.exclude.clone()));
        Ok((spec, globs))
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.preparation.inputs(self.target())
    }

    pub(crate) fn only(&self, command: &str) -> Self {
        let (target, preparation) = (self.target.clone(), self.preparation.clone());
        Self { target, globs: vec![command.into()], exclude: Vec::new(), preparation }
    }

    /// What to type to make this selection again.
    pub(crate) fn words(&self) -> String {
        let Preparation { load, setup, timeout } = &self.preparation;
        let mut words: Vec<_> = self.target.iter().chain(&self.globs).map(shell_word).collect();
        words.extend(self.exclude.iter().map(|glob| format!("--exclude {}", shell_word(glob))));
        words.extend(load.iter().map(|path| format!("--load {}", shell_word(path))));
        words.extend(setup.iter().map(|code| format!("--setup {}", shell_word(code))));
        words.extend(timeout.map(|time| format!("--timeout {}s", time.as_secs_f64())));
        words.join(" ")
    }
}

#[derive(Args)]
pub(crate) struct Jobs {
    /// How many cases run at once; one for each core by default
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
}

impl Jobs {
    pub(crate) fn get(&self) -> usize {
        self.jobs.map_or_else(pool::default_jobs, usize::from)
    }
}

/// A number of seconds, or a number with `ms`, `s`, `m` or `h`.
pub(crate) fn duration(written: &str) -> Result<Duration, String> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = units.iter().find_map(|(unit, seconds)| {
        Some(written.strip_suffix(unit)?.parse::<f64>().ok()? * seconds)
    });
    let in_range = seconds.filter(|seconds| (0.001..1e9).contains(seconds));
    in_range
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "write a time such as 500ms, 30s, 5m or 1h".into())
}
