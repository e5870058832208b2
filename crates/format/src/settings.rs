use caretcheck_core::{LineColumn, Value, chars, did_you_mean};

use crate::Notation;
use crate::line::Setting;

/// The settings of a file, a test or a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    pub target: Option<String>,
    pub loads: Vec<String>,
    pub preludes: Vec<String>,
    /// Where each line of the preludes starts, if they were read from a file.
    pub prelude_starts: Vec<LineColumn>,
    /// The major mode or filetype.
    pub language: Option<String>,
    pub setups: Vec<String>,
    pub notation: Option<Notation>,
    pub skip: Option<String>,
    pub xfail: Option<String>,
    pub origin: Option<Origin>,
    pub notes: Vec<(String, Value)>,
}

/// Where an expectation came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// `captured`, `reference`, `suspect`, `flipped`, `proposed` or `approved`.
    pub word: &'static str,
    pub details: String,
    /// Where it is written; 0 when it was not read from a file.
    pub line: usize,
}

const ORIGINS: [&str; 6] = ["captured", "reference", "suspect", "flipped", "proposed", "approved"];

impl Origin {
    pub fn new(word: &'static str, details: impl Into<String>) -> Self {
        Self { word, details: details.into(), line: 0 }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("origin {} {}", self.word, self.details).trim_end())
    }
}

/// Checks the name of a language, which must fit on a `language` line as it is.
pub fn language_name(written: &str) -> Result<String, String> {
    let fits = |c: char| c.is_alphanumeric() || "+-_./*".contains(c);
    if written.is_empty() || !written.chars().all(fits) {
        let name = chars::quote(written);
        return Err(format!("{name} is no language; write one word, such as python or c++"));
    }
    Ok(written.to_owned())
}

impl Settings {
    /// What holds for a test with these settings in a file with those. Lists are the file's first.
    pub fn under(&self, file: &Settings) -> Settings {
        Settings {
            target: self.target.as_ref().or(file.target.as_ref()).cloned(),
            loads: [&file.loads[..], &self.loads].concat(),
            preludes: [&file.preludes[..], &self.preludes].concat(),
            prelude_starts: [&file.prelude_starts[..], &self.prelude_starts].concat(),
            language: self.language.as_ref().or(file.language.as_ref()).cloned(),
            setups: [&file.setups[..], &self.setups].concat(),
            notation: self.notation.as_ref().or(file.notation.as_ref()).cloned(),
            skip: self.skip.as_ref().or(file.skip.as_ref()).cloned(),
            xfail: self.xfail.as_ref().or(file.xfail.as_ref()).cloned(),
            origin: self.origin.as_ref().or(file.origin.as_ref()).cloned(),
            notes: [&file.notes[..], &self.notes].concat(),
        }
    }

    /// The text of the last note with this key.
    pub fn note(&self, key: &str) -> Option<&str> {
        self.notes.iter().rfind(|(known, _)| known == key)?.1.as_text()
    }

    pub fn has_origin(&self, word: &str) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.word == word)
    }

    /// `markers` changes the notation in force, which is `inherited` unless one was chosen here.
    pub(crate) fn apply(
        &mut self,
        setting: Setting,
        line: usize,
        inherited: &Notation,
    ) -> Result<(), String> {
        match setting {
            Setting::Target(_) if self.target.is_some() => {
                return Err("there is already a `target` line here".into());
            }
            Setting::Target(spec) => self.target = Some(spec),
            Setting::Load(path) => self.loads.push(path),
            Setting::Language(_) if self.language.is_some() => {
                return Err("there is already a `language` line here".into());
            }
            Setting::Language(name) => self.language = Some(language_name(&name)?),
            Setting::Notation(_) if self.notation.is_some() => {
                return Err("there is one `notation` line, and it comes before `markers`".into());
            }
            Setting::Notation(name) => self.notation = Some(Notation::named(&name)?),
            Setting::Markers(markers) => {
                let notation = self.notation.take().unwrap_or_else(|| inherited.clone());
                self.notation = Some(notation.with_markers(&markers)?);
            }
            Setting::Skip(why) => self.skip = Some(why),
            Setting::Xfail(why) => self.xfail = Some(why),
            Setting::Origin(text) => {
                let (word, details) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
                let Some(word) = ORIGINS.into_iter().find(|known| known.eq_ignore_ascii_case(word))
                else {
                    return Err(format!(
                        "an origin is one of {}{}",
                        ORIGINS.join(", "),
                        did_you_mean(word, ORIGINS)
                    ));
                };
                self.origin = Some(Origin { word, details: details.trim().to_owned(), line });
            }
            Setting::Note(key, value) => self.notes.push((key, value)),
        }
        Ok(())
    }
}
