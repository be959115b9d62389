//! The client's side of the API for sweeps and queries.

use std::collections::BTreeMap;

use futures::TryStreamExt;
use smith_kit::{Channel, gather, serve_in_memory};
use smith_proto::fleet_client::FleetClient;
use smith_proto::{
    FindingList, ForgetRequest, Format, GetSweepSummaryRequest, ListSweepsRequest, OverviewRequest,
    PackageList, PackageQuery, Query, Repository, RunList, Sweep, SweepRef, SweepRequest, to_wire,
};
use tonic::Status;

use crate::access;
use crate::client::{Outage, explain, once_there_is_room};
use crate::exit::BadUsage;
use crate::wiring::Wiring;

/// An orchestrator's `Fleet` service, in this process or elsewhere.
pub(crate) struct Fleet(FleetClient<Channel>);

impl Fleet {
    /// Starts all five services in this process.
    pub(crate) async fn embedded(wiring: &Wiring) -> anyhow::Result<Self> {
        let service = wiring.orchestrator(wiring.own_peers()).await?;
        Ok(Self(FleetClient::new(serve_in_memory(service.routes()))))
    }

    pub(crate) fn remote(address: &str) -> Result<Self, BadUsage> {
        Ok(Self(FleetClient::new(access::orchestrator(address)?)))
    }

    pub(crate) async fn submit(&self, request: SweepRequest) -> anyhow::Result<Sweep> {
        once_there_is_room(|| async { self.0.clone().submit_sweep(request.clone()).await }).await
    }

    pub(crate) async fn cancel(&self, id: &str) -> anyhow::Result<Sweep> {
        let request = SweepRef { sweep_id: id.to_owned() };
        Ok(self.0.clone().cancel_sweep(request).await.map_err(explain)?.into_inner())
    }

    /// Shows a sweep as it stands and after each change, across lost connections, to its end.
    pub(crate) async fn watch(
        &self,
        id: &str,
        mut show: impl FnMut(&Sweep),
    ) -> anyhow::Result<Sweep> {
        let mut outage = None;
        loop {
            let watching = async {
                let request = SweepRef { sweep_id: id.to_owned() };
                let mut changes = self.0.clone().watch_sweep(request).await?.into_inner();
                while let Some(sweep) = changes.try_next().await? {
                    outage = Some(Outage::default());
                    show(&sweep);
                    if sweep.has_ended() {
                        return Ok(sweep);
                    }
                }
                Err(Status::unavailable("the server stopped telling of the sweep"))
            };
            match (watching.await, &mut outage) {
                (Ok(ended), _) => return Ok(ended),
                (Err(status), Some(outage)) => outage.wait_out(status).await?,
                // A server that has never answered is more likely a wrong address than an outage.
                (Err(status), None) => return Err(explain(status)),
            }
        }
    }

    pub(crate) async fn summary(
        &self,
        id: &str,
        formats: &[Format],
    ) -> anyhow::Result<BTreeMap<Format, Vec<u8>>> {
        let formats = to_wire(formats.iter().copied());
        let request = GetSweepSummaryRequest { sweep_id: id.to_owned(), formats };
        let fetch = || async { self.0.clone().get_sweep_summary(request.clone()).await };
        let mut documents: BTreeMap<_, Vec<u8>> = BTreeMap::new();
        for part in gather(once_there_is_room(fetch).await?).await.map_err(explain)?.parts {
            documents.entry(part.format()).or_default().extend(part.data);
        }
        Ok(documents)
    }

    pub(crate) async fn sweeps(&self) -> anyhow::Result<Vec<Sweep>> {
        let list = self.0.clone().list_sweeps(ListSweepsRequest {}).await.map_err(explain)?;
        Ok(list.into_inner().sweeps)
    }

    pub(crate) async fn runs(&self, query: Query) -> anyhow::Result<RunList> {
        let pages = self.0.clone().list_runs(query).await.map_err(explain)?;
        gather(pages.into_inner()).await.map_err(explain)
    }

    pub(crate) async fn packages(&self, query: PackageQuery) -> anyhow::Result<PackageList> {
        let pages = self.0.clone().list_packages(query).await.map_err(explain)?;
        gather(pages.into_inner()).await.map_err(explain)
    }

    pub(crate) async fn has_deadlines(&self) -> anyhow::Result<bool> {
        let overview = self.0.clone().get_overview(OverviewRequest::default()).await;
        Ok(overview.map_err(explain)?.into_inner().has_deadlines)
    }

    pub(crate) async fn forget(&self, repository: String) -> anyhow::Result<Repository> {
        let forgotten = self.0.clone().forget(ForgetRequest { repository }).await;
        Ok(forgotten.map_err(explain)?.into_inner())
    }

    pub(crate) async fn findings(&self, query: Query) -> anyhow::Result<FindingList> {
        let pages = self.0.clone().list_findings(query).await.map_err(explain)?;
        gather(pages.into_inner()).await.map_err(explain)
    }
}
