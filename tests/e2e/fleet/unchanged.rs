//! When an earlier scan stands for a repository, and when it does not.

use smith_model_mock::{MockModel, diligent};

use super::{Organisation, advisory, outcomes};
use crate::sandbox::token;

#[tokio::test(flavor = "multi_thread")]
async fn an_unchanged_repository_meets_new_advisories_with_no_clone_and_no_model_call() {
    let (acme, model) = (Organisation::listing(&["api"]).await, MockModel::start(diligent));
    acme.configure_agent(&model);
    acme.push("api", "requirements.txt", "shop-mail==1.0.0\nshop-tax==2.0.0\n");
    acme.push("api", "deploy.sh", format!("KEY={}\n", token(0)));
    acme.sandbox.write("../osv/1.json", advisory("OLD-1", "shop-mail"));
    let sweep = || acme.sweep("--org acme --agent scan --advisories ../osv").exits_with(0);
    sweep();
    let (before, fetches) = (acme.ask("findings"), acme.forge.fetches().await);
    assert!(fetches > 0 && !model.take_requests().is_empty());

    assert!(outcomes(&sweep())[0].ends_with("unchanged"));
    let [earlier, later] = [&before, &acme.ask("findings")].map(|list| list["findings"][0].clone());
    assert_eq!([&later["run_id"], &later["history"]], [&earlier["run_id"], &earlier["history"]]);
    assert_ne!(later["last_seen"], earlier["last_seen"]);

    acme.sandbox.write("../osv/2.json", advisory("NEW-2", "shop-tax"));
    assert!(outcomes(&sweep())[0].ends_with("unchanged"));
    assert_eq!(acme.places("--advisory NEW-2"), ["api/requirements.txt"]);
    assert_eq!(acme.ask("findings")["total"], before["total"].as_u64().unwrap() + 1);
    assert_eq!((acme.forge.fetches().await, model.take_requests().len()), (fetches, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_to_any_branch_or_a_change_of_checks_or_rules_means_a_scan() {
    let mut acme = Organisation::listing(&["api"]).await;
    let rules = acme.sandbox.path("rules");
    acme.sandbox = acme.sandbox.with_variable("AGENTSMITH_CONFIG_DIR", rules.display());
    let rule = |regex: &str| {
        let yaml =
            format!("extends: true\npatterns: [{{id: legacy, regex: {regex}, severity: warn}}]");
        acme.sandbox.write("../rules/patterns/acme.yaml", yaml);
    };
    let sweep = |flags: &str| outcomes(&acme.sweep(&format!("--org acme {flags}"))).concat();
    rule("old_call");
    acme.push("api", "app.py", "legacy_call(1)\n");
    assert_eq!([sweep(""), sweep("")], ["api complete", "api complete, unchanged"]);

    acme.sandbox.git("-C api switch --create side");
    acme.push("api", "notes.txt", "On the side\n");
    acme.sandbox.git("-C api switch main");
    assert_eq!(sweep(""), "api complete");

    rule("legacy_call");
    assert_eq!(sweep(""), "api complete");
    assert_eq!(acme.places(""), ["api/app.py"]);
    assert_eq!(sweep("--checks secrets"), "api complete");
}
