//! A stand-in for a model. It reads only the prompt, and knows what is right from a correct library.

use caretcheck_core::{Case, Side, State, Step, Target};
use caretcheck_format::{Notation, marked_text, parse_state};
use caretcheck_script::{LibrarySpec, RhaiTarget};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Model {
    /// The source of the correct library.
    pub truth: String,
    /// What it answers when asked for contracts.
    pub contracts: Value,
}

pub(crate) fn asks_for_verdicts(prompt: &str) -> bool {
    prompt.contains("\n## Cases\n")
}

pub(crate) fn asks_again(prompt: &str) -> bool {
    prompt.contains("\n## Claims")
}

/// What a prompt says of each of its commands, from the name on.
pub(crate) fn commands(prompt: &str) -> Vec<&str> {
    prompt.split("## Command\n").skip(1).collect()
}

/// The numbered lines of a prompt, without their numbers.
pub(crate) fn questions(prompt: &str) -> Vec<(u64, &str)> {
    let numbered = prompt.lines().filter_map(|line| line.split_once(". "));
    numbered.filter_map(|(number, rest)| Some((number.parse().ok()?, rest))).collect()
}

/// The reply of a judge that reads nothing.
pub(crate) fn nod(prompt: &str) -> Value {
    let numbers: Vec<u64> = questions(prompt).iter().map(|(number, _)| *number).collect();
    let claims =
        numbers.iter().map(|claim| json!({ "because": "", "claim": claim, "verdict": "true" }));
    json!({ "faults": [], "gaps": [], "ok": numbers, "contracts": [], "claims": claims.collect::<Vec<_>>() })
}

impl Model {
    pub(crate) fn new(truth: &str) -> Self {
        Self { truth: truth.to_owned(), contracts: json!([]) }
    }

    pub(crate) fn answer(&self, prompt: &str) -> Value {
        if !asks_for_verdicts(prompt) && !asks_again(prompt) {
            return json!({ "contracts": self.contracts });
        }
        let library = LibrarySpec { files: Vec::new(), preludes: vec![self.truth.clone()] };
        let (mut ok, mut faults, mut claims) = (Vec::new(), Vec::new(), Vec::new());
        for section in commands(prompt) {
            let mut reader = Reader::new(section, RhaiTarget::open(&library).unwrap());
            let mut wrong = Vec::new();
            for (number, line) in questions(section) {
                let expected = reader.objection(line.trim_start_matches("From "));
                let holds = (expected.is_some() == line.contains("must NOT be")).to_string();
                claims.push(json!({ "because": "so", "claim": number, "verdict": holds }));
                match expected {
                    None => ok.push(number),
                    Some(expected) => {
                        wrong.push(json!({ "case": number, "expected": expected, "with": [] }))
                    }
                }
            }
            let quote = reader.doc.split_inclusive('.').next();
            faults.push(json!({ "because": "It does not.", "cases": wrong, "quote": quote, "verdict": "contradicts" }));
        }
        if asks_again(prompt) {
            return json!({ "claims": claims });
        }
        json!({ "faults": faults, "gaps": [], "ok": ok })
    }
}

struct Reader {
    truth: RhaiTarget,
    name: String,
    doc: String,
    notation: Notation,
}

/// The JSON value that `text` starts with, and the rest.
fn take(text: &str) -> (caretcheck_core::Value, &str) {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    (values.next().unwrap().unwrap(), text[values.byte_offset()..].trim_start())
}

fn string_after(prompt: &str, label: &str) -> String {
    take(prompt.split_once(label).unwrap().1).0.as_text().unwrap().to_owned()
}

impl Reader {
    fn new(prompt: &str, truth: RhaiTarget) -> Self {
        let legend = prompt.lines().find(|line| line.contains(" is the caret, ")).unwrap();
        let marks: Vec<char> = legend.chars().filter(|c| *c == '|' || !c.is_ascii()).collect();
        let named = [("caret", 0), ("extra", 1), ("open", 2), ("close", 4)];
        let markers = named.map(|(name, at)| (name.to_owned(), marks[at].to_string()));
        Self {
            truth,
            name: string_after(prompt, "").split('(').next().unwrap().to_owned(),
            doc: string_after(prompt, "\nDocstring: "),
            notation: Notation::default().with_markers(&markers).unwrap(),
        }
    }

    fn state<'a>(&self, text: &'a str) -> (State, &'a str) {
        let (marked, rest) = take(text);
        (
            parse_state(&marked.as_text().unwrap().replace('\\', "\\\\"), &self.notation).unwrap(),
            rest,
        )
    }

    /// The right result, if the line shows another.
    fn objection(&mut self, mut line: &str) -> Option<String> {
        let (mut args, mut side) = (Vec::new(), Side::default());
        while !line.starts_with('"') {
            let (arg, rest) = take(line.split_once('=').unwrap().1);
            args.push(arg);
            line = rest;
        }
        let (before, mut line) = self.state(line);
        while let Some((key, rest)) =
            line.strip_prefix("with ").and_then(|rest| rest.split_once('='))
        {
            let (value, rest) = take(rest);
            side.set(key, value);
            line = rest;
        }
        let result = line.split_once(" be: ").or(line.split_once("→ ")).unwrap().1;
        let refusal = result.strip_prefix("REFUSES ").map(|rest| &take(rest).1[2..]);
        let result = refusal.unwrap_or(result);
        let after =
            if result.starts_with("unchanged") { before.clone() } else { self.state(result).0 };

        let case = Case::new(before.with_side(side), vec![Step::run(self.name.as_str(), args)]);
        let right = self.truth.run(&[case]).unwrap().remove(0).unwrap().outcomes.remove(0);
        let state = right.state().unwrap();
        match (right.is_signal(), refusal.is_some()) {
            (true, false) => Some("REFUSES".into()),
            (should, does) if should == does && state.same_text_and_selections(&after) => None,
            _ => Some(marked_text(state, &self.notation).replace("\\\\", "\\")),
        }
    }
}
