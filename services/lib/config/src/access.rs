//! What a caller of a server may do, and to which repositories.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::RepositoryKey;

/// Something that a caller may be allowed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    /// Upload source, and start and cancel scans.
    Submit,
    /// Read runs, reports and findings.
    Read,
    /// Dismiss findings, and withdraw dismissals.
    Triage,
    /// Delete a repository's record.
    Admin,
}

/// Some scopes on some repositories.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    /// What it allows.
    pub scopes: Vec<Scope>,
    /// Where.
    pub repositories: Repositories,
}

impl Grant {
    /// Every scope on every repository.
    pub fn everything() -> Self {
        let scopes = <Scope as strum::VariantArray>::VARIANTS.to_vec();
        Self { scopes, repositories: Repositories::All }
    }
}

/// A set of repositories.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repositories {
    /// Every repository.
    All,
    /// Those that one of these patterns covers. With no pattern, there are none.
    Matching(Vec<RepositoryPattern>),
}

impl Repositories {
    /// What a configuration's `repositories` key says; `None` if the key is absent.
    pub(crate) fn of_entry(patterns: Option<&[String]>) -> Self {
        match patterns {
            None => Self::All,
            Some(patterns) => {
                Self::Matching(patterns.iter().map(|text| RepositoryPattern::new(text)).collect())
            }
        }
    }

    /// Whether `repository` is one of them.
    pub fn contain(&self, repository: &RepositoryKey) -> bool {
        match self {
            Self::All => true,
            Self::Matching(patterns) => patterns.iter().any(|pattern| pattern.covers(repository)),
        }
    }

    /// The repositories that are in either set.
    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Matching(one), Self::Matching(other)) => Self::Matching([one, other].concat()),
            _ => Self::All,
        }
    }
}

/// Reads a `repositories` key that is there. Left empty, it means no repository, and never all.
pub(crate) fn stated_list<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    Ok(Some(Option::deserialize(deserializer)?.unwrap_or_default()))
}

/// A repository's key or the start of one, such as `github.com/acme`, where `*` stands for any text.
///
/// It always begins at the host, so that no repository on another host can be named to fit it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepositoryPattern(String);

impl RepositoryPattern {
    /// Reads a pattern, which may also be written as a URL.
    pub fn new(text: &str) -> Self {
        Self(RepositoryKey::typed(text).into())
    }

    /// The pattern, spelled as keys are.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it matches the key, or the key up to one of its slashes.
    fn covers(&self, repository: &RepositoryKey) -> bool {
        let key = repository.as_str();
        let slashes = key.match_indices('/').map(|(slash, _)| slash);
        let mut parents = slashes.filter(|&slash| slash > 0).map(|slash| &key[..slash]);
        self.matches(key) || parents.any(|parent| self.matches(parent))
    }

    fn matches(&self, text: &str) -> bool {
        let Some((start, after_start)) = self.0.split_once('*') else { return self.0 == text };
        let (middle, end) = after_start.rsplit_once('*').unwrap_or(("", after_start));
        let between = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        let Some(mut between) = between else { return false };
        for piece in middle.split('*') {
            let Some((_, rest)) = between.split_once(piece) else { return false };
            between = rest;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(pattern: &str, address: &str) -> bool {
        RepositoryPattern::new(pattern).covers(&RepositoryKey::of(address))
    }

    #[test]
    fn a_pattern_covers_each_address_of_its_repositories() {
        for pattern in [
            "git.example/acme",
            "Git.example/acme/",
            "git.example/*/pay*",
            "https://git.example/acme/*",
        ] {
            for address in
                ["https://git.example/Acme/payments.git", "git@git.example:acme/payments"]
            {
                assert!(covers(pattern, address), "{pattern} {address}");
            }
        }
    }

    #[test]
    fn a_pattern_covers_no_look_alike() {
        for address in [
            "https://git.example/acme-labs/payments",
            "https://git.example.test/acme/payments",
            "https://other.example/git.example/acme/payments",
            "https://git.example/acme/../other/payments",
            "https://git.example:8443/acme/payments",
        ] {
            assert!(!covers("git.example/acme", address), "{address}");
        }
        assert!(!covers("git.example/a*a", "https://git.example/a"));
        assert!(!covers("", "/srv/payments"));
    }
}
