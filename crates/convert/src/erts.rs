//! Emacs's `.erts` files: a buffer before, a function to call in it, and the buffer after.

mod calls;
mod sections;

use std::path::Path;

use caretcheck_core::{Error, Selection, State, Step};
use caretcheck_format::{Action, Expectation, Settings, Test};
use caretcheck_runner::files;

use crate::importer::{AsItIs, Conversion, Importer};
use crate::lisp::{self, Form, Kind};
use sections::Section;

pub(crate) const IMPORTER: Importer = Importer {
    name: "erts",
    files: ".erts",
    recognises: |path| files::has_extension(path, "erts"),
    read: |input, _| convert(input, false),
    write: None,
    as_it_is: Some(AsItIs {
        extension: "erts",
        read_for_audit: |input, _| convert(input, true),
        name_commands: None,
    }),
};

/// ERT calls the code in a temporary buffer of a batch Emacs, and never looks at the mark.
const HELPER: &str = "\
(defun caret-erts (code)
  (setq transient-mark-mode nil buffer-undo-list t)
  (set-buffer-modified-p (> (buffer-size) 0))
  (funcall code)
  (setq mark-active nil))";

/// Stands for the function that the Lisp test hands to `ert-test-erts-file`.
const TRANSFORM: &str = "erts-transform";
const NEEDS_TRANSFORM: &str = "(unless (fboundp 'erts-transform) \
    (error \"This test has no Code, so define the function erts-transform with --load or --setup\"))";

/// The specifications that hold until a later test gives others.
#[derive(Default)]
struct Lasting<'a> {
    code: Option<&'a str>,
    point_char: Option<&'a str>,
}

fn convert(input: &Path, for_audit: bool) -> Result<Conversion, Error> {
    let (source, _) = files::read_text(input)?;
    let sections = sections::read(&source);
    let mut settings = Settings { target: Some("emacs".into()), ..Settings::default() };
    settings.preludes = vec!["(require 'ert)".into(), HELPER.into()];
    let mut conversion = Conversion::with_settings(&settings);
    let mut lasting = Lasting::default();
    for section in &sections {
        let own = Lasting {
            code: section.specification("code").or(lasting.code),
            point_char: section.specification("point-char").or(lasting.point_char),
        };
        let name = match section.specification("name").map(str::trim) {
            None | Some("") => format!("line {}", section.line),
            Some(name) => name.to_owned(),
        };
        match test(&name, section, &own, for_audit) {
            Ok(test) => conversion.add_test(section.line, &test),
            Err(reason) => conversion.omit(section.line, &name, &reason),
        }
        warn(&mut conversion, section, &own);
        // ERT reads nothing more of a test that it skips.
        if is_skipped(section) != Ok(true) {
            lasting = own;
        }
    }
    Ok(conversion)
}

fn test(name: &str, section: &Section, own: &Lasting, for_audit: bool) -> Result<Test, String> {
    if !section.is_closed {
        return Err("it does not end in a line `=-=-=`, which ERT refuses".into());
    }
    if section.specification("name").is_none() {
        return Err("it has no `Name:`, which ERT refuses".into());
    }
    let mut settings = Settings::default();
    if is_skipped(section)? {
        settings.skip = Some("the original says `Skip:`".into());
    }
    let part = |text: &str, no_newline| {
        let trimmed = section.specification(no_newline).and(text.strip_suffix('\n'));
        take_point(trimmed.unwrap_or(text), own.point_char)
    };
    let state = |text, point| State::new(text, Selection::at(point)).map_err(|it| it.to_string());
    let (before, point) = part(&section.before, "no-before-newline");
    let start = state(before, point.unwrap_or(0))?;
    let expectation = match part(&section.after, "no-after-newline") {
        (after, Some(point)) => Expectation::State(state(after, point)?),
        (after, None) => Expectation::Text(after),
    };
    let code = first_form(own.code.unwrap_or(TRANSFORM)).ok_or("its `Code:` is not Lisp")?;
    if own.code.is_none() {
        settings.setups.push(NEEDS_TRANSFORM.into());
    }
    let mut step = Step::Eval(format!("(caret-erts '{})", code.source));
    if for_audit
        && own.code.is_some()
        && let Some((setups, run)) = calls::last_call(&code, &start)
    {
        (settings.setups, step) = (setups, run);
    }
    let actions = vec![Action::Start(start), Action::Step(step), Action::Expect(expectation)];
    Ok(Test::new(name.to_owned(), settings, actions))
}

fn warn(conversion: &mut Conversion, section: &Section, own: &Lasting) {
    if own.code.is_none() {
        conversion.warn(
            "tests with no `Code:` call the function `erts-transform`; define it to do what \
             the second argument of `ert-test-erts-file` does",
        );
    }
    if own.code.is_some_and(|code| code.contains("ert-skip")) {
        conversion.warn("a test that calls `ert-skip` fails here, where ERT skips it");
    }
    if is_skipped(section) == Ok(true) {
        conversion.warn("the test after a skipped one is run here; Emacs 30's ERT passes over it");
    }
    if [&section.before, &section.after].iter().any(|text| text.contains("\\=-=")) {
        conversion.warn("the backslash of `\\=-=` stays in the text, as it does in Emacs 30's ERT");
    }
}

/// An error where only Emacs could tell.
fn is_skipped(section: &Section) -> Result<bool, String> {
    let Some(written) = section.specification("skip") else { return Ok(false) };
    match first_form(written) {
        Some(form) if form.is_nil() => Ok(false),
        Some(Form { kind: Kind::Text, .. }) => Ok(true),
        Some(form) if form.source == "t" || form.source.parse::<i64>().is_ok() => Ok(true),
        _ => Err(format!("only Emacs can tell whether `Skip: {written}` holds")),
    }
}

/// As `read-from-string` does, this ignores what follows, such as a bracket too many.
fn first_form(line: &str) -> Option<Form<'_>> {
    let forms = lisp::read(line).or_else(|mistake| {
        let place = line.char_indices().nth(mistake.span.start.column.saturating_sub(1));
        lisp::read(&line[..place.map_or(0, |(byte, _)| byte)])
    });
    forms.ok()?.into_iter().find(|form| !matches!(form.kind, Kind::Comment))
}

/// The text without its first marker, and where that was. ERT's search ignores letter case.
fn take_point(text: &str, marker: Option<&str>) -> (String, Option<usize>) {
    let find = |marker: &str| {
        Some((text.to_ascii_lowercase().find(&marker.to_ascii_lowercase())?, marker.len()))
    };
    match marker.and_then(find) {
        Some((byte, len)) => {
            ([&text[..byte], &text[byte + len..]].concat(), Some(text[..byte].chars().count()))
        }
        None => (text.to_owned(), None),
    }
}
