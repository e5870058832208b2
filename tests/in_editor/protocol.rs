//! The language server, message by message: what no editor's client can be made to send or show.

use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::environment;
use crate::support::{Project, editor, repo};
use crate::terminal::soon;

/// A server with `a.caret` open.
struct Server {
    child: Child,
    messages: Receiver<Value>,
    /// Those that came while another was waited for.
    passed_over: Vec<Value>,
    uri: String,
    version: i32,
}

impl Server {
    fn open(project: &Project, text: &str, encodings: &[&str]) -> Self {
        let mut command = project.command(&["lsp"]);
        command.envs(environment(project)).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(json!(message));
            }
        });
        let uri = format!("file://{}", project.path("a.caret").display());
        let mut server = Self { child, messages, passed_over: Vec::new(), uri, version: 1 };
        let general = json!({ "positionEncodings": encodings });
        server.request("initialize", json!({ "capabilities": { "general": general } }));
        let document = json!({ "uri": server.uri, "version": 1, "text": text });
        server.notify("textDocument/didOpen", json!({ "textDocument": document }));
        server
    }

    fn send(&mut self, message: Message) {
        let input = self.child.stdin.as_mut().unwrap();
        message.write(input).and_then(|()| input.flush()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    #[track_caller]
    fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.passed_over.iter().position(&wanted) {
                return self.passed_over.remove(index);
            }
            let next = self.messages.recv_timeout(Duration::from_secs(60));
            let next = next.unwrap_or_else(|_| panic!("only these came: {:#?}", self.passed_over));
            self.passed_over.push(next);
        }
    }

    /// The whole response.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new("it".to_owned().into(), method.into(), params).into());
        self.wait_for(|message| message["id"] == "it")
    }

    fn ask(&mut self, what: &str, line: usize, character: usize) -> Value {
        let at = json!({ "line": line, "character": character });
        let range = json!({ "start": at, "end": at });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": at, "range": range });
        self.request(&format!("textDocument/{what}"), params)["result"].take()
    }

    fn change(&mut self, text: &str) {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    fn execute(&mut self, command: &str, line: Option<usize>) {
        let command = format!("caretcheck.{command}");
        let params = json!({ "command": command, "arguments": [self.uri, line] });
        assert_eq!(self.request("workspace/executeCommand", params).get("error"), None);
    }

    /// Waits for this many in the latest text, and gives each as `line:from-to first line`.
    #[track_caller]
    fn diagnostics(&mut self, count: usize) -> Vec<String> {
        let version = self.version;
        let message = self.wait_for(|message| {
            let found = message["params"]["diagnostics"].as_array();
            message["params"]["version"] == version && found.is_some_and(|it| it.len() == count)
        });
        let show = |it: &Value| {
            let (start, end) = (&it["range"]["start"], &it["range"]["end"]);
            let summary = it["message"].as_str().unwrap().lines().next().unwrap();
            format!("{}:{}-{} {summary}", start["line"], start["character"], end["character"])
        };
        message["params"]["diagnostics"].as_array().unwrap().iter().map(show).collect()
    }

    #[track_caller]
    fn message(&mut self) -> String {
        let shown = self.wait_for(|message| message["method"] == "window/showMessage");
        shown["params"]["message"].as_str().unwrap().into()
    }

    /// The new lines of the next edit that the server asks for.
    fn edit(&mut self) -> Vec<String> {
        let request = self.wait_for(|message| message["method"] == "workspace/applyEdit");
        strings(&request["params"]["edit"]["changes"][&self.uri], "newText")
    }

    fn close(mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn strings(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn positions_are_in_the_unit_that_the_client_offers() {
    let text = "cases forward_word\r\n  \"|é😀\" -> \"é|😀\"\r\n";
    for (offered, range) in [(&[][..], "12-18"), (&["x", "utf-8"], "15-24"), (&["utf-32"], "11-16")]
    {
        let project = Project::with(&[]);
        let mut server = Server::open(&project, &text.replace("\"é|😀", "\"|é😀"), offered);
        server.execute("run", Some(1));
        let found = server.diagnostics(1);
        assert!(found[0].starts_with(&format!("1:{range} ")), "{offered:?}: {found:?}");
        server.close();
    }
}

#[test]
fn a_half_written_file_is_checked_completed_and_outlined() {
    let project = Project::with(&[]);
    let text =
        "test one\n  \"|a\"\n  with clipbord \"x\"\n  run forwrd_word\n  unchnged\n\ncases \n";
    let mut server = Server::open(&project, text, &[]);
    let found = server.diagnostics(4);
    assert!(
        found[0].starts_with("2:7-15 ") && found[0].ends_with("mean `clipboard`?"),
        "{found:?}"
    );
    assert_eq!(found[1], "3:6-17 there is no command `forwrd_word`; did you mean `forward_word`?");
    for (line, title) in [(2, "clipboard"), (3, "forward_word"), (4, "unchanged")] {
        assert_eq!(
            strings(&server.ask("codeAction", line, 0), "title"),
            [format!("Change to {title}")]
        );
    }
    let mut offered =
        |line, character| strings(&server.ask("completion", line, character)["items"], "label");
    assert_eq!(offered(4, 6), ["unchanged"]);
    assert_eq!(offered(2, 11), ["clipboard"]);
    assert!(offered(6, 6).contains(&"kill_word".to_owned()));
    assert_eq!(offered(1, 4), [""; 0]);
    assert_eq!(strings(&server.ask("documentSymbol", 0, 0), "name"), ["one", "(no name)"]);
    assert_eq!(server.ask("formatting", 0, 0), Value::Null);
    server.execute("run", None);
    assert!(server.message().starts_with("mend line 5 first"));
}

#[test]
fn a_library_is_read_without_leave_and_again_when_it_changes() {
    let project = Project::with(&[("my.rhai", "\n/// Stay.\nfn stay() {}\n")]);
    let mut server =
        Server::open(&project, "target my.rhai\ncases stay\n\"|\" -> ?\ncases go\n\"|\" -> ?", &[]);
    assert_eq!(server.diagnostics(1), ["3:6-8 there is no command `go`"]);
    assert_eq!(server.ask("hover", 1, 8)["contents"]["value"], "stay()\n\nStay.");
    let place = server.ask("definition", 1, 8);
    assert!(place["uri"].as_str().unwrap().ends_with("/my.rhai"), "{place}");
    assert_eq!(place["range"]["start"]["line"], 2);
    project.write("my.rhai", "fn stay( {}");
    server.notify("textDocument/didSave", json!({ "textDocument": { "uri": server.uri } }));
    let found = server.diagnostics(1);
    assert!(found[0].starts_with("0:7-14 ") && found[0].contains("my.rhai:1:"), "{found:?}");
}

#[test]
fn a_target_that_cannot_be_found_is_reported_once() {
    let project = Project::with(&[]);
    let text = "target emasc\ntest a\n  language c\n  \"|\"\n  run a\n  ?\n";
    let mut server = Server::open(&project, text, &[]);
    let found = server.diagnostics(1);
    assert_eq!(found, ["0:7-12 there is no target `emasc`; did you mean `emacs`?"]);
}

#[test]
fn a_definition_in_vim_is_found_in_the_plugin_s_files() {
    let Some(_) = editor("vim") else { return };
    let project = Project::with(&[("hop.vim", "\" zhop hops\nnnoremap <silent> zhop 2l\n")]);
    let text = "target vim\nload hop.vim\ncases zhop\n\"|abc\" -> ?\ncases zhpo\n\"|\" -> ?";
    let mut server = Server::open(&project, text, &[]);
    server.execute("trust", None);
    assert_eq!(server.diagnostics(1), ["4:6-10 there is no command `zhpo`; did you mean `zhop`?"]);
    assert_eq!(server.ask("definition", 2, 7)["range"]["start"]["line"], 1);
}

#[test]
fn a_failure_moves_with_its_test_and_goes_when_that_is_edited() {
    let project = Project::with(&[]);
    let failing = "test b\n  \"|a\"\n  run forward_word\n  unchanged\n";
    let mut server = Server::open(&project, failing, &[]);
    server.execute("run", None);
    assert!(server.diagnostics(1)[0].starts_with("3:2-11 the state changed"));
    assert_eq!(server.message(), "0 passed, 1 failed");
    server.change(&format!("cases forward_word\n  \"|\" -> ?\n{failing}"));
    assert!(server.diagnostics(1)[0].starts_with("5:2-11 "));
    server.change(&failing.replace("|a", "a|"));
    server.diagnostics(0);
}

#[test]
fn filling_blessing_and_flipping_touch_only_what_they_are_for() {
    let project = Project::with(&[]);
    let text = "cases forward_word\n  \"|a\" -> ?\n  \"|b\" -> unchanged\n\
        test both\n  \"|c d\"\n  run forward_word\n  unchanged\n  run forward_word\n  ?\n\
        test suspect\n  origin suspect\n  \"|e\"\n  run forward_word\n  \"e|\"\n";
    let mut server = Server::open(&project, text, &[]);
    server.execute("fill", None);
    assert_eq!(server.edit(), ["  \"|a\" -> \"a|\"\n"]);
    assert_eq!(server.message(), "1 test filled in, 1 left; at line 4, line 7 fails too");
    server.execute("bless", Some(2));
    assert_eq!(server.edit(), ["  \"|b\" -> \"b|\"\n"]);
    let titles = strings(&server.ask("codeAction", 11, 0), "title");
    assert_eq!(titles[..2], ["Run this test", "Flip each suspect of this test"]);
    server.execute("flip", Some(11));
    assert_eq!(server.edit(), ["  origin flipped\n", "  survives\n  not \"e|\"\n"]);
    assert!(!project.path("a.caret").exists());
}

/// Its target notes each start in a file with this name, and then serves the Python example.
fn noting(name: &str) -> String {
    let example = repo("examples/python/editor.py");
    format!(
        "target cmd:sh -c 'echo >> {name}; exec python3 {example}'\ncases forwrd_char\n\"|\" -> ?\n"
    )
}

#[test]
fn a_program_starts_only_after_a_run_or_in_a_trusted_project() {
    let Some(_) = editor("python3") else { return };
    let project = Project::with(&[]);
    let mut server = Server::open(&project, &noting("opened"), &[]);
    server.diagnostics(0);
    server.notify("textDocument/didSave", json!({ "textDocument": { "uri": server.uri } }));
    for what in ["completion", "hover", "definition", "codeAction", "codeLens", "formatting"] {
        server.ask(what, 1, 8);
    }
    server.change(&noting("run"));
    server.execute("run", None);
    assert!(server.diagnostics(1)[0].ends_with("did you mean `forward_char`?"));
    server.change(&noting("trusted"));
    assert!(
        strings(&server.ask("codeAction", 0, 0), "title").last().unwrap().starts_with("Trust ")
    );
    server.execute("trust", None);
    server.diagnostics(1);
    server.close();

    let mut server = Server::open(&project, &noting("reopened"), &[]);
    server.diagnostics(1);
    server.change(&noting("typed"));
    server.diagnostics(0);
    server.change(&noting("saved"));
    server.notify("textDocument/didSave", json!({ "textDocument": { "uri": server.uri } }));
    server.diagnostics(1);
    server.close();
    let names = ["opened", "run", "trusted", "reopened", "typed", "saved"].into_iter();
    let started: Vec<_> = names.filter(|name| project.path(name).exists()).collect();
    assert_eq!(started, ["run", "trusted", "reopened", "saved"]);
}

#[test]
fn the_released_list_of_trusted_projects_and_the_released_commands_work() {
    let project = crate::released::project_of("0.2");
    let here = project.path("").canonicalize().unwrap().display().to_string();
    let trusted = project.read("trusted").replace("/home/someone/words", &here);
    project.write(".home/config/caretcheck/trusted", trusted);
    let text = "target recorded\ncases hop\n\"|\" -> ?\ncases hpo\n\"|\" -> ?";
    let mut server = Server::open(&project, text, &[]);
    assert!(server.diagnostics(1)[0].contains("there is no command `hpo`"));
    assert_eq!(server.ask("definition", 1, 7)["range"]["start"]["line"], 1);
    assert!(
        project.read("protocol/received.jsonl").contains(r#"{"op":"definition","name":"hop"}"#)
    );
    for command in ["run", "fill", "bless", "flip", "trust"] {
        server.execute(command, Some(2));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hung_target_blocks_nothing_and_ends_with_the_server() {
    let project = Project::with(&[]);
    let text = "target cmd:sh -c 'echo $$ >> pids; exec sleep 600'\ncases left\n\"|\" -> ?\n";
    let mut server = Server::open(&project, text, &[]);
    server.execute("run", None);
    assert!(soon(|| project.path("pids").exists() && project.read("pids").ends_with('\n')));
    assert_eq!(server.ask("hover", 1, 8), Value::Null);
    server.change(&format!("{text}oops"));
    assert!(server.diagnostics(1)[0].contains("not a keyword"));
    assert!(server.passed_over.iter().all(|it| it["method"] != "window/showMessage"));
    server.close();
    let runs =
        |pid: &str| std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|it| !it.is_empty());
    assert!(soon(|| !project.read("pids").lines().any(runs)));
}

#[test]
fn a_bad_request_is_refused_and_the_server_goes_on() {
    let project = Project::with(&[]);
    let mut server = Server::open(&project, "", &[]);
    let document = json!({ "uri": server.uri });
    for (method, params, code) in [
        ("textDocument/rename", json!({}), -32601),
        ("textDocument/hover", json!({ "textDocument": { "uri": "file:///b.caret" } }), -32602),
        ("textDocument/hover", json!({ "textDocument": document, "position": 3 }), -32602),
        ("workspace/executeCommand", json!({ "command": "caretcheck.run" }), -32602),
    ] {
        assert_eq!(server.request(method, params)["error"]["code"], code, "{method}");
    }
    assert_eq!(server.ask("hover", usize::MAX, usize::MAX), Value::Null);
    assert_eq!(server.ask("codeAction", usize::MAX, 0), json!([]));
    server.execute("run", Some(99));
    assert_eq!(server.message(), "there is no test here");
    server.close();
}
