//! Azure DevOps's REST API.

use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{Comment, ThreadApi, ancestor, at, names, titled};
use crate::client::Change;
use crate::json::{items, required, text};
use crate::{ForgeError, Message, PullRequest};

pub(crate) const VERSION: &str = "api-version=7.1";
const COMMENTS_VERSION: &str = "api-version=7.1-preview.4";

/// A pull request.
pub(crate) struct Pull {
    project: Url,
    url: Url,
}

impl Pull {
    pub(crate) fn new(home: &Url, number: u64) -> Result<Self, ForgeError> {
        let path = names(home);
        let (above, name) = match &path[..] {
            [above @ .., git, name] if git == "_git" => (above.len(), name),
            _ => {
                let address = home.to_string();
                return Err(ForgeError::Address { address, expected: "an Azure repository" });
            }
        };
        let mut project = ancestor(home, above);
        // A repository that is named after its project may leave the project out.
        if above == usize::from(home.host_str() == Some("dev.azure.com")) {
            project = at(&project, &[name], "");
        }
        let below = ["_apis", "git", "repositories", name, "pullRequests", &number.to_string()];
        Ok(Self { url: at(&project, &below, ""), project })
    }

    /// Its labels, which webhooks leave out.
    pub(crate) fn labels(&self) -> Url {
        at(&self.url, &["labels"], VERSION)
    }
}

impl ThreadApi for Pull {
    fn thread(&self) -> Url {
        at(&self.url, &[], VERSION)
    }

    fn read_opening(&self, thread: &Value) -> Message {
        Message {
            time: text(thread, "/creationDate"),
            author: text(thread, "/createdBy/displayName"),
            text: titled(text(thread, "/title"), text(thread, "/description")),
        }
    }

    fn read_pull_request(&self, thread: &Value) -> Result<PullRequest, ForgeError> {
        // A fork's commits are in this repository only as a parent of the trial merge.
        let head_ref = match thread["forkSource"].is_object() {
            true => format!("refs/pull/{}/merge", required(thread, "/pullRequestId")?),
            false => required(thread, "/sourceRefName")?,
        };
        let base = required(thread, "/targetRefName")?;
        Ok(PullRequest {
            head_ref,
            head_commit: required(thread, "/lastMergeSourceCommit/commitId")?,
            base_branch: base.strip_prefix("refs/heads/").unwrap_or(&base).to_owned(),
        })
    }

    fn comments(&self) -> Url {
        at(&self.url, &["threads"], VERSION)
    }

    fn read_comments(&self, page: &Value) -> Vec<Comment> {
        let mut comments = Vec::new();
        for thread in items(page, "/value").iter().filter(is_shown) {
            comments.extend(items(thread, "/comments").iter().filter(is_shown).map(|comment| {
                Comment {
                    id: format!("{}/{}", text(thread, "/id"), text(comment, "/id")),
                    author_id: text(comment, "/author/id"),
                    message: Message {
                        time: text(comment, "/publishedDate"),
                        author: text(comment, "/author/displayName"),
                        text: text(comment, "/content"),
                    },
                    ..Comment::default()
                }
            }));
        }
        comments.sort_by(|left, right| left.message.time.cmp(&right.message.time));
        comments
    }

    fn create(&self, markdown: &str) -> Change {
        // With no status, the thread cannot hold up a policy that wants comments resolved.
        let comment = json!({ "parentCommentId": 0, "content": markdown, "commentType": "text" });
        Change {
            method: Method::POST,
            url: self.comments(),
            body: json!({ "comments": [comment] }),
        }
    }

    fn update(&self, id: &str, markdown: &str) -> Change {
        let (thread, comment) = id.split_once('/').unwrap_or((id, "1"));
        let url = at(&self.url, &["threads", thread, "comments", comment], VERSION);
        Change { method: Method::PATCH, url, body: json!({ "content": markdown }) }
    }

    fn myself(&self) -> Url {
        connection_data(&self.project)
    }

    fn read_myself(&self, account: &Value) -> String {
        text(account, "/authenticatedUser/id")
    }
}

/// A work item.
pub(crate) struct WorkItem {
    project: Url,
    url: Url,
}

impl WorkItem {
    pub(crate) fn new(project: &Url, id: &str) -> Self {
        Self { url: at(project, &["_apis", "wit", "workItems", id], ""), project: project.clone() }
    }

    fn change(&self, method: Method, below: &[&str], markdown: &str) -> Change {
        let url = at(&self.url, below, &format!("format=markdown&{COMMENTS_VERSION}"));
        Change { method, url, body: json!({ "text": markdown }) }
    }
}

impl ThreadApi for WorkItem {
    fn thread(&self) -> Url {
        at(&self.url, &[], VERSION)
    }

    fn read_opening(&self, thread: &Value) -> Message {
        let field = |name: &str| text(thread, &format!("/fields/System.{name}"));
        Message {
            time: field("CreatedDate"),
            author: field("CreatedBy/displayName"),
            text: titled(field("Title"), field("Description")),
        }
    }

    fn comments(&self) -> Url {
        at(&self.url, &["comments"], &format!("order=asc&{COMMENTS_VERSION}"))
    }

    fn read_comments(&self, page: &Value) -> Vec<Comment> {
        let comment = |comment: &Value| Comment {
            // The service says `id`; the examples in its reference say `commentId`.
            id: required(comment, "/id").unwrap_or_else(|_| text(comment, "/commentId")),
            author_id: text(comment, "/createdBy/id"),
            message: Message {
                time: text(comment, "/createdDate"),
                author: text(comment, "/createdBy/displayName"),
                text: text(comment, "/text"),
            },
            ..Comment::default()
        };
        items(page, "/comments").iter().map(comment).collect()
    }

    fn next_page(&self, page: &Value) -> Option<Url> {
        let (token, mut url) = (required(page, "/continuationToken").ok()?, self.comments());
        url.query_pairs_mut().append_pair("continuationToken", &token);
        Some(url)
    }

    /// Work items strip HTML comments.
    fn footer(&self, marker: &str) -> String {
        format!("`{marker}`")
    }

    fn create(&self, markdown: &str) -> Change {
        self.change(Method::POST, &["comments"], markdown)
    }

    fn update(&self, id: &str, markdown: &str) -> Change {
        self.change(Method::PATCH, &["comments", id], markdown)
    }

    fn myself(&self) -> Url {
        connection_data(&self.project)
    }

    fn read_myself(&self, account: &Value) -> String {
        text(account, "/authenticatedUser/id")
    }
}

/// The organisation or collection that `project` is in.
pub(crate) fn collection(project: &Url) -> Url {
    ancestor(project, names(project).len().saturating_sub(1))
}

fn connection_data(project: &Url) -> Url {
    at(&collection(project), &["_apis", "connectionData"], "")
}

/// Whether a thread or a comment is one that a person wrote, and has not deleted.
fn is_shown(item: &&Value) -> bool {
    item["isDeleted"] != true && item["commentType"] != "system"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_named_after_its_project_may_leave_the_project_out() {
        let project =
            |home: &str| Pull::new(&home.parse().unwrap(), 1).unwrap().project.to_string();
        assert_eq!(
            project("https://dev.azure.com/o/My%20P/_git/r"),
            "https://dev.azure.com/o/My%20P"
        );
        assert_eq!(project("https://dev.azure.com/o/_git/p"), "https://dev.azure.com/o/p");
        assert_eq!(project("https://o.visualstudio.com/_git/p"), "https://o.visualstudio.com/p");
    }
}
