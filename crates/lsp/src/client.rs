//! The editor at the other end: what it can do, and the messages that it is sent.

use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use crate::actions::COMMANDS;
use crate::document::Document;
use crate::text::Unit;

pub(crate) struct Client {
    send: Box<dyn Fn(Message)>,
    pub unit: Unit,
    /// Whether an edit can name the version of the text that it is for.
    takes_versions: bool,
    next_id: i32,
}

/// The protocol's `MessageType`.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Error = 1,
    Warning = 2,
    Info = 3,
}

impl Client {
    /// Answers the `initialize` request that has this id and these parameters.
    pub(crate) fn greet(send: Box<dyn Fn(Message)>, id: RequestId, params: &Value) -> Self {
        let can = &params["capabilities"];
        let offered = can["general"]["positionEncodings"].as_array().into_iter().flatten();
        let unit = offered.filter_map(|name| Unit::named(name.as_str()?)).next();
        let client = Self {
            send,
            unit: unit.unwrap_or(Unit::Utf16),
            takes_versions: can["workspace"]["workspaceEdit"]["documentChanges"] == true,
            next_id: 0,
        };
        let capabilities = json!({
            "positionEncoding": client.unit.name(),
            // Each change sends the whole text.
            "textDocumentSync": { "openClose": true, "change": 1, "save": { "includeText": false } },
            "completionProvider": {},
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": true,
            "codeLensProvider": { "resolveProvider": false },
            "executeCommandProvider": { "commands": COMMANDS.map(|(name, _)| name) },
        });
        let about = json!({ "name": "caretcheck", "version": env!("CARGO_PKG_VERSION") });
        let result = json!({ "capabilities": capabilities, "serverInfo": about });
        client.respond(Response::new_ok(id, result));
        client
    }

    pub(crate) fn respond(&self, response: Response) {
        (self.send)(response.into());
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        (self.send)(Notification::new(method.into(), params).into());
    }

    pub(crate) fn show(&self, level: Level, message: impl std::fmt::Display) {
        let params = json!({ "type": level as u8, "message": message.to_string() });
        self.notify("window/showMessage", params);
    }

    /// The protocol's `WorkspaceEdit` of one document.
    pub(crate) fn workspace_edit(&self, document: &Document, edits: Value) -> Value {
        let Document { uri, version, .. } = document;
        if self.takes_versions {
            let named = json!({ "uri": uri, "version": version });
            json!({ "documentChanges": [{ "textDocument": named, "edits": edits }] })
        } else {
            json!({ "changes": { uri: edits } })
        }
    }

    /// Has the editor change its buffer to `source`, as one edit that it can undo.
    pub(crate) fn rewrite(&mut self, document: &Document, source: &str, label: &str) {
        let edit = self.workspace_edit(document, document.text.edits_to(source));
        self.next_id += 1;
        let params = json!({ "label": label, "edit": edit });
        (self.send)(Request::new(self.next_id.into(), "workspace/applyEdit".into(), params).into());
    }
}
