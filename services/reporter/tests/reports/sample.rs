//! Reports to render.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use smith_finding::{
    Advisory, Category, Commit, CommitId, Confidence, Coverage, Cwe, EvidenceMode, Excerpt,
    Finding, FlowStep, Gap, Identity, Location, Novelty, Origin, Package, Region, RepoPath, RuleId,
    Scope, Secret, SecretKind, Severity, Snapshot, Verdict,
};
use smith_proto::{Churn, Measures, Usage};
use smith_reporter::{Criterion, Dismissed, DismissedBy, Report, Scan, Step, Trend, Triage};

/// A finding with no place, excerpt or advice.
pub(crate) fn bare(rule: &str, severity: Severity, title: &str) -> Finding {
    let (identity, category) = (Identity::of(&[rule, title]), Category::new("config"));
    Finding::new(identity, Origin::Pattern, RuleId::new(rule), category, severity, title)
}

pub(crate) fn at(path: &str, line: u32) -> Location {
    Location::line(RepoPath::new(path).unwrap(), line)
}

fn step(path: &str, line: u32, note: &str, code: &str) -> FlowStep {
    let excerpt = Some(Excerpt { first_line: line, lines: vec![code.into()], mark: None });
    FlowStep { excerpt, ..FlowStep::new(at(path, line), note) }
}

pub(crate) fn injection() -> Finding {
    Finding {
        origin: Origin::Flow,
        category: Category::new("injection"),
        confidence: Confidence::percent(90),
        cwe: Some(Cwe(89)),
        description: "Request input is joined into a SQL statement.".into(),
        suggestion: "Pass the value as a bound parameter.".into(),
        location: Some(Location {
            region: Some(Region { columns: Some(16..61), ..Region::lines(47, 47) }),
            ..at("shop/users.py", 47)
        }),
        excerpt: Some(Excerpt {
            first_line: 46,
            lines: vec![
                "    cursor = db.cursor()".into(),
                r#"    cursor.execute("SELECT * FROM users WHERE email = " + email)"#.into(),
                "    return cursor.fetchone()".into(),
            ],
            mark: Some(19..63),
        }),
        evidence_mode: EvidenceMode::AnalyzedFromSource,
        flow: vec![
            step(
                "shop/routes.py",
                12,
                "`request.args` is read into `email`",
                "email = request.args",
            ),
            step("shop/users.py", 47, "it reaches `cursor.execute`", "cursor.execute(query)"),
        ],
        verdict: Verdict::Upheld { reason: "Nothing validates the address on the way.".into() },
        ..bare("sql-injection", Severity::High, "SQL injection")
    }
}

pub(crate) fn leaked_key() -> Finding {
    Finding {
        origin: Origin::History,
        category: Category::secrets(),
        cwe: Some(Cwe(798)),
        suggestion: "Revoke the key: removing it from the tree does not take it back.".into(),
        location: Some(at("config/aws.json", 3)),
        excerpt: Some(Excerpt {
            first_line: 3,
            lines: vec![r#"  "key": "AKIA[masked]","#.into()],
            mark: Some(10..22),
        }),
        evidence_mode: EvidenceMode::Confirmed,
        secret: Some(Secret {
            kind: SecretKind::Vendor,
            provider: Some("AWS".into()),
            revoke_url: Some("https://console.example/iam#/security_credentials".into()),
            commit: Some(Commit { id: CommitId::new("a1b2c3d4".repeat(5)), date: day(0) }),
            in_tree: false,
        }),
        ..bare("aws-access-key", Severity::Critical, "AWS access key in git history")
    }
}

pub(crate) fn vulnerable(name: &str) -> Finding {
    let advisory = Advisory {
        novelty: None,
        id: "GHSA-0000-0000-0000".into(),
        aliases: vec!["CVE-2099-1234".into()],
        summary: "Prototype pollution".into(),
        severity: Severity::High,
        exploited: true,
    };
    Finding {
        origin: Origin::Dependency,
        category: Category::dependencies(),
        location: Some(Location { region: None, ..at("package-lock.json", 1) }),
        package: Some(Package {
            ecosystem: "npm".into(),
            name: name.into(),
            version: "1.0.0".into(),
            advisories: vec![advisory],
            fixed_in: Some("1.0.3".into()),
            direct: Some(false),
            via: vec!["bundler".into()],
            usage: None,
            also_in: Vec::new(),
            scope: Some(Scope::Development),
        }),
        ..bare("vulnerable-package", Severity::High, &format!("{name} 1.0.0 is vulnerable"))
    }
}

pub(crate) fn refuted() -> Finding {
    Finding {
        location: Some(at("shop/settings.py", 9)),
        verdict: Verdict::Refuted {
            reason: "Only the test settings turn it on.".into(),
            quote: "if TESTING:".into(),
            severity_before: Severity::High,
        },
        ..bare("debug-mode", Severity::Medium, "Debug mode is on")
    }
}

pub(crate) fn criterion(step: &str, statement: &str, coverage: Coverage) -> Criterion {
    let activity = match step {
        "StaticPatternScan" => "the scan of the source",
        "GitHistoryScan" => "the scan of git history",
        _ => "the dependency audit",
    };
    Criterion {
        statement: statement.into(),
        step: step.into(),
        activity: activity.into(),
        coverage,
    }
}

/// Seven daily scans.
pub(crate) fn series() -> Vec<Snapshot> {
    let counts =
        [(2, 9, 30), (3, 11, 34), (3, 8, 27), (1, 6, 21), (0, 2, 12), (0, 3, 14), (1, 2, 9)];
    (0..)
        .zip(counts)
        .map(|(number, (findings_critical, findings_high, findings_retained))| Snapshot {
            date: day(number),
            branch: "main".into(),
            findings_critical,
            findings_high,
            findings_medium: findings_retained / 3,
            findings_retained,
            cost_usd: 0.25,
            ..Snapshot::default()
        })
        .collect()
}

/// A reviewed scan with one finding of each kind, a gap and a dismissal.
pub(crate) fn report() -> Report {
    let series = series();
    let shallow = Gap::new("commits before 9f8e7d6", "the clone is shallow");
    let patterns = Coverage::satisfied("212 files");
    Report {
        packages: Vec::new(),
        accepted: Vec::new(),
        is_verbose: true,
        scan: Scan {
            run_id: "2025-11-09T09-30-00-1a2b".into(),
            started: day(6),
            duration_ms: 41_300,
            repository: "shop".into(),
            branch: "main".into(),
            commit: "0123456789".repeat(4),
            triage: Triage::Triaged,
            ..Scan::default()
        },
        account: vec![
            criterion("StaticPatternScan", "Unsafe patterns are identified", patterns.clone()),
            criterion(
                "GitHistoryScan",
                "Committed secrets are identified",
                Coverage::done("50 commits", vec![shallow]),
            ),
        ],
        findings: vec![
            leaked_key(),
            vulnerable("merge"),
            injection(),
            refuted(),
            bare("rate-limit", Severity::Low, "No route is rate limited"),
        ],
        dismissed: vec![Dismissed {
            by: DismissedBy::Comment,
            reason: "a cache key".into(),
            finding: Finding {
                location: Some(at("shop/cache.py", 5)),
                ..bare("weak-hash", Severity::Medium, "Weak hash")
            },
        }],
        trend: Some(Trend {
            previous: Some(series[5].clone()),
            current: series[6].clone(),
            churn: Some(Churn { new: 1, fixed: 4, persisting: 8, unknown: 2 }),
            fixed: vec![Identity(0xf1ced).into()],
        }),
        series,
        trail: vec![Step {
            number: 11,
            name: "StaticPatternScan".into(),
            coverage: patterns,
            duration_ms: 18,
        }],
        measures: Some(Measures {
            system_prompt: 6_100,
            review_prompt: 9_400,
            scanner_findings: 2_300,
            turns: 14,
            turn_ceiling: 100,
            files_read: 23,
            context_window_tokens: 200_000,
            ..Measures::default()
        }),
        decisions: vec!["The admin routes are not deployed.".into()],
        commented: HashSet::new(),
        usage: vec![Usage {
            role: "master".into(),
            model: "large".into(),
            calls: 14,
            input_tokens: 52_000,
            output_tokens: 3_100,
            cost_usd: Some(0.25),
            ..Usage::default()
        }],
    }
}

/// [`report`] with `count` findings, each in a file of its own. Every tenth is critical.
pub(crate) fn crowded(count: usize) -> Report {
    let finding = |number: usize| Finding {
        fingerprint: Identity(number as u64).into(),
        severity: if number.is_multiple_of(10) { Severity::Critical } else { Severity::High },
        location: Some(at(&format!("shop/module_{number}.py"), 47)),
        ..injection()
    };
    Report { findings: (0..count).map(finding).collect(), ..report() }
}

/// [`crowded`] against a baseline that has all but the last finding.
pub(crate) fn with_backlog(count: usize) -> Report {
    let mut report = crowded(count);
    report.scan.baseline = Some("origin/main".into());
    for (number, finding) in (1..).zip(&mut report.findings) {
        finding.novelty = Some(if number == count { Novelty::New } else { Novelty::Existing });
    }
    report
}

/// A report with `text` wherever a repository, a rule file or a model chooses the words.
pub(crate) fn quoting(text: &str) -> Report {
    let owned = || text.to_owned();
    let place = at(&format!("a{}z", text.replace(['\0', '/'], "")), 1);
    let mut finding = Finding {
        rule: RuleId::new(text),
        category: Category::new(text),
        title: owned(),
        description: format!("{text}\n{text}"),
        details: owned(),
        suggestion: owned(),
        location: Some(place.clone()),
        excerpt: Some(Excerpt { first_line: 1, lines: vec![owned(), owned()], mark: Some(1..4) }),
        flow: vec![step(place.path.as_str(), 1, text, text)],
        verdict: Verdict::Refuted {
            reason: owned(),
            quote: owned(),
            severity_before: Severity::High,
        },
        package: vulnerable(text).package,
        ..leaked_key()
    };
    let secret = finding.secret.as_mut().unwrap();
    (secret.provider, secret.revoke_url) = (Some(owned()), Some(format!("javascript:{text}")));
    finding.package.as_mut().unwrap().advisories[0].summary = owned();

    let mut report = report();
    report.scan = Scan {
        repository: owned(),
        branch: owned(),
        ticket: owned(),
        triage: Triage::Degraded { reason: owned() },
        failure: Some(owned()),
        baseline: Some(owned()),
        excludes: vec![owned()],
        replaced_rules: vec![owned()],
        not_obeyed: vec![owned()],
        ..report.scan
    };
    report.account[1].coverage = Coverage::done(text, vec![Gap::new(text, text)]);
    report.trail[0].coverage.note = owned();
    report.series[0].branch = owned();
    report.usage[0].model = owned();
    report.decisions = vec![owned()];
    report.dismissed[0].reason = owned();
    report.findings = vec![finding, refuted()];
    report
}

fn day(number: i64) -> Timestamp {
    "2025-11-03T09:30:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_hours(24 * number)
}
