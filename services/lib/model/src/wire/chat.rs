//! Chat Completions, as Azure and OpenAI-compatible servers speak it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use smith_config::Provider;

use super::{
    Decoded, Target, arguments, count, functions, items, joined, refused, text, tokens_with_cached,
};
use crate::error::Failure;
use crate::{Message, ModelError, Prompt, Reply, Stop, ToolCall, ToolResult, known};

/// The conversation in the form that Ollama shares, but for how a `result` is written.
pub(super) fn messages(prompt: &Prompt, result: fn(&ToolResult) -> Value) -> Vec<Value> {
    let mut messages = vec![json!({"role": "system", "content": prompt.system})];
    for message in &prompt.messages {
        match message {
            Message::User(words) => messages.push(json!({"role": "user", "content": words})),
            Message::Assistant(reply) => messages.push(reply.native.clone()),
            Message::Results(results) => messages.extend(results.iter().map(result)),
        }
    }
    messages
}

pub(super) fn body(target: &Target, prompt: &Prompt) -> Value {
    let messages = messages(
        prompt,
        |ToolResult { call, text, .. }| json!({"role": "tool", "tool_call_id": call.id, "content": text}),
    );
    // OpenAI's reasoning models reject the older name, and some other servers read no other.
    let limit = match target.model.provider {
        Provider::AzureOpenAi => "max_completion_tokens",
        _ => "max_tokens",
    };
    let mut body = json!({
        "model": target.served_model(),
        "messages": messages,
        "tools": functions(&prompt.tools),
        limit: target.max_tokens,
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    if known::gpt_takes_effort_in_chat(&target.model.model) {
        body["reasoning_effort"] = target.role.effort().into();
    }
    body
}

/// A tool call, put together from a stream's pieces.
#[derive(Default)]
struct Pieces {
    id: String,
    name: String,
    arguments: String,
    /// Gemini's compatible route signs a call here.
    extra_content: Option<Value>,
}

pub(super) fn decode(events: &[Value]) -> Result<Decoded, Failure> {
    let choices: Vec<&Value> = events.iter().map(|event| &event["choices"][0]).collect();
    // A whole message has the shape of a single delta.
    let deltas: Vec<&Value> =
        choices.iter().map(|choice| choice.get("message").unwrap_or(&choice["delta"])).collect();
    let mut stated = choices.iter().filter_map(|choice| choice["finish_reason"].as_str());
    let whole = choices.iter().any(|choice| choice["message"].is_object()).then_some("stop");
    let finish =
        stated.rfind(|reason| !reason.is_empty()).or(whole).ok_or_else(Failure::cut_short)?;

    let content = joined(&deltas, "content");
    let mut native = json!({"role": "assistant", "content": content});
    let (calls, native_calls): (Vec<_>, Vec<_>) =
        tool_calls(deltas.iter().copied()).into_iter().map(finished).unzip();
    if !calls.is_empty() {
        native["tool_calls"] = native_calls.into();
        // Servers that show their reasoning want it back with the calls that it led to.
        let reasoning = joined(&deltas, "reasoning_content");
        if !reasoning.is_empty() {
            native["reasoning_content"] = reasoning.into();
        }
    }
    let details = reasoning_details(deltas.iter().copied());
    if !details.is_empty() {
        native["reasoning_details"] = details.into();
    }
    let usage = events.iter().map(|event| &event["usage"]).rfind(|usage| usage.is_object());
    let usage = usage.unwrap_or(&Value::Null);
    let tokens = tokens_with_cached(
        &usage["prompt_tokens"],
        &usage["prompt_tokens_details"]["cached_tokens"],
        &usage["prompt_tokens_details"]["cache_write_tokens"],
        count(&usage["completion_tokens"]),
    );
    let stop = if finish == "length" { Stop::CutOff } else { Stop::Finished };
    let failure = match joined(&deltas, "refusal").as_str() {
        "" if finish == "content_filter" => refused(finish),
        // OpenRouter ends so when the provider behind it fails midway.
        "" if finish == "error" => {
            let error =
                choices.iter().map(|choice| &choice["error"]).find(|error| !error.is_null());
            Some(match error {
                Some(error) => Failure::of_event(error).error,
                None => ModelError::Unavailable("the answer ended in an error".to_owned()),
            })
        }
        "" => None,
        refusal => refused(refusal),
    };
    Ok(Decoded { reply: Reply { text: content, calls, stop, tokens, native }, failure })
}

/// OpenRouter's signed reasoning. A stream splits each text or summary, and signs its last piece.
fn reasoning_details<'a>(deltas: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    let mut details: Vec<Value> = Vec::new();
    for piece in deltas.flat_map(|delta| items(&delta["reasoning_details"])) {
        let is_continued = |last: &&mut Value| {
            piece["type"] != "reasoning.encrypted"
                && last["type"] == piece["type"]
                && last["index"] == piece["index"]
                && text(&last["signature"]).is_empty()
        };
        let Some(Value::Object(last)) = details.last_mut().filter(is_continued) else {
            details.push(piece.clone());
            continue;
        };
        for (field, value) in piece.as_object().into_iter().flatten() {
            match (field.as_str(), last.get_mut(field)) {
                ("text" | "summary", Some(Value::String(so_far))) => so_far.push_str(text(value)),
                _ if value.is_null() => {}
                _ => drop(last.insert(field.clone(), value.clone())),
            }
        }
    }
    details
}

fn tool_calls<'a>(deltas: impl Iterator<Item = &'a Value>) -> Vec<Pieces> {
    let mut calls: Vec<Pieces> = Vec::new();
    let mut by_index = BTreeMap::new();
    for piece in deltas.flat_map(|delta| items(&delta["tool_calls"])) {
        let (id, function) = (text(&piece["id"]), &piece["function"]);
        let place = by_index.entry(piece["index"].as_u64()).or_insert(calls.len());
        // Some servers give every call the same index, or none: a new id then starts a new call.
        if calls.get(*place).is_none_or(|call| !id.is_empty() && id != call.id) {
            *place = calls.len();
            calls.push(Pieces { id: id.to_owned(), ..Pieces::default() });
        }
        let call = &mut calls[*place];
        if call.name.is_empty() {
            call.name = text(&function["name"]).to_owned();
        }
        match &function["arguments"] {
            object @ Value::Object(_) => call.arguments = object.to_string(),
            more => call.arguments.push_str(text(more)),
        }
        call.extra_content = piece.get("extra_content").cloned().or(call.extra_content.take());
    }
    calls
}

fn finished(pieces: Pieces) -> (ToolCall, Value) {
    let parsed = arguments(&pieces.arguments);
    // Servers parse the history, and reject arguments that are not JSON.
    let is_json = !parsed.is_null() && !pieces.arguments.trim().is_empty();
    let replayed = if is_json { &pieces.arguments } else { "{}" };
    let function = json!({"name": pieces.name, "arguments": replayed});
    let mut native = json!({"id": pieces.id, "type": "function", "function": function});
    if let Some(extra) = pieces.extra_content {
        native["extra_content"] = extra;
    }
    (ToolCall { id: pieces.id, name: pieces.name, arguments: parsed }, native)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_answers_calls_are_told_apart_and_replayed_as_valid_json() {
        let call = |id, json| json!({"id": id, "function": {"name": "f", "arguments": json}});
        let message = json!({"content": null, "tool_calls": [call("1", "{}"), call("2", "{oops")]});

        let reply = decode(&[json!({"choices": [{"message": message}]})]).unwrap().reply;

        let arguments: Vec<_> = reply.calls.iter().map(|call| &call.arguments).collect();
        assert_eq!(arguments, [&json!({}), &Value::Null]);
        assert_eq!(reply.native["tool_calls"][1]["function"]["arguments"], "{}");
    }
}
