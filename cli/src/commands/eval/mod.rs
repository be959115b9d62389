//! `agent-smith eval`: a scan, scored against the known weaknesses of its repository.

mod labels;
mod score;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use serde::Deserialize;
use smith_finding::{Finding, counted};

use self::labels::Label;
use self::score::Score;
use super::{Global, scan};
use crate::exit::{BadUsage, Exit};
use crate::terminal;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Flags {
    /// A YAML or JSON list of the known weaknesses, each with file, start_line, end_line and cwes
    #[arg(long, value_name = "PATH")]
    labels: PathBuf,
    /// Score this findings.json, and run no scan
    #[arg(long, value_name = "PATH", conflicts_with_all = ["path", "agent", "model"])]
    report: Option<PathBuf>,
    #[command(flatten)]
    scan: scan::Flags,
}

/// The part of `findings.json` that is scored.
#[derive(Deserialize)]
struct Report {
    result: String,
    findings: Vec<Finding>,
    usage: Vec<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    role: String,
    cached_calls: u32,
    cost_usd: Option<f64>,
}

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let labels = labels::read(&flags.labels)?;
    let (exit, path) = match flags.report {
        Some(path) => (Exit::Done, path),
        None => scan::run_for_json(flags.scan, global, &flags.labels).await?,
    };
    print_scores(&read_report(&path)?, &labels)?;
    Ok(exit)
}

fn read_report(path: &Path) -> anyhow::Result<Report> {
    let bytes = fs::read(path).with_context(|| format!("cannot read `{}`", path.display()))?;
    let refused = |error| BadUsage(format!("`{}` is not a findings.json: {error}", path.display()));
    Ok(serde_json::from_slice(&bytes).map_err(refused)?)
}

fn print_scores(report: &Report, labels: &[Label]) -> std::io::Result<()> {
    let cost_before = cost(report.usage.iter().filter(|usage| usage.role != "refuter"));
    let cost_after = cost(report.usage.iter());
    let before = Score::of(labels, report.findings.iter());
    let after = Score::of(labels, report.findings.iter().filter(|finding| !finding.is_refuted()));

    terminal::say("")?;
    terminal::say("                    Found  False  Missed  Precision  Recall       Cost")?;
    for (name, score, cost) in [("Before", &before, cost_before), ("After", &after, cost_after)] {
        terminal::say(format_args!(
            "{:18}  {:5}  {:5}  {:6}  {:>9}  {:>6}  {cost:>9}",
            format!("{name} the refuter"),
            score.found,
            score.false_alarms,
            score.missed.len(),
            ratio(score.precision()),
            ratio(score.recall()),
        ))?;
    }
    for label in &after.missed {
        let was_found = !before.missed.contains(label);
        terminal::say(format_args!(
            "{}: {label}",
            if was_found { "Wrongly refuted" } else { "Missed" }
        ))?;
    }
    let cached: u32 = report.usage.iter().map(|usage| usage.cached_calls).sum();
    if cached > 0 {
        let calls = counted(cached as usize, "call");
        terminal::say(format_args!(
            "The cost leaves out {calls} from the cache; --no-cache counts all."
        ))?;
    }
    if report.result != "success" {
        terminal::say("The scan failed, so this is the score of an unfinished scan.")?;
    }
    Ok(())
}

fn cost<'u>(usage: impl Iterator<Item = &'u Usage>) -> String {
    let mut total = 0.0;
    for role in usage {
        let Some(usd) = role.cost_usd else { return "unknown".to_owned() };
        total += usd;
    }
    format!("${total:.4}")
}

fn ratio(ratio: Option<f64>) -> String {
    ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}"))
}
