//! The prompts that open a conversation or a pass.
//!
//! They decide what the request cache can answer. So they hold no run id, clock or outside path, and
//! an area's holds nothing about any other area.

use std::collections::BTreeSet;
use std::fmt::Write;

use smith_agent::quoted;
use smith_finding::{counted, printable, truncated};
use smith_proto::{CodeMap, EntryPoint, MappedFile};

use crate::area::{Area, Plan};

const DEFINITIONS_SHOWN: usize = 15;
const ENTRY_POINTS_SHOWN: usize = 60;
const PATHS_SHOWN: usize = 150;
/// Documents and data, which need no review.
const INERT_ENDINGS: &[&str] = &[".md", ".rst", ".po", ".css", ".scss", ".svg", ".csv", ".lock"];

const ANSWER: &str = "Then answer with the JSON array of your findings.";

/// An area's files, with their definitions, imports and entry points if they fit in `window`.
pub(crate) fn area_map(area: &Area<'_>, window: u32) -> String {
    let paths: BTreeSet<_> = area.files.iter().map(|file| file.path.as_str()).collect();
    let detailed: String = area.files.iter().map(|file| outline(file, &paths)).collect();
    // About an eighth of the window.
    if detailed.len() <= window as usize / 2 {
        return quoted("code_map", &detailed);
    }
    quoted("code_map", &listed(paths))
}

fn outline(file: &MappedFile, area: &BTreeSet<&str>) -> String {
    let mut lines: Vec<_> =
        file.entry_points.iter().take(ENTRY_POINTS_SHOWN).map(entry_point).collect();
    let definitions = file.definitions.iter().take(DEFINITIONS_SHOWN);
    let imports = file.imports.iter().filter(|path| area.contains(path.as_str()));
    lines.extend(clause("defines", definitions));
    lines.extend(clause("imports", imports));
    let mut text = printable(&file.path) + "\n";
    for line in lines {
        let _ = writeln!(text, "  {}", printable(&truncated(&line, 400)));
    }
    text
}

/// Such as `defines a, b`; `None` if there are no `names`.
fn clause<'a>(verb: &str, names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: Vec<_> = names.map(String::as_str).collect();
    (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
}

/// Every entry point of a divided repository with its guard, as far as they fit in `window`.
pub(crate) fn surface(plan: &Plan<'_>, window: u32) -> String {
    let entries = plan.files().flat_map(|file| {
        file.entry_points.iter().map(|entry| format!("{}: {}", file.path, entry_point(entry)))
    });
    let lines: Vec<_> = entries.map(|line| printable(&truncated(&line, 400))).collect();
    quoted("entry_points", &truncated(&lines.join("\n"), window as usize))
}

fn entry_point(entry: &EntryPoint) -> String {
    let guard = if entry.guard.is_empty() { "none seen" } else { &entry.guard };
    let EntryPoint { kind, name, handler, line, .. } = entry;
    format!("{kind} {name} -> {handler}, line {line}; guard: {guard}")
}

/// The folders that hold a divided repository's source, two levels deep.
pub(crate) fn folder_map(plan: &Plan<'_>) -> String {
    let folders = plan.files().filter_map(|file| {
        let (end, _) = file.path.match_indices('/').take(2).last()?;
        Some(&file.path[..=end])
    });
    quoted("source_folders", &listed(folders.collect::<BTreeSet<_>>()))
}

/// Configuration, templates and the like, those nearest the root first.
pub(crate) fn other_files(map: &CodeMap) -> String {
    let mut paths: Vec<_> = map.other_files.iter().map(String::as_str).collect();
    paths.retain(|path| {
        let is_inert = INERT_ENDINGS.iter().any(|ending| path.ends_with(ending));
        !is_inert && !path.starts_with(".agentsmith/")
    });
    paths.sort_by_key(|path| (path.matches('/').count(), *path));
    quoted("other_files", &listed(paths))
}

/// The files that a plan sets aside.
pub(crate) fn set_aside(plan: &Plan<'_>) -> String {
    quoted("tests_and_vendored_files", &listed(plan.set_aside.iter().map(|file| &*file.path)))
}

fn listed<'a>(paths: impl IntoIterator<Item = &'a str>) -> String {
    let mut paths = paths.into_iter();
    let mut lines: Vec<_> = paths.by_ref().take(PATHS_SHOWN).map(printable).collect();
    lines.extend(paths.next().map(|_| "and more".to_owned()));
    lines.join("\n")
}

pub(crate) fn whole_repository() -> String {
    format!(
        "Review this repository for security problems. Take inventory of its surface, and read its \
         source and the configuration that matters with your tools. {ANSWER}"
    )
}

pub(crate) fn one_area() -> String {
    format!(
        "Review one area of a large repository for security problems: the files in the code map \
         above. Read every one of them. Others are reviewing the rest, so open another file only \
         to follow a value or a guard that crosses this area. {ANSWER}"
    )
}

pub(crate) fn change() -> String {
    format!(
        "Review the change above for the security problems that it causes. Lines that start with + \
         were added and those with - were removed; you need not read the lines shown again. Ask what \
         it newly exposes and which defence it weakens, and read what it affects where the diff does \
         not tell you. Cite each problem where its fix belongs, even in a file that did not change. \
         Give each finding \"caused_by_change\": true, or false for a serious older flaw that you \
         happened to see; do not look for those. {ANSWER}"
    )
}

pub(crate) fn between_areas() -> String {
    format!(
        "Sub-agents have reviewed this repository's source, area by area. Review for security \
         problems what no area holds: configuration, deployment and CI files, templates, and how \
         authentication and other shared defences are wired together. {ANSWER}"
    )
}

pub(crate) fn delegated(task: &str) -> String {
    let task = quoted("task", task);
    format!("{task}The lead reviewer has given you this part of a security review. Do it. {ANSWER}")
}

pub(crate) fn redrive<'a>(files_read: usize, unread: impl IntoIterator<Item = &'a str>) -> String {
    format!(
        "{}You have read {}, which is too shallow for a review. Inventory the full surface that you \
         were given and review every area of it, reading the source with read_file. {ANSWER}",
        quoted("unread_files", &listed(unread)),
        counted(files_read, "source file"),
    )
}
