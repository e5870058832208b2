//! Reads TOML files, and points at their mistakes.

use std::path::Path;

use caretcheck_core::{Error, Span};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use crate::files::read_text;

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    parse(path, &read_text(path)?.0)
}

/// For a file whose text is at hand.
pub fn parse<T: DeserializeOwned>(path: &Path, source: &str) -> Result<T, Error> {
    toml::from_str(source).map_err(|error| {
        let span = Span::of_bytes(source, error.span().unwrap_or_default());
        Error::new(error.message()).at(path, source, span)
    })
}

/// Points `error` at the last of the nested `keys` that the file has. An array's keys are its
/// indices. The file is read again, so that what was read from it need not keep spans.
pub fn at_key(path: &Path, keys: &[&str], error: Error) -> Error {
    let source = read_text(path).map(|(source, _)| source).unwrap_or_default();
    let root = DeValue::Table(DeTable::parse_recoverable(&source).0.into_inner());
    let (mut value, mut bytes) = (&root, 0..0);
    for &key in keys {
        let found = match value {
            DeValue::Table(table) => {
                table.get_key_value(key).map(|(key, value)| (key.span(), value))
            }
            _ => key
                .parse::<usize>()
                .ok()
                .and_then(|index| value.get(index))
                .map(|it| (it.span(), it)),
        };
        let Some((span, inner)) = found else { break };
        (value, bytes) = (inner.get_ref(), span);
    }
    error.at(path, &source, Span::of_bytes(&source, bytes))
}
