//! One flaw in shared code gives a few findings, and a flow with no guess is always its own.

use crate::{places, scan};

/// A program with `count` views, each of one line.
fn views(helper: &str, body: &str, count: usize) -> String {
    let mut source = format!("import os, acme\nfrom flask import request\n{helper}\n");
    for number in 0..count {
        source += &format!("def view{number}(): {body}\n");
    }
    source
}

#[test]
fn a_sink_has_at_most_five_findings_that_rest_on_a_guess() {
    let helper = "def run(text): os.system(text)";
    let sure = scan(&[("app.py", views(helper, "run(request.args['a'])", 20))]);
    assert_eq!(sure.findings.len(), 20);

    let guessed = views(helper, "run(acme.wrap(request.args['a']))", 20);
    let scan = scan(&[("app.py", guessed + "def last(): run(request.args['a'])\n")]);
    assert_eq!(scan.findings.len(), 6);
    let details = &scan.findings[0].details;
    assert!(details.contains("Data also gets here from app.py:9, app.py:10"), "{details}");
    assert!(details.ends_with("app.py:18 and 5 more."), "{details}");
}

#[test]
fn so_has_a_text_that_one_helper_builds() {
    let helper = "def command(): return 'ls ' + acme.wrap(request.args['a'])";
    let scan = scan(&[("app.py", views(helper, "os.system(command())", 7))]);
    assert_eq!(scan.findings.len(), 5);
    assert!(scan.findings[0].details.ends_with("also reaches app.py:9, app.py:10."));
}

#[test]
fn a_handler_that_keeps_a_password_in_clear_is_one_finding() {
    let handler = |name: &str| {
        let store = "    user.password = request.form['password']\n";
        format!("def {name}(user):\n{store}{store}")
    };
    let source = format!("from flask import request\n{}{}", handler("first"), handler("second"));
    let expected = ["password-in-clear app.py:3", "password-in-clear app.py:6"];
    assert_eq!(places(&scan(&[("app.py", source)])), expected);
}

#[test]
fn a_call_and_the_call_inside_it_are_one_finding() {
    let source = "class A { void set(HttpSecurity http) { http.csrf(csrf -> csrf.disable()); } }";
    assert_eq!(places(&scan(&[("A.java", source)])), ["csrf-off A.java:1"]);
}
