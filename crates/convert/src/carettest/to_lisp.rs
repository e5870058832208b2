//! From a `.caret` file to a file of carettest tests.

use std::collections::HashSet;

use caretcheck_core::{Step, chars};
use caretcheck_format::{Action, Expectation, Settings, Suite, Test};

use super::helpers;
use super::macros::{TESMO, TESMUT};
use super::test_form::test_form;
use crate::importer::{Conversion, Omission};
use crate::lisp_text::{string, symbol};

/// `source` is the text of `suite`. The loads in its settings are written as the new file names them.
pub fn to_lisp(suite: &Suite, source: &str) -> Conversion {
    let mut conversion = Conversion::default();
    let (mut forms, mut names) = (Vec::new(), HashSet::new());
    let lines: Vec<&str> = source.lines().collect();
    for test in &suite.tests {
        let name = unique_name(&test.name, &mut names);
        let form = match settings_of(test, &suite.settings)
            .and_then(|settings| test_form(&name, test, &settings))
        {
            Ok(form) => {
                conversion.tests += 1;
                let warning = |why| format!("`{}` on line {} {why}", test.name, test.line);
                conversion.warnings.extend(doubt(test).map(warning));
                form
            }
            Err(reason) => {
                let note = comment(&format!("Not converted, since {reason}: {}", test.name));
                let (line, name) = (test.line, test.name.clone());
                conversion.omissions.push(Omission { line, name, reason });
                note
            }
        };
        forms.push(comments_above(&lines, test.line) + form.as_str());
    }
    let uses = |head: &str| forms.iter().any(|form| form.contains(&format!("({head}")));
    let features = [
        (TESMO, "tesmo"),
        (TESMUT, "tesmut"),
        ("carettest-tesprop", "tesprop"),
        ("carettest-with", "tesprop"),
    ];
    let mut head: Vec<String> = features
        .iter()
        .filter(|(head, _)| uses(head))
        .map(|(_, feature)| format!("(require 'carettest-{feature})"))
        .collect();
    head.dedup();
    head.extend(suite.settings.loads.iter().map(|path| load(path)));
    head.extend(suite.settings.preludes.iter().cloned());
    let mut definitions = helpers::definitions(&forms.concat());
    definitions.retain(|definition| !head.contains(definition));
    head.extend(definitions);
    conversion.text = format!(
        ";; -*- lexical-binding: t; coding: utf-8 -*-\n\n{}\n\n{}\n",
        head.join("\n"),
        forms.join("\n\n")
    );
    conversion
}

fn settings_of(test: &Test, file: &Settings) -> Result<Settings, String> {
    let (own, settings) = (&test.settings, test.settings.under(file));
    if settings.target != file.target || !own.loads.is_empty() || !own.preludes.is_empty() {
        return Err("it has its own `target`, `load` or `prelude`".into());
    }
    match &settings.skip {
        Some(why) => Err(format!("it is skipped ({why})")),
        None => Ok(settings),
    }
}

/// What the test may rely on that carettest does not give it.
fn doubt(test: &Test) -> Option<&'static str> {
    let steps = || {
        test.actions()
            .filter_map(|action| if let Action::Step(it) = action { Some(it) } else { None })
    };
    let undoes = |step: &Step| {
        let written = step.to_string();
        ["undo", "C-/", "C-_", "C-x u"].iter().any(|word| written.contains(word))
    };
    let is_check = |action: &Action| matches!(action, Action::Expect(Expectation::Check(_)));
    if steps().any(undoes) {
        Some("uses undo, which is off in carettest's buffers")
    } else if steps().filter(|step| matches!(step, Step::Keys(_))).count() > 1 {
        Some(
            "has several `keys` steps; under carettest each forgets the last command and any prefix",
        )
    } else if test.actions().rev().skip(1).any(is_check) {
        Some("goes on after a `check`; under carettest, whatever that changes stays changed")
    } else {
        None
    }
}

/// Like the `load` setting: a folder goes on the load path, and so does that of a file.
fn load(path: &str) -> String {
    format!(
        "(let ((path (expand-file-name {} (file-name-directory (or load-file-name buffer-file-name)))))
  (add-to-list 'load-path (if (file-directory-p path) path (file-name-directory path)))
  (unless (file-directory-p path) (load path nil t t)))",
        string(path)
    )
}

/// ERT keeps only one test of each name.
fn unique_name(name: &str, taken: &mut HashSet<String>) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !"_/".contains(c));
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let stem = if matches!(&*stem, "" | "nil") { format!("test-{stem}") } else { stem };
    let (mut name, mut number) = (stem.clone(), 1);
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    symbol(&name)
}

fn comments_above(lines: &[&str], line: usize) -> String {
    let above = lines.iter().take(line.saturating_sub(1)).rev();
    let comments: Vec<&str> = above.map_while(|line| line.trim().strip_prefix('#')).collect();
    comments.iter().rev().map(|text| comment(text.trim()) + "\n").collect()
}

fn comment(text: &str) -> String {
    format!(";; {}", chars::visible(text).replace('\n', " "))
}
