//! Finding a checkout's findings, in order to dismiss them or to check their records.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use smith_catalog::{Catalog, CatalogFile};
use smith_config::Config;
use smith_finding::{Coverage, Finding, Fingerprint, Origin};
use smith_kit::{gather, pages, serve_in_memory};
use smith_proto::scanner_client::ScannerClient;
use smith_proto::source::Kind;
use smith_proto::workspace_client::WorkspaceClient;
use smith_proto::{
    AuditDependenciesRequest, Check, Dismissal, LoadRulesRequest, OpenRequest, ProjectRequest,
    RuleFile, ScanHistoryRequest, ScanResponse, ScanTreeRequest, Source, WorkspaceRef, from_wire,
    to_wire,
};
use tonic::{Response, Streaming};

use super::today;
use crate::client::Client;
use crate::wiring::Wiring;

/// How many of the latest scans are searched for the finding.
const RECENT_RUNS: u32 = 10;

/// The findings of each recent scan on this machine that has one of `fingerprints`. Only a
/// stored scan has a model's findings, or advisories that were downloaded.
pub(crate) async fn in_recent_runs(
    fingerprints: &[Fingerprint],
) -> anyhow::Result<Vec<Vec<Finding>>> {
    let client = Client::embedded(&Wiring::for_reading()).await?;
    let mut missing: HashSet<_> = fingerprints.iter().collect();
    let mut scans = Vec::new();
    for run in client.latest_runs(RECENT_RUNS).await? {
        let findings = client.findings(&run).await.unwrap_or_default();
        let missing_before = missing.len();
        for fingerprint in findings.iter().flat_map(fingerprints_of) {
            missing.remove(&fingerprint);
        }
        if missing.len() < missing_before {
            scans.push(findings);
        }
        if missing.is_empty() {
            break;
        }
    }
    Ok(scans)
}

/// What the latest scan of `folder` on this machine delivered that [`in_checkout`] may not find.
pub(crate) async fn only_in_latest_run(folder: &Path) -> anyhow::Result<Vec<Finding>> {
    let client = Client::embedded(&Wiring::for_reading()).await?;
    let runs = client.latest_runs(RECENT_RUNS).await?;
    let Some(run) = runs.iter().find(|run| Path::new(&run.repository) == folder) else {
        return Ok(Vec::new());
    };
    let mut findings = client.findings(run).await.unwrap_or_default();
    findings.retain(|finding| matches!(finding.origin, Origin::Master | Origin::Dependency));
    Ok(findings)
}

/// What the scanners find in a checkout, dismissed or not.
pub(crate) struct Survey {
    pub(crate) findings: Vec<Finding>,
    /// The checkout's dismissals.
    records: Vec<Dismissal>,
    pub(crate) tree: Coverage,
    pub(crate) history: Coverage,
    pub(crate) audit: Coverage,
}

impl Survey {
    /// Each finding that a record dismisses today, with that record's fingerprint.
    pub(crate) fn recorded(&self) -> Vec<(&Finding, Fingerprint)> {
        let pairs =
            smith_orchestrator::recorded(&Vec::from_iter(&self.findings), &self.records, today());
        pairs
            .into_iter()
            .filter_map(|(finding, record)| Some((finding, record.fingerprint.parse().ok()?)))
            .collect()
    }
}

/// Scans `folder` with no network. It is no run: nothing is stored or reported.
pub(crate) async fn in_checkout(folder: &Path, config: Config) -> anyhow::Result<Survey> {
    let Catalog { patterns, flows, .. } = Catalog::load(&config, true).await?;
    let open = OpenRequest {
        workspace: workspace(),
        source: Some(Source { kind: Some(Kind::LocalPath(folder.display().to_string())) }),
        excludes: config.exclude.clone(),
        ..OpenRequest::default()
    };
    let wiring = Wiring { config: Arc::new(config), ..Wiring::for_reading() };
    let channel = serve_in_memory(wiring.scanner().routes());
    let mut workspaces = WorkspaceClient::new(channel.clone());
    let mut scanner = ScannerClient::new(channel);

    workspaces.open(open).await?;
    if !patterns.is_empty() || !flows.is_empty() {
        let (patterns, flows) = (rule_files(patterns), rule_files(flows));
        let request = LoadRulesRequest { workspace: workspace(), patterns, flows };
        scanner.load_rules(pages(request)).await?;
    }

    let mut findings = Vec::new();
    let checks = to_wire([Check::Secrets, Check::Patterns, Check::Flows]);
    let request = ScanTreeRequest { workspace: workspace(), checks, ..Default::default() };
    let tree = collect(scanner.scan_tree(request).await?, &mut findings).await?;
    let request = ScanHistoryRequest { workspace: workspace(), ..Default::default() };
    let history = collect(scanner.scan_history(request).await?, &mut findings).await?;
    let request =
        AuditDependenciesRequest { workspace: workspace(), offline: true, ..Default::default() };
    let audit = collect(scanner.audit_dependencies(request).await?, &mut findings).await?;

    let request = ProjectRequest { workspace: workspace(), ..ProjectRequest::default() };
    let records = gather(workspaces.load_memory(request).await?.into_inner()).await?.dismissals;
    workspaces.close(WorkspaceRef { workspace: workspace() }).await?;

    // A secret that is in both the tree and its history has one fingerprint.
    findings.sort_by_key(|finding| finding.fingerprint);
    findings.dedup_by_key(|finding| finding.fingerprint);
    findings.sort_by(Finding::by_place);
    Ok(Survey { findings, records, tree, history, audit })
}

/// The scanner is this process's own, so any name will do.
fn workspace() -> String {
    "survey".to_owned()
}

fn rule_files(files: Vec<CatalogFile>) -> Vec<RuleFile> {
    files.into_iter().map(|CatalogFile { name, text }| RuleFile { name, text }).collect()
}

/// Adds a check's findings to `findings`, and returns its coverage.
async fn collect(
    response: Response<Streaming<ScanResponse>>,
    findings: &mut Vec<Finding>,
) -> anyhow::Result<Coverage> {
    let response = gather(response.into_inner()).await?;
    findings.extend(from_wire::<_, Finding>(response.findings)?);
    Ok(smith_proto::Coverage::required(response.coverage)?)
}

/// The fingerprint of `finding` and, for a package, that of each further file that it names.
pub(crate) fn fingerprints_of(finding: &Finding) -> impl Iterator<Item = Fingerprint> {
    let places = finding.package.iter().flat_map(|package| &package.also_in);
    places.map(|place| place.fingerprint).chain([finding.fingerprint])
}
