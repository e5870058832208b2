//! What one line says, before the lines around it are looked at.

use caretcheck_core::{Diagnostic, LineColumn, Span, Step, Value};

use crate::read_state::{Written, unescape};
use crate::tokens::{Rule, Token, tokenize};

#[derive(Debug)]
pub(crate) struct Line<'a> {
    /// Without its indentation and its comment.
    pub span: Span,
    pub content: Content<'a>,
}

#[derive(Debug)]
pub(crate) enum Content<'a> {
    /// Blank, or a comment.
    Nothing,
    Test(&'a str),
    Cases(Step),
    /// One line of a state.
    State(Written<'a>),
    /// `given`, `motion`, `not` or `text`, and the quoted state on its line.
    Introduces(Keyword, Option<Written<'a>>),
    With(String, Value),
    Step(Step),
    /// `eval`, `check`, `assert`, `prelude` or `setup`, and the first line of its code.
    Code(Keyword, &'a str),
    MoreCode(&'a str),
    Save(&'a str),
    Blank,
    Unchanged,
    Survives,
    Signals(String),
    Setting(Setting),
    Row(Written<'a>, Box<Line<'a>>),
}

/// In lower case.
pub(crate) type Keyword = String;

#[derive(Debug, Clone)]
pub(crate) enum Setting {
    Target(String),
    Load(String),
    Language(String),
    Notation(String),
    Markers(Vec<(String, String)>),
    Skip(String),
    Xfail(String),
    Origin(String),
    Note(String, Value),
}

pub(crate) fn parse_line(text: &str, number: usize) -> Result<Line<'_>, Diagnostic> {
    let mut tokens = tokenize(text, number)?;
    tokens.retain(|token| token.as_rule() != Rule::comment);
    Reader { text, number }.line(&tokens)
}

struct Reader<'a> {
    text: &'a str,
    number: usize,
}

impl<'a> Reader<'a> {
    fn span(&self, token: &Token) -> Span {
        let before = &self.text[..token.as_span().start()];
        LineColumn::line_start(self.number).after(before).span(token.as_str().trim_end())
    }

    fn line(&self, tokens: &[Token<'a>]) -> Result<Line<'a>, Diagnostic> {
        let Some((first, rest)) = tokens.split_first() else {
            return Ok(Line {
                span: LineColumn::line_start(self.number).span(""),
                content: Content::Nothing,
            });
        };
        let span = Span { end: self.span(rest.last().unwrap_or(first)).end, ..self.span(first) };
        let content = match (first.as_rule(), rest) {
            (Rule::block, _) => Content::State(Written::block(first.as_str(), span.start)?),
            (Rule::more_code, _) => Content::MoreCode(first.as_str().get(4..).unwrap_or_default()),
            (Rule::quoted, []) => Content::State(self.state(first)),
            (Rule::quoted, [_arrow, right @ ..]) => {
                Content::Row(self.state(first), Box::new(self.line(right)?))
            }
            _ => self.keyword_line(first.as_str().to_ascii_lowercase(), rest, span)?,
        };
        Ok(Line { span, content })
    }

    fn keyword_line(
        &self,
        keyword: Keyword,
        rest: &[Token<'a>],
        span: Span,
    ) -> Result<Content<'a>, Diagnostic> {
        let text = rest.first().map_or("", |token| token.as_str().trim_end());
        let string = || rest.first().map_or(Ok(String::new()), |token| self.string(token));
        Ok(match (keyword.as_str(), rest) {
            ("test", _) => Content::Test(text),
            ("cases", [_, keys])
                if text.eq_ignore_ascii_case("keys") && keys.as_rule() == Rule::quoted =>
            {
                Content::Cases(Step::Keys(self.string(keys)?))
            }
            ("cases", [name, args @ ..]) => Content::Cases(self.call(name, args)?),
            ("run", [name, args @ ..]) => Content::Step(self.call(name, args)?),
            ("keys", _) => Content::Step(Step::Keys(string()?)),
            ("given" | "motion" | "not" | "text", _) => {
                Content::Introduces(keyword, rest.first().map(|token| self.state(token)))
            }
            ("eval" | "check" | "assert" | "prelude" | "setup", _) => Content::Code(keyword, text),
            ("with", [_, value]) => Content::With(text.to_owned(), self.value(value)?),
            ("save", _) => Content::Save(text),
            ("?", _) => Content::Blank,
            ("unchanged", _) => Content::Unchanged,
            ("survives", _) => Content::Survives,
            ("signals", _) => Content::Signals(string()?),
            ("target", [path]) => Content::Setting(Setting::Target(self.path(path)?)),
            ("load", [path]) => Content::Setting(Setting::Load(self.path(path)?)),
            ("language", _) => Content::Setting(Setting::Language(text.to_owned())),
            ("notation", _) => Content::Setting(Setting::Notation(text.to_ascii_lowercase())),
            ("skip", _) => Content::Setting(Setting::Skip(string()?)),
            ("xfail", _) => Content::Setting(Setting::Xfail(string()?)),
            ("origin", _) => Content::Setting(Setting::Origin(text.to_owned())),
            ("note", [_, value]) => {
                Content::Setting(Setting::Note(text.to_owned(), self.value(value)?))
            }
            ("markers", _) => {
                let marker = |pair: &[Token]| {
                    Ok((pair[0].as_str().to_ascii_lowercase(), self.string(&pair[1])?))
                };
                Content::Setting(Setting::Markers(
                    rest.chunks_exact(2).map(marker).collect::<Result<_, _>>()?,
                ))
            }
            _ => return Err(span.error(format!("this `{keyword}` line is incomplete"))),
        })
    }

    fn state(&self, token: &Token<'a>) -> Written<'a> {
        Written::quoted(token.as_str(), self.span(token).start)
    }

    fn string(&self, token: &Token) -> Result<String, Diagnostic> {
        match token.as_rule() {
            Rule::quoted => unescape(self.state(token)),
            _ => Ok(token.as_str().trim_end().to_owned()),
        }
    }

    /// A path needs no quotes, but people who put them around one with spaces mean the same.
    fn path(&self, token: &Token) -> Result<String, Diagnostic> {
        let text = token.as_str().trim_end();
        if text.len() >= 2 && text.starts_with('"') && text.ends_with('"') {
            return unescape(Written::quoted(text, self.span(token).start));
        }
        Ok(text.to_owned())
    }

    fn call(&self, name: &Token, args: &[Token]) -> Result<Step, Diagnostic> {
        let args = args.iter().map(|arg| self.value(arg)).collect::<Result<_, _>>()?;
        Ok(Step::run(self.string(name)?, args))
    }

    fn value(&self, token: &Token) -> Result<Value, Diagnostic> {
        Ok(match token.as_rule() {
            Rule::boolean => Value::Bool(token.as_str().eq_ignore_ascii_case("true")),
            Rule::integer => {
                let fits = |n: &i128| (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(n);
                let number = token.as_str().parse().ok().filter(fits);
                Value::Int(number.ok_or_else(|| {
                    self.span(token).error("this integer needs more than 64 bits")
                })?)
            }
            Rule::list | Rule::inner_list => {
                let items = token.clone().into_inner().map(|item| self.value(&item));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            _ => Value::Text(self.string(token)?),
        })
    }
}
