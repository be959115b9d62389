//! The scout's briefing on a divided repository.
//!
//! A reviewer is given the map of its own files, and a scout that saw the same map would add nothing
//! to it. But the master, which reviews what lies between the areas, is given no area's map. The
//! scout reads every entry point for it, once.

use smith_agent::{Halt, Step, system_prompt, without_thinking};
use smith_finding::{Coverage, Gap};
use smith_model::{Message, Prompt, Role, input_window};
use smith_proto::{AreaNote, ProjectNotes, ScoutResponse};
use tonic::Status;

use crate::area::Plan;
use crate::brief;

/// What the account calls the part of the review that the briefing is for.
pub(crate) const BETWEEN_AREAS: &str = "configuration and shared defences";
const LONGEST_NOTE: usize = 2000;

/// What the scout is to read; `None` if it would add nothing.
pub(crate) fn reading(plan: &Plan<'_>, window: u32) -> Option<String> {
    Some(brief::surface(plan, window)).filter(|surface| plan.is_divided() && !surface.is_empty())
}

pub(crate) async fn scout(step: &Step, skill: &str) -> Result<ScoutResponse, Status> {
    let map = step.source.map().await?;
    let plan = Plan::new(&map, input_window(&step.agent.primary));
    let mut areas = Vec::new();
    let coverage = match reading(&plan, step.window()) {
        None => Coverage::satisfied("the map needs no scout"),
        Some(surface) => match describe(step, skill, &surface).await {
            Ok(text) => {
                areas.push(AreaNote { area: BETWEEN_AREAS.to_owned(), text });
                Coverage::satisfied("the scout described the entry points")
            }
            Err(halt) => {
                let gap = Gap::new(BETWEEN_AREAS, halt.unless_fatal()?.brief());
                Coverage::done("the scout gave no briefing", vec![gap])
            }
        },
    };
    Ok(ScoutResponse { areas, coverage: Some(coverage.into()), usage: Vec::new() })
}

async fn describe(step: &Step, skill: &str, surface: &str) -> Result<String, Halt> {
    let prompt = Prompt {
        system: system_prompt(skill, &ProjectNotes::default(), surface, step.window()),
        tools: Vec::new(),
        messages: vec![Message::User(format!("{surface}Write the briefing for this repository."))],
    };
    let answer = step.model.ask(Role::Scout, &prompt).await?;
    let prose = without_thinking(&answer.reply.text).trim();
    if prose.is_empty() {
        return Err(Halt::Unusable("the scout's answer is empty".to_owned()));
    }
    step.cache_answer(&answer).await?;
    Ok(step.source.masked(prose, LONGEST_NOTE).await?)
}
