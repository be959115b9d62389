//! The rules in force.

mod definition;
mod dialect;
mod examples;
mod lazy_regex;
mod literals;
mod requirements;
mod rule;
mod template;

use std::collections::HashMap;
use std::sync::OnceLock;

use smith_finding::{Gap, Identity, RuleId, counted};

pub use self::definition::RuleError;
pub(crate) use self::definition::Validator;
pub use self::examples::CheckFailure;
#[cfg(test)]
pub(crate) use self::examples::example_path;
pub(crate) use self::lazy_regex::{RegexError, RegexMatch, RuleOrigin};
pub(crate) use self::requirements::LineSummary;
pub use self::rule::Rule;
pub use self::template::fill_templates;
use crate::prefilter::Prefilter;

/// `catalog/patterns`, as the build script parsed it. Every scan reads this to start, and JSON took
/// four times as long.
const BUILTIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rules.bin"));

/// A file of custom rules.
#[derive(Clone, Debug)]
pub struct PatternFile {
    /// The name that errors call it by. Its stem is the default category.
    pub name: String,
    /// Its YAML.
    pub text: String,
}

/// Which rules a search runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    /// Those that masking needs.
    Secrets,
    All,
}

/// Rules, shared between threads. Each is compiled when a line first holds one of its literals.
#[derive(Debug)]
pub struct RuleSet {
    pub(crate) all: Vec<Rule>,
    custom: Vec<PatternFile>,
    replaced: Option<String>,
    /// A custom file lacks `extends: true`.
    replaces_all: bool,
    secrets_prefilter: OnceLock<Prefilter>,
    full_prefilter: OnceLock<Prefilter>,
}

impl RuleSet {
    /// The built-in rules.
    pub fn builtin() -> Self {
        let parsed: Vec<definition::ParsedRule> =
            postcard::from_bytes(BUILTIN).expect("the build script writes these types");
        let rules = parsed.into_iter().map(|rule| Rule::new(rule, RuleOrigin::Builtin));
        Self {
            all: rules.collect::<Result<_, _>>().expect("the built-in rules are tested"),
            custom: Vec::new(),
            replaced: None,
            replaces_all: false,
            secrets_prefilter: OnceLock::new(),
            full_prefilter: OnceLock::new(),
        }
    }

    /// The rules of `files`, added to the built-in ones if every file says `extends: true`, and
    /// otherwise in their place. Masking uses the built-in secret rules either way.
    pub fn with_custom(files: &[PatternFile]) -> Result<Self, RuleError> {
        let mut custom = Vec::new();
        let mut defined_in = HashMap::new();
        let mut replacing_file = None;
        for file in files {
            let parsed = definition::parse(&file.name, &file.text)?;
            if !parsed.extends {
                replacing_file.get_or_insert(&file.name);
            }
            for parsed_rule in parsed.rules {
                let id = parsed_rule.definition.id.clone();
                let failed =
                    |reason| RuleError::Rule { file: file.name.clone(), rule: id.clone(), reason };
                let rule = Rule::new(parsed_rule, RuleOrigin::Custom).map_err(failed)?;
                rule.compile().map_err(failed)?;
                if let Some(first) = defined_in.insert(rule.id.clone(), &file.name) {
                    return Err(failed(format!("`{first}` already has a rule with this id")));
                }
                custom.push(rule);
            }
        }
        let mut rules = Self {
            custom: files.to_vec(),
            replaces_all: replacing_file.is_some(),
            ..Self::builtin()
        };
        for rule in &mut rules.all {
            rule.is_replaced = replacing_file.is_some() || defined_in.contains_key(&rule.id);
        }
        rules.replaced = rules.describe_replaced(replacing_file, custom.len());
        rules.all.retain(|rule| rule.masks || !rule.is_replaced);
        rules.all.extend(custom);
        Ok(rules)
    }

    fn describe_replaced(&self, replacing_file: Option<&String>, custom: usize) -> Option<String> {
        let replaced = self.all.iter().filter(|rule| rule.is_replaced);
        let ids: Vec<_> = replaced.map(|rule| rule.id.as_str()).collect();
        match replacing_file {
            Some(file) => Some(format!(
                "all {} built-in secret and pattern rules, by {}, as `{file}` lacks `extends: true`",
                ids.len(),
                counted(custom, "custom rule"),
            )),
            None if ids.is_empty() => None,
            None => Some(format!("the built-in {}, by custom rules", ids.join(", "))),
        }
    }

    /// The rules that report findings, in the order of their files.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.all.iter().filter(|rule| !rule.is_replaced)
    }

    /// Which built-in rules the custom ones have replaced, if any.
    pub fn replaced(&self) -> Option<&str> {
        self.replaced.as_deref()
    }

    /// The ids of the custom rules.
    pub fn custom_ids(&self) -> impl Iterator<Item = &RuleId> {
        self.all.iter().filter(|rule| rule.origin == RuleOrigin::Custom).map(|rule| &rule.id)
    }

    /// Whether the custom rules take the place of a built-in rule with this id.
    pub fn replaces(&self, id: &RuleId) -> bool {
        self.replaces_all || self.custom_ids().any(|custom| custom == id)
    }

    /// What a search for secrets has to admit if custom rules have replaced every secret rule.
    pub fn lack_of_secret_rules(&self) -> Option<Gap> {
        let reason = "no secret rule is in force: add `extends: true` to each custom pattern file";
        self.rules().all(|rule| rule.secret_kind.is_none()).then(|| Gap::new("secrets", reason))
    }

    /// A short text that changes whenever the rules do.
    pub fn digest(&self) -> String {
        let mut parts =
            vec![env!("CARGO_PKG_VERSION"), env!("BUILTIN_RULES_HASH"), crate::foreign::TABLE];
        for file in &self.custom {
            parts.extend([file.name.as_str(), &file.text]);
        }
        Identity::of(&parts).into()
    }

    /// Builds what the first search for secrets will need, so that an idle thread can do it early.
    pub fn prepare(&self) {
        self.prefilter(Selection::Secrets);
        for rule in self.all.iter().filter(|rule| rule.masks) {
            // Hardly a project lacks these words, and the first thread to meet one holds up the rest.
            if rule.literals.iter().any(|literal| literal == "key" || literal == "pass") {
                // A rule that does not compile says so when it is run.
                let _ = rule.compile();
            }
        }
    }

    pub(crate) fn prefilter(&self, selection: Selection) -> &Prefilter {
        let cell = match selection {
            Selection::Secrets => &self.secrets_prefilter,
            Selection::All => &self.full_prefilter,
        };
        cell.get_or_init(|| {
            let rules = self.all.iter().enumerate();
            let selected = rules.filter(|(_, rule)| rule.masks || selection == Selection::All);
            Prefilter::new(selected.map(|(index, rule)| (index, rule.literals.as_slice())))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_builtin_rule_has_both_kinds_of_example_and_no_secret_rule_runs_on_every_line() {
        let is_lacking = |rule: &&Rule| {
            rule.examples.matching.is_empty()
                || rule.examples.no_match.is_empty()
                || (rule.masks && rule.literals.is_empty() && rule.files.is_empty())
        };
        let rules = RuleSet::builtin();
        let lacking: Vec<_> = rules.rules().filter(is_lacking).map(|rule| &rule.id).collect();
        assert!(lacking.is_empty(), "{lacking:?}");
    }
}
