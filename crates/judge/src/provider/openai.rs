//! OpenAI's Chat Completions API, which llama.cpp, Ollama and most gateways also serve.

use serde_json::{Value, json};

use super::http::{Api, CUT_SHORT, REFUSED};
use super::variable;
use crate::Usage;
use crate::prompt::Prompt;

pub(super) const API: Api = Api {
    home: "https://api.openai.com/v1",
    keys: &["OPENAI_API_KEY"],
    path,
    headers,
    // The only one that Ollama reads.
    old_limit_field: Some("max_tokens"),
    body,
    text,
    usage,
    is_spent,
};

fn path(base: &str) -> String {
    format!("{}/chat/completions", if base.is_empty() { "/v1" } else { base })
}

fn headers() -> Vec<(&'static str, String)> {
    let names = [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")];
    names.into_iter().filter_map(|(header, name)| Some((header, variable(name)?))).collect()
}

fn body(model: &str, prompt: &Prompt, longest: u64) -> Value {
    json!({
        "model": model,
        "max_completion_tokens": longest,
        "messages": [
            { "role": "system", "content": prompt.shared },
            { "role": "user", "content": prompt.body },
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": { "name": "reply", "strict": true, "schema": prompt.schema },
        },
    })
}

fn text(completion: &Value) -> Result<String, String> {
    let choice = &completion["choices"][0];
    let refused = choice["message"]["refusal"].as_str().is_some_and(|why| !why.is_empty());
    match choice["finish_reason"].as_str() {
        Some("length") => Err(CUT_SHORT.into()),
        reason if refused || reason == Some("content_filter") => Err(REFUSED.into()),
        _ => Ok(choice["message"]["content"].as_str().unwrap_or_default().into()),
    }
}

fn usage(completion: &Value) -> Option<Usage> {
    let count = |name: &str| completion["usage"][name].as_u64();
    Some(Usage::reported(count("prompt_tokens")?, count("completion_tokens")?))
}

fn is_spent(error: &Value) -> bool {
    let code = error["code"].as_str().unwrap_or_default();
    error["type"] == "insufficient_quota"
        || matches!(code, "insufficient_quota" | "credit_balance_exhausted")
        || code.ends_with("spend_limit_exceeded")
        || code.ends_with("usage_limit_exceeded")
}
