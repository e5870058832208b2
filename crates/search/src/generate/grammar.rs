//! Texts from weighted BNF grammars.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use caretcheck_core::{Diagnostic, Span, did_you_mean};
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::topics::TextKind;
use super::{Hints, Random, excerpt};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/bnf.pest"]
struct BnfParser;

/// Past this many bytes or expansions a text is finished the shortest way, and past ten times as many, cut off.
const LONG: usize = 1000;
const DEEPEST: u32 = 200;

/// The first rule is the start. Every rule has a way to end.
#[derive(Debug, Clone)]
pub struct Grammar {
    rules: Vec<Vec<Alternative>>,
}

#[derive(Debug, Clone)]
struct Alternative {
    weight: u32,
    parts: Vec<Part>,
    /// How deep its shallowest expansion nests.
    depth: u32,
}

#[derive(Debug, Clone)]
struct Part {
    symbol: Symbol,
    times: std::ops::RangeInclusive<u32>,
}

#[derive(Debug, Clone)]
enum Symbol {
    Text(String),
    Rule(usize),
}

impl Grammar {
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        let parsed = BnfParser::parse(Rule::file, source).map_err(|error| {
            let (InputLocation::Pos(byte) | InputLocation::Span((byte, _))) = error.location;
            let word = source[byte..].split(char::is_whitespace).next().unwrap_or_default();
            Span::of_bytes(source, byte..byte + word.len()).error(
                "a rule looks like `<name> ::= 3 \"text\" <other>* | \"\"`, in straight quotes",
            )
        })?;
        let productions: Vec<Vec<Pair<Rule>>> = parsed
            .filter(|pair| pair.as_rule() == Rule::production)
            .map(|pair| pair.into_inner().collect())
            .collect();
        let mut names = BTreeMap::new();
        for (index, production) in productions.iter().enumerate() {
            if names.insert(production[0].as_str(), index).is_some() {
                return Err(error_at(
                    &production[0],
                    "is defined twice; join its alternatives with `|`",
                ));
            }
        }
        let rule = |production: &Vec<Pair<Rule>>| {
            production[1..].iter().map(|pair| alternative(pair, &names)).collect()
        };
        let mut grammar =
            Self { rules: productions.iter().map(rule).collect::<Result<_, Diagnostic>>()? };
        grammar.measure_depths();
        match (0..productions.len()).find(|rule| grammar.depth_of(*rule) > DEEPEST) {
            Some(endless) => Err(error_at(
                &productions[endless][0],
                "never ends; give it an alternative that does not lead back to it",
            )),
            None => Ok(grammar),
        }
    }

    fn depth_of(&self, rule: usize) -> u32 {
        self.rules[rule].iter().map(|alternative| alternative.depth).min().unwrap_or(u32::MAX)
    }

    fn measure_depths(&mut self) {
        for _ in 0..=DEEPEST.min(self.rules.len() as u32) {
            let depths: Vec<u32> = (0..self.rules.len()).map(|rule| self.depth_of(rule)).collect();
            for alternative in self.rules.iter_mut().flatten() {
                let needed = alternative.parts.iter().map(|part| match part.symbol {
                    Symbol::Rule(rule) if *part.times.start() > 0 => depths[rule].saturating_add(1),
                    _ => 0,
                });
                alternative.depth = needed.max().unwrap_or(0);
            }
        }
    }

    /// One of its texts, as deep as any.
    pub fn sample(&self, seed: u64) -> String {
        self.text(&mut rand::SeedableRng::seed_from_u64(seed), DEEPEST)
    }

    pub(super) fn text(&self, random: &mut Random, depth: u32) -> String {
        let mut text = String::new();
        self.expand(random, 0, depth.min(DEEPEST), &mut text, &mut 0);
        text
    }

    fn expand(
        &self,
        random: &mut Random,
        rule: usize,
        depth: u32,
        text: &mut String,
        expansions: &mut usize,
    ) {
        *expansions += 1;
        let spent = text.len().max(*expansions);
        let depth = if spent > LONG { 0 } else { depth };
        let fitting = depth.max(self.depth_of(rule));
        let chosen = self.rules[rule].choose_weighted(random, |choice| {
            if choice.depth <= fitting { choice.weight } else { 0 }
        });
        for part in
            chosen.iter().filter(|_| spent < 10 * LONG).flat_map(|alternative| &alternative.parts)
        {
            for _ in 0..if depth == 0 {
                *part.times.start()
            } else {
                random.random_range(part.times.clone())
            } {
                match &part.symbol {
                    Symbol::Text(literal) => text.push_str(literal),
                    Symbol::Rule(inner) => {
                        self.expand(random, *inner, depth.saturating_sub(1), text, expansions)
                    }
                }
            }
        }
    }
}

fn error_at(token: &Pair<Rule>, fault: &str) -> Diagnostic {
    let bytes = token.as_span().start()..token.as_span().end();
    Span::of_bytes(token.get_input(), bytes).error(format!("`{}` {fault}", token.as_str()))
}

fn alternative(
    pair: &Pair<Rule>,
    names: &BTreeMap<&str, usize>,
) -> Result<Alternative, Diagnostic> {
    let mut alternative = Alternative { weight: 1, parts: Vec::new(), depth: u32::MAX };
    for item in pair.clone().into_inner() {
        let tokens: Vec<Pair<Rule>> = item.clone().into_inner().collect();
        let Some(token) = tokens.first() else {
            alternative.weight = item
                .as_str()
                .parse()
                .ok()
                .filter(|weight| *weight > 0)
                .ok_or_else(|| error_at(&item, "is no weight; one is at least 1"))?;
            continue;
        };
        let symbol = if token.as_rule() == Rule::text {
            Symbol::Text(
                caretcheck_format::parse_string(token.as_str())
                    .map_err(|why| error_at(token, &format!("cannot be read: {why}")))?,
            )
        } else {
            let undefined = || {
                error_at(
                    token,
                    &format!(
                        "is not defined{}",
                        did_you_mean(token.as_str(), names.keys().copied())
                    ),
                )
            };
            Symbol::Rule(*names.get(token.as_str()).ok_or_else(undefined)?)
        };
        let times = match tokens.get(1).map(Pair::as_str) {
            Some("?") => 0..=1,
            Some("*") => 0..=2,
            Some(_) => 1..=3,
            None => 1..=1,
        };
        alternative.parts.push(Part { symbol, times });
    }
    Ok(alternative)
}

static BUILT_IN: LazyLock<Vec<(TextKind, Grammar)>> = LazyLock::new(|| {
    let sources = [
        (TextKind::Prose, include_str!("../../corpus/grammars/prose.bnf")),
        (TextKind::Code, include_str!("../../corpus/grammars/code.bnf")),
        (TextKind::Lisp, include_str!("../../corpus/grammars/lisp.bnf")),
        (TextKind::Markdown, include_str!("../../corpus/grammars/markdown.bnf")),
        (TextKind::Markup, include_str!("../../corpus/grammars/markup.bnf")),
        (TextKind::Data, include_str!("../../corpus/grammars/data.bnf")),
    ];
    sources
        .into_iter()
        .filter_map(|(name, source)| Some((name, Grammar::parse(source).ok()?)))
        .collect()
});

/// From the grammar called `only`, or else more often from those that suit the command.
pub(super) fn built_in_text(
    random: &mut Random,
    only: Option<TextKind>,
    hints: &Hints,
    depth: u32,
) -> String {
    let suits = |name: &TextKind| {
        hints
            .topics()
            .filter(|(topic, mentioned)| *mentioned && topic.grammars.contains(name))
            .count()
    };
    let weight = |(name, _): &(TextKind, Grammar)| {
        only.map_or_else(|| 1 + 3 * suits(name).min(3), |only| usize::from(only == *name))
    };
    let Ok((_, grammar)) = BUILT_IN.choose_weighted(random, weight) else { return String::new() };
    // The shorter of two, since small cases are the ones that get read.
    let text = [(); 2]
        .map(|()| grammar.text(random, depth))
        .into_iter()
        .min_by_key(|text| text.len().abs_diff(14))
        .unwrap_or_default();
    excerpt::window(random, &text, 60).to_owned()
}
