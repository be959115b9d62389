//! Choosing and loading the catalog.

use std::path::{Path, PathBuf};

use smith_config::{Config, SkillSource};

use crate::cache::{Cache, blocking};
use crate::{Catalog, CatalogError, Download, Origin, cache_folder, folder};

/// The variable that names a folder of rules to use in place of the catalog's.
const RULES_VARIABLE: &str = "AGENTSMITH_CONFIG_DIR";

impl Catalog {
    /// The configured catalog. A `url` is fetched anew unless `offline`; a release only once.
    pub async fn load(config: &Config, offline: bool) -> Result<Self, CatalogError> {
        let may_change = matches!(config.skills.source, SkillSource::Url(_));
        Self::resolve(config, offline, may_change && !offline).await
    }

    /// As [`Self::load`], but any cached copy will do.
    pub async fn reuse(config: &Config, offline: bool) -> Result<Self, CatalogError> {
        Self::resolve(config, offline, false).await
    }

    async fn resolve(config: &Config, offline: bool, refetch: bool) -> Result<Self, CatalogError> {
        let download = Download::of(&config.skills, &config.environment)?;
        let mut catalog = match (download, &config.skills.source) {
            (Some(download), _) => {
                Self::downloaded(download, cache_folder(config), offline, refetch).await?
            }
            (None, SkillSource::Path(path)) => folder::catalog(path, Origin::Folder(path.clone()))?,
            (None, _) => Self::embedded(),
        };
        if let Some(rules) = config.environment.get(RULES_VARIABLE) {
            catalog.override_rules(Path::new(&rules))?;
        }
        Ok(catalog)
    }

    async fn downloaded(
        download: Download,
        folder: PathBuf,
        offline: bool,
        refetch: bool,
    ) -> Result<Self, CatalogError> {
        let cache = Cache { folder, download };
        if !refetch && let Some(catalog) = blocking(cache.clone(), Cache::read).await? {
            return Ok(catalog);
        }
        if offline {
            return Err(CatalogError::Offline(cache.download.name()));
        }
        let archive = cache.download.fetch().await?;
        blocking(cache, move |cache| cache.install(&archive, false)).await
    }

    fn override_rules(&mut self, root: &Path) -> Result<(), CatalogError> {
        let mut is_used = false;
        for (kind, files) in [("patterns", &mut self.patterns), ("flows", &mut self.flows)] {
            let folders = [root.join(kind), root.join("config").join(kind)];
            let mut listings =
                folders.iter().filter_map(|path| folder::rule_files(path).transpose());
            if let Some(custom) = listings.next().transpose()? {
                is_used |= !custom.is_empty();
                *files = custom;
            }
        }
        if !is_used {
            let root = root.display();
            self.warnings
                .push(format!("{RULES_VARIABLE} is set, but `{root}/patterns` has no rules"));
        }
        Ok(())
    }
}
