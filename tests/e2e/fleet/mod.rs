//! Sweeps of an organisation, and questions across it.

mod life;
mod limited;
mod policy;
mod queries;
mod record;
mod serving;
mod sweeping;
mod unchanged;

use serde_json::{Value, json};
use smith_model_mock::MockModel;

use crate::forges::fake::{Forge, TOKEN};
use crate::sandbox::{Outcome, Sandbox, text};

/// The organisation `acme` on GitHub Enterprise. Each repository is a folder in `repo/`.
struct Organisation {
    sandbox: Sandbox,
    forge: Forge,
}

impl Organisation {
    /// The forge lists `names`, whether or not they exist.
    async fn listing(names: &'static [&str]) -> Self {
        let sandbox = Sandbox::without_git().with_variable("GITHUB_TOKEN", TOKEN);
        let root = sandbox.path("repo");
        let locate = move |path: &str| {
            root.join(path.split('/').nth(2).unwrap().trim_end_matches(".git")).join(".git")
        };
        let forge = Forge::hosting(locate).await;
        let listing = move || names.iter().map(|name| json!({"name": name})).collect();
        forge.get("/api/v3/orgs/acme/repos", listing).await;
        let organisation = Self { sandbox, forge };
        organisation.configure("");
        organisation
    }

    /// Configures the connection `acme`, and the `rest`.
    fn configure(&self, rest: &str) {
        let host = self.forge.url();
        self.sandbox.configure(&format!(
            "connections: {{acme: {{type: github, host: '{host}', owner: acme}}}}\n{rest}"
        ));
    }

    /// Configures the agent `scan`, with a price, on `model`.
    fn configure_agent(&self, model: &MockModel) {
        self.configure(&format!(
            "agents: {{scan: {{type: ollama, model: small, endpoint: '{}', \
             pricing: {{models: {{small: {{input_per_million: 4, output_per_million: 4}}}}}}}}}}",
            model.url()
        ));
    }

    /// Commits a file to the repository `name`, which is created if need be.
    fn push(&self, name: &str, path: &str, content: impl AsRef<[u8]>) {
        self.sandbox.write(&format!("{name}/{path}"), content);
        for command in ["init --initial-branch main", "add --all", "commit --message change"] {
            self.sandbox.git(&format!("-C {name} {command}"));
        }
    }

    fn url(&self, name: &str) -> String {
        format!("{}/acme/{name}.git", self.forge.url())
    }

    fn sweep(&self, arguments: &str) -> Outcome {
        self.sandbox.run(&format!("sweep --offline --output-dir ../out {arguments}"))
    }

    /// The JSON answer to `runs` or `findings`.
    fn ask(&self, arguments: &str) -> Value {
        let outcome = self.sandbox.run(&format!("{arguments} --output json")).exits_with(0);
        serde_json::from_str(&outcome.stdout).unwrap()
    }

    /// Each finding that `findings` lists, as `NAME/PATH`.
    fn places(&self, arguments: &str) -> Vec<String> {
        let place = |it: &Value| format!("{}/{}", name(it), text(&it["location"]["path"]));
        let answer = self.ask(&format!("findings {arguments}"));
        answer["findings"].as_array().unwrap().iter().map(place).collect()
    }
}

/// The last part of an entry's repository.
fn name(entry: &Value) -> &str {
    text(&entry["repository"]).rsplit('/').next().unwrap().trim_end_matches(".git")
}

fn summary(sweep: &Outcome) -> Value {
    serde_json::from_str(sweep.file("sweep.json")).unwrap()
}

/// Each repository of a sweep as `NAME OUTCOME`, with `, unchanged` if it was.
fn outcomes(sweep: &Outcome) -> Vec<String> {
    let line = |entry: &Value| {
        let unchanged = if entry["unchanged"] == true { ", unchanged" } else { "" };
        format!("{} {}{unchanged}", name(entry), text(&entry["outcome"]))
    };
    summary(sweep)["repositories"].as_array().unwrap().iter().map(line).collect()
}

/// An OSV record against every version of a Python package.
fn advisory(id: &str, package: &str) -> String {
    let ranges = json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}]}]);
    let affected = json!([{"package": {"ecosystem": "PyPI", "name": package}, "ranges": ranges}]);
    let record = json!({
        "id": id, "aliases": [format!("CVE-{id}")], "summary": "Invented", "affected": affected,
        "database_specific": {"severity": "LOW"},
    });
    record.to_string()
}
