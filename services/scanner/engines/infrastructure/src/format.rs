//! Which files are infrastructure. No file is parsed to find that out.

use memchr::memmem;
use smith_finding::RepoPath;
use smith_source::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Terraform,
    TerraformJson,
    CloudFormation,
    /// An AWS policy in a file of its own.
    Policy,
    Kubernetes,
    Compose,
    Dockerfile,
    GitHubWorkflow,
    GitHubAction,
    GitLab,
    AzurePipelines,
}

/// What a file's name says.
pub(crate) enum NameHint {
    Known(Format),
    /// Only its text can tell.
    NeedsText,
}

/// Large or common files that other tools own.
const NEVER: [&str; 5] =
    ["package.json", "package-lock.json", "pnpm-lock.yaml", "tsconfig.json", "composer.json"];

impl Format {
    /// `None` if no file of this name is infrastructure.
    pub(crate) fn by_name(path: &RepoPath) -> Option<NameHint> {
        if NEVER.contains(&path.file_name()) {
            return None;
        }
        if path.file_name().ends_with(".tf.json") {
            return Some(NameHint::Known(Self::TerraformJson));
        }
        match path.extension().unwrap_or_default().to_ascii_lowercase().as_str() {
            // Terraform keeps the modules that it downloads in `.terraform`.
            "tf" | "tofu" if path.as_str().contains(".terraform/") => None,
            "tf" | "tofu" => Some(NameHint::Known(Self::Terraform)),
            "yml" | "yaml" => {
                Some(Self::of_yaml(path).map_or(NameHint::NeedsText, NameHint::Known))
            }
            "json" | "template" => Some(NameHint::NeedsText),
            // A name such as `Dockerfile.j2` is that of a template, or of a text about one.
            "dockerignore" | "j2" | "jinja" | "in" | "tpl" | "tmpl" | "erb" | "ejs" | "md"
            | "rst" | "txt" | "html" => None,
            _ if Language::by_name(path) == Some(Language::Dockerfile) => {
                Some(NameHint::Known(Self::Dockerfile))
            }
            _ => None,
        }
    }

    fn of_yaml(path: &RepoPath) -> Option<Self> {
        let name = path.file_name().to_ascii_lowercase();
        let (stem, _) = name.rsplit_once('.')?;
        if path.folder().ends_with(".github/workflows") {
            Some(Self::GitHubWorkflow)
        } else if stem.ends_with(".gitlab-ci") {
            Some(Self::GitLab)
        } else if stem.contains("azure-pipeline") {
            Some(Self::AzurePipelines)
        } else if stem.starts_with("docker-compose") || stem.split('.').next() == Some("compose") {
            Some(Self::Compose)
        } else {
            None
        }
    }

    /// The format of a YAML or JSON file, by keys that only that format has.
    pub(crate) fn by_text(path: &RepoPath, text: &str) -> Option<Self> {
        if text.contains("AWS::") && has_key(text, "Resources") {
            return Some(Self::CloudFormation);
        }
        if has_key_with(text, "apiVersion", is_api_version) && has_key(text, "kind") {
            return Some(Self::Kubernetes);
        }
        if has_key_with(text, "Effect", |value| value == "Allow") {
            let is_policy =
                has_key(text, "Statement") || path.file_name().starts_with("serverless.");
            return is_policy.then_some(Self::Policy);
        }
        if text.trim_start().starts_with(['{', '[']) {
            return None;
        }

        if matches!(path.file_name(), "action.yml" | "action.yaml") && has_key(text, "runs") {
            Some(Self::GitHubAction)
        } else if path.as_str().starts_with(".gitlab/") && has_key(text, "script") {
            Some(Self::GitLab)
        } else if has_key(text, "steps")
            && (has_key(text, "vmImage")
                || has_line_starting(text, "pool:")
                || has_line_starting(text, "trigger:"))
        {
            Some(Self::AzurePipelines)
        } else if has_line_starting(text, "services:")
            && (has_key(text, "image") || has_key(text, "build"))
        {
            Some(Self::Compose)
        } else {
            None
        }
    }
}

/// Such as `v1` or `apps/v1beta2`, or a template's action in their place.
fn is_api_version(value: &str) -> bool {
    let version = value.rsplit('/').next().unwrap_or(value);
    version.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric))
        || value.starts_with("{{")
}

fn has_line_starting(text: &str, start: &str) -> bool {
    let mut offsets = memmem::find_iter(text.as_bytes(), start);
    offsets.any(|offset| offset == 0 || text.as_bytes()[offset - 1] == b'\n')
}

fn has_key(text: &str, key: &str) -> bool {
    has_key_with(text, key, |_| true)
}

/// Whether `text` has `key`, quoted or not, with a value whose first word passes `test`.
fn has_key_with(text: &str, key: &str, test: impl Fn(&str) -> bool) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    /// Bounds the look at each copy of the key.
    const MAX_VALUE_BYTES: usize = 200;
    memmem::find_iter(text.as_bytes(), key).any(|offset| {
        let before = text[..offset].chars().next_back();
        // A key behind `\"` is inside a string.
        if before.is_some_and(char::is_alphanumeric) || text[..offset].ends_with("\\\"") {
            return false;
        }
        let rest = &text[offset + key.len()..];
        let rest = &rest[..rest.floor_char_boundary(MAX_VALUE_BYTES)];
        let Some(value) = rest.trim_start_matches(QUOTES).trim_start().strip_prefix(':') else {
            return false;
        };
        let value = value.trim_start().trim_start_matches(QUOTES);
        test(value.split(['"', '\'', ',', '}', ' ', '\r', '\n']).next().unwrap_or(value))
    })
}
