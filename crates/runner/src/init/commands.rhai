// Every public function is a command, and its `///` comment is its docstring. `this` is the buffer.

/// Move to the end of the next word, COUNT times. Stops at the end of the buffer.
/// @ensures after.point >= before.point
fn forward_word(count) {
    let p = this.point;
    for i in 0..count {
        while p < this.len && !is_word(this.char_at(p)) { p += 1; }
        while p < this.len && is_word(this.char_at(p)) { p += 1; }
    }
    this.point = p;
}
