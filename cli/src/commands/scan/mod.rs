//! `agent-smith security-scan`.

mod dry_run;
mod flags;
mod follow;
mod progress;
mod reports;
mod target;

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;

use futures::future::try_join_all;
use futures::{Stream, StreamExt};
use smith_config::Config;
use smith_git::Repository;
use smith_kit::Caller;
use smith_proto::source::Kind;
use smith_proto::{Format, Run, ScanRequest, Source, UploadedSource};
use smith_scanner::Upload;

pub(super) use flags::Flags;

use self::follow::Detail;
use self::reports::Destination;
use self::target::{Place, Target};
use crate::client::Client;
use crate::exit::{self, BadUsage, Exit};
use crate::flags::Global;
use crate::wiring::Wiring;
use crate::{configuration, signals, terminal};

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    flags.refuse_ineffective()?;
    if flags.dry_run {
        return dry_run::run(&flags, global).await;
    }
    let destination = Destination::new(&flags.output);
    destination.check()?;
    destination.clear(flags.source.project.is_some() && flags.source.repo.is_none())?;
    let outcome = scan(&flags, global, &destination).await;
    if let Err(error) = &outcome {
        // The error that stopped the scan matters more than one in writing it down.
        let _ = destination.write_failure(&exit::describe(error));
    }
    outcome
}

async fn scan(flags: &Flags, global: &Global, destination: &Destination) -> anyhow::Result<Exit> {
    let target = Target::of(flags)?;
    let config = configure(flags, &target, global)?;
    let advisories = flags.checks.existing_advisories()?;
    reports::expire_results(config.server.retention_days);

    let mut request = ScanRequest { verbose: global.verbose, ..target.request(flags) };
    if let Some(tree) = target.folder() {
        request.own_files = destination.own_files_in(tree);
    }
    let is_gate = request.gate_threshold().is_some();
    let detail = match (global.verbose, is_gate) {
        (true, _) => Detail::Steps,
        (false, true) => Detail::Verdict,
        (false, false) => Detail::Report,
    };
    let (client, request) = match &flags.server {
        None => embedded(config, target.place, advisories, request).await?,
        Some(address) => remote(address, config, target.place, advisories, request).await?,
    };
    let stop_requests = signals::stop_requests()?;
    let runs = client.submit(request).await?;
    let following = follow_all(&client, &runs, destination, detail);
    until_stopped(following, stop_requests, &client, &runs).await
}

/// A project has a run for each repository. The worst of their outcomes is the command's.
async fn follow_all(
    client: &Client,
    runs: &[Run],
    destination: &Destination,
    detail: Detail,
) -> anyhow::Result<Exit> {
    let are_several = runs.len() > 1;
    let mut exit = Exit::Done;
    for run in runs {
        if are_several {
            terminal::say(format_args!("== {} ==", run.repository))?;
        }
        let folder = destination.prepare(run, are_several)?;
        exit = exit.max(follow::follow(client, run, &folder, detail).await?);
    }
    Ok(exit)
}

fn configure(flags: &Flags, target: &Target, global: &Global) -> Result<Config, BadUsage> {
    let baseline = target.baseline.as_deref();
    // In CI the current folder is a checkout of the pull request, whatever the source flags say.
    // Its base is not known yet, so the default branch stands in for it.
    let here = Path::new(".");
    let is_in_pull_request =
        flags.source.pr.is_some() && !matches!(Repository::discover(here), Ok(None));
    let mut config = if is_in_pull_request {
        configuration::for_scan(global, Some(here), baseline.or(Some("origin/HEAD")))?
    } else {
        configuration::for_scan(global, target.folder(), baseline)?
    };
    if let Place::Url(address, _) = &target.place
        && let Some((forge, url)) = flags.source.named_forge(address)
    {
        config.name_forge(forge, url);
    }
    Ok(config)
}

/// Scans one repository without its file `hidden`, and returns the path of the JSON report.
pub(super) async fn run_for_json(
    mut flags: Flags,
    global: &Global,
    hidden: &Path,
) -> anyhow::Result<(Exit, PathBuf)> {
    if flags.dry_run || flags.source.project.is_some() {
        return Err(BadUsage(
            "`eval` scores one report, so it takes neither --dry-run nor --project".into(),
        )
        .into());
    }
    let target = Target::of(&flags)?;
    flags.source.exclude.extend(target.folder().and_then(|tree| reports::glob_for(hidden, tree)));
    flags.output.output.push(Format::Json);
    let path = Destination::new(&flags.output).path_of(Format::Json);
    Ok((run(flags, global).await?, path.unwrap_or_default()))
}

fn source(kind: Kind) -> Option<Source> {
    Some(Source { kind: Some(kind) })
}

async fn embedded(
    mut config: Config,
    place: Place,
    advisories: Option<&Path>,
    request: ScanRequest,
) -> anyhow::Result<(Client, ScanRequest)> {
    config.dependencies.advisories = advisories.map(Into::into).or(config.dependencies.advisories);
    let (source, clone_login) = match place {
        Place::Folder(folder) => (source(Kind::LocalPath(folder.display().to_string())), None),
        Place::Url(url, login) => (source(Kind::Url(url)), login),
        Place::Configured => (None, None),
    };
    let wiring = Wiring { config: Arc::new(config), caller: Caller::Owner, clone_login };
    Ok((Client::embedded(&wiring).await?, ScanRequest { source, ..request }))
}

/// Uploads what the server cannot reach by itself.
async fn remote(
    address: &str,
    config: Config,
    place: Place,
    advisories: Option<&Path>,
    mut request: ScanRequest,
) -> anyhow::Result<(Client, ScanRequest)> {
    let client = Client::remote(address)?;
    request.policies = smith_policy::files_of(&config);
    request.excludes.extend(config.exclude);
    request.source = match place {
        Place::Folder(folder) => {
            let (archive, uploaded) = Upload::of_source(&folder, &request)?;
            source(Kind::Upload(UploadedSource {
                upload_id: client.upload(archive).await?,
                ..uploaded
            }))
        }
        Place::Url(url, None) => source(Kind::Url(url)),
        Place::Url(_, Some(_)) => {
            return Err(BadUsage(
                "a server clones with its own tokens: take the login out of the URL".into(),
            )
            .into());
        }
        Place::Configured => None,
    };
    if let Some(advisories) = advisories.or(config.dependencies.advisories.as_deref()) {
        request.advisories_upload_id = client.upload(Upload::of_advisories(advisories)?).await?;
    }
    Ok((client, request))
}

/// On a first stop request the runs are cancelled and leave their account; a second waits for nothing.
async fn until_stopped(
    following: impl Future<Output = anyhow::Result<Exit>>,
    mut stop_requests: impl Stream<Item = ()> + Unpin,
    client: &Client,
    runs: &[Run],
) -> anyhow::Result<Exit> {
    let mut following = pin!(following);
    tokio::select! {
        exit = &mut following => return exit,
        _ = stop_requests.next() => {}
    }
    let cancelling = try_join_all(runs.iter().map(|run| client.cancel(run)));
    tokio::select! {
        outcome = async { tokio::try_join!(cancelling, following) } => drop(outcome?),
        _ = stop_requests.next() => {}
    }
    Ok(Exit::Interrupted)
}
