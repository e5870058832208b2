//! Zed's recordings of Neovim: lines of JSON, each a state that was put in, a key, or a state that
//! was read. One recording is one process, so a later part may use what an earlier one left.

mod keys;
mod states;

use std::fs;
use std::path::{Path, PathBuf};

use caretcheck_core::{Error, Step};
use caretcheck_format::{Action, Expectation, Settings, Test};
use caretcheck_runner::files;
use serde::Deserialize;

use crate::importer::{Conversion, Importer};
use states::{Mode, lua_string};

pub(crate) const IMPORTER: Importer = Importer {
    name: "zed",
    files: ".json",
    recognises: |path| files::has_extension(path, "json"),
    read: |input, _| convert(input),
    write: None,
    as_it_is: None,
};

/// As Zed's Neovim has them. `--clean` loads matchit.
const PRELUDES: [&str; 2] =
    ["vim.cmd('set smartindent columns=100 lines=100')", "vim.cmd('runtime plugin/matchit.vim')"];

#[derive(Deserialize)]
enum Entry {
    Put { state: String },
    Key(String),
    Get { state: String, mode: Mode },
    ReadRegister { name: char, value: String },
    Exec { command: String },
    SetOption { value: String },
}

/// A `Put` and the entries up to the next one.
#[derive(Default)]
struct Part {
    line: usize,
    /// The marked text.
    put: String,
    /// The options and commands that came before it.
    earlier_code: Vec<String>,
    actions: Vec<Action>,
    /// Whether it may depend on what the parts before it left, such as a register.
    recalls: bool,
    /// Why it cannot be converted.
    fault: Option<String>,
}

fn convert(input: &Path) -> Result<Conversion, Error> {
    let mut settings = Settings { target: Some("nvim".into()), ..Settings::default() };
    settings.preludes = PRELUDES.iter().chain(&states::HELPERS).map(|&it| it.into()).collect();
    let mut conversion = Conversion::with_settings(&settings);
    if !input.is_dir() {
        add_recording(&mut conversion, input, &read_entries(input)?);
        return Ok(conversion);
    }
    for path in recordings_in(input)? {
        match read_entries(&path) {
            Ok(entries) => add_recording(&mut conversion, &path, &entries),
            Err(why) => conversion.omit(0, &name_of(&path), &why.to_string()),
        }
    }
    // The name of each has its file and line.
    conversion.omissions.iter_mut().for_each(|omission| omission.line = 0);
    Ok(conversion)
}

fn recordings_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listed.map_err(|error| Error::new(error.to_string()).within(folder.display()))?;
    paths.retain(|path| files::has_extension(path, "json"));
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Each with its line.
fn read_entries(path: &Path) -> Result<Vec<(usize, Entry)>, Error> {
    let (source, _) = files::read_text(path)?;
    let lines = (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty());
    let read = |(number, line)| match serde_json::from_str(line) {
        Ok(entry) => Ok((number, entry)),
        Err(why) => {
            let why = why.to_string().replace(" at line 1 ", " at ");
            let place = format!("{}:{number}", path.display());
            Err(Error::new(format!("this is no entry of Zed's recordings: {why}")).within(place))
        }
    };
    lines.map(read).collect()
}

/// Each part is a test of its own, except that those up to the last one that recalls stay together.
fn add_recording(conversion: &mut Conversion, path: &Path, entries: &[(usize, Entry)]) {
    let parts = read_parts(entries, conversion);
    let joined = parts.iter().rposition(|part| part.recalls).map_or(0, |last| last + 1);
    let (together, apart) = parts.split_at(joined);
    for group in std::iter::once(together).chain(apart.chunks(1)) {
        let Some(first) = group.first() else { continue };
        let name = format!("{}, line {}", name_of(path), first.line);
        match test(&name, group) {
            Ok(test) => conversion.add_test(first.line, &test),
            Err(reason) => conversion.omit(first.line, &name, &reason),
        }
    }
}

fn read_parts(entries: &[(usize, Entry)], conversion: &mut Conversion) -> Vec<Part> {
    let (mut parts, mut code) = (Vec::<Part>::new(), Vec::new());
    let mut typist = keys::Typist::default();
    for (line, entry) in entries {
        let command = match entry {
            Entry::Exec { command } => Some(command.clone()),
            Entry::SetOption { value } => Some(format!("set {value}")),
            _ => None,
        };
        let lua = command.map(|command| format!("vim.cmd({})", lua_string(&command)));
        if let (Some(part), false) = (parts.last_mut(), matches!(entry, Entry::Key(_))) {
            part.recalls |= typist.finish(&mut part.actions);
        }
        // Before the first `Put`, the buffer is empty.
        if matches!(entry, Entry::Put { .. }) || parts.is_empty() && lua.is_none() {
            let (line, earlier_code) = (*line, code.clone());
            parts.push(Part { line, put: "ˇ".into(), earlier_code, ..Part::default() });
        }
        typist.has_mappings |= matches!(entry, Entry::Exec { command } if command.contains("map"));
        code.extend(lua.clone());
        let Some(part) = parts.last_mut() else { continue };
        match entry {
            Entry::Put { state } => {
                part.put.clone_from(state);
                part.recalls = typist.may_have_set_options;
                typist.mode = if state.contains('«') { Mode::Visual } else { Mode::Normal };
            }
            Entry::Key(written) => match keys::in_vim_notation(written) {
                Some(key) => typist.keys.push(key),
                None if written.is_empty() => {}
                None => conversion
                    .warn(&format!("the key `{written}` is left out, since Neovim ignored it")),
            },
            Entry::Get { state, mode } => {
                typist.mode = *mode;
                if let Err(why) = states::expect(state, *mode, &mut part.actions) {
                    part.fault.get_or_insert(format!("the state in line {line} {why}"));
                }
            }
            Entry::ReadRegister { name, value } => {
                let [name, value] = [&name.to_string(), value].map(|text| lua_string(text));
                let check = Expectation::Check(format!("vim.fn.getreg({name}) == {value}"));
                part.actions.push(Action::Expect(check));
                part.recalls = true;
            }
            Entry::Exec { .. } | Entry::SetOption { .. } => {
                part.actions.extend(lua.map(|lua| Action::Step(Step::Eval(lua))));
            }
        }
    }
    if let Some(part) = parts.last_mut() {
        part.recalls |= typist.finish(&mut part.actions);
    }
    // Nothing was done with these.
    parts.retain(|part| !part.actions.is_empty() || part.fault.is_some());
    parts
}

fn test(name: &str, parts: &[Part]) -> Result<Test, String> {
    let mut actions = Vec::new();
    for part in parts {
        part.fault.clone().map_or(Ok(()), Err)?;
        let unreadable = |why| format!("the state in line {} {why}", part.line);
        if actions.is_empty() {
            actions.push(Action::Start(states::start(&part.put).map_err(unreadable)?));
        } else {
            actions.push(Action::Step(Step::Keys("<Esc>".into())));
            actions.push(Action::Step(states::put_again(&part.put).map_err(unreadable)?));
        }
        actions.extend(part.actions.iter().cloned());
    }
    let is_expectation = |action: &Action| matches!(action, Action::Expect(_));
    let last = actions.iter().rposition(is_expectation).ok_or("no result of it was recorded")?;
    actions.truncate(last + 1);
    // A recording does not say whether Neovim beeped.
    let mut index = actions.len();
    while index > 1 {
        index -= 1;
        if is_expectation(&actions[index]) && matches!(actions[index - 1], Action::Step(_)) {
            actions.insert(index, Action::Expect(Expectation::Survives));
        }
    }
    let setups = parts.first().map(|first| first.earlier_code.clone()).unwrap_or_default();
    Ok(Test::new(name.to_owned(), Settings { setups, ..Settings::default() }, actions))
}
