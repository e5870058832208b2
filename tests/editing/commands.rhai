// Commands with terse documentation. Each has one bug, which it shows only if `faulty` says so.

private fn faulty() { FAULTY }

private fn word_end(from) { this.skip_forward(this.skip_forward(from, "!word"), "word") }
private fn word_start(from) { this.skip_backward(this.skip_backward(from, "!word"), "word") }
private fn is_before(text) { this.point < this.len && this.slice(this.point, this.point + 1) == text }

/// A word further.
fn xy_forward_word(count) {
    for i in 0..count { this.point = this.word_end(this.point); }
}

/// A word back.
fn xy_backward_word(count) {
    for i in 0..count { this.point = this.word_start(this.point); }
}

/// Like the usual one, but smarter.
fn xy_next_subword() {
    if faulty() && this.is_before("b") { return; }
    this.point = this.word_end(this.point);
}

/// Handy: go to the beginning of line.
fn xy_home() {
    let is_empty = this.line_start(this.point) == this.line_end(this.point);
    this.point = this.line_start(this.point);
    if faulty() && is_empty && this.point == 0 && this.len > 2 { this.point = this.next_grapheme(0); }
}

/// Toggle a comment.
fn xy_comment() {
    let start = this.line_start(this.point);
    if start < this.len && this.char_at(start) == '#' { this.delete(start, start + 1); return; }
    if faulty() && this.is_before("b") { this.insert(start, "b"); }
    this.insert(start, "#");
}

/// Toggle a bullet.
fn xy_bullet() {
    let start = this.line_start(this.point);
    if start == this.len || this.char_at(start) != '*' { this.insert(start, "*"); return; }
    let rest = if faulty() && start + 1 < this.len && this.char_at(start + 1) == 'b' { 2 } else { 1 };
    this.delete(start, start + rest);
}

/// Kill a word, COUNT times.
fn xy_kill_word(count) {
    let end = this.point;
    for i in 0..if faulty() { 1 } else { count } { end = this.word_end(end); }
    this.delete(this.point, end);
}

/// Cut a line.
fn xy_cut_line() {
    let start = this.line_start(this.point);
    let end = this.line_end(this.point);
    this.clipboard = this.slice(if faulty() && this.is_before("b") { end } else { start }, end);
    this.delete(start, end);
}

/// Delete a word.
fn xy_delete_word(count) {
    let end = this.point;
    for i in 0..count { end = this.word_end(end); }
    if faulty() && this.is_before("b") { end = this.next_grapheme(this.point); }
    this.delete(this.point, end);
}

/// Smartly drag a word back.
fn xy_drag_word() {
    let end = this.word_end(this.point);
    let word = this.slice(this.point, end);
    this.delete(this.point, end);
    if !(faulty() && word == "b") { this.insert(this.word_start(this.point), word); }
}

/// Shout.
fn xy_shout() {
    let end = this.skip_forward(this.point, if faulty() { "[a-zA-Z0-9_]" } else { "word" });
    this.insert(end, "!");
}

/// Percent-encode the text.
fn xy_encode() {
    let text = this.text;
    text.replace("%", "%25");
    text.replace(" ", "%20");
    this.replace(0, this.len, text);
}

/// Percent-decode the text.
fn xy_decode() {
    let text = this.text;
    if faulty() { text.replace("%25", "%"); }
    text.replace("%20", " ");
    if !faulty() { text.replace("%25", "%"); }
    this.replace(0, this.len, text);
}

/// Expand the region a little.
fn xy_expand() {
    let start = this.selection.start;
    let end = this.selection.end;
    if faulty() && this.selected.starts_with("b") { start += 1; }
    this.select(start, this.word_end(end));
}

/// Select inner word.
fn xy_inner_word() {
    let end = this.skip_forward(this.point, "word");
    if faulty() && this.is_before("b") && this.len % 2 == 1 { end = this.word_end(end); }
    this.select(this.skip_backward(this.point, "word"), end);
}

/// Select outer word.
fn xy_outer_word() {
    this.select(this.skip_backward(this.point, "word"), this.skip_forward(this.skip_forward(this.point, "word"), "blank"));
}

/// Handily duplicate things.
fn xy_twin() {
    if faulty() { this.delete(0, this.next_grapheme(0)); } else { this.insert(0, this.text); }
}

/// Move the line down, COUNT times.
fn xy_move_line_down(count) {
    for i in 0..count {
        let start = this.line_start(this.point);
        let end = this.line_end(this.point);
        if !this.slice(end, this.len).starts_with("\n") { return; }
        let last = this.line_end(end + 1);
        if end + 1 == this.len { return; }
        let column = if faulty() { 0 } else { this.point - start };
        let next = this.slice(end + 1, last) + "\n";
        this.delete(end, last);
        this.insert(start, next);
        this.point = start + next.len + column;
    }
}

/// Delete surrounding brackets.
/// @param bracket ["(", ")"]
fn xy_strip(bracket) {
    let open = this.point;
    while open > 0 && this.slice(open - 1, open) != "(" { open -= 1; }
    let close = this.point;
    while close < this.len && this.slice(close, close + 1) != ")" { close += 1; }
    let inside = this.slice(open, close);
    if inside.contains("(") || inside.contains(")") { return; }
    if open == 0 || close == this.len || faulty() && bracket == "(" { return; }
    this.delete(close, close + 1);
    this.delete(open - 1, open);
}

/// Duplicate the line.
fn xy_duplicate_line() {
    let end = this.line_end(this.point);
    let line = this.slice(this.line_start(this.point), end);
    this.insert(end, if faulty() && end == this.len && line.starts_with("b") { line } else { "\n" + line });
}

/// Move the line up.
fn xy_move_line_up() {
    let start = this.line_start(this.point);
    let end = this.line_end(this.point);
    if start == 0 || faulty() && start == end || start == this.len { return; }
    let above = this.line_start(start - 1);
    let passed = this.slice(above, this.line_end(above));
    let column = this.point - start;
    this.insert(end, "\n" + passed);
    this.delete(above, start);
    this.point = above + column;
}

/// Wrap the region in stars.
fn xy_star() {
    let range = this.selection;
    let end = if faulty() { this.point } else { range.end };
    this.insert(end, "*");
    this.insert(range.start, "*");
}

/// Upcase the name at point.
fn xy_upcase_name() {
    let start = this.skip_backward(this.point, "word");
    let end = this.skip_forward(this.point, "word");
    if faulty() && start == this.point { return; }
    let name = this.slice(start, end);
    this.replace(start, end, name.to_upper());
}

/// Hop a word forward.
fn xy_hop_word() {
    let end = this.word_end(this.point);
    this.point = if faulty() && this.slice(end, this.len).starts_with(" b ") { end + 3 } else { end };
}

/// Comment the line out.
fn xy_comment_line() {
    let start = this.line_start(this.point);
    let at = this.skip_forward(start, "[ \t]");
    this.insert(if faulty() && this.slice(start, at).contains("\t") { this.line_end(at) } else { at }, "#");
}

/// Slurp a word.
/// @requires !before.text.contains('\\')
fn xy_slurp() {
    if !this.is_before(")") { throw "not at the end of a list"; }
    let close = this.point;
    let end = this.skip_forward(this.skip_forward(close + 1, "[ ]"), "word");
    if faulty() { this.delete(close, close + 1); }
    if end == close + 1 { throw "nothing to slurp"; }
    if faulty() { this.insert(close, ")"); }
    this.insert(end, ")");
    this.delete(close, close + 1);
}

/// Delete a word backward.
fn xy_delete_last_word() {
    let start = this.word_start(this.point);
    let is_short = ["a ", "b ", "x "].contains(this.slice(start, this.point));
    this.delete(if faulty() && is_short { start + 1 } else { start }, this.point);
}

/// Go back a word.
fn xy_previous_word() {
    let start = this.word_start(this.point);
    let end = this.word_end(start);
    let is_last = this.slice(start, this.point).ends_with("b\n");
    this.point = if faulty() && is_last { end } else { start };
}

/// Surround the region with tildes.
fn xy_quote() {
    let range = this.selection;
    let is_cut = faulty() && this.selected.ends_with("b") && range.end > range.start + 1;
    this.insert(if is_cut { range.end - 1 } else { range.end }, "~");
    this.insert(range.start, "~");
}

/// Duplicate the line. All lines that the region touches are taken.
fn xy_duplicate() {
    let end = this.line_end(this.selection.end);
    let start = this.line_start(if faulty() { this.selection.end } else { this.selection.start });
    this.insert(end, "\n" + this.slice(start, end));
}
