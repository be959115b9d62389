//! Jira's REST API: version 3 of Jira Cloud, or version 2 of Jira Data Center.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use reqwest::Method;
use serde_json::{Value, json};
use smith_config::Environment;
use url::Url;

use super::{Comment, ThreadApi, at, titled};
use crate::Message;
use crate::client::Change;
use crate::json::{items, required, text};

/// An issue.
pub(crate) struct Issue {
    api: Url,
    url: Url,
    /// Jira Cloud writes Atlassian Document Format, and Data Center wiki markup.
    is_cloud: bool,
}

impl Issue {
    pub(crate) fn new(site: &Url, key: &str, environment: &Environment) -> Self {
        // Only Cloud's tokens go with an e-mail address.
        let is_cloud = environment.get("JIRA_EMAIL").is_some();
        let api = at(site, &["rest", "api", if is_cloud { "3" } else { "2" }], "");
        Self { url: at(&api, &["issue", key], ""), api, is_cloud }
    }

    /// Jira Service Management shows a comment to the customer unless it has this property. Other
    /// projects only store it.
    fn internal_comment(&self, markdown: &str) -> Value {
        let internal = json!({ "key": "sd.public.comment", "value": { "internal": true } });
        json!({ "body": self.body(markdown), "properties": [internal] })
    }

    /// `markdown` as text that Jira does not interpret.
    fn body(&self, markdown: &str) -> Value {
        let lines = plain_lines(markdown);
        if !self.is_cloud {
            let text: Vec<_> =
                lines.iter().map(|line| line.text.replace('{', "{\u{200b}")).collect();
            return format!("{{noformat}}\n{}\n{{noformat}}", text.join("\n")).into();
        }
        let content: Vec<_> = lines.iter().map(block).collect();
        json!({ "type": "doc", "version": 1, "content": content })
    }
}

impl ThreadApi for Issue {
    fn thread(&self) -> Url {
        at(&self.url, &[], "fields=summary,description,created,reporter")
    }

    fn read_opening(&self, thread: &Value) -> Message {
        Message {
            time: text(thread, "/fields/created"),
            author: text(thread, "/fields/reporter/displayName"),
            text: titled(text(thread, "/fields/summary"), prose(&thread["fields"]["description"])),
        }
    }

    fn comments(&self) -> Url {
        at(&self.url, &["comment"], "orderBy=created&maxResults=100&expand=properties")
    }

    fn read_comments(&self, page: &Value) -> Vec<Comment> {
        let comment = |comment: &Value| Comment {
            id: text(comment, "/id"),
            author_id: self.read_myself(&comment["author"]),
            message: Message {
                time: text(comment, "/created"),
                author: text(comment, "/author/displayName"),
                text: prose(&comment["body"]),
            },
            is_internal: is_internal(comment),
        };
        items(page, "/comments").iter().map(comment).collect()
    }

    fn next_page(&self, page: &Value) -> Option<Url> {
        let (start, count) = (page["startAt"].as_u64()?, items(page, "/comments").len() as u64);
        let (next, mut url) = (start.saturating_add(count), self.comments());
        url.query_pairs_mut().append_pair("startAt", &next.to_string());
        (count > 0 && next < page["total"].as_u64()?).then_some(url)
    }

    fn footer(&self, marker: &str) -> String {
        marker.to_owned()
    }

    fn create(&self, markdown: &str) -> Change {
        let url = at(&self.url, &["comment"], "");
        Change { method: Method::POST, url, body: self.internal_comment(markdown) }
    }

    fn update(&self, id: &str, markdown: &str) -> Change {
        let url = at(&self.url, &["comment", id], "");
        Change { method: Method::PUT, url, body: self.internal_comment(markdown) }
    }

    fn myself(&self) -> Url {
        at(&self.api, &["myself"], "")
    }

    fn read_myself(&self, account: &Value) -> String {
        required(account, "/accountId").unwrap_or_else(|_| text(account, "/key"))
    }
}

/// Whether `comment` is restricted to a role or group, or kept from a service desk's customer. Only
/// Cloud has `jsdPublic`.
fn is_internal(comment: &Value) -> bool {
    let says_internal = |property: &Value| {
        let internal = &property["value"]["internal"];
        property["key"] == "sd.public.comment" && (*internal == true || *internal == "true")
    };
    comment["visibility"].is_object()
        || comment["jsdPublic"] == false
        || items(comment, "/properties").iter().any(says_internal)
}

/// The words of a wiki text or a document. The JSON parser has bounded its depth.
fn prose(node: &Value) -> String {
    if let Some(words) = node.as_str().or(node["text"].as_str()) {
        return words.to_owned();
    }
    let inside: String = items(node, "/content").iter().map(prose).collect();
    match node["type"].as_str() {
        Some("mention" | "emoji") => text(node, "/attrs/text"),
        Some("inlineCard") => text(node, "/attrs/url"),
        Some("paragraph" | "heading" | "codeBlock" | "hardBreak") => inside + "\n",
        _ => inside,
    }
}

#[derive(Default)]
struct Line {
    text: String,
    is_heading: bool,
}

/// `markdown` as it reads, with no markup but bullets. No line is empty.
fn plain_lines(markdown: &str) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) => {
                line.text += &words;
            }
            Event::Start(Tag::Heading { .. }) => line.is_heading = true,
            Event::Start(Tag::Item) => {
                lines.push(std::mem::replace(
                    &mut line,
                    Line { text: "• ".into(), is_heading: false },
                ));
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock,
            ) => {
                lines.push(std::mem::take(&mut line));
            }
            _ => {}
        }
    }
    lines.retain(|line| !line.text.is_empty());
    lines
}

/// `line` in Atlassian's document format.
fn block(line: &Line) -> Value {
    let content = json!([{ "type": "text", "text": line.text }]);
    if line.is_heading {
        json!({ "type": "heading", "attrs": { "level": 3 }, "content": content })
    } else {
        json!({ "type": "paragraph", "content": content })
    }
}
