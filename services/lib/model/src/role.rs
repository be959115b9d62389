//! The parts that a model plays in a scan.

use smith_config::{Agent, ModelRole};

/// Who is calling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    /// Describes the code map.
    Scout,
    /// Reviews the source.
    Master,
    /// Reviews a part of it for the master.
    SubAgent,
    /// Tries to refute a finding.
    Refuter,
}

impl Role {
    /// The agent's model for this role.
    pub fn model(self, agent: &Agent) -> &ModelRole {
        match self {
            Self::Scout => &agent.scout,
            Self::Master | Self::SubAgent => &agent.primary,
            Self::Refuter => &agent.reasoning,
        }
    }

    /// How hard the model should think, in the words that Anthropic and OpenAI share.
    pub(crate) fn effort(self) -> &'static str {
        match self {
            Self::Scout => "low",
            Self::Refuter => "medium",
            Self::Master | Self::SubAgent => "high",
        }
    }
}
