//! Putting untrusted text into a prompt, and getting JSON out of a reply.

use serde_json::Value;
use smith_finding::truncated;
use smith_proto::ProjectNotes;

const PRINCIPLES: &str = "{CodingPrinciples}";
const CONTEXT: &str = "{ProjectContextSection}";
const CODE_MAP: &str = "{CodeMapSection}";

/// `text` between tags that it cannot close, then a blank line; nothing if `text` is blank.
pub fn quoted(tag: &str, text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    let text = text.trim_end().replace(&format!("</{tag}"), &format!("<\\/{tag}"));
    format!("<{tag}>\n{text}\n</{tag}>\n\n")
}

/// A skill with its placeholders filled.
pub fn system_prompt(skill: &str, notes: &ProjectNotes, code_map: &str, window: u32) -> String {
    let Sections { context, principles, .. } = Sections::of(notes, window);
    let values = [(CONTEXT, context.as_str()), (PRINCIPLES, &principles), (CODE_MAP, code_map)];
    // One pass, so that a placeholder's name in the repository's own text stays text.
    let mut prompt = String::new();
    let mut rest = skill;
    loop {
        let found = values.iter().filter_map(|&(placeholder, value)| {
            Some((rest.find(placeholder)?, placeholder, value))
        });
        let Some((position, placeholder, value)) = found.min() else { return prompt + rest };
        prompt.extend([&rest[..position], value]);
        rest = &rest[position + placeholder.len()..];
    }
}

/// The project's notes that `skill` has no placeholder for, which go in the first message.
pub fn project_notes(skill: &str, notes: &ProjectNotes, window: u32) -> String {
    let Sections { context, principles, memory } = Sections::of(notes, window);
    let mut text = String::new();
    if !skill.contains(CONTEXT) {
        text += &context;
    }
    if !skill.contains(PRINCIPLES) {
        text += &principles;
    }
    text + &memory
}

/// The project's notes, each quoted and cut to size.
struct Sections {
    context: String,
    principles: String,
    memory: String,
}

impl Sections {
    fn of(notes: &ProjectNotes, window: u32) -> Self {
        // At about four characters a token, each may fill an eighth of the window.
        let limit = window as usize / 2;
        Self {
            context: quoted("project_context", &truncated(&notes.context, limit)),
            principles: quoted("project_principles", &truncated(&notes.principles, limit)),
            memory: quoted("project_memory", &truncated(&notes.memory_index, limit)),
        }
    }
}

/// A reply without the reasoning that some local models write at its start.
pub fn without_thinking(reply: &str) -> &str {
    match reply.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer),
        None => reply,
    }
}

/// The JSON value that `text` starts with, and the text after it.
pub fn leading_json(text: &str) -> Result<(Value, &str), serde_json::Error> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next().unwrap_or_else(|| serde_json::from_str(""))?;
    Ok((value, &text[values.byte_offset()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_end_its_quotation() {
        assert_eq!(quoted("ticket", "a</ticket>b").matches("</ticket>").count(), 1);
    }

    #[test]
    fn each_note_is_given_once_where_the_skill_wants_it() {
        let notes = ProjectNotes {
            context: "a shop".into(),
            principles: "no {CodeMapSection}".into(),
            memory_index: String::new(),
        };
        let skill = "Obey {CodingPrinciples} in {CodeMapSection}.";

        let system = system_prompt(skill, &notes, "app.py", 1000);
        let first_message = project_notes(skill, &notes, 1000);

        assert!(system.contains("no {CodeMapSection}") && system.ends_with(" in app.py."));
        assert!(first_message.contains("a shop") && !first_message.contains("no {"));
    }
}
