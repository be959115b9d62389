//! What the orchestrator measures. Until an exporter is set up, recording does nothing.

use std::sync::LazyLock;
use std::time::Duration;

use opentelemetry::metrics::{Counter, Gauge, Histogram, Meter};
use opentelemetry::{KeyValue, global};
use smith_finding::{Finding, Standing};
use smith_proto::{Run, Usage};

use crate::Step;

/// From a step that only looks something up to a long review.
const SECONDS: [f64; 12] = [0.01, 0.05, 0.25, 1., 2.5, 5., 15., 30., 60., 180., 600., 1800.];

pub(crate) static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

/// No attribute names a repository or a run, so the number of series stays small.
pub(crate) struct Metrics {
    step_duration: Histogram<f64>,
    scan_duration: Histogram<f64>,
    queue_depth: Gauge<u64>,
    findings: Counter<u64>,
    tokens: Counter<u64>,
    cost: Counter<f64>,
}

impl Metrics {
    fn new() -> Self {
        let meter = global::meter("agent-smith");

        Self {
            step_duration: seconds_histogram(&meter, "agentsmith.step.duration"),
            scan_duration: seconds_histogram(&meter, "agentsmith.scan.duration"),
            queue_depth: meter.u64_gauge("agentsmith.queue.depth").with_unit("{scan}").build(),
            findings: meter.u64_counter("agentsmith.findings").with_unit("{finding}").build(),
            tokens: meter.u64_counter("agentsmith.model.tokens").with_unit("{token}").build(),
            cost: meter.f64_counter("agentsmith.model.cost").with_unit("{USD}").build(),
        }
    }

    pub(crate) fn step_ended(&self, step: Step, standing: Standing, duration: Duration) {
        let attributes = [
            KeyValue::new("step", step.to_string()),
            KeyValue::new("standing", standing.to_string()),
        ];
        self.step_duration.record(duration.as_secs_f64(), &attributes);
    }

    pub(crate) fn model_used(&self, usage: &Usage) {
        let role = KeyValue::new("role", usage.role.clone());
        let model = KeyValue::new("model", usage.model.clone());
        for (kind, tokens) in [
            ("input", usage.input_tokens),
            ("output", usage.output_tokens),
            ("cache_read", usage.cache_read_tokens),
            ("cache_write", usage.cache_write_tokens),
        ] {
            self.tokens.add(tokens, &[role.clone(), model.clone(), KeyValue::new("kind", kind)]);
        }
        if let Some(cost) = usage.cost_usd {
            self.cost.add(cost, &[role, model]);
        }
    }

    pub(crate) fn scan_ended(&self, run: &Run, delivered: &[Finding]) {
        let state = run.state().as_str_name().trim_start_matches("RUN_STATE_").to_lowercase();
        self.scan_duration
            .record(run.duration_ms as f64 / 1000.0, &[KeyValue::new("state", state)]);
        // The findings come worst first, so those of one severity stand together.
        for same in delivered.chunk_by(|one, other| one.severity == other.severity) {
            let severity = KeyValue::new("severity", same[0].severity.to_string().to_lowercase());
            self.findings.add(same.len() as u64, &[severity]);
        }
    }

    pub(crate) fn queue_measured(&self, depth: u64) {
        self.queue_depth.record(depth, &[]);
    }
}

fn seconds_histogram(meter: &Meter, name: &'static str) -> Histogram<f64> {
    meter.f64_histogram(name).with_unit("s").with_boundaries(SECONDS.into()).build()
}
