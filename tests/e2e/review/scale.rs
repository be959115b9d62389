//! Repositories too large for one conversation.

#![allow(clippy::print_stdout, reason = "`--nocapture` shows the figures that the manual quotes")]

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use smith_model_mock::{Ask, Reply, Request, diligent};

use super::{Review, triage};
use crate::sandbox::{UNSAFE_LINE, assert_contains, text};

fn module(number: usize) -> String {
    let function = |n| format!("def step_{number}_{n}(order):\n    return order.total * {n}\n\n");
    (0..30).map(function).collect()
}

/// Adds `count` files in folders of uneven size, every fiftieth with a bug and a scanner fact.
fn grow(review: &Review, count: usize) {
    for number in 0..count {
        let bug =
            if number % 50 == 0 { format!("planted_bug()\n{UNSAFE_LINE}") } else { String::new() };
        review.write(&format!("src/part{}/m{number}.py", number.isqrt()), bug + &module(number));
    }
}

fn tokens(requests: &[Request]) -> usize {
    requests.iter().map(|request| request.tokens).sum()
}

#[test]
fn a_one_file_change_to_five_hundred_repeats_under_a_tenth_of_the_tokens() {
    let review = Review::new(diligent);
    grow(&review, 494);
    let first = review.scan("--strict --max-cost 50").exits_with(0);
    let whole = tokens(&review.model.take_requests());
    assert_eq!(first.places().len(), 21);
    assert_contains(triage(&first), "reviewed 500 of 500 source files");

    let edited = ("src/part15/m230.py", format!("planted_bug()\n{UNSAFE_LINE}{}", module(9999)));
    let added = ("src/part3/extra.py", module(5000));
    for (path, source) in [edited, added] {
        review.write(path, source);

        let rescan = review.scan("--strict").exits_with(0);

        let repeated = tokens(&review.model.take_requests());
        println!("{path}: {repeated} of {whole} tokens");
        assert!(repeated > 0 && repeated * 10 <= whole);
        assert_eq!(rescan.places().len(), 23);
    }
}

#[test]
fn with_an_empty_cache_a_one_file_change_to_five_hundred_sends_under_a_tenth_of_the_tokens() {
    let review = Review::new(diligent);
    grow(&review, 493);
    review.git("init --initial-branch main");
    review.commit("src/last.py", module(7000));
    review.git("switch --create topic");
    review.commit("src/part15/m230.py", format!("planted_bug()\n{UNSAFE_LINE}{}", module(9999)));
    let gated = "--baseline main --fail-on high --no-cache --max-cost 50";
    review.scan(&format!("{gated} --review all")).exits_with(3);
    let whole = tokens(&review.model.take_requests());

    let outcome = review.scan(gated).exits_with(3);

    let sent = tokens(&review.model.take_requests());
    println!("the change: {sent} of {whole} tokens");
    assert!(sent * 10 <= whole);
    assert!(outcome.places().contains(&"high src/part15/m230.py:1".to_owned()));
}

#[test]
fn the_scout_briefs_the_master_of_a_divided_repository_with_its_own_model() {
    let review =
        Review::new(diligent).configured("type: claude, models: {scout: {model: small}}", "");
    grow(&review, 120);
    review.write(
        "pay.py",
        "from flask import Flask\napp = Flask('a')\n@app.route('/pay')\ndef pay():\n    return 1\n",
    );

    let outcome = review.scan("").exits_with(0);

    let requests = review.model.take_requests();
    let briefings: Vec<_> =
        requests.iter().filter(|request| request.ask() == Ask::Briefing).collect();
    assert!(briefings.len() == 1 && briefings[0].body["model"] == "small");
    assert!(requests.iter().any(|request| request.holds("A small web service.")));
    assert_contains(outcome.file("result.md"), "- scout (");
}

#[test]
fn dismissing_a_finding_does_not_repeat_the_areas() {
    let review = Review::new(diligent);
    grow(&review, 120);
    review.git("init");
    let findings = review.scan("").exits_with(0).findings();
    review.model.take_requests();
    review
        .run(&format!("dismiss {} --reason accepted", text(&findings[0]["fingerprint"])))
        .exits_with(0);

    assert_eq!(review.scan("").exits_with(0).findings().len(), findings.len() - 1);

    let repeated = review.requests_for(Ask::FirstPass);
    assert!(repeated.len() == 1 && repeated[0].holds("accepted"));
}

#[test]
fn four_fifths_of_a_long_reviews_input_can_come_from_the_providers_cache() {
    let review = Review::new(|request| match request.files().get(request.results().len()) {
        Some(next) if request.ask() == Ask::FirstPass => Reply::read([*next]),
        _ => diligent(request),
    });
    grow(&review, 30);

    review.scan("--strict").exits_with(0);

    let requests = review.model.take_requests();
    let cached: usize = requests.iter().map(|request| request.cached_tokens).sum();
    println!("{cached} of {} tokens in {} calls", tokens(&requests), requests.len());
    assert!(cached * 5 >= tokens(&requests) * 4);
}

#[test]
fn the_riskiest_area_is_reviewed_before_the_cap_and_the_rest_is_named() {
    let limits =
        "limits: {max_concurrent_sub_agents: 1}\npipeline_cost_cap: {default: {tokens: 45000}}";
    let review = Review::new(diligent).configured("type: claude", limits);
    grow(&review, 120);
    let route = |n| format!("@app.route('/pay/{n}')\ndef pay{n}():\n    return 1\n");
    let routes: String = (0..5).map(route).collect();
    review.write(
        "zone/pay.py",
        format!("planted_bug()\nfrom flask import Flask\napp = Flask('a')\n{routes}"),
    );

    let outcome = review.scan("").exits_with(1);

    assert!(review.requests_for(Ask::FirstPass)[0].files().contains(&"zone/pay.py"));
    assert!(outcome.places().contains(&"high zone/pay.py:1".to_owned()));
    assert_contains(triage(&outcome), "outstanding: the cost cap");
    assert_contains(triage(&outcome), "5 of 5 entry points");
    assert_contains(outcome.criterion("AgenticMaster")["gaps"].to_string(), "not read");
}

#[test]
fn after_a_spending_limit_midway_a_rerun_pays_only_for_the_rest() {
    const ANSWERED: usize = 20;
    static CREDIT: AtomicUsize = AtomicUsize::new(ANSWERED);
    let review =
        Review::new(|request| match CREDIT.fetch_update(SeqCst, SeqCst, |it| it.checked_sub(1)) {
            Ok(_) => diligent(request),
            Err(_) => Reply::Error(429, "enforced_spend_limit_reached"),
        });
    grow(&review, 120);
    assert_contains(triage(&review.scan("").exits_with(1)), "outstanding");
    review.model.take_requests();
    CREDIT.store(usize::MAX, SeqCst);

    let resumed = review.scan("--strict").exits_with(0);

    let rest = review.model.take_requests().len();
    assert_eq!(review.scan("--no-cache").findings(), resumed.findings());
    assert_eq!(review.model.take_requests().len(), rest + ANSWERED);
}

#[test]
fn an_area_with_no_answer_keeps_its_lesser_facts_and_fails_the_run() {
    let review = Review::new(|request| match request.ask() {
        Ask::FirstPass if request.files().contains(&"zone/sums.py") => Reply::text("junk"),
        _ => diligent(request),
    });
    grow(&review, 120);
    review.write("zone/sums.py", "import hashlib\nhashlib.md5(invoice)\n");

    let outcome = review.scan("").exits_with(1);

    assert!(outcome.places().contains(&"low zone/sums.py:2".to_owned()), "{:?}", outcome.places());
    assert_contains(triage(&outcome), "outstanding: no findings list for 1 part");
}
