//! Signing in, with a token or with OpenID Connect, and signing out.

mod oidc;
mod secret;
pub(crate) mod session;
mod signatures;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use maud::html;
use smith_config::{Oidc, Scope};
use smith_finding::error_chain;
use smith_html::{Tone, notice};
use smith_proto::session::Holder;
use tonic::Status;
use url::Url;

use self::oidc::Provider;
pub(crate) use self::secret::Secret;
use self::session::Cookie;
use crate::address::{self, Fields};
use crate::layout::{Answer, bare_page};
use crate::visit::Visit;
use crate::{Console, guard};

/// Where the provider sends people back to.
pub(crate) const CALLBACK: &str = "/sign-in/callback";

/// The field that names the page to go to after signing in.
const NEXT: &str = "next";

pub(crate) async fn page(State(console): State<Arc<Console>>, uri: Uri) -> Response {
    if !console.has_sign_in() {
        return Redirect::to("/").into_response();
    }
    form(&console, &query_of(&uri), None).into_response()
}

fn form(console: &Console, fields: &Fields, refusal: Option<&str>) -> impl IntoResponse + use<> {
    let next = address::local(fields.get(NEXT));
    let has_provider = console.config.server.web.oidc.is_some();
    bare_page(
        "Sign in",
        html! {
            @if let Some(reason) = refusal { div role="alert" { (notice(Tone::Danger, "Refused", reason)) } }
            @if has_provider {
                a.button.primary href=(address::page("/sign-in/start", &[(NEXT, &next)])) {
                    "Sign in with your organisation's account"
                }
            }
            @if !console.tokens().is_empty() {
                form.stack method="post" action="/sign-in" {
                    input type="hidden" name=(NEXT) value=(next);
                    label.field {
                        @if has_provider { "Or use one of the server's tokens" }
                        @else { "One of the server's tokens" }
                        input type="password" name="token" required autocomplete="current-password";
                    }
                    button.primary[!has_provider] { "Sign in with the token" }
                }
            }
        },
    )
}

pub(crate) async fn with_token(State(console): State<Arc<Console>>, body: Body) -> Answer {
    let fields = guard::read_form(body).await?;
    let offered = fields.text("token");
    let principal = smith_kit::holder_of(console.tokens(), &offered);
    if principal.and_then(|holder| holder.repositories(Scope::Read)).is_err() {
        tracing::warn!("a sign-in with a token was refused");
        let reason = "The server has no such token, or it lacks the read scope.";
        return Ok(
            (StatusCode::UNAUTHORIZED, form(&console, &fields, Some(reason))).into_response()
        );
    }
    let secret = Secret::random();
    let holder = Holder::TokenHash(secret.hash_of_token(&offered));
    let cookie = session::start(&console, &secret, holder).await?;
    Ok(([(SET_COOKIE, cookie)], Redirect::to(&address::local(fields.get(NEXT)))).into_response())
}

/// Sends the visitor to the provider. What the way back needs waits in a cookie, so any replica can
/// take them in, and only the browser that set out can arrive.
pub(crate) async fn start(State(console): State<Arc<Console>>, uri: Uri) -> Answer {
    let attempt = Secret::random();
    let provider = provider(&console).await?;
    let next = address::local(query_of(&uri).get(NEXT));
    let pending = address::page("", &[("attempt", attempt.expose()), (NEXT, &next)]);
    let cookie = Cookie::SignIn.set(&console, pending.trim_start_matches('?'));
    Ok(([(SET_COOKIE, cookie)], Redirect::to(provider.sign_in_address(&attempt).as_str()))
        .into_response())
}

pub(crate) async fn callback(
    State(console): State<Arc<Console>>,
    headers: HeaderMap,
    uri: Uri,
) -> Answer {
    let answer = query_of(&uri);
    let pending =
        Fields::parse(Cookie::SignIn.read(&console, &headers).unwrap_or_default().as_bytes());
    let attempt = pending.get("attempt").map(Secret::from_cookie);
    let Some(attempt) = attempt.filter(|attempt| oidc::is_answer_to(attempt, &answer)) else {
        let reason = "this sign-in did not start in this browser, or took too long";
        return Err(Status::unauthenticated(reason).into());
    };
    let person = provider(&console).await?.person(&attempt, &answer).await.map_err(|error| {
        tracing::warn!(error = error_chain(&error), "a sign-in with OpenID Connect failed");
        Status::unauthenticated(error.to_string())
    })?;
    if settings(&console)?.0.grants(&person.groups).is_empty() {
        tracing::warn!(name = person.name, groups = ?person.groups, "a person with no role was refused");
        let reason = format!("{} is in no group that has a role in this console", person.name);
        return Err(Status::permission_denied(reason).into());
    }
    tracing::info!(name = person.name, "signed in");
    let session = session::start(&console, &Secret::random(), Holder::Person(person)).await?;
    let cookies = [(SET_COOKIE, session), (SET_COOKIE, Cookie::SignIn.clear(&console))];
    Ok((AppendHeaders(cookies), Redirect::to(&address::local(pending.get(NEXT)))).into_response())
}

pub(crate) async fn sign_out(visit: Visit) -> Answer {
    let cookie = session::end(&visit.console, &visit.secret).await?;
    Ok(([(SET_COOKIE, cookie)], Redirect::to("/sign-in")).into_response())
}

/// The provider's settings, and the console's public address.
fn settings(console: &Console) -> Result<(&Oidc, &Url), Status> {
    let web = &console.config.server.web;
    let both = web.oidc.as_ref().zip(web.url.as_ref());
    both.ok_or_else(|| Status::not_found("the server has no OpenID provider"))
}

async fn provider(console: &Console) -> Result<Provider<'_>, Status> {
    let (oidc, public_url) = settings(console)?;
    let mut callback = public_url.clone();
    callback.set_path(CALLBACK);
    Provider::discover(oidc, callback).await.map_err(|error| {
        // Whoever asks is not signed in, so only the log has the details.
        tracing::warn!(error = error_chain(&error), "cannot use the OpenID provider");
        Status::unavailable("the OpenID provider cannot be used; the server's log says why")
    })
}

fn query_of(uri: &Uri) -> Fields {
    Fields::parse(uri.query().unwrap_or_default().as_bytes())
}
