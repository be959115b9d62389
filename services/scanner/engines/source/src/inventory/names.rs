//! The file names that tools give a meaning to. A word in a name means nothing by itself.

use smith_finding::RepoPath;

use super::convention::{Convention, Strength, is_kind, is_locale};
use super::folders::DEPLOYMENTS;
use super::is_listed;
use super::language::{Language, LanguageKind};
use super::role::Role;

/// Test runners look for these files.
#[rustfmt::skip]
const RUNNER_FILES: &[&str] = &[
    "conftest.py", "runtests.py", "noxfile.py", "pytest.ini", "tox.ini", "phpunit.xml",
    "phpunit.xml.dist", ".env.test", ".env.testing",
];
/// And for `NAME.config.js` and the like.
const RUNNERS: &[&str] =
    &["jest", "vitest", "karma", "playwright", "cypress", "protractor", "wdio"];
/// Build tools write these launchers into a project.
const LAUNCHERS: &[&str] =
    &["gradlew", "gradlew.bat", "mvnw", "mvnw.cmd", "mavenwrapperdownloader.java"];

const MANUALS: &[&str] = &["readme", "manual", "changelog", "changes", "pkg-info"];
const TRANSLATION_EXTENSIONS: &[&str] = &["xlf", "xliff", "arb", "strings"];

/// What the file's own name says about it.
pub(super) fn convention(path: &RepoPath, language: Option<Language>) -> Option<Convention> {
    let name = path.file_name();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let file = FileName { folder: path.folder(), name, stem, extension, language };
    let (role, strength) = if language == Some(Language::Go) && stem.ends_with("_test") {
        (Role::Test, Strength::Final)
    } else if file.is_script() && file.has_inner_extension(&["test", "spec", "cy", "e2e-spec"]) {
        (Role::Test, Strength::Weak)
    } else if name == "tests.py" {
        // Django's runner looks for it, and its cases are often inherited or generated.
        (Role::Test, Strength::Weak)
    } else if extension == "snap" {
        (Role::Fixture, Strength::Weak)
    } else if file.configures_tests() {
        (Role::TestSupport, Strength::Weak)
    } else if file.may_be_test() {
        (Role::Test, Strength::NeedsTests)
    } else if is_listed(LAUNCHERS, name) {
        (Role::Vendored, Strength::Weak)
    } else if file.is_manual() || file.is_translation() {
        (Role::Documentation, Strength::UntilEntryPoint)
    } else if is_listed(&["example", "sample", "dist"], extension) {
        (Role::Example, Strength::UntilImported)
    } else if file.is_example() {
        (Role::Example, Strength::Weak)
    } else {
        return None;
    };
    Some(Convention::new(role, strength))
}

struct FileName<'a> {
    folder: &'a str,
    name: &'a str,
    /// Up to the last dot.
    stem: &'a str,
    extension: &'a str,
    language: Option<Language>,
}

impl FileName<'_> {
    fn is_program(&self) -> bool {
        is_kind(self.language, LanguageKind::Program)
    }

    fn is_script(&self) -> bool {
        matches!(self.language, Some(Language::JavaScript | Language::TypeScript))
    }

    fn parent(&self) -> &str {
        self.folder.rsplit('/').next().unwrap_or_default()
    }

    /// Whether one of `list` stands between two dots, as `test` does in `cart.test.js`.
    fn has_inner_extension(&self, list: &[&str]) -> bool {
        self.stem.split('.').skip(1).any(|part| is_listed(list, part))
    }

    fn may_be_test(&self) -> bool {
        let ends =
            ["_test", "_tests", "-test", "_unittest", "_spec", "Test", "Tests", "Spec", "IT"];
        self.is_program()
            && (is_listed(&["test", "tests"], self.stem)
                || ["test_", "test-", "Test"].iter().any(|start| self.stem.starts_with(start))
                || ends.iter().any(|end| self.stem.ends_with(end)))
    }

    fn configures_tests(&self) -> bool {
        let first_part = self.name.split('.').next().unwrap_or_default();
        let tool = first_part.split('-').next().unwrap_or_default();
        let is_data = is_kind(self.language, LanguageKind::Data);
        let is_deployed = self.folder.split('/').any(|name| is_listed(DEPLOYMENTS, name));
        is_listed(RUNNER_FILES, self.name)
            || (self.is_script() && is_listed(RUNNERS, tool) && self.stem.contains('.'))
            || (self.is_script() && self.stem == "setupTests")
            // Frameworks run their tests with these settings.
            || (self.name == "test.rb" && self.parent() == "environments")
            || (self.stem == "test" && self.parent() == "config" && !is_deployed)
            || (is_data && self.has_inner_extension(&["test", "testing"]) && !is_deployed)
            // A Helm chart is tested with each file of values in its folder `ci`.
            || (self.parent() == "ci" && self.name.ends_with("-values.yaml"))
    }

    fn is_manual(&self) -> bool {
        let is_text = self.language.is_none() || self.language == Some(Language::Text);
        let describes_api = is_listed(&["openapi", "swagger"], self.stem)
            && matches!(self.language, Some(Language::Json | Language::Yaml));
        // `tool.1` is a page wherever it is, but `app.log.1` is an old log.
        let is_manual_page = (self.extension == "1" && !self.stem.contains('.'))
            || (is_listed(&["1", "3", "5", "7", "8"], self.extension)
                && self.folder.split('/').any(|name| name.starts_with("man")));
        self.language == Some(Language::Document)
            || (is_text && is_listed(MANUALS, self.stem))
            || describes_api
            || is_manual_page
    }

    fn is_translation(&self) -> bool {
        // Spring and Symfony: `messages.properties`, `messages_de.properties`, `messages.de.yml`.
        let is_bundle = match self.stem.to_ascii_lowercase().strip_prefix("messages") {
            Some("") => self.extension == "properties",
            Some(rest) => rest.strip_prefix(['_', '.']).is_some_and(is_locale),
            None => false,
        };
        self.language == Some(Language::Gettext)
            || is_listed(TRANSLATION_EXTENSIONS, self.extension)
            || (is_bundle && !self.is_program())
    }

    /// Whether it is a configuration to be copied and filled in, or a story that shows a component.
    fn is_example(&self) -> bool {
        // `.env.template` is to be copied, but `stack.template` is deployed as it is.
        let is_template = self.extension == "template" && self.stem.contains('.');
        let is_story = self.is_script() && self.has_inner_extension(&["stories"]);
        if is_template || is_story {
            return true;
        }
        // `wp-config-sample.php` and `example.env`, but not the site `example.com.conf`.
        let is_sample_configuration = self.has_word(&["example", "sample"])
            && self.has_word(&["config", "conf", "settings", "env", "values", "secrets"]);
        (is_sample_configuration || self.has_inner_extension(&["example", "sample"]))
            && !self.has_word(&["com", "org", "net"])
    }

    fn has_word(&self, list: &[&str]) -> bool {
        self.name.split(['.', '-', '_']).any(|word| is_listed(list, word))
    }
}
