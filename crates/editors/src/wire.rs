//! The messages of `docs/protocol.md`, and how each turns into and out of the core's types.
//!
//! Replies refuse unknown fields: a field that is left out means "unchanged", so a misspelt one
//! would let tests pass.

mod case;
mod reply;

use std::borrow::Cow;
use std::path::PathBuf;

use caretcheck_core::{Abilities, Command, Cursor, Domain, Error, Original, RelatedDoc};
use serde::{Deserialize, Serialize};

pub(crate) use case::{WireCase, WireStep};
use case::{WireSide, wire_side};
pub(crate) use reply::{CaseReply, Ran};

use crate::source_map::Lines;

pub(crate) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(crate) enum Request<'a> {
    Hello {
        protocol: u32,
        load: Cow<'a, [PathBuf]>,
        prelude: Cow<'a, [String]>,
    },
    Commands {
        include: Cow<'a, [String]>,
        /// Only drivers are sent this. See [`caretcheck_core::Globs::only_loaded`].
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        only_loaded: bool,
    },
    Describe {
        names: Vec<String>,
    },
    /// Only for a program that offers it. The reply is a [`Definition`].
    Definition {
        name: Cow<'a, str>,
    },
    /// Only drivers are sent this. The reply is a [`crate::Proposal`].
    Propose,
    /// Only Neovim's driver is sent this. The reply says where its documentation is.
    Sources,
    Run {
        cases: Vec<WireCase<'a>>,
    },
    Functions,
    Track {
        on: bool,
    },
}

/// The reply, to any request, of a program that cannot go on.
#[derive(Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) error: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `functions`")]
pub(crate) struct Functions {
    pub(crate) functions: Vec<Lines>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `tracking`")]
pub(crate) struct Tracking {
    pub(crate) tracking: bool,
}

/// It is empty where the program cannot tell.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `file` and `line`")]
pub(crate) struct Definition {
    pub(crate) file: Option<PathBuf>,
    pub(crate) line: Option<usize>,
}

/// As much of [`Hello`] as every version has.
#[derive(Deserialize)]
pub(crate) struct Version {
    pub(crate) protocol: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `protocol`")]
pub(crate) struct Hello<'a> {
    protocol: u32,
    name: Option<String>,
    selections: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    empty_selections: Option<bool>,
    #[serde(default)]
    several_carets: bool,
    #[serde(default)]
    cursor_on_character: bool,
    #[serde(default)]
    forbidden: String,
    #[serde(default)]
    side: WireSide,
    undo: Option<WireStep<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<WireStep<'a>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    languages: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) coverage: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) definitions: bool,
}

impl<'a> Hello<'a> {
    pub(crate) fn new(abilities: &'a Abilities) -> Self {
        Self {
            protocol: VERSION,
            name: Some(abilities.name.clone()),
            selections: Some(abilities.selections),
            empty_selections: (!abilities.empty_selections).then_some(false),
            several_carets: abilities.several_carets,
            cursor_on_character: abilities.cursor == Cursor::OnCharacter,
            forbidden: abilities.forbidden.clone(),
            side: wire_side(&abilities.side),
            undo: abilities.undo.as_ref().map(WireStep::new),
            repeat: abilities.repeat.as_ref().map(WireStep::new),
            languages: abilities.languages,
            coverage: false,
            definitions: false,
        }
    }

    pub(crate) fn into_abilities(self, label: &str) -> Abilities {
        let on_character = self.cursor_on_character;
        Abilities {
            name: self.name.unwrap_or_else(|| label.to_owned()),
            selections: self.selections.unwrap_or(true),
            empty_selections: self.empty_selections.unwrap_or(true),
            several_carets: self.several_carets,
            cursor: if on_character { Cursor::OnCharacter } else { Cursor::BetweenCharacters },
            forbidden: self.forbidden,
            side: self.side.into_iter().collect(),
            undo: self.undo.map(WireStep::into_step),
            repeat: self.repeat.map(WireStep::into_step),
            languages: self.languages,
            in_process: false,
            cheap_hangs: false,
            cheap_cases: false,
            conventions: None,
            options: &[],
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `commands`")]
pub(crate) struct Catalogue {
    pub(crate) commands: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a name, or an object of `name`, `doc`, `params`, `source`")]
pub(crate) enum Entry {
    /// Described on request.
    Name(String),
    Described(Description),
    /// From a driver that is written in Rust.
    #[serde(skip)]
    Whole(Box<Command>),
}

impl Entry {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Described(Description { name, .. }) => name,
            Self::Whole(command) => &command.name,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Description {
    name: String,
    doc: Option<String>,
    #[serde(default)]
    params: Vec<String>,
    #[serde(default)]
    source: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    related: Vec<RelatedDoc>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    modes: Vec<String>,
    #[serde(default, skip_serializing)]
    needs: Vec<Vec<WireStep<'static>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<Original>,
}

impl Description {
    pub(crate) fn new(command: Command) -> Self {
        let mut lines = vec![command.doc.clone()];
        for param in &command.params {
            lines.extend(param.domain.iter().map(|domain| {
                let values = match domain {
                    Domain::OneOf(values) => serde_json::json!(values).to_string(),
                    named => named.to_string(),
                };
                format!("@param {} {values}", param.name)
            }));
        }
        lines.extend(command.tagged().map(|(tag, code)| format!("@{tag} {code}")));
        let params = command.params.into_iter().map(|param| param.name).collect();
        let Command { name, source, related, modes, original, .. } = command;
        Self {
            name,
            doc: Some(lines.join("\n")),
            params,
            source,
            related,
            modes,
            needs: Vec::new(),
            original,
        }
    }

    pub(crate) fn to_command(&self) -> Result<Command, Error> {
        let params: Vec<&str> = self.params.iter().map(String::as_str).collect();
        let mut command = Command::undocumented(&self.name, &params);
        command.document(self.doc.as_deref().unwrap_or_default())?;
        let steps =
            |steps: &Vec<WireStep>| steps.iter().cloned().map(WireStep::into_step).collect();
        Ok(Command {
            source: self.source.clone(),
            related: self.related.clone(),
            modes: self.modes.clone(),
            needs: self.needs.iter().map(steps).collect(),
            original: self.original.clone(),
            ..command
        })
    }
}
