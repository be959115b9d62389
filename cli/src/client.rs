//! The client's side of the orchestrator's API.

use std::error::Error;
use std::fs::File;
use std::io::Seek;
use std::time::Duration;

use anyhow::anyhow;
use futures::{Stream, StreamExt, TryStreamExt, future, stream};
use smith_finding::Finding;
use smith_kit::{Channel, PAGE_BYTES, describe, gather, is_busy, is_transient, serve_in_memory};
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::{
    Event, Format, GetReportRequest, ListRequest, Run, RunRef, ScanRequest, UploadRequest,
    WatchRequest, from_wire,
};
use tokio::time::Instant;
use tokio_util::io::ReaderStream;
use tonic::{Code, Response, Status, Streaming};

use crate::access;
use crate::exit::BadUsage;
use crate::wiring::Wiring;

/// How long a server may stay away in mid-scan before the client gives up on it.
const PATIENCE: Duration = Duration::from_secs(120);
const RECONNECT_DELAY: Duration = Duration::from_millis(250);

/// What the transport says of the usual mistakes with TLS, and what to do about each.
const HINTS: [(&str, &str); 3] = [
    ("CaUsedAsEndEntity", "; make its certificate with `basicConstraints=CA:FALSE`"),
    ("UnknownIssuer", "; set AGENTSMITH_CA_CERT to the certificate of its authority"),
    ("frame with invalid size", "; if it has TLS, its address starts with https://"),
];

/// An orchestrator, in this process or elsewhere.
#[derive(Clone)]
pub(crate) struct Client(OrchestratorClient<Channel>);

/// A refused request is the user's mistake; anything else is a failure.
pub(crate) fn explain(status: Status) -> anyhow::Error {
    match status.code() {
        // Only an error of the transport has a source. A server's own answer has none.
        _ if status.source().is_some() => {
            let cause = describe(&status);
            let known = HINTS.iter().find(|(sign, _)| cause.contains(sign));
            let hint = known.map_or("", |(_, hint)| hint);
            anyhow!("cannot reach the server: {cause}{hint}")
        }
        Code::InvalidArgument
        | Code::NotFound
        | Code::FailedPrecondition
        | Code::Unauthenticated
        | Code::PermissionDenied => BadUsage(describe(&status)).into(),
        _ => anyhow!(describe(&status)),
    }
}

impl Client {
    /// Starts all five services in this process.
    pub(crate) async fn embedded(wiring: &Wiring) -> anyhow::Result<Self> {
        let service = wiring.orchestrator(wiring.own_peers()).await?;
        let channel = serve_in_memory(service.routes());
        Ok(Self(OrchestratorClient::new(channel)))
    }

    pub(crate) fn remote(address: &str) -> Result<Self, BadUsage> {
        Ok(Self(OrchestratorClient::new(access::orchestrator(address)?)))
    }

    /// Sends an archive, and returns the id that the server gave it.
    pub(crate) async fn upload(&self, archive: File) -> anyhow::Result<String> {
        let send = || async {
            let mut archive = archive.try_clone()?;
            archive.rewind()?;
            // A read error ends the stream, and the server refuses the archive as cut short.
            let pieces =
                ReaderStream::with_capacity(tokio::fs::File::from_std(archive), PAGE_BYTES)
                    .scan((), |(), piece| future::ready(piece.ok()))
                    .map(|data| UploadRequest { data: data.to_vec() });
            self.0.clone().upload(pieces).await
        };
        Ok(once_there_is_room(send).await?.upload_id)
    }

    pub(crate) async fn submit(&self, request: ScanRequest) -> anyhow::Result<Vec<Run>> {
        let send = || async { self.0.clone().submit(request.clone()).await };
        Ok(once_there_is_room(send).await?.runs)
    }

    /// Up to `count` runs, newest first.
    pub(crate) async fn latest_runs(&self, count: u32) -> anyhow::Result<Vec<Run>> {
        let request = ListRequest { page_size: count, ..ListRequest::default() };
        Ok(self.0.clone().list(request).await.map_err(explain)?.into_inner().runs)
    }

    /// What a run that has ended delivered.
    pub(crate) async fn findings(&self, run: &Run) -> anyhow::Result<Vec<Finding>> {
        let pages = self.0.clone().get_findings(RunRef { run_id: run.run_id.clone() }).await?;
        Ok(from_wire(gather(pages.into_inner()).await?.findings)?)
    }

    pub(crate) async fn run(&self, id: &str) -> anyhow::Result<Run> {
        let request = RunRef { run_id: id.to_owned() };
        Ok(self.0.clone().get(request).await.map_err(explain)?.into_inner())
    }

    pub(crate) async fn cancel(&self, run: &Run) -> anyhow::Result<()> {
        self.0.clone().cancel(RunRef { run_id: run.run_id.clone() }).await.map_err(explain)?;
        Ok(())
    }

    pub(crate) async fn report(&self, run: &Run, format: Format) -> anyhow::Result<Vec<u8>> {
        let request = GetReportRequest { run_id: run.run_id.clone(), format: format.into() };
        let fetch = || async {
            let parts = self.0.clone().get_report(request.clone()).await?.into_inner();
            parts.map_ok(|part| part.data).try_concat().await
        };
        let mut outage = Outage::default();
        loop {
            match fetch().await {
                Ok(document) => return Ok(document),
                Err(status) => outage.wait_out(status).await?,
            }
        }
    }

    /// A run's events. After a lost connection it goes on from the last one seen.
    pub(crate) fn watch(&self, run: &Run) -> impl Stream<Item = anyhow::Result<Event>> + use<> {
        let request = WatchRequest { run_id: run.run_id.clone(), after: 0, so_far: false };
        let watch = Watch { client: self.clone(), request, events: None };
        stream::try_unfold(watch, |mut watch| async move {
            let mut outage = Outage::default();
            loop {
                match watch.next().await {
                    Ok(event) => return Ok(event.map(|event| (event, watch))),
                    Err(status) => outage.wait_out(status).await?,
                }
            }
        })
    }
}

/// Repeats a call that the server turns away, also while one that was draining is replaced.
pub(crate) async fn once_there_is_room<T, Call>(mut call: impl FnMut() -> Call) -> anyhow::Result<T>
where
    Call: Future<Output = Result<Response<T>, Status>>,
{
    let mut outage = Outage::default();
    loop {
        match call().await {
            Ok(response) => return Ok(response.into_inner()),
            Err(status) if is_busy(&status) || outage.since.is_some() => {
                outage.wait_out(status).await?
            }
            Err(status) => return Err(explain(status)),
        }
    }
}

struct Watch {
    client: Client,
    request: WatchRequest,
    events: Option<Streaming<Event>>,
}

impl Watch {
    async fn next(&mut self) -> Result<Option<Event>, Status> {
        let mut events = match self.events.take() {
            Some(events) => events,
            None => self.client.0.watch(self.request.clone()).await?.into_inner(),
        };
        let event = events.message().await?;
        if let Some(event) = &event {
            self.request.after = event.sequence;
        }
        // After an error the stream is not put back, so the next call connects again.
        self.events = Some(events);
        Ok(event)
    }
}

/// A stretch of time in which the server could not be reached.
#[derive(Default)]
pub(crate) struct Outage {
    /// Absent until a call has failed.
    since: Option<Instant>,
}

impl Outage {
    /// Waits for the next try, or fails if another would not help.
    pub(crate) async fn wait_out(&mut self, status: Status) -> anyhow::Result<()> {
        let since = *self.since.get_or_insert_with(Instant::now);
        if !is_transient(&status) || since.elapsed() > PATIENCE {
            return Err(explain(status));
        }
        tokio::time::sleep(RECONNECT_DELAY).await;
        Ok(())
    }
}
