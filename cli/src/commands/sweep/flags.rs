//! The flags of `sweep`, and the request that they come to.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use jiff::{Span, SpanRelativeTo, Timestamp};
use smith_proto::{ScanRequest, SweepRequest};

use crate::exit::BadUsage;
use crate::flags::{CheckFlags, ReviewFlags, SourceType, no_effect};

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true)
    .args(["urls", "url_file", "org", "project", "follow", "cancel", "list"]))]
#[command(group = ArgGroup::new("new_sweep").multiple(true)
    .args(["exclude", "strict", "checks", "history_depth", "advisories", "agent", "model", "max_cost",
        "max_total_cost", "no_cache", "concurrency", "at", "every", "detach"])
    .conflicts_with_all(["follow", "cancel", "list"]))]
pub(crate) struct Flags {
    /// The git URLs to scan
    #[arg(value_name = "URL")]
    urls: Vec<String>,
    /// Scan the git URLs in this file, one on each line. `-` reads standard input
    #[arg(long = "urls", value_name = "FILE")]
    url_file: Option<PathBuf>,
    /// Scan a GitHub organisation, GitLab group or Azure DevOps project: its web address, or a name
    /// in the configuration's `connections:`
    #[arg(long, value_name = "URL|NAME")]
    pub(super) org: Option<String>,
    /// The forge behind --org, if it is self-hosted
    #[arg(
        long,
        value_name = "TYPE",
        ignore_case = true,
        requires = "org",
        conflicts_with = "server"
    )]
    pub(super) source_type: Option<SourceType>,
    /// Scan the repositories of this project in the configuration
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Leave out paths that match this glob, in .gitignore syntax. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Count a repository as failed if any of it could not be scanned
    #[arg(long)]
    strict: bool,
    /// The folder for sweep.html and sweep.json
    #[arg(long, value_name = "DIR", default_value = crate::report_files::DEFAULT_FOLDER)]
    pub(super) output_dir: PathBuf,
    #[command(flatten)]
    pub(super) checks: CheckFlags,
    #[command(flatten)]
    review: ReviewFlags,
    /// Start no further review once this many dollars are spent or set aside
    #[arg(long, value_name = "USD", help_heading = "Model review")]
    max_total_cost: Option<f64>,
    /// How many repositories to work on at a time
    #[arg(long, value_name = "N", default_value_t = 8, help_heading = "Running",
        value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub(super) concurrency: u32,
    /// Begin at this time, such as 2027-03-01T02:00Z [default: now]
    #[arg(long, value_name = "TIME", help_heading = "Running")]
    pub(super) at: Option<Timestamp>,
    /// Sweep again at this interval, such as 6h or 7d, until cancelled
    #[arg(long, value_name = "INTERVAL", value_parser = seconds, help_heading = "Running")]
    pub(super) every: Option<u64>,
    /// Sweep on this server instead of in this process. The token is read from AGENTSMITH_TOKEN
    #[arg(long, value_name = "URL", conflicts_with = "advisories", help_heading = "Running")]
    pub(super) server: Option<String>,
    /// Print the sweep's id and leave it to the server. --at and --every imply this
    #[arg(long, requires = "server", help_heading = "Running")]
    pub(super) detach: bool,
    /// Wait for the end of this sweep, and write its summary
    #[arg(long, value_name = "ID", help_heading = "Earlier sweeps")]
    pub(super) follow: Option<String>,
    /// Stop this sweep, and its schedule
    #[arg(long, value_name = "ID", help_heading = "Earlier sweeps")]
    pub(super) cancel: Option<String>,
    /// List the sweeps
    #[arg(long, help_heading = "Earlier sweeps")]
    pub(super) list: bool,
}

fn seconds(interval: &str) -> Result<u64, &'static str> {
    let span = interval.parse::<Span>().ok();
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    let seconds = duration.and_then(|duration| u64::try_from(duration.as_secs()).ok());
    seconds.filter(|&seconds| seconds > 0).ok_or("write it in weeks or less, as in 30m, 6h or 7d")
}

impl Flags {
    /// Refuses the flags that would have no effect.
    pub(super) fn refuse_ineffective(&self) -> Result<(), BadUsage> {
        let project = self.project.as_deref();
        self.checks.refuse_ineffective(&self.review, project)?;
        if self.max_total_cost.is_some() {
            self.review.require_model("--max-total-cost", project)?;
        }
        if self.source_type == Some(SourceType::Local) {
            return Err(no_effect("--source-type local", "--org names a forge"));
        }
        Ok(())
    }

    pub(super) fn request(&self) -> Result<SweepRequest, BadUsage> {
        let scan = ScanRequest {
            project: self.project.clone().unwrap_or_default(),
            excludes: self.exclude.clone(),
            strict: self.strict,
            ..self.checks.request(&self.review)
        };
        Ok(SweepRequest {
            organisation: self.org.clone().unwrap_or_default(),
            urls: self.url_file.as_deref().map_or_else(|| Ok(self.urls.clone()), listed_urls)?,
            scan: Some(scan),
            concurrency: self.concurrency,
            max_total_cost_usd: self.max_total_cost,
            start_ms: self.at.map_or(0, Timestamp::as_millisecond),
            every_seconds: self.every.unwrap_or_default(),
            idempotency_key: String::new(),
        })
    }
}

/// The lines of a file that are neither blank nor comments.
fn listed_urls(path: &Path) -> Result<Vec<String>, BadUsage> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| refused(path, error))?;
    let text = smith_source::decode(&bytes).ok_or_else(|| refused(path, "it is not text"))?;
    let lines = text.split(['\n', '\r']).map(without_comment);
    let urls: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    if urls.is_empty() {
        return Err(refused(path, "it lists none"));
    }
    Ok(urls.into_iter().map(Into::into).collect())
}

fn refused(path: &Path, reason: impl std::fmt::Display) -> BadUsage {
    BadUsage(format!("cannot take URLs from `{}`: {reason}", path.display()))
}

/// A `#` starts a comment at the start of a line or after white space, and never inside a URL.
fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices('#').map(|(position, _)| &line[..position]);
    let code = starts.find(|before| before.is_empty() || before.ends_with(char::is_whitespace));
    code.unwrap_or(line).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_urls_reads_alike_however_it_was_saved() {
        let text = "\u{feff}# ours\r\nhttps://git.example/a # the API\r\n\r\n /srv/c#\t#b\r\n";
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &wide] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(listed_urls(file.path()).unwrap(), ["https://git.example/a", "/srv/c#"]);
        }
    }
}
