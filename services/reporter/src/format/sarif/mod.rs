//! `findings.sarif`: SARIF 2.1.0, within what GitHub and GitLab accept.

mod result;
mod rule;
mod schema;

use std::collections::BTreeMap;

use smith_finding::{Finding, Standing};

use self::schema::{
    Driver, Invocation, Level, Log, Message, Notification, Run, RunProperties, Tool,
};
use super::json::pretty;
use crate::notice::{self, Mark, notices};
use crate::report::Report;
use crate::wording;

const SCHEMA: &str = "https://raw.githubusercontent.com/oasis-tcs/sarif-spec/main/sarif-2.1/schema/sarif-schema-2.1.0.json";

/// GitHub rejects a run with more results. GitLab reads the first 5,000 and skips the rest.
const RESULT_LIMIT: usize = 25_000;
/// Longer logs are not indented, which would double their size against GitLab's 10 MB.
const INDENTED_RESULTS: usize = 1_000;

const GAPS_SHOWN: usize = 20;

pub(super) fn render(report: &Report) -> String {
    // New findings lead, so that a backlog cannot push them past a limit.
    let mut findings = report.new_first();
    findings.truncate(RESULT_LIMIT);

    let log = log(report, &findings);
    if findings.len() <= INDENTED_RESULTS {
        return pretty(&log);
    }
    serde_json::to_string(&log).expect("a log has no maps")
}

fn log<'a>(report: &'a Report, findings: &[&'a Finding]) -> Log<'a> {
    let mut by_rule: BTreeMap<String, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        by_rule.entry(rule::id(finding)).or_default().push(finding);
    }
    let rules: Vec<_> = by_rule.into_iter().map(|(id, group)| rule::describe(id, &group)).collect();
    let results = findings.iter().map(|finding| result::describe(finding, &rules)).collect();
    let omitted = report.findings.len() - findings.len();

    let driver = Driver {
        name: "Agent Smith Security",
        full_name: concat!("Agent Smith Security ", env!("CARGO_PKG_VERSION")),
        version: env!("CARGO_PKG_VERSION"),
        rules,
    };
    let run = Run {
        tool: Tool { driver },
        invocations: [Invocation {
            execution_successful: !report.failed(),
            tool_execution_notifications: notifications(report, omitted),
        }],
        column_kind: "unicodeCodePoints",
        results,
        properties: RunProperties {
            run_id: &report.scan.run_id,
            triage: &report.scan.triage,
            checks_left_out: &report.scan.checks_left_out,
            dismissed: report.dismissed.len(),
            omitted,
        },
    };
    Log { schema: SCHEMA, version: "2.1.0", runs: [run] }
}

fn notifications(report: &Report, omitted: usize) -> Vec<Notification> {
    let mut notifications = Vec::new();
    let mut add = |level, text: &str| {
        notifications.push(Notification { level, message: Message::new(text) });
    };
    for notice in notices(report) {
        // An error here says that the tool failed (section 3.20.21), which a tripped gate is not.
        let level = match notice.level {
            notice::Level::Error if notice.mark != Mark::GateFailed => Level::Error,
            _ => Level::Warning,
        };
        add(level, &notice.to_string());
    }
    if omitted > 0 {
        let text = format!(
            "TRUNCATED — {omitted} of {} findings are left out to fit GitHub's limit; \
             `--output json` has them all",
            report.findings.len()
        );
        add(Level::Warning, &text);
    }
    for criterion in &report.account {
        for line in wording::languages(&criterion.coverage) {
            add(Level::Note, &line);
        }
        let level = match criterion.coverage.standing {
            Standing::Satisfied => continue,
            Standing::Skipped => Level::Note,
            Standing::Partial => Level::Warning,
            Standing::Outstanding => Level::Error,
        };
        let (step, answer) = (&criterion.step, wording::answer(&criterion.coverage));
        add(level, &format!("{} ({step}) — {answer}", criterion.statement));
        let (gaps, more) = wording::cut(&criterion.coverage.gaps, GAPS_SHOWN);
        for gap in gaps.iter().map(ToString::to_string).chain(more) {
            add(Level::Warning, &format!("{step} gap: {gap}"));
        }
    }
    notifications
}
