//! Reading the running counts: the overview, and lists of repositories.

use smith_proto::{
    DayCounts, Overview, OwnerCounts, Repository, RepositoryList, RepositoryView, SeverityCounts,
};

use super::Selection;
use super::edit::decode_repository;
use crate::record::Day;
use crate::record::tally::Totals;
use crate::store::sql::{Bindings, Window};
use crate::store::{Store, StoreError};

/// Twelve weeks.
const DAYS_SHOWN: i64 = 84;
const OWNERS_SHOWN: u32 = 10;
const STALE_AFTER_DAYS: i64 = 30;

const SEVERITIES: [&str; 5] = ["critical", "high", "medium", "low", "info"];
const WORST_FIRST: &str = "critical DESC, high DESC, medium DESC, low DESC";

/// A stored repository and its `checked_ms`, the count of each severity, and how many are overdue.
type RepositoryRow = (Vec<u8>, i64, i64, i64, i64, i64, i64, i64);

/// The sum of each column, under the column's own name. PostgreSQL would make it a decimal.
fn sums(columns: &[&str]) -> String {
    let sum = |column| format!("CAST(COALESCE(SUM({column}), 0) AS BIGINT) AS {column}");
    columns.iter().map(sum).collect::<Vec<_>>().join(", ")
}

fn severity_counts(counts: [i64; 5]) -> Option<SeverityCounts> {
    let [critical, high, medium, low, info] = counts.map(|count| count as u32);
    Some(SeverityCounts { critical, high, medium, low, info })
}

impl Store {
    pub(super) async fn totals(&self, selection: &Selection) -> Result<Totals, StoreError> {
        let mut bindings = Bindings::default();
        let statement = format!(
            "SELECT {}, {} FROM totals WHERE owner = '' AND {}",
            sums(&SEVERITIES),
            sums(&["repositories", "incomplete"]),
            selection.counts_condition(&mut bindings)
        );
        let (critical, high, medium, low, info, repositories, incomplete) =
            bindings.rows(statement, &self.pool).await?.pop().unwrap_or_default();
        Ok(Totals { critical, high, medium, low, info, repositories, incomplete })
    }

    pub(crate) async fn overview(&self, selection: &Selection) -> Result<Overview, StoreError> {
        let Totals { critical, high, medium, low, info, repositories, incomplete } =
            self.totals(selection).await?;
        Ok(Overview {
            open: severity_counts([critical, high, medium, low, info]),
            repositories: repositories.unsigned_abs(),
            incomplete: incomplete.unsigned_abs(),
            days: self.days(selection).await?,
            has_deadlines: !self.deadlines().await?.0.is_empty(),
            owners: self.worst_owners(selection).await?,
        })
    }

    async fn days(&self, selection: &Selection) -> Result<Vec<DayCounts>, StoreError> {
        let today = Day::today();
        let mut bindings = Bindings::default();
        let statement = format!(
            "SELECT day, {} FROM daily_counts WHERE owner = '' AND {} AND day <= {}
             GROUP BY day ORDER BY day",
            sums(&["found", "fixed", "overdue"]),
            selection.counts_condition(&mut bindings),
            today.0
        );
        let rows: Vec<(i64, i64, i64, i64)> = bindings.rows(statement, &self.pool).await?;
        let mut rows = rows.into_iter().peekable();
        let mut days = Vec::new();
        let mut overdue = 0;
        for day in today.plus(1 - DAYS_SHOWN).0..=today.0 {
            let mut counts = DayCounts { day: Day(day).date().to_string(), ..DayCounts::default() };
            while let Some((row_day, found, fixed, change)) = rows.next_if(|row| row.0 <= day) {
                overdue += change;
                if row_day == day {
                    (counts.found, counts.fixed) = (found.unsigned_abs(), fixed.unsigned_abs());
                }
            }
            counts.overdue = overdue.unsigned_abs();
            days.push(counts);
        }
        Ok(days)
    }

    async fn worst_owners(&self, selection: &Selection) -> Result<Vec<OwnerCounts>, StoreError> {
        let mut bindings = Bindings::default();
        let selected = selection.counts_condition(&mut bindings);
        // The fleet's rows need no adding up, and so are read in an index's order.
        let (columns, grouping) = match selection.is_whole_fleet() {
            true => (SEVERITIES.join(", "), ""),
            false => (sums(&SEVERITIES), "GROUP BY owner"),
        };
        let statement = format!(
            "SELECT worst.*, (
                 SELECT {} FROM daily_counts WHERE owner = worst.owner AND {selected} AND day <= {}
             ) FROM (
                 SELECT owner, {columns} FROM totals
                 WHERE owner <> '' AND {selected} AND critical + high + medium + low + info > 0
                 {grouping} ORDER BY {WORST_FIRST}, owner LIMIT {OWNERS_SHOWN}
             ) AS worst ORDER BY {WORST_FIRST}, owner",
            sums(&["overdue"]),
            Day::today().0
        );
        let rows: Vec<(String, i64, i64, i64, i64, i64, i64)> =
            bindings.rows(statement, &self.pool).await?;
        let owners = rows.into_iter().map(|(owner, critical, high, medium, low, info, overdue)| {
            let open = severity_counts([critical, high, medium, low, info]);
            OwnerCounts { owner, open, overdue: overdue.unsigned_abs() }
        });
        Ok(owners.collect())
    }

    pub(crate) async fn repositories(
        &self,
        selection: &Selection,
        view: RepositoryView,
        window: Window,
    ) -> Result<RepositoryList, StoreError> {
        let today = Day::today();
        let (condition, order, key) = match view {
            RepositoryView::Unspecified => (
                "TRUE".to_owned(),
                format!("{WORST_FIRST}, totals.repository"),
                "totals.repository",
            ),
            RepositoryView::Incomplete => ("whole = 0".to_owned(), "key".to_owned(), "key"),
            RepositoryView::Stale => {
                // One that was never scanned is among the incomplete.
                let stale_ms = today.plus(-STALE_AFTER_DAYS).start_ms();
                (
                    format!("checked_ms BETWEEN 1 AND {stale_ms}"),
                    "checked_ms, key".to_owned(),
                    "key",
                )
            }
        };
        let mut bindings = Bindings::default();
        let statement = format!(
            "SELECT repositories.repository, checked_ms, {}, (
                 SELECT {} FROM daily_counts
                 WHERE daily_counts.owner = '' AND daily_counts.repository = key AND day <= {}
             ) FROM totals JOIN repositories ON key = totals.repository
             WHERE totals.owner = '' AND {condition} AND {} ORDER BY {order} {}",
            SEVERITIES.join(", "),
            sums(&["overdue"]),
            today.0,
            selection.condition(key, &mut bindings),
            window.clause()
        );
        let mut rows: Vec<RepositoryRow> = bindings.rows(statement, &self.pool).await?;
        let has_more = window.trim(&mut rows);
        let mut repositories = Vec::new();
        for (stored, checked_ms, critical, high, medium, low, info, overdue) in rows {
            repositories.push(Repository {
                open: severity_counts([critical, high, medium, low, info]),
                overdue: overdue.unsigned_abs(),
                ..decode_repository(&stored, checked_ms)?
            });
        }
        Ok(RepositoryList { repositories, has_more })
    }
}
