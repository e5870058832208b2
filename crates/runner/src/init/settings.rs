//! The lines of a new configuration that depend on what it loads.

use caretcheck_editors::{Proposal, Starter};
use toml::Value;

/// A setting for which nothing is proposed is shown by an example, in a comment.
pub(super) fn lines(starter: &Starter, proposal: &Proposal, only_loaded: bool) -> String {
    let code = |key: &str, proposed: &[String], example: &str| match proposed {
        [] => format!("# {key} = \"{example}\""),
        [one] => format!("{key} = {}", Value::from(one.as_str())),
        several => format!("{key} = {}", Value::from(several.to_vec())),
    };
    let mut lines = vec![
        "# Code to run once after the loads, and code to run in each case.".to_owned(),
        code("prelude", &proposal.prelude, starter.prelude),
        code("setup", &proposal.setup, starter.setup),
    ];
    if !proposal.languages.is_empty() {
        lines.push("# The languages of generated cases.".into());
        lines.push(format!("languages = {}", Value::from(proposal.languages.clone())));
    }
    lines.push("# The commands that gen, fuzz and audit take when given none.".into());
    if only_loaded {
        lines.push("only_loaded = true  # Those that `load` and `prelude` define.".into());
    }
    lines.push("# commands = [\"my-*\"]".into());
    if !proposal.exclude.is_empty() {
        lines.push("exclude = [".into());
        for (reason, names) in &proposal.exclude {
            lines.extend(reason.lines().map(|line| format!("  # {line}")));
            lines.extend(names.iter().map(|name| format!("  {},", Value::from(name.as_str()))));
        }
        lines.push("]".into());
    }
    lines.join("\n")
}
