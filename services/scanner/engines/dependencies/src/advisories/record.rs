//! OSV's record format, of which only what the audit needs is read.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use smith_finding::{Cwe, Severity, truncated};

use super::notice::{Notice, Range};
use super::severity::{self, of_vector, severity_named};
use super::symbol::Symbol;
use crate::Ecosystem;
use crate::ecosystem::swift_name;

const MAX_SUMMARY_CHARACTERS: usize = 200;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) modified: Option<String>,
    withdrawn: Option<String>,
    #[serde(deserialize_with = "nullable")]
    aliases: Vec<String>,
    summary: Option<String>,
    details: Option<String>,
    #[serde(deserialize_with = "nullable")]
    severity: Vec<Score>,
    #[serde(deserialize_with = "nullable")]
    affected: Vec<Affected>,
    #[serde(deserialize_with = "nullable")]
    database_specific: Specifics,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Affected {
    #[serde(deserialize_with = "nullable")]
    package: Package,
    #[serde(deserialize_with = "nullable")]
    severity: Vec<Score>,
    #[serde(deserialize_with = "nullable")]
    ranges: Vec<Range>,
    #[serde(deserialize_with = "nullable")]
    versions: Vec<String>,
    #[serde(deserialize_with = "nullable")]
    database_specific: Specifics,
    ecosystem_specific: Value,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Package {
    ecosystem: String,
    name: String,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Score {
    score: String,
}

/// The schema leaves these to each database, so they may have any shape.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Specifics {
    severity: Value,
    cwe_ids: Value,
    /// RustSec's mark for a notice that reports no vulnerability.
    informational: Value,
}

fn nullable<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl Record {
    pub(crate) fn is_withdrawn(&self) -> bool {
        self.withdrawn.is_some()
    }

    /// The packages that it is about, by canonical name, each once.
    pub(crate) fn packages(&self) -> Vec<(Ecosystem, String)> {
        let mut packages: Vec<_> = self.affected.iter().filter_map(Affected::package).collect();
        packages.sort();
        packages.dedup();
        packages
    }

    /// What it says about one package.
    pub(crate) fn notice(&self, package: &(Ecosystem, String)) -> Notice {
        let affected: Vec<_> = self
            .affected
            .iter()
            .filter(|affected| affected.package().as_ref() == Some(package))
            .collect();
        let cwes = self.database_specific.cwe_ids.as_array().into_iter().flatten();
        let cwes: Vec<Cwe> = cwes.filter_map(|id| id.as_str()?.parse().ok()).collect();
        let text = self.summary.as_deref().filter(|text| !text.trim().is_empty());
        let text = text.or(self.details.as_deref()).unwrap_or_default().trim();
        let ranges = affected.iter().flat_map(|affected| &affected.ranges);
        let mut ids = std::iter::once(&self.id).chain(&self.aliases);
        let severity = self.rating(&affected);
        let texts = [&self.summary, &self.details].into_iter().flatten();
        let stated_severity = match severity {
            Some(_) => None,
            None => texts.filter_map(|text| severity::stated_in(text)).max(),
        };
        let specifics = affected.iter().map(|affected| &affected.ecosystem_specific);
        Notice {
            id: self.id.clone(),
            aliases: self.aliases.clone(),
            summary: truncated(text.lines().next().unwrap_or(text), MAX_SUMMARY_CHARACTERS).into(),
            severity,
            stated_severity,
            symbols: specifics.flat_map(Symbol::all_in).collect(),
            // GitHub files malware under the weakness "embedded malicious code".
            malware: ids.any(|id| id.starts_with("MAL-")) || cwes.contains(&Cwe(506)),
            ranges: ranges.filter(|range| range.orders_versions()).cloned().collect(),
            versions: affected.iter().flat_map(|affected| affected.versions.clone()).collect(),
        }
    }

    /// The most specific rating: the package's vector, the record's vector, then its label.
    fn rating(&self, affected: &[&Affected]) -> Option<Severity> {
        let package_scores = affected.iter().flat_map(|affected| &affected.severity);
        by_cvss(package_scores)
            .or_else(|| by_cvss(&self.severity))
            .or_else(|| severity_named(self.database_specific.severity.as_str()?))
            .or_else(|| informational_rating(affected))
    }
}

impl Affected {
    fn package(&self) -> Option<(Ecosystem, String)> {
        // A suffix names a repository, as in `Maven:https://repo.example`.
        let ecosystem: Ecosystem = self.package.ecosystem.split(':').next()?.parse().ok()?;
        let name = match ecosystem {
            // OSV's schema asks for the whole address, and GitHub's records leave out the scheme.
            Ecosystem::Swift => swift_name(&self.package.name),
            _ => self.package.name.clone(),
        };
        Some((ecosystem, ecosystem.canonical_name(&name)))
    }
}

/// RustSec gives no rating to a notice that is only informational.
fn informational_rating(affected: &[&Affected]) -> Option<Severity> {
    let kind = affected.iter().find_map(|entry| entry.database_specific.informational.as_str())?;
    Some(if kind == "unsound" { Severity::Medium } else { Severity::Low })
}

/// The worst of the vectors' scores, on CVSS's qualitative scale.
fn by_cvss<'a>(scores: impl IntoIterator<Item = &'a Score>) -> Option<Severity> {
    scores.into_iter().filter_map(|score| of_vector(&score.score)).max()
}
