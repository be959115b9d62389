//! The part of the pattern check that reads infrastructure and pipelines by their structure.

use smith_finding::Finding;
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
        self.cite(tree, &mut scan.findings);
        matched.findings.extend(scan.findings);
        matched.findings.sort_by(Finding::by_place);
        matched.coverage = matched.coverage.clone().and(coverage);
    }
}
