//! Other scanners' ignore comments.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use smith_matching::{ScanOptions, fill_templates};

use crate::{RULES, only, path, scan, secrets};

const SHELL: &str = "subprocess.run(f\"ping {host}\", shell=True)";
const PASSWORD: &str = "db_password = \"xK9#mQ2$vL7pWz4r\"";
const GO_TLS: &str = "config := &tls.Config{InsecureSkipVerify: true}";

fn token_line() -> String {
    fill_templates("key = \"ghp_{{github-crc32}}\"")
}

/// The lines of the findings in `text` that a comment excuses, and of those that none does.
#[track_caller]
fn excused_and_open(file: &str, text: &str) -> [Vec<u32>; 2] {
    let options = ScanOptions { secrets: true, patterns: true, interrupt: &AtomicBool::new(false) };
    let findings = scan(&RULES, &[(file, text)], options).findings;
    [true, false].map(|is_excused| {
        let chosen =
            findings.iter().filter(|finding| finding.inline_ignore.is_some() == is_excused);
        chosen.filter_map(|finding| finding.start_line()).collect()
    })
}

/// `text` has one finding. Its line ends make no difference.
#[track_caller]
fn assert_excused(file: &str, text: &str, expected: bool) {
    for text in [format!("{text}\n"), format!("{text}\n").replace('\n', "\r\n")] {
        let counts = excused_and_open(file, &text).map(|lines| lines.len());
        assert_eq!(counts, [usize::from(expected), usize::from(!expected)], "{file}:\n{text}");
    }
}

#[test]
fn a_comment_excuses_only_the_kind_of_weakness_that_it_is_about() {
    // Whether each excuses a command, a password and a vendor's token.
    for (comment, expected) in [
        ("nosec", [true, true, false]),
        ("nosec the host is ours", [true, true, false]),
        ("nosec B602", [true, false, false]),
        ("nosec: B101, B602 # why", [true, false, false]),
        ("nosec subprocess_popen_with_shell_equals_true", [true, false, false]),
        ("nosec B608", [false; 3]),
        ("nosec B101", [false; 3]),
        ("nosec assert_used", [false; 3]),
        ("nosec B105", [false, true, true]),
        ("nosecret", [false; 3]),
        ("there is no nosec here", [false; 3]),
        ("noqa", [false; 3]),
        ("noqa: E501 not S602", [false; 3]),
        ("NOQA:E501,S602", [true, false, false]),
        ("type: ignore  # noqa: S105", [false, true, true]),
        ("nosemgrep", [true, true, false]),
        ("nosem -- reviewed", [true, true, false]),
        ("nosemgrep: python.lang.security.audit.subprocess-shell-true", [true, false, false]),
        ("nosemgrep: avoid-pickle, hardcoded-password", [false, true, true]),
        ("nosemgrep: our-own-rule -- not a shell command", [false; 3]),
        ("gitleaks:allow", [false, true, true]),
        ("trufflehog:ignore", [false, true, true]),
        ("pragma: allowlist secret", [false, true, true]),
        ("pragma: no cover", [false; 3]),
        ("checkov:skip=CKV_SECRET_6:a test's", [false, true, true]),
    ] {
        for (code, expected) in [SHELL, PASSWORD, &token_line()].into_iter().zip(expected) {
            assert_excused("app.py", &format!("{code}  # {comment}"), expected);
        }
    }
}

#[test]
fn a_comment_reaches_as_far_as_in_its_own_scanner() {
    let wrapped = "subprocess.run(f\"ping {host}\", shell=True,\n    check=True,  # nosec\n)";
    for (file, text, expected) in [
        ("app.py", format!("# nosec\n{SHELL}"), false),
        ("app.py", format!("{SHELL}\nother()  # nosec"), false),
        ("app.py", wrapped.to_owned(), true),
        ("app.py", format!("{SHELL}; note = '# nosec'"), false),
        ("app.py", format!("# ruff: noqa: S602\nother()\n{SHELL}"), true),
        ("app.py", format!("# ruff: noqa\n{SHELL}"), false),
        ("app.py", format!("# nosemgrep\n{SHELL}"), true),
        ("app.py", format!("other()  # nosemgrep\n{SHELL}"), false),
        ("app.py", format!("# nosemgrep\n\n{SHELL}"), false),
        ("app.py", format!("# gitleaks:allow\n{PASSWORD}"), false),
        ("app.py", format!("# pragma: allowlist secret\n{PASSWORD}"), false),
        ("app.py", format!("# pragma: allowlist nextline secret\n{PASSWORD}"), true),
        ("app.py", format!("a = 1  # pragma: allowlist nextline secret\n{PASSWORD}"), false),
        ("app.py", format!("{PASSWORD}\n# checkov:skip=CKV_SECRET_6"), true),
        ("app.js", format!("{PASSWORD}; // nosec"), false),
        ("main.go", format!("{GO_TLS} // #nosec G402 -- not G101"), true),
        ("main.go", format!("{GO_TLS} // #nosec G101 -- not G402"), false),
        ("main.go", format!("/* #nosec */\n// It is our own host.\n{GO_TLS}"), true),
        ("main.go", format!("//gosec:disable G402\n{GO_TLS}"), true),
        ("main.go", format!("// #nosec\nother()\n{GO_TLS}"), false),
        ("main.go", format!("{GO_TLS} // nosec"), false),
    ] {
        assert_excused(file, &text, expected);
    }
}

#[test]
fn one_secrets_comment_does_not_excuse_the_next_argument_or_line() {
    let text = "connect(\n    password=\"xK9#mQ2$vL7pWz4r\",  # nosec\n    secret=\"Zt8!hB3^nD6qYc5u\",\n)\n";
    assert_eq!(excused_and_open("app.py", text), [[2], [3]]);
    let text = fill_templates("A=ghp_{{github-crc32}} # gitleaks:allow\nB=ghp_{{github-crc32}}\n");
    assert_eq!(excused_and_open(".env", &text), [[1], [2]]);
}

#[test]
fn the_reason_is_the_comment_with_any_secret_in_it_masked() {
    let token = fill_templates("ghp_{{github-crc32}}");
    let finding =
        only(secrets("app.py", &format!("key = '{token}'  # gitleaks:allow {token} is revoked\n")));
    let comment = finding.inline_ignore.unwrap();
    assert!(comment.is_foreign && comment.reason.starts_with("gitleaks:allow ghp_"), "{comment:?}");
    assert!(!comment.reason.contains(&token[4..]));
}

#[test]
fn history_weighs_an_excused_secret_as_its_finding_does() {
    let text = format!("{}  # gitleaks:allow\n", token_line());
    let weights = RULES.matcher().weigh(&path("app.py"), &text).by_value;
    assert_eq!(Vec::from_iter(weights.into_values()), [only(secrets("app.py", &text)).weight()]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_jumble_of_markers_that_name_no_check_hides_a_token(
        file in prop::sample::select(&["a.py", "a.go", "a.yml", "a.tf", "Dockerfile"][..]),
        pieces in prop::collection::vec(prop::sample::select(&[
            "# nosec", "// #nosec", " nosemgrep", "# noqa", "# ruff: noqa", "pragma:", "#checkov:skip=",
            "checkov.io/skip", "# zizmor: ignore[", "]", ":", " ", "\n", "\n  ", "- ", "|", "{", "}", "(", ")", "é",
        ][..]), 0..24),
        cut in 0..24_usize,
    ) {
        let (before, after) = pieces.split_at(cut.min(pieces.len()));
        let text = format!("{}\n{} {}", before.concat(), token_line(), after.concat());
        let excused: BTreeSet<_> = secrets(file, &text).iter().map(|finding| finding.inline_ignore.is_some()).collect();
        prop_assert_eq!(excused, [false].into());
    }
}
