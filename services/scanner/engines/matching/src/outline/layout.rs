//! What a formatter may add or take away without changing the code.

use std::borrow::Cow;

use smith_source::Language;

use super::statements::Statements;
use super::tokens::{Token, TokenKind};

/// Parentheses are redundant if they hold all that stands between one of these...
const BEFORE_VALUE: [&str; 16] = [
    "=", "+=", ".=", "=>", "(", "[", "{", ",", ":", "return", "yield", "await", "if", "elif",
    "while", "in",
];
/// ...and one of these, or the end of the statement.
const AFTER_VALUE: [&str; 6] = [")", "]", "}", ",", ";", ":"];

/// For each token, whether it is a semicolon, a trailing comma, a line continuation or a
/// parenthesis that changes nothing.
pub(super) fn optional_tokens(tokens: &[Token<'_>], statements: &Statements) -> Vec<bool> {
    let text_at = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let mut optional = vec![false; tokens.len()];
    for (index, token) in tokens.iter().enumerate() {
        match (token.text, token.kind) {
            (";" | "\\", _) => optional[index] = true,
            (",", _) => optional[index] = matches!(text_at(index + 1), ")" | "]" | "}"),
            ("(", TokenKind::Open { closer }) => {
                let before = index.checked_sub(1).map_or("", text_at);
                let ends_statement = statements.all[statements.of_token[closer]].last == closer;
                let ends_value = ends_statement || AFTER_VALUE.contains(&text_at(closer + 1));
                let is_lone_parameter = closer == index + 2 && text_at(closer + 1) == "=>";
                if (BEFORE_VALUE.contains(&before) && ends_value) || is_lone_parameter {
                    optional[index] = true;
                    optional[closer] = true;
                }
            }
            _ => {}
        }
    }
    optional
}

/// How the string `literal` is spelt in canonical code: in double quotes, unless its own quotes
/// decide whether it is filled in.
pub(super) fn string_spelling<'t>(
    literal: &'t str,
    quote: &str,
    language: Option<Language>,
) -> Cow<'t, str> {
    use Language::{Astro, JavaScript, Python, Svelte, TypeScript, Vue, Yaml};
    let quotes_are_a_style =
        matches!(language, Some(Astro | JavaScript | Python | Svelte | TypeScript | Vue | Yaml));
    let may_be_filled_in = literal.contains(['$', '`']) || literal.contains("#{");
    let mut spelling = Cow::Borrowed(literal);
    if quote != "`" && (quotes_are_a_style || !may_be_filled_in) {
        let inside = &literal[quote.len()..literal.len() - quote.len()];
        spelling = format!("\"{}\"", inside.replace("\\'", "'").replace("\\\"", "\"")).into();
    }
    // Formatters indent the lines of a template along with the code around it.
    if literal.contains('\n') {
        spelling = spelling.split_whitespace().collect();
    }
    spelling
}

/// Tokens' spellings as one text. Strings that touch become one, as when a formatter has split one.
pub(super) fn canonical<'t>(spellings: impl IntoIterator<Item = &'t str>) -> String {
    let mut code = String::new();
    for spelling in spellings {
        match spelling.strip_prefix('"').filter(|rest| !rest.is_empty() && code.ends_with('"')) {
            Some(rest) => code.replace_range(code.len() - 1.., rest),
            None => code.push_str(spelling),
        }
    }
    code
}
