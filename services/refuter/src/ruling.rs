//! Reading a refuter's answer.

use smith_agent::{Arguments, leading_json, without_thinking};
use smith_finding::Severity;

/// Braces in a reply that are tried as the start of its answer.
const MAX_CANDIDATES: usize = 200;

/// What a refuter said, not yet checked.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Ruling {
    pub(crate) refuted: bool,
    pub(crate) quote: String,
    pub(crate) reason: String,
    /// What it would rate a finding that it does not refute.
    pub(crate) severity: Option<Severity>,
}

/// The last ruling in `reply`, whatever prose or fences are around it.
pub(crate) fn read(reply: &str) -> Option<Ruling> {
    let mut rest = without_thinking(reply);
    let mut last = None;
    for _ in 0..MAX_CANDIDATES {
        let Some(start) = rest.find('{') else { break };
        let Ok((value, after)) = leading_json(&rest[start..]) else {
            rest = &rest[start + 1..];
            continue;
        };
        rest = after;
        last = ruling_in(Arguments(&value)).or(last);
    }
    last
}

/// `None` if the object does not say whether the finding is refuted.
fn ruling_in(fields: Arguments<'_>) -> Option<Ruling> {
    let as_text = fields.text("refuted").trim().parse().ok();
    Some(Ruling {
        refuted: fields.0["refuted"].as_bool().or(as_text)?,
        quote: fields.text("quote").trim().to_owned(),
        reason: fields.text("reason").trim().to_owned(),
        severity: fields.text("severity").trim().parse().ok(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ruling_is_found_among_prose_and_code() {
        let reply =
            "It does `if (a) { b }`.\n```json\n{\"refuted\": true, \"quote\": \"f({})\"}\n```";
        let expected =
            Ruling { refuted: true, quote: "f({})".into(), reason: String::new(), severity: None };
        assert_eq!(read(reply), Some(expected));
    }

    #[test]
    fn anything_else_is_no_ruling() {
        for junk in ["", "refuted", "[]", r#"{"refuted": "maybe"}"#, r#"{"refuted": true, "quo"#] {
            assert_eq!(read(junk), None, "{junk}");
        }
    }
}
