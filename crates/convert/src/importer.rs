//! What each foreign format provides.

use std::path::Path;

use caretcheck_core::{Error, Target, chars};
use caretcheck_format::{Notation, Settings, Test, parse, print_settings, print_test};

#[derive(Debug)]
pub struct Importer {
    /// As in `--from`.
    pub name: &'static str,
    /// How messages and `--help` describe what it recognises: `.el`.
    pub files: &'static str,
    /// Whether a file or folder, which need not exist, is in this format.
    pub(crate) recognises: fn(&Path) -> bool,
    /// To `.caret`.
    pub(crate) read: Convert,
    /// From `.caret`.
    pub(crate) write: Option<Convert>,
    /// For a format whose files `test` and `audit --tests` take as they are.
    pub(crate) as_it_is: Option<AsItIs>,
}

#[derive(Debug)]
pub(crate) struct AsItIs {
    pub extension: &'static str,
    /// Gives a `run` step wherever a test calls a command, since an audit looks at no other steps.
    /// Its verdicts do not matter, so it may differ from [`Importer::read`] where those would.
    pub read_for_audit: Convert,
    /// Completes that, for a format in which only the target can tell what is a command.
    pub name_commands: Option<NameCommands>,
}

type NameCommands = fn(Vec<&mut Test>, &mut dyn Target) -> Result<(), Error>;

/// Paths in the result start at `new_folder`.
type Convert = fn(input: &Path, new_folder: &Path) -> Result<Conversion, Error>;

/// A file in the other format.
#[derive(Debug, Default)]
pub struct Conversion {
    pub text: String,
    pub is_caret: bool,
    /// How many tests it holds.
    pub tests: usize,
    /// The original's line for each test that [`Self::add_test`] added.
    pub(crate) lines: Vec<usize>,
    pub omissions: Vec<Omission>,
    /// Reasons why a converted test might get another verdict.
    pub warnings: Vec<String>,
}

/// A form or a test that could not be carried over.
#[derive(Debug)]
pub struct Omission {
    /// 0 where the original is a folder.
    pub line: usize,
    pub name: String,
    pub reason: String,
}

impl Conversion {
    /// A `.caret` file with these settings, and no tests yet.
    pub(crate) fn with_settings(settings: &Settings) -> Self {
        Self { text: print_settings(settings).join("\n") + "\n", ..Self::default() }
    }

    /// Adds the test from this line of the original, or lists it if it would not read back the same.
    pub(crate) fn add_test(&mut self, line: usize, test: &Test) {
        let printed = print_test(test, &Notation::default());
        let is_same = |read: &Test| {
            read.actions().eq(test.actions())
                && read.settings.setups == test.settings.setups
                && read.settings.preludes == test.settings.preludes
        };
        if !parse(&printed).is_ok_and(|suite| matches!(&suite.tests[..], [read] if is_same(read))) {
            return self.omit(line, &test.name, "it cannot be written exactly as a .caret test");
        }
        self.text.extend(["\n", &printed]);
        self.tests += 1;
        self.lines.push(line);
    }

    /// Lists what cannot be carried over, and marks its place with a comment.
    pub(crate) fn omit(&mut self, line: usize, name: &str, reason: &str) {
        let comment = chars::visible(&format!("Not converted, since {reason}: {name}"));
        self.text.extend(["\n# ", comment.replace('\n', " ").trim_end(), "\n"]);
        self.omissions.push(Omission { line, name: name.into(), reason: reason.into() });
    }

    /// Adds a warning, unless it is there already.
    pub(crate) fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.into());
        }
    }
}
