//! Putting the services together. Embedded and split differ only in the channels between them.

use std::sync::Arc;

use smith_config::Config;
use smith_git::Credentials;
use smith_kit::{Caller, Channel, serve_in_memory};
use smith_master_agent::MasterAgentService;
use smith_model::RequestCache;
use smith_orchestrator::{OrchestratorService, Peers, Store};
use smith_proto::master_agent_server::MasterAgentServer;
use smith_proto::refuter_server::RefuterServer;
use smith_proto::reporter_server::ReporterServer;
use smith_refuter::RefuterService;
use smith_reporter::ReporterService;
use smith_scanner::{Host, MemoryBudget, ScannerService};
use tonic::service::Routes;

/// What the services of one process are built from.
pub(crate) struct Wiring {
    pub(crate) config: Arc<Config>,
    pub(crate) caller: Caller,
    pub(crate) clone_login: Option<Credentials>,
}

impl Wiring {
    /// Enough to read the run store, which takes no configuration.
    pub(crate) fn for_reading() -> Self {
        Self { config: Arc::default(), caller: Caller::Owner, clone_login: None }
    }

    pub(crate) fn scanner(&self) -> ScannerService {
        let host = Host {
            config: self.config.clone(),
            caller: self.caller,
            state_dir: smith_config::state_dir(),
            clone_login: self.clone_login.clone(),
            memory: match self.caller {
                Caller::Client => MemoryBudget::of_server(&self.config),
                Caller::Owner => MemoryBudget::unlimited(),
            },
        };
        let service = ScannerService::new(host);
        if self.caller == Caller::Client {
            tokio::spawn(service.clone().expire_forever());
        }
        service
    }

    /// What an agent that reads through `scanner` works with.
    pub(crate) fn agent_host(&self, scanner: Channel) -> smith_agent::Host {
        let cache = RequestCache::new(&smith_config::state_dir(), &self.config.model_cache);
        smith_agent::Host { config: self.config.clone(), scanner, cache }
    }

    /// The other four services, started in this process.
    pub(crate) fn own_peers(&self) -> Peers {
        let scanner = serve_in_memory(self.scanner().routes());
        Peers {
            master_agent: serve_in_memory(master_agent(self.agent_host(scanner.clone()))),
            refuter: serve_in_memory(refuter(self.agent_host(scanner.clone()))),
            reporter: serve_in_memory(reporter()),
            scanner,
        }
    }

    pub(crate) async fn orchestrator(&self, peers: Peers) -> anyhow::Result<OrchestratorService> {
        let store = Store::sqlite(&smith_config::state_dir(), self.caller).await?;
        Ok(OrchestratorService::new(self.config.clone(), self.caller, store, peers))
    }
}

pub(crate) fn master_agent(host: smith_agent::Host) -> Routes {
    Routes::new(MasterAgentServer::new(MasterAgentService::new(host)))
}

pub(crate) fn refuter(host: smith_agent::Host) -> Routes {
    Routes::new(RefuterServer::new(RefuterService::new(host)))
}

pub(crate) fn reporter() -> Routes {
    Routes::new(ReporterServer::new(ReporterService))
}
