//! Making sure that secrets are found before anything that could show them is masked.

use std::collections::HashMap;

use smith_finding::{Check, Finding, Region, RepoPath};
use smith_git::Depth;
use smith_matching::FoundSecret;
use tonic::Status;

use crate::check_result::CheckResult;
use crate::masking::Masker;
use crate::secrets::WaitFor;
use crate::workspace::{Side, Workspace};

impl Workspace {
    /// [`Self::scan_tree`], unless masking has already needed that very search.
    pub(crate) fn tree_result(&self, side: Side, checks: &[Check]) -> Result<CheckResult, Status> {
        if side == Side::Head && checks == self.secrets.tree_checks() {
            return self.secrets.tree.take(|| self.scan_tree(side, checks));
        }
        self.scan_tree(side, checks)
    }

    /// [`Self::scan_history`], unless masking has already needed that very search.
    pub(crate) fn history_result(&self, side: Side, depth: Depth) -> Result<CheckResult, Status> {
        if side == Side::Head && depth == self.secrets.depth {
            return self.secrets.history.take(|| self.scan_history(side, depth));
        }
        self.scan_history(side, depth)
    }

    /// Has the values of `secrets` masked from now on.
    pub(crate) fn learn_secrets(&self, secrets: &[FoundSecret]) {
        if secrets.is_empty() {
            return;
        }
        self.secrets.learn(|known| {
            for secret in secrets {
                known.add(secret);
            }
        });
    }

    /// A flow or a model can report a credential without saying which value it is. Every literal on
    /// the lines of such a finding is masked from now on.
    pub(crate) fn learn_literals(&self, findings: &[Finding]) {
        let mut by_file: HashMap<&RepoPath, Vec<&Region>> = HashMap::new();
        for finding in findings {
            if finding.secret.is_some() || !finding.is_about_a_credential() {
                continue;
            }
            let steps = finding.flow.iter().map(|step| &step.location);
            for location in finding.location.iter().chain(steps) {
                by_file.entry(&location.path).or_default().extend(&location.region);
            }
        }
        for (path, regions) in by_file {
            // What cannot be read cannot be shown either.
            let Ok(text) = self.tree().read_text(path) else { continue };
            self.secrets.learn(|known| known.add_literals(path, &text, &regions));
        }
    }

    /// What masks an answer, once the `searches` have ended. It may run them, so it must not be
    /// called from one of rayon's threads, which they need.
    pub(crate) fn masker(&self, searches: WaitFor) -> Masker<'_> {
        if searches > WaitFor::Nothing {
            self.finish_searches(searches == WaitFor::All || self.secrets.is_reviewed);
        }
        Masker::new(self.rules(), self.tree(), self.secrets.masks())
    }

    /// A search that fails has its own step to say so.
    fn finish_searches(&self, also_unplanned: bool) {
        let plan = &self.secrets;
        let tree_checks = plan.tree_checks();
        if !tree_checks.is_empty() {
            plan.tree.finish(|| self.scan_tree(Side::Head, &tree_checks));
        }
        // History can take far longer than the rest, so only a review pays for it unasked.
        if plan.checks.contains(&Check::History) || plan.is_reviewed {
            plan.history.finish(|| self.scan_history(Side::Head, plan.depth));
        }
        // What history's findings show was committed, and so was searched along with them.
        let shows_the_tree = plan.is_reviewed || plan.checks != [Check::History];
        if also_unplanned && shows_the_tree && !plan.checks.contains(&Check::Secrets) {
            plan.unreported.get_or_init(|| drop(self.scan_tree(Side::Head, &[Check::Secrets])));
        }
    }
}
