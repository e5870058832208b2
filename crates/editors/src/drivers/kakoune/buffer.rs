//! Between a state and Kakoune's buffer, whose places are a line and a byte in it, both from 1.
//!
//! A selection there names its first and last character: `a«bc|»` is `1.2,1.3`. If every line of a
//! file ends in CRLF, the buffer has plain newlines, and the `\r` comes back when it is written.

use caretcheck_core::{Cursor, Selection, State, chars};

/// The arguments of `select`, the main selection first.
pub(super) fn describe_selections(state: &State) -> Result<String, String> {
    let text = state.text();
    if !text.ends_with('\n') {
        return Err("Kakoune cannot hold a text without a final newline; end it in \\n".into());
    }
    let is_crlf = chars::has_only_crlf(text);
    let place = |char_idx: usize| {
        let (before, after) = state.split_at(char_idx);
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let hidden = usize::from(is_crlf && after.starts_with('\n'));
        format!("{}.{}", before.matches('\n').count() + 1, before.len() - line_start + 1 - hidden)
    };
    let mut described = Vec::new();
    for selection in state.selections() {
        let range = selection.range();
        if range.start == state.len_chars() {
            return Err("Kakoune cannot hold a caret after the final newline".into());
        }
        if selection.anchor == Some(selection.caret) {
            return Err("Kakoune cannot hold an empty selection".into());
        }
        if is_crlf
            && [range.start, range.end].iter().any(|at| state.split_at(*at).1.starts_with('\n'))
        {
            return Err("Kakoune cannot hold a marker inside a CRLF".into());
        }
        let (first, last) = (place(range.start), place(range.end.max(range.start + 1) - 1));
        let (anchor, cursor) = if selection.is_backward() { (last, first) } else { (first, last) };
        described.push(format!("{anchor},{cursor}"));
    }
    Ok(described.join(" "))
}

/// An error means that the buffer is corrupt.
pub(super) fn read_state(text: &str, is_crlf: bool, described: &[String]) -> Result<State, String> {
    // Each line, with the chars of the state before it.
    let mut lines = Vec::new();
    let mut len_chars = 0;
    for line in text.split_inclusive('\n') {
        lines.push((line, len_chars));
        len_chars += line.chars().count() + usize::from(is_crlf);
    }
    let covered = |place: &str| {
        let (line, column) = place.split_once('.')?;
        let (line, offset) = lines.get(line.parse::<usize>().ok()?.checked_sub(1)?)?;
        let (before, after) =
            line.split_at_checked(column.parse::<usize>().ok()?.checked_sub(1)?)?;
        let start = offset + before.chars().count();
        (!after.is_empty()).then(|| start..start + 1 + usize::from(is_crlf && after == "\n"))
    };
    let selection = |description: &String| {
        let (anchor, cursor) = description.split_once(',')?;
        let (anchor, cursor) = (covered(anchor)?, covered(cursor)?);
        Some(match anchor.start.cmp(&cursor.start) {
            std::cmp::Ordering::Equal => Selection::at(cursor.start),
            std::cmp::Ordering::Less => Selection::new(anchor.start, cursor.end),
            std::cmp::Ordering::Greater => Selection::new(anchor.end, cursor.start),
        })
    };
    let selections: Option<Vec<Selection>> = described.iter().map(selection).collect();
    let Some([main, others @ ..]) = selections.as_deref() else {
        return Err("a selection ends inside a character, or outside the buffer".into());
    };
    let text = if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
    let state = State::with_selections(text, *main, others.into()).map_err(|it| it.to_string())?;
    Ok(Cursor::SelectingChar.canonical(&state).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_count_bytes_and_leave_out_the_hidden_carriage_return() {
        let others = vec![Selection::new(7, 4), Selection::at(7)];
        let state = State::with_selections("é!\r\naéb\r\n", Selection::new(1, 4), others).unwrap();
        let described = describe_selections(&state).unwrap();
        assert_eq!(described, "1.3,1.4 2.4,2.1 2.5,2.5");
        let described: Vec<String> = described.split(' ').map(Into::into).collect();
        assert_eq!(read_state("é!\naéb\n", true, &described), Ok(state));
    }

    #[test]
    fn a_place_that_is_on_no_character_is_corrupt() {
        for place in ["1.2,1.3", "1.1,1.4", "2.1,1.1"] {
            assert!(read_state("é\n", false, &[place.into()]).is_err(), "{place}");
        }
    }
}
