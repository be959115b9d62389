//! The review of a branch's change, and not of the whole repository.

use std::fmt::Write;

use smith_agent::quoted;
use smith_finding::{Coverage, Gap, Location, counted, printable};
use smith_model::BYTES_PER_TOKEN;
use smith_proto::{Change, ChangedFile, CodeMap, from_wire};

use crate::area::Area;
use crate::outcome::Outcome;
use crate::partition::{Limit, runs};
use crate::{account, brief};

/// A change of up to this many files, in a quarter of the window, is one conversation.
const PART_FILES: usize = 60;

/// Changed files that are reviewed together.
pub(crate) struct Part<'a> {
    pub(crate) name: String,
    pub(crate) files: &'a [ChangedFile],
}

/// Divides `change` for a model whose input window is `window` tokens.
pub(crate) fn parts(change: &Change, window: u32) -> Vec<Part<'_>> {
    let sizes: Vec<_> =
        change.files.iter().map(|file| (&*file.path, file.diff.len() as u64)).collect();
    let limit = Limit { items: PART_FILES, bytes: u64::from(window) * BYTES_PER_TOKEN as u64 / 4 };
    let mut parts = Vec::new();
    for run in runs(&sizes, limit) {
        let name = if run.len() == change.files.len() {
            "the change".to_owned()
        } else {
            format!("the change from {}", printable(&change.files[run.start].path))
        };
        parts.push(Part { name, files: &change.files[run] });
    }
    parts
}

impl Part<'_> {
    /// What its reviewer is given: the map of its files, their diffs, and the guards that are gone.
    pub(crate) fn described(&self, change: &Change, map: &CodeMap, window: u32) -> String {
        let mut area = Area { name: self.name.clone(), files: Vec::new() };
        for file in self.files {
            // Configuration and removed files are not in the map.
            if let Ok(index) = map.files.binary_search_by(|mapped| mapped.path.cmp(&file.path)) {
                area.files.push(&map.files[index]);
            }
        }
        let diffs: String = self.files.iter().map(described).collect();
        let lost_guards: Vec<_> = change.lost_guards.iter().map(|line| printable(line)).collect();
        brief::area_map(&area, window)
            + &quoted("change", &diffs)
            + &quoted("guards_removed", &lost_guards.join("\n"))
    }

    /// The lines that its diffs hold.
    pub(crate) fn shown(&self) -> Vec<Location> {
        let shown = self.files.iter().flat_map(|file| file.shown.iter().cloned());
        from_wire(shown).unwrap_or_default()
    }
}

fn described(file: &ChangedFile) -> String {
    let mut text = format!("File {}", printable(&file.path));
    if !file.remark.is_empty() {
        let _ = write!(text, " ({})", printable(&file.remark));
    }
    let _ = write!(text, "\n{}", file.diff);
    if file.is_cut {
        text += "[This diff leaves some of the change out. Read the rest of the file.]\n";
    }
    for sentence in &file.affects {
        let _ = writeln!(text, "{}", printable(sentence));
    }
    text + "\n"
}

/// What was reviewed of `change`, and what was not.
pub(crate) fn coverage(change: &Change, outcome: &Outcome) -> Coverage {
    let mut passed_over = String::new();
    if change.passed_over > 0 {
        let files = counted(change.passed_over as usize, "changed file");
        passed_over = format!("; passed over {files} with no change to the product's code");
    }
    if change.files.is_empty() {
        return Coverage::skipped(format!(
            "the review is of the change, which touches no code or configuration, so no model was \
             called{passed_over}"
        ));
    }
    let note = format!(
        "reviewed the change since the merge base, in {}, and not the whole repository{passed_over}",
        counted(change.files.len(), "file"),
    );
    let unread =
        change.files.iter().filter(|file| file.is_cut && !outcome.read.contains(&file.path));
    let gaps =
        unread.map(|file| Gap::new(&file.path, "its diff is too long, and the rest was not read"));
    account::with_faults(note, gaps.collect(), outcome)
}
