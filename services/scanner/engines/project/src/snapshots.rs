//! The snapshots under `.agentsmith/security/`.

use jiff::tz::Offset;
use smith_finding::{Gap, Snapshot, error_chain};

use crate::entry::yaml;
use crate::{FOLDER, ProjectError, ProjectFiles};

/// Room for the fingerprints of a million findings.
const MAX_SNAPSHOT_BYTES: u64 = 32 * 1024 * 1024;
const MAX_SNAPSHOT_VALUES: usize = 2_000_000;

const MAX_BRANCH_LENGTH: usize = 40;

/// A repository's snapshots.
#[derive(Clone, Debug, Default)]
pub struct Snapshots {
    /// Those that were read, oldest first.
    pub found: Vec<Snapshot>,
    /// The files that are not snapshots.
    pub gaps: Vec<Gap>,
}

impl ProjectFiles {
    /// Reads up to `limit` snapshots: the last by file name, which starts with the day.
    pub fn snapshots(&self, limit: usize) -> Snapshots {
        let (folder, mut gaps) = (format!("{FOLDER}/security"), Vec::new());
        let names = self.list(&folder, &mut gaps);
        let names = names.iter().filter(|name| name.ends_with(".yaml") || name.ends_with(".yml"));
        let readable = names.rev().filter_map(|name| {
            let path = format!("{folder}/{name}");
            let text = self.read(&path, MAX_SNAPSHOT_BYTES, &mut gaps)?;
            parse(&text).map_err(|reason| gaps.push(Gap::new(path, reason))).ok()
        });
        let mut found: Vec<_> = readable.take(limit).collect();
        found.sort_by_key(|snapshot| snapshot.date);
        Snapshots { found, gaps }
    }

    /// Writes `snapshot`, over one of the same day and branch, and returns its path.
    pub fn write_snapshot(&self, snapshot: &Snapshot) -> Result<String, ProjectError> {
        let day = Offset::UTC.to_datetime(snapshot.date).date();
        let path = format!("{FOLDER}/security/{day}-{}.yaml", branch_slug(&snapshot.branch));
        self.replace(&path, &yaml(snapshot)?)?;
        Ok(path)
    }
}

fn parse(text: &str) -> Result<Snapshot, String> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        coerce_quoted_scalars: true,
        budget: serde_saphyr::budget! {
            max_nodes: MAX_SNAPSHOT_VALUES,
            max_events: MAX_SNAPSHOT_VALUES,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| error_chain(&error))
}

fn branch_slug(branch: &str) -> String {
    if branch.is_empty() {
        return "unknown".to_owned();
    }
    let short: String = branch.to_lowercase().chars().take(MAX_BRANCH_LENGTH).collect();
    short.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '+'), "-")
}
