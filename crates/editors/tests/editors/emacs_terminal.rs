//! The same keys, typed into `emacs -nw` in tmux and run through the driver, must agree.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use caretcheck_core::{Case, Outcome, Step, Trace, Value, run_all, stable_hash};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{case, missing_program, state, trials, with_setup};

pub(crate) fn trials() -> Vec<Trial> {
    let tmux = Command::new("tmux").arg("-V").output().is_err().then(|| "tmux".to_owned());
    let missing = missing_program("CARETCHECK_EMACS", "emacs").or(tmux);
    trials!(missing; chosen_keys_agree, random_keys_agree)
}

/// Commands that write into the buffer what they see of the command loop.
const PROBES: &str = r#"(progn
  (defvar-local hook-runs nil)
  (defun note-hook () (unless (eq this-command 'terminal-start) (push this-command hook-runs)))
  (defmacro probe (key form)
    `(global-set-key (kbd ,key) (lambda () (interactive) (insert (format "%S" ,form)))))
  (probe "C-c h" (length hook-runs))
  (probe "C-c i" (list (called-interactively-p 'interactive) (called-interactively-p 'any)))
  (probe "C-c l" (list last-command real-last-command last-repeatable-command last-prefix-arg))
  (probe "C-c e" (list last-command-event current-prefix-arg))
  (global-set-key (kbd "C-c n") #'end-of-visual-line)
  (global-set-key (kbd "C-c p") #'beginning-of-visual-line)
  (global-set-key (kbd "C-c k") #'kill-visual-line))"#;

/// A start, a setup, and the keys of each step.
type Typed<'a> = (String, &'a str, Vec<&'a str>);

/// The text, the caret, the anchor, the clipboard, and how many steps signalled.
type End = (String, usize, Option<usize>, String, usize);

fn chosen_keys_agree() {
    let lines = "xy\na|bc\ncd";
    let counted = "(add-hook 'post-command-hook #'note-hook nil t)";
    let table: &[(&str, &str, &[&str])] = &[
        (lines, "", &["C-c n"]),
        (lines, "", &["C-c p"]),
        (lines, "", &["C-c k"]),
        (lines, "", &["C-u 2 C-c k"]),
        (lines, "(visual-line-mode)", &["C-k", "C-k", "C-e", "C-p", "C-a"]),
        (lines, "", &["C-n", "C-n", "C-p", "C-p", "C-p"]),
        (lines, "", &["C-p", "C-p"]),
        ("a|b\n世界\n\tc", "", &["C-n"]),
        ("ab|c\n世界\n\tc", "", &["C-n", "C-n"]),
        (lines, "", &["<delete>"]),
        (lines, "", &["DEL"]),
        ("|abcdef", "", &["C-f", "C-x z"]),
        ("|abcdef", "", &["C-u 2 C-f", "C-x z", "z"]),
        ("|ab", "", &["C-b", "C-c l"]),
        ("|abc", "", &["C-u 2", "C-f", "C-c l"]),
        ("|", "", &["C-u", "3", "C-c e"]),
        ("|", "", &["C-c i"]),
        ("|ab", counted, &["C-f", "C-f", "C-c h"]),
        ("|ab", counted, &["C-b", "C-f C-f", "C-c h"]),
        ("if (a) |", "(c-mode)", &["{", "RET", "b", "RET", "}"]),
        ("|one two", "", &["M-d", "M-d", "C-y", "C-_"]),
        ("|one two", "", &["C-s t", "w", "RET"]),
        ("|one two", "", &["M-x upcase-word RET", "C-x z"]),
    ];
    let typed = |(start, setup, steps): &(&str, &'static str, &[&'static str])| {
        (start.to_string(), *setup, steps.to_vec())
    };
    compare(&table.iter().map(typed).collect::<Vec<_>>());
}

fn random_keys_agree() {
    let pieces = ["one", "Two", " ", " ", "\n", "\n", "(", ")", ". ", "\t", "é", "世"];
    let setups = ["", "", "(text-mode)", "(emacs-lisp-mode)", "(visual-line-mode)"];
    let keys: Vec<&str> =
        "C-f,C-b,C-n,C-p,C-n,C-p,C-a,C-e,M-f,M-b,M-a,M-e,M-<,M->,M-m,C-M-f,C-M-b,\
        C-d,DEL,<delete>,M-d,M-DEL,C-k,C-y,C-t,M-t,M-u,M-c,C-o,RET,SPC,x,(,C-@,C-@ C-f C-w,\
        C-@ M-f C-x C-x,C-u 2 C-f,C-u 2 C-n,M-- M-d,C-c n,C-c p,C-c k,C-f C-x z,<left>,<down>"
            .split(',')
            .collect();
    let mut draws = 0;
    let mut below = |limit: usize| {
        draws += 1;
        (stable_hash(&format!("{draws} keys")) >> 16) as usize % limit
    };
    let cases = (0..200).map(|_| {
        let mut text: Vec<&str> = (0..below(12)).map(|_| pieces[below(pieces.len())]).collect();
        text.insert(below(text.len() + 1), "|");
        let steps = (0..1 + below(6)).map(|_| keys[below(keys.len())]);
        // A signal ends a step, but a terminal goes on to the next key.
        let steps = steps.flat_map(|step| step.split_inclusive("C-f ").map(str::trim));
        let steps = steps.flat_map(|step| step.split_inclusive("M-f ").map(str::trim)).collect();
        (text.concat(), setups[below(setups.len())], steps)
    });
    compare(&cases.collect::<Vec<_>>());
}

fn compare(cases: &[Typed]) {
    let ends = in_terminal(cases).into_iter().zip(in_driver(cases));
    let differences: Vec<String> = ends
        .zip(cases)
        .filter(|((real, driven), _)| driven.as_ref() != Ok(real))
        .map(|((real, driven), case)| format!("{case:?}\n  real {real:?}\n  driver {driven:?}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn in_driver(cases: &[Typed]) -> Vec<Result<End, String>> {
    let launch = Launch { preludes: vec![PROBES.to_owned()], ..Launch::default() };
    let mut emacs = driver_named("emacs").unwrap().open(None, &launch).unwrap();
    let to_case = |(start, setup, steps): &Typed| {
        with_setup(case(start, steps.iter().map(|keys| Step::Keys(keys.to_string()))), setup)
    };
    let end = |trace: Trace| {
        let last = trace.outcomes.last().unwrap();
        let state = last.state().ok_or(format!("{last:?}"))?;
        let Some(Value::Text(clipboard)) = state.side.get("clipboard") else {
            return Err("no clipboard".to_owned());
        };
        let signals = trace.outcomes.iter().filter(|step| matches!(step, Outcome::Signal { .. }));
        let (text, selection) = (state.text().to_string(), state.primary());
        Ok((text, selection.caret, selection.anchor, clipboard.to_string(), signals.count()))
    };
    let cases: Vec<Case> = cases.iter().map(to_case).collect();
    run_all(&mut *emacs, &cases).unwrap().into_iter().map(|trace| end(trace.unwrap())).collect()
}

fn in_terminal(cases: &[Typed]) -> Vec<End> {
    let terminal = Terminal(TempDir::new().unwrap());
    let folder = terminal.0.path();
    let starts = cases.iter().map(|(start, setup, _)| {
        let start = state(start);
        json!({"text": start.text().to_string(), "caret": start.primary().caret, "setup": setup})
    });
    fs::write(folder.join("cases.json"), serde_json::Value::from_iter(starts).to_string()).unwrap();
    fs::write(folder.join("record.el"), include_str!("emacs_terminal.el")).unwrap();
    let named = env::var("CARETCHECK_EMACS").ok().filter(|name| !name.is_empty());
    let emacs = named.as_deref().unwrap_or("emacs");
    let no_compiler = "(setq native-comp-deferred-compilation nil native-comp-jit-compilation nil)";
    let window = ["new-session", "-d", "-x", "80", "-y", "24", emacs, "-Q", "-nw", "--eval"];
    terminal.tmux(&[&window[..], &[no_compiler, "--eval", PROBES, "-l", "record.el"]].concat());
    terminal.wait_for("ready");
    for group in cases.chunks(20) {
        let mut args = vec!["send-keys"];
        for (_, _, steps) in group {
            args.push("F8");
            args.extend(steps.iter().flat_map(|step| step.split(' ')).map(tmux_key));
            args.push("F9");
        }
        terminal.tmux(&args);
    }
    let ends: Vec<End> = serde_json::from_str(&terminal.wait_for("ends.json")).unwrap();
    assert_eq!(ends.len(), cases.len());
    ends
}

fn tmux_key(key: &str) -> &str {
    match key {
        "RET" => "Enter",
        "SPC" => "Space",
        "DEL" => "BSpace",
        "M-DEL" => "M-BSpace",
        "<delete>" => "DC",
        "<left>" => "Left",
        "<down>" => "Down",
        _ => key,
    }
}

/// A tmux server of the test's own, which runs in this folder.
struct Terminal(TempDir);

impl Terminal {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket")).args(args);
        command.current_dir(&self.0).env("HOME", self.0.path()).env("LC_ALL", "C.UTF-8");
        command
    }

    fn tmux(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The text of this file, once Emacs has written it.
    fn wait_for(&self, name: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(25);
        loop {
            if let Ok(text) = fs::read_to_string(self.0.path().join(name)) {
                return text;
            }
            assert!(
                Instant::now() < deadline,
                "no {name}:\n{}",
                self.tmux(&["capture-pane", "-p"])
            );
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.command(&["kill-server"]).output();
    }
}
