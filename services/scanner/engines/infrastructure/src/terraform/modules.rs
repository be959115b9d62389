//! The folders that hold Terraform files.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use hcl_edit::structure::Body;
use rayon::prelude::*;
use smith_finding::RepoPath;

use crate::files::Files;
use crate::format::Format;
use crate::place::File;
use crate::reader::{MAX_HCL_BYTES, ParseError, ReadContext};

/// The parsed files of one folder.
pub(super) struct Module {
    pub(super) folder: String,
    pub(super) files: Vec<(Arc<File>, Body)>,
}

impl Module {
    pub(super) fn parse(reader: &ReadContext<'_>, folder: &str, paths: &[&RepoPath]) -> Self {
        let opened = paths.iter().filter_map(|path| reader.open(path));
        let files =
            opened.filter_map(|file| Some((file.clone(), reader.parsed(&file, parse(&file))?)));
        Self { folder: folder.to_owned(), files: files.collect() }
    }
}

fn parse(file: &File) -> Result<Body, ParseError> {
    if file.text.len() > MAX_HCL_BYTES {
        return Err(ParseError::TooLarge(MAX_HCL_BYTES));
    }
    hcl_edit::parser::parse_body(&file.text)
        .map_err(|error| ParseError::Syntax(error.location().line()))
}

#[derive(Default)]
struct Folder<'a> {
    paths: Vec<&'a RepoPath>,
    /// Kept only for a module that is called. A root is parsed, evaluated and dropped.
    parsed: OnceLock<Module>,
}

pub(crate) struct Modules<'a> {
    folders: HashMap<&'a str, Folder<'a>>,
    named_as_source: HashSet<String>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new(files: &dyn Files, recognised: &[(&'a RepoPath, Format)]) -> Self {
        let terraform = recognised.iter().filter(|(_, format)| *format == Format::Terraform);
        let mut paths: Vec<_> = terraform.map(|&(path, _)| path).collect();
        // A folder has the role of its first file, which must not be one that is named like a test.
        paths.sort_by_cached_key(|path| files.role_of(path));
        let mut folders: HashMap<_, Folder<'_>> = HashMap::new();
        for &path in &paths {
            folders.entry(path.folder()).or_default().paths.push(path);
        }
        let sources = paths.par_iter().flat_map_iter(|path| named_sources(files, path));
        Self { folders, named_as_source: sources.collect() }
    }

    pub(crate) fn is_first_of_folder(&self, path: &RepoPath) -> bool {
        self.folders.get(path.folder()).is_some_and(|folder| folder.paths[0] == path)
    }

    /// This only orders the work: a folder that seems called and is not gets its turn afterwards.
    pub(crate) fn seems_called(&self, path: &RepoPath) -> bool {
        self.named_as_source.contains(path.folder())
    }

    pub(super) fn parse(&self, reader: &ReadContext<'_>, folder: &str) -> Module {
        Module::parse(reader, folder, self.folders.get(folder).map_or(&[], |folder| &folder.paths))
    }

    /// The module that `source` names in the folder `caller`, if the tree has it.
    pub(super) fn called(
        &self,
        reader: &ReadContext<'_>,
        caller: &str,
        source: &str,
    ) -> Option<&Module> {
        let name = local_folder(caller, source)?;
        let folder = self.folders.get(&*name)?;
        reader.note_call(folder.paths[0]);
        Some(folder.parsed.get_or_init(|| self.parse(reader, &name)))
    }

    /// The nearest folder around `path` that has Terraform files.
    fn module_around<'p>(&self, path: &'p RepoPath) -> Option<&'p str> {
        let mut folder = path.folder();
        while !self.folders.contains_key(folder) {
            if folder.is_empty() {
                return None;
            }
            folder = folder.rsplit_once('/').map_or("", |(parent, _)| parent);
        }
        Some(folder)
    }

    /// The `.tfvars` files in `folder`, and in folders below it that belong to no other module.
    pub(super) fn variable_files<'r>(
        &self,
        reader: &ReadContext<'r>,
        folder: &str,
    ) -> Vec<&'r RepoPath> {
        let mut paths = reader.files.under(format!("{folder}/").trim_start_matches('/'));
        paths.retain(|path| {
            path.as_str().trim_end_matches(".json").ends_with(".tfvars")
                && self.module_around(path) == Some(folder)
        });
        paths
    }
}

/// The folder that a module's `source` names, unless it is in a registry or another repository.
fn local_folder(caller: &str, source: &str) -> Option<String> {
    if !source.starts_with('.') {
        return None;
    }
    // The root folder is no `RepoPath`, so the path of a file in it is resolved.
    let inside = RepoPath::new(&format!("./{caller}/{source}/main.tf")).ok()?;
    Some(inside.folder().to_owned())
}

/// The folders that lines such as `source = "../network"` name.
fn named_sources(files: &dyn Files, path: &RepoPath) -> Vec<String> {
    let text = files.text(path).unwrap_or_default();
    let sources = text.split("source").skip(1).filter_map(|after| {
        after.trim_start().strip_prefix('=')?.trim_start().strip_prefix('"')?.split('"').next()
    });
    sources.filter_map(|source| local_folder(path.folder(), source)).collect()
}
