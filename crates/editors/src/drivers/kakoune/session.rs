//! Runs cases in batches, and starts Kakoune afresh where a case could leave something for the next.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use caretcheck_core::{Abilities, Case, Command, Cursor, Error, Event, Rejection, Step};

use super::catalogue::Catalogue;
use super::editor::{Editor, Startup};
use super::script::{Script, Unfit, runs_code};
use super::trace::{Reader, fresh_side};
use super::{languages, manual, plugins};
use crate::connection::Fault;
use crate::program::{Launch, Program};
use crate::session::Session;
use crate::wire::Ran;

/// A batch grows to this many cases. What follows a case that needs a restart is run again.
const LARGEST_BATCH: usize = 128;

/// Nothing makes Kakoune forget what this key repeats.
const REPEATS_SELECTION: &str = "<a-.>";
/// Ways to the earlier lines of a prompt, which cannot be cleared either.
const TO_HISTORY: &[&str] = &["<up>", "<c-p>", ":<ret>", "<c-r>:", "reg{:}"];

struct Kakoune {
    program: Program,
    scripts: Vec<PathBuf>,
    preludes: Vec<String>,
    runtime: PathBuf,
    catalogue: Catalogue,
    /// None when the next case needs a new process.
    editor: Option<Editor>,
    /// That of `editor`.
    language: Option<Arc<str>>,
    /// Whether `editor` has run a case.
    is_used: bool,
    /// Whether one of those has searched, which scripts could find out.
    has_searched: bool,
    batch_size: usize,
    /// What was loaded can tell a used process from a new one.
    always_restarts: bool,
}

pub(super) fn start(
    program: &Program,
    launch: &Launch,
) -> Result<(Box<dyn Session>, Abilities), Error> {
    let (scripts, preludes) = (plugins::scripts_of(&launch.loads)?, launch.preludes.clone());
    let editor = Editor::start(
        program,
        &Startup { scripts: &scripts, preludes: &preludes, language: None },
    )?;
    let version = match editor.version.trim_start_matches('v') {
        "unknown" => manual::newest_release(&editor.runtime).unwrap_or_default(),
        version => version.to_owned(),
    };
    let abilities = Abilities {
        several_carets: true,
        cursor: Cursor::SelectingChar,
        side: fresh_side(),
        undo: Some(Step::Keys("u".into())),
        languages: true,
        ..Abilities::new(format!("Kakoune {version}").trim_end())
    };
    let code = scripts.iter().filter_map(|path| fs::read_to_string(path).ok());
    let code: String = code.chain(preludes.iter().cloned()).collect();
    let kakoune = Kakoune {
        program: program.clone(),
        runtime: editor.runtime.clone(),
        catalogue: Catalogue::new(&editor.runtime, &editor.definitions),
        always_restarts: code.contains(REPEATS_SELECTION)
            || editor.definitions.iter().any(|words| plugins::fires_once(words)),
        has_searched: false,
        editor: Some(editor),
        language: None,
        is_used: false,
        batch_size: 1,
        scripts,
        preludes,
    };
    Ok((Box::new(kakoune), abilities))
}

impl Kakoune {
    fn has_scripts(&self) -> bool {
        !self.scripts.is_empty() || !self.preludes.is_empty()
    }

    /// Whether the case could tell a used process from a new one.
    fn needs_new_process(&self, case: &Case) -> bool {
        let recalls = |code: &str| {
            code.contains(REPEATS_SELECTION) || TO_HISTORY.iter().any(|way| code.contains(way))
        };
        let step_recalls = |step: &Step| match step {
            Step::Run { name, .. } => **name == *REPEATS_SELECTION,
            Step::Keys(code) | Step::Eval(code) | Step::Check(code) => recalls(code),
        };
        self.always_restarts
            || case.steps.iter().any(step_recalls)
            || case.setup.iter().any(|code| recalls(code))
            || self.has_searched && (self.has_scripts() || runs_code(case))
    }

    /// The process for this case and those after it. The caller puts it back if it can be used again.
    fn take_editor(&mut self, first: &Case) -> Result<Editor, Error> {
        let fits =
            first.language == self.language && !(self.is_used && self.needs_new_process(first));
        if let Some(editor) = self.editor.take().filter(|_| fits) {
            return Ok(editor);
        }
        self.language.clone_from(&first.language);
        (self.is_used, self.has_searched) = (false, false);
        let bundled = |name| (name, languages::bundled_scripts(&self.runtime, &self.scripts));
        let language = first.language.as_deref().map(bundled);
        Editor::start(
            &self.program,
            &Startup { scripts: &self.scripts, preludes: &self.preludes, language },
        )
    }

    /// Answers some of the first of `cases`: at least one, if the process is new.
    fn run_batch(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault> {
        let editor = self.take_editor(cases[0]).map_err(Fault::Broken)?;
        let fits = |case: &&&Case| case.language == self.language && !self.needs_new_process(case);
        let cases =
            &cases[..1 + cases[1..].iter().take(self.batch_size - 1).take_while(fits).count()];
        let has_scripts = self.has_scripts();
        let editor = self.editor.insert(editor);
        if let Some(language) = &self.language
            && !languages::named_by(&editor.definitions)
                .any(|it| it == languages::filetype(language))
        {
            let why = format!("Kakoune has no filetype `{language}`");
            answered.extend(cases.iter().map(|_| Ran::Rejected(Rejection::of_start(&why))));
            return Ok(());
        }

        let mut script = Script::default();
        let plans: Vec<_> =
            cases.iter().map(|case| script.add(case, &self.catalogue, has_scripts)).collect();
        let unwritable = |error| Error::new(format!("cannot write the cases for Kakoune: {error}"));
        editor.send(script).map_err(unwritable).map_err(Fault::Broken)?;
        for (case, plan) in cases.iter().zip(plans) {
            let was_typed_in_used = plan.is_ok() && self.is_used;
            self.is_used |= plan.is_ok();
            let mut reader = Reader::new(editor, events, limit);
            let ran = match plan {
                Ok(plan) => reader.read(case, &plan).map_err(Fault::Silent)?,
                Err(Unfit::Start(why)) => Ran::Rejected(Rejection::of_start(why)),
                Err(Unfit::Step(index, why)) => Ran::Rejected(Rejection::of_step(index, why)),
                Err(Unfit::UnknownCommand(index)) => Ran::Unknown(index),
            };
            let Reader { lasting_change, searched, saw_old_search, .. } = reader;
            // An earlier case may have left a buffer that cannot be closed.
            let failed_start = matches!(ran, Ran::Rejected(Rejection { step: None, .. }));
            let could_see_search = saw_old_search || has_scripts || runs_code(case);
            let was_misled =
                was_typed_in_used && (failed_start || self.has_searched && could_see_search);
            self.has_searched |= searched;
            if !was_misled {
                answered.push(ran);
            }
            if was_misled || lasting_change.is_some() {
                events.extend(lasting_change.map(Event::Restart));
                (self.editor, self.batch_size) = (None, 1);
                return Ok(());
            }
        }
        self.batch_size = LARGEST_BATCH.min(self.batch_size * 4);
        loop {
            match editor.receive(limit) {
                Ok(record) if record.kind == "ended" => return Ok(()),
                Ok(_) => {}
                // Every case has its result, so only the process is lost.
                Err(_) => {
                    events.push(Event::Restart("Kakoune did not close a case's buffer".into()));
                    self.editor = None;
                    return Ok(());
                }
            }
        }
    }
}

impl Session for Kakoune {
    fn commands(&mut self, only_loaded: bool) -> Result<Vec<Command>, Error> {
        self.catalogue.commands(only_loaded)
    }

    fn run(
        &mut self,
        cases: &[&Case],
        limit: Duration,
        answered: &mut Vec<Ran>,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault> {
        let known = answered.len();
        while let left @ [_, ..] = &cases[answered.len() - known..] {
            self.run_batch(left, limit, answered, events)?;
        }
        Ok(())
    }

    fn describe_death(self: Box<Self>) -> String {
        self.editor.map_or("Kakoune died".to_owned(), Editor::describe_death)
    }
}
