//! Calling one service's JSON API: its token, its rate limits and its pages.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{ACCEPT, HeaderMap, LINK};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;
use smith_config::{Config, Credential, ForgeKind, TrackerKind};
use smith_finding::{error_chain, truncated};
use url::{Host, Url};

use crate::ForgeError;
use crate::error::MAX_PAGES;
use crate::json::text;

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: usize = 64 * 1024 * 1024;
const MAX_RETRIES: u32 = 4;

/// A limit that lifts later than this is reported, not waited for.
const MAX_WAIT: Duration = Duration::from_secs(90);

/// What GitHub asks for after a secondary rate limit that names no time.
const SECONDARY_LIMIT_WAIT: Duration = Duration::from_secs(60);

/// A request that changes something.
pub(crate) struct Change {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) body: Value,
}

enum Login {
    Anonymous,
    Bearer(Credential),
    Basic(String, Credential),
}

/// A caller of one service.
pub(crate) struct Client {
    http: reqwest::Client,
    login: Login,
    variable: &'static str,
}

impl Client {
    /// A caller of the `service` that `home` is on, with its token if that is the token's host.
    pub(crate) fn new(
        config: &Config,
        service: TrackerKind,
        home: &Url,
    ) -> Result<Self, ForgeError> {
        let (variable, token) = match service {
            TrackerKind::Forge(kind) => (kind.token_variable(), config.forge_token(kind, home)),
            // A Jira site is only ever named by the configuration.
            TrackerKind::Jira => ("JIRA_TOKEN", config.environment.credential("JIRA_TOKEN")),
        };
        let user = match service {
            TrackerKind::Forge(ForgeKind::AzureDevOps) => Some(String::new()),
            TrackerKind::Forge(_) => None,
            TrackerKind::Jira => config.environment.get("JIRA_EMAIL"),
        };
        let login = match (token, user) {
            (None, _) => Login::Anonymous,
            (Some(token), None) => Login::Bearer(token),
            (Some(token), Some(user)) => Login::Basic(user, token),
        };
        // A renamed repository redirects, on the same host.
        let redirects = Policy::custom(|attempt| match attempt.previous() {
            [first, rest @ ..] if rest.len() < 5 && first.origin() == attempt.url().origin() => {
                attempt.follow()
            }
            _ => attempt.stop(),
        });
        let http = smith_http::client_builder().timeout(TIMEOUT).redirect(redirects).build();
        Ok(Self { http: http.map_err(|error| unreachable(home, &error))?, login, variable })
    }

    pub(crate) async fn get(&self, url: &Url) -> Result<Value, ForgeError> {
        Ok(self.call(&Method::GET, url, None).await?.0)
    }

    /// Asks the GraphQL API at `url`.
    pub(crate) async fn query(&self, url: &Url, request: &Value) -> Result<Value, ForgeError> {
        Ok(self.call(&Method::POST, url, Some(request)).await?.0)
    }

    /// Whether it has no token to send.
    pub(crate) fn is_anonymous(&self) -> bool {
        matches!(self.login, Login::Anonymous)
    }

    pub(crate) async fn change(&self, change: &Change) -> Result<(), ForgeError> {
        self.call(&change.method, &change.url, Some(&change.body)).await.map(drop)
    }

    /// What `read` finds on each page from `url` on. `next` serves where there is no `Link` header.
    pub(crate) async fn gather<T>(
        &self,
        mut url: Url,
        read: impl Fn(&Value) -> Vec<T>,
        next: impl Fn(&Value) -> Option<Url>,
    ) -> Result<Vec<T>, ForgeError> {
        let mut found = Vec::new();
        for _ in 0..MAX_PAGES {
            let (page, headers) = self.call(&Method::GET, &url, None).await?;
            found.extend(read(&page));
            let Some(following) = next_link(&headers).or_else(|| next(&page)) else {
                return Ok(found);
            };
            // Behind a proxy, a forge's links name another host. The token stays on this one.
            url.set_query(following.query());
        }
        Err(ForgeError::too_many_pages())
    }

    async fn call(
        &self,
        method: &Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<(Value, HeaderMap), ForgeError> {
        let mut retries = 0;
        loop {
            let response = self.request(method, url, body)?.send().await;
            let response = response.map_err(|error| unreachable(url, &error.without_url()))?;
            let (status, headers) = (response.status(), response.headers().clone());
            let bytes = smith_http::bounded_body(response, MAX_ANSWER_BYTES).await;
            // Azure DevOps answers a bad token with 203 and its sign-in page.
            if status.is_success() && status != StatusCode::NON_AUTHORITATIVE_INFORMATION {
                let bytes = bytes.map_err(|error| unreachable(url, &error))?;
                return Ok((read_answer(url, &bytes)?, headers));
            }
            let complaint = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
            match wait(method, status, &headers, &complaint, retries) {
                Some(wait) if retries < MAX_RETRIES && wait <= MAX_WAIT => {
                    tokio::time::sleep(wait).await;
                }
                wait => return Err(self.refusal(url, status, wait.is_some())),
            }
            retries += 1;
        }
    }

    fn request(
        &self,
        method: &Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<RequestBuilder, ForgeError> {
        let mut request = self.http.request(method.clone(), url.clone());
        request = request.header(ACCEPT, "application/json");
        if let Some(body) = body {
            request = request.json(body);
        }
        match &self.login {
            Login::Anonymous => Ok(request),
            _ if is_exposed(url) => Err(ForgeError::ClearText {
                variable: self.variable,
                origin: url.origin().ascii_serialization(),
            }),
            Login::Bearer(token) => Ok(request.bearer_auth(token.expose())),
            Login::Basic(user, token) => Ok(request.basic_auth(user, Some(token.expose()))),
        }
    }

    fn refusal(&self, url: &Url, status: StatusCode, is_temporary: bool) -> ForgeError {
        let variable = self.variable;
        let advice = match (status.as_u16(), &self.login) {
            _ if is_temporary => "; try again later".to_owned(),
            (203 | 302 | 401 | 403 | 404, Login::Anonymous) => {
                format!("; no token was sent, as {variable} is unset or belongs to another host")
            }
            (401 | 403 | 404, _) if url.domain().is_some_and(is_jira_cloud_site) => format!(
                "; check that {variable} gives access to it. With a scoped token, the tracker's \
                 url must be https://api.atlassian.com/ex/jira/CLOUD_ID"
            ),
            (203 | 302 | 401 | 403 | 404, _) => {
                format!("; check that {variable} gives access to it")
            }
            _ => String::new(),
        };
        ForgeError::Refused { address: address(url), status, is_temporary, advice }
    }
}

fn is_jira_cloud_site(domain: &str) -> bool {
    domain.ends_with(".atlassian.net")
}

/// The JSON of a successful answer, unless it is GraphQL's list of errors.
fn read_answer(url: &Url, bytes: &[u8]) -> Result<Value, ForgeError> {
    let not_json = |_| ForgeError::Unexpected(format!("{} is not JSON", address(url)));
    let answer: Value = serde_json::from_slice(bytes).map_err(not_json)?;
    let Some(error) = answer.pointer("/errors/0") else { return Ok(answer) };
    let message = truncated(&text(error, "/message"), 200).into_owned();
    Err(ForgeError::GraphQl { address: address(url), kind: text(error, "/type"), message })
}

/// How long to wait before trying again; `None` if that would not help.
fn wait(
    method: &Method,
    status: StatusCode,
    headers: &HeaderMap,
    complaint: &str,
    retries: u32,
) -> Option<Duration> {
    let now = Timestamp::now().as_second().unsigned_abs();
    let reset =
        number_in(headers, "x-ratelimit-reset").or_else(|| number_in(headers, "ratelimit-reset"));
    let is_spent = number_in(headers, "x-ratelimit-remaining") == Some(0) || status.as_u16() == 429;
    let until_reset = reset.filter(|_| is_spent).map(|reset| reset.saturating_sub(now) + 1);
    let stated = smith_http::retry_after(headers).or(until_reset.map(Duration::from_secs));
    let guessed = Duration::from_millis(500 << retries);
    match status.as_u16() {
        // Only its words tell this limit from a lack of permission.
        403 | 429 if complaint.contains("secondary rate limit") => {
            stated.or(Some(SECONDARY_LIMIT_WAIT * (1 << retries)))
        }
        403 => stated,
        429 => stated.or(Some(guessed)),
        // A POST that failed this way may still have made its comment.
        500 | 502..=504 if method != Method::POST => stated.or(Some(guessed)),
        _ => None,
    }
}

fn next_link(headers: &HeaderMap) -> Option<Url> {
    let links = headers.get_all(LINK).into_iter().filter_map(|value| value.to_str().ok());
    let next =
        links.flat_map(|links| links.split('<')).find(|link| link.contains("rel=\"next\""))?;
    next.split_once('>')?.0.parse().ok()
}

/// Whether what is sent to `url` could be read on the way.
fn is_exposed(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    url.scheme() != "https" && !is_loopback
}

fn address(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

fn unreachable(url: &Url, error: &dyn std::error::Error) -> ForgeError {
    ForgeError::Unreachable { address: address(url), reason: error_chain(error) }
}

fn number_in(headers: &HeaderMap, name: &str) -> Option<u64> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secondary_rate_limit_that_names_no_time_is_waited_out_for_a_minute() {
        let wait_after =
            |complaint| wait(&Method::POST, StatusCode::FORBIDDEN, &HeaderMap::new(), complaint, 0);
        let limited = r#"{"message": "You have exceeded a secondary rate limit."}"#;
        assert_eq!(wait_after(limited), Some(Duration::from_secs(60)));
        assert_eq!(wait_after(r#"{"message": "Resource not accessible by integration"}"#), None);
    }

    #[test]
    fn plain_http_is_exposed_except_on_loopback() {
        let exposed = |url: &str| is_exposed(&url.parse().unwrap());
        assert!(exposed("http://git.example/") && exposed("http://localhost.example/"));
        assert!(!exposed("https://git.example/") && !exposed("http://127.0.0.1:9/"));
    }
}
