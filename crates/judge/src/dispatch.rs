//! Sends prompts: a few at a time, within the budget, and not on and on to a judge that fails.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use caretcheck_core::Error;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use crate::prompt::Prompt;
use crate::provider::{NoReply, Provider, Reply};
use crate::tokens::{Budget, Grant};
use crate::{Options, Usage};

/// After this many requests in a row have failed, retries and all, no more are sent.
const FAILURES_IN_A_ROW: u32 = 3;
pub(crate) const INTERRUPTED: &str = "the run was interrupted";
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);

/// Why a question has no answer.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unjudged {
    /// Its prompt file has no reply yet.
    Waiting,
    /// It was not sent, or no reply came.
    NoReply(String),
    /// A reply came, with no usable answer to it.
    BadReply(String),
}

impl Unjudged {
    pub fn reason(&self) -> &str {
        match self {
            Self::Waiting => "the prompt waits for its reply",
            Self::NoReply(why) | Self::BadReply(why) => why,
        }
    }
}

/// What a run has asked so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    /// Of the replies that came in this run.
    pub used: Usage,
    /// How many answers were saved ones.
    pub saved_answers: usize,
    /// Prompt files without a reply.
    pub waiting: BTreeSet<PathBuf>,
    /// What a dry run would have sent.
    pub planned: Usage,
    /// What it would have gone on to send if every command had a suspect.
    pub foreseen: Usage,
    /// The most tokens that a prompt and a likely reply take together.
    pub longest: u64,
    /// Why the run stopped asking.
    pub stopped: Option<String>,
}

pub(crate) struct Dispatch {
    pub options: Options,
    pub tally: Tally,
    budget: Budget,
    failures: u32,
    has_replied: bool,
    interrupted: Arc<AtomicBool>,
}

impl Dispatch {
    pub(crate) fn new(options: Options, interrupted: Arc<AtomicBool>) -> Self {
        let budget = Budget::new(options.max_tokens_total);
        Self {
            options,
            tally: Tally::default(),
            budget,
            failures: 0,
            has_replied: false,
            interrupted,
        }
    }

    /// Calls `arrived` once for each prompt, with its index, as soon as its fate is known.
    pub(crate) async fn send(
        &mut self,
        provider: &Provider,
        prompts: &[&Prompt],
        mut arrived: impl FnMut(usize, Result<Reply, Unjudged>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut unsettled: BTreeSet<usize> = (0..prompts.len()).collect();
        let mut queue = prompts.iter().enumerate().peekable();
        let mut flying = FuturesUnordered::new();
        while !self.is_interrupted() {
            while flying.len() < self.width()
                && let Some(&(index, prompt)) = queue.peek()
                && let Some(longest) = self.admit(prompt)
            {
                queue.next();
                flying.push(async move { (index, longest, provider.send(prompt, longest).await) });
            }
            let Ok(landed) = tokio::time::timeout(INTERRUPT_CHECK, flying.next()).await else {
                continue;
            };
            let Some((index, longest, result)) = landed else { break };
            unsettled.remove(&index);
            arrived(index, self.settle(prompts[index], longest, result)?)?;
        }
        let why = Unjudged::NoReply(self.tally.stopped.clone().unwrap_or_default());
        unsettled.into_iter().try_for_each(|index| arrived(index, Err(why.clone())))
    }

    pub(crate) fn is_interrupted(&mut self) -> bool {
        let interrupted = self.interrupted.load(Ordering::Relaxed);
        if interrupted {
            self.tally.stopped = Some(INTERRUPTED.into());
        }
        interrupted
    }

    /// The first request goes alone: it fills the provider's prompt cache, and tries the key.
    fn width(&self) -> usize {
        if self.has_replied { self.options.concurrency } else { 1 }
    }

    /// The longest reply to allow, if this prompt may be sent now.
    fn admit(&mut self, prompt: &Prompt) -> Option<u64> {
        if self.tally.stopped.is_some() {
            return None;
        }
        match self.budget.hold(prompt.tokens(), prompt.likely_reply, self.options.max_reply_tokens)
        {
            Grant::Reply(longest) => return Some(longest),
            Grant::Later => {}
            Grant::Spent => {
                self.tally.stopped = Some("the budget of --max-tokens-total is spent".into());
            }
        }
        None
    }

    fn settle(
        &mut self,
        prompt: &Prompt,
        longest: u64,
        result: Result<Reply, NoReply>,
    ) -> Result<Result<Reply, Unjudged>, Error> {
        let used = match &result {
            Ok(reply) => reply.usage.tokens(),
            Err(NoReply::Waiting(_)) => prompt.tokens() + prompt.likely_reply,
            Err(NoReply::Empty(_, Some(usage))) => {
                self.tally.used += *usage;
                usage.tokens()
            }
            Err(_) => 0,
        };
        self.budget.settle(prompt.tokens() + longest, used);
        Ok(match result {
            Ok(reply) => {
                (self.failures, self.has_replied) = (0, true);
                self.tally.used += reply.usage;
                Ok(reply)
            }
            Err(NoReply::Waiting(file)) => {
                self.tally.waiting.insert(file);
                Err(Unjudged::Waiting)
            }
            Err(NoReply::Failed(why) | NoReply::Empty(why, _)) => {
                self.failures += 1;
                if self.failures == FAILURES_IN_A_ROW {
                    self.tally.stopped =
                        Some(format!("{FAILURES_IN_A_ROW} requests in a row failed"));
                }
                Err(Unjudged::NoReply(why))
            }
            Err(NoReply::Exhausted(why)) => {
                self.tally.stopped = Some(why.clone());
                Err(Unjudged::NoReply(why))
            }
            Err(NoReply::Broken(error)) => return Err(error),
        })
    }
}
