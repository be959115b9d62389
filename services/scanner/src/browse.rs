//! The tree as an agent sees it: confined to the listed files, and masked. Paths here are the masked
//! ones, or a glob could test guesses at a secret in a name.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;
use regex::Regex;
use smith_finding::{MASK, RepoPath, printable, truncated};
use smith_kit::OrStatus;
use smith_project::is_hidden;
use smith_proto::{
    FileText, FindFilesRequest, GrepRequest, ListDirectoryRequest, Match, Matches, Paths,
};
use tonic::{Code, Status};

use crate::masking::{Masker, mask_notes};
use crate::secrets::WaitFor;
use crate::workspace::Workspace;

const MAX_READ_LINES: usize = 2000;
const MAX_READ_BYTES: usize = 128 * 1024;
pub(crate) const MAX_LINE_CHARS: usize = 2000;
pub(crate) const MAX_MATCH_CHARS: usize = 300;

/// Files are searched this many at a time, so that a search stops soon after it has enough.
const GREP_BATCH: usize = 256;

fn limit(asked: u32, default: usize, most: usize) -> usize {
    if asked == 0 { default } else { most.min(asked as usize) }
}

/// `text` as a path; `None` for the root.
fn path_in_tree(text: &str) -> Result<Option<RepoPath>, Status> {
    if matches!(text.trim(), "" | "." | "./" | "/") {
        return Ok(None);
    }
    RepoPath::new(text).map(Some).or_status(Code::InvalidArgument)
}

fn is_at_or_below(path: &RepoPath, place: &RepoPath) -> bool {
    let rest = path.as_str().strip_prefix(place.as_str());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn absent(path: &str) -> Status {
    Status::not_found(format!("`{}` is not in the scanned tree", printable(path)))
}

/// Matches a file's name, or its path if the glob has a `/`.
struct FileGlob {
    matcher: GlobMatcher,
    on_path: bool,
}

impl FileGlob {
    fn new(glob: &str) -> Result<Self, Status> {
        let glob = if glob.is_empty() { "*" } else { glob.trim_start_matches("./") };
        let built = GlobBuilder::new(glob).literal_separator(true).build();
        let matcher = built.or_status(Code::InvalidArgument)?.compile_matcher();
        Ok(Self { matcher, on_path: glob.contains('/') })
    }

    fn matches(&self, path: &RepoPath) -> bool {
        self.matcher.is_match(if self.on_path { path.as_str() } else { path.file_name() })
    }
}

impl Workspace {
    /// The files that an agent may read at or below `place`.
    fn visible_under<'a>(
        &'a self,
        masker: &'a Masker<'_>,
        place: &str,
    ) -> Result<Vec<&'a RepoPath>, Status> {
        let place = path_in_tree(place)?;
        let all = self.tree().files().iter().map(|file| &file.path);
        let mut paths: Vec<_> =
            all.filter(|path| !is_hidden(path)).map(|path| masker.listed_path(path)).collect();
        if let Some(place) = place {
            paths.retain(|path| is_at_or_below(path, &place));
            if paths.is_empty() {
                return Err(absent(place.as_str()));
            }
        }
        paths.sort();
        Ok(paths)
    }

    /// A file's text, as an agent may see it.
    pub(crate) fn masked_text(
        &self,
        masker: &Masker<'_>,
        shown: &RepoPath,
    ) -> Result<String, Status> {
        let (path, text) = self.unmasked(masker, shown)?;
        Ok(masker.source(&path, &text))
    }

    /// The real path and text of the file that an agent knows as `shown`.
    fn unmasked(
        &self,
        masker: &Masker<'_>,
        shown: &RepoPath,
    ) -> Result<(RepoPath, String), Status> {
        let path = masker.real_path(shown);
        // A file whose name holds a secret does not answer to that name, which would confirm a guess.
        if is_hidden(&path) || !self.tree().contains(&path) || masker.listed_path(&path) != shown {
            return Err(absent(shown.as_str()));
        }
        match self.tree().read_text(&path) {
            Ok(text) => Ok((path, text)),
            Err(error) => Err(Status::invalid_argument(format!("{shown}: {error}"))),
        }
    }

    /// Lines `start` to `end`; 0 stands for the file's start, and for as far as one call goes.
    pub(crate) fn read_file(&self, path: &str, start: u32, end: u32) -> Result<FileText, Status> {
        let path = path_in_tree(path)?.ok_or_else(|| Status::invalid_argument("name a file"))?;
        let masker = self.masker(WaitFor::All);
        let (real_path, original) = self.unmasked(&masker, &path)?;
        let text = masker.source(&real_path, &original);
        let first_line = start.max(1);
        let wanted =
            if end == 0 { MAX_READ_LINES } else { end.saturating_sub(first_line - 1) as usize };
        let (mut lines, mut bytes) = (Vec::new(), 0);
        for line in text.lines().skip(first_line as usize - 1).take(wanted.min(MAX_READ_LINES)) {
            let line = truncated(line, MAX_LINE_CHARS);
            bytes += line.len();
            if bytes > MAX_READ_BYTES {
                break;
            }
            lines.push(line.into_owned());
        }
        let mut masks = Vec::new();
        if lines.iter().any(|line| line.contains(MASK)) {
            let shown = first_line..first_line + lines.len() as u32;
            masks = mask_notes(&original, &text, |line| shown.contains(&line));
        }
        Ok(FileText {
            masks,
            path: path.to_string(),
            first_line,
            lines,
            total_lines: text.lines().count() as u32,
        })
    }

    /// Every file is masked before it is searched: any use of the raw text would let a pattern
    /// test guesses at a secret.
    pub(crate) fn grep(&self, request: &GrepRequest) -> Result<Matches, Status> {
        let pattern = Regex::new(&request.pattern).or_status(Code::InvalidArgument)?;
        let (glob, limit) = (FileGlob::new(&request.glob)?, limit(request.limit, 200, 1000));
        let masker = self.masker(WaitFor::All);
        let mut paths = self.visible_under(&masker, &request.path)?;
        paths.retain(|path| glob.matches(path));
        let mut matches = Vec::new();
        for batch in paths.chunks(GREP_BATCH) {
            matches.par_extend(batch.par_iter().flat_map_iter(|path| {
                let text = self.masked_text(&masker, path).unwrap_or_default();
                // One more than the limit shows that there are more.
                matching_lines(path, &text, &pattern, limit + 1)
            }));
            if matches.len() > limit {
                break;
            }
        }
        let truncated = matches.len() > limit;
        matches.truncate(limit);
        Ok(Matches { matches, truncated })
    }

    pub(crate) fn find_files(&self, request: &FindFilesRequest) -> Result<Paths, Status> {
        let glob = FileGlob::new(&request.glob)?;
        let masker = self.masker(WaitFor::All);
        let paths = self
            .visible_under(&masker, &request.path)?
            .into_iter()
            .filter(|path| glob.matches(path));
        Ok(first_paths(paths.map(RepoPath::as_str), request.limit))
    }

    pub(crate) fn list_directory(&self, request: &ListDirectoryRequest) -> Result<Paths, Status> {
        let above =
            path_in_tree(&request.path)?.map_or(0, |folder| folder.as_str().split('/').count());
        let depth = request.depth.max(1) as usize;
        let masker = self.masker(WaitFor::All);
        let mut entries = BTreeSet::new();
        for path in self.visible_under(&masker, &request.path)?.into_iter().map(RepoPath::as_str) {
            // The path's folders and then the file itself, as far as they are within the depth.
            let ends = path.match_indices('/').map(|(slash, _)| slash + 1).chain([path.len()]);
            entries.extend(ends.skip(above).take(depth).map(|end| &path[..end]));
        }
        Ok(first_paths(entries.into_iter(), request.limit))
    }
}

fn matching_lines(path: &RepoPath, text: &str, pattern: &Regex, most: usize) -> Vec<Match> {
    let matching = (1..).zip(text.lines()).filter(|(_, line)| pattern.is_match(line));
    let mut matches = Vec::new();
    for (line, text) in matching.take(most) {
        let text = truncated(text, MAX_MATCH_CHARS).into_owned();
        matches.push(Match { path: path.to_string(), line, text });
    }
    matches
}

fn first_paths<'a>(mut paths: impl Iterator<Item = &'a str>, asked: u32) -> Paths {
    let first = paths.by_ref().take(limit(asked, 500, 10_000)).map(str::to_owned).collect();
    Paths { paths: first, truncated: paths.next().is_some() }
}
