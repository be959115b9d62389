//! The text that git keeps outside files: messages, authors, tags, notes and names.

use gix::bstr::ByteSlice;
use gix::objs::Kind;
use smith_finding::RepoPath;

use super::versions::{Provenance, Relation};
use crate::annotations::Annotations;
use crate::objects::{Objects, Unreadable};

/// The headers of a commit or a tag that hold only ids and signatures.
const MACHINE_HEADERS: [&str; 4] = ["tree ", "parent ", "object ", "gpgsig"];

/// One text, and where it was seen.
pub(super) struct MetadataText {
    pub(super) kind: MetadataKind,
    pub(super) provenance: Provenance,
}

pub(super) enum MetadataKind {
    /// The message and the people of the provenance's object.
    Commit,
    Tag,
    /// All of the provenance's object.
    Note,
    TaggedFile,
    /// A name on each line.
    FileNames(String),
    ReferenceNames(String),
}

impl MetadataText {
    /// The path of its findings. Git tracks no file under `.git`, and a path with no id in it
    /// survives a rebase.
    pub(super) fn path(&self) -> RepoPath {
        let name = match self.kind {
            MetadataKind::Commit => "commit-message",
            MetadataKind::Tag => "tag-message",
            MetadataKind::Note => "note",
            MetadataKind::TaggedFile => "tagged-file",
            MetadataKind::FileNames(_) => "file-names",
            MetadataKind::ReferenceNames(_) => "reference-names",
        };
        RepoPath::new(&format!(".git/{name}.txt")).expect("these names are paths")
    }

    pub(super) fn text(&self, objects: &Objects<'_>) -> Result<String, Unreadable> {
        let id = self.provenance.commit;
        Ok(match &self.kind {
            MetadataKind::Commit => message_first(&objects.read(id, Kind::Commit)?.to_str_lossy()),
            MetadataKind::Tag => message_first(&objects.read(id, Kind::Tag)?.to_str_lossy()),
            MetadataKind::Note | MetadataKind::TaggedFile => {
                let bytes = objects.read(id, Kind::Blob)?;
                smith_source::decode(&bytes).unwrap_or_default().into_owned()
            }
            MetadataKind::FileNames(names) | MetadataKind::ReferenceNames(names) => names.clone(),
        })
    }
}

/// The texts of tags and notes.
pub(super) fn of_annotations(annotations: &Annotations) -> Vec<MetadataText> {
    let tags = annotations.tags.iter().map(|&id| (MetadataKind::Tag, id));
    let files = annotations.tagged_files.iter().map(|&id| (MetadataKind::TaggedFile, id));
    let notes = annotations.notes.iter().map(|&id| (MetadataKind::Note, id));
    let mut texts = Vec::new();
    for (kind, id) in tags.chain(files).chain(notes) {
        texts
            .push(MetadataText { kind, provenance: Provenance::outside(id, Relation::Annotation) });
    }
    texts
}

/// A commit's or a tag's message, so that lines count from its subject, and then its headers.
fn message_first(object: &str) -> String {
    let (headers, message) = object.split_once("\n\n").unwrap_or((object, ""));
    let mut text = message.to_owned();
    let mut is_wanted = true;
    for line in headers.lines() {
        // A line that starts with a space continues the header above it.
        if !line.starts_with(' ') {
            is_wanted = !MACHINE_HEADERS.iter().any(|header| line.starts_with(header));
        }
        if is_wanted {
            text.extend(["\n", line]);
        }
    }
    text
}
