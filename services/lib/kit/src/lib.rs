//! What every gRPC service and client needs.
//!
//! Clients are built on a [`Channel`], and cannot tell whether it leads to a port ([`connect`]) or
//! to a task in the same process ([`in_memory`]). A message that may pass gRPC's size limit is sent
//! as [`pages`] and put together again by [`gather`].
//!
//! A [`Server`] puts services on a port, behind the layers that check tokens, shed load and continue
//! the caller's [`trace`]. A token becomes a [`Principal`], which says what its holder may do.

mod caller;
mod channel;
mod layers;
mod paging;
mod principal;
mod replicas;
mod server;
mod status;
pub mod trace;
mod web;

pub use caller::Caller;
pub use channel::{Credentials, InMemory, connect, in_memory, serve_in_memory};
pub use layers::auth::{Admission, bearer, holder_of};
pub use layers::shed::{BUSY_DELAY, busy, is_busy};
pub use paging::{PAGE_BYTES, gather, paged, pages};
pub use principal::Principal;
pub use replicas::Channel;
pub use server::{Identity, ServeError, Server};
pub use status::{OrStatus, blocking, describe, is_transient};
pub use tonic::codegen::BoxStream;
pub use web::serve_pages;
