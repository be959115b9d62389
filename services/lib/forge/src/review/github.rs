//! GitHub's review comments. Only its GraphQL API knows of their threads.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use smith_config::Environment;
use smith_finding::{Fix, RepoPath};
use url::Url;

use super::diff::{ChangedFile, Diff, Place};
use super::{LineComment, Opened, ReviewApi, marker};
use crate::ForgeError;
use crate::client::{Change, Client};
use crate::error::MAX_PAGES;
use crate::json::{items, line_number, required, text};
use crate::services::at;
use crate::services::github::Repository;

const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id isResolved isOutdated path line startLine
        comments(first: 1) { nodes { fullDatabaseId body viewerDidAuthor } }
      }
    }
  } }
}";

struct Pull {
    repository: Repository,
    number: u64,
    head: String,
}

pub(super) async fn open(
    client: &Client,
    home: &Url,
    number: u64,
    head: &str,
    environment: &Environment,
) -> Result<Opened, ForgeError> {
    let repository = Repository::new(home, environment)?;
    let pull = Pull { repository, number, head: head.to_owned() };
    let read_file =
        |file: &Value| (text(file, "/filename"), ChangedFile::with_patch(&text(file, "/patch")));
    let read_page = |page: &Value| items(page, "").iter().map(read_file).collect();
    let files = client.gather(pull.below("files", "per_page=100"), read_page, |_| None).await?;
    let comments = pull.our_comments(client).await?;
    Ok(Opened { api: Box::new(pull), diff: Diff::of(files), comments })
}

impl Pull {
    fn below(&self, name: &str, query: &str) -> Url {
        at(&self.repository.url(), &["pulls", &self.number.to_string(), name], query)
    }

    async fn our_comments(&self, client: &Client) -> Result<Vec<LineComment>, ForgeError> {
        let Repository { owner, name, .. } = &self.repository;
        let mut variables = json!({ "owner": owner, "name": name, "number": self.number });
        let mut comments = Vec::new();
        for _ in 0..MAX_PAGES {
            let request = json!({ "query": THREADS, "variables": variables });
            let answer = client.query(&self.repository.graphql(), &request).await?;
            let page = &answer["data"]["repository"]["pullRequest"]["reviewThreads"];
            // To take an answer without threads for "none yet" would repeat every comment.
            let Some(threads) = page["nodes"].as_array() else {
                return Err(ForgeError::Unexpected("it has no review threads".to_owned()));
            };
            comments.extend(threads.iter().filter_map(our_comment));
            if page["pageInfo"]["hasNextPage"] != true {
                return Ok(comments);
            }
            variables["after"] = required(page, "/pageInfo/endCursor")?.into();
        }
        Err(ForgeError::too_many_pages())
    }
}

fn our_comment(thread: &Value) -> Option<LineComment> {
    let first = thread.pointer("/comments/nodes/0")?;
    if first["viewerDidAuthor"] != true {
        return None;
    }
    let body = text(first, "/body");
    Some(LineComment {
        thread_id: text(thread, "/id"),
        id: text(first, "/fullDatabaseId"),
        record: marker::read(&body)?,
        text: body,
        place: place_of(thread),
        is_resolved: thread["isResolved"] == true,
    })
}

fn place_of(thread: &Value) -> Option<Place> {
    if thread["isOutdated"] == true {
        return None;
    }
    let last = line_number(thread, "/line")?;
    let first = line_number(thread, "/startLine").unwrap_or(last);
    Some(Place::new(RepoPath::new(&text(thread, "/path")).ok()?, first..=last))
}

impl ReviewApi for Pull {
    /// A suggestion replaces the comment's own lines, which must all be in one hunk.
    fn place_for(&self, fix: &Fix, file: &ChangedFile) -> Option<Place> {
        let is_shown = fix.lines().all(|number| file.line(number).is_some());
        is_shown.then(|| Place::new(fix.path.clone(), fix.lines()))
    }

    fn suggestion(&self, fix: &Fix, place: &Place) -> Option<String> {
        (place.lines == fix.lines()).then(|| "suggestion".to_owned())
    }

    fn create(&self, place: &Place, _: &ChangedFile, text: &str) -> Change {
        let (first, last) = place.lines.clone().into_inner();
        let mut body = json!({
            "body": text, "commit_id": self.head, "path": place.path, "side": "RIGHT", "line": last,
        });
        // GitHub refuses a range of one line.
        if first < last {
            body["start_line"] = first.into();
            body["start_side"] = "RIGHT".into();
        }
        Change { method: Method::POST, url: self.below("comments", ""), body }
    }

    fn update(&self, comment: &LineComment, text: &str) -> Change {
        let url = at(&self.repository.url(), &["pulls", "comments", &comment.id], "");
        Change { method: Method::PATCH, url, body: json!({ "body": text }) }
    }

    fn set_resolved(&self, comment: &LineComment, is_resolved: bool) -> Change {
        let mutation = if is_resolved { "resolveReviewThread" } else { "unresolveReviewThread" };
        let query = format!(
            "mutation($thread: ID!) {{ {mutation}(input: {{threadId: $thread}}) {{ thread {{ id }} }} }}"
        );
        let body = json!({ "query": query, "variables": { "thread": comment.thread_id } });
        Change { method: Method::POST, url: self.repository.graphql(), body }
    }

    /// Without it, GitHub answers that a comment "was submitted too quickly".
    fn pause(&self) -> Duration {
        Duration::from_secs(1)
    }
}
