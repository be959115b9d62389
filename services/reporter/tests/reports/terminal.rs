//! The console, the summary and the trend.

use insta::assert_snapshot;
use proptest::prelude::*;
use smith_finding::{Excerpt, Finding, Snapshot};
use smith_reporter::{Format, Report, draw_trend};

use crate::{sample, seeded, unstyled};

fn console(report: &Report) -> String {
    unstyled(&Format::Console.render(report))
}

#[test]
fn the_console_reads_like_a_compiler() {
    assert_snapshot!("console", console(&sample::report()));
}

#[test]
fn the_summary_lists_titles_by_severity() {
    assert_snapshot!("summary", unstyled(&Format::Summary.render(&sample::report())));
}

#[test]
fn the_trend_is_drawn_with_its_best_and_worst_scans() {
    assert_snapshot!("trend", unstyled(&draw_trend(&sample::series()).unwrap()));
}

#[test]
fn absurd_counts_in_a_snapshot_do_not_stretch_the_drawing() {
    let huge =
        Snapshot { findings_high: usize::MAX, findings_medium: usize::MAX, ..Snapshot::default() };
    let drawing = draw_trend(&[Snapshot::default(), huge]).unwrap();
    assert!(unstyled(&drawing).lines().all(|line| line.chars().count() < 120), "{drawing}");
}

#[test]
fn carets_stand_under_the_span_after_tabs_and_wide_characters() {
    let lines = vec!["\tx =\t\"名前\" + input".to_owned()];
    let excerpt = Some(Excerpt { first_line: 47, lines, mark: Some(12..17) });
    let findings = vec![Finding { excerpt, ..sample::injection() }];

    let output = console(&Report { findings, ..Report::default() });

    let expected = "    47 │ x =    \"名前\" + input\n       │                 ^^^^^\n";
    assert!(output.contains(expected), "{output}");
}

#[test]
fn with_a_baseline_only_new_findings_are_shown_in_full() {
    let output = console(&sample::with_backlog(100));
    assert_eq!(output.matches("fix: ").count(), 1);
    assert!(output.find("module_99.py") < output.find("module_0.py"));
    assert!(output.contains("and 79 more"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_controls_the_terminal_or_a_ci_runner(
        text in "(\x1b\\[2J|\x1b]8;;|\r|\n|\u{9b}|\u{202e}|::error::|##vso\\[|##\\[|#|:| |a){0,8}",
    ) {
        let mut report = sample::quoting(&text);
        // The console shows a package in place of an excerpt, and both must be safe.
        report.findings.push(Finding { package: None, ..report.findings[0].clone() });
        let summary = unstyled(&Format::Summary.render(&report));
        for output in [console(&report), summary, unstyled(&draw_trend(&report.series).unwrap())] {
            for line in output.split('\n') {
                prop_assert!(!line.contains(|next: char| next.is_control() || next == '\u{202e}'), "{line:?}");
                prop_assert!(!line.trim_start().starts_with("::"), "{line}");
                prop_assert!(!line.contains("##vso[") && !line.contains("##["), "{line}");
            }
        }
    }
}
