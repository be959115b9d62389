//! Reading the literal that is given to a name, in code and in configuration.

use std::ops::Range;

use super::expression::{self, Concatenation};
use super::literal::{self, QUOTES};
use super::name::{CredentialFamily, NameKind};
use super::randomness::{is_random, is_scrambled};
use super::rescan::MAX_LINES_BELOW;
use super::{Candidate, Verdict, below, value, words};
use crate::document::Document;
use crate::lines::{indentation, lines_above, lines_below, range_in};
use crate::notation::Syntax;
use crate::rules::RegexMatch;

// How far from its name anything is looked for. The bounds keep a long line linear.
const MAX_NAME_BYTES: usize = 80;
const MAX_TYPE_BYTES: usize = 32;
const MAX_LEAD_BYTES: usize = 300;
const MAX_VALUE_BYTES: usize = 2048;
const MAX_SIBLINGS: usize = 200;

/// Longest first. Comparing with a literal gives it away as assigning it does.
const OPERATORS: [&str; 10] = ["===", "!==", "||=", "==", "!=", ":=", "=>", "?=", "=", ":"];

const TEXT_TYPES: &str = "str string bytes u final text varchar nvarchar";

/// What may stand before a name that starts its statement.
const STATEMENT_STARTS: [&str; 14] =
    ["", "-", "+", ":", "#", ";", "$", "export", "set", "SET", "ENV", "ARG", "readonly", "local"];

/// A literal, and how sure it is to be one.
#[derive(Clone, Copy)]
enum Literal<'t> {
    /// In quotes, or the whole value of a setting.
    Certain(&'t str),
    /// A bare word in a command or a sentence, which may as well be a variable.
    Loose(&'t str),
}

/// The values of the assignment whose name `found` starts in, if the name is of `family`.
pub(super) fn at<'t>(
    document: &Document<'t>,
    line: &Range<usize>,
    found: &RegexMatch,
    family: CredentialFamily,
) -> Vec<Candidate<'t>> {
    let assignment = Assignment::around(document, line, found.whole.start);
    let direct = assignment.direct(family);
    let mut candidates = assignment.indirect(family);
    // A literal that others are joined to is only the start of the value.
    if let Some(direct) = direct
        && !candidates.iter().any(|candidate| candidate.span.contains(&direct.span.start))
    {
        candidates.insert(0, direct);
        candidates.extend(assignment.rest_of_block());
    }
    for candidate in &mut candidates {
        candidate.name = Some(assignment.name);
    }
    candidates
}

/// A line, cut in three at a name.
struct Assignment<'a, 't> {
    document: &'a Document<'t>,
    line: &'a Range<usize>,
    /// The text before the name, up to [`MAX_LEAD_BYTES`] of it.
    lead: &'t str,
    name: &'t str,
    /// The text after the name, up to [`MAX_VALUE_BYTES`] of it.
    rest: &'t str,
}

impl<'a, 't> Assignment<'a, 't> {
    fn around(document: &'a Document<'t>, line: &'a Range<usize>, position: usize) -> Self {
        let text = document.text;
        let (before, after) = text.as_bytes()[line.clone()].split_at(position - line.start);
        let start = position - name_length(before.iter().rev());
        let end = position + name_length(after.iter());
        let first = text.ceil_char_boundary(start.saturating_sub(MAX_LEAD_BYTES).max(line.start));
        let last = text.floor_char_boundary(line.end.min(end + MAX_VALUE_BYTES));
        Self {
            document,
            line,
            lead: &text[first..start],
            name: &text[start..end],
            rest: &text[end..last],
        }
    }

    /// The literal that follows the name.
    fn direct(&self, family: CredentialFamily) -> Option<Candidate<'t>> {
        let literal = self.literal()?;
        let name_kind = self.name_kind().filter(|kind| kind.family() == family)?;
        let (Literal::Certain(value) | Literal::Loose(value)) = literal;
        let is_loose = matches!(literal, Literal::Loose(_));
        let verdict = name_kind.judge(value);
        if verdict == Verdict::Harmless
            || self.names_a_field(value)
            || self.is_ciphertext_or_checksum()
            || self.ends_tuple()
            || self.is_minified_variable()
        {
            return None;
        }
        let may_be_variable = is_loose && (words::is_identifier(value) || value.starts_with('{'));
        if may_be_variable || (is_loose && self.is_name_by_chance(name_kind)) {
            return None;
        }
        let verdict = match verdict {
            Verdict::Credential if is_loose && self.is_doubtful_comment(value) => Verdict::Possible,
            // Code tells one kind of login from another by what stands in the password's place.
            Verdict::Guessable if self.is_comparison() && is_scheme(value) => Verdict::Unlikely,
            verdict => verdict,
        };
        Some(Candidate::of_slice(self.document.text, value, verdict))
    }

    /// A minifier calls one variable in a few thousand `pw`.
    fn is_minified_variable(&self) -> bool {
        self.name.len() == 2 && self.is_far_into_line()
    }

    /// Among the characters of an archive in base85, `pw=` turns up by chance.
    fn is_name_by_chance(&self, name_kind: NameKind) -> bool {
        matches!(name_kind, NameKind::Ambiguous(_))
            && self.line.len() <= MAX_LEAD_BYTES
            && is_scrambled(&self.document.text[self.line.clone()])
            && !self.lead.contains(' ')
    }

    /// A bare word in a program's comment is only sure if it is strong and its name is a whole word.
    fn is_doubtful_comment(&self, value: &str) -> bool {
        self.document.notation.syntax == Syntax::Code
            && self.document.is_comment(range_in(self.document.text, value).start)
            && !(self.lead.ends_with(' ') && value::is_strong(value))
    }

    fn is_comparison(&self) -> bool {
        self.operator().is_some_and(|(operator, _)| operator.ends_with("=="))
    }

    /// The values that reach the name through an expression, or from the lines below it.
    fn indirect(&self, family: CredentialFamily) -> Vec<Candidate<'t>> {
        let Some((operator, after)) = self.operator() else { return Vec::new() };
        let mut values = self.strings_after(operator, after);
        values.retain(|joined| value::is_strong(&joined.value));
        if values.is_empty()
            || self.is_part_of_something_else(operator)
            || self.is_in_string()
            || self.is_ciphertext_or_checksum()
        {
            return Vec::new();
        }
        let singular = self.name.strip_suffix(['s', 'S']).filter(|name| !name.contains('.'));
        let name_kind = self.name_kind().or_else(|| NameKind::of(singular?));
        let Some(name_kind) = name_kind.filter(|name_kind| name_kind.family() == family) else {
            return Vec::new();
        };
        let mut candidates = Vec::new();
        for Concatenation { written, value } in values {
            let verdict = name_kind.judge(&value);
            if matches!(verdict, Verdict::Credential | Verdict::Possible) {
                let candidate = Candidate::of_slice(self.document.text, written, verdict);
                candidates.push(Candidate { value: value.into(), ..candidate });
            }
        }
        candidates
    }

    /// The strings of the expression, list or block that starts in `after`, the rest of the line.
    fn strings_after(&self, operator: &str, after: &'t str) -> Vec<Concatenation<'t>> {
        let text = self.document.text;
        let mut values = match (self.document.notation.syntax, after.trim()) {
            (Syntax::Yaml, "") => {
                below::scalars(text, self.line).into_iter().map(Concatenation::single).collect()
            }
            (Syntax::Settings, "\\") => {
                Vec::from_iter(self.line_below().map(Concatenation::single))
            }
            (Syntax::Code, heredoc)
                if heredoc.starts_with("<<") && heredoc.len() <= MAX_NAME_BYTES =>
            {
                Vec::from_iter(self.line_below().map(Concatenation::single))
            }
            (Syntax::Yaml, list) if list.starts_with('[') => expression::strings(list),
            // After `if password:` the next line is a statement, perhaps a docstring.
            (Syntax::Code, "") if operator == ":" && !self.is_name_quoted() => Vec::new(),
            (Syntax::Code, _) => expression::strings(&text[range_in(text, after).start..]),
            _ => Vec::new(),
        };
        let opens_block = matches!(after.trim(), "" | "{") && below::is_nested(text, self.line);
        if opens_block {
            values.extend(below::value(self.document, self.line).map(Concatenation::single));
        }
        values
    }

    /// The further lines of a YAML block, to be masked with its first.
    fn rest_of_block(&self) -> impl Iterator<Item = Candidate<'t>> {
        let text = self.document.text;
        let is_block = self.document.notation.syntax == Syntax::Yaml
            && self.operator().is_some_and(|(_, after)| after.trim().starts_with(['|', '>']));
        let depth = indentation(&text[self.line.clone()]);
        let lines = lines_below(text, self.line).map(|line| &text[line]);
        let block = lines.take_while(move |line| is_block && indentation(line) > depth);
        let further = block.take(MAX_LINES_BELOW).skip(1);
        further.map(|line| Candidate::of_slice(text, line.trim(), Verdict::Unlikely))
    }

    /// In `user, password = "a", "b"` the first literal is not the name's.
    fn ends_tuple(&self) -> bool {
        let first = self.rest.strip_prefix(" = ").and_then(literal::quoted);
        self.lead.strip_suffix(", ").is_some_and(|names| !names.contains(['=', '(', '{']))
            && first.is_some_and(|(_, after)| after.starts_with(", ") && !after.contains('='))
    }

    /// The operator after the name, and the rest of the line.
    fn operator(&self) -> Option<(&'static str, &'t str)> {
        let after_name = self.rest.trim_start_matches(['"', '\'', '`', '[', ']', '\\']);
        let at_operator = self.after_type().unwrap_or(after_name).trim_start();
        OPERATORS
            .into_iter()
            .find_map(|operator| Some((operator, at_operator.strip_prefix(operator)?)))
    }

    fn literal(&self) -> Option<Literal<'t>> {
        let Some((operator, after_operator)) = self.operator() else {
            return self.without_operator();
        };
        let value = after_operator.trim_start();
        if self.is_part_of_something_else(operator) {
            None
        } else if self.lead.ends_with("${") {
            shell_default(after_operator)
                .filter(|_| operator.starts_with(':'))
                .map(Literal::Certain)
        } else if matches!(value.trim_end(), "" | "(" | "\\" | "|" | "|-" | ">" | ">-") {
            self.on_next_line(value.starts_with(['|', '>'])).map(Literal::Certain)
        } else if let Some(string) = literal::string(value) {
            (!self.only_ends_a_string(value, string)).then_some(Literal::Certain(string))
        } else if matches!(operator, "=" | ":" | ":=" | "?=") {
            self.bare(operator, value)
        } else {
            None
        }
    }

    /// Reads a `value` that is not in quotes.
    fn bare(&self, operator: &str, value: &'t str) -> Option<Literal<'t>> {
        let syntax = self.document.notation.syntax;
        let is_tight = operator == "=" && self.rest.len() == value.len() + 1;
        let starts_statement = STATEMENT_STARTS.contains(&self.before_quote().trim_start());
        let word = || literal::word(value).map(Literal::Loose);
        match syntax {
            // A query, a connection string, an environment variable or an HTTP header.
            _ if self.is_in_string() && (is_tight || self.is_header(operator)) => word(),
            // A line of an environment file, inside a long string.
            Syntax::Code
                if starts_statement && is_tight && !self.name.contains(char::is_lowercase) =>
            {
                word().filter(|_| is_random(value) && !value.contains(['_', '.', ' ', ',']))
            }
            // Only a comment has bare values, and most lines can be seen to have none.
            Syntax::Code if self.is_far_into_line() || !self.lead.contains(['/', '#', '*']) => None,
            Syntax::Code => word().filter(|_| {
                literal::word(value).is_some_and(value::is_strong)
                    && self.document.is_comment(range_in(self.document.text, value).start)
            }),
            Syntax::Yaml if operator == ":" && words::starts_with_any(value, "& !!str !unsafe") => {
                literal::scalar(value.split_once(' ')?.1).map(Literal::Certain)
            }
            Syntax::Yaml if operator == ":" && value.starts_with(['*', '!', '{', '[', '#']) => None,
            Syntax::Yaml if operator == ":" && self.before_quote().ends_with(['{', ',']) => word(),
            Syntax::Settings if self.before_quote().ends_with(['{', ',']) => word(),
            Syntax::Shell if starts_statement && is_tight => {
                literal::scalar(value.split_whitespace().next()?.trim_end_matches(';'))
                    .map(Literal::Certain)
            }
            Syntax::Shell if operator == ":" => None,
            Syntax::Shell if starts_statement => word(),
            Syntax::Prose if starts_statement => word().filter(|_| !value.trim_end().contains(' ')),
            Syntax::Yaml | Syntax::Settings if starts_statement => {
                let value = literal::scalar(value)?;
                let is_comment = self.lead.contains(['#', ';']);
                // A server's `.conf` file may end a value as a programming language does.
                let is_closed = self.is_in_conf()
                    && (value.ends_with([',', ';'])
                        || value.ends_with(" }")
                        || value.contains(" //"));
                if is_comment || is_closed || self.is_name_quoted() {
                    word()
                } else {
                    Some(Literal::Certain(value))
                }
            }
            _ if is_tight => word(),
            _ => None,
        }
    }

    /// `#define PASSWORD "x"`, Gradle's `storePassword "x"`, and a Dockerfile's `ENV PASSWORD x`.
    fn without_operator(&self) -> Option<Literal<'t>> {
        let value = self.rest.strip_prefix([' ', '\t'])?.trim();
        match self.lead.trim() {
            "ENV" => literal::scalar(value).map(Literal::Certain),
            "" if self.is_in_conf() && !value.starts_with(QUOTES) => {
                let word = value.trim_end_matches(';');
                value::is_strong(word).then_some(Literal::Certain(word))
            }
            "" | "#define" | "set" if self.document.notation.syntax != Syntax::Prose => {
                let (inside, after) = literal::quoted(value)?;
                matches!(after.trim(), "" | ";").then_some(Literal::Certain(inside))
            }
            _ => None,
        }
    }

    fn is_in_conf(&self) -> bool {
        self.document.lowercase_path.ends_with(".conf")
    }

    fn line_below(&self) -> Option<&'t str> {
        let text = self.document.text;
        Some(text[lines_below(text, self.line).next()?].trim())
    }

    /// A value that a formatter or a YAML block has moved to a line of its own.
    fn on_next_line(&self, is_block: bool) -> Option<&'t str> {
        let below = self.line_below()?;
        if is_block {
            return (self.document.notation.syntax == Syntax::Yaml && !below.contains(' '))
                .then_some(below);
        }
        let (inside, after) = literal::quoted(below)?;
        // After `if password:` the next line is a statement, perhaps a docstring.
        let is_assigned = !self.rest.trim_end().ends_with(':') || after.starts_with(',');
        (is_assigned && matches!(after.trim(), "" | ";" | "," | ")")).then_some(inside)
    }

    /// Skips what stands between name and `=` in `password: str =`, `password As String =` and
    /// `Password { get; set; } =`.
    fn after_type(&self) -> Option<&'t str> {
        if self.document.notation.syntax != Syntax::Code || !self.rest.starts_with([':', ' ', '?'])
        {
            return None;
        }
        let equals = self.rest.bytes().take(MAX_TYPE_BYTES).position(|byte| byte == b'=')?;
        let (between, after) = self.rest.split_at(equals);
        let is_type = !between.contains([',', '(', ')', '"', '\'', ';'])
            && words::split(between).any(|word| words::is_listed(TEXT_TYPES, word));
        (is_type || between.trim().starts_with("{ get;")).then_some(after)
    }

    /// Whether the name ends a route, or the operator belongs to `a ? b : c`, a `case` or a `match`.
    fn is_part_of_something_else(&self, operator: &str) -> bool {
        // The last part of a route may be a parameter: `/hooks/:secret`.
        let before_part = self.lead.strip_suffix([':', '*']).filter(|_| self.is_name_quoted());
        let ends_route = before_part.unwrap_or(self.lead).strip_suffix('/').is_some_and(|before| {
            before.ends_with(|c: char| c.is_alphanumeric() || QUOTES.contains(&c))
        });
        let is_branch = ["?", "case"].iter().any(|end| self.before_quote().ends_with(end));

        ends_route
            || self.is_in_filter()
            || self.is_binding()
            || (operator == ":" && is_branch)
            || (operator == "=>" && self.lead.ends_with("::"))
    }

    /// Whether the name is an attribute in an LDAP filter: `(&(uid=ann)(pwdLastSet=0))`.
    fn is_in_filter(&self) -> bool {
        let before = self.lead.strip_suffix('(').unwrap_or_default();
        ["(&", "(|", "(!"].iter().any(|operator| before.ends_with(operator))
            || (before.ends_with(')') && ["(&(", "(|("].iter().any(|start| before.contains(start)))
    }

    /// Whether it is a template's attribute, whose quotes hold code: `[password]="form.password"`.
    fn is_binding(&self) -> bool {
        let mark = self.lead.rsplit([' ', '\t']).next().unwrap_or_default();
        (matches!(mark, "[" | ":" | "@") || mark.starts_with("v-"))
            && self.rest.trim_start_matches(']').starts_with("=\"")
    }

    /// Whether the quote that `value` starts with is a closing one, as in `"password=" + p + "&x"`.
    fn only_ends_a_string(&self, value: &str, inside: &str) -> bool {
        let is_open = value.chars().next().is_some_and(|quote| self.has_open(quote));
        let may_be_open = is_open || self.is_far_into_line();
        let reads_as_code = inside.starts_with(['+', '.', ',', ')', ';', ']', '}', '>', '%', ':']);
        !self.is_name_quoted()
            && (inside.starts_with(QUOTES)
                || inside.starts_with(' ')
                || (reads_as_code && may_be_open))
    }

    fn is_name_quoted(&self) -> bool {
        self.rest.trim_start_matches('\\').starts_with(QUOTES)
    }

    fn is_in_string(&self) -> bool {
        // Quotes cannot be counted on a cut line, so the name must also start a field.
        let starts_field =
            self.lead.ends_with(['?', '&', ';', ' ', '#', '\\']) || self.lead.ends_with(QUOTES);
        let is_sure = starts_field || !self.is_far_into_line();
        is_sure && !self.is_name_quoted() && QUOTES.into_iter().any(|quote| self.has_open(quote))
    }

    /// Whether `lead` lacks the start of the line, as in minified code.
    fn is_far_into_line(&self) -> bool {
        self.lead.len() + char::MAX_LEN_UTF8 > MAX_LEAD_BYTES
    }

    fn has_open(&self, quote: char) -> bool {
        self.lead.bytes().filter(|&byte| char::from(byte) == quote).count() % 2 == 1
    }

    fn is_header(&self, operator: &str) -> bool {
        operator == ":"
            && self.lead.ends_with(QUOTES)
            && (self.name.contains('-') || self.name.eq_ignore_ascii_case("apikey"))
    }

    fn before_quote(&self) -> &'t str {
        self.lead.trim_end_matches(QUOTES).trim_end()
    }

    /// A bare `key` means what the section around it does.
    fn name_kind(&self) -> Option<NameKind> {
        // In a server's settings, a token is one that its operator made up.
        if self.is_in_conf() && self.name.eq_ignore_ascii_case("token") {
            return Some(NameKind::OwnToken);
        }
        if !self.name.eq_ignore_ascii_case("key") {
            return NameKind::of(self.name);
        }
        if self.lead.ends_with(['?', '&']) && self.rest.starts_with('=') {
            return Some(NameKind::Vague);
        }
        let section = self.parent().and_then(|parent| words::split(parent).last());
        let is_variable =
            self.name == "KEY" || self.rest.starts_with(" =") || self.rest.starts_with(" :=");
        match section.and_then(|section| NameKind::of(&format!("{section}.key"))) {
            _ if section.is_some_and(|section| section.eq_ignore_ascii_case("jwt")) => {
                Some(NameKind::Chosen(CredentialFamily::Key))
            }
            Some(name_kind) if name_kind != NameKind::Vague => Some(NameKind::Token),
            _ => is_variable.then_some(NameKind::Vague),
        }
    }

    /// `PASSWORD = "password"` and `resetPassword: 'auth/reset-password'` define a field's name.
    fn names_a_field(&self, value: &str) -> bool {
        if self.document.notation.syntax != Syntax::Code {
            return false;
        }
        let own = self.name.rsplit('.').next().unwrap_or(self.name);
        let is_default = (own == "password" && value == "password")
            || (letters(value) != letters(own) && words::is_dictionary(value));
        let ends_name = value.contains('_') && letters(own).ends_with(&letters(value));
        words::is_identifier(&value.replace(['/', ':', '#'], "."))
            && (ends_name || (letters(value).contains(&letters(own)) && !is_default))
    }

    /// Whether it is an entry of a SealedSecret, or of a lockfile's list of checksums.
    fn is_ciphertext_or_checksum(&self) -> bool {
        self.parent()
            .is_some_and(|parent| parent.contains("encryptedData") || parent.contains("CHECKSUMS"))
    }

    /// The text that opens the mapping that the name is in.
    fn parent(&self) -> Option<&'t str> {
        let opener = self.lead.rsplit_once('{').map(|(opener, _)| opener);
        if opener.is_some() || self.before_quote().len() > indentation(self.before_quote()) {
            return opener;
        }
        let (text, depth) = (self.document.text, indentation(self.lead));
        let siblings = if depth == 0 { 0 } else { MAX_SIBLINGS };
        let mut above = lines_above(text, self.line).take(siblings).map(|line| &text[line]);
        above.find(|line| indentation(line) < depth && !line.trim().is_empty())
    }
}

/// How many of `bytes` can be part of a name.
fn name_length<'b>(bytes: impl Iterator<Item = &'b u8>) -> usize {
    let name = bytes.take_while(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte));
    name.take(MAX_NAME_BYTES).count()
}

/// The letters of `text` in lower case, so that `reset_password` and `resetPassword` are equal.
fn letters(text: &str) -> String {
    words::split(text).collect::<String>().to_ascii_lowercase()
}

fn is_scheme(value: &str) -> bool {
    words::split(value).any(|word| words::is_listed("oauth token basic bearer", word))
}

/// The default in `${DB_PASSWORD:-default}`, from after the colon.
fn shell_default(text: &str) -> Option<&str> {
    let (default, _) = text.trim_start_matches(['-', '=']).split_once('}')?;
    (!default.starts_with(['?', '+'])).then(|| default.trim_matches(QUOTES))
}
