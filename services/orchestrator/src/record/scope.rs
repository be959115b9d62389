//! What a run looked for. Only that can be called fixed when the run does not find it.
//!
//! It is decided by check and path, never by fingerprint, since a record outlives a change to those.

use std::collections::{BTreeSet, HashSet};

use smith_finding::Check;
use smith_proto::{Finding, FindingState, Origin};

use super::Tracked;
use crate::RunId;

/// What a run looked for.
pub(crate) enum Scope {
    /// It is this earlier run with today's advisories.
    CopyOf(RunId),
    Scan(Box<Search>),
}

/// What a scan of the default branch looked for.
#[derive(Default)]
pub(crate) struct Search {
    /// The checks that would have found again what is still there.
    pub(crate) checks: BTreeSet<Check>,
    /// The rules that custom ones had replaced.
    pub(crate) missing_rules: HashSet<String>,
    /// Whether a model reviewed all the source.
    pub(crate) is_reviewed: bool,
    /// The paths that were not excluded.
    pub(crate) included: HashSet<String>,
    /// The paths that the scanned files had in another state than the commit has.
    pub(crate) differing: HashSet<String>,
    /// What each check named as a gap.
    pub(crate) gaps: HashSet<(Check, String)>,
    /// Whether it was asked to look at everything.
    pub(crate) is_full: bool,
    /// Whether it did look at all that it was asked to.
    pub(crate) is_satisfied: bool,
}

impl Scope {
    /// A run that can add findings, but shows none to be gone.
    pub(crate) fn nothing() -> Self {
        Self::Scan(Box::default())
    }

    /// Whether the run would have seen `old` again, had it not been fixed.
    pub(super) fn looked_for(&self, old: &Tracked) -> bool {
        match self {
            // A copy holds only what the original delivered.
            Self::CopyOf(original) => {
                old.life.run_id == original.as_str() && old.life.state() == FindingState::Open
            }
            Self::Scan(search) => search.looked_for(&old.finding),
        }
    }

    /// Whether `finding` is on the branch, and not in work that is yet to be committed.
    pub(super) fn is_about_the_commit(&self, finding: &Finding) -> bool {
        match self {
            Self::CopyOf(_) => true,
            Self::Scan(search) => search.is_about_the_commit(finding),
        }
    }

    /// Whether the run listed the repository's packages.
    pub(crate) fn has_audited(&self) -> bool {
        matches!(self, Self::Scan(search) if search.checks.contains(&Check::Dependencies))
    }

    /// Whether every check has looked at everything after this run, given whether that was so before.
    pub(crate) fn leaves_record_whole(&self, was_whole: bool) -> bool {
        match self {
            Self::CopyOf(_) => was_whole,
            Self::Scan(search) => {
                let is_full = search.is_full && search.differing.is_empty();
                search.is_satisfied && (is_full || was_whole)
            }
        }
    }
}

impl Search {
    /// Whether the scan would have delivered `old` again, had it not been fixed or dismissed.
    pub(crate) fn looked_for(&self, old: &Finding) -> bool {
        let checks = checks_behind(old);
        let was_seen = |path| checks.iter().all(|&check| self.has_read(check, path));
        (self.is_reviewed || old.origin() != Origin::Master)
            && checks.iter().all(|check| self.checks.contains(check))
            && !self.missing_rules.contains(&old.rule)
            && paths_of(old).all(was_seen)
            && self.is_about_the_commit(old)
    }

    /// Whether `path` was neither excluded nor a gap of `check`.
    pub(super) fn has_read(&self, check: Check, path: &str) -> bool {
        self.included.contains(path) && !self.gaps.contains(&(check, path.to_owned()))
    }

    /// Whether work that is not committed has no part in `finding`.
    fn is_about_the_commit(&self, finding: &Finding) -> bool {
        finding.origin() == Origin::History
            || !paths_of(finding).any(|path| self.differing.contains(path))
    }
}

/// The checks that must all run to show that `finding` is gone.
pub(super) fn checks_behind(finding: &Finding) -> &'static [Check] {
    match (finding.origin(), &finding.secret) {
        (Origin::History, _) => &[Check::History],
        (Origin::Dependency, _) => &[Check::Dependencies],
        (Origin::Flow, _) => &[Check::Flows],
        // Taking a committed secret out of its file leaves it in history.
        (_, Some(secret)) if secret.commit.is_some() => &[Check::Secrets, Check::History],
        // A model's finding may stand for one of any check of the tree.
        (Origin::Master, _) => &[Check::Secrets, Check::Patterns, Check::Flows],
        (_, Some(_)) => &[Check::Secrets],
        (_, None) => &[Check::Patterns],
    }
}

/// The files that `finding` cites.
pub(crate) fn paths_of(finding: &Finding) -> impl Iterator<Item = &str> {
    let steps = finding.flow.iter().flat_map(|step| &step.location);
    let others = finding.package.iter().flat_map(|package| &package.also_in);
    let others = others.flat_map(|place| &place.location);
    finding.location.iter().chain(steps).chain(others).map(|location| location.path.as_str())
}
