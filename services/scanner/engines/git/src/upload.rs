//! Carrying the history that a scan needs to a server.
//!
//! An upload is two files: a git pack, and a manifest of commit ids. The server builds a repository
//! of its own from them and computes every object's id itself, so an upload has no configuration,
//! alternates or index with which to mislead it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::hashtable::HashSet;
use gix::objs::{Kind, TreeRefIter};
use gix::progress::Discard;
use gix_pack::Find;
use gix_pack::data::output::{self, count::PackLocation};
use serde::{Deserialize, Serialize};
use smith_finding::{CommitId, RepoPath};

use crate::clone::init_bare;
use crate::names::{NOTES, Names, References};
use crate::objects::{CommitHeader, MAX_ALLOCATION, Objects};
use crate::range::{CommitRange, Scope};
use crate::repository::{commit_id, object_id};
use crate::{Depth, Error, Repository};

const PACK: &str = "history.pack";
const MANIFEST: &str = "history.json";
const MAX_MANIFEST_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    hash: String,
    branch: Option<String>,
    head: Option<CommitId>,
    default_tip: Option<CommitId>,
    origin: Option<String>,
    names: BTreeMap<String, CommitId>,
    branch_tips: Vec<CommitId>,
    shallow: Vec<CommitId>,
    /// By their full names. An annotated tag is given as itself.
    #[serde(default)]
    references: BTreeMap<String, CommitId>,
    /// How many commits the first tip has, if the depth leaves some out.
    #[serde(default)]
    commit_count: Option<usize>,
}

/// What goes into a pack.
#[derive(Default)]
struct PackContents {
    objects: HashSet,
    /// Trees, with everything below them.
    trees: Vec<ObjectId>,
    commit_count: Option<usize>,
}

impl Repository {
    /// Writes into the folder `dest` what [`Self::open_packed`] needs to resolve the names `tips`,
    /// find their merge bases, export any of those commits and scan its history to `depth`.
    ///
    /// `all_branches` is for the first tip. Of a subfolder, only its own files are packed.
    pub fn pack_history(
        &self,
        tips: &[&str],
        all_branches: bool,
        depth: Depth,
        dest: &Path,
    ) -> Result<(), Error> {
        let ids: Vec<_> =
            tips.iter().map(|name| self.resolve_id(name)).collect::<Result<_, _>>()?;
        let references = self.references_to_upload(all_branches)?;
        let contents = self.pack_contents(&ids, &references, all_branches, depth)?;
        let branch_tips = if all_branches { self.branch_tips()?.0 } else { Vec::new() };
        let manifest = Manifest {
            hash: self.git.objects.object_hash().to_string(),
            branch: self.names.branch.clone(),
            head: self.head(),
            default_tip: self.default_tip(),
            origin: self.origin.clone(),
            names: (tips.iter().zip(ids)).map(|(&name, id)| (name.into(), commit_id(id))).collect(),
            branch_tips: branch_tips.into_iter().map(commit_id).collect(),
            shallow: self.shallow.iter().copied().map(commit_id).collect(),
            references: references.into_iter().map(|(name, id)| (name, commit_id(id))).collect(),
            commit_count: contents.commit_count,
        };
        fs::create_dir_all(dest).map_err(Error::writing(dest))?;
        let json = serde_json::to_vec(&manifest).map_err(io::Error::from);
        json.and_then(|json| fs::write(dest.join(MANIFEST), json)).map_err(Error::writing(dest))?;
        let mut pack = BufWriter::new(File::create(dest.join(PACK)).map_err(Error::writing(dest))?);
        self.write_pack(contents.objects, &mut pack)
            .map_err(Error::reading("the objects to upload"))?;
        pack.flush().map_err(Error::writing(dest))
    }

    fn references_to_upload(&self, all_branches: bool) -> Result<References, Error> {
        let (mut references, _) = self.references()?;
        if self.subfolder.is_some() {
            return Ok(References::new());
        }
        if !all_branches {
            references.retain(|name, _| name.starts_with("refs/tags/") || name.starts_with(NOTES));
        }
        Ok(references)
    }

    /// Runs the walks that the server will run, and keeps whatever they read.
    fn pack_contents(
        &self,
        tips: &[ObjectId],
        references: &References,
        all_branches: bool,
        depth: Depth,
    ) -> Result<PackContents, Error> {
        let mut contents = PackContents::default();
        let mut starts = tips.to_vec();
        let mut merge_base = None;
        for (position, &one) in tips.iter().enumerate() {
            for &other in &tips[..position] {
                let (base, read) = self.search_merge_base(one, other)?;
                merge_base = merge_base.or(base);
                starts.extend(base.filter(|base| !starts.contains(base)));
                contents.objects.extend(read);
            }
        }
        let (objects, never) = (self.objects(), AtomicBool::new(false));
        for (position, &tip) in starts.iter().enumerate() {
            let all_branches = all_branches && position == 0;
            let merge_base = merge_base.filter(|_| position == 0);
            let range =
                self.commit_range(Scope { tip, merge_base, all_branches, depth }, &never)?;
            contents.add_commits(&objects, &range);
            if position == 0 && range.is_cut {
                contents.commit_count = Some(self.count_commits(tip));
            }
            let annotations = self.annotations(references, &range, all_branches, &never)?;
            contents.objects.extend(annotations.tags.into_iter().chain(annotations.commits));
            contents.trees.extend(annotations.trees);
        }
        // The server follows every reference, to learn whether it leads to a commit.
        for &id in references.values().filter(|_| all_branches) {
            let peeled = objects.peel(id);
            contents.objects.extend(peeled.tags.into_iter().chain([peeled.target]));
        }
        contents.add_trees(&objects);
        Ok(contents)
    }

    /// Copies packed objects as they are, deltas included wherever their base goes along.
    fn write_pack(&self, objects: HashSet, out: impl Write) -> gix::Result<()> {
        let mut store = self.git.objects.to_cache();
        store.prevent_pack_unload();
        store.refresh_never();
        let counts: Vec<_> = (objects.into_iter().filter(|id| store.contains(id)))
            .map(|id| output::Count { id, entry_pack_location: PackLocation::NotLookedUp })
            .collect();
        let total = counts.len() as u32;
        let chunks =
            output::entry::iter_from_counts(counts, store, Box::new(Discard), Default::default())?;
        let chunks = gix::parallel::InOrderIter::from(chunks);
        let (version, hash) = (gix_pack::data::Version::V2, self.git.objects.object_hash());
        output::bytes::FromEntriesIter::new(chunks, out, total, version, hash)
            .try_for_each(|written| written.map(drop))
    }

    /// Opens what [`Self::pack_history`] wrote into `folder`, trusting none of it.
    ///
    /// `subfolder` is the packed repository's [`Self::subfolder`].
    pub fn open_packed(folder: &Path, subfolder: Option<RepoPath>) -> Result<Self, Error> {
        let file = open_regular(&folder.join(MANIFEST))?.take(MAX_MANIFEST_BYTES);
        let manifest: Manifest =
            serde_json::from_reader(BufReader::new(file)).map_err(Error::opening(folder))?;
        let hash = manifest.hash.parse().map_err(Error::opening(folder))?;
        let id = |commit: &CommitId| match object_id(commit)? {
            id if id.kind() == hash => Ok(id),
            _ => Err(Error::UnknownName(commit.to_string())),
        };

        let scratch = tempfile::tempdir_in(folder).map_err(Error::writing(folder))?;
        init_bare(scratch.path(), hash)?;
        let shallow = manifest.shallow.iter().map(|commit| Ok(format!("{}\n", id(commit)?)));
        let shallow: String = shallow.collect::<Result<_, Error>>()?;
        fs::write(scratch.path().join("shallow"), shallow).map_err(Error::writing(folder))?;
        gix_pack::Bundle::write_to_directory(
            &mut BufReader::new(open_regular(&folder.join(PACK))?),
            Some(&scratch.path().join("objects/pack")),
            &mut Discard,
            &AtomicBool::new(false),
            None::<gix::odb::Handle>,
            hash,
            gix_pack::bundle::write::Options {
                alloc_limit_bytes: Some(MAX_ALLOCATION),
                ..Default::default()
            },
        )
        .map_err(Error::opening(folder))?;

        // An upload of a subfolder, or from an older client, has no names for its branches.
        let unnamed =
            if manifest.references.is_empty() { manifest.branch_tips } else { Vec::new() };
        let tips = (0..).map(|number| format!("refs/remotes/upload/{number}"));
        let listed = tips.zip(unnamed).chain(manifest.references).chain(manifest.names);
        let listed = listed.map(|(name, commit)| Ok((name, id(&commit)?)));
        let names = Names {
            branch: manifest.branch,
            head: manifest.head.as_ref().map(id).transpose()?,
            listed: listed.collect::<Result<_, Error>>()?,
            is_listed: true,
            is_reftable: false,
            default_tip: manifest.default_tip.as_ref().map(id).transpose()?,
        };
        let opened = Self::open(scratch.path())?;
        Ok(Self {
            subfolder,
            names,
            origin: manifest.origin,
            uploaded_count: manifest.commit_count,
            _scratch: Some(scratch),
            ..opened
        })
    }
}

impl PackContents {
    fn add_commits(&mut self, objects: &Objects<'_>, range: &CommitRange) {
        self.objects.extend(range.headers.keys());
        for commit in range.commits.iter().filter_map(|id| range.header(id)) {
            let parents = commit.parents.iter().filter_map(|id| range.header(id));
            for CommitHeader { root, .. } in parents.chain([commit]) {
                let tree = objects.scanned_tree(*root, |passed| _ = self.objects.insert(passed));
                self.trees.extend(tree.ok().flatten());
            }
        }
    }

    fn add_trees(&mut self, objects: &Objects<'_>) {
        let mut listed = HashSet::default();
        while let Some(tree) = self.trees.pop() {
            if !listed.insert(tree) {
                continue;
            }
            let Ok(bytes) = objects.read(tree, Kind::Tree) else { continue };
            for entry in TreeRefIter::from_bytes(&bytes, objects.hash()).map_while(Result::ok) {
                if entry.mode.is_tree() {
                    self.trees.push(entry.oid.to_owned());
                } else if entry.mode.is_blob_or_symlink() {
                    self.objects.insert(entry.oid.to_owned());
                }
            }
        }
        self.objects.extend(listed);
    }
}

fn open_regular(path: &Path) -> Result<File, Error> {
    if !path.symlink_metadata().map_err(Error::opening(path))?.is_file() {
        return Err(Error::opening(path)("it is not a regular file"));
    }
    File::open(path).map_err(Error::opening(path))
}
