//! What one build of Helix says of itself: its version, and the commands in its palette.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use caretcheck_core::{Error, chars};

use super::config::{Action, UserConfig, command_key};
use super::terminal::{Output, Terminal};
use crate::process::Silence;
use crate::program::Program;

/// For starting, and for each part of the check that follows.
pub(super) const START_LIMIT: Duration = Duration::from_secs(5);
/// Rows and columns that show the whole palette at once.
const PALETTE_SIZE: (u16, u16) = (640, 480);
/// Helix takes keys one by one from when it has switched to this.
const ALTERNATE_SCREEN: &[u8] = b"\x1b[?1049h";

pub(super) struct Build {
    /// `Helix 25.07.1`.
    pub(super) name: String,
    /// Each command's name and documentation. Those that are typed start with a colon.
    pub(super) palette: Vec<(String, String)>,
    /// The key that the driver binds to each command that is not typed.
    keys: BTreeMap<String, char>,
}

impl Build {
    /// Asks the program, unless it has been asked since it was built.
    pub(super) fn of(program: &Program) -> Result<Arc<Self>, Error> {
        type Known = BTreeMap<(PathBuf, Option<SystemTime>), Arc<Build>>;
        static KNOWN: Mutex<Known> = Mutex::new(BTreeMap::new());
        let built = program.path.metadata().and_then(|file| file.modified()).ok();
        let key = (program.path.clone(), built);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(build) = known.get(&key) {
            return Ok(build.clone());
        }
        let mut build =
            Self { name: version(program)?, palette: Vec::new(), keys: BTreeMap::new() };
        build.palette = build.read_palette(program)?;
        build.keys = build.bound().map(String::from).zip((0..).map(command_key)).collect();
        Ok(known.entry(key).or_insert(Arc::new(build)).clone())
    }

    pub(super) fn doc(&self, command: &str) -> Option<&str> {
        self.palette.iter().find(|(name, _)| name == command).map(|(_, doc)| doc.as_str())
    }

    pub(super) fn key(&self, command: &str) -> Option<char> {
        self.keys.get(command).copied()
    }

    fn bound(&self) -> impl Iterator<Item = &str> {
        self.palette.iter().map(|(name, _)| name.as_str()).filter(|name| !name.starts_with(':'))
    }

    /// Starts Helix, and waits until it answers a key in its log.
    pub(super) fn open(
        &self,
        program: &Program,
        user: &UserConfig,
        size: (u16, u16),
    ) -> Result<Terminal, Error> {
        let commands: Vec<&str> = self.bound().collect();
        let mut terminal = Terminal::start(program, size, |folder| user.write(folder, &commands))
            .map_err(|error| program.cannot_start(&error))?;
        let is_up = |it: &Output| it.has_drawn(ALTERNATE_SCREEN) || it.log.bad_config().is_some();
        (terminal.wait(START_LIMIT, "", is_up))
            .map_err(|silence| self.failed(&mut terminal, silence, "it does not start"))?;
        if let Some(complaint) = terminal.output.log.bad_config() {
            // The palette is read with the driver's configuration alone.
            return Err(match self.palette.is_empty() {
                true => self.unusable(&format!("it refuses the driver's settings ({complaint})")),
                false => Error::new(format!("{}: {complaint}", self.name)),
            });
        }
        terminal.send(&Action::Pause.key().to_string());
        (terminal.wait(START_LIMIT, "", |it| it.log.find("pause", 0).is_some())).map_err(
            |silence| self.failed(&mut terminal, silence, "`:echo` does not show in its log"),
        )?;
        Ok(terminal)
    }

    /// Refuses a build on which the driver's way of working fails.
    pub(super) fn unusable(&self, why: &str) -> Error {
        Error::new(format!(
            "caretcheck cannot drive this build of {}: {why}\nIt reads Helix's log, which is no \
             promised interface. Helix 25.07.1 is known to work, and none before 25.07 does.",
            self.name
        ))
    }

    fn failed(&self, terminal: &mut Terminal, silence: Silence, otherwise: &str) -> Error {
        match silence {
            Silence::Died => Error::new(format!("{}, while starting", describe_death(terminal))),
            _ => self.unusable(otherwise),
        }
    }

    fn read_palette(&self, program: &Program) -> Result<Vec<(String, String)>, Error> {
        let mut terminal = self.open(program, &UserConfig::default(), PALETTE_SIZE)?;
        let [rows, columns] = [PALETTE_SIZE.0, PALETTE_SIZE.1]
            .map(|it| NonZero::new(it).unwrap_or(NonZero::<u16>::MIN));
        let mut screen = vt100::Parser::new(rows, columns, 0);
        let (mut seen, mut palette) = (0, None);
        terminal.send(&Action::Palette.key().to_string());
        // The list fills over several frames. It is looked at whenever the drawing pauses.
        let mut is_stale = false;
        let waited = terminal.wait(START_LIMIT, "", |Output { drawn, .. }| {
            if drawn.len() > seen {
                screen.process(&drawn[seen..]);
                (seen, is_stale) = (drawn.len(), true);
            } else if std::mem::take(&mut is_stale) {
                palette = palette_of(screen.screen().rows(0, PALETTE_SIZE.1));
            }
            palette.is_some()
        });
        waited.map_err(|it| self.failed(&mut terminal, it, "its command palette is unreadable"))?;
        Ok(palette.unwrap_or_default())
    }
}

/// Ends a process that has died, and tells how.
pub(super) fn describe_death(terminal: &mut Terminal) -> String {
    if let Some(panic) = terminal.output.log.panic() {
        return format!("Helix panicked: {panic}");
    }
    match (terminal.stop(), terminal.output.log.last_words()) {
        (status, words) if words.is_empty() => format!("Helix died ({status})"),
        (status, words) => format!("Helix died ({status}): {words}"),
    }
}

fn version(program: &Program) -> Result<String, Error> {
    let asking = Program { args: vec!["--version".into()], ..program.clone() };
    let mut terminal = Terminal::start(&asking, (24, 80), |_| Ok(()))
        .map_err(|error| program.cannot_start(&error))?;
    // Whatever cuts the wait short, the lack of a version is what the user is told.
    let _ = terminal.wait(START_LIMIT, "", |output| output.drawn.contains(&b'\n'));
    let printed = String::from_utf8_lossy(&terminal.output.drawn);
    match printed.strip_prefix("helix ").and_then(|rest| rest.split_whitespace().next()) {
        Some(version) => Ok(format!("Helix {version}")),
        None => Err(Error::new(format!(
            "`{}` is not Helix: its --version prints {}",
            program.path.display(),
            chars::quote(format!("{printed}{}", terminal.output.log.last_words()).trim())
        ))),
    }
}

/// The table on the screen, once it has as many commands as its corner says:
///
/// ```text
/// │                                      394/394 │
/// │   name             bindings    doc           │
/// │ > no_op                        Do nothing    │
/// ```
fn palette_of(rows: impl Iterator<Item = String>) -> Option<Vec<(String, String)>> {
    let mut rows =
        rows.filter_map(|row| Some(row.split_once('│')?.1.rsplit_once('│')?.0.to_owned()));
    let total: usize =
        rows.next()?.trim().split_once('/').filter(|(a, b)| a == b)?.1.parse().ok()?;
    let header = rows.find(|row| row.trim_start().starts_with("name "))?;
    let (name_column, doc_column) = (header.find("name")?, header.find("doc")?);
    let mut palette: Vec<(String, String)> = Vec::new();
    for row in rows {
        let from = |column| row.chars().skip(column);
        let name: String = from(name_column).take_while(|c| *c != ' ').collect();
        let doc = from(doc_column).collect::<String>().trim().to_owned();
        if !name.is_empty() {
            palette.push((name, doc));
        } else if let Some((_, earlier)) = palette.last_mut().filter(|_| !doc.is_empty()) {
            earlier.extend(["\n", &doc]);
        }
    }
    (total > 0 && palette.len() == total).then_some(palette)
}
