//! Tests for the Emacs package carettest. Their Lisp is read as data.

mod arguments;
mod from_lisp;
mod helpers;
mod macros;
mod markers;
mod test_form;
mod to_lisp;

use std::path::Path;

use caretcheck_core::Error;
use caretcheck_runner::{Overrides, TestFile, files};

use crate::importer::{Conversion, Importer};
pub use from_lisp::{LispFile, from_lisp};
pub use to_lisp::to_lisp;

pub(crate) const IMPORTER: Importer = Importer {
    name: "carettest",
    files: ".el",
    recognises: |path| files::has_extension(path, "el"),
    read,
    write: Some(write),
    as_it_is: None,
};

fn read(input: &Path, new_folder: &Path) -> Result<Conversion, Error> {
    let (source, _) = files::read_text(input)?;
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let folder = files::relative(&files::folder_of(input), new_folder).display().to_string();
    from_lisp(&LispFile { source: &source, name: &name, folder: &folder })
        .map_err(|error| Error::in_file(input, &source, &[error]))
}

fn write(input: &Path, new_folder: &Path) -> Result<Conversion, Error> {
    let TestFile { mut suite, source, .. } = TestFile::read(input)?;
    let spec = Overrides::default().spec(&suite.settings, &files::folder_of(input))?;
    if spec.editor() != Some("emacs") {
        let why = "carettest runs in Emacs, so this file needs `target emacs` above its tests";
        return Err(Error::new(why).within(input.display()));
    }
    // The new file cannot lean on caretcheck.toml, so it takes over what that supplies.
    let settings = &mut suite.settings;
    let loads = spec.editor_loads().into_iter();
    settings.loads =
        loads.map(|path| files::relative(&path, new_folder).display().to_string()).collect();
    settings.preludes = spec.all_preludes();
    settings.setups.splice(0..0, spec.all_setups());
    Ok(to_lisp(&suite, &source))
}
