//! carettest's way to show positions: markers in a string, with no escapes.

use caretcheck_core::{Selection, State};

/// The text without its markers, and the places where each of them stood, in chars.
pub(crate) fn strip<const N: usize>(
    written: &str,
    markers: [&str; N],
    same: fn(&str, &str) -> bool,
) -> (String, [Vec<usize>; N]) {
    let (mut text, mut places) = (String::new(), std::array::from_fn(|_| Vec::new()));
    let (mut rest, mut len_chars) = (written, 0);
    while let Some(c) = rest.chars().next() {
        let is_here = |marker: &&str| rest.get(..marker.len()).is_some_and(|it| same(it, marker));
        if let Some(index) = markers.iter().position(is_here) {
            places[index].push(len_chars);
            rest = &rest[markers[index].len()..];
        } else {
            text.push(c);
            len_chars += 1;
            rest = &rest[c.len_utf8()..];
        }
    }
    (text, places)
}

/// The first of several markers counts, and without one point is at the end.
pub(crate) fn state(text: &str, points: &[usize], marks: &[usize]) -> Result<State, String> {
    let caret = points.first().copied().unwrap_or_else(|| text.chars().count());
    State::new(text, Selection { caret, anchor: marks.first().copied() })
        .map_err(|error| error.to_string())
}

/// `text` with each marker at its place. Markers at one place keep their order.
pub(crate) fn insert(text: &str, markers: &[(&str, Option<usize>)]) -> String {
    let mut out = String::new();
    for (index, c) in text.chars().map(Some).chain([None]).enumerate() {
        out.extend(markers.iter().filter(|(_, at)| *at == Some(index)).map(|(marker, _)| *marker));
        out.extend(c);
    }
    out
}

/// `<name>`, or else `<name'>` and so on: a marker that is in none of the texts, in any letter case.
pub(crate) fn unused(name: &str, texts: &[&str]) -> String {
    let texts: Vec<String> = texts.iter().map(|text| text.to_lowercase()).collect();
    let mut marker = format!("<{name}>");
    while texts.iter().any(|text| text.contains(&marker)) {
        marker.insert(marker.len() - 1, '\'');
    }
    marker
}

/// An `assert` on where point and mark end up, which leaves the text unchecked.
pub(crate) fn ending_assertion(point: Option<usize>, mark: Option<usize>) -> String {
    let point = point.map(|point| format!("after.point == {point} && ")).unwrap_or_default();
    format!("{point}after.anchor == {}", mark.map_or("()".into(), |mark| mark.to_string()))
}

/// The point and mark of an [`ending_assertion`].
pub(crate) fn asserted_ending(code: &str) -> Option<(Option<usize>, Option<usize>)> {
    let after = |lead: &str| code.split_once(lead)?.1.split(' ').next()?.parse().ok();
    let (point, mark) = (after("after.point == "), after("after.anchor == "));
    (ending_assertion(point, mark) == code).then_some((point, mark))
}
