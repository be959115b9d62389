//! One finding of a record, and the changes of its state.

use jiff::civil::Date;
use smith_proto::life_event::Cause;
use smith_proto::{
    Action, Dismissal, DismissalNote, DismissedBy, Finding, FindingState, Life, LifeEvent,
    Malformed, TrackedFinding,
};

use super::{Day, Deadlines};
use crate::policy::dismissal::kept_by;

/// A finding that comes and goes with every scan must not grow without end.
const MAX_HISTORY: usize = 100;

/// A finding in a repository's record.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tracked {
    /// As it was last seen.
    pub(crate) finding: Finding,
    pub(crate) life: Life,
    /// What later scans are given, if it was dismissed through this server. A package has one for
    /// each file that lists it. They outlast a fix, and so hold again if the finding comes back.
    pub(crate) dismissals: Vec<Dismissal>,
}

impl Tracked {
    /// An open finding that the run `run_id` is the first to see.
    pub(crate) fn found(finding: Finding, number: u32, run_id: &str, at_ms: i64) -> Self {
        let life = Life {
            number,
            state: FindingState::Open.into(),
            first_seen_ms: at_ms,
            last_seen_ms: at_ms,
            run_id: run_id.to_owned(),
            ..Life::default()
        };
        let mut tracked = Self { finding, life, dismissals: Vec::new() };
        tracked.log(Action::Found, at_ms, Some(Cause::RunId(run_id.to_owned())));
        tracked
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.life.state() == FindingState::Fixed
    }

    /// The day from which it is overdue, if it is open and has a deadline.
    pub(crate) fn due(&self, deadlines: &Deadlines) -> Option<Day> {
        if self.life.state() != FindingState::Open {
            return None;
        }
        deadlines.due(self.finding.severity(), self.life.first_seen_ms)
    }

    /// The day from which its dismissal no longer holds, if it is dismissed until a day.
    pub(crate) fn reopens(&self) -> Option<Day> {
        let last_day: Date = self.life.dismissal.as_ref()?.until.as_ref()?.parse().ok()?;
        Some(Day::of(last_day).plus(1))
    }

    pub(super) fn mark_fixed(&mut self, at_ms: i64, cause: Cause) {
        self.close(FindingState::Fixed, at_ms);
        self.life.fixed_ms = Some(at_ms.max(self.life.first_seen_ms));
        self.life.dismissal = None;
        self.log(Action::Fixed, at_ms, Some(cause));
    }

    /// A dismissal that it is already under changes nothing, and keeps its date.
    pub(super) fn mark_dismissed(&mut self, note: DismissalNote, at_ms: i64, cause: Cause) {
        let is_unchanged = self.life.dismissal.as_ref().is_some_and(|current| {
            // A model words its reason anew at every review.
            let has_same_reason = note.by() == DismissedBy::Master || current.reason == note.reason;
            current.by == note.by && current.until == note.until && has_same_reason
        });
        if is_unchanged {
            return;
        }
        self.close(FindingState::Dismissed, at_ms);
        self.life.fixed_ms = None;
        self.life.dismissal = Some(note);
        self.log(Action::Dismissed, at_ms, Some(cause));
    }

    /// It keeps its first-seen date, and so its deadline.
    pub(super) fn mark_open(&mut self, action: Action, at_ms: i64, cause: Option<Cause>) {
        if self.life.state() == FindingState::Open {
            return;
        }
        self.life.set_state(FindingState::Open);
        self.life.closed_ms = None;
        self.life.fixed_ms = None;
        self.life.dismissal = None;
        self.log(action, at_ms, cause);
    }

    /// Withdraws a dismissal that was made through this server. Returns false if it is under none.
    pub(crate) fn withdraw_dismissal(&mut self, actor: &str, at_ms: i64) -> bool {
        if self.life.dismissal.as_ref().is_none_or(|note| note.by() != DismissedBy::Server) {
            return false;
        }
        self.dismissals.clear();
        self.mark_open(Action::Reopened, at_ms, Some(Cause::Actor(actor.to_owned())));
        true
    }

    /// Opens it again if its dismissal has run out by `today`.
    pub(crate) fn expire(&mut self, today: Day) {
        if let Some(day) = self.reopens().filter(|&day| day <= today) {
            self.dismissals.clear();
            self.mark_open(Action::Expired, day.start_ms(), None);
        }
    }

    fn close(&mut self, state: FindingState, at_ms: i64) {
        self.life.set_state(state);
        // Scans may end in another order than they began in.
        self.life.closed_ms.get_or_insert(at_ms.max(self.life.first_seen_ms));
    }

    fn log(&mut self, action: Action, at_ms: i64, cause: Option<Cause>) {
        let dismissal = self.life.dismissal.clone();
        let history = &mut self.life.history;
        history.push(LifeEvent { at_ms, action: action.into(), cause, dismissal });
        if history.len() > MAX_HISTORY {
            history.remove(0);
        }
    }
}

/// Dismisses the finding at `position` of `record` through this server. Returns false, and changes
/// nothing, unless it is open.
pub(crate) fn dismiss(
    record: &mut [Tracked],
    position: usize,
    note: &DismissalNote,
) -> Result<bool, Malformed> {
    if record[position].life.state() != FindingState::Open {
        return Ok(false);
    }
    let finding = smith_finding::Finding::try_from(record[position].finding.clone())?;
    let identity = String::from(finding.fingerprint.identity);
    let present = record.iter().filter(|other| !other.is_fixed());
    let copies = present.filter(|other| other.finding.fingerprint.starts_with(&identity)).count();
    let advisories = finding.package.iter().flat_map(|package| &package.advisories);
    let first = Dismissal {
        fingerprint: finding.fingerprint.to_string(),
        reason: note.reason.clone(),
        expires: note.until.clone().unwrap_or_default(),
        file: finding.source_path().map(ToString::to_string).unwrap_or_default(),
        context: finding.anchor.neighbours.map(String::from).unwrap_or_default(),
        scope: finding.anchor.scope.map(String::from).unwrap_or_default(),
        copies: copies as u32,
        advisories: advisories.map(|advisory| advisory.id.clone()).collect(),
        author: note.author.clone(),
        made_ms: Some(note.at_ms),
        is_kept_by_server: true,
    };
    let mut dismissals = vec![first.clone()];
    for place in finding.package.iter().flat_map(|package| &package.also_in) {
        let (fingerprint, file) = (place.fingerprint.to_string(), place.location.path.to_string());
        dismissals.push(Dismissal { fingerprint, file, ..first.clone() });
    }
    let tracked = &mut record[position];
    tracked.dismissals = dismissals;
    let actor = Cause::Actor(note.author.clone().unwrap_or_default());
    tracked.mark_dismissed(note.clone(), note.at_ms, actor);
    Ok(true)
}

/// What a finding's life says of `dismissal`. One that has no date is given `seen_ms`.
pub(crate) fn note_of(dismissal: &Dismissal, seen_ms: i64) -> DismissalNote {
    DismissalNote {
        by: kept_by(dismissal).into(),
        author: dismissal.author.clone(),
        at_ms: dismissal.made_ms.unwrap_or(seen_ms),
        reason: dismissal.reason.clone(),
        until: Some(dismissal.expires.clone()).filter(|day| !day.is_empty()),
    }
}

impl From<Tracked> for TrackedFinding {
    fn from(Tracked { finding, life, dismissals }: Tracked) -> Self {
        Self { finding: Some(finding), life: Some(life), dismissals }
    }
}

impl From<TrackedFinding> for Tracked {
    fn from(TrackedFinding { finding, life, dismissals }: TrackedFinding) -> Self {
        Self { finding: finding.unwrap_or_default(), life: life.unwrap_or_default(), dismissals }
    }
}
