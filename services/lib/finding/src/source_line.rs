//! An excerpt as the lines that a reader is shown.

use crate::{Excerpt, Finding, FlowStep, Location, printable};

/// One printable line of an excerpt, split around its marked span.
pub struct SourceLine {
    /// Its number in the file.
    pub number: u32,
    /// Whether it is one of the cited lines, and not only near them.
    pub cited: bool,
    /// The text before the span.
    pub before: String,
    /// The span. It is empty on every line but the first cited one.
    pub marked: String,
    /// The text after the span.
    pub after: String,
}

impl Finding {
    /// The lines of its excerpt, with tabs widened and their shared indentation removed.
    pub fn source_lines(&self) -> Vec<SourceLine> {
        match &self.excerpt {
            Some(excerpt) => source_lines(excerpt, self.location.as_ref()),
            None => Vec::new(),
        }
    }
}

impl FlowStep {
    /// The same as [`Finding::source_lines`], for this step's code.
    pub fn source_lines(&self) -> Vec<SourceLine> {
        match &self.excerpt {
            Some(excerpt) => source_lines(excerpt, Some(&self.location)),
            None => Vec::new(),
        }
    }
}

fn source_lines(excerpt: &Excerpt, cited: Option<&Location>) -> Vec<SourceLine> {
    let region = cited.and_then(|location| location.region.as_ref());
    let indent = shared_indent(&excerpt.lines);
    let mut shown = Vec::new();
    for (number, line) in (excerpt.first_line..=u32::MAX).zip(&excerpt.lines) {
        let is_marked = region.is_some_and(|region| region.start_line == number);
        let mark = excerpt.mark.clone().filter(|_| is_marked).unwrap_or_default();
        let start = (mark.start as usize).max(indent);
        let end = (mark.end as usize).max(start);
        shown.push(SourceLine {
            number,
            cited: region.is_some_and(|region| region.has_line(number)),
            before: characters(line, indent, start),
            marked: characters(line, start, end),
            after: characters(line, end, usize::MAX),
        });
    }
    shown
}

fn shared_indent(lines: &[String]) -> usize {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let indents = written.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    indents.min().unwrap_or(0)
}

/// The characters of `line` from `start` up to `end`, made printable.
fn characters(line: &str, start: usize, end: usize) -> String {
    let text: String = line.trim_end().chars().take(end).skip(start).collect();
    printable(&text.replace('\t', "    "))
}
