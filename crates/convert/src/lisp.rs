//! Reads Emacs Lisp into forms that remember how they were written.

use caretcheck_core::{Diagnostic, Span};
use pest::Parser;

use crate::lisp_text::unescape;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/elisp.pest"]
struct Tokens;

/// Far beyond real code, and little enough for any stack.
const DEEPEST: usize = 500;

#[derive(Debug)]
pub(crate) struct Form<'a> {
    pub kind: Kind<'a>,
    /// As written.
    pub source: &'a str,
    pub line: usize,
    column: usize,
}

#[derive(Debug)]
pub(crate) enum Kind<'a> {
    /// A symbol, a number or a character.
    Atom,
    Text,
    /// Only between top-level forms.
    Comment,
    /// With its opening bracket, which also tells vectors and records from lists.
    Group(&'a str, Vec<Form<'a>>),
    Prefixed(&'a str, Box<Form<'a>>),
}

/// A bracket or a prefix whose form is still being read.
struct Opened<'a> {
    token: pest::Span<'a>,
    line: usize,
    column: usize,
    /// None for a prefix.
    items: Option<Vec<Form<'a>>>,
}

/// The top-level forms and comments.
pub(crate) fn read(source: &str) -> Result<Vec<Form<'_>>, Diagnostic> {
    let error = |token: pest::Span, message: &str| {
        Span::of_bytes(source, token.start()..token.end()).error(message)
    };
    let tokens = Tokens::parse(Rule::file, source)
        .map_err(|_| Span::of_bytes(source, 0..0).error("this is not Lisp"))?;
    let (mut forms, mut opened) = (Vec::new(), Vec::<Opened>::new());
    let (mut line, mut column, mut counted) = (1, 1, 0);
    for token in tokens {
        let span = token.as_span();
        for c in source[counted..span.start()].chars() {
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        counted = span.start();
        let leaf = |kind| Form { kind, source: span.as_str(), line, column };
        let enclosing = |start: &Opened, kind| Form {
            kind,
            source: &source[start.token.start()..span.end()],
            line: start.line,
            column: start.column,
        };
        let mut form = match token.as_rule() {
            Rule::EOI => break,
            Rule::comment => {
                forms.extend(opened.is_empty().then(|| leaf(Kind::Comment)));
                continue;
            }
            Rule::open | Rule::prefix if opened.len() == DEEPEST => {
                return Err(error(span, &format!("forms nest more than {DEEPEST} deep")));
            }
            rule @ (Rule::open | Rule::prefix) => {
                let items = (rule == Rule::open).then(Vec::new);
                opened.push(Opened { token: span, line, column, items });
                continue;
            }
            Rule::close => {
                let bracket = if span.as_str() == ")" { '(' } else { '[' };
                let Some(mut start) =
                    opened.pop_if(|start| start.token.as_str().ends_with(bracket))
                else {
                    return Err(error(span, "this bracket closes nothing"));
                };
                let items = start.items.take().unwrap_or_default();
                enclosing(&start, Kind::Group(start.token.as_str(), items))
            }
            Rule::string => leaf(Kind::Text),
            Rule::unfinished => return Err(error(span, "the file ends inside this text")),
            _ => leaf(Kind::Atom),
        };
        while let Some(prefix) = opened.pop_if(|start| start.items.is_none()) {
            form = enclosing(&prefix, Kind::Prefixed(prefix.token.as_str(), Box::new(form)));
        }
        opened.last_mut().and_then(|list| list.items.as_mut()).unwrap_or(&mut forms).push(form);
    }
    match opened.first() {
        Some(start) => Err(error(start.token, "this form is never closed")),
        None => Ok(forms),
    }
}

impl<'a> Form<'a> {
    pub(crate) fn atom(&self) -> Option<&'a str> {
        matches!(self.kind, Kind::Atom).then_some(self.source)
    }

    pub(crate) fn list(&self) -> Option<&[Form<'a>]> {
        match &self.kind {
            Kind::Group("(", items) => Some(items),
            Kind::Atom if self.source == "nil" => Some(&[]),
            _ => None,
        }
    }

    pub(crate) fn is_nil(&self) -> bool {
        self.list().is_some_and(<[_]>::is_empty)
    }

    /// The head and the arguments of `(head argument…)`.
    pub(crate) fn call(&self) -> Option<(&'a str, &[Form<'a>])> {
        let (head, arguments) = self.list()?.split_first()?;
        Some((head.atom()?, arguments))
    }

    /// The `x` of `'x` and `#'x`, however they are spelt.
    pub(crate) fn quoted(&self) -> Option<&Form<'a>> {
        match (&self.kind, self.call()) {
            (Kind::Prefixed("'" | "#'", form), _) => Some(form),
            (_, Some(("quote" | "function", [form]))) => Some(form),
            _ => None,
        }
    }

    /// The value of a string, or of a `concat` of strings.
    pub(crate) fn text(&self) -> Result<String, String> {
        match (&self.kind, self.call()) {
            (Kind::Text, _) => unescape(&self.source[1..self.source.len() - 1]),
            (_, Some(("concat", parts))) => parts.iter().map(Form::text).collect(),
            _ => Err(format!("`{}` is computed, where a plain string is needed", self.summary())),
        }
    }

    fn any_leaf(&self, wanted: &impl Fn(&Form) -> bool) -> bool {
        match &self.kind {
            Kind::Group(_, items) => items.iter().any(|item| item.any_leaf(wanted)),
            Kind::Prefixed(_, form) => form.any_leaf(wanted),
            _ => wanted(self),
        }
    }

    /// Whether a wanted symbol is anywhere inside.
    pub(crate) fn mentions(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.any_leaf(&|leaf| leaf.atom().is_some_and(&wanted))
    }

    /// The source, moved to the left margin unless that would change a string.
    pub(crate) fn code(&self) -> String {
        if self.any_leaf(&|leaf| leaf.source.contains('\n')) {
            return self.source.to_owned();
        }
        let lines = self.source.lines().map(|line| {
            let indent = line.len() - line.trim_start_matches(' ').len();
            &line[indent.min(self.column - 1)..]
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Enough to find it by.
    pub(crate) fn summary(&self) -> String {
        let first: String = self.source.chars().take_while(|c| *c != '\n').take(60).collect();
        if first == self.source { first } else { first + "…" }
    }
}
