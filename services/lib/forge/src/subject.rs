//! Naming a pull request or ticket.

use std::fmt;

use smith_config::TrackerKind;
use url::Url;

/// Which pull request or ticket.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A pull or merge request, by its number in the repository.
    PullRequest(u64),
    /// An issue or work item by number, or a Jira issue by key.
    Ticket(String),
}

impl Subject {
    pub(crate) fn id(&self) -> String {
        match self {
            Self::PullRequest(number) => number.to_string(),
            Self::Ticket(id) => id.clone(),
        }
    }
}

/// What to scan of a pull request. Both ends are fetched from the base's repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PullRequest {
    /// A full ref that reaches the head, even if that is in a fork.
    pub head_ref: String,
    /// The head.
    pub head_commit: String,
    /// The branch that it would be merged into.
    pub base_branch: String,
}

/// A pull request or ticket.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thread {
    /// The kind of service that it is on.
    pub service: TrackerKind,
    /// The web address of its repository, Azure DevOps project or Jira site.
    pub home: Url,
    /// Which one it is there.
    pub subject: Subject,
}

impl fmt::Display for Thread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::PullRequest(number) => write!(formatter, "pull request {number}"),
            Subject::Ticket(id) => write!(formatter, "{id}"),
        }
    }
}
