//! The claims. To add one, add a row here, and a case to `tests/claims.rs`.

use super::kinds::Kind::{
    self, CaseChange, Deletion, Insertion, LineMove, Motion, Selection, Spacing, Transposition,
};

/// The runs that a claim speaks of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Always,
    /// With no selection, which many commands would act on instead.
    Caret,
    /// The same, with positive counts.
    Onward,
    /// The same, with a count of one.
    Once,
    /// With a count of one, or with lines enough for the count on both sides. Some editors add lines.
    WithinLines,
    /// With some text selected.
    Selection,
}

pub(super) struct Claim {
    pub kinds: &'static [Kind],
    /// In the first sentence. With neither this nor `named`, the kind alone makes the claim.
    pub says: &'static str,
    pub named: &'static str,
    /// Vetoes: anywhere in the docstring; in the first sentence or the name; in what tells of other cases.
    pub unless: &'static str,
    pub unless_first: &'static str,
    pub unless_later: &'static str,
    /// A Rhai condition that narrows `scope`. `meaning` must say so, or the summary claims too much.
    pub when: Option<&'static str>,
    /// A Rhai condition.
    pub holds: &'static str,
    /// Needed only when `holds` is more than a word of the vocabulary.
    pub meaning: &'static str,
    pub scope: Scope,
}

const fn claim(kinds: &'static [Kind], holds: &'static str, scope: Scope) -> Claim {
    Claim {
        kinds,
        says: "",
        named: "",
        unless: "",
        unless_first: "",
        unless_later: "",
        when: None,
        holds,
        meaning: "",
        scope,
    }
}

const OPENS_A_LINE: &str = r"\b(empty|blank|new|open) line\b";
const ELSEWHERE: &str = r"\b(<MOVE>|lands?|stops?|or|goes)\b";
const NOT_THE_VERY_EDGE: &str = r"<HEDGE>|indent|blank|whitespace|spaces|trailing|leading|visual|visible|screen|display|comment|prompt|field|ignor|already|\bnumeric\b|prefix|with arg|percent|narrow";
const NEAR_THE_CARET: &str = r"\b(<UNIT>|string|url) (at|under|around|containing|that contains) caret\b|\bcurrent (word|line|symbol)\b";
const NOT_AT_THE_CARET: &str = r"<HEDGE>|\b(<FORWARD>|<BACKWARD>|nearest|closest|later|first|last|after|before|inside|inner|between|contents?|from|leading|trailing|surrounding|(non-?)?blank)\b|indent|trim";

pub(super) const CLAIMS: &[Claim] = &[
    claim(&[Motion, Selection, Kind::Copy], "text_unchanged", Scope::Always),
    Claim {
        says: r"\b(backwards?|previous|preceding|prior|left(wards?)?|upwards?)\b|\bback (to the (start|end)|one|by|over|<AMOUNT>)\b|\b(lines? (up|above)|up <AMOUNT> lines?)\b|\bback$|\bbefore caret\b",
        named: r"\b(backwards?|prev|previous|left)\b",
        unless: "<HEDGE>",
        unless_first: r"\b(forwards?|next|following|right|ahead|matching)\b|after caret|indentation|line boundar|non-?(blank|whitespace)|\b(position|place|location|mark|selection|edit|change)\b|<ONE FEWER>|<TO THE END>",
        unless_later: r"\b(<FORWARD>|levels? up|(to|(stops?|lands?|ends) at) (the |its )?(very )?(end|last|bottom))\b",
        ..claim(&[Motion], "never_forward", Scope::Onward)
    },
    Claim {
        says: r"\b(forwards?|next|following|right(wards?)?|ahead|downwards?)\b|\b(lines? (down|below)|down <AMOUNT> lines?)\b|\bafter caret\b|^advance",
        named: r"\b(forwards?|next|right)\b",
        unless: "<HEDGE>",
        unless_first: r"\b(backwards?|back|previous|prev|preceding|left|matching|current or|or next)\b|before caret|\b(position|place|location|mark|selection|edit|change)\b|<ONE FEWER>|<TO THE START>",
        unless_later: r"\b(<BACKWARD>|back|(to|(stops?|lands?|ends) at) (the |its )?(very )?(start|first|top)|(to|of) the last)\b",
        ..claim(&[Motion], "never_backward", Scope::Onward)
    },
    Claim {
        says: r"(<GO TO>) (the )?(start|first character) of <WHICH>line($|[,;]| \()",
        named: r"^((move|go|goto) )?(to )?((start|beginning) of line|line (start|beginning))$",
        unless: NOT_THE_VERY_EDGE,
        unless_later: ELSEWHERE,
        ..claim(&[Motion], "at_line_start", Scope::Once)
    },
    Claim {
        says: r"(<GO TO>) (the )?end of <WHICH>line($|[,;]| \()",
        named: r"^((move|go|goto) )?(to )?(end of line|line end)$",
        unless: NOT_THE_VERY_EDGE,
        unless_first: r"\b(after|past|including|last char)",
        unless_later: ELSEWHERE,
        ..claim(&[Motion], "at_line_end", Scope::Once)
    },
    Claim {
        says: r"(<GO TO>) (the )?(very )?(start|top) of <BUFFER>$",
        named: r"^((move|go|goto) )?(to )?((start|beginning) of buffer|buffer (start|beginning))$",
        unless: NOT_THE_VERY_EDGE,
        unless_later: ELSEWHERE,
        ..claim(&[Motion], "at_buffer_start", Scope::Once)
    },
    Claim {
        says: r"(<GO TO>) (the )?(very )?end of <BUFFER>$",
        named: r"^((move|go|goto) )?(to )?(end of buffer|buffer end)$",
        unless: NOT_THE_VERY_EDGE,
        unless_later: r"\b(<MOVE>|lands?|stops?|or|goes|newline)\b",
        ..claim(&[Motion], "at_buffer_end", Scope::Once)
    },
    Claim {
        says: r"(<GO TO>) (the )?first non-?(blank|whitespace)( char(acter)?)? (of|on|in) <WHICH>line$",
        unless: r"<HEDGE>|already|screen|visual|comment",
        unless_later: r"\b(<FORWARD>|<BACKWARD>|start|column)\b",

        ..claim(&[Motion], "at_indentation", Scope::Once)
    },
    Claim {
        says: r"(<GO TO>) (the )?start of (the )?(next|previous|current|following|preceding|or| )*(big |sub-?)?word\b",
        unless: r"<HEDGE>|\b(whitespace|spaces|blanks) (is|are|counts?|forms?)( as)? (a )?word",
        unless_later: r"\bend of (the |that |this )?(current |last )?word",
        meaning: "the caret lands at the start of a word",
        ..claim(&[Motion], "at_any_word_start || caret_unmoved", Scope::Once)
    },
    Claim {
        says: r"(<GO TO>) (the )?end of (the )?(next|previous|current|following|preceding|or| )*(big |sub-?)?word\b",
        unless: r"<HEDGE>|last (char|letter)|\b(whitespace|spaces|blanks) (is|are|counts?|forms?)( as)? (a )?word",
        unless_later: r"\bstart of (the |that |this )?(current |first )?word",
        meaning: "the caret lands at the end of a word",
        ..claim(&[Motion], "at_any_word_end || caret_unmoved", Scope::Once)
    },
    Claim {
        says: r"\b(<AMOUNT>|whole|by|next|previous) grapheme",
        ..claim(&[Motion], "whole_graphemes", Scope::Caret)
    },
    Claim {
        says: NEAR_THE_CARET,
        named: r"\b(at (point|caret|cursor)|current)\b",
        unless: NOT_AT_THE_CARET,
        meaning: "the selection holds the old caret",
        ..claim(&[Selection], "selection_holds_caret || no_selection", Scope::Once)
    },
    Claim {
        unless: r"\b(collaps|condens|join|merg|leav|indent|column|one space|single space|tabs?\b.*\bspaces)",
        ..claim(&[Deletion], "only_removes", Scope::Always)
    },
    Claim {
        says: r"\b(collaps|condens|join|merg|leav|indent|column|one space|single space)",
        ..claim(&[Deletion], "only_removes_visible", Scope::Always)
    },
    claim(&[Kind::ListDeletion], "only_removes_visible", Scope::Always),
    Claim {
        says: NEAR_THE_CARET,
        unless: NOT_AT_THE_CARET,
        unless_first: r"\b(of|in|on)\b",
        ..claim(&[Deletion], "edit_touches_caret", Scope::Once)
    },
    Claim {
        says: r"\b(backwards?|(previous|preceding) <UNIT>)\b|\b(before|behind|left of) caret\b|^<DELETE> (from caret )?(back )?to the start\b",
        named: r"\b(backwards?|backspace|prev|previous|left)\b",
        unless: r"<HEDGE>|\b(both|also|too|whole|entire|around|pair|matching|closing|join[a-z]*|(re)?indent(s|ing)?|adjusts?|rest)\b",
        unless_first: r"\b(<FORWARD>|after|at caret|under)\b",
        unless_later: r"\b(<FORWARD>|after)\b",
        ..claim(&[Deletion], "keeps_text_after", Scope::Onward)
    },
    Claim {
        says: r"\b(forwards?|(next|following) <UNIT>)\b|\b(after|right of) caret\b|^<DELETE> (from caret )?to the end\b",
        named: r"\b(forwards?|next|right)\b",
        unless: r"<HEDGE>|\b(both|also|too|whole|entire|around|pair|matching|opening|join[a-z]*|(re)?indent(s|ing)?|adjusts?|linewise|trailing)\b",
        unless_first: r"\b(<BACKWARD>|back|before|at caret|under|current or)\b",
        unless_later: r"\b(<BACKWARD>|back|before)\b",
        ..claim(&[Deletion], "keeps_text_before", Scope::Onward)
    },
    Claim {
        says: r"^[a-z]+ (the )?(selection|region|selected text)( to [a-z]+)?$",
        named: r"^[a-z]+ (selection|region)$",
        unless: r"<HEDGE>|\b(lines?|words?|also|too|whole|around|spaces?|whitespace|extend[a-z]*)\b",
        ..claim(
            &[Deletion, Kind::ListDeletion, CaseChange],
            "keeps_unselected_text",
            Scope::Selection,
        )
    },
    Claim {
        says: "^(duplicate|surround|enclose|wrap)",
        named: "^duplicate",
        ..claim(&[Insertion], "only_inserts", Scope::Always)
    },
    // Typing may replace a selection.
    Claim {
        unless: "indent|adjust|breaks? the line",
        unless_first: OPENS_A_LINE,
        ..claim(&[Insertion], "only_inserts", Scope::Caret)
    },
    // Editors tidy the ends of a line as they leave it.
    Claim {
        says: OPENS_A_LINE,
        named: OPENS_A_LINE,
        unless: "indent|adjust|breaks? the line",
        when: Some(r#"before.search_forward(0, "[ \t]$") == ()"#),
        meaning: "text is only inserted, where no line ends in a blank",
        ..claim(&[Insertion], "only_inserts", Scope::Caret)
    },
    // A region may hold parts of lines, and with one line there is nothing to move.
    Claim {
        unless_first: r"\bin (the )?region\b",
        when: Some(
            "before.line_count > 1 && !__only_reindented && (before.anchor == () || !same_visible_characters)",
        ),
        meaning: "a text of several lines keeps the same lines",
        ..claim(&[LineMove], "same_lines", Scope::WithinLines)
    },
    Claim {
        says: r"\bin (the )?region\b",
        ..claim(&[LineMove], "same_visible_characters", Scope::Always)
    },
    Claim {
        says: r"\b(char|character|grapheme|letter|word)s?\b",
        named: r"\b(char|character|grapheme|word)s?\b",
        unless: r"\b(lines?|spac(e|es|ing))\b.*\b(adjust|normali|fix)",
        ..claim(&[Transposition], "same_characters", Scope::Always)
    },
    Claim {
        unless_first: r"\b(char|character|grapheme|letter|word)s?\b",
        ..claim(&[Transposition], "same_visible_characters", Scope::Always)
    },
    claim(&[CaseChange], "only_case_changed", Scope::Always),
    Claim {
        says: r"\b(upcase|uppercase)",
        named: r"\b(upcase|uppercase)",
        unless: r"<HEDGE>|lower|downcase|capital|title|\brest\b|vice versa",
        ..claim(&[CaseChange], "never_lowercases", Scope::Always)
    },
    Claim {
        says: r"\b(downcase|lowercase)",
        named: r"\b(downcase|lowercase)",
        unless: r"<HEDGE>|upper|upcase|capital|title|\brest\b|vice versa",
        ..claim(&[CaseChange], "never_uppercases", Scope::Always)
    },
    Claim { unless_first: "join", ..claim(&[Spacing], "only_space_changed", Scope::Always) },
    // Many editors drop the next line's comment leader or bullet as they join, and do not say so.
    Claim {
        says: "join",
        named: "join",
        when: Some(r#"before.search_forward(0, "^[ \t]*[-/#*;>%]") == ()"#),
        meaning: "only white space changes, in a text with no comment leader or bullet",
        ..claim(&[Spacing], "only_space_changed", Scope::Always)
    },
];

/// A clause that makes a claim by itself, whatever the command's kind. It must match whole, so that
/// no condition or exception is overlooked.
pub(super) struct Statement {
    pub says: &'static str,
    /// A Rhai condition that picks the runs that it speaks of.
    pub when: Option<&'static str>,
    pub holds: &'static str,
    pub meaning: &'static str,
    pub scope: Scope,
}

const fn always(says: &'static str, holds: &'static str, scope: Scope) -> Statement {
    Statement { says, when: None, holds, meaning: "", scope }
}

const fn idle(says: &'static str, when: &'static str, meaning: &'static str) -> Statement {
    Statement { says, when: Some(when), holds: "unchanged", meaning, scope: Scope::Onward }
}

pub(super) const STATEMENTS: &[Statement] = &[
    always(
        r"^(it |this |the command )?(never|does not|doesn't) (change|modify|modifie|edit|alter|touch)e?s? <BUFFER>$|^<BUFFER> (is|stays|remains) (left )?(unchanged|untouched|(never|not) (changed|modified))$",
        "text_unchanged",
        Scope::Always,
    ),
    always(
        r"^(it |caret )?never (moves|goes)( caret)? (forwards?|right)$",
        "never_forward",
        Scope::Onward,
    ),
    always(
        r"^(it |caret )?never (moves|goes)( caret)? (backwards?|back|left)$",
        "never_backward",
        Scope::Onward,
    ),
    always(
        r"^(it |caret )?(never leaves|does not leave|(always )?stays (on|within)) (the |its )(same |current )?line$",
        "same_line",
        Scope::Caret,
    ),
    always(
        r"^(it |caret )?never (splits|stops inside|lands inside) a grapheme( cluster)?$",
        "whole_graphemes",
        Scope::Caret,
    ),
    Statement {
        meaning: "it refuses when nothing is selected",
        ..always(
            r"^(<REFUSES> <NO SELECTION>|<NO SELECTION>,? <REFUSES>)$",
            "refused",
            Scope::Caret,
        )
    },
    Statement {
        meaning: "it does nothing when nothing is selected",
        ..always(
            r"^(<NOTHING> <NO SELECTION>|<NO SELECTION>,? <NOTHING>)$",
            "unchanged",
            Scope::Caret,
        )
    },
    idle(
        r"^(<NOTHING> at the start of <BUFFER>|at the start of <BUFFER>,? <NOTHING>)$",
        "before.point == 0",
        "it does nothing at the start of the buffer",
    ),
    idle(
        r"^(<NOTHING> at the end of <BUFFER>|at the end of <BUFFER>,? <NOTHING>)$",
        "before.point == before.len",
        "it does nothing at the end of the buffer",
    ),
    idle(
        r"^(<NOTHING> on the first line|on the first line,? <NOTHING>)$",
        "before.line_of(before.point) == 0",
        "it does nothing on the first line",
    ),
    idle(
        r"^(<NOTHING> on the last line|on the last line,? <NOTHING>)$",
        "before.line_end(before.point) == before.len",
        "it does nothing on the last line",
    ),
];
