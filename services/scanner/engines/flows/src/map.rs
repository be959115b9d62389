//! The code map: what each file defines, imports, calls and exposes.

use std::ops::RangeInclusive;

use smith_cache::Cache;
use smith_finding::{Location, RepoPath};
use smith_source::Tree;

use crate::callees::{NamedCall, calls_in};
use crate::entry_points::{self, Entry, Guard};
use crate::ir::Module;
use crate::load::{Loaded, load};
use crate::packages::Packages;
use crate::program::Program;
use crate::rules::EntryKind;
use crate::{FlowOptions, FlowRules, Language};

/// The structure of a tree's source. It holds no suspects.
#[derive(Debug, Default)]
pub struct CodeMap {
    /// Every source file, in path order. Tests and files that were not parsed have no structure.
    pub files: Vec<MappedFile>,
}

/// One source file.
#[derive(Debug)]
pub struct MappedFile {
    /// Where it is.
    pub path: RepoPath,
    /// The front end that parses it, if there is one.
    pub language: Option<Language>,
    /// Whether it is a test, a copy of a library or generated, and so was not parsed.
    pub is_set_aside: bool,
    /// Its length in lines.
    pub lines: u32,
    /// Its length as UTF-8.
    pub bytes: u64,
    /// The files of the tree that it imports.
    pub imports: Vec<RepoPath>,
    /// Its named functions, methods and types, in order.
    pub definitions: Vec<Definition>,
    /// Where outside input arrives in it, in order.
    pub entry_points: Vec<EntryPoint>,
    calls: Vec<NamedCall>,
    /// The lines of the functions with no name.
    lambdas: Vec<RangeInclusive<u32>>,
}

/// A function, method or type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its name; a method's is `Type.method`.
    pub name: String,
    /// The line of its name.
    pub line: u32,
    /// All of its lines, annotations included.
    pub lines: RangeInclusive<u32>,
}

/// A place where outside input arrives. Its name quotes the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// How the input arrives.
    pub kind: EntryKind,
    /// Such as `POST /orders`.
    pub name: String,
    /// The function that gets it; empty for a lambda.
    pub handler: String,
    /// The line that exposes it.
    pub line: u32,
    /// The authentication guard on it, if one was seen.
    pub guard: Option<String>,
}

/// Maps the source files of `tree`.
pub fn map_code(tree: &Tree) -> CodeMap {
    map_code_with_cache(tree, &Cache::default())
}

/// The same, without parsing again what a scan has left in its [`FlowOptions::syntax_cache`].
pub fn map_code_with_cache(tree: &Tree, syntax_cache: &Cache) -> CodeMap {
    crate::on_deep_stacks(|| {
        let (rules, options) =
            (FlowRules::builtin(), FlowOptions { syntax_cache, ..FlowOptions::default() });
        let Loaded { sources, files, reservation: _reservation } = load(tree, &options, true);
        let files = files.into_iter().map(|file| MappedFile {
            language: file.language(),
            is_set_aside: file.is_set_aside(),
            path: file.path,
            lines: file.lines,
            bytes: file.bytes,
            imports: Vec::new(),
            definitions: Vec::new(),
            entry_points: Vec::new(),
            calls: Vec::new(),
            lambdas: Vec::new(),
        });
        let mut map = CodeMap { files: files.collect() };
        for sources in sources {
            let (program, _) = sources.parse(tree, &options);
            let path = |module: usize| &program.modules[module].path;
            for (index, module) in program.modules.iter().enumerate() {
                let Some(file) = map.position(&module.path).map(|index| &mut map.files[index])
                else {
                    continue;
                };
                file.imports = program.dependencies(index).into_iter().map(path).cloned().collect();
                file.calls = calls_in(&program, index);
                file.describe(module);
            }
            let (models, vocabulary) = (rules.models_for(&program), &rules.shared().vocabulary);
            let packages = Packages::new(tree, &program);
            let entries = entry_points::find(&program, &models, vocabulary, tree, &packages);
            for entry in entries.into_iter().filter(|entry| !is_middleware(&program, entry)) {
                if let Some(file) = map.position(path(entry.module)) {
                    map.files[file].entry_points.push(entry.into());
                }
            }
        }
        // A function with `#else` in it is lowered once for each branch.
        for file in &mut map.files {
            file.entry_points.sort_by_key(|entry| entry.line);
            file.entry_points.dedup();
            file.definitions.dedup();
        }
        map
    })
}

/// In Go, middleware is a handler too. It hands the request on to another.
fn is_middleware(program: &Program, entry: &Entry) -> bool {
    let hands_on = |handler| program.callers_of(&entry.handler_name).contains(handler);
    entry.model.is_middleware || (entry.name == "ServeHTTP" && entry.functions.iter().any(hands_on))
}

impl CodeMap {
    /// Where `name` is defined: `save`, or `Order.save` for one type's method.
    pub fn find_definition(&self, name: &str) -> Vec<Location> {
        let name = name.trim().trim_end_matches("()");
        let named = |wanted: &str| {
            self.locations(|file| {
                let is_wanted =
                    |it: &&Definition| it.name == wanted || last_name(&it.name) == wanted;
                file.definitions
                    .iter()
                    .filter(is_wanted)
                    .map(|definition| definition.line)
                    .collect()
            })
        };
        // What precedes the dot may be a module or a variable, not a type.
        Some(named(name))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| named(last_name(name)))
    }

    /// Where anything called `name` is called or constructed. Only its last part is compared.
    pub fn find_callers(&self, name: &str) -> Vec<Location> {
        let name = last_name(name.trim().trim_end_matches("()"));
        self.locations(|file| {
            file.calls.iter().filter(|call| call.name == name).map(|call| call.line).collect()
        })
    }

    /// The innermost named function or type around a line; or else the outermost lambda, such as
    /// an inline route handler, with an empty name.
    pub fn enclosing_definition(&self, path: &RepoPath, line: u32) -> Option<Definition> {
        let file = &self.files[self.position(path)?];
        let named =
            file.definitions.iter().rfind(|definition| definition.lines.contains(&line)).cloned();
        named.or_else(|| {
            let lines = file.lambdas.iter().find(|lines| lines.contains(&line))?.clone();
            Some(Definition { name: String::new(), line: *lines.start(), lines })
        })
    }

    fn position(&self, path: &RepoPath) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.cmp(path)).ok()
    }

    fn locations(&self, lines_in: impl Fn(&MappedFile) -> Vec<u32>) -> Vec<Location> {
        let mut found = Vec::new();
        for file in &self.files {
            found.extend(
                lines_in(file).into_iter().map(|line| Location::line(file.path.clone(), line)),
            );
        }
        found.dedup();
        found
    }
}

fn last_name(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

impl MappedFile {
    /// The last name of each callee, with the line of the call, in order. Calls that are known to go
    /// into a library are left out.
    pub fn calls(&self) -> impl Iterator<Item = (&str, u32)> {
        self.calls
            .iter()
            .filter(|call| !call.is_to_library)
            .map(|call| (call.name.as_str(), call.line))
    }

    fn describe(&mut self, module: &Module) {
        for class in module.classes.iter().filter(|class| class.is_declaration) {
            let (name, line, lines) = (class.name.to_string(), class.line, class.lines.clone());
            self.definitions.push(Definition { name, line, lines });
        }
        for function in module.functions.iter().skip(1) {
            let name = match function.class {
                _ if function.name.is_empty() => {
                    self.lambdas.push(function.lines.clone());
                    continue;
                }
                Some(class) => format!("{}.{}", module.classes[class].name, function.name),
                None => function.name.to_string(),
            };
            self.definitions.push(Definition {
                name,
                line: function.line,
                lines: function.lines.clone(),
            });
        }
        self.definitions.sort_by_key(|definition| definition.line);
    }
}

impl From<Entry<'_>> for EntryPoint {
    fn from(entry: Entry) -> Self {
        let guard = match entry.guard {
            Guard::Declared(name) => Some(name.to_string()),
            Guard::InBody(words) => Some(format!("{words} (in the handler)")),
            Guard::Partial(name) => Some(format!("{name} (on some requests)")),
            Guard::NoneSeen | Guard::Reads(_) | Guard::Ignored | Guard::Open => None,
        };
        let handler = entry.handler_name.to_string();
        Self { kind: entry.model.kind, name: entry.name, handler, line: entry.line, guard }
    }
}
