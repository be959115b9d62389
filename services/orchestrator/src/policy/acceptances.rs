//! The advisories that policy takes out of findings which still stand.

use jiff::civil::Date;
use smith_finding::Finding;
use smith_policy::Policies;
use smith_proto::DismissedBy;

use super::dismissal::Dismissed;

/// One entry for each such advisory among the `scanned` findings. It has a copy of the finding with
/// that advisory alone, and the policy's reason.
pub(crate) fn of(scanned: &[Finding], policies: &Policies, today: Date) -> Vec<Dismissed> {
    let mut acceptances = Vec::new();
    for original in scanned.iter().filter(|finding| finding.package.is_some()) {
        let effect = policies.apply(&mut original.clone(), today);
        if effect.removal.is_some() {
            continue;
        }
        for (id, reason) in effect.accepted.into_iter().zip(effect.reasons) {
            let mut finding = original.clone();
            if let Some(package) = &mut finding.package {
                package.advisories.retain(|advisory| advisory.id == id);
            }
            acceptances.push(Dismissed { finding, by: DismissedBy::Policy, reason });
        }
    }
    acceptances
}
