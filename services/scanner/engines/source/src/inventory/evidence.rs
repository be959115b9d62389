//! What a file's own text shows: that outside input arrives in it, or that it holds tests.
//!
//! The signs are lexical, since a role is needed where nothing is parsed. Each expression is
//! compiled when a file of its language is first in doubt.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::language::Language;

/// Compiles an expression in which `^` starts a line and white space is only layout.
pub(super) fn compile(expression: &str) -> Regex {
    let mut builder = RegexBuilder::new(expression);
    builder.unicode(false).multi_line(true).ignore_whitespace(true);
    builder.build().expect("the expressions are tested")
}

static PYTHON_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"^[\ \t]* @[\w.]+\.(route|get|post|put|patch|delete|websocket|api_route)\(\s*(r?["'](/|["'])|path|rule)
        | ^[\ \t]* @(\w+\.route|api_view|view_config|shared_task|\w+\.task)\b
        | ^urlpatterns\b | \.add_(url_rule|api_route)\(
        | ^class\ \w+\([\w.,\ ]*(View|ViewSet|RequestHandler|Servicer)\)
        | ^(async\ )?def\ \w*handler\(event\b"#,
    )
});

static JAVASCRIPT_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"(\b(app|server|fastify|routes?) | [rR]outer(\(\))?)\s*\.(get|post|put|patch|delete|all|route)\(\s*["'`]/
        | \.(get|post|put|patch|delete|all)\(\s*["'`]/[^\n]{0,200}\(\s*(req|request|ctx)\b
        | \bexport\s+(async\s+)?(function|const)\s+(GET|POST|PUT|PATCH|DELETE|handler|getServerSideProps)\b
        | (\bexport\s+default|\bmodule\.exports\s*=)\s*(async\s*)?(function\s*\w*\s*)?\(\s*(req|request)\b
        | =\s*(express(\.Router)?|Router|new\s+(Hono|Koa|Router))\(\)
        | \bexports\.handler\s*= | \bdefineEventHandler\( | \bcreateServer\(\s*(async\s*)?(function\s*)?\(\s*req
        | ^[\ \t]* @(Controller|Resolver|WebSocketGateway)\( | ^["']use\ server["']"#,
    )
});

static JVM_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^[\ \t]* @(RestController|Controller|WebServlet|Path|(Request|Get|Post|Put|Patch|Delete)Mapping|(Kafka|Rabbit|Jms)Listener)\b
        | \bextends\s+HttpServlet\b",
    )
});

static DOTNET_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"\[(ApiController|Route|HttpTrigger|Http(Get|Post|Put|Patch|Delete))\b
        | \bclass\s+\w+[^\n]*:\s*(Controller|ControllerBase|ApiController|PageModel|Hub)\b
        | \.Map(Get|Post|Put|Patch|Delete)\(",
    )
});

static GO_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"\.(HandleFunc|Handle|GET|POST|PUT|PATCH|DELETE)\(\s*"([A-Z]+\ )?/ | \.(Get|Post|Put|Patch|Delete)\(\s*"/[^"\n]*",\s*(func\b|[\w.]+\))"#,
    )
});

/// A web server runs any PHP file that is asked for, so one that reads a request is an entry point.
static PHP_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"\$_(GET|POST|REQUEST|COOKIE|FILES)\[[^\]\n]*\]\s*([^=\s]|==) | php://input
        | \bRoute::(get|post|put|patch|delete|any)\( | \#\[Route\( | \bextends\s+\w*Controller\b",
    )
});

static RUBY_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"^[\ \t]* class\ [\w:]+\s*<\s*[\w:]*(Controller|Controller::\w+|Sinatra::Base|Grape::API)\b
        | ^(get|post|put|patch|delete)[\ (]["']/[^\n]*\bdo\b"#,
    )
});

static RUST_ENTRY: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"\#\[(get|post|put|patch|delete)\("/ | \.route\(\s*"/"#));

/// Whether requests or messages from outside arrive in `text`.
pub(super) fn has_entry_point(language: Option<Language>, text: &str) -> bool {
    let entry_point = match language {
        Some(Language::Python) => &PYTHON_ENTRY,
        Some(Language::JavaScript | Language::TypeScript) => &JAVASCRIPT_ENTRY,
        Some(Language::Java | Language::Kotlin | Language::Scala | Language::Groovy) => &JVM_ENTRY,
        Some(Language::CSharp) => &DOTNET_ENTRY,
        Some(Language::Go) => &GO_ENTRY,
        Some(Language::Php) => &PHP_ENTRY,
        Some(Language::Ruby) => &RUBY_ENTRY,
        Some(Language::Rust) => &RUST_ENTRY,
        Some(Language::Jsp) => return text.contains("request."),
        _ => return false,
    };
    // Libraries show their use in comments.
    entry_point.find_iter(text.as_bytes()).any(|found| !is_in_comment_line(text, found.start()))
}

/// Whether the line around `position` starts as a comment does. A very long line is code.
pub(super) fn is_in_comment_line(text: &str, position: usize) -> bool {
    const REACH_BYTES: usize = 300;
    let before = &text.as_bytes()[position.saturating_sub(REACH_BYTES)..position];
    let start = match memchr::memrchr(b'\n', before) {
        Some(newline) => newline + 1,
        None if position <= REACH_BYTES => 0,
        None => return false,
    };
    let line = before[start..].trim_ascii_start();
    ["//", "* ", "# "].iter().any(|opener| line.starts_with(opener.as_bytes()))
}

/// Test frameworks, by how a file imports them or declares a case.
static TESTS: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"^[\ \t]* (import|from)\ (pytest|unittest|django\.test|org\.junit|org\.testng|org\.scalatest|junit|spock|io\.kotest|XCTest)\b
        | ^[\ \t]* (describe|it|test|suite|QUnit\.test|RSpec\.describe|Deno\.test)(\.\w+)?[\ (]\s*["'`A-Z]
        | ^[\ \t]* (@Test\b | \[(Fact|Theory|Test|TestMethod|TestCase|TestFixture)\b | \#\[(\w+::)?test\b)
        | ^[\ \t]* (TEST(_[A-Z]+)?\( | use\ (ExUnit|Test::|PHPUnit) | @test\ )
        | (extends|<|\()\s*[\w.:\\]*(TestCase|Minitest::Test)\b
        | (require\(?|from)\s*["'](node:test|node:assert|assert|vitest|mocha|chai|tape?|ava|supertest|test_helper|spec_helper|rails_helper)["']"#,
    )
});

/// Whether `text` holds test cases.
pub(super) fn has_tests(text: &str) -> bool {
    // pytest needs no import, but a function called `test_variant` may as well be the product's.
    (text.contains("def test") && text.contains("assert")) || TESTS.is_match(text.as_bytes())
}
