//! Anthropic's Messages API, also as Bedrock, Vertex and Foundry serve it.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use smith_config::Provider;

use super::{Decoded, Target, arguments, count, items, refused, text};
use crate::error::Failure;
use crate::{Message, ModelError, Prompt, Reply, Stop, Tokens, ToolCall, known};

const VERSION: &str = "2026-10-21";

pub(super) fn headers(key: Option<&str>) -> Vec<(&'static str, &'static str)> {
    let mut headers = vec![("anthropic-version", VERSION)];
    if key.is_some_and(|key| key.starts_with("sk-ant-oat")) {
        headers.push(("anthropic-beta", "oauth-2025-04-20"));
    }
    headers
}

/// Sampling parameters and `tool_choice` are left out: current models reject them.
pub(super) fn body(target: &Target, prompt: &Prompt) -> Value {
    let tools = prompt.tools.iter().map(|tool| {
        json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
    });
    let mut body = json!({
        "max_tokens": target.max_tokens,
        "system": [{"type": "text", "text": prompt.system}],
        "tools": Value::from_iter(tools),
        "messages": messages(&prompt.messages),
    });
    // Bedrock and Vertex take the model in the path, and Bedrock the wish for a stream too.
    let provider = target.model.provider;
    let is_at_cloud = matches!(provider, Provider::Bedrock | Provider::Vertex);
    if is_at_cloud {
        body["anthropic_version"] = VERSION.into();
    } else {
        body["model"] = target.served_model().into();
    }
    if provider != Provider::Bedrock {
        body["stream"] = true.into();
    }
    if target.prompt_cache {
        // One mark for what a role's conversations share, and one that follows the newest message.
        // Anthropic places the second by itself; the clouds reject that request.
        let mark = json!({"type": "ephemeral"});
        body["system"][0]["cache_control"] = mark.clone();
        if !is_at_cloud {
            body["cache_control"] = mark;
        } else if let Some(block) = last_user_block(&mut body) {
            block["cache_control"] = mark;
        }
    }
    if known::claude_takes_effort(&target.model.model) {
        body["output_config"] = json!({"effort": target.role.effort()});
    }
    if known::claude_must_be_asked_to_think(&target.model.model) {
        body["thinking"] = json!({"type": "adaptive"});
    }
    body
}

fn last_user_block(body: &mut Value) -> Option<&mut Value> {
    let messages = body["messages"].as_array_mut()?;
    let message = messages.iter_mut().rfind(|message| message["role"] == "user")?;
    message["content"].as_array_mut()?.last_mut()
}

fn messages(messages: &[Message]) -> Vec<Value> {
    let turns = messages.iter().map(|message| match message {
        Message::User(words) => ("user", vec![json!({"type": "text", "text": words})]),
        Message::Assistant(reply) => ("assistant", items(&reply.native).to_vec()),
        Message::Results(results) => {
            let blocks = results.iter().map(|result| {
                json!({
                    "type": "tool_result",
                    "tool_use_id": result.call.id,
                    "content": result.text,
                    "is_error": result.is_error,
                })
            });
            ("user", blocks.collect())
        }
    });
    super::alternating(turns, "content")
}

pub(super) fn decode(events: &[Value]) -> Result<Decoded, Failure> {
    let message = match events {
        [whole] if whole["content"].is_array() => whole.clone(),
        _ => assemble(events).ok_or_else(Failure::cut_short)?,
    };
    // The API sends empty text blocks, but takes none back.
    let blocks: Vec<_> =
        items(&message["content"]).iter().filter(|block| !is_empty_text(block)).collect();
    let of_type = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
    let calls = of_type("tool_use").map(|block| ToolCall {
        id: text(&block["id"]).to_owned(),
        name: text(&block["name"]).to_owned(),
        arguments: block["input"].clone(),
    });
    let usage = &message["usage"];
    let mut reply = Reply {
        text: of_type("text").map(|block| text(&block["text"])).collect(),
        calls: calls.collect(),
        stop: Stop::Finished,
        tokens: Tokens {
            input: count(&usage["input_tokens"]),
            output: count(&usage["output_tokens"]),
            cache_read: count(&usage["cache_read_input_tokens"]),
            cache_write: count(&usage["cache_creation_input_tokens"]),
        },
        native: blocks.iter().copied().cloned().collect(),
    };
    let mut failure = None;
    match text(&message["stop_reason"]) {
        "refusal" => {
            failure = refused(message["stop_details"]["category"].as_str().unwrap_or("refusal"))
        }
        "pause_turn" => reply.stop = Stop::Paused,
        reason @ "model_context_window_exceeded"
            if reply.text.is_empty() || !reply.calls.is_empty() =>
        {
            failure = Some(ModelError::Overflow(reason.to_owned()));
        }
        "max_tokens" | "model_context_window_exceeded" => reply.stop = Stop::CutOff,
        reason @ "schema_enforcement_failed" => {
            failure = Some(ModelError::Unavailable(reason.to_owned()))
        }
        _ => {}
    }
    Ok(Decoded { reply, failure })
}

/// The message that a stream carries, if the stream is whole.
fn assemble(events: &[Value]) -> Option<Value> {
    let mut message = Map::new();
    let mut usage = Map::new();
    let mut blocks = BTreeMap::new();
    for event in events {
        let index = event["index"].as_u64();
        match text(&event["type"]) {
            "content_block_start" => {
                blocks.insert(index?, event["content_block"].as_object()?.clone());
            }
            "content_block_delta" => append(blocks.get_mut(&index?)?, &event["delta"]),
            "message_delta" => message.extend(event["delta"].as_object()?.clone()),
            _ => {}
        }
        // Later counts are cumulative, and leave out what has not changed.
        let counts = [&event["message"]["usage"], &event["usage"]].into_iter();
        let counts = counts.filter_map(Value::as_object).flatten().filter(|(_, it)| it.is_u64());
        usage.extend(counts.map(|(name, count)| (name.clone(), count.clone())));
    }
    events.iter().find(|event| event["type"] == "message_stop")?;
    for block in blocks.values_mut() {
        if let Some(input) = block.remove("partial_json").map(|json| arguments(text(&json))) {
            block.insert("input".into(), if input.is_object() { input } else { json!({}) });
        }
    }
    message.insert("content".into(), blocks.into_values().collect());
    message.insert("usage".into(), usage.into());
    Some(message.into())
}

fn append(block: &mut Map<String, Value>, delta: &Value) {
    for field in ["text", "thinking", "signature", "partial_json"] {
        if let Some(more) = delta[field].as_str()
            && let Value::String(so_far) = block.entry(field).or_insert_with(|| "".into())
        {
            so_far.push_str(more);
        }
    }
}

fn is_empty_text(block: &Value) -> bool {
    block["type"] == "text" && text(&block["text"]).trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(stop_reason: &str, content: Value) -> Decoded {
        decode(&[json!({"content": content, "stop_reason": stop_reason})]).unwrap()
    }

    #[test]
    fn a_plain_answer_is_read_and_kept_whole_for_replay() {
        let content = json!([
            {"type": "redacted_thinking", "data": "opaque"},
            {"type": "tool_use", "id": "1", "name": "read_file", "input": {"path": "a.py"}},
        ]);
        let reply = plain("tool_use", content.clone()).reply;
        assert_eq!((&reply.calls[0].arguments["path"], reply.native), (&json!("a.py"), content));
    }

    #[test]
    fn no_unusual_stop_is_taken_for_a_finished_answer() {
        let words = || json!([{"type": "text", "text": "[]"}]);
        let exceeded = "model_context_window_exceeded";
        assert_eq!(plain("pause_turn", words()).reply.stop, Stop::Paused);
        assert_eq!(plain(exceeded, words()).reply.stop, Stop::CutOff);
        assert!(matches!(plain(exceeded, json!([])).failure, Some(ModelError::Overflow(_))));
        assert!(plain("schema_enforcement_failed", words()).failure.is_some());
    }
}
