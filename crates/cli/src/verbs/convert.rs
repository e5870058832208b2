use std::path::{Path, PathBuf};

use caretcheck_convert::{Conversion, LispFile, Omission, from_lisp, to_lisp};
use caretcheck_core::{Error, chars};
use caretcheck_runner::style::{NOTICE, paint};
use caretcheck_runner::{Overrides, TestFile, files};
use serde_json::json;

use crate::output::{Output, Status, count, shell_word, shown};

/// Convert tests to or from the Emacs package carettest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck convert test-words.el -o words.caret")]
pub(crate) struct Args {
    /// An .el file with carettest tests, or a .caret file
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The file to write; standard output if there is none
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let input = &args.input;
    let folder = files::folder_of(args.output.as_deref().unwrap_or(Path::new("stdout")));
    let conversion = match (extension(input).as_str(), args.output.as_deref().map(extension)) {
        (from, Some(to)) if from == to => {
            return Err(Error::new("convert makes a .caret file of an .el file, or the reverse"));
        }
        ("el", _) => lisp_to_caret(input, &folder)?,
        ("caret", _) => caret_to_lisp(input, &folder)?,
        _ => return Err(Error::new("this is neither .el nor .caret").within(input.display())),
    };
    let Conversion { text, tests, omissions, warnings } = &conversion;
    for Omission { line, name, reason } in omissions {
        let what = chars::visible(&format!("{name}: {reason}"));
        output.aside(format!("{} {}:{line}  {what}", paint(NOTICE, "not converted"), shown(input)));
    }
    if *tests == 0 {
        return Err(Error::new("it has no test that can be converted").within(input.display()));
    }
    for warning in warnings {
        output.aside(format!("{} {}", paint(NOTICE, "warning:"), chars::visible(warning)));
    }
    let summary = format!("{} converted, {} not", count(*tests, "test"), omissions.len());
    match &args.output {
        Some(path) => {
            write(args, path, text)?;
            output.say(format!("{summary}; wrote {}", shown(path)));
            if extension(input) == "el" {
                output.next("Run them", &format!("test {}", shell_word(path)));
            }
        }
        None if output.is_json() => {}
        None => {
            output.data(text)?;
            output.aside(summary);
        }
    }
    output.json(|| {
        let omitted = omissions
            .iter()
            .map(|it| json!({ "name": it.name, "line": it.line, "reason": it.reason }));
        json!({
            "converted": tests,
            "not_converted": omitted.collect::<Vec<_>>(),
            "warnings": warnings,
            "text": args.output.is_none().then_some(text),
        })
    })?;
    Ok(if omissions.is_empty() { Status::Clean } else { Status::Incomplete })
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The likeliest file to be in the way is the user's own original.
fn write(args: &Args, path: &Path, text: &str) -> Result<(), Error> {
    let holds_other_text = || match caretcheck_core::read_file(path) {
        Ok(old) => !old.is_empty() && old != text.as_bytes(),
        Err(error) => error.kind() == std::io::ErrorKind::FileTooLarge,
    };
    if !args.force && path.is_file() && holds_other_text() {
        return Err(Error::new(format!("{} exists; --force replaces it", path.display())));
    }
    files::write(path, text.as_bytes())
}

fn lisp_to_caret(input: &Path, new_folder: &Path) -> Result<Conversion, Error> {
    let (source, _) = files::read_text(input)?;
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let folder = files::relative(&files::folder_of(input), new_folder).display().to_string();
    from_lisp(&LispFile { source: &source, name: &name, folder: &folder }).map_err(|error| {
        let line = source.lines().nth(error.line - 1).unwrap_or_default();
        Error::new(error.render(&input.display().to_string(), line))
    })
}

fn caret_to_lisp(input: &Path, new_folder: &Path) -> Result<Conversion, Error> {
    let TestFile { mut suite, source, .. } = TestFile::read(input)?;
    let spec = Overrides::default().spec(&suite.settings, &files::folder_of(input))?;
    if spec.editor() != Some("emacs") {
        let why = "carettest runs in Emacs, so this file needs `target emacs` above its tests";
        return Err(Error::new(why).within(input.display()));
    }
    // The new file cannot lean on caretcheck.toml, so it takes over what that supplies.
    let settings = &mut suite.settings;
    let loads = spec.all_loads().into_iter().filter(|path| extension(path) != "rhai");
    settings.loads =
        loads.map(|path| files::relative(&path, new_folder).display().to_string()).collect();
    settings.preludes = spec.all_preludes();
    settings.setups.splice(0..0, spec.all_setups());
    Ok(to_lisp(&suite, &source))
}
