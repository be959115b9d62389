//! Other scanners' ignore comments, such as `nosec` and `gitleaks:allow`.
//!
//! Each `Comment` has an `Extent`, which is the code that its own scanner would apply it to, and a
//! `Subject`, which is the kinds of weakness that it names (`kinds`). It excuses a finding only if
//! both fit.

mod comment;
mod findings;
mod kinds;
mod yaml;

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

use smith_finding::{Cwe, Region};
use smith_source::Language;

use self::comment::{Comment, Extent, Subject};
pub(crate) use self::kinds::{TABLE, Weakness};
use self::yaml::Yaml;
use crate::document::Document;
use crate::outline::{CommentPlace, Outline, Position};

const SQL_INJECTION: Cwe = Cwe(89);
/// How far above a statement a block of comments may begin.
const MAX_COMMENT_LINES: u32 = 10;

/// One place that a finding cites, at which a comment may excuse it.
pub(crate) struct FindingPlace<'a> {
    pub(crate) weakness: &'a Weakness,
    pub(crate) region: &'a Region,
    pub(crate) stage: FlowStage,
}

/// Where a place lies on a finding's flow. A finding with no flow has only a sink.
#[derive(Clone, Copy)]
pub(crate) enum FlowStage {
    Source,
    Between,
    Sink,
}

impl FindingPlace<'_> {
    fn is_excused_by(&self, comment: &Comment) -> bool {
        // A bare comment before the sink is about something else, except that these scanners report
        // a query where its text is built.
        let may_be_bare = match self.stage {
            FlowStage::Source => false,
            FlowStage::Between => self.weakness.cwe == Some(SQL_INJECTION),
            FlowStage::Sink => true,
        };
        (may_be_bare || matches!(comment.subject, Subject::Named(_)))
            && comment.subject.includes(self.weakness)
    }
}

/// Whether `document` holds a comment that could excuse a secret.
pub(crate) fn may_excuse_a_secret(document: &Document<'_>) -> bool {
    let comments = comment::comments(document);
    comments.iter().any(|comment| comment.subject.includes(&Weakness::PASSWORD))
}

/// The comments of one file.
pub(crate) struct ForeignComments {
    /// Those that apply to the lines beside them, in order, each with the first line of code below.
    near: Vec<(Comment, u32)>,
    /// The others, each with the lines that it applies to.
    wide: Vec<(Comment, RangeInclusive<u32>)>,
}

impl ForeignComments {
    /// Reads `document`. Its `outline` is asked for only if a comment needs it.
    pub(crate) fn of<'o, 't: 'o>(
        document: &Document<'_>,
        outline: impl Fn() -> &'o Outline<'t>,
    ) -> Self {
        let (mut near, mut wide) = (Vec::new(), Vec::new());
        let (yaml, blocks) = (OnceCell::new(), OnceCell::new());
        for comment in comment::comments(document) {
            let line = comment.line;
            let yaml = || yaml.get_or_init(|| Yaml::new(document.text));
            let lines = match (comment.extent, document.language) {
                (Extent::File, _) | (Extent::Resource, Some(Language::Dockerfile)) => {
                    Some(1..=u32::MAX)
                }
                (Extent::YamlNode, _) => yaml().node_at(line),
                (Extent::Resource, Some(Language::Yaml)) => yaml().resource_at(line),
                (Extent::Resource, _) => block_at(blocks.get_or_init(|| outline().blocks()), line),
                (Extent::CallOrBelow, _) => {
                    near.push((comment, outline().code_line_after(line).unwrap_or(line)));
                    continue;
                }
                _ => {
                    near.push((comment, line + 1));
                    continue;
                }
            };
            wide.extend(lines.map(|lines| (comment, lines)));
        }
        Self { near, wide }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.near.is_empty() && self.wide.is_empty()
    }

    /// The bytes of a comment that excuses the finding at `place`, which starts at `position`.
    pub(crate) fn excusing(
        &self,
        place: &FindingPlace<'_>,
        outline: &Outline<'_>,
        position: Position,
    ) -> Option<Range<usize>> {
        let lines_of_finding = FindingLines::new(place, outline, position);
        let searched = lines_of_finding.with_margin();
        let skipped = self.near.partition_point(|(comment, _)| comment.line < *searched.start());
        for (comment, code_below) in &self.near[skipped..] {
            if comment.line > *searched.end() {
                break;
            }
            if lines_of_finding.are_covered_by(comment, *code_below) && place.is_excused_by(comment)
            {
                return Some(comment.span.clone());
            }
        }
        for (comment, lines) in &self.wide {
            if lines.contains(&lines_of_finding.line) && place.is_excused_by(comment) {
                return Some(comment.span.clone());
            }
        }
        None
    }
}

fn block_at(blocks: &[RangeInclusive<u32>], line: u32) -> Option<RangeInclusive<u32>> {
    let block = blocks.get(blocks.partition_point(|block| *block.end() < line))?;
    block.contains(&line).then(|| block.clone())
}

/// The lines around a finding on which a comment may apply to it.
struct FindingLines {
    line: u32,
    /// The last line of what was matched, such as a key of many lines.
    last_line: u32,
    statement_start: u32,
    /// The lines of its call. A secret has only its own, since each argument may be another secret.
    call: RangeInclusive<u32>,
    /// The lines after which a comment is about its whole statement.
    ends: Vec<u32>,
}

impl FindingLines {
    fn new(place: &FindingPlace<'_>, outline: &Outline<'_>, position: Position) -> Self {
        let Region { start_line: line, end_line, .. } = *place.region;
        let is_credential = place.weakness.is_credential;
        let last_line = if is_credential { end_line } else { line };
        let call = outline.call_lines(position).filter(|_| !is_credential);
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for comment_place in outline.comment_places(position) {
            match comment_place {
                CommentPlace::Above(first) => starts.push(first),
                CommentPlace::After(last) => ends.push(last),
            }
        }
        let statement_start = starts.last().copied().unwrap_or(line).min(line);
        Self { line, last_line, statement_start, call: call.unwrap_or(line..=last_line), ends }
    }

    /// Every line on which a nearby comment could cover the finding.
    fn with_margin(&self) -> RangeInclusive<u32> {
        let first = self.statement_start.min(*self.call.start());
        let last = self.ends.iter().copied().fold(*self.call.end(), u32::max);
        first.saturating_sub(MAX_COMMENT_LINES)..=last.saturating_add(1)
    }

    /// `below` is the first line of code after the comment.
    fn are_covered_by(&self, comment: &Comment, below: u32) -> bool {
        let is_on_it = comment.line == self.line || comment.line == self.last_line;
        let is_in_call = self.call.contains(&comment.line) || self.ends.contains(&comment.line);
        let starts = [self.line, self.statement_start, *self.call.start()];
        let is_above = comment.is_alone && starts.contains(&below);
        match comment.extent {
            Extent::Line => is_on_it,
            Extent::NextLine => comment.is_alone && below == self.line,
            Extent::Neighbours => {
                is_on_it || (comment.is_alone && comment.line.abs_diff(self.line) == 1)
            }
            Extent::Call => is_in_call,
            Extent::CallOrBelow if comment.is_alone => is_above,
            Extent::CallOrBelow => is_in_call,
            Extent::Start => is_above || (!comment.is_alone && starts.contains(&comment.line)),
            Extent::Resource | Extent::YamlNode | Extent::File => false,
        }
    }
}
