//! Giving findings their fingerprints.
//!
//! A fingerprint is an identity, which says what a finding is about, and a place, which
//! [`assign_fingerprints`] adds. Only the identity depends on who raised the finding:
//!
//! | Raised by | Identity |
//! |---|---|
//! | A secret or pattern rule | The matching engine's. It assigns the place too. |
//! | An infrastructure rule | That engine's, which outlasts any change of layout. It assigns the place too. |
//! | The scan of history | The secret's. One that the tree still holds then takes the fingerprint of its copy there. |
//! | The dependency audit | The package's name and version |
//! | A flow, or the master | The code that it cites, hashed here |
//!
//! Dismissals and snapshots store fingerprints, so nothing here may change its result.

use std::collections::HashMap;

use smith_finding::{Anchor, Finding, Identity, Location, Origin, assign_fingerprints};
use smith_matching::{FoundSecret, Quote, Site};

/// The code at the places that some findings cite.
pub(crate) struct CitedCode {
    /// The masked lines at each finding's location.
    pub(crate) quotes: HashMap<Location, Quote>,
    /// The statement and function at each of [`places_to_read`].
    pub(crate) sites: HashMap<Location, Site>,
}

/// The places whose code [`assign`] needs for `finding`.
pub(crate) fn places_to_read(finding: &Finding) -> impl Iterator<Item = &Location> {
    let places = match finding.origin {
        Origin::Flow | Origin::Master => [source_of(finding), sink_of(finding)],
        Origin::Pattern => [finding.location.as_ref(), None],
        Origin::Dependency | Origin::History => [None, None],
    };
    places.into_iter().flatten()
}

/// Completes the fingerprints of findings that no regular expression matched. So a finding whose
/// origin is a pattern is one in infrastructure here.
pub(crate) fn assign(findings: &mut [Finding], code: &CitedCode) {
    let (infrastructure, mut others): (Vec<_>, Vec<_>) =
        findings.iter_mut().partition(|finding| finding.origin == Origin::Pattern);
    for finding in &mut others {
        if matches!(finding.origin, Origin::Flow | Origin::Master) {
            identify_by_code(finding, code);
        }
    }
    assign_fingerprints(&mut others);
    add_text_anchors(infrastructure, code);
}

/// Completes the fingerprints of the secrets that were found in history.
pub(crate) fn assign_in_history(secrets: &mut [FoundSecret]) {
    let mut findings: Vec<_> = secrets.iter_mut().map(|secret| &mut secret.finding).collect();
    assign_fingerprints(&mut findings);
}

/// Release 0.2.0 found infrastructure's flaws by their text, with no flow, and its dismissals and
/// snapshots know them by the fingerprints that this gave. Each finding's anchor records that one.
fn add_text_anchors(findings: Vec<&mut Finding>, code: &CitedCode) {
    let mut by_text = Vec::new();
    for finding in &findings {
        let mut copy = Finding { flow: Vec::new(), ..Finding::clone(finding) };
        identify_by_code(&mut copy, code);
        by_text.push(copy);
    }
    // It sorts what it is given, so it gets references and the copies stay in order.
    assign_fingerprints(&mut Vec::from_iter(&mut by_text));
    for (finding, old) in findings.into_iter().zip(by_text) {
        finding.anchor.line = old.anchor.line;
        finding.anchor.text_identity = Some(old.fingerprint.identity);
        finding.anchor.text_place =
            Some(Anchor::text_place_of(old.fingerprint, old.anchor.neighbours));
    }
}

/// Gives `finding` its identity and anchor, from the code at its ends.
fn identify_by_code(finding: &mut Finding, code: &CitedCode) {
    // A model words a finding afresh each time, so only its category joins the cited code.
    let issue = match finding.origin {
        Origin::Master => format!("review {}", finding.category),
        _ => finding.rule.to_string(),
    };
    let by_line = match finding.location.as_ref().and_then(|location| code.quotes.get(location)) {
        Some(quote) => Identity::of_line(&issue, &quote.line),
        None => {
            // With no place at all, only the title tells one problem from another.
            let subject = finding.path().map_or(&*finding.title, |path| path.file_name());
            let weakness = finding.cwe.map(|cwe| cwe.to_string()).unwrap_or_default();
            Identity::of(&[&issue, &weakness, subject])
        }
    };
    let source = source_of(finding).and_then(|location| code.sites.get(location));
    let sink = sink_of(finding).and_then(|location| code.sites.get(location));
    let (identity, anchor) = Site::identify(&issue, by_line, source, sink);
    finding.fingerprint = identity.into();
    finding.anchor = anchor;
}

fn source_of(finding: &Finding) -> Option<&Location> {
    finding.flow.first().map(|step| &step.location)
}

/// A flow may be reported at a caller of its sink, and that depends on how many callers there are.
fn sink_of(finding: &Finding) -> Option<&Location> {
    let Some(sink) = finding.flow.last().map(|step| &step.location) else {
        return finding.location.as_ref();
    };
    match &finding.location {
        // At the sink itself, the finding's own location may be the more exact of the two.
        Some(own) if own.path == sink.path && own.start_line() == sink.start_line() => Some(own),
        _ => Some(sink),
    }
}
