//! Which of our findings another scanner's check is about.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use smith_finding::{Cwe, Finding, SecretKind};

pub(crate) const TABLE: &str = include_str!("../../../../../../catalog/other-scanners.yaml");

/// Read when a file with a finding first turns out to hold such a comment.
static KINDS: LazyLock<Vec<WeaknessKind>> =
    LazyLock::new(|| serde_saphyr::from_str(TABLE).expect("the built-in table is tested"));

/// What of a finding decides whether a comment is about it.
#[derive(Debug)]
pub(crate) struct Weakness {
    pub(super) cwe: Option<Cwe>,
    pub(super) is_credential: bool,
    pub(super) is_vendor_token: bool,
    /// Its rule's id and its title, in lower case.
    name: String,
}

impl Weakness {
    /// A secret of which nothing more is known, so that only the surest comments excuse it.
    pub(crate) const TOKEN: Self =
        Self { cwe: None, is_credential: true, is_vendor_token: true, name: String::new() };

    /// A secret that every comment about credentials excuses.
    pub(super) const PASSWORD: Self =
        Self { cwe: None, is_credential: true, is_vendor_token: false, name: String::new() };

    pub(crate) fn of(finding: &Finding) -> Self {
        let kind = finding.secret.as_ref().map(|secret| secret.kind);
        Self {
            cwe: finding.cwe,
            is_credential: finding.is_about_a_credential(),
            is_vendor_token: kind == Some(SecretKind::Vendor),
            name: format!("{} {}", finding.rule, finding.title).to_lowercase(),
        }
    }

    fn mentions_any(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.name.contains(word))
    }
}

/// One kind of weakness, and each scanner's names for it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WeaknessKind {
    #[serde(rename = "kind")]
    _name: String,
    credentials: bool,
    cwe: Vec<u32>,
    words: Vec<String>,
    but_not: Vec<String>,
    pub(super) bandit: Vec<String>,
    pub(super) gosec: Vec<String>,
    pub(super) zizmor: Vec<String>,
    /// The numbers of the checks, by what comes before them.
    checkov: BTreeMap<String, Vec<u32>>,
    semgrep: Option<String>,
    #[serde(skip)]
    semgrep_regex: OnceLock<Regex>,
}

impl WeaknessKind {
    pub(super) fn includes(&self, weakness: &Weakness) -> bool {
        if self.credentials || weakness.is_credential {
            return self.credentials && weakness.is_credential;
        }
        weakness.cwe.is_some_and(|Cwe(number)| self.cwe.contains(&number))
            && (self.words.is_empty() || weakness.mentions_any(&self.words))
            && !weakness.mentions_any(&self.but_not)
    }

    fn has_semgrep_rule(&self, id: &str) -> bool {
        let Some(pattern) = &self.semgrep else { return false };
        let regex = self.semgrep_regex.get_or_init(|| {
            RegexBuilder::new(pattern).unicode(false).build().expect("the table is tested")
        });
        regex.is_match(id.as_bytes())
    }
}

pub(super) type Kinds = Vec<&'static WeaknessKind>;

pub(super) fn matching(is_wanted: impl Fn(&WeaknessKind) -> bool) -> Kinds {
    KINDS.iter().filter(|kind| is_wanted(kind)).collect()
}

pub(super) fn credentials() -> Kinds {
    matching(|kind| kind.credentials)
}

/// The kinds of a check such as `CKV_AWS_20`.
pub(super) fn of_checkov(id: &str) -> Kinds {
    let Some((family, number)) = id.rsplit_once('_') else { return Vec::new() };
    if family == "CKV_SECRET" {
        return credentials();
    }
    let Ok(number) = number.parse() else { return Vec::new() };
    matching(|kind| kind.checkov.get(family).is_some_and(|numbers| numbers.contains(&number)))
}

/// The kinds of a rule such as `python.lang.security.audit.eval-detected.eval-detected`.
pub(super) fn of_semgrep(id: &str) -> Kinds {
    let id = id.to_lowercase().replace('_', "-");
    // The folders before a rule's own name say less, so they count only if that says nothing.
    let own_name = id.rsplit('.').next().unwrap_or(&id);
    let kinds = matching(|kind| kind.has_semgrep_rule(own_name));
    if kinds.is_empty() { matching(|kind| kind.has_semgrep_rule(&id)) } else { kinds }
}
