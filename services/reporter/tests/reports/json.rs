//! `findings.json`.

use serde_json::Value;
use smith_finding::Finding;
use smith_reporter::{Format, Report};

use crate::{parsed, sample};

#[test]
fn the_shape_that_scripts_rely_on_is_kept() {
    let findings = vec![sample::leaked_key(), sample::vulnerable("merge"), sample::injection()];
    let report = Report { findings, dismissed: Vec::new(), ..sample::report() };
    insta::assert_snapshot!("json", Format::Json.render(&report));
}

#[test]
fn findings_are_read_back_unchanged() {
    let report = sample::quoting("\"</script>\u{0}\n");
    let findings = parsed(Format::Json, &report)["findings"].take();
    assert_eq!(serde_json::from_value::<Vec<Finding>>(findings).unwrap(), report.findings);
}

#[test]
fn the_manual_names_every_field_of_the_document_its_scan_and_its_findings() {
    let manual = include_str!("../../../../docs/reports.md");
    let document = parsed(Format::Json, &sample::report());
    let objects = [&document, &document["scan"], &document["findings"][0]];
    for field in objects.into_iter().filter_map(Value::as_object).flat_map(|object| object.keys()) {
        assert!(manual.contains(&format!("`{field}`")), "`{field}` is not documented");
    }
}
