//! The answers to `runs` and `sweep --list`.

use serde_json::{Value, json};
use smith_finding::counted;
use smith_proto::{Run, RunList, RunState, Standing, Sweep};

use super::{Counts, moment, value_name};
use crate::format::json::pretty;
use crate::markup::csv::Table;
use crate::markup::terminal::{BOLD, DIM, PLAIN, RED, Screen};

/// Whom a list is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A terminal; with ANSI styles.
    Text,
    /// A script.
    Json,
    /// A spreadsheet.
    Csv,
}

/// `3 runs`, or `100 of 250 runs`.
pub(super) fn shown_of(shown: usize, total: u64, noun: &str) -> String {
    let all = counted(total as usize, noun);
    if shown as u64 == total { all } else { format!("{shown} of {all}") }
}

fn state(run: &Run) -> String {
    let mut coverage = run.account.iter().flat_map(|criterion| &criterion.coverage);
    match run.state() {
        RunState::Succeeded if coverage.any(|one| one.standing() == Standing::Partial) => {
            "partial".to_owned()
        }
        state => value_name(state.as_str_name()),
    }
}

fn run_as_json(run: &Run) -> Value {
    json!({
        "run_id": run.run_id, "repository": run.repository, "state": state(run),
        "started": moment(run.started_ms), "duration_ms": run.duration_ms,
        "branch": run.branch, "commit": run.commit, "failure": run.failure,
        "counts": run.findings.map(Counts::from), "cost_usd": run.cost_usd, "copy_of": run.copy_of,
    })
}

fn runs_as_csv(runs: &[Run]) -> String {
    let mut table = Table::new([
        "run_id",
        "repository",
        "state",
        "started",
        "branch",
        "commit",
        "failure",
        "critical",
        "high",
        "medium",
        "low",
        "info",
    ]);
    for run in runs {
        let (state, started) = (state(run), moment(run.started_ms).to_string());
        let facts = [
            &run.run_id,
            &run.repository,
            &state,
            &started,
            &run.branch,
            &run.commit,
            &run.failure,
        ];
        // A run that has not ended has no counts.
        let counts = run.findings.map(|counts| Counts::from(counts).by_severity());
        let counts = counts.map(|counts| counts.map(|(_, count)| count.to_string()));
        table.row(facts.into_iter().cloned().chain(counts.unwrap_or_default()));
    }
    table.finish()
}

/// Writes runs, one to a line.
pub fn list_runs(list: &RunList, layout: Layout) -> String {
    let (runs, total) = (&list.runs, list.total());
    match layout {
        Layout::Text => runs_as_text(runs, total),
        Layout::Json => {
            pretty(&json!({"total": total, "runs": Vec::from_iter(runs.iter().map(run_as_json))}))
        }
        Layout::Csv => runs_as_csv(runs),
    }
}

fn runs_as_text(runs: &[Run], total: u64) -> String {
    let mut screen = Screen::default();
    let width = runs.iter().map(|run| run.repository.chars().count()).max().unwrap_or(0);
    for run in runs {
        let (style, result) = match run.failure.as_str() {
            "" => (
                PLAIN,
                run.findings.map(|counts| Counts::from(counts).in_words()).unwrap_or_default(),
            ),
            failure => (RED, failure.to_owned()),
        };
        let (state, rest) =
            (format!("  {:11}", state(run)), format!("{:width$}  {result}", run.repository));
        screen.line(&[(DIM, &run.run_id), (style, &state), (PLAIN, rest.trim_end())]);
    }
    screen.gap();
    screen.line(&[(BOLD, &shown_of(runs.len(), total, "run"))]);
    screen.finish()
}

/// Writes sweeps for a terminal, one to a line.
pub fn list_sweeps(sweeps: &[Sweep]) -> String {
    let mut screen = Screen::default();
    for sweep in sweeps {
        let state = value_name(sweep.state().as_str_name());
        let mut line = format!("  {state:11}{}", sweep.subject);
        if sweep.repositories > 0 {
            let Sweep { ended, repositories, failed, .. } = sweep;
            line += &format!(": {ended} of {repositories} done, {failed} failed or not scanned");
        }
        if sweep.every_seconds > 0 {
            let interval = jiff::SignedDuration::from_secs(sweep.every_seconds as i64);
            line += &format!("; every {interval:#}");
        }
        screen.line(&[(DIM, &sweep.sweep_id), (PLAIN, &line)]);
    }
    screen.gap();
    screen.line(&[(BOLD, &counted(sweeps.len(), "sweep"))]);
    screen.finish()
}
