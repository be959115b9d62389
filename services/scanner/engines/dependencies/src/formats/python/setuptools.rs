//! `install_requires` in `setup.py` and `setup.cfg`, as far as it is written out.

use smith_finding::{Gap, Scope};

use super::requirement;
use crate::formats::{Document, FormatError};
use crate::manifest::Manifest;

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let assignments = document.text.split("install_requires").skip(1);
    let Some(value) = assignments.filter_map(|rest| rest.trim_start().strip_prefix('=')).next()
    else {
        return Ok(());
    };
    let (texts, is_computed) = match (document.path.extension(), value.trim_start()) {
        (Some("py"), list) if list.starts_with('[') => {
            let (texts, after) = string_literals(&list[1..]);
            (texts, after.trim_start().starts_with('+'))
        }
        (Some("py"), _) => (Vec::new(), true),
        (_, file) if file.starts_with("file:") => (Vec::new(), true),
        _ => (indented_lines(value), false),
    };
    // A computed list is nearly always read from the requirements file beside it.
    if is_computed && document.beside("requirements.txt").is_none() {
        manifest.gaps.push(Gap::new(&document.path, "its requirements are computed"));
    }
    for text in texts {
        let dependency = requirement(text, document.locate(text), manifest);
        manifest
            .dependencies
            .extend(dependency.map(|dependency| dependency.declared(Scope::Production)));
    }
    Ok(())
}

/// The strings in Python source up to the bracket that ends the list, and what follows that.
fn string_literals(mut source: &str) -> (Vec<&str>, &str) {
    let mut literals = Vec::new();
    while let Some(start) = source.find(['"', '\'', '#', ']']) {
        let (mark, rest) = source[start..].split_at(1);
        let end = if mark == "#" { "\n" } else { mark };
        let Some((inside, after)) = rest.split_once(end).filter(|_| mark != "]") else {
            return (literals, rest);
        };
        literals.extend((mark != "#").then_some(inside));
        source = after;
    }
    (literals, "")
}

/// The rest of an INI value's line, and the indented lines that continue it.
fn indented_lines(value: &str) -> Vec<&str> {
    let mut lines = value.lines();
    let first = lines.next();
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '#']));
    first.into_iter().chain(rest).filter_map(|line| line.split('#').next()).collect()
}
