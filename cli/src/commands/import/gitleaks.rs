//! `.gitleaksignore`, whose entries name a place: `[COMMIT:]FILE:RULE:LINE`.
//!
//! The secret that stood there is looked up, and its findings are dismissed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use smith_finding::{Finding, Fingerprint, Identity, RepoPath};
use smith_git::Repository;
use smith_matching::RuleSet;
use smith_project::Dismissal;
use smith_source::Tree;

use super::{Conversion, entries};
use crate::configuration;
use crate::flags::Global;
use crate::project::dismissal::{self, Copies};
use crate::project::survey;

/// The secrets of a checkout, which is scanned when the first entry needs it.
pub(super) struct Secrets<'a> {
    folder: &'a Path,
    tree: &'a Tree,
    global: &'a Global,
    findings: Option<Vec<Finding>>,
    /// Those that have a record by now.
    recorded: HashSet<Fingerprint>,
}

impl<'a> Secrets<'a> {
    pub(super) fn new(folder: &'a Path, tree: &'a Tree, global: &'a Global) -> Self {
        Self { folder, tree, global, findings: None, recorded: HashSet::new() }
    }

    async fn scan(&mut self) -> anyhow::Result<()> {
        if self.findings.is_none() {
            let config = configuration::for_scan(self.global, Some(self.folder), None)?;
            let mut survey = survey::in_checkout(self.folder, config).await?;
            self.recorded =
                survey.recorded().iter().map(|(finding, _)| finding.fingerprint).collect();
            survey.findings.retain(Finding::is_about_a_credential);
            self.findings = Some(survey.findings);
        }
        Ok(())
    }
}

/// The version of a file that an entry names; with no commit, today's.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Version<'t> {
    commit: Option<&'t str>,
    path: RepoPath,
}

fn parse<'t>(file: &RepoPath, entry: &'t str) -> Option<(Version<'t>, u32)> {
    let (commit, path, line) = match entry.split(':').collect::<Vec<_>>()[..] {
        [path, _rule, line] => (None, path, line),
        [commit, path, _rule, line] => (Some(commit), path, line),
        _ => return None,
    };
    let path = path.replace('\\', "/");
    // Git names files from the root, and a scan of a folder from where it was started.
    let path = if commit.is_some() { RepoPath::new(&path) } else { file.sibling(&path) };
    Some((Version { commit, path: path.ok()? }, line.parse().ok()?))
}

pub(super) async fn convert(
    file: &RepoPath,
    text: &str,
    secrets: &mut Secrets<'_>,
) -> anyhow::Result<Conversion> {
    secrets.scan().await?;
    let findings = secrets.findings.as_deref().unwrap_or_default();
    let mut by_value: HashMap<Identity, Vec<&Finding>> = HashMap::new();
    for finding in findings {
        by_value.entry(finding.fingerprint.identity).or_default().push(finding);
    }
    let rules = RuleSet::builtin();
    let repository = Repository::discover(secrets.folder)?;
    let copies = Copies::among(findings, &[]);
    let signature = dismissal::signature(None, secrets.folder);

    let mut conversion = Conversion::default();
    let mut searched = HashMap::new();
    for (entry, comment) in entries(text) {
        let Some((version, line)) = parse(file, entry) else {
            conversion.leave_out(
                entry,
                "it is not [COMMIT:]FILE:RULE:LINE with a path in the repository",
            );
            continue;
        };
        // Many entries name one file, which is searched once.
        let found = searched.entry(version.clone()).or_insert_with(|| {
            secrets_in(&version, findings, secrets.tree, repository.as_ref(), &rules)
        });
        let found = match found {
            Ok(found) => found,
            Err(why) => {
                conversion.leave_out(entry, why);
                continue;
            }
        };
        let mut meant = Vec::new();
        for secret in found.iter().filter(|secret| is_on(secret, line)) {
            let all = by_value.get(&secret.fingerprint.identity).map_or(&[][..], Vec::as_slice);
            meant.extend(all.iter().filter(|copy| is_meant(copy, secret, &version, all.len())));
        }
        meant.retain(|finding: &&Finding| secrets.recorded.insert(finding.fingerprint));
        conversion.needless += usize::from(meant.is_empty());
        conversion.dismissals.extend(meant.into_iter().map(|finding| Dismissal {
            fingerprint: finding.fingerprint,
            sighting: copies.sighting(finding),
            reason: comment.clone(),
            expires: None,
            signature: signature.clone(),
        }));
    }
    Ok(conversion)
}

/// The secrets in `version`. `findings` are those of the checkout.
fn secrets_in(
    version: &Version<'_>,
    findings: &[Finding],
    tree: &Tree,
    repository: Option<&Repository>,
    rules: &RuleSet,
) -> Result<Vec<Finding>, &'static str> {
    let Version { commit, path } = version;
    let Some(commit) = commit else {
        if !tree.contains(path) {
            return Err("the checkout has no such file");
        }
        let in_file = findings.iter().filter(|finding| {
            finding.path() == Some(path)
                && finding.secret.as_ref().is_none_or(|secret| secret.in_tree)
        });
        return Ok(in_file.cloned().collect());
    };
    let lacking = "this clone does not have that commit";
    let repository = repository.ok_or(lacking)?;
    let commit = repository.resolve(commit).map_err(|_| lacking)?;
    let text = repository.read_text(&commit, path).ok().flatten();
    Ok(rules.matcher().secrets_in(path, &text.ok_or("that commit has no such file")?).findings)
}

fn is_on(finding: &Finding, line: u32) -> bool {
    finding
        .location
        .iter()
        .flat_map(|location| &location.region)
        .any(|region| region.has_line(line))
}

/// Whether `copy`, one of `copies` findings with the value of `secret`, is the one in `version`.
fn is_meant(copy: &Finding, secret: &Finding, version: &Version<'_>, copies: usize) -> bool {
    match version.commit {
        None => copy.fingerprint == secret.fingerprint,
        // The file may have been renamed since. A copy in another file was a finding of its own.
        Some(_) => copies == 1 || copy.path() == Some(&version.path),
    }
}
