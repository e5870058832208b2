//! Finds the commands that a law compares a command with, by their names. They need not be among
//! those that are audited.

use std::collections::HashMap;

use caretcheck_core::{Command, Globs, Target};

use super::signs::Signs;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relative {
    /// `backward-word`, of `forward-word`.
    Opposite,
    /// `forward-word`, of `kill-word`; `w`, of `dw`.
    Motion,
    /// `da(`, of `di(`.
    Around,
    /// `iw d`, of `diw`.
    ObjectAndOperator,
    /// `url-decode`, of `url-encode`.
    Undoer,
    /// The other way round.
    Doer,
}

/// The parts of two names, of which the second command takes back what the first did.
const INVERSES: &[(&str, &str)] = &[
    ("encode", "decode"),
    ("escape", "unescape"),
    ("wrap", "unwrap"),
    ("comment", "uncomment"),
    ("quote", "unquote"),
    ("increment", "decrement"),
    ("inc", "dec"),
    ("<C-A>", "<C-X>"),
];
const OPPOSITES: &[(&str, &str)] =
    &[("forward", "backward"), ("next", "previous"), ("next", "prev")];
const OPPOSITE_KEYS: &[(&str, &str)] = &[("w", "b"), ("W", "B"), ("e", "ge"), ("E", "gE")];
const MOTIONS: &[(&str, &str)] = &[
    ("backward-kill", "backward"),
    ("backward-delete", "backward"),
    ("forward-kill", "forward"),
    ("forward-delete", "forward"),
    ("kill", "forward"),
    ("delete", "forward"),
];
const AROUND: &[(&str, &str)] = &[
    ("inner", "outer"),
    ("inner", "around"),
    ("inner", "a"),
    ("inside", "outside"),
    ("inside", "around"),
];

pub(crate) struct Family<'a> {
    target: &'a mut dyn Target,
    /// What the user has excluded is never run.
    exclude: &'a [String],
    known: HashMap<String, Option<Command>>,
}

impl<'a> Family<'a> {
    pub(crate) fn new(target: &'a mut dyn Target, exclude: &'a [String]) -> Self {
        Self { target, exclude, known: HashMap::new() }
    }

    /// The name or names to write after the law's own.
    pub(super) fn find(
        &mut self,
        relative: Relative,
        command: &Command,
        signs: &Signs,
    ) -> Option<String> {
        let name = command.name.as_str();
        let turned = |pairs: &[(&'static str, &'static str)]| -> Vec<_> {
            pairs.iter().map(|&(a, b)| (b, a)).collect()
        };
        let (operator, object) = signs.halves.as_ref().map_or(("", name), |(a, b)| (a, b));
        let is_object =
            object.len() > 1 && object.starts_with(['i', 'a']) && !command.modes.is_empty();
        // By custom, Vim's `[x` encodes what `]x` decodes.
        let other_bracket =
            |own, other| name.strip_prefix(own).map(|rest| format!("{other}{rest}"));
        let mut names = Vec::new();
        match relative {
            Relative::Opposite => {
                names = renamed(name, &[OPPOSITES, &turned(OPPOSITES)].concat());
                // A plugin's keys may have a leader before them.
                let (leader, own) = name.split_at(name.find(char::is_alphabetic).unwrap_or(0));
                let keys = [OPPOSITE_KEYS, &turned(OPPOSITE_KEYS)].concat();
                let opposite = keys.iter().find(|pair| pair.0 == own);
                names.extend(opposite.map(|pair| format!("{leader}{}", pair.1)));
            }
            Relative::Motion if operator.is_empty() => names = renamed(name, MOTIONS),
            Relative::Motion => names.extend((!is_object).then(|| object.to_owned())),
            Relative::Around => {
                names = renamed(name, AROUND);
                let inner = object.strip_prefix('i').filter(|_| is_object);
                names.extend(inner.map(|rest| format!("{operator}a{rest}")));
            }
            Relative::ObjectAndOperator => {
                let has_both = is_object
                    && self.has(operator, command, false)
                    && self.has(object, command, false);
                return has_both.then(|| format!("{object} {operator}"));
            }
            Relative::Undoer => {
                names = renamed(name, INVERSES);
                names.extend(other_bracket('[', ']').filter(|_| signs.lead.contains("encode")));
            }
            Relative::Doer => {
                names = renamed(name, &turned(INVERSES));
                names.extend(other_bracket(']', '[').filter(|_| signs.lead.contains("decode")));
            }
        }
        names.into_iter().find(|other| self.has(other, command, true))
    }

    /// A law gives both commands the same arguments, so `name` may have to take those of `command`.
    fn has(&mut self, name: &str, command: &Command, needs_same_params: bool) -> bool {
        if name.is_empty() || name.contains(char::is_whitespace) {
            return false;
        }
        let Self { target, exclude, known } = self;
        let found = known.entry(name.to_owned()).or_insert_with(|| {
            // That no command has the name is an error, and here the usual answer.
            let found = target.commands(&Globs::new(vec![name.to_owned()], exclude.to_vec()));
            found.ok()?.into_iter().find(|other| other.name == name)
        });
        let names = |it: &Command| {
            it.params
                .iter()
                .map(|param| param.name.clone())
                .filter(|name| !it.learned.contains(name))
                .collect::<Vec<_>>()
        };
        found.as_ref().is_some_and(|other| !needs_same_params || names(other) == names(command))
    }
}

/// `name` with the first words of a pair replaced by the second, for each pair that it has.
fn renamed(name: &str, pairs: &[(&str, &str)]) -> Vec<String> {
    let separator = if name.contains('_') { "_" } else { "-" };
    let rename = |(old, new): &(&str, &str)| {
        let old = old.replace('-', separator);
        let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphabetic());
        let (at, _) = name.match_indices(&old).find(|(at, _)| {
            is_edge(name[..*at].chars().next_back())
                && is_edge(name[at + old.len()..].chars().next())
        })?;
        Some([&name[..at], new, &name[at + old.len()..]].concat())
    };
    pairs.iter().filter_map(rename).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_of_a_name_are_replaced() {
        assert_eq!(renamed("xy-backward-kill-word", MOTIONS)[0], "xy-backward-word");
        assert_eq!(renamed("kill_word", MOTIONS), ["forward_word"]);
        assert_eq!(
            renamed("xy/mark-inside-pairs", AROUND),
            ["xy/mark-outside-pairs", "xy/mark-around-pairs"]
        );
        assert!(renamed("xy-unwrap", INVERSES).is_empty());
    }
}
