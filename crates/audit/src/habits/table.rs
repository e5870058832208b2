//! The habits. To add one, add a row here, one to the table in `docs/auditing.md`, and a faulty
//! command to `tests/editing/`.

use caretcheck_core::{Abilities, COMMAND_LOOP, Command, Cursor, REGISTERS};

use super::cases::*;
use super::family::Relative;
use super::harmless::*;
use super::row::{Row, at_times, habit, if_usual};
use super::signs::Kind::{self, *};
use crate::claims::matches;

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
/// These edit the text where it stands, and have no use for what lies around it.
const IN_PLACE: &[Kind] = &[Surround, Comment, Case, Encoding, Number, Duplication];
/// Whatever these use the clipboard for is their own business, and no user's wish.
const NO_KILLS: &[Kind] = &[
    Motion,
    Selection,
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
    r"\b(<BACKWARD>|back|matching|position|mark|change|history)\b|<ONE FEWER>|<TO THE START>";
const NOT_BACKWARD: &str = r"\b(<FORWARD>|matching|position|mark|change|history|indentation|line boundary)\b|<ONE FEWER>|<TO THE END>";
const WORD: &str = r"\b(char|character|(sub-?)?word|symbol)s?\b";
const LINE: &str = r"\blines?\b";
const MOVES_LINES: &str = r"\b(move|drag)s? .*\blines?\b";
const SIMPLE_UNIT: &str = r"\b(char|character|(sub-?)?word|line|sentence|paragraph)s?\b";
const SMALL_UNIT: &str =
    r"\b(char|character|(sub-?)?word|symbol|line|sentence|sexp|expression|argument)s?\b";
const MORE_THAN_A_LINE: &str = r"\b(<LIST>|<BRACKET>|sentence|paragraph|buffer|file|all|every|block|defun|function|comment|string|pair|structure|balanced|indent[a-z]*|page|screen|window|column|region|until|to (the )?(next |previous )?char[a-z]*)s?\b";
const FAR: &str = r"\b(buffer|file|the text|input|document|all|every|everything|entire|page|screen|window|top|bottom|first|last|position|mark|search|match[a-z]*|find|occurrence|defun|function|block|section|heading|headline|until|killing|goto|go to line)s?\b";
/// Only some words are respelt, so those that were alike may no longer be.
const COMPARES_WORDS: &str =
    r"\b(search|find|occurrence|complet|uniq|duplicates?\b.*\b<DELETE>|<DELETE>.*\bduplicate)";
const SELECTS: &str = r"\b(region|selection|selected|visual)";
const SEARCHES: &str = r"\b(search|occurrence)";
const COUNTS: &str =
    r"\[count\]|\b(count|arg|n) (times|<UNIT>)\b|\b(that many|this many|repeat count)\b";
const ASCII_ONLY: &str = r"ascii|unicode|multibyte|\bbytes?\b|width|column|url|uri|mail|hex|colou?r|code|entit|path|number|digit|fill|align|format|cent(er|re)|screen|latin|a-z|\bsort|\btable";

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

/// In Emacs and Vim. A command that keeps a selection there knows of it, whatever its documentation says.
fn edits_end_selections(command: &Command, target: &Abilities) -> bool {
    joins_kills(command, target) || target.cursor == Cursor::OnCharacter
}

/// An operator with a text object, such as `diw`.
fn takes_an_object(command: &Command, _: &Abilities) -> bool {
    !command.modes.is_empty() && matches("^[cdy][ia].", &command.name)
}

fn takes_a_motion_or_selection(command: &Command, target: &Abilities) -> bool {
    reads_a_motion(command, target) && command.modes.iter().any(|mode| mode == "visual")
}

/// No run may depend on the option, unless the documentation has these words.
const fn ignores(law: &'static str, kinds: &'static [Kind], never_mentions: &'static str) -> Row {
    Row {
        never_mentions,
        // An editor's own commands are what its options are for.
        needs: |command, _| !command.is_built_in,
        usual_share: Some(0.0),
        is_excused: same_exact_edit,
        ..if_usual(law, kinds, &[uncounted])
    }
}

#[rustfmt::skip]
pub(super) static HABITS: &[Row] = &[
    // Nothing is lost or doubled.
    Row { unless: "<ADDS>|<REMOVES>|<REORDERS>|indent|whitespace|expand[a-z]* abbrev", not: r"(,| and| then) (<ADDS>|<REMOVES>|reindent)|\b(paste|table)\b",
        is_excused: moved_text, usual_share: Some(0.9), ..habit("text_unchanged", &[Motion, Selection, Kind::Copy], &[acted]) },
    // Whatever its object may be, there is no doubt about the operator.
    Row { needs: takes_an_object, is_excused: removed_but_for_case, usual_share: Some(0.0), ..habit("only_removes_visible", &[Deletion, Change], &[edited_visibly]) },
    Row { unless: "<ADDS>|comment|chang|becom|turn", usual_share: Some(0.9),
        ..habit("only_removes_visible", &[Deletion, Change], &[edited_visibly]) },
    Row { unless: "<REMOVES>|replac|overwrit|expan|abbrev", ..habit("nothing_lost", &[Insertion, Duplication], &[edited, no_selection]) },
    Row { not: r"\b<DELETE>\b.*\b(<LIST>|everything)|kill|raise|\b(tag|function|call|macro|put|paste|yank)s?\b", unless: "kill|prompt",
        is_harmless: has_block_marker, ..habit("only_delimiters_changed", &[Surround, Slurp, Comment, Spacing], &[edited, given_no_letters]) },
    Row { name: "moves_delimiters", unless: "<ADDS>|<REMOVES> (the |its )?(pair|<BRACKET>)|join|merg",
        ..habit("same_visible_characters", &[Slurp], &[edited]) },
    Row { usual_share: Some(0.7), ..if_usual("only_brackets_changed", &[Slurp], &[edited, only_reordered, no_selection, once, one_line, has_no_comment_signs]) },
    Row { not: r"<REMOVES>|\b(quotes?|register|clipboard|case)\b", unless: "<ADDS>|<REMOVES>|unique|duplicate",
        ..habit("same_letters", &[Reorder], &[edited]) },
    Row { says: r"\b(move|drag|shift)s? .*\b(lines?|selection|region)\b", not: "<REMOVES>", unless: "<ADDS>|<REMOVES>",
        name: "moves_text", plain: &[], ..habit("same_visible_characters", &[Reorder], &[edited]) },
    habit("same_spelling", &[Case], &[edited]),
    Row { not: "join|split|<ADDS>", usual_share: Some(0.3), ..habit("same_line_count", &[Case, Number], &[edited, several_lines]) },
    Row { says: LINE, not: "<ADDS>|<REMOVES>|transpose", unless: "<ADDS>|<REMOVES>|unique|duplicate", name: "moves_lines", usual_share: Some(0.3),
        ..if_usual("same_line_count", &[Reorder], &[edited, once, has_whole_lines]) },
    Row { says: WORD, not: MORE_THAN_A_LINE, unless: "<HEDGE>",
        ..habit("keeps_distant_words", EDITS, &[edited, once, has_distant_words]) },
    Row { says: LINE, not: MORE_THAN_A_LINE, unless: r"<HEDGE>|<LIST>|balanc|\b(left|right)\b",
        ..habit("keeps_distant_lines", EDITS, &[edited, once, has_distant_lines]) },
    Row { says: r"\bwords?\b", not: r"\b(lines?|<LIST>|<BACKWARD>|behind|before caret|whitespace)\b", name: "word_keeps_lines", plain: &[],
        meaning: "deleting one word from inside it keeps the lines",
        ..habit("same_line_count", &[Deletion], &[edited, once, no_selection, before_two_letters]) },
    Row { says: SMALL_UNIT, not: FAR, needs: holds_lines, ..at_times("@law local", KNOWN, &[acted, once]) },
    Row { not: FAR, needs: holds_lines, ..at_times("@law local", &[Surround, Slurp, Comment, Case, Encoding, Number, Duplication], &[acted, once]) },
    Row { says: r"\b(<LIST>|<BRACKET>|slurp|barf|splice|raise)\b", unless: "unbalanc|force|ignor", not: r"\b(insert|open|close|region)\b",
        usual_share: Some(0.97), is_harmless: may_be_read_otherwise, ..if_usual("balanced", ANY, &[edited_visibly, no_selection, once, no_prefix]) },
    Row { not: r"\b(char|character)s?\b|\b(left|right|put)\b|<REMOVES>|<ADDS>", unless: r"(without|no|don't|remov[a-z]*) [a-z ]*(space|whitespace)",
        ..if_usual("keeps_words_apart", &[Reorder, Slurp, Comment, Spacing], &[edited, no_selection, given_no_letters]) },
    Row { mentions: SELECTS, not: r"\bjoin|<LIST>", usual_share: Some(0.0),
        needs: |_, target| target.cursor == Cursor::BetweenCharacters,
        ..if_usual("keeps_unselected_lines", &[Comment, Case, Number, Encoding], &[edited, selects_whole_lines, once, no_prefix, edited_within_selection]) },
    Row { name: "spares_registers", never_mentions: r"\b(regist|macro|record)", usual_share: Some(0.0),
        needs: |_, target| target.side.get(REGISTERS).is_some(), ..if_usual("registers_unchanged", KNOWN, &[acted, seeks_nothing]) },
    Row { never_mentions: r"\b(regist|macro|record)", usual_share: Some(0.0), needs: |command, _| !command.is_built_in,
        ..if_usual("@law keeps_registers", ANY, &[seeks_nothing]) },
    Row { mentions: SELECTS, not: r"<REMOVES>|\b(change|replace|rewrap|toggle|lines?)\b", usual_share: Some(0.3),
        ..if_usual("wraps_selection", &[Surround], &[grew, selects_whole_pairs, selects_characters, uncounted, no_prefix]) },
    Row { usual_share: Some(0.7), ..if_usual("wraps_selection", &[Comment], &[grew, selects_part_of_a_line, selects_characters, uncounted, no_prefix, has_no_comment_signs]) },
    Row { name: "adds_delimiters", not: r"<REMOVES>|\b(change|replace|rewrap|toggle)", unless: "<REMOVES>|replac|invert", is_harmless: has_block_marker,
        ..if_usual("only_inserts_visible", &[Surround, Duplication, Comment], &[edited_visibly, grew]) },
    Row { name: "refuses_cleanly", meaning: "a refusal loses nothing", usual_share: Some(0.0), not: "<REMOVES>|<ADDS>|undo|redo|raise|splice",
        ..if_usual("!refused || same_visible_characters || only_inserts_visible", &[Slurp, Reorder, Duplication, Spacing], &[refused, once]) },
    Row { never_mentions: r"\b(kill|yank|cut|cop[yi]|paste|regist|clipboard|delet)", usual_share: Some(0.0),
        ..if_usual("clipboard_unchanged", NO_KILLS, &[has_clipboard, acted]) },

    // Where the words tell nothing, only what holds all but always counts.
    Row { usual_share: Some(0.97), unless: "<ADDS>|<REMOVES>", ..if_usual("same_letters", &[Other], &[edited, given_no_letters]) },
    Row { usual_share: Some(0.97), unless: "<REMOVES>|replac|overwrit|expan|abbrev", ..if_usual("nothing_lost", &[Other], &[edited, no_selection]) },

    // It does what its kind does.
    Row { name: "edits", meaning: "it changes the text", not: "insert (mode|state)|toggle.*mode|copy|decode|unescape|occurrence", is_excused: |runs| copied(runs) || only_stepped_back(runs),
        ..at_times("!text_unchanged", EDITS, &[acted, uncounted, keeps_its_mode]) },
    Row { name: "removes", meaning: "it removes some text", not: r"\bleav(e|es|ing)\b", ..at_times("after.len < before.len", &[Deletion], &[edited]) },
    Row { name: "inserts", meaning: "it adds some text", ..at_times("after.len > before.len", &[Insertion, Duplication], &[edited, no_selection]) },
    Row { says: r"^[^.]*\b(select|mark|expand)|\. (select|mark|expand)", ..at_times("has_selection", &[Selection], &[acted, no_selection]) },
    Row { says: SIMPLE_UNIT, not: r"\b(region|selection|selected|blank|empty|trailing|whitespace|comment|duplicate|indent[a-z]*|visual|closing|<BRACKET>|lines? left)\b|<LIST>",
        ..at_times("@law acts", &[Motion, Selection, Deletion, Duplication, Reorder], &[no_selection, before_two_letters, seeks_nothing]) },
    Row { says: FORWARD, not: NOT_FORWARD, unless: r"<HEDGE>|\b(<BACKWARD>|back|parent|enclosing|start|top|first)\b", usual_share: Some(0.95),
        ..habit("never_backward", &[Motion], &[only_moved, onward]) },
    Row { says: BACKWARD, not: NOT_BACKWARD, unless: r"<HEDGE>|\b(<FORWARD>|parent|enclosing|end|bottom|last)\b", usual_share: Some(0.95),
        is_harmless: stayed_in_the_indent, ..habit("never_forward", &[Motion], &[only_moved, onward]) },
    Row { name: "deletes_forward", meaning: "it deletes after the caret", says: r"\b(forwards?|to (the )?end)\b", not: r"\b(<BACKWARD>|back|whole|around|start|select)\b",
        ..at_times("keeps_text_before", &[Deletion], &[edited_visibly, onward]) },
    Row { name: "deletes_backward", meaning: "it deletes before the caret", says: r"\b(backwards?|to (the )?start)\b", not: r"\b(<FORWARD>|whole|around|end|select)\b",
        ..at_times("keeps_text_after", &[Deletion], &[edited_visibly, onward]) },
    Row { says: r"\b(down|below)\b", not: r"\b(up|above|swap|exchange|transpose|<LIST>)\b|<ONE FEWER>", plain_says: LINE, ..at_times("moved_down", &[Motion, Reorder], &[moved, onward, several_lines]) },
    Row { says: r"\b(up|above)\b", not: r"\b(down|below|swap|exchange|transpose|<LIST>)\b|<ONE FEWER>", plain_says: LINE, ..at_times("moved_up", &[Motion, Reorder], &[moved, onward, several_lines]) },

    Row { says: MOVES_LINES, not: r"\b(left|right|duplicate|copy)\b", name: "carries_caret", meaning: "the caret keeps its place in the line that moves",
        needs: |_, target| target.cursor == Cursor::BetweenCharacters, unless: r"indent|\b(leav|stay)",
        ..habit("after.slice(after.line_start(after.point), after.point) == before.slice(before.line_start(before.point), before.point)",
            &[Reorder], &[edited, no_selection, onward, within_a_line]) },
    Row { says: r"\b(move|drag)s? .*\b(down|below)\b|\b(down|below)\b.*\b(move|drag)", not: r"\b(up|above|duplicate|copy|page|relative|bottom|end)\b", usual_share: Some(0.7),
        ..if_usual("lines_moved_down", &[Reorder], &[no_selection, once, has_a_line_below]) },
    Row { says: r"\b(move|drag)s? .*\b(up|above)\b|\b(up|above)\b.*\b(move|drag)", not: r"\b(down|below|duplicate|copy|page|relative|top|start)\b", usual_share: Some(0.7),
        ..if_usual("lines_moved_up", &[Reorder], &[no_selection, once, has_a_line_above]) },
    Row { name: "selected_lines_moved_down", mentions: SELECTS, says: r"\b(down|below)\b", not: r"\b(up|above|duplicate|copy|page|relative|bottom|end)\b", usual_share: Some(0.7),
        ..if_usual("lines_moved_down", &[Reorder], &[selects_within_lines, once, has_a_line_below]) },
    Row { name: "selected_lines_moved_up", mentions: SELECTS, says: r"\b(up|above)\b", not: r"\b(down|below|duplicate|copy|page|relative|top|start)\b", usual_share: Some(0.7),
        ..if_usual("lines_moved_up", &[Reorder], &[selects_within_lines, once, has_a_line_above]) },
    Row { says: LINE, not: "comment", usual_share: Some(0.7), ..if_usual("lines_doubled", &[Duplication], &[no_selection, once, has_a_word, past_the_indent]) },
    Row { name: "selected_lines_doubled", says: LINE, not: "comment", mentions: r"\b(all|whole|every) lines?\b[^.]*\b(region|selection)", usual_share: Some(0.0),
        ..if_usual("lines_doubled", &[Duplication], &[selects_within_lines, once, has_a_word]) },
    Row { name: "whole_lines_doubled", mentions: SELECTS, not: "comment", usual_share: Some(0.3),
        ..if_usual("lines_doubled", &[Duplication], &[selects_up_to_a_line, once, has_a_word]) },
    Row { says: MOVES_LINES, not: r"\b(left|right)\b", needs: edits_end_selections, usual_share: Some(0.3),
        ..if_usual("same_text_selected", &[Reorder], &[edited_visibly, selects_within_lines, keeps_a_selection, once]) },
    Row { not: "sort|reverse|shuffle",
        ..if_usual("same_text_selected", &[Reorder], &[edited, selects_within_lines, once]) },
    Row { name: "selects_nothing", never_mentions: r"\b(mark|marks|select it|activates?)\b", plain: &[Reorder], plain_says: MOVES_LINES,
        ..if_usual("no_selection", &[Reorder, Comment, Case, Spacing, Number, Deletion], &[edited, no_selection]) },
    Row { name: "stays_on_its_letter", needs: |_, target| target.cursor == Cursor::BetweenCharacters, usual_share: Some(0.95),
        ..if_usual("caret_keeps_its_letter", &[Comment, Surround, Slurp, Spacing], &[edited, no_selection, once, no_prefix, inside_a_word, given_no_letters]) },
    Row { name: "stays_on_its_line", never_mentions: r"\boperator\b", not: r"\b(words?|next|following|previous|moves?|moving)\b",
        ..if_usual("same_line", &[Comment, Case, Number, Encoding], &[edited, no_selection, once, several_lines, seeks_nothing]) },
    Row { says: r"\b(<DELETE>|change|replace)s?\b", not: r"\b(next|previous|last)\b", name: "finds_the_pair", meaning: "it finds the pair that it is given, around the caret", usual_share: Some(0.0),
        ..habit("!text_unchanged", &[Surround], &[no_selection, once, inside_the_named_pair]) },

    // A motion makes progress, and a line command stays on its line.
    Row { says: r"\b(words?|subwords?)\b.*\b(forwards?)\b|\b(forwards?|next)\b.*\b(sub)?words?\b", not: NOT_FORWARD, usual_share: Some(0.9),
        unless: r"<LIST>|<BRACKET>|(same|current) line", ..habit("progresses_forward", &[Motion], &[onward, once, word_ahead]) },
    Row { says: r"\b(words?|subwords?)\b.*\b(backwards?)\b|\b(backwards?|prev|previous)\b.*\b(sub)?words?\b", not: NOT_BACKWARD, usual_share: Some(0.9),
        unless: r"<LIST>|<BRACKET>|(same|current) line", ..habit("progresses_backward", &[Motion], &[onward, once, word_behind]) },
    Row { says: r"\b(sub-?)?words?\b|\bcamel", not: MORE_THAN_A_LINE, never_mentions: SEARCHES, usual_share: Some(0.95), ..if_usual("skips_no_word", &[Motion], &[only_moved, onward, once, seeks_nothing]) },
    Row { says: r"\b(start|beginning|end) of (the |this )?(current )?line|\bline (start|beginning|end)\b|\bto indentation", not: r"\b(next|previous|prev)\b",
        unless: r"\b(next|previous|following|preceding) line|<LIST>", ..habit("same_line", &[Motion], &[once, no_prefix, no_selection, several_lines]) },
    Row { says: r"\b(expand|extend|grow|increase)s? (the )?(selected )?(region|selection)", unless: r"\b(shrink|contract|reset)", ..habit("selection_grows", &[Selection], &[selected, selection, once]) },
    Row { says: r"\b(at|around|under) caret|\b(current|enclosing|surrounding)\b", not: r"\b(<FORWARD>|<BACKWARD>|after|before|inner|inside)\b",
        ..at_times("selection_holds_caret", &[Selection], &[selected, no_selection, once]) },

    Row { name: "finds_nothing_quietly", meaning: "a search of its own that finds nothing shows no error", never_mentions: r"\b(search|pattern|regex)", usual_share: Some(0.0),
        needs: |command, _| !command.is_built_in, ..if_usual("!refused || !text_unchanged", EDITS, &[leaks_a_failed_search]) },

    // What is killed can be yanked.
    Row { says: r"\bkills?\b", not: r"\b(copy|splice)", unless: "<ADDS>|comment|rectangle", needs: joins_kills,
        is_harmless: removed_no_letters, ..habit("clipboard_has_removed", &[Deletion], &[edited_visibly, has_clipboard]) },
    Row { says: r"\b(kill|cut)s?\b", not: r"\b(copy|splice)", unless: "<ADDS>|comment|rectangle", plain_says: r"\bcuts?\b",
        is_harmless: removed_no_letters, ..habit("clipboard_has_removed", &[Deletion], &[edited_visibly, has_clipboard]) },
    Row { usual_share: Some(0.95), unless: "<ADDS>|comment|rectangle", is_excused: |runs| removed_but_for_case(runs) || took_a_block(runs),
        ..if_usual("clipboard_has_removed", &[Deletion, Change], &[edited_visibly, has_clipboard, is_modal]) },
    Row { says: r"\bkill.*\bword", not: r"\b(copy|region|whole|around)\b", is_harmless: some_kill_is_unfit, usual_share: Some(0.0),
        needs: joins_kills, ..habit("@law kills_join", &[Deletion], &[edited_visibly, has_clipboard, no_selection, has_only_words]) },
    Row { says: r"\bkill", not: r"\b(copy|region|splice|whole|around)\b", plain_says: r"\b(word|sentence|sexp|symbol)s?\b", is_harmless: some_kill_is_unfit,
        needs: joins_kills, ..habit("@law kills_join", &[Deletion], &[edited_visibly, has_clipboard, no_selection, once]) },

    // A cancelled operator changes nothing.
    Row { usual_share: Some(0.0), needs: reads_a_motion, ..habit("@law cancels", ANY, &[is_modal]) },
    Row { name: "nothing_to_change", meaning: "with no object to change, it does not start inserting", needs: takes_an_object, usual_share: Some(0.0),
        ..habit("!unchanged || mode_unchanged", &[Change], &[is_modal, inside_a_word]) },

    // Counts, repeats and inverses.
    Row { plain_says: COUNTS, needs: counts, is_harmless: some_step_was_idle, ..at_times("@law count_matters", COUNTED, &[no_selection, before_two_letters]) },
    Row { name: "count_matters_in_a_selection", plain_says: COUNTS, needs: counts, is_harmless: some_step_was_idle, ..at_times("@law count_matters", &[Reorder, Motion], &[selection]) },
    Row { says: MOVES_LINES, mentions: COUNTS, is_harmless: repeats_differ_harmlessly, usual_share: Some(0.0),
        needs: counts, ..habit("@law repeats", &[Reorder], &[no_selection, has_whole_lines, has_lines_for_its_count]) },
    Row { mentions: COUNTS, is_harmless: repeats_differ_harmlessly, usual_share: Some(0.95),
        needs: counts, ..if_usual("@law repeats", &[Motion, Deletion, Slurp, Reorder], &[no_selection, off_empty_lines]) },
    Row { name: "repeats_in_a_selection", says: r"\b(move|drag|exchange)", is_harmless: repeats_differ_harmlessly, needs: counts,
        ..if_usual("@law repeats", &[Reorder], &[selects_within_lines, keeps_a_selection, has_lines_for_its_count]) },
    Row { is_harmless: repeats_differ_harmlessly, needs: counts, ..if_usual("@law repeats", &[Number], &[no_selection, edited]) },
    Row { says: r"\btoggle|comment.* uncomment", is_harmless: restored_but_for_line_ends, usual_share: Some(0.7),
        ..if_usual("@law toggles", &[Comment], &[stays_on_its_line, uncounted, no_prefix, by_whole_lines, only_added]) },
    Row { says: r"\btoggle", not: "cycle", is_harmless: restored_but_for_space, is_excused: came_back_respelt, ..if_usual("@law toggles", ANY, &[stays_put, only_added]) },
    Row { relative: Some(Relative::Undoer), is_harmless: restored_but_for_space, is_excused: had_a_leading_zero, usual_share: Some(0.6), ..if_usual("@law undone_by", ANY, &[stays_put]) },
    Row { relative: Some(Relative::Doer), is_harmless: restored_but_for_space, is_excused: had_a_leading_zero, usual_share: Some(0.6), ..if_usual("@law undoes", ANY, &[stays_put]) },
    Row { is_harmless: agree_but_for_space, usual_share: Some(0.95), needs: |_, target| target.repeat.is_some(), ..if_usual("@law dot", EDITS, &[is_modal, ends_in_normal_mode]) },
    Row { not: "undo|redo", needs: |_, target| target.undo.is_some(), ..if_usual("@law undo", ANY, &[edited]) },

    // A family agrees with itself.
    Row { relative: Some(Relative::Around), is_harmless: some_step_was_idle, ..if_usual("@law within", &[Selection, Deletion], &[once, within_one_object]) },
    Row { relative: Some(Relative::ObjectAndOperator), is_harmless: agree_but_for_space, is_excused: object_was_selected_already, ..if_usual("@law selects_then", &[Deletion], &[once, off_empty_lines]) },
    Row { relative: Some(Relative::Motion), is_harmless: cursor_cannot_follow, usual_share: Some(0.95), unless: "<HEDGE>|<BRACKET>|<LIST>",
        ..if_usual("@law removes_crossed", &[Deletion], &[once]) },
    Row { says: r"\b((sub-?)?word|symbol)s?\b|\bcamel", relative: Some(Relative::Opposite),
        is_harmless: ran_out_of_objects, usual_share: Some(0.95), ..if_usual("@law same_stops", &[Motion], &[once, no_selection]) },

    // What should not matter does not.
    Row { says: r"\b(region|selection|selected)\b", is_harmless: none_edited, is_excused: same_visible_text, usual_share: Some(0.7),
        ..habit("@law either_end", IN_PLACE, &[selects_whole_pairs, uncounted, no_prefix]) },
    Row { says: r"\b(region|selection|selected)\b", is_harmless: none_edited, is_excused: same_visible_text, usual_share: Some(0.7),
        ..if_usual("@law either_end", ANY, &[selects_whole_pairs, uncounted, no_prefix]) },
    Row { mentions: r"\bvisual\b", is_harmless: none_edited, is_excused: same_visible_text,
        ..if_usual("@law either_end", EDITS, &[selects_whole_pairs, selects_within_lines, uncounted]) },
    Row { is_excused: same_edit, needs: holds_lines, usual_share: Some(0.6), not: FAR,
        ..if_usual("@law blank_edges", &[Duplication, Comment], &[once, no_prefix, has_a_word, within_lines, given_no_letters]) },
    Row { is_excused: |runs| none_edited(runs) || same_visible_text(runs) || may_be_read_otherwise(runs), needs: holds_lines, usual_share: Some(0.6), not: FAR,
        ..if_usual("@law blank_edges", IN_PLACE, &[once, no_prefix, has_a_word, within_lines, has_no_comment_signs]) },
    Row { is_excused: met_the_edge, needs: takes_an_object, not: FAR, ..if_usual("@law blank_edges", ANY, &[once, within_one_object]) },
    Row { is_excused: |runs| met_the_edge(runs) || some_step_was_idle(runs) || may_be_read_otherwise(runs), needs: holds_lines, not: FAR,
        ..if_usual("@law blank_edges", ANY, &[once, no_prefix, has_a_word, within_lines, has_no_comment_signs, off_empty_lines]) },
    Row { is_excused: same_but_for_space, needs: holds_lines, not: FAR, never_mentions: "column", usual_share: Some(0.0),
        ..if_usual("@law indented", &[Surround, Case, Duplication], &[once, may_be_indented, past_the_indent, within_lines]) },
    // A marker may count only in the first column, so only adding one must work anywhere.
    Row { is_excused: same_but_for_space, needs: holds_lines, not: FAR, never_mentions: r"column|\bbox\b", usual_share: Some(0.0),
        ..if_usual("@law indented", &[Comment], &[once, may_be_indented, past_the_indent, within_lines, only_added]) },
    Row { is_excused: same_but_for_space, needs: holds_lines, not: FAR,
        never_mentions: r"column|\bfill|\bbox\b|indent(ation)?.(level|(text.?)?obj)|(same|equal|by) indent|\bchar(acter)?s?\b.*\b(swap|interchange|transpose)|(swap|interchange|transpose).*\bchar",
        ..if_usual("@law indented", KNOWN, &[once, may_be_indented, seeks_nothing, past_the_indent, selects_no_line_break]) },
    Row { says: r"\b(sub-?)?words?\b|\bcamel", not: r"\b(<LIST>|<BRACKET>|symbol|balanced)\b", never_mentions: r"<BRACKET>|\bstrings?\b|structur", is_excused: |runs| same_edit(runs) || some_run_ran_out(runs), usual_share: Some(0.7),
        ..if_usual("@law signs", &[Motion, Selection, Deletion], &[once, has_no_word_signs]) },
    Row { says: r"\b((sub-?)?word|symbol)s?\b|\bcamel", not: r"\bchar(acter)?s?\b", never_mentions: SEARCHES, is_excused: same_edit_but_for_length,
        ..if_usual("@law word_length", &[Motion, Selection, Deletion], &[once, no_selection]) },
    Row { says: r"\b(sub-?)?words?\b|\bcamel", not: MORE_THAN_A_LINE, never_mentions: SEARCHES, is_harmless: kept_to_its_line, usual_share: Some(0.7),
        ..if_usual("@law line_breaks", &[Motion], &[once, no_selection, has_no_empty_line, has_no_comment_signs]) },
    Row { says: LINE, not: r"\b(<LIST>|<BRACKET>|balanced|sort)", is_excused: same_edit,
        ..if_usual("@law signs", &[Reorder, Duplication, Comment], &[once, has_no_comment_signs]) },
    Row { not: r"\b(<FORWARD>|<BACKWARD>|back|<LIST>)\b", is_harmless: place_matters, is_excused: differ_in_blanks, usual_share: Some(0.3),
        ..if_usual("@law anywhere_in_word", &[Case, Surround, Selection, Deletion], &[once, seeks_nothing]) },
    Row { says: LINE, not: r"\b(<LIST>|symbol|word|left|right|(from|to|after|before) caret)\b", is_harmless: place_matters, is_excused: differ_in_blanks, usual_share: Some(0.3),
        ..if_usual("@law anywhere_on_line", &[Reorder, Duplication, Comment, Spacing], &[once]) },
    Row { says: r"\b(whole|entire) line|\b(select|mark|kill|delete|cut)s? <WHICH>line", not: r"\b(<LIST>|(from|to|after|before) caret|rest|end|start|forwards?|backwards?)\b",
        is_harmless: place_matters, is_excused: differ_in_blanks, usual_share: Some(0.3), ..if_usual("@law anywhere_on_line", &[Selection, Deletion], &[once]) },
    Row { is_excused: same_visible_text, needs: takes_a_motion_or_selection, ..if_usual("@law takes_selection", ANY, &[is_modal, uncounted, inside_a_word]) },
    ignores("@law ignores ignorecase", ANY, "ignorecase|smartcase|case.(in)?sensitiv|search|pattern"),
    ignores("@law ignores case-fold-search", ANY, "case.fold|case.(in)?sensitiv|search|regexp"),
    ignores("@law ignores gdefault", EDITS, "gdefault|substitut"),
    Row { is_excused: differ_as_selections_may, ..ignores("@law ignores selection", ANY, "'selection'") },
    // An Ex command has only the marks of the last selection to go by.
    Row { meaning: "an earlier selection changes nothing", needs: |command, _| !command.is_built_in && !command.name.starts_with(':'),
        ..ignores("@law ignores last-selection", ANY, r"\bgv\b|(last|previous) (visual|select)|reselect") },
    Row { meaning: "the user's own mappings change nothing", ..ignores("@law ignores mappings", ANY, r"remap|(your|user'?s?|custom) (own )?(mapping|text.?object)") },
    ignores("@law ignores kill-whole-line", NO_KILLS, "kill"),

    // Letters beyond ASCII. Of the habits that one case breaks the first is reported, so these come last.
    Row { unless: ASCII_ONLY, never_mentions: "rot13|alphabetic", not: COMPARES_WORDS, is_excused: same_edit_in_both_spellings, usual_share: Some(0.0), ..if_usual("@law accents", ANY, &[]) },
    Row { unless: ASCII_ONLY, never_mentions: "rot13|alphabetic", is_excused: same_edit_in_both_spellings, not: r"\b(up|down|above|below|vertical[a-z]*|search|find|occurrence)\b", ..if_usual("@law wide", ANY, &[has_no_word_signs, has_no_capitals]) },
];
