//! One fresh model instance, and one finding.

use smith_agent::{Conversation, Halt, SourceTools, Step, project_notes, system_prompt};
use smith_finding::{Finding, Verdict};
use smith_model::{Reply, Role};
use smith_proto::{CodeMap, ProjectNotes};
use tonic::Status;

use crate::claim;
use crate::evidence::{self, Evidence, Routes};
use crate::quote;
use crate::ruling::{self, Ruling};

/// Turns of tools for one finding: enough to follow a guard through several files.
const TURN_CEILING: u32 = 10;
const LONGEST_TEXT: usize = 1000;

pub(crate) enum Outcome {
    Examined(Verdict),
    /// It cites a place that the scan does not hold, so there is nothing to put to a model.
    Unresolved,
}

/// What every examination of a scan shares.
pub(crate) struct Examiner<'a> {
    step: &'a Step,
    system: String,
    notes: String,
    routes: Routes,
    has_definitions: bool,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(step: &'a Step, skill: &str, notes: &ProjectNotes, map: &CodeMap) -> Self {
        // Dismissals are the master's concern, and a new one should not repeat every examination.
        let notes = ProjectNotes { memory_index: String::new(), ..notes.clone() };
        let system = system_prompt(skill, &notes, "", step.window());
        let notes = project_notes(skill, &notes, step.window());
        let has_definitions = map.files.iter().any(|file| !file.definitions.is_empty());
        Self { step, system, notes, routes: Routes::new(map), has_definitions }
    }

    pub(crate) async fn examine(&self, finding: &Finding) -> Result<Outcome, Halt> {
        let source = &self.step.source;
        let Some(mut evidence) = evidence::gather(source, &self.routes, finding).await? else {
            return Ok(Outcome::Unresolved);
        };
        let request = self.notes.clone() + &claim::statement(finding, &evidence);
        let mut toolbox = SourceTools(source);
        // No reading of the source can show that a version has no advisory.
        let tools = if finding.package.is_some() {
            Vec::new()
        } else {
            toolbox.offered(self.has_definitions)
        };
        let mut conversation =
            Conversation::new(self.step, Role::Refuter, self.system.clone(), tools);
        let ruling = conversation.pass(&mut toolbox, &request, TURN_CEILING, read).await?.answer;
        evidence.extend(conversation.seen().iter().cloned().map(Evidence::Source));

        Ok(Outcome::Examined(self.verdict(finding, ruling, &evidence).await?))
    }

    /// A ruling lowers a finding only with a reason, and with a quote that passes the check.
    async fn verdict(
        &self,
        finding: &Finding,
        ruling: Ruling,
        evidence: &[Evidence],
    ) -> Result<Verdict, Status> {
        let source = &self.step.source;
        let reason = source.masked(&ruling.reason, LONGEST_TEXT).await?;
        let lower = ruling.severity.filter(|&severity| severity < finding.severity);
        if !ruling.refuted && lower.is_none() {
            return Ok(Verdict::Upheld { reason });
        }
        if reason.is_empty() {
            return Ok(Verdict::Upheld {
                reason: "The refuter disagreed, but gave no reason.".into(),
            });
        }
        if let Some(flaw) = quote::flaw(source, finding, &ruling.quote, evidence).await? {
            let reason = format!(
                "The refuter disagreed, but its quote {}. It said: {reason}",
                flaw.describe()
            );
            return Ok(Verdict::Upheld { reason });
        }
        let quote = source.masked(&ruling.quote, LONGEST_TEXT).await?;
        let severity_before = finding.severity;
        Ok(match lower.filter(|_| !ruling.refuted) {
            Some(severity) => Verdict::Overrated { reason, quote, severity_before, severity },
            None => Verdict::Refuted { reason, quote, severity_before },
        })
    }
}

fn read(reply: &Reply) -> Result<Ruling, String> {
    ruling::read(&reply.text).ok_or_else(|| "the refuter gave no usable answer".to_owned())
}
