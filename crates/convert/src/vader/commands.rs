//! Finds the commands in a case's keys, so that an audit can hold each to its documentation.
//!
//! The modes are guessed. A wrong guess gives a case that Vim refuses or another valid one, and
//! neither can cause a finding about something that the command did not do.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use caretcheck_core::{COUNT, Command, Error, Globs, Step, Target, Value};
use caretcheck_format::{Action, Item, Test};
use regex::Regex;

use super::cases::{Block, pattern};

const OPERATORS: [&str; 12] = ["d", "c", "y", "g~", "gu", "gU", "g?", ">", "<", "gq", "gw", "="];
/// The keys that begin insert or replace mode, alone or with a motion.
const INSERTING: &str = "cCsSiIaAoOR";

static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(?:\w-)+.>|<\w[\w-]+>|(?s:.)"));
static KEY_OF_VADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(<[^>]+>)|<"));
static NORMAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\s:]*norm(?:al)? +(.*)"));
static USER_COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\s:]*([A-Z]\w*)( .*)?$"));

/// In Vim's notation. Of an `Execute`, the `:normal` lines and user commands that it starts with.
pub(super) fn keys_of(action: &Block) -> String {
    if action.label == "Do" {
        let name =
            |found: &regex::Captures| found.get(1).map_or("<lt>", |it| it.as_str()).to_owned();
        return KEY_OF_VADER.replace_all(&action.lines.concat(), name).into();
    }
    let typed = |line: &String| match (NORMAL.captures(line), USER_COMMAND.is_match(line)) {
        (Some(normal), _) => Some(normal[1].replace('<', "<lt>")),
        (None, true) => {
            Some(format!(":{}<CR>", line.trim_start_matches([' ', ':']).replace('<', "<lt>")))
        }
        (None, false) => None,
    };
    action.lines.iter().map_while(typed).collect()
}

/// Replaces the `keys` of these tests by a step for each of the target's commands in them.
pub(super) fn name_commands(tests: Vec<&mut Test>, target: &mut dyn Target) -> Result<(), Error> {
    let all = target.commands(&Globs::default())?;
    let commands = all.into_iter().map(|command| (split(&command.name), command)).collect();
    let mut catalogue = Catalogue { target, commands, learned: HashSet::new() };
    for test in tests {
        let mut items = Vec::new();
        for item in &test.items {
            let Action::Step(Step::Keys(keys)) = &item.action else {
                items.push(item.clone());
                continue;
            };
            let steps = catalogue.steps(&split(keys))?.into_iter();
            items.extend(steps.map(|step| Item { action: Action::Step(step), ..item.clone() }));
        }
        test.items = items;
    }
    Ok(())
}

/// Single keys, each in one spelling: a character, or a name in lower case.
fn split(notation: &str) -> Vec<String> {
    let spell = |key: &str| match &*key.to_lowercase() {
        _ if key.chars().count() == 1 => key.to_owned(),
        "<lt>" => "<".into(),
        "<space>" => " ".into(),
        "<bar>" => "|".into(),
        "<bslash>" | "<leader>" => "\\".into(),
        "<enter>" | "<return>" | "<c-m>" => "<cr>".into(),
        "<c-[>" => "<esc>".into(),
        name => name.into(),
    };
    KEY.find_iter(notation).map(|key| spell(key.as_str())).collect()
}

fn typing(keys: &[String]) -> Step {
    Step::Keys(keys.iter().map(|key| if key == "<" { "<lt>" } else { key }).collect())
}

/// Takes the keys up to `last` and that one, or all of them.
fn take_through<'a>(keys: &mut &'a [String], last: &str) -> &'a [String] {
    let end = keys.iter().position(|key| key == last).map_or(keys.len(), |index| index + 1);
    keys.split_off(..end).unwrap_or_default()
}

fn take_count(keys: &mut &[String]) -> Option<i64> {
    let digits = keys.iter().take_while(|key| key.parse::<u8>().is_ok()).count();
    let count = keys[..digits].concat().parse().ok().filter(|_| keys[0] != "0")?;
    *keys = &keys[digits..];
    Some(count)
}

struct Catalogue<'a> {
    target: &'a mut dyn Target,
    /// By their names as keys.
    commands: HashMap<Vec<String>, Command>,
    learned: HashSet<String>,
}

impl Catalogue<'_> {
    /// They end at the first keys that are no command of the target's.
    fn steps(&mut self, mut keys: &[String]) -> Result<Vec<Step>, Error> {
        let (mut steps, mut in_visual_mode) = (Vec::new(), false);
        while let Some(first) = keys.first() {
            if matches!(&**first, ":" | "/" | "?" | "<esc>") {
                let line = take_through(&mut keys, if first == "<esc>" { first } else { "<cr>" });
                steps.push(self.user_command(line).unwrap_or_else(|| typing(line)));
                in_visual_mode &= first == "/" || first == "?";
                continue;
            }
            let Some((command, count)) = self.take_command(&mut keys, in_visual_mode)? else {
                break;
            };
            let reads = command.params.iter().filter(|param| param.name != COUNT);
            let answers = reads.map(|it| self.take_answer(&it.name, &mut keys, in_visual_mode));
            let args = count.map(Value::from).into_iter().chain(answers.map(Value::from));
            steps.push(Step::run(command.name.as_str(), args.collect()));
            let (name, is_builtin) = (&*command.name, command.source.is_empty());
            let is_object = in_visual_mode && name.starts_with(['i', 'a']);
            if name.starts_with(|c| INSERTING.contains(c))
                && (is_builtin || name.starts_with('c'))
                && !is_object
            {
                steps.push(typing(take_through(&mut keys, "<esc>")));
            }
            in_visual_mode = match name {
                "V" | "<C-V>" | "gv" | "v_o" | "v_O" => true,
                _ if name.starts_with("v_") || OPERATORS.contains(&name) => false,
                _ => in_visual_mode || is_builtin && name.starts_with('v'),
            };
        }
        Ok(steps)
    }

    /// `line` runs from the colon to the <Enter>.
    fn user_command(&self, line: &[String]) -> Option<Step> {
        let line = line.concat();
        let line = line.strip_suffix("<cr>")?;
        let (name, args) = line.split_once(' ').map_or((line, None), |(name, it)| (name, Some(it)));
        let command = self.commands.get(&split(name))?;
        Some(Step::run(command.name.as_str(), args.map(Value::from).into_iter().collect()))
    }

    /// The longest command that `keys` start with after `prefix`, and how many of them it takes.
    fn longest(
        &self,
        prefix: &[String],
        keys: &[String],
        in_visual_mode: bool,
    ) -> Option<(Vec<String>, usize)> {
        let mode = if in_visual_mode { "visual" } else { "normal" };
        // No mapping is longer.
        (1..=keys.len().min(50)).rev().find_map(|length| {
            let name = [prefix, &keys[..length]].concat();
            let in_mode = self.commands.get(&name)?.modes.iter().any(|it| it == mode);
            in_mode.then_some((name, length))
        })
    }

    fn take_command(
        &mut self,
        keys: &mut &[String],
        in_visual_mode: bool,
    ) -> Result<Option<(Command, Option<i64>)>, Error> {
        let mut count = take_count(keys);
        let mut prefix = Vec::new();
        // In `d2w` the count stands within the name.
        let operator = OPERATORS.map(split).into_iter().find(|it| keys.starts_with(it));
        if let Some(operator) = operator.filter(|_| !in_visual_mode) {
            let mut rest = &keys[operator.len()..];
            if let Some(inner) = take_count(&mut rest) {
                (count, prefix, *keys) =
                    (Some(inner.saturating_mul(count.unwrap_or(1))), operator, rest);
            }
        }
        let found = self.longest(&prefix, keys, in_visual_mode);
        let found =
            found.or_else(|| self.longest(&split("v_"), keys, true).filter(|_| in_visual_mode));
        let Some((name, length)) = found else { return Ok(None) };
        *keys = &keys[length..];
        let Some(command) = self.commands.get_mut(&name) else { return Ok(None) };
        if self.learned.insert(command.name.clone()) {
            self.target.learn(std::slice::from_mut(command))?;
        }
        Ok(Some((command.clone(), count)))
    }

    /// What the keys give for a parameter of this name.
    fn take_answer(&self, param: &str, keys: &mut &[String], in_visual_mode: bool) -> String {
        let length = match param {
            "motion" if in_visual_mode => 0,
            "motion" => {
                let mut rest = *keys;
                take_count(&mut rest);
                let motion = self.longest(&split("d"), rest, false);
                keys.len() - rest.len() + motion.map_or(1, |(_, length)| length)
            }
            "nothing" => 0,
            _ if param.starts_with("line") => take_through(&mut &**keys, "<cr>").len(),
            _ => 1,
        };
        let taken = keys.split_off(..length.min(keys.len())).unwrap_or_default();
        taken.concat().replace("<cr>", "\r").replace("<tab>", "\t")
    }
}
