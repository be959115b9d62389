//! Writing the running counts, and the deadlines that they rest on.

use smith_config::RepositoryKey;
use smith_proto::Severity;
use sqlx::AnyConnection;

use super::edit::read_findings;
use crate::record::Deadlines;
use crate::record::tally::{Sign, Subject, Tally};
use crate::store::sql::for_rows;
use crate::store::{Store, StoreError};

/// Waits until no other transaction is changing the counts, and returns the deadlines in force.
///
/// Nearly every change touches the whole fleet's row anyway. Taking it first means that two changes
/// never wait for each other, and that none counts by deadlines which are being replaced.
pub(super) async fn lock(connection: &mut AnyConnection) -> Result<Deadlines, StoreError> {
    sqlx::query("UPDATE totals SET info = info WHERE repository = '' AND owner = ''")
        .execute(&mut *connection)
        .await?;
    deadlines(connection).await
}

pub(super) async fn deadlines(connection: &mut AnyConnection) -> Result<Deadlines, StoreError> {
    let rows: Vec<(i64, i64)> =
        sqlx::query_as("SELECT severity, days FROM deadlines").fetch_all(connection).await?;
    let known = rows
        .into_iter()
        .filter_map(|(severity, days)| Some((Severity::try_from(severity as i32).ok()?, days)));
    Ok(Deadlines(known.collect()))
}

/// Adds `tally` to the stored counts, which the transaction has locked.
pub(super) async fn add(
    connection: &mut AnyConnection,
    tally: Tally<'_>,
) -> Result<(), StoreError> {
    let tally = tally.without_zeros();
    let totals = tally.totals.into_iter().map(|(Subject { owner, repository }, totals)| {
        [
            owner.into(),
            repository.into(),
            totals.critical.into(),
            totals.high.into(),
            totals.medium.into(),
            totals.low.into(),
            totals.info.into(),
            totals.repositories.into(),
            totals.incomplete.into(),
        ]
    });
    let upsert = "INSERT INTO totals
             (owner, repository, critical, high, medium, low, info, repositories, incomplete)
         VALUES {rows} ON CONFLICT (repository, owner) DO UPDATE
         SET critical = totals.critical + excluded.critical, high = totals.high + excluded.high,
             medium = totals.medium + excluded.medium, low = totals.low + excluded.low,
             info = totals.info + excluded.info,
             repositories = totals.repositories + excluded.repositories,
             incomplete = totals.incomplete + excluded.incomplete";
    for_rows(connection, upsert, totals.collect()).await?;

    let daily = tally.daily.into_iter().map(|((Subject { owner, repository }, day), counts)| {
        let (found, fixed, overdue) = (counts.found, counts.fixed, counts.overdue);
        [owner.into(), repository.into(), day.0.into(), found.into(), fixed.into(), overdue.into()]
    });
    let upsert = "INSERT INTO daily_counts (owner, repository, day, found, fixed, overdue)
         VALUES {rows} ON CONFLICT (owner, repository, day) DO UPDATE
         SET found = daily_counts.found + excluded.found, fixed = daily_counts.fixed + excluded.fixed,
             overdue = daily_counts.overdue + excluded.overdue";
    for_rows(connection, upsert, daily.collect()).await?;
    Ok(())
}

impl Store {
    /// Puts `deadlines` in force for every finding. If they are new, the days are counted again.
    pub(crate) async fn adopt_deadlines(&self, deadlines: &Deadlines) -> Result<(), StoreError> {
        if self::deadlines(&mut *self.pool.acquire().await?).await? == *deadlines {
            return Ok(());
        }
        let mut transaction = self.pool.begin().await?;
        // Another replica may have been first.
        if lock(&mut transaction).await? == *deadlines {
            return Ok(());
        }
        for statement in ["DELETE FROM deadlines", "DELETE FROM daily_counts"] {
            sqlx::query(statement).execute(&mut *transaction).await?;
        }
        let rows =
            deadlines.0.iter().map(|(&severity, &days)| [(severity as i32).into(), days.into()]);
        let insert = "INSERT INTO deadlines (severity, days) VALUES {rows}";
        for_rows(&mut transaction, insert, rows.collect()).await?;

        let keys: Vec<String> =
            sqlx::query_scalar("SELECT key FROM repositories").fetch_all(&mut *transaction).await?;
        for key in keys.into_iter().map(RepositoryKey::from) {
            let mut tally = Tally::new(&key, deadlines);
            for tracked in read_findings(&mut transaction, &key).await? {
                tally.count_finding(&tracked, Sign::Add);
            }
            // The totals do not depend on deadlines.
            tally.totals.clear();
            add(&mut transaction, tally).await?;
        }
        Ok(transaction.commit().await?)
    }
}
