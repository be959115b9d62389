//! Pull requests, tickets and webhooks of GitHub, GitLab, Azure DevOps and Jira.
//!
//! A [`Thread`] is a pull request or ticket: it has a conversation, and takes one comment that is
//! kept up to date. A [`Review`] comments on a pull request's lines. A [`Delivery`] is a webhook; once
//! verified it gives the [`Trigger`]s of the scans to start. [`repositories`] expands a project's
//! globs from a forge's listing.
//!
//! Every address that is called comes from the configuration or the user, never from a webhook.

mod client;
mod conversation;
mod error;
mod json;
mod listing;
mod review;
mod services;
mod subject;
mod thread;
mod webhook;

pub use conversation::{Message, transcript};
pub use error::ForgeError;
pub use listing::{list, repositories};
pub use review::{LineComment, Place, Review};
pub use subject::{PullRequest, Subject, Thread};
pub use webhook::{Delivery, Rejection, Trigger};
