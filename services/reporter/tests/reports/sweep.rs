//! The summary of a sweep.

use serde_json::{Value, json};
use smith_finding::Finding;
use smith_proto::{
    Format, Omissions, SeverityCounts, Sweep, SweepOutcome, SweptRepository, to_wire,
};
use smith_reporter::render_sweep;

use crate::browser::{PHONE, assert_legible};
use crate::sample;

const GAP: &str = "commits before 9f8e7d6: the clone is shallow";

fn swept(name: &str, outcome: SweepOutcome, findings: Vec<Finding>) -> SweptRepository {
    let critical = findings.iter().filter(|finding| finding.secret.is_some()).count() as u32;
    let high = findings.len() as u32 - critical;
    SweptRepository {
        repository: format!("https://forge.example/acme-holdings-international/{name}"),
        outcome: outcome.into(),
        findings: Some(SeverityCounts { critical, high, ..SeverityCounts::default() }),
        worst_findings: to_wire(findings),
        ..SweptRepository::default()
    }
}

/// The worst repository is complete, and so would not lead a list ordered by outcome.
fn repositories() -> Vec<SweptRepository> {
    let gaps = vec![GAP.to_owned(), "requests: it has no pinned version".to_owned()];
    let partial = SweptRepository {
        omissions: Some(Omissions { gaps, ..Omissions::default() }),
        ..swept("api", SweepOutcome::Partial, vec![sample::injection(), sample::vulnerable("a")])
    };
    vec![
        swept("docs", SweepOutcome::Complete, Vec::new()),
        partial,
        swept("web", SweepOutcome::Complete, vec![sample::leaked_key(), sample::injection()]),
        swept("gone", SweepOutcome::Failed, Vec::new()),
    ]
}

fn render(repositories: Vec<SweptRepository>, format: Format) -> String {
    render_sweep(Sweep::default(), repositories, format).unwrap()
}

#[test]
fn every_format_names_the_gap() {
    for format in [Format::Console, Format::Json, Format::Html] {
        assert!(render(repositories(), format).contains(GAP), "{format:?}");
    }
}

#[test]
fn json_lists_the_incomplete_first_and_has_the_worst_findings() {
    let summary: Value = serde_json::from_str(&render(repositories(), Format::Json)).unwrap();
    let rows = summary["repositories"].as_array().unwrap();
    let outcomes: Vec<_> = rows.iter().map(|row| &row["outcome"]).collect();
    assert_eq!(outcomes, ["failed", "partial", "complete", "complete"]);
    assert_eq!(rows[2]["worst_findings"][0]["rule"], "aws-access-key");
    let counts = json!({"critical": 1, "high": 3, "medium": 0, "low": 0, "info": 0});
    assert_eq!(summary["counts"], counts);
}

#[test]
fn the_page_of_ten_thousand_repositories_has_them_all_and_a_bounded_list_of_findings() {
    let mut many = vec![swept("app", SweepOutcome::Complete, vec![sample::injection()]); 9_999];
    many.push(swept("last", SweepOutcome::Complete, vec![sample::leaked_key()]));

    let page = render(many, Format::Html);

    assert_eq!(page.matches("<td class=\"ranked\"").count(), 10_000);
    assert_eq!(page.matches("<details class=\"finding\"").count(), 2_000);
    assert!(page.contains("AWS access key") && page.contains("2000 of 10000"));
    assert!(page.len() < 12 << 20, "{} bytes", page.len());
}

#[test]
#[ignore = "needs chromium"]
fn repositories_are_ranked_together_and_lead_to_their_findings() {
    let script = "
        const names = (selector) => texts(selector).map((text) => text.split('/').pop());
        const seen = {
          failed: names('#failures .title'),
          ranking: names('#ranking .title'),
          findings: names('.finding .repository'),
        };
        all('#ranking a')[1].click();
        await next(view(), 'hashchange');
        seen.chosen = names('.finding .repository');
        seen.inSight = isOnScreen(visible('.finding')[0]);
        view().scrollTo(0, 0);
        all('#ranking a')[1].click();
        seen.leadsThereAgain = view().scrollY > 0;
        return seen;";
    let expected = json!({
        "failed": ["gone"],
        "ranking": ["web", "api", "docs"],
        "findings": ["web", "web", "api", "api"],
        "chosen": ["api", "api"],
        "inSight": true,
        "leadsThereAgain": true,
    });
    assert_eq!(PHONE.run(&render(repositories(), Format::Html), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn every_text_is_legible_in_light_and_dark_and_on_a_phone() {
    assert_legible(&render(repositories(), Format::Html));
}
