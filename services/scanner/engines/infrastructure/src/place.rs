//! Positions in a file.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smith_finding::{FlowStep, Location, Region, RepoPath};

/// The text of one file.
pub(crate) struct File {
    pub(crate) path: RepoPath,
    pub(crate) text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl File {
    pub(crate) fn new(path: RepoPath, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, line_starts: OnceLock::new() })
    }

    pub(crate) fn place(self: &Arc<Self>, range: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.floor_char_boundary(range.end).max(start);
        Place { file: self.clone(), range: start..end }
    }

    pub(crate) fn whole(self: &Arc<Self>) -> Place {
        self.place(0..self.text.len())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|offset| offset + 1)).collect()
        })
    }

    /// The line that holds the byte at `offset`, counted from 0.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The line with this index, without the space around it.
    pub(crate) fn line(self: &Arc<Self>, index: usize) -> Place {
        let [start, end] = [index, index + 1]
            .map(|line| self.line_starts().get(line).copied().unwrap_or(self.text.len()));
        let line = &self.text[start..end];
        self.place(end - line.trim_start().len()..start + line.trim_end().len())
    }
}

/// Some bytes of a file.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) file: Arc<File>,
    pub(crate) range: Range<usize>,
}

impl Place {
    pub(crate) fn text(&self) -> &str {
        &self.file.text[self.range.clone()]
    }

    pub(crate) fn line(&self) -> usize {
        self.file.line_of(self.range.start)
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
            && self.range.start <= other.range.start
            && other.range.end <= self.range.end
    }

    /// From its start to the end of `last`, if that follows it.
    pub(crate) fn through(&self, last: &Self) -> Self {
        self.file.place(self.range.start..last.range.end.max(self.range.end))
    }

    /// Where `value[part]` is written, if this place spells `value`. Indentation and quotes shift
    /// the offsets, so the part is found by counting the copies of its first line.
    pub(crate) fn narrowed(&self, value: &str, part: Range<usize>) -> Self {
        let Some(wanted) = value[part.clone()].trim().lines().next() else { return self.clone() };
        let earlier_copies = value[..part.start].matches(wanted).count();
        match self.text().match_indices(wanted).nth(earlier_copies) {
            Some((offset, _)) => {
                let start = self.range.start + offset;
                self.file.place(start..start + wanted.len())
            }
            None => self.clone(),
        }
    }

    /// Its first line. A block's further lines would only lengthen the excerpt.
    pub(crate) fn location(&self) -> Location {
        let line = self.line();
        let before = &self.file.text[self.file.line_starts()[line]..self.range.start];
        let marked = self.text().lines().next().unwrap_or_default().trim_end();
        let start = before.chars().count() as u32 + 1;
        let columns = (!marked.is_empty()).then(|| start..start + marked.chars().count() as u32);
        let number = line as u32 + 1;
        let region = Region { start_line: number, end_line: number, columns };
        Location { path: self.file.path.clone(), region: Some(region) }
    }
}

/// One step on the way to a finding, such as the call of a module.
#[derive(Clone)]
pub(crate) struct TrailStep {
    pub(crate) place: Place,
    /// It may name identifiers, but never quotes a value.
    pub(crate) note: String,
}

impl TrailStep {
    pub(crate) fn new(place: &Place, note: impl Into<String>) -> Self {
        Self { place: place.clone(), note: note.into() }
    }

    pub(crate) fn flow_step(&self) -> FlowStep {
        FlowStep::new(self.place.location(), &self.note)
    }
}
