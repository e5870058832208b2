//! The review screen, in a real terminal.

use std::process::Command;
use std::time::Duration;

use pretty_assertions::assert_eq;

use super::{JUDGED, LIBRARY, audited, snapshot, statuses};
use crate::support::{PROGRAM, Project, Run};
use crate::terminal::{Terminal, soon};

impl Terminal {
    /// Its one window runs `review`, and then waits.
    fn open(project: &Project, size: (u16, u16), environment: &str) -> Option<Self> {
        let terminal = Self::new()?;
        let pid = terminal.folder.path("pid");
        let script = format!(
            "unset NO_COLOR; {environment} sh -c 'echo $$ >\"$1\"; exec \"$0\" review' \"$0\" \"$1\"; \
             echo \"status $?\"; read line"
        );
        terminal.start(project, size, &["sh", "-c", &script, PROGRAM, pid.to_str()?]);
        Some(terminal)
    }

    fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -{name} {}", self.folder.read("pid").trim());
        Run::of(Command::new("sh").args(["-c", &kill])).status == Some(0)
    }

    fn is_as_it_was(&self) -> bool {
        self.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]) == "0 1\n"
    }
}

fn judged(finding: &str) -> Project {
    Project::with(&[("lib.rhai", LIBRARY), ("findings/a.caret", finding)])
}

#[test]
fn each_key_decides_at_once_in_a_small_and_a_large_terminal() {
    for size in [(44, 14), (80, 24), (200, 60)] {
        let (project, _) = audited("*");
        let before = snapshot(&project);
        let Some(terminal) = Terminal::open(&project, size, "") else { return };
        terminal.shows(&["Finding 1 of 4", "crash rub_out()", "before   ▏ |", "q quit"]);
        terminal.press(&["b"]).shows(&["3 left", "contract home()", "after    ▏ a|"]);
        assert_eq!(statuses(&project, "tests"), ["failed"]);
        terminal.press(&["s"]).shows(&["3 left", "relation star()"]);
        terminal.press(&["d"]).shows(&["2 left", "claim step()"]);
        terminal.press(&["Space", "Space"]).shows(&["Move forward"]);
        terminal.press(&["e", "Enter"]).shows(&["expect   |a", "that is the result it gives"]);
        terminal.press(&["BSpace", "End", "|", "Enter"]).shows(&["1 left", "contract home()"]);
        terminal.press(&["c"]).shows(&["all decided"]);
        assert_eq!(statuses(&project, "tests"), ["passed", "failed", "passed", "failed"]);
        terminal.press(&["b"]).shows(&["this one is decided"]);
        terminal.press(&["u"; 6]).shows(&["4 left", "nothing to undo"]);
        assert_eq!(snapshot(&project), before);
        terminal.press(&["b", "q"]).shows(&["1 finding decided, 3 left", "status 0"]);
        assert!(terminal.is_as_it_was());
    }
}

#[test]
fn the_quoted_words_stand_out_with_or_without_colour() {
    let quoting = JUDGED.replace("note proposed", "note quote \"forward one\"\nnote proposed");
    for (environment, stress) in [("", "\x1b[1m\x1b[38;5;3m"), ("NO_COLOR=1", "\x1b[1m")] {
        let project = judged(&quoting);
        let Some(terminal) = Terminal::open(&project, (80, 24), environment) else { return };
        terminal.shows(&["proposed ▏ ab|", "a accept", "q quit"]);
        let styled = terminal.tmux(&["capture-pane", "-p", "-e"]);
        assert!(styled.contains(&format!("Move {stress}forward")), "{styled:?}");
        terminal.press(&["a"]).shows(&["all decided"]);
        assert!(project.read("tests/a.caret").contains("origin approved"));
    }
}

#[test]
fn text_is_shown_and_not_obeyed_at_any_size() {
    let long = "東京 ".repeat(2000);
    let finding = JUDGED.replace("went back", "\\u{1b}[2J\\u{202e}");
    let project = judged(&finding.replace("b\"", &format!("b\\u{{1b}}[31m\\|{long}\"")));
    let Some(terminal) = Terminal::open(&project, (120, 40), "") else { return };
    let seen = ["it \\u{1b}[2J\\u{202e}", "a|b\\u{1b}[31m\\|東京", "…"];
    terminal.shows(&seen).press(&["e"]);
    for (width, height) in [("1", "1"), ("3", "30"), ("100", "2"), ("120", "40")] {
        terminal.tmux(&["resize-window", "-x", width, "-y", height]);
        terminal.press(&["Left"]);
        // tmux passes on at most four sizes a second.
        std::thread::sleep(Duration::from_millis(300));
    }
    terminal.press(&["Escape"]).shows(&["q quit"]).shows(&seen);
    // A paste is no series of decisions.
    terminal.tmux(&["set-buffer", "bcd"]);
    terminal.tmux(&["paste-buffer", "-p"]);
    terminal.press(&["C-c"]).shows(&["0 findings decided", "status 0"]);
}

#[test]
fn a_signal_leaves_the_terminal_as_it_was() {
    let project = judged(JUDGED);
    let Some(terminal) = Terminal::open(&project, (80, 24), "") else { return };
    assert!(terminal.shows(&["q quit"]).signal("TERM"));
    assert!(terminal.shows(&["status 130"]).is_as_it_was());
}

#[test]
fn closing_the_terminal_ends_the_review() {
    let project = judged(JUDGED);
    let Some(terminal) = Terminal::open(&project, (80, 24), "") else { return };
    let pid = terminal.shows(&["q quit"]).folder.read("pid");
    terminal.tmux(&["kill-server"]);
    let ended = soon(|| {
        let state = Run::of(Command::new("ps").args(["-o", "stat=", "-p", pid.trim()])).stdout;
        state.trim().is_empty() || state.trim().starts_with('Z')
    });
    assert!(ended || !terminal.signal("KILL"));
}
