use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize, de};

use crate::chars;

/// The side-state key for what a paste would insert.
pub const CLIPBOARD: &str = "clipboard";
/// The side-state key for whether Vim's clipboard holds characters, lines or a block.
pub const CLIPBOARD_KIND: &str = "clipboard-kind";
/// The side-state key for a modal editor's mode.
pub const MODE: &str = "mode";
/// The side-state key for the named registers, whose form is each editor's own.
pub const REGISTERS: &str = "registers";

/// The side-state key that makes `run` steps go through the editor's command loop, as keys do.
pub const COMMAND_LOOP: &str = "command-loop";

/// A command's argument, or one piece of side state.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    Bool(bool),
    /// Wide enough for both `i64::MIN` and `usize::MAX`.
    Int(i128),
    Text(String),
    List(Vec<Value>),
}

impl Value {
    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(n) => Some(*n),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<char> for Value {
    fn from(c: char) -> Self {
        Self::Text(c.into())
    }
}

impl From<bool> for Value {
    fn from(b: bool) -> Self {
        Self::Bool(b)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(n: $integer) -> Self {
                Self::Int(n as i128)
            }
        }
    )*};
}

from_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

/// As written in a `.caret` file.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(b) => b.fmt(f),
            Self::Int(n) => n.fmt(f),
            Self::Text(text) => f.write_str(&chars::quote(text)),
            Self::List(items) => {
                f.write_char('[')?;
                for (i, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if i > 0 { ", " } else { "" })?;
                }
                f.write_char(']')
            }
        }
    }
}

// By hand, because serde's untagged enums cannot read an `i128`, and format an error for each
// variant that they try.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> de::Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a boolean, an integer, a string or a list")
    }

    fn visit_bool<E>(self, b: bool) -> Result<Value, E> {
        Ok(b.into())
    }

    fn visit_i64<E>(self, n: i64) -> Result<Value, E> {
        Ok(n.into())
    }

    fn visit_u64<E>(self, n: u64) -> Result<Value, E> {
        Ok(n.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }
}

/// What an editor holds beside text and selections: its mode, clipboard, registers.
///
/// A state that a test gives names only some keys. One that a target reports has every key that
/// the target knows. Clones share storage until one is changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Side(Option<Arc<BTreeMap<String, Value>>>);

impl Side {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.as_ref()?.get(key)
    }

    pub fn set(&mut self, key: &str, value: Value) {
        if self.get(key) != Some(&value) {
            Arc::make_mut(self.0.get_or_insert_default()).insert(key.to_owned(), value);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// In key order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        let entries = self.0.iter().flat_map(|map| map.iter());
        entries.map(|(key, value)| (key.as_str(), value))
    }

    /// These keys, with the values of `changes` where it has them.
    #[doc(hidden)]
    pub fn overlaid(&self, changes: &Side) -> Side {
        let mut side = self.clone();
        for (key, value) in changes.iter() {
            side.set(key, value.clone());
        }
        side
    }

    /// The keys whose value is another in `earlier`.
    #[doc(hidden)]
    pub fn changed_since(&self, earlier: &Side) -> Side {
        if self == earlier {
            return Side::default();
        }
        let changed = self.iter().filter(|(key, value)| earlier.get(key) != Some(value));
        changed.map(|(key, value)| (key, value.clone())).collect()
    }
}

impl Serialize for Side {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Side {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::<String, Value>::deserialize(deserializer)?.into_iter().collect())
    }
}

impl<K: AsRef<str>> FromIterator<(K, Value)> for Side {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let mut side = Side::default();
        for (key, value) in entries {
            side.set(key.as_ref(), value);
        }
        side
    }
}
