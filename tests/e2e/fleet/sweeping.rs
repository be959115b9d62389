//! What a sweep scans, and what it says at its end.

use smith_model_mock::{MockModel, diligent};

use super::{Organisation, outcomes, summary};
use crate::sandbox::{assert_contains, token};

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_repository_fails_alone_and_is_listed_first() {
    let acme = Organisation::listing(&["api", "blank", "gone<b>", "web"]).await;
    acme.push("api", "README.md", "# API\n");
    acme.push("web", "deploy.env", format!("KEY={}\n", token(0)));
    acme.sandbox.git("init blank");

    let sweep = acme.sweep("--org acme").exits_with(1);

    let listed = outcomes(&sweep);
    assert!(listed[0].starts_with("gone") && listed[0].ends_with(" failed"), "{listed:?}");
    assert_eq!(listed[1..], ["web complete", "api complete", "blank empty"]);
    assert!(summary(&sweep)["repositories"][0]["counts"].is_null(), "it must not read as clean");
    assert_contains(&sweep.stdout, "4 repositories: 1 failed, 2 complete, 1 empty");
    assert_eq!(acme.ask("findings")["incomplete"], 1);
    let page = sweep.file("sweep.html");
    assert!(page.find("acme/gone").unwrap() < page.find("acme/web").unwrap());
    assert!(!page.contains("<b>") && !sweep.everything().contains(&token(0)));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_summary_has_the_gaps_and_worst_findings_of_scanned_and_unchanged_repositories() {
    let acme = Organisation::listing(&["api"]).await;
    let keys: String = (0..25).map(|number| format!("KEY{number}={}\n", token(number))).collect();
    acme.push("api", "deploy.env", keys);
    acme.push(
        "api",
        "app.py",
        "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
    );

    for _ in 0..2 {
        let sweep = acme.sweep("--org acme --checks secrets,flows").exits_with(0);

        let api = &summary(&sweep)["repositories"][0];
        assert_eq!(api["worst_findings"].as_array().unwrap().len(), 20);
        assert_contains(&sweep.stdout, "· app.py: ");
        for shown in ["Not looked at: app.py: ", "deploy.env:1<", "20 of 25"] {
            assert_contains(sweep.file("sweep.html"), shown);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_project_an_address_and_a_file_of_urls_name_repositories_too() {
    let acme = Organisation::listing(&["api", "web"]).await;
    acme.push("api", "README.md", "# API\n");
    acme.push("web", "README.md", "# Web\n");
    acme.configure("projects: {shop: {repos: ['acme/w*'], require_init: false}}");
    assert_eq!(outcomes(&acme.sweep("--project shop").exits_with(0)), ["web complete"]);

    let api = acme.url("api");
    acme.sandbox.write("urls.txt", format!("\u{feff}# Ours\r\n\r\n{api}\r\n{api}\r\n"));
    assert_eq!(outcomes(&acme.sweep("--urls urls.txt").exits_with(0)), ["api complete"]);

    acme.sandbox.configure("");
    let by_address = format!("--org {}/acme", acme.forge.url());
    assert_contains(acme.sweep(&by_address).exits_with(2).stderr, "--source-type");
    assert_eq!(outcomes(&acme.sweep(&format!("{by_address} --source-type github"))).len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_organisation_with_no_repository_in_sight_is_a_failure() {
    let acme = Organisation::listing(&[]).await;
    assert_contains(acme.sweep("--org acme").exits_with(1).stdout, "has no repository");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_review_starts_once_the_total_cost_is_used_up() {
    let (acme, model) = (Organisation::listing(&["api", "web"]).await, MockModel::start(diligent));
    acme.configure_agent(&model);
    acme.push("api", "api.py", "def api():\n    return 1\n");
    acme.push("web", "web.py", "def web():\n    return 2\n");
    let alone = acme.sweep(&format!("{} --agent scan", acme.url("api"))).exits_with(0);
    let one_review = summary(&alone)["cost_usd"].as_f64().unwrap();
    model.take_requests();

    let total = one_review + 0.009;
    let limits = format!("--concurrency 1 --max-total-cost {total}");
    let sweep = acme.sweep(&format!("--org acme --agent scan --no-cache {limits}")).exits_with(1);

    assert_eq!(outcomes(&sweep)[0], "web not scanned");
    assert_contains(&sweep.stdout, "total cost is used up");
    assert!(summary(&sweep)["cost_usd"].as_f64().unwrap() <= total);
}
