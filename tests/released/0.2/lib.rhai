/// Hop over a word.
///
/// a|b cd -> ab| cd
fn hop() { this.point = min(this.point + 2, this.len); }

/// Leap over a word.
///
/// a|b cd -> ab| cd
fn leap() { this.point = min(this.point + 3, this.len); }

/// Toggle a bullet.
fn bullet() { this.mark_line("*"); }

/// Toggle a comment.
fn comment() { this.mark_line("#"); }

private fn mark_line(mark) {
    let start = this.line_start(this.point);
    if start == this.len || this.slice(start, start + 1) != mark { this.insert(start, mark); return; }
    let rest = if start + 1 < this.len && this.char_at(start + 1) == 'b' { 2 } else { 1 };
    this.delete(start, start + rest);
}

fn forward_word() { this.point = this.len; }

fn backward_word() { this.point = 0; }
