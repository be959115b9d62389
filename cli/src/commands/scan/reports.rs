//! Where a run's documents go on disk.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use smith_proto::{Format, Run};
use smith_reporter::{Format as Document, Report, Scan};

use super::flags::OutputFlags;
use crate::exit::BadUsage;
use crate::report_files::{DEFAULT_FOLDER, check_folder, remove, write};

/// Where containers mount a folder for reports.
const MOUNTED_FOLDER: &str = "/output";
const RESULT_FILE: &str = "result.md";

/// How `result.md` begins, which tells a folder of ours from any other.
const RESULT_TITLE: &str = "# Security scan";

const FILES: [(Format, Document, &str); 7] = [
    (Format::Markdown, Document::Markdown, "findings.md"),
    (Format::Sarif, Document::Sarif, "findings.sarif"),
    (Format::Json, Document::Json, "findings.json"),
    (Format::Html, Document::Html, "findings.html"),
    (Format::Csv, Document::Csv, "findings.csv"),
    (Format::Cyclonedx, Document::CycloneDx, "sbom.cdx.json"),
    (Format::Result, Document::Result, RESULT_FILE),
];

/// The name of a format's file; `None` for one that is printed.
pub(super) fn file_name(format: Format) -> Option<&'static str> {
    FILES.into_iter().find(|(known, ..)| *known == format).map(|(.., name)| name)
}

/// The folder for a command's reports.
pub(super) struct Destination {
    /// `None` if only `result.md` is written, and the user has not said where.
    folder: Option<PathBuf>,
    names: Vec<&'static str>,
}

impl Destination {
    pub(super) fn new(flags: &OutputFlags) -> Self {
        let formats = flags.output.iter().copied().chain([Format::Result]);
        let names: Vec<_> = formats.filter_map(file_name).collect();
        let has_report_files = names.iter().any(|name| *name != RESULT_FILE);
        let folder = flags.output_dir.clone().or_else(|| has_report_files.then(default_folder));
        Self { folder, names }
    }

    /// Where a single run's report in `format` is written.
    pub(super) fn path_of(&self, format: Format) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(file_name(format)?))
    }

    /// Makes sure before any work that the folder can be written to.
    pub(super) fn check(&self) -> Result<(), BadUsage> {
        self.folder.as_deref().map_or(Ok(()), check_folder)
    }

    /// Globs for the reports of earlier scans and for the state folder, where they lie in `tree`.
    pub(super) fn own_files_in(&self, tree: &Path) -> Vec<String> {
        let mut globs = Vec::new();
        if let Some(folder) = self.folder.as_deref().and_then(|folder| glob_for(folder, tree)) {
            globs.extend(FILES.map(|(.., name)| format!("{folder}/{name}")));
        }
        // The glob is empty if the state folder is the tree itself, which must not be left out.
        globs.extend(glob_for(&smith_config::state_dir(), tree).filter(|glob| !glob.is_empty()));
        globs
    }

    /// Removes the files that the command is about to write: however it ends, an earlier scan's
    /// report must not pass for its own. A project's are in a folder for each repository.
    pub(super) fn clear(&self, is_whole_project: bool) -> anyhow::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        if is_whole_project {
            for entry in fs::read_dir(folder)?.flatten() {
                let result = fs::read_to_string(entry.path().join(RESULT_FILE));
                if entry.file_type()?.is_dir()
                    && result.is_ok_and(|text| text.starts_with(RESULT_TITLE))
                {
                    remove(&entry.path(), &self.names)?;
                }
            }
        }
        remove(folder, &self.names)
    }

    /// Writes each report that is still missing as that of a scan that failed for `reason`.
    pub(super) fn write_failure(&self, reason: &str) -> anyhow::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let failure = Some(reason.to_owned());
        let scan = Scan { started: Timestamp::now(), failure, ..Scan::default() };
        let report = Report { scan, ..Report::default() };
        for (_, document, name) in FILES {
            if self.names.contains(&name) && !folder.join(name).exists() {
                write(folder, name, document.render(&report).as_bytes())?;
            }
        }
        Ok(())
    }

    /// The folder for `run`, with none of the files that it is about to write.
    pub(super) fn prepare(&self, run: &Run, is_one_of_many: bool) -> anyhow::Result<PathBuf> {
        let folder = match &self.folder {
            Some(folder) if is_one_of_many => folder.join(folder_name(&run.repository)),
            Some(folder) => folder.clone(),
            None => kept_results().join(folder_name(&run.run_id)),
        };
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create `{}`", folder.display()))?;
        remove(&folder, &self.names)?;
        Ok(folder)
    }
}

fn default_folder() -> PathBuf {
    if Path::new(MOUNTED_FOLDER).is_dir() { MOUNTED_FOLDER.into() } else { DEFAULT_FOLDER.into() }
}

/// Where `result.md` goes, in a folder for each run, if there is no folder for reports.
fn kept_results() -> PathBuf {
    smith_config::state_dir().join("runs")
}

/// Removes the kept results of runs that began over `days` ago. A run's id starts with its date.
pub(super) fn expire_results(days: u32) {
    let age = SignedDuration::from_hours(i64::from(days) * 24);
    let Ok(cutoff) = Timestamp::now().checked_sub(age) else { return };
    let cutoff = OsString::from(cutoff.strftime("%Y-%m-%dT%H-%M-%S").to_string());
    for entry in fs::read_dir(kept_results()).into_iter().flatten().flatten() {
        if entry.file_name() < cutoff {
            // The state folder may be one that holds other things, and those must stay.
            let _ = fs::remove_file(entry.path().join(RESULT_FILE));
            let _ = fs::remove_dir(entry.path());
        }
    }
}

/// The glob that matches `path` alone, if it lies in `tree`.
pub(super) fn glob_for(path: &Path, tree: &Path) -> Option<String> {
    let inside = path.canonicalize().ok()?.strip_prefix(tree).ok()?.to_owned();
    Some(inside.iter().map(|name| format!("/{}", escaped(&name.to_string_lossy()))).collect())
}

/// `name` as a glob that matches only itself.
fn escaped(name: &str) -> String {
    let mut glob = String::new();
    for character in name.chars() {
        if r"\*?[]{} ".contains(character) {
            glob.push('\\');
        }
        glob.push(character);
    }
    glob
}

/// A name from a server, as one harmless folder name.
fn folder_name(name: &str) -> String {
    let plain = name
        .replace(|character: char| !character.is_alphanumeric() && !"-_.".contains(character), "-");
    plain.trim_start_matches('.').to_owned()
}
