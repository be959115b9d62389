//! What the master and the refuter share.
//!
//! A [`Step`] is one step's access to its model and to the scanned [`Source`]. A [`Conversation`]
//! runs the model against a [`Toolbox`] until it answers, inside its input window, and records each
//! [`Passage`] of source that the model was really shown. [`SourceTools`] are the read-only tools
//! that every toolbox starts from.

mod conversation;
mod handover;
mod metering;
mod source;
mod source_tools;
mod step;
mod text;
mod tool;

pub use conversation::{Conversation, PassResult};
pub use source::Source;
pub use source_tools::SourceTools;
pub use step::{Halt, Host, Step, agent_choice, concurrently, usage_message};
pub use text::{leading_json, project_notes, quoted, system_prompt, without_thinking};
pub use tool::{Arguments, Output, Parameter, Passage, SeenBy, ToolError, Toolbox, tool};
