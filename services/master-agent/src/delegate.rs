//! The master's own tools: a reviewer's, and sub-agents to hand questions to.

use std::mem;

use serde_json::{Value, json};
use smith_agent::{Arguments, Output, Parameter, ToolError, Toolbox, concurrently, tool};
use smith_finding::{counted, printable};
use smith_model::{Role, Tool, ToolCall};

use crate::assignment::ReviewContext;
use crate::outcome::Outcome;
use crate::tools::{Recording, ReviewTools};
use crate::{brief, passes};

/// The tools of the master. Its sub-agents have the same, less delegation.
pub(crate) struct MasterTools<'a> {
    context: &'a ReviewContext<'a>,
    own: ReviewTools<'a>,
    /// Each sub-agent's name and findings, as the master is told them.
    reports: Vec<Value>,
    delegated: Outcome,
}

impl<'a> MasterTools<'a> {
    pub(crate) fn new(context: &'a ReviewContext<'a>) -> Self {
        let own = ReviewTools::new(context);
        Self { context, own, reports: Vec::new(), delegated: Outcome::default() }
    }

    fn may_delegate(&self) -> bool {
        self.context.step.agent.sub_agents.per_run > 0
    }

    async fn spawn(&mut self, arguments: &Value) -> Result<String, ToolError> {
        let limits = self.context.step.agent.sub_agents;
        let tasks = arguments["tasks"].as_array().filter(|tasks| !tasks.is_empty());
        let tasks = tasks.ok_or_else(|| ToolError::Failed("`tasks` is required".to_owned()))?;
        let (started, left) = (self.reports.len(), limits.per_run as usize - self.reports.len());
        if tasks.len() > left {
            let message =
                format!("none was started: you may start {} more", counted(left, "sub-agent"));
            return Err(ToolError::Failed(message));
        }

        let mut assignments = Vec::new();
        for (number, task) in (started + 1..).zip(tasks) {
            let words = task.as_str().map_or_else(|| Arguments(task).required("task"), Ok)?;
            let name = match Arguments(task).text("name").trim() {
                "" => format!("sub-agent {number}"),
                name => printable(&self.context.step.source.masked(name, 60).await?),
            };
            assignments.push(self.context.assign(
                &name,
                Role::SubAgent,
                "",
                &brief::delegated(words),
            ));
        }
        let mut work = Vec::new();
        for assignment in &assignments {
            work.push(passes::run(self.context, assignment, ReviewTools::new(self.context)));
        }
        let outcomes = concurrently(limits.concurrent, work).await;
        for (assignment, outcome) in assignments.iter().zip(outcomes) {
            let mut outcome = outcome.map_err(ToolError::Workspace)?;
            self.reports.push(report(&assignment.name, &outcome));
            // The master hears of a failure and answers for the whole; the gap stays on record.
            outcome.answered = false;
            outcome.unanswered = 0;
            self.delegated.absorb(outcome);
        }
        Ok(Value::from(&self.reports[started..]).to_string())
    }

    fn observations(&self, name: &str) -> String {
        let chosen = self.reports.iter().filter(|report| name.is_empty() || report["name"] == name);
        Value::from_iter(chosen.cloned()).to_string()
    }
}

fn report(name: &str, outcome: &Outcome) -> Value {
    let findings = outcome.findings.all.iter().map(|finding| {
        json!({
            "severity": finding.severity,
            "file": finding.path(),
            "start_line": finding.start_line(),
            "description": finding.description,
        })
    });
    json!({"name": name, "finished": outcome.answered, "findings": Value::from_iter(findings)})
}

impl Toolbox for MasterTools<'_> {
    fn tools(&self) -> Vec<Tool> {
        let mut tools = self.own.tools();
        if self.may_delegate() {
            let task = vec![
                Parameter::text("name", "A short name for the sub-agent"),
                Parameter::text("task", "Its files and its question, in full").required(),
            ];
            tools.extend([
                tool(
                    "spawn_agents",
                    "Have read-only sub-agents work side by side, and wait for their findings.",
                    vec![Parameter::list("tasks", task).required()],
                ),
                tool(
                    "read_sub_agent_observations",
                    "Show again what your sub-agents found.",
                    vec![Parameter::text("name", "One sub-agent; all if left out")],
                ),
            ]);
        }
        tools
    }

    async fn run(&mut self, call: &ToolCall, room: usize) -> Result<Output, ToolError> {
        match call.name.as_str() {
            "spawn_agents" if self.may_delegate() => Ok(self.spawn(&call.arguments).await?.into()),
            "read_sub_agent_observations" if self.may_delegate() => {
                Ok(self.observations(Arguments(&call.arguments).text("name")).into())
            }
            _ => self.own.run(call, room).await,
        }
    }
}

impl Recording for MasterTools<'_> {
    fn take(&mut self) -> Outcome {
        let mut outcome = mem::take(&mut self.delegated);
        outcome.absorb(self.own.take());
        outcome
    }
}
