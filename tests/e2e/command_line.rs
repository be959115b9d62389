//! Flags, messages and where files go.

use std::fs;

use crate::sandbox::{Sandbox, assert_contains, project_path};

const STEPS: &str = "LoadCatalog PipelineNameInitializer RatifyScanContract CheckoutSource \
    SetupRegistryAuth BootstrapCheck BootstrapGate LoadContext LoadCodingPrinciples \
    LoadMemoryIndex StaticPatternScan GitHistoryScan DependencyAudit SecurityTrend AnalyzeCode \
    AgenticMaster MergeMasterFindings SubstantiateFindings DeliverFindings SecuritySnapshotWrite \
    AccountScanCoverage WriteRunResult";

#[test]
fn a_dry_run_lists_the_22_steps_in_order_and_touches_nothing() {
    let sandbox = Sandbox::without_git();
    let outcome =
        sandbox.run("security-scan --agent any --source-path ./nowhere --dry-run").exits_with(0);
    let numbered = outcome.stdout.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        words.next()?.parse::<u32>().ok().and(words.next())
    });
    assert_eq!(numbered.collect::<Vec<_>>().join(" "), STEPS);
    assert!(!sandbox.path("state").exists());
}

#[test]
fn the_readmes_first_command_finds_the_examples_flaws() {
    let readme = fs::read_to_string(project_path("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let sandbox = Sandbox::without_git();
    let output = sandbox.command(command).current_dir(project_path("")).output().unwrap();
    let outcome = sandbox.outcome(output).exits_with(0);
    for expected in ["NOT TRIAGED", "src/products.js", "src/database.js", "EXAMPLE-0001"] {
        assert_contains(&outcome.stdout, expected);
    }
    assert!(outcome.stdout.lines().last().unwrap().starts_with("Security scan complete:"));
}

#[test]
fn each_mistake_gets_one_message_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.configure("agents: {scan: {type: claude, model: some-model}}");
    sandbox.write("../broken.yml", "agents: [");
    for (arguments, message) in [
        ("--source-path nowhere", "cannot scan `nowhere`"),
        ("--branch nowhere", "no branch, tag or commit `nowhere`"),
        ("--agent nobody", "no agent `nobody`"),
        ("--agent scan", "ANTHROPIC_API_KEY"),
        ("--project none", "`none`"),
        ("--config ../broken.yml", "broken.yml"),
        ("--advisories nowhere", "no advisories at `nowhere`"),
        ("--output pdf", "pdf"),
        ("--checks everything", "everything"),
        ("--checks secrets --history-depth 5", "--history-depth would have no effect"),
        ("--checks secrets --advisories .", "--advisories would have no effect"),
        ("--max-cost 1", "--max-cost would have no effect"),
        ("--baseline main --review changes", "--review would have no effect"),
        ("--source-type github", "--source-type would have no effect"),
        ("--source-auth token", "--source-auth would have no effect"),
        (". --repo api", "--repo would have no effect"),
        (". --model ollama/any --project none", "`none`"),
        ("--staged --baseline main", "cannot be used with"),
    ] {
        let outcome = sandbox.run(&format!("security-scan --offline {arguments}")).exits_with(2);
        assert_contains(&outcome.stderr, message);
        assert!(
            !outcome.stderr.contains("LoadCatalog") && outcome.stdout.is_empty(),
            "{arguments}"
        );
    }
}

#[test]
fn a_console_scan_leaves_the_checkout_alone_and_says_where_its_result_is() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("security-scan --offline").exits_with(0);
    let result = outcome.stdout.lines().find_map(|line| line.strip_prefix("Wrote ")).unwrap();
    assert!(result.starts_with(sandbox.path("state").to_str().unwrap()));
    assert_contains(fs::read_to_string(result).unwrap(), "What this scan looked for");
    assert_eq!(sandbox.git("status --porcelain --ignored"), "");
    assert!(!outcome.everything().contains('\x1b'));
}

#[test]
fn a_kept_result_goes_when_its_run_does() {
    let sandbox = Sandbox::without_git();
    sandbox.write("../state/runs/2020-03-01T09-30-00-1a2b/result.md", "old");
    sandbox.run("security-scan --offline").exits_with(0);
    sandbox.run("security-scan --offline").exits_with(0);
    assert_eq!(fs::read_dir(sandbox.path("state/runs")).unwrap().count(), 2);
}

#[test]
fn a_file_format_with_no_folder_goes_to_agentsmith_output() {
    let sandbox = Sandbox::new();
    sandbox.run("security-scan --offline --repo . --output SARIF").exits_with(0);
    assert_contains(sandbox.read("agentsmith-output/findings.sarif"), "Agent Smith Security");
    assert_contains(sandbox.read("agentsmith-output/result.md"), "result: success");
}

#[test]
fn reports_inside_the_tree_are_not_scanned_the_next_time() {
    let sandbox = Sandbox::without_git();
    sandbox.write("reports [1]/findings.md", crate::sandbox::token(0));
    let mut command = sandbox.command("security-scan --offline --output-dir");
    command.args(["reports [1]", "--output", "sarif, json"]);
    let outcome = sandbox.outcome(command.output().unwrap());
    assert_contains(outcome.stdout, "Security scan complete: 0 findings");
}

#[test]
fn scans_may_share_one_state_folder() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| sandbox.run("security-scan --offline --checks secrets").exits_with(0));
        }
    });
    assert_eq!(fs::read_dir(sandbox.path("state/runs")).unwrap().count(), 4);
}

#[test]
fn rules_are_listed_and_a_failing_example_is_named() {
    let sandbox = Sandbox::without_git();
    assert_contains(sandbox.run("rules list").exits_with(0).stdout, "CWE-798");
    sandbox.write(
        "../custom/patterns/acme.yaml",
        "patterns: [{id: acme-call, regex: 'acme\\(', examples: {match: [other()], no_match: [x]}}]",
    );
    let folder = sandbox.path("custom");
    let sandbox = sandbox.with_variable("AGENTSMITH_CONFIG_DIR", folder.display());
    assert_contains(sandbox.run("rules check").exits_with(1).stderr, "acme-call");
}

#[test]
fn a_damaged_run_store_is_named() {
    let sandbox = Sandbox::without_git();
    sandbox.write("../state/runs.db", "junk\n".repeat(2000));
    let message = sandbox.run("security-scan --offline").exits_with(1).stderr;
    assert_contains(&message, "runs.db");
    assert_contains(&message, "not a database");
}

#[test]
fn man_creates_its_folder_or_names_the_one_that_it_cannot() {
    let sandbox = Sandbox::without_git();
    sandbox.run("man share/man1").exits_with(0);
    assert_contains(sandbox.read("share/man1/agent-smith-serve.1"), "listen");
    sandbox.write("file", "");
    assert_contains(sandbox.run("man file/man1").exits_with(1).stderr, "into `file/man1`");
}
