//! Asks only the questions that have no saved answer, and saves each answer as it arrives.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use caretcheck_audit::report::{Account, Estimate, Unanswered};
use caretcheck_core::Error;
use caretcheck_runner::files;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::cache::{self, Record};
use crate::dispatch::Dispatch;
use crate::packing::{Parcel, joined, pack, shares};
use crate::prompt::{Prompt, digest, parse_reply};
use crate::provider::{Provider, Reply};
use crate::tokens::estimate;
use crate::{JudgeSpec, Options, Unjudged, Usage};

/// Questions about one command that fit in one request. `open` has the indices of those that are
/// asked, and `first` is the number that the first of them has in the request.
pub(crate) trait Questions {
    type Answer: Serialize + DeserializeOwned;

    /// All that the answers depend on, beside the judge and each one's own question.
    fn topic(&self) -> String;

    /// Questions of one kind have the same preamble and schema, and may share a request.
    fn kind(&self) -> String;

    /// Each question, in a form that depends neither on its place nor on the others.
    fn keys(&self) -> Vec<String>;

    /// None when these are not worth a request.
    fn prompt(&self, open: &[usize], first: usize) -> Option<Prompt>;

    /// For each of `open`, its answer or what is wrong with it.
    fn read(
        &self,
        open: &[usize],
        first: usize,
        reply: &Value,
    ) -> Vec<Result<Self::Answer, String>>;
}

pub(crate) struct Answers<A> {
    pub each: Vec<Result<A, Unjudged>>,
    /// Of every reply behind them, whether it came in this run or an earlier one.
    pub cost: Usage,
}

pub struct Judge {
    provider: Provider,
    dispatch: Dispatch,
    runtime: Runtime,
}

/// Some questions, and what is known of their answers.
struct Sheet<'q, Q: Questions> {
    questions: &'q Q,
    topic: String,
    keys: Vec<String>,
    answers: Answers<Q::Answer>,
}

/// One sheet's share of a request.
struct Part {
    sheet: usize,
    open: Vec<usize>,
    first: usize,
    tokens: u64,
}

impl Judge {
    /// Sends nothing yet. Once `interrupted` is set, requests are dropped and no more are sent.
    pub fn open(
        spec: &JudgeSpec,
        options: Options,
        interrupted: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let provider = Provider::open(spec, &options)?;
        if !options.dry_run {
            cache::prepare(&options.cache)?;
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::new(format!("cannot start I/O: {error}")))?;
        Ok(Self { provider, dispatch: Dispatch::new(options, interrupted), runtime })
    }

    /// What has been spent so far. `unjudged` has the number of open questions for each reason.
    pub fn account(&self, unjudged: &BTreeMap<Unjudged, usize>) -> Account {
        let tally = &self.dispatch.tally;
        let reason = |(why, count): (&Unjudged, &usize)| Unanswered {
            reason: why.reason().into(),
            count: *count,
            waiting: *why == Unjudged::Waiting,
        };
        Account {
            usage: tally.used,
            saved_answers: tally.saved_answers,
            unjudged: unjudged.values().sum(),
            unjudged_reasons: unjudged.iter().map(reason).collect(),
            waiting: tally.waiting.iter().map(|file| file.display().to_string()).collect(),
            warning: self.provider.warning(tally.longest),
            stopped: tally.stopped.clone(),
            estimate: self
                .options()
                .dry_run
                .then_some(Estimate { next: tally.planned, later: tally.foreseen }),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.dispatch.options
    }

    /// Whether its prompts wait for replies that a later run reads.
    pub(crate) fn works_in_rounds(&self) -> bool {
        self.provider.folder().is_some()
    }

    pub(crate) fn is_interrupted(&mut self) -> bool {
        self.dispatch.is_interrupted()
    }

    pub(crate) fn foresee(&mut self, later: Usage) {
        self.dispatch.tally.foreseen += later;
    }

    pub(crate) fn ask<Q: Questions>(
        &mut self,
        all: &[Q],
    ) -> Result<Vec<Answers<Q::Answer>>, Error> {
        let mut sheets: Vec<_> = all.iter().map(|questions| self.recall(questions)).collect();
        let parcels: Vec<_> = sheets.iter().map(Sheet::parcel).collect();
        let mut due = pack(&parcels, self.options().commands_per_request);
        while !due.is_empty() {
            let advanced = self.ask_once(&mut sheets, &due)?;
            // A prompt file costs nothing, so what a reply left out gets its own at once.
            due = if self.works_in_rounds() { advanced } else { Vec::new() };
        }
        Ok(sheets.into_iter().map(|sheet| sheet.answers).collect())
    }

    fn recall<'q, Q: Questions>(&mut self, questions: &'q Q) -> Sheet<'q, Q> {
        let topic = digest(&format!("{}\n{}", self.provider.identity(), questions.topic()));
        let keys: Vec<String> = questions.keys().iter().map(|key| digest(key)).collect();
        let mut records = cache::load(&self.options().cache, &topic);
        records.retain(|record| !self.options().fresh && self.still_stands(record));
        let mut costs = BTreeMap::new();
        let each = keys.iter().map(|key| {
            let saved = records.iter().rev().find_map(|record| {
                let answer = serde_json::from_value(record.answers.get(key)?.clone()).ok()?;
                costs.insert(&record.prompt, record.usage);
                Some(answer)
            });
            saved.ok_or_else(|| Unjudged::NoReply("it was not asked".into()))
        });
        let mut answers = Answers { each: each.collect(), cost: Usage::default() };
        costs.into_values().for_each(|usage| answers.cost += usage);
        self.dispatch.tally.saved_answers += answers.each.iter().flatten().count();
        Sheet { questions, topic, keys, answers }
    }

    /// A reply file that is edited or removed takes its saved answers with it.
    fn still_stands(&self, record: &Record) -> bool {
        self.provider.folder().is_none_or(|folder| {
            let reply = files::read_text(&folder.reply_file(&record.prompt));
            reply.is_ok_and(|(text, _)| digest(&text) == record.reply)
        })
    }

    /// One request for each pack of sheets that is due. Returns those that got new answers.
    fn ask_once<Q: Questions>(
        &mut self,
        sheets: &mut [Sheet<Q>],
        due: &[Vec<usize>],
    ) -> Result<Vec<Vec<usize>>, Error> {
        let requests: Vec<_> =
            due.iter().filter_map(|pack| Some((pack, request(sheets, pack)?))).collect();
        let prompts: Vec<&Prompt> = requests.iter().map(|(_, (_, prompt))| prompt).collect();
        let lengths = prompts.iter().map(|prompt| prompt.tokens() + prompt.likely_reply);
        self.dispatch.tally.longest = lengths.fold(self.dispatch.tally.longest, u64::max);
        let mut advanced = Vec::new();
        if self.options().dry_run {
            for prompt in prompts {
                self.dispatch.tally.planned += Usage::guessed(prompt.tokens(), prompt.likely_reply);
            }
            return Ok(advanced);
        }
        let (provider, cache) = (&self.provider, self.options().cache.clone());
        let arrived = |index: usize, result: Result<Reply, Unjudged>| {
            let (pack, (parts, prompt)) = &requests[index];
            let reply = match result {
                Ok(reply) => reply,
                Err(why) => {
                    for Part { sheet, open, .. } in parts {
                        let each = &mut sheets[*sheet].answers.each;
                        open.iter().for_each(|open| each[*open] = Err(why.clone()));
                    }
                    return Ok(());
                }
            };
            let file = provider.folder().map(|folder| folder.reply_file(&prompt.id()));
            let place = file.map(|file| format!("{}: ", file.display())).unwrap_or_default();
            let weights: Vec<u64> = parts.iter().map(|part| part.tokens).collect();
            let mut has_answers = false;
            for (part, usage) in parts.iter().zip(shares(reply.usage, &weights)) {
                let (sheet, share) =
                    (&mut sheets[part.sheet], Reply { text: reply.text.clone(), usage });
                let record = sheet.fill(part, prompt, &share, &place);
                if !record.answers.is_empty() {
                    has_answers = true;
                    cache::save(&cache, &sheet.topic, &record)?;
                }
            }
            advanced.extend(has_answers.then(|| pack.to_vec()));
            Ok(())
        };
        self.runtime.block_on(self.dispatch.send(provider, &prompts, arrived))?;
        Ok(advanced)
    }
}

/// The open questions of a pack as one prompt, numbered straight through.
fn request<Q: Questions>(sheets: &[Sheet<Q>], pack: &[usize]) -> Option<(Vec<Part>, Prompt)> {
    let (mut parts, mut prompts, mut first) = (Vec::new(), Vec::new(), 1);
    for &sheet in pack {
        let each = &sheets[sheet].answers.each;
        let open: Vec<usize> = (0..each.len()).filter(|index| each[*index].is_err()).collect();
        if !open.is_empty()
            && let Some(prompt) = sheets[sheet].questions.prompt(&open, first)
        {
            let next = first + open.len();
            parts.push(Part { sheet, open, first, tokens: estimate(&prompt.body) });
            prompts.push(prompt);
            first = next;
        }
    }
    Some((parts, joined(prompts)?))
}

impl<Q: Questions> Sheet<'_, Q> {
    fn parcel(&self) -> Parcel<'_> {
        let all: Vec<usize> = (0..self.keys.len()).collect();
        let prompt = if all.is_empty() { None } else { self.questions.prompt(&all, 1) };
        let tokens = prompt.map_or(0, |prompt| estimate(&prompt.body));
        Parcel { kind: self.questions.kind(), topic: &self.topic, tokens }
    }

    /// Takes the answers from a reply. `place` goes in front of what is wrong with it.
    fn fill(&mut self, part: &Part, prompt: &Prompt, reply: &Reply, place: &str) -> Record {
        let open = &part.open;
        let mut record = Record {
            prompt: prompt.id(),
            reply: digest(reply.text.as_deref().unwrap_or_default()),
            usage: reply.usage,
            answers: BTreeMap::new(),
        };
        let read = match reply.text.clone().and_then(|text| parse_reply(&text)) {
            Ok(json) => self.questions.read(open, part.first, &json),
            Err(why) => open.iter().map(|_| Err(why.clone())).collect(),
        };
        for (index, answer) in open.iter().zip(read) {
            let json = answer.as_ref().ok().and_then(|answer| serde_json::to_value(answer).ok());
            record.answers.extend(json.map(|json| (self.keys[*index].clone(), json)));
            self.answers.each[*index] =
                answer.map_err(|why| Unjudged::BadReply(format!("{place}{why}")));
        }
        self.answers.cost += reply.usage;
        record
    }
}
