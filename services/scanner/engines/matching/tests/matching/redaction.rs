//! Masking by value.

use proptest::prelude::*;
use smith_finding::{Excerpt, Region};
use smith_matching::{KnownSecrets, Redactor, fill_templates};

use crate::{RULES, path};

/// Knows what the rules find in the Python source `text`.
#[track_caller]
fn knowing(text: &str) -> Redactor {
    let found = RULES.matcher().secrets_in(&path("settings.py"), text).secrets;
    assert!(!found.is_empty(), "no secret in {text}");
    let mut known = KnownSecrets::default();
    found.iter().for_each(|secret| known.add(secret));
    Redactor::new(&known)
}

/// `text` as an agent is shown it.
fn shown(redactor: &Redactor, file: &str, text: &str) -> String {
    redactor.source(&path(file), &RULES.mask(&path(file), text)).into_owned()
}

/// The same, once a finding has said that its first line holds a credential.
fn shown_after_a_finding(file: &str, text: &str) -> String {
    let mut known = KnownSecrets::default();
    known.add_literals(&path(file), text, &[&Region::lines(1, 1)]);
    shown(&Redactor::new(&known), file, text)
}

#[test]
fn a_plain_word_is_masked_only_as_a_literal_or_a_value() {
    let redactor = knowing("db_password = 'admin'");
    for (file, text, expected) in [
        (
            "a.py",
            "admin = get('admin') or form['admin']",
            "admin = get('[masked]') or form['admin']",
        ),
        ("a.py", "role = admin  # the admin", "role = admin  # the admin"),
        (
            "a.yml",
            "admin:\n  pin: admin\n  home: /admin",
            "admin:\n  pin: [masked]\n  home: /admin",
        ),
        ("a.xml", "<admin>admin</admin>", "<admin>[masked]</admin>"),
    ] {
        assert_eq!(shown(&redactor, file, text), expected);
    }
    assert_eq!(redactor.prose("The admin page takes `admin`."), "The admin page takes `[masked]`.");
    assert_eq!(redactor.name("admin/views.py"), "admin/views.py");
}

#[test]
fn a_value_renames_files_unless_it_is_a_numbered_name_that_ranks_below_high() {
    for (holder, value, expected) in [
        ("settings.py", "storefront2", "storefront2/views.py"),
        ("settings.py", "Shop2024", "Shop2024/views.py"),
        ("tests/db.py", "OrderTest00017", "OrderTest00017/views.py"),
        ("settings.py", "OrderTest00017", "[masked]/views.py"),
        ("tests/db.py", "Kq7vRiver9", "[masked]/views.py"),
        ("tests/db.py", "xKqZvbTw42", "[masked]/views.py"),
    ] {
        let found = RULES.matcher().secrets_in(&path(holder), &format!("password = '{value}'"));
        let mut known = KnownSecrets::default();
        known.add(&found.secrets[0]);
        let redactor = Redactor::new(&known);
        assert_eq!(redactor.name(&format!("{value}/views.py")), expected);
        assert_eq!(shown(&redactor, "a.py", &format!("use('{value}')")), "use('[masked]')");
    }
}

#[test]
fn the_other_literals_on_a_secrets_line_are_masked_there_alone() {
    let text =
        "open(os.getenv('DB_HOST', 'db'), {'user': 'app'}, password='Kq7vRiver9')\nuse('app')";
    let expected = "open(os.getenv('DB_HOST', '[masked]'), {'user': '[masked]'}, \
        password='[masked]')\nuse('app')";
    assert_eq!(shown(&knowing(text), "settings.py", text), expected);
}

#[test]
fn a_findings_literals_are_masked_however_its_file_writes_them() {
    for (file, text, expected) in [
        (
            "a.py",
            "door(f'gate:{user}', 'sesame')\nrun('sesame')",
            "door(f'[masked]{user}', '[masked]')\nrun('sesame')",
        ),
        ("a.py", "b64decode('sesame')\nb64decode(x)", "b64decode('[masked]')\nb64decode(x)"),
        ("a.py", "door = 482913", "door = [masked]"),
        ("a.py", "door = \'\'\'by the yew tree\'\'\'", "door = \'\'\'[masked]\'\'\'"),
        ("a.yml", "door: sesame # front", "door: [masked] # front"),
        ("a.xml", "<door>sesame</door>", "<door>[masked]</door>"),
        ("a.conf", "door sesame", "door [masked]"),
        ("a.sh", "open-door Yew0river --now", "open-door [masked] --now"),
    ] {
        assert_eq!(shown_after_a_finding(file, text), expected);
    }
}

#[test]
fn names_of_algorithms_and_fields_are_not_taken_for_passwords() {
    let text = "f('PBKDF2WithHmacSHA1', 'aes-128-ecb', 'secp256k1', 'address2', 'base64url')";
    assert_eq!(Redactor::default().source(&path("a.py"), text), text);
}

#[test]
fn a_value_is_masked_whole_where_its_file_hides_only_the_random_part() {
    let value = fill_templates("Harbour.{{alnum:20}}(x");
    let redactor = knowing(&format!("password = '{value}'"));
    assert_eq!(shown(&redactor, "a.py", &format!("use('{value}')")), "use('[masked]')");
}

#[test]
fn an_excerpts_mark_moves_with_its_text_and_a_cut_value_is_masked() {
    let redactor = knowing("password = 'Tr0ub.4dor(x=Vq7'");
    let lines = vec!["# é".to_owned(), "…or(x=Vq7', é, eval(x), 'Tr0ub.4d…".to_owned()];
    let mut excerpt = Excerpt { first_line: 7, lines, mark: Some(15..22) };
    redactor.excerpt(&path("a.py"), &mut excerpt, Some(8));
    assert_eq!(excerpt.lines[1], "…[masked]', é, eval(x), '[masked]…");
    assert_eq!(excerpt.mark, Some(15..22));
}

#[test]
fn a_token_is_masked_wherever_a_name_has_it_and_a_hash_is_not() {
    let token = fill_templates("ghp_{{github-crc32}}");
    for name in ["TOKEN", "keys/TOKEN.txt", "old_TOKEN_copy", "fix-TOKEN-now"] {
        let masked = RULES.mask_tokens(&name.replace("TOKEN", &token)).into_owned();
        assert_eq!(masked, name.replace("TOKEN", "ghp_[masked]"));
    }
    let bundle = fill_templates("dist/main.{{hex:20}}.js");
    assert_eq!(RULES.mask_tokens(&bundle), bundle);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_keeps_its_lines_and_loses_a_distinctive_value(
        text in "(['\"`{}$#(\\[:=é… \n\r\\\\f]|/\\*|Kq7vRiver9|admin){0,30}",
        file in "a\\.(py|js|php|yml|sh|xml)",
    ) {
        let found = RULES.matcher().secrets_in(&path("s.py"), "password = 'Kq7vRiver9'");
        let mut known = KnownSecrets::default();
        known.add(&found.secrets[0]);
        known.add_literals(&path(&file), &text, &[&Region::lines(1, 3)]);
        let redactor = Redactor::new(&known);
        let lines = text.split('\n').map(str::to_owned).collect();
        let mut excerpt = Excerpt { first_line: 1, lines, mark: Some(1..4) };
        redactor.excerpt(&path(&file), &mut excerpt, Some(1));

        for masked in [&*redactor.source(&path(&file), &text), &excerpt.lines.join("\n"), &redactor.prose(&text)] {
            prop_assert!(!masked.contains("Kq7vRiver9"));
            prop_assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
        }
    }
}
