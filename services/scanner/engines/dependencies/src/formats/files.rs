//! The files that a manifest can refer to.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use smith_finding::RepoPath;
use smith_source::Tree;

use super::{Document, FormatError, PomStore};
use crate::manifest::folders_upward;

type Parsed = Arc<dyn Any + Send + Sync>;

/// A tree, with what has been parsed of the files that its manifests inherit from.
pub(crate) struct Files<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) poms: &'a PomStore,
    inherited: Mutex<HashMap<(TypeId, RepoPath), Parsed>>,
    overviews: Mutex<Vec<Parsed>>,
    shared: Mutex<Vec<Parsed>>,
}

impl<'a> Files<'a> {
    pub(crate) fn new(tree: &'a Tree, poms: &'a PomStore) -> Self {
        Self {
            tree,
            poms,
            inherited: Mutex::default(),
            overviews: Mutex::default(),
            shared: Mutex::default(),
        }
    }

    /// What `parse` makes of the file at `path`. A monorepo's parent file grows with the number of
    /// its modules, so parsing it for each of them would be quadratic. Threads that ask at the same
    /// time may each parse it, and get the same.
    pub(crate) fn inherit<T: Any + Send + Sync>(
        &self,
        path: &RepoPath,
        parse: fn(&Document<'_>) -> Result<T, FormatError>,
    ) -> Result<Arc<T>, FormatError> {
        let key = (TypeId::of::<T>(), path.clone());
        if let Some(parsed) =
            lock(&self.inherited).get(&key).and_then(|value| value.clone().downcast().ok())
        {
            return Ok(parsed);
        }
        let parsed = Document::open(self, path).and_then(|file| parse(&file));
        let parsed = Arc::new(parsed.map_err(|error| error.inherited_from(path))?);
        lock(&self.inherited).insert(key, parsed.clone());
        Ok(parsed)
    }

    /// What `gather` makes of the whole tree, worked out once.
    pub(crate) fn overview<T: Any + Send + Sync>(&self, gather: fn(&Self) -> T) -> Arc<T> {
        let mut overviews = lock(&self.overviews);
        let known = overviews.iter().find_map(|value| value.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let overview = Arc::new(gather(self));
            overviews.push(overview.clone());
            overview
        })
    }

    /// The one `T` that all readers of the tree share.
    pub(crate) fn shared<T: Any + Send + Sync + Default>(&self) -> Arc<T> {
        // It has a lock of its own, since an overview may need it while that is being gathered.
        let mut shared = lock(&self.shared);
        let known = shared.iter().find_map(|value| value.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let value = Arc::new(T::default());
            shared.push(value.clone());
            value
        })
    }

    /// The files whose paths start with `prefix`.
    pub(crate) fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &RepoPath> {
        let files = self.tree.files();
        let paths = files[files.partition_point(|file| file.path.as_str() < prefix)..].iter();
        paths.map(|file| &file.path).take_while(move |path| path.as_str().starts_with(prefix))
    }

    /// Each file called `name` from the folder of `from` up to the root.
    pub(crate) fn upward(&self, from: &RepoPath, name: &str) -> impl Iterator<Item = RepoPath> {
        let paths = folders_upward(from.folder()).map(move |folder| format!("./{folder}/{name}"));
        paths.filter_map(|path| RepoPath::new(&path).ok()).filter(|path| self.tree.contains(path))
    }

    /// The file at `relative` from the file `from`, if the tree has it.
    pub(crate) fn beside(&self, from: &RepoPath, relative: &str) -> Option<RepoPath> {
        from.sibling(&relative.replace('\\', "/")).ok().filter(|path| self.tree.contains(path))
    }
}

/// These locks guard caches, which a panic in another thread cannot leave half updated.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether `tree` has a file called `name` in the folder of `path`.
pub(super) fn has_sibling(tree: &Tree, path: &RepoPath, name: &str) -> bool {
    path.sibling(name).is_ok_and(|sibling| tree.contains(&sibling))
}
