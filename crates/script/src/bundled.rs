//! The `std` library, which the program carries with it.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../scripts/", $name, ".rhai")))),*]
    };
}

/// Each file by the name that imports it.
const FILES: &[(&str, &str)] = files![
    "std",
    "std/arguments",
    "std/big_words",
    "std/case",
    "std/clipboard",
    "std/find",
    "std/graphemes",
    "std/indent_blocks",
    "std/line_edits",
    "std/lines",
    "std/numbers",
    "std/objects",
    "std/pairs",
    "std/prose",
    "std/selection",
    "std/sexps",
    "std/strings",
    "std/subwords",
    "std/surround",
    "std/symbols",
    "std/urls",
    "std/words",
];

/// The text of the file that `name` imports, such as `std/words`.
pub fn source(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, source)| *source)
}
