//! The style sheet, the script and the icon. They are in the binary, and need no sign-in.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

/// The address of an asset. It changes with each release, so browsers may keep the file.
pub(crate) fn address(name: &str) -> String {
    format!("/assets/{name}?{}", env!("CARGO_PKG_VERSION"))
}

pub(crate) async fn file(Path(name): Path<String>) -> Response {
    let (media_type, content) = match name.as_str() {
        "shared.css" => ("text/css; charset=utf-8", smith_html::STYLE),
        "console.css" => ("text/css; charset=utf-8", include_str!("console.css")),
        "console.js" => ("text/javascript; charset=utf-8", include_str!("console.js")),
        "icon.svg" => ("image/svg+xml", include_str!("icon.svg")),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "max-age=3600")], content).into_response()
}
