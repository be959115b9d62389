//! What a conversation that has outgrown its window carries into a fresh start.
//!
//! Signed reasoning is bound to everything before it, so old turns cannot be trimmed. The model
//! writes notes instead, and starts again from one message that holds no turn of its own.

use std::collections::BTreeSet;

use smith_finding::{printable, truncated};
use smith_model::{Message, ToolResult};

use crate::{Passage, SeenBy, quoted};

pub(crate) const REQUEST: &str = "This conversation is nearly full and is about to be compacted. \
    Call no tool. Write the summary that you will go on from: what you have established, with file \
    and line, and what is left to do. If your answer is to be a list, begin with the entries that \
    you are already sure of, in the answer's format; they are recorded.";

/// What the model has done so far, in about `room` bytes.
pub(crate) fn progress(notes: &str, seen: &[Passage], recent: &str, room: usize) -> String {
    let read = seen.iter().filter(|passage| passage.seen_by == SeenBy::Reading);
    let files: BTreeSet<_> = read.map(|passage| printable(&passage.path)).collect();
    let files = Vec::from_iter(files).join("\n");
    format!(
        "You have already done part of this work; the conversation was compacted.\n\n{}{}{}",
        quoted("your_summary", &truncated(notes, room / 3)),
        quoted("files_already_read", &truncated(&files, room / 6)),
        quoted("latest_tool_results", recent),
    )
}

/// The results of up to `iterations` of the latest tool turns: as many as fit whole in `room`.
pub(crate) fn recent_results(messages: &[Message], iterations: usize, room: usize) -> String {
    let turns = messages.iter().rev().filter_map(|message| match message {
        Message::Results(results) => Some(results.iter().map(transcribed).collect::<String>()),
        _ => None,
    });
    let mut kept = String::new();
    for turn in turns.take(iterations) {
        if kept.len() + turn.len() > room {
            break;
        }
        kept.insert_str(0, &turn);
    }
    kept
}

fn transcribed(result: &ToolResult) -> String {
    format!("{} {}\n{}\n\n", result.call.name, result.call.arguments, result.text)
}
