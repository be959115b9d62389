use proptest::prelude::*;
use smith_finding::Severity::{Critical, High, Low, Medium};
use smith_finding::{Category, Cwe, Region, SecretKind};
use strum::VariantArray;

use super::super::samples::{
    authored, committed, flow, hit, place, secret, seeded, titles, vulnerable,
};
use super::*;

/// A review that was shown lines 1 to 50 of the samples' file, and reconciled `facts`.
fn having_read(facts: &[Finding]) -> MasterAnswer {
    MasterAnswer {
        shown: vec![Location { region: Some(Region::lines(1, 50)), ..place("app.py", 1) }],
        reconciled: facts.iter().map(|fact| fact.fingerprint).collect(),
        ..MasterAnswer::default()
    }
}

#[test]
fn a_fact_that_the_master_was_never_shown_is_delivered_at_any_severity() {
    let facts = vec![hit("a", 1, Critical), hit("b", 2, High), hit("c", 3, Medium)];
    let review =
        MasterAnswer { findings: vec![authored("own", 9, Low)], ..MasterAnswer::default() };
    assert_eq!(titles(&merge(review, facts, None).findings), ["a", "b", "c", "own"]);
}

#[test]
fn silence_dismisses_neither_a_traced_flow_nor_what_would_trip_the_gate() {
    let facts = vec![flow("flow", 1, 2, Medium), hit("high", 3, High), hit("medium", 4, Medium)];
    let merged = merge(having_read(&facts), facts, Some(High));
    assert_eq!(titles(&merged.findings), ["flow", "high"]);
    assert_eq!(merged.dismissed.len(), 1);
}

#[test]
fn a_finding_restates_a_flow_from_any_of_its_steps_but_only_for_a_related_weakness() {
    let weakness = |number, finding| Finding { cwe: Some(Cwe(number)), ..finding };
    let facts = vec![weakness(78, flow("flow", 2, 8, Critical))];
    let unnamed = Finding { category: Category::new("other"), ..authored("unnamed", 8, Low) };
    let others = vec![weakness(200, authored("note", 8, Low)), unnamed];
    let merged =
        merge(MasterAnswer { findings: others, ..having_read(&facts) }, facts.clone(), None);
    assert_eq!(titles(&merged.findings), ["flow", "note", "unnamed"]);

    let findings = vec![weakness(77, authored("own", 2, High))];
    let merged = merge(MasterAnswer { findings, ..having_read(&facts) }, facts.clone(), None);
    assert_eq!(titles(&merged.findings), ["own"]);
    assert_eq!(merged.findings[0].flow, facts[0].flow);
}

#[test]
fn a_finding_stands_for_the_facts_that_it_covers_but_clears_none_at_the_gate() {
    let facts = vec![flow("first", 1, 2, High), flow("second", 3, 4, High), hit("third", 5, Low)];
    let covers = facts.iter().map(|fact| fact.fingerprint).collect();
    let findings = vec![Finding { covers, ..authored("own", 40, High) }];
    let review = || MasterAnswer { findings: findings.clone(), ..having_read(&facts) };

    let merged = merge(review(), facts.clone(), None);
    assert_eq!((titles(&merged.findings), merged.dismissed.len()), (vec!["own"], 2));
    assert_eq!(merged.findings[0].fingerprint, facts[0].fingerprint);
    assert_eq!(titles(&merge(review(), facts.clone(), Some(High)).findings), ["own", "second"]);
}

#[test]
fn a_fact_that_the_master_confirms_is_delivered_as_the_scanner_wrote_it() {
    let facts = vec![hit("true", 1, Low), hit("passed over", 2, Low)];
    let review = MasterAnswer { confirmed: [facts[0].fingerprint].into(), ..having_read(&facts) };
    assert_eq!(titles(&merge(review, facts, None).findings), ["true"]);
}

#[test]
fn the_master_wins_a_collision_under_the_facts_fingerprint() {
    let fact = hit("fact", 4, Critical);
    let review =
        MasterAnswer { findings: vec![authored("own", 4, Low)], ..MasterAnswer::default() };
    let merged = merge(review, vec![fact.clone()], None);
    assert_eq!(titles(&merged.findings), ["own"]);
    assert_eq!(merged.findings[0].fingerprint, fact.fingerprint);
}

#[test]
fn a_fact_is_dismissed_only_if_its_line_was_shown_and_reconciled() {
    let facts = vec![hit("read", 10, High), hit("unread", 60, High), hit("unasked", 11, High)];
    let merged = merge(having_read(&facts[..2]), facts, None);
    assert_eq!(titles(&merged.findings), ["unread", "unasked"]);
    assert_eq!(titles(merged.dismissed.iter().map(|dismissed| &dismissed.finding)), ["read"]);
}

#[test]
fn a_password_is_dismissed_only_with_a_stated_reason_and_a_token_never() {
    let mut facts = vec![secret("explained", 1), secret("passed over", 2), secret("token", 3)];
    for password in &mut facts[..2] {
        password.secret.as_mut().unwrap().kind = SecretKind::Context;
    }
    let reasons = [0, 2].map(|index| (facts[index].fingerprint, "a fixture".to_owned())).into();
    let merged = merge(MasterAnswer { reasons, ..having_read(&facts) }, facts, None);
    assert_eq!(titles(&merged.findings), ["passed over", "token"]);
    assert_eq!(merged.dismissed[0].reason, "a fixture");
}

#[test]
fn history_and_advisories_survive_reading_reasons_and_collisions() {
    let facts = vec![committed("old key", 1, false), vulnerable("package", 2, High)];
    let reasons = facts.iter().map(|fact| (fact.fingerprint, "fine".to_owned())).collect();
    let findings = vec![authored("other bug", 1, Low), authored("outdated", 2, Low)];
    let merged = merge(MasterAnswer { findings, reasons, ..having_read(&facts) }, facts, None);
    assert_eq!(titles(&merged.findings), ["old key", "package", "other bug"]);
    assert_eq!((merged.findings[1].severity, &*merged.findings[1].details), (High, "outdated"));
}

#[test]
fn analysis_of_a_file_that_was_never_read_is_only_potential() {
    let claim = |path| Finding {
        location: Some(place(path, 1)),
        evidence_mode: EvidenceMode::AnalyzedFromSource,
        ..authored(path, 1, High)
    };
    let findings = vec![claim("app.py"), claim("unread.py")];
    let merged = merge(MasterAnswer { findings, ..having_read(&[]) }, Vec::new(), None);
    let modes: Vec<_> = merged.findings.iter().map(|finding| finding.evidence_mode).collect();
    assert_eq!(modes, [EvidenceMode::AnalyzedFromSource, EvidenceMode::Potential]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_fact_disappears_unaccounted(
        facts in prop::collection::vec((1..80_u32, prop::sample::select(Severity::VARIANTS)), 0..20),
        own_lines in prop::collection::vec(1..80_u32, 0..10),
    ) {
        let facts: Vec<_> = (facts.iter().enumerate())
            .map(|(index, &(line, severity))| hit(&index.to_string(), line, severity))
            .collect();
        let findings = own_lines.iter().map(|&line| authored("own", line, Low)).collect();
        let merged = merge(MasterAnswer { findings, ..having_read(&facts) }, facts.clone(), None);
        let dismissed = merged.dismissed.iter().map(|dismissed| &dismissed.finding);
        let listed: Vec<_> = merged.findings.iter().chain(dismissed).collect();
        for fact in &facts {
            prop_assert_eq!(listed.iter().filter(|one| one.fingerprint == fact.fingerprint).count(), 1);
        }
        prop_assert_eq!(merged.findings.len(), own_lines.len() + merged.promoted);
    }
}
