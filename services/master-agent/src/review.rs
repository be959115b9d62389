//! A review: who is given what, and in which order.

use std::cmp::Reverse;
use std::collections::HashMap;

use smith_agent::{Step, concurrently, quoted};
use smith_finding::{Coverage, Finding, Fingerprint, Origin, Severity};
use smith_model::Role;
use smith_proto::{
    AreaNote, Change, CodeMap, Measures, ProjectNotes, ReviewRequest, ReviewResponse, from_wire,
    to_wire,
};
use tonic::Status;

use crate::area::{Area, Plan, RISK_OF_AN_OPEN_ENTRY};
use crate::assignment::{Assignment, ReviewContext};
use crate::delegate::MasterTools;
use crate::outcome::Outcome;
use crate::scout::BETWEEN_AREAS;
use crate::tools::ReviewTools;
use crate::web::Web;
use crate::{account, brief, change, passes};

/// What a serious scanner fact adds to its area's risk: as much as an unguarded entry point.
const RISK_OF_A_FACT: usize = RISK_OF_AN_OPEN_ENTRY;

pub(crate) async fn review(
    step: &Step,
    web: &Web,
    request: ReviewRequest,
) -> Result<ReviewResponse, Status> {
    let change = if request.of_change { Some(step.source.change().await?) } else { None };
    if let Some(change) = change.as_ref().filter(|change| change.files.is_empty()) {
        let outcome = Outcome { answered: true, ..Outcome::default() };
        return Ok(response(change::coverage(change, &outcome), outcome, None));
    }
    let facts: Vec<Finding> = from_wire(request.facts)?;
    let notes = request.notes.unwrap_or_default();
    let map = step.source.map().await?;
    let context = ReviewContext {
        step,
        web,
        skill: &request.skill,
        notes: &notes,
        can_remember: request.can_remember,
        has_definitions: map.files.iter().any(|file| !file.definitions.is_empty()),
        ticket: quoted("ticket_conversation", &request.conversation),
    };
    let plan = Plan::new(&map, step.window());
    let (others, master) = match &change {
        Some(change) => change_assignments(&context, &map, change, &facts),
        None => assignments(&context, &map, &plan, &request.areas, &facts),
    };

    let limits = step.agent.sub_agents;
    // An area's prompt must not depend on the memory of single dismissals, nor then its tools.
    let lasting = lasting_notes(&notes);
    let of_areas = ReviewContext { notes: &lasting, ticket: String::new(), ..context };
    let mut work = Vec::new();
    for assignment in &others {
        work.push(passes::run(&context, assignment, ReviewTools::new(&of_areas)));
    }
    let mut outcome = Outcome::default();
    for other in concurrently(limits.concurrent.min(limits.per_run), work).await {
        outcome.absorb(other?);
    }
    outcome.absorb(passes::run(&context, &master, MasterTools::new(&context)).await?);
    // What a compaction or a sub-agent saved from a review that then failed is still delivered.
    outcome.answered |= !outcome.findings.all.is_empty();

    let all: Vec<_> = others.iter().chain([&master]).collect();
    let measures = Measures {
        system_prompt: characters(&master.system),
        review_prompt: all.iter().map(|assignment| characters(&assignment.opening)).sum(),
        conversation: characters(&request.conversation),
        scanner_findings: outcome.facts_size as u64,
        turns: outcome.longest_pass,
        turn_ceiling: all
            .iter()
            .map(|assignment| context.ceiling(assignment.role))
            .max()
            .unwrap_or_default(),
        files_read: outcome.read.len() as u32,
        context_window_tokens: step.window().into(),
        ..Measures::default()
    };
    let coverage = match &change {
        Some(change) => change::coverage(change, &outcome),
        None => account::coverage(&plan, &outcome, master.read_floor),
    };
    Ok(response(coverage, outcome, Some(measures)))
}

fn characters(text: &str) -> u64 {
    text.chars().count() as u64
}

fn paths<'a>(area: &Area<'a>) -> Vec<&'a str> {
    area.files.iter().map(|file| file.path.as_str()).collect()
}

fn response(coverage: Coverage, outcome: Outcome, measures: Option<Measures>) -> ReviewResponse {
    ReviewResponse {
        answered: outcome.answered,
        coverage: Some(coverage.into()),
        shown: to_wire(outcome.shown()),
        reconciled: to_wire(outcome.reconciled),
        confirmed: to_wire(outcome.confirmed),
        findings: to_wire(outcome.findings.all),
        decisions: outcome.decisions,
        measures,
        usage: Vec::new(),
    }
}

/// An assignment for each part of a `change` that has files. The master's own is the first part,
/// with the facts that lie in no part.
fn change_assignments<'a>(
    context: &ReviewContext<'_>,
    map: &CodeMap,
    change: &Change,
    facts: &'a [Finding],
) -> (Vec<Assignment<'a>>, Assignment<'a>) {
    let window = context.step.window();
    let mut assignments = Vec::new();
    let mut part_of_file = HashMap::new();
    for part in change::parts(change, window) {
        part_of_file.extend(part.files.iter().map(|file| (file.path.as_str(), assignments.len())));
        let described = part.described(change, map, window);
        let assignment = context.assign(&part.name, Role::Master, &described, &brief::change());
        assignments.push(Assignment { given: part.shown(), ..assignment });
    }
    for fact in facts {
        let mut paths = [fact.path(), fact.source_path()].into_iter().flatten();
        let part = paths.find_map(|path| part_of_file.get(path.as_str()));
        assignments[part.copied().unwrap_or(0)].facts.push(fact);
    }
    let master = assignments.remove(0);
    (assignments, master)
}

/// The areas' assignments, riskiest first, and the master's own.
fn assignments<'a>(
    context: &ReviewContext<'_>,
    map: &CodeMap,
    plan: &Plan<'a>,
    scouted: &[AreaNote],
    facts: &'a [Finding],
) -> (Vec<Assignment<'a>>, Assignment<'a>) {
    let agent = &context.step.agent;
    let read_floor = agent.scan.min_source_reads as usize;
    let window = context.step.window();
    if let [whole] = plan.areas.as_slice() {
        let map =
            brief::area_map(whole, window) + &brief::set_aside(plan) + &brief::other_files(map);
        let master = context.assign("the review", Role::Master, &map, &brief::whole_repository());
        let facts = facts.iter().collect();
        return (Vec::new(), Assignment { files: paths(whole), read_floor, facts, ..master });
    }

    let mut facts_by_file: HashMap<_, Vec<_>> = HashMap::new();
    for fact in facts {
        // A secret that has left the tree belongs to no area, whatever its old path.
        let path = fact.path().filter(|_| fact.origin != Origin::History);
        facts_by_file.entry(path.map(|path| path.as_str())).or_default().push(fact);
    }
    let role = if agent.sub_agents.per_run > 0 { Role::SubAgent } else { Role::Master };
    let notes = lasting_notes(context.notes);
    let of_areas = ReviewContext { notes: &notes, ticket: String::new(), ..*context };
    let mut areas = Vec::new();
    for area in &plan.areas {
        let files = paths(area);
        let facts = files.iter().filter_map(|&path| facts_by_file.remove(&Some(path))).flatten();
        let facts: Vec<_> = facts.collect();
        let serious = facts.iter().filter(|fact| fact.severity >= Severity::High).count();
        let assignment =
            of_areas.assign(&area.name, role, &brief::area_map(area, window), &brief::one_area());
        let read_floor = read_floor.min(files.len());
        let risk = area.risk() + serious * RISK_OF_A_FACT;
        areas.push((risk, Assignment { files, read_floor, facts, ..assignment }));
    }
    areas.sort_by_key(|(risk, _)| Reverse(*risk));

    let briefing = scouted.iter().find(|note| note.area == BETWEEN_AREAS);
    let briefing = quoted("briefing", briefing.map_or("", |note| &note.text));
    let map = brief::folder_map(plan) + &briefing + &brief::other_files(map);
    let master = context.assign(BETWEEN_AREAS, Role::Master, &map, &brief::between_areas());
    let facts = facts_by_file.into_values().flatten().collect();
    (areas.into_iter().map(|(_, area)| area).collect(), Assignment { facts, ..master })
}

/// The notes for an area. What changes from scan to scan would make every area's conversation new, so
/// the ticket and the dismissals of single findings are the master's alone. Those hold by fingerprint
/// in any case.
fn lasting_notes(notes: &ProjectNotes) -> ProjectNotes {
    let mut lasting: Vec<_> = notes.memory_index.lines().collect();
    lasting.retain(|line| {
        !line.is_empty() && !line.starts_with('#') && !is_one_findings_dismissal(line)
    });
    ProjectNotes { memory_index: lasting.join("\n"), ..notes.clone() }
}

/// Whether a line of the memory index is one that `agent-smith dismiss` wrote.
fn is_one_findings_dismissal(line: &str) -> bool {
    let slug = line.strip_prefix("- [dismissed-").and_then(|rest| rest.split_once(']'));
    slug.is_some_and(|(fingerprint, _)| fingerprint.parse::<Fingerprint>().is_ok())
}
