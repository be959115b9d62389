//! Short, masked views of the source around a finding.

use std::borrow::Borrow;
use std::cell::OnceCell;
use std::ops::Range;

use memchr::memmem;
use smith_finding::{
    Excerpt, IGNORE_MARKER, InlineIgnore, Region, RepoPath, inline_ignore_reason, truncated,
};

use crate::document::Document;
use crate::foreign::{FindingPlace, ForeignComments};
use crate::lines::{Cursor, byte_offset, lines_from, range_in};
use crate::mask::{Masked, suspects};
use crate::outline::{CommentPlace, Outline, Position, Site};
use crate::rules::{RuleSet, Selection};
use crate::search::Search;

const CONTEXT_LINES: u32 = 2;
const MAX_REGION_LINES: u32 = 8;
/// A longer line is cut to a window.
const MAX_LINE_BYTES: usize = 200;
/// How much of a cut line is shown before the mark.
const LEAD_BYTES: usize = 60;
const MAX_REASON_CHARACTERS: usize = 300;

/// What a finding needs from the source at its location, all of it masked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote {
    /// The region and the lines around it.
    pub excerpt: Excerpt,
    /// The region's first line, uncut, for [`Identity::of_line`](smith_finding::Identity::of_line).
    pub line: String,
    /// Our ignore comment on that line or on its statement.
    pub inline_ignore: Option<InlineIgnore>,
}

impl RuleSet {
    /// Quotes `region` of a file's `text`, or gives `None` if the text ends before it.
    pub fn quote(&self, path: &RepoPath, text: &str, region: &Region) -> Option<Quote> {
        self.quote_all(path, text, std::slice::from_ref(region)).pop()?
    }

    /// The same as [`Self::quote`] for each of `regions`, masking the text only once.
    pub fn quote_all(&self, path: &RepoPath, text: &str, regions: &[Region]) -> Vec<Option<Quote>> {
        self.for_each_region(path, text, regions, |quoter, region, mark| {
            Some(Quote {
                excerpt: quoter.excerpt(region, mark.clone())?,
                line: quoter.line(region.start_line).to_owned(),
                inline_ignore: quoter.inline_ignore(region.start_line, mark),
            })
        })
    }

    /// The masked code at each of `regions`; `None` where there is no code.
    pub fn sites(&self, path: &RepoPath, text: &str, regions: &[Region]) -> Vec<Option<Site>> {
        self.for_each_region(path, text, regions, |quoter, region, mark| {
            quoter.site(region.start_line, mark)
        })
    }

    /// Masks `text`, and calls `read` on each region that it has, with the bytes that its columns mark.
    pub(crate) fn for_each_region<R: Borrow<Region>, T>(
        &self,
        path: &RepoPath,
        text: &str,
        regions: &[R],
        read: impl Fn(&mut Quoter<'_>, &R, Option<Range<usize>>) -> Option<T>,
    ) -> Vec<Option<T>> {
        let document = Document::new(path, text);
        let hits = Search::new(self).run(&document, Selection::Secrets).hits;
        let masked = Masked::new(text, suspects(&document, &hits));
        let mut quoter = Quoter::new(&document, &masked);
        let lines: Vec<&str> = text.lines().collect();
        let results = regions.iter().map(|item| {
            let region: &Region = item.borrow();
            let line = lines.get((region.start_line as usize).checked_sub(1)?)?;
            let mark = marked_part(line, region).map(|part| range_in(text, part));
            read(&mut quoter, item, mark)
        });
        results.collect()
    }
}

/// The part of its first `line` that a region's columns cover.
fn marked_part<'t>(line: &'t str, region: &Region) -> Option<&'t str> {
    let columns = region.columns.as_ref()?;
    // Columns count from 1.
    let start = byte_offset(line, columns.start.saturating_sub(1));
    if region.end_line > region.start_line {
        return line.get(start..);
    }
    line.get(start..byte_offset(line, columns.end.saturating_sub(1)))
}

/// Quotes one masked text many times.
pub(crate) struct Quoter<'m> {
    document: &'m Document<'m>,
    masked: &'m Masked<'m>,
    /// Made only once a finding needs it, which a secret in a file with no ignore comment does not.
    outline: OnceCell<Outline<'m>>,
    /// The lines as far as they have been needed.
    lines: Vec<Range<usize>>,
    unread: Box<dyn Iterator<Item = Range<usize>> + 'm>,
    /// The lines that hold an ignore comment's marker, in order.
    marked_lines: Vec<u32>,
    foreign: OnceCell<ForeignComments>,
}

impl<'m> Quoter<'m> {
    pub(crate) fn new(document: &'m Document<'m>, masked: &'m Masked<'m>) -> Self {
        let text = &*masked.text;
        let mut cursor = Cursor::new(text);
        let markers = memmem::find_iter(text.as_bytes(), IGNORE_MARKER);
        Self {
            document,
            masked,
            outline: OnceCell::new(),
            foreign: OnceCell::new(),
            lines: Vec::new(),
            unread: Box::new(lines_from(text, 0)),
            marked_lines: markers.map(|start| cursor.advance(start).line).collect(),
        }
    }

    /// The line with this number, or nothing if there is none.
    pub(crate) fn line(&mut self, number: u32) -> &'m str {
        self.range_of(number).map_or("", |range| &self.masked.text[range])
    }

    /// The code on `line`, from the start of `mark`, which is a range of the original text.
    pub(crate) fn site(&self, line: u32, mark: Option<Range<usize>>) -> Option<Site> {
        self.outline().site(self.position(line, mark))
    }

    /// Our ignore comment on `line`, or on the statement that `mark` is in.
    pub(crate) fn inline_ignore(
        &mut self,
        line: u32,
        mark: Option<Range<usize>>,
    ) -> Option<InlineIgnore> {
        if self.marked_lines.is_empty() {
            return None;
        }
        let mut places = vec![CommentPlace::After(line), CommentPlace::Above(line)];
        places.extend(self.outline().comment_places(self.position(line, mark)));
        let reason = places.into_iter().find_map(|place| match place {
            CommentPlace::After(line) => inline_ignore_reason(self.marked_line(line)?, None),
            CommentPlace::Above(line) => inline_ignore_reason("", self.marked_line(line - 1)),
        });
        reason.map(|reason| InlineIgnore::own(truncated(reason, MAX_REASON_CHARACTERS)))
    }

    /// Another scanner's comment that excuses the finding at `place`, which starts at `mark`.
    pub(crate) fn foreign_ignore(
        &self,
        place: &FindingPlace<'_>,
        mark: Option<Range<usize>>,
    ) -> Option<InlineIgnore> {
        // They are read in the original text, since a mask may take in a part of one.
        let comments =
            self.foreign.get_or_init(|| ForeignComments::of(self.document, || self.outline()));
        if comments.is_empty() {
            return None;
        }
        let position = self.position(place.region.start_line, mark);
        let span = comments.excusing(place, self.outline(), position)?;
        let shown = self.masked.text[self.masked.locate(span)].lines().next().unwrap_or_default();
        let reason = truncated(shown.trim_end_matches("*/").trim_end(), MAX_REASON_CHARACTERS);
        Some(InlineIgnore { reason: reason.into_owned(), is_foreign: true })
    }

    /// The line with this number if it holds a marker. One long line can hold many secrets, and
    /// must not be searched for each.
    fn marked_line(&mut self, number: u32) -> Option<&'m str> {
        self.marked_lines.binary_search(&number).ok()?;
        Some(self.line(number))
    }

    fn outline(&self) -> &Outline<'m> {
        self.outline.get_or_init(|| Outline::of(self.document, &self.masked.text))
    }

    fn position(&self, line: u32, mark: Option<Range<usize>>) -> Position {
        match mark {
            Some(mark) => Position::Exact { offset: self.masked.locate(mark).start, line },
            None => Position::Line(line),
        }
    }

    /// The lines of `region` and those around it. `mark` is a range of the original text.
    pub(crate) fn excerpt(
        &mut self,
        region: &Region,
        mark: Option<Range<usize>>,
    ) -> Option<Excerpt> {
        let own = self.range_of(region.start_line)?;
        let mark = mark.map(|mark| self.masked.locate(mark));
        let first_line = region.start_line.saturating_sub(CONTEXT_LINES).max(1);
        let last_shown = region.start_line + MAX_REGION_LINES - 1;
        let last_line = region.end_line.clamp(region.start_line, last_shown) + CONTEXT_LINES;

        let mut excerpt = Excerpt { first_line, lines: Vec::new(), mark: None };
        for number in first_line..=last_line {
            let Some(line) = self.range_of(number) else { break };
            let mark = mark.as_ref().filter(|_| line == own);
            let (shown, mark) = window(&self.masked.text, line, mark);
            excerpt.lines.push(shown);
            excerpt.mark = excerpt.mark.or(mark);
        }
        Some(excerpt)
    }

    fn range_of(&mut self, number: u32) -> Option<Range<usize>> {
        let missing = (number as usize).saturating_sub(self.lines.len());
        self.lines.extend(self.unread.by_ref().take(missing));
        self.lines.get((number as usize).checked_sub(1)?).cloned()
    }
}

/// The part of `line` that is shown, and which of its characters `mark` covers.
fn window(
    text: &str,
    line: Range<usize>,
    mark: Option<&Range<usize>>,
) -> (String, Option<Range<u32>>) {
    let lead = mark
        .filter(|_| line.len() > MAX_LINE_BYTES)
        .map(|mark| mark.start.saturating_sub(LEAD_BYTES));
    let start = text.floor_char_boundary(lead.unwrap_or(0).clamp(line.start, line.end));
    let end = text.floor_char_boundary(line.end.min(start + MAX_LINE_BYTES));
    let before = if start > line.start { "…" } else { "" };
    let after = if end < line.end { "…" } else { "" };
    let column = |position: usize| {
        (before.chars().count() + text[start..position.clamp(start, end)].chars().count()) as u32
    };
    let mark = mark.map(|mark| column(mark.start)..column(mark.end));
    ([before, &text[start..end], after].concat(), mark)
}
