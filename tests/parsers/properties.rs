//! What holds for any input to each parser. The targets in `fuzz/` include this file too.
//!
//! Each function panics where a property fails, and tells whether the input was accepted.

use std::path::Path;

use caretcheck_convert::carettest::{LispFile, from_lisp, to_lisp};
use caretcheck_core::{Diagnostic, Error, Span};
use caretcheck_format::{Action, Suite, format, parse};
use caretcheck_runner::TestFile;
use caretcheck_search::Grammar;

pub(crate) fn caret(source: &str) -> bool {
    let suite = match parse(source) {
        Ok(suite) => suite,
        Err(errors) => {
            assert!(!errors.is_empty());
            errors.iter().for_each(|error| points_into(source, error));
            assert!(TestFile::parse(Path::new("a.caret"), source.into()).is_err());
            return false;
        }
    };
    let tidy = format(source).unwrap();
    assert_eq!(meaning(&parse(&tidy).unwrap()), meaning(&suite), "`fmt` changed a test");
    assert_eq!(format(&tidy).unwrap(), tidy, "`fmt` is not stable");
    let lisp = to_lisp(&suite, source).text;
    from_lisp(&LispFile { source: &lisp, name: "a.el", folder: "." }).unwrap();
    true
}

pub(crate) fn grammar(source: &str) -> bool {
    let parsed = Grammar::parse(source).inspect_err(|error| points_into(source, error));
    let Ok(grammar) = parsed else { return false };
    // Expansion is cut off at 10,000 bytes, and a rule under way may still add its own texts.
    let longest = 10_000 + 2_000 * source.len();
    (0..4).for_each(|seed| assert!(grammar.sample(seed).len() <= longest));
    true
}

pub(crate) fn lisp(source: &str) -> bool {
    match from_lisp(&LispFile { source, name: "a.el", folder: "." }) {
        Ok(conversion) => {
            let suite = parse(&conversion.text).unwrap();
            assert_eq!(suite.tests.len(), conversion.tests);
            conversion.tests > 0
        }
        Err(error) => {
            points_into(source, &error);
            false
        }
    }
}

pub(crate) fn protocol(line: &str) -> bool {
    caretcheck_editors::probe(line.as_bytes()).unwrap()
}

pub(crate) fn judge(reply: &str) -> bool {
    caretcheck_judge::probe(reply).unwrap()
}

fn points_into(source: &str, error: &Diagnostic) {
    let Span { start, end } = error.span;
    assert!(start.line >= 1 && start <= end && end.line <= source.lines().count() + 1, "{error:?}");
    assert!(start.column >= 1 && !error.message.is_empty(), "{error:?}");
    let shown = Error::in_file(Path::new("a"), source, std::slice::from_ref(error));
    assert!(shown.to_string().ends_with('^'), "{shown}");
}

fn meaning(suite: &Suite) -> Vec<Vec<&Action>> {
    suite.tests.iter().map(|test| test.items.iter().map(|item| &item.action).collect()).collect()
}
