//! Helm templates. They are never rendered: only what they say literally is read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smith_finding::{Gap, RepoPath, counted};

use crate::node::UNKNOWN_PART;
use crate::place::File;
use crate::reader::{ParseError, ReadContext};
use crate::{containers, yaml};

/// How many of a chart's templates its gap names.
const MAX_NAMED: usize = 5;

/// The `templates` folder that holds `path`.
fn templates_folder(path: &RepoPath) -> Option<&str> {
    let start = format!("/{path}").rfind("/templates/")?;
    Some(&path.as_str()[..start + "templates".len()])
}

pub(crate) fn is_template(reader: &ReadContext<'_>, file: &File) -> bool {
    let Some(folder) = templates_folder(&file.path).filter(|_| file.text.contains("{{")) else {
        return false;
    };
    let chart = format!("{}Chart.yaml", folder.trim_end_matches("templates"));
    !reader.files.under(&chart).is_empty() || file.text.contains(".Values.")
}

pub(crate) fn read(reader: &ReadContext<'_>, file: &Arc<File>) {
    match yaml::parse_text(&without_actions(&file.text), &|range| file.place(range)) {
        Ok(documents) => {
            documents.iter().for_each(|document| containers::read_manifest(reader, document));
            reader.results.borrow_mut().templates.push(file.path.clone());
        }
        Err(ParseError::Syntax(_)) => {
            let reason = "a Helm template that cannot be read until it is rendered: scan the \
                          output of `helm template`";
            reader.results.borrow_mut().gaps.push(Gap::new(&file.path, reason));
        }
        Err(error) => _ = reader.parsed::<()>(file, Err(error)),
    }
}

/// `text` with each `{{ action }}` blanked, and every byte at the offset that it had. An action that
/// gives a value or a part of one leaves the mark for an unknown part.
fn without_actions(text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    let mut rest = text;
    let mut has_text_on_line = false;
    while let Some(start) = rest.find("{{")
        && let Some(length) = rest[start..].find("}}")
    {
        let (before, action) = (&rest[..start], &rest[start..start + length + 2]);
        // An action alone on its line gives whole keys or blocks, not a value.
        match before.rsplit_once('\n') {
            Some((_, line_start)) => has_text_on_line = !line_start.trim().is_empty(),
            None => has_text_on_line |= !before.trim().is_empty(),
        }
        let first_word = action.trim_start_matches(['{', '-', ' ']).split([' ', '}']).next();
        let is_control =
            matches!(first_word, Some("if" | "else" | "end" | "range" | "with" | "/*"));
        let gives_value = has_text_on_line && !is_control && !action.contains("indent");
        let mark = if gives_value { UNKNOWN_PART } else { "" };
        blanked += before;
        blanked += mark;
        blanked += &" ".repeat(action.len() - mark.len());
        rest = &rest[start + action.len()..];
    }
    blanked + rest
}

/// One gap for each chart. No edit could close such a gap, so it does not fail a gate.
pub(crate) fn gaps(templates: &BTreeSet<RepoPath>) -> Vec<Gap> {
    let mut charts: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in templates {
        charts.entry(templates_folder(path).unwrap_or_default()).or_default().push(path.as_str());
    }
    let mut gaps = Vec::new();
    for (folder, paths) in charts {
        let more = if paths.len() > MAX_NAMED { ", …" } else { "" };
        let reason = format!(
            "only the literal text of {} was read ({}{more}): scan the output of `helm template` \
             for the rest",
            counted(paths.len(), "Helm template"),
            paths[..paths.len().min(MAX_NAMED)].join(", "),
        );
        gaps.push(Gap::new(folder, reason));
    }
    gaps
}
