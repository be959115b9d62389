//! Which findings are new since the merge base.
//!
//! A finding is existing if one of the base's findings accounts for it, and each of those accounts
//! for one only. `pairing` finds that counterpart. Packages go by their advisories instead.

mod advisories;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use smith_finding::{Finding, Novelty, Origin, RepoPath};

/// How a finding's place relates to the merge base.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// Its cited lines were added or changed since.
    pub(crate) changed: bool,
    /// Only layout and comments changed around it, if anything did.
    pub(crate) same_code: bool,
    /// It is in a handler whose guard was removed or replaced.
    pub(crate) lost_guard: bool,
    /// It is in code that the change can affect, such as a caller of a changed function.
    pub(crate) within_reach: bool,
    /// The number that its first line had, unless that line was added or changed.
    pub(crate) base_line: Option<u32>,
    /// Its file had the same ignore comment already.
    pub(crate) ignored_in_base: bool,
    /// It is in a submodule that has not moved, whose files the base's scan does not have.
    pub(crate) in_kept_submodule: bool,
}

/// A finding of the merge base.
#[derive(Clone, Debug)]
pub(crate) struct BaseFinding {
    pub(crate) finding: Finding,
    /// Its function is no longer in its file, or it was in none. So it may have moved.
    pub(crate) vacated: bool,
    pub(crate) dismissed: bool,
}

/// What the scanner says of a branch and a list of its findings.
#[derive(Debug, Default)]
pub(crate) struct Comparison {
    /// One for each finding.
    pub(crate) places: Vec<Place>,
    /// The earlier path of each renamed file, by its path today.
    pub(crate) renames: HashMap<RepoPath, RepoPath>,
    /// What was found in the base.
    pub(crate) base: Vec<BaseFinding>,
}

impl Comparison {
    /// Where the base has the file that is now at `path`, if it has it at all.
    pub(crate) fn base_path<'a>(&'a self, path: &'a RepoPath) -> &'a RepoPath {
        self.renames.get(path).unwrap_or(path)
    }
}

/// Marks the scanners' `findings` as new or existing. Returns the ignore comments that are not obeyed.
pub(crate) fn mark_against_scan(findings: &mut [Finding], comparison: &Comparison) -> Vec<String> {
    let counterparts = pairing::counterparts(findings, comparison);
    let known_advisories = advisories::BaseAdvisories::of(&comparison.base);
    let flow_lines = flows_by_line(&comparison.base);
    let mut not_obeyed = Vec::new();
    for ((finding, place), earlier) in findings.iter_mut().zip(&comparison.places).zip(counterparts)
    {
        let is_existing = if place.in_kept_submodule {
            true
        } else if finding.package.is_some() {
            known_advisories.mark(finding)
        } else {
            earlier.is_some() || was_there_unreported(finding, place, comparison, &flow_lines)
        };
        finding.novelty = Some(if is_existing { Novelty::Existing } else { Novelty::New });
        not_obeyed.extend(revoke_ignore(finding, place, earlier));
    }
    not_obeyed
}

/// What a model's findings are held against. It does not report the same things each time, so its
/// findings cannot simply be compared as a scanner's are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReviewBasis {
    /// The whole repository was reviewed. A finding is new if the code that it is about changed.
    Code,
    /// The same, but the comparison holds a whole review of the base, and the branch changes code. A
    /// finding that the base's review lacks may be the doing of a change anywhere.
    StoredReview,
    /// Only the change was reviewed, by a model that was asked what it causes. Where the model does
    /// not say whether it caused a finding, that is new if the change can reach it.
    Change,
}

/// Marks the master's `findings`. Returns the ignore comments that are not obeyed.
pub(crate) fn mark_review(
    findings: &mut [Finding],
    comparison: &Comparison,
    basis: ReviewBasis,
) -> Vec<String> {
    let counterparts = pairing::counterparts(findings, comparison);
    let mut not_obeyed = Vec::new();
    for ((finding, place), earlier) in findings.iter_mut().zip(&comparison.places).zip(counterparts)
    {
        let was_there = match (basis, finding.novelty) {
            (ReviewBasis::Code, _) => place.same_code,
            (ReviewBasis::StoredReview, _) => earlier.is_some(),
            (ReviewBasis::Change, Some(stated)) => stated == Novelty::Existing,
            (ReviewBasis::Change, None) => {
                earlier.is_some() || (place.same_code && !place.within_reach)
            }
        };
        let is_existing = place.in_kept_submodule || (was_there && !place.lost_guard);
        finding.novelty = Some(if is_existing { Novelty::Existing } else { Novelty::New });
        not_obeyed.extend(revoke_ignore(finding, place, earlier));
    }
    not_obeyed
}

/// The base's flows, under each line that they pass through.
type FlowsByLine<'a> = HashMap<(&'a RepoPath, u32), Vec<&'a Finding>>;

fn flows_by_line(base: &[BaseFinding]) -> FlowsByLine<'_> {
    let mut by_line = FlowsByLine::new();
    let flows = base.iter().map(|old| &old.finding).filter(|old| old.origin == Origin::Flow);
    for flow in flows {
        for location in flow.flow.iter().map(|step| &step.location).chain(&flow.location) {
            let Some(region) = &location.region else { continue };
            for line in region.start_line..=region.end_line {
                by_line.entry((&location.path, line)).or_default().push(flow);
            }
        }
    }
    by_line
}

/// Whether a pattern's hit is on code that the base had, although the base's scan does not list it.
fn was_there_unreported(
    finding: &Finding,
    place: &Place,
    comparison: &Comparison,
    flow_lines: &FlowsByLine<'_>,
) -> bool {
    if finding.origin != Origin::Pattern || finding.secret.is_some() {
        return false;
    }
    let Some(line) = place.base_line else {
        // Patterns match one line at a time, so a formatter can make old code match.
        return place.same_code;
    };
    // A flow stands in for the hits on its lines, which come to light when its route is removed.
    let Some(path) = finding.path() else { return false };
    let Some(flows) = flow_lines.get(&(comparison.base_path(path), line)) else { return false };
    flows.iter().any(|flow| stands_in_for(flow, finding))
}

fn stands_in_for(flow: &Finding, hit: &Finding) -> bool {
    let (Some(flows_weakness), Some(hits_weakness)) = (flow.cwe, hit.cwe) else { return false };
    flow.severity >= hit.severity && flows_weakness.is_related_to(hits_weakness)
}

/// An ignore comment excuses only the finding that it already excused in the base. Takes back any
/// other, and describes it.
fn revoke_ignore(
    finding: &mut Finding,
    place: &Place,
    earlier: Option<&Finding>,
) -> Option<String> {
    let was_ignored = match earlier {
        Some(earlier) if earlier.inline_ignore.is_some() => true,
        // History shows a secret's line as it was first committed, before any comment was added.
        Some(earlier) if earlier.origin != Origin::History => false,
        _ => place.ignored_in_base,
    };
    let is_new = finding.novelty == Some(Novelty::New);
    if was_ignored && !is_new {
        return None;
    }
    let reason = finding.inline_ignore.take()?.reason;
    let what = if is_new && place.ignored_in_base { "a new finding under " } else { "" };
    Some(format!("{what}the ignore comment at {}: {reason}", finding.location.as_ref()?))
}
