//! Vader's files: a text, keys or Vim script to run on it, and the text afterwards.
//!
//! Vader runs the cases of a file one after another in one buffer, while every test here starts
//! afresh. So a test's setup first runs the earlier cases again, which the prelude lists.

mod cases;
mod commands;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use caretcheck_core::{Error, Selection, State, Step};
use caretcheck_format::{Action, Expectation, Settings, Test};
use caretcheck_runner::{MAY_PASS, files};
use regex::Regex;

use crate::importer::{AsItIs, Conversion, Importer};
use cases::{Block, Case, pattern};

pub(crate) const IMPORTER: Importer = Importer {
    name: "vader",
    files: ".vader",
    recognises: |path| files::has_extension(path, "vader"),
    read: convert,
    write: None,
    as_it_is: Some(AsItIs {
        extension: "vader",
        read_for_audit: |input, _| convert_for_audit(input),
        name_commands: Some(commands::name_commands),
    }),
};

const SUPPORT: &str = include_str!("vader/support.vim");
const PLUGIN_FOLDERS: [&str; 5] = ["plugin", "autoload", "ftplugin", "indent", "syntax"];
/// How many folders, from that of the tests up, may be the plugin's.
const NEAREST_FOLDERS: usize = 4;

static PENDING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(TODO|FIXME)(?-u:\b)"));
static ASSERTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*($|"|(Assert|AssertEqual|AssertNotEqual|Log)\s)"#));
static READS_MESSAGES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(^|[:|'"]|silent!? )\s*\d*mes(sages?)?(?-u:\b)"#));
static STRING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"'[^']*'|"(\\.|[^"\\])*""#));
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"([[:word:]#:.]+)\s*\("));

fn convert(input: &Path, new_folder: &Path) -> Result<Conversion, Error> {
    let cases = cases::read(input)?;
    let from_here = files::relative(&files::absolute(input), &files::absolute(Path::new(".")));
    let name_file =
        format!("let g:vader_file = fnamemodify({}, ':p')", quoted(&from_here.to_string_lossy()));
    let plugin = plugin_around(input).map(|folder| files::relative(&folder, new_folder));
    let mut conversion = Conversion::with_settings(&Settings {
        target: Some("vim".into()),
        loads: plugin.iter().map(|folder| folder.display().to_string()).collect(),
        preludes: vec![SUPPORT.trim_end().into(), name_file, list_earlier(&cases)],
        ..Settings::default()
    });
    let mut earlier = 0;
    for case in &cases {
        conversion.add_test(case.action.line, &test(case, earlier)?);
        earlier += usize::from(leaves_traces(case));
        let blocks = [&case.before, &case.action, &case.then, &case.after];
        if blocks.iter().flat_map(|block| &block.lines).any(|line| line.contains("vader#")) {
            conversion.warn("some tests call Vader's own functions; `--load` its folder for them");
        }
    }
    Ok(conversion)
}

/// The nearest folder that holds a plugin's scripts, within the repository.
fn plugin_around(input: &Path) -> Option<PathBuf> {
    let has_scripts = |folder: PathBuf| {
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        entries.any(|entry| files::has_extension(&entry.path(), "vim"))
    };
    for folder in files::folder_of(input).ancestors().take(NEAREST_FOLDERS) {
        if PLUGIN_FOLDERS.iter().any(|name| has_scripts(folder.join(name))) {
            return Some(folder.into());
        } else if folder.join(".git").exists() {
            break;
        }
    }
    None
}

/// False for a case that only makes assertions about the text, the cursor and the syntax.
fn leaves_traces(case: &Case) -> bool {
    let readers = ["SyntaxAt", "SyntaxOf", "getline", "line", "col", "indent", "exists"];
    let only_asserts = |line: &String| {
        let code = STRING.replace_all(line, "''");
        ASSERTION.is_match(line) && CALL.captures_iter(&code).all(|it| readers.contains(&&it[1]))
    };
    let blocks = [&case.before, &case.action, &case.then, &case.after];
    case.action.label == "Do" || !blocks.iter().flat_map(|block| &block.lines).all(only_asserts)
}

/// What `VaderStart` runs again. A text is listed only where it is not that of the case before.
fn list_earlier(cases: &[Case]) -> String {
    let (mut code, mut text) = ("let g:vader_earlier = [".to_owned(), &[][..]);
    let all_but_last = &cases[..cases.len().saturating_sub(1)];
    for case in all_but_last.iter().filter(|case| leaves_traces(case)) {
        let scripts = [&case.before, &case.action, &case.then].map(script);
        let blocks: Vec<_> =
            scripts.iter().filter(|it| !it.is_empty()).map(|it| list(it)).collect();
        code += &format!("\n\\ #{{blocks: [{}]", blocks.join(", "));
        if !case.after.lines.is_empty() {
            code += &format!(", after: {}", list(&case.after.lines));
        }
        if !case.given.argument.is_empty() {
            code += &format!(", filetype: {}", quoted(&case.given.argument));
        }
        if case.given.lines != text {
            text = &case.given.lines;
            code += &format!(", given: {}", list(text));
        }
        code += "},";
    }
    code + "]"
}

fn name(case: &Case) -> String {
    let blocks = [Some(&case.action), Some(&case.then), case.expect.as_ref()];
    let comment = blocks.into_iter().flatten().map(|it| &it.comment).find(|it| !it.is_empty());
    match comment {
        Some(comment) => comment.replace(char::is_control, " "),
        None => format!("{} at line {}", case.action.label, case.action.line),
    }
}

fn start(case: &Case) -> Result<Action, Error> {
    Ok(Action::Start(State::new(case.given.lines.join("\n"), Selection::at(0))?))
}

/// `earlier` counts the cases to run before it.
fn test(case: &Case, earlier: usize) -> Result<Test, Error> {
    let setup = format!("call VaderStart({earlier}, {})", quoted(&case.given.argument));
    let mut settings = Settings::default();
    if PENDING.is_match(&case.action.comment) {
        settings.xfail = Some("it is pending in Vader".into());
        settings.notes.push((MAY_PASS.into(), true.into()));
    }
    let mut actions = vec![start(case)?];
    let blocks = [&case.before, &case.action, &case.then];
    if blocks.iter().flat_map(|block| &block.lines).any(|line| READS_MESSAGES.is_match(line)) {
        // The driver clears the history of messages after each step, so all of it must be one.
        let lines: Vec<_> =
            [setup].into_iter().chain(blocks.into_iter().flat_map(script)).collect();
        actions.extend(eval(&lines));
    } else {
        settings.setups.push(setup);
        actions.extend(blocks.into_iter().filter_map(|block| eval(&script(block))));
    }
    actions.extend(case.expect.as_ref().map(|expect| {
        Action::Expect(match &expect.lines[..] {
            // This never holds, in Vader as here: an empty buffer has one line.
            [] => Expectation::Check("getline(1, '$') == []".into()),
            lines => Expectation::Text(lines.join("\n")),
        })
    }));
    actions.extend(eval(&script(&case.after)));
    if !matches!(actions.last(), Some(Action::Expect(_))) {
        actions.push(Action::Expect(Expectation::Assert("!refused".into())));
    }
    Ok(Test::new(name(case), settings, actions))
}

/// The block as lines of Vim script.
fn script(block: &Block) -> Vec<String> {
    let Block { label, argument, lines, .. } = block;
    match &**label {
        "Do" => vec![format!("call VaderDo({})", quoted(&lines.concat()))],
        "Execute" if !argument.is_empty() => {
            let end = "END_OF_THE_BLOCK";
            [vec![format!("{argument} << {end}")], lines.clone(), vec![end.into()]].concat()
        }
        _ => lines.clone(),
    }
}

fn eval(lines: &[String]) -> Option<Action> {
    // Code in a `.caret` file cannot hold these, and they may matter: `normal i `.
    let is_awkward = |line: &String| {
        line.ends_with(char::is_whitespace) || line.contains(|c: char| c.is_control() && c != '\t')
    };
    let code = match lines.iter().any(is_awkward) {
        true => format!("call VaderExecute({})", list(lines)),
        false => lines.join("\n").trim().into(),
    };
    (!code.is_empty()).then_some(Action::Step(Step::Eval(code)))
}

/// As a string of Vim script.
fn quoted(text: &str) -> String {
    if !text.contains(char::is_control) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\t' => "\\t".into(),
        // Vim script has a line feed for a NUL.
        '\0' => "\\n".into(),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn list(lines: &[String]) -> String {
    format!("[{}]", lines.iter().map(|line| quoted(line)).collect::<Vec<_>>().join(", "))
}

/// Only the text, the filetype and the keys of each case, since an audit reads no prelude.
fn convert_for_audit(input: &Path) -> Result<Conversion, Error> {
    let mut conversion = Conversion::default();
    for case in cases::read(input)? {
        let mut settings = Settings::default();
        if !case.given.argument.is_empty() {
            settings.setups.push(format!("setlocal filetype={}", case.given.argument));
        }
        let typing = Action::Step(Step::Keys(commands::keys_of(&case.action)));
        let actions = vec![start(&case)?, typing, Action::Expect(Expectation::Survives)];
        conversion.add_test(case.action.line, &Test::new(name(&case), settings, actions));
    }
    Ok(conversion)
}
