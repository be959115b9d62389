//! A text, and what the inventory says about it.

use std::cell::OnceCell;
use std::ops::Range;

use smith_finding::RepoPath;
use smith_source::{Language, Role, Tree};

use crate::comments::comments;
use crate::notation::Notation;

const DOC_COMMENTS: [&str; 5] = ["/**", "///", "//!", "\"\"\"", "'''"];

/// A text that is being searched. What takes time to learn about it is learnt on first use.
pub(crate) struct Document<'a> {
    pub(crate) path: &'a RepoPath,
    pub(crate) text: &'a str,
    pub(crate) lowercase_path: String,
    /// The path with its language's usual extension, if it has another or none: rules that name
    /// `*.py` are meant for a script `bin/server` too.
    pub(crate) usual_path: Option<String>,
    pub(crate) language: Option<Language>,
    pub(crate) notation: Notation,
    tree: Option<&'a Tree>,
    /// The whole file, of which `text` may be a decoded part.
    file_text: &'a str,
    comments: OnceCell<Vec<Range<usize>>>,
    role: OnceCell<Role>,
    inline_tests: OnceCell<Range<usize>>,
}

impl<'a> Document<'a> {
    pub(crate) fn new(path: &'a RepoPath, text: &'a str) -> Self {
        let lowercase_path = path.as_str().to_lowercase();
        let language = Language::of(path, text);
        let usual_path = language
            .and_then(|language| language.as_program(path))
            .map(Language::usual_extension)
            .filter(|usual| !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(usual)))
            .map(|usual| format!("{lowercase_path}.{usual}"));
        Self {
            path,
            text,
            lowercase_path,
            usual_path,
            language,
            notation: Notation::of(language),
            tree: None,
            file_text: text,
            comments: OnceCell::new(),
            role: OnceCell::new(),
            inline_tests: OnceCell::new(),
        }
    }

    /// A version of a file that takes its role from `tree`, if that lists its path.
    pub(crate) fn within(tree: Option<&'a Tree>, path: &'a RepoPath, text: &'a str) -> Self {
        Self { tree, ..Self::new(path, text) }
    }

    /// Text that was decoded out of this document, and whose syntax is unknown.
    pub(crate) fn embedded(&self, text: &'a str) -> Self {
        Self {
            notation: Notation::of(None),
            file_text: self.file_text,
            ..Self::within(self.tree, self.path, text)
        }
    }

    pub(crate) fn is_comment(&self, position: usize) -> bool {
        self.comment_at(position).is_some()
    }

    fn comment_at(&self, position: usize) -> Option<&'a str> {
        let comments = self.comments.get_or_init(|| comments(self.text, &self.notation));
        let next = comments.get(comments.partition_point(|comment| comment.end <= position))?;
        next.contains(&position).then(|| &self.text[next.clone()])
    }

    /// The file's role, unless `position` is in a doc comment or in Rust's module of tests.
    pub(crate) fn role_at(&self, position: usize) -> Role {
        let role = *self.role.get_or_init(|| self.role_of_file());
        if role.is_test() {
            return role;
        }
        if self.inline_tests.get_or_init(|| self.find_inline_tests()).contains(&position) {
            return Role::Test;
        }
        if let Some(comment) = self.comment_at(position)
            && DOC_COMMENTS.iter().any(|opener| comment.starts_with(opener))
        {
            return Role::Documentation;
        }
        role
    }

    fn role_of_file(&self) -> Role {
        match self.tree.filter(|tree| tree.contains(self.path)) {
            Some(tree) => tree.role(self.path),
            None => Role::of(self.path, self.file_text),
        }
    }

    /// The module of tests in a Rust file, up to its closing brace at the margin.
    fn find_inline_tests(&self) -> Range<usize> {
        if self.language != Some(Language::Rust) {
            return 0..0;
        }
        let opening = ["\nmod tests {", "\nmod test {"].iter().find_map(|opening| {
            let start = self.text.find(opening)? + opening.len();
            self.text[start..].starts_with(['\r', '\n']).then_some(start)
        });
        let Some(start) = opening else { return 0..0 };
        start..self.text[start..].find("\n}").map_or(self.text.len(), |length| start + length)
    }

    /// Whether it is a file of environment variables, any of which may be a credential.
    pub(crate) fn is_environment(&self) -> bool {
        let name = self.lowercase_path.rsplit('/').next().unwrap_or_default();
        name.starts_with(".env") || name.ends_with(".env") || name == ".flaskenv"
    }
}
