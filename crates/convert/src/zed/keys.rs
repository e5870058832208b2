//! Zed's keystrokes, as `keys` steps for Neovim.
//!
//! When Neovim beeps, the rest of a step is dropped, while Zed went on typing. So keys are cut into
//! commands, with a step for each. A step may not end in the middle of a command, so where there is
//! doubt, they stay together.

use caretcheck_core::Step;
use caretcheck_format::Action;

use super::states::Mode;

#[rustfmt::skip]
const NAMED: &[(&str, &str)] = &[
    ("escape", "Esc"), ("enter", "CR"), ("backspace", "BS"), ("delete", "Del"), ("tab", "Tab"),
    ("space", "Space"), ("up", "Up"), ("down", "Down"), ("left", "Left"), ("right", "Right"),
    ("home", "Home"), ("end", "End"), ("pageup", "PageUp"), ("pagedown", "PageDown"),
    ("insert", "Insert"), ("<", "lt"),
];
const MODIFIERS: &[(&str, &str)] =
    &[("shift", "S-"), ("ctrl", "C-"), ("alt", "M-"), ("cmd", "D-"), ("super", "D-"), ("fn", "")];

#[rustfmt::skip]
const OPERATORS: &[&str] =
    &["c", "d", "y", "<lt>", ">", "=", "g~", "gu", "gU", "g?", "gq", "gw", "gc", "zf"];
const TAKES_A_KEY: &[&str] = &["f", "F", "t", "T", "r", "m", "q", "@", "'", "`", "g'", "g`", "gr"];
const BEGINS_A_NAME: &[&str] = &["g", "z", "Z", "[", "]", "<C-w>"];
const INSERTS: &[&str] = &["i", "a", "I", "A", "o", "O", "s", "S", "C", "R", "gi", "gI", "gR"];
const INSERTS_FROM_VISUAL: &[&str] = &["c", "s", "I", "A", "S", "C", "R"];
const ENDS_VISUAL: &[&str] = &["x", "X", "p", "P", "r", "J", "gJ", "u", "U", "~", "D", "Y", ":"];

/// Commands that use what earlier ones left: registers, marks, histories, or the window's view.
#[rustfmt::skip]
const RECALLS: &[&str] = &[
    "p", "P", "gp", "gP", "]p", "[p", ".", ";", ",", "n", "N", "gn", "gN", "&", "g&", "u", "U",
    "g-", "g+", "@", "Q", "'", "`", "g'", "g`", "gv", "gi", "g;", "g,", ":", "/", "?", "H", "M", "L",
    "<C-r>", "<C-o>", "<C-i>", "<Tab>", "<C-d>", "<C-u>", "<C-e>", "<C-y>", "<C-f>", "<C-b>",
];

/// None for a key that Neovim does not know, and passes over.
pub(super) fn in_vim_notation(keystroke: &str) -> Option<String> {
    let (mut key, mut modifiers) = (keystroke, String::new());
    while let Some((name, rest)) = key.split_once('-').filter(|(name, _)| !name.is_empty()) {
        modifiers += MODIFIERS.iter().find(|(known, _)| name.eq_ignore_ascii_case(known))?.1;
        key = rest;
    }
    let is_function_key = key.strip_prefix('f').is_some_and(|it| it.parse::<u8>().is_ok());
    match NAMED.iter().find(|(known, _)| key.eq_ignore_ascii_case(known)) {
        Some((_, name)) => Some(format!("<{modifiers}{name}>")),
        None if is_function_key => Some(format!("<{modifiers}{}>", key.to_uppercase())),
        None if key.len() != 1 => None,
        None if modifiers.is_empty() => Some(key.to_owned()),
        None if modifiers == "S-" && key.starts_with(char::is_alphabetic) => {
            Some(key.to_uppercase())
        }
        None => Some(format!("<{modifiers}{key}>")),
    }
}

/// Collects keys, and follows the mode that they lead to.
#[derive(Default)]
pub(super) struct Typist {
    pub(super) keys: Vec<String>,
    pub(super) mode: Mode,
    /// If so, no key is sure to mean what it usually does.
    pub(super) has_mappings: bool,
    /// Whether a command line has been typed.
    pub(super) may_have_set_options: bool,
    is_recording: bool,
}

impl Typist {
    /// Adds a step for each command in the keys so far. True if one may recall something.
    pub(super) fn finish(&mut self, actions: &mut Vec<Action>) -> bool {
        let keys = std::mem::take(&mut self.keys);
        let (mut rest, mut recalls) = (&keys[..], false);
        while !rest.is_empty() {
            let mut command = Cursor { keys: rest, taken: 0, recalls: self.has_mappings };
            match self.mode {
                _ if self.has_mappings => command.taken = rest.len(),
                Mode::Insert | Mode::Replace => self.insert(&mut command),
                _ => self.command(&mut command),
            }
            let typed;
            (typed, rest) = rest.split_at(command.taken);
            actions.push(Action::Step(Step::Keys(typed.concat())));
            recalls |= command.recalls;
        }
        recalls
    }

    fn insert(&mut self, keys: &mut Cursor) {
        let typed = keys.take_through(&["<Esc>", "<C-c>", "<C-[>"]);
        keys.recalls |= typed.iter().any(|key| key.starts_with("<C-"));
        self.mode = Mode::Normal;
    }

    fn command(&mut self, keys: &mut Cursor) {
        let is_visual = self.mode != Mode::Normal;
        let name = keys.name(is_visual, self.is_recording);
        let name = name.as_str();
        self.is_recording ^= name == "q";
        self.may_have_set_options |= name == ":";
        let is_operator = OPERATORS.contains(&name);
        if is_operator && !is_visual {
            // These force a motion to be by characters, lines or a block.
            while ["v", "V", "<C-v>"].contains(&keys.name(true, false).as_str()) {}
        }
        let visual = match name {
            "v" | "gv" | "gn" | "gN" => Some(Mode::Visual),
            "V" => Some(Mode::VisualLine),
            "<C-v>" => Some(Mode::VisualBlock),
            _ => None,
        };
        let inserts = if is_visual { INSERTS_FROM_VISUAL } else { INSERTS };
        self.mode = match visual {
            Some(mode) if mode != self.mode || name.starts_with('g') => mode,
            Some(_) => Mode::Normal,
            None if name == "c" || inserts.contains(&name) => Mode::Insert,
            None if name == "<Esc>" || is_operator || ENDS_VISUAL.contains(&name) => Mode::Normal,
            None => self.mode,
        };
        // Only an operator's motion can fail on the way to insert mode.
        if self.mode == Mode::Insert && (name != "c" || is_visual) {
            self.insert(keys);
        }
    }
}

/// The keys of one command, as they are read.
struct Cursor<'a> {
    keys: &'a [String],
    taken: usize,
    recalls: bool,
}

impl<'a> Cursor<'a> {
    /// Empty at the end.
    fn take(&mut self) -> &'a str {
        let key = self.keys.get(self.taken);
        self.taken += usize::from(key.is_some());
        key.map_or("", String::as_str)
    }

    fn take_through(&mut self, last: &[&str]) -> &'a [String] {
        let rest = &self.keys[self.taken..];
        let len = rest.iter().position(|key| last.contains(&&**key)).map_or(rest.len(), |n| n + 1);
        self.taken += len;
        &rest[..len]
    }

    /// Takes a count, a register, a command's name and what it reads, and gives the name.
    fn name(&mut self, takes_objects: bool, is_recording: bool) -> String {
        let (mut key, mut in_count) = (self.take(), false);
        while key == "\"" || key.parse::<u8>().is_ok_and(|digit| digit > 0 || in_count) {
            in_count = key != "\"";
            // A capital register is appended to.
            self.recalls |= !in_count && self.take().starts_with(char::is_uppercase);
            key = self.take();
        }
        let mut name = key.to_owned();
        if BEGINS_A_NAME.contains(&key) || takes_objects && ["i", "a"].contains(&key) {
            name += self.take();
        }
        if [":", "/", "?", "!"].contains(&key) {
            self.take_through(&["<CR>", "<Esc>", "<C-c>"]);
        } else if TAKES_A_KEY.contains(&&*name) && !(key == "q" && is_recording) {
            // A digraph has two more keys, and a literal one.
            let more = match self.take() {
                "<C-k>" => 2,
                "<C-v>" => 1,
                _ => 0,
            };
            self.taken = self.keys.len().min(self.taken + more);
        }
        self.recalls |= RECALLS.contains(&&*name) || key == "z";
        name
    }
}
