//! A finding's life: its dates, owners and deadline, and the packages beside it.

use serde_json::{Value, json};

use super::{Organisation, advisory, name};
use crate::sandbox::{Sandbox, UNSAFE_LINE, assert_contains, text};

fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let outcome = sandbox.run(&format!("findings --output json {arguments}")).exits_with(0);
    let answer: Value = serde_json::from_str(&outcome.stdout).unwrap();
    answer["findings"].as_array().unwrap().clone()
}

fn paths(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let found = findings(sandbox, arguments);
    found.iter().map(|finding| text(&finding["location"]["path"]).to_owned()).collect()
}

#[test]
fn a_finding_keeps_its_first_date_through_a_move_a_fix_and_a_return() {
    let sandbox = Sandbox::new();
    sandbox.commit("db.py", UNSAFE_LINE);
    sandbox.scan("").exits_with(0);
    let first_seen = findings(&sandbox, "")[0]["first_seen"].clone();

    sandbox.git("mv db.py store.py");
    sandbox.commit_all();
    sandbox.scan("").exits_with(0);
    sandbox.commit("store.py", "pass\n");
    sandbox.scan("").exits_with(0);
    assert!(findings(&sandbox, "").is_empty());
    assert_eq!(paths(&sandbox, "--state fixed"), ["store.py"]);

    sandbox.commit("store.py", UNSAFE_LINE);
    sandbox.scan("").exits_with(0);
    let [finding] = &findings(&sandbox, "--state all")[..] else { panic!("one is expected") };
    assert_eq!((&finding["first_seen"], &finding["state"]), (&first_seen, &json!("open")));
    assert_ne!(finding["last_seen"], first_seen);
    let history = finding["history"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(history.map(|event| text(&event["action"]))),
        ["found", "fixed", "reopened"]
    );
}

#[test]
fn findings_are_found_by_owner_age_and_deadline() {
    let sandbox = Sandbox::new();
    sandbox.write(".github/CODEOWNERS", "\u{feff}/pay/ @Acme/Payments dev@example.com\r\n");
    sandbox.commit("pay/db.py", UNSAFE_LINE);
    sandbox.scan("").exits_with(0);
    sandbox.commit("other.py", UNSAFE_LINE.replace("users", "orders"));
    sandbox.scan("").exits_with(0);

    for owner in ["@acme/payments", "acme/payments", "Payments", "dev@example.com"] {
        assert_eq!(paths(&sandbox, &format!("--owner {owner}")), ["pay/db.py"], "{owner}");
    }
    let unowned = findings(&sandbox, "--owner (nobody)");
    let second_scan = text(&unowned[0]["first_seen"]);
    assert_eq!(paths(&sandbox, &format!("--since {second_scan}")), ["other.py"]);
    assert_eq!(paths(&sandbox, &format!("--before {second_scan}")), ["pay/db.py"]);
    assert_eq!(paths(&sandbox, "--since 1d --before 2999-01-01").len(), 2);
    sandbox.run("findings --since soon").exits_with(2);

    assert_contains(sandbox.run("findings --overdue").stderr, "no `deadlines`");
    for (days, overdue) in [(0, 2), (2, 0)] {
        sandbox.configure(&format!("policy: {{deadlines: {{high: {days}, medium: {days}}}}}"));
        assert_eq!(paths(&sandbox, "--overdue").len(), overdue);
    }
}

#[test]
fn a_dismissal_in_the_repository_says_who_why_and_until_when_and_is_no_fix() {
    let sandbox = Sandbox::new();
    sandbox.commit("db.py", UNSAFE_LINE);
    let fingerprint = sandbox.scan("").findings()[0]["fingerprint"].clone();
    let flags = "--reason =unreachable --author Dev --expires 2999-01-01";
    sandbox.run(&format!("dismiss {} {flags}", text(&fingerprint))).exits_with(0);
    sandbox.commit_all();
    sandbox.scan("").exits_with(0);

    assert!(findings(&sandbox, "--state open,fixed").is_empty());
    let note = &findings(&sandbox, "--state dismissed")[0]["dismissal"];
    assert_eq!([&note["by"], &note["author"], &note["until"]], ["memory", "Dev", "2999-01-01"]);
    let table = sandbox.run("findings --state dismissed --output csv").exits_with(0).stdout;
    assert_contains(table, ",2999-01-01,'=unreachable,");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_user_of_a_package_is_listed_until_it_stops_using_it() {
    let acme = Organisation::listing(&["api", "web"]).await;
    acme.push("api", "requirements.txt", "shop-mail==1.0.0\nShop_Tax==2.0\n");
    acme.push("web", "requirements.txt", "shop-tax==3.0\n");
    acme.sandbox.write("../osv/1.json", advisory("OLD-1", "shop-mail"));
    acme.sweep("--org acme --advisories ../osv").exits_with(0);
    let users = |package: &str| {
        let answer = acme.ask(&format!("findings --package {package}"));
        Vec::from_iter(
            answer["packages"].as_array().unwrap().iter().map(|used| name(used).to_owned()),
        )
    };

    assert_eq!(users("SHOP.TAX"), ["api", "web"]);
    assert_eq!(users("shop-tax@3.0"), ["web"]);
    assert_eq!(acme.places("--package shop-mail@1.0.0"), ["api/requirements.txt"]);
    let table = acme.sandbox.run("findings --package shop-mail --output csv").stdout;
    assert_contains(table, ",low,OLD-1");

    acme.push("api", "requirements.txt", "shop-mail==1.0.0\n");
    acme.sweep("--org acme --checks secrets").exits_with(0);
    assert_eq!(users("shop-tax"), ["api", "web"]);
    acme.sweep("--org acme --advisories ../osv").exits_with(0);
    assert_eq!(users("shop-tax"), ["web"]);

    acme.sandbox.run(&format!("forget {}", acme.url("web"))).exits_with(0);
    assert!(users("shop-tax").is_empty());
    assert_eq!(acme.ask("findings")["repositories"], 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn any_report_of_a_swept_repository_can_be_fetched() {
    let acme = Organisation::listing(&["api"]).await;
    acme.push("api", "db.py", UNSAFE_LINE);
    acme.sweep("--org acme").exits_with(0);
    let run_id = text(&acme.ask("runs")["runs"][0]["run_id"]).to_owned();

    for format in ["console", "markdown", "sarif", "json", "html", "csv"] {
        let report = acme.sandbox.run(&format!("report {run_id} --output {format}")).exits_with(0);
        assert_contains(report.stdout, "db.py");
    }
    assert_contains(acme.sandbox.run("report nothing").exits_with(2).stderr, "no run");
}
