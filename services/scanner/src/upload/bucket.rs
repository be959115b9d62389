//! Uploads in an object store, from which any replica can rebuild a workspace.

use std::io::Seek;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, future};
use jiff::Timestamp;
use object_store::buffered::BufWriter;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use smith_finding::error_chain;
use smith_kit::{OrStatus, blocking};
use smith_proto::source::Kind;
use smith_proto::{OpenRequest, UploadRequest};
use tokio::io::AsyncWriteExt;
use tonic::{Code, Status};
use url::Url;

use super::unpack::{Received, take_in};
use super::{is_id, no_such_upload};
use crate::host::Host;
use crate::scratch::ABANDONED_AFTER;
use crate::workspace::Workspace;

/// The variables that the providers' own tools read.
const VARIABLE_PREFIXES: [&str; 3] = ["AWS_", "AZURE_", "GOOGLE_"];
const EXTENSION: &str = "agentsmith-upload";

/// An object store that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the object store for uploads")]
pub struct BucketError(#[from] object_store::Error);

/// Where the scanners of a cluster keep uploads.
#[derive(Clone)]
pub struct Bucket {
    store: Arc<dyn ObjectStore>,
    prefix: Path,
}

impl Bucket {
    /// Opens an `s3://`, `gs://`, `az://` or `file://` address, and checks that it can be listed.
    pub async fn open(url: &Url) -> Result<Self, BucketError> {
        smith_http::install_tls_provider();
        let settings = std::env::vars_os().filter_map(|(name, value)| {
            let (name, value) = (name.into_string().ok()?, value.into_string().ok()?);
            let is_setting = VARIABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
            is_setting.then(|| (name.to_ascii_lowercase(), value))
        });
        let (store, prefix) = object_store::parse_url_opts(url, settings)?;
        let bucket = Self { store: store.into(), prefix };
        bucket.remove_abandoned().await?;
        Ok(bucket)
    }

    /// Stores the archive. Its files are dropped, since any replica may get the scan.
    pub(crate) async fn put(&self, id: &str, upload: Received) -> Result<(), Status> {
        let Received { folder, mut archive } = upload;
        blocking(move || folder.close().or_status(Code::Internal)).await?;
        archive.rewind().or_status(Code::Internal)?;
        self.remove_abandoned().await.map_err(status)?;
        let mut object = BufWriter::new(self.store.clone(), self.path(id)?);
        let mut archive = tokio::fs::File::from_std(archive);
        tokio::io::copy(&mut archive, &mut object).await.or_status(Code::Unavailable)?;
        object.shutdown().await.or_status(Code::Unavailable)
    }

    /// Unpacks on this replica the uploads that `request` names.
    pub(crate) async fn fetch_for(&self, host: &Host, request: &OpenRequest) -> Result<(), Status> {
        if let Some(Kind::Upload(source)) = request.source_kind() {
            self.fetch(host, &source.upload_id).await?;
        }
        match request.advisories_upload_id() {
            Some(id) => self.fetch(host, id).await,
            None => Ok(()),
        }
    }

    async fn fetch(&self, host: &Host, id: &str) -> Result<(), Status> {
        if super::folder(host, id).is_ok() {
            return Ok(());
        }
        let object = self.store.get(&self.path(id)?).await.map_err(status)?;
        let pieces = object.into_stream().map_ok(|data| UploadRequest { data: data.into() });
        let Received { folder, .. } = take_in(host, pieces.map_err(status)).await?;
        // Renaming fails if a scan that shares the upload has fetched it meanwhile.
        // agent-smith:ignore `self.path` has refused an id that is not letters and digits
        let moved = tokio::fs::rename(folder.path(), folder.path().with_file_name(id)).await;
        super::folder(host, id).map(drop).or_else(|_| moved.or_status(Code::Internal))
    }

    /// Removes the uploads of a finished scan.
    pub(crate) async fn discard_upload(&self, workspace: &Workspace) {
        let ids = workspace.own_uploads().filter_map(|folder| folder.file_name()?.to_str());
        let paths: Vec<_> = ids.filter_map(|id| self.path(id).ok()).collect();
        for path in paths {
            // What is left is removed with other abandoned uploads.
            let _ = self.store.delete(&path).await;
        }
    }

    /// The prefix may be shared, so only objects with our extension are touched.
    async fn remove_abandoned(&self) -> object_store::Result<()> {
        let cutoff = Timestamp::now().as_second() - ABANDONED_AFTER.as_secs() as i64;
        let abandoned = self.store.list(Some(&self.prefix)).try_filter_map(move |object| {
            let ObjectMeta { location, last_modified, .. } = object;
            let is_ours = location.extension() == Some(EXTENSION);
            future::ok((is_ours && last_modified.timestamp() < cutoff).then_some(location))
        });
        let mut removals = self.store.delete_stream(abandoned.boxed());
        while let Some(removal) = removals.next().await {
            match removal {
                // Another replica was quicker.
                Ok(_) | Err(object_store::Error::NotFound { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn path(&self, id: &str) -> Result<Path, Status> {
        if !is_id(id) {
            return Err(no_such_upload());
        }
        Ok(self.prefix.clone().join(format!("{id}.{EXTENSION}")))
    }
}

fn status(error: object_store::Error) -> Status {
    match error {
        object_store::Error::NotFound { .. } => no_such_upload(),
        other => Status::unavailable(error_chain(&other)),
    }
}
