//! `agent-smith dismiss`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use clap::Args;
use jiff::civil::Date;
use smith_finding::{Finding, Fingerprint, counted};
use smith_matching::RuleSet;
use smith_project::{Dismissal, ProjectFiles, Sighting};

use crate::exit::{BadUsage, Exit, OrBadUsage};
use crate::flags::{FindingFlags, Global, Selection};
use crate::project::dismissal::{self, Copies};
use crate::project::{self, survey, today};
use crate::rules::Rules;
use crate::{configuration, terminal};

/// What reports and the manual write where the reason goes.
const PLACEHOLDERS: [&str; 4] = ["TEXT", "REASON", "WHY", ""];

/// A record that lists no advisory covers all of a package's, later ones too. So the record of a
/// finding that may be a package, whose advisories are not known, lists this one, which matches none.
const NO_ADVISORY: &str = "none";

/// How many findings a refusal offers instead.
const SUGGESTIONS: usize = 10;

#[derive(Args)]
pub(super) struct Flags {
    #[command(flatten)]
    findings: FindingFlags,
    /// Why the findings need no fix
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// For a vulnerable package that this machine has not scanned, the advisories to dismiss,
    /// separated by commas
    #[arg(
        long = "advisory",
        value_name = "ID",
        value_delimiter = ',',
        conflicts_with = "selection"
    )]
    advisories: Vec<String>,
    /// The last day on which the dismissal holds, in UTC [default: no end]
    #[arg(long, value_name = "YYYY-MM-DD")]
    expires: Option<Date>,
    /// Who decided this [default: git's author]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// List the findings, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// The folder in which the findings were reported
    #[arg(long, value_name = "PATH", default_value = ".")]
    source_path: PathBuf,
}

/// The findings to dismiss. One that this machine cannot see has no sighting.
type Chosen = BTreeMap<Fingerprint, Option<Sighting>>;

pub(super) async fn run(flags: Flags, global: &Global) -> anyhow::Result<Exit> {
    let Flags { findings, reason, advisories, expires, author, dry_run, source_path } = flags;
    if is_placeholder(&reason) {
        return Err(BadUsage("--reason must say why the finding needs no fix".into()).into());
    }
    let folders = project::scanned_folders(&source_path)?;
    let (folder, chosen) = if findings.fingerprints.is_empty() {
        let folder = project::folder(&source_path)?;
        let chosen = by_selection(&findings.selection.compile()?, &folder, global).await?;
        (folder, chosen)
    } else {
        by_fingerprint(&findings.fingerprints, &folders, global).await?
    };
    warn_of_limits(&chosen, &advisories, expires);

    // The file is meant to be committed, and a reason may quote the key that it excuses.
    let reason = RuleSet::builtin().mask_prose(&reason).into_owned();
    let signature = dismissal::signature(author, &folder);
    let mut dismissals = Vec::new();
    for (fingerprint, sighting) in chosen {
        dismissals.push(Dismissal {
            fingerprint,
            sighting: with_advisories(sighting, &advisories),
            reason: reason.clone(),
            expires,
            signature: signature.clone(),
        });
    }
    dismissals.sort_by(|one, other| one.sighting.place.cmp(&other.sighting.place));
    if dry_run || dismissals.len() > 1 {
        for one in &dismissals {
            terminal::say(dismissal::heading(one))?;
        }
    }
    if dry_run {
        terminal::say(format_args!("Would dismiss {}.", counted(dismissals.len(), "finding")))?;
    } else {
        write(&dismissals, &folder, &folders[0])?;
    }
    Ok(Exit::Done)
}

fn is_placeholder(reason: &str) -> bool {
    let words = reason.trim_matches(|character: char| !character.is_alphanumeric());
    PLACEHOLDERS.iter().any(|placeholder| words.eq_ignore_ascii_case(placeholder))
}

/// Records `dismissals` in `folder`, and tells a user who is in `here` what to commit.
fn write(dismissals: &[Dismissal], folder: &Path, here: &Path) -> anyhow::Result<()> {
    let files = ProjectFiles::open(folder).or_bad_usage()?;
    let mut paths = Vec::new();
    for one in dismissals {
        paths.push(files.dismiss(one).map_err(project::explain)?);
    }
    let (what, path) = match (dismissals, paths.as_slice()) {
        ([only], [path]) => (only.fingerprint.to_string(), PathBuf::from(path)),
        _ => {
            (counted(dismissals.len(), "finding"), Path::new(smith_project::FOLDER).join("memory"))
        }
    };
    let path = if folder == here { path } else { folder.join(path) };
    terminal::say(format_args!("Dismissed {what}. Commit {} to share that.", path.display()))?;
    terminal::say("A gate in CI obeys a dismissal once it is on the base branch.")?;
    Ok(())
}

/// What a record says of its finding, given the advisories that the user has `stated`.
fn with_advisories(sighting: Option<Sighting>, stated: &[String]) -> Sighting {
    let Some(mut sighting) = sighting else {
        let advisories =
            if stated.is_empty() { vec![NO_ADVISORY.to_owned()] } else { stated.to_vec() };
        return Sighting { advisories, ..Sighting::default() };
    };
    // The scan whose report the user has read may have had newer advisories than this machine.
    let is_package = !sighting.advisories.is_empty();
    for id in stated {
        if is_package && !sighting.advisories.contains(id) {
            sighting.advisories.push(id.clone());
        }
    }
    sighting
}

fn warn_of_limits(chosen: &Chosen, advisories: &[String], expires: Option<Date>) {
    for (fingerprint, _) in chosen.iter().filter(|(_, sighting)| sighting.is_none()) {
        let mut warning = format!(
            "this checkout does not show {fingerprint}, as when it is on another branch or a model \
             reported it, so the dismissal will not follow it through a rename"
        );
        if advisories.is_empty() {
            warning += ". If it is a vulnerable package, the dismissal has no effect: repeat it with \
                        --advisory and the ids in the report";
        }
        terminal::warning(&warning);
    }
    if expires.is_some_and(|last| last < today()) {
        terminal::warning("the day in --expires has passed, so the dismissal has no effect");
    }
}

/// The findings that `selection` picks, of those that a scan of `folder` would deliver.
async fn by_selection(
    selection: &Selection,
    folder: &Path,
    global: &Global,
) -> anyhow::Result<Chosen> {
    let config = configuration::for_scan(global, Some(folder), None)?;
    let known = Rules::load(&config, true).await?.known();
    selection.rules.iter().try_for_each(|rule| rule.check(&known)).map_err(BadUsage)?;
    let policies = configuration::policies(&config, folder)?;

    let mut survey = survey::in_checkout(folder, config).await?;
    let mut seen: HashSet<_> = survey.findings.iter().map(|finding| finding.fingerprint).collect();
    let stored = survey::only_in_latest_run(folder).await?;
    survey.findings.extend(stored.into_iter().filter(|finding| seen.insert(finding.fingerprint)));
    let recorded: HashSet<_> =
        survey.recorded().iter().map(|(finding, _)| finding.fingerprint).collect();
    let copies = Copies::among(&survey.findings, &[]);

    let mut chosen = Chosen::new();
    for mut finding in survey.findings {
        let is_removed = policies.apply(&mut finding, today()).removal.is_some();
        let is_open = !is_removed
            && finding.inline_ignore.is_none()
            && !recorded.contains(&finding.fingerprint);
        if is_open && selection.picks(Some(&finding.rule), finding.path()) {
            chosen.insert(finding.fingerprint, Some(copies.sighting(&finding)));
        }
    }
    if chosen.is_empty() {
        let folder = folder.display();
        return Err(
            BadUsage(format!("no open finding in `{folder}` has that rule and path")).into()
        );
    }
    Ok(chosen)
}

/// The findings that have `fingerprints`, and the one of `folders` whose scan has them.
async fn by_fingerprint(
    fingerprints: &[Fingerprint],
    folders: &[PathBuf],
    global: &Global,
) -> anyhow::Result<(PathBuf, Chosen)> {
    let (folder, scans) = scans_with(fingerprints, folders, global).await?;
    let earlier = ProjectFiles::open(folder).or_bad_usage()?.records(&mut Vec::new());
    let scans: Vec<_> = scans.iter().map(|scan| (scan, Copies::among(scan, &earlier))).collect();

    let mut chosen = Chosen::new();
    'fingerprints: for &fingerprint in fingerprints {
        // Half a fingerprint must be clear among all of the checkout's findings, which come last.
        let skipped = if fingerprint.names_a_place() { 0 } else { scans.len().saturating_sub(1) };
        for (findings, copies) in &scans[skipped..] {
            let mut further = findings.iter().flat_map(in_further_files);
            if let Some(copy) = further.find(|copy| copy.fingerprint == fingerprint) {
                chosen.insert(fingerprint, Some(copies.sighting(&copy)));
                continue 'fingerprints;
            }
            let Some(finding) = meant_finding(fingerprint, findings)? else { continue };
            chosen.insert(finding.fingerprint, Some(copies.sighting(finding)));
            for other in other_places(finding.fingerprint, findings) {
                chosen.insert(other.fingerprint, Some(copies.sighting(&other)));
            }
            continue 'fingerprints;
        }
        chosen.insert(fingerprint, None);
    }
    Ok((folder.to_owned(), chosen))
}

/// The findings of the scans in which to look for `fingerprints`, and the folder that they are of.
/// The checkout is scanned only if the stored scans lack one, and its findings then come last.
async fn scans_with<'f>(
    fingerprints: &[Fingerprint],
    folders: &'f [PathBuf],
    global: &Global,
) -> anyhow::Result<(&'f Path, Vec<Vec<Finding>>)> {
    // A stored finding does not say which of several folders its paths start from.
    let mut scans = match folders {
        [_] => survey::in_recent_runs(fingerprints).await?,
        _ => Vec::new(),
    };
    let mut home = folders[0].as_path();
    let stored: HashSet<_> = scans.iter().flatten().flat_map(survey::fingerprints_of).collect();
    if fingerprints.iter().all(|fingerprint| stored.contains(fingerprint)) {
        return Ok((home, scans));
    }
    let mut findings = Vec::new();
    for folder in folders {
        let config = configuration::for_scan(global, Some(folder), None)?;
        home = folder;
        findings = survey::in_checkout(folder, config).await?.findings;
        if findings.iter().any(|finding| fingerprints.contains(&finding.fingerprint)) {
            break;
        }
    }
    scans.push(findings);
    Ok((home, scans))
}

/// The package's finding in each further file that a report names under `fingerprint`.
fn other_places(fingerprint: Fingerprint, findings: &[Finding]) -> Vec<Finding> {
    let alike =
        findings.iter().filter(|finding| finding.fingerprint.identity == fingerprint.identity);
    let joined = smith_finding::join_package_copies(alike.cloned().collect());
    let Some(lead) = joined.iter().find(|finding| finding.fingerprint == fingerprint) else {
        return Vec::new();
    };
    in_further_files(lead).collect()
}

/// A report joins the findings of one package version. These are the ones that `lead` stands for.
fn in_further_files(lead: &Finding) -> impl Iterator<Item = Finding> {
    let places = lead.package.iter().flat_map(|package| &package.also_in);
    places.map(|place| Finding {
        fingerprint: place.fingerprint,
        location: Some(place.location.clone()),
        ..lead.clone()
    })
}

/// The one of `findings` that the user means; `None` if `fingerprint` is sound, but none has it.
fn meant_finding(
    fingerprint: Fingerprint,
    findings: &[Finding],
) -> Result<Option<&Finding>, BadUsage> {
    if fingerprint.names_a_place() {
        return Ok(findings.iter().find(|finding| finding.fingerprint == fingerprint));
    }
    // The first half of a fingerprint, or one that release 0.1.0 printed, may still be clear.
    let mut alike: Vec<_> = findings.iter().collect();
    alike.retain(|finding| {
        finding.fingerprint.identity == fingerprint.identity
            || finding.first_release_identity() == fingerprint.identity
    });
    if let ([only], 1) = (alike.as_slice(), fingerprint.occurrence) {
        return Ok(Some(only));
    }
    let mut message =
        format!("{fingerprint} names no one finding: copy the whole id from a report");
    let mut suggestions = Vec::new();
    for finding in alike.iter().take(SUGGESTIONS) {
        let place = finding.location.as_ref().map(ToString::to_string).unwrap_or_default();
        suggestions.push(format!("{} ({place})", finding.fingerprint));
    }
    if !suggestions.is_empty() {
        message += &format!(", such as {}", suggestions.join(" or "));
    }
    Err(BadUsage(message))
}
