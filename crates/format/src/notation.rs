use std::borrow::Cow;

use caretcheck_core::{chars, did_you_mean};

/// The markers that show carets and selections in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notation {
    pub(crate) style: Style,
    /// Whether the text is also read as Helix or Zed reads it: see [`Notation::dropped_newline`]
    /// and [`Notation::reads_as_space`].
    exact: bool,
    pub(crate) markers: Cow<'static, [(Mark, Cow<'static, str>)]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Caret,
    Carettest,
    Helix,
    /// Every caret is `ˇ`, and the first is the primary one.
    Zed,
    Motion,
}

/// What a marker means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Caret,
    Extra,
    Open,
    Close,
    /// The primary selection's other end.
    Anchor,
    /// Helix's `#[`, `#[|`, `#(` and `#(|`.
    RangeStart {
        primary: bool,
        caret: bool,
    },
    /// Helix's `]#`, `|]#`, `)#` and `|)#`.
    RangeEnd {
        primary: bool,
        caret: bool,
    },
    /// A `motion`'s `<p1>` and `<m1>`.
    EndCaret,
    EndAnchor,
}

macro_rules! notation {
    ($style:ident: $($text:literal => $mark:expr),*) => {
        Notation { style: Style::$style, exact: false, markers: Cow::Borrowed(&[$(($mark, Cow::Borrowed($text))),*]) }
    };
}

use Mark::{Anchor, Caret, Close, EndAnchor, EndCaret, Extra, Open, RangeEnd, RangeStart};

const CARET: Notation = notation!(Caret: "|" => Caret, "¦" => Extra, "«" => Open, "»" => Close);
const ZED: Notation = notation!(Zed: "ˇ" => Caret, "¦" => Extra, "«" => Open, "»" => Close);
const CARETTEST: Notation = notation!(Carettest:
    "<p>" => Caret, "<m>" => Anchor, "<p+>" => Extra, "<(>" => Open, "<)>" => Close);
// Where one marker starts another, the longer is first.
const HELIX: Notation = notation!(Helix:
    "#[|" => RangeStart { primary: true, caret: true },
    "#[" => RangeStart { primary: true, caret: false },
    "#(|" => RangeStart { primary: false, caret: true },
    "#(" => RangeStart { primary: false, caret: false },
    "|]#" => RangeEnd { primary: true, caret: true },
    "]#" => RangeEnd { primary: true, caret: false },
    "|)#" => RangeEnd { primary: false, caret: true },
    ")#" => RangeEnd { primary: false, caret: false });
pub(crate) const MOTION: Notation =
    notation!(Motion: "<p0>" => Caret, "<m0>" => Anchor, "<p1>" => EndCaret, "<m1>" => EndAnchor);

const NAMED: [(&str, Notation); 6] = [
    ("caret", CARET),
    ("carettest", CARETTEST),
    ("helix", HELIX),
    ("helix-exact", exact(HELIX)),
    ("zed", ZED),
    ("zed-exact", exact(ZED)),
];
const REPLACEABLE: [(&str, Mark); 4] =
    [("caret", Caret), ("extra", Extra), ("open", Open), ("close", Close)];

const fn exact(mut notation: Notation) -> Notation {
    notation.exact = true;
    notation
}

impl Default for Notation {
    fn default() -> Self {
        CARET
    }
}

impl Notation {
    pub fn named(name: &str) -> Result<Self, String> {
        let names = NAMED.map(|(name, _)| name);
        let known = NAMED.into_iter().find(|(known, _)| *known == name);
        known.map(|(_, notation)| notation).ok_or_else(|| {
            format!(
                "there is no notation `{name}`, only {}{}",
                names.join(", "),
                did_you_mean(name, names)
            )
        })
    }

    /// Replaces markers by their names: `caret`, `extra`, `open` and `close`.
    pub fn with_markers(mut self, replacements: &[(String, String)]) -> Result<Self, String> {
        for (name, text) in replacements {
            let Some((_, mark)) = REPLACEABLE.iter().find(|(known, _)| known == name) else {
                return Err(format!(
                    "there is no marker `{name}`, only caret, extra, open and close"
                ));
            };
            let unusable = |c: char| matches!(c, ' ' | '\\' | '"') || chars::is_hidden(c);
            if text.is_empty() || text.contains(unusable) {
                return Err(format!(
                    "the {name} marker must be visible, and hold no space, quote or backslash"
                ));
            }
            let Some(marker) = self.markers.to_mut().iter_mut().find(|(known, _)| known == mark)
            else {
                return Err("the helix notation's markers cannot be replaced".into());
            };
            marker.1 = text.clone().into();
        }
        for (mark, text) in self.markers.iter() {
            let clash = self
                .markers
                .iter()
                .find(|(other, longer)| other != mark && longer.starts_with(&**text));
            if let Some((_, longer)) = clash {
                return Err(format!("the markers `{text}` and `{longer}` cannot be told apart"));
            }
        }
        Ok(self)
    }

    /// The lines that choose this notation.
    pub(crate) fn setting_lines(&self) -> Vec<String> {
        let (name, plain) = NAMED
            .into_iter()
            .find(|(_, n)| (n.style, n.exact) == (self.style, self.exact))
            .unwrap_or(("caret", CARET));
        let replaced =
            REPLACEABLE.iter().filter(|(_, mark)| self.text_of(*mark) != plain.text_of(*mark));
        let replaced: String = replaced
            .map(|(name, mark)| format!(" {name}={}", chars::quote(self.text_of(*mark))))
            .collect();
        let mut lines = vec![format!("notation {name}")];
        lines.extend((!replaced.is_empty()).then(|| format!("markers{replaced}")));
        lines
    }

    pub(crate) fn text_of(&self, mark: Mark) -> &str {
        self.markers.iter().find(|(known, _)| *known == mark).map_or("", |(_, text)| text)
    }

    /// The newline that is no part of the text, given the text on each side of a selection's end,
    /// up to the next marker. Helix drops one that repeats the newline before it, so that a selected
    /// newline can still end its line in a test.
    pub(crate) fn dropped_newline(&self, before: &str, after: &str) -> &'static str {
        let newline = if before.ends_with("\r\n") { "\r\n" } else { "\n" };
        let repeats = before.ends_with(newline) && after.starts_with(newline);
        if self.exact && self.style == Style::Helix && repeats { newline } else { "" }
    }

    /// Zed's tests write `•` for a space that an editor would trim.
    pub(crate) fn reads_as_space(&self, c: char) -> bool {
        self.exact && self.style == Style::Zed && c == '•'
    }

    /// The marker that `text` starts with.
    pub(crate) fn marker_at(&self, text: &str) -> Option<(Mark, &str)> {
        let marker = self.markers.iter().find(|(_, marker)| text.starts_with(&**marker));
        marker.map(|(mark, marker)| (*mark, &**marker))
    }
}
