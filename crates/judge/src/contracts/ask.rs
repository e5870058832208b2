//! Asks for contracts. The judge sees no run, so it cannot write a bug into them.

use caretcheck_audit::Contract;
use caretcheck_core::{Command, Domain};
use serde::Deserialize;
use serde_json::Value;

use crate::brief::{Brief, introduce};
use crate::judge::Questions;
use crate::prompt::Prompt;
use crate::prompt::schema::{integer, list, object, string};

const TASK: &str = include_str!("../prompts/contracts.md");
/// More are not run.
const MOST: usize = 4;
const FEWEST_WORDS: usize = 7;

pub(crate) struct ContractRequest<'a> {
    pub brief: &'a Brief,
    pub command: &'a Command,
}

/// A contract in a reply. One without a number is tried on each command, whose docs it must quote.
#[derive(Deserialize)]
struct Written {
    code: String,
    command: Option<usize>,
    quote: String,
}

impl ContractRequest<'_> {
    /// A docstring of a few words fixes no result that a contract could compute.
    pub(crate) fn is_worth_asking(command: &Command) -> bool {
        command.doc.split_whitespace().count() >= FEWEST_WORDS
    }
}

impl Questions for ContractRequest<'_> {
    type Answer = Vec<Contract>;

    fn topic(&self) -> String {
        self.brief.topic(TASK, self.command)
    }

    fn kind(&self) -> String {
        self.brief.kind(TASK)
    }

    fn keys(&self) -> Vec<String> {
        let domains = self.command.params.iter().filter_map(|param| {
            Some(format!("{}: {}\n", param.name, rhai_type(param.domain.as_ref()?)))
        });
        vec![domains.collect()]
    }

    fn prompt(&self, _: &[usize], number: usize) -> Option<Prompt> {
        Some(Prompt {
            shared: self.brief.shared(TASK),
            body: format!(
                "{}Its number is {number}.\n{}",
                introduce(self.command),
                self.keys().concat()
            ),
            schema: object([(
                "contracts",
                list(object([("code", string()), ("command", integer()), ("quote", string())])),
            )]),
            likely_reply: 350,
        })
    }

    fn read(
        &self,
        _: &[usize],
        number: usize,
        reply: &Value,
    ) -> Vec<Result<Vec<Contract>, String>> {
        let written = Vec::<Written>::deserialize(&reply["contracts"]);
        let written = written.map_err(|error| format!("the reply has no contracts: {error}"));
        let own = |written: Vec<Written>| {
            let own = written.into_iter().filter(|it| it.command.is_none_or(|its| its == number));
            own.map(|Written { code, quote, .. }| Contract { code, quote }).take(MOST).collect()
        };
        vec![written.map(own)]
    }
}

fn rhai_type(domain: &Domain) -> String {
    match domain {
        Domain::Count | Domain::Prefix => "an integer from 1".into(),
        Domain::Size | Domain::Position => "an integer from 0".into(),
        Domain::Word | Domain::Text => "a string".into(),
        Domain::OneOf(_) => format!("one of {domain}"),
        Domain::Range(..) | Domain::Bool | Domain::Char => domain.to_string(),
    }
}
