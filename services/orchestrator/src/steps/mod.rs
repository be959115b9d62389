//! What each step does. A step reads the [`Scan`] and returns what it adds to it.

mod agents;
mod baseline;
mod closing;
mod fixes;
mod line_comments;
mod merge;
mod prepare;
mod record;
mod report;
mod scanners;
mod thread;
mod trend;
mod workspace;

use smith_finding::Coverage;
use smith_proto::Format;
use tonic::Status;

pub(crate) use closing::finish;
pub(crate) use workspace::reopen as reopen_workspace;

use crate::Step;
use crate::scan::Scan;
use crate::state::Output;

/// What a step that ran to its end leaves behind.
pub(crate) struct StepResult {
    /// How much it looked at, for the account.
    pub(crate) coverage: Coverage,
    /// What later steps need.
    pub(crate) output: Output,
    /// The reports that it rendered.
    pub(crate) documents: Vec<(Format, Vec<u8>)>,
}

impl StepResult {
    fn new(coverage: Coverage, output: Output) -> Self {
        Self { coverage, output, documents: Vec::new() }
    }
}

impl From<Coverage> for StepResult {
    fn from(coverage: Coverage) -> Self {
        Self::new(coverage, Output::Nothing)
    }
}

/// Makes one attempt at `step`.
pub(crate) async fn attempt(scan: &Scan, step: Step) -> Result<StepResult, Status> {
    match step {
        Step::LoadCatalog => prepare::load_catalog(scan).await,
        Step::PipelineNameInitializer => Ok(prepare::name_pipeline(scan)),
        Step::RatifyScanContract => Ok(prepare::ratify_contract(scan)),
        Step::CheckoutSource => prepare::check_out(scan).await,
        Step::SetupRegistryAuth => prepare::stage_registries(scan).await,
        Step::BootstrapCheck => prepare::check_bootstrap(scan).await,
        Step::BootstrapGate => Ok(prepare::gate_bootstrap(scan)),
        Step::LoadContext => prepare::load_context(scan).await,
        Step::LoadCodingPrinciples => prepare::load_principles(scan).await,
        Step::LoadMemoryIndex => prepare::load_memory(scan).await,
        Step::StaticPatternScan => scanners::scan_tree(scan).await,
        Step::GitHistoryScan => scanners::scan_history(scan).await,
        Step::DependencyAudit => scanners::audit_dependencies(scan).await,
        Step::SecurityTrend => trend::compare(scan).await,
        Step::AnalyzeCode => agents::analyze_code(scan).await,
        Step::AgenticMaster => agents::run_master(scan).await,
        Step::MergeMasterFindings => merge::merge_findings(scan).await,
        Step::SubstantiateFindings => agents::substantiate(scan).await,
        Step::DeliverFindings => closing::deliver(scan).await,
        Step::SecuritySnapshotWrite => trend::write_snapshot(scan).await,
        Step::AccountScanCoverage => Ok(closing::account_for_coverage(scan)),
        Step::WriteRunResult => closing::write_result(scan).await,
    }
}
