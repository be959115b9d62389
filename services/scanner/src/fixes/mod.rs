//! Checking the fixes that a model proposes, on copies of the tree that exist only in memory.
//!
//! Each fix is first judged alone (`edit`). Those that are left are applied and the tree is scanned
//! again (`trial`), in one pass for all that cannot bear on each other.

mod edit;
mod trial;

use std::collections::VecDeque;

use smith_finding::{Finding, Fix, Novelty};
use tonic::Status;

use self::edit::Edit;
use self::trial::{Candidate, TrialScan};
use crate::secrets::WaitFor;
use crate::workspace::Workspace;

const MAX_FIXES: usize = 20;
/// How often the tree is scanned with fixes applied. It is scanned once more without.
const MAX_PASSES: usize = 8;

/// Why a fix is not offered. The messages read on from a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("with masked text")]
    Masked,
    #[error("not fitting the file")]
    Misfit,
    #[error("that the scanner cannot check")]
    Uncheckable,
    #[error("not parsing")]
    Unparsable,
    #[error("leaving the finding")]
    StillFound,
    #[error("adding a finding or a gap")]
    Harmful,
    #[error("past the limit")]
    PastTheLimit,
}

/// A checked fix, or why there is none.
pub(crate) type Ruling = Result<Fix, Refusal>;

impl Workspace {
    /// A ruling on the fix of each of `findings`, in order.
    pub(crate) fn check_fixes(&self, findings: &[Finding]) -> Result<Vec<Ruling>, Status> {
        let mut rulings = vec![Err(Refusal::PastTheLimit); findings.len()];
        let masker = self.masker(WaitFor::All);
        let mut edits = Vec::new();
        for index in most_wanted_first(findings) {
            match Edit::of(&findings[index], self.tree(), &masker) {
                Ok(edit) => edits.push((index, edit)),
                Err(refusal) => rulings[index] = Err(refusal),
            }
            if edits.len() == MAX_FIXES {
                break;
            }
        }
        if edits.is_empty() {
            return Ok(rulings);
        }

        let before = TrialScan::of(self, self.tree())?;
        let mut candidates = Vec::new();
        for (index, edit) in edits {
            match Candidate::new(index, edit, &findings[index], &before, self.tree()) {
                Ok(candidate) => candidates.push(candidate),
                Err(refusal) => rulings[index] = Err(refusal),
            }
        }
        let mut waiting = batches(&candidates);
        for _ in 0..MAX_PASSES {
            let Some(batch) = waiting.pop_front() else { break };
            let outcome = trial::run(self, &before, &batch)?;
            // With several fixes applied, it is not known which of them did the harm.
            if outcome.is_harmful() && batch.len() > 1 {
                waiting.extend(outcome.narrow(batch));
                continue;
            }
            for candidate in batch {
                rulings[candidate.index] = outcome.ruling(candidate);
            }
        }
        Ok(rulings)
    }
}

/// The positions of `findings`: the new ones first, and the worst first among those.
fn most_wanted_first(findings: &[Finding]) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..findings.len());
    positions.sort_by(|&one, &other| findings[one].by_urgency(&findings[other]));
    // This sort is stable, so each group stays in that order.
    positions.sort_by_key(|&index| findings[index].novelty == Some(Novelty::Existing));
    positions
}

/// `candidates` in groups that can be tried together.
fn batches(candidates: &[Candidate]) -> VecDeque<Vec<&Candidate>> {
    let mut batches: VecDeque<Vec<&Candidate>> = VecDeque::new();
    for candidate in candidates {
        let with_room = batches
            .iter_mut()
            .find(|batch| batch.iter().all(|other| candidate.is_independent_of(other)));
        match with_room {
            Some(batch) => batch.push(candidate),
            None => batches.push_back(vec![candidate]),
        }
    }
    batches
}
