//! Who owns a file, by a repository's CODEOWNERS in GitHub's or GitLab's syntax.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use smith_finding::RepoPath;

use crate::Tree;

/// Where the file may be. Each forge takes the first that it finds, and this order suits both.
const PLACES: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

/// GitHub ignores a larger file.
const MAX_BYTES: usize = 3 * 1024 * 1024;
const MAX_OWNERS_OF_A_FILE: usize = 20;
const MAX_OWNER_BYTES: usize = 200;

/// The rules of a CODEOWNERS file.
#[derive(Default)]
pub struct CodeOwners {
    rules: Vec<Rule>,
    globs: GlobSet,
    /// For each of `globs`, the position of its rule.
    rule_of_glob: Vec<usize>,
}

struct Rule {
    /// GitLab's sections are judged apart from each other. Their names are in lower case.
    section: String,
    owners: Vec<String>,
    /// GitLab's `!pattern`, which takes files out of its section whatever follows it.
    is_exclusion: bool,
}

impl CodeOwners {
    /// The rules of `tree`; none if it has no CODEOWNERS.
    pub fn of(tree: &Tree) -> Self {
        for place in PLACES {
            let Some(path) = RepoPath::new(place).ok().filter(|path| tree.contains(path)) else {
                continue;
            };
            let text = tree.read_text(&path).ok().filter(|text| text.len() <= MAX_BYTES);
            return Self::parse(&text.unwrap_or_default(), place.starts_with(".gitlab/"));
        }
        Self::default()
    }

    /// Both forges skip a line that they cannot read, and so does this.
    fn parse(text: &str, is_in_gitlab_folder: bool) -> Self {
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        let is_gitlab = is_in_gitlab_folder || lines.iter().any(|line| heading(line).is_some());
        let (mut rules, mut rule_of_glob, mut globs) = (vec![], vec![], GlobSetBuilder::new());
        let (mut section, mut default_owners) = (String::new(), Vec::new());
        for line in lines {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if let Some((name, rest)) = heading(line) {
                (section, default_owners) = (name.to_lowercase(), owners_in(rest));
                continue;
            }
            let (pattern, rest) = split_pattern(line);
            let exclusion = pattern.strip_prefix('!');
            for glob in globs_of(exclusion.unwrap_or(pattern), is_gitlab) {
                if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                    globs.add(glob);
                    rule_of_glob.push(rules.len());
                }
            }
            let named = owners_in(rest);
            let owners = if named.is_empty() { default_owners.clone() } else { named };
            rules.push(Rule {
                section: section.clone(),
                owners,
                is_exclusion: exclusion.is_some(),
            });
        }
        Self { rules, globs: globs.build().unwrap_or_default(), rule_of_glob }
    }

    /// The owners of `path`: in each section, those of the last rule that matches it.
    pub fn owners(&self, path: &RepoPath) -> Vec<&str> {
        let mut deciding: Vec<&Rule> = Vec::new();
        for glob in self.globs.matches(path.as_str()) {
            let rule = &self.rules[self.rule_of_glob[glob]];
            match deciding.iter_mut().find(|earlier| earlier.section == rule.section) {
                Some(earlier) if earlier.is_exclusion => {}
                Some(earlier) => *earlier = rule,
                None => deciding.push(rule),
            }
        }
        let mut owners: Vec<&str> = Vec::new();
        for owner in deciding.iter().filter(|rule| !rule.is_exclusion).flat_map(|rule| &rule.owners)
        {
            let is_listed = owners.iter().any(|listed| listed.eq_ignore_ascii_case(owner));
            if !is_listed && owners.len() < MAX_OWNERS_OF_A_FILE {
                owners.push(owner);
            }
        }
        owners
    }
}

/// The name in a section's heading, such as `^[Database][2] @dba`, and what follows it.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.strip_prefix('^').unwrap_or(line).strip_prefix('[')?.split_once(']')?;
    // `[Dd]ocs/` is a pattern.
    (rest.is_empty() || rest.starts_with(['[', ' ', '\t'])).then_some((name, rest))
}

/// A line's pattern, which ends at the first space with no backslash before it, and the rest.
fn split_pattern(line: &str) -> (&str, &str) {
    let mut spaces = line.match_indices(char::is_whitespace).map(|(position, _)| position);
    let end = spaces.find(|&position| !line[..position].ends_with('\\'));
    line.split_at(end.unwrap_or(line.len()))
}

/// The handles and mail addresses in `text`, up to a comment.
fn owners_in(text: &str) -> Vec<String> {
    let words = text.split_whitespace().take_while(|word| !word.starts_with('#'));
    let owners = words.filter(|word| {
        let is_plain =
            word.chars().all(|letter| letter.is_alphanumeric() || "@/._+-".contains(letter));
        is_plain && word.contains('@') && (2..=MAX_OWNER_BYTES).contains(&word.len())
    });
    owners.map(str::to_owned).collect()
}

/// The globs that match the files which `pattern` is about.
fn globs_of(pattern: &str, is_gitlab: bool) -> Vec<String> {
    let name = pattern.trim_matches('/');
    if name.is_empty() {
        return vec!["**".to_owned()];
    }
    // On GitHub, as in .gitignore, a slash in the middle ties a pattern to the root too.
    let is_anchored = pattern.starts_with('/') || (name.contains('/') && !is_gitlab);
    let glob = if is_anchored { name.to_owned() } else { format!("**/{name}") };
    let inside = format!("{glob}/**");
    if pattern.ends_with('/') {
        vec![inside]
    } else if pattern.ends_with("/*") {
        // Unlike .gitignore, this leaves out the folder's own folders.
        vec![glob]
    } else {
        vec![glob, inside]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn owners(text: &str, path: &str) -> String {
        CodeOwners::parse(text, false).owners(&RepoPath::new(path).unwrap()).join(" ")
    }

    #[test]
    fn the_last_matching_line_decides() {
        let text = "* @all\r\n*.js @web ops@example.com # and @nobody\r\n\r\n/docs/* @writers\r\n\
                    logs/ @ops\r\nsrc/pay @acme/pay\r\n/src/pay/vendor\r\nmy\\ files/ @me\r\n";
        for (path, expected) in [
            ("main.py", "@all"),
            ("app/main.js", "@web ops@example.com"),
            ("docs/start.md", "@writers"),
            ("docs/deep/start.md", "@all"),
            ("var/logs/old/a.txt", "@ops"),
            ("src/pay/cards/charge.py", "@acme/pay"),
            ("lib/src/pay/charge.py", "@all"),
            ("src/pay/vendor/sdk.py", ""),
            ("my files/a.txt", "@me"),
        ] {
            assert_eq!(owners(text, path), expected, "{path}");
        }
    }

    #[test]
    fn each_of_gitlabs_sections_adds_its_owners() {
        let text =
            "* @all\n^[Database][2] @dba\n!db/seeds/\ndb/\n[database]\ndb/old/ @archive @ALL\n";
        for (path, expected) in [
            ("api/db/schema.sql", "@all @dba"),
            ("db/seeds/users.sql", "@all"),
            ("db/old/schema.sql", "@all @archive"),
        ] {
            assert_eq!(owners(text, path), expected, "{path}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_line_before_it_spoils_a_valid_one(before in "[ a*/\\\\{}@#é\\n?]{0,40}") {
            prop_assert_eq!(owners(&format!("{before}\n/a.py @last"), "a.py"), "@last");
        }
    }
}
