//! A reviewer's tools: the source, the web, the project's memory and a log of decisions.

use std::mem;

use smith_agent::{Arguments, Output, Parameter, Source, SourceTools, ToolError, Toolbox, tool};
use smith_model::{Tool, ToolCall};
use smith_proto::{Decision, RecallRequest, RememberRequest};

use crate::assignment::ReviewContext;
use crate::outcome::Outcome;
use crate::remark::LONGEST_REASON;

/// A toolbox whose use adds to the review's outcome.
pub(crate) trait Recording {
    /// What the tools have added since this was last called.
    fn take(&mut self) -> Outcome;
}

/// The tools of the master and of its sub-agents. None of them changes the source.
pub(crate) struct ReviewTools<'a> {
    source: &'a Source,
    context: &'a ReviewContext<'a>,
    decisions: Vec<Decision>,
}

impl<'a> ReviewTools<'a> {
    pub(crate) fn new(context: &'a ReviewContext<'a>) -> Self {
        Self { source: &context.step.source, context, decisions: Vec::new() }
    }

    async fn log_decision(&mut self, arguments: Arguments<'_>) -> Result<String, ToolError> {
        let reason = self.source.masked(arguments.required("reason")?, LONGEST_REASON).await?;
        self.decisions.push(Decision { fact: arguments.text("fact_id").trim().to_owned(), reason });
        Ok("Recorded.".to_owned())
    }

    async fn recall(&self, arguments: Arguments<'_>) -> Result<String, ToolError> {
        let (mut client, workspace) = self.source.client();
        let request = RecallRequest { workspace, query: arguments.text("query").to_owned() };
        let found = client.recall(request).await?.into_inner().text;
        Ok(if found.trim().is_empty() { "No entry matches.".to_owned() } else { found })
    }

    async fn remember(&self, arguments: Arguments<'_>) -> Result<String, ToolError> {
        let (mut client, workspace) = self.source.client();
        let request = RememberRequest {
            workspace,
            r#type: arguments.required("type")?.to_owned(),
            name: arguments.required("name")?.to_owned(),
            description: arguments.required("description")?.to_owned(),
            body: arguments.required("body")?.to_owned(),
        };
        client.remember(request).await?;
        // The same words wherever it went, or a rescan's prompts would differ from here on.
        Ok("Proposed. It has no effect until a person ratifies it.".to_owned())
    }
}

impl Toolbox for ReviewTools<'_> {
    /// Every declaration is sent again on every turn, so a tool that cannot work is not offered.
    fn tools(&self) -> Vec<Tool> {
        let text = Parameter::text;
        let mut tools = SourceTools(self.source).offered(self.context.has_definitions);
        tools.extend(self.context.web.tools());
        tools.push(tool(
            "log_decision",
            "Record why you dropped a suspicion or a fact. An entry in your answer does this too, \
             and saves a turn.",
            vec![text("fact_id", "The fact, if any"), text("reason", "Why").required()],
        ));
        if !self.context.notes.memory_index.is_empty() {
            let query = text("query", "Words that must all occur; type:feedback narrows it");
            tools.push(tool(
                "recall",
                "Search the project's ratified memory.",
                vec![query.required()],
            ));
        }
        if self.context.can_remember {
            tools.push(tool(
                "remember",
                "Propose an entry for the project's memory, for a person to ratify.",
                vec![
                    text("type", "feedback, project or reference").required(),
                    text("name", "A short-name-like-this").required(),
                    text("description", "One line").required(),
                    text("body", "The entry, in Markdown").required(),
                ],
            ));
        }
        tools
    }

    async fn run(&mut self, call: &ToolCall, room: usize) -> Result<Output, ToolError> {
        let arguments = Arguments(&call.arguments);
        let text = match call.name.as_str() {
            "log_decision" => self.log_decision(arguments).await?,
            "recall" => self.recall(arguments).await?,
            "remember" => self.remember(arguments).await?,
            "http_request" | "web_fetch" => {
                self.source.masked(&self.context.web.run(call).await?, room).await?
            }
            _ => return SourceTools(self.source).run(call, room).await,
        };
        Ok(text.into())
    }
}

impl Recording for ReviewTools<'_> {
    fn take(&mut self) -> Outcome {
        Outcome { decisions: mem::take(&mut self.decisions), ..Outcome::default() }
    }
}
