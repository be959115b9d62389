//! The step list. The contract, a dry run, progress events and the account are all read off it.

use smith_finding::Check;
use strum::{Display, EnumString, VariantArray};

/// One step of a scan. The variants are in the order in which they run.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, VariantArray,
)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "`Step::purpose` describes each")]
pub enum Step {
    LoadCatalog = 1,
    PipelineNameInitializer,
    RatifyScanContract,
    CheckoutSource,
    SetupRegistryAuth,
    BootstrapCheck,
    BootstrapGate,
    LoadContext,
    LoadCodingPrinciples,
    LoadMemoryIndex,
    StaticPatternScan,
    GitHistoryScan,
    DependencyAudit,
    SecurityTrend,
    AnalyzeCode,
    AgenticMaster,
    MergeMasterFindings,
    SubstantiateFindings,
    DeliverFindings,
    SecuritySnapshotWrite,
    AccountScanCoverage,
    WriteRunResult,
}

impl Step {
    /// Its place in the full list, from 1.
    pub fn number(self) -> u32 {
        self as u32
    }

    pub(crate) fn with_number(number: u32) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|step| step.number() == number)
    }

    /// What it does, in a few words.
    pub fn purpose(self) -> &'static str {
        match self {
            Self::LoadCatalog => "Load and verify the rules and skills",
            Self::PipelineNameInitializer => "Name the pipeline",
            Self::RatifyScanContract => "State what this scan looks for",
            Self::CheckoutSource => "Check out the source",
            Self::SetupRegistryAuth => "Stage credentials for private package feeds",
            Self::BootstrapCheck => "See whether the repository is initialised",
            Self::BootstrapGate => "Stop if it must be and is not",
            Self::LoadContext => "Read the project's context files",
            Self::LoadCodingPrinciples => "Read the project's principles",
            Self::LoadMemoryIndex => "Read the project's memory, dismissals and policy",
            Self::StaticPatternScan => "Look for secrets, unsafe patterns and flows",
            Self::GitHistoryScan => "Look for secrets in git history",
            Self::DependencyAudit => "Match dependencies against advisories",
            Self::SecurityTrend => "Compare with the previous snapshot",
            Self::AnalyzeCode => "Map the code for the review",
            Self::AgenticMaster => "Review the source, then reconcile the scanners' facts",
            Self::MergeMasterFindings => "Decide which findings go forward",
            Self::SubstantiateFindings => "Have a fresh model try to refute each finding",
            Self::DeliverFindings => "Write the reports",
            Self::SecuritySnapshotWrite => "Keep a snapshot for the next scan",
            Self::AccountScanCoverage => "Check each criterion against what ran",
            Self::WriteRunResult => "Write result.md",
        }
    }

    /// What a scan promises by having this step.
    pub fn criterion(self) -> Option<&'static str> {
        Some(match self {
            Self::StaticPatternScan => {
                "Secrets and unsafe patterns in the working source are identified"
            }
            Self::GitHistoryScan => "Secrets committed to the repository's history are identified",
            Self::DependencyAudit => "Known-vulnerable dependencies are identified",
            Self::SecurityTrend => "The finding set is compared against the previous snapshot",
            Self::AgenticMaster => "Every candidate finding is triaged by the scan master",
            Self::SubstantiateFindings => {
                "Every delivered finding is substantiated against the evidence the scan holds"
            }
            Self::DeliverFindings => {
                "The surviving findings are delivered in the requested formats"
            }
            _ => return None,
        })
    }

    /// What a step that has a criterion is called outside `result.md` and `--verbose`.
    pub(crate) fn activity(self) -> &'static str {
        match self {
            Self::StaticPatternScan => "the scan of the source",
            Self::GitHistoryScan => "the scan of git history",
            Self::DependencyAudit => "the dependency audit",
            Self::SecurityTrend => "the comparison with the last scan",
            Self::AgenticMaster => "the model's review",
            Self::SubstantiateFindings => "the second model's check",
            Self::DeliverFindings => "the writing of reports",
            _ => "the scan",
        }
    }

    /// The checks that it runs.
    pub fn checks(self) -> &'static [Check] {
        match self {
            Self::StaticPatternScan => &[Check::Secrets, Check::Patterns, Check::Flows],
            Self::GitHistoryScan => &[Check::History],
            Self::DependencyAudit => &[Check::Dependencies],
            _ => &[],
        }
    }

    /// Whether the later steps cannot do without it. A step with a criterion never is: the account
    /// reports its failure, and the other findings are still delivered.
    pub(crate) fn is_essential(self) -> bool {
        let is_optional = matches!(
            self,
            Self::SetupRegistryAuth | Self::AnalyzeCode | Self::SecuritySnapshotWrite
        );
        self.criterion().is_none() && !is_optional
    }

    /// Whether it runs even after an essential step has failed, or the run was cancelled.
    pub(crate) fn is_closing(self) -> bool {
        self >= Self::AccountScanCoverage
    }

    fn is_scanner(self) -> bool {
        !self.checks().is_empty()
    }
}

/// The steps and checks of one scan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    steps: Vec<Step>,
    checks: Vec<Check>,
}

impl Plan {
    /// The plan for `checks`, or for all of them if there are none, with or without a model.
    pub fn new(checks: &[Check], has_agent: bool) -> Self {
        let mut wanted = Check::VARIANTS.to_vec();
        if !checks.is_empty() {
            wanted.retain(|check| checks.contains(check));
        }
        let mut steps = Step::VARIANTS.to_vec();
        steps.retain(|step| match step {
            Step::AgenticMaster | Step::SubstantiateFindings => has_agent,
            _ if step.is_scanner() => step.checks().iter().any(|check| wanted.contains(check)),
            _ => true,
        });
        Self { steps, checks: wanted }
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Each step that has a criterion, with its statement.
    pub fn contract(&self) -> impl Iterator<Item = (Step, &'static str)> {
        self.steps.iter().filter_map(|&step| Some((step, self.statement(step)?)))
    }

    /// A step's criterion, which promises nothing of a check that is left out.
    fn statement(&self, step: Step) -> Option<&'static str> {
        if step != Step::StaticPatternScan {
            return step.criterion();
        }
        let secrets = self.checks.contains(&Check::Secrets);
        let patterns = self.checks.contains(&Check::Patterns);
        let flows = self.checks.contains(&Check::Flows);
        Some(match (secrets, patterns, flows) {
            (true, true, _) => step.criterion()?,
            (true, false, false) => "Secrets in the working source are identified",
            (true, false, true) => {
                "Secrets and unsafe data flows in the working source are identified"
            }
            (false, true, _) => "Unsafe patterns in the working source are identified",
            (false, false, _) => "Unsafe data flows in the working source are identified",
        })
    }

    /// The checks that run.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Those of the checks of `step` that run.
    pub(crate) fn checks_of(&self, step: Step) -> impl Iterator<Item = Check> {
        self.checks.iter().copied().filter(move |check| step.checks().contains(check))
    }

    /// The checks that do not run.
    pub fn checks_left_out(&self) -> Vec<Check> {
        Check::VARIANTS.iter().copied().filter(|check| !self.checks.contains(check)).collect()
    }

    /// The steps in groups that may run at the same time.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.chunk_by(|one, next| one.is_scanner() && next.is_scanner())
    }

    pub(crate) fn has_agent(&self) -> bool {
        self.steps.contains(&Step::AgenticMaster)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn promised(plan: &Plan) -> Vec<u32> {
        plan.contract().map(|(step, _)| step.number()).collect()
    }

    #[test]
    fn a_full_scan_has_22_steps_and_seven_criteria() {
        let plan = Plan::new(&[], true);
        assert_eq!(plan.steps().len(), 22);
        assert_eq!(promised(&plan), [11, 12, 13, 14, 16, 18, 19]);
    }

    #[test]
    fn the_contract_promises_no_step_that_the_plan_lacks() {
        assert_eq!(promised(&Plan::new(&[], false)), [11, 12, 13, 14, 19]);
        assert_eq!(promised(&Plan::new(&[Check::History], false)), [12, 14, 19]);
    }

    #[test]
    fn only_the_three_scanners_run_together() {
        let plan = Plan::new(&[], true);
        let shared: Vec<_> = plan.stages().filter(|stage| stage.len() > 1).collect();
        assert_eq!(
            shared,
            [[Step::StaticPatternScan, Step::GitHistoryScan, Step::DependencyAudit]]
        );
    }
}
