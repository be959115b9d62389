//! The master-agent service: the model's review of the source.
//!
//! The code map is divided into areas. Each area gets one conversation, which looks blind, is
//! driven once more if it was shallow, and then reconciles the scanners' facts about its own files.
//! A small repository is one area, reviewed by the master. A large one is reviewed by sub-agents,
//! riskiest area first, and the master then looks at what lies outside and between the areas. A review
//! of a change is given the diff in place of areas, and goes through the same passes.
//!
//! `review` turns a `Plan` of areas into `Assignment`s, `passes` carries each one out as a conversation,
//! `answer` reads the model's replies, and the `Outcome`s are added up into the response.

mod account;
mod answer;
mod area;
mod assignment;
mod brief;
mod change;
mod delegate;
mod estimate;
mod facts;
mod outcome;
mod partition;
mod passes;
mod remark;
mod review;
mod scout;
mod tools;
mod web;

use smith_agent::{Host, Source, Step, agent_choice};
use smith_kit::{BoxStream, OrStatus, gather};
use smith_model::Role;
use smith_proto::master_agent_server::MasterAgent;
use smith_proto::{
    AgentChoice, Empty, EstimateRequest, EstimateResponse, ReviewRequest, ReviewResponse,
    ScoutRequest, ScoutResponse,
};
use tonic::{Code, Request, Response, Status, Streaming};

use crate::web::Web;

/// The `agentsmith.v1.MasterAgent` service.
pub struct MasterAgentService {
    host: Host,
}

impl MasterAgentService {
    /// A service that works with what `host` provides.
    pub fn new(host: Host) -> Self {
        Self { host }
    }
}

#[tonic::async_trait]
impl MasterAgent for MasterAgentService {
    async fn check_agent(&self, request: Request<AgentChoice>) -> Result<Response<Empty>, Status> {
        let choice = agent_choice(Some(request.into_inner()))?;
        self.host.config.agent(&choice).or_status(Code::FailedPrecondition)?;
        Ok(Response::new(Empty {}))
    }

    async fn estimate(
        &self,
        request: Request<EstimateRequest>,
    ) -> Result<Response<EstimateResponse>, Status> {
        let EstimateRequest { workspace, agent, max_cost_usd, of_change } = request.into_inner();
        let agent = self
            .host
            .config
            .agent_settings(&agent_choice(agent)?)
            .or_status(Code::FailedPrecondition)?;
        let source = Source::new(self.host.scanner.clone(), workspace);
        let change = if of_change { Some(source.change().await?) } else { None };
        let map = source.map().await?;
        Ok(Response::new(estimate::estimate(&agent, &map, change.as_ref(), max_cost_usd)))
    }

    async fn scout(
        &self,
        request: Request<ScoutRequest>,
    ) -> Result<Response<BoxStream<ScoutResponse>>, Status> {
        let (_, call, ScoutRequest { workspace, access, skill }) = request.into_parts();
        let step = Step::open(&self.host, workspace, access, Role::Scout).await?;
        Ok(step.answer(call, |step| async move { scout::scout(&step, &skill).await }))
    }

    async fn review(
        &self,
        request: Request<Streaming<ReviewRequest>>,
    ) -> Result<Response<BoxStream<ReviewResponse>>, Status> {
        let (_, call, pages) = request.into_parts();
        let mut request = gather(pages).await?;
        let (workspace, access) = (request.workspace.clone(), request.access.take());
        let offline = access.as_ref().is_some_and(|access| access.offline);
        let mut step = Step::open(&self.host, workspace, access, Role::Master).await?;
        step.findings_in = |text| answer::list_in(text).map_or(Vec::new(), |list| list.findings);
        let web = Web::new(&self.host.config.http_allow_list, offline);
        Ok(step.answer(call, |step| async move { review::review(&step, &web, request).await }))
    }
}
