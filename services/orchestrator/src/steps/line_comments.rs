//! Keeping a pull request's comments on lines in step with its findings.
//!
//! Nothing about them is stored here. Each comment's marker holds what the next scan needs, so a
//! fresh runner or a repeated step finds them as they are.

use std::collections::HashSet;

use prost::Message;
use smith_finding::{Check, Finding, Fingerprint, Novelty, Origin, RepoPath, Standing, counted};
use smith_forge::{LineComment, Place, Review, Thread};
use smith_kit::{gather, pages};
use smith_proto::line_comment_draft::Ending;
use smith_proto::{self as proto, CommentRecord, LineCommentDraft, LineCommentsRequest};
use tonic::Status;

use super::record;
use crate::Step;
use crate::policy::comments::{Remembered, essentials, pair};
use crate::policy::dismissal::Dismissed;
use crate::record::Search;
use crate::scan::Scan;
use crate::thread::status;

/// The most threads that one scan opens, and the most that it edits. An edit takes up to two
/// requests, so together they stay under the 80 a minute that GitHub allows.
const MAX_NEW: usize = 25;
const MAX_EDITED: usize = 25;

/// What was done, which stands even if a later request fails.
#[derive(Default)]
pub(super) struct Tally {
    /// The findings that have a comment on a line, from this scan or an earlier one.
    pub(super) commented: HashSet<Fingerprint>,
    posted: usize,
    updated: usize,
    settled: usize,
    /// Threads that the token may edit, but not resolve or reopen.
    stuck: usize,
}

impl Tally {
    /// What to add to the step's note.
    pub(super) fn note(&self) -> String {
        let Self { posted, updated, settled, stuck, .. } = *self;
        if posted + updated + settled == 0 {
            return String::new();
        }
        let mut note = format!("; on lines: {posted} new, {updated} updated, {settled} settled");
        if stuck > 0 {
            note += &format!(
                "; the token may not resolve or reopen {} (GitHub asks for `contents: write`)",
                counted(stuck, "thread")
            );
        }
        note
    }
}

/// A comment as it should be.
struct PlannedComment<'a> {
    target: Target<'a>,
    draft: LineCommentDraft,
    record: CommentRecord,
}

enum Target<'a> {
    New(Place, Fingerprint),
    Earlier { comment: &'a LineComment, was_settled: bool },
}

/// Posts, updates and resolves the comments on the lines of `thread`.
pub(super) async fn update(scan: &Scan, thread: &Thread, tally: &mut Tally) -> Result<(), Status> {
    if scan.state.delivery.is_none() {
        return Ok(());
    }
    let (mut review, all_comments) =
        Review::open(&scan.context.config, thread, &scan.job.commit).await.map_err(status)?;
    // A comment whose marker cannot be read is left as it is.
    let (mut comments, mut earlier) = (Vec::new(), Vec::new());
    for comment in all_comments {
        if let Some(record) = remembered(&comment.record) {
            comments.push(comment);
            earlier.push(record);
        }
    }
    let search = search(scan, &review, &earlier).await?;
    let planner = Planner::new(scan, &review, search);
    let planned = planner.plan(&comments, &earlier, &mut tally.commented);

    let drafts = planned.iter().map(|planned| planned.draft.clone()).collect();
    let request = LineCommentsRequest { drafts };
    let response = scan.peers().reporter().render_line_comments(pages(request)).await?;
    let texts = gather(response.into_inner()).await?.texts;
    for (planned, text) in planned.iter().zip(&texts) {
        send(&mut review, planned, text, tally).await.map_err(status)?;
    }
    Ok(())
}

fn remembered(record: &[u8]) -> Option<Remembered> {
    let CommentRecord { finding, is_settled, commit } = CommentRecord::decode(record).ok()?;
    let commit = proto::non_empty(&commit).map(str::to_owned);
    Some(Remembered { finding: finding?.try_into().ok()?, is_settled, commit })
}

/// What this scan looked for, of the findings in `earlier`. A scan that failed looked for nothing.
async fn search(scan: &Scan, review: &Review, earlier: &[Remembered]) -> Result<Search, Status> {
    if scan.failure(&scan.trail).is_some() {
        return Ok(Search::default());
    }
    let findings: Vec<proto::Finding> =
        earlier.iter().map(|old| old.finding.clone().into()).collect();
    let mut search = record::search_of(scan, &Vec::from_iter(&findings)).await?;
    for (check, subject) in &search.gaps {
        // The finding's code may have moved into a changed file that was not analysed. The audit's
        // gaps need not name a file at all.
        let is_changed_file = RepoPath::new(subject).is_ok_and(|path| review.changes(&path));
        if is_changed_file || *check == Check::Dependencies {
            search.checks.remove(check);
        }
    }
    // A review of the change alone has seen all that the pull request causes.
    let review = scan.standing(Step::AgenticMaster);
    search.is_reviewed = review.is_some_and(|standing| standing <= Standing::Satisfied);
    Ok(search)
}

/// This scan's findings that are the pull request's doing.
struct Planner<'a> {
    head: &'a str,
    review: &'a Review,
    search: Search,
    delivered: Vec<Finding>,
    dismissed: Vec<Dismissed>,
    facts: Vec<Finding>,
}

impl<'a> Planner<'a> {
    fn new(scan: &'a Scan, review: &'a Review, search: Search) -> Self {
        let mut dismissed = scan.state.dismissed().to_vec();
        dismissed.retain(|dismissed| is_new(&dismissed.finding));
        let delivered = scan.delivered().into_iter().filter(is_new).collect();
        let facts = scan.facts().into_iter().filter(is_new).collect();
        Self { head: &scan.job.commit, review, search, delivered, dismissed, facts }
    }

    /// The earlier comments that may need a change, then the new ones, worst first.
    fn plan<'c>(
        &self,
        comments: &'c [LineComment],
        earlier: &[Remembered],
        commented: &mut HashSet<Fingerprint>,
    ) -> Vec<PlannedComment<'c>> {
        let mut current = Vec::from_iter(&self.delivered);
        current.extend(self.dismissed.iter().map(|dismissed| &dismissed.finding));
        // A fact that is neither delivered nor dismissed is still not fixed.
        let listed: HashSet<_> = current.iter().map(|finding| finding.fingerprint).collect();
        current.extend(self.facts.iter().filter(|fact| !listed.contains(&fact.fingerprint)));

        let mut planned = Vec::new();
        for ((comment, old), position) in comments.iter().zip(earlier).zip(pair(earlier, &current))
        {
            let target = Target::Earlier { comment, was_settled: old.is_settled };
            if let Some(finding) = position.and_then(|position| self.delivered.get(position)) {
                commented.insert(finding.fingerprint);
                planned.push(self.open(target, finding, comment.place.as_ref()));
            } else if let Some(ending) = self.ending(old, position) {
                planned.push(settled(target, old, ending));
            }
        }
        let uncommented =
            self.delivered.iter().filter(|finding| !commented.contains(&finding.fingerprint));
        let placed = uncommented.filter_map(|finding| {
            let place = self.review.place_for(finding)?;
            Some(self.open(Target::New(place.clone(), finding.fingerprint), finding, Some(&place)))
        });
        planned.extend(placed.take(MAX_NEW));
        planned
    }

    /// Why the comment on `old`, which is not delivered, is to be settled; `None` if it stays as it
    /// is. `position` counts the delivered findings, and then the dismissed ones.
    fn ending(&self, old: &Remembered, position: Option<usize>) -> Option<Ending> {
        if old.is_settled {
            return None;
        }
        if let Some(position) = position {
            let dismissed = self.dismissed.get(position - self.delivered.len())?;
            return Some(Ending::Dismissed(dismissed.clone().into()));
        }
        // A model that is silent about the very code that it flagged has fixed nothing.
        let is_gone = old.commit.as_deref() != Some(self.head)
            && self.search.looked_for(&old.finding.clone().into());
        is_gone.then_some(Ending::GoneAt(self.head.to_owned()))
    }

    fn open<'c>(
        &self,
        target: Target<'c>,
        finding: &Finding,
        place: Option<&Place>,
    ) -> PlannedComment<'c> {
        let fix_and_place = finding.checked_fix().zip(place);
        let suggestion = fix_and_place.and_then(|(fix, place)| self.review.suggestion(fix, place));
        let mut kept = essentials(finding);
        // If the model only restated a fact, the scanner alone can tell when it is gone.
        if let Some(fact) = self.facts.iter().find(|fact| fact.fingerprint == finding.fingerprint) {
            kept.origin = fact.origin;
            kept.rule = fact.rule.clone();
        }
        let commit = if kept.origin == Origin::Master { self.head } else { "" };
        PlannedComment {
            target,
            draft: LineCommentDraft {
                finding: Some(finding.clone().into()),
                suggestion: suggestion.unwrap_or_default(),
                ending: None,
            },
            record: CommentRecord {
                finding: Some(kept.into()),
                is_settled: false,
                commit: commit.to_owned(),
            },
        }
    }
}

fn is_new(finding: &Finding) -> bool {
    finding.novelty == Some(Novelty::New)
}

fn settled<'c>(target: Target<'c>, old: &Remembered, ending: Ending) -> PlannedComment<'c> {
    let finding = Some(proto::Finding::from(old.finding.clone()));
    PlannedComment {
        target,
        record: CommentRecord { finding: finding.clone(), is_settled: true, commit: String::new() },
        draft: LineCommentDraft { finding, suggestion: String::new(), ending: Some(ending) },
    }
}

async fn send(
    review: &mut Review,
    planned: &PlannedComment<'_>,
    text: &str,
    tally: &mut Tally,
) -> Result<(), smith_forge::ForgeError> {
    let record = planned.record.encode_to_vec();
    match &planned.target {
        Target::New(place, fingerprint) => {
            if review.post(place, text, &record).await? {
                tally.commented.insert(*fingerprint);
                tally.posted += 1;
            }
        }
        Target::Earlier { comment, was_settled } => {
            if comment.says(text, &record) || tally.updated + tally.settled == MAX_EDITED {
                return Ok(());
            }
            // A thread is only touched when its finding comes or goes, so a person's own resolving
            // or reopening holds. The edit comes last: it is what tells a retry that all is done.
            let is_settled = planned.record.is_settled;
            if is_settled != *was_settled && !review.set_resolved(comment, is_settled).await? {
                tally.stuck += 1;
            }
            review.edit(comment, text, &record).await?;
            if is_settled {
                tally.settled += 1;
            } else {
                tally.updated += 1;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_record_in_a_released_comment_is_still_read() {
        let stored =
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/0.2.0/comment-record.pb");

        let Remembered { finding, is_settled, .. } =
            remembered(&std::fs::read(stored).unwrap()).unwrap();

        assert_eq!(finding.fingerprint.to_string(), "a14f5f0038bffa3b-426456193903");
        assert_eq!(finding.location.unwrap().to_string(), "src/products.js:9");
        assert!(is_settled);
    }
}
