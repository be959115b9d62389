//! What every request passes before it reaches a page.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, Method, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use smith_kit::Principal;
use tonic::Status;
use url::{Position, Url};

use crate::Console;
use crate::address::{self, Fields};
use crate::layout::Failure;
use crate::sign_in::session;
use crate::visit::{FORM_TOKEN, Visit};

/// A form with a thousand findings or repositories takes about a tenth of this.
const MAX_FORM_BYTES: usize = 2 * 1024 * 1024;

/// No inline script or style, nothing from another site, and no framing.
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Refuses what another site makes a browser send, and gives every answer its protective headers.
pub(crate) async fn protect(
    State(console): State<Arc<Console>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match check_origin(&console, &request) {
        Ok(()) => next.run(request).await,
        Err(status) => Failure::from(status).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check_origin(console: &Console, request: &Request) -> Result<(), Status> {
    let headers = request.headers();
    // HTTP/2 has no `Host` header.
    let host = request.uri().authority().map(|authority| authority.as_str());
    let host = host.or(header_text(headers, "host")).unwrap_or_default();
    // A site can point its own name at 127.0.0.1, and would then count as the console's origin.
    let own_url = Url::parse(&format!("http://{host}"));
    if !console.has_sign_in() && !own_url.is_ok_and(|url| smith_config::is_loopback(&url)) {
        return Err(Status::permission_denied(
            "a console with no sign-in answers only as `localhost` or a loopback address",
        ));
    }
    if only_reads(request.method()) {
        return Ok(());
    }
    let is_from_console =
        match (header_text(headers, "sec-fetch-site"), header_text(headers, "origin")) {
            (Some(site), _) => site == "same-origin",
            (None, Some(origin)) => Url::parse(origin).is_ok_and(|origin| {
                let public_url = console.config.server.web.url.as_ref();
                public_url.is_some_and(|url| url.origin() == origin.origin())
                    || origin[Position::BeforeHost..Position::AfterPort] == *host
            }),
            // No browser sent it.
            (None, None) => true,
        };
    if !is_from_console {
        return Err(Status::permission_denied("this form was sent from another site"));
    }
    Ok(())
}

/// Lets in whoever has signed in, and hands the page a [`Visit`].
pub(crate) async fn admit(
    State(console): State<Arc<Console>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (mut head, body) = request.into_parts();
    let bearer = smith_kit::bearer(&head.headers);
    let (principal, secret) = if !console.has_sign_in() {
        (Principal::local_user(), console.form_secret.clone())
    } else if let Some(offered) = bearer {
        (smith_kit::holder_of(console.tokens(), offered)?, console.form_secret.clone())
    } else if let Some(signed_in) = session::find(&console, &head.headers).await? {
        signed_in
    } else {
        return Ok(to_sign_in(&head.method, &head.uri));
    };

    let fields = match only_reads(&head.method) {
        true => Fields::parse(head.uri.query().unwrap_or_default().as_bytes()),
        false => read_form(body).await?,
    };
    // A browser adds cookies to any site's request, but never a bearer token.
    let is_by_token = console.has_sign_in() && bearer.is_some();
    let is_signed = secret.accepts_form_token(&fields.text(FORM_TOKEN));
    if !only_reads(&head.method) && !is_by_token && !is_signed {
        let advice = "this form is out of date: go back, reload the page and send it again";
        return Err(Status::permission_denied(advice).into());
    }
    let path = head.uri.path().to_owned();
    head.extensions.insert(Visit { console, principal, secret, path, fields });
    Ok(next.run(Request::from_parts(head, Body::empty())).await)
}

pub(crate) async fn read_form(body: Body) -> Result<Fields, Status> {
    let bytes = to_bytes(body, MAX_FORM_BYTES).await;
    let bytes =
        bytes.map_err(|_| Status::invalid_argument("the form is cut short, or over 2 MiB"))?;
    Ok(Fields::parse(&bytes))
}

fn to_sign_in(method: &Method, uri: &Uri) -> Response {
    let wanted = uri.path_and_query().filter(|_| only_reads(method));
    let wanted = wanted.map_or("", |address| address.as_str());
    Redirect::to(&address::page("/sign-in", &[("next", wanted)])).into_response()
}

fn only_reads(method: &Method) -> bool {
    method == Method::GET || method == Method::HEAD
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().unwrap_or_default())
}
