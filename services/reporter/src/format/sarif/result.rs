//! A finding as a result.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use smith_finding::{Finding, Fix, FlowStep, Novelty, Origin, Verdict, truncated};

use super::rule;
use super::schema::{
    ArtifactChange, ArtifactContent, ArtifactLocation, CodeFlow, Location, Message,
    PartialFingerprints, PhysicalLocation, Region, Replacement, ResultProperties, Rule, SarifFix,
    SarifResult, ThreadFlow, ThreadFlowLocation,
};
use crate::wording;

/// All but RFC 3986's unreserved characters and the separator.
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// Keeps one long part from pushing the others out of the message.
const PART_LIMIT: usize = 500;

/// `finding` as a result of one of `rules`, which are sorted by id.
pub(super) fn describe<'a>(finding: &'a Finding, rules: &[Rule]) -> SarifResult<'a> {
    let rule_id = rule::id(finding);
    SarifResult {
        rule_index: rules.partition_point(|rule| rule.id < rule_id),
        rule_id,
        level: finding.severity.into(),
        message: message(finding),
        locations: [location(finding.location.as_ref())],
        code_flows: code_flow(&finding.flow).into_iter().collect(),
        fixes: finding.checked_fix().map(fix).into_iter().collect(),
        partial_fingerprints: partial_fingerprints(finding),
        baseline_state: finding.novelty.map(|novelty| match novelty {
            Novelty::New => "new",
            Novelty::Existing => "unchanged",
        }),
        properties: properties(finding),
    }
}

fn partial_fingerprints(finding: &Finding) -> PartialFingerprints {
    let own = finding.fingerprint;
    let is_checked_out = finding.location.is_some() && finding.origin != Origin::History;
    let line_hash = format!("{}:{}", String::from(own.identity), own.occurrence);
    PartialFingerprints { own, primary_location_line_hash: (!is_checked_out).then_some(line_hash) }
}

fn message(finding: &Finding) -> Message {
    let mut title = match finding.title.trim() {
        "" => finding.rule.to_string(),
        title => title.to_owned(),
    };
    title.extend(wording::commit(finding).map(|commit| format!(" ({commit})")));

    let mut parts = vec![title];
    if finding.verdict != Verdict::NotExamined {
        parts.push(format!("Verdict: {}", wording::verdict(&finding.verdict)));
    }
    parts.push(wording::description(finding).to_owned());
    parts.extend(finding.secret.as_ref().and_then(wording::revocation));
    if let Some(package) = &finding.package {
        let ids: Vec<_> = rule::advisory_ids(finding).collect();
        parts.push(format!("{}: {}", wording::package(package), wording::listed(&ids, 10)));
    }
    if !finding.suggestion.is_empty() {
        parts.push(format!("Fix: {}", finding.suggestion));
    }
    parts.retain(|part| !part.is_empty());
    let parts: Vec<_> = parts.iter().map(|part| truncated(part, PART_LIMIT)).collect();
    Message::new(&parts.join("\n"))
}

/// Forges drop a result with no file or line, so those are put on line 1 and at the root.
fn location(location: Option<&smith_finding::Location>) -> Location {
    let path = location.map_or(".", |location| location.path.as_str());
    let region = location.and_then(|location| location.region.as_ref());
    let start_line = region.map_or(1, |region| region.start_line.max(1));
    let end_line = region.map_or(start_line, |region| region.end_line.max(start_line));
    // One impossible region would void the whole upload, so such columns are left out.
    let columns = region.and_then(|region| region.columns.as_ref()).filter(|columns| {
        let least_end = if end_line > start_line { 1 } else { columns.start };
        columns.start >= 1 && columns.end >= least_end
    });
    let physical_location = PhysicalLocation {
        artifact_location: ArtifactLocation { uri: utf8_percent_encode(path, ENCODED).to_string() },
        region: Region {
            start_line,
            end_line,
            start_column: columns.map(|columns| columns.start),
            end_column: columns.map(|columns| columns.end),
        },
    };
    Location { physical_location, message: None }
}

/// A region with no columns ends before its last line's end (3.30.2), as the replacement does.
fn fix(fix: &Fix) -> SarifFix<'_> {
    let PhysicalLocation { artifact_location, region } =
        location(Some(&fix.location())).physical_location;
    let inserted_content = ArtifactContent { text: &fix.replacement };
    let replacements = [Replacement { deleted_region: region, inserted_content }];
    SarifFix {
        description: Message::new(wording::fix_check(fix)),
        artifact_changes: [ArtifactChange { artifact_location, replacements }],
    }
}

fn code_flow(steps: &[FlowStep]) -> Option<CodeFlow> {
    if steps.is_empty() {
        return None;
    }
    let mut locations = Vec::new();
    for step in steps {
        let message = Some(Message::new(&step.note));
        let location = Location { message, ..location(Some(&step.location)) };
        locations.push(ThreadFlowLocation { location });
    }
    Some(CodeFlow { thread_flows: [ThreadFlow { locations }] })
}

fn properties(finding: &Finding) -> ResultProperties<'_> {
    let secret = finding.secret.as_ref();
    ResultProperties {
        severity: finding.severity,
        rule: &finding.rule,
        category: &finding.category,
        cwe: finding.cwe,
        fingerprint: finding.fingerprint,
        origin: finding.origin,
        evidence_mode: finding.evidence_mode,
        confidence: finding.confidence,
        concern: "security",
        refuted: finding.is_refuted(),
        verdict: wording::verdict_name(&finding.verdict),
        novelty: finding.novelty,
        detailed_message: &finding.details,
        suggestion: &finding.suggestion,
        commit: secret.and_then(|secret| secret.commit.as_ref()).map(|commit| &commit.id),
        provider: secret.and_then(|secret| secret.provider.as_deref()),
        revoke_url: secret.and_then(|secret| secret.revoke_url.as_deref()),
        advisories: rule::advisory_ids(finding).collect(),
    }
}
