//! `findings.csv`, as a spreadsheet reads it.

use std::collections::HashMap;

use proptest::prelude::*;
use smith_reporter::{Format, Report};

use crate::{sample, seeded};

fn rows(report: &Report) -> Vec<HashMap<String, String>> {
    let document = Format::Csv.render(report);
    csv::Reader::from_reader(document.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn each_delivered_finding_is_a_row_with_the_marks_of_its_scan() {
    let rows = rows(&sample::report());
    assert_eq!(rows.len(), 5);
    let cells = ["severity", "path", "line", "cwe", "marks"].map(|column| &rows[2][column]);
    assert_eq!(cells, ["high", "shop/users.py", "47", "CWE-89", "PARTIAL"]);
    assert_eq!([&rows[1]["package"], &rows[1]["fixed_in"]], ["merge", "1.0.3"]);
}

#[test]
fn only_a_scan_that_looked_at_everything_can_have_no_rows() {
    let mut report = Report::default();
    assert!(rows(&report).is_empty());

    report.scan.failure = Some("no merge base".into());
    let rows = rows(&report);
    assert_eq!([&rows[0]["fingerprint"], &rows[0]["scan"]], ["", "failed"]);
}

#[test]
fn the_manual_names_every_column() {
    let manual = include_str!("../../../../docs/reports.md");
    for column in rows(&sample::report())[0].keys() {
        assert!(manual.contains(&format!("`{column}`")), "`{column}` is not documented");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_cell_is_a_formula(text in "(=|\\+|-|@|＝|\t|\r|\n| |\"|,|;|a){1,8}") {
        let document = Format::Csv.render(&sample::quoting(&text));
        for delimiter in [b',', b';'] {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(delimiter).flexible(true);
            for record in reader.from_reader(document.as_bytes()).records() {
                for cell in &record.unwrap() {
                    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝']);
                    prop_assert!(!is_formula, "{cell:?}");
                }
            }
        }
    }
}
