//! How each language writes its values, comments and strings.

use smith_source::Language;

/// How a file writes its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Text is in quotes, and anything else is an expression.
    Code,
    /// Text may be bare, and ends at white space.
    Shell,
    /// Text may be bare, and nests by indentation.
    Yaml,
    /// Text may be bare, and runs to the end of its line.
    Settings,
    /// Sentences, with any of the others quoted in them.
    Prose,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    pub(crate) syntax: Syntax,
    pub(crate) line_comments: &'static [&'static str],
    pub(crate) block_comments: &'static [(&'static str, &'static str)],
    /// What opens and closes a string, longest first.
    pub(crate) quotes: &'static [&'static str],
    /// Whether its code stands between `<?` and `?>`, and the rest of the file is a page.
    pub(crate) is_embedded_in_html: bool,
}

const PLAIN: Notation = Notation {
    syntax: Syntax::Settings,
    line_comments: &[],
    block_comments: &[],
    quotes: &[],
    is_embedded_in_html: false,
};
const HASH: Notation = Notation { line_comments: &["#"], quotes: &["\"", "'"], ..PLAIN };
const SCRIPT: Notation = Notation { syntax: Syntax::Code, ..HASH };
const BRACES: Notation = Notation {
    syntax: Syntax::Code,
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    quotes: &["\"\"\"", "\"", "'"],
    ..PLAIN
};
const JAVASCRIPT: Notation = Notation { quotes: &["\"", "'", "`"], ..BRACES };
const MARKUP: Notation = Notation {
    syntax: Syntax::Code,
    block_comments: &[("<!--", "-->"), ("<%--", "--%>"), ("{#", "#}"), ("@*", "*@")],
    ..PLAIN
};

impl Notation {
    pub(crate) fn of(language: Option<Language>) -> Self {
        use Language::*;
        let Some(language) = language else { return HASH };
        match language {
            C | Cpp | ObjectiveC | CSharp | Java | Kotlin | Scala | Groovy | Gradle
            | Jenkinsfile | Swift | Dart | Rust | Zig | Solidity | Protobuf | Json | Notebook
            | Bicep | FSharp | DeviceTree | Assembly | Sass | Cue | Jsonnet | Apex | Gleam => {
                BRACES
            }
            JavaScript | TypeScript | Go => JAVASCRIPT,
            Css => Self { line_comments: &[], ..BRACES },
            Hcl => Self { line_comments: &["//", "#"], ..BRACES },
            Php => Self { line_comments: &["//", "#"], is_embedded_in_html: true, ..BRACES },
            Python | Cython | Toml | Elixir | Julia | Starlark | GraphQl => {
                Self { quotes: &["\"\"\"", "'''", "\"", "'"], ..SCRIPT }
            }
            Ruby | RubyBuild => Self { block_comments: &[("=begin", "\n=end")], ..SCRIPT },
            Perl | R | Crystal | Nim | Nix | CoffeeScript | Puppet | Tcl | Awk => SCRIPT,
            PowerShell => Self { block_comments: &[("<#", "#>")], ..SCRIPT },
            Sql => Self { line_comments: &["--"], ..BRACES },
            Lua | Haskell | Elm | Ada => {
                Self { line_comments: &["--"], block_comments: &[("--[[", "]]")], ..SCRIPT }
            }
            VisualBasic => Self { line_comments: &["'"], quotes: &["\""], ..SCRIPT },
            Clojure | Lisp => Self { line_comments: &[";"], quotes: &["\""], ..SCRIPT },
            Erlang => Self { line_comments: &["%"], ..SCRIPT },
            Vue | Svelte | Astro => {
                Self { block_comments: &[("<!--", "-->"), ("/*", "*/")], ..JAVASCRIPT }
            }
            Html | Xml | Jsp | PageTemplate | Asp | ColdFusion => MARKUP,
            Shell | ShellProfile | Dockerfile | Makefile | Batch => {
                Self { syntax: Syntax::Shell, ..HASH }
            }
            Yaml => Self { syntax: Syntax::Yaml, ..HASH },
            Ini => Self { line_comments: &["#", ";"], ..HASH },
            Document | Text | Gettext => Self { syntax: Syntax::Prose, ..PLAIN },
            Environment | Settings | Cobol | Fortran | OCaml | Pascal => HASH,
        }
    }
}
