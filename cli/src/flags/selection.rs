//! Picking findings, or their records, by fingerprint or by rule and path.

use clap::Args;
use smith_finding::{Fingerprint, RepoPath, RuleId};
use smith_policy::{Paths, RuleGlob};

use crate::exit::BadUsage;

// Either fingerprints or a selection, and never neither.
#[derive(Args)]
pub(crate) struct FindingFlags {
    /// The fingerprints of the findings, as a report or `dismissals list` shows them
    #[arg(
        value_name = "FINGERPRINT",
        required_unless_present = "selection",
        conflicts_with = "selection"
    )]
    pub(crate) fingerprints: Vec<Fingerprint>,
    #[command(flatten)]
    pub(crate) selection: SelectionFlags,
}

#[derive(Args)]
#[group(id = "selection", multiple = true)]
pub(crate) struct SelectionFlags {
    /// Choose the findings of this rule, or of a glob of rules. May be repeated
    #[arg(long, value_name = "ID")]
    rule: Vec<String>,
    /// Choose the findings in files that match this .gitignore-style glob. May be repeated
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
}

/// Whatever has one of the rules and one of the paths. With neither, it picks everything.
pub(crate) struct Selection {
    pub(crate) rules: Vec<RuleGlob>,
    paths: Paths,
}

impl SelectionFlags {
    pub(crate) fn compile(&self) -> Result<Selection, BadUsage> {
        let rules: Result<_, _> = self.rule.iter().map(|rule| RuleGlob::new(rule)).collect();
        Ok(Selection {
            rules: rules.map_err(BadUsage)?,
            paths: Paths::new(&self.path).map_err(BadUsage)?,
        })
    }
}

impl Selection {
    pub(crate) fn picks(&self, rule: Option<&RuleId>, path: Option<&RepoPath>) -> bool {
        let has_rule = rule.is_some_and(|rule| self.rules.iter().any(|glob| glob.matches(rule)));
        (self.rules.is_empty() || has_rule) && self.paths.cover(path)
    }
}
