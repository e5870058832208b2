//! Internal to caretcheck: converts tests between `.caret` and other formats. Nothing is run.
//!
//! Use the `caretcheck` crate instead; this one may change in any release.

mod as_it_is;
pub mod carettest;
mod erts;
mod importer;
mod kakoune;
mod lisp;
mod lisp_text;
mod vader;
mod zed;

use std::path::Path;

use caretcheck_core::Error;
use caretcheck_runner::files::{folder_of, has_extension};

pub use as_it_is::{
    find_tests, name_commands, read_test_file, read_tests, read_tests_for_audit,
    refuse_other_formats,
};
pub use importer::{Conversion, Importer, Omission};

/// The other formats. To add one, give it a module and a row here. The first is the one that is
/// written when the name of the output does not tell.
pub static IMPORTERS: &[Importer] =
    &[carettest::IMPORTER, erts::IMPORTER, kakoune::IMPORTER, vader::IMPORTER, zed::IMPORTER];

/// Converts `input` to `.caret`, or from it. The result is to be saved as `output`, or else in
/// the working folder. `from` is the format of `input`, where its name is not to decide.
pub fn convert(
    input: &Path,
    from: Option<&Importer>,
    output: Option<&Path>,
) -> Result<Conversion, Error> {
    let folder = folder_of(output.unwrap_or(Path::new("stdout")));
    let is_caret = |path: &Path| has_extension(path, "caret");
    let wanted = output.and_then(importer_of);
    match (from.is_none() && is_caret(input), from.or(importer_of(input))) {
        (false, None) => {
            let known = IMPORTERS.iter().map(|it| it.files).collect::<Vec<_>>().join(", ");
            let why = format!("this is neither {known} nor .caret; name its format with --from");
            Err(Error::new(why).within(input.display()))
        }
        (false, Some(importer)) if wanted.is_none() => {
            Ok(Conversion { is_caret: true, ..(importer.read)(input, &folder)? })
        }
        (true, _) if !output.is_some_and(is_caret) => {
            let Importer { name, write, .. } = wanted.unwrap_or(&IMPORTERS[0]);
            write.ok_or_else(|| Error::new(format!("{name} can only be read")))?(input, &folder)
        }
        _ => Err(Error::new("convert makes a .caret file of another format, or the reverse")),
    }
}

fn importer_of(path: &Path) -> Option<&'static Importer> {
    IMPORTERS.iter().find(|importer| (importer.recognises)(path))
}
