//! The ways to reach a judge. Each turns a prompt into the text of a reply, or says why not.

mod anthropic;
mod folder;
mod http;
mod openai;
mod program;

use std::path::PathBuf;

use caretcheck_core::Error;
use serde_json::Value;

use self::folder::Folder;
use self::http::Endpoint;
use self::program::Program;
use crate::Usage;
use crate::prompt::Prompt;
use crate::tokens::estimate;
use crate::{JudgeSpec, Options};

/// No reply is this long, and endless output must not use up our memory.
const LONGEST_REPLY: usize = 8 << 20;

pub(crate) enum Provider {
    Http(Endpoint),
    Program(Program),
    Folder(Folder),
}

pub(crate) struct Reply {
    /// An error when the reply was cut short or refused. It has cost tokens all the same.
    pub text: Result<String, String>,
    pub usage: Usage,
}

impl Reply {
    fn estimated(prompt: &Prompt, text: String) -> Self {
        Self { usage: Usage::guessed(prompt.tokens(), estimate(&text)), text: Ok(text) }
    }
}

pub(crate) enum NoReply {
    /// This prompt file waits for its reply.
    Waiting(PathBuf),
    /// This request failed; others may not.
    Failed(String),
    /// It failed, though the server says that it did not, and may have charged these tokens.
    Empty(String, Option<Usage>),
    /// Nothing more can be asked for now, as when a quota is spent.
    Exhausted(String),
    /// The judge is named or set up wrongly.
    Broken(Error),
}

impl Provider {
    pub(crate) fn open(spec: &JudgeSpec, options: &Options) -> Result<Self, Error> {
        match spec {
            JudgeSpec::Anthropic(model) => {
                Endpoint::open(&anthropic::API, model, options).map(Self::Http)
            }
            JudgeSpec::OpenAi(model) => {
                Endpoint::open(&openai::API, model, options).map(Self::Http)
            }
            JudgeSpec::Offline => Err(Error::new(
                "this needs a judge: anthropic:MODEL, openai:MODEL, cmd:PROGRAM or dir:PATH",
            )),
            _ if options.base_url.is_some() => {
                Err(Error::new("--base-url goes only with an `anthropic:` or `openai:` judge"))
            }
            JudgeSpec::Program(argv) => Program::new(argv, options.timeout).map(Self::Program),
            JudgeSpec::Folder(path) => Ok(Self::Folder(Folder::new(path))),
        }
    }

    /// Saved answers are used only by a judge with the same identity.
    pub(crate) fn identity(&self) -> String {
        match self {
            Self::Http(endpoint) => endpoint.identity(),
            Self::Program(program) => program.identity(),
            Self::Folder(folder) => folder.identity(),
        }
    }

    /// What the user should know of the answers to prompts that, with a reply, take this many tokens.
    pub(crate) fn warning(&self, tokens: u64) -> Option<String> {
        if let Self::Http(endpoint) = self { endpoint.warning(tokens) } else { None }
    }

    pub(crate) fn folder(&self) -> Option<&Folder> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }

    pub(crate) async fn send(&self, prompt: &Prompt, longest: u64) -> Result<Reply, NoReply> {
        match self {
            Self::Http(endpoint) => endpoint.send(prompt, longest).await,
            Self::Program(program) => program.send(prompt).await,
            Self::Folder(folder) => folder.send(prompt),
        }
    }
}

/// The message of a document such as `{"error": {"message": "overloaded"}}`.
fn error_message(document: &Value) -> Option<String> {
    let error = document.get("error").filter(|error| !error.is_null())?;
    let message = error["message"].as_str().or(error.as_str());
    Some(excerpt(&message.map_or_else(|| error.to_string(), String::from)))
}

/// Why `text` is no attempt at an answer to `prompt`: it is blank, or just an error.
fn why_no_answer(prompt: &Prompt, text: &str) -> Option<String> {
    if text.trim().is_empty() {
        return Some("the reply is empty".into());
    }
    let document: Value = serde_json::from_str(text).ok()?;
    let is_asked_for = |field: &String| prompt.schema["properties"].get(field).is_some();
    if document.as_object()?.keys().any(is_asked_for) { None } else { error_message(&document) }
}

/// The value of an environment variable, unless it is blank.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// `text` without any provider's key, since servers and programs echo keys in their errors.
fn without_keys(text: &str) -> String {
    let names = anthropic::API.keys.iter().chain(openai::API.keys);
    // Local servers take a placeholder such as `x`, which is no secret and is part of other words.
    let keys = names.filter_map(|name| variable(name)).filter(|key| key.len() >= 8);
    keys.fold(text.to_owned(), |text, key| text.replace(&key, "[key]"))
}

/// Another program's words, fit for one line of a report.
fn excerpt(text: &str) -> String {
    let line = without_keys(text).split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().take(300).collect()
}
