//! Which judge is meant, and the limits on asking it, as plain data.

use std::path::PathBuf;
use std::time::Duration;

use caretcheck_core::did_you_mean;

/// A judge as written after `--judge`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JudgeSpec {
    Offline,
    Anthropic(String),
    OpenAi(String),
    Program(Vec<String>),
    Folder(PathBuf),
}

impl JudgeSpec {
    pub const FORMS: &str = "offline, anthropic:MODEL, openai:MODEL, cmd:PROGRAM or dir:PATH";

    pub fn parse(written: &str) -> Result<Self, String> {
        let (kind, rest) = written.split_once(':').unwrap_or((written, ""));
        let needs = |what| match rest.trim() {
            "" => Err(format!("write `{kind}:{what}`")),
            rest => Ok(rest.to_owned()),
        };
        match kind {
            "offline" if rest.is_empty() => Ok(Self::Offline),
            "anthropic" => needs("MODEL").map(Self::Anthropic),
            "openai" => needs("MODEL").map(Self::OpenAi),
            "dir" => needs("PATH").map(|path| Self::Folder(path.into())),
            "cmd" => shlex::split(&needs("PROGRAM")?)
                .filter(|argv| !argv.is_empty())
                .map(Self::Program)
                .ok_or_else(|| "the program's quotes do not match".into()),
            _ => {
                let hint = did_you_mean(kind, ["offline", "anthropic", "openai", "cmd", "dir"]);
                Err(format!("a judge is {}{hint}", Self::FORMS))
            }
        }
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    pub base_url: Option<String>,
    /// The folder of saved answers.
    pub cache: PathBuf,
    /// Ask again even where an answer is saved.
    pub fresh: bool,
    /// Count what would be asked, and neither send nor write anything.
    pub dry_run: bool,
    pub max_tokens_total: Option<u64>,
    pub max_reply_tokens: u64,
    pub concurrency: usize,
    pub commands_per_request: usize,
    /// For one attempt.
    pub timeout: Duration,
    pub retries: u32,
}
