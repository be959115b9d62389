//! The comment on a finding's line in a pull request.

use smith_finding::{Finding, Fix, Verdict};

use super::markdown::{bullets, document, fix_as_diff, flow, link, short_prose};
use crate::markup::markdown::{code, prose, without_mentions};
use crate::report::Dismissed;
use crate::wording::{self, cut};

const TEXT_LIMIT: usize = 1000;
const ADVISORIES_SHOWN: usize = 5;

/// A comment on one finding.
pub enum LineComment<'a> {
    /// The finding stands.
    Open {
        /// The finding.
        finding: &'a Finding,
        /// The info string with which the forge takes the finding's fix as a suggestion, if it does
        /// where the comment stands.
        suggestion: Option<&'a str>,
    },
    /// A scan of `commit` looked for the finding, and did not find it.
    Gone {
        /// The finding, as it was.
        finding: &'a Finding,
        /// The pull request's head.
        commit: &'a str,
    },
    /// The finding is dismissed.
    Dismissed(&'a Dismissed),
}

impl LineComment<'_> {
    /// The comment as Markdown.
    pub fn render(&self) -> String {
        match *self {
            Self::Open { finding, suggestion } => open(finding, suggestion),
            Self::Gone { finding, commit } => {
                let commit = code(commit.get(..7).unwrap_or(commit));
                settled(finding, "Resolved", &format!("The scan of {commit} no longer finds it."))
            }
            Self::Dismissed(Dismissed { by, reason, finding }) => {
                settled(finding, "Dismissed", &format!("By {by}: {}", text(reason)))
            }
        }
    }
}

fn text(untrusted: &str) -> String {
    short_prose(untrusted, TEXT_LIMIT)
}

fn settled(finding: &Finding, state: &str, why: &str) -> String {
    let heading = format!("**Agent Smith — {state}:** {}", text(&finding.title));
    without_mentions(&document(vec![heading, why.to_owned()]))
}

fn open(finding: &Finding, suggestion: Option<&str>) -> String {
    let mut blocks: Vec<_> =
        explanation(finding).iter().map(|block| without_mentions(block)).collect();
    // Code must stay as it was checked, decorators included. In a code block they mention nobody.
    if let Some(fix) = finding.checked_fix() {
        blocks.push(wording::fix_check(fix).to_owned());
        blocks.push(match suggestion.filter(|_| can_be_suggested(fix)) {
            Some(info) => format!("```{info}\n{}\n```", fix.replacement.replace('\r', "")),
            None => fix_as_diff(fix),
        });
    }
    let advisories = wording::advisory_flag([finding]);
    let command =
        format!("agent-smith dismiss {}{advisories} --reason \"WHY\"", finding.fingerprint);
    blocks.push(format!(
        "To dismiss it, run {} on the base branch, and merge that first.",
        code(&command)
    ));
    document(blocks)
}

fn explanation(finding: &Finding) -> Vec<String> {
    let label = wording::label(finding.severity);
    let mut place = vec![code(&wording::place(finding)), prose(&wording::rule(finding))];
    place.extend(wording::commit(finding).map(|commit| prose(&commit)));
    let mut blocks = vec![
        format!("**Agent Smith — {label}:** {}", text(&finding.title)),
        place.join(" · "),
        text(wording::description(finding)),
    ];
    if let Some(package) = &finding.package {
        let (shown, more) = cut(&package.advisories, ADVISORIES_SHOWN);
        blocks.push(text(&wording::package(package)));
        blocks.push(bullets(shown.iter().map(|one| text(&wording::advisory(one))).chain(more)));
    }
    blocks.extend(flow(finding));
    if finding.verdict != Verdict::NotExamined {
        blocks.push(format!("**Verdict:** {}", text(&wording::verdict(&finding.verdict))));
    }
    if !finding.suggestion.is_empty() {
        blocks.push(format!("**Fix:** {}", text(&finding.suggestion)));
    }
    let revoke_url = finding.secret.as_ref().and_then(|secret| secret.revoke_url.as_deref());
    blocks.extend(revoke_url.map(|url| format!("**Revoke:** {}", link(url))));
    blocks
}

/// Not every forge takes a longer fence around a suggestion, and some versions of GitLab run a
/// `/command` that starts a line, even in one.
fn can_be_suggested(fix: &Fix) -> bool {
    !fix.replacement.contains("```") && !fix.replacement.lines().any(is_slash_command)
}

fn is_slash_command(line: &str) -> bool {
    line.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}
