//! What the policy in force does to the findings of one scan.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::Date;
use smith_finding::{Finding, Fingerprint, RuleId};
use smith_policy::{Effect, Policies};
use smith_proto::{DismissedBy, PolicyEffects};

use super::dismissal::Dismissed;

/// The findings that policy has touched, each with its rule.
#[derive(Debug, Default)]
pub(crate) struct Effects(HashMap<Fingerprint, (RuleId, Effect)>);

impl Effects {
    /// Applies `policies` to `findings`, and remembers what that did.
    pub(crate) fn apply(&mut self, policies: &Policies, findings: &mut [Finding], today: Date) {
        for finding in findings {
            let effect = policies.apply(finding, today);
            if effect != Effect::default() {
                self.0.insert(finding.fingerprint, (finding.rule.clone(), effect));
            }
        }
    }

    /// The `findings` that count, and those that policy removes.
    ///
    /// A model's finding that restates a fact has that fact's fingerprint, and so shares its fate:
    /// a model can neither bring back a rule that is off nor undo a severity.
    pub(crate) fn split(&self, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Dismissed>) {
        let (mut kept, mut removed) = (Vec::new(), Vec::new());
        for mut finding in findings {
            let effect = self.0.get(&finding.fingerprint).map(|(_, effect)| effect);
            if let Some(reason) = effect.and_then(|effect| effect.removal.clone()) {
                removed.push(Dismissed { finding, by: DismissedBy::Policy, reason });
                continue;
            }
            if let Some(severity) = effect.and_then(|effect| effect.severity) {
                finding.severity = severity;
            }
            kept.push(finding);
        }
        (kept, removed)
    }

    /// What reports say of it, given what [`Self::split`] made of the merged findings.
    pub(crate) fn summary(&self, kept: &[Finding], removed: &[Dismissed]) -> PolicyEffects {
        let effects = kept.iter().filter_map(|finding| self.0.get(&finding.fingerprint));
        let rerated = effects.filter(|(_, effect)| effect.is_rerated).count();
        let mut accepted = BTreeSet::new();
        let mut expired = BTreeSet::new();
        let mut overruled = BTreeSet::new();
        for (rule, effect) in self.0.values() {
            accepted.extend(effect.accepted.iter().cloned());
            expired.extend(effect.expired.iter().cloned());
            if effect.is_overruled {
                overruled.insert(rule.to_string());
            }
        }
        PolicyEffects {
            removed: removed.len() as u32,
            rerated: rerated as u32,
            accepted: Vec::from_iter(accepted),
            expired: Vec::from_iter(expired),
            overruled: Vec::from_iter(overruled),
        }
    }
}
