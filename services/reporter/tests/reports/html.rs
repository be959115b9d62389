//! `findings.html`, as markup and in a browser.

use serde_json::json;
use smith_finding::{Finding, Fingerprint, Fix, FixCheck, Severity};
use smith_reporter::{Format, Gate, Report, Triage};

use crate::browser::{DESKTOP, PHONE, TABLET, assert_legible};
use crate::sample;

const MARKUP: &str =
    r#""><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>"#;

fn page(report: &Report) -> String {
    Format::Html.render(report)
}

/// A change that adds one finding to a backlog and fails its gate, in a scan with several caveats.
fn blocked_change() -> Report {
    let mut report = sample::with_backlog(30);
    report.scan.triage = Triage::NotTriaged;
    report.scan.excludes = vec!["vendor/**".into()];
    report.scan.not_obeyed = vec!["exclude shop".into()];
    report.scan.gate =
        Some(Gate { fail_on: Severity::High, failures: 1, tripped_by: vec![], cleared: vec![] });
    report
}

fn with_a_fix() -> Finding {
    let fix = Fix::proposed(&sample::at("shop/users.py", 47), "run(query, [email])").unwrap();
    let fix = Fix { replaced: "run(query + email)".into(), check: FixCheck::FlowGone, ..fix };
    Finding { fix: Some(fix), ..sample::injection() }
}

#[test]
fn nothing_is_loaded_and_no_style_is_inline() {
    let page = page(&sample::report());
    for loader in ["src=", "<link", "url(", "@import", "style="] {
        assert!(!page.contains(loader), "{loader}");
    }
}

#[test]
fn only_a_web_address_becomes_a_link() {
    assert!(page(&sample::report()).contains("href=\"https://console.example/"));
    assert!(!page(&sample::quoting("run()")).contains("href=\"javascript"));
}

#[test]
fn each_step_of_a_flow_leads_to_the_forge_if_that_gives_a_web_address() {
    let link = |location: &smith_finding::Location| match location.path.as_str() {
        "shop/routes.py" => Some(format!("https://forge.example/{location}")),
        _ => Some("javascript:run()".to_owned()),
    };
    let body = smith_html::finding_body(&sample::injection(), Some(&link), Default::default());
    let body = body.into_string();
    assert!(body.contains("href=\"https://forge.example/shop/routes.py:12\""), "{body}");
    assert!(!body.contains("javascript"), "{body}");
}

#[test]
fn a_finding_shows_the_code_at_each_step_and_its_checked_fix() {
    let page = page(&Report { findings: vec![with_a_fix()], ..Report::default() });
    for code in ["email = request.args", "cursor.execute(query)", "run(query, [email])"] {
        assert!(page.contains(code), "{code}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn markup_in_a_finding_is_shown_as_text() {
    let script = format!(
        "unfoldAll();
         const parts = ['header', '.notice', '.gaps', '.title', '.excerpt', '.flow pre', '.quote'];
         return {{
           lacking: parts.filter((part) => !one(part).innerText.includes({})),
           elements: all('img, body script').length,
           ran: view().document.title === 'ran',
         }};",
        json!(MARKUP).to_string().replace('<', "\\u003c"),
    );
    let seen = DESKTOP.run(&page(&sample::quoting(MARKUP)), &script);
    assert_eq!(seen, json!({"lacking": [], "elements": 0, "ran": false}));
}

#[test]
#[ignore = "needs chromium"]
fn the_first_screen_has_what_the_change_added_and_what_was_not_looked_at() {
    let script = "
        const first = one('.finding');
        return {
          headline: one('#totals h2').innerText,
          first: first.querySelector('.place').innerText,
          inSight: [one('#totals .notice'), one('#account > summary'), first].every(isOnScreen),
          namesTheGap: one('#account > summary').innerText.includes('the clone is shallow'),
          marks: texts('#account > summary .badge'),
        };";
    let expected = json!({
        "headline": "This change adds 1 finding",
        "first": "shop/module_29.py:47",
        "inSight": true,
        "namesTheGap": true,
        "marks": ["NOT TRIAGED", "PARTIAL", "EXCLUDED", "NOT OBEYED"],
    });
    for window in [DESKTOP, PHONE] {
        assert_eq!(window.run(&page(&blocked_change()), script), expected, "{window:?}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn five_thousand_findings_are_paged_filtered_searched_and_linked() {
    let script = "
        const seen = { first: visible('.finding').length };
        one('#more').click();
        seen.more = visible('.finding').length;
        enter('severity', 'critical');
        seen.critical = one('#count').value;
        enter('words', 'MODULE_4990 sql');
        seen.found = texts('.finding .place');
        await follow('0000000000000fff');
        seen.linked = isOnScreen(one('[id=\"0000000000000fff\"] mark'));
        return seen;";

    let seen = DESKTOP.run(&page(&sample::crowded(5_000)), script);

    let expected = json!({
        "first": 200,
        "more": 400,
        "critical": "500 of 5000",
        "found": ["shop/module_4990.py:47"],
        "linked": true,
    });
    assert_eq!(seen, expected);
}

#[test]
#[ignore = "needs chromium"]
fn filters_and_the_open_finding_survive_reload_and_back() {
    let script = "
        const state = () => [
          one('[name=severity]').value,
          one('[name=words]').value,
          one('#count').value,
          ...texts('.finding[open] .place'),
        ];
        enter('severity', 'critical');
        enter('words', 'module');
        enter('words', 'module_2');
        await unfold(visible('.finding')[0]);
        await reload();
        const seen = { reloaded: state() };
        await follow('0000000000000001');
        seen.linked = state();
        await back();
        seen.returned = state();
        await back();
        seen.beforeTheSearch = state();
        return seen;";

    let seen = DESKTOP.run(&page(&sample::crowded(30)), script);

    let chosen = json!(["critical", "module_2", "1 of 30", "shop/module_20.py:47"]);
    let expected = json!({
        "reloaded": chosen,
        "linked": ["", "", "30 of 30", "shop/module_1.py:47"],
        "returned": chosen,
        "beforeTheSearch": ["critical", "", "3 of 30"],
    });
    assert_eq!(seen, expected);
}

#[test]
#[ignore = "needs chromium"]
fn the_sticky_filters_never_cover_the_focused_row() {
    let mut report = sample::with_backlog(60);
    report.findings.extend(sample::report().findings);
    let script = "
        const seen = { covered: 0, stuck: 0 };
        for (const row of visible('.finding > summary').reverse()) {
          row.focus();
          if (box(row).top < box(one('#filters')).bottom - 1) seen.covered += 1;
          if (box(one('#filters')).top === 0) seen.stuck += 1;
        }
        return [seen.covered, seen.stuck > 30, box(one('#filters')).height > 80];";
    assert_eq!(TABLET.run(&page(&report), script), json!([0, true, true]));
}

#[test]
#[ignore = "needs chromium"]
fn a_search_matches_what_is_particular_to_a_finding() {
    let script = "
        const matches = (words) => (enter('words', words), visible('.finding').length);
        return {
          particular: ['routes.py', 'request.args', 'cwe-89', 'CVE-2099-1234', 'fetchone'].map(matches),
          boilerplate: ['dismiss', 'verdict', 'confidence', 'examined', 'parameter'].map(matches),
          told: texts('#nothing').length,
        };";
    let expected =
        json!({"particular": [1, 1, 1, 1, 1], "boilerplate": [0, 0, 0, 0, 0], "told": 1});
    assert_eq!(DESKTOP.run(&page(&sample::report()), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn a_link_to_a_finding_that_is_not_listed_says_what_became_of_it() {
    let report = sample::report();
    let links = [
        report.dismissed[0].finding.fingerprint,
        report.trend.as_ref().unwrap().fixed[0],
        Fingerprint { occurrence: 7, ..sample::injection().fingerprint },
        "00000000000000aa-123456789012".parse().unwrap(),
        sample::injection().fingerprint,
    ];
    let script = format!(
        "const seen = [];
         for (const link of {}) {{
           await follow(link);
           const answers = all('#link-answers strong').filter(isOnScreen);
           seen.push(answers.map((answer) => answer.innerText).join());
           if (seen.length === 1) seen.push(all('.dismissal p').filter(isOnScreen)[0]?.innerText);
         }}
         return seen;",
        json!(links),
    );
    let reason = "Dismissed by an ignore comment: a cache key";
    let expected = json!(["Dismissed", reason, "Fixed", "Moved", "Not in this report", ""]);
    assert_eq!(DESKTOP.run(&page(&report), &script), expected);

    // When the last finding is fixed, the page has no list at all.
    let clean = Report { findings: Vec::new(), ..report };
    assert_eq!(DESKTOP.run(&page(&clean), &script)[2], "Fixed");
}

#[test]
#[ignore = "needs chromium"]
fn every_text_is_legible_in_light_and_dark_and_on_a_phone() {
    let mut report = blocked_change();
    report.findings.drain(..28);
    report.findings.extend(sample::report().findings);
    for severity in [Severity::Critical, Severity::Medium, Severity::Low, Severity::Info] {
        report.findings.push(Finding { severity, ..with_a_fix() });
    }
    assert_legible(&page(&report));
}
