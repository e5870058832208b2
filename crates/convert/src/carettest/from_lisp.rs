//! From a file of carettest tests to a `.caret` file.

use caretcheck_core::Diagnostic;
use caretcheck_core::chars;
use caretcheck_format::{Notation, Settings, Test, parse, print_settings, print_test};

use super::helpers;
use super::macros::{self, TESMO, TESMUT, TESPROP};
use crate::importer::{Conversion, Omission};
use crate::lisp::{self, Form, Kind};
use crate::lisp_text::string;

pub struct LispFile<'a> {
    pub source: &'a str,
    pub name: &'a str,
    /// Its folder, as the new file should name it.
    pub folder: &'a str,
}

/// Symbols that work under carettest without a `require`, since it loads ERT and ERT loads cl-lib.
const FROM_ERT: [&str; 3] = ["should", "ert-", "cl-"];
const NEEDS_ITS_PLACE: [&str; 5] =
    ["load", "load-file", "load-path", "load-file-name", "default-directory"];
/// `load FOLDER` has just put that folder first on the load path.
const FOLDER_VARIABLE: &str = "(defvar caret-source-folder (car load-path))";
/// carettest inserts the start's text, and so leaves the buffer modified.
const MODIFIED: &str = "(set-buffer-modified-p (> (buffer-size) 0))";

pub fn from_lisp(file: &LispFile) -> Result<Conversion, Diagnostic> {
    // As Emacs reads it: CRLF is a line end only where every line has one.
    let is_dos = file.source.matches('\n').count() == file.source.matches("\r\n").count();
    let source = if is_dos { file.source.replace("\r\n", "\n") } else { file.source.to_owned() };
    let forms = lisp::read(&source)?;
    let mut draft = Draft::default();
    forms.iter().for_each(|form| draft.add(form));
    let Draft { mut conversion, preludes, .. } = draft;
    let mentions = |wanted: fn(&str) -> bool| forms.iter().any(|form| form.mentions(wanted));
    let is_lexical = source.lines().next().is_some_and(|line| {
        line.replace(' ', "").contains("lexical-binding:t") && line.contains("-*-")
    });
    if !is_lexical && mentions(|symbol| matches!(symbol, "let" | "let*")) {
        let warning = "this file does not ask for lexical binding, which caretcheck always uses; \
            a variable that is bound with `let` for another function needs a `defvar`";
        conversion.warnings.push(warning.into());
    }
    let mut settings = head(file, &preludes);
    if mentions(|symbol| FROM_ERT.iter().any(|start| symbol.starts_with(start))) {
        settings.preludes.retain(|code| code != "(require 'ert)");
        settings.preludes.insert(0, "(require 'ert)".into());
    }
    let mut definitions = helpers::definitions(&conversion.text);
    definitions.retain(|definition| !settings.preludes.contains(definition));
    settings.preludes.extend(definitions);
    settings.setups.push(MODIFIED.into());
    conversion.text.insert_str(0, &(print_settings(&settings).join("\n") + "\n"));
    Ok(conversion)
}

fn head(file: &LispFile, preludes: &[&Form]) -> Settings {
    let needs_place = |form: &Form| form.mentions(|symbol| NEEDS_ITS_PLACE.contains(&symbol));
    let mut settings = Settings { target: Some("emacs".into()), ..Settings::default() };
    if preludes.iter().any(|form| needs_place(form) || form.mentions(|it| it == "require")) {
        settings.loads.push(file.folder.to_owned());
    }
    if preludes.iter().any(|form| needs_place(form)) {
        settings.preludes.push(FOLDER_VARIABLE.into());
    }
    settings.preludes.extend(preludes.iter().map(|form| {
        if !needs_place(form) {
            return form.code();
        }
        format!(
            "(let* ((default-directory (file-name-as-directory caret-source-folder))\n       \
             (load-file-name (expand-file-name {})))\n  {})",
            string(file.name),
            form.code()
        )
    }));
    settings
}

#[derive(Default)]
struct Draft<'f> {
    /// All but the file's settings.
    conversion: Conversion,
    preludes: Vec<&'f Form<'f>>,
    /// The functions and macros whose definitions were left out.
    missing: Vec<&'f str>,
    after_comment: bool,
}

impl<'f> Draft<'f> {
    fn add(&mut self, form: &'f Form<'f>) {
        let outcome = match (&form.kind, form.call()) {
            (Kind::Comment, _) => return self.comment(form.source),
            (_, Some(("progn", inner))) => return inner.iter().for_each(|form| self.add(form)),
            (_, Some(("require" | "load" | "load-file", [what, ..]))) if is_carettest(what) => {
                return;
            }
            (_, Some(("ert-deftest", _))) => Err("it is a plain ERT test".into()),
            (_, Some((head @ (TESMO | TESMUT | TESPROP), arguments))) => self
                .check_usable(arguments)
                .and_then(|()| self.test(macros::test(head, arguments)?)),
            _ => self.check_usable(std::slice::from_ref(form)).and_then(|()| self.prelude(form)),
        };
        if let Err(reason) = outcome {
            self.omit(form, reason);
        }
    }

    /// Refuses code that needs what the new file will not have.
    fn check_usable(&self, forms: &[Form]) -> Result<(), String> {
        let uses = |wanted: &dyn Fn(&str) -> bool| forms.iter().any(|form| form.mentions(wanted));
        let of_carettest = |symbol: &str| {
            let own = symbol.strip_prefix("carettest-").map(|rest| rest.trim_start_matches('-'));
            own.is_some_and(|own| {
                ["tesmo", "tesmut", "tesprop", "with-tesprop"].iter().any(|it| own.starts_with(it))
            })
        };
        // A test's own name may start like anything.
        if forms.iter().any(|form| form.atom().is_none() && form.mentions(of_carettest)) {
            return Err("it uses carettest inside other code".into());
        }
        if uses(&|symbol| symbol == "ert-deftest" || symbol.starts_with("ert-run-tests")) {
            return Err("it defines or runs ERT tests".into());
        }
        if forms.iter().any(|form| form.source.contains('\r')) {
            return Err("it holds a raw carriage return; write that as \\r".into());
        }
        match self.missing.iter().find(|name| uses(&|symbol| symbol == **name)) {
            Some(name) => Err(format!("it uses `{name}`, which was not converted")),
            None => Ok(()),
        }
    }

    fn test(&mut self, test: Test) -> Result<(), String> {
        let printed = print_test(&test, &Notation::default());
        let reads_back = parse(&printed).is_ok_and(
            |suite| matches!(&suite.tests[..], [read] if read.actions().eq(test.actions())),
        );
        if !reads_back {
            return Err("it cannot be written exactly as a .caret test".into());
        }
        self.start_paragraph();
        self.conversion.text.push_str(&printed);
        self.conversion.tests += 1;
        Ok(())
    }

    fn prelude(&mut self, form: &'f Form<'f>) -> Result<(), String> {
        let alone = Settings { preludes: vec![form.code()], ..Settings::default() };
        let read_back = parse(&print_settings(&alone).join("\n"));
        if !read_back.is_ok_and(|suite| suite.settings.preludes == alone.preludes) {
            return Err("it cannot be written exactly as a `prelude`".into());
        }
        self.preludes.push(form);
        Ok(())
    }

    fn start_paragraph(&mut self) {
        if !std::mem::take(&mut self.after_comment) {
            self.conversion.text.push('\n');
        }
    }

    fn comment(&mut self, written: &str) {
        if !written.contains("-*-") && !written.ends_with(".el ends here") {
            self.start_paragraph();
            self.comment_line(written.trim_start_matches(';').trim());
            self.after_comment = true;
        }
    }

    fn comment_line(&mut self, text: &str) {
        let line = format!("# {}", chars::visible(&text.replace('\t', "  ")));
        self.conversion.text.extend([line.trim_end(), "\n"]);
    }

    /// Lists the form, and keeps it as a comment.
    fn omit(&mut self, form: &'f Form<'f>, reason: String) {
        let named = form.call().and_then(|(head, rest)| Some((head, rest.first()?.atom()?)));
        let defines = |(head, _): &(&str, &str)| head.trim_start_matches("cl-").starts_with("def");
        self.missing.extend(named.filter(defines).map(|(_, name)| name));
        self.start_paragraph();
        self.comment_line(&format!("Not converted, since {reason}:").replace('\n', " "));
        form.source.lines().for_each(|line| self.comment_line(line));
        let name = named.map_or_else(|| form.summary(), |(head, name)| format!("{head} {name}"));
        self.conversion.omissions.push(Omission { line: form.line, name, reason });
    }
}

/// Whether a feature or a file is part of carettest.
fn is_carettest(what: &Form) -> bool {
    let name = what.text().unwrap_or_else(|_| what.quoted().unwrap_or(what).source.to_owned());
    let name = name.rsplit('/').next().unwrap_or_default();
    name.trim_end_matches(".el") == "carettest" || name.starts_with("carettest-tes")
}
