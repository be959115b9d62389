//! What a file is written in, by its name or its first line.

use std::collections::HashMap;
use std::sync::LazyLock;

use smith_finding::RepoPath;
use strum::{Display, EnumProperty, VariantArray};

/// A language or file format. It prints as its usual name.
///
/// `names` lists what follows the last dot of a file's name, or the whole of a name with no dot, in
/// lower case and with the usual one first. `runners` lists the interpreters that a shebang names.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumProperty, VariantArray,
)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Language {
    // Programs. `kind` relies on the order of these four groups.
    #[strum(props(names = "adb ads"))]
    Ada,
    #[strum(props(names = "cls trigger"))]
    Apex,
    #[strum(to_string = "ASP", props(names = "asp"))]
    Asp,
    #[strum(props(names = "s asm"))]
    Assembly,
    #[strum(props(names = "astro"))]
    Astro,
    #[strum(props(names = "awk", runners = "awk gawk"))]
    Awk,
    #[strum(props(names = "bat cmd"))]
    Batch,
    #[strum(props(names = "c h"))]
    C,
    #[strum(props(names = "clj cljs cljc", runners = "bb"))]
    Clojure,
    #[strum(to_string = "COBOL", props(names = "cbl cob"))]
    Cobol,
    #[strum(props(names = "coffee", runners = "coffee"))]
    CoffeeScript,
    #[strum(props(names = "cfm cfc"))]
    ColdFusion,
    #[strum(to_string = "C++", props(names = "cpp cc cxx hpp hh hxx cu ino"))]
    Cpp,
    #[strum(props(names = "cr", runners = "crystal"))]
    Crystal,
    #[strum(to_string = "C#", props(names = "cs csx"))]
    CSharp,
    #[strum(props(names = "pyx"))]
    Cython,
    #[strum(props(names = "dart", runners = "dart"))]
    Dart,
    #[strum(props(names = "ex exs", runners = "elixir"))]
    Elixir,
    #[strum(props(names = "elm"))]
    Elm,
    #[strum(props(names = "erl hrl", runners = "escript"))]
    Erlang,
    #[strum(props(names = "f90 f95 f03 f77"))]
    Fortran,
    #[strum(to_string = "F#", props(names = "fs fsx"))]
    FSharp,
    #[strum(props(names = "gleam"))]
    Gleam,
    #[strum(props(names = "go"))]
    Go,
    #[strum(props(names = "groovy", runners = "groovy"))]
    Groovy,
    #[strum(props(names = "hs", runners = "runghc runhaskell"))]
    Haskell,
    #[strum(props(names = "java", runners = "java"))]
    Java,
    #[strum(props(names = "js jsx mjs cjs es6", runners = "node nodejs zx"))]
    JavaScript,
    #[strum(to_string = "JSP", props(names = "jsp"))]
    Jsp,
    #[strum(props(names = "jl", runners = "julia"))]
    Julia,
    #[strum(props(names = "kt kts", runners = "kotlin"))]
    Kotlin,
    #[strum(props(names = "lisp el scm rkt", runners = "sbcl guile racket"))]
    Lisp,
    #[strum(props(names = "lua", runners = "lua luajit"))]
    Lua,
    #[strum(props(names = "nim"))]
    Nim,
    #[strum(to_string = "Jupyter notebook", props(names = "ipynb"))]
    Notebook,
    #[strum(to_string = "Objective-C", props(names = "m mm"))]
    ObjectiveC,
    #[strum(props(names = "ml mli", runners = "ocaml"))]
    OCaml,
    #[strum(props(names = "pas dpr"))]
    Pascal,
    #[strum(props(names = "pl pm perl psgi", runners = "perl"))]
    Perl,
    #[strum(to_string = "PHP", props(names = "php phtml php3 php4 php5 php7 ctp", runners = "php"))]
    Php,
    #[strum(props(names = "ps1 psm1 psd1", runners = "pwsh"))]
    PowerShell,
    #[strum(props(names = "py pyw pyi wsgi", runners = "python pypy uv"))]
    Python,
    #[strum(props(names = "r", runners = "Rscript"))]
    R,
    #[strum(props(names = "rb rake jbuilder", runners = "ruby jruby"))]
    Ruby,
    #[strum(props(names = "rs"))]
    Rust,
    #[strum(props(names = "scala", runners = "scala"))]
    Scala,
    #[strum(props(names = "sh bash zsh ksh fish", runners = "sh bash zsh ksh dash ash fish bats"))]
    Shell,
    #[strum(props(names = "sol"))]
    Solidity,
    #[strum(props(names = "svelte"))]
    Svelte,
    #[strum(props(names = "swift", runners = "swift"))]
    Swift,
    #[strum(props(names = "tcl", runners = "tclsh expect"))]
    Tcl,
    #[strum(props(names = "ts tsx mts cts", runners = "deno bun tsx ts-node"))]
    TypeScript,
    #[strum(to_string = "Visual Basic", props(names = "vb vbs bas"))]
    VisualBasic,
    #[strum(props(names = "vue"))]
    Vue,
    #[strum(props(names = "zig"))]
    Zig,

    // Pages.
    #[strum(to_string = "HTML", props(names = "html htm xhtml"))]
    Html,
    #[strum(
        to_string = "Page template",
        props(names = "erb ejs hbs handlebars mustache twig jinja jinja2 njk swig cshtml razor \
            aspx ascx jspf ftl gohtml liquid eex heex pug jade haml slim")
    )]
    PageTemplate,

    // Configuration, build files and data.
    #[strum(props(names = "bicep"))]
    Bicep,
    #[strum(to_string = "CSS", props(names = "css"))]
    Css,
    #[strum(to_string = "CUE", props(names = "cue"))]
    Cue,
    #[strum(to_string = "Device tree", props(names = "dts dtsi"))]
    DeviceTree,
    #[strum(props(names = "dockerfile containerfile"))]
    Dockerfile,
    #[strum(to_string = "Environment file", props(names = "env flaskenv"))]
    Environment,
    #[strum(props(names = "gradle sbt"))]
    Gradle,
    #[strum(to_string = "GraphQL", props(names = "graphql graphqls gql"))]
    GraphQl,
    #[strum(to_string = "HCL", props(names = "tf tfvars hcl"))]
    Hcl,
    #[strum(to_string = "INI", props(names = "ini cfg cnf"))]
    Ini,
    #[strum(props(names = "jenkinsfile"))]
    Jenkinsfile,
    #[strum(to_string = "JSON", props(names = "json jsonc json5 jsonl map"))]
    Json,
    #[strum(props(names = "jsonnet libsonnet"))]
    Jsonnet,
    #[strum(props(names = "makefile gnumakefile mk"))]
    Makefile,
    #[strum(props(names = "nix"))]
    Nix,
    #[strum(to_string = "Protocol Buffers", props(names = "proto"))]
    Protobuf,
    #[strum(props(names = "pp"))]
    Puppet,
    #[strum(
        to_string = "Ruby build file",
        props(names = "gemfile gemspec rakefile vagrantfile podfile podspec fastfile appfile")
    )]
    RubyBuild,
    #[strum(props(names = "scss less"))]
    Sass,
    #[strum(props(names = "properties conf lock mod npmrc netrc pypirc kconfig kbuild"))]
    Settings,
    #[strum(to_string = "Shell profile", props(names = "envrc bashrc zshrc profile bash_profile"))]
    ShellProfile,
    #[strum(to_string = "SQL", props(names = "sql psql"))]
    Sql,
    #[strum(props(names = "bzl bazel"))]
    Starlark,
    #[strum(to_string = "TOML", props(names = "toml"))]
    Toml,
    #[strum(
        to_string = "XML",
        props(names = "xml config csproj fsproj vbproj props plist svg resx xsd xaml")
    )]
    Xml,
    #[strum(to_string = "YAML", props(names = "yml yaml"))]
    Yaml,

    // Prose.
    #[strum(props(names = "md mdx markdown rst adoc pod rdoc rtf readme changelog news"))]
    Document,
    #[strum(props(names = "txt tex patch diff log"))]
    Text,
    #[strum(props(names = "po pot"))]
    Gettext,
}

/// What files of a language are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageKind {
    /// Source code, through which data can flow.
    Program,
    /// A web page, or the template of one.
    Page,
    /// Configuration, a build file or data.
    Data,
    /// Text for people.
    Prose,
}

/// A file that is to be copied or filled in keeps the language of what comes before these.
const TEMPLATE_SUFFIXES: [&str; 8] =
    [".example", ".sample", ".template", ".dist", ".in", ".j2", ".tmpl", ".bak"];

/// Pictures, sounds, fonts, documents, compiled code and models.
#[rustfmt::skip]
const MEDIA_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "bmp", "ico", "icns", "webp", "avif", "tif", "tiff", "tga", "psd",
    "ai", "exr", "hdr", "dds", "mp3", "mp4", "m4a", "mov", "avi", "mkv", "webm", "wav", "ogg",
    "flac", "ttf", "otf", "woff", "woff2", "eot", "pdf", "ppt", "pptx", "doc", "docx", "xls",
    "xlsx", "fbx", "glb", "blend", "exe", "dll", "so", "dylib", "a", "o", "lib", "class", "pyc",
    "mo", "wasm", "bin", "pt", "pth", "onnx", "h5", "ckpt", "safetensors", "gguf", "npy", "npz",
    "parquet",
];

static BY_NAME: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
    let mut by_name = HashMap::new();
    for &language in Language::VARIANTS {
        by_name.extend(language.listed("names").map(|name| (name, language)));
    }
    by_name
});

impl Language {
    /// The language of the file at `path` that starts with `text`.
    pub fn of(path: &RepoPath, text: &str) -> Option<Self> {
        Self::by_name(path).or_else(|| Self::by_start(path, text))
    }

    /// The language that the file's name alone gives.
    pub fn by_name(path: &RepoPath) -> Option<Self> {
        let name = path.file_name().to_ascii_lowercase();
        let name = TEMPLATE_SUFFIXES.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
        let last_part = name.rsplit('.').next().unwrap_or(name);
        let by_last_part = BY_NAME.get(last_part).copied();
        if by_last_part.is_some_and(|language| language.kind() == LanguageKind::Program) {
            if name.ends_with(".gradle.kts") {
                return Some(Self::Gradle);
            }
            // A script called `go` or `cmd` has no extension.
            return by_last_part.filter(|_| name.contains('.'));
        }
        if name.starts_with("dockerfile") || name.starts_with("containerfile") {
            return Some(Self::Dockerfile);
        }
        let is_whole_name = name.ends_with("file")
            || matches!(name, "readme" | "changelog" | "news" | "kconfig" | "kbuild");
        let by_last_part = by_last_part.filter(|_| is_whole_name || name.contains('.'));
        by_last_part.or_else(|| name.starts_with(".env.").then_some(Self::Environment))
    }

    pub(crate) fn by_start(path: &RepoPath, text: &str) -> Option<Self> {
        // Other languages use these endings too, and PHP's files may begin with HTML.
        let is_included = [".inc", ".module"].iter().any(|end| path.file_name().ends_with(end));
        if text.starts_with("<?php") || (is_included && text.trim_start().starts_with('<')) {
            return Some(Self::Php);
        }
        let command = text.strip_prefix("#!")?.lines().next()?;
        // The interpreter may come after `env`, its options, and a launcher such as `npx`.
        command.split_whitespace().take(8).find_map(|word| {
            let program = word.rsplit('/').next()?;
            let runner = program.trim_end_matches(|end: char| end.is_ascii_digit() || end == '.');
            let mut languages = Self::VARIANTS.iter().copied();
            languages.find(|language| language.listed("runners").any(|known| known == runner))
        })
    }

    /// What its files are for.
    pub fn kind(self) -> LanguageKind {
        if self < Self::Html {
            LanguageKind::Program
        } else if self < Self::Bicep {
            LanguageKind::Page
        } else if self < Self::Document {
            LanguageKind::Data
        } else {
            LanguageKind::Prose
        }
    }

    /// The extension that most of its files have.
    pub fn usual_extension(self) -> &'static str {
        self.listed("names").next().unwrap_or_default()
    }

    /// The language of a file that a compiler or an interpreter takes as it is. A file such as
    /// `settings.py.j2` has a language, but is no program yet.
    pub fn as_program(self, path: &RepoPath) -> Option<Self> {
        (self.kind() == LanguageKind::Program && !is_template(path)).then_some(self)
    }

    fn listed(self, property: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.get_str(property).unwrap_or_default().split_whitespace()
    }
}

/// Whether the file's name is that of a format which holds no text to search.
pub(crate) fn is_media(path: &RepoPath) -> bool {
    path.extension().is_some_and(|extension| super::is_listed(MEDIA_EXTENSIONS, extension))
}

/// Whether the file is to be copied or filled in before anything runs it.
fn is_template(path: &RepoPath) -> bool {
    let extension = path.extension().unwrap_or_default();
    TEMPLATE_SUFFIXES.iter().any(|wrapper| wrapper[1..].eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_belongs_to_two_languages() {
        let names = Language::VARIANTS.iter().flat_map(|language| language.listed("names"));
        assert_eq!(names.count(), BY_NAME.len());
    }
}
