//! Requests over HTTP, with the retry rules that the providers' own SDKs share.

use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use caretcheck_core::Error;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, StatusCode, Url};
use serde_json::Value;

use super::{
    LONGEST_REPLY, NoReply, Reply, error_message, excerpt, variable, why_no_answer, without_keys,
};
use crate::Options;
use crate::Usage;
use crate::prompt::Prompt;
use crate::tokens::estimate;

pub(super) const CUT_SHORT: &str = "the reply was cut short; --max-reply-tokens gives it more room";
pub(super) const REFUSED: &str = "the model refused to answer";

/// A server that asks for a longer wait is left alone until the next run.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

const OLLAMA_PORT: u16 = 11434;
/// In tokens, on a machine with less than 24 GiB of video memory. No request to this API can raise it.
const OLLAMA_CONTEXT: u64 = 4096;

/// What differs between providers.
pub(super) struct Api {
    pub home: &'static str,
    /// The environment variables that may hold the key, in order.
    pub keys: &'static [&'static str],
    /// From the base URL's path to the endpoint's.
    pub path: fn(&str) -> String,
    pub headers: fn() -> Vec<(&'static str, String)>,
    /// An earlier name for the limit on the reply. Other servers get both, until one objects.
    pub old_limit_field: Option<&'static str>,
    pub body: fn(model: &str, &Prompt, longest: u64) -> Value,
    /// Empty if the response holds no message.
    pub text: fn(&Value) -> Result<String, String>,
    pub usage: fn(&Value) -> Option<Usage>,
    /// Whether an error says that the money has run out, which no retry mends.
    pub is_spent: fn(&Value) -> bool,
}

pub(crate) struct Endpoint {
    api: &'static Api,
    model: String,
    url: Url,
    /// The provider's own server always needs a key; another may not.
    needs_key: bool,
    old_limit_field: Cell<Option<&'static str>>,
    /// Told by its port, or by a response.
    is_ollama: Cell<bool>,
    timeout: Duration,
    retries: u32,
    /// Made on first use, since a run on saved answers needs no key.
    client: OnceCell<Result<Client, Error>>,
}

enum Attempt {
    Over(Result<Reply, NoReply>),
    /// With the wait that the server asked for.
    Retry(String, Option<Duration>),
    /// The request can be put in a form that the server takes.
    Rephrase,
}

impl Endpoint {
    pub(super) fn open(api: &'static Api, model: &str, options: &Options) -> Result<Self, Error> {
        let base = options.base_url.as_deref().unwrap_or(api.home);
        let mut url = Url::parse(base)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Error::new("--base-url takes a URL such as http://localhost:8080/v1"))?;
        if !url.username().is_empty() || url.password().is_some() {
            let key = api.keys[0];
            return Err(Error::new(format!(
                "--base-url cannot hold a login; put the key in {key}"
            )));
        }
        let is_home = url.as_str().trim_end_matches('/') == api.home;
        url.set_path(&(api.path)(url.path().trim_end_matches('/')));
        Ok(Self {
            api,
            model: model.to_owned(),
            is_ollama: Cell::new(url.port() == Some(OLLAMA_PORT)),
            url,
            needs_key: is_home,
            old_limit_field: Cell::new(api.old_limit_field.filter(|_| !is_home)),
            timeout: options.timeout,
            retries: options.retries,
            client: OnceCell::new(),
        })
    }

    pub(super) fn identity(&self) -> String {
        format!("{} {}", self.url, self.model)
    }

    pub(super) fn warning(&self, tokens: u64) -> Option<String> {
        (self.is_ollama.get() && tokens > OLLAMA_CONTEXT).then(|| {
            format!(
                "the longest prompt and its reply take about {tokens} tokens. Ollama's default context \
                 can be as small as {OLLAMA_CONTEXT}, and it cuts a longer prompt without saying so. If \
                 `ollama ps` shows less, serve with OLLAMA_CONTEXT_LENGTH={}, and ask again with --fresh.",
                (2 * tokens).next_power_of_two()
            )
        })
    }

    pub(super) async fn send(&self, prompt: &Prompt, longest: u64) -> Result<Reply, NoReply> {
        let client = self.client.get_or_init(|| self.new_client());
        let client = client.as_ref().map_err(|error| NoReply::Broken(error.clone()))?;
        let mut retried = 0;
        loop {
            match self.attempt(client, prompt, longest).await {
                Attempt::Over(result) => return result,
                Attempt::Rephrase => {}
                Attempt::Retry(why, Some(wait)) if wait > LONGEST_WAIT => {
                    let seconds = wait.as_secs();
                    return Err(NoReply::Exhausted(format!("{why}; it asks to wait {seconds}s")));
                }
                Attempt::Retry(why, _) if retried == self.retries => {
                    return Err(NoReply::Failed(why));
                }
                Attempt::Retry(_, wait) => {
                    tokio::time::sleep(wait.unwrap_or_else(|| back_off(retried))).await;
                    retried += 1;
                }
            }
        }
    }

    fn new_client(&self) -> Result<Client, Error> {
        let name = self.api.keys[0];
        let key = self.api.keys.iter().find_map(|name| variable(name));
        if key.is_none() && self.needs_key {
            return Err(Error::new(format!("this judge needs a key in the variable {name}")));
        }
        let mut headers = HeaderMap::new();
        let bearer = key.map(|key| (AUTHORIZATION.as_str(), format!("Bearer {key}")));
        for (header, value) in (self.api.headers)().into_iter().chain(bearer) {
            let mut value = HeaderValue::from_str(&value).map_err(|_| {
                Error::new(format!(
                    "the variable for the {header} header holds a control character"
                ))
            })?;
            value.set_sensitive(true);
            headers.insert(header, value);
        }
        // It fails only when a provider is there already. ring lacks post-quantum key exchange,
        // but builds in a fraction of the time that aws-lc takes.
        #[allow(deprecated)]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect, or a proxy that can read the request, would take the key somewhere else.
        let mut builder = Client::builder().redirect(reqwest::redirect::Policy::none());
        if self.url.scheme() == "http" {
            builder = builder.no_proxy().tls_certs_only([]);
        }
        builder
            .default_headers(headers)
            .user_agent(concat!("caretcheck/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(self.timeout)
            .build()
            .map_err(|error| Error::new(format!("cannot set up HTTP: {}", root_cause(&error))))
    }

    async fn attempt(&self, client: &Client, prompt: &Prompt, longest: u64) -> Attempt {
        let mut body = (self.api.body)(&self.model, prompt, longest);
        let old_field = self.old_limit_field.get();
        if let Some(field) = old_field {
            body[field] = longest.into();
        }
        let request = client.post(self.url.clone()).header(CONTENT_TYPE, "application/json");
        let mut response = match request.body(body.to_string()).send().await {
            Ok(response) => response,
            Err(error) => return Attempt::Retry(self.lost(&error), None),
        };
        let (status, headers) = (response.status(), response.headers().clone());
        let failed = |why| Attempt::Over(Err(NoReply::Failed(why)));
        let mut bytes = Vec::new();
        loop {
            match response.chunk().await {
                Ok(None) => break,
                Ok(Some(chunk)) if bytes.len() < LONGEST_REPLY => bytes.extend_from_slice(&chunk),
                Ok(Some(_)) => return failed("the response does not end".into()),
                Err(error) if retry_order(&headers) == Some(false) => {
                    return failed(self.lost(&error));
                }
                Err(error) => return Attempt::Retry(self.lost(&error), None),
            }
        }
        let text = String::from_utf8_lossy(&bytes);
        if status == StatusCode::BAD_REQUEST && old_field.is_some_and(|field| text.contains(field))
        {
            self.old_limit_field.set(None);
            return Attempt::Rephrase;
        }
        if status.is_success() {
            return Attempt::Over(self.reply(prompt, status, &text));
        }
        self.after_error(status, &headers, &text)
    }

    /// Gateways also report their failures with a status of success.
    fn reply(&self, prompt: &Prompt, status: StatusCode, body: &str) -> Result<Reply, NoReply> {
        let answered =
            |what: String| format!("{} answered {}: {what}", self.server(), status.as_u16());
        let Ok(json) = serde_json::from_str::<Value>(body) else {
            let not_json = || format!("the response is not JSON: {}", excerpt(body));
            return Err(NoReply::Failed(answered(
                why_no_answer(prompt, body).unwrap_or_else(not_json),
            )));
        };
        if json["system_fingerprint"] == "fp_ollama" {
            self.is_ollama.set(true);
        }
        let usage = (self.api.usage)(&json);
        let text = (self.api.text)(&json).map(|text| without_keys(&text));
        if let Ok(text) = &text
            && let Some(why) = why_no_answer(prompt, text)
        {
            let message = error_message(&json).or_else(|| error_message(&json["choices"][0]));
            let why = answered(match message {
                Some(message) => message,
                None if text.trim().is_empty() => format!("{why}, in {}", excerpt(body)),
                None => why,
            });
            return Err(if (self.api.is_spent)(&json["error"]) {
                NoReply::Exhausted(format!("the quota is spent; {why}"))
            } else {
                NoReply::Empty(why, usage)
            });
        }
        let guess = || Usage::guessed(prompt.tokens(), estimate(text.as_deref().unwrap_or(body)));
        Ok(Reply { usage: usage.unwrap_or_else(guess), text })
    }

    fn after_error(&self, status: StatusCode, headers: &HeaderMap, body: &str) -> Attempt {
        let json = serde_json::from_str::<Value>(body).unwrap_or_default();
        let error = &json["error"];
        let message = error_message(&json).unwrap_or_else(|| excerpt(body));
        let why = format!("{} answered {}: {message}", self.server(), status.as_u16());
        let passing = matches!(status.as_u16(), 408 | 409 | 429 | 500..);
        Attempt::Over(Err(match status.as_u16() {
            code if code == 402 || (self.api.is_spent)(error) => {
                NoReply::Exhausted(format!("the quota is spent; {why}"))
            }
            _ if retry_order(headers).unwrap_or(passing) => {
                return Attempt::Retry(why, asked_wait(headers));
            }
            300..=399 => NoReply::Broken(Error::new(format!(
                "{} redirects, and the key goes only where you sent it; correct --base-url",
                self.server()
            ))),
            401 | 403 => NoReply::Broken(Error::new(format!("{why} (check {})", self.api.keys[0]))),
            404 | 405 => {
                NoReply::Broken(Error::new(format!("{why} (check the model and the URL)")))
            }
            _ => NoReply::Failed(why),
        }))
    }

    /// Without the path and query, where a gateway may keep a secret.
    fn server(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    fn lost(&self, error: &reqwest::Error) -> String {
        let server = self.server();
        if error.is_connect() {
            format!("cannot reach {server}: {}", root_cause(error))
        } else if error.is_timeout() {
            format!("{server} gave no reply in {:?}", self.timeout)
        } else {
            format!("the connection to {server} broke: {}", root_cause(error))
        }
    }
}

fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(std::error::Error::source(error), |error| error.source());
    causes.last().map_or_else(|| "no cause was given".into(), |cause| excerpt(&cause.to_string()))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Whether the server says to try again, or not to.
fn retry_order(headers: &HeaderMap) -> Option<bool> {
    header(headers, "x-should-retry")?.parse().ok()
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name, unit: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? * unit).ok()
    };
    let date = || {
        let until = httpdate::parse_http_date(header(headers, "retry-after")?).ok()?;
        until.duration_since(SystemTime::now()).ok()
    };
    let wait = number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(date);
    wait.filter(|wait| !wait.is_zero())
}

/// From half a second up to eight, less up to a quarter so that requests do not return together.
fn back_off(retried: u32) -> Duration {
    let jitter = (RandomState::new().hash_one(()) % 250) as f64 / 1000.0;
    Duration::from_millis(500 << retried.min(4)).mul_f64(1.0 - jitter)
}
