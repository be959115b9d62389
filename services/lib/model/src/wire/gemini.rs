//! Google's Gemini API.

use serde_json::{Value, json};

use super::{Decoded, Target, alternating, count, items, refused, text, tokens_with_cached};
use crate::error::Failure;
use crate::{Message, ModelError, Prompt, Reply, Stop, ToolCall, ToolResult};

pub(super) fn body(target: &Target, prompt: &Prompt) -> Value {
    let turns = prompt.messages.iter().map(|message| match message {
        Message::User(words) => ("user", vec![json!({"text": words})]),
        // Each thought signature must come back on the part that it came with.
        Message::Assistant(reply) => ("model", items(&reply.native).to_vec()),
        Message::Results(results) => ("user", results.iter().map(function_response).collect()),
    });
    json!({
        "systemInstruction": {"parts": [{"text": prompt.system}]},
        "contents": alternating(turns, "parts"),
        "tools": [{"functionDeclarations": prompt.tools}],
        "generationConfig": {"maxOutputTokens": target.max_tokens},
    })
}

fn function_response(result: &ToolResult) -> Value {
    let field = if result.is_error { "error" } else { "output" };
    let mut response = json!({"name": result.call.name, "response": {field: result.text}});
    if !result.call.id.is_empty() {
        response["id"] = result.call.id.as_str().into();
    }
    json!({"functionResponse": response})
}

pub(super) fn decode(events: &[Value]) -> Result<Decoded, Failure> {
    // Any event of a stream may be the last to carry a field.
    let parts: Vec<&Value> = events
        .iter()
        .flat_map(|event| items(&event["candidates"][0]["content"]["parts"]))
        .collect();
    let calls =
        parts.iter().copied().filter_map(|part| part.get("functionCall")).map(|call| ToolCall {
            id: text(&call["id"]).to_owned(),
            name: text(&call["name"]).to_owned(),
            arguments: call.get("args").cloned().unwrap_or_else(|| json!({})),
        });
    let usage = last(events, "/usageMetadata");
    let mut reply = Reply {
        text: parts
            .iter()
            .copied()
            .filter(|part| part["thought"] != true)
            .map(|part| text(&part["text"]))
            .collect(),
        calls: calls.collect(),
        stop: Stop::Finished,
        tokens: tokens_with_cached(
            &usage["promptTokenCount"],
            &usage["cachedContentTokenCount"],
            &Value::Null,
            count(&usage["candidatesTokenCount"]) + count(&usage["thoughtsTokenCount"]),
        ),
        // A stream may close with an empty part, which is worth sending back only if it is signed.
        native: parts
            .iter()
            .copied()
            .filter(|part| **part != json!({"text": ""}))
            .cloned()
            .collect(),
    };
    let blocked = last(events, "/promptFeedback/blockReason").as_str();
    let mut failure = blocked.and_then(refused);
    match text(last(events, "/candidates/0/finishReason")) {
        _ if failure.is_some() => {}
        "" => return Err(Failure::cut_short()),
        "STOP" => {}
        "MAX_TOKENS" | "CONTINUATION" => reply.stop = Stop::CutOff,
        reason @ ("MALFORMED_FUNCTION_CALL"
        | "MALFORMED_RESPONSE"
        | "UNEXPECTED_TOOL_CALL"
        | "TOO_MANY_TOOL_CALLS"
        | "FINISH_REASON_UNSPECIFIED"
        | "OTHER") => {
            failure = Some(ModelError::Unavailable(reason.to_owned()));
        }
        reason @ "MISSING_THOUGHT_SIGNATURE" => {
            failure = Some(ModelError::Rejected(reason.to_owned()));
        }
        // The rest are filters of one kind or another.
        reason => failure = refused(reason),
    }
    Ok(Decoded { reply, failure })
}

/// What the latest event that has anything at `pointer` has there.
fn last<'v>(events: &'v [Value], pointer: &str) -> &'v Value {
    events.iter().rev().find_map(|event| event.pointer(pointer)).unwrap_or(&Value::Null)
}
