//! Kakoune's own suite, in which each folder with a file `cmd` is a test.
//!
//! `cmd` has the keys, `in` the text with its selections as `%(…)`, and `rc` commands to run first.
//! `out`, `kak_NAME` and `error` are the text, the expansion and the error that are expected.

use std::path::Path;
use std::{fs, io};

use caretcheck_core::{Cursor, Error, Selection, State, Step, chars, read_file};
use caretcheck_format::{Action, Expectation, Settings, Test};
use walkdir::WalkDir;

use crate::importer::{Conversion, Importer};

pub(crate) const IMPORTER: Importer = Importer {
    name: "kakoune",
    files: "folders",
    recognises: |path| path.join("cmd").is_file() || is_runner(&path.join("run")),
    read: |input, _| convert(input),
    write: None,
    as_it_is: None,
};

/// Files that make a test more than keys and states, each with why.
const NOT_CARRIED_OVER: &[(&str, &str)] = &[
    ("script", "its `script` talks to the user interface"),
    ("enabled", "only its program `enabled` can tell whether it applies"),
    ("env", "its `env` is a shell script that changes Kakoune's environment"),
];

/// The runner types with `execute-keys`, which stops at the first error and makes one undo step.
/// Its errors are noted, since a step also refuses for one in a hook, which the runner lets pass.
const PRESS: &str = "\
declare-option str press_error
define-command press -params 1 %{
    try %{ execute-keys -with-maps -with-hooks -- %arg{1} } catch %{ ON_ERROR }
    execute-keys -with-hooks <c-l>
}";

const NOTE_ERROR: &str = "set-option buffer press_error %val{error}; fail \"error: %val{error}\"";
const HAD_NO_ERROR: &str = "same \"%opt{press_error}.\" ''";

/// The full stop keeps the shell from dropping final newlines.
const SAME: &str = "\
define-command same -params 2 %{
    evaluate-commands %sh{ [ \"$1\" = \"$2.\" ] || echo 'fail \"it is %arg{1}\"' }
}";

/// What the suite's script `run` lets pass. Newer ones let nothing pass.
struct Runner {
    ignores_errors: bool,
    ignores_failing_rc: bool,
}

impl Runner {
    fn above(folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        let path = folder.ancestors().map(|it| it.join("run")).find(|it| is_runner(it))?;
        let script = fs::read_to_string(path).ok()?;
        Some(Self {
            ignores_errors: script.contains("try %{ exec -with-maps"),
            ignores_failing_rc: script.contains("try %{ source rc }\n"),
        })
    }
}

fn is_runner(path: &Path) -> bool {
    path.is_file()
        && read_file(path).is_ok_and(|it| String::from_utf8_lossy(&it).contains("kak_commands="))
}

fn convert(input: &Path) -> Result<Conversion, Error> {
    if input.is_file() {
        return Err(
            Error::new("Kakoune's tests are folders, and this is a file").within(input.display())
        );
    }
    let found = Runner::above(input);
    let runner =
        found.as_ref().unwrap_or(&Runner { ignores_errors: false, ignores_failing_rc: false });
    let on_error = if runner.ignores_errors { "nop" } else { NOTE_ERROR };
    let preludes =
        ["set-option global autocomplete ''", &PRESS.replace("ON_ERROR", on_error), SAME];
    let preludes = preludes.map(Into::into).into();
    let settings = Settings { target: Some("kak".into()), preludes, ..Settings::default() };
    let mut conversion = Conversion::with_settings(&settings);
    if found.is_none() {
        conversion.warn(
            "the suite's script `run` is in no folder above, so an error fails a test, as it does \
             in the newest suites",
        );
    }
    for entry in WalkDir::new(input).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::new(format!("cannot read the tests: {error}")))?;
        let folder = entry.path();
        if !entry.file_type().is_dir() || !folder.join("cmd").exists() {
            continue;
        }
        let own = if entry.depth() == 0 {
            folder.file_name().map(Path::new)
        } else {
            folder.strip_prefix(input).ok()
        };
        let name = own.unwrap_or(folder).display().to_string();
        match test(&name, folder, runner) {
            Ok(test) => conversion.add_test(0, &test),
            Err(reason) => conversion.omit(0, &name, &reason),
        }
    }
    Ok(conversion)
}

fn test(name: &str, folder: &Path, runner: &Runner) -> Result<Test, String> {
    if let Some((_, why)) = NOT_CARRIED_OVER.iter().find(|(file, _)| folder.join(file).exists()) {
        return Err((*why).to_owned());
    }
    let text_of = |name| read(folder, name).map(Option::unwrap_or_default);
    let (rc, marked, cmd, out) = (text_of("rc")?, text_of("in")?, text_of("cmd")?, text_of("out")?);
    if rc.contains("%val{source}") {
        return Err("its `rc` needs to be in a file".into());
    }
    if marked.contains("%(") && (cmd.contains("g.") || cmd.contains("G.")) {
        return Err("`g.` can go to where the runner removed the `%(…)` markers".into());
    }
    let mut settings = Settings::default();
    // Another name costs a restart, so the runner's is given only to a test that has it somewhere.
    let mut words =
        [&rc, &cmd, &out].into_iter().flat_map(|it| it.split(|c| !char::is_alphanumeric(c)));
    if words.any(|word| word == "out") {
        settings.setups.push("rename-buffer out".into());
    }
    match rc.trim() {
        "" => {}
        rc if runner.ignores_failing_rc => settings.setups.push(format!("try {}", as_word(rc))),
        rc => settings.setups.push(rc.into()),
    }
    let start = start(&marked)?;
    let cmd = if runner.ignores_errors {
        cmd.trim_end_matches('\n')
    } else {
        cmd.strip_suffix('\n').unwrap_or(&cmd)
    };
    let step = Step::Eval(format!("press {}", as_word(&on_one_line(cmd))));
    let expectations = expectations(folder, runner)?.into_iter().map(Action::Expect);
    let actions = [Action::Start(start), Action::Step(step)].into_iter().chain(expectations);
    Ok(Test::new(name.to_owned(), settings, actions.collect()))
}

fn expectations(folder: &Path, runner: &Runner) -> Result<Vec<Expectation>, String> {
    if let Some(error) = read(folder, "error")? {
        if runner.ignores_errors {
            return Err("it expects an error, which this suite's runner never looks for".into());
        }
        // What comes before the last colon and quote says where in the runner the error was.
        let error = error.trim_end();
        return Ok(vec![Expectation::Signals(error.rsplit("': ").next().unwrap_or(error).into())]);
    }
    let mut all = Vec::new();
    if folder.join("rc").exists() {
        all.push(Expectation::Survives);
        all.extend((!runner.ignores_errors).then(|| Expectation::Check(HAD_NO_ERROR.into())));
    }
    all.extend(read(folder, "out")?.map(Expectation::Text));
    let entries = fs::read_dir(folder).map_err(|error| format!("it cannot be read: {error}"))?;
    let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let mut variables: Vec<String> = names.filter(|name| name.starts_with("kak_")).collect();
    variables.sort();
    for variable in variables {
        let written = read(folder, &variable)?.unwrap_or_default();
        if !variable.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(format!("`{variable}` is the name of no expansion"));
        }
        if variable == "kak_quoted_history" {
            return Err("its history starts with the runner's removal of the `%(…)` markers".into());
        }
        let value =
            written.strip_suffix('\n').ok_or(format!("its `{variable}` has no final newline"))?;
        let code = format!("same %sh{{ printf %s. \"${variable}\" }} {}", as_word(value));
        all.push(Expectation::Check(code));
    }
    // Most regression tests expect only that Kakoune lives.
    if all.is_empty() && runner.ignores_errors {
        all.push(Expectation::Survives);
    } else if all.is_empty() {
        all.push(Expectation::Assert("!refused".into()));
    }
    Ok(all)
}

/// None if there is no such file.
fn read(folder: &Path, name: &str) -> Result<Option<String>, String> {
    match read_file(&folder.join(name)) {
        Ok(bytes) => {
            String::from_utf8(bytes).map(Some).map_err(|_| format!("its `{name}` is not UTF-8"))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("its `{name}` cannot be read: {error}")),
    }
}

/// `a %(b) %(cd)` is `a ¦b «cd|»`: the last selection is the main one.
fn start(marked: &str) -> Result<State, String> {
    let (mut text, mut selections, mut rest) = (String::new(), Vec::new(), marked);
    while let Some((before, after)) = rest.split_once("%(") {
        text += before;
        let Some((selected, after)) = after.split_once(')') else {
            return Err("its `in` has a `%(` that is not closed".into());
        };
        rest = after;
        if selected.is_empty() {
            text += "%()";
            continue;
        }
        let anchor = text.chars().count();
        selections.push(Selection::new(anchor, anchor + selected.chars().count()));
        text += selected;
    }
    text += rest;
    if !text.ends_with('\n') {
        text += if chars::has_only_crlf(&text) { "\r\n" } else { "\n" };
    }
    let main = selections.pop().unwrap_or(Selection::at(0));
    let state = State::with_selections(text, main, selections).map_err(|it| it.to_string())?;
    Ok(Cursor::SelectingChar.canonical(&state).into_owned())
}

/// The same keys, with names for those that are white space other than a space.
fn on_one_line(keys: &str) -> String {
    // A `<` with no `>` after it stands for itself, until a name brings one.
    let (closed, open) = keys.split_at(keys.rfind('>').map_or(0, |at| at + 1));
    (closed.to_owned() + open.replace('<', "<lt>").as_str())
        .replace(['\n', '\r'], "<ret>")
        .replace('\t', "<tab>")
}

/// One word of a Kakoune command, quoted in the way that changes it least.
fn as_word(text: &str) -> String {
    let is_balanced = |(open, close): &(char, char)| {
        let depth =
            |depth: u32, c| (depth + u32::from(c == *open)).checked_sub(u32::from(c == *close));
        text.chars().try_fold(0, depth) == Some(0)
    };
    match [('{', '}'), ('[', ']'), ('(', ')')].into_iter().find(is_balanced) {
        Some((open, close)) if text.contains(['\'', '\n']) => format!("%{open}{text}{close}"),
        _ => format!("'{}'", text.replace('\'', "''")),
    }
}
