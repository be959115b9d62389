//! The folders in which ecosystems keep what is not the product.

use smith_finding::RepoPath;

use super::convention::{Convention, Strength, is_kind, is_locale};
use super::imports::LanguageFamily;
use super::is_listed;
use super::language::{Language, LanguageKind};
use super::role::Role;
use crate::walk::MAX_DEPTH;

/// A package manager fills these, with a folder for each package.
const INSTALLED: &[&str] =
    &["node_modules", "bower_components", "jspm_packages", "site-packages", ".yarn"];
#[rustfmt::skip]
const VENDORED: &[&str] = &[
    "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
];
/// Browser libraries are copied into one of the second list, below one of the first.
const SERVED: &[&str] = &["static", "public", "wwwroot", "webapp", "assets"];
const BROWSER_LIBRARIES: &[&str] = &["lib", "libs", "plugins", "vendors"];

/// No product calls a folder so.
const RESERVED_FOR_TESTS: &[&str] = &["__tests__", "cypress"];
#[rustfmt::skip]
const RESERVED_FOR_FIXTURES: &[&str] = &[
    "__fixtures__", "__mocks__", "__snapshots__", "testdata", "test-data", "test_data",
    "test-fixtures", "test_fixtures", "testfixtures",
];
const TESTS: &[&str] = &["test", "tests", "spec", "specs", "e2e", "end-to-end"];
#[rustfmt::skip]
const TEST_SUPPORT: &[&str] = &[
    "testing", "mock", "mocks", "stubs", "fakes", "bench", "benches", "benchmark", "benchmarks",
];
/// With "test", these words make a folder's name one about tests: `unit-test`, `testutils`.
#[rustfmt::skip]
const TEST_QUALIFIERS: &[&str] = &[
    "unit", "integration", "e2e", "functional", "acceptance", "smoke", "system", "regression",
    "self", "js", "py", "ui", "util", "utils", "helper", "helpers", "support", "suite", "suites",
    "case", "cases", "resources", "assets", "files", "common", "lib", "kit", "framework", "harness",
    "bed", "certs", "keys", "app", "apps", "project", "projects", "scripts",
];

#[rustfmt::skip]
const DOCUMENTATION: &[&str] = &[
    "doc", "docs", "documentation", "docs_src", "apidocs", "api-docs", "javadoc", "_sources",
];
const TRANSLATIONS: &[&str] =
    &["locale", "locales", "i18n", "l10n", "localization", "translations"];
/// These hold translations only if a locale's code follows.
const MAYBE_TRANSLATIONS: &[&str] = &["lang", "langs", "language", "languages", "intl", "messages"];
#[rustfmt::skip]
const EXAMPLES: &[&str] = &[
    "example", "examples", "_example", "_examples", "sample", "samples", "demo", "demos",
    "tutorial", "tutorials",
];

/// Below these, `test` and `demo` are environments that are really deployed.
#[rustfmt::skip]
pub(super) const DEPLOYMENTS: &[&str] = &[
    "k8s", "kubernetes", "deploy", "deployment", "deployments", "overlays", "environments", "envs",
    "clusters", "terraform", "infra", "infrastructure", "inventories", "inventory", "group_vars",
];
const ENVIRONMENTS: &[&str] = &["test", "testing", "spec", "specs", "demo"];

const JVM_SOURCE_ROOTS: &[&str] = &["java", "kotlin", "scala", "groovy", "resources"];
/// Rails and Laravel load everything below these folders of `app`.
const AUTOLOADED: &[&str] =
    &["controllers", "models", "services", "jobs", "helpers", "mailers", "views", "http"];

/// What each folder above the file says about it, outermost first.
pub(super) fn conventions(path: &RepoPath, language: Option<Language>) -> Vec<Convention> {
    let names: Vec<&str> = path.as_str().split('/').collect();
    let mut conventions = Vec::new();
    let mut folder_length = 0;
    let mut is_in_namespace = false;
    for depth in (0..names.len() - 1).take(MAX_DEPTH) {
        let folder =
            Folder { above: &names[..depth], name: names[depth], below: &names[depth + 1..] };
        folder_length += folder.name.len() + 1;
        if let Some(convention) = folder.convention(language, is_in_namespace) {
            conventions.push(Convention { folder_length, ..convention });
        }
        is_in_namespace |= folder.opens_namespace(language);
    }
    conventions
}

/// Whether a package manager put the file there.
pub fn is_in_installed_package(path: &RepoPath) -> bool {
    // The innermost folder is the package's own.
    let mut above_package = path.folder().rsplit('/').skip(1);
    above_package.any(|name| is_listed(INSTALLED, name) || name.eq_ignore_ascii_case("vendor"))
}

fn is_on_the_jvm(language: Language) -> bool {
    matches!(language, Language::Java | Language::Kotlin | Language::Scala | Language::Groovy)
}

/// One name in a path, among the others. The last of `below` is the file's.
struct Folder<'a> {
    above: &'a [&'a str],
    name: &'a str,
    below: &'a [&'a str],
}

impl Folder<'_> {
    /// In a namespace, folders are named after the product's own packages or pages, so few of
    /// their names mean anything.
    fn convention(&self, language: Option<Language>, is_in_namespace: bool) -> Option<Convention> {
        if is_in_namespace && language.is_some_and(is_on_the_jvm) {
            return None;
        }
        if let Some(found) = self.as_vendored(language).or_else(|| self.as_translations(language)) {
            return Some(found);
        }
        if is_in_namespace {
            // No page or package is called `__tests__`.
            return self.as_tests().filter(|found| found.strength >= Strength::UntilImported);
        }
        if self.is_environment(language) {
            return None;
        }
        self.as_tests().or_else(|| self.as_docs_or_examples())
    }

    fn parent(&self) -> &str {
        self.above.last().copied().unwrap_or_default()
    }

    fn is_below(&self, list: &[&str]) -> bool {
        self.above.iter().any(|name| is_listed(list, name))
    }

    /// Whether the folders below it are named after the product's own packages or pages.
    fn opens_namespace(&self, language: Option<Language>) -> bool {
        let is_autoloaded = matches!(language, Some(Language::Ruby | Language::Php));
        (self.name == "main" && self.parent() == "src" && self.below[0] != "webapp")
            || (is_listed(&["com", "org", "net", "io"], self.name)
                && language.is_some_and(is_on_the_jvm))
            || (is_autoloaded && self.parent() == "app" && is_listed(AUTOLOADED, self.name))
            || self.routes_by_file(language)
            || (is_listed(&["templates", "views"], self.name)
                && is_kind(language, LanguageKind::Page))
    }

    /// Next.js, Nuxt and SvelteKit serve such a file at the address that its folders spell.
    fn routes_by_file(&self, language: Option<Language>) -> bool {
        if language.and_then(LanguageFamily::of) != Some(LanguageFamily::JavaScript) {
            return false;
        }
        let file_name = self.below[self.below.len() - 1];
        match self.name {
            "pages" => true,
            "app" => is_listed(
                &["page", "route", "layout"],
                file_name.split('.').next().unwrap_or_default(),
            ),
            "routes" => file_name.starts_with('+'),
            _ => false,
        }
    }

    fn is_environment(&self, language: Option<Language>) -> bool {
        is_listed(ENVIRONMENTS, self.name)
            && self.is_below(DEPLOYMENTS)
            && !is_kind(language, LanguageKind::Program)
    }

    fn as_vendored(&self, language: Option<Language>) -> Option<Convention> {
        let is_in_subfolder = self.below.len() > 1;
        // Go's modules are named after their hosts.
        let holds_go_modules = language == Some(Language::Go) && self.below[0].contains('.');
        let is_installed = is_listed(INSTALLED, self.name)
            || (self.name == "Pods" && is_in_subfolder)
            || (self.name == "vendor"
                && is_in_subfolder
                && (holds_go_modules || self.below[0] == "bundle"));
        if is_installed {
            return Some(Convention::new(Role::Vendored, Strength::Final));
        }
        let is_browser_library = matches!(language, Some(Language::JavaScript | Language::Css))
            && is_listed(BROWSER_LIBRARIES, self.name)
            && self.is_below(SERVED);
        (is_browser_library || is_listed(VENDORED, self.name))
            .then_some(Convention::new(Role::Vendored, Strength::Weak))
    }

    fn as_translations(&self, language: Option<Language>) -> Option<Convention> {
        let is_certain = is_listed(TRANSLATIONS, self.name);
        if !is_certain && !is_listed(MAYBE_TRANSLATIONS, self.name) {
            return None;
        }
        let names_locale = self.below.iter().any(|name| {
            let stem = name.rsplit_once('.').map_or(*name, |(stem, _)| stem);
            stem.split('.').any(is_locale)
        });
        (names_locale || (is_certain && !is_kind(language, LanguageKind::Program)))
            .then_some(Convention::new(Role::Documentation, Strength::UntilEntryPoint))
    }

    fn as_tests(&self) -> Option<Convention> {
        let name = self.name;
        let is_source_set = self.parent() == "src"
            && is_listed(JVM_SOURCE_ROOTS, self.below[0])
            && (name == "it" || name.starts_with("test") || name.ends_with("Test"));
        let (role, strength) = if is_source_set {
            let is_input = self.below[0] == "resources";
            (if is_input { Role::Fixture } else { Role::Test }, Strength::Final)
        } else if is_listed(RESERVED_FOR_FIXTURES, name) {
            (Role::Fixture, Strength::UntilImported)
        } else if is_listed(&["fixture", "fixtures", "cassettes"], name.trim_start_matches('_')) {
            (Role::Fixture, Strength::Weak)
        } else if is_listed(RESERVED_FOR_TESTS, name)
            || is_test_project(name)
            // A Rails engine is tested inside the application in `test/dummy`.
            || (name == "dummy" && is_listed(TESTS, self.parent()))
        {
            (Role::Test, Strength::UntilImported)
        } else if is_listed(TESTS, name) || name.ends_with("-tests") || name.ends_with("_tests") {
            (Role::Test, Strength::Weak)
        } else if is_listed(TEST_SUPPORT, name)
            || is_qualified_test(name)
            || name.to_ascii_lowercase().starts_with("stubbed")
            // Cucumber's.
            || (is_listed(&["support", "step_definitions"], name) && self.parent() == "features")
        {
            (Role::TestSupport, Strength::Weak)
        } else {
            return None;
        };
        Some(Convention::new(role, strength))
    }

    fn as_docs_or_examples(&self) -> Option<Convention> {
        let role = if is_listed(DOCUMENTATION, self.name) {
            Role::Documentation
        } else if is_listed(EXAMPLES, self.name) || is_playground(self.name) {
            Role::Example
        } else {
            return None;
        };
        // A library's own examples are whole programs, and are analysed as examples too.
        let is_gallery = is_listed(&["examples", "_examples", "docs_src"], self.name)
            && !self.is_below(&["src", "app", "api", "routes", "controllers"]);
        let strength = if is_gallery { Strength::UntilImported } else { Strength::Weak };
        Some(Convention::new(role, strength))
    }
}

/// .NET and Xcode keep tests in projects such as `Shop.UnitTests`, `Shop.Test` and `ShopUITests`.
fn is_test_project(name: &str) -> bool {
    (name.contains('.') && name.ends_with("Tests"))
        || [".Test", ".Specs", "UITests"].iter().any(|end| name.ends_with(end))
}

/// `integration-test`, `UnitTests` and `testutil` are about tests. `latest` and `speed-test` are not.
fn is_qualified_test(name: &str) -> bool {
    if name.ends_with("Tests") {
        return true;
    }
    let name = name.to_ascii_lowercase();
    ["tests", "testing", "test"].iter().any(|word| {
        let rest = name.strip_prefix(word).or_else(|| name.strip_suffix(word));
        rest.is_some_and(|rest| is_listed(TEST_QUALIFIERS, rest.trim_matches(['-', '_', '.'])))
    })
}

/// A folder such as `local-env` holds a throwaway setup for a developer's own machine.
fn is_playground(name: &str) -> bool {
    name == ".devcontainer"
        || name.split_once(['-', '_']).is_some_and(|(place, kind)| {
            is_listed(&["local", "dev"], place)
                && is_listed(&["env", "environment", "dev", "development", "stack"], kind)
        })
}
