use futures::TryStreamExt;
use jiff::Timestamp;
use smith_proto::event::Kind;
use smith_proto::{Format, Job, Outputs, Run, ScanRequest, StepRecord};

use super::*;

#[cfg(not(feature = "cluster"))]
pub(super) async fn store() -> (Store, tempfile::TempDir) {
    let folder = tempfile::Builder::new().prefix("state #1 ?%").tempdir().unwrap();
    (Store::sqlite(folder.path(), Caller::Client).await.unwrap(), folder)
}

/// The same suite runs on PostgreSQL, in a new database on the server that `PGHOST` and the like name.
#[cfg(feature = "cluster")]
pub(super) async fn store() -> (Store, String) {
    use sqlx::Connection;

    let name = format!("store_test_{}", fastrand::u64(..));
    let mut server = sqlx::PgConnection::connect("postgres:///postgres").await.unwrap();
    server.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
    let url = format!("postgres:///{name}");
    Store::migrate_postgres(&url).await.unwrap();
    (Store::postgres(&url).await.unwrap(), url)
}

async fn submit(store: &Store, key: &str) -> (RunId, bool) {
    let request = ScanRequest { idempotency_key: key.into(), ..ScanRequest::default() };
    let job = Job { request: Some(request), ..Job::default() };
    let new = NewRun { job: &job, run: Run::default(), resumable: true, position: 0 };
    let (run, is_new) = store.create(new).await.unwrap();
    (run.run_id.into(), is_new)
}

async fn finish(store: &Store, id: &RunId) {
    let run = store.run(id).await.unwrap().1;
    let end = RunEnd { run, ..RunEnd::default() };
    store.finish(id, end).await.unwrap();
}

fn attempt(duration_ms: u64) -> Entry {
    Entry::new(StepRecord { number: 4, duration_ms, ..StepRecord::default() }, &Outputs::default())
}

#[tokio::test]
async fn a_key_names_one_run_however_often_it_is_submitted() {
    let (store, _folder) = store().await;
    let (first, is_new) = submit(&store, "key").await;
    assert!(is_new);
    assert_eq!(submit(&store, "key").await, (first, false));
    assert_ne!(submit(&store, "").await, submit(&store, "").await);
}

#[tokio::test]
async fn the_first_attempt_to_settle_wins() {
    let (store, _folder) = store().await;
    let (id, _) = submit(&store, "").await;
    store.note_attempt(&id, &attempt(1).record).await.unwrap();
    let document = |text: &str| vec![(Format::Sarif, text.into())];
    assert!(store.settle(&id, &attempt(2), document("first")).await.unwrap());
    assert!(!store.settle(&id, &attempt(3), document("second")).await.unwrap());
    assert_eq!(store.journal(&id).await.unwrap(), [attempt(2)]);
    assert_eq!(store.report(&id, Format::Sarif).await.unwrap().unwrap(), b"first");
}

#[tokio::test]
async fn a_batch_is_written_by_its_end_and_not_if_another_process_was_first() {
    let (store, _folder) = store().await;
    let (id, _) = submit(&store, "").await;
    let (first, second) = (attempt(1), attempt(2));
    assert!(store.batched(&id, store.settle(&id, &first, Vec::new())).await.is_ok());
    assert!(store.batched(&id, store.settle(&id, &second, Vec::new())).await.is_err());
    assert_eq!(store.journal(&id).await.unwrap(), [first]);
}

#[tokio::test]
async fn a_watcher_resumes_at_any_point_and_ends_with_the_run() {
    let (store, _folder) = store().await;
    let (id, _) = submit(&store, "").await;
    let sequences = |after| {
        store.watch(id.clone(), after).map_ok(|event| event.sequence).try_collect::<Vec<_>>()
    };
    let early = tokio::spawn(sequences(0));
    store.announce(&id, Kind::StepStarted(StepRecord::default())).await.unwrap();
    store.settle(&id, &attempt(1), Vec::new()).await.unwrap();
    store.settle(&id, &attempt(2), Vec::new()).await.unwrap();
    finish(&store, &id).await;
    finish(&store, &id).await;
    assert_eq!(early.await.unwrap().unwrap(), [1, 2, 3]);
    assert_eq!(sequences(2).await.unwrap(), [3]);
    assert!(sequences(3).await.unwrap().is_empty());
}

#[tokio::test]
async fn pages_of_runs_neither_skip_nor_repeat() {
    let (store, _folder) = store().await;
    for _ in 0..5 {
        submit(&store, "").await;
    }
    let all = Selection::new(smith_config::Repositories::All, None, "");
    let page = async |page_token, limit| {
        let query = smith_proto::Query { page_token, ..Default::default() };
        store.matching_runs(&all, &query, Window::new(limit, 0, 100)).await.unwrap()
    };
    let first = page(None, 2).await;
    let rest = page(first.next_page_token, 9).await;
    assert_eq!((rest.runs.len(), rest.total, rest.next_page_token), (3, Some(5), None));
    assert_eq!([first.runs, rest.runs].concat(), page(None, 9).await.runs);
}

#[tokio::test]
async fn pruning_spares_a_run_that_will_be_resumed() {
    let (store, _folder) = store().await;
    let ((done, _), (pending, _)) = (submit(&store, "").await, submit(&store, "").await);
    store.settle(&done, &attempt(1), Vec::new()).await.unwrap();
    finish(&store, &done).await;
    store.prune(Timestamp::MAX).await.unwrap();
    assert!(matches!(store.run(&done).await, Err(StoreError::UnknownRun(_))));
    assert_eq!(store.journal(&done).await.unwrap(), []);
    assert_eq!(store.interrupted().await.unwrap(), [pending]);
}

#[tokio::test]
async fn of_racing_attempts_one_settles_and_the_events_have_no_gap() {
    let (store, _folder) = store().await;
    let (id, _) = submit(&store, "").await;
    let race = (0..8).map(async |number| {
        store.announce(&id, Kind::StepStarted(StepRecord::default())).await.unwrap();
        store.settle(&id, &attempt(number), Vec::new()).await.unwrap()
    });
    let winners = futures::future::join_all(race).await.into_iter().filter(|&won| won);
    assert_eq!(winners.count(), 1);
    finish(&store, &id).await;
    let sequences = store.watch(id, 0).map_ok(|event| event.sequence).try_collect::<Vec<_>>();
    assert_eq!(sequences.await.unwrap(), Vec::from_iter(1..=10));
}
