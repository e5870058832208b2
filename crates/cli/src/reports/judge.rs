//! A judge's part of the report for people.

use std::path::Path;

use caretcheck_audit::report::{Account, Controls, JudgeReport, Usage, describe};
use caretcheck_core::chars::visible;
use caretcheck_runner::style::{BAD, NOTICE, QUIET, labelled, paint};

use crate::output::{Output, count, shown};

/// More reasons than this are left to `--json`.
const MOST_REASONS: usize = 8;

/// What is no finding, but worth a look.
pub(super) fn say_asides(report: &JudgeReport, output: &Output) {
    let say = |style, kind, headline: String, detail: String| {
        output.say(format!("{} {}\n{detail}", paint(style, kind), visible(&headline)));
    };
    for gap in &report.gaps {
        say(
            NOTICE,
            "gap in the docs",
            format!("{}: {}", gap.command, gap.about),
            labelled("as in", &visible(&gap.example)),
        );
    }
    for it in &report.dismissed {
        let consistency = it.consistency.unwrap_or_default();
        say(
            QUIET,
            "dismissed",
            format!("{}: {} (consistency {consistency})", it.command, it.reason),
            describe(it),
        );
    }
    for it in &report.discarded_contracts {
        say(
            QUIET,
            "contract thrown out",
            format!("{}: “{}”", it.command, it.quote),
            labelled("because", &visible(&it.reason)),
        );
    }
}

pub(super) fn say_totals(report: &JudgeReport, output: &Output) {
    if report.saved_contracts > 0 {
        let (contracts, file) =
            (count(report.saved_contracts, "contract"), visible(&report.contracts_file));
        output.say(format!("Saved {contracts} in {file}, which an audit checks with no judge."));
    }
    if report.reused_search {
        output.say("The search was that of the first round; --fresh searches again.");
    }
    say_account(&report.account, output);
    warn_of_controls(report.controls, &report.passed_controls_of, output);
}

/// The cost, and what is still unanswered.
pub(crate) fn say_account(account: &Account, output: &Output) {
    if let Some(warning) = &account.warning {
        output.aside(format!("{} {warning}", paint(NOTICE, "warning:")));
    }
    let saved = count(account.saved_answers, "saved answer");
    if let Some(estimate) = &account.estimate {
        output.say(format!("Dry run: would send {}; {saved}.", cost(estimate.next)));
        if estimate.later.requests > 0 {
            output.say(format!(
                "If every command has a suspect, later rounds add {}.",
                cost(estimate.later)
            ));
        }
        return output.say("A model that thinks before it answers uses more.");
    }
    output.say(format!("Judge: {} in this run; {saved}.", cost(account.usage)));
    let failed = account.unjudged_reasons.iter().filter(|it| !it.waiting);
    for it in failed.clone().take(MOST_REASONS) {
        output.say(format!(
            "{} {}",
            paint(NOTICE, format!("{} unjudged:", it.count)),
            visible(&it.reason)
        ));
    }
    if let more @ 1.. = failed.skip(MOST_REASONS).map(|it| it.count).sum::<usize>() {
        output.say(format!("{more} more unjudged; --json gives every reason"));
    }
    if let (Some(why), 1..) = (&account.stopped, account.unjudged) {
        output
            .say(format!("Stopped asking: {}. The same command goes on from here.", visible(why)));
    }
    if let Some(folder) = account.waiting.first().and_then(|file| Path::new(file).parent()) {
        let waiting = format!("Waiting for replies to {}", count(account.waiting.len(), "prompt"));
        let (waiting, folder) = (paint(NOTICE, waiting), shown(folder));
        output.say(format!(
            "{waiting} in {folder}. Answer each ID.prompt.md in ID.reply.json, then run this again."
        ));
    }
}

/// `3 requests, 4100 tokens (3600 in, 500 out)`.
pub(crate) fn cost(usage: Usage) -> String {
    let Usage { requests, input_tokens, output_tokens, estimated } = usage;
    let (about, note) = if estimated { ("about ", "; estimated") } else { ("", "") };
    let (requests, tokens) = (count(requests as usize, "request"), usage.tokens());
    format!("{requests}, {about}{tokens} tokens ({input_tokens} in, {output_tokens} out{note})")
}

/// On standard error, so that `--json` does not silence it. `whose` names the commands.
pub(crate) fn warn_of_controls(controls: Controls, whose: &[String], output: &Output) {
    if controls.passed == 0 {
        if controls.caught == 0 && controls.undecided > 0 {
            output.aside(format!(
                "{} the judge found the docs silent on every result that was corrupted on purpose.",
                paint(BAD, "WARNING:"),
            ));
        }
        return;
    }
    let consequence = match controls.discredit() {
        true => "Its approval means nothing, so this run cannot be clean.",
        false => "It may have missed real bugs too.",
    };
    let whose = if whose.is_empty() { String::new() } else { format!(" ({})", whose.join(", ")) };
    output.aside(format!(
        "{} the judge passed {} of {} results that were corrupted on purpose{}. {consequence}",
        paint(BAD, "WARNING:"),
        controls.passed,
        controls.total(),
        visible(&whose),
    ));
}
