//! What one run of a check gives.

use smith_finding::{Coverage, Finding, Gap, GapKind, Standing};

/// What a check found, and how much it looked at.
#[derive(Clone)]
pub(crate) struct CheckResult {
    pub(crate) findings: Vec<Finding>,
    pub(crate) coverage: Coverage,
}

impl CheckResult {
    pub(crate) fn without_findings(coverage: Coverage) -> Self {
        Self { findings: Vec::new(), coverage }
    }

    /// Adds `gaps` that the engine could not know of, such as a submodule that is not checked out.
    pub(crate) fn with_gaps(mut self, gaps: &[Gap]) -> Self {
        if !gaps.is_empty() {
            self.coverage.standing = self.coverage.standing.max(Standing::Partial);
            self.coverage.gaps.extend_from_slice(gaps);
        }
        self
    }

    /// The gaps that are files which should have been analysed.
    pub(crate) fn file_gaps(&self) -> impl Iterator<Item = &Gap> {
        self.coverage.gaps.iter().filter(|gap| gap.kind != GapKind::Limit)
    }

    /// Whether it has anything that a branch could be to blame for.
    pub(crate) fn may_have_news(&self) -> bool {
        !self.findings.is_empty() || self.file_gaps().next().is_some()
    }
}
