//! `security-scan --dry-run`.

use std::io;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use smith_finding::counted;
use smith_kit::{Caller, describe};
use smith_orchestrator::Plan;
use smith_proto::master_agent_client::MasterAgentClient;
use smith_proto::source::Kind;
use smith_proto::workspace_client::WorkspaceClient;
use smith_proto::{EstimateRequest, EstimateResponse, OpenRequest, ScanRequest, WorkspaceRef};

use super::flags::Flags;
use super::target::Target;
use crate::exit::Exit;
use crate::flags::Global;
use crate::terminal;
use crate::wiring::Wiring;

/// Shows the steps and the contract, which need neither the source nor the configuration, and then
/// what a named agent would cost, if that can be told.
pub(super) async fn run(flags: &Flags, global: &Global) -> anyhow::Result<Exit> {
    let has_agent = flags.review.may_review(flags.source.project.as_deref());
    let plan = Plan::new(&flags.checks.checks, has_agent);
    terminal::say("Dry run of the security-scan pipeline. Its steps:")?;
    for &step in plan.steps() {
        terminal::say(format_args!("{:4}  {step:23}  {}", step.number(), step.purpose()))?;
    }
    terminal::say("")?;
    terminal::say("What it would look for:")?;
    for (_, statement) in plan.contract() {
        terminal::say(format_args!("   -  {statement}"))?;
    }
    if flags.review.agent().is_some() {
        terminal::say("")?;
        match estimate(flags, global).await {
            Ok(estimate) => print_estimate(&estimate)?,
            Err(error) => terminal::say(format_args!("No estimate of the cost: {error}"))?,
        }
    }
    Ok(Exit::Done)
}

async fn estimate(flags: &Flags, global: &Global) -> anyhow::Result<EstimateResponse> {
    let target = Target::of(flags)?;
    let folder = target.folder().filter(|_| flags.server.is_none());
    let folder = folder.context("that needs a local folder, and no --server")?;
    let config = super::configure(flags, &target, global)?;
    let peers =
        Wiring { config: Arc::new(config), caller: Caller::Owner, clone_login: None }.own_peers();
    let request = target.request(flags);
    let of_change = request.reviews_change();
    let ScanRequest { agent, max_cost_usd, branch, baseline, excludes, staged, .. } = request;
    let workspace = "estimate".to_owned();
    let source = super::source(Kind::LocalPath(folder.display().to_string()));
    let open = OpenRequest {
        workspace: workspace.clone(),
        source,
        branch,
        baseline,
        excludes,
        staged,
        ..OpenRequest::default()
    };

    let mut scanner = WorkspaceClient::new(peers.scanner);
    let estimating = async {
        scanner.open(open).await?;
        let request =
            EstimateRequest { workspace: workspace.clone(), agent, max_cost_usd, of_change };
        let estimate = MasterAgentClient::new(peers.master_agent).estimate(request).await;
        scanner.close(WorkspaceRef { workspace }).await?;
        estimate
    };
    Ok(estimating.await.map_err(|status| anyhow!(describe(&status)))?.into_inner())
}

fn print_estimate(estimate: &EstimateResponse) -> io::Result<()> {
    let files = counted(estimate.files as usize, "source file");
    let areas = counted(estimate.areas as usize, "area");
    terminal::say(format_args!("A rough estimate for a first review of {files} in {areas}:"))?;

    for usage in &estimate.usage {
        terminal::say(format_args!(
            "   -  {} ({}): {}, {} tokens in, {} out, {}",
            usage.role,
            usage.model,
            counted(usage.calls as usize, "call"),
            usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens,
            usage.output_tokens,
            dollars(usage.cost_usd),
        ))?;
    }
    let total = estimate.usage.iter().map(|usage| usage.cost_usd).sum();
    terminal::say(format_args!("Estimated cost: {}", dollars(total)))?;
    match estimate.cap_reached.as_str() {
        "" => Ok(()),
        cap => terminal::say(format_args!(
            "The review would stop at its cost cap of {cap}: see --max-cost."
        )),
    }
}

fn dollars(usd: Option<f64>) -> String {
    usd.map_or("price unknown".to_owned(), |usd| format!("${usd:.2}"))
}
