//! Secrets as they are really written down.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use smith_finding::{Finding, Region, SecretKind, Severity};
use smith_matching::{ScanOptions, fill_templates};

use crate::{RULES, only, path, places, scan, secrets};

fn token() -> String {
    fill_templates("ghp_{{github-crc32}}")
}

fn private_key() -> String {
    fill_templates(
        "-----BEGIN {{}}RSA PRIVATE KEY-----\nMIIE{{base64:60}}\n{{base64:64}}\n{{base64:64}}\n\
         {{base64:22}}==\n-----END RSA PRIVATE KEY-----\n",
    )
}

fn region(finding: &Finding) -> Region {
    finding.location.clone().unwrap().region.unwrap()
}

#[test]
fn a_vendors_token_is_one_finding_that_says_where_to_revoke_it() {
    let finding = only(secrets("app.py", &format!("github_token = \"{}\"", token())));
    let secret = finding.secret.unwrap();
    assert_eq!((finding.severity, secret.kind), (Severity::High, SecretKind::Vendor));
    assert_eq!(secret.provider.unwrap(), "GitHub");
    assert!(secret.revoke_url.unwrap().starts_with("https://github.com/"));
    assert_eq!(finding.excerpt.unwrap().lines, ["github_token = \"ghp_[masked]\""]);
}

#[test]
fn a_wrong_checksum_lowers_confidence_and_drops_nothing() {
    let valid = only(secrets("a", &token()));
    let mistyped = only(secrets("a", &fill_templates("ghp_{{alnum:36}}")));
    assert_eq!(mistyped.severity, valid.severity);
    assert!(mistyped.confidence < valid.confidence);
}

#[test]
fn a_file_gives_the_same_finding_however_it_was_saved() {
    let text = format!("# café\n\nkey = \"{}\"\n", token());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let expected = only(secrets("a.ps1", &text));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        assert_eq!(
            only(scan(&RULES, &[("a.ps1", bytes)], ScanOptions::default()).findings),
            expected
        );
    }
    // With no byte order mark only the ASCII is kept, so the excerpt differs at the `é`.
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let found = only(scan(&RULES, &[("a.ps1", unmarked)], ScanOptions::default()).findings);
    assert_eq!((found.fingerprint, &found.location), (expected.fingerprint, &expected.location));
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let finding = only(scan(&RULES, &[("a.ps1", latin1)], ScanOptions::default()).findings);
    assert_eq!((finding.fingerprint, finding.location), (expected.fingerprint, expected.location));
}

#[test]
fn a_key_far_along_a_line_has_its_true_column_and_a_short_excerpt() {
    let text = format!("{}'{}';{}", "é;".repeat(5_999), token(), "b();".repeat(5_000));
    let finding = only(secrets("bundle.min.js", &text));
    assert_eq!(region(&finding).columns, Some(12_000..12_040));
    let excerpt = finding.excerpt.unwrap();
    let (line, mark) = (&excerpt.lines[0], excerpt.mark.unwrap());
    assert!(line.len() < 220);
    let marked: String = line.chars().take(mark.end as usize).skip(mark.start as usize).collect();
    assert_eq!(marked, "ghp_[masked]");
}

#[test]
fn a_token_is_found_after_an_escaped_line_break() {
    let finding = only(secrets("a.ipynb", &format!(r#""output": "logging in\n{}\n""#, token())));
    assert_eq!(region(&finding).columns, Some(24..64));
}

#[test]
fn two_secrets_on_one_line_are_two_findings() {
    let text = fill_templates("run('ghp_{{github-crc32}}', 'ghp_{{github-crc32}}')");
    assert_eq!(secrets("a.js", &text).len(), 2);
}

#[test]
fn an_unquoted_password_with_symbols_is_found_and_masked_whole() {
    for value in ["{{alnum:4}}#*@%!{{alnum:4}}", "#*@%!{{alnum:8}}", "{{alnum:8}}#*@%!"] {
        let finding = only(secrets(".pypirc", &fill_templates(&format!("password = {value}\n"))));
        assert_eq!(finding.excerpt.unwrap().lines, ["password = [masked]"]);
    }
}

#[test]
fn a_private_key_is_one_secret_however_it_is_quoted() {
    let key = private_key();
    let plain = only(secrets("id_rsa", &key));
    assert_eq!((region(&plain).start_line, region(&plain).end_line), (1, 5));
    for text in [
        format!("{{\"private_key\": \"{}\"}}", key.replace('/', "\\/").replace('\n', "\\n")),
        format!("pem = \"{}\";", key.replace('\n', "\\n\" +\n    \"")),
        format!("tls:\r\n  key: |\r\n    {}", key.replace('\n', "\r\n    ")),
        format!("PEM={}", key.replace('\n', "")),
    ] {
        assert_eq!(
            only(secrets("a", &text)).fingerprint.identity,
            plain.fingerprint.identity,
            "{text}"
        );
        let masked = RULES.mask(&path("a"), &text);
        let body = key.lines().skip(1).take(4).flat_map(|line| line.split('/'));
        assert!(!body.filter(|part| part.len() > 5).any(|part| masked.contains(part)), "{masked}");
    }
}

#[test]
fn a_secret_in_base64_is_the_same_secret() {
    let wrap = |text: &str| STANDARD.encode(text);
    let folded = wrap(&private_key()).as_bytes().chunks(76).collect::<Vec<_>>().join(&b"\n  "[..]);
    for (secret, encoded) in [
        (token(), wrap(&token())),
        (token(), wrap(&wrap(&format!("{{\"t\": \"{}\"}}", token())))),
        (private_key(), String::from_utf8(folded).unwrap()),
    ] {
        let finding = only(secrets("a.yml", &format!("blob: |\n  {encoded}\n")));
        assert_eq!(finding.fingerprint.identity, only(secrets("a", &secret)).fingerprint.identity);
        assert!(finding.excerpt.unwrap().lines[1..].iter().all(|line| line == "  [masked]"));
    }
}

#[test]
fn a_kubernetes_secret_is_reported_and_a_sealed_one_is_not() {
    let [user, strong, weak] =
        ["deploy", &fill_templates("{{alnum:18}}"), "changeme"].map(|text| STANDARD.encode(text));
    let sealed = fill_templates("AgB{{base64:400}}");
    let text = format!(
        "data:\n  username: {user}\n  signing: {strong}\n  password: {weak}\nkind: Secret\n---\n\
         kind: ConfigMap\ndata:\n  build: {strong}x\n---\n\
         kind: SealedSecret\nspec:\n  encryptedData:\n    password: {sealed}\n    api_key: {sealed}\n"
    );
    let findings = secrets("app.yaml", &text);
    assert_eq!(places(&findings), ["kubernetes-secret app.yaml:3", "kubernetes-secret app.yaml:4"]);
    assert_eq!([findings[0].severity, findings[1].severity], [Severity::High, Severity::Medium]);
}

#[test]
fn a_secrets_identity_is_that_of_its_value() {
    let identity = |file, text: &str| only(secrets(file, text)).fingerprint.identity;
    assert_eq!(identity("a", &token()), identity("b/c.py", &format!("\nx = '{}'", token())));
    assert_ne!(identity("a", &token()), identity("a", &fill_templates("ghp_{{github-crc32}} ")));
}

#[test]
fn a_guessable_passwords_identity_is_shared_with_other_passwords() {
    let text: String = (0..1500).map(|number| format!("password=harbour{number}\n")).collect();
    let findings = secrets("a.ini", &text);
    let identities: std::collections::HashSet<_> =
        findings.iter().map(|finding| finding.fingerprint.identity).collect();
    assert_eq!(findings.len(), 1500);
    assert!((1450..1500).contains(&identities.len()));
}

#[test]
fn an_edit_inside_a_key_finds_the_key_and_no_other_secret() {
    let text = format!("{}\n\n\n\n\n\n{}", token(), private_key());
    let edit = text.len() - 80..text.len() - 79;
    let near = RULES.matcher().secrets_near(&path("a"), &text, &[edit]);
    assert_eq!(places(&near.findings), ["private-key a:7"]);
}
