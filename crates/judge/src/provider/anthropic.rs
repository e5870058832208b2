//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::http::{Api, CUT_SHORT, REFUSED};
use crate::Usage;
use crate::prompt::Prompt;

pub(super) const API: Api = Api {
    home: "https://api.anthropic.com",
    keys: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    path,
    headers: || vec![("anthropic-version", "2026-10-21".into())],
    old_limit_field: None,
    body,
    text,
    usage,
    is_spent,
};

fn path(base: &str) -> String {
    format!("{}/v1/messages", base.trim_end_matches("/v1"))
}

fn body(model: &str, prompt: &Prompt, longest: u64) -> Value {
    let cached = json!({ "type": "ephemeral" });
    json!({
        "model": model,
        "max_tokens": longest,
        "system": [{ "type": "text", "text": prompt.shared, "cache_control": cached }],
        "messages": [{ "role": "user", "content": prompt.body }],
        "output_config": { "format": { "type": "json_schema", "schema": prompt.schema } },
    })
}

fn text(message: &Value) -> Result<String, String> {
    match message["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Err(CUT_SHORT.into()),
        Some("refusal") => Err(REFUSED.into()),
        Some("schema_enforcement_failed") => Err("the reply did not keep to its schema".into()),
        _ => {
            let blocks = message["content"].as_array().into_iter().flatten();
            let texts = blocks.filter(|block| block["type"] == "text");
            Ok(texts.filter_map(|block| block["text"].as_str()).collect())
        }
    }
}

fn usage(message: &Value) -> Option<Usage> {
    let count = |name: &str| message["usage"][name].as_u64();
    let cached = ["cache_creation_input_tokens", "cache_read_input_tokens"].map(count);
    let input = cached.into_iter().flatten().fold(count("input_tokens")?, u64::saturating_add);
    Some(Usage::reported(input, count("output_tokens")?))
}

fn is_spent(error: &Value) -> bool {
    let code = error["details"]["error_code"].as_str().unwrap_or_default();
    let message = error["message"].as_str().unwrap_or_default();
    error["type"] == "billing_error"
        || code.ends_with("spend_limit_reached")
        || message.starts_with("You have reached your specified")
}
