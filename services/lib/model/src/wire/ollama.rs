//! Ollama's own chat API.

use serde_json::{Value, json};

use super::{Decoded, Target, chat, count, functions, items, joined, text};
use crate::error::Failure;
use crate::{Prompt, Reply, Stop, Tokens, ToolCall, ToolResult, input_window};

pub(super) fn body(target: &Target, prompt: &Prompt) -> Value {
    let messages = chat::messages(
        prompt,
        |ToolResult { call, text, .. }| json!({"role": "tool", "tool_call_id": call.id, "tool_name": call.name, "content": text}),
    );
    json!({
        "model": target.model.model,
        "messages": messages,
        "tools": functions(&prompt.tools),
        "stream": true,
        // Left to itself, Ollama keeps 4,096 tokens and silently drops the oldest.
        "options": {"num_ctx": input_window(&target.model), "num_predict": target.max_tokens},
        "truncate": false,
        "shift": false,
    })
}

pub(super) fn decode(events: &[Value]) -> Result<Decoded, Failure> {
    let last =
        events.last().filter(|event| event["done"] == true).ok_or_else(Failure::cut_short)?;
    let pieces: Vec<&Value> = events.iter().map(|event| &event["message"]).collect();
    let native_calls: Vec<_> =
        pieces.iter().flat_map(|piece| items(&piece["tool_calls"])).collect();
    let calls = native_calls.iter().map(|call| ToolCall {
        id: text(&call["id"]).to_owned(),
        name: text(&call["function"]["name"]).to_owned(),
        arguments: call["function"]["arguments"].clone(),
    });
    let reply = Reply {
        text: joined(&pieces, "content"),
        calls: calls.collect(),
        stop: if last["done_reason"] == "length" { Stop::CutOff } else { Stop::Finished },
        tokens: Tokens {
            input: count(&last["prompt_eval_count"]),
            output: count(&last["eval_count"]),
            ..Tokens::default()
        },
        native: json!({
            "role": "assistant",
            "content": joined(&pieces, "content"),
            "thinking": joined(&pieces, "thinking"),
            "tool_calls": native_calls,
        }),
    };
    Ok(Decoded { reply, failure: None })
}
