//! The review screen's layout: the list, where there is room for it, one finding, and the keys.

use caretcheck_audit::report::Run;
use caretcheck_audit::{Pending, Ruling};
use caretcheck_core::{State, chars};
use caretcheck_format::{Action, Expectation, Notation, parse_state};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Borders, List, ListState, Padding, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::line;
use super::screen::{Screen, outcome};
use super::text::{self, LABEL_WIDTH};
use crate::output::shown;
use crate::picture::{self, Mark, Motions, Piece, Row};

const LIST_WIDTH: u16 = 36;
const WIDTH_FOR_LIST: u16 = 100;
/// Below this, every line counts: there are no frames, and no empty lines.
const HEIGHT_FOR_COMFORT: u16 = 20;
const MESSAGE_LINES: usize = 3;

pub(super) fn screen(frame: &mut Frame, screen: &mut Screen) {
    let area = frame.area();
    let is_roomy = area.height >= HEIGHT_FOR_COMFORT;
    let margin = Margin::new(is_roomy.into(), 0);
    let footer = footer(screen, area.inner(margin).width.into());
    let heights =
        [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(footer.len() as u16)];
    let [top, middle, bottom] = Layout::vertical(heights).areas(area);
    let list_width = if area.width >= WIDTH_FOR_LIST { LIST_WIDTH } else { 0 };
    let [left, right] =
        Layout::horizontal([Constraint::Length(list_width), Constraint::Fill(1)]).areas(middle);
    let panel = Block::new()
        .borders(if is_roomy { Borders::ALL } else { Borders::NONE })
        .border_type(BorderType::Rounded)
        .border_style(Style::new().dim())
        .padding(Padding::horizontal(is_roomy.into()));

    frame.render_widget(heading(screen), top.inner(margin));
    let mut selected = ListState::default().with_selected(Some(screen.current));
    frame.render_stateful_widget(list(screen).block(panel.clone()), left, &mut selected);
    frame.render_widget(&panel, right);
    let inside = panel.inner(right);
    let sections = sections(screen, inside.width.into());
    let lines = if is_roomy { sections.join(&Line::default()) } else { sections.concat() };
    scrolled(frame, lines, &mut screen.scroll, inside);
    frame.render_widget(Paragraph::new(footer), bottom.inner(margin));
    if let Some(line) = &screen.editor {
        let typed = visible_part(line, bottom.inner(margin).width.into()).0.width();
        frame.set_cursor_position((margin.horizontal + (LABEL_WIDTH + typed) as u16, bottom.y));
    }
    if anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never {
        frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
    }
}

fn heading(screen: &Screen) -> Line<'static> {
    let (number, all) = (screen.current + 1, screen.findings.len());
    let progress = match screen.decided.iter().filter(|decided| decided.is_none()).count() {
        0 => "all decided; q leaves".green().bold(),
        left => format!("{left} left").dim(),
    };
    Line::from(vec![format!("Finding {number} of {all}  ").bold(), progress])
}

fn oracle(pending: &Pending) -> Span<'static> {
    let word = pending.oracle.word;
    if pending.oracle.only_suspects() { word.yellow() } else { word.red() }
}

fn list(screen: &Screen) -> List<'static> {
    let items = screen.findings.iter().zip(&screen.decided).map(|(pending, decided)| {
        let name = Span::raw(chars::visible(&pending.command_name));
        let (mut state, name) = match decided.as_ref().map(|decided| decided.ruling) {
            None => (oracle(pending), name),
            Some(Ruling::Bug) => ("✓ bug".green(), name.dim()),
            Some(Ruling::Correct) => ("✓ correct".green(), name.dim()),
            Some(Ruling::DocsWrong) => ("✓ docs".green(), name.dim()),
        };
        state.content = format!("{:10}", state.content).into();
        Line::from(vec![state, name])
    });
    List::new(items).highlight_symbol("▸ ").highlight_style(Style::new().bold()).scroll_padding(2)
}

/// What is wrong comes first, and the docstring, which may be long, last.
fn sections(screen: &Screen, width: usize) -> Vec<Vec<Line<'static>>> {
    let pending = &screen.findings[screen.current];
    let drawn = |rows: Vec<Row>| rows.iter().flat_map(|row| text::row(row, width)).collect();
    let plain = |text: &str| text::prose(&[Piece(chars::visible(text), Vec::new())], width);
    let name = pending.command.as_ref().map_or(pending.command_name.clone(), |it| it.signature());
    let title = vec![oracle(pending).bold(), " ".into(), chars::visible(&name).bold()];
    let mut head = vec![Line::from(title)];
    head.extend(plain(pending.settings.note("reason").unwrap_or(&pending.test.name)));
    let notice = match &screen.decided[screen.current] {
        Some(decided) => Some(outcome(decided)),
        None => (!pending.shows).then(|| "It no longer shows. b keeps its test.".into()),
    };
    head.extend(notice.iter().flat_map(|notice| plain(notice)).map(Stylize::green));

    let mut sections = vec![head];
    let runs = pending.runs.iter();
    let stories = runs.map(|run| picture::story(&Run::of(run), Motions::BeforeAndAfter));
    let mut stories: Vec<Vec<Row>> = stories.collect();
    if let Some(last) = stories.last_mut() {
        // A crash's message is its reason, which is above.
        let reason = pending.settings.note("reason").map(chars::visible);
        let repeated = |row: &&mut Row| row.pieces.first().map(|it| &it.0) == reason.as_ref();
        last.iter_mut().filter(repeated).for_each(|row| row.pieces[0].0 = "as above".into());
        last.extend(expectation(pending, screen.editor.as_ref()));
    }
    sections.extend(stories.into_iter().map(drawn));
    let quote = pending.settings.note("quote").unwrap_or_default();
    let docs = match picture::docstring(pending.command.as_deref(), quote) {
        pieces if pieces.is_empty() => Row::text("docs", "none", &[Mark::Symbol]),
        pieces => Row { label: "docs".into(), pieces, is_buffer: false },
    };
    let file = Row::text("file", &shown(&pending.file), &[Mark::Symbol]);
    sections.extend([drawn(vec![docs]), drawn(vec![file])]);
    sections
}

/// While a state is being typed, that is the one shown.
fn expectation(pending: &Pending, editor: Option<&line::Line>) -> Vec<Row> {
    let state_rows = |label, state: State| {
        let start = pending.runs.last().map_or(&state, |run| &run.trace().start);
        let side = picture::side(&state.side, "sets");
        std::iter::once(Row::result(label, start, &state)).chain(side).collect()
    };
    match (editor.map(|line| parse_state(&line.text(), &Notation::default())), pending.expected()) {
        (Some(Ok(typed)), _) => state_rows("expected", typed),
        (Some(Err(_)), _) => vec![Row::text("expected", "not a state yet", &[Mark::Symbol])],
        (None, Some(state)) if pending.has_proposal() => state_rows("proposed", state),
        (None, Some(state)) => state_rows("expected", state),
        (None, None) => {
            let last = pending.test.last_expectations().iter();
            let asserted = last.filter_map(|item| match &item.action {
                Action::Expect(Expectation::Assert(code)) => Some(Row::text("assert", code, &[])),
                _ => None,
            });
            asserted.collect()
        }
    }
}

fn scrolled(frame: &mut Frame, mut lines: Vec<Line<'static>>, scroll: &mut usize, area: Rect) {
    let height = usize::from(area.height);
    *scroll = lines.len().saturating_sub(height).min(*scroll);
    lines.drain(..*scroll);
    if lines.len() > height && height > 1 {
        let hidden = lines.len() - height + 1;
        lines[height - 1] = format!("↓ {hidden} more lines: Space, PgUp").dim().into();
    }
    frame.render_widget(Paragraph::new(lines), area);
}

/// The state being typed, the message, and the keys.
fn footer(screen: &Screen, width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut keys = vec![("b", "bug"), ("e", "edit expected")];
    keys.extend(screen.findings[screen.current].has_proposal().then_some(("a", "accept")));
    keys.extend([
        ("c", "correct"),
        ("d", "docs wrong"),
        ("s", "skip"),
        ("u", "undo"),
        ("q", "quit"),
    ]);
    if let Some(line) = &screen.editor {
        let (left, right) = visible_part(line, width);
        let label = format!("{:LABEL_WIDTH$}", "expect").cyan().bold();
        lines.push(Line::from(vec![label, left.into(), right.into()]));
        keys = vec![
            ("Enter", "file as a bug"),
            ("Esc", "cancel"),
            ("Tab", "« »"),
            ("\\n", "new line"),
        ];
    }
    let (message, color) = match &screen.message {
        Ok(done) => (done, Color::Green),
        Err(why) => (why, Color::Red),
    };
    let message = text::prose(&[Piece(chars::visible(message), Vec::new())], width);
    lines.extend(message.into_iter().take(MESSAGE_LINES).map(|line| line.fg(color)));
    let mut line = Line::default();
    for (key, meaning) in keys {
        if line.width() + key.width() + 1 + meaning.width() > width {
            lines.push(std::mem::take(&mut line));
        }
        line.extend([key.cyan().bold(), format!(" {meaning}  ").into()]);
    }
    lines.push(line);
    lines
}

/// The text on each side of the cursor, less as much of its start as keeps the cursor in view.
fn visible_part(line: &line::Line, width: usize) -> (String, String) {
    let (left, room) = (chars::visible(&line.left), width.saturating_sub(LABEL_WIDTH) * 3 / 4);
    let starts = left.char_indices().rev().map(|(at, _)| at);
    let start = starts.take_while(|at| left[*at..].width() <= room).last().unwrap_or(left.len());
    (left[start..].to_owned(), chars::visible(&line.right))
}
