//! Why a forge or tracker could not be used.

use reqwest::StatusCode;
use smith_finding::printable;

/// The most pages that are read of one list.
pub(crate) const MAX_PAGES: usize = 1000;

/// Why a forge or tracker could not be used.
#[derive(Debug, thiserror::Error)]
pub enum ForgeError {
    /// The address is not that of a repository, project or site of its kind.
    #[error("`{}` is not the address of {expected}", printable(address))]
    Address {
        /// The address.
        address: String,
        /// What it should have named.
        expected: &'static str,
    },
    /// The token would travel unencrypted.
    #[error("{variable} is not sent to {origin} over plain HTTP; use https")]
    ClearText {
        /// The variable that holds the token.
        variable: &'static str,
        /// Where it would have gone.
        origin: String,
    },
    /// The service could not be reached.
    #[error("cannot reach {address}: {reason}")]
    Unreachable {
        /// What was called.
        address: String,
        /// What went wrong.
        reason: String,
    },
    /// The service refused.
    #[error("{address} answered {status}{advice}")]
    Refused {
        /// What was called.
        address: String,
        /// The answer's status.
        status: StatusCode,
        /// Whether it is a rate limit or an outage.
        is_temporary: bool,
        /// What to do about it, after a separator; or nothing.
        advice: String,
    },
    /// GitHub's GraphQL API refused, which it does with a status of 200.
    #[error("{address} answered: {}", printable(message))]
    GraphQl {
        /// What was called.
        address: String,
        /// The type of the first error, such as `FORBIDDEN`.
        kind: String,
        /// Its message.
        message: String,
    },
    /// The answer is not what the service's documentation describes.
    #[error("unexpected answer from the forge: {0}")]
    Unexpected(String),
    /// A project's glob is malformed.
    #[error(transparent)]
    Glob(#[from] globset::Error),
}

impl ForgeError {
    /// Whether the service says that the caller may not do this, or that it is not there.
    pub(crate) fn is_denial(&self) -> bool {
        match self {
            Self::Refused { status, is_temporary, .. } => {
                matches!(status.as_u16(), 403 | 404) && !is_temporary
            }
            Self::GraphQl { kind, .. } => kind == "FORBIDDEN",
            _ => false,
        }
    }

    /// Whether the service finds fault with what was sent.
    pub(crate) fn is_invalid_request(&self) -> bool {
        matches!(self, Self::Refused { status, .. } if matches!(status.as_u16(), 400 | 422))
    }

    pub(crate) fn too_many_pages() -> Self {
        Self::Unexpected(format!("a list has more than {MAX_PAGES} pages"))
    }
}
