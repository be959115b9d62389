//! `findings.csv`: a row for each delivered finding, for a spreadsheet.

use smith_finding::Finding;

use crate::markup::csv::Table;
use crate::notice::notices;
use crate::report::Report;
use crate::wording;

/// A column's name, and what it holds for a finding if that applies.
type Column = (&'static str, fn(&Finding) -> Option<String>);

/// Scripts may read columns by position, so a new one goes at the end of the whole row.
pub(crate) const FINDING_COLUMNS: [Column; 18] = [
    ("fingerprint", |finding| Some(finding.fingerprint.to_string())),
    ("severity", |finding| Some(finding.severity.to_string())),
    ("title", |finding| Some(finding.title.clone())),
    ("path", |finding| Some(finding.path()?.to_string())),
    ("line", |finding| Some(finding.start_line()?.to_string())),
    ("rule", |finding| Some(finding.rule.to_string())),
    ("category", |finding| Some(finding.category.to_string())),
    ("cwe", |finding| Some(finding.cwe?.to_string())),
    ("origin", |finding| Some(finding.origin.to_string())),
    ("confidence", |finding| Some(finding.confidence.get().to_string())),
    ("verdict", |finding| Some(wording::verdict_name(&finding.verdict).to_owned())),
    ("novelty", |finding| Some(finding.novelty?.to_string())),
    ("package", |finding| Some(finding.package.as_ref()?.name.clone())),
    ("version", |finding| Some(finding.package.as_ref()?.version.clone())),
    ("fixed_in", |finding| finding.package.as_ref()?.fixed_in.clone()),
    ("advisories", advisories),
    ("description", |finding| Some(finding.description.clone())),
    ("suggestion", |finding| Some(finding.suggestion.clone())),
];

const SCAN_COLUMNS: [&str; 3] = ["repository", "scan", "marks"];

pub(super) fn render(report: &Report) -> String {
    let marks: Vec<_> = notices(report).iter().map(|notice| notice.mark.to_string()).collect();
    let scan_cells =
        [report.scan.repository.clone(), report.outcome().to_owned(), marks.join(", ")];

    let mut table = Table::new(FINDING_COLUMNS.iter().map(|(name, _)| *name).chain(SCAN_COLUMNS));
    for finding in report.new_first() {
        let cells = FINDING_COLUMNS.iter().map(|(_, cell)| cell(finding).unwrap_or_default());
        table.row(cells.chain(scan_cells.clone()));
    }
    // A header alone says that the scan was clean, which one that failed or has gaps must not say.
    if report.findings.is_empty() && (report.failed() || report.is_partial()) {
        table.row(FINDING_COLUMNS.iter().map(|_| String::new()).chain(scan_cells));
    }
    table.finish()
}

fn advisories(finding: &Finding) -> Option<String> {
    let advisories = &finding.package.as_ref()?.advisories;
    let ids: Vec<_> = advisories.iter().map(|advisory| advisory.id.as_str()).collect();
    Some(ids.join(" "))
}
