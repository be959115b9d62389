//! What people wrote on a pull request or ticket. All of it is untrusted.

use smith_finding::{printable, truncated};

/// How much of a conversation a review is shown, in characters.
const MAX_TRANSCRIPT: usize = 20_000;

/// How much of that the title and description may take.
const MAX_OPENING: usize = 8000;

/// A message is cut well past what is shown, so that no secret is cut before it is masked.
const MAX_MESSAGE: usize = 4 * MAX_TRANSCRIPT;

/// What every comment of ours contains.
const SIGNATURE: &str = "Agent Smith —";

/// A description or comment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// When it was written, in the service's own notation.
    pub time: String,
    /// Who wrote it.
    pub author: String,
    /// Its text, not yet masked.
    pub text: String,
}

impl Message {
    fn rendered(&self, room: usize) -> String {
        let byline = printable(&truncated(&format!("[{}] {}:", self.time, self.author), 160));
        truncated(&format!("{byline}\n{}\n\n", self.text.trim()), room).into_owned()
    }
}

/// The `opening`, then the newest `comments` that a transcript can show, oldest first.
pub(crate) fn select(opening: Message, comments: Vec<Message>) -> Vec<Message> {
    let (mut kept, mut size) = (Vec::new(), 0);
    let mut is_answered = false;
    for mut comment in comments.into_iter().rev() {
        let heading = comment.text.lines().find(|line| line.contains(SIGNATURE));
        match heading.map(str::to_owned) {
            // Its list of findings would anchor a review that is meant to look for itself.
            Some(heading) if is_answered && !heading.starts_with('>') => comment.text = heading,
            Some(heading) if !heading.starts_with('>') => continue,
            _ => is_answered = true,
        }
        size += comment.rendered(MAX_TRANSCRIPT).chars().count();
        kept.push(comment);
        if size >= MAX_TRANSCRIPT {
            break;
        }
    }
    kept.into_iter().chain([opening]).rev().map(cut).collect()
}

/// The masked `messages` of a conversation as one text: the first, and the newest that fit.
pub fn transcript(messages: &[Message]) -> String {
    let Some((opening, comments)) = messages.split_first() else { return String::new() };
    let opening = opening.rendered(MAX_OPENING);
    let mut room = MAX_TRANSCRIPT - opening.chars().count();
    let mut shown = Vec::new();
    for comment in comments.iter().rev() {
        if room == 0 {
            break;
        }
        let text = comment.rendered(room);
        room -= text.chars().count();
        shown.push(text);
    }
    let parts: Vec<_> = shown.iter().chain([&opening]).rev().map(|part| part.trim_end()).collect();
    truncated(&parts.join("\n\n"), MAX_TRANSCRIPT).into_owned()
}

fn cut(message: Message) -> Message {
    Message { text: truncated(&message.text, MAX_MESSAGE).into_owned(), ..message }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(comments: &[&str]) -> String {
        let by_ada =
            |text: &str| Message { time: "t".into(), author: "ada".into(), text: text.into() };
        transcript(&select(by_ada("Title"), comments.iter().copied().map(by_ada).collect()))
    }

    #[test]
    fn our_comment_is_dropped_unless_answered_and_never_shows_its_findings() {
        let ours = "## Agent Smith — security scan\n- a finding";
        assert_eq!(shown(&[ours]), "[t] ada:\nTitle");
        assert_eq!(
            shown(&[ours, "Why?"]),
            "[t] ada:\nTitle\n\n[t] ada:\n## Agent Smith — security scan\n\n[t] ada:\nWhy?"
        );
    }

    #[test]
    fn a_reply_that_quotes_our_comment_is_kept() {
        assert!(
            shown(&["> ## Agent Smith — security scan\nThat is a test key."]).ends_with("key.")
        );
    }

    #[test]
    fn a_long_conversation_keeps_its_opening_and_its_newest_comments() {
        let text = shown(&["oldest", &"é".repeat(30_000), "newest"]);
        assert!(text.chars().count() <= MAX_TRANSCRIPT);
        assert!(text.contains("Title") && text.ends_with("newest") && !text.contains("oldest"));
    }
}
