//! `agent-smith sweep`.

mod flags;

use std::path::Path;
use std::pin::pin;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;
use smith_kit::Caller;
use smith_proto::{Format, Sweep, SweepState};

pub(super) use flags::Flags;

use crate::exit::{self, BadUsage, Exit, OrBadUsage};
use crate::flags::{Global, SourceType};
use crate::fleet_client::Fleet;
use crate::wiring::Wiring;
use crate::{configuration, report_files, signals, terminal};

const FILES: [(Format, &str); 2] = [(Format::Html, "sweep.html"), (Format::Json, "sweep.json")];

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    flags.refuse_ineffective()?;
    let is_scheduled = flags.at.is_some() || flags.every.is_some();
    let is_detached =
        flags.follow.is_none() && flags.server.is_some() && (flags.detach || is_scheduled);
    if flags.list || flags.cancel.is_some() || is_detached {
        return manage(&connect(&flags, global).await?, &flags).await;
    }
    let folder = &flags.output_dir;
    report_files::check_folder(folder)?;
    if !is_scheduled && flags.follow.is_none() {
        // Were this command killed, an earlier sweep's summary must not pass for its own.
        report_files::remove(folder, &FILES.map(|(_, name)| name))?;
    }
    let outcome = sweep(&flags, global).await;
    if let Err(error) = &outcome {
        // The error that stopped the sweep matters more than one in writing it down.
        let _ = write_failure(folder, exit::describe(error));
    }
    outcome
}

async fn connect(flags: &Flags, global: &Global) -> anyhow::Result<Fleet> {
    match &flags.server {
        Some(address) => Ok(Fleet::remote(address)?),
        None => Fleet::embedded(&wiring(flags, global)?).await,
    }
}

/// Lists, cancels or submits, and waits for no sweep.
async fn manage(fleet: &Fleet, flags: &Flags) -> anyhow::Result<Exit> {
    if flags.list {
        terminal::print(smith_reporter::list_sweeps(&fleet.sweeps().await?))?;
        return Ok(Exit::Done);
    }
    if let Some(id) = &flags.cancel {
        let sweep = fleet.cancel(id).await?;
        let news = if sweep.has_ended() { "had already ended" } else { "is cancelled" };
        terminal::say(format_args!("{} {news}", sweep.sweep_id))?;
        return Ok(Exit::Done);
    }
    terminal::say(fleet.submit(flags.request()?).await?.sweep_id)?;
    Ok(Exit::Done)
}

fn write_failure(folder: &Path, failure: String) -> anyhow::Result<()> {
    let (state, start_ms) = (SweepState::Failed.into(), Timestamp::now().as_millisecond());
    let sweep = Sweep { state, start_ms, failure, ..Sweep::default() };
    for (format, name) in FILES {
        let document = smith_reporter::render_sweep(sweep.clone(), Vec::new(), format)?;
        report_files::write(folder, name, document.as_bytes())?;
    }
    Ok(())
}

/// Follows a sweep, or each of a schedule, and writes its summary.
async fn sweep(flags: &Flags, global: &Global) -> anyhow::Result<Exit> {
    let (fleet, folder) = (connect(flags, global).await?, &flags.output_dir);
    if let Some(id) = &flags.follow {
        return Ok(exit_of(&follow(&fleet, id, folder).await?));
    }
    let request = flags.request()?;
    let mut stop_requests = signals::stop_requests()?;
    let mut id = fleet.submit(request).await?.sweep_id;
    while let Some(ended) = follow_or_cancel(&fleet, &id, folder, &mut stop_requests).await? {
        if ended.next_sweep_id.is_empty() {
            return Ok(exit_of(&ended));
        }
        id = ended.next_sweep_id;
    }
    Ok(Exit::Interrupted)
}

fn wiring(flags: &Flags, global: &Global) -> Result<Wiring, BadUsage> {
    let mut config = configuration::load(global)?;
    let forge = flags.source_type.and_then(SourceType::forge);
    if let Some((forge, address)) = forge.zip(flags.org.as_deref()) {
        config.name_forge(forge, address.parse().or_bad_usage()?);
    }
    let advisories = flags.checks.existing_advisories()?;
    config.dependencies.advisories = advisories.map(Into::into).or(config.dependencies.advisories);
    config.server.max_concurrent_scans = flags.concurrency;
    Ok(Wiring { config: Arc::new(config), caller: Caller::Owner, clone_login: None })
}

/// `None` after a stop request: the first cancels the sweep, which still leaves its summary, and a
/// second waits for nothing.
async fn follow_or_cancel(
    fleet: &Fleet,
    id: &str,
    folder: &Path,
    stop_requests: &mut (impl Stream<Item = ()> + Unpin),
) -> anyhow::Result<Option<Sweep>> {
    let mut following = pin!(follow(fleet, id, folder));
    tokio::select! {
        ended = &mut following => return ended.map(Some),
        _ = stop_requests.next() => {}
    }
    tokio::select! {
        outcome = async { tokio::try_join!(fleet.cancel(id), following) } => drop(outcome?),
        _ = stop_requests.next() => {}
    }
    Ok(None)
}

/// Waits for the end of a sweep, prints its summary and writes its files into `folder`.
async fn follow(fleet: &Fleet, id: &str, folder: &Path) -> anyhow::Result<Sweep> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let mut is_announced = false;
    let show = |sweep: &Sweep| {
        if !is_announced {
            announce(sweep);
            is_announced = true;
        }
        if sweep.state() == SweepState::Running {
            bar.set_length(sweep.repositories.into());
            bar.set_position(sweep.ended.into());
            bar.set_message(format!("{} failed or not scanned", sweep.failed));
        }
    };
    let ended = fleet.watch(id, show).await;
    bar.finish_and_clear();
    let ended = ended?;
    if ended.state() == SweepState::Cancelled && ended.repositories == 0 {
        // The files of the schedule's last sweep are worth more than those of one that never began.
        terminal::say(format_args!("{id} was cancelled before it began"))?;
        return Ok(ended);
    }
    let mut documents = fleet.summary(id, &[Format::Console, Format::Html, Format::Json]).await?;
    let mut document = |format| documents.remove(&format).unwrap_or_default();
    terminal::print(String::from_utf8_lossy(&document(Format::Console)))?;
    for (format, name) in FILES {
        let path = report_files::write(folder, name, &document(format))?;
        terminal::say(format_args!("Wrote {}", path.display()))?;
    }
    Ok(ended)
}

fn announce(sweep: &Sweep) {
    let id = smith_finding::printable(&sweep.sweep_id);
    match Timestamp::from_millisecond(sweep.start_ms) {
        _ if sweep.has_ended() => {}
        Ok(start) if start > Timestamp::now() => {
            terminal::remark(format_args!("Waiting until {start:.0} for {id}"));
        }
        _ => terminal::remark(format_args!("Following {id}")),
    }
}

fn exit_of(ended: &Sweep) -> Exit {
    let is_whole = ended.state() == SweepState::Finished && ended.failed == 0;
    if is_whole { Exit::Done } else { Exit::Failed }
}
