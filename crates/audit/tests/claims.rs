//! What is read from names and docstrings, and above all what is not.

use caretcheck_audit::read_claims;
use caretcheck_core::Command;

/// `expected` has the first word of each claim's condition, in order.
#[track_caller]
fn check(name: &str, doc: &str, expected: &str) {
    let mut command = Command::undocumented(name, &[]);
    command.document(doc).unwrap();
    let claims = read_claims(&command);
    // Every case of an audit meets these, so none may need the interpreter.
    let conditions = caretcheck_script::Conditions::new(&Default::default()).unwrap();
    for code in claims.rules.iter().flat_map(|rule| rule.when.iter().chain([&rule.code])) {
        assert!(conditions.compile(code).unwrap().is_native(), "{code}");
    }
    let mut words: Vec<&str> =
        claims.rules.iter().map(|rule| rule.code.split(' ').next().unwrap()).collect();
    words.dedup();
    assert_eq!(words.join(" "), expected, "{name}: {doc}");
}

#[test]
fn names_alone_make_claims() {
    for (name, expected) in [
        ("backward_word", "text_unchanged never_forward"),
        ("forward-sentence", "text_unchanged never_backward"),
        ("MoveLeft", "text_unchanged never_forward"),
        ("end_of_line", "text_unchanged at_line_end"),
        ("delete_word_backward", "only_removes keeps_text_after"),
        ("transpose_words", "same_characters"),
        ("move_line_up", "same_lines"),
        ("upcase_word", "only_case_changed never_lowercases"),
        ("select_word", "text_unchanged"),
        ("zap_word_forward_and_insert", ""),
        ("next_history", ""),
        ("frobnicate", ""),
        ("my-backward-line-end", "text_unchanged never_forward"),
        ("xy-lib/forward-thing", "text_unchanged never_backward"),
        ("Foo_MoveLineDown", "same_lines"),
        (":XYPrevWord", "text_unchanged never_forward"),
        ("<Plug>(foo-next-word)", "text_unchanged never_backward"),
        ("xy-slurp-forward", "balanced"),
        ("xy-split-sexp", "balanced"),
        ("xy-split-line", ""),
        ("tab-next", ""),
        ("drag-word-forward", ""),
    ] {
        check(name, "", expected);
    }
}

#[test]
fn the_name_tells_whether_moving_the_selection_moves_text() {
    check(
        "cursorWordLeft",
        "Move the selection one word to the left.",
        "text_unchanged never_forward",
    );
    check("selectOn", "Move the selection head one line down.", "text_unchanged never_backward");
    // It may stop at the indentation, from either side.
    check("selectHome", "Move the selection head to the previous line boundary.", "text_unchanged");
    check("dragLeft", "Move the selection one word to the left.", "");
}

#[test]
fn prose_makes_claims() {
    for (doc, expected) in [
        (
            "Move to the start of the previous word.",
            "text_unchanged never_forward at_any_word_start",
        ),
        ("Copy the first line's indent to all the other lines.", ""),
        ("Delete a pair with dp . The next character says which.", "only_removes"),
        ("Go to the last letter, [count - 1] lines downward.", "text_unchanged"),
        ("Go to the first letter, N - 1 lines up.", "text_unchanged"),
        ("Moves the cursor back one character.", "text_unchanged never_forward"),
        (
            "Jump to the next blank line. Stops at the end of the buffer.",
            "text_unchanged never_backward",
        ),
        ("Go to the end of the current line.", "text_unchanged at_line_end"),
        ("Move point to the beginning of the buffer.", "text_unchanged at_buffer_start"),
        ("Move to the first non-blank character of the line.", "text_unchanged at_indentation"),
        ("Select the word at point.", "text_unchanged selection_holds_caret"),
        ("Delete the word under the cursor.", "only_removes edit_touches_caret"),
        (
            "Kill to the end of the line, and put it on the kill ring.",
            "only_removes keeps_text_before",
        ),
        ("Swap the two characters around the caret.", "same_characters"),
        ("Move the current line down.", "same_lines"),
        (
            "Convert the selection to lower case.",
            "keeps_unselected_text only_case_changed never_uppercases",
        ),
        ("Join this line with the next.", "only_space_changed"),
        ("Append a full stop to the line.", "only_inserts"),
        ("Append this line to the one above.", ""),
        ("Find the next comma and put the cursor on it.", "text_unchanged never_backward"),
        ("Frob the text. Never moves backward.", "never_backward"),
        ("Frob. Does nothing at the end of the buffer.", "unchanged"),
        (
            "Delete the selection. Refuses when there is no selection.",
            "only_removes keeps_unselected_text refused",
        ),
    ] {
        check("it", doc, expected);
    }
}

#[test]
fn exceptions_and_unclear_wording_take_claims_back() {
    for (name, doc, expected) in [
        ("hop_backward_end", "Move to the end of the sexp.", "text_unchanged"),
        ("nudge", "Move the cursor line.", ""),
        ("tidy", "Sort the line.", ""),
        ("title", "Insert a heading of the first level.", ""),
        ("cell", "Move to the next cell of the table.", ""),
        (
            "next_blank",
            "Move to the next blank line, wrapping around at the end.",
            "text_unchanged",
        ),
        ("prev_digit", "Move to the previous digit, or else to the next one.", "text_unchanged"),
        (
            "next_x",
            "Move to the next x. If there is none, go to the start of the buffer.",
            "text_unchanged",
        ),
        (
            "prev_x",
            "Move to the previous x. When there is none, the caret goes to the end.",
            "text_unchanged",
        ),
        ("next_x", "Move to the next x. After the last, it starts over.", "text_unchanged"),
        ("next_x", "Move to the next x. The search continues from the top.", "text_unchanged"),
        ("back_word", "Move backward one word unless the line is empty.", "text_unchanged"),
        ("home", "Move to the start of the line, unless already there.", "text_unchanged"),
        ("back_to_indentation", "Move to the line's first visible character.", "text_unchanged"),
        ("opener", "Move to the left bracket of the next pair.", "text_unchanged never_backward"),
        ("next_line", "Move to the next line, inserting one at the end of the buffer.", ""),
        ("select_word", "Select the word at point, or the next one.", "text_unchanged"),
        ("delete_word", "Delete the word and insert a placeholder.", ""),
        ("forward_word", "Toggle whether words are skipped.", ""),
        ("swap_quotes", "Swap the quote characters of the string for the other kind.", ""),
        ("snake", "Convert the word to lower case snake_case.", ""),
        ("stay", "Do not move forward.", ""),
        ("frob", "Frob. If there is a selection, it never moves backward.", ""),
        ("frob", "Frob. Does nothing at the end of the buffer unless a count is given.", ""),
    ] {
        check(name, doc, expected);
    }
}

#[test]
fn other_counts_and_examples_leave_a_direction() {
    for more in [
        "A negative argument means go backward.",
        "With ARG -N, move backward N times.",
        "If N < 0, go back.",
        "Go backward instead when N is negative.",
        "If there is none, move up a list; otherwise, move forward.",
        "An item is either a word or a number.",
        "So (a |b) -> (delete b|).",
        "Examples:\n  wrap |back -> wrap back| ;; or left",
        "\n\n(|kill\n  (it))\n  ->\n(kill|\n  (or wrap))",
    ] {
        check("it", &format!("Move forward one item. {more}"), "text_unchanged never_backward");
    }
    check("it", "Move forward.\n  |a -> a|\nIt wraps around.", "text_unchanged");
    check("it", "Move forward, as in |a -> a| and so on, or wrap.", "text_unchanged");
    check("it", "Move to the previous list. If there is none, go a level up.", "text_unchanged");
    check("it", "delete |a -> delete |", "");
}

#[test]
fn commands_on_lists_keep_the_balance() {
    for (doc, expected) in [
        ("Raise the next form.", "balanced"),
        ("Remove the last sexp from the list by moving its closing bracket.", "balanced"),
        ("Kill the next word, and keep the parentheses balanced.", "only_removes_visible balanced"),
        ("Erase a word. It does not break the structure.", "only_removes_visible balanced"),
        ("Raise the number at point.", ""),
        ("Delete the sexp.", "only_removes"),
        ("Split the line at each delimiter.", ""),
        ("Kill a word. This does not keep brackets balanced.", "only_removes"),
        ("Toggle whether commands keep the text balanced.", ""),
        ("Unwrap the list. This may leave it unbalanced.", ""),
        (
            "Frob, respecting brackets. With a prefix argument, just call `frob'.\n@param count count",
            "",
        ),
    ] {
        check("it", doc, expected);
    }
}

#[test]
fn negated_words_veto_nothing() {
    check(
        "it",
        "Move to the next space without deleting or inserting anything.",
        "text_unchanged never_backward",
    );
}

#[test]
fn a_negative_count_is_outside_the_claim() {
    let doc = "Move forward N words, or backward with a negative count.\n@param n -3..=3";
    let claims = read_claims(&Command::new("words", &["n"], doc).unwrap());
    let direction = claims.rules.iter().find(|rule| rule.code == "never_backward").unwrap();
    assert_eq!(direction.when.as_deref(), Some("before.anchor == () && n > 0"));
}

#[test]
fn claims_quote_their_sentence_and_the_rest_is_unchecked() {
    let doc = "Move to the previous\nword, e.g. A or B. An apostrophe belongs to a word.";
    let claims = read_claims(&Command::new("it", &[], doc).unwrap());
    assert_eq!(claims.rules[1].quote, "Move to the previous word, e.g. A or B.");
    assert_eq!(claims.unchecked, ["An apostrophe belongs to a word."]);
}
