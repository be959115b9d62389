//! `findings.md`, and the blocks that the other Markdown documents share with it.

use smith_finding::{Downgrade, Finding, Fix, SourceLine, Standing, printable, truncated};
use smith_html::web_address;

use crate::markup::gutter_width;
use crate::markup::markdown::{code, code_block, code_block_in, prose};
use crate::notice::notices;
use crate::report::Report;
use crate::wording::{self, ACCOUNT_HEADING, cut};

const TITLE_LIMIT: usize = 80;
const GAPS_SHOWN: usize = 20;

pub(super) fn render(report: &Report) -> String {
    let mut blocks = vec!["## Agent Smith Security Review".to_owned()];
    blocks.extend(quoted_notices(report, usize::MAX));
    blocks.extend(totals(report));
    let (new, existing) = report.new_and_existing();
    blocks.extend(new.into_iter().flat_map(section));
    if !existing.is_empty() {
        blocks.push("## Already in the baseline".to_owned());
        blocks.extend(existing.into_iter().flat_map(section));
    }
    blocks.push(format!("## {ACCOUNT_HEADING}"));
    blocks.push(account(report, GAPS_SHOWN, usize::MAX));
    document(blocks)
}

/// The blocks that are not empty, with a blank line between them.
pub(super) fn document(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// Untrusted `text` as Markdown, cut to `limit` characters.
pub(super) fn short_prose(text: &str, limit: usize) -> String {
    prose(&truncated(text, limit))
}

/// A list of `items`, which are Markdown already.
pub(super) fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// Each notice as a blockquote, its text cut to `text_limit` characters.
pub(super) fn quoted_notices(report: &Report, text_limit: usize) -> impl Iterator<Item = String> {
    notices(report)
        .into_iter()
        .map(move |notice| format!("> **{}**", short_prose(&notice.to_string(), text_limit)))
}

/// The `Found **14** issues` line, and the tallies under it.
pub(super) fn totals(report: &Report) -> [String; 2] {
    let count = report.findings.len();
    let noun = if count == 1 { "issue" } else { "issues" };
    [
        format!("Found **{count}** {noun} ({})", wording::severities(report)),
        bullets(wording::tallies(report).iter().map(|tally| prose(tally))),
    ]
}

/// The account as a task list, then the measured lines. Each criterion shows at most `gap_limit`
/// gaps, and each text at most `text_limit` characters.
pub(super) fn account(report: &Report, gap_limit: usize, text_limit: usize) -> String {
    let mut lines = Vec::new();
    for criterion in &report.account {
        let coverage = &criterion.coverage;
        let tick = if coverage.standing < Standing::Partial { 'x' } else { ' ' };
        let answer = short_prose(&wording::answer(coverage), text_limit);
        lines.push(format!("- [{tick}] {} — {answer}", prose(&criterion.statement)));
        for languages in wording::languages(coverage) {
            lines.push(format!("  - {}", short_prose(&languages, text_limit)));
        }
        let (gaps, more) = cut(&coverage.gaps, gap_limit);
        for gap in gaps {
            lines.push(format!("  - {}", short_prose(&gap.to_string(), text_limit)));
        }
        lines.extend(more.map(|more| format!("  - {more}")));
    }
    for measured in report.measures.iter().flat_map(wording::measured) {
        lines.push(format!("\n{measured}"));
    }
    lines.join("\n")
}

/// A finding on one line.
pub(super) fn listing(finding: &Finding) -> String {
    let title = short_prose(&finding.title, TITLE_LIMIT);
    let mut facts = vec![code(&wording::place(finding))];
    facts.extend(wording::commit(finding).map(|commit| prose(&commit)));
    facts.extend(wording::badges(finding));
    facts.push(code(&finding.fingerprint.to_string()));
    format!("**{}** {title} — {}", wording::label(finding.severity), facts.join(" · "))
}

fn section(finding: &Finding) -> Vec<String> {
    let title = short_prose(&finding.title, TITLE_LIMIT);
    let mut blocks = vec![format!("### {}: {title}", wording::label(finding.severity))];

    let mut place = code(&wording::place(finding));
    place.extend(wording::commit(finding).map(|commit| format!(" ({})", prose(&commit))));
    blocks.push(field("Location", &place));
    blocks.push(field("Evidence", &wording::grounds(finding)));
    blocks.extend(finding.novelty.map(|novelty| field("Baseline", &novelty.to_string())));
    if let Some(secret) = &finding.secret {
        blocks.extend(secret.provider.iter().map(|provider| field("Provider", &prose(provider))));
        blocks.extend(secret.revoke_url.iter().map(|url| field("Revoke", &link(url))));
    }
    blocks.extend(wording::description(finding).lines().map(prose));
    blocks.extend(finding.details.lines().map(prose));
    blocks.extend(excerpt(finding));

    if let Some(package) = &finding.package {
        blocks.push(field("Package", &prose(&wording::package(package))));
        let advisories = package.advisories.iter().map(wording::advisory);
        blocks.push(bullets(advisories.map(|advisory| prose(&advisory))));
    }
    blocks.extend(flow(finding));
    if !finding.suggestion.is_empty() {
        blocks.push(field("Suggestion", &prose(&finding.suggestion)));
    }
    if let Some(fix) = finding.checked_fix() {
        blocks.push(field("Fix", wording::fix_check(fix)));
        blocks.push(fix_as_diff(fix));
    }
    blocks.push(field("Verdict", &prose(&wording::verdict(&finding.verdict))));
    if let Some(Downgrade { quote, .. }) = finding.verdict.downgrade() {
        blocks.push(code_block(&quote.lines().map(printable).collect::<Vec<_>>()));
    }
    let fingerprint = field("Fingerprint", &code(&finding.fingerprint.to_string()));
    blocks.push(format!("{} · {fingerprint}", field("Rule", &prose(&wording::rule(finding)))));
    blocks
}

fn field(name: &str, value: &str) -> String {
    format!("**{name}:** {value}")
}

/// The steps of a finding's flow as a numbered list, if it has any.
pub(super) fn flow(finding: &Finding) -> Option<String> {
    if finding.flow.is_empty() {
        return None;
    }
    let mut list = "**Flow:**\n".to_owned();
    for (number, step) in (1..).zip(&finding.flow) {
        let place = code(&step.location.to_string());
        list += &format!("\n{number}. {place} — {}", prose(&step.note));
    }
    Some(list)
}

/// A checked fix, which holds no control character but tabs, under the place that it is for.
pub(super) fn fix_as_diff(fix: &Fix) -> String {
    let mut lines = vec![format!("@@ {} @@", printable(&fix.location().to_string()))];
    lines.extend(fix.replaced.lines().map(|line| format!("-{line}")));
    lines.extend(fix.replacement.lines().map(|line| format!("+{line}")));
    code_block_in("diff", &lines)
}

/// `address` as a link if it is a web address that cannot end the link early, and else as code.
pub(super) fn link(address: &str) -> String {
    match web_address(address) {
        Some(url) if !url.as_str().contains(['<', '>', ' ']) => format!("<{url}>"),
        _ => code(address),
    }
}

fn excerpt(finding: &Finding) -> Option<String> {
    let lines = finding.source_lines();
    if lines.is_empty() {
        return None;
    }
    let width = gutter_width(&lines);
    let mut rows = Vec::new();
    for SourceLine { number, cited, before, marked, after } in lines {
        let pointer = if cited { '>' } else { ' ' };
        let row = format!("{pointer} {number:>width$} | {before}{marked}{after}");
        rows.push(row.trim_end().to_owned());
    }
    Some(code_block(&rows))
}
