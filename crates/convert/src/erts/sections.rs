//! Cuts an `.erts` file into its tests, by the rules of ERT's own reader.

/// One test, with the specifications above it.
pub(super) struct Section {
    /// Of its `Name:`, or else of its first `=-=`.
    pub line: usize,
    /// Each with its name in lower case.
    specifications: Vec<(String, String)>,
    pub before: String,
    /// The same as `before` where the test has only one part.
    pub after: String,
    pub is_closed: bool,
}

const SEPARATOR: &str = "=-=\n";
const END: &str = "=-=-=\n";

impl Section {
    /// Of two with one name, the first counts.
    pub(super) fn specification(&self, name: &str) -> Option<&str> {
        self.specifications.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }
}

pub(super) fn read(source: &str) -> Vec<Section> {
    // As Emacs reads it: CRLF is a line end only where every line has one.
    let is_dos = source.matches('\n').count() == source.matches("\r\n").count();
    let source = if is_dos { source.replace("\r\n", "\n") } else { source.to_owned() };
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let (mut sections, mut first_line) = (Vec::new(), 1);
    for piece in lines.split_inclusive(|line| *line == END) {
        sections.extend(section(piece, first_line));
        first_line += piece.len();
    }
    sections
}

/// None for lines that hold no test.
fn section(lines: &[&str], first_line: usize) -> Option<Section> {
    let opening = lines.iter().position(|line| *line == SEPARATOR)?;
    let (head, rest) = (&lines[..opening], &lines[opening + 1..]);
    let body = rest.strip_suffix(&[END]).unwrap_or(rest);
    let (before, after) = match body.iter().rposition(|line| *line == SEPARATOR) {
        Some(middle) => (&body[..middle], &body[middle + 1..]),
        None => (body, body),
    };
    let named = head.iter().position(|line| line.to_ascii_lowercase().starts_with("name:"));
    Some(Section {
        line: first_line + named.unwrap_or(opening),
        specifications: specifications(head),
        before: before.concat(),
        after: after.concat(),
        is_closed: body.len() < rest.len(),
    })
}

/// `Name: value`, where indented lines go on with the value. They are joined with nothing between.
fn specifications(lines: &[&str]) -> Vec<(String, String)> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let mut found = Vec::new();
    let mut lines = lines.iter().map(|line| line.trim_end_matches('\n')).peekable();
    while let Some(line) = lines.next() {
        let Some((name, value)) = line.split_once(':') else { continue };
        if name.is_empty() || name.contains(BLANKS) {
            continue;
        }
        let mut value = value.trim_start_matches(BLANKS).to_owned();
        while let Some(more) = lines.next_if(|line| line.starts_with(BLANKS)) {
            value.push_str(more.trim_start_matches(BLANKS));
        }
        found.push((name.to_lowercase(), value));
    }
    found
}
