//! Requests to advisory services and registries.

use std::io::Read;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use flate2::read::GzDecoder;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::CONTENT_ENCODING;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use serde::de::DeserializeOwned;
use smith_http::BodyError;

/// Room for a large package, or for a registry's description of a very old one.
const MAX_BODY_BYTES: usize = 256 * 1024 * 1024;

/// How long a connection may stay silent. OSV works on a batch for up to 35 s before it answers.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

const MAX_RETRY_AFTER: Duration = Duration::from_secs(20);

/// Why a request gave no usable answer. It never holds the address, which may hold a login.
#[derive(Debug, thiserror::Error)]
pub enum WebError {
    /// No answer came.
    #[error(transparent)]
    Transport(reqwest::Error),
    /// The server refused.
    #[error("HTTP {status}")]
    Status {
        /// What it answered.
        status: StatusCode,
        /// How long it asked to be left alone.
        retry_after: Option<Duration>,
    },
    /// The body could not be read whole.
    #[error(transparent)]
    Body(#[from] BodyError),
    /// The body is not what the protocol promises.
    #[error("an unexpected answer: {0}")]
    Unexpected(String),
}

impl From<reqwest::Error> for WebError {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

impl WebError {
    /// The server took the request, and then said nothing.
    fn is_read_timeout(&self) -> bool {
        match self {
            Self::Transport(error) | Self::Body(BodyError::Transport(error)) => {
                error.is_timeout() && !error.is_connect()
            }
            _ => false,
        }
    }

    /// A timeout has already waited, and trying again would make a scan with no network slow.
    fn is_transient(&self) -> bool {
        match self {
            Self::Transport(error) => !error.is_timeout() && !error.is_builder(),
            Self::Status { status, .. } => {
                status.is_server_error() || matches!(status.as_u16(), 408 | 429)
            }
            Self::Body(error) => matches!(error, BodyError::Transport(_)),
            Self::Unexpected(_) => false,
        }
    }
}

/// A client for addresses that the operator chose.
pub(crate) fn client() -> Result<Client, WebError> {
    Ok(smith_http::client_builder().read_timeout(READ_TIMEOUT).build()?)
}

/// A client for addresses that a repository chose. An IP address never reaches the resolver, so
/// the caller refuses those, and no redirect is followed that could lead to one.
pub(crate) fn public_client() -> Result<Client, WebError> {
    let builder =
        smith_http::client_builder().read_timeout(READ_TIMEOUT).https_only(true).no_proxy();
    Ok(builder.redirect(Policy::none()).dns_resolver(PublicHosts).build()?)
}

struct PublicHosts;

impl Resolve for PublicHosts {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = smith_http::public_addresses(name.as_str(), 0).await?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// Sends `request` once. Anything but success is an error.
pub(crate) async fn send(request: RequestBuilder) -> Result<Response, WebError> {
    let response = request.send().await?;
    if response.status().is_success() {
        return Ok(response);
    }
    let retry_after = smith_http::retry_after(response.headers());
    Err(WebError::Status { status: response.status(), retry_after })
}

/// Runs `attempt` until it succeeds, fails for good, has failed four times or timed out twice.
pub(crate) async fn retrying<T, Attempt>(attempt: impl FnMut() -> Attempt) -> Result<T, WebError>
where
    Attempt: Future<Output = Result<T, WebError>>,
{
    let backoff = ExponentialBuilder::new().with_min_delay(Duration::from_millis(150));

    let mut read_timeouts = 0;
    let should_retry = move |error: &WebError| {
        if !error.is_read_timeout() {
            return error.is_transient();
        }
        read_timeouts += 1;
        read_timeouts == 1
    };
    attempt.retry(backoff).when(should_retry).adjust(delay_for).await
}

/// The server's `Retry-After` replaces the backoff's `delay`, which is `None` after the last try.
fn delay_for(error: &WebError, delay: Option<Duration>) -> Option<Duration> {
    match error {
        WebError::Status { retry_after: Some(wait), .. } => {
            delay.map(|_| MAX_RETRY_AFTER.min(*wait))
        }
        _ => delay,
    }
}

/// The body of `response`, unpacked if it came compressed, as NuGet's always do.
pub(crate) async fn body(response: Response) -> Result<Vec<u8>, WebError> {
    let is_packed =
        response.headers().get(CONTENT_ENCODING).is_some_and(|encoding| encoding == "gzip");
    let body = smith_http::bounded_body(response, MAX_BODY_BYTES).await?;
    if !is_packed || body.is_empty() {
        return Ok(body);
    }
    let mut unpacked = Vec::new();
    match GzDecoder::new(&*body).take(MAX_BODY_BYTES as u64).read_to_end(&mut unpacked) {
        Ok(MAX_BODY_BYTES) => Err(BodyError::TooLarge(MAX_BODY_BYTES).into()),
        Ok(_) => Ok(unpacked),
        Err(error) => Err(WebError::Unexpected(error.to_string())),
    }
}

/// The JSON answer to `request`, sent once.
pub(crate) async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, WebError> {
    let body = body(send(request).await?).await?;
    serde_json::from_slice(&body).map_err(|error| WebError::Unexpected(error.to_string()))
}

/// The scheme, host and port of `address`: all of it that is safe to print.
pub(crate) fn origin(address: &str) -> String {
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    // A login that holds an unescaped `/` would otherwise pass for the host.
    let host = match authority.rsplit_once('@') {
        None if authority
            .rsplit_once(':')
            .is_some_and(|(_, port)| port.parse::<u16>().is_err()) =>
        {
            rest.split_once('@').map_or(authority, |(_, after)| after)
        }
        None => authority,
        Some((_, host)) => host,
    };
    format!("{scheme}://{}", host.split('/').next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_silent_server_is_asked_once_more() {
        let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", silent.local_addr().unwrap());
        let impatient = smith_http::client_builder().no_proxy();
        let client = impatient.read_timeout(Duration::from_millis(100)).build().unwrap();

        let mut attempts = 0;
        let outcome = retrying(|| {
            attempts += 1;
            send(client.post(&address))
        })
        .await;

        assert!(outcome.unwrap_err().is_read_timeout());
        assert_eq!(attempts, 2);
    }

    #[test]
    fn an_origin_holds_no_login_path_or_query() {
        for address in [
            "http://me:hunter2@registry.example:81/a?key=hunter2",
            "http://me:hun/ter2@registry.example:81/a",
            "http://registry.example:81/@scope/hunter2",
        ] {
            assert_eq!(origin(address), "http://registry.example:81");
        }
    }
}
