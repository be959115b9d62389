//! The answer to `findings`.

use serde_json::{Value, json};
use smith_finding::{Finding, counted};
use smith_proto::life_event::Cause;
use smith_proto::{
    DismissalNote, FindingList, FindingState, Life, ListedFinding, Malformed, PackageList,
};

use super::lists::{Layout, shown_of};
use super::{moment, packages, value_name};
use crate::format::csv::FINDING_COLUMNS;
use crate::format::json::pretty;
use crate::markup::csv::Table;
use crate::markup::terminal::{BOLD, DIM, PLAIN, RED, Screen, YELLOW, colour};
use crate::wording;

/// A finding of a record, with its parts checked.
struct Row {
    repository: String,
    finding: Finding,
    life: Life,
    due: Option<String>,
    is_overdue: bool,
}

/// A column's name, and what it holds for a finding if that applies.
type Column = (&'static str, fn(&Row) -> Option<String>);

/// These follow the columns of a scan's `findings.csv`.
const LIFE_COLUMNS: [Column; 14] = [
    ("repository", |row| Some(row.repository.clone())),
    ("number", |row| Some(row.life.number.to_string())),
    ("state", |row| Some(value_name(row.life.state().as_str_name()))),
    ("owners", |row| Some(row.life.owners.join(" "))),
    ("first_seen", |row| Some(moment(row.life.first_seen_ms).to_string())),
    ("last_seen", |row| Some(moment(row.life.last_seen_ms).to_string())),
    ("fixed", |row| Some(moment(row.life.fixed_ms?).to_string())),
    ("deadline", |row| row.due.clone()),
    ("overdue", |row| Some(row.is_overdue.to_string())),
    ("dismissed_by", |row| row.life.dismissal.as_ref().map(dismisser)),
    ("dismissed_on", |row| Some(moment(row.life.dismissal.as_ref()?.at_ms).to_string())),
    ("dismissed_until", |row| row.life.dismissal.as_ref()?.until.clone()),
    ("dismissal_reason", |row| Some(row.life.dismissal.as_ref()?.reason.clone())),
    ("run_id", |row| Some(row.life.run_id.clone())),
];

impl TryFrom<ListedFinding> for Row {
    type Error = Malformed;

    fn try_from(listed: ListedFinding) -> Result<Self, Malformed> {
        Ok(Self {
            repository: listed.repository,
            finding: listed.finding.ok_or(Malformed("finding"))?.try_into()?,
            life: listed.life.ok_or(Malformed("life"))?,
            due: listed.due,
            is_overdue: listed.is_overdue,
        })
    }
}

/// Writes findings from many repositories, and says how much was searched. `uses` are those of the
/// package that was asked about, if one was.
pub fn list_findings(
    mut list: FindingList,
    uses: Option<&PackageList>,
    layout: Layout,
) -> Result<String, Malformed> {
    let rows: Vec<Row> = smith_proto::from_wire(std::mem::take(&mut list.findings))?;
    Ok(match (layout, uses) {
        (Layout::Text, _) => as_text(&list, &rows, uses),
        (Layout::Json, _) => as_json(&list, &rows, uses),
        (Layout::Csv, None) => as_csv(&rows),
        (Layout::Csv, Some(uses)) => {
            let open = rows.iter().map(|row| (row.repository.as_str(), &row.finding));
            packages::as_csv(uses, &Vec::from_iter(open))
        }
    })
}

fn as_text(list: &FindingList, rows: &[Row], uses: Option<&PackageList>) -> String {
    let mut screen = Screen::default();
    if let Some(uses) = uses {
        packages::write(&mut screen, uses);
    }
    for row in rows {
        let (finding, indent) = (&row.finding, " ".repeat(10));
        let label = format!("{:10}", wording::label(finding.severity));
        screen.line(&[(colour(finding.severity), &label), (BOLD, &finding.title)]);
        let place = format!("{indent}{}  {}", row.repository, wording::place(finding));
        let ids = format!("  {}  {}", finding.rule, finding.fingerprint);
        screen.line(&[(PLAIN, &place), (DIM, &ids)]);
        let style = if row.is_overdue { RED } else { DIM };
        screen.line(&[(style, &format!("{indent}{}", life_in_words(row)))]);
    }
    screen.gap();
    let found = shown_of(rows.len(), list.total(), "finding");
    let searched = counted(list.repositories as usize, "repository");
    screen.line(&[(BOLD, &format!("{found} in the latest scans of {searched}"))]);
    if list.incomplete > 0 {
        let caveat =
            format!("{} of those scans failed, had gaps or left a check out", list.incomplete);
        screen.line(&[(YELLOW, &caveat)]);
    }
    screen.finish()
}

/// Such as `first seen 2027-01-04; due 2027-02-03; @acme/payments`.
fn life_in_words(Row { life, due, is_overdue, .. }: &Row) -> String {
    let day = |milliseconds| moment(milliseconds).strftime("%Y-%m-%d").to_string();
    let mut parts = vec![format!("first seen {}", day(life.first_seen_ms))];
    if let Some(due) = due {
        parts.push(format!("{} {due}", if *is_overdue { "overdue since" } else { "due" }));
    }
    if let Some(fixed_ms) = life.fixed_ms.filter(|_| life.state() == FindingState::Fixed) {
        parts.push(format!("fixed {}", day(fixed_ms)));
    }
    if let Some(note) = &life.dismissal {
        let until = note.until.as_ref().map(|day| format!(" until {day}")).unwrap_or_default();
        let (when, who) = (day(note.at_ms), dismisser(note));
        parts.push(format!("dismissed {when} by {who}{until}: {}", note.reason));
    }
    if !life.owners.is_empty() {
        parts.push(life.owners.join(" "));
    }
    parts.join("; ")
}

fn dismisser(note: &DismissalNote) -> String {
    note.author.clone().unwrap_or_else(|| value_name(note.by().as_str_name()))
}

fn as_csv(rows: &[Row]) -> String {
    let names = FINDING_COLUMNS.iter().map(|(name, _)| *name);
    let mut table = Table::new(names.chain(LIFE_COLUMNS.iter().map(|(name, _)| *name)));
    for row in rows {
        let of_finding = FINDING_COLUMNS.iter().map(|(_, cell)| cell(&row.finding));
        let of_life = LIFE_COLUMNS.iter().map(|(_, cell)| cell(row));
        table.row(of_finding.chain(of_life).map(Option::unwrap_or_default));
    }
    table.finish()
}

fn as_json(list: &FindingList, rows: &[Row], uses: Option<&PackageList>) -> String {
    let mut answer = json!({
        "total": list.total(),
        "repositories": list.repositories,
        "incomplete": list.incomplete,
        "findings": Vec::from_iter(rows.iter().map(row_as_json)),
    });
    if let Some(uses) = uses {
        answer["packages"] = packages::as_json(uses);
        answer["has_more_packages"] = uses.has_more.into();
    }
    pretty(&answer)
}

fn row_as_json(Row { repository, finding, life, due, is_overdue }: &Row) -> Value {
    let history = life.history.iter().map(|event| {
        let mut entry = json!({
            "at": moment(event.at_ms),
            "action": event.action().as_str_name().trim_start_matches("ACTION_").to_lowercase(),
            "dismissal": event.dismissal.as_ref().map(note_as_json),
        });
        match &event.cause {
            Some(Cause::RunId(run_id)) => entry["run_id"] = json!(run_id),
            Some(Cause::Actor(actor)) => entry["actor"] = json!(actor),
            None => {}
        }
        entry
    });
    let mut row = json!(finding);
    for (key, value) in [
        ("repository", json!(repository)),
        ("run_id", json!(life.run_id)),
        ("number", json!(life.number)),
        ("state", json!(value_name(life.state().as_str_name()))),
        ("owners", json!(life.owners)),
        ("first_seen", json!(moment(life.first_seen_ms))),
        ("last_seen", json!(moment(life.last_seen_ms))),
        ("fixed", json!(life.fixed_ms.map(moment))),
        ("deadline", json!(due)),
        ("overdue", json!(is_overdue)),
        ("dismissal", json!(life.dismissal.as_ref().map(note_as_json))),
        ("history", history.collect()),
    ] {
        row[key] = value;
    }
    row
}

fn note_as_json(note: &DismissalNote) -> Value {
    json!({
        "by": value_name(note.by().as_str_name()),
        "author": note.author,
        "at": moment(note.at_ms),
        "reason": note.reason,
        "until": note.until,
    })
}
