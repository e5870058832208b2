//! What `gen`, `fuzz` and `audit` share: their generator flags, and the progress bar.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use caretcheck_core::{Error, chars};
use caretcheck_runner::{TargetSpec, files};
use caretcheck_search::{
    GENERATORS, Grammar, Language, Material, Options, Pick, Profile, Progress, generator_named,
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::Jobs;
use crate::interrupt;
use crate::output::shell_word;

#[derive(clap::Args)]
#[command(next_help_heading = "Generators")]
pub(crate) struct Generators {
    /// Repeat the run with this seed; without one or CARETCHECK_SEED, a seed is chosen and printed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The major mode or filetype, and the language of the texts, such as lisp or python; may be repeated
    #[arg(long, value_name = "NAME", value_parser = caretcheck_format::language_name)]
    language: Vec<String>,
    /// A file of yours to cut sample buffers from; may be repeated
    #[arg(long, value_name = "FILE")]
    text: Vec<PathBuf>,
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = generator_named, help = generator_help())]
    generator: Vec<&'static str>,
    /// A weighted BNF grammar of sample buffers; may be repeated
    #[arg(long, value_name = "FILE")]
    grammar: Vec<PathBuf>,
    /// How deeply a grammar's rules may nest
    #[arg(long, value_name = "N", default_value_t = Material::default().depth)]
    depth: u32,
    /// The characters of the tiny buffers, with \n and \t as in a test
    #[arg(long, value_name = "CHARS", value_parser = alphabet, allow_hyphen_values = true)]
    alphabet: Option<String>,
    /// The kind of user that sequences imitate: writer, programmer, reader, or weights such as 'kill*=5,yank=2'
    #[arg(long)]
    profile: Option<Profile>,
    /// Which cases to keep: the smallest of the most different behaviours, or the first that were drawn
    #[arg(long, default_value = "diverse", value_parser = ["diverse", "random"])]
    pick: String,
    #[command(flatten)]
    jobs: Jobs,
}

fn generator_help() -> String {
    let names: Vec<&str> = GENERATORS.iter().map(|generator| generator.name).collect();
    format!("Use only these: {}", names.join(", "))
}

fn alphabet(written: &str) -> Result<String, String> {
    caretcheck_format::parse_string(&format!("\"{written}\""))
}

impl Generators {
    /// From here on, Ctrl-C ends the search and keeps what it found.
    pub(crate) fn options(&self, spec: &TargetSpec) -> Result<Options, Error> {
        let texts = if self.text.is_empty() { spec.texts() } else { self.text.clone() };
        let languages =
            if self.language.is_empty() { spec.languages()? } else { self.language.clone() };
        let material = Material {
            languages: languages.iter().map(|name| Language::named(name)).collect(),
            generators: self.generator.clone(),
            texts: texts.iter().map(|path| sample_text(path)).collect::<Result<_, _>>()?,
            grammars: self.grammar.iter().map(|path| grammar(path)).collect::<Result<_, _>>()?,
            depth: self.depth,
            alphabet: self.alphabet.clone().unwrap_or_default(),
            profile: self.profile.clone().unwrap_or_default(),
        };
        let pick = if self.pick == "random" { Pick::Random } else { Pick::Diverse };
        Ok(Options {
            material,
            pick,
            jobs: self.jobs.get(),
            stop: interrupt::stop_flag(),
            abort: interrupt::abort_flag(),
            ..Options::new(self.seed.map_or_else(default_seed, Ok)?)
        })
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        [&self.text[..], &self.grammar].concat()
    }

    /// What to type to choose these languages again, each after a space.
    pub(crate) fn language_words(&self) -> String {
        self.language.iter().flat_map(|name| [" --language ".into(), shell_word(name)]).collect()
    }

    pub(crate) fn has_seed(&self) -> bool {
        self.seed.is_some()
    }
}

fn default_seed() -> Result<u64, Error> {
    let set = std::env::var_os("CARETCHECK_SEED").filter(|written| !written.is_empty());
    let Some(written) = set else { return Ok(fresh_seed()) };
    let written = written.to_string_lossy();
    let refused =
        |_| Error::new(format!("CARETCHECK_SEED is `{written}`, and a seed is a number such as 1"));
    written.parse().map_err(refused)
}

/// Short enough to type again.
fn fresh_seed() -> u64 {
    caretcheck_core::stable_hash(&format!("{:?} {}", SystemTime::now(), std::process::id()))
        % 1_000_000
}

fn sample_text(path: &Path) -> Result<String, Error> {
    match files::read_text(path)? {
        (text, _) if text.is_empty() => Err(Error::new(format!(
            "{} is empty, so no samples can be cut from it",
            path.display()
        ))),
        (text, _) => Ok(text),
    }
}

fn grammar(path: &Path) -> Result<Grammar, Error> {
    let (source, _) = files::read_text(path)?;
    Grammar::parse(&source).map_err(|error| Error::in_file(path, &source, &[error]))
}

/// Drawn on standard error when that is a terminal, and gone when dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = ProgressBar::new_spinner().with_style(style).with_message("starting");
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self(bar)
    }

    pub(crate) fn say_above(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    pub(crate) fn clear(&self) {
        self.0.finish_and_clear();
    }

    pub(crate) fn say(&self, message: String) {
        self.0.set_message(message);
    }

    pub(crate) fn show(&self, progress: &Progress) {
        let planned = progress.planned.map(|planned| format!(" of {planned}")).unwrap_or_default();
        let Progress { done, findings, command, .. } = progress;
        let command = chars::visible(command);
        self.say(if progress.shrinking {
            format!("shrinking: {done}{planned} commands done, {findings} found, {command}")
        } else {
            format!("{done}{planned} cases, {findings} found, {command}")
        });
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}
