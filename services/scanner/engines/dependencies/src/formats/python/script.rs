//! The `# /// script` header of PEP 723.

use rayon::prelude::*;
use smith_finding::{RepoPath, Scope};
use smith_source::{Role, Tree};

use super::{requirement, spec_of_source};
use crate::formats::files::has_sibling;
use crate::formats::toml_node::Node;
use crate::formats::{Document, FormatError};
use crate::manifest::Manifest;

const OPENING: &str = "# /// script";
const CLOSING: &str = "# ///";

/// The scripts of `tree` that have a header and no lockfile of their own.
///
/// A module of a package is not run by itself, and leaving those out saves reading most files.
pub(crate) fn scripts_in(tree: &Tree) -> Vec<RepoPath> {
    let files = tree.files().par_iter().filter(|file| file.path.extension() == Some("py"));
    let candidates = files.filter(|file| {
        !has_sibling(tree, &file.path, "__init__.py")
            && !has_sibling(tree, &file.path, &format!("{}.lock", file.path.file_name()))
            && !matches!(Role::of(&file.path, ""), Role::Test | Role::Fixture | Role::Vendored)
    });
    let scripts = candidates.map_init(Vec::new, |buffer, file| {
        let text = tree.read_into(file, buffer).ok()?;
        (text.contains(OPENING) && header(&text).is_some()).then(|| file.path.clone())
    });
    scripts.flatten().collect()
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let toml = header(&document.text).unwrap_or_default();
    let document = Document::new(document.files, document.path.clone(), toml);
    let root = document.toml()?;
    let root = Node::of(&root);
    for item in root.get("dependencies").items() {
        let location = document.at(item.offset());
        let asked = item.text().and_then(|text| requirement(text, location.clone(), manifest));
        let Some(mut dependency) = asked else { continue };
        let source = root.get("tool").get("uv").get("sources").get(&dependency.name);
        if let Some(spec) = spec_of_source(source, &location, manifest) {
            dependency.spec = spec;
        }
        manifest.add(dependency.declared(Scope::Production));
    }
    manifest.note_missing_lockfile();
    Ok(())
}

/// The header's TOML, after enough empty lines to keep each line's number.
fn header(script: &str) -> Option<String> {
    let mut lines = script.lines().map(str::trim_end);
    let opening = lines.position(|line| line == OPENING)?;
    let comments: Vec<_> = lines.take_while(|line| line.starts_with('#')).collect();
    let closing = comments.iter().rposition(|&line| line == CLOSING)?;
    let content: Vec<_> = comments[..closing].iter().map(|line| &line[1..]).collect();
    Some("\n".repeat(opening + 1) + &content.join("\n"))
}
