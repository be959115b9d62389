//! What the audit did and did not look at.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use smith_finding::{Coverage, Gap, counted};

use crate::advisories::Lookup;
use crate::inventory::{Inventory, UnreadableManifest};
use crate::manifest::{Dependency, Manifest, ManifestKind, NO_LOCKFILE, Placement, VersionSpec};
use crate::tools::ToolReport;
use crate::version::Version;
use crate::{Ecosystem, ToolPolicy};

/// How many names a gap lists before it only counts.
const MAX_NAMES: usize = 12;

#[derive(Default)]
pub(crate) struct Account {
    may_have_manifests: bool,
    /// How many packages were audited, not counting actions.
    audited: usize,
    /// What makes the audit outstanding.
    failures: Vec<Gap>,
    /// What makes it partial.
    gaps: Vec<Gap>,
    /// What was done, then whatever else a reader should know.
    remarks: Vec<String>,
}

impl Account {
    /// `failure` says why the `lookup` is empty, if no source answered.
    pub(crate) fn of(inventory: &Inventory, lookup: &Lookup, failure: Option<Gap>) -> Self {
        let may_have_manifests = !inventory.unreadable.is_empty()
            || !inventory.gaps.is_empty()
            || !inventory.unsupported.is_empty()
            || inventory.manifests.iter().any(|manifest| manifest.kind != ManifestKind::Settings);
        let mut account = Self { may_have_manifests, ..Self::default() };
        // Nearly every repository has workflows. They alone do not make advisories a necessity.
        let needs_advisories = inventory.manifests.iter().any(|manifest| {
            manifest.ecosystem != Ecosystem::Actions && manifest.releases().next().is_some()
        });
        account.list(needs_advisories).extend(failure);
        account.add_lookups(&inventory.manifests, lookup);
        for file in &inventory.unreadable {
            account.add_unreadable(file);
        }
        for manifest in inventory
            .manifests
            .iter()
            .filter(|manifest| manifest.placement != Placement::NeverInstalled)
        {
            account.gaps.extend(manifest.gaps.iter().cloned());
            if manifest.ecosystem.is_in_osv() {
                account.gaps.extend(unversioned_gaps(manifest));
            } else {
                account.gaps.extend(outside_osv_gap(manifest));
            }
        }
        account.gaps.extend(inventory.gaps.iter().chain(&inventory.unsupported).cloned());
        if !inventory.unsupported.is_empty() {
            account
                .remark(format!("{} not read", counted(inventory.unsupported.len(), "manifest")));
        }
        account
    }

    fn list(&mut self, is_fatal: bool) -> &mut Vec<Gap> {
        if is_fatal { &mut self.failures } else { &mut self.gaps }
    }

    /// The audit is outstanding only if the file may hide packages that someone installs.
    fn add_unreadable(&mut self, file: &UnreadableManifest) {
        let placement = Placement::of(&file.path);
        let is_fatal = match placement {
            _ if file.is_standalone => false,
            Placement::Project => true,
            Placement::Auxiliary => file.kind == ManifestKind::Lock,
            Placement::NeverInstalled => false,
        };
        let gap = match placement {
            Placement::NeverInstalled => Gap::new(&file.path, &file.error),
            _ => Gap::unanalysed(&file.path, &file.error),
        };
        self.list(is_fatal).push(gap);
    }

    fn add_lookups(&mut self, manifests: &[Manifest], lookup: &Lookup) {
        let mut audited = HashSet::new();
        let mut files = HashSet::new();
        let mut unanswered: BTreeMap<_, HashSet<_>> = BTreeMap::new();
        for manifest in manifests {
            for (_, release) in manifest.releases() {
                if !lookup.notices.contains_key(&release) {
                    unanswered.entry(release.ecosystem).or_default().insert(release);
                } else if release.ecosystem != Ecosystem::Actions
                    && Version::parse(release.ecosystem, &release.version).is_none()
                {
                    let reason = format!("the version of {} cannot be compared", release.name);
                    self.gaps.push(Gap::new(&manifest.path, reason));
                } else {
                    files.insert(&manifest.path);
                    audited.insert((release.ecosystem, release.canonical_name(), release.version));
                }
            }
        }
        self.audited =
            audited.iter().filter(|(ecosystem, ..)| *ecosystem != Ecosystem::Actions).count();
        self.gaps.extend(lookup.gaps.iter().cloned());
        if !self.failures.is_empty() {
            let packages = counted(unanswered.values().map(HashSet::len).sum(), "package");
            return self.remark(format!("{packages} found"));
        }
        for (ecosystem, releases) in unanswered {
            let packages = counted(releases.len(), &format!("{ecosystem} package"));
            let gap =
                Gap::new(packages, format_args!("the database has no {ecosystem} advisories"));
            self.list(self.audited == 0 && ecosystem != Ecosystem::Actions).push(gap);
        }
        let packages = counted(audited.len(), "package");
        let files = counted(files.len(), "manifest");
        let mut remark = format!("{packages} in {files} audited");
        if !audited.is_empty() {
            remark += &format!(" against {}", lookup.source);
        }
        self.remark(remark);
    }

    /// A tool that was asked for must answer. One that only stood in for a lockfile leaves the
    /// audit as partial as it would be without tools, unless nothing was audited at all.
    pub(crate) fn add_tools(&mut self, tools: &ToolReport, policy: ToolPolicy) {
        let required = policy == ToolPolicy::Always;
        self.list(required).extend(tools.not_run.iter().cloned());
        self.list(required || self.audited == 0).extend(tools.failed.iter().cloned());
    }

    pub(crate) fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    pub(crate) fn close(mut self) -> Coverage {
        self.gaps.sort();
        self.gaps.dedup();
        if !self.may_have_manifests {
            let skipped = Coverage::skipped("no supported package manager was found");
            return Coverage { gaps: self.gaps, ..skipped };
        }
        let work = self.remarks.join("; ");
        let Some(cause) = self.failures.first() else { return Coverage::done(work, self.gaps) };
        let note = format!("{cause}; {work}");
        Coverage { gaps: [self.failures, self.gaps].concat(), ..Coverage::outstanding(note) }
    }
}

fn outside_osv_gap(manifest: &Manifest) -> Option<Gap> {
    let (count, names) = list_names(manifest, |_| true)?;
    let packages = counted(count, &format!("{} package", manifest.ecosystem));
    let reason = format!("{packages} not audited, for want of advisories in OSV: {names}");
    Some(Gap::new(&manifest.path, reason))
}

/// The packages of `manifest` that it gives no registry version for.
fn unversioned_gaps(manifest: &Manifest) -> Vec<Gap> {
    let mut reasons = Vec::new();
    let unpinned = list_names(manifest, Dependency::is_unpinned);
    if let Some((count, names)) = &unpinned {
        let treatment = if manifest.resolved_by_tool {
            "audited only as resolved today"
        } else {
            "not audited"
        };
        reasons.push(format!("{} {treatment}: {names}", counted(*count, "unpinned package")));
    }
    let external = list_names(manifest, |dependency| {
        !dependency.locked && dependency.spec == VersionSpec::External
    });
    if let Some((count, names)) = external {
        let packages = counted(count, "package");
        reasons.push(format!("{packages} with no registry version not audited: {names}"));
    }
    // The gap for unpinned packages already implies that there is no lockfile.
    if manifest.lacks_lockfile() && !manifest.resolved_by_tool && unpinned.is_none() {
        reasons.push(NO_LOCKFILE.into());
    }
    reasons.into_iter().map(|reason| Gap::new(&manifest.path, reason)).collect()
}

/// How many distinct packages pass `test`, and the first of their names. `None` if there are none.
fn list_names(manifest: &Manifest, test: impl Fn(&Dependency) -> bool) -> Option<(usize, String)> {
    let chosen = manifest.dependencies.iter().filter(|dependency| test(dependency));
    let names: BTreeSet<_> = chosen.map(|dependency| dependency.name.as_str()).collect();
    let mut text = names.iter().take(MAX_NAMES).copied().collect::<Vec<_>>().join(", ");
    if names.len() > MAX_NAMES {
        text = format!("{text} and {} more", names.len() - MAX_NAMES);
    }
    (!names.is_empty()).then_some((names.len(), text))
}
