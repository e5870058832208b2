//! One request, before a provider gives it its own form.

use caretcheck_core::stable_hash;
use serde_json::{Map, Value, json};

use crate::tokens::estimate;

#[derive(Debug, Clone)]
pub(crate) struct Prompt {
    /// What many requests begin with, so that a provider can cache it.
    pub shared: String,
    pub body: String,
    pub schema: Value,
    /// About how many tokens a reply takes, thinking aside.
    pub likely_reply: u64,
}

impl Prompt {
    /// The request as one text that is complete in itself.
    pub(crate) fn document(&self) -> String {
        // Each task ends in an example with every field, which says in fewer tokens what a schema would.
        format!(
            "{}\n{}\nReply with only JSON, in the form of the example.\n",
            self.shared, self.body
        )
    }

    pub(crate) fn id(&self) -> String {
        digest(&self.document())
    }

    pub(crate) fn tokens(&self) -> u64 {
        estimate(&self.document())
    }
}

pub(crate) fn digest(text: &str) -> String {
    format!("{:016x}", stable_hash(text))
}

/// The JSON object of a reply. Programs and local models often put prose or a fence around it.
pub(crate) fn parse_reply(reply: &str) -> Result<Value, String> {
    let reply = reply.trim_start_matches('\u{feff}').trim_start();
    let thought = reply.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
    let reply = thought.map_or(reply, |(_, answer)| answer);
    let fenced = reply.split_once("```json").filter(|_| !reply.starts_with('{'));
    let reply = fenced.map_or(reply, |(_, inside)| inside);
    let json =
        reply.find('{').zip(reply.rfind('}')).and_then(|(start, end)| reply.get(start..=end));
    serde_json::from_str(json.ok_or("the reply holds no JSON object")?)
        .map_err(|error| format!("the reply is not valid JSON: {error}"))
}

/// The items of a list in a reply; none when it is missing.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The one verdict that a reply gives on a question.
pub(crate) fn only<T>(mut verdicts: impl Iterator<Item = T>) -> Result<T, String> {
    match (verdicts.next(), verdicts.next()) {
        (Some(verdict), None) => Ok(verdict),
        (None, _) => Err("the reply leaves out a verdict".into()),
        _ => Err("the reply gives two verdicts on one question".into()),
    }
}

/// Schemas in the subset that every provider enforces: all fields required, no others, no bounds.
pub(crate) mod schema {
    use super::{Map, Value, json};

    pub(crate) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
        let required = fields.each_ref().map(|(name, _)| *name).to_vec();
        let properties: Map<_, _> =
            fields.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
        json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    }

    pub(crate) fn list(items: Value) -> Value {
        json!({ "type": "array", "items": items })
    }

    pub(crate) fn one_of(words: &[&str]) -> Value {
        json!({ "type": "string", "enum": words })
    }

    pub(crate) fn string() -> Value {
        json!({ "type": "string" })
    }

    pub(crate) fn integer() -> Value {
        json!({ "type": "integer" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_found_in_wrapping_but_never_in_pieces() {
        let whole = Ok(json!({ "a": [1] }));
        for reply in [
            "\u{feff}{\"a\":[1]}",
            "Here {it} is:\n```json\n{\"a\":[1]}\n```",
            "<think>{\"a\":[2]}?</think>{\"a\":[1]}",
        ] {
            assert_eq!(parse_reply(reply), whole, "{reply}");
        }
        for reply in ["", "}{", "{\"b\":{\"a\":[1]}", "{\"a\":[1]} {\"a\":[2]}"] {
            assert!(parse_reply(reply).is_err(), "{reply}");
        }
    }
}
