//! A branch's change, masked for the model that reviews it.

use smith_finding::{Location, Region, RepoPath};
use smith_flows::CodeMap;
use smith_proto::{self as proto, ChangedFile, to_wire};
use smith_source::Tree;

use super::diff::Diff;
use super::edits::{EditedFile, Edits};
use super::guards::LostGuard;
use super::lines::ChangedLines;
use crate::masking::{Masker, mask_notes};

/// How many sentences are given on one file's functions, and on the guards that are gone.
const MAX_SENTENCES: usize = 30;

impl Edits {
    /// `map` is that of `head`. With it, each change is shown inside its function.
    pub(crate) fn describe(
        &self,
        masker: &Masker<'_>,
        head: &Tree,
        map: Option<&CodeMap>,
    ) -> proto::Change {
        let lost_guards = self.lost_guards.iter().take(MAX_SENTENCES);
        proto::Change {
            files: self.files.iter().map(|file| describe_file(file, masker, head, map)).collect(),
            passed_over: self.passed_over as u32,
            lost_guards: lost_guards.map(|lost| describe_guard(lost, masker)).collect(),
        }
    }
}

fn describe_guard(
    LostGuard { path, entry, guard_before }: &LostGuard,
    masker: &Masker<'_>,
) -> String {
    let guard = entry.guard.as_deref().unwrap_or("none");
    let route = format!("{} ({path}:{})", entry.name, entry.line);
    masker.quoting(path, &format!("{route} had the guard {guard_before}, and now has {guard}."))
}

fn describe_file(
    file: &EditedFile,
    masker: &Masker<'_>,
    head: &Tree,
    map: Option<&CodeMap>,
) -> ChangedFile {
    let EditedFile { path, base_path, before, now, affects } = file;
    let is_removed = !head.contains(path);
    let remark = match base_path {
        None => "new".to_owned(),
        Some(_) if is_removed => "removed".to_owned(),
        Some(former) if former != path => format!("renamed from {}", masker.path(former)),
        Some(_) => String::new(),
    };

    // Masking keeps the lines, so the differences of the real texts apply to the masked ones.
    let changes = ChangedLines::between(before, now);
    let masked_before = masker.source(path, before);
    let masked_now = masker.source(path, now);
    let Diff { mut text, is_cut, shown } =
        Diff::new(&changes, &masked_before, &masked_now, |line| function_at(map?, path, line));
    let masks =
        mask_notes(now, &masked_now, |line| shown.iter().any(|region| region.has_line(line)));
    if !masks.is_empty() {
        text += &format!("[masked on {}]\n", masks.join("; "));
    }

    let shown_path = masker.path(path);
    let shown =
        shown.into_iter().map(|region| Location { path: shown_path.clone(), region: Some(region) });
    let affects = affects.iter().take(MAX_SENTENCES);
    ChangedFile {
        path: shown_path.to_string(),
        remark,
        diff: text,
        is_cut: is_cut && !is_removed,
        shown: to_wire(shown),
        affects: affects.map(|sentence| masker.quoting(path, sentence)).collect(),
    }
}

fn function_at(map: &CodeMap, path: &RepoPath, line: u32) -> Option<Region> {
    let lines = map.enclosing_definition(path, line)?.lines;
    Some(Region::lines(*lines.start(), *lines.end()))
}
