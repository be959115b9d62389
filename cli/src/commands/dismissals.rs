//! `agent-smith dismissals`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;
use smith_finding::{Coverage, Fingerprint, RepoPath, Standing, counted};
use smith_project::{Dismissal, ProjectFiles, Record, Sighting};

use crate::exit::{BadUsage, Exit, OrBadUsage};
use crate::flags::{FindingFlags, Global, Selection, SelectionFlags};
use crate::project::dismissal::{heading, place};
use crate::project::survey::{self, Survey};
use crate::project::{self, today};
use crate::{configuration, terminal};

#[derive(Args)]
pub(super) struct Flags {
    #[command(subcommand)]
    command: Command,
    /// The folder whose dismissals are meant
    #[arg(long, global = true, value_name = "PATH", default_value = ".")]
    source_path: PathBuf,
}

#[derive(Subcommand)]
enum Command {
    /// List each dismissal with its finding, author, date and reason
    List {
        #[command(flatten)]
        selection: SelectionFlags,
        /// The format of the list
        #[arg(long, value_name = "FORMAT", default_value = "console", ignore_case = true)]
        output: Format,
    },
    /// Delete dismissals, so that their findings count again
    Undo(FindingFlags),
    /// Delete the dismissals that have expired, or whose finding is gone
    Prune {
        /// List them, and delete nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Console,
    Json,
}

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let folder = project::folder(&flags.source_path)?;
    let files = ProjectFiles::open(&folder).or_bad_usage()?;
    let mut gaps = Vec::new();
    let mut records = files.records(&mut gaps);
    terminal::warnings(gaps.iter().map(|gap| format!("cannot read {gap}")));
    records.sort_by(|one, other| one.dismissal.sighting.place.cmp(&other.dismissal.sighting.place));
    match flags.command {
        Command::List { selection, output } => {
            list(&picked(&records, &selection.compile()?), output)?
        }
        Command::Undo(findings) => undo(&files, &records, &findings)?,
        Command::Prune { dry_run } => {
            let stale = stale(&records, &folder, global).await?;
            if !dry_run {
                files.forget(&stale)?;
            }
            let verb = if dry_run { "Would prune" } else { "Pruned" };
            terminal::say(format_args!(
                "{verb} {} of {}.",
                stale.len(),
                counted(records.len(), "dismissal")
            ))?;
        }
    }
    Ok(Exit::Done)
}

fn undo(files: &ProjectFiles, records: &[Record], findings: &FindingFlags) -> anyhow::Result<()> {
    let undone = match findings.fingerprints.as_slice() {
        [] => picked(records, &findings.selection.compile()?),
        fingerprints => named(records, fingerprints)?,
    };
    if undone.is_empty() {
        let message =
            "no dismissal has that rule and path: `agent-smith dismissals list` shows them";
        return Err(BadUsage(message.into()).into());
    }
    files.forget(&undone)?;
    for record in &undone {
        terminal::say(heading(&record.dismissal))?;
    }
    Ok(terminal::say(format_args!("Undid {}.", counted(undone.len(), "dismissal")))?)
}

fn has_expired(dismissal: &Dismissal) -> bool {
    dismissal.expires.is_some_and(|last| last < today())
}

/// The file in which its finding was reported.
fn path_of(sighting: &Sighting) -> Option<RepoPath> {
    let place = sighting.place.as_deref().and_then(|place| place.rsplit_once(':'));
    place.and_then(|(path, _line)| RepoPath::new(path).ok()).or(sighting.file.clone())
}

fn picked<'r>(records: &'r [Record], selection: &Selection) -> Vec<&'r Record> {
    let mut picked = Vec::new();
    for record in records {
        let sighting = &record.dismissal.sighting;
        if selection.picks(sighting.rule.as_ref(), path_of(sighting).as_ref()) {
            picked.push(record);
        }
    }
    picked
}

fn named<'r>(
    records: &'r [Record],
    fingerprints: &[Fingerprint],
) -> Result<Vec<&'r Record>, BadUsage> {
    let known: HashSet<_> = records.iter().map(|record| record.dismissal.fingerprint).collect();
    if let Some(unknown) = fingerprints.iter().find(|fingerprint| !known.contains(fingerprint)) {
        return Err(BadUsage(format!(
            "no dismissal has the fingerprint {unknown}: `agent-smith dismissals list` shows them"
        )));
    }
    Ok(records
        .iter()
        .filter(|record| fingerprints.contains(&record.dismissal.fingerprint))
        .collect())
}

fn list(records: &[&Record], format: Format) -> anyhow::Result<()> {
    if let Format::Json = format {
        let rows: Vec<_> = records.iter().map(|record| row(record)).collect();
        return Ok(terminal::print(
            terminal::masked(&serde_json::to_string_pretty(&rows)?) + "\n",
        )?);
    }
    for Record { dismissal, .. } in records {
        let author = dismissal.signature.author.as_ref().map(|author| format!(" by {author}"));
        let date = dismissal.signature.date.as_ref().map(|date| format!(" on {date}"));
        let verb = if has_expired(dismissal) { "expired after" } else { "until" };
        let end = dismissal.expires.map(|last| format!(", {verb} {last}"));
        let signed: String = [author, date, end].into_iter().flatten().collect();
        let reason: Vec<_> = dismissal.reason.split_whitespace().collect();
        terminal::say(heading(dismissal))?;
        terminal::say(format_args!("    Dismissed{signed}: {}", reason.join(" ")))?;
    }
    Ok(terminal::say(counted(records.len(), "dismissal"))?)
}

fn row(record: &Record) -> serde_json::Value {
    let Dismissal { fingerprint, sighting, reason, expires, signature } = &record.dismissal;
    json!({
        "fingerprint": fingerprint,
        "rule": sighting.rule,
        "title": sighting.title,
        "place": place(sighting),
        "author": signature.author,
        "date": signature.date,
        "expires": expires,
        "reason": reason,
        "record": record.path(),
    })
}

/// The records that dismiss nothing any more. Says why of each, and of those that it cannot judge.
async fn stale<'r>(
    records: &'r [Record],
    folder: &Path,
    global: &Global,
) -> anyhow::Result<Vec<&'r Record>> {
    if records.is_empty() {
        return Ok(Vec::new());
    }
    let config = configuration::for_scan(global, Some(folder), None)?;
    let survey = survey::in_checkout(folder, config).await?;
    let in_use: HashSet<_> = survey.recorded().into_iter().map(|(_, record)| record).collect();
    let mut stale = Vec::new();
    for record in records.iter().filter(|record| !in_use.contains(&record.dismissal.fingerprint)) {
        let dismissal = &record.dismissal;
        let verdict = match doubt(&dismissal.sighting, &survey, folder) {
            _ if has_expired(dismissal) => "expired",
            None => "it matches no finding",
            Some(doubt) => {
                terminal::say(format_args!("{}  (kept: {doubt})", heading(dismissal)))?;
                continue;
            }
        };
        terminal::say(format_args!("{}  ({verdict})", heading(dismissal)))?;
        stale.push(record);
    }
    Ok(stale)
}

/// Why a finding that `survey` lacks may be there all the same.
fn doubt(sighting: &Sighting, survey: &Survey, folder: &Path) -> Option<&'static str> {
    let Some(file) = &sighting.file else {
        return Some("this checkout has never shown its finding");
    };
    // Only findings in code have a context, and only packages have advisories.
    let is_in_code = sighting.context.is_some();
    let is_package = !sighting.advisories.is_empty();
    // A secret outlives its file in history.
    if !is_in_code && !is_package && survey.history.standing > Standing::Satisfied {
        return Some("not all of the history was read");
    }
    if !folder.join(file.as_str()).exists() {
        return None;
    }
    match &sighting.rule {
        Some(rule) if rule.is_of_review() => return Some("only a model can find it again"),
        None if is_in_code && !is_package => return Some("it names no rule, and may be a model's"),
        _ => {}
    }
    if may_have_missed(&survey.tree, file) {
        return Some("its file was not analysed in full");
    }
    if !is_in_code && is_about_packages(file) && may_have_missed(&survey.audit, file) {
        return Some("its packages could not be audited offline");
    }
    None
}

fn may_have_missed(coverage: &Coverage, file: &RepoPath) -> bool {
    coverage.standing == Standing::Outstanding
        || coverage.gaps.iter().any(|gap| gap.subject == file.as_str())
}

fn is_about_packages(file: &RepoPath) -> bool {
    smith_dependencies::is_lockfile(file) || smith_dependencies::is_manifest(file)
}
