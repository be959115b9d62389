//! The rules that a scan would use, for the commands that list or check them without scanning.

use smith_catalog::{Catalog, CatalogFile};
use smith_config::Config;
use smith_finding::RuleId;
use smith_flows::{FlowRules, RuleFile};
use smith_matching::{PatternFile, RuleSet};
use smith_scanner::ListedRule;

use crate::terminal;

/// The built-in rules, as the configured catalog extends or replaces them.
pub(crate) struct Rules {
    pub(crate) patterns: RuleSet,
    pub(crate) flows: FlowRules,
}

impl Rules {
    pub(crate) async fn load(config: &Config, offline: bool) -> anyhow::Result<Self> {
        let catalog = Catalog::reuse(config, offline).await?;
        terminal::warnings(&catalog.warnings);
        let flows = catalog.flows.into_iter();
        let flows: Vec<_> =
            flows.map(|CatalogFile { name, text }| RuleFile { name, text }).collect();
        Ok(Self { patterns: patterns(catalog.patterns)?, flows: FlowRules::with_custom(&flows)? })
    }

    /// The ids that policy may name.
    pub(crate) fn known(&self) -> Vec<RuleId> {
        smith_scanner::known_rules(&self.patterns, &self.flows)
    }

    pub(crate) fn listed(&self) -> Vec<ListedRule> {
        smith_scanner::list_rules(&self.patterns, &self.flows)
    }
}

/// The patterns that a scan with the custom `files` would use.
pub(crate) fn patterns(files: Vec<CatalogFile>) -> anyhow::Result<RuleSet> {
    let files = files.into_iter();
    let files: Vec<_> =
        files.map(|CatalogFile { name, text }| PatternFile { name, text }).collect();
    Ok(RuleSet::with_custom(&files)?)
}
