//! Registers as side state. Each holds a list of texts, one for each selection that filled it.

use caretcheck_core::{CLIPBOARD, REGISTERS, Side, Value};

use super::records::quote;

/// Beside `"`, in the order in which they are reported.
const NAMES: &str = "abcdefghijklmnopqrstuvwxyz@^/|";
/// These keep their earlier values, of which only the newest is reported.
const HISTORIES: &str = "/|";

/// The commands of the driver that name every register.
pub(super) fn definitions() -> String {
    let read = NAMES.chars().map(|name| format!(" %opt{{caretcheck_begin}} %reg{{{name}}}"));
    let emptied = NAMES.chars().filter(|name| !HISTORIES.contains(*name));
    format!(
        "define-command -hidden caretcheck-say-every-register %{{ caretcheck-say registers{} }}\n\
         define-command -hidden caretcheck-empty-registers %{{{}}}\n",
        read.collect::<String>(),
        emptied.map(|name| format!("set-register {name};")).collect::<String>(),
    )
}

/// The commands that fill the registers as `side` says.
pub(super) fn fill(side: &Side) -> Result<String, String> {
    let clipboard = side.get(CLIPBOARD).and_then(Value::as_text);
    let mut commands = format!("set-register dquote {}\n", quote(clipboard.unwrap_or_default()));
    let Some(Value::List(entries)) = side.get(REGISTERS) else { return Ok(commands) };
    for entry in entries {
        let texts: Option<Vec<&str>> = match entry {
            Value::List(items) => items.iter().map(Value::as_text).collect(),
            _ => None,
        };
        let is_name = |name: &str| name == "\"" || name.len() == 1 && NAMES.contains(name);
        match texts.as_deref() {
            Some(["\"", values @ ..]) if clipboard.is_some_and(|it| it != values.join("\n")) => {}
            Some([name, values @ ..]) if is_name(name) && !values.is_empty() => {
                let values: Vec<String> = values.iter().copied().map(quote).collect();
                commands += &format!("set-register {} {}\n", quote(name), values.join(" "));
            }
            _ => {
                return Err(format!(
                    "Kakoune cannot hold {entry} in `{REGISTERS}`; write a register's name (a to z, \
                     \", @, ^, / or |) and then its texts, as in [[a, \"one\", \"two\"]]"
                ));
            }
        }
    }
    Ok(commands)
}

/// Sets both keys. `others` has the values of each of [`NAMES`], or is empty if they all are.
///
/// A saved selection names its file, which is given without `folder`.
pub(super) fn report(side: &mut Side, default: &[String], others: &[Vec<String>], folder: &str) {
    let entry = |name: char, values: &[String]| {
        let values = values.iter().map(|value| value.strip_prefix(folder).unwrap_or(value).into());
        Value::List([name.into()].into_iter().chain(values).collect())
    };
    let mut entries = Vec::new();
    if default.len() > 1 {
        entries.push(entry('"', default));
    }
    for (name, values) in NAMES.chars().zip(others) {
        let values = if HISTORIES.contains(name) { &values[..values.len().min(1)] } else { values };
        if values.len() > 1 || values.iter().any(|value| !value.is_empty()) {
            entries.push(entry(name, values));
        }
    }
    side.set(CLIPBOARD, default.join("\n").into());
    side.set(REGISTERS, Value::List(entries));
}

/// The newest entry of the history in `/` or `|`, from `others` as in [`report`].
pub(super) fn newest(others: &[Vec<String>], history: char) -> &str {
    NAMES.find(history).and_then(|index| others.get(index)?.first()).map_or("", String::as_str)
}
