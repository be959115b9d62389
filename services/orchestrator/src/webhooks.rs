//! The HTTP listener that forges and trackers call.

use std::io;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use smith_finding::error_chain;
use smith_forge::{Delivery, Rejection, Subject, Trigger};
use smith_kit::describe;
use smith_proto::{Job, ReviewScope, ScanRequest};
use tokio::net::TcpListener;
use tonic::{Code, Status};

use crate::{OrchestratorService, submission, thread};

/// A body is held in memory before its signature can be checked.
const MAX_BODY_BYTES: usize = 8 * 1024 * 1024;

type Answer = (StatusCode, String);

impl OrchestratorService {
    /// Takes webhooks on `listener`, for as long as the process runs.
    pub async fn serve_webhooks(self, listener: TcpListener) -> io::Result<()> {
        let routes = Router::new()
            .route("/health", get(async || "ok\n"))
            .route("/webhook", post(receive))
            .route("/webhook/{sender}", post(receive))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .with_state(self);
        axum::serve(listener, routes).await
    }
}

async fn receive(
    State(service): State<OrchestratorService>,
    route: Option<Path<String>>,
    headers: HeaderMap,
    body: Bytes,
) -> Answer {
    // A sender that tires of waiting drops the connection, and with it this future. A task goes on.
    let answering = tokio::spawn(async move {
        let route = route.as_ref().map(|Path(sender)| sender.as_str());
        answer(&service, Delivery { route, headers: &headers, body: &body }).await
    });
    let (status, text) = match answering.await {
        Ok(answer) => answer,
        Err(_panic) => (StatusCode::INTERNAL_SERVER_ERROR, "the scan was not started".to_owned()),
    };
    tracing::info!(%status, answer = text, "webhook");
    (status, text + "\n")
}

async fn answer(service: &OrchestratorService, delivery: Delivery<'_>) -> Answer {
    let triggers = match delivery.triggers(&service.context.config).await {
        Ok(triggers) => triggers,
        Err(rejection) => {
            let status = match rejection {
                Rejection::Unauthenticated => StatusCode::UNAUTHORIZED,
                Rejection::Malformed => StatusCode::BAD_REQUEST,
                Rejection::Ignored(_) => StatusCode::OK,
                Rejection::Forge(_) => StatusCode::BAD_GATEWAY,
            };
            return (status, error_chain(&rejection));
        }
    };
    match start(service, triggers).await {
        Ok(run_ids) => (StatusCode::ACCEPTED, run_ids.join("\n")),
        Err(status) if status.code() == Code::Aborted => {
            (StatusCode::BAD_GATEWAY, describe(&status))
        }
        Err(status) => (StatusCode::INTERNAL_SERVER_ERROR, describe(&status)),
    }
}

async fn start(
    service: &OrchestratorService,
    triggers: Vec<Trigger>,
) -> Result<Vec<String>, Status> {
    let mut run_ids = Vec::new();
    for trigger in triggers {
        let runs = service.start_all(jobs(service, trigger).await?).await?;
        run_ids.extend(runs.into_iter().map(|run| run.run_id));
    }
    Ok(run_ids)
}

async fn jobs(service: &OrchestratorService, trigger: Trigger) -> Result<Vec<Job>, Status> {
    let config = &service.context.config;
    let Trigger { project, repo, thread, key } = trigger;
    let pull_request = match thread.subject {
        Subject::PullRequest(number) => number,
        Subject::Ticket(_) => 0,
    };
    let request = ScanRequest {
        project,
        pull_request,
        comment: true,
        // Whoever sets a label or opens a ticket asks for more than the gate does.
        review: ReviewScope::All.into(),
        idempotency_key: key,
        ..Default::default()
    };
    let repos = match repo {
        Some(repo) => vec![repo],
        None => submission::repositories(config, &request).await?,
    };
    let mut jobs = submission::jobs(config, service.context.caller, request, &repos)?;
    for job in &mut jobs {
        job.thread = Some(thread::stored(&thread));
    }
    Ok(jobs)
}
