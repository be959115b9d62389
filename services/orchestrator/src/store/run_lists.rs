//! Listing runs.

use smith_proto::{Query, Run, RunList, Severity};
use tonic::Status;

use super::records::FindingFilter;
use super::sql::{Bindings, Window};
use super::{Selection, Store};

impl Store {
    /// The runs that `query` asks for, newest first. If it is about findings, they are the latest
    /// scans of the repositories that have one.
    pub(crate) async fn matching_runs(
        &self,
        selection: &Selection,
        query: &Query,
        window: Window,
    ) -> Result<RunList, Status> {
        let mut bindings = Bindings::default();
        let mut condition = selection.run_condition(&mut bindings);
        if let Some(since_ms) = query.since_ms {
            condition += &format!(" AND started_ms >= {}", bindings.bind(since_ms));
        }
        if let Some(before_ms) = query.before_ms {
            condition += &format!(" AND started_ms < {}", bindings.bind(before_ms));
        }
        let filter =
            FindingFilter::new(&Query { since_ms: None, before_ms: None, ..query.clone() })?;
        if !filter.asks_nothing() || query.severity() != Severity::Unspecified {
            let findings = filter.everywhere(selection, &self.deadlines().await?, &mut bindings);
            condition += &format!(
                " AND id IN (SELECT run_id FROM repositories
                             WHERE key IN (SELECT repository FROM ({findings}) AS matching))"
            );
        }
        let mut total = None;
        if !query.skip_counting {
            let statement = format!("SELECT COUNT(*) FROM runs WHERE {condition}");
            let rows: Vec<(i64,)> = bindings.clone().rows(statement, &self.pool).await?;
            total = rows.first().map(|(count,)| count.unsigned_abs());
        }
        // A page's token is the id of its last run.
        if let Some(last) = &query.page_token {
            let id = bindings.bind(last.as_str());
            let started_ms = format!("SELECT started_ms FROM runs WHERE id = {id}");
            condition += &format!(" AND (started_ms, id) < (({started_ms}), {id})");
        }
        let statement = format!(
            "SELECT run FROM runs WHERE {condition} ORDER BY started_ms DESC, id DESC {}",
            window.clause()
        );
        let (runs, has_more) = bindings.page::<Run>(statement, window, &self.pool).await?;
        let next_page_token = runs.last().filter(|_| has_more).map(|run| run.run_id.clone());
        Ok(RunList { runs, total, next_page_token })
    }
}
