//! `agent-smith import`: other scanners' ignore files, as policy and dismissals.
//!
//! Each entry keeps the reach that it had. What cannot be converted without hiding more than it did
//! is named and left out.

mod gitleaks;
mod osv;
mod policy_file;
mod semgrep;
mod trivy;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use jiff::ToSpan;
use jiff::civil::Date;
use smith_config::{AcceptedAdvisory, Policy};
use smith_finding::{RepoPath, counted, error_chain};
use smith_matching::RuleSet;
use smith_project::{Dismissal, ProjectFiles};
use smith_source::{Options, Tree};

use crate::exit::{Exit, OrBadUsage};
use crate::flags::Global;
use crate::project::{self, today};
use crate::terminal;

/// Files that also hold decisions, in forms that have no counterpart here.
const OTHER_FILES: [&str; 7] = [
    ".bandit",
    ".checkov.yaml",
    ".checkov.yml",
    ".gitleaks.toml",
    ".secrets.baseline",
    ".snyk",
    "zizmor.yml",
];

#[derive(Args)]
pub(super) struct Flags {
    /// The folder in which to look for those files
    #[arg(long, value_name = "PATH", default_value = ".")]
    source_path: PathBuf,
    /// The day on which accepted advisories expire, if their entry gives none [default: a year from today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    expires: Option<Date>,
    /// Say what would be converted, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// What one file comes to.
#[derive(Default)]
struct Conversion {
    /// An accepted advisory may still lack its expiry and its reason.
    policy: Policy,
    dismissals: Vec<Dismissal>,
    /// How many entries need nothing, since what they excuse is not reported.
    needless: usize,
    /// The entries that were left out, by why.
    left_out: BTreeMap<String, Vec<String>>,
}

impl Conversion {
    fn leave_out(&mut self, entry: &str, why: &str) {
        self.left_out.entry(why.to_owned()).or_default().push(entry.to_owned());
    }

    /// Accepts `entry`, which its own scanner reports again from the day `ends` on.
    fn accept(&mut self, entry: AcceptedAdvisory, ends: Option<&str>) {
        let Ok(expires) = ends.map(day_before).transpose() else {
            return self.leave_out(&entry.id, "its end is not a date such as 2027-06-30");
        };
        if expires.is_some_and(|last_day| last_day < today()) {
            return self.leave_out(&entry.id, "it has expired");
        }
        self.policy.advisories.push(AcceptedAdvisory { expires, ..entry });
    }

    /// Says what became of the file at `path`.
    fn report(&self, path: &RepoPath, default_expiry: Date) -> std::io::Result<()> {
        terminal::say(format_args!("{path}: {}", self.summary()))?;
        let endless = self.policy.advisories.iter().filter(|entry| entry.expires.is_none()).count();
        if endless > 0 {
            terminal::say(format_args!(
                "  {endless} had no end, and will expire after {default_expiry}"
            ))?;
        }
        for (why, entries) in &self.left_out {
            terminal::say(format_args!("  Not converted, since {why}:"))?;
            entries.iter().try_for_each(|entry| terminal::say(format_args!("    {entry}")))?;
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let paths = self.policy.rules.iter().map(|setting| setting.paths.len()).sum();
        let counts = [
            (paths, "path", "with the checks of code turned off"),
            (self.policy.advisories.len(), "advisory", "accepted"),
            (self.dismissals.len(), "finding", "dismissed"),
            (self.needless, "entry", "not needed, as nothing is reported there"),
            (self.left_out.values().map(Vec::len).sum(), "entry", "not converted"),
        ];
        let parts = counts.into_iter().filter(|&(count, ..)| count > 0);
        let parts: Vec<_> =
            parts.map(|(count, noun, what)| format!("{} {what}", counted(count, noun))).collect();
        if parts.is_empty() { "no entries".to_owned() } else { parts.join("; ") }
    }
}

/// The day before the date that `text` starts with. A time of day may follow that date.
fn day_before(text: &str) -> Result<Date, jiff::Error> {
    text.get(.."YYYY-MM-DD".len()).unwrap_or(text).parse::<Date>()?.yesterday()
}

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let folder = project::folder(&flags.source_path)?;
    let files = ProjectFiles::open(&folder).or_bad_usage()?;
    let tree = Tree::open(&folder, Options::default()).or_bad_usage()?;
    let default_expiry = flags.expires.unwrap_or(today().saturating_add(1.year()));
    let masks = RuleSet::builtin();
    let mut secrets = gitleaks::Secrets::new(&folder, &tree, global);

    let (mut policy, mut dismissals) = (Policy::default(), Vec::new());
    let (mut has_found_any, mut has_failed) = (false, false);
    for path in tree.files().iter().map(|file| &file.path) {
        let mut conversion = match convert(path, &tree, &mut secrets).await {
            Ok(Some(conversion)) => conversion,
            Ok(None) => continue,
            Err(error) => {
                terminal::error(&format!("cannot convert {path}: {}", error_chain(error.as_ref())));
                (has_found_any, has_failed) = (true, true);
                continue;
            }
        };
        has_found_any = true;
        conversion.report(path, default_expiry)?;
        for entry in &mut conversion.policy.advisories {
            entry.expires.get_or_insert(default_expiry);
            entry.reason = reason(&masks, &entry.reason, path);
        }
        for dismissal in &mut conversion.dismissals {
            dismissal.reason = reason(&masks, &dismissal.reason, path);
        }
        policy.rules.extend(conversion.policy.rules);
        policy.advisories.extend(conversion.policy.advisories);
        dismissals.extend(conversion.dismissals);
    }
    if !has_found_any {
        terminal::say(
            "There is no .gitleaksignore, .semgrepignore, .trivyignore or osv-scanner.toml.",
        )?;
        return Ok(Exit::Done);
    }
    write(&files, policy, &dismissals, flags.dry_run)?;
    Ok(if has_failed { Exit::Failed } else { Exit::Done })
}

/// `None` if the file at `path` is no other scanner's.
async fn convert(
    path: &RepoPath,
    tree: &Tree,
    secrets: &mut gitleaks::Secrets<'_>,
) -> anyhow::Result<Option<Conversion>> {
    Ok(Some(match path.file_name() {
        ".gitleaksignore" => gitleaks::convert(path, &tree.read_text(path)?, secrets).await?,
        ".semgrepignore" => semgrep::convert(path, &tree.read_text(path)?, tree),
        ".trivyignore" => trivy::convert_list(path, &tree.read_text(path)?),
        ".trivyignore.yaml" | ".trivyignore.yml" => {
            trivy::convert_yaml(path, &tree.read_text(path)?)?
        }
        "osv-scanner.toml" => osv::convert(path, &tree.read_text(path)?)?,
        name if OTHER_FILES.contains(&name) => {
            terminal::say(format_args!(
                "{path}: not converted; state what it allows in the policy, or dismiss it"
            ))?;
            return Ok(None);
        }
        _ => return Ok(None),
    }))
}

/// What `file` says of an entry, fit to be committed.
fn reason(masks: &RuleSet, stated: &str, file: &RepoPath) -> String {
    let words: Vec<_> = stated.split_whitespace().collect();
    if words.is_empty() {
        return format!("Imported from {file}");
    }
    format!("{} (imported from {file})", masks.mask_prose(&words.join(" ")))
}

fn write(
    files: &ProjectFiles,
    policy: Policy,
    dismissals: &[Dismissal],
    dry_run: bool,
) -> anyhow::Result<()> {
    let extended = policy_file::extended(files.policy().map_err(project::explain)?, policy)?;
    let mut written = Vec::from_iter(extended.as_ref().map(|file| file.path.to_owned()));
    if !dismissals.is_empty() {
        written.push(format!("{} in .agentsmith/memory/", counted(dismissals.len(), "record")));
    }
    if written.is_empty() {
        return Ok(terminal::say("There is nothing new to write.")?);
    }
    if dry_run {
        return Ok(terminal::say(format_args!("Would write {}.", written.join(" and ")))?);
    }
    if let Some(file) = &extended {
        files.write_policy(file).map_err(project::explain)?;
    }
    for dismissal in dismissals {
        files.dismiss(dismissal).map_err(project::explain)?;
    }
    Ok(terminal::say(format_args!(
        "Wrote {}. Commit that to the base branch.",
        written.join(" and ")
    ))?)
}

/// The entries of a file that has one on each line, each with the comments that explain it: those
/// above it, back to the last blank line or other comment block, and one after it.
fn entries(text: &str) -> Vec<(&str, String)> {
    let mut entries = Vec::new();
    let (mut above, mut follows_entry) = (Vec::new(), false);
    for line in text.lines().map(str::trim) {
        if line.is_empty() || (line.starts_with('#') && follows_entry) {
            above.clear();
        }
        follows_entry = !line.is_empty() && !line.starts_with('#');
        if !follows_entry {
            above.push(line.trim_start_matches('#'));
            continue;
        }
        let hash = line.find(" #").or(line.find("\t#")).unwrap_or(line.len());
        let (entry, after) = line.split_at(hash);
        entries.push((
            entry.trim(),
            format!("{} {}", above.join(" "), after.trim_start_matches([' ', '\t', '#'])),
        ));
    }
    entries
}

/// The glob for `relative`, as seen from the folder of `file`.
fn beside(file: &RepoPath, relative: &str) -> String {
    let relative = relative.trim_start_matches("./").trim_start_matches('/');
    match file.folder() {
        "" => format!("/{relative}"),
        folder => format!("/{}/{relative}", folder.replace('[', "\\[").replace('{', "\\{")),
    }
}
