//! Tells a refusal from a mistake in a script. Kakoune raises both in the same way.

/// Parts of the messages that a correct script never gets.
#[rustfmt::skip]
const MISTAKES: &[&str] = &[
    "no such command", "wrong argument count", "unknown option '", "missing value for option",
    "option not found", "no such variable", "no such register", "no such scope", "no such hook",
    "no such keymap mode", "no such module", "parse error", "unable to parse", "is not a number",
    "maximum nested command depth",
];

/// An error of Kakoune's, such as `1:1: 'tidy': 2:5: 'exec': nothing selected`.
#[derive(Debug, PartialEq)]
pub(super) struct Failure {
    pub(super) cause: String,
    /// The commands that it passed through, the outermost first, less the driver's own.
    pub(super) commands: Vec<String>,
    /// The hook that raised it.
    pub(super) hook: Option<String>,
}

impl Failure {
    pub(super) fn parse(message: &str) -> Self {
        let (mut commands, mut rest) = (Vec::<String>::new(), message);
        while let Some((command, inner)) = strip_command(rest) {
            if !command.starts_with("caretcheck-") {
                commands.push(command.to_owned());
            }
            rest = inner;
        }
        Self { cause: rest.to_owned(), commands, hook: None }
    }

    /// Those in this text of the `*debug*` buffer: `error running hook NAME(PARAM)/GROUP: MESSAGE`.
    pub(super) fn of_hooks(log: &str) -> Vec<Self> {
        let read = |entry: &str| {
            let (hook, rest) = entry.split_once('(')?;
            let message = rest.split_once(")/")?.1.split_once(": ")?.1.lines().next()?;
            Some(Self { hook: Some(hook.to_owned()), ..Self::parse(message) })
        };
        format!("\n{log}").split("\nerror running hook ").skip(1).filter_map(read).collect()
    }

    /// `fail` gives its message bare, so only one that came through a command is Kakoune's own.
    pub(super) fn is_mistake(&self) -> bool {
        !self.commands.is_empty() && MISTAKES.iter().any(|part| self.cause.contains(part))
    }

    /// With the way that led to it, the innermost command first.
    pub(super) fn describe(&self) -> String {
        let commands = self.commands.iter().rev().map(|command| format!("`{command}`"));
        let hook = self.hook.iter().map(|hook| format!("the hook {hook}"));
        match commands.chain(hook).collect::<Vec<_>>().join(" from ") {
            way if way.is_empty() => self.cause.clone(),
            way => format!("{}, in {way}", self.cause),
        }
    }
}

/// What shells wrote to their standard error, in this text of the `*debug*` buffer.
pub(super) fn shell_warnings(log: &str) -> impl Iterator<Item = String> {
    let entries = log.split("shell stderr: <<<\n").skip(1);
    entries.filter_map(|entry| Some(entry.split_once(">>>")?.0.trim().to_owned()))
}

/// The command and the rest of `LINE:COLUMN: 'COMMAND': REST`, which may start with a file's name.
fn strip_command(message: &str) -> Option<(&str, &str)> {
    let (place, rest) = message.split_once(": '")?;
    let is_place = place.rsplit(':').take(2).filter(|it| it.parse::<u32>().is_ok()).count() == 2;
    if is_place { rest.split_once("': ") } else { None }
}

/// The failed assertion or the signal among Kakoune's last words, without the process id and the
/// addresses, which change from run to run.
pub(super) fn describe_fatal(said: &str) -> Option<String> {
    let cause = said.lines().find_map(|line| match line.find("assert failed") {
        Some(start) => Some(&line[start..]),
        None => line[line.find("Received SIG")?..].strip_suffix(", exiting."),
    })?;
    Some(format!("Kakoune stopped: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_to_an_error_is_kept_without_the_drivers_commands() {
        let failure = Failure::parse(
            "1:1: 'tidy': 2:5: 'caretcheck-try': /a b.kak:3:1: 'selct': no such command",
        );
        assert_eq!(failure.describe(), "no such command, in `selct` from `tidy`");
        assert!(failure.is_mistake());
        assert!(!Failure::parse("1:1: 'exec': no selections remaining").is_mistake());
        assert!(!Failure::parse("unable to parse this list: 'a': b").is_mistake());
    }

    #[test]
    fn last_words_lose_what_changes_from_run_to_run() {
        let cause = |said| describe_fatal(said).map(|it| it.replace("Kakoune stopped: ", ""));
        let assertion = "Fatal error: assert failed \"a\" at b.cc:1\n[Debug Infos]\npid: 7\n";
        assert_eq!(cause(assertion).unwrap(), "assert failed \"a\" at b.cc:1");
        assert_eq!(cause("Received SIGFPE, exiting.\nPid: 7\n").unwrap(), "Received SIGFPE");
        assert_eq!(cause("unknown option"), None);
    }

    #[test]
    fn the_log_gives_errors_of_hooks_and_of_shells() {
        let log = "error running hook InsertChar(\n)/pairs: 1:2: 'exec': nothing selected\n\
                   shell stderr: <<<\nsed: no\n>>>\nError: error running hook\n";
        let described: Vec<_> = Failure::of_hooks(log).iter().map(Failure::describe).collect();
        assert_eq!(described, ["nothing selected, in `exec` from the hook InsertChar"]);
        assert_eq!(shell_warnings(log).collect::<Vec<_>>(), ["sed: no"]);
    }
}
