//! The OTLP exporters, which the standard `OTEL_*` variables switch on and configure.

use opentelemetry::global;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{ExporterBuildError, MetricExporter, SpanExporter, WithTonicConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{SdkTracer, SdkTracerProvider};
use smith_config::Environment;
use tonic::transport::ClientTlsConfig;

/// How a signal travels.
enum Transport {
    Http,
    Grpc,
}

impl Transport {
    /// That of `signal`, which is `TRACES` or `METRICS`; `None` if it is not exported.
    fn of(signal: &str, environment: &Environment) -> Option<Self> {
        let is_off = says(environment.get("OTEL_SDK_DISABLED"), "true")
            || says(environment.get(&format!("OTEL_{signal}_EXPORTER")), "none");
        if is_off || setting(environment, signal, "ENDPOINT").is_none() {
            return None;
        }
        let is_grpc = says(setting(environment, signal, "PROTOCOL"), "grpc");
        Some(if is_grpc { Self::Grpc } else { Self::Http })
    }
}

/// The exporter's setting for `signal`, or else the one for all signals.
fn setting(environment: &Environment, signal: &str, name: &str) -> Option<String> {
    let own = environment.get(&format!("OTEL_EXPORTER_OTLP_{signal}_{name}"));
    own.or_else(|| environment.get(&format!("OTEL_EXPORTER_OTLP_{name}")))
}

fn says(value: Option<String>, word: &str) -> bool {
    value.is_some_and(|value| value.eq_ignore_ascii_case(word))
}

fn resource(service: &str, environment: &Environment) -> Resource {
    let name = environment.get("OTEL_SERVICE_NAME").unwrap_or_else(|| service.to_owned());
    Resource::builder().with_service_name(name).build()
}

fn tls() -> ClientTlsConfig {
    ClientTlsConfig::new().with_native_roots()
}

/// The providers of the signals that are exported.
#[derive(Default)]
pub(super) struct Exporters {
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
}

impl Exporters {
    pub(super) fn start(
        service: &str,
        environment: &Environment,
    ) -> Result<Self, ExporterBuildError> {
        let mut exporters = Self::default();
        if let Some(transport) = Transport::of("TRACES", environment) {
            smith_http::install_tls_provider();
            let exporter = match transport {
                Transport::Http => SpanExporter::builder().with_http().build(),
                Transport::Grpc => {
                    SpanExporter::builder().with_tonic().with_tls_config(tls()).build()
                }
            };
            let provider = SdkTracerProvider::builder().with_batch_exporter(exporter?);
            global::set_text_map_propagator(TraceContextPropagator::new());
            exporters.traces = Some(provider.with_resource(resource(service, environment)).build());
        }
        if let Some(transport) = Transport::of("METRICS", environment) {
            smith_http::install_tls_provider();
            let exporter = match transport {
                Transport::Http => MetricExporter::builder().with_http().build(),
                Transport::Grpc => {
                    MetricExporter::builder().with_tonic().with_tls_config(tls()).build()
                }
            };
            let provider = SdkMeterProvider::builder().with_periodic_exporter(exporter?);
            let provider = provider.with_resource(resource(service, environment)).build();
            global::set_meter_provider(provider.clone());
            exporters.metrics = Some(provider);
        }
        Ok(exporters)
    }

    pub(super) fn tracer(&self) -> Option<SdkTracer> {
        self.traces.as_ref().map(|provider| provider.tracer("agent-smith"))
    }
}

impl Drop for Exporters {
    fn drop(&mut self) {
        let traces = self.traces.iter().map(SdkTracerProvider::shutdown);
        let metrics = self.metrics.iter().map(SdkMeterProvider::shutdown);
        for error in traces.chain(metrics).filter_map(Result::err) {
            crate::terminal::warning(&format!("the last telemetry was not exported: {error}"));
        }
    }
}
