//! Reading the project's memory. Only what a person has ratified counts.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use smith_finding::{Gap, RepoPath};

use crate::entry::MemoryEntry;
use crate::files::MAX_NOTE_BYTES;
use crate::{Dismissal, Document, Documents, FOLDER, ProjectFiles};

pub(crate) const INDEX_HEADING: &str = "# Memory index";

/// Room for tens of thousands of lines.
pub(crate) const MAX_INDEX_FILE_BYTES: u64 = 16 * MAX_NOTE_BYTES;

/// The most text that the index, or one recall, adds to a prompt.
const MAX_SHOWN_BYTES: usize = 64 * 1024;

/// The project's ratified memory, as it stands on one day.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// The lines of the index whose entries are active; empty if there are none.
    pub index: String,
    /// Every ratified dismissal, expired ones included.
    pub dismissals: Vec<Dismissal>,
    /// The entries that could not be read, and so have no effect.
    pub gaps: Vec<Gap>,
    active: Vec<MemoryEntry>,
}

impl ProjectFiles {
    /// Reads the memory as it stands `today`.
    pub fn memory(&self, today: Date) -> Memory {
        let mut memory = Memory::default();
        let mut inactive = BTreeSet::new();
        let slugs = self.slugs(&mut memory.gaps);
        for slug in slugs.iter().map(String::as_str) {
            let entry = self.entry(slug, &mut memory.gaps);
            memory.dismissals.extend(entry.as_ref().and_then(MemoryEntry::dismissal));
            match entry.filter(|entry| entry.is_active_on(today)) {
                Some(entry) => memory.active.push(entry),
                None => drop(inactive.insert(slug)),
            }
        }
        let written = self.read(&index_path(), MAX_INDEX_FILE_BYTES, &mut memory.gaps);
        memory.index = ratified_index(&written.unwrap_or_default(), &memory.active, &inactive);
        memory
    }

    /// The names of the entries' files, without `.md`.
    pub(crate) fn slugs(&self, gaps: &mut Vec<Gap>) -> Vec<String> {
        let names = self.list(&format!("{FOLDER}/memory"), gaps);
        let slugs = names.iter().filter_map(|name| name.strip_suffix(".md"));
        slugs.filter(|slug| !slug.eq_ignore_ascii_case("memory")).map(str::to_owned).collect()
    }

    pub(crate) fn entry(&self, slug: &str, gaps: &mut Vec<Gap>) -> Option<MemoryEntry> {
        let path = entry_path(slug);
        let text = self.read(&path, MAX_NOTE_BYTES, gaps)?;
        MemoryEntry::parse(slug, &text).map_err(|reason| gaps.push(Gap::new(path, reason))).ok()
    }
}

impl Memory {
    /// The entries that hold every word of `query`, in any case. `type:feedback` narrows by type.
    pub fn recall(&self, query: &str) -> Documents {
        let query = query.to_lowercase();
        let mut documents = Documents::default();
        let mut room = MAX_SHOWN_BYTES;
        for entry in self.active.iter().filter(|entry| entry.matches(&query)) {
            let path = entry_path(&entry.slug);
            let text = format!("({}) {}\n\n{}", entry.kind, entry.description, entry.body);
            match (room.checked_sub(text.len()), RepoPath::new(&path)) {
                (Some(left), Ok(path)) => {
                    room = left;
                    documents.found.push(Document { path, text });
                }
                _ => documents.gaps.push(Gap::new(path, "the answer would pass 64 KiB")),
            }
        }
        documents
    }
}

/// The `written` index without the lines of `inactive` entries, and with a line for each active one.
///
/// An entry's own file decides: people ratify it there and forget the index, and merges lose lines.
fn ratified_index(written: &str, active: &[MemoryEntry], inactive: &BTreeSet<&str>) -> String {
    let mut unlisted: BTreeMap<_, _> = active.iter().map(|entry| (&*entry.slug, entry)).collect();
    let mut lines = Vec::new();
    for line in written.lines().map(str::trim_end) {
        let is_inactive = linked_slug(line).is_some_and(|slug| inactive.contains(slug));
        if line.is_empty() || line == INDEX_HEADING || is_inactive || is_marked_proposed(line) {
            continue;
        }
        if let Some(slug) = linked_slug(line) {
            unlisted.remove(slug);
        }
        lines.push(line.to_owned());
    }
    lines.extend(unlisted.values().map(|entry| entry.index_line()));
    if lines.is_empty() {
        return String::new();
    }
    let mut index = format!("{INDEX_HEADING}\n");
    for (shown, line) in lines.iter().enumerate() {
        if index.len() + line.len() > MAX_SHOWN_BYTES {
            return format!("{index}\n({} more; use recall)", lines.len() - shown);
        }
        index.extend(["\n", line]);
    }
    index
}

/// The entry that an index line links to.
pub(crate) fn linked_slug(line: &str) -> Option<&str> {
    let (target, _) = line.split_once("](")?.1.split_once(')')?;
    target.trim_start_matches("./").strip_suffix(".md")
}

fn is_marked_proposed(line: &str) -> bool {
    labels(line).is_some_and(|labels| labels.to_lowercase().contains("proposed"))
}

/// What is in the brackets after an index line's link, as in `(feedback, proposed)`.
fn labels(line: &str) -> Option<&str> {
    let (_, after_link) = line.split_once(".md)")?;
    let (labels, _) = after_link.trim_start().strip_prefix('(')?.split_once(')')?;
    Some(labels)
}

pub(crate) fn entry_path(slug: &str) -> String {
    format!("{FOLDER}/memory/{slug}.md")
}

pub(crate) fn index_path() -> String {
    entry_path("MEMORY")
}
