//! Finds what a command reads, by offering it each kind of answer in turn.

use caretcheck_core::{Domain, Error, Param, Step, Value};

use super::samples::Runs;

/// In the arguments of `run`, these come before text to type, and before lines to enter.
pub(super) const KEYS: &str = ":keys";
const LINE: &str = ":line";

/// The empty one is for a start with a selection.
const MOTIONS: &[&str] = &[
    "", "w", "e", "b", "l", "h", "j", "k", "$", "0", "^", "%", "}", "{", "G", "gg", "2w", "2j",
    "3l", "fa", "t ", "iw", "aw", "iW", "is", "ip", "ap", "i(", "a(", "i\"", "a\"",
];
/// For a command that takes only some characters, such as delimiters or the choices of a menu.
const SPECIAL_CHARS: &str = "([{<\"'`*yn1";
const DELIMITERS: &[&str] = &["(", ")", "[", "]", "{", "}", "\""];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Char,
    /// Typed as a key, where a `Delimiter` is entered as a line.
    Bracket,
    /// The same, but tried with another pair, since changing one into itself would look like doing nothing.
    Quote,
    Motion,
    Word,
    Number,
    Delimiter,
}

/// Shorter ones come first, since a command ignores answers that it does not read. Lines come last,
/// since one that reads keys would take their letters for those.
const SHAPES: &[&[Answer]] = {
    use Answer::{Bracket, Char, Delimiter, Motion, Number, Quote, Word};
    &[
        &[Motion],
        &[Char, Char],
        &[Quote, Bracket],
        &[Motion, Char],
        &[Motion, Bracket],
        &[Word],
        &[Number],
        &[Delimiter],
        &[Word, Word],
        &[Motion, Word],
        &[Char, Word],
    ]
};

/// One command, and a way to run a step on the samples.
pub(super) struct Reader<'a> {
    pub name: &'a str,
    /// Whether it is named by Vim's keys, whose arguments are typed without a mark before them.
    pub is_keys: bool,
    pub has_motions: bool,
    pub run: &'a mut dyn FnMut(Step) -> Result<Runs, Error>,
}

/// An answer's mark, its parameter, and the value to try.
type Part = (&'static str, Param, Value);

impl Reader<'_> {
    /// The parameters that give the command all that it reads, if any do.
    pub(super) fn parameters(&mut self) -> Result<Option<Vec<Param>>, Error> {
        let one_char = [part(Answer::Char)];
        let runs = self.offer(&one_char)?;
        let took_any = runs.took_input();
        if took_any && runs.acted() {
            return Ok(Some(self.params(&one_char)));
        }
        // In Vim `a` is half a text object, and some of the special characters are whole motions.
        if !self.has_motions || !runs.asked_for_input() {
            let special = self.special_chars()?;
            if let Some(first) = special.first().cloned() {
                let param = Param { name: "char".into(), domain: Some(Domain::OneOf(special)) };
                return Ok(Some(self.params(&[(KEYS, param, first)])));
            }
        }
        // It may read on only where its first character means something.
        if took_any && !self.offer(&[part(Answer::Quote)])?.asked_for_input() {
            return Ok(Some(self.params(&one_char)));
        }
        let mut idle = None;
        for shape in SHAPES {
            let has_line = shape.iter().any(|it| part(*it).0 == LINE);
            if shape.contains(&Answer::Motion) && !self.has_motions || has_line && self.is_keys {
                continue;
            }
            // The letters of a line would pass for a motion and whatever follows that.
            if has_line && self.has_motions && idle.is_some() {
                break;
            }
            let parts: Vec<Part> = shape.iter().copied().map(part).collect();
            let runs = self.offer(&parts)?;
            if runs.took_input() && runs.acted() {
                return Ok(Some(self.params(&parts)));
            }
            if runs.took_input() && idle.is_none() {
                idle = Some(self.params(&parts));
            }
        }
        Ok(idle)
    }

    fn special_chars(&mut self) -> Result<Vec<Value>, Error> {
        let mut acting = Vec::new();
        for char in SPECIAL_CHARS.chars().map(|char| Value::Text(char.into())) {
            let runs = self.offer(&[(KEYS, part(Answer::Char).1, char.clone())])?;
            if runs.took_input() && runs.acted() {
                acting.push(char);
            }
        }
        // A pair that it fails to take must stay among the cases, since that may be its bug.
        if acting.iter().filter_map(Value::as_text).any(|it| DELIMITERS.contains(&it)) {
            let missing: Vec<Value> = DELIMITERS
                .iter()
                .map(|it| Value::from(*it))
                .filter(|it| !acting.contains(it))
                .collect();
            acting.extend(missing);
        }
        Ok(acting)
    }

    fn offer(&mut self, parts: &[Part]) -> Result<Runs, Error> {
        let args = self.with_marks(parts).into_iter().map(|(_, value)| value).collect();
        (self.run)(Step::run(self.name, args))
    }

    fn params(&self, parts: &[Part]) -> Vec<Param> {
        self.with_marks(parts).into_iter().map(|(param, _)| param).collect()
    }

    /// Each argument, with a mark wherever the kind of answer changes.
    fn with_marks(&self, parts: &[Part]) -> Vec<(Param, Value)> {
        let mut all: Vec<(Param, Value)> = Vec::new();
        for (index, (mark, param, value)) in parts.iter().enumerate() {
            if !self.is_keys && (index == 0 || parts[index - 1].0 != *mark) {
                let domain = Some(Domain::OneOf(vec![(*mark).into()]));
                all.push((Param { name: mark[1..].into(), domain }, (*mark).into()));
            }
            let is_second = all.iter().any(|(earlier, _)| earlier.name == param.name);
            let name = format!("{}{}", param.name, if is_second { "2" } else { "" });
            all.push((Param { name, ..param.clone() }, value.clone()));
        }
        all
    }
}

fn part(answer: Answer) -> Part {
    let one_of = |values: &[&str]| Domain::OneOf(values.iter().map(|it| (*it).into()).collect());
    let (mark, name, domain, value) = match answer {
        Answer::Char => (KEYS, "char", Domain::Char, "a"),
        Answer::Bracket => (KEYS, "char", one_of(DELIMITERS), "]"),
        Answer::Quote => (KEYS, "char", one_of(DELIMITERS), "\""),
        Answer::Motion => (KEYS, "motion", one_of(MOTIONS), "iw"),
        Answer::Word => (LINE, "word", Domain::Word, "beta"),
        Answer::Delimiter => (LINE, "delimiter", one_of(&["(", "[", "{", "\""]), "("),
        Answer::Number => (LINE, "number", one_of(&["1", "2", "3", "10"]), "2"),
    };
    (mark, Param { name: name.into(), domain: Some(domain) }, value.into())
}
