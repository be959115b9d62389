//! One memory entry: YAML front matter, then Markdown.

use jiff::civil::Date;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use smith_finding::{Fingerprint, Identity, RepoPath, RuleId, error_chain, printable, truncated};
use strum::{Display, EnumString};

use crate::ProjectError;

/// The longest description that the index shows.
const MAX_DESCRIPTION: usize = 200;

/// What a memory entry is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum EntryKind {
    /// A correction of earlier findings, such as a dismissal.
    Feedback,
    /// A fact about the project.
    Project,
    /// A pointer to something outside it.
    Reference,
}

/// What a scan showed of a finding before it was dismissed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sighting {
    /// The file that it was in; for a flow, that of its source. This and the next three find it
    /// again after a rename, and tell it from its copies.
    pub file: Option<RepoPath>,
    /// A hash of the names of the functions around it.
    pub scope: Option<Identity>,
    /// A hash of the code beside it.
    pub context: Option<Identity>,
    /// How many copies there were.
    pub copies: Option<u32>,
    /// The ids of a package's advisories.
    pub advisories: Vec<String>,
    /// Its rule. This and the next two are for people, and play no part in finding it again.
    pub rule: Option<RuleId>,
    /// Its title.
    pub title: Option<String>,
    /// Where it was reported, such as `app.py:8`.
    pub place: Option<String>,
}

/// Who made a record, and when. Both are as they were written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The person.
    pub author: Option<String>,
    /// The day.
    pub date: Option<String>,
}

/// A finding that the team has dismissed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dismissal {
    /// The finding.
    pub fingerprint: Fingerprint,
    /// What is known of it.
    pub sighting: Sighting,
    /// Why.
    pub reason: String,
    /// The last day on which it holds.
    pub expires: Option<Date>,
    /// Who dismissed it.
    pub signature: Signature,
}

/// One file of `.agentsmith/memory/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MemoryEntry {
    /// The file's name without `.md`.
    pub(crate) slug: String,
    pub(crate) kind: EntryKind,
    pub(crate) is_ratified: bool,
    pub(crate) description: String,
    pub(crate) body: String,
    pub(crate) fingerprint: Option<Fingerprint>,
    pub(crate) sighting: Sighting,
    pub(crate) expires: Option<Date>,
    pub(crate) signature: Signature,
}

#[derive(Default, Serialize, Deserialize)]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
    metadata: Option<Metadata>,
    status: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Metadata {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<Fingerprint>,
    #[serde(default, deserialize_with = "text_or_none", skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(default, deserialize_with = "text_or_none", skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(default, deserialize_with = "text_or_none", skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    #[serde(default, deserialize_with = "text_or_none", skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    #[serde(default, deserialize_with = "text_or_none", skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<RepoPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    copies: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    advisories: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<Date>,
    #[serde(skip_serializing)]
    status: Option<String>,
}

/// People's own notes may use the same key for something else, which must not make them unreadable.
fn text_or_none<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Value {
        Text(String),
        Other(IgnoredAny),
    }
    Ok(match Value::deserialize(deserializer)? {
        Value::Text(text) => Some(text),
        Value::Other(_) => None,
    })
}

impl FrontMatter {
    fn parse(text: &str) -> Result<Self, String> {
        let options = serde_saphyr::options! { with_snippet: false };
        let front = serde_saphyr::from_str_with_options::<Option<Self>>(text, options);
        front.map(Option::unwrap_or_default).map_err(|error| error_chain(&error))
    }
}

/// `front` with its `name` and `description` taken as they are written. People and models write
/// prose there, whose quotes and colons are not meant as YAML's.
fn with_quoted_prose(front: &str) -> String {
    let mut quoted = String::new();
    let mut lines = front.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((key @ ("name" | "description"), start)) = line.split_once(':') else {
            quoted.extend([line, "\n"]);
            continue;
        };
        let mut prose = start.trim().to_owned();
        while let Some(more) = lines.next_if(|next| next.starts_with([' ', '\t'])) {
            prose.extend([" ", more.trim()]);
        }
        let unquoted = prose.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
        quoted += &format!("{key}: '{}'\n", unquoted.unwrap_or(&prose).replace('\'', "''"));
    }
    quoted
}

impl MemoryEntry {
    /// Reads a file's `text`. One with no front matter is a plain note.
    pub(crate) fn parse(slug: &str, text: &str) -> Result<Self, String> {
        let (front, body) =
            split_front_matter(text).ok_or("its front matter has no closing `---`")?;
        let front = FrontMatter::parse(front)
            .or_else(|error| FrontMatter::parse(&with_quoted_prose(front)).or(Err(error)))?;
        let metadata = front.metadata.unwrap_or_default();
        let kind = metadata.kind.and_then(|kind| kind.trim().parse().ok());
        let entry = Self {
            slug: slug.to_owned(),
            kind: kind.unwrap_or(EntryKind::Project),
            is_ratified: front
                .status
                .iter()
                .chain(&metadata.status)
                .all(|status| means_ratified(status)),
            description: one_line(front.description.as_deref().unwrap_or(body)),
            body: body.trim().to_owned(),
            fingerprint: metadata.fingerprint,
            sighting: Sighting {
                file: metadata.file,
                scope: metadata.scope,
                context: metadata.context,
                copies: metadata.copies,
                advisories: metadata.advisories,
                rule: metadata.rule.map(RuleId::new),
                title: metadata.title,
                place: metadata.place,
            },
            signature: Signature { author: metadata.author, date: metadata.date },
            expires: metadata.expires,
        };
        if entry.fingerprint.is_some() && entry.description.is_empty() && entry.body.is_empty() {
            return Err("a dismissal needs a reason".to_owned());
        }
        Ok(entry)
    }

    /// The text of its file.
    pub(crate) fn text(&self) -> Result<String, ProjectError> {
        let Sighting { file, scope, context, copies, advisories, rule, title, place } =
            self.sighting.clone();
        let Signature { author, date } = self.signature.clone();
        let front = FrontMatter {
            name: Some(self.slug.clone()),
            description: Some(self.description.clone()),
            metadata: Some(Metadata {
                kind: Some(self.kind.to_string()),
                fingerprint: self.fingerprint,
                rule: rule.map(|rule| rule.to_string()),
                title: title.as_deref().map(one_line),
                place,
                author: author.as_deref().map(one_line),
                date,
                file,
                scope,
                context,
                copies,
                advisories,
                expires: self.expires,
                status: None,
            }),
            status: Some(if self.is_ratified { "ratified" } else { "proposed" }.to_owned()),
        };
        Ok(format!("---\n{}---\n\n{}\n", yaml(&front)?, self.body))
    }

    /// Its line in `MEMORY.md`.
    pub(crate) fn index_line(&self) -> String {
        let Self { slug, kind, description, .. } = self;
        let status = if self.is_ratified { "" } else { ", proposed" };
        format!("- [{slug}]({slug}.md) ({kind}{status}) — {description}")
    }

    /// Whether it is ratified and has not expired.
    pub(crate) fn is_active_on(&self, day: Date) -> bool {
        self.is_ratified && self.expires.is_none_or(|last| day <= last)
    }

    /// The dismissal that it records, if it is ratified feedback on one finding.
    pub(crate) fn dismissal(&self) -> Option<Dismissal> {
        if !self.is_ratified || self.kind != EntryKind::Feedback {
            return None;
        }
        let reason = if self.body.is_empty() { &self.description } else { &self.body };
        Some(Dismissal {
            fingerprint: self.fingerprint?,
            sighting: self.sighting.clone(),
            reason: reason.clone(),
            expires: self.expires,
            signature: self.signature.clone(),
        })
    }

    /// Whether it has every word of `query`, which is in lower case.
    pub(crate) fn matches(&self, query: &str) -> bool {
        let text = format!("{} {} {}", self.slug, self.description, self.body).to_lowercase();
        query.split_whitespace().all(|word| match word.strip_prefix("type:") {
            Some(kind) => kind.parse() == Ok(self.kind),
            None => text.contains(word),
        })
    }
}

fn means_ratified(status: &str) -> bool {
    matches!(&*status.trim().to_lowercase(), "ratified" | "accepted" | "approved" | "active")
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The front matter and the body; `None` if the front matter never ends.
fn split_front_matter(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| is_fence(line)) else { return Some(("", text)) };
    let mut end = opening.len();
    for line in lines {
        if is_fence(line) {
            // The opening fence is kept, so that an error's line is the file's.
            return Some((&text[..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

/// `text` as a description: short, and on one line so that it cannot add a line to the index.
pub(crate) fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(MAX_DESCRIPTION).collect();
    printable(&truncated(&words.join(" "), MAX_DESCRIPTION))
}

/// `value` as a YAML document.
pub(crate) fn yaml(value: &impl Serialize) -> Result<String, ProjectError> {
    serde_saphyr::to_string(value).map_err(|_| ProjectError::Refused("it cannot be put in YAML"))
}
