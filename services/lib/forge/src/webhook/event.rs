//! The few things that matter in each sender's payload.

use serde_json::Value;
use smith_config::{ForgeKind, TrackerKind};
use url::Url;

use crate::Subject;
use crate::json::{each, items, text};

/// A label was set, or a labelled pull request got new commits.
pub(super) struct Event {
    pub(super) subject: Subject,
    /// The repository, or a work item's own address. It is compared, and never called.
    pub(super) home: Option<Url>,
    /// The Azure DevOps or Jira project of a ticket.
    pub(super) board: String,
    pub(super) labels: Labels,
    /// What tells this event from others on the same subject.
    pub(super) revision: String,
}

pub(super) enum Labels {
    /// Those that were just set; after new commits, all that the pull request has.
    Set(Vec<String>),
    /// The forge must be asked.
    Untold,
}

impl Event {
    /// `None` for an event that starts no scan. Only GitHub leaves its `name` out of the payload.
    pub(super) fn read(sender: TrackerKind, name: &str, payload: &Value) -> Option<Self> {
        match sender {
            TrackerKind::Forge(ForgeKind::GitHub) => github(name, payload),
            TrackerKind::Forge(ForgeKind::GitLab) => gitlab(payload),
            TrackerKind::Forge(ForgeKind::AzureDevOps) => azure(payload),
            TrackerKind::Jira => jira(payload),
        }
    }
}

fn github(name: &str, payload: &Value) -> Option<Event> {
    let item = &payload[if name == "issues" { "issue" } else { name }];
    let labels = match (name, payload["action"].as_str()?) {
        ("pull_request" | "issues", "labeled") => vec![text(payload, "/label/name")],
        ("pull_request", "synchronize") => each(item, "/labels", "/name"),
        _ => return None,
    };
    let number = item["number"].as_u64().or(payload["number"].as_u64())?;
    Some(Event {
        subject: subject(name == "pull_request", number),
        home: address(payload, ["/repository/html_url", "/repository/clone_url"]),
        board: String::new(),
        labels: Labels::Set(labels),
        revision: text(item, "/head/sha") + &text(item, "/updated_at"),
    })
}

fn gitlab(payload: &Value) -> Option<Event> {
    let item = &payload["object_attributes"];
    let is_pull_request = match payload["object_kind"].as_str()? {
        "merge_request" => true,
        "issue" => false,
        _ => return None,
    };
    let labels = match item["action"].as_str()? {
        "open" => titles(payload, "/labels"),
        "update" if item["oldrev"].is_string() || payload["changes"].is_null() => {
            titles(payload, "/labels")
        }
        "update" => added(
            titles(payload, "/changes/labels/current"),
            &titles(payload, "/changes/labels/previous"),
        ),
        _ => return None,
    };
    Some(Event {
        subject: subject(is_pull_request, item["iid"].as_u64()?),
        home: address(payload, ["/project/web_url", "/project/git_http_url"]),
        board: String::new(),
        labels: Labels::Set(labels),
        revision: text(item, "/last_commit/id") + &text(item, "/updated_at"),
    })
}

fn azure(payload: &Value) -> Option<Event> {
    let item = &payload["resource"];
    let work_item = |id: &str, fields: &str, labels| {
        Some(Event {
            subject: subject(false, item[id].as_u64()?),
            home: text(item, "/url").parse().ok(),
            board: text(item, &format!("{fields}/System.TeamProject")),
            labels: Labels::Set(labels),
            revision: text(item, "/rev"),
        })
    };
    match payload["eventType"].as_str()? {
        // Votes and reviewers send these too, so only a new head counts as a new event.
        "git.pullrequest.created" | "git.pullrequest.updated" if item["status"] == "active" => {
            Some(Event {
                subject: subject(true, item["pullRequestId"].as_u64()?),
                home: address(item, ["/repository/remoteUrl", "/repository/webUrl"]),
                board: String::new(),
                labels: Labels::Untold,
                revision: text(item, "/lastMergeSourceCommit/commitId"),
            })
        }
        "workitem.created" => work_item("id", "/fields", tags(item, "/fields/System.Tags")),
        "workitem.updated" => {
            let before: Vec<_> = tags(item, "/fields/System.Tags/oldValue");
            let labels = added(tags(item, "/fields/System.Tags/newValue"), &before);
            work_item("workItemId", "/revision/fields", labels)
        }
        _ => None,
    }
}

fn jira(payload: &Value) -> Option<Event> {
    let labels = match payload["webhookEvent"].as_str()? {
        "jira:issue_created" => each(payload, "/issue/fields/labels", ""),
        "jira:issue_updated" => {
            let change = items(payload, "/changelog/items")
                .iter()
                .find(|change| change["field"] == "labels")?;
            let before: Vec<_> = words(change, "/fromString");
            added(words(change, "/toString"), &before)
        }
        _ => return None,
    };
    let key = payload["issue"]["key"].as_str()?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let (board, _) = key.rsplit_once('-').filter(|_| key.chars().all(is_plain))?;
    Some(Event {
        subject: Subject::Ticket(key.to_owned()),
        home: None,
        board: board.to_owned(),
        labels: Labels::Set(labels),
        revision: text(payload, "/changelog/id"),
    })
}

fn subject(is_pull_request: bool, number: u64) -> Subject {
    if is_pull_request { Subject::PullRequest(number) } else { Subject::Ticket(number.to_string()) }
}

fn address(payload: &Value, pointers: [&str; 2]) -> Option<Url> {
    pointers.iter().find_map(|pointer| text(payload, pointer).parse().ok())
}

fn added(mut now: Vec<String>, before: &[String]) -> Vec<String> {
    now.retain(|label| !before.contains(label));
    now
}

/// GitLab gives labels as a list of objects.
fn titles(payload: &Value, pointer: &str) -> Vec<String> {
    each(payload, pointer, "/title")
}

/// Azure DevOps gives them as one text, with semicolons between them.
fn tags(item: &Value, pointer: &str) -> Vec<String> {
    text(item, pointer).split(';').map(|tag| tag.trim().to_owned()).collect()
}

/// Jira's changelog gives them as one text, with spaces between them.
fn words(change: &Value, pointer: &str) -> Vec<String> {
    text(change, pointer).split(' ').map(str::to_owned).collect()
}
