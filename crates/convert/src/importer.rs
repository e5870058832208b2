//! What each foreign format provides.

use std::path::Path;

use caretcheck_core::Error;

pub struct Importer {
    pub name: &'static str,
    /// How messages and `--help` describe what it recognises: `.el`.
    pub files: &'static str,
    /// Whether a file or folder, which need not exist, is in this format.
    pub(crate) recognises: fn(&Path) -> bool,
    /// To `.caret`.
    pub(crate) read: Convert,
    /// From `.caret`.
    pub(crate) write: Option<Convert>,
}

/// Paths in the result start at `new_folder`.
type Convert = fn(input: &Path, new_folder: &Path) -> Result<Conversion, Error>;

/// A file in the other format.
#[derive(Debug, Default)]
pub struct Conversion {
    pub text: String,
    pub is_caret: bool,
    /// How many tests it holds.
    pub tests: usize,
    pub omissions: Vec<Omission>,
    /// Reasons why a converted test might get another verdict.
    pub warnings: Vec<String>,
}

/// A form or a test that could not be carried over.
#[derive(Debug)]
pub struct Omission {
    pub line: usize,
    pub name: String,
    pub reason: String,
}
