//! The part of the pattern check that reads infrastructure and pipelines by their structure.

use smith_finding::{Anchor, Finding};
use smith_infrastructure::{Rule, scan_infrastructure};
use smith_matching::{RuleSet, TreeScan};
use smith_source::Tree;

use crate::workspace::Workspace;

/// The rules for infrastructure that the custom rules among `patterns` have not replaced.
pub(crate) fn rules_in_force(patterns: &RuleSet) -> impl Iterator<Item = &'static Rule> {
    smith_infrastructure::rules().iter().filter(|rule| !patterns.replaces(&rule.id))
}

impl Workspace {
    /// Adds the findings in the infrastructure files of `tree` to those of the regular expressions.
    pub(crate) fn add_infrastructure(&self, tree: &Tree, matched: &mut TreeScan) {
        let mut scan = scan_infrastructure(tree, &self.interrupt);
        let Some(coverage) = scan.coverage.take() else { return };
        let rules = self.rules();
        matched.findings.retain(|hit| !scan.supersedes(hit) || rules.replaces(&hit.rule));
        scan.findings.retain(|finding| !rules.replaces(&finding.rule));
        self.cite_keeping_fingerprints(tree, &mut scan.findings);
        matched.findings.extend(scan.findings);
        matched.findings.sort_by(Finding::by_place);
        matched.coverage = matched.coverage.clone().and(coverage);
    }

    /// The engine's fingerprints outlast any change of layout, so they stay. The ones that `cite`
    /// makes from the text are those of release 0.2.0, by which its dismissals and snapshots know a finding.
    fn cite_keeping_fingerprints(&self, tree: &Tree, findings: &mut [Finding]) {
        let mut own = Vec::new();
        for finding in findings.iter_mut() {
            own.push((finding.fingerprint, finding.anchor, std::mem::take(&mut finding.flow)));
        }
        self.cite(tree, findings);
        for (finding, (fingerprint, anchor, flow)) in findings.iter_mut().zip(own) {
            finding.anchor = Anchor {
                line: finding.anchor.line,
                text_identity: Some(finding.fingerprint.identity),
                text_place: Some(Anchor::text_place_of(
                    finding.fingerprint,
                    finding.anchor.neighbours,
                )),
                ..anchor
            };
            finding.fingerprint = fingerprint;
            finding.flow = flow;
        }
        self.cite_steps(tree, findings);
    }
}
