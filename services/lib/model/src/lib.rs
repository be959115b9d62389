//! The model client.
//!
//! A [`Model`] answers a [`Prompt`] with a [`Reply`], whichever provider is behind it. On the way a
//! request meets the [`RequestCache`], the scan's [`Cap`], the account's rate limit and the retry
//! policy, in that order.

mod budget;
mod cache;
mod cloud;
mod error;
mod known;
mod model;
mod pace;
mod price;
mod prompt;
mod role;
mod transport;
mod window;
mod wire;

pub use budget::{Cap, Spend, Tokens, Usage};
pub use cache::RequestCache;
pub use error::ModelError;
pub use model::{Answer, Model};
pub use price::price;
pub use prompt::{BYTES_PER_TOKEN, Message, Prompt, Reply, Stop, Tool, ToolCall, ToolResult};
pub use role::Role;
pub use window::{fit_windows, input_window};
