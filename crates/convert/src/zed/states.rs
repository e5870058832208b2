//! Zed's marked texts, as the states that its Neovim had.

use caretcheck_core::{MODE, Selection, State, Step};
use caretcheck_format::{Action, Expectation};
use serde::Deserialize;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub(super) enum Mode {
    #[default]
    Normal,
    Insert,
    Replace,
    Visual,
    VisualLine,
    VisualBlock,
}

/// Positions are a row from 1 and a byte column from 0.
pub(super) const HELPERS: [&str; 2] = [
    "\
function zed_put(text, cursor, other_end)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, '\\n'))
  vim.api.nvim_win_set_cursor(0, cursor)
  if other_end then
    vim.cmd('normal! v')
    vim.api.nvim_win_set_cursor(0, other_end)
  end
end",
    "\
function zed_block(column, is_backward, rows)
  local here, there = vim.fn.col('.'), vim.fn.col('v')
  local top = math.min(vim.fn.line('.'), vim.fn.line('v'))
  local bottom = math.max(vim.fn.line('.'), vim.fn.line('v'))
  local found, yanked = {}, vim.fn.getreg('a', 1, true)
  for row = top, bottom do
    found[row] = #vim.fn.getline(row) >= column and (yanked[row - top + 1] or '') or nil
  end
  return vim.fn.mode() == '\\22' and math.min(here, there) - 1 == column
    and (here < there) == is_backward and vim.deep_equal(found, rows)
end",
];

/// What a `Put` gives. Zed sets Neovim's cursor to each end of a selection in turn, so the
/// selection covers one character more than its markers do.
pub(super) fn start(marked: &str) -> Result<State, String> {
    let (text, selection) = only_selection(marked)?;
    let chars: Vec<char> = text.chars().collect();
    // Normal mode keeps the cursor off the end of a line.
    let on_character = |at: usize| {
        let ends_line = chars.get(at).is_none_or(|c| *c == '\n');
        if ends_line && at > 0 && chars[at - 1] != '\n' { at - 1 } else { at }
    };
    let past = |at: usize| chars.len().min(at + 1);
    let selection = match (selection.anchor.map(on_character), selection.caret) {
        (None, caret) => Selection::at(on_character(caret)),
        (Some(anchor), caret) if anchor <= caret => Selection::new(anchor, past(caret)),
        (Some(anchor), caret) => Selection::new(past(anchor), caret),
    };
    State::new(text, selection).map_err(|error| error.to_string())
}

/// A `Put` that keeps the registers, marks and history.
pub(super) fn put_again(marked: &str) -> Result<Step, String> {
    let (text, selection) = only_selection(marked)?;
    let place = |at| {
        let (row, column) = row_and_column(&text, at);
        format!(", {{ {row}, {column} }}")
    };
    let places: String = selection.anchor.into_iter().chain([selection.caret]).map(place).collect();
    Ok(Step::Eval(format!("zed_put({}{places})", lua_string(&text))))
}

/// Adds what a `Get` says.
pub(super) fn expect(marked: &str, mode: Mode, actions: &mut Vec<Action>) -> Result<(), String> {
    if mode == Mode::VisualBlock
        && let (text, rows @ [_, _, ..]) = read(marked).as_ref().map(|(a, b)| (a, &b[..]))?
    {
        // Zed yanks a block to learn its shape.
        actions.push(Action::Step(Step::Keys("\"aygv".into())));
        actions.push(Action::Expect(Expectation::Text(text.clone())));
        actions.push(Action::Expect(Expectation::Check(block_check(text, rows))));
        return Ok(());
    }
    let (text, mut selection) = only_selection(marked)?;
    let name = match mode {
        Mode::Normal => "normal",
        Mode::Insert => "insert",
        Mode::Replace => "replace",
        Mode::Visual => "visual",
        Mode::VisualLine => "visual-line",
        Mode::VisualBlock => "visual-block",
    };
    if name.starts_with("visual") {
        selection.anchor.get_or_insert(selection.caret);
    }
    let mut state = State::new(text, selection).map_err(|error| error.to_string())?;
    state.side.set(MODE, name.into());
    // A state can only be expected of a step.
    if !matches!(actions.last(), Some(Action::Step(_))) {
        actions.push(Action::Step(Step::Keys("<Ignore>".into())));
    }
    actions.push(Action::Expect(Expectation::State(state)));
    Ok(())
}

/// Zed writes a block as one selection in each row that reaches its left edge.
fn block_check(text: &str, rows: &[Selection]) -> String {
    let entry = |row: &Selection| {
        let covered: String =
            text.chars().skip(row.range().start).take(row.range().len()).collect();
        format!("[{}] = {}", row_and_column(text, row.range().start).0, lua_string(&covered))
    };
    let (_, column) = row_and_column(text, rows[0].range().start);
    let is_backward = rows.iter().any(|row| row.is_backward());
    let entries: Vec<String> = rows.iter().map(entry).collect();
    format!("zed_block({column}, {is_backward}, {{ {} }})", entries.join(", "))
}

fn row_and_column(text: &str, at: usize) -> (usize, usize) {
    let before: String = text.chars().take(at).collect();
    (before.matches('\n').count() + 1, before.rsplit('\n').next().map_or(0, str::len))
}

fn only_selection(marked: &str) -> Result<(String, Selection), String> {
    let (text, selections) = read(marked)?;
    match selections[..] {
        [only] => Ok((text, only)),
        _ => Err(format!("has {} carets, and Neovim has one", selections.len())),
    }
}

/// Unlike in a `.caret` file, nothing here is an escape.
fn read(marked: &str) -> Result<(String, Vec<Selection>), String> {
    let (mut text, mut len, mut selections) = (String::new(), 0, Vec::new());
    let (mut open, mut caret) = (None, None);
    let misplaced = || "has a misplaced marker".to_owned();
    for c in marked.chars() {
        match (c, open, caret) {
            ('«', None, _) => open = Some(len),
            ('ˇ', None, _) => selections.push(Selection::at(len)),
            ('ˇ', Some(_), None) => caret = Some(len),
            ('»', Some(start), Some(at)) if at == start || at == len => {
                let anchor = (start < len).then_some(if at == len { start } else { len });
                selections.push(Selection { caret: at, anchor });
                (open, caret) = (None, None);
            }
            ('«' | 'ˇ' | '»', ..) => return Err(misplaced()),
            _ => {
                text.push(if c == '•' { ' ' } else { c });
                len += 1;
            }
        }
    }
    if open.is_some() { Err(misplaced()) } else { Ok((text, selections)) }
}

pub(super) fn lua_string(text: &str) -> String {
    let escaped = |c: char| match c {
        '\n' => "\\n".to_owned(),
        '\\' | '\'' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("'{}'", text.chars().map(escaped).collect::<String>())
}
