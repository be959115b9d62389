//! Untrusted text in a page.

use std::fmt::Display;

use maud::{Markup, Render, html};
use smith_finding::printable;
use smith_finding::wording::code_spans;
use url::Url;

/// Untrusted text on one line. It is escaped, and has no character left that could reorder the page.
pub struct Text<T>(pub T);

impl<T: Display> Render for Text<T> {
    fn render_to(&self, page: &mut String) {
        printable(&self.0.to_string()).render_to(page);
    }
}

/// An untrusted sentence, with what it has between backticks set as code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in code_spans(text).into_iter().enumerate() {
            @if index % 2 == 1 { code { (Text(part)) } } @else { (Text(part)) }
        }
    }
}

/// A paragraph of [`prose`] for each line that is not blank.
pub(crate) fn paragraphs(text: &str) -> Markup {
    html! {
        @for line in text.lines().filter(|line| !line.trim().is_empty()) {
            p { (prose(line)) }
        }
    }
}

/// `text` as the target of a link, if it is an HTTP or HTTPS address. Other schemes can run code.
pub fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
