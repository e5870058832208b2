//! The review screen's state, and what each key does to it.

use std::io::{self, stdout};
use std::path::Path;

use caretcheck_audit::{Decided, Decision, Journal, Pending, Ruling};
use caretcheck_core::{Error, chars};
use caretcheck_format::{Notation, parse_state, quoted_state};
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyEvent, KeyEventKind,
    KeyModifiers,
};
use ratatui::crossterm::{cursor, execute};

use super::line::Line;
use crate::interrupt;
use crate::output::shown;

pub(super) struct Screen<'a> {
    pub findings: &'a [Pending],
    /// One for each finding.
    pub decided: Vec<Option<Decided>>,
    pub current: usize,
    /// In lines. Drawing brings it into range.
    pub scroll: usize,
    pub editor: Option<Line>,
    /// What the last key did, or why it did nothing.
    pub message: Result<String, String>,
    /// Saved once the screen has said so, since its test runs first, and may hang.
    asked: Option<Decision>,
    /// The findings that were decided or skipped, in order.
    history: Vec<usize>,
    suite: &'a Path,
    journal: &'a Journal,
}

type Draw = fn(&mut ratatui::Frame, &mut Screen);

const PAGE_LINES: usize = 5;

/// Shows `findings`, of which there is at least one, and gives the decisions that stand.
pub(super) fn run(
    findings: &[Pending],
    suite: &Path,
    journal: &Journal,
    draw: Draw,
) -> Result<Vec<Decided>, Error> {
    let mut screen = Screen {
        findings,
        decided: vec![None; findings.len()],
        current: 0,
        scroll: 0,
        editor: None,
        message: Ok(String::new()),
        asked: None,
        history: Vec::new(),
        suite,
        journal,
    };
    interrupt::before_ending(|| _ = restore_terminal());
    let ended = screen.show(draw);
    let restored = restore_terminal();
    ended.and(restored).map_err(|error| Error::new(format!("cannot use the terminal: {error}")))?;
    Ok(screen.decided.into_iter().flatten().collect())
}

/// What a decision did, in a line.
pub(super) fn outcome(Decided { ruling, file, origin, fails, .. }: &Decided) -> String {
    let what = match (ruling, fails) {
        (Ruling::Bug, false) => "bug, whose test does not fail now",
        (Ruling::Bug, true) if *origin == "proposed" => "bug, with a model's proposal",
        (Ruling::Bug, true) => "bug",
        (Ruling::Correct, _) => "correct",
        (Ruling::DocsWrong, _) => "docs wrong",
    };
    format!("{what}: {}", shown(file))
}

fn restore_terminal() -> io::Result<()> {
    let _ = execute!(stdout(), DisableBracketedPaste, cursor::Show);
    ratatui::try_restore()
}

impl Screen<'_> {
    fn show(&mut self, draw: Draw) -> io::Result<()> {
        let mut terminal = ratatui::try_init()?;
        // Otherwise each letter of a stray paste would be a decision.
        let _ = execute!(stdout(), EnableBracketedPaste);
        loop {
            terminal.draw(|frame| draw(frame, self))?;
            if let Some(decision) = self.asked.take() {
                self.decide(&decision);
                continue;
            }
            match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Press => {}
                Event::Key(key) if self.quits(key) => return Ok(()),
                Event::Key(key) if self.editor.is_some() => self.press_in_editor(key),
                Event::Key(key) => self.press(key),
                Event::Paste(text) => {
                    let text = chars::visible(&text.replace("\r\n", "\n").replace('\r', "\n"));
                    self.editor.iter_mut().for_each(|line| line.left += &text.replace('\n', "\\n"));
                }
                _ => {}
            }
        }
    }

    fn quits(&self, key: KeyEvent) -> bool {
        key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL
            || key.code == KeyCode::Char('q') && self.editor.is_none()
    }

    fn press(&mut self, key: KeyEvent) {
        if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            return;
        }
        self.message = Ok(String::new());
        match key.code {
            KeyCode::Char('b' | 'e' | 'a' | 'c' | 'd') if self.decided[self.current].is_some() => {
                self.message = Err("this one is decided; u takes decisions back".into());
            }
            KeyCode::Char('b') => self.ask(Decision::Bug),
            KeyCode::Char('a') => self.ask(Decision::Accept),
            KeyCode::Char('c') => self.ask(Decision::Correct),
            KeyCode::Char('d') => self.ask(Decision::DocsWrong),
            KeyCode::Char('e') => self.editor = Some(first_draft(&self.findings[self.current])),
            KeyCode::Char('s') => self.skip(),
            KeyCode::Char('u') => self.undo(),
            KeyCode::Up | KeyCode::Char('k') => self.go_to(self.current.saturating_sub(1)),
            KeyCode::Down | KeyCode::Char('j') => self.go_to(self.current + 1),
            KeyCode::PageUp => self.scroll = self.scroll.saturating_sub(PAGE_LINES),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll += PAGE_LINES,
            _ => {}
        }
    }

    fn press_in_editor(&mut self, key: KeyEvent) {
        let Some(line) = &mut self.editor else { return };
        self.message = Ok(String::new());
        match key.code {
            KeyCode::Esc => self.editor = None,
            KeyCode::Enter => match parse_state(&line.text(), &Notation::default()) {
                Ok(state) => self.ask(Decision::Expect(state)),
                Err(error) => self.message = Err(error.to_string()),
            },
            _ => line.press(key),
        }
    }

    fn ask(&mut self, decision: Decision) {
        (self.asked, self.message) = (Some(decision), Ok("running its test…".into()));
    }

    fn decide(&mut self, decision: &Decision) {
        match self.findings[self.current].decide(decision, self.suite, self.journal) {
            Ok(decided) => {
                self.message = Ok(outcome(&decided));
                self.decided[self.current] = Some(decided);
                self.editor = None;
                self.go_on();
            }
            Err(error) => self.message = Err(error.to_string()),
        }
    }

    fn skip(&mut self) {
        if self.decided[self.current].is_none() {
            self.message = Ok(format!("skipped {}", self.findings[self.current].command_name));
            self.go_on();
        }
    }

    /// To the next finding that waits, round to those that were skipped.
    fn go_on(&mut self) {
        self.history.push(self.current);
        let mut later = (self.current + 1..self.findings.len()).chain(0..self.current);
        let next = later.find(|index| self.decided[*index].is_none());
        self.go_to(next.unwrap_or(self.current));
    }

    /// Nothing is done to a decided finding, so its last place in the history is its decision.
    fn undo(&mut self) {
        let Some(&last) = self.history.last() else {
            self.message = Err("there is nothing to undo".into());
            return;
        };
        match self.decided[last].as_ref().map(|it| self.journal.undo(it.step)).transpose() {
            Ok(restored) => {
                let restored = restored.map(|file| format!("restored {}", shown(&file)));
                self.message = Ok(restored.unwrap_or_default());
                self.decided[last] = None;
                self.history.pop();
                self.go_to(last);
            }
            Err(error) => self.message = Err(error.to_string()),
        }
    }

    fn go_to(&mut self, index: usize) {
        (self.current, self.scroll) = (index.min(self.findings.len() - 1), 0);
    }
}

/// The best guess at the right result, with the cursor just after its caret.
fn first_draft(pending: &Pending) -> Line {
    let last = pending.runs.last().map(|run| run.after().unwrap_or(run.before()).clone());
    let quoted = pending.expected().or(last).map(|it| quoted_state(&it, &Notation::default()));
    let written = quoted.as_deref().map_or("", |quoted| &quoted[1..quoted.len() - 1]);
    let mut escaped = false;
    let caret = written.find(|c| {
        let is_caret = c == '|' && !escaped;
        escaped = c == '\\' && !escaped;
        is_caret
    });
    let (left, right) = written.split_at(caret.map_or(written.len(), |at| at + 1));
    Line { left: left.into(), right: right.into() }
}
