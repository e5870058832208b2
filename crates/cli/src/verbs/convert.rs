use std::path::{Path, PathBuf};

use caretcheck_convert::{Conversion, IMPORTERS, Importer, Omission, convert};
use caretcheck_core::{Error, chars};
use caretcheck_runner::files;
use caretcheck_runner::style::{NOTICE, paint};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use crate::destinations::{Destination, Kind, inputs_of_tests};
use crate::output::{Output, Status, count, shell_word, shown};

/// Convert tests to or from another format, such as that of carettest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck convert test-words.el -o words.caret")]
pub(crate) struct Args {
    #[arg(value_name = "PATH", help = input_help())]
    input: PathBuf,
    /// The format of PATH, where its ending does not tell
    #[arg(long, value_name = "FORMAT", value_parser = formats())]
    from: Option<&'static Importer>,
    /// The file to write; standard output if there is none
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Args {
    pub(crate) fn destinations(&self) -> Vec<Destination> {
        let kind = if self.is_from_caret() { Kind::LispTests } else { Kind::Tests };
        Destination::of("--output", &self.output, kind).into_iter().collect()
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let own = vec![self.input.clone()];
        if self.is_from_caret() { inputs_of_tests(&own, &Default::default()) } else { own }
    }

    fn is_from_caret(&self) -> bool {
        self.from.is_none() && files::has_extension(&self.input, "caret")
    }
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let input = &args.input;
    let Conversion { text, is_caret, tests, omissions, warnings, .. } =
        &convert(input, args.from, args.output.as_deref())?;
    for Omission { line, name, reason } in omissions {
        let what = chars::visible(&format!("{name}: {reason}"));
        let place = if *line == 0 { shown(input) } else { format!("{}:{line}", shown(input)) };
        output.aside(format!("{} {place}  {what}", paint(NOTICE, "not converted")));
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
            if *is_caret {
                output.next("Run them", &format!("test {}", shell_word(path)));
            }
        }
        None if output.is_json() => {}
        None => {
            output.tests(text, if *is_caret { "#" } else { ";;" })?;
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

fn formats() -> impl TypedValueParser<Value = &'static Importer> {
    let named = |name: String| IMPORTERS.iter().find(|it| it.name == name).ok_or("no such format");
    PossibleValuesParser::new(IMPORTERS.iter().map(|importer| importer.name)).try_map(named)
}

fn input_help() -> String {
    let formats: Vec<_> =
        IMPORTERS.iter().map(|it| format!("{} ({})", it.name, it.files)).collect();
    format!("A .caret file, or tests of {}", formats.join(", "))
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
