//! The catalog: rules, and the kinds of subject that they are about.

mod condition;
mod examples;
mod judge;
mod pattern;

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IgnoredAny;
use smith_finding::{Category, Cwe, Identity, RuleId, Severity};

use self::condition::Conditions;
pub use self::examples::{Example, check_rules};
pub(crate) use self::judge::{Hit, judge};
pub(crate) use self::pattern::Pattern;
use crate::pipelines::Platforms;

/// `catalog/infrastructure`, as the build script has written it.
const BUILTIN: &str = include_str!(concat!(env!("OUT_DIR"), "/catalog.json"));

/// Read when the first infrastructure file is.
pub(crate) static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

/// The built-in rules.
pub fn rules() -> &'static [Rule] {
    &CATALOG.rules
}

/// A short text that changes whenever the rules do.
pub fn rules_digest() -> String {
    Identity::of(&[BUILTIN]).into()
}

/// What to look for, and what to say of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Its stable id.
    pub id: RuleId,
    /// Its family.
    pub category: Category,
    /// The severity of its worst findings.
    pub severity: Severity,
    /// The weakness.
    pub cwe: Cwe,
    /// A short name for the problem.
    pub title: String,
    /// What is wrong.
    pub description: String,
    /// How to fix it.
    pub advice: String,
    /// Files that it reports, and files that it does not.
    pub examples: Vec<Example>,
    /// From 0 to 10.
    pub(crate) confidence: u32,
    checks: Vec<Check>,
}

/// One way in which a rule is broken. Of a rule's checks, the first to match at a place counts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    #[serde(rename = "in")]
    kinds: Vec<String>,
    /// The one setting at which the finding is reported.
    when: Conditions,
    #[serde(default)]
    and: Conditions,
    #[serde(default)]
    unless: Vec<Conditions>,
    pub(crate) severity: Option<Severity>,
    pub(crate) remark: Option<String>,
    pub(crate) once_per: Option<OncePer>,
}

/// What gives one finding, however many of its settings match.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OncePer {
    File,
    Subject,
}

/// Makes parts of some subjects into subjects of another kind, so that one rule serves every
/// platform's spelling.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    kind: String,
    #[serde(rename = "in")]
    kinds: Vec<String>,
    /// The path to the parts; empty for the subject itself.
    #[serde(default)]
    each: String,
    #[serde(default)]
    with: Conditions,
    #[serde(default)]
    unless: Vec<Conditions>,
    /// The new subject's fields. With none, it has the part's own.
    #[serde(default)]
    fields: BTreeMap<String, Source>,
}

/// Where a field of a [`Part`] comes from.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Source {
    Path(String),
    Range { from: String, to: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CatalogFile {
    /// Holds the anchors that the file's rules share.
    #[serde(default, rename = "shared")]
    _shared: IgnoredAny,
    #[serde(default)]
    parts: Vec<Part>,
    #[serde(default)]
    rules: Vec<Rule>,
    platforms: Option<Platforms>,
}

pub(crate) struct Catalog {
    rules: Vec<Rule>,
    parts: Vec<Part>,
    by_kind: HashMap<String, RulesForKind>,
    pub(crate) platforms: Platforms,
}

/// What the catalog has for one kind of subject.
#[derive(Default)]
struct RulesForKind {
    /// The index of a rule, and that of one of its checks.
    checks: Vec<(usize, usize)>,
    parts: Vec<usize>,
}

impl Catalog {
    fn builtin() -> Self {
        let files: Vec<CatalogFile> = serde_json::from_str(BUILTIN).expect("the catalog is tested");
        let (mut rules, mut parts, mut platforms) = (Vec::new(), Vec::new(), None);
        for file in files {
            rules.extend(file.rules);
            parts.extend(file.parts);
            platforms = platforms.or(file.platforms);
        }
        let mut by_kind: HashMap<String, RulesForKind> = HashMap::new();
        for (rule_index, rule) in rules.iter().enumerate() {
            for (check_index, check) in rule.checks.iter().enumerate() {
                for kind in &check.kinds {
                    by_kind.entry(kind.clone()).or_default().checks.push((rule_index, check_index));
                }
            }
        }
        for (index, part) in parts.iter().enumerate() {
            for kind in &part.kinds {
                by_kind.entry(kind.clone()).or_default().parts.push(index);
            }
        }
        Self { rules, parts, by_kind, platforms: platforms.expect("the catalog is tested") }
    }

    /// Whether any rule is about this kind of subject. No other is worth evaluating.
    pub(crate) fn knows(&self, kind: &str) -> bool {
        self.by_kind.contains_key(kind)
    }
}
