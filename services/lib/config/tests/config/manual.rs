use std::fs;
use std::path::{Path, PathBuf};

use crate::parse;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs").join(name)
}

#[test]
fn the_published_schema_is_that_of_the_code() {
    let (path, schema) = (page("agentsmith.schema.json"), smith_config::json_schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, format!("{schema:#}\n")).unwrap();
    }
    let published: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(published == schema, "run this test with UPDATE_SCHEMA=1, and commit the schema");
}

#[test]
fn the_policies_in_the_manual_load() {
    let text = fs::read_to_string(page("policy.md")).unwrap();
    let examples = text.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let [own, organisations] = Vec::from_iter(examples)[..] else { panic!("two are expected") };
    assert_eq!(smith_config::Policy::parse_own("policy.yml", own).unwrap().rules.len(), 2);
    let deadlines = parse(organisations, &[]).unwrap().policy.deadlines;
    assert_eq!(deadlines.days(smith_finding::Severity::High), Some(30));
}

#[test]
fn every_example_in_the_manual_loads_without_a_warning() {
    for name in ["configuration.md", "catalog.md", "console.md", "server.md", "forges.md"] {
        let text = fs::read_to_string(page(name)).unwrap();
        let examples: Vec<_> = text.split("```yaml\n").skip(1).collect();
        assert!(!examples.is_empty(), "{name}");
        for example in examples {
            let (example, _) = example.split_once("```").unwrap();
            assert_eq!(parse(example, &[]).unwrap().warnings, [""; 0], "{example}");
        }
    }
}
