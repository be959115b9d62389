//! `http_request` and `web_fetch`.

mod allow_list;

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::CONTENT_TYPE;
use reqwest::redirect::Policy;
use reqwest::{Client, Method};
use smith_agent::{Arguments, Parameter, ToolError, quoted, tool};
use smith_finding::error_chain;
use smith_model::{Tool, ToolCall};
use tokio::net::lookup_host;
use tokio::sync::OnceCell;
use url::Url;

use self::allow_list::{AllowList, Kind};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 5;
/// A response is cut here.
const MAX_BODY_BYTES: usize = 128 * 1024;
/// A request to an advisory site has room for an id or a query, but not for source code.
const LONGEST_ADVISORY_URL: usize = 300;

/// The master's way to the web.
pub(crate) struct Web {
    allowed: Arc<AllowList>,
    client: OnceCell<Client>,
}

impl Web {
    pub(crate) fn new(targets: &[String], offline: bool) -> Self {
        Self { allowed: Arc::new(AllowList::new(targets, offline)), client: OnceCell::new() }
    }

    /// The tools that the allow-list leaves any use for.
    pub(crate) fn tools(&self) -> Vec<Tool> {
        let url = || Parameter::text("url", "An address on the allow-list").required();
        let mut tools = Vec::new();
        if let Some(targets) = self.allowed.listed(|kind| kind == Kind::Target) {
            tools.push(tool(
                "http_request",
                &format!("Send a request to a target. The allow-list: {targets}."),
                vec![
                    url(),
                    Parameter::text("method", "GET if left out"),
                    Parameter::text("body", "The request's body"),
                    Parameter::text("content_type", "The body's media type"),
                ],
            ));
        }
        if let Some(places) = self.allowed.listed(|_| true) {
            let description =
                format!("Read a page, such as an advisory. The allow-list: {places}.");
            tools.push(tool("web_fetch", &description, vec![url()]));
        }
        tools
    }

    /// The response's status and the start of its body, not yet masked.
    pub(crate) async fn run(&self, call: &ToolCall) -> Result<String, ToolError> {
        let arguments = Arguments(&call.arguments);
        let url = Url::parse(arguments.required("url")?.trim()).map_err(failed)?;
        let (method, body) = match (call.name.as_str(), arguments.text("method")) {
            ("web_fetch", _) | (_, "") => (Method::GET, ""),
            (_, method) => (method.to_uppercase().parse().map_err(failed)?, arguments.text("body")),
        };
        let is_lookup =
            method == Method::GET && body.is_empty() && url.as_str().len() <= LONGEST_ADVISORY_URL;
        match self.allowed.kind_of(&url) {
            None => return Err(failed("that address is not on the allow-list")),
            Some(Kind::AdvisorySite) if !is_lookup => {
                return Err(failed("an advisory site takes only a short GET"));
            }
            Some(_) => {}
        }

        let client = self.client.get_or_try_init(async || self.client()).await.map_err(broken)?;
        let mut request = client.request(method, url);
        if !body.is_empty() {
            let media_type = arguments.required("content_type").unwrap_or("application/json");
            request = request.header(CONTENT_TYPE, media_type).body(body.to_owned());
        }
        let mut response = request.send().await.map_err(broken)?;
        let mut bytes = Vec::new();
        while bytes.len() < MAX_BODY_BYTES
            && let Some(chunk) = response.chunk().await.map_err(broken)?
        {
            bytes.extend_from_slice(&chunk);
        }
        bytes.truncate(MAX_BODY_BYTES);
        Ok(format!(
            "HTTP {}\n{}",
            response.status(),
            quoted("body", &String::from_utf8_lossy(&bytes))
        ))
    }

    fn client(&self) -> reqwest::Result<Client> {
        let allowed = Arc::clone(&self.allowed);
        let redirects = Policy::custom(move |attempt| {
            // An advisory site may not send the model on to a target, nor a target carry a body out.
            let first = attempt.previous().first().and_then(|url| allowed.kind_of(url));
            if attempt.previous().len() > MAX_REDIRECTS {
                attempt.error("too many redirects")
            } else if allowed.kind_of(attempt.url()) == first {
                attempt.follow()
            } else {
                attempt.error("redirected to an address that is not on the allow-list")
            }
        });
        let resolver = CheckedResolver(Arc::clone(&self.allowed));
        smith_http::client_builder()
            .timeout(TIMEOUT)
            .redirect(redirects)
            .dns_resolver(resolver)
            .build()
    }
}

fn failed(reason: impl Display) -> ToolError {
    ToolError::Failed(reason.to_string())
}

fn broken(error: reqwest::Error) -> ToolError {
    failed(error_chain(&error.without_url()))
}

/// Checks the very addresses that are connected to, so a name cannot change after its check.
struct CheckedResolver(Arc<AllowList>);

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = Arc::clone(&self.0);
        Box::pin(async move {
            let found = lookup_host((name.as_str(), 0)).await?;
            let admitted: Vec<_> =
                found.filter(|address| allowed.admits(name.as_str(), address.ip())).collect();
            if admitted.is_empty() {
                return Err("the name resolves to an address that is not allowed".into());
            }
            Ok(Box::new(admitted.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use wiremock::matchers::path;
    use wiremock::{Mock, MockServer, ResponseTemplate};

    use super::*;

    #[tokio::test]
    async fn only_a_named_target_is_reached_and_its_body_is_bounded() {
        let (target, other) = (MockServer::start().await, MockServer::start().await);
        let away = ResponseTemplate::new(302).insert_header("location", other.uri());
        let large = ResponseTemplate::new(200).set_body_string("x".repeat(MAX_BODY_BYTES * 4));
        Mock::given(path("/away")).respond_with(away).mount(&target).await;
        Mock::given(path("/large")).respond_with(large).mount(&target).await;
        let web = Web::new(&[target.address().to_string()], true);
        let fetch = async |url: String| {
            let arguments = json!({"url": url});
            web.run(&ToolCall { id: String::new(), name: "web_fetch".into(), arguments }).await
        };

        let page = fetch(format!("{}/large", target.uri())).await.unwrap();
        assert!(page.starts_with("HTTP 200") && page.len() < MAX_BODY_BYTES + 100);
        for url in [other.uri(), format!("{}/away", target.uri())] {
            assert!(fetch(url).await.unwrap_err().to_string().contains("allow-list"));
        }
        assert!(other.received_requests().await.unwrap().is_empty());
    }
}
