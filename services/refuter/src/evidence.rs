//! What a refuter is shown before it asks: the lines that a claim cites, and the guards before them.
//!
//! Each call that only fetches one of those would send the whole conversation again.

use std::collections::HashMap;
use std::fmt::Write;

use smith_agent::{Passage, SeenBy, Source, ToolError};
use smith_finding::{Finding, Location, Origin, Package, RepoPath, printable};
use smith_proto::{CodeMap, EntryPoint};
use tonic::Status;

/// No further function is added to a claim's evidence once it has this many lines.
const MAX_LINES: usize = 400;
/// How many of the places that a claim cites are looked at, and how many routes are named.
const MAX_PLACES: usize = 20;
const MAX_ROUTES: usize = 6;

/// Something that a refuter is shown. It may quote all but the routes.
#[derive(Clone, Debug)]
pub(crate) enum Evidence {
    /// Lines of a file as it is now.
    Source(Passage),
    /// Lines that a scanner kept, of a file that may be gone.
    Excerpt(Passage),
    /// What a package's advisories say.
    Advisories(String),
    /// The entry points that lead into the source that is shown, with their guards.
    Routes(String),
}

/// The entry points of a repository.
#[derive(Default)]
pub(crate) struct Routes {
    /// Each with the file that exposes it.
    all: Vec<(String, EntryPoint)>,
    /// For each file, those that it exposes or whose handler it defines.
    by_file: HashMap<String, Vec<usize>>,
}

impl Routes {
    pub(crate) fn new(map: &CodeMap) -> Self {
        let definitions: HashMap<_, _> =
            map.files.iter().map(|file| (&file.path, &file.definitions)).collect();
        let mut routes = Self::default();
        for file in &map.files {
            for entry in &file.entry_points {
                let defines_handler = |path: &&String| {
                    let mut names = definitions.get(path).into_iter().copied().flatten();
                    names.any(|name| last_name(name) == last_name(&entry.handler))
                };
                for path in file.imports.iter().filter(defines_handler).chain([&file.path]) {
                    routes.by_file.entry(path.clone()).or_default().push(routes.all.len());
                }
                routes.all.push((file.path.clone(), entry.clone()));
            }
        }
        routes
    }

    /// The entry points whose handler `passage` is, and for each of the `cited` places in it, the
    /// last one that it exposes up to there. A function that sets up many routes is in none of them.
    fn leading_into(&self, passage: &Passage, cited: &[Location]) -> Vec<&(String, EntryPoint)> {
        let indexes = self.by_file.get(&passage.path).into_iter().flatten();
        let candidates: Vec<_> = indexes.map(|&index| &self.all[index]).collect();
        let is_annotation =
            |line: &&String| line.trim_start().starts_with(['@', '[', '#', '/', '*']);
        let signature =
            passage.lines.iter().find(|line| !is_annotation(line)).map_or("", String::as_str);
        let is_handler =
            |entry: &EntryPoint| words(signature).any(|word| word == last_name(&entry.handler));
        let mut routes: Vec<_> =
            candidates.iter().copied().filter(|(_, entry)| is_handler(entry)).collect();
        for line in
            cited.iter().filter(|place| holds(passage, place)).filter_map(Location::start_line)
        {
            let exposed = candidates.iter().copied().filter(|(path, entry)| {
                *path == passage.path && (passage.first_line..=line).contains(&entry.line)
            });
            routes.extend(exposed.max_by_key(|(_, entry)| entry.line));
        }
        routes
    }
}

fn last_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    pieces.filter(|word| !word.is_empty())
}

/// What the scan holds about `finding`; `None` if it cites a place and nothing is there.
pub(crate) async fn gather(
    source: &Source,
    routes: &Routes,
    finding: &Finding,
) -> Result<Option<Vec<Evidence>>, Status> {
    let mut evidence = Vec::from_iter(finding.package.as_ref().map(advisories));
    let Some(location) = &finding.location else { return Ok(Some(evidence)) };
    // Today's file says nothing about a secret that has left it, and a lockfile is only bulk.
    let is_about_source = finding.origin != Origin::History && finding.package.is_none();
    let current = if is_about_source { passage_at(source, location).await? } else { None };
    let Some(current) = current else {
        evidence.extend(finding.excerpt.as_ref().map(|excerpt| {
            Evidence::Excerpt(Passage {
                path: location.path.to_string(),
                first_line: excerpt.first_line,
                lines: excerpt.lines.clone(),
                masks: Vec::new(),
                seen_by: SeenBy::Reading,
            })
        }));
        return Ok((!evidence.is_empty() || finding.has_own_evidence()).then_some(evidence));
    };

    let mut shown = Passages { source, all: vec![current] };
    let steps = finding.flow.iter().map(|step| step.location.clone());
    let in_prose =
        [&finding.description, &finding.details].into_iter().flat_map(|text| places_in(text));
    let cited: Vec<_> =
        [location.clone()].into_iter().chain(steps).chain(in_prose).take(MAX_PLACES).collect();
    for place in &cited {
        shown.add(place).await?;
    }
    let mut leading_in: Vec<_> =
        shown.all.iter().flat_map(|passage| routes.leading_into(passage, &cited)).collect();
    leading_in.sort_by_key(|(path, entry)| (path, entry.line));
    leading_in.dedup();
    let mut listing = String::new();
    for (path, entry) in leading_in.into_iter().take(MAX_ROUTES) {
        let guard = if entry.guard.is_empty() { "none seen" } else { &entry.guard };
        let route =
            format!("{} {} at {path}:{}; guard: {guard}", entry.kind, entry.name, entry.line);
        let _ = writeln!(listing, "{}", printable(&route));
        shown.add_guard(path, entry).await?;
    }
    evidence.extend(shown.all.into_iter().map(Evidence::Source));
    evidence.push(Evidence::Routes(listing));
    Ok(Some(evidence))
}

/// The places that `text` names as `file:line`.
fn places_in(text: &str) -> impl Iterator<Item = Location> {
    let is_in_place =
        |character: char| character.is_alphanumeric() || "/._-:@[]".contains(character);
    text.split(move |character| !is_in_place(character)).filter_map(|word| {
        let (path, rest) =
            word.split_once(':').filter(|(path, _)| path.contains(char::is_alphabetic))?;
        let line =
            rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()?;
        Some(Location::line(RepoPath::new(path).ok()?, line))
    })
}

/// The source that has been put together so far.
struct Passages<'a> {
    source: &'a Source,
    all: Vec<Passage>,
}

impl Passages<'_> {
    /// Adds the function around `place`, unless that is shown already or there is no more room.
    async fn add(&mut self, place: &Location) -> Result<(), Status> {
        let lines: usize = self.all.iter().map(|passage| passage.lines.len()).sum();
        if lines < MAX_LINES && !self.all.iter().any(|passage| holds(passage, place)) {
            self.all.extend(passage_at(self.source, place).await?);
        }
        Ok(())
    }

    /// Adds where `entry` is exposed, and its guard's own code if only one function has that name.
    async fn add_guard(&mut self, path: &str, entry: &EntryPoint) -> Result<(), Status> {
        let mut places = vec![(path.to_owned(), entry.line)];
        if let Some(name) = words(&entry.guard).next()
            && let [only] = self.source.definitions(name).await?.matches.as_slice()
        {
            places.push((only.path.clone(), only.line));
        }
        for (path, line) in places {
            if let Ok(path) = RepoPath::new(&path) {
                self.add(&Location::line(path, line)).await?;
            }
        }
        Ok(())
    }
}

async fn passage_at(source: &Source, location: &Location) -> Result<Option<Passage>, Status> {
    match source.evidence(location.clone()).await.map_err(ToolError::from) {
        Ok(text) => Ok(Some(Passage::from(text)).filter(|passage| holds(passage, location))),
        Err(ToolError::Failed(_)) => Ok(None),
        Err(ToolError::Workspace(status)) => Err(status),
    }
}

fn holds(passage: &Passage, location: &Location) -> bool {
    let lines = passage.first_line..passage.next_line();
    passage.path == location.path.as_str()
        && location.start_line().is_none_or(|line| lines.contains(&line))
}

fn advisories(package: &Package) -> Evidence {
    let mut text = String::new();
    for advisory in &package.advisories {
        let _ = writeln!(text, "{} ({}): {}", advisory.id, advisory.severity, advisory.summary);
    }
    Evidence::Advisories(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_read_out_of_prose() {
        let text =
            "From `api/a.py:12` (see src/[id]/b.ts:3-9), not 12:00 a.m. or https://c.example.";
        let places: Vec<_> = places_in(text).map(|place| place.to_string()).collect();
        assert_eq!(places, ["api/a.py:12", "src/[id]/b.ts:3"]);
    }
}
