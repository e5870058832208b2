use std::fmt;

use crate::{Error, Value};

/// The values that a parameter is generated from, as written after `@param NAME`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Domain {
    /// From 1 up: one, a few, and more than there are objects.
    Count,
    /// Emacs's prefix argument: a count, or zero, a negative number or a plain `"C-u"`.
    Prefix,
    /// Any `usize`, the extremes included.
    Size,
    /// Both ends included.
    Range(i128, i128),
    /// A position in the buffer.
    Position,
    Bool,
    Char,
    Word,
    Text,
    OneOf(Vec<Value>),
}

const NAMED: [(&str, Domain); 8] = [
    ("count", Domain::Count),
    ("prefix", Domain::Prefix),
    ("size", Domain::Size),
    ("position", Domain::Position),
    ("bool", Domain::Bool),
    ("char", Domain::Char),
    ("word", Domain::Word),
    ("text", Domain::Text),
];

impl Domain {
    /// Every way to write a domain, for messages.
    pub const FORMS: &str = r#"1..=5, count, size, position, bool, char, word, text or ["a", "b"]"#;

    /// Reads the domain that `written` starts with. Words after it describe the parameter.
    pub fn parse(written: &str) -> Result<Self, Error> {
        let first = written.split_whitespace().next().unwrap_or_default();
        let domain = match NAMED.iter().find(|(name, _)| *name == first) {
            Some((_, domain)) => Some(domain.clone()),
            None if first.starts_with('[') => parse_list(written),
            None => parse_range(first),
        };
        domain.ok_or_else(|| {
            Error::new(format!("`{written}` names no values; write one of {}", Self::FORMS))
        })
    }
}

fn parse_range(written: &str) -> Option<Domain> {
    let number = |digits: &str| digits.parse::<i64>().ok().map(i128::from);
    let (low, high) = written.split_once("..")?;
    let high = match high.strip_prefix('=') {
        Some(included) => number(included)?,
        None => number(high)? - 1,
    };
    number(low).filter(|low| *low <= high).map(|low| Domain::Range(low, high))
}

fn parse_list(written: &str) -> Option<Domain> {
    let mut items = serde_json::Deserializer::from_str(written).into_iter::<Vec<Value>>();
    items.next()?.ok().filter(|values| !values.is_empty()).map(Domain::OneOf)
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(low, high) => write!(f, "{low}..={high}"),
            Self::OneOf(values) => Value::List(values.clone()).fmt(f),
            named => {
                f.write_str(NAMED.iter().find(|(_, d)| d == named).map_or("", |(name, _)| name))
            }
        }
    }
}
