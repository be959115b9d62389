//! The web console: pages about a fleet's findings, rendered on the server.
//!
//! The console is a client of the orchestrator's public API, and decides nothing about access. A
//! request passes `guard`, which checks where it comes from and who sent it. That makes a `Visit`,
//! whose calls carry the visitor's [`Principal`](smith_kit::Principal), so the API shows and allows
//! exactly what it would over gRPC. Each module of `pages` turns the answers into HTML with the
//! components of [`smith_html`].

mod address;
mod assets;
mod forge_link;
mod guard;
mod layout;
mod pages;
mod parts;
mod sign_in;
mod visit;

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use smith_config::{Config, ServerToken};
use smith_kit::Admission;
use tonic::service::Routes;

use crate::pages::{
    audit, finding, findings, new_scan, overview, packages, repositories, runs, sweeps, triage,
};
use crate::sign_in::Secret;

/// The console of one server.
pub struct Console {
    config: Arc<Config>,
    admission: Admission,
    /// The orchestrator's services, `Sessions` among them.
    api: Routes,
    /// Whether browsers reach it over HTTPS.
    is_secure: bool,
    /// What forms are signed with when there is no sign-in, and so no session.
    form_secret: Secret,
}

impl Console {
    /// A console over `api`. With [`Admission::Anyone`] it has no sign-in, and answers only to this
    /// machine's own names.
    pub fn new(config: Arc<Config>, admission: Admission, api: Routes) -> Self {
        let public_url = config.server.web.url.as_ref();
        let is_secure =
            public_url.map_or(config.server.tls.is_some(), |url| url.scheme() == "https");
        Self { config, admission, api, is_secure, form_secret: Secret::random() }
    }

    /// Every route.
    pub fn router(self) -> Router {
        let console = Arc::new(self);
        let signed_in = Router::new()
            .route("/", get(overview::page))
            .route("/findings", get(findings::page))
            .route("/finding", get(finding::page))
            .route("/dismiss", post(triage::dismiss))
            .route("/reopen", post(triage::reopen))
            .route("/forget", post(triage::forget))
            .route("/repositories", get(repositories::list))
            .route("/repository", get(repositories::page))
            .route("/packages", get(packages::page))
            .route("/advisory", get(packages::advisory))
            .route("/runs", get(runs::list))
            .route("/run", get(runs::page))
            .route("/run/report", get(runs::report))
            .route("/run/cancel", post(runs::cancel))
            .route("/sweeps", get(sweeps::list))
            .route("/sweep", get(sweeps::page))
            .route("/sweep/cancel", post(sweeps::cancel))
            .route("/scan", get(new_scan::page).post(new_scan::start))
            .route("/audit", get(audit::page))
            .route("/sign-out", post(sign_in::sign_out))
            .fallback(layout::no_such_page)
            .layer(from_fn_with_state(console.clone(), guard::admit));
        let open = Router::new()
            .route("/sign-in", get(sign_in::page).post(sign_in::with_token))
            .route("/sign-in/start", get(sign_in::start))
            .route(sign_in::CALLBACK, get(sign_in::callback))
            .route("/assets/{name}", get(assets::file))
            .with_state(console.clone());
        signed_in.merge(open).layer(from_fn_with_state(console, guard::protect))
    }

    /// The tokens that can sign in.
    fn tokens(&self) -> &[ServerToken] {
        match &self.admission {
            Admission::Anyone => &[],
            Admission::Tokens(tokens) => tokens,
        }
    }

    fn has_sign_in(&self) -> bool {
        !matches!(self.admission, Admission::Anyone)
    }
}
