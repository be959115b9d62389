//! Tokens, TLS, and what a client cannot make a server do.

use smith_kit::{Channel, Credentials};
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::workspace_client::WorkspaceClient;
use smith_proto::{ListRequest, WorkspaceRef};
use tonic::Code;
use tonic::transport::Endpoint;
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::load::is_serving;
use crate::sandbox::{Outcome, Sandbox, UNSAFE_LINE, assert_contains, token};
use crate::server::{Server, Split};

const TOKENS: &str = "server:
  tokens:
    - {name: ci, token: '${CI_TOKEN}', scopes: [submit, read]}
    - {name: dashboard, token: '${DASHBOARD_TOKEN}', scopes: [read]}";

fn guarded_host() -> Sandbox {
    let host = Sandbox::without_git()
        .with_variable("CI_TOKEN", "for-ci")
        .with_variable("DASHBOARD_TOKEN", "for-reading");
    host.configure(TOKENS);
    host
}

fn client_with(token: &str) -> Sandbox {
    let client = Sandbox::new().with_variable("AGENTSMITH_TOKEN", token);
    client.write("app.py", UNSAFE_LINE);
    client
}

fn scan_on(server: &Server, client: &Sandbox) -> Outcome {
    client.scan(&format!("--server {}", server.url))
}

fn channel(server: &Server, token: &str) -> Channel {
    let endpoint = Endpoint::from_shared(server.url.clone()).unwrap();
    smith_kit::connect(endpoint, Credentials::bearer(token).unwrap())
}

#[tokio::test]
async fn a_token_allows_what_its_scopes_say_and_health_needs_none() {
    let host = guarded_host().with_variable("AGENTSMITH_TOKEN", "for-everything");
    let server = Server::start(&host, "all --verbose");
    for token in ["for-ci", "for-everything"] {
        assert_eq!(scan_on(&server, &client_with(token)).exits_with(0).places(), ["high app.py:1"]);
    }
    for (token, reason) in [
        ("", "the server needs a token"),
        ("for-nothing", "does not accept this token"),
        ("for-reading", "the token `dashboard` lacks the `submit` scope"),
    ] {
        assert_contains(scan_on(&server, &client_with(token)).exits_with(2).stderr, reason);
    }
    let mut dashboard = OrchestratorClient::new(channel(&server, "for-reading"));
    assert_eq!(dashboard.list(ListRequest::default()).await.unwrap().into_inner().runs.len(), 2);
    assert!(is_serving(&server.url).await);

    server.ask_to_stop();
    let log = server.log_at_exit();
    assert!(log.contains("call refused") && !log.contains("for-"), "{log}");
}

#[tokio::test]
async fn clients_and_services_cannot_use_each_others_tokens() {
    let host = guarded_host().with_variable("AGENTSMITH_SERVICE_TOKEN", "for-services");
    let Split { orchestrator, others: [scanner, _master, _refuter, _reporter] } =
        Split::start(&host);
    assert_eq!(scan_on(&orchestrator, &client_with("for-ci")).exits_with(0).findings().len(), 1);
    scan_on(&orchestrator, &client_with("for-services")).exits_with(2);

    let close = async |token| {
        let mut workspaces = WorkspaceClient::new(channel(&scanner, token));
        workspaces.close(WorkspaceRef::default()).await.map(drop).map_err(|status| status.code())
    };
    assert_eq!(close("for-services").await, Ok(()));
    assert_eq!(close("for-ci").await, Err(Code::Unauthenticated));
}

#[test]
fn a_server_that_would_be_unguarded_does_not_start() {
    let refusal = |host: &Sandbox, arguments| host.run(arguments).exits_with(2).stderr;
    let host = Sandbox::without_git();
    for command in ["serve all --listen 0.0.0.0:0", "serve scanner --listen [::]:0"] {
        assert_contains(refusal(&host, command), "listens only on loopback");
    }
    host.configure(TOKENS);
    assert_contains(refusal(&host, "serve all --listen 127.0.0.1:0"), "is unset");
    let scanner = "serve scanner --listen 127.0.0.1:0";
    assert_contains(refusal(&guarded_host(), scanner), "AGENTSMITH_SERVICE_TOKEN");
}

/// Writes a self-signed certificate for `name`, and its key.
pub(crate) fn certify(sandbox: &Sandbox, name: &str) -> (String, String) {
    let issued = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    let [cert, key] = ["crt", "key"].map(|it| sandbox.path(&format!("{name}.{it}")));
    std::fs::write(&cert, issued.cert.pem()).unwrap();
    std::fs::write(&key, issued.signing_key.serialize_pem()).unwrap();
    (cert.display().to_string(), key.display().to_string())
}

#[tokio::test]
async fn the_console_has_tls_for_a_client_of_http_1_and_marks_its_cookie_as_secure() {
    let host = Sandbox::without_git().with_variable("AGENTSMITH_TOKEN", "shared");
    let (cert, key) = certify(&host, "127.0.0.1");
    host.configure(&format!("server: {{tls: {{cert: '{cert}', key: '{key}'}}}}"));
    let server = Server::start(&host, "all --web 127.0.0.1:0");
    let (_, rest) = server.greeting.split_once("The console is at https://").unwrap();
    let address = rest.split_whitespace().next().unwrap();
    let authority = reqwest::Certificate::from_pem(&std::fs::read(cert).unwrap()).unwrap();
    let client = smith_http::client_builder().tls_certs_only([authority]).http1_only();
    let client = client.redirect(reqwest::redirect::Policy::none()).build().unwrap();

    let _silent = std::net::TcpStream::connect(address).unwrap();
    assert!(client.get(format!("http://{address}")).send().await.is_err());
    let sign_in = client.post(format!("https://{address}/sign-in")).body("token=shared&next=/");
    let sign_in = sign_in.header("content-type", "application/x-www-form-urlencoded");
    let signed_in = sign_in.send().await.unwrap();
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap();
    assert_contains(cookie, "; Secure");
    let (session, _) = cookie.split_once(';').unwrap();
    let overview = client.get(format!("https://{address}")).header("cookie", session);
    assert_eq!(overview.send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn every_hop_has_tls_and_takes_only_the_named_authority() {
    let host = Sandbox::without_git().with_variable("AGENTSMITH_TOKEN", "shared");
    let ((cert, key), (stranger, _)) = (certify(&host, "127.0.0.1"), certify(&host, "localhost"));
    let host = host.with_variable("AGENTSMITH_CA_CERT", &cert);
    host.configure(&format!("server: {{tls: {{cert: '{cert}', key: '{key}'}}}}"));
    let split = Split::start(&host);
    assert!(split.others.iter().all(|server| server.url.starts_with("https://")));
    let trusting = |authority| client_with("shared").with_variable("AGENTSMITH_CA_CERT", authority);

    assert_eq!(scan_on(&split.orchestrator, &trusting(&cert)).exits_with(0).findings().len(), 1);
    let refused = scan_on(&split.orchestrator, &trusting(&stranger)).exits_with(1);
    assert_contains(refused.stderr, "certificate");
    let in_clear = format!("--server http://{}", split.orchestrator.address());
    trusting(&cert).scan(&in_clear).exits_with(1);

    let probed = Server::start(&host, "reporter --health-listen 127.0.0.1:0");
    let (_, rest) = probed.greeting.split_once("health checks on ").unwrap();
    assert!(is_serving(rest.lines().next().unwrap()).await);
}

#[tokio::test]
async fn neither_a_redirect_nor_a_submodule_takes_a_server_past_its_git_hosts() {
    let outside = MockServer::builder().start().await;
    let allowed = MockServer::builder().start().await;
    let target = format!("{}/repo/info/refs?service=git-upload-pack", outside.uri());
    let redirect = ResponseTemplate::new(302).insert_header("location", target);
    Mock::given(any()).respond_with(redirect).mount(&allowed).await;
    let host = Sandbox::without_git();
    host.configure(&format!("server: {{git_hosts: ['{}']}}", allowed.address()));
    let server = Server::start(&host, "all");
    let client = Sandbox::new();
    let scan = |url: String| client.scan(&format!("--server {} --source-url {url}", server.url));

    assert_contains(scan(outside.uri() + "/repo").exits_with(2).stderr, "`server.git_hosts`");
    assert_contains(scan(allowed.uri() + "/repo").exits_with(1).stdout, "another host");
    scan(format!("{}\\@{}/repo", allowed.uri(), outside.address())).exits_with(2);

    let module = format!("[submodule \"lib\"]\npath = lib\nurl = {}/lib\n", outside.uri());
    let commit = client.commit(".gitmodules", module);
    client.git(&format!("update-index --add --cacheinfo 160000,{commit},lib"));
    client.git("commit --message submodule");
    client.scan(&format!("--server {} --branch main", server.url)).exits_with(0);
    assert!(outside.received_requests().await.unwrap().is_empty());
}

#[cfg(unix)]
#[test]
fn links_and_names_in_an_upload_do_not_lead_to_the_servers_files() {
    let host = Sandbox::without_git();
    host.write("private.txt", format!("hidden-package==1.0\nA={}\n", token(0)));
    let private = host.path("repo/private.txt");
    let server = Server::start(&host, "all");
    let client = Sandbox::new();
    std::os::unix::fs::symlink(&private, client.path("repo/linked.env")).unwrap();
    client.commit("requirements.txt", format!("-r {}\n", private.display()));

    for variant in ["", "--branch main", "--baseline main", "--context ../../../../repo"] {
        let outcome = client.scan(&format!("{variant} --server {}", server.url));
        let said = outcome.everything();
        assert!(!said.contains("ghp_") && !said.contains("hidden-package"), "{variant}: {said}");
        assert_contains(outcome.stdout, "Security scan");
    }
}
