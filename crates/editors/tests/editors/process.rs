//! Faulty programs, `serve`, and what becomes of children when we end.
//!
//! The test binary plays the other process itself, when it is started with `--play ROLE`.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use caretcheck_core::{
    Abilities, Buffer, Command, Error, Globs, Refusal, RustTarget, Selection, Step, Target,
};
use caretcheck_editors::{Launch, driver_named, open_program, serve, stop_all};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, missing_program, run, show, trials, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    let mut all = trials!(None; a_served_target_is_the_same_target, faults_cost_one_case,
        malformed_replies_name_the_line, a_reply_past_the_limit_costs_one_case, a_caret_outside_the_text_ends_its_case, bad_starts_say_why);
    all.extend(trials!(missing_program("CARETCHECK_EMACS", "emacs");
        a_spinning_editor_ends_when_we_are_killed, stop_all_ends_editors,
        what_an_editor_started_ends_too, ctrl_c_spares_editors));
    all
}

pub(crate) fn play(role: &str) {
    if role == "server" {
        return serve(&mut rust_target()).unwrap();
    }
    // Tells where its editor is, and then does as its input says.
    let mut emacs = driver_named("emacs").unwrap().open(None, &Launch::default()).unwrap();
    let mut eval =
        |code: &str| show(&emacs.run(&[case("|", [Step::Eval(code.into())])]).unwrap()[0]);
    println!("{}", eval(r#"(insert (format "%d %s" (emacs-pid) default-directory))"#));
    for line in io::stdin().lines().map(Result::unwrap) {
        match &*line {
            "stop" => stop_all(),
            code => drop(eval(code)),
        }
        println!("done");
    }
}

fn rust_target() -> RustTarget<Buffer> {
    let mut target = RustTarget::default();
    let doc = "Shout.\n@param word [\"a\", \"\\u0001\"]\n@ensures true\n@law idempotent";
    target.add(Command::new("shout", &["word"], doc).unwrap(), |_, _| {
        print!("{{\"steps\":[]}}\nno newline");
        io::stdout().flush().unwrap();
        Err(Refusal(format!("read {:?}", io::read_to_string(io::stdin()).unwrap())))
    });
    target.add(Command::undocumented("stay", &[]), |_, _| Ok(()));
    target.add(Command::undocumented("exit", &[]), |_, _| process::exit(7));
    target.add(Command::undocumented("sleep", &[]), |_, _| {
        loop {
            thread::park();
        }
    });
    target
}

fn served() -> Box<dyn Target> {
    let argv =
        [env::current_exe().unwrap().to_str().unwrap(), "--play", "server"].map(String::from);
    let launch = Launch { timeout: Some(Duration::from_millis(600)), ..Launch::default() };
    open_program(&argv, Path::new("."), &launch).unwrap()
}

fn a_served_target_is_the_same_target() {
    let (mut near, mut far) = (rust_target(), served());
    assert_eq!(
        &Abilities { in_process: false, cheap_cases: false, ..near.abilities().clone() },
        far.abilities()
    );
    assert_eq!(near.commands(&Globs::default()), far.commands(&Globs::default()));
    let mut carets = with_side(case("^é|😀b", [run("stay")]), "clipboard", "x");
    carets.start = carets.start.reselected(Selection::new(0, 1), vec![Selection::at(3)]).unwrap();
    let cases = [carets, case("|", [run("sty")]), case("|", [run("stay 1")])];
    assert_eq!(near.run(&cases), far.run(&cases));
    check(&mut *far, &[(case("|a", [run("shout a"), run("shout a")]), "|a signal: read \"\"")]);
}

fn faults_cost_one_case() {
    let fine = (case("|a", [run("stay")]), "|a");
    let table = [
        fine.clone(),
        (case("|", [run("stay"), run("exit"), run("stay")]), "crash 1: `…"),
        fine.clone(),
        (case("|", [run("sleep"), run("stay")]), "hang 0: no result within 600ms"),
        fine,
    ];
    check(&mut *served(), &table);
}

fn shell(script: &str, argument: &str) -> Result<Box<dyn Target>, Error> {
    let argv = ["sh", "-c", script, argument].map(String::from);
    open_program(&argv, Path::new("."), &Launch::default())
}

fn malformed_replies_name_the_line() {
    for (reply, why) in [
        ("debugging", "it is no JSON object"),
        (r#"{"steps":[{"#, "EOF while parsing"),
        (r#"{"steps":[{"cursor":1}]}"#, "unknown field `cursor`"),
        (r#"{"steps":[{"caret":-1}]}"#, "invalid value"),
        (r#"{"steps":[]}"#, "the length of `steps` is 0, and the case has 1"),
        (r#"{"steps":[{"side":{"mood":1}}]}"#, "mock has no side state `mood`"),
        (r#"{"reject":"no","step":1}"#, "there is no step 1"),
        ("{}", "it has none of"),
    ] {
        let script = r#"read l; echo '{"protocol":1,"name":"mock"}'; read l; echo "$0"; read l"#;
        let error = shell(script, reply).unwrap().run(&[case("|", [run("a")])]).unwrap_err();
        let error = error.to_string();
        assert!(error.starts_with("line 2 from `sh") && error.ends_with(reply), "{error}");
        assert!(error.contains(&format!("is not a valid reply: {why}")), "{error}");
    }
}

fn a_reply_past_the_limit_costs_one_case() {
    let script = r#"read l; echo '{"protocol":1}'
        while read l; do case $l in
            *flood*) exec cat /dev/zero;;
            *stay*) echo '{"steps":[{}]}';;
            *) echo '{"steps":[]}';;
        esac; done"#;
    let cases = [case("|", [run("flood")]), case("|a", [run("stay")])];
    let results = shell(script, "sh").unwrap().run(&cases).unwrap();
    let rejection = results[0].as_ref().unwrap_err();
    assert_eq!(rejection.reason, "the reply is longer than the limit of 64 MiB");
    assert_eq!((rejection.step, &*show(&results[1])), (Some(0), "|a"));
}

fn a_caret_outside_the_text_ends_its_case() {
    let script =
        r#"read l; echo '{"protocol":1}'; read l; echo '{"steps":[{"caret":9},{}]}'; read l"#;
    check(&mut *shell(script, "sh").unwrap(), &[(case("|a", [run("a"), run("b")]), "crash 0: …")]);
}

fn bad_starts_say_why() {
    for (script, ending) in [
        (
            r#"echo '{"protocol":2,"new":1}'"#,
            "speaks version 2 of the protocol, and this caretcheck speaks 1",
        ),
        (r#"echo '{"error":"no licence"}'"#, "`: no licence"),
        ("echo oops >&2; exit 4", "exited while starting (exit status: 4): oops"),
        ("sleep 99 & exit 5", "exited while starting (exit status: 5)"),
    ] {
        let error = shell(script, "sh").err().unwrap().to_string();
        assert!(error.ends_with(ending), "{error}");
    }
}

/// A process in the role of caretcheck, with its editor's id and folder.
struct Owner {
    child: Child,
    editor: String,
    folder: String,
}

impl Owner {
    fn start() -> Self {
        let mut command = process::Command::new(env::current_exe().unwrap());
        command.args(["--play", "owner"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.process_group(0).spawn().unwrap();
        let line = read_line(&mut child);
        let (editor, folder) = line.trim().trim_end_matches('|').split_once(' ').unwrap();
        assert!(Path::new(folder).is_dir());
        Self { child, editor: editor.to_owned(), folder: folder.to_owned() }
    }

    fn tell(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn editor_is_gone(&self) -> bool {
        has_ended(&self.editor) && !Path::new(&self.folder).exists()
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn ps(column: &str, pid: &str) -> String {
    let output = process::Command::new("ps").args(["-o", column, "-p", pid]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn has_ended(pid: &str) -> bool {
    matches!(ps("stat=", pid).chars().next(), None | Some('Z'))
}

fn read_line(child: &mut Child) -> String {
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = || thread::sleep(Duration::from_millis(20));
    assert!((0..1500).inspect(|_| pause()).any(|_| holds()));
}

fn a_spinning_editor_ends_when_we_are_killed() {
    let mut owner = Owner::start();
    owner.tell(r#"(write-region "" nil "spinning") (while t)"#);
    eventually(|| fs::exists(format!("{}spinning", owner.folder)).unwrap());
    owner.child.kill().unwrap();
    eventually(|| owner.editor_is_gone());
}

fn what_an_editor_started_ends_too() {
    let mut owner = Owner::start();
    owner.tell(r#"(call-process "sh" nil nil nil "-c" "echo $$ >new; mv new pid; exec sleep 60")"#);
    let file = format!("{}pid", owner.folder);
    eventually(|| fs::exists(&file).unwrap());
    let sleeper = fs::read_to_string(&file).unwrap();
    owner.child.kill().unwrap();
    eventually(|| has_ended(sleeper.trim()));
}

fn stop_all_ends_editors() {
    let mut owner = Owner::start();
    assert!(!owner.editor_is_gone());
    owner.tell("stop");
    assert_eq!(read_line(&mut owner.child), "done\n");
    eventually(|| owner.editor_is_gone());
}

/// A terminal sends Ctrl-C to a whole process group.
fn ctrl_c_spares_editors() {
    let owner = Owner::start();
    assert_eq!(ps("pgid=", &owner.editor), owner.editor);
}
