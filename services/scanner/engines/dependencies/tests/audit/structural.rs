//! Findings about how dependencies are declared.

use crate::project::Project;

async fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let findings = Project::new(files).audit().await.findings;
    assert!(!format!("{findings:?}").contains("hunter2"));
    let lines = findings.iter().map(|finding| {
        format!("{} {} {}", finding.location.as_ref().unwrap(), finding.rule, finding.severity)
    });
    lines.collect()
}

#[tokio::test]
async fn a_workspace_without_a_lockfile_gets_one_finding() {
    let files = [
        ("package.json", r#"{"workspaces": ["libs/*"]}"#),
        (
            "libs/a/package.json",
            r#"{"name": "a", "dependencies": {"x": "^1", "y": "~2", "b": "*"}}"#,
        ),
        (
            "libs/b/package.json",
            r#"{"name": "b", "dependencies": {"x": "^1"}, "peerDependencies": {"z": "*"}}"#,
        ),
    ];
    assert_eq!(findings(&files).await, ["package.json:1 missing-lockfile medium"]);
}

#[tokio::test]
async fn pnpm_members_share_their_workspaces_finding() {
    let member = r#"{"dependencies": {"x": "^1"}}"#;
    let files = [
        ("pnpm-workspace.yaml", "packages: ['*']"),
        ("a/package.json", member),
        ("b/package.json", member),
    ];
    assert_eq!(findings(&files).await, ["pnpm-workspace.yaml:1 missing-lockfile medium"]);
}

#[tokio::test]
async fn a_project_called_vendor_is_not_vendored() {
    let loose = r#"{"dependencies": {"x": "^1"}}"#;
    let files = [("apps/vendor/package.json", loose), ("vendor/lib/package.json", loose)];
    assert_eq!(findings(&files).await, ["apps/vendor/package.json:1 missing-lockfile medium"]);
}

#[tokio::test]
async fn fixtures_examples_and_projects_without_dependencies_get_none() {
    let loose = r#"{"dependencies": {"x": "*"}}"#;
    let files = [
        ("package.json", "{}"),
        ("test/fixtures/a/package.json", loose),
        ("examples/package.json", loose),
    ];
    assert!(findings(&files).await.is_empty());
}

#[tokio::test]
async fn a_broken_lockfile_is_not_called_missing() {
    let files = [("package.json", r#"{"dependencies": {"x": "^1"}}"#), ("package-lock.json", "{")];
    assert!(findings(&files).await.is_empty());
}

#[tokio::test]
async fn a_wildcard_is_high_unless_a_lockfile_holds_it() {
    let project = ("package.json", "{\"dependencies\": {\n\"x\": \"*\"}}");
    let expected = ["package.json:1 missing-lockfile medium", "package.json:2 wildcard-range high"];
    assert_eq!(findings(&[project]).await, expected);
    let lock = ("yarn.lock", "x@*:\n  version \"1.0.0\"\n");
    assert_eq!(findings(&[project, lock]).await, ["package.json:2 wildcard-range low"]);
}

#[tokio::test]
async fn an_unencrypted_host_is_reported_once_for_each_file() {
    let lock = r#"{"packages": {
      "node_modules/a": {"version": "1.0.0", "resolved": "http://me:hunter2@registry.example/a/-/a.tgz"},
      "node_modules/b": {"version": "1.0.0", "resolved": "http://registry.example/b/-/b.tgz"},
      "node_modules/c": {"version": "1.0.0", "resolved": "git://git.example/c.git#1"},
      "node_modules/d": {"version": "1.0.0", "resolved": "http://localhost:4873/d/-/d.tgz"}}}"#;
    let sources = r#"<configuration><packageSources><add value="http://registry.example"/></packageSources></configuration>"#;
    let files = [
        (".npmrc", "; registry=http://old.example\n@s:registry=http://registry.example\n"),
        ("NuGet.Config", sources),
        ("package-lock.json", lock),
        ("requirements.txt", "--index-url http://registry.example/simple\n"),
    ];
    let places = [
        ".npmrc:2",
        "NuGet.Config:1",
        "package-lock.json:2",
        "package-lock.json:4",
        "requirements.txt:1",
    ];
    assert_eq!(findings(&files).await, places.map(|place| format!("{place} insecure-source high")));
}

#[tokio::test]
async fn only_a_direct_dependency_is_called_deprecated() {
    let lock = r#"{"packages": {"": {"dependencies": {"a": "1"}},
      "node_modules/a": {"version": "1.0.0", "deprecated": "use b"},
      "node_modules/deep": {"version": "1.0.0", "deprecated": "old"}}}"#;
    assert_eq!(
        findings(&[("package-lock.json", lock)]).await,
        ["package-lock.json:2 deprecated-package low"]
    );
}
