//! Branches, tags and other names for commits.

use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;
use smith_finding::{CommitId, Gap, MASK, error_chain};

use crate::reftable::{self, Target};
use crate::repository::commit_id;
use crate::{Error, Repository};

/// Where branches and tags are kept.
pub(crate) const BRANCHES_AND_TAGS: [&str; 3] = ["refs/heads/", "refs/remotes/", "refs/tags/"];

/// Where notes are kept. Their commits hold no source, but a file for each annotated object.
pub(crate) const NOTES: &str = "refs/notes/";

const STASH: &str = "refs/stash";

/// References by their full names, with annotated tags left as they are.
pub(crate) type References = BTreeMap<String, ObjectId>;

/// What is known of a repository's names once it is open.
#[derive(Default)]
pub(crate) struct Names {
    pub(crate) branch: Option<String>,
    pub(crate) head: Option<ObjectId>,
    /// The names that gix cannot look up: those of a reftable or of an upload.
    pub(crate) listed: References,
    /// Whether `listed` has every name.
    pub(crate) is_listed: bool,
    /// Whether the names come from a reftable, of which the logs are not read.
    pub(crate) is_reftable: bool,
    /// The default branch's tip, if a remote or a client has said what it is.
    pub(crate) default_tip: Option<ObjectId>,
}

impl Names {
    pub(crate) fn read(git: &gix::Repository) -> Result<Self, Error> {
        if git
            .config_snapshot()
            .string("extensions.refStorage")
            .is_some_and(|kind| kind == "reftable")
        {
            return Self::of_reftable(git);
        }
        let head = git.head().map_err(Error::reading("HEAD"))?;
        let branch = head.referent_name().map(|name| name.shorten().to_string());
        Ok(Self { branch, head: head.id().map(gix::Id::detach), ..Self::default() })
    }

    fn of_reftable(git: &gix::Repository) -> Result<Self, Error> {
        let mut references = BTreeMap::new();
        // A linked worktree keeps its HEAD in a stack of its own.
        let mut folders = vec![git.common_dir(), git.git_dir()];
        folders.dedup();
        for folder in folders {
            reftable::read_stack(&folder.join("reftable"), git.object_hash(), &mut references)?;
        }
        let direct = |name: &str| match references.get(name)? {
            Target::Object(id) => Some(*id),
            Target::Symbolic(_) => None,
        };
        let (mut listed, mut branch) = (BTreeMap::new(), None);
        for (name, target) in &references {
            let id = match target {
                Target::Object(id) => Some(*id),
                Target::Symbolic(other) if name == "HEAD" => {
                    branch = other.strip_prefix("refs/heads/").map(str::to_owned);
                    direct(other)
                }
                Target::Symbolic(other) => direct(other),
            };
            listed.extend(id.map(|id| (name.clone(), id)));
        }
        Ok(Self {
            branch,
            head: listed.remove("HEAD"),
            listed,
            is_listed: true,
            is_reftable: true,
            default_tip: None,
        })
    }
}

impl Repository {
    /// The commit that `name` means: a local branch, a branch of `origin`, a tag or any revision.
    pub fn resolve(&self, name: &str) -> Result<CommitId, Error> {
        self.resolve_id(name).map(commit_id)
    }

    pub(crate) fn resolve_id(&self, name: &str) -> Result<ObjectId, Error> {
        let unknown = || Error::UnknownName(name.to_owned());
        if name == "HEAD" {
            return self.names.head.ok_or_else(unknown);
        }
        if let Some(&id) = self.names.listed.get(name) {
            return Ok(self.objects().peel(id).target);
        }
        if name.contains(MASK) {
            return self.resolve_id(&self.unmasked(name).ok_or_else(unknown)?);
        }
        // In `main~2`, only `main` is a name.
        let (start, steps) = name.split_at(name.find(['~', '^']).unwrap_or(name.len()));
        let git = self.git.to_thread_local();
        for candidate in self.full_names(start) {
            let start = self.names.listed.get(&candidate).map_or(candidate, ObjectId::to_string);
            if let Some(commit) = parse_commit(&git, &(start + steps)) {
                return Ok(commit);
            }
        }
        Err(unknown())
    }

    /// What a user may mean by `name`, the likeliest first.
    fn full_names(&self, name: &str) -> Vec<String> {
        if let ("HEAD", Some(head)) = (name, self.names.head) {
            return vec![head.to_string()];
        }
        let branch = name.strip_prefix("refs/heads/").unwrap_or(name);
        vec![
            format!("refs/heads/{branch}"),
            format!("refs/remotes/origin/{branch}"),
            format!("refs/tags/{name}"),
            format!("refs/remotes/{name}"),
            name.to_owned(),
            // A bare clone keeps the remote's branches as its own.
            format!("refs/heads/{}", name.trim_start_matches("origin/")),
        ]
    }

    /// The one branch or tag that `masked` can stand for. A name that holds a token is masked before
    /// its request is stored, and git allows no `[` in a real one.
    fn unmasked(&self, masked: &str) -> Option<String> {
        let (start, end) = (masked.split(MASK).next()?, masked.rsplit(MASK).next()?);
        let mut names: Vec<String> = self.names.listed.keys().cloned().collect();
        let git = self.git.to_thread_local();
        let references = git.references().ok()?;
        names.extend(
            references.all().ok()?.flatten().map(|found| found.name().as_bstr().to_string()),
        );
        let places = ["", "refs/heads/", "refs/tags/", "refs/remotes/", "refs/remotes/origin/"];
        let spellings = names.iter().flat_map(|name| places.map(|place| name.strip_prefix(place)));
        let fitting: BTreeSet<&str> = spellings
            .flatten()
            .filter(|name| name.starts_with(start) && name.ends_with(end) && !name.contains(MASK))
            .collect();
        if fitting.len() != 1 {
            return None;
        }
        fitting.first().map(|name| name.to_string())
    }

    /// The newest commit of the default branch; `None` if nothing tells which branch that is.
    ///
    /// What `origin` has comes first: a local branch may be behind it, or hold unpushed work.
    pub fn default_tip(&self) -> Option<CommitId> {
        let tip = self.names.default_tip.or_else(|| self.default_tip_by_name());
        tip.or_else(|| self.only_branch()).map(commit_id)
    }

    fn default_tip_by_name(&self) -> Option<ObjectId> {
        let remote = ["HEAD", "main", "master"].map(|name| format!("refs/remotes/origin/{name}"));
        // A bare repository's HEAD is its default branch, where a checkout's is any branch.
        let own_head = self.branch().filter(|_| self.is_bare());
        let local = own_head.into_iter().chain(["main", "master"]);
        let mut names = remote.into_iter().chain(local.map(|name| format!("refs/heads/{name}")));
        names.find_map(|name| self.reference(&name))
    }

    /// What the reference with this full name points at.
    fn reference(&self, name: &str) -> Option<ObjectId> {
        if self.names.is_listed {
            return self.names.listed.get(name).copied();
        }
        let git = self.git.to_thread_local();
        Some(git.find_reference(name).ok()?.peel_to_id().ok()?.detach())
    }

    /// HEAD, in a repository with no remote and one branch, whatever that is called. A clone that
    /// has one branch may well be a CI job's copy of a pull request.
    fn only_branch(&self) -> Option<ObjectId> {
        if self.origin.is_some() || self.names.is_listed {
            return None;
        }
        let git = self.git.to_thread_local();
        let branches = git.references().ok()?.local_branches().ok()?.count();
        self.names.head.filter(|_| branches == 1 && self.names.branch.is_some())
    }

    /// Uses another branch in place of a HEAD that names no commit, so that the repository does not
    /// pass for empty. `git init --bare` leaves HEAD on `master` when only `main` is pushed.
    pub(crate) fn replace_unborn_head(&mut self) -> Result<(), Error> {
        if self.names.head.is_some() {
            return Ok(());
        }
        for name in ["main", "master"] {
            if let Ok(id) = self.resolve_id(name) {
                self.set_head(id, Some(name));
                return Ok(());
            }
        }
        if let Some(newest) = self.newest_tip()? {
            self.set_head(newest, None);
        }
        Ok(())
    }

    /// A checkout stays on the branch that its user is on, though that has no commit yet.
    fn set_head(&mut self, id: ObjectId, branch: Option<&str>) {
        self.names.head = Some(id);
        if self.is_bare() {
            self.names.branch = branch.map(str::to_owned);
        }
    }

    fn newest_tip(&self) -> Result<Option<ObjectId>, Error> {
        let (tips, _) = self.branch_tips()?;
        let objects = self.objects();
        Ok(tips
            .into_iter()
            .max_by_key(|&id| objects.commit(id).ok().map(|commit| commit.committed)))
    }

    /// The commits that any reference but a note's leads to, sorted.
    pub(crate) fn branch_tips(&self) -> Result<(Vec<ObjectId>, Vec<Gap>), Error> {
        let (references, gaps) = self.references()?;
        let objects = self.objects();
        let mut tips = Vec::new();
        for (_, id) in references.into_iter().filter(|(name, _)| !name.starts_with(NOTES)) {
            let peeled = objects.peel(id);
            // A tag may mark a blob or a tree.
            if peeled.kind.is_commit() {
                tips.push(peeled.target);
            }
        }
        tips.sort_unstable();
        tips.dedup();
        Ok((tips, gaps))
    }

    /// Every reference, and every entry of the stash.
    pub(crate) fn references(&self) -> Result<(References, Vec<Gap>), Error> {
        let mut references = self.names.listed.clone();
        references.retain(|name, _| name.starts_with("refs/"));
        let mut gaps = Vec::new();
        if self.names.is_listed {
            if self.names.is_reftable && references.contains_key(STASH) {
                gaps.push(Gap::new("older stashes", "a reftable's log of them is not read"));
            }
            return Ok((references, gaps));
        }
        let git = self.git.to_thread_local();
        let failed = Error::reading::<gix::Error>("the branches and tags");
        for reference in git.references().map_err(&failed)?.all().map_err(&failed)? {
            let reference = match reference {
                Ok(reference) => reference,
                Err(error) => {
                    gaps.push(Gap::new("a branch or tag", error_chain(&error)));
                    continue;
                }
            };
            // A symbolic one names another of these.
            let Some(id) = reference.try_id() else { continue };
            let name = reference.name().to_string();
            if name == STASH {
                match stash_entries(&reference) {
                    Ok(entries) => references.extend(entries),
                    Err(error) => gaps.push(Gap::new("older stashes", error)),
                }
            }
            references.insert(name, id.detach());
        }
        Ok((references, gaps))
    }
}

/// All stashes but the newest are kept only in the log of `stash`.
fn stash_entries(stash: &gix::Reference<'_>) -> std::io::Result<References> {
    let mut log = stash.log_iter();
    let lines = log.all()?.into_iter().flatten().flatten();
    let named =
        lines.enumerate().map(|(number, line)| (format!("{STASH}/{number}"), line.new_oid()));
    Ok(named.collect())
}

fn parse_commit(git: &gix::Repository, revision: &str) -> Option<ObjectId> {
    let object = git.rev_parse_single(revision).ok()?.object().ok()?;
    Some(object.peel_to_commit().ok()?.id)
}
