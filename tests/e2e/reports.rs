//! What the report files hold after a real scan.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_contains, text, token};

/// Strong enough to be reported where it is assigned, and no secret by its looks anywhere else.
const PASSWORD: &str = "Kq7vRiver9Lan";

/// The code that a finding holds for each step of its flow.
fn code_of_steps(finding: &Value) -> Vec<&str> {
    let steps = finding["flow"].as_array().unwrap();
    steps.iter().map(|step| text(&step["excerpt"]["lines"][0]).trim()).collect()
}

#[test]
fn each_step_of_a_flow_has_its_masked_code_whichever_file_it_is_in() {
    let sandbox = Sandbox::without_git();
    sandbox.write(".env", format!("DB_PASSWORD={PASSWORD}\n"));
    let route = format!(
        "from flask import Flask, request\nfrom tools import ping\napp = Flask(__name__)\n\n\
         @app.route('/ping')\ndef route():\n    host = request.args['host']  # {}\n    \
         return ping(host)  # was {PASSWORD}\n",
        token(0)
    );
    sandbox.write("app.py", route);
    sandbox.write("tools.py", "import os\n\ndef ping(host):\n    os.system('ping ' + host)\n");

    let outcome = sandbox.scan("").exits_with(0);

    let findings = outcome.findings();
    let code = code_of_steps(findings.iter().find(|found| found["origin"] == "flow").unwrap());
    assert!(code[0].starts_with("host = request.args['host']"), "{code:?}");
    assert!(code.contains(&"return ping(host)  # was [masked]"), "{code:?}");
    assert_eq!(code.last(), Some(&"os.system('ping ' + host)"));
    for secret in [PASSWORD, &token(0)] {
        assert!(!outcome.everything().contains(secret) && !sandbox.state_holds(secret));
    }
}

#[test]
fn each_step_in_a_pipeline_has_its_code() {
    let sandbox = Sandbox::without_git();
    let workflow = "on: issues\njobs:\n  greet:\n    runs-on: ubuntu-latest\n    env:\n      \
        TITLE: ${{ github.event.issue.title }}\n    steps:\n      - run: echo ${{ env.TITLE }}\n";
    sandbox.write(".github/workflows/greet.yml", workflow);

    let findings = sandbox.scan("--checks patterns").findings();

    let code: Vec<_> = findings.iter().flat_map(code_of_steps).collect();
    assert!(code.contains(&"TITLE: ${{ github.event.issue.title }}"), "{code:?}");
}

#[test]
fn the_page_knows_which_findings_were_fixed_since_the_last_scan() {
    let sandbox = Sandbox::without_git();
    sandbox.write(".env", format!("A={}\n", token(0)));
    let fingerprint = sandbox.scan("").findings()[0]["fingerprint"].clone();
    sandbox.write(".env", "A=\n");

    let outcome = sandbox.scan("");

    let fixed = format!("data-fingerprints=\"{}\"", text(&fingerprint));
    assert_contains(outcome.file("findings.html"), &fixed);
}

#[test]
fn a_file_that_is_named_like_a_formula_is_text_in_the_csv() {
    let sandbox = Sandbox::without_git();
    sandbox.write("=SUM(1).env", format!("A={}\n", token(0)));

    let outcome = sandbox.run("security-scan --offline --output csv --output-dir ../out");

    assert_contains(outcome.exits_with(0).file("findings.csv"), ",'=SUM(1).env,1,");
}
