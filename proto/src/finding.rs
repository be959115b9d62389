//! Conversions of a finding and its parts.

use std::ops::Range;

use jiff::Timestamp;
use smith_finding::{self as domain, Category, CommitId, Confidence, Cwe, RepoPath, RuleId};
use smith_finding::{Identity, Region, Scope, SecretKind};

use crate::{
    Advisory, Anchor, Commit, EvidenceMode, Excerpt, Finding, Fix, FixCheck, FlowStep, Location,
    Malformed, Novelty, Origin, Package, Pass, Secret, Severity, Span, Verdict, from_wire, to_wire,
};

impl From<domain::Finding> for Finding {
    fn from(finding: domain::Finding) -> Self {
        Self {
            fingerprint: finding.fingerprint.to_string(),
            rule: finding.rule.to_string(),
            origin: Origin::field(finding.origin),
            category: finding.category.to_string(),
            severity: Severity::field(finding.severity),
            confidence: finding.confidence.get().into(),
            cwe: finding.cwe.map(|cwe| cwe.0),
            title: finding.title,
            description: finding.description,
            details: finding.details,
            suggestion: finding.suggestion,
            fix: finding.fix.map(Into::into),
            location: finding.location.map(Into::into),
            excerpt: finding.excerpt.map(Into::into),
            evidence_mode: EvidenceMode::field(finding.evidence_mode),
            flow: to_wire(finding.flow),
            secret: finding.secret.map(Into::into),
            package: finding.package.map(Into::into),
            pass: finding.pass.map(Pass::field).unwrap_or_default(),
            verdict: Verdict::field(finding.verdict),
            novelty: finding.novelty.map(Novelty::field).unwrap_or_default(),
            inline_ignore_is_foreign: (finding.inline_ignore.as_ref())
                .is_some_and(|comment| comment.is_foreign),
            inline_ignore: finding.inline_ignore.map(|comment| comment.reason),
            covers: to_wire(finding.covers),
            anchor: Some(finding.anchor.into()),
        }
    }
}

impl TryFrom<Finding> for domain::Finding {
    type Error = Malformed;

    fn try_from(finding: Finding) -> Result<Self, Malformed> {
        Ok(Self {
            fingerprint: finding.fingerprint.parse().map_err(|_| Malformed("fingerprint"))?,
            origin: finding.origin().try_into()?,
            severity: finding.severity().try_into()?,
            evidence_mode: finding.evidence_mode().try_into()?,
            pass: finding.pass().try_into().ok(),
            novelty: finding.novelty().try_into().ok(),
            rule: RuleId::new(finding.rule),
            category: Category::new(finding.category),
            confidence: Confidence::percent(finding.confidence),
            cwe: finding.cwe.map(Cwe),
            title: finding.title,
            description: finding.description,
            details: finding.details,
            suggestion: finding.suggestion,
            fix: finding.fix.map(TryInto::try_into).transpose()?,
            location: finding.location.map(TryInto::try_into).transpose()?,
            excerpt: finding.excerpt.map(Into::into),
            flow: from_wire(finding.flow)?,
            secret: finding.secret.map(TryInto::try_into).transpose()?,
            package: finding.package.map(TryInto::try_into).transpose()?,
            verdict: Verdict::optional(finding.verdict)?,
            inline_ignore: finding.inline_ignore.map(|reason| domain::InlineIgnore {
                reason,
                is_foreign: finding.inline_ignore_is_foreign,
            }),
            covers: finding.covers.iter().filter_map(|fact| fact.parse().ok()).collect(),
            anchor: finding.anchor.unwrap_or_default().into(),
        })
    }
}

impl From<domain::Fix> for Fix {
    fn from(fix: domain::Fix) -> Self {
        Self {
            location: Some(fix.location().into()),
            replacement: fix.replacement,
            replaced: fix.replaced,
            check: FixCheck::field(fix.check),
        }
    }
}

impl TryFrom<Fix> for domain::Fix {
    type Error = Malformed;

    fn try_from(fix: Fix) -> Result<Self, Malformed> {
        let check = fix.check().try_into()?;
        let location: domain::Location = fix.location.ok_or(Malformed("location"))?.try_into()?;
        let Region { start_line, end_line, .. } = location.region.ok_or(Malformed("lines"))?;
        let Fix { replacement, replaced, .. } = fix;
        Ok(Self { path: location.path, start_line, end_line, replacement, replaced, check })
    }
}

impl From<domain::Anchor> for Anchor {
    fn from(anchor: domain::Anchor) -> Self {
        Self {
            scope: anchor.scope.map(|hash| hash.0),
            neighbours: anchor.neighbours.map(|hash| hash.0),
            line: anchor.line.map(|hash| hash.0),
            text_identity: anchor.text_identity.map(|hash| hash.0),
            text_place: anchor.text_place.map(|hash| hash.0),
        }
    }
}

impl From<Anchor> for domain::Anchor {
    fn from(anchor: Anchor) -> Self {
        Self {
            scope: anchor.scope.map(Identity),
            neighbours: anchor.neighbours.map(Identity),
            line: anchor.line.map(Identity),
            text_identity: anchor.text_identity.map(Identity),
            text_place: anchor.text_place.map(Identity),
        }
    }
}

impl From<Range<u32>> for Span {
    fn from(Range { start, end }: Range<u32>) -> Self {
        Self { start, end }
    }
}

impl From<Span> for Range<u32> {
    fn from(Span { start, end }: Span) -> Self {
        start..end
    }
}

impl From<domain::Location> for Location {
    fn from(domain::Location { path, region }: domain::Location) -> Self {
        let path = path.to_string();
        match region {
            Some(Region { start_line, end_line, columns }) => {
                Self { path, start_line, end_line, columns: columns.map(Into::into) }
            }
            None => Self { path, ..Self::default() },
        }
    }
}

impl TryFrom<Location> for domain::Location {
    type Error = Malformed;

    fn try_from(location: Location) -> Result<Self, Malformed> {
        let path = RepoPath::new(&location.path).map_err(|_| Malformed("path"))?;
        let region = (location.start_line > 0).then(|| Region {
            columns: location.columns.map(Into::into),
            ..Region::lines(location.start_line, location.end_line)
        });
        Ok(Self { path, region })
    }
}

impl From<domain::Excerpt> for Excerpt {
    fn from(domain::Excerpt { first_line, lines, mark }: domain::Excerpt) -> Self {
        Self { first_line, lines, mark: mark.map(Into::into) }
    }
}

impl From<Excerpt> for domain::Excerpt {
    fn from(Excerpt { first_line, lines, mark }: Excerpt) -> Self {
        Self { first_line, lines, mark: mark.map(Into::into) }
    }
}

impl From<domain::FlowStep> for FlowStep {
    fn from(domain::FlowStep { location, note, excerpt }: domain::FlowStep) -> Self {
        Self { location: Some(location.into()), note, excerpt: excerpt.map(Into::into) }
    }
}

impl TryFrom<FlowStep> for domain::FlowStep {
    type Error = Malformed;

    fn try_from(FlowStep { location, note, excerpt }: FlowStep) -> Result<Self, Malformed> {
        let location = location.ok_or(Malformed("location"))?.try_into()?;
        Ok(Self { location, note, excerpt: excerpt.map(Into::into) })
    }
}

impl From<domain::Secret> for Secret {
    fn from(secret: domain::Secret) -> Self {
        let commit = secret.commit.map(|domain::Commit { id, date }| Commit {
            id: id.to_string(),
            date_ms: date.as_millisecond(),
        });
        Self {
            vendor_format: secret.kind == SecretKind::Vendor,
            provider: secret.provider,
            revoke_url: secret.revoke_url,
            commit,
            in_tree: secret.in_tree,
        }
    }
}

impl TryFrom<Commit> for domain::Commit {
    type Error = Malformed;

    fn try_from(Commit { id, date_ms }: Commit) -> Result<Self, Malformed> {
        let date = Timestamp::from_millisecond(date_ms).map_err(|_| Malformed("commit date"))?;
        Ok(Self { id: CommitId::new(id), date })
    }
}

impl TryFrom<Secret> for domain::Secret {
    type Error = Malformed;

    fn try_from(secret: Secret) -> Result<Self, Malformed> {
        Ok(Self {
            kind: if secret.vendor_format { SecretKind::Vendor } else { SecretKind::Context },
            provider: secret.provider,
            revoke_url: secret.revoke_url,
            commit: secret.commit.map(TryInto::try_into).transpose()?,
            in_tree: secret.in_tree,
        })
    }
}

impl From<domain::Package> for Package {
    fn from(package: domain::Package) -> Self {
        Self {
            ecosystem: package.ecosystem,
            name: package.name,
            version: package.version,
            advisories: to_wire(package.advisories),
            fixed_in: package.fixed_in,
            direct: package.direct,
            via: package.via,
            usage: package.usage.map(Into::into),
            also_in: to_wire(package.also_in),
            development: package.scope.map(|scope| scope == Scope::Development),
        }
    }
}

impl TryFrom<Package> for domain::Package {
    type Error = Malformed;

    fn try_from(package: Package) -> Result<Self, Malformed> {
        Ok(Self {
            ecosystem: package.ecosystem,
            name: package.name,
            version: package.version,
            advisories: from_wire(package.advisories)?,
            fixed_in: package.fixed_in,
            direct: package.direct,
            via: package.via,
            scope: package.development.map(crate::package::scope_of),
            usage: package.usage.map(TryInto::try_into).transpose()?,
            also_in: from_wire(package.also_in)?,
        })
    }
}

impl From<domain::Advisory> for Advisory {
    fn from(advisory: domain::Advisory) -> Self {
        let domain::Advisory { id, aliases, summary, severity, exploited, novelty } = advisory;
        let novelty = novelty.map(Novelty::field).unwrap_or_default();
        Self { id, aliases, summary, severity: Severity::field(severity), exploited, novelty }
    }
}

impl TryFrom<Advisory> for domain::Advisory {
    type Error = Malformed;

    fn try_from(advisory: Advisory) -> Result<Self, Malformed> {
        let severity = advisory.severity().try_into()?;
        let novelty = advisory.novelty().try_into().ok();
        let Advisory { id, aliases, summary, exploited, .. } = advisory;
        Ok(Self { id, aliases, summary, severity, exploited, novelty })
    }
}

impl Verdict {
    /// What a message's `verdict` field holds for `verdict`.
    pub fn field(verdict: domain::Verdict) -> Option<Self> {
        match verdict {
            domain::Verdict::NotExamined => None,
            domain::Verdict::Upheld { reason } => Some(Self { reason, ..Self::default() }),
            domain::Verdict::Refuted { reason, quote, severity_before } => {
                let severity_before = Severity::field(severity_before);
                Some(Self { refuted: true, reason, quote, severity_before, ..Self::default() })
            }
            domain::Verdict::Overrated { reason, quote, severity_before, severity } => {
                let [severity_before, lowered_to] =
                    [severity_before, severity].map(Severity::field);
                Some(Self { refuted: false, reason, quote, severity_before, lowered_to })
            }
        }
    }

    /// The domain value of a message's `verdict` field.
    pub fn optional(field: Option<Self>) -> Result<domain::Verdict, Malformed> {
        Ok(match field {
            None => domain::Verdict::NotExamined,
            Some(verdict) if verdict.lowered_to() != Severity::Unspecified => {
                domain::Verdict::Overrated {
                    severity_before: verdict.severity_before().try_into()?,
                    severity: verdict.lowered_to().try_into()?,
                    reason: verdict.reason,
                    quote: verdict.quote,
                }
            }
            Some(Self { refuted: false, reason, .. }) => domain::Verdict::Upheld { reason },
            Some(verdict) => domain::Verdict::Refuted {
                severity_before: verdict.severity_before().try_into()?,
                reason: verdict.reason,
                quote: verdict.quote,
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detailed_finding() -> domain::Finding {
        let path = RepoPath::new("src/app.py").unwrap();
        let region = Region { columns: Some(3..9), ..Region::lines(4, 5) };
        domain::Finding {
            cwe: Some(Cwe(798)),
            location: Some(domain::Location { path: path.clone(), region: Some(region) }),
            excerpt: Some(domain::Excerpt { first_line: 3, lines: vec!["x".into()], mark: None }),
            flow: vec![domain::FlowStep {
                location: domain::Location { path, region: None },
                note: "read here".into(),
                excerpt: Some(domain::Excerpt { first_line: 1, lines: Vec::new(), mark: None }),
            }],
            secret: Some(domain::Secret {
                kind: SecretKind::Vendor,
                provider: Some("Acme".into()),
                revoke_url: None,
                commit: Some(domain::Commit {
                    id: CommitId::new("ab"),
                    date: Timestamp::default(),
                }),
                in_tree: true,
            }),
            pass: Some(domain::Pass::Redrive),
            verdict: domain::Verdict::Refuted {
                reason: "constant".into(),
                quote: "x = 1".into(),
                severity_before: domain::Severity::High,
            },
            ..domain::Finding::new(
                Identity::of(&["a"]),
                domain::Origin::Master,
                RuleId::new("rule"),
                Category::secrets(),
                domain::Severity::Medium,
                "Title",
            )
        }
    }

    #[test]
    fn a_finding_survives_the_wire() {
        let message = Finding::from(detailed_finding());
        assert_eq!(domain::Finding::try_from(message).unwrap(), detailed_finding());
    }

    #[test]
    fn a_path_that_leaves_the_tree_is_malformed() {
        let location = Some(Location { path: "../secrets".into(), ..Location::default() });
        let message = Finding { location, ..detailed_finding().into() };
        assert!(domain::Finding::try_from(message).is_err());
    }
}
