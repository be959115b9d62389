//! The providers' dialects. Each module writes a request's body and reads the answer's events.

mod anthropic;
mod chat;
pub(crate) mod event_stream;
mod gemini;
mod ollama;
mod responses;
mod route;

use serde_json::{Value, json};
use smith_config::{Agent, ModelRole, Provider};
use url::Url;

use crate::error::Failure;
use crate::{ModelError, Prompt, Reply, Role, Tokens, Tool, known};

/// Room for a short answer and the reasoning before it, which counts as output.
const SHORT_ANSWER_TOKENS: u32 = 8192;

#[derive(Clone, Copy, Debug)]
enum Dialect {
    Anthropic,
    Responses,
    Chat,
    Gemini,
    Ollama,
}

/// Where and how to ask one model.
pub(crate) struct Target {
    pub(crate) url: Url,
    dialect: Dialect,
    model: ModelRole,
    role: Role,
    max_tokens: u32,
    prompt_cache: bool,
}

/// A whole answer. The provider bills for it even if it says that it is no use.
pub(crate) struct Decoded {
    pub(crate) reply: Reply,
    pub(crate) failure: Option<ModelError>,
}

impl Target {
    pub(crate) fn new(agent: &Agent, role: Role) -> Self {
        let model = role.model(agent);
        let wanted = match role {
            Role::Master | Role::SubAgent => agent.scan.max_output_tokens,
            Role::Scout | Role::Refuter => model.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS),
        };
        let (dialect, url) = route::route(model);
        let max_tokens = known::output_tokens(&model.model, wanted);
        Self {
            url,
            dialect,
            model: model.clone(),
            role,
            max_tokens,
            prompt_cache: agent.prompt_cache,
        }
    }

    /// The headers that say which version of an API is spoken.
    pub(crate) fn protocol_headers(&self) -> Vec<(&'static str, &'static str)> {
        match self.model.provider {
            Provider::Anthropic | Provider::Foundry => anthropic::headers(self.key()),
            _ => Vec::new(),
        }
    }

    /// The key's header, and then the agent's own, which replace any of the same name.
    pub(crate) fn private_headers(&self) -> Vec<(&str, String)> {
        let key = self.key().map(|key| match self.model.provider {
            _ if self.is_foundry() => ("x-api-key", key.to_owned()),
            Provider::AzureOpenAi => ("api-key", key.to_owned()),
            Provider::Gemini => ("x-goog-api-key", key.to_owned()),
            _ => ("authorization", format!("Bearer {key}")),
        });
        let added = self.model.headers().map(|(name, value)| (name, value.expose().to_owned()));
        key.into_iter().chain(added).collect()
    }

    pub(crate) fn body(&self, prompt: &Prompt) -> Value {
        let mut body = match self.dialect {
            Dialect::Anthropic => anthropic::body(self, prompt),
            Dialect::Responses => responses::body(self, prompt),
            Dialect::Chat => chat::body(self, prompt),
            Dialect::Gemini => gemini::body(self, prompt),
            Dialect::Ollama => ollama::body(self, prompt),
        };
        if let (true, Some(fields)) = (prompt.tools.is_empty(), body.as_object_mut()) {
            // Several servers reject an empty list.
            fields.remove("tools");
        }
        body
    }

    pub(crate) fn decode(&self, events: Vec<Value>) -> Result<Decoded, Failure> {
        for event in &events {
            let error = event.get("error").filter(|error| !error.is_null());
            if let Some(error) = error.or((event["type"] == "error").then_some(event)) {
                return Err(Failure::of_event(error));
            }
        }
        match self.dialect {
            Dialect::Anthropic => anthropic::decode(&events),
            Dialect::Responses => responses::decode(&events),
            Dialect::Chat => chat::decode(&events),
            Dialect::Gemini => gemini::decode(&events),
            Dialect::Ollama => ollama::decode(&events),
        }
    }

    fn key(&self) -> Option<&str> {
        self.model.key.as_ref().map(|key| key.expose())
    }

    /// Foundry is also reached as `claude` with its address for an `endpoint`.
    fn is_foundry(&self) -> bool {
        let is_at_azure = self.url.host_str().is_some_and(|host| host.ends_with(".azure.com"));
        self.model.provider == Provider::Foundry
            || (self.model.provider == Provider::Anthropic && is_at_azure)
    }

    /// What the request's body calls the model: at Microsoft, its deployment.
    fn served_model(&self) -> &str {
        match self.model.provider {
            Provider::AzureOpenAi | Provider::Foundry => &self.model.deployment,
            _ => &self.model.model,
        }
    }
}

/// The string at `value`; empty for anything else.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items at `value`; none for anything but an array.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The token count at `value`, bounded so that no sum of them overflows.
fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0).min(u32::MAX.into())
}

/// Counts from a provider whose `prompt` figure includes what it read from and wrote to its cache.
fn tokens_with_cached(prompt: &Value, read: &Value, written: &Value, output: u64) -> Tokens {
    let cache_read = count(read).min(count(prompt));
    let cache_write = count(written).min(count(prompt) - cache_read);
    Tokens { input: count(prompt) - cache_read - cache_write, output, cache_read, cache_write }
}

/// Tool arguments that arrive as JSON inside a string.
fn arguments(json: &str) -> Value {
    if json.trim().is_empty() { json!({}) } else { serde_json::from_str(json).unwrap_or_default() }
}

/// Messages with their blocks under `field`. Neighbours of one role are joined, as tool results and
/// the words after them must be.
fn alternating(turns: impl Iterator<Item = (&'static str, Vec<Value>)>, field: &str) -> Vec<Value> {
    let mut joined: Vec<(&str, Vec<Value>)> = Vec::new();
    for (role, blocks) in turns.filter(|(_, blocks)| !blocks.is_empty()) {
        match joined.last_mut() {
            Some((last, so_far)) if *last == role => so_far.extend(blocks),
            _ => joined.push((role, blocks)),
        }
    }
    joined.into_iter().map(|(role, blocks)| json!({"role": role, field: blocks})).collect()
}

/// Tools as Chat Completions and Ollama declare them.
fn functions(tools: &[Tool]) -> Value {
    tools.iter().map(|tool| json!({"type": "function", "function": tool})).collect()
}

fn refused(reason: &str) -> Option<ModelError> {
    let reason = smith_finding::printable(&smith_finding::truncated(reason, 200));
    Some(ModelError::Refused(reason))
}

/// The text that a stream sends in `field`, piece by piece.
fn joined(pieces: &[&Value], field: &str) -> String {
    pieces.iter().map(|piece| text(&piece[field])).collect()
}
