//! Who calls a changed function, whom it calls, and which routes lead to it.
//!
//! The code map knows calls only by their last name. A call is taken to mean a function of that name
//! in its own folder or in a file that it imports, or the only one of that name.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;

use smith_finding::RepoPath;
use smith_flows::{CodeMap, Definition, EntryPoint, MappedFile};

use super::line_set::LineSet;

/// How many callers, and callers of callers, are followed from one function.
const MAX_CALLERS_FOLLOWED: usize = 200;
/// How many of each kind a sentence names.
const MAX_NAMED: usize = 8;

type Function<'m> = (&'m MappedFile, &'m Definition);
type Route<'m> = (&'m MappedFile, &'m EntryPoint);

pub(super) struct CallGraph<'m> {
    map: &'m CodeMap,
    /// Each of these is by the last name of a function.
    functions: HashMap<&'m str, Vec<Function<'m>>>,
    calls: HashMap<&'m str, Vec<(&'m MappedFile, u32)>>,
    /// The routes that it handles or guards.
    routes: HashMap<&'m str, Vec<Route<'m>>>,
}

fn last_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}

impl<'m> CallGraph<'m> {
    pub(super) fn new(map: &'m CodeMap) -> Self {
        let (functions, calls, routes) = Default::default();
        let mut graph = Self { map, functions, calls, routes };
        for file in &map.files {
            for function in &file.definitions {
                graph
                    .functions
                    .entry(last_name(&function.name))
                    .or_default()
                    .push((file, function));
            }
            for (name, line) in file.calls() {
                graph.calls.entry(name).or_default().push((file, line));
            }
            for entry in &file.entry_points {
                let in_guard = entry.guard.iter().flat_map(|guard| words(guard));
                for name in
                    in_guard.chain([last_name(&entry.handler)]).filter(|name| !name.is_empty())
                {
                    graph.routes.entry(name).or_default().push((file, entry));
                }
            }
        }
        graph
    }

    pub(super) fn file(&self, path: &RepoPath) -> Option<&'m MappedFile> {
        let index = self.map.files.binary_search_by(|file| file.path.cmp(path)).ok()?;
        Some(&self.map.files[index])
    }

    /// Whether `name`, where `user` writes it, may mean the function of that name in `definer`.
    fn may_refer(&self, user: &MappedFile, name: &str, definer: &MappedFile) -> bool {
        if user.path == definer.path || user.imports.contains(&definer.path) {
            return true;
        }
        let is_only_one = self.functions.get(name).is_some_and(|namesakes| namesakes.len() == 1);
        let is_beside = user.path.folder() == definer.path.folder()
            && !user.definitions.iter().any(|own| last_name(&own.name) == name);
        user.language == definer.language && (is_only_one || is_beside)
    }

    /// The functions that `name` may mean in `user`.
    fn meant_by(&self, user: &MappedFile, name: &str) -> impl Iterator<Item = Function<'m>> {
        let namesakes = self.functions.get(name).into_iter().flatten();
        namesakes.filter(move |(definer, _)| self.may_refer(user, name, definer)).copied()
    }

    /// Adds the lines that expose and handle `entry`, which is in the file at `path`.
    pub(super) fn add_handler(&self, path: &RepoPath, entry: &EntryPoint, lines: &mut LineSet) {
        lines.add(path, self.lines_around(path, entry.line));
        let Some(file) = self.file(path) else { return };
        for (definer, handler) in self.meant_by(file, last_name(&entry.handler)) {
            lines.add(&definer.path, handler.lines.clone());
        }
    }

    fn lines_around(&self, path: &RepoPath, line: u32) -> RangeInclusive<u32> {
        self.map.enclosing_definition(path, line).map_or(line..=line, |function| function.lines)
    }

    /// Adds all that `function` can affect to `reach`, and says in a sentence what that is.
    pub(super) fn trace(
        &self,
        file: &'m MappedFile,
        function: &Definition,
        reach: &mut LineSet,
    ) -> Option<String> {
        let mut callees = Vec::new();
        for (name, _) in file.calls().filter(|(_, line)| function.lines.contains(line)) {
            for (definer, callee) in self.meant_by(file, name).take(MAX_NAMED) {
                reach.add(&definer.path, callee.lines.clone());
                callees.push(format!("{} ({}:{})", callee.name, definer.path, callee.line));
            }
        }
        let callers =
            self.calls_of(file, function).map(|(caller, line)| format!("{}:{line}", caller.path));
        let callers = callers.take(MAX_CALLERS_FOLLOWED).collect();
        let mut routes = Vec::new();
        for (exposer, entry) in self.routes_to(file, function, reach) {
            self.add_handler(&exposer.path, entry, reach);
            let guard = entry.guard.as_deref().unwrap_or("none seen");
            routes
                .push(format!("{} ({}:{}; guard: {guard})", entry.name, exposer.path, entry.line));
        }
        let clauses = [("is called at", callers), ("calls", callees), ("is reached from", routes)];
        let clauses: Vec<_> =
            clauses.into_iter().filter_map(|(verb, names)| clause(verb, names)).collect();
        (!clauses.is_empty()).then(|| format!("{} {}.", function.name, clauses.join("; ")))
    }

    fn calls_of(
        &self,
        file: &MappedFile,
        function: &Definition,
    ) -> impl Iterator<Item = (&'m MappedFile, u32)> {
        let name = last_name(&function.name);
        let calls = self.calls.get(name).into_iter().flatten();
        calls.filter(move |(caller, _)| self.may_refer(caller, name, file)).copied()
    }

    /// The routes that `function` or one of its callers handles or guards, nearest first. The callers
    /// are added to `reach`.
    fn routes_to(
        &self,
        file: &'m MappedFile,
        function: &Definition,
        reach: &mut LineSet,
    ) -> Vec<Route<'m>> {
        let mut routes = Vec::new();
        let mut seen = HashSet::from([(&file.path, function.line)]);
        let mut waiting = VecDeque::from([(file, function.clone())]);
        while let Some((file, function)) = waiting.pop_front() {
            reach.add(&file.path, function.lines.clone());
            let name = last_name(&function.name);
            let by_name = self.routes.get(name).into_iter().flatten();
            routes.extend(by_name.filter(|(exposer, _)| self.may_refer(exposer, name, file)));
            let inside =
                file.entry_points.iter().filter(|entry| function.lines.contains(&entry.line));
            routes.extend(inside.map(|entry| (file, entry)));
            for (caller, line) in self.calls_of(file, &function) {
                if seen.len() > MAX_CALLERS_FOLLOWED {
                    break;
                }
                let around = self.map.enclosing_definition(&caller.path, line);
                let unseen = around.filter(|around| seen.insert((&caller.path, around.line)));
                waiting.extend(unseen.map(|around| (caller, around)));
            }
        }
        routes
    }
}

/// `verb` and the first of `names`, each once; `None` if there are none.
fn clause(verb: &str, mut names: Vec<String>) -> Option<String> {
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
}
