//! Starts testing the Rust crate in the working folder.

use std::path::Path;

use caretcheck_core::Error;

use crate::config::CONFIG_FILE;
use crate::files::{check_writable, read_text, write};
use crate::init::write_all_new;
use crate::toml_file;

const MANIFEST: &str = "Cargo.toml";
const FILES: [(&str, &str); 5] = [
    ("tests/adapter/mod.rs", include_str!("init/rust/adapter.rs")),
    ("tests/caret.rs", include_str!("init/rust/caret.rs")),
    ("tests/first.caret", include_str!("init/rust/first.caret")),
    ("examples/serve.rs", include_str!("init/rust/serve.rs")),
    (CONFIG_FILE, include_str!("init/rust/caretcheck.toml.in")),
];

/// Gives the names of the files written. `Cargo.toml` only gains lines at its end.
pub fn init_rust(warn: impl Fn(String)) -> Result<Vec<String>, Error> {
    let path = Path::new(MANIFEST);
    let in_a_crate = "run `init rust` in the folder of the crate to test";
    let (mut text, _) =
        read_text(path).map_err(|why| Error::new(format!("{why}; {in_a_crate}")))?;
    let manifest: toml::Table = toml_file::parse(path, &text)?;
    if !manifest.contains_key("package") {
        return Err(Error::new(format!("{MANIFEST} has no [package]; {in_a_crate}")));
    }
    let depends = |table| manifest.get(table).is_some_and(|it| it.get("caretcheck").is_some());
    let mut addition = String::new();
    if !depends("dev-dependencies") && !depends("dependencies") {
        // The library that goes with this program is in the source that it was built from.
        let library = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("caretcheck");
        if !library.is_dir() {
            warn(format!("In {MANIFEST}, give the path of crates/caretcheck in your copy of it."));
        }
        let library = toml::Value::from(library.display().to_string());
        addition += &format!("\n[dev-dependencies.caretcheck]\npath = {library}\n");
    }
    addition += "\n[[test]]\nname = \"caret\"\nharness = false\n";
    text += &if text.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
    toml_file::parse::<toml::Table>(path, &text)
        .map_err(|why| why.within(format!("{MANIFEST} cannot take the lines for caretcheck")))?;
    check_writable(path)?;
    let mut written = write_all_new(FILES.map(|(name, text)| (name, text.to_owned())).into())?;
    write(path, text.as_bytes())?;
    written.push(MANIFEST.into());
    Ok(written)
}
