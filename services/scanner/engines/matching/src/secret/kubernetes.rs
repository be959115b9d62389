//! The values of a Kubernetes Secret, in YAML or in indented JSON.
//!
//! The manifest is read by indentation, since a chart's templates are not YAML until rendered.

use std::ops::Range;

use super::literal::scalar;
use super::name::NameKind;
use super::reference::is_reference;
use super::words::{self, is_listed};
use super::{Candidate, Verdict, encoded, value};
use crate::lines::{lines_above, lines_below};

/// Entries that a Secret holds only to keep them beside the credential.
const COMPANIONS: &str = "user username login email host hostname server port database db name \
    namespace type provider region bucket endpoint url uri id crt cert ca pub";

/// Each Secret reads the lines that are nested in it, so nesting has to be bounded.
const MAX_DEPTH: usize = 40;

/// The values of the Secret whose `kind` is on `line`.
pub(super) fn values<'t>(text: &'t str, line: &Range<usize>) -> Vec<Candidate<'t>> {
    let level = depth(&text[line.clone()]);
    if level > MAX_DEPTH {
        return Vec::new();
    }
    let mut section = None;
    let mut entry_depth = None;
    let mut candidates = Vec::new();
    for line in manifest_lines(text, line, level) {
        if depth(line) == level {
            section = entry(line).map(|(key, _)| key);
            entry_depth = None;
        } else if matches!(section, Some("data" | "stringData")) {
            let is_entry = *entry_depth.get_or_insert(depth(line)) == depth(line);
            let (written, verdict) = match entry(line).filter(|_| is_entry) {
                Some((key, written)) => (written, judge(key, written, section == Some("data"))),
                // A line of a block is masked. The other rules decide whether it is reported.
                None => (line.trim(), Verdict::Unlikely),
            };
            candidates.push(Candidate::of_slice(text, written, verdict));
        }
    }
    candidates
}

/// The other lines of the manifest whose `kind` is on `line`. Its keys may come in any order.
fn manifest_lines<'t>(text: &'t str, line: &Range<usize>, level: usize) -> Vec<&'t str> {
    let mut lines = Vec::new();
    let mut earliest = &text[line.clone()];
    for above in lines_above(text, line).map(|line| &text[line]) {
        if opens_item(earliest, level) || !is_in_manifest(above, level) {
            break;
        }
        lines.push(above);
        earliest = above;
    }
    lines.reverse();
    let below = lines_below(text, line).map(|line| &text[line]);
    lines.extend(below.take_while(|line| is_in_manifest(line, level) && !opens_item(line, level)));
    lines.retain(|line| !is_filler(line));
    lines
}

fn is_in_manifest(line: &str, level: usize) -> bool {
    let is_another_kind = depth(line) == level && entry(line).is_some_and(|(key, _)| key == "kind");
    !line.starts_with("---") && !is_another_kind && (is_filler(line) || depth(line) >= level)
}

/// Whether `line` starts a manifest that is an item of a list.
fn opens_item(line: &str, level: usize) -> bool {
    depth(line) == level && line.trim_start().starts_with("- ")
}

fn judge(key: &str, written: &str, is_encoded: bool) -> Verdict {
    if is_reference(written) || written.starts_with(['|', '>']) {
        return Verdict::Harmless;
    }
    let is_companion = words::split(key).last().is_some_and(|word| is_listed(COMPANIONS, word));
    let decoded = if is_encoded { encoded::decode_text(written) } else { None };
    let plain = decoded.as_deref().unwrap_or(written).trim();
    // `db` may be the database's name, or short for its password.
    let is_password = is_listed("db database", key) && value::is_strong(plain);
    if is_companion && !is_password && NameKind::of(key).is_none() {
        return Verdict::Unlikely;
    }
    value::password(plain).masked()
}

/// The column of a line's key, which in a list's item comes after the dash.
fn depth(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t', '-']).len()
}

fn is_filler(line: &str) -> bool {
    let content = line.trim_start();
    content.is_empty() || content.starts_with('#') || content.starts_with("{{")
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line[depth(line)..].split_once(':')?;
    Some((key.trim_matches(['"', '\'', ' ']), scalar(rest).unwrap_or(rest)))
}
