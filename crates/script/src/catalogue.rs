//! What a library's source says about its commands.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use caretcheck_core::{CLIPBOARD, Command, Error, Side, Statement, Value};
use rhai::{ASTNode, Engine, FnAccess, Position, Stmt};

use crate::handle::to_value;
use crate::library::Library;

/// Each name's commands, the one with the most parameters first.
pub(crate) fn commands(library: &Library) -> Result<BTreeMap<String, Vec<Command>>, Error> {
    let mut commands = BTreeMap::<String, Vec<Command>>::new();
    let mut functions: Vec<_> = library.ast.iter_functions().collect();
    functions.sort_by_key(|function| (function.name, std::cmp::Reverse(function.params.len())));
    // A closure is a function too, with `$` in its name.
    for function in
        functions.iter().filter(|f| f.access == FnAccess::Public && !f.name.contains('$'))
    {
        let read = |docstring: &str| Command::new(function.name, &function.params, docstring);
        let docstring = docstring(&function.comments);
        let command = read(&docstring).map_err(|error| {
            // The tag at fault also fails alone, with the lines up to the next tag.
            let lines: Vec<&str> = docstring.lines().collect();
            let mut tags = lines.chunk_by(|_, next| !next.trim_start().starts_with('@'));
            let alone = tags.find_map(|tag| Some((tag[0], read(&tag.join("\n")).err()?)));
            let (line, error) = alone.unwrap_or(("", error));
            let own = library.ast.iter_fn_def().find(|other| {
                other.name == function.name && other.params.len() == function.params.len()
            });
            let body = own.map_or(Position::NONE, |own| own.body.start_position());
            library.sources.at_comment(body, line.trim(), error)
        })?;
        commands.entry(command.name.clone()).or_default().push(command);
    }
    Ok(commands)
}

fn docstring(comments: &[&str]) -> String {
    let lines =
        comments.iter().flat_map(|comment| comment.strip_suffix("*/").unwrap_or(comment).lines());
    let bare = lines.map(|line| {
        let line = line.trim();
        let text =
            ["///", "/**", "*"].iter().find_map(|lead| line.strip_prefix(lead)).unwrap_or(line);
        text.strip_prefix(' ').unwrap_or(text)
    });
    bare.collect::<Vec<_>>().join("\n")
}

/// The clipboard, and each key that a `//! @side KEY VALUE` line declares.
pub(crate) fn side_state(library: &Library, engine: &Engine) -> Result<Side, Error> {
    let mut side: Side = [(CLIPBOARD, Value::from(""))].into_iter().collect();
    for line in library.ast.doc().lines() {
        let Some(declared) = line.trim_start_matches(['/', '!', ' ']).strip_prefix("@side ") else {
            continue;
        };
        let (key, value) = declared.trim().split_once(' ').unwrap_or_default();
        let value = engine.eval_expression(value).and_then(|value| to_value(&value));
        let malformed = |_| {
            let error = Error::new("this line should look like `//! @side last_search \"\"`");
            library.sources.at_comment(Position::NONE, line.trim(), error)
        };
        side.set(key, value.map_err(malformed)?);
    }
    Ok(side)
}

/// Where the body of `command` starts. The path of a bundled file is relative, as in `std/words.rhai`.
pub(crate) fn definition(library: &Library, command: &str) -> Option<(PathBuf, usize)> {
    let overloads = library.ast.iter_fn_def().filter(|function| function.name == command);
    let start = overloads.max_by_key(|function| function.params.len())?.body.start_position();
    Some((library.sources.path(start), library.sources.file_and_line(start).1))
}

type Body = RangeInclusive<Position>;

fn bodies(library: &Library) -> Vec<(&str, Body)> {
    let functions = library.all_files().flat_map(|ast| ast.iter_fn_def());
    functions.map(|f| (f.name.as_str(), f.body.start_position()..=f.body.end_position())).collect()
}

/// The body of `command` and of every function that it names, directly or not.
fn reachable(library: &Library, command: &str) -> Vec<Body> {
    let all = bodies(library);
    let (mut seen, mut waiting) = (BTreeSet::from([command.to_owned()]), vec![command.to_owned()]);
    let mut reached = Vec::new();
    while let Some(name) = waiting.pop() {
        for (_, body) in all.iter().filter(|(known, _)| *known == name) {
            let text = library.sources.text(*body.start(), *body.end());
            let code =
                text.lines().map(|line| line.split_once("// ").map_or(line, |(code, _)| code));
            let words =
                code.flat_map(|code| code.split(|c: char| !caretcheck_core::chars::is_word(c)));
            waiting.extend(words.filter(|word| seen.insert((*word).to_owned())).map(str::to_owned));
            reached.push(body.clone());
        }
    }
    reached.sort_by_key(|body| *body.start());
    reached
}

pub(crate) fn source(library: &Library, command: &str) -> String {
    let bodies = reachable(library, command);
    bodies.iter().map(|body| library.sources.text(*body.start(), *body.end()) + "\n").collect()
}

/// Those that `command` can reach, or without one, those of every function.
pub(crate) fn statements(library: &Library, command: Option<&str>) -> Vec<Statement> {
    let bodies = match command {
        Some(command) => reachable(library, command),
        None => bodies(library).into_iter().map(|(_, body)| body).collect(),
    };
    let mut positions = BTreeSet::new();
    for ast in library.all_files() {
        ast.walk(&mut |path| {
            match path.last() {
                // The debugger reports neither of these.
                Some(ASTNode::Stmt(Stmt::Noop(_) | Stmt::Share(_))) => {}
                Some(node @ ASTNode::Stmt(_)) => _ = positions.insert(node.position()),
                _ => {}
            }
            true
        });
    }
    let inside =
        positions.into_iter().filter(|position| bodies.iter().any(|body| body.contains(position)));
    let statement = |position| {
        let (file, line) = library.sources.file_and_line(position);
        let path = library.sources.path(position);
        Statement { site: site(position), file: file.to_owned(), path, line }
    };
    inside.map(statement).collect()
}

/// A position as one number. Rhai keeps its line and its column in 16 bits each.
pub(crate) fn site(position: Position) -> u32 {
    (position.line().unwrap_or(0) << 16 | position.position().unwrap_or(0)) as u32
}

pub(crate) fn position(site: u32) -> Position {
    Position::new(((site >> 16) as u16).max(1), site as u16)
}
