//! Logs on standard error, and traces and metrics for an OpenTelemetry collector.

mod otlp;

use clap::ValueEnum;
use smith_config::Environment;
use tracing::{Level, Span};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use self::otlp::Exporters;
use crate::terminal;

/// How a log line is written.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum LogFormat {
    /// For a person
    Text,
    /// One object a line
    Json,
}

/// Sends what is still buffered when it is dropped.
pub(crate) struct Telemetry {
    _exporters: Exporters,
}

impl Telemetry {
    /// Logs from `level`, if there is one, and exports as `service` if the environment says where.
    pub(crate) fn start(service: &str, level: Option<Level>, format: LogFormat) -> Self {
        // A scan does not fail for want of a collector.
        let (exporters, failure) = match Exporters::start(service, &Environment::default()) {
            Ok(exporters) => (exporters, None),
            Err(error) => (Exporters::default(), Some(error)),
        };
        let spans = exporters.tracer().map(|tracer| {
            let layer = tracing_opentelemetry::layer().with_tracer(tracer);
            layer.with_location(false).with_threads(false).with_filter(own_crates(Level::DEBUG))
        });
        let lines = level.map(|level| {
            let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
            let layer = layer.with_ansi(terminal::is_stderr_styled());
            let layer = match format {
                LogFormat::Text => layer.boxed(),
                LogFormat::Json => layer.json().flatten_event(true).with_span_list(false).boxed(),
            };
            layer.with_filter(own_crates(level).with_target("opentelemetry", Level::WARN))
        });
        if spans.is_some() || lines.is_some() {
            tracing_subscriber::registry().with(spans).with(lines).init();
        }
        if level.is_some() && format == LogFormat::Json {
            terminal::log_from_now_on();
        }
        if let Some(error) = failure {
            terminal::warning(&format!("no telemetry is exported: {error}"));
        }
        Self { _exporters: exporters }
    }
}

/// The root of a command's trace, or a child of the job that `TRACEPARENT` names.
pub(crate) fn command_span() -> Span {
    let span = tracing::debug_span!("agent-smith");
    if let Some(parent) = Environment::default().get("TRACEPARENT") {
        smith_kit::trace::adopt(&span, &parent);
    }
    span
}

/// Only our own crates are heard: a library's debug output can hold headers and bodies.
fn own_crates(level: Level) -> Targets {
    Targets::new().with_target("smith_", level).with_target("agent_smith", level)
}
