//! The reporter service: every document that a scan or a sweep delivers.
//!
//! A [`Report`] is a checked request: all that is known about one scan. A [`Format`] renders it, as
//! a pure function. [`ReporterService`] makes the report from a gRPC request, and cuts the documents
//! into pages. The `fleet` module writes about many repositories, as in [`render_sweep`].
//!
//! Three things are decided once, so that no two formats disagree: the marks that qualify a result
//! (`notice`), shared sentences (`wording`), and how untrusted text stays text (`markup`, and
//! `smith_html` for pages).

mod fleet;
mod format;
mod markup;
mod notice;
mod policy;
mod report;
mod service;
mod snapshot;
mod wording;

pub use fleet::{Layout, list_findings, list_runs, list_sweeps, render_sweep};
pub use format::{Format, LineComment, draw_trend};
pub use report::{
    Criterion, Dismissed, DismissedBy, Gate, GateEntry, Report, Scan, Step, Trend, Triage,
};
pub use service::ReporterService;
