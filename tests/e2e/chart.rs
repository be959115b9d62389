//! What the Helm chart gives each service, with the example's values.

use serde_json::Value;

use crate::access::certify;
use crate::sandbox::{Outcome, Sandbox, assert_contains, project_path, text};
use crate::server::Server;

fn render(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let mut helm = sandbox.isolated("helm");
    helm.current_dir(project_path("deploy/helm"));
    helm.args(["template", "smith", "agent-smith", "--values", "example-values.yaml"]);
    sandbox.outcome(helm.args(arguments).output().unwrap())
}

fn objects(kind: &str) -> Vec<Value> {
    let rendered = render(&Sandbox::without_git(), &[]).exits_with(0).stdout;
    let all: Vec<Value> = serde_saphyr::from_multiple(&rendered).unwrap();
    all.into_iter().filter(|object| object["kind"] == kind).collect()
}

/// The components whose object of this `kind` holds `part`.
fn given(kind: &str, part: &str) -> Vec<String> {
    let holders = objects(kind).into_iter().filter(|object| object.to_string().contains(part));
    let name = |object: Value| text(&object["metadata"]["name"]).replace("smith-", "");
    holders.map(name).collect()
}

#[test]
#[ignore = "needs helm"]
fn only_the_agents_get_the_model_and_only_the_scanner_the_git_host() {
    assert_eq!(given("NetworkPolicy", "203.0.113.0/24"), ["master-agent", "refuter"]);
    assert_eq!(given("NetworkPolicy", "192.0.2.16/28"), ["scanner"]);
    assert_eq!(given("Deployment", "agent-smith-models"), ["master-agent", "refuter"]);
    assert_eq!(given("Deployment", "agent-smith-forges"), ["orchestrator", "scanner"]);
    assert_eq!(given("Deployment", "agent-smith-clients"), ["orchestrator"]);
    assert_eq!(given("Deployment", "agent-smith-ssh"), ["scanner"]);
    assert_eq!(given("Deployment", "company-ca").len(), 5);
    assert_eq!(given("Job", "company-ca"), ["migration"]);
}

#[test]
#[ignore = "needs helm"]
fn the_console_is_off_until_it_is_asked_for_and_then_only_on_the_orchestrator() {
    assert_eq!(given("Deployment", "AGENTSMITH_WEB"), ["orchestrator"]);
    assert_eq!(given("NetworkPolicy", "8080"), ["orchestrator"]);
    assert_eq!(given("Service", "8080"), ["console"]);
    assert_eq!(given("Ingress", "security.example"), ["console"]);
    assert_eq!(given("ConfigMap", "url: https://security.example"), ["config"]);

    let by_default = ["--set", "console.enabled=null,console.ingress.host="];
    let rendered = render(&Sandbox::without_git(), &by_default).exits_with(0).stdout;
    assert!(!rendered.contains("8080") && !rendered.contains("kind: Ingress"));
}

#[test]
#[ignore = "needs helm"]
fn the_chart_refuses_to_send_tokens_in_clear_unless_told_to() {
    let sandbox = Sandbox::without_git();
    assert_contains(
        render(&sandbox, &["--set", "secrets.tls="]).exits_with(1).stderr,
        "secrets.tls",
    );
    render(&sandbox, &["--set", "secrets.tls=,trustedNetwork=true"]).exits_with(0);
}

#[test]
#[ignore = "needs helm"]
fn each_service_starts_with_its_pods_arguments_and_configuration() {
    let sandbox = Sandbox::without_git()
        .with_variable("AGENTSMITH_SERVICE_TOKEN", "for-services")
        .with_variable("CI_TOKEN", "for-ci")
        .with_variable("DASHBOARD_TOKEN", "for-reading");
    let (cert, key) = certify(&sandbox, "localhost");
    let sandbox = sandbox.with_variable("AGENTSMITH_CA_CERT", &cert);
    let config = text(&objects("ConfigMap")[0]["data"]["agentsmith.yml"])
        .replace("/etc/agentsmith-tls/tls.crt", &cert)
        .replace("/etc/agentsmith-tls/tls.key", &key);
    sandbox.write("agentsmith.yml", config);

    let on_loopback = |argument: &Value| match text(argument).split_once('=') {
        Some(("--config", _)) => "--config=agentsmith.yml".to_owned(),
        Some((flag, value)) if value.starts_with("0.0.0.0:") => format!("{flag}=127.0.0.1:0"),
        _ => text(argument).to_owned(),
    };
    let deployments = objects("Deployment");
    assert_eq!(deployments.len(), 5);
    for deployment in deployments {
        let arguments = &deployment["spec"]["template"]["spec"]["containers"][0]["args"];
        let mut command = sandbox.command("");
        command.args(arguments.as_array().unwrap().iter().map(on_loopback));
        let server = Server::spawn(command);
        assert!(server.url.starts_with("https://"));
        assert!(!server.greeting.contains("WARN"), "{}", server.greeting);
    }
}
