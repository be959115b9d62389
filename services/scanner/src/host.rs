//! What a scanner is set up with.

use std::path::PathBuf;
use std::sync::Arc;

use smith_config::Config;
use smith_git::Credentials;
use smith_kit::Caller;

use crate::memory::MemoryBudget;

/// What every workspace of one scanner shares.
pub struct Host {
    /// The configuration.
    pub config: Arc<Config>,
    /// Whom the scanner works for.
    pub caller: Caller,
    /// Where checkouts, uploads and caches are kept.
    pub state_dir: PathBuf,
    /// The login that the user wrote into the URL to clone. It stays out of requests, which are stored.
    pub clone_login: Option<Credentials>,
    /// Decides when there is room for a checkout or a check.
    pub memory: MemoryBudget,
}
