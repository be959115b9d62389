//! `agent-smith serve`.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::{Args, ValueEnum};
use futures::future::OptionFuture;
use smith_config::{Config, Environment};
use smith_console::Console;
use smith_kit::{Admission, Caller, Channel, Server};
use smith_orchestrator::{OrchestratorService, Peers};
use smith_proto::{fleet_server, orchestrator_server};
use smith_proto::{
    master_agent_server, refuter_server, reporter_server, scanner_server, workspace_server,
};
use tokio::net::TcpListener;
use tonic::service::Routes;

use super::Global;
use crate::exit::{BadUsage, Exit};
use crate::wiring::{self, Wiring};
use crate::{access, cluster, configuration, signals};

/// What a server runs.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
enum Role {
    /// All five services; only the orchestrator is reachable
    All,
    /// The public API, which runs the steps over the other four
    Orchestrator,
    /// Checkouts and the deterministic checks
    Scanner,
    /// The reviewing model
    MasterAgent,
    /// The refuting model
    Refuter,
    /// The report formats
    Reporter,
}

impl Role {
    fn default_address(self) -> SocketAddr {
        let port = match self {
            Self::All | Self::Orchestrator => 50051,
            Self::Scanner => 50052,
            Self::MasterAgent => 50053,
            Self::Refuter => 50054,
            Self::Reporter => 50055,
        };
        (Ipv4Addr::LOCALHOST, port).into()
    }

    fn is_public(self) -> bool {
        matches!(self, Self::All | Self::Orchestrator)
    }

    fn services(self) -> &'static [&'static str] {
        match self {
            Self::All | Self::Orchestrator => {
                &[orchestrator_server::SERVICE_NAME, fleet_server::SERVICE_NAME]
            }
            Self::Scanner => &[scanner_server::SERVICE_NAME, workspace_server::SERVICE_NAME],
            Self::MasterAgent => &[master_agent_server::SERVICE_NAME],
            Self::Refuter => &[refuter_server::SERVICE_NAME],
            Self::Reporter => &[reporter_server::SERVICE_NAME],
        }
    }

    fn channel(self, address: Option<&str>) -> Result<Channel, BadUsage> {
        access::peer(address.unwrap_or(&self.default_address().to_string()))
    }
}

#[derive(Args)]
pub(super) struct Flags {
    role: Role,
    /// The address to listen on [default: 127.0.0.1, on port 50051 to 50055 in the roles' order]
    #[arg(long, value_name = "ADDR", env = "AGENTSMITH_LISTEN")]
    listen: Option<SocketAddr>,
    /// Also answer health checks here, without TLS, for probes that have none
    #[arg(long, value_name = "ADDR", env = "AGENTSMITH_HEALTH_LISTEN")]
    health_listen: Option<SocketAddr>,
    /// Uploads, checkouts, checks or reviews at a time; callers of more are told to retry
    #[arg(long, value_name = "N", env = "AGENTSMITH_MAX_CALLS", default_value = "64")]
    max_calls: NonZeroU16,
    /// How long work gets to finish after SIGTERM
    #[arg(long, value_name = "SECONDS", env = "AGENTSMITH_DRAIN_SECONDS", default_value = "25")]
    drain_seconds: u32,
    /// Also take the forges' webhooks, over HTTP; for the orchestrator
    #[arg(long, value_name = "ADDR", env = "AGENTSMITH_WEBHOOKS", num_args = 0..=1,
        default_missing_value = "127.0.0.1:8081")]
    webhooks: Option<SocketAddr>,
    /// Also serve the web console; for the orchestrator
    #[arg(long, value_name = "ADDR", env = "AGENTSMITH_WEB", num_args = 0..=1,
        default_missing_value = "127.0.0.1:8080")]
    web: Option<SocketAddr>,
    /// Where the scanner is, for the orchestrator and the agents; commas separate replicas
    /// [default: its default address]
    #[arg(long, value_name = "URL", env = "AGENTSMITH_SCANNER_URL")]
    scanner: Option<String>,
    /// Where the master agent is, for the orchestrator
    #[arg(long, value_name = "URL", env = "AGENTSMITH_MASTER_AGENT_URL")]
    master_agent: Option<String>,
    /// Where the refuter is, for the orchestrator
    #[arg(long, value_name = "URL", env = "AGENTSMITH_REFUTER_URL")]
    refuter: Option<String>,
    /// Where the reporter is, for the orchestrator
    #[arg(long, value_name = "URL", env = "AGENTSMITH_REPORTER_URL")]
    reporter: Option<String>,
    #[command(flatten)]
    cluster: cluster::Flags,
}

impl Flags {
    /// The process's name in traces and metrics.
    pub(super) fn service_name(&self) -> String {
        format!("agent-smith-{}", self.role)
    }
}

pub(super) async fn run(flags: Flags, mut global: Global) -> anyhow::Result<Exit> {
    global.config =
        global.config.or_else(|| Environment::default().get("CONFIG_PATH").map(Into::into));
    let config = Arc::new(configuration::load(&global)?);
    if flags.webhooks.is_some() && !flags.role.is_public() {
        return Err(BadUsage("only the roles `all` and `orchestrator` take webhooks".into()).into());
    }
    if flags.web.is_some() && !flags.role.is_public() {
        return Err(
            BadUsage("only the roles `all` and `orchestrator` have a console".into()).into()
        );
    }
    flags.cluster.check(flags.role != Role::All)?;
    let server = server(&flags, &config).await?;
    let web_listener = match flags.web {
        Some(address) => Some(bind(web_address(address, &server.admission, &config)?).await?),
        None => None,
    };
    let wiring = Wiring { config, caller: Caller::Client, clone_login: None };
    let (routes, orchestrator) = services(&flags, &wiring).await?;
    if let Some((listener, orchestrator)) = web_listener.zip(orchestrator.clone()) {
        let (config, admission) = (wiring.config.clone(), server.admission.clone());
        let console = Console::new(config, admission, orchestrator.console_routes());
        let scheme = if server.identity.is_some() { "https" } else { "http" };
        tracing::info!("The console is at {scheme}://{}", listener.local_addr()?);
        tokio::spawn(smith_kit::serve_pages(listener, server.identity.clone(), console.router())?);
    }
    let scans = async {
        OptionFuture::from(orchestrator.as_ref().map(OrchestratorService::drain)).await;
    };
    server.serve(routes, signals::stop_requests()?, scans).await?;
    Ok(Exit::Done)
}

/// Takes the ports, once it is known that they will be guarded.
async fn server(flags: &Flags, config: &Config) -> anyhow::Result<Server> {
    let Flags { role, health_listen, .. } = *flags;
    let address = flags.listen.unwrap_or(role.default_address());
    let admission =
        if role.is_public() { access::for_clients(config)? } else { access::for_services(config)? };
    let identity = config.server.tls.as_ref().map(access::identity).transpose()?;
    if !address.ip().is_loopback() {
        if matches!(admission, Admission::Anyone) {
            return Err(BadUsage(format!(
                "a server with no token listens only on loopback, not on {address}: set \
                 AGENTSMITH_TOKEN, or `server.tokens` in the configuration"
            ))
            .into());
        }
        if identity.is_none() && !access::is_network_trusted(&config.environment) {
            tracing::warn!("there is no `server.tls`, so clients need a proxy that has TLS");
        }
    }
    Ok(Server {
        listener: bind(address).await?,
        health_listener: OptionFuture::from(health_listen.map(bind)).await.transpose()?,
        identity,
        admission,
        services: role.services(),
        descriptors: smith_proto::DESCRIPTORS,
        max_calls: flags.max_calls,
        grace: Duration::from_secs(flags.drain_seconds.into()),
    })
}

/// `address`, if the console will be guarded there.
fn web_address(
    address: SocketAddr,
    admission: &Admission,
    config: &Config,
) -> Result<SocketAddr, BadUsage> {
    let web = &config.server.web;
    if web.oidc.as_ref().is_some_and(|oidc| oidc.client_secret.is_none()) {
        return Err(BadUsage(
            "the variable that `server.web.oidc.client_secret` names is unset".into(),
        ));
    }
    if address.ip().is_loopback() {
        return Ok(address);
    }
    if matches!(admission, Admission::Anyone) {
        return Err(BadUsage(format!(
            "a console with no sign-in listens only on loopback, not on {address}: set \
             AGENTSMITH_TOKEN, or `server.tokens` or `server.web.oidc` in the configuration"
        )));
    }
    if config.server.tls.is_none()
        && !web.url.as_ref().is_some_and(smith_config::is_private_channel)
    {
        tracing::warn!(
            "the console has no TLS: set `server.tls`, or `server.web.url` to a proxy that has it"
        );
    }
    Ok(address)
}

async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}

/// The role's services, and its orchestrator if it has one.
async fn services(
    flags: &Flags,
    wiring: &Wiring,
) -> anyhow::Result<(Routes, Option<OrchestratorService>)> {
    let scanner = Role::Scanner.channel(flags.scanner.as_deref())?;
    let agent_host = || flags.cluster.agent_host(wiring, scanner.clone());
    let peers = match flags.role {
        Role::Scanner => return Ok((flags.cluster.scanner(wiring).await?, None)),
        Role::MasterAgent => return Ok((wiring::master_agent(agent_host().await?), None)),
        Role::Refuter => return Ok((wiring::refuter(agent_host().await?), None)),
        Role::Reporter => return Ok((wiring::reporter(), None)),
        Role::All => wiring.own_peers(),
        Role::Orchestrator => Peers {
            scanner,
            master_agent: Role::MasterAgent.channel(flags.master_agent.as_deref())?,
            refuter: Role::Refuter.channel(flags.refuter.as_deref())?,
            reporter: Role::Reporter.channel(flags.reporter.as_deref())?,
        },
    };
    let orchestrator = flags.cluster.orchestrator(wiring, peers).await?;
    if let Some(address) = flags.webhooks {
        let listener = bind(address).await?;
        tracing::info!("Taking webhooks on http://{}", listener.local_addr()?);
        tokio::spawn(orchestrator.clone().serve_webhooks(listener));
    }
    orchestrator.resume().await?;
    tokio::spawn(orchestrator.clone().measure_queue_forever());
    Ok((orchestrator.clone().routes(), Some(orchestrator)))
}
