//! The refuter service: a fresh model instance for each finding, asked to prove it false.
//!
//! Findings become claims, each with the evidence that it cites. A model examines a claim, with the
//! read-only tools if it is about source. A refutation counts only if its quote is found in what
//! that instance was shown, and is code.

mod claim;
mod evidence;
mod examine;
mod quote;
mod ruling;

use smith_agent::{Halt, Host, Step, concurrently};
use smith_finding::{Finding, Gap, counted};
use smith_kit::{BoxStream, gather};
use smith_model::Role;
use smith_proto::refuter_server::Refuter;
use smith_proto::{
    CodeMap, Examination, SubstantiateRequest, SubstantiateResponse, Verdict, from_wire,
};
use tonic::{Request, Response, Status, Streaming};

use crate::examine::{Examiner, Outcome};

/// The `agentsmith.v1.Refuter` service.
pub struct RefuterService {
    host: Host,
}

impl RefuterService {
    /// A service that works with what `host` provides.
    pub fn new(host: Host) -> Self {
        Self { host }
    }
}

#[tonic::async_trait]
impl Refuter for RefuterService {
    async fn substantiate(
        &self,
        request: Request<Streaming<SubstantiateRequest>>,
    ) -> Result<Response<BoxStream<SubstantiateResponse>>, Status> {
        let (_, call, pages) = request.into_parts();
        let SubstantiateRequest { workspace, access, skill, notes, findings } =
            gather(pages).await?;
        let step = Step::open(&self.host, workspace, access, Role::Refuter).await?;
        Ok(step.answer(call, |step| async move {
            let map =
                if findings.is_empty() { CodeMap::default() } else { step.source.map().await? };
            let examiner = Examiner::new(&step, &skill, &notes.unwrap_or_default(), &map);
            substantiate(&step, &examiner, &from_wire(findings)?).await
        }))
    }
}

async fn substantiate(
    step: &Step,
    examiner: &Examiner<'_>,
    findings: &[Finding],
) -> Result<SubstantiateResponse, Status> {
    let groups = claim::groups(findings);
    let mut work = Vec::new();
    // A group is one package version in several files, so one examination answers for all of it.
    for group in &groups {
        work.push(examiner.examine(group[0]));
    }
    let outcomes = concurrently(step.agent.sub_agents.concurrent, work).await;

    let (mut examinations, mut gaps, mut halts) = (Vec::new(), Vec::new(), Vec::new());
    for (group, outcome) in groups.iter().zip(outcomes) {
        let (verdict, unresolved) = match outcome.map_err(Halt::unless_fatal) {
            Ok(Outcome::Examined(verdict)) => (Verdict::field(verdict), false),
            Ok(Outcome::Unresolved) => (None, true),
            Err(halt) => {
                let halt = halt?;
                let reason = format!("not examined: {}", halt.brief());
                gaps.extend(group.iter().map(|finding| Gap::new(claim::subject(finding), &reason)));
                halts.push(halt);
                (None, false)
            }
        };
        examinations.extend(group.iter().map(|finding| Examination {
            fingerprint: finding.fingerprint.to_string(),
            verdict: verdict.clone(),
            unresolved,
        }));
    }
    let examined = examinations.iter().filter(|examination| examination.verdict.is_some()).count();
    let note = format!("the refuter examined {examined} of {}", counted(findings.len(), "finding"));
    let coverage = Some(Halt::coverage(note, gaps, &halts).into());
    Ok(SubstantiateResponse { examinations, coverage, usage: Vec::new() })
}
