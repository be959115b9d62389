//! The default output: each finding as a compiler would show it, then totals and the account.

use anstyle::Style;
use smith_finding::{Downgrade, Finding, Origin, Standing, Verdict, counted};
use unicode_width::UnicodeWidthStr;

use super::gate;
use crate::markup::gutter_width;
use crate::markup::terminal::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Screen, YELLOW, colour};
use crate::notice::{Level, Mark, Notice, notices};
use crate::report::{Report, Triage};
use crate::wording::{self, ACCOUNT_HEADING, cut};

const INDENT: &str = "       ";
const GAPS_SHOWN: usize = 5;
const ADVISORIES_SHOWN: usize = 5;
/// With a baseline the reader came for what is new, so the backlog gets a few lines.
const EXISTING_SHOWN: usize = 20;

pub(super) const HOW_TO_DISMISS: &str =
    "To dismiss one: agent-smith dismiss FINGERPRINT --reason TEXT";

pub(super) fn render(report: &Report) -> String {
    match &report.scan.gate {
        None => whole(report),
        // A scan that failed has no verdict to give, and its reader needs the account.
        Some(_) if report.is_verbose || report.failed() => whole(report),
        Some(gate) if gate.failures == 0 => gate::passed(report, gate),
        Some(_) => gate::tripped(report),
    }
}

fn whole(report: &Report) -> String {
    let mut screen = Screen::default();
    // The banners close the output, where the eye lands, and also open it if findings come between.
    if !report.findings.is_empty() {
        banners_beside_account(&mut screen, report);
    }
    new_findings(&mut screen, report);
    let (_, existing) = report.new_and_existing();
    backlog(&mut screen, &existing);
    totals(&mut screen, report);
    if !report.findings.is_empty() {
        screen.line(&[(DIM, HOW_TO_DISMISS)]);
    }
    account(&mut screen, report);
    banners_beside_account(&mut screen, report);
    screen.finish()
}

/// Each finding that the baseline lacks, in full.
pub(super) fn new_findings(screen: &mut Screen, report: &Report) {
    let (new, _) = report.new_and_existing();
    for finding in new {
        screen.gap();
        heading(screen, finding);
        body(screen, finding);
        footnote(screen, finding, &report.scan.triage);
    }
}

pub(super) fn totals(screen: &mut Screen, report: &Report) {
    screen.gap();
    let total = format!("Found {}", counted(report.findings.len(), "issue"));
    screen.line(&[(BOLD, &total), (PLAIN, &format!(" ({})", wording::severities(report)))]);
    for tally in wording::tallies(report) {
        screen.line(&[(PLAIN, &tally)]);
    }
    if !report.usage.is_empty() {
        screen.line(&[(PLAIN, &wording::cost(report))]);
    }
}

/// The notices, one to a line.
pub(super) fn banners(screen: &mut Screen, report: &Report) {
    screen.gap();
    for notice in notices(report) {
        banner(screen, &notice);
    }
}

/// The same, but a failure names the criteria without their notes, which the account gives.
fn banners_beside_account(screen: &mut Screen, report: &Report) {
    screen.gap();
    for mut notice in notices(report) {
        if notice.mark == Mark::ScanFailed {
            for criterion in &report.account {
                notice.text = notice.text.replace(&format!(" ({})", criterion.coverage.note), "");
            }
        }
        banner(screen, &notice);
    }
}

pub(super) fn banner(screen: &mut Screen, notice: &Notice) {
    let style = match notice.level {
        Level::Error => RED.bold(),
        Level::Warning => YELLOW,
    };
    screen.line(&[(style, &notice.to_string())]);
}

/// Each criterion with its answer and first gaps.
pub(super) fn account(screen: &mut Screen, report: &Report) {
    screen.gap();
    screen.line(&[(BOLD, ACCOUNT_HEADING)]);
    for criterion in &report.account {
        let (symbol, style, note_style) = match criterion.coverage.standing {
            Standing::Satisfied => ("  ✓ ", GREEN, DIM),
            Standing::Skipped => ("  - ", DIM, DIM),
            Standing::Partial => ("  ! ", YELLOW, YELLOW),
            Standing::Outstanding => ("  ✗ ", RED.bold(), RED),
        };
        screen.line(&[(style, symbol), (PLAIN, &criterion.statement)]);
        let answer = match criterion.coverage.standing {
            Standing::Outstanding => format!("not done: {}", criterion.coverage.note),
            _ => wording::answer(&criterion.coverage),
        };
        screen.line(&[(PLAIN, "    "), (note_style, &answer)]);
        for line in wording::languages(&criterion.coverage) {
            screen.line(&[(PLAIN, "    "), (DIM, &line)]);
        }
        let mut gaps: Vec<_> = criterion.coverage.gaps.iter().map(ToString::to_string).collect();
        // The note of a step that failed quotes the gap that made it fail.
        gaps.retain(|gap| !answer.contains(gap));
        let (gaps, more) = cut(&gaps, GAPS_SHOWN);
        let more = more.map(|more| format!("{more}, listed in result.md"));
        for gap in gaps.iter().cloned().chain(more) {
            screen.line(&[(PLAIN, "    · "), (PLAIN, &gap)]);
        }
    }
}

fn backlog(screen: &mut Screen, existing: &[&Finding]) {
    if existing.is_empty() {
        return;
    }
    screen.gap();
    screen.line(&[(BOLD, "Already in the baseline")]);
    let (shown, more) = cut(existing, EXISTING_SHOWN);
    for finding in shown {
        heading(screen, finding);
    }
    if let Some(more) = more {
        screen.line(&[(DIM, &format!("{more}, listed in result.md"))]);
    }
}

pub(super) fn heading(screen: &mut Screen, finding: &Finding) {
    let place = finding.location.as_ref().map(|location| format!(" — {location}"));
    let commit = wording::commit(finding).map(|commit| format!(" ({commit})"));
    screen.line(&[
        (colour(finding.severity).bold(), &format!("[{}]", wording::label(finding.severity))),
        (BOLD, &format!(" {}", finding.title)),
        (PLAIN, &place.unwrap_or_default()),
        (PLAIN, &commit.unwrap_or_default()),
        (CYAN, &badges(finding)),
    ]);
}

/// ` [new, refuted]`, or nothing.
pub(super) fn badges(finding: &Finding) -> String {
    let badges = wording::badges(finding);
    if badges.is_empty() { String::new() } else { format!(" [{}]", badges.join(", ")) }
}

fn body(screen: &mut Screen, finding: &Finding) {
    if let Some(revocation) = finding.secret.as_ref().and_then(wording::revocation) {
        screen.line(&[(PLAIN, INDENT), (PLAIN, &revocation)]);
    }
    for line in wording::description(finding).lines().filter(|line| !line.trim().is_empty()) {
        screen.line(&[(PLAIN, INDENT), (PLAIN, line)]);
    }
    if let Some(package) = &finding.package {
        field(screen, "package", PLAIN, [wording::package(package)]);
        let (advisories, more) = cut(&package.advisories, ADVISORIES_SHOWN);
        field(screen, "known", PLAIN, advisories.iter().map(wording::advisory).chain(more));
    } else {
        // A lockfile's lines would only repeat the name and version.
        excerpt(screen, finding);
    }
    let mut steps = Vec::new();
    for (number, step) in (1..).zip(&finding.flow) {
        steps.push(format!("{number}. {} — {}", step.location, step.note));
    }
    field(screen, "flow", PLAIN, steps);
    // A scanner's details only repeat its flow or its advisories.
    if finding.origin == Origin::Master {
        let argument = finding.details.lines().filter(|line| !line.trim().is_empty());
        field(screen, "why", PLAIN, argument.map(str::to_owned));
    }
    field(screen, "fix", PLAIN, finding.suggestion.lines().map(str::to_owned));
    if let Some(fix) = finding.checked_fix() {
        let note = format!("{} — {}", fix.location(), wording::fix_check(fix));
        let mut lines = vec![note];
        lines.extend(fix.replacement.lines().map(str::to_owned));
        field(screen, "change", PLAIN, lines);
    }
    if finding.verdict != Verdict::NotExamined {
        field(screen, "verdict", PLAIN, [wording::verdict(&finding.verdict)]);
    }
    if let Some(Downgrade { quote, .. }) = finding.verdict.downgrade() {
        field(screen, "quote", DIM, quote.lines().map(str::to_owned));
    }
}

fn footnote(screen: &mut Screen, finding: &Finding, triage: &Triage) {
    let mut facts = vec![wording::rule(finding), wording::evidence(finding.evidence_mode).into()];
    // With no agent nothing is examined, and the banner has said so.
    if finding.verdict == Verdict::NotExamined && *triage != Triage::NotTriaged {
        facts.push(wording::verdict(&finding.verdict));
    }
    facts.push(format!("fingerprint {}", finding.fingerprint));
    screen.line(&[(PLAIN, INDENT), (DIM, &facts.join(" · "))]);
}

/// `name: first`, with any further lines aligned under the first.
fn field(screen: &mut Screen, name: &str, style: Style, lines: impl IntoIterator<Item = String>) {
    let mut label = format!("{name}: ");
    for line in lines {
        screen.line(&[(PLAIN, INDENT), (CYAN, &label), (style, &line)]);
        label = " ".repeat(label.len());
    }
}

fn excerpt(screen: &mut Screen, finding: &Finding) {
    let lines = finding.source_lines();
    let width = gutter_width(&lines).max(INDENT.len() - 1);
    let accent = colour(finding.severity).bold();
    for line in lines {
        let style = if line.cited { PLAIN } else { DIM };
        screen.line(&[
            (style, &format!("{:>width$}", line.number)),
            (DIM, " │ "),
            (style, &line.before),
            (accent, &line.marked),
            (style, &line.after),
        ]);
        if !line.marked.is_empty() {
            screen.line(&[
                (DIM, &format!("{:width$} │ ", "")),
                (PLAIN, &" ".repeat(line.before.width())),
                (accent, &"^".repeat(line.marked.width())),
            ]);
        }
    }
}
