//! The sandbox's only way out, served from outside it.
//!
//! One port is an HTTPS proxy to public hosts. Each further port stands for one registry that the
//! operator configured: the relay makes the request itself and adds the login, which so never
//! enters the sandbox.

use std::convert::Infallible;
use std::io;
use std::path::Path;
use std::sync::Arc;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{ACCEPT, AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, HOST};
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use memchr::memmem;
use tokio::net::{TcpStream, UnixListener};
use tokio::sync::{OnceCell, Semaphore};
use tokio::task::JoinSet;
use url::{Position, Url};

use crate::registries::{Login, Registry};
use crate::web;

pub(super) const PROXY_PORT: u16 = 3128;

const MAX_ROUTES: usize = 64;
const MAX_CONNECTIONS: usize = 256;
/// Each may hold a whole answer in memory.
const MAX_DOWNLOADS: usize = 8;
const MAX_QUERY_BYTES: usize = 8 * 1024 * 1024;

/// Queries that change nothing, though they are posted.
const QUERY_PATHS: [&str; 2] = ["/-/npm/v1/security/advisories/bulk", "/v1/query"];

type Reply = Response<Full<Bytes>>;
type Failure = Box<dyn std::error::Error + Send + Sync>;

struct Route {
    origin: String,
    login: Option<Login>,
}

/// The configured hosts that one job may reach.
#[derive(Default)]
pub(crate) struct Routes(Vec<Route>);

impl Routes {
    /// The address at which a tool in the sandbox reaches `registry`.
    pub(crate) fn address_of(&mut self, registry: &Registry) -> String {
        let origin = registry.url.origin().ascii_serialization();
        let known = self.0.iter().position(|route| route.origin == origin);
        let index = known.unwrap_or(self.0.len());
        if !registry.is_configured || index == MAX_ROUTES {
            return registry.url.to_string();
        }
        if known.is_none() {
            self.0.push(Route { origin, login: registry.login.clone() });
        }
        format!("http://{}{}", sandbox_address(index), &registry.url[Position::BeforePath..])
    }

    pub(super) fn ports(&self) -> impl Iterator<Item = u16> {
        PROXY_PORT..=PROXY_PORT + self.0.len() as u16
    }
}

fn sandbox_address(route: usize) -> String {
    format!("127.0.0.1:{}", usize::from(PROXY_PORT) + 1 + route)
}

pub(super) struct Relay {
    listener: UnixListener,
    upstream: Arc<Upstream>,
}

struct Upstream {
    routes: Routes,
    client: OnceCell<reqwest::Client>,
    downloads: Semaphore,
}

impl Relay {
    pub(super) fn bind(socket: &Path, routes: Routes) -> io::Result<Self> {
        let upstream =
            Upstream { routes, client: OnceCell::new(), downloads: Semaphore::new(MAX_DOWNLOADS) };
        Ok(Self { listener: UnixListener::bind(socket)?, upstream: Arc::new(upstream) })
    }

    /// Serves until it is dropped or the socket fails.
    pub(super) async fn serve(self) -> io::Error {
        let mut connections = JoinSet::new();
        loop {
            while connections.len() >= MAX_CONNECTIONS {
                connections.join_next().await;
            }
            match self.listener.accept().await {
                Ok((stream, _)) => {
                    connections.spawn(serve_connection(stream, self.upstream.clone()))
                }
                Err(error) => return error,
            };
        }
    }
}

/// Answers one connection's requests, then carries its tunnel if it asked for one.
async fn serve_connection(
    stream: tokio::net::UnixStream,
    upstream: Arc<Upstream>,
) -> Result<(), Failure> {
    let (opened, mut tunnel) = tokio::sync::mpsc::channel(1);
    let service = service_fn(move |request: Request<Incoming>| {
        let (upstream, opened) = (upstream.clone(), opened.clone());
        async move {
            let reply = if request.method() == Method::CONNECT {
                connect(request.uri()).await.and_then(|target| {
                    opened.try_send((hyper::upgrade::on(request), target)).map_err(|_| "busy")?;
                    Ok(Reply::default())
                })
            } else {
                upstream.forward(request).await
            };
            Ok::<_, Infallible>(reply.unwrap_or_else(|error| refusal(&*error)))
        }
    });
    let builder = hyper::server::conn::http1::Builder::new();
    builder.serve_connection(TokioIo::new(stream), service).with_upgrades().await?;
    if let Ok((upgrade, mut target)) = tunnel.try_recv() {
        tokio::io::copy_bidirectional(&mut TokioIo::new(upgrade.await?), &mut target).await?;
    }
    Ok(())
}

fn refusal(error: &dyn std::error::Error) -> Reply {
    let mut reply = Reply::new(smith_finding::error_chain(error).into());
    *reply.status_mut() = StatusCode::FORBIDDEN;
    reply
}

async fn connect(target: &hyper::Uri) -> Result<TcpStream, Failure> {
    let host =
        target.host().filter(|_| target.port_u16() == Some(443)).ok_or("only HTTPS is relayed")?;
    let attempt =
        async { TcpStream::connect(&*smith_http::public_addresses(host, 443).await?).await };
    Ok(tokio::time::timeout(smith_http::CONNECT_TIMEOUT, attempt).await??)
}

impl Upstream {
    async fn forward(&self, request: Request<Incoming>) -> Result<Reply, Failure> {
        let (head, body) = request.into_parts();
        let host = head.headers.get(HOST).ok_or("no host")?;
        let mut routes = self.routes.0.iter().enumerate();
        let (_, route) = routes
            .find(|&(index, _)| *host == sandbox_address(index))
            .ok_or("not a configured registry")?;
        let mut url = Url::parse(&route.origin)?;
        url.set_path(head.uri.path());
        url.set_query(head.uri.query());
        let is_query = QUERY_PATHS.iter().any(|path| url.path().ends_with(path));
        if !matches!(
            (&head.method, is_query),
            (&Method::GET | &Method::HEAD, _) | (&Method::POST, true)
        ) {
            return Err("registries are read-only from the sandbox".into());
        }
        let _permit = self.downloads.acquire().await?;
        let client = self.client.get_or_try_init(|| async { web::client() }).await?;
        let mut request = client.request(head.method.clone(), url);
        for name in [ACCEPT, CONTENT_ENCODING, CONTENT_TYPE] {
            if let Some(value) = head.headers.get(&name) {
                request = request.header(name, value);
            }
        }
        if let Some(login) = &route.login {
            request = request.header(AUTHORIZATION, login.header.clone());
        }
        if head.method == Method::POST {
            request = request.body(Limited::new(body, MAX_QUERY_BYTES).collect().await?.to_bytes());
        }
        let response = request.send().await.map_err(web::WebError::from)?;
        let kind = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let kind = kind.unwrap_or("application/octet-stream");
        let is_text = ["json", "html", "xml"].iter().any(|format| kind.contains(format));
        let reply = Response::builder().status(response.status()).header(CONTENT_TYPE, kind);
        let body = web::body(response).await?;
        // Some registries have a page that hands out the caller's own login.
        let mut secrets = route.login.iter().flat_map(|login| &login.secrets);
        if secrets.any(|secret| memmem::find(&body, secret.as_bytes()).is_some()) {
            return Err("the registry's answer holds the login".into());
        }
        Ok(reply.body(if is_text { self.with_sandbox_links(&body).into() } else { body.into() })?)
    }

    /// A registry links to its own files by full address, which must lead back here.
    fn with_sandbox_links(&self, body: &[u8]) -> String {
        let routes = self.routes.0.iter().enumerate();
        routes.fold(String::from_utf8_lossy(body).into_owned(), |text, (index, route)| {
            text.replace(
                &format!("{}/", route.origin),
                &format!("http://{}/", sandbox_address(index)),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use wiremock::matchers::{header, path};
    use wiremock::{Mock, MockServer, ResponseTemplate};

    use super::*;
    use crate::{Ecosystem, RegistryCredential};

    /// Sends one raw request to a relay whose one route is `registry`, with a login.
    async fn ask(registry: &MockServer, request_line: &str, host: &str) -> String {
        let credential =
            RegistryCredential { host: String::new(), username: None, token: "open-sesame".into() };
        let login = Login::new(&credential, Ecosystem::Npm);
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("relay");
        let relay =
            Relay::bind(&socket, Routes(vec![Route { origin: registry.uri(), login }])).unwrap();
        tokio::spawn(relay.serve());
        let mut stream = tokio::net::UnixStream::connect(socket).await.unwrap();
        let request =
            format!("{request_line} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        answer
    }

    #[tokio::test]
    async fn the_login_is_added_outside_and_links_lead_back_to_the_relay() {
        let registry = MockServer::start().await;
        let links = serde_json::json!({"tarball": format!("{}/a.tgz", registry.uri())});
        Mock::given(header("authorization", "Bearer open-sesame"))
            .respond_with(ResponseTemplate::new(200).set_body_json(links))
            .mount(&registry)
            .await;
        let answer = ask(&registry, "GET /a", &sandbox_address(0)).await;
        assert!(answer.ends_with(r#"{"tarball":"http://127.0.0.1:3129/a.tgz"}"#), "{answer}");
    }

    #[tokio::test]
    async fn an_answer_that_echoes_the_login_is_withheld() {
        let registry = MockServer::start().await;
        let echo = ResponseTemplate::new(200).set_body_string("_authToken=open-sesame");
        Mock::given(path("/auth")).respond_with(echo).mount(&registry).await;
        let answer = ask(&registry, "GET /auth", &sandbox_address(0)).await;
        assert!(answer.starts_with("HTTP/1.1 403") && !answer.contains("sesame"), "{answer}");
    }

    #[tokio::test]
    async fn writes_and_hosts_that_nobody_configured_are_refused() {
        let registry = MockServer::start().await;
        let own = registry.address().to_string();
        for (request_line, host) in [
            ("PUT /a".to_owned(), sandbox_address(0)),
            ("POST /-/npm/v1/tokens".to_owned(), sandbox_address(0)),
            (format!("GET http://{own}/a"), own.clone()),
            (format!("CONNECT {own}"), own.clone()),
        ] {
            assert!(ask(&registry, &request_line, &host).await.starts_with("HTTP/1.1 403"));
        }
        assert!(registry.received_requests().await.unwrap().is_empty());
    }
}
