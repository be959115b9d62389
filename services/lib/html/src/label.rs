//! The small coloured parts: severity labels, badges, notices and tiles.

use std::fmt::Display;

use maud::{Markup, Render, html};
use smith_finding::{Severity, Standing};

use crate::Text;

/// A colour with a meaning. It displays as the class that gives an element that colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(prefix = "tone-", serialize_all = "lowercase")]
pub enum Tone {
    /// Magenta, for critical findings alone.
    Critical,
    /// Red, for high findings and failures.
    Danger,
    /// Amber, for medium findings and gaps.
    Warning,
    /// Blue, for low findings and what is new.
    Accent,
    /// Green, for what is complete or fixed.
    Good,
    /// Grey, for the rest.
    Neutral,
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Critical => Self::Critical,
            Severity::High => Self::Danger,
            Severity::Medium => Self::Warning,
            Severity::Low => Self::Accent,
            Severity::Info => Self::Neutral,
        }
    }
}

impl From<Standing> for Tone {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Satisfied => Self::Good,
            Standing::Skipped => Self::Neutral,
            Standing::Partial => Self::Warning,
            Standing::Outstanding => Self::Danger,
        }
    }
}

/// A severity in its colour.
pub fn severity_label(severity: Severity) -> Markup {
    html! { span.severity.(Tone::from(severity)) { (severity) } }
}

/// A word or two about the state of something. The `text` may be untrusted.
pub fn badge(tone: Tone, text: impl Display) -> Markup {
    html! { span.badge.(tone) { (Text(text)) } }
}

/// A banner with a few words in bold, and then a `message`.
pub fn notice(tone: Tone, heading: impl Display, message: impl Render) -> Markup {
    html! { p.notice.(tone) { strong { (Text(heading)) } " — " (message) } }
}

/// A large number over its `label`, which belongs in an element of class `tiles`. A zero is grey.
pub fn tile(tone: Tone, count: u64, label: impl Display, href: Option<&str>) -> Markup {
    let tone = if count == 0 { Tone::Neutral } else { tone };
    let content = html! { strong { (count) } " " (Text(label)) };
    match href {
        Some(href) => html! { a.tile.(tone) href=(href) { (content) } },
        None => html! { span.tile.(tone) { (content) } },
    }
}

/// A row with a tile for each of `counts`.
pub fn severity_tiles(counts: impl IntoIterator<Item = (Severity, u64)>) -> Markup {
    html! {
        .tiles {
            @for (severity, count) in counts { (tile(severity.into(), count, severity, None)) }
        }
    }
}
