//! Adding to the project's memory: a model's proposals and a person's dismissals.

use std::io::ErrorKind;

use crate::entry::{MemoryEntry, one_line};
use crate::files::MAX_NOTE_BYTES;
use crate::memory::{INDEX_HEADING, MAX_INDEX_FILE_BYTES, entry_path, index_path};
use crate::records::PREFIX;
use crate::{Dismissal, EntryKind, ProjectError, ProjectFiles, Sighting, Signature};

const MAX_BODY_BYTES: usize = 16 * 1024;
const MAX_SLUG_LENGTH: usize = 60;

/// How many entries may share a name before a further one is refused.
const MAX_SAME_NAME: u32 = 20;

/// An entry that a model suggests. It has no effect until a person ratifies it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// What it is about.
    pub kind: EntryKind,
    /// A few words, which name its file.
    pub name: String,
    /// One line for the index.
    pub description: String,
    /// The entry, in Markdown.
    pub body: String,
}

impl ProjectFiles {
    /// Writes `proposal` as a new entry, beside any of the same name, and returns its path.
    pub fn remember(&self, proposal: &Proposal) -> Result<String, ProjectError> {
        let name = slug(&proposal.name)?;
        let mut entry = MemoryEntry {
            slug: name.clone(),
            kind: proposal.kind,
            is_ratified: false,
            description: one_line(&proposal.description),
            body: body(&proposal.body)?,
            fingerprint: None,
            sighting: Sighting::default(),
            expires: None,
            signature: Signature::default(),
        };
        for next in 2..=MAX_SAME_NAME + 1 {
            let (path, text) = (entry_path(&entry.slug), entry.text()?);
            if self.create(&path, &text)? {
                self.list_in_index(&entry)?;
                return Ok(path);
            }
            // A rescan proposes the same again, perhaps after it was ratified.
            let existing = self.try_read(&path, MAX_NOTE_BYTES).ok();
            let existing = existing.and_then(|text| MemoryEntry::parse(&entry.slug, &text).ok());
            if existing
                .is_some_and(|existing| MemoryEntry { is_ratified: false, ..existing } == entry)
            {
                return Ok(path);
            }
            entry.slug = format!("{name}-{next}");
        }
        Err(ProjectError::Refused("too many entries have that name"))
    }

    /// Records `dismissal` as ratified feedback, over any earlier one, and returns its path.
    ///
    /// It gets no line in the index, where two branches' dismissals would conflict.
    pub fn dismiss(&self, dismissal: &Dismissal) -> Result<String, ProjectError> {
        if dismissal.reason.trim().is_empty() {
            return Err(ProjectError::Refused("a dismissal needs a reason"));
        }
        let entry = MemoryEntry {
            slug: format!("{PREFIX}{}", dismissal.fingerprint),
            kind: EntryKind::Feedback,
            is_ratified: true,
            description: one_line(&dismissal.reason),
            body: body(&dismissal.reason)?,
            fingerprint: Some(dismissal.fingerprint),
            sighting: dismissal.sighting.clone(),
            expires: dismissal.expires,
            signature: dismissal.signature.clone(),
        };
        let path = entry_path(&entry.slug);
        self.replace(&path, &entry.text()?)?;
        Ok(path)
    }

    /// Two writers at once may lose a line. That is harmless: an entry counts without one.
    fn list_in_index(&self, entry: &MemoryEntry) -> Result<(), ProjectError> {
        let path = index_path();
        let written = match self.try_read(&path, MAX_INDEX_FILE_BYTES) {
            Ok(text) => text,
            Err(error) if error.kind() == ErrorKind::NotFound => INDEX_HEADING.to_owned(),
            Err(source) => return Err(ProjectError::Read { path, source }),
        };
        let kept: Vec<_> = written.trim_end().lines().collect();
        let blank_line =
            if kept.last().is_some_and(|line| line.starts_with('#')) { "\n" } else { "" };
        self.replace(&path, &format!("{}\n{blank_line}{}\n", kept.join("\n"), entry.index_line()))
    }
}

fn slug(name: &str) -> Result<String, ProjectError> {
    let words = name.split(|character: char| !character.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(MAX_SLUG_LENGTH);
    slug.make_ascii_lowercase();
    match slug.as_str() {
        "" => Err(ProjectError::Refused("an entry's name needs letters or digits")),
        // Where file names ignore case, this one is the index.
        "memory" => Ok("memory-note".to_owned()),
        _ => Ok(slug),
    }
}

fn body(text: &str) -> Result<String, ProjectError> {
    if text.len() > MAX_BODY_BYTES {
        return Err(ProjectError::Refused("an entry may be at most 16 KiB"));
    }
    let printable = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
    Ok(printable.trim().to_owned())
}
