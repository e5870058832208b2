//! What to type or run for a step, which depends on the mode that Vim is in by then.

use caretcheck_core::{Step, Value};
use serde::Serialize;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::catalogue::{Added, Catalogue};
use crate::drivers::vi::builtins::{Builtin, COMMANDS};

#[derive(Serialize, PartialEq)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Action<'a> {
    /// Characters to type without mappings.
    Builtin {
        keys: String,
    },
    /// In Vim's notation, as are the next.
    Keys {
        keys: String,
    },
    /// See `TypeMapping` in `keyboard.vim`.
    Mapping {
        keys: String,
        answers: Vec<String>,
        may_go_on: bool,
    },
    Eval {
        code: &'a str,
    },
    Check {
        code: &'a str,
    },
}

/// The error says why the step cannot be taken in this mode.
pub(super) fn action<'a>(
    step: &'a Step,
    mode: &str,
    catalogue: &Catalogue,
) -> Result<Action<'a>, String> {
    let (name, args) = match step {
        Step::Run { name, args } => (&**name, args),
        Step::Keys(keys) => return Ok(Action::Keys { keys: keys.replace('\0', "<Nul>") }),
        Step::Eval(code) => return Ok(Action::Eval { code }),
        Step::Check(code) => return Ok(Action::Check { code }),
    };
    if let Some(added) = catalogue.added.get(name).filter(|it| it.modes.contains(&mode)) {
        return match &added.keys {
            Some(keys) => mapping(name, added, keys, args, mode, catalogue),
            None => user_command(name, args),
        };
    }
    if let Some(builtin) = COMMANDS.get(name).filter(|it| it.modes.contains(&mode)) {
        return Ok(Action::Builtin { keys: builtin_keys(name, builtin, args)? });
    }
    let has_twin = mode.starts_with("visual") && COMMANDS.contains_key(&format!("v_{name}"));
    let hint = if has_twin { format!("`run v_{name}`") } else { "`keys`".into() };
    Err(format!("`{name}` is no command in {mode} mode; use {hint}"))
}

pub(super) fn is_mark(c: char) -> bool {
    !c.is_ascii() && c.general_category_group() == GeneralCategoryGroup::Mark
}

pub(super) fn builtin_keys(
    name: &str,
    builtin: &Builtin,
    args: &[Value],
) -> Result<String, String> {
    let needed = usize::from(builtin.reads_char);
    if args.len() < needed || args.len() > needed + usize::from(builtin.takes_count) {
        let takes = match (builtin.reads_char, builtin.takes_count) {
            (true, true) => "a character, after a count or none",
            (true, false) => "a character",
            (false, true) => "at most a count",
            (false, false) => "no arguments",
        };
        return Err(format!("`{name}` takes {takes}"));
    }
    let (count, read) = args.split_at(args.len() - needed);
    let count = match count {
        [] => String::new(),
        [Value::Int(count @ 1..=999_999_999)] => count.to_string(),
        _ => return Err(format!("the count of `{name}` must be a number from 1 to 999999999")),
    };
    let read = match read {
        [] => "",
        [Value::Text(text)] if !text.is_empty() && text.chars().skip(1).all(is_mark) => text,
        _ => return Err(format!("`{name}` takes one character, in quotes")),
    };
    // Typed, these would cancel the command or start a digraph or a code.
    if read
        .starts_with(['\0', '\x03', '\x05', '\x0b', '\x11', '\x16', '\x19', '\x1b', '\x1c', '\x1e'])
    {
        return Err(format!("`{name}` cannot be given that control character; use `keys`"));
    }
    Ok([builtin.prefix, &count, &builtin.keys, read].concat())
}

fn user_command(name: &str, args: &[Value]) -> Result<Action<'static>, String> {
    let words = args.iter().map(|arg| arg.as_text().map_or_else(|| arg.to_string(), Into::into));
    let line = [name.to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ");
    if line.contains(|c: char| c.is_ascii_control()) {
        return Err(format!("the arguments of `{name}` cannot hold control characters"));
    }
    Ok(Action::Builtin { keys: line + "\r" })
}

fn mapping(
    name: &str,
    added: &Added,
    keys: &str,
    args: &[Value],
    mode: &str,
    catalogue: &Catalogue,
) -> Result<Action<'static>, String> {
    let (prefix, answers) = match args {
        _ if added.is_for_insert_mode() => (if mode == "normal" { "i" } else { "" }.into(), args),
        [Value::Int(count @ 1..), answers @ ..] => (count.to_string(), answers),
        _ => (String::new(), args),
    };
    let answers: Option<Vec<&str>> = answers.iter().map(Value::as_text).collect();
    let answers = answers.ok_or_else(|| {
        format!("`{name}` takes a count from 1 up, then any keys that it reads, in quotes")
    })?;
    let in_mode = catalogue.added.values().filter(|other| other.modes.contains(&mode));
    let others = in_mode.filter_map(|other| other.keys.as_deref());
    Ok(Action::Mapping {
        may_go_on: answers.first().is_some_and(|first| begins_another(keys, first, others)),
        keys: prefix + keys,
        answers: answers.iter().map(|it| it.replace('<', "<lt>").replace('\0', "<Nul>")).collect(),
    })
}

/// Whether typing this answer after a mapping's keys would run one of the `others`.
pub(super) fn begins_another<'a>(
    keys: &str,
    answer: &str,
    mut others: impl Iterator<Item = &'a str>,
) -> bool {
    let longer = match answer.chars().next() {
        None => return false,
        Some('<') => format!("{keys}<lt>"),
        Some(' ') => format!("{keys}<Space>"),
        Some(first) => format!("{keys}{first}"),
    };
    others.any(|other| other.starts_with(&longer))
}
