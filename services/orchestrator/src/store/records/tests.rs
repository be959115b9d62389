use std::collections::{BTreeMap, BTreeSet};

use prost::Message;
use smith_config::{Repositories, RepositoryKey, RepositoryPattern};
use smith_finding::{
    Category, Check, Identity, Location, Origin, RepoPath, RuleId, Severity, assign_fingerprints,
};
use smith_proto::{
    DismissalNote, DismissedBy, Finding, FindingList, Findings, Job, PathOwners, Query,
    RepositoryView, Run,
};

use super::*;
use crate::record::{Day, Deadlines, Observation, Owners, Scope, Search, Sighting};
use crate::store::tests::store;
use crate::store::{NewRun, Store, Window};

/// `count` findings in `app.py`, of which every third is Low and the others High.
fn hits(count: u32) -> Vec<Finding> {
    let mut findings = Vec::new();
    for line in 1..=count {
        let severity = if line % 3 == 0 { Severity::Low } else { Severity::High };
        let (rule, category) = (RuleId::new("rule"), Category::new("injection"));
        let identity = Identity(line.into());
        findings.push(smith_finding::Finding {
            location: Some(Location::line(RepoPath::new("app.py").unwrap(), line)),
            ..smith_finding::Finding::new(
                identity,
                Origin::Pattern,
                rule,
                category,
                severity,
                "Hit",
            )
        });
    }
    assign_fingerprints(&mut findings);
    smith_proto::to_wire(findings)
}

fn address(name: &str) -> String {
    format!("https://git.example/{name}")
}

fn days_ago(days: i64) -> i64 {
    Day::today().plus(-days).start_ms()
}

/// A full scan of the repository `name` that found `count` findings.
async fn scan(store: &Store, name: &str, at_ms: i64, count: u32) {
    let search = Search {
        checks: [Check::Patterns].into(),
        included: ["app.py".to_owned()].into(),
        is_full: true,
        is_satisfied: true,
        ..Search::default()
    };
    let owners = PathOwners { path: "app.py".into(), owners: vec![format!("@{name}")] };
    let run = Run { run_id: format!("{name}-{at_ms}"), started_ms: at_ms, ..Run::default() };
    let observation = Observation {
        run_id: run.run_id.clone(),
        at_ms,
        commit: String::new(),
        scope: Scope::Scan(Box::new(search)),
        sightings: hits(count).into_iter().map(Sighting::from).collect(),
        owners: Some(Owners::new(&[owners])),
    };
    let change = RecordChange {
        address: address(name),
        observation,
        packages: None,
        shortfall: String::new(),
        reusable: None,
    };
    let mut transaction = store.pool.begin().await.unwrap();
    apply(&mut transaction, &run, change).await.unwrap();
    transaction.commit().await.unwrap();
}

fn everything() -> Selection {
    Selection::new(Repositories::All, None, "")
}

async fn list(store: &Store, selection: &Selection, query: Query) -> FindingList {
    let window = Window::new(query.limit, 0, 1000);
    store.matching_findings(selection, &query, window).await.unwrap()
}

#[tokio::test]
async fn pages_of_findings_neither_skip_nor_repeat() {
    let (store, _folder) = store().await;
    for name in ["acme/api", "acme/api-2", "acme/web"] {
        scan(&store, name, days_ago(0), 7).await;
    }
    let (mut paged, mut page_token) = (Vec::new(), None);
    loop {
        let page =
            list(&store, &everything(), Query { limit: 4, page_token, ..Query::default() }).await;
        assert_eq!(page.total, Some(21));
        paged.extend(page.findings);
        page_token = page.next_page_token;
        if page_token.is_none() {
            break;
        }
    }
    assert_eq!(paged, list(&store, &everything(), Query::default()).await.findings);
    let of_one = Query { owner: "api".into(), rule: "r*".into(), limit: 2, ..Query::default() };
    assert_eq!(list(&store, &everything(), of_one).await.total, Some(7));
}

#[tokio::test]
async fn the_database_and_the_pattern_agree_on_what_a_caller_may_see() {
    let (store, _folder) = store().await;
    let names =
        ["acme/api", "acme/api/sub", "acme/api-2", "acme/a_i", "acme-labs/api", "other/acme/api"];
    for name in names {
        scan(&store, name, days_ago(0), 1).await;
    }
    for pattern in
        ["acme", "acme/api", "acme/a_i", "acme/api*", "*/api", "ac*e/*i", "a%", "acme/ap"]
    {
        let visible = Repositories::Matching(vec![RepositoryPattern::new(&address(pattern))]);
        let keys = names.iter().map(|name| RepositoryKey::of(&address(name)));
        let expected: BTreeSet<String> =
            keys.filter(|key| visible.contain(key)).map(Into::into).collect();
        let listed = list(&store, &Selection::new(visible, None, ""), Query::default()).await;
        assert_eq!(listed.repositories, expected.len() as u64, "{pattern}");
        let found = listed.findings.into_iter().map(|finding| finding.repository_key);
        assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{pattern}");
    }
}

#[tokio::test]
async fn the_overview_follows_fixes_dismissals_deadlines_and_forgetting() {
    let (store, _folder) = store().await;
    let key = RepositoryKey::of(&address("acme/api"));
    scan(&store, "acme/api", days_ago(40), 6).await;
    scan(&store, "acme/web", days_ago(3), 2).await;
    scan(&store, "acme/api", days_ago(35), 4).await;
    let deadlines = Deadlines(BTreeMap::from([(smith_proto::Severity::High, 7)]));
    store.adopt_deadlines(&deadlines).await.unwrap();
    // Open High findings, how many were fixed, and how many are overdue by the chart and by the list.
    let standing = async || {
        let overview = store.overview(&everything()).await.unwrap();
        let overdue =
            list(&store, &everything(), Query { overdue: true, ..Query::default() }).await;
        let fixed: u64 = overview.days.iter().map(|day| day.fixed).sum();
        (overview.open.unwrap().high, fixed, overview.days[83].overdue, overdue.findings.len())
    };
    assert_eq!(standing().await, (5, 2, 3, 3));
    let worst = store.overview(&everything()).await.unwrap().owners.remove(0);
    assert_eq!((worst.owner.as_str(), worst.overdue), ("@acme/api", 3));
    let stale =
        store.repositories(&everything(), RepositoryView::Stale, Window::new(0, 0, 9)).await;
    let [stale] = &stale.unwrap().repositories[..] else { panic!("one is expected") };
    assert_eq!((stale.key.as_str(), stale.overdue), (key.as_str(), 3));

    let note = DismissalNote {
        by: DismissedBy::Server.into(),
        at_ms: days_ago(2),
        until: Some(Day::today().plus(-1).date().to_string()),
        ..DismissalNote::default()
    };
    let unknown = BTreeMap::from([(key.clone(), BTreeSet::from([1, 99]))]);
    assert!(store.triage(&unknown, &Triage::Dismiss(note.clone())).await.is_err());
    let first = BTreeMap::from([(key.clone(), BTreeSet::from([1]))]);
    assert_eq!(store.triage(&first, &Triage::Dismiss(note)).await.unwrap(), 1);
    assert_eq!(standing().await, (4, 2, 2, 2));
    store.expire_dismissals(Day::today()).await.unwrap();
    assert_eq!(standing().await, (5, 2, 3, 3));

    store.forget(&key, "admin", days_ago(0)).await.unwrap();
    assert_eq!(standing().await, (2, 0, 0, 0));
    assert_eq!(store.audit(&everything(), Window::new(0, 0, 9)).await.unwrap().entries.len(), 2);
}

#[tokio::test]
async fn scans_that_end_together_lose_no_count() {
    let (store, _folder) = store().await;
    let names = ["acme/api", "acme/web", "acme/api", "acme/web", "acme/api", "acme/db"];
    futures::future::join_all(names.map(|name| scan(&store, name, days_ago(0), 3))).await;
    let overview = store.overview(&everything()).await.unwrap();
    assert_eq!((overview.repositories, overview.open.unwrap().high), (3, 6));
}

#[tokio::test]
async fn an_old_record_gets_its_dates_from_the_runs_of_its_branch() {
    let (store, _folder) = store().await;
    let job = Job { repository: address("acme/api"), ..Job::default() };
    let mut latest = String::new();
    for (branch, age, count) in [("topic", 30, 2), ("main", 20, 1), ("main", 10, 2)] {
        let new = NewRun { job: &job, run: Run::default(), resumable: false, position: 0 };
        let (run, _) = store.create(new).await.unwrap();
        let run = Run { branch: branch.into(), started_ms: days_ago(age), ..run };
        sqlx::query("UPDATE runs SET run = $2, findings = $3, repository_key = NULL WHERE id = $1")
            .bind(&run.run_id)
            .bind(run.encode_to_vec())
            .bind(Findings { findings: hits(count) }.encode_to_vec())
            .execute(&store.pool)
            .await
            .unwrap();
        latest = run.run_id;
    }
    for statement in [
        "INSERT INTO latest (name, run_id, whole) VALUES ('https://git.example/acme/api', $1, 1)",
        "INSERT INTO findings VALUES ($1, 0, 4, '', '', ''), ($1, 1, 4, '', '', '')",
    ] {
        sqlx::query(statement).bind(&latest).execute(&store.pool).await.unwrap();
    }

    store.import_old_records().await.unwrap();

    let listed = list(&store, &everything(), Query::default()).await;
    let dates =
        listed.findings.iter().flat_map(|finding| &finding.life).map(|life| life.first_seen_ms);
    assert_eq!(Vec::from_iter(dates), [days_ago(20), days_ago(10)]);
    let key = store.repository_of_run(&latest.into()).await.unwrap();
    assert_eq!((key, listed.incomplete), (Some(RepositoryKey::of(&job.repository)), 0));
}
