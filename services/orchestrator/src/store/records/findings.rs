//! Listing the findings of many records.

use std::cmp::Reverse;

use smith_config::RepositoryKey;
use smith_finding::Fingerprint;
use smith_kit::OrStatus;
use smith_proto::{FindingList, FindingState, ListedFinding, Malformed, Query, Severity};
use tonic::{Code, Status};

use super::edit::{decode_repository, decode_tracked, extend_last_seen};
use super::{Selection, counts};
use crate::record::{Day, Deadlines, labels};
use crate::store::sql::{Bindings, Window};
use crate::store::{Store, StoreError};

const WORST_FIRST: [Severity; 5] =
    [Severity::Critical, Severity::High, Severity::Medium, Severity::Low, Severity::Info];

const MAX_LABELS_OF_A_GLOB: usize = 30;

/// A stored finding, with its repository and that one's `checked_ms`.
type Row = (Vec<u8>, Vec<u8>, i64);
const ROW: &str = "tracked, repositories.repository, checked_ms";

/// What a [`Query`] asks of a finding.
pub(crate) struct FindingFilter {
    /// The labels that it must all have, the rarest kind first. `*` stands for any text.
    labels: Vec<String>,
    states: Vec<FindingState>,
    /// Worst first, and never empty.
    severities: Vec<Severity>,
    since_ms: Option<i64>,
    before_ms: Option<i64>,
    is_overdue: bool,
}

/// The findings of one state and severity. They lie together in the index, in a list's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Section {
    state: FindingState,
    severity: Reverse<Severity>,
}

/// The last finding of a page.
struct Cursor {
    section: Section,
    repository: String,
    number: u32,
}

impl FindingFilter {
    pub(crate) fn new(query: &Query) -> Result<Self, Status> {
        let mut labels = Vec::new();
        if !query.secret.is_empty() {
            let fingerprint: Fingerprint = query.secret.parse().or_status(Code::InvalidArgument)?;
            labels.push(labels::secret(fingerprint.identity));
        }
        if !query.advisory.is_empty() {
            labels.push(labels::advisory(&query.advisory));
        }
        if !query.package.is_empty() {
            let (name, version) = labels::split_package(&query.package);
            labels.push(labels::package(name, version));
        }
        if !query.owner.is_empty() {
            labels.push(labels::owner(&query.owner));
        }
        if !query.rule.is_empty() {
            labels.push(labels::rule(&query.rule));
        }
        // Only a label with no `*` can be read in the list's order.
        labels.sort_by_key(|label| label.contains('*'));

        let mut states: Vec<_> = query.states().collect();
        states.sort();
        states.dedup();
        if states.is_empty() {
            states.push(FindingState::Open);
        }
        let mut severities = WORST_FIRST.to_vec();
        severities.retain(|&severity| severity >= query.severity());
        if query.at_most() != Severity::Unspecified {
            severities.retain(|&severity| severity <= query.at_most());
        }
        if severities.is_empty() {
            return Err(Status::invalid_argument("no severity is within both bounds"));
        }
        Ok(Self {
            labels,
            states,
            severities,
            since_ms: query.since_ms,
            before_ms: query.before_ms,
            is_overdue: query.overdue,
        })
    }

    /// Whether it keeps every open finding.
    pub(in crate::store) fn asks_nothing(&self) -> bool {
        self.is_by_severity_alone() && self.severities == WORST_FIRST
    }

    fn is_by_severity_alone(&self) -> bool {
        let is_timed = self.since_ms.is_some() || self.before_ms.is_some() || self.is_overdue;
        self.labels.is_empty() && self.states == [FindingState::Open] && !is_timed
    }

    fn sections(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        for &state in &self.states {
            let severities = self.severities.iter().copied().map(Reverse);
            sections.extend(severities.map(|severity| Section { state, severity }));
        }
        sections
    }

    /// The label by which findings are looked up. The others only narrow what it gives.
    fn first_label(&self) -> &str {
        self.labels.first().map_or(labels::ANY, String::as_str)
    }

    /// A query for the `repository` and `number` of each matching finding in `section`, to which
    /// further conditions can be added. `first_label` is the filter's, or one that it stands for.
    fn in_section(
        &self,
        first_label: &str,
        section: Section,
        selection: &Selection,
        deadlines: &Deadlines,
        bindings: &mut Bindings,
    ) -> String {
        let Section { state, severity: Reverse(severity) } = section;
        let place = format!("state = {} AND severity = {}", state as i32, severity as i32);
        let mut conditions = vec![place.clone(), selection.condition("repository", bindings)];
        conditions.push(bindings.matches("label", first_label));
        for label in self.labels.iter().skip(1) {
            let has_label = bindings.matches("label", label);
            conditions.push(format!(
                "(repository, number) IN
                 (SELECT repository, number FROM finding_labels WHERE {has_label} AND {place})"
            ));
        }
        if let Some(since_ms) = self.since_ms {
            conditions.push(format!("first_seen_ms >= {}", bindings.bind(since_ms)));
        }
        if let Some(before_ms) = self.before_ms {
            conditions.push(format!("first_seen_ms < {}", bindings.bind(before_ms)));
        }
        if self.is_overdue {
            conditions.push(match deadlines.overdue_if_before(severity, Day::today()) {
                Some(before_ms) if state == FindingState::Open => {
                    format!("first_seen_ms < {}", bindings.bind(before_ms))
                }
                _ => "FALSE".to_owned(),
            });
        }
        // A glob may match several labels of one finding.
        let distinct = if first_label.contains('*') { "DISTINCT" } else { "" };
        let conditions = conditions.join(" AND ");
        format!("SELECT {distinct} repository, number FROM finding_labels WHERE {conditions}")
    }

    /// A query for the `repository` and `number` of every matching finding.
    pub(in crate::store) fn everywhere(
        &self,
        selection: &Selection,
        deadlines: &Deadlines,
        bindings: &mut Bindings,
    ) -> String {
        let sections = self.sections().into_iter();
        let queries = sections
            .map(|one| self.in_section(self.first_label(), one, selection, deadlines, bindings));
        queries.collect::<Vec<_>>().join(" UNION ALL ")
    }
}

impl Cursor {
    /// The condition that a finding in `section` comes after `cursor`.
    fn condition(cursor: Option<&Self>, section: Section, bindings: &mut Bindings) -> String {
        match cursor {
            Some(Self { section: own, repository, number }) if *own == section => {
                let last = [bindings.bind(repository.as_str()), bindings.bind(*number)];
                format!("(repository, number) > ({})", last.join(", "))
            }
            _ => "TRUE".to_owned(),
        }
    }

    fn token_after(listed: &ListedFinding) -> Option<String> {
        let (life, finding) = (listed.life.as_ref()?, listed.finding.as_ref()?);
        let key = &listed.repository_key;
        Some(format!("{}.{}.{}.{key}", life.state, finding.severity, life.number))
    }

    fn of_token(token: &str) -> Option<Self> {
        let [state, severity, number, repository] = Vec::from_iter(token.splitn(4, '.'))[..] else {
            return None;
        };
        let state = FindingState::try_from(state.parse::<i32>().ok()?).ok()?;
        let severity = Reverse(Severity::try_from(severity.parse::<i32>().ok()?).ok()?);
        let (section, repository) = (Section { state, severity }, repository.to_owned());
        Some(Self { section, repository, number: number.parse().ok()? })
    }
}

impl Store {
    /// The findings that `query` asks for: open ones first, and then the worst.
    pub(crate) async fn matching_findings(
        &self,
        selection: &Selection,
        query: &Query,
        window: Window,
    ) -> Result<FindingList, Status> {
        let filter = FindingFilter::new(query)?;
        let cursor = match &query.page_token {
            Some(token) => Some(Cursor::of_token(token).ok_or(Malformed("page token"))?),
            None => None,
        };
        let deadlines = self.deadlines().await?;
        let first_labels = self.labels_matching(filter.first_label()).await?;
        let mut findings = Vec::new();
        for section in filter.sections() {
            let wanted = window.rows_to_read() as usize - findings.len();
            if wanted == 0 || cursor.as_ref().is_some_and(|cursor| section < cursor.section) {
                continue;
            }
            let mut bindings = Bindings::default();
            let after = Cursor::condition(cursor.as_ref(), section, &mut bindings);
            let in_order = format!("ORDER BY repository, number LIMIT {wanted}");
            let mut parts = Vec::new();
            for label in &first_labels {
                let matching =
                    filter.in_section(label, section, selection, &deadlines, &mut bindings);
                parts.push(format!("SELECT * FROM ({matching} AND {after} {in_order}) AS part"));
            }
            let page = format!("{} {in_order}", parts.join(" UNION "));
            let statement = format!(
                "SELECT {ROW} FROM ({page}) AS page
                 JOIN tracked_findings USING (repository, number)
                 JOIN repositories ON key = page.repository
                 ORDER BY page.repository, page.number"
            );
            for row in bindings.rows(statement, &self.pool).await? {
                findings.push(listed(row, &deadlines)?);
            }
        }
        let has_more = window.trim(&mut findings);
        let next_page_token = findings.last().filter(|_| has_more).and_then(Cursor::token_after);

        let totals = self.totals(selection).await?;
        let total = if cursor.is_none() && !has_more {
            Some(findings.len() as u64)
        } else if filter.is_by_severity_alone() {
            let open = [totals.critical, totals.high, totals.medium, totals.low, totals.info];
            let counts = WORST_FIRST.iter().zip(open);
            let wanted = counts.filter(|(severity, _)| filter.severities.contains(severity));
            Some(wanted.map(|(_, count)| count.unsigned_abs()).sum())
        } else if query.skip_counting {
            None
        } else {
            Some(self.count_findings(&filter, selection, &deadlines).await?)
        };
        let repositories = totals.repositories.unsigned_abs();
        let incomplete = totals.incomplete.unsigned_abs();
        Ok(FindingList { findings, total, repositories, incomplete, next_page_token })
    }

    /// The stored labels that `glob` matches, or else `glob` itself if there are none or many.
    ///
    /// The findings of one label lie in a list's order, but those of a glob would all have to be read
    /// and sorted. Each step of this query jumps to the next label in the index.
    async fn labels_matching(&self, glob: &str) -> Result<Vec<String>, StoreError> {
        let Some((start, _)) = glob.split_once('*') else { return Ok(vec![glob.to_owned()]) };
        let mut bindings = Bindings::default();
        let statement = format!(
            "WITH RECURSIVE known (label) AS (
                 SELECT MIN(label) FROM finding_labels WHERE label >= {}
                 UNION ALL
                 SELECT (SELECT MIN(label) FROM finding_labels WHERE label > known.label)
                 FROM known WHERE {}
             ) SELECT label FROM known WHERE {} LIMIT {}",
            bindings.bind(start),
            bindings.matches("known.label", &format!("{start}*")),
            bindings.matches("label", glob),
            MAX_LABELS_OF_A_GLOB + 1
        );
        let rows: Vec<(String,)> = bindings.rows(statement, &self.pool).await?;
        if rows.is_empty() || rows.len() > MAX_LABELS_OF_A_GLOB {
            return Ok(vec![glob.to_owned()]);
        }
        Ok(rows.into_iter().map(|(label,)| label).collect())
    }

    async fn count_findings(
        &self,
        filter: &FindingFilter,
        selection: &Selection,
        deadlines: &Deadlines,
    ) -> Result<u64, StoreError> {
        let mut bindings = Bindings::default();
        let matching = filter.everywhere(selection, deadlines, &mut bindings);
        let statement = format!("SELECT COUNT(*) FROM ({matching}) AS matching");
        let rows: Vec<(i64,)> = bindings.rows(statement, &self.pool).await?;
        Ok(rows.first().map_or(0, |(count,)| count.unsigned_abs()))
    }

    /// The finding with this `number` in the record of `key`.
    pub(crate) async fn finding(
        &self,
        key: &RepositoryKey,
        number: u32,
    ) -> Result<ListedFinding, StoreError> {
        let mut bindings = Bindings::default();
        let statement = format!(
            "SELECT {ROW} FROM tracked_findings JOIN repositories ON key = tracked_findings.repository
             WHERE key = {} AND number = {}",
            bindings.bind(key.as_str()),
            bindings.bind(number)
        );
        let row = bindings.rows(statement, &self.pool).await?.pop();
        listed(row.ok_or(StoreError::UnknownFinding)?, &self.deadlines().await?)
    }

    /// The deadlines in force.
    pub(in crate::store) async fn deadlines(&self) -> Result<Deadlines, StoreError> {
        counts::deadlines(&mut *self.pool.acquire().await?).await
    }
}

fn listed(row: Row, deadlines: &Deadlines) -> Result<ListedFinding, StoreError> {
    let (tracked, repository, checked_ms) = row;
    let (mut tracked, repository) =
        (decode_tracked(&tracked)?, decode_repository(&repository, checked_ms)?);
    extend_last_seen(&mut tracked, &repository);
    let due = tracked.due(deadlines);
    Ok(ListedFinding {
        repository: repository.name,
        repository_key: repository.key,
        run_id: tracked.life.run_id.clone(),
        due: due.map(|day| day.date().to_string()),
        is_overdue: due.is_some_and(|day| day <= Day::today()),
        finding: Some(tracked.finding),
        life: Some(tracked.life),
    })
}
