//! One module per kind of document.

mod comment;
mod console;
pub(crate) mod csv;
mod cyclonedx;
mod gate;
pub(crate) mod html;
pub(crate) mod json;
mod line_comment;
mod markdown;
mod result;
mod sarif;
mod series;
mod summary;

pub use line_comment::LineComment;
pub use series::draw_trend;

use crate::report::Report;

/// A kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Each finding in full, with ANSI styles.
    Console,
    /// One line per finding, with ANSI styles.
    Summary,
    /// `findings.md`.
    Markdown,
    /// `findings.sarif`.
    Sarif,
    /// `findings.json`.
    Json,
    /// `findings.html`.
    Html,
    /// `findings.csv`.
    Csv,
    /// `sbom.cdx.json`.
    CycloneDx,
    /// `result.md`.
    Result,
    /// A ticket or pull-request comment.
    Comment {
        /// The most characters it may have.
        limit: usize,
    },
}

impl Format {
    /// Writes `report` in this format.
    pub fn render(self, report: &Report) -> String {
        match self {
            Self::Console => console::render(report),
            Self::Summary => summary::render(report),
            Self::Markdown => markdown::render(report),
            Self::Sarif => sarif::render(report),
            Self::Json => json::render(report),
            Self::Html => html::render(report),
            Self::Csv => csv::render(report),
            Self::CycloneDx => cyclonedx::render(report),
            Self::Result => result::render(report),
            Self::Comment { limit } => comment::render(report, limit),
        }
    }
}
