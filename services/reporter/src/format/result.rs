//! `result.md`: the record of a run, with nothing cut.

use smith_finding::{Finding, Origin, counted};
use smith_proto::Usage;

use super::markdown::{account, bullets, document, listing, quoted_notices, totals};
use crate::markup::markdown::{code, prose};
use crate::report::{Dismissed, Report, Step, Trend};
use crate::wording::{self, ACCOUNT_HEADING};

pub(super) fn render(report: &Report) -> String {
    let scan = &report.scan;
    let title = match wording::subject(scan).as_str() {
        "" => "# Security scan".to_owned(),
        subject => format!("# Security scan: {}", code(subject)),
    };
    let mut blocks = vec![title, front_matter(report)];
    if report.failed() {
        blocks.push("## Outcome".to_owned());
    }
    blocks.extend(quoted_notices(report, usize::MAX));

    let sections = [
        (ACCOUNT_HEADING, account(report, usize::MAX, usize::MAX)),
        ("Findings", findings(report)),
        ("Dismissed", bullets(report.dismissed.iter().map(dismissal))),
        ("Not obeyed", bullets(scan.not_obeyed.iter().map(|item| prose(item)))),
        ("Decisions", bullets(report.decisions.iter().map(|decision| prose(decision)))),
        ("Security Trend", report.trend.as_ref().map(trend).unwrap_or_default()),
        ("Model Usage", bullets(report.usage.iter().map(usage))),
        ("Execution Trail", bullets(report.trail.iter().map(step))),
    ];
    for (heading, body) in sections {
        if !body.is_empty() {
            blocks.extend([format!("## {heading}"), body]);
        }
    }
    document(blocks)
}

fn front_matter(report: &Report) -> String {
    let scan = &report.scan;
    let [mut input, mut output, mut cache_read, mut cache_write] = [0_u64; 4];
    // The counts are a provider's word, so they may be absurd.
    for usage in &report.usage {
        input = input.saturating_add(usage.input_tokens);
        output = output.saturating_add(usage.output_tokens);
        cache_read = cache_read.saturating_add(usage.cache_read_tokens);
        cache_write = cache_write.saturating_add(usage.cache_write_tokens);
    }
    let total = [input, output, cache_read, cache_write].into_iter().fold(0, u64::saturating_add);
    [
        "---".to_owned(),
        format!("ticket: {}", yaml_string(&scan.ticket)),
        format!("date: {}", scan.started.strftime("%Y-%m-%dT%H:%M:%SZ")),
        format!("result: {}", report.result()),
        format!("duration_seconds: {}", scan.duration_ms.div_ceil(1000)),
        format!("run_id: {}", yaml_string(&scan.run_id)),
        "pipeline_name: security-scan".to_owned(),
        format!("tokens:\n  input: {input}\n  output: {output}"),
        format!("  cache_read: {cache_read}\n  cache_write: {cache_write}\n  total: {total}"),
        format!("cost:\n  total_usd: {:.4}", report.cost_usd()),
        "---".to_owned(),
    ]
    .join("\n")
}

/// `text` as a YAML scalar. The block follows the title, so viewers read it as Markdown too, and
/// anything that could be markup is written as an escape.
fn yaml_string(text: &str) -> String {
    let is_word =
        text.chars().all(|character| character.is_ascii_alphanumeric() || character == '-');
    // An inner hyphen and a letter rule out the numbers, dates and keywords of YAML.
    if is_word && text.trim_matches('-').contains('-') && text.contains(char::is_uppercase) {
        return text.to_owned();
    }
    let escaped = text.chars().map(|character| match character {
        ' ' | '-' | '.' | '/' | ':' | '#' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => format!("\\U{:08x}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn findings(report: &Report) -> String {
    let [total, _] = totals(report);
    let mut blocks = vec![total];
    blocks.extend(wording::tallies(report).iter().map(|tally| prose(tally)));
    blocks.push(bullets(report.findings.iter().map(argued)));
    document(blocks).trim_end().to_owned()
}

/// A finding, with the model's argument if it has one.
fn argued(finding: &Finding) -> String {
    if finding.origin != Origin::Master || finding.details.is_empty() {
        return listing(finding);
    }
    let argument: Vec<_> = finding.details.split_whitespace().collect();
    format!("{}\n  - {}", listing(finding), prose(&argument.join(" ")))
}

fn dismissal(Dismissed { by, reason, finding }: &Dismissed) -> String {
    format!("{}\n  - Dismissed by {by}: {}", listing(finding), prose(reason))
}

fn trend(Trend { previous, current, .. }: &Trend) -> String {
    let Some(previous) = previous else {
        let findings = counted(current.findings_retained, "raw finding");
        return format!("No earlier snapshot to compare with. This scan has {findings}.");
    };
    [
        format!("Raw scanner findings, against the scan of {}.\n", wording::day(previous.date)),
        "| Metric | Last Scan | This Scan | Delta |\n|---|---:|---:|---:|".to_owned(),
        trend_row("Critical", previous.findings_critical, current.findings_critical),
        trend_row("High", previous.findings_high, current.findings_high),
        trend_row("Medium", previous.findings_medium, current.findings_medium),
        trend_row("Total", previous.findings_retained, current.findings_retained),
    ]
    .join("\n")
}

fn trend_row(metric: &str, last: usize, this: usize) -> String {
    let delta = match this as i128 - last as i128 {
        0 => "0".to_owned(),
        change => format!("{change:+}"),
    };
    format!("| {metric} | {last} | {this} | {delta} |")
}

fn usage(usage: &Usage) -> String {
    let cost = usage.cost_usd.map_or("price unknown".to_owned(), |cost| format!("${cost:.4}"));
    format!(
        "{} ({}): {} and {} from the cache, {} tokens in, {} out, {cost}; \
         {} more read from the provider's prompt cache and {} written to it",
        prose(&usage.role),
        code(&usage.model),
        counted(usage.calls as usize, "call"),
        usage.cached_calls,
        usage.input_tokens,
        usage.output_tokens,
        usage.cache_read_tokens,
        usage.cache_write_tokens,
    )
}

fn step(Step { number, name, coverage, duration_ms }: &Step) -> String {
    let (name, duration) = (prose(name), wording::duration(*duration_ms));
    let line = format!("{number} **{name}** ({duration}) — {}", prose(&wording::answer(coverage)));
    line.trim_end_matches([' ', '—']).to_owned()
}
