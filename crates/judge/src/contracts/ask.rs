//! Asks for contracts. The judge sees no run, so it cannot write a bug into them.

use caretcheck_audit::Contract;
use caretcheck_core::{Command, Domain};
use serde::Deserialize;
use serde_json::Value;

use crate::brief::{Brief, introduce};
use crate::judge::Questions;
use crate::prompt::Prompt;
use crate::prompt::schema::{list, object, string};

const TASK: &str = include_str!("../prompts/contracts.md");
/// More are not run.
const MOST: usize = 4;

pub(crate) struct ContractRequest<'a> {
    pub brief: &'a Brief,
    pub command: &'a Command,
}

impl Questions for ContractRequest<'_> {
    type Answer = Vec<Contract>;

    fn topic(&self) -> String {
        self.brief.topic(TASK, self.command)
    }

    fn keys(&self) -> Vec<String> {
        let domains = self.command.params.iter().filter_map(|param| {
            Some(format!("{}: {}\n", param.name, rhai_type(param.domain.as_ref()?)))
        });
        vec![domains.collect()]
    }

    fn prompt(&self, _: &[usize]) -> Option<Prompt> {
        Some(Prompt {
            shared: self.brief.shared(TASK),
            body: [introduce(self.command), self.keys().concat()].concat(),
            schema: object([(
                "contracts",
                list(object([("code", string()), ("quote", string())])),
            )]),
            likely_reply: 350,
        })
    }

    fn read(&self, _: &[usize], reply: &Value) -> Vec<Result<Vec<Contract>, String>> {
        let contracts = Vec::<Contract>::deserialize(&reply["contracts"]);
        let contracts = contracts.map_err(|error| format!("the reply has no contracts: {error}"));
        vec![contracts.map(|contracts| contracts.into_iter().take(MOST).collect())]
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
