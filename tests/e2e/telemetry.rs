//! Logs, and what a collector on loopback receives over OTLP.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc;

use opentelemetry_proto::tonic::collector::metrics::v1::ExportMetricsServiceRequest;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{
    TraceService, TraceServiceServer,
};
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use opentelemetry_proto::tonic::common::v1::any_value::Value as Any;
use opentelemetry_proto::tonic::metrics::v1::metric::Data;
use opentelemetry_proto::tonic::metrics::v1::number_data_point::Value as Number;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, Span};
use prost::Message;
use serde_json::Value;
use smith_model_mock::{MockModel, diligent};
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox::{Sandbox, UNSAFE_LINE, assert_contains, token};
use crate::server::{Server, Split};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";

/// Takes OTLP over HTTP.
struct Collector(MockServer);

impl Collector {
    async fn start() -> Self {
        let server = MockServer::builder().start().await;
        Mock::given(any()).respond_with(ResponseTemplate::new(200)).mount(&server).await;
        Self(server)
    }

    async fn received<M: Message + Default>(&self, path: &str) -> Vec<M> {
        let requests = self.0.received_requests().await.unwrap().into_iter();
        let sent = requests.filter(|request| request.url.path() == path);
        sent.map(|request| M::decode(&*request.body).unwrap()).collect()
    }

    /// Each metric's total: a count for a histogram.
    async fn totals(&self) -> BTreeMap<String, f64> {
        let requests = self.received::<ExportMetricsServiceRequest>("/v1/metrics").await;
        let resources = requests.into_iter().flat_map(|request| request.resource_metrics);
        let metrics = resources.flat_map(|it| it.scope_metrics).flat_map(|it| it.metrics);
        metrics.map(|metric| (metric.name, total(metric.data.unwrap()))).collect()
    }
}

fn total(data: Data) -> f64 {
    let points = match data {
        Data::Histogram(it) => return it.data_points.iter().map(|it| it.count as f64).sum(),
        Data::Sum(sum) => sum.data_points,
        Data::Gauge(gauge) => gauge.data_points,
        other => panic!("{other:?}"),
    };
    let value = |number| match number {
        Number::AsDouble(value) => value,
        Number::AsInt(value) => value as f64,
    };
    points.into_iter().filter_map(|point| point.value).map(value).sum()
}

/// Each span, after the name of its service.
fn spans(requests: impl IntoIterator<Item = ExportTraceServiceRequest>) -> Vec<(String, Span)> {
    let of_resource = |ResourceSpans { resource, scope_spans, .. }| {
        let name = resource.unwrap().attributes.into_iter().find(|it| it.key == "service.name");
        let Some(Any::StringValue(name)) = name.unwrap().value.unwrap().value else { panic!() };
        scope_spans.into_iter().flat_map(|it| it.spans).map(move |span| (name.clone(), span))
    };
    requests.into_iter().flat_map(|it| it.resource_spans).flat_map(of_resource).collect()
}

#[tokio::test]
async fn one_trace_covers_the_client_and_all_five_services_and_the_scan_is_measured() {
    let (collector, model) = (Collector::start().await, MockModel::start(diligent));
    let sandbox = Sandbox::new().with_variable(ENDPOINT, collector.0.uri());
    let sandbox = sandbox.with_variable("ANTHROPIC_BASE_URL", model.url());
    let sandbox = sandbox.with_variable("ANTHROPIC_API_KEY", "not-a-real-key");
    sandbox.commit("old.env", format!("A={}\n", token(0)));
    sandbox.write("app.py", UNSAFE_LINE);
    let Split { orchestrator, others } = Split::start(&sandbox);
    let arguments = format!("--model anthropic/claude-opus-5-6 --server {}", orchestrator.url);
    let findings = sandbox.scan(&arguments).exits_with(0).findings().len();
    let servers = Vec::from_iter(others.into_iter().chain([orchestrator]));
    servers.iter().for_each(Server::ask_to_stop);
    servers.into_iter().for_each(|server| drop(server.log_at_exit()));

    let spans = spans(collector.received("/v1/traces").await);
    let services: BTreeSet<_> = spans.iter().map(|(service, _)| service.as_str()).collect();
    let roles = ["", "-master-agent", "-orchestrator", "-refuter", "-reporter", "-scanner"];
    assert_eq!(Vec::from_iter(services), roles.map(|role| format!("agent-smith{role}")));
    assert_eq!(BTreeSet::from_iter(spans.iter().map(|(_, span)| &span.trace_id)).len(), 1);
    let parent = |child: &Span| spans.iter().find(|(_, it)| it.span_id == child.parent_span_id);
    assert_eq!(spans.iter().filter(|(_, span)| parent(span).is_none()).count(), 1);
    let (_, review) = spans.iter().find(|(_, span)| span.name.ends_with("/Review")).unwrap();
    assert_eq!(parent(review).unwrap().1.name, "AgenticMaster");

    let totals = collector.totals().await;
    assert_eq!(totals["agentsmith.step.duration"], 22.0);
    assert_eq!(totals["agentsmith.scan.duration"], 1.0);
    assert_eq!(totals["agentsmith.findings"], findings as f64);
    assert!(totals["agentsmith.model.tokens"] > 0.0 && totals["agentsmith.model.cost"] > 0.0);
    assert!(totals.contains_key("agentsmith.queue.depth"));
}

struct GrpcCollector(mpsc::Sender<ExportTraceServiceRequest>);

#[tonic::async_trait]
impl TraceService for GrpcCollector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        self.0.send(request.into_inner()).unwrap();
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_embedded_scan_joins_its_jobs_trace_over_grpc() {
    let (sender, requests) = mpsc::channel();
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = incoming.local_addr().unwrap();
    let collector = TraceServiceServer::new(GrpcCollector(sender));
    tokio::spawn(tonic::transport::Server::builder().serve_with_incoming(collector, incoming));
    let sandbox = Sandbox::new()
        .with_variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", format!("http://{address}"))
        .with_variable("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
        .with_variable("TRACEPARENT", format!("00-{}-{}-01", "07".repeat(16), "01".repeat(8)));
    sandbox.scan("").exits_with(0);

    let spans = spans(requests.try_iter());
    assert!(spans.iter().any(|(_, span)| span.name == "agentsmith.v1.Scanner/ScanTree"));
    assert!(spans.iter().all(|(_, span)| span.trace_id == [7; 16]));
}

#[tokio::test]
async fn a_collector_that_is_switched_off_or_misnamed_changes_no_scan() {
    let collector = Collector::start().await;
    let sandbox = Sandbox::new().with_variable(ENDPOINT, collector.0.uri());
    sandbox.with_variable("OTEL_SDK_DISABLED", "true").scan("").exits_with(0);
    assert!(collector.0.received_requests().await.unwrap().is_empty());

    let sandbox = Sandbox::new().with_variable(ENDPOINT, "not an address");
    assert_contains(sandbox.scan("").exits_with(0).stderr, "no telemetry is exported");
}

#[test]
fn every_line_of_a_json_log_is_an_object_and_a_steps_names_its_run() {
    let sandbox = Sandbox::new();
    sandbox.configure("server: {git_host: []}");
    let server = Server::start(&sandbox, "all --log-format json");
    sandbox.scan(&format!("--server {}", server.url)).exits_with(0);
    server.ask_to_stop();

    let log = server.log_at_exit();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["level"], "WARN");
    let step = lines.iter().find(|line| line["message"] == "step finished").unwrap();
    assert_eq!(step["span"]["step"], "LoadCatalog");
    assert!(step["span"]["run"].is_string(), "{step}");
}

#[test]
fn a_log_that_goes_to_no_terminal_has_no_colours() {
    let host = Sandbox::without_git();
    let greeting = &Server::start(&host, "reporter").greeting;
    assert!(!greeting.contains('\x1b'), "{greeting}");
}
