//! NuGet packages that a project spells otherwise than their publisher.

use std::collections::{BTreeSet, HashMap};

use smith_finding::{Gap, error_chain};

use super::{Lookup, api};
use crate::ecosystem::Release;
use crate::manifest::{Manifest, Placement};
use crate::{AuditSettings, Ecosystem};

/// Asks again for each release whose `published` name is none of those that were guessed, and says
/// whether there was one. A name that is in doubt and that no registry confirmed is a gap.
pub(crate) async fn ask_by_published_names(
    lookup: &mut Lookup,
    manifests: &[Manifest],
    published: &HashMap<Release, String>,
    settings: &AuditSettings,
) -> bool {
    if !lookup.needs_exact_names {
        return false;
    }
    lookup.gaps.extend(unconfirmed(lookup, manifests, published));
    let mut written = Vec::new();
    let mut respelt = Vec::new();
    for (release, name) in published {
        if !release.likely_spellings().contains(name) {
            written.push(release);
            respelt.push(Release { name: name.clone(), ..release.clone() });
        }
    }
    if respelt.is_empty() {
        return false;
    }
    match api::look_up(&respelt, settings).await {
        Ok(notices) => lookup.notices.extend(written.into_iter().cloned().zip(notices)),
        Err(error) => lookup.gaps.push(Gap::new("NuGet packages", error_chain(&error))),
    }
    true
}

/// Publishers nearly always use capitals in an id of several words, so one without is a user's.
fn unconfirmed(
    lookup: &Lookup,
    manifests: &[Manifest],
    published: &HashMap<Release, String>,
) -> BTreeSet<Gap> {
    let mut gaps = BTreeSet::new();
    for manifest in manifests.iter().filter(|manifest| manifest.placement == Placement::Project) {
        for (dependency, release) in manifest.releases() {
            let is_in_doubt = release.ecosystem == Ecosystem::NuGet
                && dependency.direct != Some(false)
                && release.name.contains('.')
                && release.name == release.canonical_name()
                && lookup.notices.get(&release).is_none_or(Vec::is_empty);
            if is_in_doubt && !published.contains_key(&release) {
                let reason = format!(
                    "OSV knows {} only in the letter case that it was published in, which no \
                     registry gave: spell it so, or run `advisories update`",
                    release.name
                );
                gaps.insert(Gap::new(&manifest.path, reason));
            }
        }
    }
    gaps
}
