use std::collections::BTreeMap;

use proptest::prelude::*;
use smith_config::RepositoryKey;
use smith_finding::{
    Category, Check, Identity, Location, Origin, RepoPath, RuleId, Severity, assign_fingerprints,
};
use smith_proto::{Action, Advisory, DismissalNote, DismissedBy, Finding, FindingState, Package};

use super::tally::{ALL, Sign, Tally};
use super::*;

const FILES: [&str; 2] = ["a.py", "b.py"];

/// A pattern's match on `code`, with the fingerprint that a scan would give it.
fn hit(code: &str, file: &str, line: u32) -> Finding {
    let (rule, category) = (RuleId::new("rule"), Category::new("injection"));
    let identity = Identity::of(&[code]);
    let mut findings = [smith_finding::Finding {
        location: Some(Location::line(RepoPath::new(file).unwrap(), line)),
        ..smith_finding::Finding::new(
            identity,
            Origin::Pattern,
            rule,
            category,
            Severity::High,
            code,
        )
    }];
    assign_fingerprints(&mut findings);
    let [finding] = findings;
    finding.into()
}

fn vulnerable(version: &str, advisory: &str) -> Finding {
    let severity = smith_proto::Severity::High.into();
    let advisories = vec![Advisory { id: advisory.into(), severity, ..Advisory::default() }];
    let package =
        Package { name: "mail".into(), version: version.into(), advisories, ..Package::default() };
    Finding { package: Some(package), ..hit(version, "a.py", 1) }
}

/// A scan on `day` of these `files` alone.
fn scan_of(files: &[&str], day: i64, findings: Vec<Finding>) -> Observation {
    let search = Search {
        checks: [Check::Patterns].into(),
        included: files.iter().map(|&file| file.to_owned()).collect(),
        ..Search::default()
    };
    Observation {
        run_id: format!("run-{day}"),
        at_ms: Day(day).start_ms(),
        commit: String::new(),
        scope: Scope::Scan(Box::new(search)),
        sightings: findings.into_iter().map(Sighting::from).collect(),
        owners: None,
    }
}

fn scan(record: &mut Vec<Tracked>, day: i64, findings: Vec<Finding>) {
    scan_of(&FILES, day, findings).apply(record);
}

fn note(day: i64, until: Option<i64>) -> DismissalNote {
    DismissalNote {
        by: DismissedBy::Server.into(),
        author: Some("triager".into()),
        at_ms: Day(day).start_ms(),
        reason: "Unreachable".into(),
        until: until.map(|day| Day(day).date().to_string()),
    }
}

/// The state of each finding, and the day on which it was first seen.
fn lives(record: &[Tracked]) -> Vec<(FindingState, i64)> {
    record.iter().map(|one| (one.life.state(), Day::at(one.life.first_seen_ms).0)).collect()
}

fn actions(tracked: &Tracked) -> Vec<Action> {
    tracked.life.history.iter().map(|event| event.action()).collect()
}

#[test]
fn a_finding_that_comes_back_is_the_same_one() {
    let mut record = Vec::new();
    scan(&mut record, 1, vec![hit("run(x)", "a.py", 3)]);
    scan(&mut record, 2, vec![]);
    assert_eq!(lives(&record), [(FindingState::Fixed, 1)]);
    scan(&mut record, 3, vec![hit("run(x)", "a.py", 9)]);
    assert_eq!(lives(&record), [(FindingState::Open, 1)]);
    assert_eq!(actions(&record[0]), [Action::Found, Action::Fixed, Action::Reopened]);
}

#[test]
fn moving_or_editing_a_finding_does_not_restart_its_deadline() {
    let mut record = Vec::new();
    scan(&mut record, 1, vec![hit("run(x)", "a.py", 3)]);
    scan(&mut record, 2, vec![hit("run(x)", "b.py", 7)]);
    scan(&mut record, 3, vec![hit("run(renamed)", "b.py", 7)]);
    assert_eq!(lives(&record), [(FindingState::Open, 1)]);
}

#[test]
fn a_copy_does_not_take_the_place_of_a_finding_that_was_not_looked_for() {
    let mut record = Vec::new();
    scan(&mut record, 1, vec![hit("run(x)", "a.py", 3)]);
    scan_of(&["b.py"], 2, vec![hit("run(x)", "b.py", 3)]).apply(&mut record);
    assert_eq!(lives(&record), [(FindingState::Open, 1), (FindingState::Open, 2)]);
}

#[test]
fn an_upgrade_fixes_a_package_only_if_it_leaves_its_advisories_behind() {
    let mut record = Vec::new();
    scan(&mut record, 1, vec![vulnerable("1.0", "OLD-1")]);
    scan(&mut record, 2, vec![vulnerable("1.1", "OLD-1")]);
    scan(&mut record, 3, vec![vulnerable("2.0", "NEW-2")]);
    assert_eq!(lives(&record), [(FindingState::Fixed, 1), (FindingState::Open, 3)]);
}

#[test]
fn a_dismissal_holds_through_a_scan_that_began_before_it_and_then_runs_out() {
    let mut record = Vec::new();
    scan(&mut record, 1, vec![hit("run(x)", "a.py", 3)]);
    assert!(dismiss(&mut record, 0, &note(2, Some(5))).unwrap());
    scan(&mut record, 2, vec![hit("run(x)", "a.py", 3)]);
    record[0].expire(Day(5));
    assert_eq!(lives(&record), [(FindingState::Dismissed, 1)]);
    record[0].expire(Day(6));
    assert_eq!(actions(&record[0]), [Action::Found, Action::Dismissed, Action::Expired]);
    assert!(record[0].dismissals.is_empty());
}

#[test]
fn a_withdrawn_dismissal_does_not_return_with_a_scan_that_obeyed_it() {
    let mut record = Vec::new();
    scan(&mut record, 1, vec![hit("run(x)", "a.py", 3)]);
    dismiss(&mut record, 0, &note(2, None)).unwrap();
    let mut under_way = scan_of(&FILES, 3, vec![hit("run(x)", "a.py", 3)]);
    under_way.sightings[0].dismissal = Some(note(2, None));
    assert!(record[0].withdraw_dismissal("triager", Day(3).start_ms()));
    under_way.apply(&mut record);
    assert_eq!(lives(&record), [(FindingState::Open, 1)]);
}

#[test]
fn a_dismissal_covers_neither_other_code_nor_a_new_advisory() {
    for (first, then) in [
        (hit("run(x)", "a.py", 3), hit("run(other)", "a.py", 3)),
        (vulnerable("1.0", "OLD-1"), vulnerable("1.0", "NEW-2")),
    ] {
        let mut record = Vec::new();
        scan(&mut record, 1, vec![first]);
        dismiss(&mut record, 0, &note(2, None)).unwrap();
        scan(&mut record, 3, vec![then]);
        assert_eq!(lives(&record), [(FindingState::Open, 1)]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    /// Each day has a scan that finds some of six findings, and perhaps a dismissal.
    #[test]
    fn the_counts_and_the_record_agree_with_the_last_scan(
        days in prop::collection::vec((0..64_u8, prop::option::of(0..6_usize)), 1..12),
    ) {
        let key = RepositoryKey::of("https://git.example/acme/api");
        let deadlines = Deadlines(BTreeMap::from([(smith_proto::Severity::High, 3)]));
        let mut tally = Tally::new(&key, &deadlines);
        let mut record: Vec<Tracked> = Vec::new();
        for (today, (present, dismissed)) in (1..).zip(days) {
            record.iter().for_each(|tracked| tally.count_finding(tracked, Sign::Remove));
            let lines = (0..6).filter(|line| present >> line & 1 == 1);
            let findings = lines.map(|line| hit(&format!("run({line})"), "a.py", line + 1));
            scan(&mut record, today, findings.collect());
            if let Some(position) = dismissed.filter(|&position| position < record.len()) {
                dismiss(&mut record, position, &note(today, None)).unwrap();
            }
            record.iter().for_each(|tracked| tally.count_finding(tracked, Sign::Add));

            let still_there = record.iter().filter(|tracked| !tracked.is_fixed()).count();
            prop_assert_eq!(still_there, present.count_ones() as usize);
            let due = record.iter().filter_map(|tracked| tracked.due(&deadlines));
            let overdue = due.filter(|&due| due <= Day(today)).count() as i64;
            let so_far = tally.daily.iter().filter(|((subject, day), _)| {
                subject.owner == ALL && subject.repository == ALL && *day <= Day(today)
            });
            prop_assert_eq!(so_far.map(|(_, counts)| counts.overdue).sum::<i64>(), overdue);
        }
    }
}
