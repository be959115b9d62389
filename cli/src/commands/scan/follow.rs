//! Following one run to its end, and delivering its documents.

use std::path::Path;
use std::pin::pin;

use anyhow::Context;
use futures::TryStreamExt;
use smith_finding::counted;
use smith_proto::event::Kind;
use smith_proto::{Format, Run, RunState, SeverityCounts};

use super::progress::Progress;
use super::reports;
use crate::client::Client;
use crate::exit::Exit;
use crate::{report_files, terminal};

/// How much the command says of a run, beside its reports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// As little as it can, for a gate.
    Verdict,
    /// A line for each file that it writes.
    Report,
    /// Also a line for each step.
    Steps,
}

/// Writes the run's files into `folder` as they become ready, and prints the rest at its end.
pub(super) async fn follow(
    client: &Client,
    run: &Run,
    folder: &Path,
    detail: Detail,
) -> anyhow::Result<Exit> {
    let mut progress = Progress::new(run, detail == Detail::Steps);
    let (mut printed, mut written) = (Vec::new(), Vec::new());
    let mut events = pin!(client.watch(run));
    let ended = loop {
        let event =
            events.try_next().await?.context("the server ended the run without a result")?;
        match event.kind {
            Some(Kind::StepStarted(step)) => progress.started(step),
            Some(Kind::StepFinished(step)) => progress.finished(step),
            Some(Kind::ReportReady(format)) => {
                let format = Format::try_from(format)?;
                let document = client.report(run, format).await?;
                match reports::file_name(format) {
                    Some(name) => written.push(report_files::write(folder, name, &document)?),
                    None => printed.push(document),
                }
            }
            Some(Kind::RunFinished(ended)) => break ended,
            None => {}
        }
    };
    drop(progress);
    for document in printed {
        let gap = if detail == Detail::Verdict { "" } else { "\n" };
        terminal::print(format_args!("{}{gap}", String::from_utf8_lossy(&document)))?;
    }
    let written: Vec<_> = written.iter().map(|path| path.display().to_string()).collect();
    let files_per_line = if detail == Detail::Verdict { usize::MAX } else { 1 };
    for paths in written.chunks(files_per_line) {
        terminal::say(format_args!("Wrote {}", paths.join(", ")))?;
    }
    terminal::say(closing_line(&ended))?;
    Ok(match ended.state() {
        RunState::Succeeded if ended.gate_failures > 0 => Exit::GateTripped,
        RunState::Succeeded => Exit::Done,
        _ => Exit::Failed,
    })
}

fn closing_line(run: &Run) -> String {
    if run.state() != RunState::Succeeded {
        return format!("Security scan failed: {}", run.failure);
    }
    let SeverityCounts { critical, high, medium, low, info } = run.findings.unwrap_or_default();
    let counts =
        [(critical, "critical"), (high, "high"), (medium, "medium"), (low, "low"), (info, "info")];
    let total = counted(counts.iter().map(|(count, _)| *count as usize).sum(), "finding");
    let present = counts.iter().filter(|(count, _)| *count > 0);
    let breakdown: Vec<_> =
        present.map(|(count, severity)| format!("{count} {severity}")).collect();
    let mut line = format!("Security scan complete: {total}");
    if !breakdown.is_empty() {
        line += &format!(" ({})", breakdown.join(", "));
    }
    line += &format!(" in {:.2} s", run.duration_ms as f64 / 1000.0);
    if run.gate_failures > 0 {
        line += &format!("; --fail-on is tripped by {}", run.gate_failures);
    }
    line
}
