//! Texts in a language: from its grammar, or else from the syntax that the editor reports for it.
//!
//! To add a language, write its grammar and give it a row in [`LANGUAGES`].

use std::sync::Arc;

use caretcheck_core::{Case, Error, Rejection, Selection, State, Syntax, Target, chars, run_all};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draw::{Draw, Provenance, Turn};
use super::{GENERATORS, Generator, Grammar, Material, Random, excerpt};

pub(super) const NAME: &str = "language";

macro_rules! grammar {
    ($name:literal) => {
        include_str!(concat!("../../corpus/grammars/languages/", $name, ".bnf"))
    };
}

/// Each grammar, after its name and the other languages, major modes and filetypes that it suits.
#[rustfmt::skip]
const LANGUAGES: &[(&str, &str)] = &[
    ("lisp elisp emacs-lisp lisp-interaction lisp-data common-lisp scheme racket clojure fennel", grammar!("lisp")),
    ("c c-like c++ cpp objc java javascript js typescript ts rust csharp cs", grammar!("c")),
    ("python py", grammar!("python")),
    ("lua", grammar!("lua")),
    ("shell sh bash zsh shell-script", grammar!("shell")),
    ("markdown md gfm", grammar!("markdown")),
    ("html mhtml xhtml xml nxml sgml", grammar!("html")),
];

/// A language that texts are generated in.
#[derive(Debug, Clone)]
pub struct Language {
    pub name: Arc<str>,
    /// Whether the user's setup puts the editor in this language, so that cases need not name it.
    pub is_from_setup: bool,
    /// For a language outside [`LANGUAGES`], none until [`learn_languages`] has asked the target.
    grammar: Option<Grammar>,
    /// What starts a comment that its line ends, once the target has been asked.
    line_comment: Option<String>,
}

impl Language {
    pub fn named(name: &str) -> Self {
        let grammar = row_of(name).and_then(|(_, source)| Grammar::parse(source).ok());
        Self { name: name.into(), is_from_setup: false, grammar, line_comment: None }
    }

    pub(super) fn line_comment(&self) -> Option<&str> {
        self.line_comment.as_deref()
    }

    /// What a case in this language names.
    pub(crate) fn for_case(&self) -> Option<Arc<str>> {
        (!self.is_from_setup).then(|| self.name.clone())
    }
}

fn row_of(name: &str) -> Option<&'static (&'static str, &'static str)> {
    let lower = name.to_lowercase();
    let bare = lower.trim_end_matches("-mode").trim_end_matches("-ts");
    LANGUAGES.iter().find(|(names, _)| names.split(' ').any(|known| known == bare))
}

/// Checks that `target` has each of `chosen`, and gives a grammar to those that have none. With none
/// chosen, gives the language that the target's setup puts it in, if any.
pub fn learn_languages(
    chosen: &[Language],
    target: &mut dyn Target,
) -> Result<Vec<Language>, Error> {
    if chosen.is_empty() {
        return Ok(language_of_setup(target)?.into_iter().collect());
    }
    let learn = |language: &Language| {
        let syntax = check_language(language, target)?;
        let line_comment = syntax.as_ref().and_then(line_comment_of);
        let grammar = match (syntax, &language.grammar) {
            (_, Some(grammar)) => grammar.clone(),
            (Some(syntax), None) => grammar_of(&syntax)?,
            (None, None) => return Err(unknown(&language.name, &target.abilities().name)),
        };
        Ok(Language { grammar: Some(grammar), line_comment, ..language.clone() })
    };
    chosen.iter().map(learn).collect()
}

/// Fails if `target` refuses the language. Gives its syntax, if the target has languages.
pub fn check_language(
    language: &Language,
    target: &mut dyn Target,
) -> Result<Option<Syntax>, Error> {
    if language.is_from_setup || !target.abilities().languages {
        return Ok(None);
    }
    match syntax_in(Some(language.name.clone()), target)? {
        Ok(syntax) => Ok(Some(syntax)),
        // A setup that fails on this one text, in any language, may work on others.
        Err(rejection) if syntax_in(None, target)?.as_ref() == Err(&rejection) => {
            Ok(Some(Syntax::default()))
        }
        Err(rejection) => Err(Error::new(rejection.reason)),
    }
}

fn unknown(name: &str, target: &str) -> Error {
    let known = LANGUAGES.iter().filter_map(|(names, _)| names.split(' ').next());
    Error::new(format!(
        "there is no grammar for the language `{name}`, and {target} has no languages to ask about; \
         choose one of {}, or give a --grammar in its place",
        known.collect::<Vec<_>>().join(", ")
    ))
}

fn language_of_setup(target: &mut dyn Target) -> Result<Option<Language>, Error> {
    if !target.abilities().languages {
        return Ok(None);
    }
    let Ok(syntax) = syntax_in(None, target)? else { return Ok(None) };
    let Some(name) = &syntax.language else { return Ok(None) };
    let name = row_of(name).and_then(|(names, _)| names.split(' ').next()).unwrap_or(name);
    let line_comment = line_comment_of(&syntax);
    let mut language = Language { is_from_setup: true, line_comment, ..Language::named(name) };
    // A mode without comments, such as `text-mode`, is better served by the usual mix.
    if language.grammar.is_none() && !syntax.comments.is_empty() {
        language.grammar = Some(grammar_of(&syntax)?);
    }
    Ok(language.grammar.is_some().then_some(language))
}

fn line_comment_of(syntax: &Syntax) -> Option<String> {
    syntax.comments.iter().find(|(_, end)| end == "\n").map(|(start, _)| start.clone())
}

/// The syntax of a buffer in `language`, after the target's setup.
fn syntax_in(
    language: Option<Arc<str>>,
    target: &mut dyn Target,
) -> Result<Result<Syntax, Rejection>, Error> {
    let case = Case { language, ..Case::new(State::new("a b", Selection::at(0))?, Vec::new()) };
    Ok(run_all(target, &[case])?.remove(0).map(|trace| trace.start.syntax().clone()))
}

/// `any.bnf`, with the rules that it leaves to the syntax.
fn grammar_of(syntax: &Syntax) -> Result<Grammar, Error> {
    let around = |open: &str, inside: &str, close: &str| {
        format!("{} {inside} {}", chars::quote(open), chars::quote(close))
    };
    let bracketed = |inside: &str| -> Vec<String> {
        let pairs = syntax.brackets.iter();
        pairs.map(|(open, close)| around(&open.to_string(), inside, &close.to_string())).collect()
    };
    let mut strings = Vec::new();
    for quote in syntax.quotes.chars().map(String::from) {
        strings.push(format!("4 {}", around(&quote, "<remark>", &quote)));
        let escaped = syntax.escapes.chars().map(|escape| format!("a{escape}{quote}b"));
        strings.extend(escaped.map(|text| around(&quote, &chars::quote(&text), &quote)));
    }
    let comments = syntax.comments.iter().map(|(start, end)| {
        let line_end = if end == "\n" { end.clone() } else { format!(" {end}\n") };
        around(&format!("{start} "), "<remark>", &line_end)
    });
    let rules = [
        ("group", bracketed("<items>?"), "<word>"),
        ("block", bracketed(r#""\n" <inner>+"#), r#"<word> "\n" <inner>+"#),
        ("string", strings, "<word>"),
        ("comment", comments.collect(), r#""\n""#),
    ];
    let mut source = grammar!("any").to_owned();
    for (name, alternatives, otherwise) in rules {
        let rule =
            if alternatives.is_empty() { otherwise.into() } else { alternatives.join(" | ") };
        source += &format!("<{name}> ::= {rule}\n");
    }
    Grammar::parse(&source)
        .map_err(|why| Error::new(format!("the target's syntax cannot be used: {}", why.message)))
}

/// `round`, with two turns for the languages before each of its own. They get one where the user
/// has given texts or grammars, and none where there are no languages.
pub(super) fn with_turns(
    round: Vec<&'static Generator>,
    material: &Material,
) -> Vec<&'static Generator> {
    if material.languages.is_empty() {
        return round;
    }
    let turns = if material.texts.is_empty() && material.grammars.is_empty() { 2 } else { 1 };
    let own = GENERATORS.iter().filter(|generator| generator.name == NAME).cycle().take(turns);
    round.into_iter().flat_map(|other| own.clone().chain([other])).collect()
}

/// The languages take turns.
pub(super) fn draw(draw: &mut Draw, turn: Turn) -> Option<(Case, Provenance)> {
    let languages = &draw.material.languages;
    let Some(language) = languages.get(turn.index as usize % languages.len().max(1)) else {
        return draw.built_in(None);
    };
    let text = text(&mut draw.random, language.grammar.as_ref()?, draw.material.depth);
    let (case, provenance) = draw.case_in_sample(text)?;
    Some((Case { language: language.for_case(), ..case }, provenance))
}

/// Gives one of the languages to a case from another generator.
pub(super) fn assign(draw: &mut Draw, case: &mut Case) {
    if case.language.is_none() {
        case.language =
            draw.material.languages.choose(&mut draw.random).and_then(Language::for_case);
    }
}

/// The lengths, in bytes, that texts come close to.
const LENGTHS: [usize; 4] = [16, 28, 44, 64];
/// The share of texts that are cut short, as one is while it is being typed.
const UNFINISHED: f64 = 0.06;

fn text(random: &mut Random, grammar: &Grammar, depth: u32) -> String {
    let wanted = LENGTHS[random.random_range(0..LENGTHS.len())];
    // These grammars take about two rules for each level that a reader sees.
    let texts = [(); 4].map(|()| grammar.text(random, depth.saturating_mul(2)));
    let text = texts.into_iter().min_by_key(|text| text.len().abs_diff(wanted)).unwrap_or_default();
    if random.random_bool(UNFINISHED) {
        excerpt::window(random, &text, text.len() * 2 / 3).to_owned()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: usize = 1000;

    fn syntax(quotes: &str, comments: &[(&str, &str)]) -> Syntax {
        let comments = comments.iter().map(|&(start, end)| (start.into(), end.into())).collect();
        Syntax { quotes: quotes.into(), comments, ..Syntax::default() }
    }

    /// Most texts are short and balanced in `syntax`, and each of `parts` is in one of thirty.
    #[track_caller]
    fn check(grammar: &Grammar, syntax: &Syntax, parts: &[&str]) {
        let mut random = rand::SeedableRng::seed_from_u64(1);
        let texts = [(); SAMPLES].map(|()| text(&mut random, grammar, Material::default().depth));
        let count = |holds: &dyn Fn(&str) -> bool| texts.iter().filter(|it| holds(it)).count();
        assert!(count(&|text| syntax.is_balanced(text)) > SAMPLES * 9 / 10);
        assert!(count(&|text| text.len() <= 90) > SAMPLES * 9 / 10);
        for part in parts {
            assert!(count(&|text| text.contains(part)) > SAMPLES / 30, "{part:?}");
        }
    }

    #[test]
    fn each_language_has_its_comments_strings_and_nested_blocks() {
        let of = |name| Language::named(name).grammar.unwrap();
        let (hash, markup) = (syntax("'\"", &[("#", "\n")]), syntax("\"", &[("<!--", "-->")]));
        check(&of("emacs-lisp-mode"), &syntax("\"", &[(";", "\n")]), &[";;", "\"", ")))", "\n  ("]);
        let c = syntax("'\"", &[("//", "\n"), ("/*", "*/")]);
        check(&of("JavaScript"), &c, &["//", "/*", "\"", "{\n    ", "\n        "]);
        check(&of("python-ts"), &hash, &["# ", "'", "def ", ":\n    ", ":\n        "]);
        let lua = syntax("'\"", &[("--", "\n"), ("--[[", "]]")]);
        check(&of("lua"), &lua, &["-- ", "--[[", "'", "then\n  ", "  end\n"]);
        check(&of("bash"), &hash, &["# ", "\"$", "$(", "then\n  ", "done"]);
        check(&of("markdown"), &markup, &["# ", "\n  - ", "](", "```", "<!--"]);
        check(&of("html"), &markup, &["<!--", "=\"", ">\n  <", "></p>"]);
    }

    #[test]
    fn any_other_language_is_made_from_its_syntax() {
        let own =
            Syntax { brackets: vec![('<', '>')], ..syntax("`", &[("%", "\n"), ("{-", "-}")]) };
        check(&grammar_of(&own).unwrap(), &own, &["% ", "{- ", " -}", "`", ">>", "<\n  "]);
        let bare = Syntax { brackets: Vec::new(), ..syntax("", &[]) };
        check(&grammar_of(&bare).unwrap(), &bare, &["\n  "]);
    }
}
