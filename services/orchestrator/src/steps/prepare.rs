//! Steps 1 to 10: everything that comes before the scanners.

use std::collections::HashSet;

use smith_catalog::{Catalog, CatalogFile, SkillName};
use smith_finding::{Check, Coverage, Gap, counted, may_hold_a_token};
use smith_kit::{OrStatus, gather, pages};
use smith_policy::files_of;
use smith_proto::{
    self as proto, LoadPolicyRequest, LoadRulesRequest, ProjectNotes, ProjectRequest, ProjectText,
    RuleFile, Skills,
};
use tonic::{Code, Status};

use super::{StepResult, workspace};
use crate::masking;
use crate::scan::Scan;
use crate::state::Output;

const PIPELINE: &str = "security-scan";

pub(super) async fn load_catalog(scan: &Scan) -> Result<StepResult, Status> {
    let catalog = Catalog::load(&scan.context.config, scan.request.offline).await;
    let catalog = catalog.or_status(Code::InvalidArgument)?;
    let skills = if scan.plan.has_agent() { Some(skills_of(&catalog)?) } else { None };

    let Catalog { origin, patterns, flows, warnings, .. } = catalog;
    let mut note = origin.to_string();
    let mut custom_rules = None;
    let mut replaced_rules = Vec::new();
    let custom_files = patterns.len() + flows.len();
    if custom_files > 0 {
        // With no workspace the scanner only checks the files, so a mistake shows before any clone.
        let rules = LoadRulesRequest {
            workspace: String::new(),
            patterns: rule_files(patterns),
            flows: rule_files(flows),
        };
        let checked = scan.peers().scanner().load_rules(pages(rules.clone())).await?;
        replaced_rules = checked.into_inner().replaced;
        custom_rules = Some(rules);
        note += &format!(", with {}", counted(custom_files, "rule file"));
    }
    let gaps = warnings.iter().map(|warning| Gap::new("catalog", warning)).collect();
    let output = Output::Catalog { skills, custom_rules, replaced_rules };
    Ok(StepResult::new(Coverage::done(note, gaps), output))
}

fn skills_of(catalog: &Catalog) -> Result<Skills, Status> {
    Ok(Skills {
        master: catalog.skill(SkillName::Master).or_status(Code::InvalidArgument)?.to_owned(),
        refuter: catalog.skill(SkillName::Refuter).or_status(Code::InvalidArgument)?.to_owned(),
        scout: catalog.skill(SkillName::Scout).or_status(Code::InvalidArgument)?.to_owned(),
    })
}

fn rule_files(files: Vec<CatalogFile>) -> Vec<RuleFile> {
    files.into_iter().map(|CatalogFile { name, text }| RuleFile { name, text }).collect()
}

pub(super) fn name_pipeline(scan: &Scan) -> StepResult {
    let master = if scan.plan.has_agent() { "the security-master" } else { "no agent" };
    Coverage::satisfied(format!("{PIPELINE}, with {master}")).into()
}

pub(super) fn ratify_contract(scan: &Scan) -> StepResult {
    let steps: Vec<_> = scan.plan.contract().map(|(step, _)| step.to_string()).collect();
    Coverage::satisfied(format!("{} criteria: {}", steps.len(), steps.join(", "))).into()
}

pub(super) async fn check_out(scan: &Scan) -> Result<StepResult, Status> {
    let mut checkout = workspace::open(scan).await?;
    checkout.excludes.extend_from_slice(&scan.context.config.exclude);
    checkout.excludes.extend_from_slice(&scan.request.excludes);
    // A client and its server may have the same configuration.
    let mut listed = HashSet::new();
    checkout.excludes.retain(|glob| listed.insert(glob.clone()));
    // Masking a glob waits for the checks, which is worth it only for the rare one that needs it.
    let suspects = checkout.excludes.iter_mut().filter(|glob| may_name_a_secret(glob));
    masking::names(scan, suspects.collect()).await?;
    if !workspace::is_only_words(&checkout.branch) {
        checkout.branch.clear();
    }

    let mut note = counted(checkout.files as usize, "file");
    if let Some(branch) = checkout.branch() {
        note += &format!(" on {branch}");
    }
    if let Some(commit) = checkout.commit.get(..7) {
        note += &format!(" at {commit}");
    }
    Ok(StepResult::new(Coverage::satisfied(note), Output::Checkout(checkout)))
}

fn may_name_a_secret(glob: &str) -> bool {
    may_hold_a_token(glob) || glob.split(['/', '*']).any(looks_like_a_password)
}

fn looks_like_a_password(word: &str) -> bool {
    word.len() >= 8 && word.bytes().any(|byte| byte.is_ascii_digit())
}

pub(super) async fn stage_registries(scan: &Scan) -> Result<StepResult, Status> {
    if !scan.plan.checks().contains(&Check::Dependencies) {
        return Ok(Coverage::skipped("dependencies are not audited").into());
    }
    let response = scan.peers().scanner().stage_registries(scan.workspace_ref()).await?;
    Ok(Coverage::try_from(response.into_inner())?.into())
}

fn project_request(scan: &Scan) -> ProjectRequest {
    ProjectRequest {
        workspace: scan.workspace(),
        context: scan.request.context.clone(),
        principles_path: scan.job.principles_path.clone(),
    }
}

pub(super) async fn check_bootstrap(scan: &Scan) -> Result<StepResult, Status> {
    let response = scan.peers().workspace().check_bootstrap(project_request(scan)).await?;
    let bootstrap = response.into_inner();
    let note = match bootstrap.missing.as_slice() {
        [] => "initialised".to_owned(),
        missing => format!("missing {}", missing.join(", ")),
    };
    Ok(StepResult::new(Coverage::satisfied(note), Output::Bootstrap(bootstrap)))
}

pub(super) fn gate_bootstrap(scan: &Scan) -> StepResult {
    let missing = &scan.state.missing_project_files;
    if missing.is_empty() {
        return Coverage::satisfied("passed").into();
    }
    if !scan.request.require_init {
        return Coverage::skipped("not initialised, which this scan does not require").into();
    }
    let missing = missing.join(", ");
    let note = format!(
        "the repository is not initialised (missing {missing}): run `agent-smith init` in it"
    );
    Coverage::outstanding(note).into()
}

pub(super) async fn load_context(scan: &Scan) -> Result<StepResult, Status> {
    let response = scan.peers().workspace().load_context(project_request(scan)).await?;
    let ProjectText { text, files, gaps } = response.into_inner();
    let notes = ProjectNotes { context: for_agents(scan, text), ..ProjectNotes::default() };
    let coverage = coverage_of_loading(&files, gaps, "no context files");
    Ok(StepResult::new(coverage, Output::Notes(notes)))
}

pub(super) async fn load_principles(scan: &Scan) -> Result<StepResult, Status> {
    let response = scan.peers().workspace().load_principles(project_request(scan)).await?;
    let ProjectText { text, files, gaps } = response.into_inner();
    let notes = ProjectNotes { principles: for_agents(scan, text), ..ProjectNotes::default() };
    let coverage = coverage_of_loading(&files, gaps, "no principles");
    Ok(StepResult::new(coverage, Output::Notes(notes)))
}

pub(super) async fn load_memory(scan: &Scan) -> Result<StepResult, Status> {
    let policies = [files_of(&scan.context.config), scan.request.policies.clone()].concat();
    let request = LoadPolicyRequest { workspace: scan.workspace(), policies };
    let policy = scan.peers().workspace().load_policy(request).await?.into_inner();
    let response = scan.peers().workspace().load_memory(project_request(scan)).await?;
    let proto::Memory { index, mut dismissals, gaps } = gather(response.into_inner()).await?;
    dismissals.extend(dismissals_on_server(scan).await?);

    let mut loaded = Vec::new();
    if !policy.policies.is_empty() {
        let places: Vec<_> = policy.policies.iter().map(|layer| layer.name.as_str()).collect();
        loaded.push(format!("the policy in {}", places.join(" and ")));
    }
    if !index.is_empty() {
        loaded.push("the index".to_owned());
    }
    if !dismissals.is_empty() {
        loaded.push(counted(dismissals.len(), "dismissal"));
    }
    let coverage = coverage_of_loading(&loaded, [policy.gaps, gaps].concat(), "no memory");
    let notes = ProjectNotes { memory_index: for_agents(scan, index), ..ProjectNotes::default() };
    let output = Output::Memory { notes, dismissals, policy_files: policy.policies };
    Ok(StepResult::new(coverage, output))
}

/// Only an agent reads the project's notes. With no agent, the scanner has not waited for the checks
/// before masking them, so they must not be stored.
fn for_agents(scan: &Scan, text: String) -> String {
    if scan.plan.has_agent() { text } else { String::new() }
}

/// The coverage of a step that has `loaded` these things. `if_nothing` is its note if there are none.
fn coverage_of_loading(loaded: &[String], gaps: Vec<proto::Gap>, if_nothing: &str) -> Coverage {
    let gaps: Vec<Gap> = gaps.into_iter().map(Into::into).collect();
    let note = if loaded.is_empty() { if_nothing.to_owned() } else { loaded.join(", ") };
    match gaps.first() {
        None if loaded.is_empty() => Coverage::skipped(note),
        None => Coverage::satisfied(note),
        // These steps answer no criterion, so their note is the only place where a gap shows.
        Some(first) => {
            let unused = counted(gaps.len(), "file");
            let note = format!("{note}; {unused} not used in full, starting with {first}");
            Coverage::done(note, gaps)
        }
    }
}

/// What people have dismissed through this server, for any scan of the repository.
async fn dismissals_on_server(scan: &Scan) -> Result<Vec<proto::Dismissal>, Status> {
    let key = smith_config::RepositoryKey::of(&scan.checkout()?.repository);
    let mut dismissals = scan.context.store.dismissals(&key).await?;
    // A reason may quote a password, which only a scan knows to be one.
    let reasons = dismissals.iter_mut().map(|dismissal| &mut dismissal.reason);
    crate::masking::prose(scan, reasons.collect()).await?;
    Ok(dismissals)
}
