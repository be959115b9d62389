//! The audit from start to end.

use std::sync::Arc;

use smith_finding::{Component, Coverage, Finding, Gap, counted, error_chain};
use smith_source::Tree;

use crate::account::Account;
use crate::advisories::{self, Lookup};
use crate::blocking::blocking;
use crate::inventory::{Inventory, components};
use crate::registries::{look_up_deprecations, pom_store};
use crate::{AuditSettings, Pins, ToolPolicy, findings, tools};

/// What an audit found, and how much it looked at.
#[derive(Debug)]
pub struct Audit {
    /// Vulnerable packages and structural findings, by place. They have no excerpts.
    pub findings: Vec<Finding>,
    /// Outstanding if a manifest or the advisories could not be read, whatever was found.
    pub coverage: Coverage,
    /// What a later recheck needs. `None` if a tool or a registry had a part in the answer.
    pub pins: Option<Pins>,
    /// Every package, if [`AuditSettings::lists_packages`] is set.
    pub packages: Vec<Component>,
}

/// Audits every manifest in `tree`. Whatever goes wrong is in the coverage.
pub async fn audit(tree: Arc<Tree>, settings: &AuditSettings) -> Audit {
    let listed = tree.clone();
    let poms = pom_store(&tree, settings).await;
    let mut inventory = blocking(move || Inventory::of(&listed, &poms)).await;
    let tools = tools::run(&tree, &mut inventory, settings).await;
    let (lookup, deprecations) = tokio::join!(
        advisories::look_up(&inventory.manifests, settings),
        look_up_deprecations(&inventory.manifests, settings)
    );
    let (mut lookup, failure) = match lookup {
        Ok(lookup) => (lookup, None),
        Err(error) => {
            (Lookup::default(), Some(Gap::new("no package was audited", error_chain(&error))))
        }
    };

    let published = &deprecations.published_names;
    let was_respelt =
        advisories::ask_by_published_names(&mut lookup, &inventory.manifests, published, settings)
            .await;

    let mut account = Account::of(&inventory, &lookup, failure);
    account.add_tools(&tools, settings.tools);
    if deprecations.unanswered > 0 {
        let packages = counted(deprecations.unanswered, "package");
        account.remark(format!("no registry said whether {packages} may be deprecated"));
    }
    let used_tools = !tools.failed.is_empty()
        || !tools.notices.is_empty()
        || settings.tools == ToolPolicy::Always
        || inventory.manifests.iter().any(|manifest| manifest.resolved_by_tool);
    for (release, notice) in tools.notices {
        lookup.notices.entry(release).or_default().push(notice);
    }
    lookup.load_kev_catalog(settings).await;
    if lookup.lacks_kev_catalog() {
        account.remark("CISA's list of exploited flaws was not at hand".into());
    }

    let AuditSettings { finds_usage, lists_packages, .. } = *settings;
    blocking(move || {
        let code = finds_usage.then_some(&*tree);
        let mut findings = findings::vulnerable(&inventory.manifests, &lookup, code);
        let packages = if lists_packages { components(&inventory.manifests) } else { Vec::new() };
        findings.extend(findings::structural(&inventory.manifests, &deprecations.found));
        findings.sort_by(Finding::by_place);
        // A recheck asks only the advisories, so it could not repeat what others contributed.
        let is_repeatable = !used_tools && !was_respelt;
        let pins = is_repeatable.then(|| Pins::of(inventory.manifests, &lookup));
        Audit { findings, coverage: account.close(), pins, packages }
    })
    .await
}
