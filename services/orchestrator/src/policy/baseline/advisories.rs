//! A package is new only by an advisory that the base lacked, whatever became of its version.

use std::collections::HashMap;

use smith_finding::{Advisory, Finding, Novelty, Package, Severity};

use super::BaseFinding;

/// How high the base ranked each advisory, by its ecosystem, its package and each of its ids.
pub(super) struct BaseAdvisories(HashMap<Key, Severity>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    ecosystem: String,
    package: String,
    advisory_id: String,
}

impl BaseAdvisories {
    pub(super) fn of(base: &[BaseFinding]) -> Self {
        let mut ranks = HashMap::new();
        for BaseFinding { finding, .. } in base {
            let Some(package) = &finding.package else { continue };
            for advisory in &package.advisories {
                let rank = advisory.severity.min(finding.severity);
                for key in keys(package, advisory) {
                    let highest = ranks.entry(key).or_insert(rank);
                    *highest = rank.max(*highest);
                }
            }
        }
        Self(ranks)
    }

    /// Marks each advisory of `finding`, and says whether the base had them all. One that it had
    /// only where it ranks lower, as in a test's fixture, is new.
    pub(super) fn mark(&self, finding: &mut Finding) -> bool {
        let Some(package) = &mut finding.package else { return false };
        let mut novelties = Vec::new();
        for advisory in &package.advisories {
            let rank = advisory.severity.min(finding.severity);
            let is_known = keys(package, advisory).any(|key| self.0.get(&key) >= Some(&rank));
            novelties.push(if is_known { Novelty::Existing } else { Novelty::New });
        }
        for (advisory, &novelty) in package.advisories.iter_mut().zip(&novelties) {
            advisory.novelty = Some(novelty);
        }
        !novelties.contains(&Novelty::New)
    }
}

fn keys<'a>(package: &'a Package, advisory: &'a Advisory) -> impl Iterator<Item = Key> {
    // Lockfiles spell one name in several ways, and no advisory is about two such spellings.
    let name = package.name.to_lowercase().replace(['_', '.'], "-");
    let ids = advisory.aliases.iter().chain([&advisory.id]);
    ids.map(move |id| Key {
        ecosystem: package.ecosystem.clone(),
        package: name.clone(),
        advisory_id: id.clone(),
    })
}
