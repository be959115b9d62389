//! Sessions and their cookies.

use axum::http::HeaderMap;
use axum::http::header::COOKIE;
use jiff::Timestamp;
use smith_kit::Principal;
use smith_proto::session::Holder;
use smith_proto::sessions_client::SessionsClient;
use smith_proto::{Session, SessionRef};
use tonic::service::Routes;
use tonic::{Code, Status};

use super::Secret;
use crate::Console;

/// The cookies that the console sets.
#[derive(Clone, Copy)]
pub(super) enum Cookie {
    Session,
    /// A sign-in that is under way at the provider.
    SignIn,
}

impl Cookie {
    fn lifetime_seconds(self) -> i64 {
        match self {
            // A working day. A person's groups are learnt anew only at the next sign-in.
            Self::Session => 8 * 60 * 60,
            Self::SignIn => 10 * 60,
        }
    }

    /// Over HTTPS, the prefix keeps other hosts of the same domain from setting the cookie.
    fn name(self, console: &Console) -> String {
        let prefix = if console.is_secure { "__Host-" } else { "" };
        match self {
            Self::Session => format!("{prefix}agentsmith_session"),
            Self::SignIn => format!("{prefix}agentsmith_sign_in"),
        }
    }

    /// The `Set-Cookie` header that gives it `value`.
    pub(super) fn set(self, console: &Console, value: &str) -> String {
        self.header(console, value, self.lifetime_seconds())
    }

    pub(super) fn clear(self, console: &Console) -> String {
        self.header(console, "", 0)
    }

    fn header(self, console: &Console, value: &str, seconds: i64) -> String {
        let (name, secure) = (self.name(console), if console.is_secure { "; Secure" } else { "" });
        // With `Strict`, neither the provider's redirect nor a link in a ticket would be signed in.
        format!("{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}")
    }

    pub(super) fn read<'a>(self, console: &Console, headers: &'a HeaderMap) -> Option<&'a str> {
        let name = self.name(console);
        let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
        let mut pairs = lines.flat_map(|line| line.split(';'));
        pairs.find_map(|pair| pair.trim().strip_prefix(&name)?.strip_prefix('='))
    }
}

fn sessions(console: &Console) -> SessionsClient<Routes> {
    SessionsClient::new(console.api.clone())
}

fn id_of(secret: &Secret) -> String {
    secret.derive("session")
}

/// Stores a session, and returns the header that sets its cookie.
pub(super) async fn start(
    console: &Console,
    secret: &Secret,
    holder: Holder,
) -> Result<String, Status> {
    let expires_ms = Timestamp::now().as_millisecond() + Cookie::Session.lifetime_seconds() * 1000;
    sessions(console)
        .start(Session { id: id_of(secret), expires_ms, holder: Some(holder) })
        .await?;
    Ok(Cookie::Session.set(console, secret.expose()))
}

/// Ends a session, and returns the header that clears its cookie.
pub(super) async fn end(console: &Console, secret: &Secret) -> Result<String, Status> {
    sessions(console).end(SessionRef { id: id_of(secret) }).await?;
    Ok(Cookie::Session.clear(console))
}

/// Whoever is signed in with the cookie in `headers`, with what today's configuration allows them.
pub(crate) async fn find(
    console: &Console,
    headers: &HeaderMap,
) -> Result<Option<(Principal, Secret)>, Status> {
    let Some(secret) = Cookie::Session.read(console, headers).map(Secret::from_cookie) else {
        return Ok(None);
    };
    let session = match sessions(console).find(SessionRef { id: id_of(&secret) }).await {
        Ok(response) => response.into_inner(),
        Err(status) if status.code() == Code::NotFound => return Ok(None),
        Err(status) => return Err(status),
    };
    let principal = match session.holder {
        Some(Holder::Person(person)) => {
            let provider = console.config.server.web.oidc.as_ref();
            let grants = provider.map(|oidc| oidc.grants(&person.groups)).unwrap_or_default();
            (!grants.is_empty()).then(|| Principal::new(&person.name, grants))
        }
        Some(Holder::TokenHash(hash)) => {
            let mut tokens = console.tokens().iter();
            let held = tokens.find(|known| {
                known
                    .token
                    .as_ref()
                    .is_some_and(|token| secret.hash_of_token(token.expose()) == hash)
            });
            held.map(Principal::of_token)
        }
        None => None,
    };
    Ok(principal.map(|principal| (principal, secret)))
}
