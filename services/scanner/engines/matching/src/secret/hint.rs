//! Rules whose match is only a hint, such as a random word on a line that mentions a key.

use std::ops::Range;

use smith_finding::{Confidence, SecretKind};

use super::{Candidate, Verdict, value};
use crate::document::Document;
use crate::notation::Syntax;
use crate::rules::{RegexMatch, Rule, RuleOrigin};

const MAX_HINT_PERCENT: u32 = 50;
/// All of a minified file is one line, and a name says nothing about most of it.
const MAX_GAP_BYTES: usize = 80;

/// Whether a hint is all that `rule` has to go by.
pub(super) fn applies_to(rule: &Rule) -> bool {
    rule.origin == RuleOrigin::Builtin
        && rule.secret_kind == Some(SecretKind::Context)
        && rule.confidence <= Confidence::percent(MAX_HINT_PERCENT)
}

/// Whether the value is strong enough, and stands so, that the hint can be believed.
pub(super) fn is_confirmed_by(
    candidate: &Candidate<'_>,
    document: &Document<'_>,
    line: &Range<usize>,
    found: &RegexMatch,
) -> bool {
    let Candidate { span, value, verdict, .. } = candidate;
    if *verdict != Verdict::Credential || !value::is_strong(value) {
        return false;
    }
    let is_far_from_name = found
        .name
        .as_ref()
        .is_some_and(|name| (name.end + MAX_GAP_BYTES..line.end).contains(&span.start));
    // A value that is alone on its line counts only if it is all of the file.
    let is_in_list = span == line && document.text.trim().len() != span.len();
    !is_far_from_name && !is_in_list && !is_name_in_code(document, span)
}

fn is_name_in_code(document: &Document<'_>, span: &Range<usize>) -> bool {
    let text = document.text;
    document.notation.syntax == Syntax::Code
        && text[span.clone()].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !text[span.end..].starts_with(['"', '\'', '`', '<', '\\', '%', '@'])
        // One of several cookies.
        && !(text[..span.start].ends_with('=') && text[span.end..].starts_with("; "))
        && !document.is_comment(span.start)
}
