use caretcheck_core::{Command, Error, chars};
use caretcheck_runner::style::{QUIET, STRONG, paint};
use serde_json::json;

use crate::args::Selection;
use crate::output::{Output, Status, count};

/// List a target's commands with their parameters and docstrings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caretcheck commands std '*_word'")]
pub(crate) struct Args {
    #[command(flatten)]
    pub selection: Selection,
}

pub(crate) fn run(args: &Args, output: &Output) -> Result<Status, Error> {
    let (spec, globs) = args.selection.resolve()?;
    let mut target = spec.open()?;
    let mut commands = target.commands(&globs)?;
    target.learn(&mut commands)?;
    let Some(first) = commands.first() else {
        return Err(Error::new(format!("`{}` has no commands to list", args.selection.target())));
    };
    commands.iter().for_each(|command| output.say(listing(command)));
    output.say(count(commands.len(), "command"));
    output.idea("To audit one", &format!("audit {}", args.selection.only(&first.name).words()));
    output.json(|| json!({ "commands": commands.iter().map(entry).collect::<Vec<_>>() }))?;
    Ok(Status::Clean)
}

fn listing(command: &Command) -> String {
    let params = command.params.iter().map(|param| match &param.domain {
        Some(domain) => format!("@param {} {domain}", param.name),
        None => format!("{} has no @param line, so it cannot be generated", param.name),
    });
    let tags = command.tagged().map(|(tag, code)| format!("@{tag} {code}"));
    let doc = if command.doc.is_empty() { "(no docstring)" } else { &command.doc };
    let lines = doc.lines().map(|line| chars::visible(&line.replace('\t', "    ")));
    let lines = lines.chain(params.chain(tags).map(|tag| paint(QUIET, chars::visible(&tag))));
    let lines = lines.chain(command.related.iter().flat_map(|doc| {
        let text = doc.text.lines().map(|line| chars::visible(&line.replace('\t', "    ")));
        let title = paint(QUIET, chars::visible(&format!("{}:", doc.title)));
        [String::new(), title].into_iter().chain(text.map(|line| format!("  {line}")))
    }));
    let body: String =
        lines.map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    format!("{}\n{body}", paint(STRONG, chars::visible(&command.signature())))
}

fn entry(command: &Command) -> serde_json::Value {
    let params = command.params.iter().map(|param| json!({ "name": param.name, "values": param.domain.as_ref().map(ToString::to_string) }));
    json!({
        "name": command.name,
        "doc": command.doc,
        "related": command.related,
        "params": params.collect::<Vec<_>>(),
        "requires": command.requires,
        "ensures": command.ensures,
        "checks": command.checks,
        "keeps": command.keeps,
        "modes": command.modes,
        "laws": command.laws,
    })
}
