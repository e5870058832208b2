//! What `init` finds in a plugin.

use std::path::PathBuf;

use caretcheck_core::Error;

use super::editor::{Editor, Startup};
use super::{DRIVER, languages, plugins};
use crate::driver::Proposal;
use crate::program::Launch;

const MOST_LANGUAGES: usize = 2;

pub(super) fn propose(loads: &[PathBuf]) -> Result<Proposal, Error> {
    let scripts = plugins::scripts_of(loads)?;
    if scripts.is_empty() {
        return Ok(Proposal::default());
    }
    Ok(look_at(&scripts).unwrap_or_else(|why| Proposal {
        notes: vec![format!("no settings are proposed: {why}")],
        ..Proposal::default()
    }))
}

fn look_at(scripts: &[PathBuf]) -> Result<Proposal, Error> {
    let program = DRIVER.program(None, &Launch::default());
    let definitions = |preludes: &[String]| {
        Editor::start(&program, &Startup { scripts, preludes, language: None })
            .map(|it| it.definitions)
    };
    let (loaded, mut proposal) = (definitions(&[])?, Proposal::default());
    for module in plugins::unused_modules(&loaded) {
        proposal.prelude.push(format!("require-module {module}"));
        if let Err(why) = definitions(&proposal.prelude) {
            proposal.prelude.pop();
            proposal.notes.push(format!("the module `{module}` is left out: {why}"));
        }
    }
    proposal.languages = languages::named_by(&loaded).map(Into::into).collect();
    proposal.languages.dedup();
    proposal.languages.truncate(MOST_LANGUAGES);
    Ok(proposal)
}
