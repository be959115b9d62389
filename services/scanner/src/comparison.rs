//! What a workspace can say of its branch's change.

use smith_finding::{Finding, Origin, RepoPath};
use smith_proto::{self as proto, CompareWithBaseResponse, to_wire};
use tonic::Status;

use crate::change::{Change, CodeMaps, Edits, RenamedFiles};
use crate::secrets::WaitFor;
use crate::workspace::{Side, Workspace};

impl Workspace {
    /// Compares `findings`, and the files at `paths`, with the merge base, whose own findings are
    /// `base_findings`. All paths are the real ones, in the answer too.
    pub(crate) fn compare_with_base(
        &self,
        findings: &[Finding],
        base_findings: &[Finding],
        paths: &[RepoPath],
    ) -> Result<CompareWithBaseResponse, Status> {
        let change = self.change()?;
        // A scanner's findings are compared with those of the base, which takes no code map.
        let is_review = findings.iter().any(|finding| finding.origin == Origin::Master);
        let edits = if is_review { self.edits()? } else { &Edits::default() };
        let base_files = self.files_of(Side::Base)?;
        let unreadable =
            change.baseline.unreadable(change.repository, base_files, &self.excludes)?;
        Ok(CompareWithBaseResponse {
            comparisons: change.compare(findings, edits),
            renames: change.renamed.listed(),
            vacated: change.vacated(base_findings),
            paths_changed: change.touches_each(paths),
            unreadable: to_wire(unreadable),
            changes_code: edits.file_count() > 0,
        })
    }

    /// The change, masked for the model that reviews it.
    pub(crate) fn describe_change(&self) -> Result<proto::Change, Status> {
        let edits = self.edits()?;
        // If there is any edit to describe, finding it has built the code map.
        Ok(edits.describe(&self.masker(WaitFor::All), self.tree(), self.code_map.get()))
    }

    pub(crate) fn edits(&self) -> Result<&Edits, Status> {
        let change = self.change()?;
        Ok(self.edits.get_or_init(|| {
            Edits::of(&change, || CodeMaps {
                head: self.code_map(),
                base: self.map_code_of(change.base),
            })
        }))
    }

    fn change(&self) -> Result<Change<'_>, Status> {
        let (baseline, repository) = self.baseline()?;
        let base = &*self.files_of(Side::Base)?.tree;
        let head = self.tree();
        let renamed = self.renamed.get_or_init(|| RenamedFiles::between(base, head));
        Ok(Change { baseline, repository, rules: self.rules(), base, head, renamed })
    }
}
