//! Writing for a person. Styles are dropped in a pipe and under `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use smith_finding::{mask_addresses, may_hold_a_token, printable};
use smith_matching::RuleSet;

static IS_LOGGING: AtomicBool = AtomicBool::new(false);

/// `message` without the credentials that it may repeat from the command line or the configuration.
pub(crate) fn masked(message: &str) -> String {
    let message = mask_addresses(message);
    if !may_hold_a_token(&message) {
        return message;
    }
    RuleSet::builtin().mask_tokens(&message).into_owned()
}

/// Writes `text` to standard output as it is. A reader that has gone away changes no outcome.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    // The stream would make a write for each stretch of one style, so the text is buffered first.
    let choice = anstream::AutoStream::choice(&io::stdout());
    let mut styled = anstream::AutoStream::new(Vec::new(), choice);
    write!(styled, "{text}")?;
    match io::stdout().write_all(&styled.into_inner()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Writes one line of untrusted text to standard output.
pub(crate) fn say(line: impl Display) -> io::Result<()> {
    print(format_args!("{}\n", printable(&masked(&line.to_string()))))
}

/// Writes one styled line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn remark(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Whether standard error takes styles.
pub(crate) fn is_stderr_styled() -> bool {
    anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never
}

/// Sends warnings and errors to the log, whose reader may take nothing but JSON.
pub(crate) fn log_from_now_on() {
    IS_LOGGING.store(true, Ordering::Relaxed);
}

pub(crate) fn warning(message: &str) {
    let message = &masked(message);
    if IS_LOGGING.load(Ordering::Relaxed) {
        return tracing::warn!("{message}");
    }
    labelled(AnsiColor::Yellow.on_default().bold(), "warning", message);
}

pub(crate) fn warnings(messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        warning(&message.to_string());
    }
}

pub(crate) fn error(message: &str) {
    let message = &masked(message);
    if IS_LOGGING.load(Ordering::Relaxed) {
        return tracing::error!("{message}");
    }
    labelled(AnsiColor::Red.on_default().bold(), "error", message);
}

fn labelled(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    remark(format_args!("{style}{label}:{style:#} {}", lines.join("\n")));
}
