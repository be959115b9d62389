//! Dismissing many findings, and looking after the records.

use serde_json::Value;

use super::{GATE, add_vulnerable_package, dismissed};
use crate::sandbox::{Sandbox, UNSAFE_LINE, assert_contains, text, token};

/// Has a query in `app.py` and `legacy/old.py`, and a token in `legacy/keys.py`.
fn with_three_findings() -> Sandbox {
    let sandbox = Sandbox::new()
        .with_variable("GIT_AUTHOR_NAME", "Test")
        .with_variable("GIT_AUTHOR_EMAIL", "test@example.com");
    ["app.py", "legacy/old.py"].iter().for_each(|path| sandbox.write(path, UNSAFE_LINE));
    sandbox.commit("legacy/keys.py", format!("KEY = '{}'\n", token(0)));
    sandbox
}

fn records(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    let listed = sandbox.run(&format!("dismissals list --output json {flags}")).exits_with(0);
    serde_json::from_str(&listed.stdout).unwrap()
}

fn fingerprints(findings: &[Value]) -> String {
    findings.iter().map(|finding| text(&finding["fingerprint"])).collect::<Vec<_>>().join(" ")
}

#[test]
fn findings_are_dismissed_by_rule_and_path_and_then_listed_and_undone() {
    let sandbox = with_three_findings();
    sandbox.run("dismiss --path legacy/ --reason retired --dry-run").exits_with(0);
    assert!(records(&sandbox, "").is_empty());
    sandbox.run("dismiss --rule sql-* --path legacy/ --reason retired").exits_with(0);
    assert_eq!(dismissed(&sandbox.scan("")), ["memory legacy/old.py:1"]);
    sandbox.run("dismiss --path legacy/ --reason revoked").exits_with(0);
    assert_eq!(sandbox.scan("").places(), ["high app.py:1"]);

    let listed = records(&sandbox, "--rule sql-*");
    let fields = ["rule", "title", "place", "author", "reason"].map(|key| text(&listed[0][key]));
    assert_eq!(
        fields,
        ["sql-injection", "SQL injection", "legacy/old.py:1", "Test <test@example.com>", "retired"]
    );
    assert!(text(&listed[0]["date"]).parse::<jiff::civil::Date>().is_ok());

    sandbox.run(&format!("dismissals undo {}", fingerprints(&listed))).exits_with(0);
    assert_eq!(dismissed(&sandbox.scan("")), ["memory legacy/keys.py:1"]);
    sandbox.run("dismissals undo").exits_with(2);
    sandbox.run("dismissals undo --path legacy").exits_with(0);
    assert_eq!(sandbox.scan("").findings().len(), 3);
}

#[test]
fn one_mistake_among_many_dismisses_nothing() {
    let sandbox = with_three_findings();
    let all = fingerprints(&sandbox.scan("").findings());
    sandbox.run(&format!("dismiss {all} 00c0ffee00c0ffee --reason fine")).exits_with(2);
    let refusal = sandbox.run("dismiss --rule sql-from-requets --reason fine").exits_with(2).stderr;
    assert_contains(refusal, "did you mean `sql-from-request`?");
    sandbox.run("dismiss --path nowhere/ --reason fine").exits_with(2);
    sandbox.run("dismiss --reason fine").exits_with(2);
    assert!(records(&sandbox, "").is_empty());
    sandbox.run(&format!("dismiss {all} --reason fine")).exits_with(0);
    sandbox.scan("--fail-on low").exits_with(0);
}

#[test]
fn pruning_takes_what_is_expired_or_fixed_and_keeps_what_has_moved_or_is_in_history() {
    let sandbox = with_three_findings();
    sandbox.write("app.py", UNSAFE_LINE.replace("users", "carts"));
    sandbox.write("fixed.py", UNSAFE_LINE.replace("users", "orders"));
    sandbox.run("dismiss --path app.py --reason lapsed --expires 2020-01-01").exits_with(0);
    sandbox.run("dismiss --path legacy/ --path fixed.py --reason fine").exits_with(0);
    sandbox.write("fixed.py", "pass\n");
    sandbox.git("mv legacy/old.py legacy/moved.py");
    sandbox.commit("legacy/keys.py", "KEY = None\n");
    assert_contains(
        sandbox.run("dismissals prune --dry-run").exits_with(0).stdout,
        "Would prune 2 of 4",
    );
    sandbox.run("dismissals prune").exits_with(0);
    assert_eq!(records(&sandbox, "").len(), 2);
    assert_eq!(sandbox.scan("").places(), ["high app.py:1"]);
}

#[test]
fn a_failed_gate_tells_the_reviewer_what_to_do_and_that_works() {
    let sandbox = Sandbox::new();
    sandbox.git("switch --create topic");
    sandbox.commit("app.py", UNSAFE_LINE);
    let outcome = sandbox.scan(GATE).exits_with(3);
    let command = format!("dismiss {} --reason", fingerprints(&outcome.findings()));
    assert_contains(
        outcome.stdout,
        &format!("a reviewer runs `agent-smith {command} TEXT` on the base branch"),
    );

    sandbox.run(&format!("{command} fine")).exits_with(0);
    sandbox.commit_all();
    assert_contains(
        sandbox.scan(GATE).exits_with(3).stdout,
        "a reviewer merges its new files in .agentsmith/memory/",
    );
    sandbox.git("switch main");
    sandbox.git("checkout topic -- .agentsmith/memory");
    sandbox.commit_all();
    sandbox.git("switch topic");
    sandbox.scan(GATE).exits_with(0);
}

#[test]
fn a_package_that_this_machine_has_not_scanned_is_dismissed_only_for_the_named_advisories() {
    let sandbox = Sandbox::new();
    sandbox.commit("README.md", "A shop\n");
    sandbox.git("switch --create topic");
    add_vulnerable_package(&sandbox, "requirements.txt");
    sandbox.commit_all();
    let report = sandbox.scan(GATE).exits_with(3);
    let fingerprint = text(&report.findings()[0]["fingerprint"]).to_owned();
    assert_contains(&report.stdout, &format!("dismiss {fingerprint} --advisory GHSA-1,GHSA-2 "));

    let exit_after = |flags: &str, code| {
        // With neither advisories nor a stored scan, `dismiss` cannot see the finding.
        sandbox.configure("{}");
        std::fs::remove_dir_all(sandbox.path("state")).unwrap();
        sandbox.run(&format!("dismiss {fingerprint} --reason unused {flags}")).exits_with(0);
        add_vulnerable_package(&sandbox, "requirements.txt");
        sandbox.scan("--fail-on high").exits_with(code);
    };
    exit_after("", 3);
    exit_after("--advisory GHSA-2", 3);
    exit_after("--advisory GHSA-1,GHSA-2", 0);
}

#[test]
fn the_default_folder_for_reports_stays_out_of_git() {
    let sandbox = Sandbox::new();
    sandbox.commit("app.py", UNSAFE_LINE);
    sandbox.run("security-scan --offline --checks patterns --output markdown").exits_with(0);
    assert_contains(sandbox.read("agentsmith-output/findings.md"), "app.py");
    assert_eq!(sandbox.git("status --porcelain"), "");
}
