//! Each repository's packages.

use std::collections::{BTreeMap, HashSet};

use prost::Message;
use smith_config::RepositoryKey;
use smith_finding::Identity;
use smith_proto::{PackageList, PackageUse, Repository};
use sqlx::AnyConnection;

use super::Selection;
use crate::record::labels;
use crate::store::runs::decode_all;
use crate::store::sql::{Bindings, Window, for_rows};
use crate::store::{Store, StoreError};

/// A row's name, version and digest.
type RowKey = (String, String, i64);

/// Makes `listed` the packages of `repository`. Only the rows that differ are written.
pub(super) async fn replace(
    connection: &mut AnyConnection,
    repository: &Repository,
    listed: Vec<PackageUse>,
) -> Result<(), StoreError> {
    let key = repository.key.as_str();
    let mut wanted: BTreeMap<RowKey, (bool, Vec<u8>)> = BTreeMap::new();
    for mut used in listed {
        used.repository_key = key.to_owned();
        used.repository.clone_from(&repository.name);
        let Some(package) = &used.package else { continue };
        let version = labels::package_version(package.version());
        let encoded = used.encode_to_vec();
        let digest = Identity::of(&[&encoded.escape_ascii().to_string()]).0 as i64;
        if let Some(alias) = labels::package_alias(&package.name) {
            let row = (labels::package_name(alias), version.clone(), digest);
            wanted.insert(row, (true, encoded.clone()));
        }
        wanted.insert((labels::package_name(&package.name), version, digest), (false, encoded));
    }

    let query = sqlx::query_as("SELECT name, version, digest FROM packages WHERE repository = $1");
    let stored: Vec<RowKey> = query.bind(key).fetch_all(&mut *connection).await?;
    let stored: HashSet<RowKey> = stored.into_iter().collect();

    let gone = stored.iter().filter(|row| !wanted.contains_key(row)).cloned();
    let gone = gone
        .map(|(name, version, digest)| [name.into(), key.into(), version.into(), digest.into()]);
    let delete = "DELETE FROM packages WHERE (name, repository, version, digest)
         IN (SELECT * FROM (VALUES {rows}) AS gone)";
    for_rows(connection, delete, gone.collect()).await?;

    wanted.retain(|row, _| !stored.contains(row));
    let added = wanted.into_iter().map(|((name, version, digest), (is_alias, encoded))| {
        [name.into(), key.into(), version.into(), digest.into(), is_alias.into(), encoded.into()]
    });
    let insert =
        "INSERT INTO packages (name, repository, version, digest, is_alias, package) VALUES {rows}";
    for_rows(connection, insert, added.collect()).await?;
    Ok(())
}

/// Records whether the packages of `key` are unknown, because no scan has kept them yet.
pub(super) async fn set_lacking(
    connection: &mut AnyConnection,
    key: &RepositoryKey,
    is_lacking: bool,
) -> Result<(), StoreError> {
    let update =
        "UPDATE repositories SET lacks_packages = $2 WHERE key = $1 AND lacks_packages <> $2";
    sqlx::query(update).bind(key.as_str()).bind(i64::from(is_lacking)).execute(connection).await?;
    Ok(())
}

impl Store {
    /// Every package in the record of `key`.
    pub(crate) async fn recorded_packages(
        &self,
        key: &RepositoryKey,
    ) -> Result<Vec<PackageUse>, StoreError> {
        let query = "SELECT package FROM packages WHERE repository = $1 AND is_alias = 0";
        decode_all(&sqlx::query_scalar(query).bind(key.as_str()).fetch_all(&self.pool).await?)
    }

    /// The uses of `package`, which is `NAME` or `NAME@VERSION`, or else of every package.
    pub(crate) async fn packages(
        &self,
        selection: &Selection,
        package: Option<&str>,
        window: Window,
    ) -> Result<PackageList, StoreError> {
        let mut bindings = Bindings::default();
        let mut conditions = vec![selection.condition("repository", &mut bindings)];
        if package.is_none_or(|text| text.contains('*')) {
            conditions.push("is_alias = 0".to_owned());
        }
        if let Some((name, version)) = package.map(labels::split_package) {
            conditions.push(bindings.matches("name", &labels::package_name(name)));
            if let Some(version) = version {
                conditions.push(bindings.matches("version", &labels::package_version(version)));
            }
        }
        let statement = format!(
            "SELECT package FROM packages WHERE {} ORDER BY name, repository, version, digest {}",
            conditions.join(" AND "),
            window.clause()
        );
        let (uses, has_more) = bindings.page(statement, window, &self.pool).await?;

        let mut bindings = Bindings::default();
        let selected = selection.condition("key", &mut bindings);
        let statement =
            format!("SELECT key FROM repositories WHERE lacks_packages = 1 AND {selected} LIMIT 1");
        let lacking: Vec<(String,)> = bindings.rows(statement, &self.pool).await?;
        Ok(PackageList { uses, has_more, lacks_repositories: !lacking.is_empty() })
    }
}
