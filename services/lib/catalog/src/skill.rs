//! A skill: the system prompt of one kind of agent.

use std::io;

/// The skills that a scan uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkillName {
    /// Reviews the source.
    Master,
    /// Tries to refute one finding.
    Refuter,
    /// Describes an area of the source.
    Scout,
}

impl SkillName {
    pub(crate) const ALL: [Self; 3] = [Self::Master, Self::Refuter, Self::Scout];

    /// Its file, from the catalog's root.
    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Master => "skills/_masters/security-master/SKILL.md",
            Self::Refuter => "skills/_masters/refuter/SKILL.md",
            Self::Scout => "skills/_masters/scout/SKILL.md",
        }
    }

    /// Its prompt in the binary's own catalog, which uses no references.
    pub(crate) fn embedded(self) -> &'static str {
        body(match self {
            Self::Master => {
                include_str!("../../../../catalog/skills/_masters/security-master/SKILL.md")
            }
            Self::Refuter => include_str!("../../../../catalog/skills/_masters/refuter/SKILL.md"),
            Self::Scout => include_str!("../../../../catalog/skills/_masters/scout/SKILL.md"),
        })
    }
}

/// The longest prompt, once its references are in place.
const MAX_PROMPT_BYTES: usize = 1024 * 1024;

/// The prompt in a skill's `file`, with each `{{ref:slug}}` replaced by `reference(slug)`.
pub(crate) fn prompt(
    file: &str,
    reference: impl Fn(&str) -> io::Result<String>,
) -> io::Result<String> {
    let (mut prompt, mut rest) = (String::new(), body(file));
    if rest.is_empty() {
        return Err(io::Error::other("it holds no prompt"));
    }
    while let Some((before, after)) = rest.split_once("{{ref:") {
        let closed = after.split_once("}}").filter(|(slug, _)| is_slug(slug));
        let (slug, after) = closed.ok_or_else(|| io::Error::other("a `{{ref:` is malformed"))?;
        let slug = slug.trim();
        let text = reference(slug)
            .map_err(|error| io::Error::other(format!("`references/{slug}.md`: {error}")))?;
        prompt.extend([before, text.trim()]);
        if prompt.len() > MAX_PROMPT_BYTES {
            return Err(io::Error::other("with its references it is larger than 1 MiB"));
        }
        rest = after;
    }
    Ok(prompt + rest)
}

/// What follows the front matter.
fn body(file: &str) -> &str {
    let fenced = file.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    fenced.map_or(file, |(_, body)| body).trim()
}

/// A slug cannot lead out of `references/`.
fn is_slug(text: &str) -> bool {
    text.chars().all(|character| character.is_alphanumeric() || "-_. ".contains(character))
}
