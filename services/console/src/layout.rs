//! The frame around every page, and the page that tells of a failure.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use smith_config::Scope;
use smith_finding::counted;
use smith_html::{Text, Tone, notice, prose};
use smith_kit::describe;
use smith_proto::Malformed;
use tonic::{Code, Status};

use crate::assets;
use crate::visit::{DONE, Visit};

/// What a page's handler returns.
pub(crate) type Answer = Result<Response, Failure>;

/// An entry of the navigation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Overview,
    Findings,
    Repositories,
    Packages,
    Runs,
    Sweeps,
    Audit,
}

const NAVIGATION: [(Section, &str, &str); 7] = [
    (Section::Overview, "Overview", "/"),
    (Section::Findings, "Findings", "/findings"),
    (Section::Repositories, "Repositories", "/repositories"),
    (Section::Packages, "Packages", "/packages"),
    (Section::Runs, "Runs", "/runs"),
    (Section::Sweeps, "Sweeps", "/sweeps"),
    (Section::Audit, "Audit trail", "/audit"),
];

/// A page of `section`, with the navigation.
pub(crate) fn page(visit: &Visit, section: Section, title: &str, content: Markup) -> Answer {
    let sees_sweeps = visit.may_everywhere(Scope::Read);
    let body = html! {
        a.skip href="#content" { "Skip to the content" }
        header.top {
            .frame {
                (brand())
                nav aria-label="Console" {
                    @for (entry, name, address) in NAVIGATION {
                        @if entry != Section::Sweeps || sees_sweeps {
                            a href=(address) aria-current=[(entry == section).then_some("page")] {
                                (name)
                            }
                        }
                    }
                }
                @if visit.console.has_sign_in() {
                    form.cluster method="post" action="/sign-out" {
                        (visit.form_fields())
                        span.aside { (prose(visit.principal.name())) }
                        button { "Sign out" }
                    }
                }
            }
        }
        main #content.frame.stack { (confirmation(visit)) (content) }
    };
    Ok(document(title, body).into_response())
}

/// A page with no navigation, for someone who may not be signed in.
pub(crate) fn bare_page(title: &str, content: Markup) -> Html<String> {
    document(
        title,
        html! {
            main.frame.narrow.stack { (brand()) .card.padded.stack { h1 { (title) } (content) } }
        },
    )
}

fn document(title: &str, body: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (Text(title)) " · Agent Smith" }
                link rel="icon" href=(assets::address("icon.svg"));
                link rel="stylesheet" href=(assets::address("shared.css"));
                link rel="stylesheet" href=(assets::address("console.css"));
                script type="module" src=(assets::address("console.js")) {}
            }
            body { (body) }
        }
    };
    Html(page.into_string())
}

fn brand() -> Markup {
    html! {
        a.brand href="/" {
            img src=(assets::address("icon.svg")) alt="" width="22" height="22";
            "Agent Smith"
        }
    }
}

/// What a form has just done. The address gives only a verb and a count, so that a link cannot put
/// words of its own on the page.
fn confirmation(visit: &Visit) -> Markup {
    let done = visit.fields.get(DONE).and_then(|done| done.split_once('-'));
    let Some((verb, Ok(count))) = done.map(|(verb, count)| (verb, count.parse())) else {
        return Markup::default();
    };
    let message = match verb {
        "dismissed" => format!("{} dismissed.", counted(count, "finding")),
        "reopened" => format!("{} reopened.", counted(count, "finding")),
        "forgotten" => format!("{} deleted.", counted(count, "record")),
        _ => return Markup::default(),
    };
    html! { div role="status" { (notice(Tone::Good, "Done", message)) } }
}

/// Why a page cannot be shown.
pub(crate) struct Failure(Status);

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        Self(status)
    }
}

impl From<Malformed> for Failure {
    fn from(error: Malformed) -> Self {
        Self(Status::internal(error.to_string()))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (code, title) = match self.0.code() {
            Code::InvalidArgument | Code::FailedPrecondition => {
                (StatusCode::BAD_REQUEST, "That cannot be done")
            }
            Code::Unauthenticated => (StatusCode::UNAUTHORIZED, "You are not signed in"),
            Code::PermissionDenied => (StatusCode::FORBIDDEN, "That is not allowed"),
            Code::NotFound => (StatusCode::NOT_FOUND, "Not found"),
            Code::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "Try again shortly"),
            _ => (StatusCode::INTERNAL_SERVER_ERROR, "Something went wrong"),
        };
        let reason = describe(&self.0);
        if code.is_server_error() {
            tracing::error!(error = reason, "a page of the console failed");
        }
        let content =
            html! { p.sentence { (prose(&reason)) "." } a href="/" { "Go to the overview" } };
        (code, bare_page(title, content)).into_response()
    }
}

pub(crate) async fn no_such_page() -> Failure {
    Status::not_found("the console has no such page").into()
}
