//! What has happened to a finding, in words.

use maud::{Markup, html};
use smith_html::{Text, Tone, prose};
use smith_proto::life_event::Cause;
use smith_proto::{Action, DismissalNote, DismissedBy, LifeEvent};

use crate::address;
use crate::parts::{day, moment};

/// What an event is called, and its colour.
pub(super) fn name(action: Action) -> (&'static str, Tone) {
    match action {
        Action::Found | Action::Unspecified => ("First seen", Tone::Accent),
        Action::Fixed => ("Fixed", Tone::Good),
        Action::Reopened => ("Reopened", Tone::Warning),
        Action::Dismissed => ("Dismissed", Tone::Neutral),
        Action::Expired => ("Dismissal ran out", Tone::Warning),
        Action::Forgotten => ("Record deleted", Tone::Danger),
    }
}

/// The events, newest first.
pub(super) fn list(events: &[LifeEvent]) -> Markup {
    html! {
        ol.history {
            @for event in events.iter().rev() {
                @let (name, tone) = name(event.action());
                li.(tone) {
                    p {
                        strong { (name) }
                        @match &event.cause {
                            Some(Cause::RunId(id)) => { " in " a href=(address::run(id)) { "a scan" } }
                            Some(Cause::Actor(actor)) => { " by " (prose(actor)) }
                            None => {}
                        }
                    }
                    @if let Some(note) = &event.dismissal { p { (reason_and_end(note)) } }
                    p.aside { (moment(event.at_ms)) }
                }
            }
        }
    }
}

/// Who dismissed a finding, when, why and until when.
pub(super) fn dismissal(note: &DismissalNote) -> Markup {
    let place = match note.by() {
        DismissedBy::Server | DismissedBy::Unspecified => "On this server",
        DismissedBy::Memory => "In the repository's memory",
        DismissedBy::Comment => "With an ignore comment",
        DismissedBy::Policy => "By policy",
        DismissedBy::Master => "By the reviewing model",
    };
    html! {
        (place)
        @if let Some(author) = &note.author { ", by " (prose(author)) }
        ", on " (day(note.at_ms)) ": " (reason_and_end(note))
    }
}

pub(super) fn reason_and_end(note: &DismissalNote) -> Markup {
    html! {
        q { (Text(&note.reason)) }
        @if let Some(until) = &note.until { " (until " time { (Text(until)) } ")" }
    }
}
