//! The HTML components that the report files and the console share.
//!
//! A component is a function that returns [`maud::Markup`], and [`STYLE`] gives it its look. None
//! writes a `style` attribute, a script or an event handler, so a page can have a strict content
//! policy. A [`Tone`] chooses a component's colour.
//!
//! Whatever a repository, a rule file or a model wrote goes into a page as [`Text`], and an address
//! from any of them becomes a link only through [`web_address`].

mod chart;
mod finding;
mod label;
mod text;

pub use chart::{Series, chart};
pub use finding::{SourceLink, finding_body, finding_heading};
pub use label::{Tone, badge, notice, severity_label, severity_tiles, tile};
pub use text::{Text, prose, web_address};

/// The style sheet. Its comments name the classes that a page can use for its own markup.
pub const STYLE: &str = include_str!("style.css");
