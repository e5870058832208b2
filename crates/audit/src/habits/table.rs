//! The habits. To add one, add a row here, one to the table in `docs/auditing.md`, and a faulty
//! command to `tests/editing/`.

use caretcheck_core::{Abilities, COMMAND_LOOP, Command, Cursor};
use caretcheck_search::Observation;

use super::cases::*;
use super::family::Relative;
use super::signs::Kind::{self, *};

pub(super) struct Row {
    /// The cause of its findings, which must never change. Of the rows with one name, the first that fits is used.
    pub name: &'static str,
    /// A Rhai condition, or a `@law`.
    pub check: &'static str,
    /// The command that the law names.
    pub relative: Option<Relative>,
    /// Needed only when `check` is more than a word or a law.
    pub meaning: &'static str,
    /// It is tried on a command of any of these kinds, or of any at all if there are none.
    pub kinds: &'static [Kind],
    /// Further words that it needs, and words that rule it out, in the name or the opening.
    pub says: &'static str,
    pub not: &'static str,
    /// Words that it needs anywhere, in related documentation too.
    pub mentions: &'static str,
    /// Whether the command and its target have what the check needs.
    pub needs: fn(&Command, &Abilities) -> bool,
    pub applies: &'static [Applies],
    pub is_harmless: fn(&[&Observation]) -> bool,
    /// The share of cases in which it must hold for the exceptions to be suspects.
    pub usual_share: Option<f64>,
    /// Words anywhere that may tell of those exceptions.
    pub unless: &'static str,
    /// A command that is plainly of these kinds, and has these words, must behave so in some cases.
    pub plain: &'static [Kind],
    pub plain_says: &'static str,
}

/// Its exceptions are suspects, and so is a command of these kinds that never behaves so.
const fn habit(check: &'static str, kinds: &'static [Kind], applies: &'static [Applies]) -> Row {
    Row {
        name: check,
        check,
        relative: None,
        meaning: "",
        kinds,
        says: "",
        not: "",
        mentions: "",
        needs: |_, _| true,
        applies,
        is_harmless: never,
        usual_share: Some(0.8),
        unless: "",
        plain: kinds,
        plain_says: "",
    }
}

/// Correct commands have exceptions to it, but none fails it throughout.
const fn at_times(check: &'static str, kinds: &'static [Kind], applies: &'static [Applies]) -> Row {
    Row { usual_share: None, ..habit(check, kinds, applies) }
}

/// Many correct commands never keep it, but one that nearly always does should have no exceptions.
const fn if_usual(check: &'static str, kinds: &'static [Kind], applies: &'static [Applies]) -> Row {
    Row { usual_share: Some(0.9), plain: &[], ..habit(check, kinds, applies) }
}

const ANY: &[Kind] = &[];
const EDITS: &[Kind] = &[
    Deletion,
    Insertion,
    Duplication,
    Surround,
    Slurp,
    Comment,
    Reorder,
    Case,
    Spacing,
    Encoding,
    Number,
];
/// A count of 2 may add only white space to a command's reach, which other kinds leave as it is.
const COUNTED: &[Kind] =
    &[Motion, Selection, Deletion, Change, Insertion, Duplication, Slurp, Reorder, Number];
const KNOWN: &[Kind] = &[
    Motion,
    Selection,
    Kind::Copy,
    Deletion,
    Change,
    Insertion,
    Duplication,
    Surround,
    Slurp,
    Comment,
    Reorder,
    Case,
    Spacing,
    Encoding,
    Number,
];

const FORWARD: &str = r"\b(forwards?|next|following|ahead|right(wards?)?)\b";
const BACKWARD: &str = r"\b(backwards?|back|previous|prev|preceding|left(wards?)?)\b";
const NOT_FORWARD: &str =
    r"\b(<BACKWARD>|back|matching|position|mark|change|history)\b|<ONE FEWER>";
const NOT_BACKWARD: &str =
    r"\b(<FORWARD>|matching|position|mark|change|history|indentation|line boundary)\b|<ONE FEWER>";
const WORD: &str = r"\b(char|character|(sub-?)?word|symbol)s?\b";
const LINE: &str = r"\blines?\b";
const MOVES_LINES: &str = r"\b(move|drag)s? .*\blines?\b";
const SIMPLE_UNIT: &str = r"\b(char|character|(sub-?)?word|line|sentence|paragraph)s?\b";
const SMALL_UNIT: &str =
    r"\b(char|character|(sub-?)?word|symbol|line|sentence|sexp|expression|argument)s?\b";
const MORE_THAN_A_LINE: &str = r"\b(<LIST>|<BRACKET>|sentence|paragraph|buffer|file|all|every|block|defun|function|comment|string|pair|structure|balanced|indent[a-z]*|page|screen|window|column|region|until|to (the )?(next |previous )?char[a-z]*)s?\b";
const FAR: &str = r"\b(buffer|file|the text|input|document|all|every|everything|entire|page|screen|window|top|bottom|first|last|position|mark|search|match[a-z]*|find|occurrence|defun|function|block|section|until|killing|goto|go to line)s?\b";
const COUNTS: &str =
    r"\[count\]|\b(count|arg|n) (times|<UNIT>)\b|\b(that many|this many|repeat count)\b";
const ASCII_ONLY: &str = r"ascii|unicode|multibyte|\bbytes?\b|width|column|url|uri|mail|hex|colou?r|code|entit|rot13|path|number|digit|fill|align|format|cent(er|re)|screen|latin|a-z";

fn counts(command: &Command, _: &Abilities) -> bool {
    command.count_index().is_some()
}

fn reads_a_motion(command: &Command, _: &Abilities) -> bool {
    command.params.iter().any(|param| param.name == "motion")
}

fn holds_lines(_: &Command, target: &Abilities) -> bool {
    !target.forbidden.contains('\n')
}

/// There, "kill" is no mere word for deleting.
fn joins_kills(_: &Command, target: &Abilities) -> bool {
    target.cursor == Cursor::BetweenCharacters && target.side.get(COMMAND_LOOP).is_some()
}

#[rustfmt::skip]
pub(super) static HABITS: &[Row] = &[
    // Nothing is lost or doubled.
    Row { unless: "<ADDS>|<REMOVES>|<REORDERS>|indent|whitespace|expand[a-z]* abbrev", not: r"(,| and| then) (<ADDS>|<REMOVES>|reindent)",
        usual_share: Some(0.9), ..habit("text_unchanged", &[Motion, Selection, Kind::Copy], &[acted]) },
    Row { unless: "<ADDS>|comment|chang|becom|turn", usual_share: Some(0.9),
        ..habit("only_removes_visible", &[Deletion, Change], &[edited_visibly]) },
    Row { unless: "<REMOVES>|replac|overwrit|expan|abbrev", ..habit("nothing_lost", &[Insertion, Duplication], &[edited, no_selection]) },
    Row { not: r"\b<DELETE>\b.*\b(<LIST>|everything)|kill|raise|\b(tag|function|call|put|paste|yank)s?\b", unless: "kill|prompt",
        is_harmless: has_comment_end, ..habit("only_delimiters_changed", &[Surround, Slurp, Comment, Spacing], &[edited, given_no_letters]) },
    Row { name: "moves_delimiters", unless: "<ADDS>|<REMOVES> (the |its )?(pair|<BRACKET>)|join|merg",
        ..habit("same_visible_characters", &[Slurp], &[edited]) },
    if_usual("only_brackets_changed", &[Slurp], &[edited, only_reordered, no_selection, once]),
    Row { not: r"<REMOVES>|\b(quotes?|register|clipboard|case)\b", unless: "<ADDS>|<REMOVES>|unique|duplicate",
        ..habit("same_letters", &[Reorder], &[edited]) },
    Row { says: r"\b(move|drag|shift)s? .*\b(lines?|selection|region)\b", not: "<REMOVES>", unless: "<ADDS>|<REMOVES>",
        name: "moves_text", plain: &[], ..habit("same_visible_characters", &[Reorder], &[edited]) },
    habit("same_spelling", &[Case], &[edited]),
    Row { not: "join|split|<ADDS>", usual_share: Some(0.3), ..habit("same_line_count", &[Case, Number], &[edited, several_lines]) },
    Row { says: LINE, not: "<ADDS>|<REMOVES>", unless: "<ADDS>|<REMOVES>|unique|duplicate", name: "moves_lines", usual_share: Some(0.3),
        ..if_usual("same_line_count", &[Reorder], &[edited, once, has_whole_lines]) },
    Row { says: WORD, not: MORE_THAN_A_LINE, unless: "<HEDGE>",
        ..habit("keeps_distant_words", EDITS, &[edited, once, has_distant_words]) },
    Row { says: LINE, not: MORE_THAN_A_LINE, unless: "<HEDGE>|<LIST>|balanc",
        ..habit("keeps_distant_lines", EDITS, &[edited, once, has_distant_lines]) },
    Row { says: r"\bwords?\b", not: r"\b(lines?|<LIST>|<BACKWARD>|behind|before caret|whitespace)\b", name: "word_keeps_lines", plain: &[],
        meaning: "deleting one word from inside it keeps the lines",
        ..habit("same_line_count", &[Deletion], &[edited, once, no_selection, before_two_letters]) },
    Row { says: SMALL_UNIT, not: FAR, needs: holds_lines, ..at_times("@law local", KNOWN, &[acted, once]) },
    Row { not: FAR, needs: holds_lines, ..at_times("@law local", &[Surround, Slurp, Comment, Case, Encoding, Number, Duplication], &[acted, once]) },
    Row { says: r"\b(<LIST>|<BRACKET>|slurp|barf|splice|raise)\b", unless: "unbalanc|force|ignor", not: r"\b(insert|open|close|region)\b",
        usual_share: Some(0.97), is_harmless: |runs| may_be_read_otherwise(runs) || was_given_a_count(runs), ..if_usual("balanced", ANY, &[edited_visibly, no_selection, once]) },

    // It does what its kind does.
    Row { name: "edits", meaning: "it changes the text", not: "insert (mode|state)|toggle.*mode|copy|decode|unescape", ..at_times("!text_unchanged", EDITS, &[acted, keeps_its_mode]) },
    Row { name: "removes", meaning: "it removes some text", ..at_times("after.len < before.len", &[Deletion], &[edited]) },
    Row { name: "inserts", meaning: "it adds some text", ..at_times("after.len > before.len", &[Insertion, Duplication], &[edited, no_selection]) },
    Row { says: r"^[^.]*\b(select|mark|expand)|\. (select|mark|expand)", ..at_times("has_selection", &[Selection], &[acted, no_selection]) },
    Row { says: SIMPLE_UNIT, not: r"\b(region|selection|selected|blank|empty|trailing|whitespace|comment|duplicate|indent[a-z]*|visual)\b|<LIST>",
        ..at_times("@law acts", &[Motion, Selection, Deletion, Duplication, Reorder], &[no_selection, before_two_letters, seeks_nothing]) },
    Row { says: FORWARD, not: NOT_FORWARD, unless: r"<HEDGE>|\b(<BACKWARD>|back|parent|enclosing|start|top|first)\b", usual_share: Some(0.95),
        ..habit("never_backward", &[Motion], &[moved, onward]) },
    Row { says: BACKWARD, not: NOT_BACKWARD, unless: r"<HEDGE>|\b(<FORWARD>|parent|enclosing|end|bottom|last)\b", usual_share: Some(0.95),
        is_harmless: stayed_in_the_indent, ..habit("never_forward", &[Motion], &[moved, onward]) },
    Row { name: "deletes_forward", meaning: "it deletes after the caret", says: r"\b(forwards?|to (the )?end)\b", not: r"\b(<BACKWARD>|back|whole|around|start|select)\b",
        ..at_times("keeps_text_before", &[Deletion], &[edited_visibly, onward]) },
    Row { name: "deletes_backward", meaning: "it deletes before the caret", says: r"\b(backwards?|to (the )?start)\b", not: r"\b(<FORWARD>|whole|around|end|select)\b",
        ..at_times("keeps_text_after", &[Deletion], &[edited_visibly, onward]) },
    Row { says: r"\b(down|below)\b", not: r"\b(up|above|swap|exchange|transpose|<LIST>)\b|<ONE FEWER>", plain_says: LINE, ..at_times("moved_down", &[Motion, Reorder], &[moved, onward, several_lines]) },
    Row { says: r"\b(up|above)\b", not: r"\b(down|below|swap|exchange|transpose|<LIST>)\b|<ONE FEWER>", plain_says: LINE, ..at_times("moved_up", &[Motion, Reorder], &[moved, onward, several_lines]) },

    Row { says: MOVES_LINES, not: r"\b(left|right|duplicate|copy)\b", name: "carries_caret", meaning: "the caret keeps its place in the line that moves",
        needs: |_, target| target.cursor == Cursor::BetweenCharacters, unless: r"indent|\b(leav|stay)",
        ..habit("after.slice(after.line_start(after.point), after.point) == before.slice(before.line_start(before.point), before.point)",
            &[Reorder], &[edited, no_selection, onward, has_whole_lines, inside_a_word]) },
    Row { says: r"\b(<DELETE>|change|replace)s?\b", name: "finds_the_pair", meaning: "it finds the pair that it is given, around the caret", usual_share: Some(0.0),
        ..habit("!text_unchanged", &[Surround], &[no_selection, once, inside_the_named_pair]) },

    // A motion makes progress, and a line command stays on its line.
    Row { says: r"\b(words?|subwords?)\b.*\b(forwards?)\b|\b(forwards?|next)\b.*\b(sub)?words?\b", not: NOT_FORWARD, usual_share: Some(0.9),
        unless: r"<LIST>|<BRACKET>|(same|current) line", ..habit("progresses_forward", &[Motion], &[onward, once, word_ahead]) },
    Row { says: r"\b(words?|subwords?)\b.*\b(backwards?)\b|\b(backwards?|prev|previous)\b.*\b(sub)?words?\b", not: NOT_BACKWARD, usual_share: Some(0.9),
        unless: r"<LIST>|<BRACKET>|(same|current) line", ..habit("progresses_backward", &[Motion], &[onward, once, word_behind]) },
    Row { says: r"\b(start|beginning|end) of (the |this )?(current )?line|\bline (start|beginning|end)\b|\bto indentation", not: r"\b(next|previous|prev)\b",
        unless: r"\b(next|previous|following|preceding) line|<LIST>", ..habit("same_line", &[Motion], &[once, no_selection, several_lines]) },
    Row { says: r"\b(expand|extend|grow|increase)s? (the )?(selected )?(region|selection)", unless: r"\b(shrink|contract|reset)", ..habit("selection_grows", &[Selection], &[selected, selection, once]) },
    Row { says: r"\b(at|around|under) caret|\b(current|enclosing|surrounding)\b", not: r"\b(<FORWARD>|<BACKWARD>|after|before|inner|inside)\b",
        ..at_times("selection_holds_caret", &[Selection], &[selected, no_selection, once]) },

    // What is killed can be yanked.
    Row { says: r"\bkills?\b", not: r"\b(copy|splice)", unless: "<ADDS>|comment|rectangle", needs: joins_kills,
        is_harmless: removed_no_letters, ..habit("clipboard_has_removed", &[Deletion], &[edited_visibly, has_clipboard]) },
    Row { says: r"\b(kill|cut)s?\b", not: r"\b(copy|splice)", unless: "<ADDS>|comment|rectangle", plain_says: r"\bcuts?\b",
        is_harmless: removed_no_letters, ..habit("clipboard_has_removed", &[Deletion], &[edited_visibly, has_clipboard]) },
    Row { usual_share: Some(0.95), unless: "<ADDS>|comment|rectangle", ..if_usual("clipboard_has_removed", &[Deletion, Change], &[edited_visibly, has_clipboard, is_modal]) },
    Row { says: r"\bkill.*\bword", not: r"\b(copy|region|whole|around)\b", is_harmless: some_kill_is_unfit, usual_share: Some(0.3),
        needs: joins_kills, ..habit("@law kills_join", &[Deletion], &[edited_visibly, has_clipboard, no_selection, has_only_words]) },
    Row { says: r"\bkill", not: r"\b(copy|region|splice|whole|around)\b", plain_says: r"\b(word|sentence|sexp|symbol)s?\b", is_harmless: some_kill_is_unfit,
        needs: joins_kills, ..habit("@law kills_join", &[Deletion], &[edited_visibly, has_clipboard, no_selection, once]) },

    // A cancelled operator changes nothing.
    Row { usual_share: Some(0.0), needs: reads_a_motion, ..habit("@law cancels", ANY, &[is_modal]) },
    Row { name: "nothing_to_change", meaning: "with no object to change, it does not start inserting", usual_share: Some(0.0),
        ..habit("!unchanged || mode_unchanged", &[Change], &[is_modal, inside_a_word]) },

    // Counts, repeats and inverses.
    Row { plain_says: COUNTS, needs: counts, is_harmless: some_step_was_idle, ..at_times("@law count_matters", COUNTED, &[no_selection, before_two_letters]) },
    Row { name: "count_matters_in_a_selection", plain_says: COUNTS, needs: counts, is_harmless: some_step_was_idle, ..at_times("@law count_matters", &[Reorder, Motion], &[selection]) },
    Row { says: MOVES_LINES, mentions: COUNTS, is_harmless: repeats_differ_harmlessly, usual_share: Some(0.0),
        needs: counts, ..habit("@law repeats", &[Reorder], &[no_selection, has_whole_lines, has_lines_for_its_count]) },
    Row { mentions: COUNTS, is_harmless: repeats_differ_harmlessly, usual_share: Some(0.95),
        needs: counts, ..if_usual("@law repeats", &[Motion, Deletion, Slurp, Reorder], &[no_selection]) },
    Row { says: r"\btoggle", not: "cycle", is_harmless: restored_but_for_space, ..if_usual("@law toggles", ANY, &[stays_put, only_added]) },
    Row { relative: Some(Relative::Undoer), is_harmless: restored_but_for_space, usual_share: Some(0.6), ..if_usual("@law undone_by", ANY, &[stays_put]) },
    Row { relative: Some(Relative::Doer), is_harmless: restored_but_for_space, usual_share: Some(0.6), ..if_usual("@law undoes", ANY, &[stays_put]) },
    Row { is_harmless: agree_but_for_space, usual_share: Some(0.95), needs: |_, target| target.repeat.is_some(), ..if_usual("@law dot", EDITS, &[is_modal, ends_in_normal_mode]) },
    Row { not: "undo|redo", needs: |_, target| target.undo.is_some(), ..if_usual("@law undo", ANY, &[edited]) },

    // A family agrees with itself.
    Row { relative: Some(Relative::Around), is_harmless: some_step_was_idle, ..if_usual("@law within", &[Selection, Deletion], &[once]) },
    Row { relative: Some(Relative::ObjectAndOperator), is_harmless: agree_but_for_space, ..if_usual("@law selects_then", &[Deletion], &[once, off_empty_lines]) },
    Row { relative: Some(Relative::Motion), is_harmless: cursor_cannot_follow, usual_share: Some(0.95), unless: "<HEDGE>|<BRACKET>|<LIST>",
        ..if_usual("@law removes_crossed", &[Deletion], &[once]) },
    Row { says: r"\b((sub-?)?word|symbol|sexp|expression)s?\b", relative: Some(Relative::Opposite),
        is_harmless: ran_out_of_objects, usual_share: Some(0.95), ..if_usual("@law same_stops", &[Motion], &[once, no_selection]) },

    // Letters beyond ASCII. Of the habits that one case breaks the first is reported, so these come last.
    Row { unless: ASCII_ONLY, is_harmless: same_edit_in_both_spellings, usual_share: Some(0.0), ..if_usual("@law accents", ANY, &[]) },
    Row { unless: ASCII_ONLY, is_harmless: same_edit_in_both_spellings, not: r"\b(up|down|above|below|vertical[a-z]*)\b", ..if_usual("@law wide", ANY, &[has_no_word_signs]) },
];
