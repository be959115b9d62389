//! Fetching a repository by URL.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use gix::credentials::helper::Action;
use gix::credentials::protocol::Outcome;
use gix::hash::Kind;
use gix::progress::Discard;
use gix::protocol::handshake::Ref;
use gix::remote::Direction;
use gix::url::Scheme;

use crate::names::{BRANCHES_AND_TAGS, NOTES};
use crate::repository::{open_options, without_credentials};
use crate::{Error, Repository, redirect};

/// What becomes the clone's HEAD.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Reference {
    /// The remote's default branch.
    #[default]
    DefaultBranch,
    /// A branch, or else a tag or commit.
    Branch(String),
    /// A full name such as `refs/pull/7/head`.
    Ref(String),
}

/// What an HTTP remote is told when it asks who is calling.
#[derive(Clone)]
pub struct Credentials {
    /// The account, or the fixed name that the forge expects beside a token.
    pub username: String,
    /// The token or password.
    pub token: String,
}

/// What to clone, and how.
#[derive(Clone)]
pub struct CloneOptions<'a> {
    /// What becomes HEAD.
    pub reference: Reference,
    /// Further names that must resolve, such as a baseline. Branches and tags always do.
    pub extra_refs: Vec<String>,
    /// Used in place of any in the URL, and for the URL's own host only.
    pub credentials: Option<Credentials>,
    /// Stops the transfer when set.
    pub interrupt: &'a AtomicBool,
}

/// Fetches every branch and tag of `url` into the empty folder `dest`, as a bare repository.
///
/// A `file://` URL or a path is read in place, and `dest` is left alone.
pub fn clone(url: &str, dest: &Path, options: &CloneOptions<'_>) -> Result<Repository, Error> {
    let remote = Remote::new(url, options)?;
    let mut repository = match remote.local_path()? {
        Some(path) => Repository { checkout: None, ..Repository::open(&path)? },
        None => {
            let branch = default_branch(&remote.follow(dest, Transfer::Objects)?);
            let mut repository = Repository::open(dest)?;
            if let Ok(head) = repository.resolve_id(REMOTE_HEAD) {
                (repository.names.head, repository.names.branch) = (Some(head), branch);
            }
            repository
        }
    };
    repository.origin = Some(remote.url.to_string());
    repository.names.default_tip = repository.names.head;
    if let Reference::Branch(name) | Reference::Ref(name) = &options.reference {
        repository.names.head = Some(repository.resolve_id(name)?);
        repository.names.branch =
            matches!(options.reference, Reference::Branch(_)).then(|| name.clone());
    }
    Ok(repository)
}

/// Where HEAD and every branch and tag of `url` point, learnt without fetching any object.
///
/// The lines are only for comparing with an earlier call's. A remote with no commit has none.
pub fn remote_tips(url: &str, options: &CloneOptions<'_>) -> Result<Vec<String>, Error> {
    let remote = Remote::new(url, options)?;
    if let Some(path) = remote.local_path()? {
        let repository = Repository::open(&path)?;
        let (tips, unreadable) = repository.branch_tips()?;
        let head = repository.names.head.map(|id| format!("{id} HEAD"));
        let unreadable = unreadable.iter().map(ToString::to_string);
        return Ok(tips.iter().map(ToString::to_string).chain(head).chain(unreadable).collect());
    }
    let scratch = tempfile::tempdir().map_err(Error::writing(&std::env::temp_dir()))?;
    let advertised = remote.follow(scratch.path(), Transfer::Names)?;
    let cloned = advertised.iter().map(Ref::unpack).filter(|(name, ..)| is_cloned(name));
    let mut tips: Vec<_> =
        cloned.filter_map(|(name, target, _)| Some(format!("{} {name}", target?))).collect();
    tips.sort();
    Ok(tips)
}

/// Whether a clone fetches the reference with this full `name`.
fn is_cloned(name: &[u8]) -> bool {
    name == b"HEAD"
        || name.starts_with(NOTES.as_bytes())
        || BRANCHES_AND_TAGS.iter().any(|kind| name.starts_with(kind.as_bytes()))
}

const REMOTE_HEAD: &str = "refs/remotes/origin/HEAD";

const MAX_REDIRECTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Transfer {
    Names,
    Objects,
}

#[derive(Clone)]
struct Remote<'a> {
    /// Without credentials, so that no message or configuration file can hold them.
    url: gix::Url,
    credentials: Option<Credentials>,
    options: &'a CloneOptions<'a>,
}

impl<'a> Remote<'a> {
    fn new(url: &str, options: &'a CloneOptions<'a>) -> Result<Self, Error> {
        let url = gix::url::parse(url).map_err(|_| Error::Url)?;
        // Forges accept a token as the user name, with no password.
        let embedded = url.user().map(|user| Credentials {
            username: user.to_owned(),
            token: url.password().unwrap_or_default().to_owned(),
        });
        let credentials = options.credentials.clone().or(embedded);
        Ok(Self { url: without_credentials(url), credentials, options })
    }

    fn local_path(&self) -> Result<Option<PathBuf>, Error> {
        match self.url.scheme {
            Scheme::File => {
                gix::path::from_bstring(self.url.path.clone()).map(Some).map_err(|_| Error::Url)
            }
            Scheme::Https | Scheme::Http | Scheme::Ssh => Ok(None),
            _ => Err(Error::Url),
        }
    }

    /// Whether what is sent could be read on the way.
    fn is_clear_text(&self) -> bool {
        let host = self.url.host_unbracketed().unwrap_or_default();
        let is_loopback =
            host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        self.url.scheme == Scheme::Http && !is_loopback
    }

    /// Contacts this remote, or the one on the same host that it has moved to.
    fn follow(&self, dest: &Path, transfer: Transfer) -> Result<Vec<Ref>, Error> {
        let mut remote = self.clone();
        for _ in 0..MAX_REDIRECTS {
            let failure = match remote.contact(dest, transfer, Kind::Sha1) {
                Err(failure @ Error::Clone { .. }) if remote.url.scheme != Scheme::Ssh => failure,
                outcome => return outcome,
            };
            let login = remote.credentials.as_ref().filter(|_| !remote.is_clear_text());
            let moved = redirect::new_address(&remote.url.to_string(), login)?.ok_or(failure)?;
            remote.url = Self::new(&moved, self.options)?.url;
            std::fs::remove_dir_all(dest).map_err(Error::writing(dest))?;
        }
        remote.contact(dest, transfer, Kind::Sha1)
    }

    /// Makes `dest` a bare repository for this remote, and returns the names that the remote has.
    fn contact(&self, dest: &Path, transfer: Transfer, hash: Kind) -> Result<Vec<Ref>, Error> {
        smith_http::install_tls_provider();
        let failed = |error| self.explain(error);
        let git = init_bare(dest, hash)?.to_thread_local();
        let refspecs = refspecs(self.options);
        let remote = (git.remote_at_without_url_rewrite(self.url.clone()))
            .and_then(|at| at.with_refspecs(refspecs.iter().map(String::as_str), Direction::Fetch))
            .map_err(failed)?
            .with_fetch_tags(gix::remote::fetch::Tags::All);
        let prepared = (remote.connect(Direction::Fetch).map_err(failed)?)
            .with_credentials(|action| Ok(self.provide_credentials(action)))
            .prepare_fetch(Discard, Default::default())
            .map_err(failed)?;
        // The remote's kind of object id is known only now, and nearly always the one assumed.
        let remote_hash = prepared.ref_map().object_hash;
        if hash == Kind::Sha1 && remote_hash != hash {
            std::fs::remove_dir_all(dest).map_err(Error::writing(dest))?;
            return self.contact(dest, transfer, remote_hash);
        }
        let advertised = prepared.ref_map().remote_refs.clone();
        let is_empty = advertised.iter().all(|reference| matches!(reference, Ref::Unborn { .. }));
        if transfer == Transfer::Objects && !is_empty {
            let prepared = prepared.with_write_packed_refs_only(true);
            prepared.receive(Discard, self.options.interrupt).map_err(failed)?;
        }
        Ok(advertised)
    }

    /// Stands in for git's credential helpers.
    fn provide_credentials(&self, action: Action) -> Option<Outcome> {
        if self.is_clear_text() || !matches!(action, Action::Get(_)) {
            return None;
        }
        let Credentials { username, token } = self.credentials.clone()?;
        let credentials = gix::sec::identity::Credentials::UsernamePassword {
            username,
            password: token,
            oauth_refresh_token: None,
        };
        Some(Outcome { credentials, next: gix::credentials::protocol::Context::default().into() })
    }

    fn explain(&self, error: gix::Error) -> Error {
        let url = self.url.to_string();
        if self.options.interrupt.load(Ordering::Relaxed) {
            Error::Interrupted
        } else if error.is_unauthenticated() && self.is_clear_text() && self.credentials.is_some() {
            Error::ClearText(url)
        } else if error.is_unauthenticated() || error.is_permission_denied() {
            Error::Denied(url)
        } else {
            Error::Clone { url, source: error.into() }
        }
    }
}

fn default_branch(advertised: &[Ref]) -> Option<String> {
    advertised.iter().find_map(|reference| match reference {
        Ref::Symbolic { full_ref_name, target, .. } | Ref::Unborn { full_ref_name, target } => {
            let branch = target.strip_prefix(b"refs/heads/").filter(|_| full_ref_name == "HEAD")?;
            Some(String::from_utf8_lossy(branch).into_owned())
        }
        _ => None,
    })
}

/// Creates an empty bare repository, set so that ssh never prompts and HTTP stays where it is sent.
pub(crate) fn init_bare(dest: &Path, hash: Kind) -> Result<gix::ThreadSafeRepository, Error> {
    let ssh = std::env::var("GIT_SSH_COMMAND").unwrap_or_else(|_| "ssh -o BatchMode=yes".into());
    let options = open_options(&[
        format!("core.sshCommand={ssh}"),
        "ssh.variant=ssh".into(),
        "http.followRedirects=false".into(),
    ]);
    let create = gix::create::Options { object_hash: Some(hash), ..Default::default() };
    std::fs::create_dir_all(dest).map_err(Error::writing(dest))?;
    gix::ThreadSafeRepository::init_opts(dest, gix::create::Kind::Bare, create, options)
        .map_err(Error::opening(dest))
}

fn refspecs(options: &CloneOptions<'_>) -> Vec<String> {
    let mut refspecs = vec![
        format!("+HEAD:{REMOTE_HEAD}"),
        "+refs/heads/*:refs/remotes/origin/*".to_owned(),
        format!("+{NOTES}*:{NOTES}*"),
    ];
    let head = match &options.reference {
        Reference::Ref(name) | Reference::Branch(name) => Some(name),
        Reference::DefaultBranch => None,
    };
    for name in head.into_iter().chain(&options.extra_refs) {
        let is_fetched_anyway = BRANCHES_AND_TAGS.iter().any(|kind| name.starts_with(kind));
        let is_full_name =
            name.starts_with("refs/") && gix::refs::FullName::try_from(name.as_str()).is_ok();
        if is_full_name && !is_fetched_anyway {
            refspecs.push(format!("+{name}:{name}"));
        }
    }
    refspecs
}
