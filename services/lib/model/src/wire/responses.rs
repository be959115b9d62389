//! OpenAI's Responses API, used without stored state.

use serde_json::{Value, json};

use super::{Decoded, Target, arguments, count, items, refused, text, tokens_with_cached};
use crate::error::Failure;
use crate::{Message, Prompt, Reply, Stop, ToolCall, known};

pub(super) fn body(target: &Target, prompt: &Prompt) -> Value {
    let mut input = Vec::new();
    for message in &prompt.messages {
        match message {
            Message::User(words) => input.push(json!({"role": "user", "content": words})),
            Message::Assistant(reply) => input.extend_from_slice(items(&reply.native)),
            Message::Results(results) => input.extend(results.iter().map(|result| {
                json!({"type": "function_call_output", "call_id": result.call.id, "output": result.text})
            })),
        }
    }
    let tools = prompt.tools.iter().map(|tool| {
        json!({
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.parameters,
            "strict": false,
        })
    });
    let mut body = json!({
        "model": target.served_model(),
        "instructions": prompt.system,
        "input": input,
        "tools": Value::from_iter(tools),
        "max_output_tokens": target.max_tokens,
        "stream": true,
        // Otherwise OpenAI keeps the source for a month.
        "store": false,
        // If security work trips OpenAI's cyber policy, it then bars this name, not the organisation.
        "safety_identifier": "agent-smith",
    });
    // With nothing stored, reasoning can only be carried forward encrypted. GPT-4 has none.
    if !target.model.model.starts_with("gpt-4") {
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    if known::gpt_takes_effort(&target.model.model) {
        body["reasoning"] = json!({"effort": target.role.effort()});
    }
    body
}

pub(super) fn decode(events: &[Value]) -> Result<Decoded, Failure> {
    let closing = ["response.completed", "response.incomplete", "response.failed"];
    let response = match events {
        [whole] if whole["output"].is_array() => whole,
        _ => {
            let last = events.iter().find(|event| closing.contains(&text(&event["type"])));
            &last.ok_or_else(Failure::cut_short)?["response"]
        }
    };
    if response["status"] == "failed" {
        return Err(Failure::of_event(&response["error"]));
    }
    let done = events.iter().filter(|event| event["type"] == "response.output_item.done");
    let mut output: Vec<_> = done.map(|event| &event["item"]).collect();
    // An item that was cut off is never announced as done.
    output.extend(items(&response["output"]).iter().skip(output.len()));

    let of_type = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
    let parts: Vec<&Value> =
        of_type("message").flat_map(|message| items(&message["content"])).collect();
    let calls = of_type("function_call").map(|call| ToolCall {
        id: text(&call["call_id"]).to_owned(),
        name: text(&call["name"]).to_owned(),
        arguments: arguments(text(&call["arguments"])),
    });
    let usage = &response["usage"];
    let reply = Reply {
        text: parts.iter().map(|part| text(&part["text"])).collect(),
        calls: calls.collect(),
        stop: if response["status"] == "incomplete" { Stop::CutOff } else { Stop::Finished },
        tokens: tokens_with_cached(
            &usage["input_tokens"],
            &usage["input_tokens_details"]["cached_tokens"],
            &usage["input_tokens_details"]["cache_write_tokens"],
            count(&usage["output_tokens"]),
        ),
        native: output.iter().copied().cloned().collect(),
    };
    let filter = response["incomplete_details"]["reason"]
        .as_str()
        .filter(|reason| *reason == "content_filter");
    let refusal = parts.iter().find_map(|part| part["refusal"].as_str()).or(filter);
    Ok(Decoded { reply, failure: refusal.and_then(refused) })
}
