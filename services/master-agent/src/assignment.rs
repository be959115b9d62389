//! What a conversation is given to do.

use smith_agent::{Step, project_notes, system_prompt};
use smith_finding::{Finding, Location};
use smith_model::Role;
use smith_proto::ProjectNotes;

use crate::web::Web;

/// What every conversation of a review shares.
pub(crate) struct ReviewContext<'a> {
    pub(crate) step: &'a Step,
    pub(crate) web: &'a Web,
    pub(crate) skill: &'a str,
    pub(crate) notes: &'a ProjectNotes,
    /// Whether a proposal for the project's memory would be kept.
    pub(crate) can_remember: bool,
    /// Whether the code map knows any function.
    pub(crate) has_definitions: bool,
    /// The ticket's conversation, quoted.
    pub(crate) ticket: String,
}

/// One conversation's share of the work.
pub(crate) struct Assignment<'a> {
    /// What the account calls it.
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) system: String,
    pub(crate) opening: String,
    /// The source that `opening` holds.
    pub(crate) given: Vec<Location>,
    /// The source files that it is to read.
    pub(crate) files: Vec<&'a str>,
    /// With fewer files read, it is driven once more.
    pub(crate) read_floor: usize,
    pub(crate) facts: Vec<&'a Finding>,
}

impl ReviewContext<'_> {
    /// An assignment to do `task` on the code that `map` describes, with no files or facts yet.
    pub(crate) fn assign<'a>(
        &self,
        name: &str,
        role: Role,
        map: &str,
        task: &str,
    ) -> Assignment<'a> {
        let window = self.step.window();
        // What conversations share comes first, where the provider's cache can hold it for all.
        let notes = project_notes(self.skill, self.notes, window);
        Assignment {
            name: name.to_owned(),
            role,
            system: system_prompt(self.skill, self.notes, map, window),
            opening: format!("{notes}{}{map}{task}", self.ticket),
            given: Vec::new(),
            files: Vec::new(),
            read_floor: 0,
            facts: Vec::new(),
        }
    }

    pub(crate) fn ceiling(&self, role: Role) -> u32 {
        match role {
            Role::SubAgent => self.step.agent.sub_agents.loop_iterations,
            _ => self.step.agent.scan.loop_iterations,
        }
    }
}
