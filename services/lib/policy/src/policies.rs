//! A scan's layers of policy, and what they decide together.

use jiff::civil::Date;
use smith_config::{Config, Policy, PolicyError};
use smith_finding::{Finding, Severity};
use smith_proto::PolicyFile;

use crate::{Layer, Subject, advisories};

/// The layers of `config`, as they are sent and stored.
pub fn files_of(config: &Config) -> Vec<PolicyFile> {
    let layers = config.policies();
    layers
        .map(|(name, policy)| PolicyFile { name: name.to_owned(), text: policy.to_json() })
        .collect()
}

/// Layers of policy, the organisation's first. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Policies {
    /// In order.
    pub layers: Vec<Layer>,
}

/// What the rule settings come to for one finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    /// Why its rule is off, if it is.
    pub off: Option<String>,
    /// The severity that it is given.
    pub severity: Option<Severity>,
    /// How many layers have a say: those up to the first that locks it.
    heard: usize,
    /// Whether a layer that has no say would have decided otherwise.
    is_overruled: bool,
}

/// What policy has done to one finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    /// Why the finding does not count, if it does not.
    pub removal: Option<String>,
    /// The severity that policy has set.
    pub severity: Option<Severity>,
    /// Whether that is another than it had.
    pub is_rerated: bool,
    /// The ids of its advisories that are accepted.
    pub accepted: Vec<String>,
    /// Why each of them is.
    pub reasons: Vec<String>,
    /// The ids of those that were, until their day passed.
    pub expired: Vec<String>,
    /// Whether a lock has overruled a later layer.
    pub is_overruled: bool,
}

impl Policies {
    /// Reads and compiles `files`.
    pub fn read(files: &[PolicyFile]) -> Result<Self, PolicyError> {
        let mut layers = Vec::new();
        for PolicyFile { name, text } in files {
            layers.push(Layer::new(name, Policy::parse(name, text)?)?);
        }
        Ok(Self { layers })
    }

    /// Takes another scanner's ignore comment from `finding`, if any layer switches those off.
    pub fn drop_unwanted_comment(&self, finding: &mut Finding) {
        if self.layers.iter().any(|layer| layer.policy.other_scanners == Some(false)) {
            finding.inline_ignore.take_if(|comment| comment.is_foreign);
        }
    }

    /// Whether an acceptance that held on the day `then` no longer does `today`.
    pub fn has_expired_since(&self, then: Date, today: Date) -> bool {
        let mut entries = self.layers.iter().flat_map(|layer| &layer.policy.advisories);
        entries.any(|entry| advisories::holds(entry, then) && !advisories::holds(entry, today))
    }

    /// What the rule settings say of `subject`.
    pub fn decide(&self, subject: Subject<'_>) -> Decision {
        let mut decision = Decision::default();
        let mut is_locked = false;
        for layer in &self.layers {
            let settings = layer.settings_for(subject);
            if is_locked {
                decision.is_overruled |= settings.iter().any(|setting| {
                    setting.enabled == Some(decision.off.is_some())
                        || (setting.severity.is_some() && setting.severity != decision.severity)
                });
                continue;
            }
            decision.heard += 1;
            for setting in settings {
                if let Some(enabled) = setting.enabled {
                    let off = format!("{} turns `{}` off", layer.name, subject.rule);
                    decision.off = (!enabled).then(|| with_reason(off, &setting.reason));
                }
                decision.severity = setting.severity.or(decision.severity);
                is_locked |= setting.locked;
            }
        }
        decision
    }

    /// The severity at which `finding` is held against the baseline. One that is off ranks lowest,
    /// so that moving it to where it is on makes it new.
    pub fn rank(&self, finding: &Finding) -> Severity {
        match self.decide(finding.into()) {
            Decision { off: Some(_), .. } => Severity::Info,
            Decision { severity, .. } => severity.unwrap_or(finding.severity),
        }
    }

    /// Gives `finding` its severity, and takes from it the accepted advisories and any comment that
    /// does not count. One that is removed keeps its severity and advisories, for the record.
    pub fn apply(&self, finding: &mut Finding, today: Date) -> Effect {
        self.drop_unwanted_comment(finding);
        let Decision { off, severity, heard, is_overruled } = self.decide((&*finding).into());
        let mut effect = Effect { removal: off, is_overruled, ..Effect::default() };
        if effect.removal.is_none() {
            self.accept_advisories(finding, heard, today, &mut effect);
        }
        if effect.removal.is_some() {
            return effect;
        }
        if !effect.accepted.is_empty() {
            advisories::withdraw(finding, &effect.accepted);
        }
        if let Some(severity) = severity {
            effect.severity = Some(severity);
            effect.is_rerated = severity != finding.severity;
            finding.severity = severity;
            // The gate counts a package at its worst new advisory, so those must rise with it.
            for advisory in finding.package.iter_mut().flat_map(|package| &mut package.advisories) {
                advisory.severity = advisory.severity.max(severity);
            }
        }
        effect
    }

    /// Notes in `effect` which advisories of `finding` the first `heard` layers accept.
    fn accept_advisories(&self, finding: &Finding, heard: usize, today: Date, effect: &mut Effect) {
        let Some(package) = &finding.package else { return };
        for advisory in &package.advisories {
            let (mut reason, mut has_expired) = (None, false);
            for (position, layer) in self.layers.iter().enumerate() {
                for entry in layer.acceptances(advisory, package, finding.path()) {
                    let Some(last) = entry.expires else { continue };
                    if position >= heard {
                        effect.is_overruled |= reason.is_none();
                    } else if advisories::holds(entry, today) {
                        let accepts =
                            format!("{} accepts {} until {last}", layer.name, advisory.id);
                        reason = Some(with_reason(accepts, &entry.reason));
                    } else {
                        has_expired = true;
                    }
                }
            }
            if let Some(reason) = reason {
                effect.accepted.push(advisory.id.clone());
                effect.reasons.push(reason);
            } else if has_expired {
                effect.expired.push(advisory.id.clone());
            }
        }
        if !effect.reasons.is_empty() && effect.reasons.len() == package.advisories.len() {
            effect.removal = Some(effect.reasons.join("; "));
        }
    }
}

fn with_reason(decision: String, reason: &str) -> String {
    match reason.trim() {
        "" => decision,
        reason => format!("{decision} ({reason})"),
    }
}
