//! A small library with four deliberate bugs, each marked `BUG`, for `caretcheck audit` to find.

/// Move to the end of the next word, COUNT times.
fn forward_word(count) {
    for i in 0..count {
        this.point = this.skip_forward(this.skip_forward(this.point, "!word"), "word");
    }
}

/// Move back to the start of the previous word.
fn backward_word() {
    let start = this.skip_backward(this.skip_backward(this.point, "!word"), "word");
    // BUG: with no word behind the caret, this skips ahead to the first one.
    this.point = this.skip_forward(start, "!word");
}

/// Delete the character before the caret.
fn delete_backward() {
    // BUG: there is no such character at the start of the buffer.
    this.delete(this.point - 1, this.point);
}

/// Swap the current line with the line below it.
fn move_line_down() {
    let start = this.line_start(this.point);
    let middle = this.next_grapheme(this.line_end(start));
    let end = this.next_grapheme(this.line_end(middle));
    let caret = this.point + end - middle;
    // BUG: a last line has no line ending, so the two lines run together.
    this.replace(start, end, this.slice(middle, end) + this.slice(start, middle));
    this.point = caret;
}

/// Select the current line, with the caret at its end.
/// @ensures at_line_end
fn select_line() {
    // BUG: this stops at the first tab.
    this.select(this.line_start(this.point), this.skip_forward(this.point, "![\t\r\n]"));
}
