//! Findings for the policy tests.

use jiff::Timestamp;
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;
use smith_finding::{
    Advisory, Category, Commit, CommitId, Finding, FlowStep, Identity, Location, Origin, Package,
    RepoPath, RuleId, Secret, SecretKind, Severity,
};

pub(super) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

pub(super) fn place(path: &str, line: u32) -> Location {
    Location::line(RepoPath::new(path).unwrap(), line)
}

/// A pattern hit in `app.py`, whose title is also its identity.
pub(super) fn hit(title: &str, line: u32, severity: Severity) -> Finding {
    let (rule, category) = (RuleId::new("rule"), Category::new("injection"));
    let identity = Identity::of(&[title]);
    Finding {
        location: Some(place("app.py", line)),
        ..Finding::new(identity, Origin::Pattern, rule, category, severity, title)
    }
}

pub(super) fn authored(title: &str, line: u32, severity: Severity) -> Finding {
    Finding { origin: Origin::Master, description: title.into(), ..hit(title, line, severity) }
}

/// A flow from the line `source` of `app.py` to the line `sink`.
pub(super) fn flow(title: &str, source: u32, sink: u32, severity: Severity) -> Finding {
    let step = |line| FlowStep::new(place("app.py", line), "");
    Finding {
        origin: Origin::Flow,
        flow: [source, sink].map(step).into(),
        ..hit(title, sink, severity)
    }
}

pub(super) fn in_function(name: &str, mut finding: Finding) -> Finding {
    finding.anchor.scope = Some(Identity::of(&[name]));
    finding
}

/// An uncommitted vendor token.
pub(super) fn secret(title: &str, line: u32) -> Finding {
    let secret = Secret {
        kind: SecretKind::Vendor,
        provider: None,
        revoke_url: None,
        commit: None,
        in_tree: true,
    };
    Finding {
        category: Category::secrets(),
        secret: Some(secret),
        ..hit(title, line, Severity::High)
    }
}

/// What the history scan says of a vendor token.
pub(super) fn committed(title: &str, line: u32, in_tree: bool) -> Finding {
    let finding = secret(title, line);
    let commit = Some(Commit { id: CommitId::new("c0ffee"), date: Timestamp::UNIX_EPOCH });
    Finding {
        origin: Origin::History,
        severity: if in_tree { Severity::High } else { Severity::Critical },
        secret: finding.secret.clone().map(|secret| Secret { commit, in_tree, ..secret }),
        ..finding
    }
}

pub(super) fn vulnerable(title: &str, line: u32, severity: Severity) -> Finding {
    let package = Package {
        ecosystem: "npm".into(),
        name: title.into(),
        version: "1.0.0".into(),
        advisories: Vec::new(),
        fixed_in: None,
        direct: None,
        via: Vec::new(),
        usage: None,
        also_in: Vec::new(),
        scope: None,
    };
    Finding { origin: Origin::Dependency, package: Some(package), ..hit(title, line, severity) }
}

/// One package at `version`, with advisories of these ids and severities.
pub(super) fn with_advisories(version: &str, advisories: &[(&str, Severity)]) -> Finding {
    let worst = advisories.iter().map(|&(_, severity)| severity).max();
    let mut finding = vulnerable("package", 1, worst.unwrap_or(Severity::High));
    finding.fingerprint = Identity::of(&[version]).into();
    let advisory = |&(id, severity): &(&str, Severity)| Advisory {
        id: id.into(),
        aliases: Vec::new(),
        summary: String::new(),
        severity,
        exploited: false,
        novelty: None,
    };
    finding.package.as_mut().unwrap().advisories = advisories.iter().map(advisory).collect();
    finding
}

pub(super) fn titles<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<&'a str> {
    findings.into_iter().map(|finding| finding.title.as_str()).collect()
}
