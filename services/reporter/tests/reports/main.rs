//! What readers of each document see.
#![allow(clippy::unwrap_used)]

mod browser;
mod csv;
mod cyclonedx;
mod html;
mod json;
mod markdown;
mod marks;
mod sample;
mod sarif;
mod service;
mod sweep;
mod terminal;

use proptest::test_runner::{Config, RngSeed};
use smith_reporter::{Format, Report};

const FORMATS: [Format; 8] = [
    Format::Console,
    Format::Summary,
    Format::Markdown,
    Format::Sarif,
    Format::Json,
    Format::Html,
    Format::Result,
    Format::Comment { limit: 65_536 },
];

/// `text` as it is printed with colour off.
fn unstyled(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |plain, part| {
        let rest = part.trim_start_matches(|next: char| next.is_ascii_digit());
        plain + rest.strip_prefix('m').expect("styles are the only escapes")
    })
}

fn parsed(format: Format, report: &Report) -> serde_json::Value {
    serde_json::from_str(&format.render(report)).unwrap()
}

fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
