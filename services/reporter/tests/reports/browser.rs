//! Opening a page in Chromium.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

/// The window that a page is opened in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    width: u32,
    height: u32,
    is_dark: bool,
}

pub(crate) const DESKTOP: Window = Window { width: 1280, height: 800, is_dark: false };
pub(crate) const PHONE: Window = Window { width: 390, height: 844, is_dark: true };
/// So narrow that the sticky filters take two lines.
pub(crate) const TABLET: Window = Window { width: 760, height: 600, is_dark: false };

impl Window {
    /// Opens `page`, and returns what the body of an async function, `script`, returns.
    ///
    /// The page admits no script but its own, so `script` works on it from `frame.html`, whose
    /// functions it can call.
    pub(crate) fn run(self, page: &str, script: &str) -> Value {
        let folder = tempfile::tempdir().unwrap();
        let frame = include_str!("frame.html")
            .replace("/* width */", &self.width.to_string())
            .replace("/* height */", &self.height.to_string())
            .replace("/* script */", script);
        fs::write(folder.path().join("frame.html"), frame).unwrap();
        fs::write(folder.path().join("report.html"), page).unwrap();

        let scheme = if self.is_dark { 0 } else { 1 };
        let output = Command::new("chromium")
            .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-quic"])
            .args(["--no-first-run", "--disable-background-networking", "--disable-sync"])
            .args(["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"])
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .arg(format!("--blink-settings=preferredColorScheme={scheme}"))
            .args(["--allow-file-access-from-files", "--virtual-time-budget=60000", "--dump-dom"])
            .arg(folder.path().join("frame.html"))
            .output()
            .expect("chromium is installed");

        let dump = String::from_utf8(output.stdout).unwrap();
        let answer = dump.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
        let (answer, _) =
            answer.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        serde_json::from_str(answer).unwrap_or_else(|_| panic!("the script failed: {answer}"))
    }
}

/// Checks that every text of `page` has a contrast of 4.5:1 and is inside the window, on a light
/// desktop and on a dark phone.
#[track_caller]
pub(crate) fn assert_legible(page: &str) {
    for window in [DESKTOP, PHONE] {
        let expected = json!({
            "measured": true, "faint": [], "fits": true, "squeezed": 0, "dark": window.is_dark,
        });
        assert_eq!(window.run(page, "return legibility();"), expected, "{window:?}");
    }
}
