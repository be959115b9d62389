//! Values that stand for one that is kept elsewhere: variables, templates, paths and addresses.
//!
//! A generated password can hold any of the symbols that these are written with. So a symbol alone
//! is never enough: what it encloses or introduces has to read as a name.

use super::randomness::{has_random_part, is_random, is_wordy};
use super::words::{self, is_listed, starts_with_any};
use crate::MASK;

/// A value that starts so is an expression, or says where the secret is kept.
const STARTS: &str = "{\" {\\\" ${ {$ $( {{ {% <% <? #{ %( %{ \\( \
    vault: ref+ arn: env: env. env( file: classpath: secret: secrets. ssm: projects/ \
    @microsoft.keyvault process.env os.environ";

/// These interpolate wherever they are in a value.
const INTERPOLATIONS: [(&str, &str); 6] =
    [("${", "}"), ("{{", "}}"), ("$(", ")"), ("%(", ")"), ("{", "}"), ("<", ">")];

/// These mark a value as one to be filled in when they enclose all of it.
const ENCLOSURES: [(&str, &str); 9] = [
    ("<", ">"),
    ("&lt;", "&gt;"),
    ("[", "]"),
    ("{", "}"),
    ("((", "))"),
    ("%", "%"),
    ("@", "@"),
    ("__", "__"),
    ("`", "`"),
];

/// Parts of regular expressions and format strings.
const PATTERN_PARTS: &str = r"[[: (?: (?= (?i .* .+ \d \w \s [^ a-z A-Z 0-9 %s %d {}";

const FILE_EXTENSIONS: &str = "pem key crt cer pub p12 pfx jks json yaml yml txt env conf ini \
    html php js py xml gpg asc png svg";

pub(super) fn is_reference(value: &str) -> bool {
    // Every way to refer to something needs a symbol.
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    value.contains(MASK)
        || starts_with_any(value, STARTS)
        || value.ends_with("}}")
        || value.strip_suffix("()").is_some_and(words::is_identifier)
        || INTERPOLATIONS.iter().any(|(opener, closer)| interpolates(value, opener, closer))
        || ENCLOSURES.iter().any(|(opener, closer)| is_enclosed(value, opener, closer))
        || is_marked_name(value)
        || is_subscript(value)
        || runs_a_command(value)
        || is_filter(value)
        || value.strip_prefix('<').is_some_and(words::is_identifier)
        || is_qualified_name(value)
        || is_variable(value)
        || holds_variable(value)
        || is_pattern(value)
        || is_location(value)
}

fn interpolates(value: &str, opener: &str, closer: &str) -> bool {
    let mut insides = value.split(opener).skip(1).filter_map(|rest| rest.split_once(closer));
    let is_among_noise = || is_random(value) && value.contains(char::is_lowercase);
    insides.any(|(inside, _)| match opener.len() {
        1 => words::is_identifier(inside) && !is_among_noise(),
        _ => inside.contains(['_', ' ', '.']) || !is_random(inside),
    })
}

fn is_enclosed(value: &str, opener: &str, closer: &str) -> bool {
    let inside = value.strip_prefix(opener).and_then(|rest| rest.strip_suffix(closer));
    inside.is_some_and(|inside| words::is_constant(inside) || !is_random(inside))
}

/// `###DB_PWD###`: every tool that fills in templates has marks of its own.
fn is_marked_name(value: &str) -> bool {
    let inside = value.trim_matches(|c: char| c.is_ascii_punctuation());
    let Some((before, after)) = value.split_once(inside) else { return false };
    let is_name = inside.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    if !is_name || before.is_empty() || after.is_empty() {
        return false;
    }
    // People decorate a password too, but seldom a name, and seldom alike on both sides.
    (words::is_constant(inside) && inside.contains('_'))
        || (words::is_identifier(inside) && (words::names_a_credential(inside) || before.len() > 1))
}

/// `settings[password]`.
fn is_subscript(value: &str) -> bool {
    let parts = value.strip_suffix(']').and_then(|rest| rest.split_once('['));
    parts.is_some_and(|(table, key)| {
        words::is_identifier(table) && words::is_identifier(key) && is_wordy(key)
    })
}

/// `X$(openssl rand -hex 8)`, of which a shell's word may hold only the start.
fn runs_a_command(value: &str) -> bool {
    let mut commands = value.split("$(").skip(1).chain(value.split('`').skip(1).take(1));
    commands.any(|command| {
        let program = command.split([' ', ')', '`', '|']).next().unwrap_or(command);
        let stem = program.trim_end_matches(|c: char| c.is_ascii_digit());
        stem.len() >= 3
            && stem.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-/.".contains(&byte))
    })
}

/// An LDAP filter, or what follows one of its attributes: `(&(uid=%s)(active=TRUE))`.
fn is_filter(value: &str) -> bool {
    let mut clauses = value.split('(').skip(1).filter_map(|clause| clause.split_once('='));
    value.ends_with(')')
        && (value.starts_with('(') || value.contains(")("))
        && clauses.any(|(attribute, _)| {
            let name = attribute.split([':', '<', '>', '~']).next().unwrap_or(attribute);
            name.len() >= 2 && words::is_identifier(name)
        })
}

/// `$NAME`, `$dir/$name`, `@name` or `:name`.
fn is_variable(value: &str) -> bool {
    let names = value.trim_start_matches('\\').strip_prefix(['$', '@', ':']);
    names.is_some_and(|names| names.split(['$', '/', ':']).all(is_variable_name))
}

fn is_variable_name(text: &str) -> bool {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    // In `$ummer2024` the sign stands for a letter.
    let is_numbered = text.len() - stem.len() >= 2 && !words::names_a_credential(stem);
    words::is_constant(text)
        || (words::is_identifier(stem) && !is_numbered && (stem.len() < 8 || !is_random(stem)))
}

/// `v4$SECRET_KEY`, in which only the start is written out.
fn holds_variable(value: &str) -> bool {
    value.split('$').skip(1).any(|rest| {
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
        name.is_some_and(|name| {
            let is_long = name.contains('_') && name.len() >= 8;
            is_wordy(name) && (is_long || (name.len() >= 6 && words::is_constant(name)))
        })
    })
}

/// A class or a setting, such as `auth.hashers.PBKDF2Hasher`.
fn is_qualified_name(value: &str) -> bool {
    let Some((packages, name)) = value.rsplit_once('.') else { return false };
    packages.contains('.')
        && packages.bytes().all(|byte| byte.is_ascii_lowercase() || b"_.".contains(&byte))
        && name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_random(value)
}

fn is_pattern(value: &str) -> bool {
    let parts = words::parts_in(value, PATTERN_PARTS).count();
    parts > 1
        || (parts == 1 && !is_random(value))
        || (value.starts_with('^') && value.ends_with('$'))
}

pub(super) fn is_location(value: &str) -> bool {
    let extension = value.rsplit_once('.').map(|(_, extension)| extension);
    let route_words = value
        .split('/')
        .filter(|part| part.len() >= 5 && is_wordy(part) && !part.contains(char::is_uppercase));
    let is_route = value.starts_with('/') && route_words.count() >= 2;
    value.contains("://")
        || is_route
        || (starts_with_any(value, r"/ ./ ../ ~/ c:\") && !has_random_part(value))
        || extension.is_some_and(|extension| is_listed(FILE_EXTENSIONS, extension))
}
