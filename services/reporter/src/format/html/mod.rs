//! `findings.html` and `sweep.html`: pages that load nothing else.
//!
//! The whole report is in the markup, so it reads without its script, which only filters and pages.
//! Templates escape every value; should that ever fail, the page's policy still runs nothing else.

mod account;
mod list;
mod scan;
pub(crate) mod sweep;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};
use smith_html::Text;

pub(super) use self::scan::render;

const PAGE_STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// A page around `body`, whose policy admits its own style and script and nothing else. Its footer
/// names the run or sweep `id`.
fn document(title: &str, id: &str, body: Markup) -> String {
    let style = [smith_html::STYLE, PAGE_STYLE].concat();
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; style-src {}; script-src {}",
        hash_source(&style),
        hash_source(SCRIPT),
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="referrer" content="no-referrer";
                title { (Text(title)) }
                style { (PreEscaped(style)) }
                script { (PreEscaped(SCRIPT)) }
            }
            body {
                (body)
                footer.aside { "Agent Smith " (env!("CARGO_PKG_VERSION")) " · " (Text(id)) }
            }
        }
    };
    page.into_string()
}

/// The policy source that admits exactly this inline `content`.
fn hash_source(content: &str) -> String {
    // Browsers hash what they parsed, and parsing drops the carriage returns of a Windows checkout.
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(content.replace('\r', ""))))
}

/// The top of a page: what `kind` of report it is, its `heading`, and those `facts` that are known.
fn masthead(kind: &str, heading: Markup, facts: &[(&str, String)]) -> Markup {
    html! {
        header {
            p.aside { "Agent Smith " (kind) }
            h1.cluster { (heading) }
            dl {
                @for (label, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
                    div { dt { (label) } dd { (Text(value)) } }
                }
            }
        }
    }
}

/// `2025-11-03 09:30 UTC`.
fn minute(moment: Timestamp) -> String {
    moment.strftime("%Y-%m-%d %H:%M UTC").to_string()
}
