/// @ensures text_unchanged &&
///     caret_unmoved
/// @check this.len >= 0
/// @keeps this.len
/// @law local
/// @law acts
/// @law count_matters
/// @law toggles
/// @law undone_by other
/// @law undoes other
/// @law kills_join
/// @law accents
/// @law wide
/// @law within other
/// @law selects_then other other
/// @law removes_crossed other
/// @law same_stops other
fn lawful(count) {}

/// @param motion ["w"]
/// @law cancels
fn operate(motion) {}

fn other(count) {}
