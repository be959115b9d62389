//! The rules that a scan runs.

use std::sync::LazyLock;

use smith_flows::FlowRules;
use smith_kit::OrStatus;
use smith_matching::{PatternFile, RuleSet};
use smith_proto::RuleFile;
use tonic::{Code, Status};

/// Shared by every scan without custom rules, so that a process compiles each regex once.
pub(crate) static BUILTIN: LazyLock<Rules> =
    LazyLock::new(|| Rules { patterns: RuleSet::builtin(), flows: FlowRules::builtin() });

/// The rules of both engines.
pub(crate) struct Rules {
    pub(crate) patterns: RuleSet,
    pub(crate) flows: FlowRules,
}

impl Rules {
    /// The built-in rules, as the given files extend or replace them.
    pub(crate) fn custom(patterns: Vec<RuleFile>, flows: Vec<RuleFile>) -> Result<Self, Status> {
        let patterns: Vec<_> = patterns
            .into_iter()
            .map(|RuleFile { name, text }| PatternFile { name, text })
            .collect();
        let flows: Vec<_> = flows
            .into_iter()
            .map(|RuleFile { name, text }| smith_flows::RuleFile { name, text })
            .collect();
        Ok(Self {
            patterns: RuleSet::with_custom(&patterns).or_status(Code::InvalidArgument)?,
            flows: FlowRules::with_custom(&flows).or_status(Code::InvalidArgument)?,
        })
    }

    /// Phrases that say which built-in rules the custom ones replace.
    pub(crate) fn replaced(&self) -> Vec<String> {
        let mut replaced = Vec::from_iter(self.patterns.replaced().map(str::to_owned));
        for rule in self.patterns.custom_ids() {
            let is_named =
                self.patterns.replaced().is_some_and(|phrase| phrase.contains(rule.as_str()));
            if !is_named && smith_infrastructure::rules().iter().any(|builtin| builtin.id == *rule)
            {
                replaced.push(format!("the built-in {rule}, by a custom rule"));
            }
        }
        let flow_rules = self.flows.replaced();
        if !flow_rules.is_empty() {
            replaced.push(format!("the built-in {}, by custom flow rules", flow_rules.join(", ")));
        }
        replaced
    }
}
