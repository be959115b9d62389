//! The scan step of each template in `deploy/ci`, on a pull request that adds a finding.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox, UNSAFE_LINE, assert_contains, project_path, text};
use crate::server::Server;

/// The value at a JSON `pointer` into a template.
pub(crate) fn part(template: &str, pointer: &str) -> Value {
    let yaml = fs::read_to_string(project_path("deploy/ci").join(template)).unwrap();
    serde_saphyr::from_str::<Value>(&yaml).unwrap().pointer(pointer).unwrap().clone()
}

/// A clone of itself, on a branch that adds `app.py`.
fn pull_request() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("remote add origin .");
    sandbox.git("fetch origin");
    sandbox.git("switch --create topic");
    sandbox.commit("app.py", UNSAFE_LINE);
    sandbox
}

/// Runs `script` as a CI runner would, but offline.
pub(crate) fn run(sandbox: &Sandbox, script: &str) -> Outcome {
    let script = format!("agent-smith() {{ \"$0\" \"$@\" --offline; }}\n{script}");
    let mut bash = sandbox.isolated("bash");
    bash.args(["-e", "-c", &script, env!("CARGO_BIN_EXE_agent-smith")]);
    sandbox.outcome(bash.output().unwrap())
}

/// Runs `check` on a job that scans by itself, then on one that calls a server.
fn embedded_and_served(check: impl Fn(Sandbox)) {
    check(pull_request());

    let host = Sandbox::without_git();
    let server = Server::start(&host, "all");
    check(pull_request().with_variable("AGENTSMITH_SERVER", &server.url));
    assert!(host.state_holds("app.py"), "the server did not scan");
}

#[test]
fn github_fails_the_step_and_passes_its_status_to_the_upload() {
    let script = part("github-actions.yml", "/jobs/scan/steps/3/run");
    embedded_and_served(|job| {
        let job = job
            .with_variable("TRUSTED", "true")
            .with_variable("GITHUB_BASE_REF", "main")
            .with_variable("GITHUB_OUTPUT", "../step-output")
            .with_variable("RUNNER_TEMP", "..");
        run(&job, text(&script)).exits_with(3);
        assert_eq!(job.read("../step-output"), "status=3\n");
        assert_contains(job.read("../reports/findings.sarif"), "app.py");
    });
}

#[test]
#[ignore = "needs jq"]
fn gitlab_passes_the_job_that_has_the_report_and_fails_the_next() {
    let [scan, gate, report] = [
        "/security-scan/script/0",
        "/security-gate/script/0",
        "/security-scan/artifacts/reports/sarif",
    ]
    .map(|pointer| part("gitlab-ci.yml", pointer));
    embedded_and_served(|job| {
        let job = job.with_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main");
        run(&job, text(&scan)).exits_with(0);
        assert_contains(job.read(text(&report)), "app.py");
        run(&job, text(&gate)).exits_with(3);
    });
}

#[test]
#[ignore = "needs jq"]
fn gitlab_gates_a_branch_pipeline_and_starts_no_pipeline_of_its_own() {
    for job in ["/security-scan", "/security-gate"] {
        assert!(part("gitlab-ci.yml", job).get("rules").is_none());
    }
    let job = pull_request()
        .with_variable("CI_COMMIT_BRANCH", "topic")
        .with_variable("CI_DEFAULT_BRANCH", "main");
    run(&job, text(&part("gitlab-ci.yml", "/security-scan/script/0"))).exits_with(0);
    assert_eq!(job.read("security-reports/status"), "3\n");
}

#[test]
#[ignore = "needs jq"]
fn gitlab_keeps_the_state_of_a_protected_branch_only_and_does_not_scan_it() {
    let script = part("gitlab-ci.yml", "/security-scan/script/0");
    let job = Sandbox::new().with_variable("AGENTSMITH_CACHE_POLICY", "pull-push");
    job.commit("app.py", "print(1)\n");
    run(&job, text(&script)).exits_with(0);
    assert!(!job.path("repo/.agent-smith-state").exists());

    job.write(".agent-smith-state/kept.py", UNSAFE_LINE);
    let job = job.with_variable("CI_COMMIT_REF_PROTECTED", "true");
    run(&job, text(&script)).exits_with(0);
    assert!(job.path("repo/.agent-smith-state/runs.db").exists());
    assert_eq!(job.read(".agent-smith-state/kept.py"), UNSAFE_LINE);
    assert!(!job.read("security-reports/findings.sarif").contains("kept.py"));
}

/// Only the hosted services can evaluate these conditions, so their text is what is checked.
#[test]
fn no_pull_request_gets_a_state_folder_that_its_earlier_push_could_have_saved() {
    let restore = part("github-actions.yml", "/jobs/scan/steps/2");
    assert_contains(text(&restore["uses"]), "actions/cache/restore");
    assert_eq!(restore["if"], "${{ github.event_name != 'pull_request' }}");
    let cache = part("azure-pipelines.yml", "/steps/2");
    assert_contains(text(&cache["task"]), "Cache");
    assert_eq!(
        cache["condition"],
        "and(succeeded(), ne(variables['Build.Reason'], 'PullRequest'))"
    );
}

#[test]
fn a_forks_pull_request_is_gated_with_no_model_and_no_comment() {
    let job = pull_request()
        .with_variable("AGENTSMITH_MODEL", "nobody/nothing")
        .with_variable("AGENTSMITH_COMMENT", "true")
        .with_variable("TRUSTED", "false")
        .with_variable("GITHUB_BASE_REF", "main")
        .with_variable("GITHUB_OUTPUT", "../step-output")
        .with_variable("RUNNER_TEMP", "..")
        .with_variable("SYSTEM_PULLREQUEST_ISFORK", "True")
        .with_variable("SYSTEM_PULLREQUEST_TARGETBRANCH", "main")
        .with_variable("BUILD_ARTIFACTSTAGINGDIRECTORY", "../out");
    run(&job, text(&part("github-actions.yml", "/jobs/scan/steps/3/run"))).exits_with(3);
    run(&job, text(&part("azure-pipelines.yml", "/steps/3/bash"))).exits_with(3);
}

#[test]
fn azure_gates_a_pull_request_but_not_a_push() {
    let script = part("azure-pipelines.yml", "/steps/3/bash");
    embedded_and_served(|job| {
        let job = job.with_variable("BUILD_ARTIFACTSTAGINGDIRECTORY", "../out");
        assert_contains(run(&job, text(&script)).exits_with(0).file("findings.sarif"), "app.py");
        let job = job.with_variable("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/main");
        run(&job, text(&script)).exits_with(3);
    });
}

#[test]
#[ignore = "needs curl and GNU tar"]
fn the_install_step_takes_the_release_archive_and_the_installed_binary_scans() {
    let job = pull_request();
    let mut release = job.isolated(project_path("deploy/release").to_str().unwrap());
    let built = release.args(["../dist", env!("CARGO_BIN_EXE_agent-smith")]).output().unwrap();
    let built = job.outcome(built).exits_with(0).stdout;
    let (checksum, name) = built.trim().split_once("  ").unwrap();
    let url = format!("file://{}", job.path("dist").join(name).display());
    let job = job.with_variable("AGENTSMITH_DOWNLOAD_URL", url);
    let job = job.with_variable("AGENTSMITH_SHA256", checksum);

    let install = part("github-actions.yml", "/jobs/scan/steps/0/run");
    let install = text(&install).replace("sudo ", "").replace("/usr/local", ".");
    let scan = "bin/agent-smith security-scan --offline --source-path ../repo --fail-on high";
    run(&job, &format!("cd ../home\n{install}\n{scan}")).exits_with(3);
    assert_contains(job.read("../home/share/man/man1/agent-smith-serve.1"), "listen");
    assert_contains(job.read("../home/share/zsh/site-functions/_agent-smith"), "security-scan");
}

/// The arguments that pre-commit gives the binary for its `nth` hook.
fn hook(nth: usize) -> String {
    let hook = part("pre-commit-config.yaml", &format!("/repos/0/hooks/{nth}"));
    let entry = text(&hook["entry"]).strip_prefix("agent-smith ").unwrap();
    let arguments = hook["args"].as_array().unwrap().iter().map(text);
    [entry].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_commit_hook_stops_only_what_the_commit_adds_and_writes_nothing() {
    let sandbox = pull_request();
    sandbox.commit(".agentsmith/memory/MEMORY.md", "# Memory index\n");
    sandbox.run(&hook(0)).exits_with(0);
    assert_eq!(sandbox.git("status --porcelain"), "");

    sandbox.write("admin.py", UNSAFE_LINE.replace("users", "admins"));
    sandbox.git("add admin.py");
    sandbox.run(&hook(0)).exits_with(3);
}

#[test]
fn the_push_hook_gates_the_branch_on_a_server() {
    let host = Sandbox::without_git();
    let server = Server::start(&host, "all");
    let arguments = hook(1).replace("https://agent-smith.example", &server.url);
    pull_request().run(&format!("{arguments} --offline")).exits_with(3);
}
