//! Who uses a package, as part of the answer to `findings --package`.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};
use smith_finding::{Finding, counted};
use smith_proto::{Component, PackageList, PackageUse};

use crate::markup::csv::Table;
use crate::markup::terminal::{BOLD, DIM, PLAIN, Screen};

fn each_use(list: &PackageList) -> impl Iterator<Item = (&PackageUse, &Component)> {
    list.uses.iter().filter_map(|used| Some((used, used.package.as_ref()?)))
}

fn paths(package: &Component) -> Vec<&str> {
    package.locations.iter().map(|location| location.path.as_str()).collect()
}

pub(super) fn write(screen: &mut Screen, list: &PackageList) {
    for (used, package) in each_use(list) {
        let version = package.version.as_deref().unwrap_or("(not pinned)");
        let place = format!("  {}  {}", used.repository, paths(package).join(", "));
        let owners = format!("  {}", used.owners.join(" "));
        screen.line(&[
            (BOLD, &format!("{} {version}", package.name)),
            (PLAIN, &place),
            (DIM, owners.trim_end()),
        ]);
    }
    let users: BTreeSet<_> = list.uses.iter().map(|used| &used.repository_key).collect();
    let more = if list.has_more { " at least; raise --limit to see the rest" } else { "" };
    screen.line(&[(BOLD, &format!("Used in {}{more}", counted(users.len(), "repository")))]);
    screen.gap();
}

pub(super) fn as_json(list: &PackageList) -> Value {
    let uses = each_use(list).map(|(used, package)| {
        json!({
            "repository": used.repository,
            "ecosystem": package.ecosystem,
            "name": package.name,
            "version": package.version,
            "direct": package.direct,
            "development": package.development,
            "paths": paths(package),
            "owners": used.owners,
        })
    });
    uses.collect()
}

/// A row for each use. `findings`, each with its repository, give the vulnerable ones their severity.
pub(super) fn as_csv(list: &PackageList, findings: &[(&str, &Finding)]) -> String {
    let mut vulnerable = HashMap::new();
    for &(repository, finding) in findings {
        if let Some(package) = &finding.package {
            let version = (repository, package.name.as_str(), package.version.as_str());
            vulnerable.insert(version, (finding.severity, package));
        }
    }
    let mut table = Table::new([
        "repository",
        "ecosystem",
        "package",
        "version",
        "direct",
        "paths",
        "owners",
        "severity",
        "advisories",
    ]);
    for (used, package) in each_use(list) {
        let found = vulnerable.get(&(&used.repository, &package.name, package.version()));
        let advisories = found.iter().flat_map(|(_, package)| &package.advisories);
        table.row([
            used.repository.clone(),
            package.ecosystem.clone(),
            package.name.clone(),
            package.version().to_owned(),
            package.direct.map(|is_direct| is_direct.to_string()).unwrap_or_default(),
            paths(package).join(" "),
            used.owners.join(" "),
            found.map(|(severity, _)| severity.to_string()).unwrap_or_default(),
            advisories.map(|advisory| advisory.id.as_str()).collect::<Vec<_>>().join(" "),
        ]);
    }
    table.finish()
}
