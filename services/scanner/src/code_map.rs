//! The structure of the source, for agents.

use smith_finding::{Location, Region, truncated};
use smith_flows::{CodeMap, EntryPoint, MappedFile};
use smith_project::is_hidden;
use smith_proto::{self as proto, FileText, Match, Matches};
use smith_source::Tree;
use tonic::Status;

use crate::browse::MAX_MATCH_CHARS;
use crate::masking::Masker;
use crate::secrets::WaitFor;
use crate::workspace::Workspace;

const MAX_DEFINITIONS: usize = 200;
const MAX_PLACES: usize = 200;

/// The lines on each side of a location that no function encloses.
const NEARBY_LINES: u32 = 30;
/// The most lines of a function that are shown on each side of a location in it.
const FUNCTION_LINES: u32 = 150;

impl Workspace {
    pub(crate) fn code_map(&self) -> &CodeMap {
        self.code_map.get_or_init(|| self.map_code_of(self.tree()))
    }

    /// Parses `tree`, once there is memory for that.
    pub(crate) fn map_code_of(&self, tree: &Tree) -> CodeMap {
        let _memory = self.host.memory.reserve_for_source(tree, &self.interrupt);
        smith_flows::map_code_with_cache(tree, &self.caches.syntax)
    }

    pub(crate) fn describe_code(&self) -> proto::CodeMap {
        let (mapped, masker) = (&self.code_map().files, self.masker(WaitFor::All));
        let paths = self.tree().files().iter().map(|file| &file.path);
        let others = paths.filter(|path| {
            !is_hidden(path) && mapped.binary_search_by(|file| file.path.cmp(path)).is_err()
        });
        proto::CodeMap {
            // Source in a language that has no parser here is still the master's to review.
            files: mapped.iter().map(|file| describe_file(&masker, file)).collect(),
            other_files: others.map(|path| masker.listed_path(path).to_string()).collect(),
        }
    }

    /// The masked first line of each of `places`.
    pub(crate) fn lines_at(&self, places: &[Location]) -> Matches {
        let shown = &places[..places.len().min(MAX_PLACES)];
        let (masker, mut matches) = (self.masker(WaitFor::All), Vec::new());
        for in_file in shown.chunk_by(|one, next| one.path == next.path) {
            let path = masker.listed_path(&in_file[0].path);
            let Ok(text) = self.masked_text(&masker, path) else { continue };
            let lines: Vec<_> = text.lines().collect();
            matches.extend(in_file.iter().filter_map(|place| {
                let line = place.start_line()?;
                let text = truncated(lines.get(line as usize - 1)?, MAX_MATCH_CHARS).into_owned();
                Some(Match { path: path.to_string(), line, text })
            }));
        }
        Matches { matches, truncated: places.len() > MAX_PLACES }
    }

    /// The function that encloses `location`, or else the lines around it.
    pub(crate) fn read_evidence(&self, location: &Location) -> Result<FileText, Status> {
        let cited = location.region.clone().unwrap_or(Region::lines(1, 1));
        let last = cited.end_line.min(cited.start_line.saturating_add(FUNCTION_LINES));

        let path = self.masker(WaitFor::All).real_path(&location.path);
        let (start, end) = match self.code_map().enclosing_definition(&path, cited.start_line) {
            Some(function) => {
                let (earliest, latest) = widened(cited.start_line, last, FUNCTION_LINES);
                (earliest.max(*function.lines.start()), latest.min(*function.lines.end()).max(last))
            }
            None => widened(cited.start_line, last, NEARBY_LINES),
        };
        let evidence = self.read_file(location.path.as_str(), start, end)?;
        if cited.start_line > evidence.total_lines.max(1) {
            return Err(Status::not_found(format!("{location} is past the end of the file")));
        }
        Ok(evidence)
    }
}

/// The lines from `first` to `last`, with `margin` more on each side.
fn widened(first: u32, last: u32, margin: u32) -> (u32, u32) {
    (first.saturating_sub(margin), last.saturating_add(margin))
}

fn describe_file(masker: &Masker<'_>, file: &MappedFile) -> proto::MappedFile {
    let definitions = file.definitions.iter().take(MAX_DEFINITIONS);
    let entry_points = file.entry_points.iter();
    proto::MappedFile {
        path: masker.listed_path(&file.path).to_string(),
        language: file.language.map(|language| language.to_string()).unwrap_or_default(),
        lines: file.lines,
        bytes: file.bytes,
        imports: file.imports.iter().map(|path| masker.listed_path(path).to_string()).collect(),
        definitions: definitions.map(|definition| masker.name(&definition.name)).collect(),
        entry_points: entry_points.map(|entry| describe_entry(masker, file, entry)).collect(),
        auxiliary: file.is_set_aside,
    }
}

fn describe_entry(masker: &Masker<'_>, file: &MappedFile, entry: &EntryPoint) -> proto::EntryPoint {
    let guard = entry.guard.as_deref().map(|guard| masker.quoting(&file.path, guard));
    proto::EntryPoint {
        kind: entry.kind.to_string(),
        name: masker.quoting(&file.path, &entry.name),
        handler: masker.quoting(&file.path, &entry.handler),
        line: entry.line,
        guard: guard.unwrap_or_default(),
    }
}
