//! The files of a library, numbered as one long text so that a line number names its file too.

use std::path::{Path, PathBuf};

use caretcheck_core::{Encoding, Error, LineColumn, chars};
use rhai::{AST, Engine, Position};

use crate::bundled;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum LibraryFile {
    /// `std`, or a part of it such as `std/words`.
    Bundled(String),
    Path(PathBuf),
}

impl LibraryFile {
    /// The same for every way to name the file.
    pub(crate) fn canonical(&self) -> Result<Self, Error> {
        match self {
            Self::Path(path) => {
                path.canonicalize().map(Self::Path).map_err(|error| unreadable(path, &error))
            }
            bundled => Ok(bundled.clone()),
        }
    }

    /// What `import "path"` means in this file. It must be inside `root`, the library's folder.
    pub(crate) fn import(&self, path: &str, root: Option<&Path>) -> Result<Self, Error> {
        let path = path.strip_suffix(".rhai").unwrap_or(path);
        let neighbour = match self {
            Self::Path(importer) => importer.with_file_name(format!("{path}.rhai")),
            Self::Bundled(importer) => {
                let folder = importer.rfind('/').map_or("", |slash| &importer[..=slash]);
                return Ok(Self::Bundled(format!("{folder}{path}")));
            }
        };
        if bundled::source(path).is_some() && !neighbour.exists() {
            return Ok(Self::Bundled(path.to_owned()));
        }
        match neighbour.canonicalize().ok() {
            Some(file) if root.is_some_and(|root| file.starts_with(root)) => Ok(Self::Path(file)),
            _ => Err(Error::new(format!(
                "cannot import `{path}`: a script imports only .rhai files in its library's folder or below"
            ))),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    /// How messages name it: without what depends on the machine.
    pub(crate) fn name(&self, root: Option<&Path>) -> String {
        match self {
            Self::Bundled(name) => format!("{name}.rhai"),
            Self::Path(path) => root
                .and_then(|root| path.strip_prefix(root).ok())
                .unwrap_or(path)
                .display()
                .to_string(),
        }
    }

    pub(crate) fn read(&self) -> Result<String, Error> {
        match self {
            Self::Bundled(name) => bundled::source(name)
                .map(str::to_owned)
                .ok_or_else(|| Error::new(format!("there is no bundled `{name}`"))),
            Self::Path(path) => {
                let bytes =
                    caretcheck_core::read_file(path).map_err(|error| unreadable(path, &error))?;
                let (text, _) =
                    Encoding::decode(bytes).map_err(|error| error.within(path.display()))?;
                Ok(text.replace("\r\n", "\n"))
            }
        }
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::new(format!("cannot read the library {}: {error}", path.display()))
}

/// Rhai keeps a line number in 16 bits.
const MOST_LINES: usize = 60_000;

/// In place of a file's name. Diagnostics count its lines through all preludes.
pub const PRELUDE: &str = "prelude";

#[derive(Default, Clone)]
pub(crate) struct Sources {
    lines: Vec<String>,
    files: Vec<SourceFile>,
}

#[derive(Clone)]
struct SourceFile {
    /// For findings, which must read the same on every machine.
    name: String,
    /// For diagnostics, which an editor must be able to follow.
    path: PathBuf,
    lines_before: usize,
}

impl Sources {
    /// Compiles `text` with the line numbers that follow those of the earlier files.
    pub(crate) fn compile(
        &mut self,
        engine: &Engine,
        name: &str,
        path: Option<&Path>,
        text: &str,
    ) -> Result<AST, Error> {
        let lines_before = self.lines.len();
        if lines_before + text.lines().count() > MOST_LINES {
            return Err(Error::new(format!("{name}: a library has at most {MOST_LINES} lines")));
        }
        let path = path.unwrap_or(Path::new(name)).to_owned();
        self.files.push(SourceFile { name: name.to_owned(), path, lines_before });
        self.lines.extend(text.split('\n').map(str::to_owned));
        let compiled = engine.compile("\n".repeat(lines_before) + text);
        compiled.map_err(|error| self.at(error.1, Error::new(error.0.to_string())))
    }

    /// Points `error` at the token at `position`, since Rhai tells only where one starts.
    pub(crate) fn at(&self, position: Position, error: Error) -> Error {
        let line = position.line().unwrap_or(self.lines.len());
        let column = position.position().unwrap_or(1);
        let text = self.lines.get(line.wrapping_sub(1)).map_or("", String::as_str);
        let rest: String = text.chars().skip(column - 1).collect();
        self.at_text(LineColumn { line, column }, first_token(&rest), error)
    }

    /// Points `error` at the last line above `below` that ends with `text`. Rhai keeps no places of comments.
    pub(crate) fn at_comment(&self, below: Position, text: &str, error: Error) -> Error {
        let above = self.lines.iter().enumerate().take(below.line().unwrap_or(usize::MAX));
        let start = above.rev().find_map(|(index, line)| {
            let before = line.trim_end().trim_end_matches("*/").trim_end().strip_suffix(text)?;
            Some(LineColumn::line_start(index + 1).after(before))
        });
        match start {
            Some(start) => self.at_text(start, text, error),
            None => self.at(below, error),
        }
    }

    fn at_text(&self, start: LineColumn, text: &str, error: Error) -> Error {
        let Some(mut file) = self.file_of(start.line) else { return error };
        if file.name == PRELUDE {
            file = self.files.iter().find(|first| first.name == PRELUDE).unwrap_or(file);
        }
        let span = LineColumn { line: start.line - file.lines_before, ..start }.span(text);
        error.at(&file.path, &self.lines[file.lines_before..].join("\n"), span)
    }

    fn file_of(&self, line: usize) -> Option<&SourceFile> {
        self.files.iter().rfind(|file| file.lines_before < line)
    }

    pub(crate) fn file_and_line(&self, position: Position) -> (&str, usize) {
        let line = position.line().unwrap_or(self.lines.len());
        self.file_of(line).map_or(("", line), |file| (&file.name, line - file.lines_before))
    }

    pub(crate) fn path(&self, position: Position) -> PathBuf {
        let file = position.line().and_then(|line| self.file_of(line));
        file.map(|file| file.path.clone()).unwrap_or_default()
    }

    /// `file:line`.
    pub(crate) fn place(&self, position: Position) -> String {
        let (file, line) = self.file_and_line(position);
        format!("{file}:{line}")
    }

    /// The lines from that of `start` to that of `end`.
    pub(crate) fn text(&self, start: Position, end: Position) -> String {
        let lines =
            start.line().zip(end.line()).and_then(|(first, last)| self.lines.get(first - 1..last));
        lines.unwrap_or_default().join("\n")
    }
}

/// The word, the string or else the one char that `code` starts with.
fn first_token(code: &str) -> &str {
    let length = match code.chars().next() {
        Some('"') => code[1..].find('"').map(|close| close + 2),
        Some(c) if !chars::is_word(c) => Some(c.len_utf8()),
        _ => code.find(|c| !chars::is_word(c)),
    };
    &code[..length.unwrap_or(code.len())]
}
