//! Bearer tokens. This layer only finds out who is calling: each handler asks the [`Principal`] for
//! the scope that it needs.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use smith_config::ServerToken;
use tonic::Status;
use tonic::service::Routes;

use crate::{Principal, describe};

/// Who may call a server.
#[derive(Clone, Debug)]
pub enum Admission {
    /// Whoever can connect.
    Anyone,
    /// Whoever holds one of these, as far as its grant goes.
    Tokens(Arc<[ServerToken]>),
}

impl Admission {
    fn principal(&self, headers: &HeaderMap) -> Result<Principal, Status> {
        let Self::Tokens(tokens) = self else { return Ok(Principal::local_user()) };
        let missing = || Status::unauthenticated("the server needs a token: set AGENTSMITH_TOKEN");
        holder_of(tokens, bearer(headers).ok_or_else(missing)?)
    }
}

pub(crate) fn around(routes: Routes, admission: Admission) -> Routes {
    routes.into_axum_router().layer(from_fn_with_state(admission, admit)).into()
}

async fn admit(State(admission): State<Admission>, mut request: Request, next: Next) -> Response {
    let method = request.uri().path();
    match admission.principal(request.headers()) {
        Ok(principal) => {
            tracing::debug!(method, holder = principal.name(), "call admitted");
            request.extensions_mut().insert(principal);
            next.run(request).await
        }
        Err(status) => {
            tracing::warn!(method, reason = describe(&status), "call refused");
            status.into_http()
        }
    }
}

/// Whoever holds the token `offered`, if it is one of `tokens`.
pub fn holder_of(tokens: &[ServerToken], offered: &str) -> Result<Principal, Status> {
    let held = tokens
        .iter()
        .find(|known| known.token.as_ref().is_some_and(|token| token.matches(offered.as_bytes())));
    let unknown = || Status::unauthenticated("the server does not accept this token");
    held.map(Principal::of_token).ok_or_else(unknown)
}

/// The token in a request's `Authorization` header.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

#[cfg(test)]
mod tests {
    use smith_config::{Credential, Grant};
    use tonic::Code;

    use super::*;

    fn caller(header: &str) -> Result<String, Code> {
        let tokens = [("unset", None), ("dashboard", Some("r"))].map(|(name, value)| ServerToken {
            name: name.to_owned(),
            token: value.map(Credential::new),
            grant: Grant::everything(),
        });
        let headers = HeaderMap::from_iter([(AUTHORIZATION, header.parse().unwrap())]);
        let principal = Admission::Tokens(tokens.into()).principal(&headers);
        principal.map(|known| known.name().to_owned()).map_err(|status| status.code())
    }

    #[test]
    fn only_the_whole_value_of_a_token_that_has_one_is_admitted() {
        assert_eq!(caller("bearer  r"), Ok("the token `dashboard`".into()));
        for header in ["", "Bearer", "Bearer ", "Bearer rr", "Basic r", "r"] {
            assert_eq!(caller(header), Err(Code::Unauthenticated), "{header}");
        }
    }
}
