//! The arguments of carettest's macros.

use crate::lisp::Form;

/// Keyword arguments. Of two with one keyword, the last counts.
pub(crate) struct Keywords<'f>(Vec<(&'f str, &'f Form<'f>)>);

impl<'f> Keywords<'f> {
    /// The keyword arguments that `forms` starts with, and the forms after them.
    pub(crate) fn leading(
        mut forms: &'f [Form<'f>],
        known: &[&str],
    ) -> Result<(Self, &'f [Form<'f>]), String> {
        let mut pairs = Vec::new();
        while let Some(keyword) = forms.first().and_then(keyword) {
            if !known.contains(&keyword) {
                return Err(format!("this macro takes no `{keyword}`"));
            }
            pairs.push((keyword, forms.get(1).ok_or(format!("`{keyword}` has no value"))?));
            forms = &forms[2..];
        }
        Ok((Self(pairs), forms))
    }

    pub(crate) fn all(forms: &'f [Form<'f>], known: &[&str]) -> Result<Self, String> {
        match Self::leading(forms, known)? {
            (keywords, []) => Ok(keywords),
            (_, [extra, ..]) => Err(format!("`{}` follows no keyword", extra.summary())),
        }
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&'f Form<'f>> {
        self.0.iter().rfind(|(keyword, _)| *keyword == wanted).map(|(_, value)| *value)
    }

    /// The value, which must be one of two symbols. The first is the default.
    pub(crate) fn choice<'w>(&self, keyword: &str, words: [&'w str; 2]) -> Result<&'w str, String> {
        let Some(value) = self.get(keyword) else { return Ok(words[0]) };
        let written = value.quoted().unwrap_or(value).source;
        let word = words.into_iter().find(|word| *word == written);
        word.ok_or_else(|| format!("`{keyword}` is neither `{}` nor `{}`", words[0], words[1]))
    }

    pub(crate) fn marker(&self, keyword: &str, usual: &str) -> Result<String, String> {
        self.get(keyword).map_or(Ok(usual.to_owned()), marker)
    }

    pub(crate) fn two_markers(
        &self,
        keyword: &str,
        usual: [&str; 2],
    ) -> Result<[String; 2], String> {
        match self.get(keyword).map(Form::list) {
            None => Ok(usual.map(str::to_owned)),
            Some(Some([first, second])) => Ok([marker(first)?, marker(second)?]),
            Some(_) => Err(format!("`{keyword}` is not an unquoted list of two strings")),
        }
    }
}

pub(crate) fn keyword<'a>(form: &Form<'a>) -> Option<&'a str> {
    form.atom().filter(|atom| atom.starts_with(':'))
}

fn marker(form: &Form) -> Result<String, String> {
    Some(form.text()?).filter(|text| !text.is_empty()).ok_or_else(|| "a marker is empty".into())
}

/// The function that a test calls.
pub(crate) enum Function<'f> {
    /// As the symbol is written.
    Named(&'f str),
    /// The forms of a lambda without parameters.
    Body(&'f [Form<'f>]),
    /// Any other lambda, or an expression that gives a function.
    Computed(&'f Form<'f>),
    /// A quoted lambda that binds variables, which it does dynamically in any file.
    Dynamic(&'f Form<'f>),
}

impl<'f> Function<'f> {
    /// What an argument that is evaluated gives.
    pub(crate) fn evaluated(form: &'f Form<'f>) -> Self {
        match form.quoted() {
            Some(quoted) if form.source.starts_with('\'') => Self::quoted(quoted),
            Some(quoted) => Self::literal(quoted),
            None if form.atom().is_some() => Self::Computed(form),
            None => Self::literal(form),
        }
    }

    fn quoted(form: &'f Form<'f>) -> Self {
        let binds = form.mentions(|symbol| matches!(symbol, "let" | "let*"));
        if binds { Self::Dynamic(form) } else { Self::literal(form) }
    }

    fn literal(form: &'f Form<'f>) -> Self {
        match (form.atom(), form.call()) {
            (Some(name), _) => Self::Named(name),
            (_, Some(("lambda", [parameters, body @ ..]))) if parameters.is_nil() => {
                let is_interactive = |form: &Form| matches!(form.call(), Some(("interactive", _)));
                Self::Body(&body[body.iter().take_while(|form| is_interactive(form)).count()..])
            }
            _ => Self::Computed(form),
        }
    }

    pub(crate) fn all_in(list: &'f Form<'f>) -> Result<Vec<Self>, String> {
        let read = if list.quoted().is_some() { Self::quoted } else { Self::evaluated };
        Ok(elements(list)?.iter().map(read).collect())
    }
}

/// The elements of `'(…)` or `(list …)`.
pub(crate) fn elements<'f>(form: &'f Form<'f>) -> Result<&'f [Form<'f>], String> {
    match (form.quoted().and_then(Form::list), form.call()) {
        (Some(items), _) | (_, Some(("list", items))) => Ok(items),
        _ => Err(format!("`{}` is computed, where a plain list is needed", form.summary())),
    }
}
