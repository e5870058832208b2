//! A batch of cases, as the keys to type and the commands to run between them.

use caretcheck_core::{CLIPBOARD, Case, MODE, Step, Value};

use super::catalogue::{Catalogue, Reads, Typing};
use super::records::quote;
use super::{buffer, keys, languages, registers};

/// Kakoune drops the digits of a greater count.
const GREATEST_COUNT: i128 = i32::MAX as i128;

#[derive(Default)]
pub(super) struct Script {
    /// The files that the cases open, which are named by their index.
    pub(super) texts: Vec<String>,
    pieces: Vec<Piece>,
    /// Whether the last case left a buffer that [`may_share_buffer`] allows for.
    has_shared_buffer: bool,
}

enum Piece {
    Keys(String),
    Commands(String),
}

/// Why a case cannot be typed.
pub(super) enum Unfit {
    Start(String),
    Step(usize, String),
    UnknownCommand(usize),
}

/// What the records of a case will be.
pub(super) struct Plan {
    /// Whether a state comes before those of the steps.
    pub(super) reads_start: bool,
    /// The mode that each step must begin in, if it must.
    pub(super) modes: Vec<Option<&'static str>>,
}

impl Script {
    /// `has_scripts` tells whether the user's code has run in the editor.
    pub(super) fn add(
        &mut self,
        case: &Case,
        catalogue: &Catalogue,
        has_scripts: bool,
    ) -> Result<Plan, Unfit> {
        let known = self.pieces.len();
        let has_code = has_scripts || runs_code(case);
        let shares = !has_code && may_share_buffer(case, catalogue);
        let started = self.start(case, shares && self.has_shared_buffer).map_err(Unfit::Start);
        let plan = started.and_then(|()| self.steps(case, catalogue, has_code));
        match plan {
            Ok(_) => self.has_shared_buffer = shares,
            Err(_) => self.pieces.truncate(known),
        }
        plan
    }

    /// The file to source, and the keys. Each `<focus_in>` runs the commands up to the next keys.
    pub(super) fn finish(mut self) -> (String, String) {
        // Kakoune draws its window after the batch, which must cost no time and cannot fail.
        self.commands("try caretcheck-leave\ncaretcheck-say ended\n");
        let (mut bodies, mut keys, mut follows_commands) =
            (Vec::<String>::new(), String::new(), false);
        for piece in self.pieces {
            match (piece, bodies.last_mut()) {
                (Piece::Keys(more), _) => {
                    keys += &more;
                    follows_commands = false;
                }
                (Piece::Commands(more), Some(body)) if follows_commands => *body += &more,
                (Piece::Commands(body), _) => {
                    bodies.push(body);
                    keys += "<focus_in>";
                    follows_commands = true;
                }
            }
        }
        let mut file = String::new();
        for (index, body) in bodies.iter().enumerate() {
            let next = index + 1;
            let next = if next < bodies.len() { next.to_string() } else { "begin-batch".into() };
            let body =
                format!("caretcheck-real-alias global caretcheck-next caretcheck-{next}\n{body}");
            let head = "caretcheck-real-define-command -hidden -override";
            file += &format!("{head} caretcheck-{index} {}\n", quote(&body));
        }
        (file + "caretcheck-0\n", keys)
    }

    fn commands(&mut self, commands: impl Into<String>) {
        self.pieces.push(Piece::Commands(commands.into()));
    }

    /// An error is reported, and the batch goes on.
    fn attempt(&mut self, code: &str) {
        self.commands(format!("caretcheck-try {}\n", quote(code)));
    }

    fn keys(&mut self, keys: &[String]) {
        self.pieces.push(Piece::Keys(keys.concat()));
    }

    fn steps(&mut self, case: &Case, catalogue: &Catalogue, has_code: bool) -> Result<Plan, Unfit> {
        let say_state = if has_code {
            "caretcheck-say-log\ncaretcheck-say-state\n"
        } else {
            "caretcheck-say-state\n"
        };
        let reads_start = has_code
            || case.steps.is_empty()
            || case.start.side.iter().any(|(key, _)| key != CLIPBOARD);
        if reads_start {
            self.commands(say_state);
        }
        let mut modes = Vec::new();
        for (index, step) in case.steps.iter().enumerate() {
            let unfit = |why| Unfit::Step(index, why);
            let mut mode = None;
            match step {
                Step::Keys(written) => self.keys(&keys::parse(written).map_err(unfit)?),
                Step::Eval(code) => self.attempt(code),
                Step::Check(code) => {
                    self.attempt(&format!(
                        "evaluate-commands -draft -save-regs '/\"|^@' {}",
                        quote(code)
                    ));
                }
                Step::Run { name, args } => {
                    let typing = catalogue.typing(name).ok_or(Unfit::UnknownCommand(index))?;
                    let is_mode_sure = index == 0 && !reads_start && typing.mode == "normal";
                    self.run(name, &typing, args, is_mode_sure).map_err(unfit)?;
                    mode = Some(typing.mode);
                }
            }
            modes.push(mode);
            self.commands(say_state);
        }
        if has_code || case.steps.iter().any(may_record) {
            self.commands("try caretcheck-stop-recording\n");
        }
        Ok(Plan { reads_start, modes })
    }

    fn start(&mut self, case: &Case, refills: bool) -> Result<(), String> {
        let selections = buffer::describe_selections(&case.start)?;
        let text = case.start.text();
        let mut start = if refills {
            format!("caretcheck-refill {}\n", quote(text))
        } else {
            // Kakoune takes one byte order mark away.
            let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
            self.texts.push([mark, text].concat());
            format!("caretcheck-open ../driver/{}\n", self.texts.len() - 1)
        };
        start.extend(case.language.as_deref().map(languages::set_filetype));
        match case.start.side.get(MODE).and_then(Value::as_text) {
            None | Some("normal") => {}
            // Without hooks now, there would be none for the whole insertion.
            Some("insert") => start += "execute-keys -with-hooks i\n",
            Some(other) => {
                return Err(format!(
                    "Kakoune cannot start in `{other}` mode, only in normal or insert"
                ));
            }
        }
        start += &format!("select {selections}\n{}", registers::fill(&case.start.side)?);
        if refills {
            self.commands(start)
        } else {
            let complain = "caretcheck-say no-start %val{error}";
            self.commands(format!("try {} catch %{{ {complain} }}\n", quote(&start)))
        }
        case.setup.iter().for_each(|code| self.attempt(code));
        if case.language.is_some() {
            self.commands(languages::SAY_SYNTAX);
        }
        Ok(())
    }

    fn run(
        &mut self,
        name: &str,
        typing: &Typing,
        args: &[Value],
        is_mode_sure: bool,
    ) -> Result<(), String> {
        let (mut keys, mut args) = (Vec::new(), args);
        let takes_words = matches!(typing.reads, Reads::Words(1..));
        if let [Value::Int(count), rest @ ..] = args
            && !takes_words
        {
            if typing.mode != "normal" || !(1..=GREATEST_COUNT).contains(count) {
                return Err(format!(
                    "Kakoune takes a count from 1 to {GREATEST_COUNT}, in normal mode"
                ));
            }
            keys.extend(count.to_string().chars().map(String::from));
            args = rest;
        }
        keys.extend_from_slice(&typing.keys);
        let mut texts: Vec<String> = args
            .iter()
            .map(|arg| arg.as_text().map_or_else(|| arg.to_string(), Into::into))
            .collect();
        // Too few arguments leave the command waiting. Too many would run as commands.
        match (typing.reads, &texts[..]) {
            (Reads::Nothing | Reads::Char | Reads::Line(_), []) | (Reads::Anything, _) => {}
            (Reads::Char, [text]) if text.chars().count() == 1 => {
                keys.extend(texts.remove(0).chars().map(keys::of_char));
            }
            (Reads::Line(_), [_]) => keys.extend(submitted(&texts.remove(0))),
            (Reads::Words(most), _) => {
                let words =
                    texts.drain(..most.min(texts.len())).map(|it| format!(" {}", quote(&it)));
                keys.extend(submitted(&words.collect::<String>()));
            }
            (Reads::Nothing, _) => return Err(format!("`{name}` takes only a count")),
            (Reads::Char, _) => return Err(format!("`{name}` takes a count, then one character")),
            (Reads::Line(what), _) => return Err(format!("`{name}` takes a count, then a {what}")),
        }
        if !is_mode_sure {
            let swallow = quote(&swallowing(&keys));
            self.commands(format!(
                "try %{{ caretcheck-expect {} }} catch {swallow}\n",
                typing.mode
            ));
        }
        self.keys(&keys);
        let answers = texts.iter().map(|text| match text.parse() {
            Ok(c) => vec![keys::of_char(c)],
            Err(_) => keys::of_line(text),
        });
        for answer in typing.answer.clone().map(|key| vec![key]).into_iter().chain(answers) {
            self.commands(format!("caretcheck-before-argument {}\n", quote(&swallowing(&answer))));
            self.keys(&answer);
            self.commands("caretcheck-after-argument\n");
        }
        Ok(())
    }
}

fn submitted(line: &str) -> Vec<String> {
    [keys::of_line(line), vec!["<ret>".into()]].concat()
}

/// Commands after which these keys do nothing.
fn swallowing(keys: &[String]) -> String {
    "on-key nop;".repeat(keys.len())
}

/// Whether more than Kakoune's own keys may run in the case, with nothing loaded.
pub(super) fn runs_code(case: &Case) -> bool {
    let is_code = |step: &Step| match step {
        Step::Run { name, .. } => name.starts_with(':'),
        Step::Keys(keys) => keys.contains([':', '|', '!', '$']),
        Step::Eval(_) | Step::Check(_) => true,
    };
    case.language.is_some() || !case.setup.is_empty() || case.steps.iter().any(is_code)
}

/// Whether the case can neither tell a buffer that others have used from a new one, nor spoil it.
/// Refilling a buffer is several times as fast as opening one.
fn may_share_buffer(case: &Case, catalogue: &Catalogue) -> bool {
    let is_simple =
        |step: &Step| step.command().is_some_and(|name| catalogue.ignores_history(name));
    !case.start.text().contains('\r') && case.steps.iter().all(is_simple)
}

fn may_record(step: &Step) -> bool {
    matches!(step, Step::Keys(keys) if keys.contains('Q')) || step.command() == Some("Q")
}
