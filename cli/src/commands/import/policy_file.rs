//! Adding entries to a policy file that a person may have written, comments and all.

use serde::Serialize;
use smith_config::{AcceptedAdvisory, Policy};
use smith_policy::Layer;
use smith_project::{POLICY_PATHS, PolicyText};

use crate::exit::{BadUsage, OrBadUsage};

/// `file` with those entries of `added` that it lacks; `None` if it lacks none.
pub(super) fn extended(
    file: Option<PolicyText>,
    mut added: Policy,
) -> anyhow::Result<Option<PolicyText>> {
    let PolicyText { path, text } =
        file.unwrap_or(PolicyText { path: POLICY_PATHS[0], text: String::new() });
    let mut expected = Policy::parse_own(path, &text).or_bad_usage()?;
    added.rules.retain(|setting| !expected.rules.contains(setting));
    // A second import must not push back an expiry.
    added.advisories.retain(|entry| !expected.advisories.iter().any(|old| is_same(old, entry)));
    if added == Policy::default() {
        return Ok(None);
    }
    let text = with_entries(&text, "rules", &added.rules)?;
    let text = with_entries(&text, "advisories", &added.advisories)?;

    // The file was edited as text, to keep its comments. Reading it back shows whether that worked.

    expected.rules.splice(..0, added.rules);
    expected.advisories.splice(..0, added.advisories);
    if Policy::parse_own(path, &text).ok().as_ref() != Some(&expected) {
        let problem = "cannot add to its lists as they are laid out: start each entry on a line of its own, with `- `";
        return Err(BadUsage(format!("{path}: {problem}")).into());
    }
    Layer::new(path, expected)?;
    Ok(Some(PolicyText { path, text }))
}

fn is_same(one: &AcceptedAdvisory, other: &AcceptedAdvisory) -> bool {
    one.id.eq_ignore_ascii_case(&other.id)
        && one.package == other.package
        && one.paths == other.paths
}

/// `text` with `entries` at the start of the list `key`, where the settings below still override them.
fn with_entries<T: Serialize>(text: &str, key: &str, entries: &[T]) -> anyhow::Result<String> {
    if entries.is_empty() {
        return Ok(text.to_owned());
    }
    let heading = format!("{key}:");
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let position = lines.iter().position(|line| line.starts_with(&heading)).unwrap_or_else(|| {
        lines.push(heading.clone());
        lines.len() - 1
    });
    if lines[position].replace(' ', "") == format!("{heading}[]") {
        lines[position] = heading;
    }
    let indentation = indentation_of_list(&lines[position + 1..]).unwrap_or("  ").to_owned();

    let yaml = serde_saphyr::to_string(&entries)?;
    lines.splice(
        position + 1..position + 1,
        yaml.lines().map(|line| format!("{indentation}{line}")),
    );
    Ok(lines.join("\n") + "\n")
}

/// What stands before the `-` of the first item, if `lines` begin with a list.
fn indentation_of_list(lines: &[String]) -> Option<&str> {
    let first =
        lines.iter().find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))?;
    let (before, _) = first.split_once('-')?;
    before.trim().is_empty().then_some(before)
}
