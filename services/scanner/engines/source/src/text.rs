//! Telling text from binary files, and decoding it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use smith_finding::RepoPath;

use crate::{Language, LanguageKind};

/// How much of a file decides whether it is binary. Git looks at as much.
pub(crate) const HEAD_BYTES: usize = 8000;

/// Text may have a stray zero byte, but no more than one in this many.
const BYTES_PER_STRAY_ZERO: usize = 20;

/// Whether the file at `path` is text by its name, whatever bytes it has: a compiler, an
/// interpreter or another tool reads it.
pub fn is_source(path: &RepoPath) -> bool {
    Language::by_name(path).is_some_and(|language| language.kind() != LanguageKind::Prose)
}

/// The text of the scanned file at `path`, or `None` if it is binary.
///
/// Code still runs with a zero byte in a comment, and starts a line after a lone carriage return.
/// Neither may hide it from the scan.
pub fn decode_file<'b>(path: &RepoPath, bytes: &'b [u8]) -> Option<Cow<'b, str>> {
    if is_binary(bytes) && !is_source(path) {
        return None;
    }
    let text = to_text(bytes);
    if !has_lone_carriage_return(&text) {
        return Some(text);
    }
    // In a log, a carriage return only redraws its line.
    let may_be_log = !is_source(path) && !text.starts_with("#!") && text.contains('\n');
    if may_be_log {
        return Some(text);
    }
    let lines = text.split('\n').map(|line| line.trim_end_matches('\r').replace('\r', "\n"));
    Some(lines.collect::<Vec<_>>().join("\n").into())
}

/// `bytes` as text, or `None` if they are binary.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    (!is_binary(bytes)).then(|| to_text(bytes))
}

/// Decodes UTF-8, or UTF-16 if a byte order mark says so. An invalid byte becomes U+FFFD.
///
/// Zero bytes are dropped, so that none can split a token. That also lets the ASCII of UTF-16 with
/// no mark come through, as that of a legacy encoding does.
fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = UTF_8.decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_none() {
        return text;
    }
    text.replace('\0', "").into()
}

/// Whether a file that starts with `bytes` is binary.
///
/// Git takes any zero byte near the start to mean so. That would hide the three kinds of text that
/// have one: UTF-16, a script with a payload, and ordinary text with a stray zero.
pub fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let zeros = memchr::memchr_iter(0, head).count();
    if zeros == 0 || head.starts_with(b"#!") || Encoding::for_bom(head).is_some() {
        return false;
    }
    if zeros * BYTES_PER_STRAY_ZERO < head.len() {
        return head.iter().any(|byte| matches!(byte, 1..=8 | 14..=26 | 28..=31));
    }
    // In UTF-16, most characters of source code have one zero byte, and none has two.
    let (pairs, _) = head.as_chunks::<2>();
    zeros * 4 <= pairs.len() * 3 || pairs.contains(&[0, 0])
}

/// Whether a carriage return stands anywhere but before a line's end.
fn has_lone_carriage_return(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\r', bytes).any(|at| !matches!(bytes.get(at + 1), Some(b'\r' | b'\n')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_decides_the_encoding_and_is_dropped() {
        let text = "\u{feff}key = é\r\nnext";
        for bytes in [text.as_bytes(), &utf16_le(text), &utf16_be(text)] {
            assert_eq!(decode(bytes).unwrap(), "key = é\r\nnext");
        }
    }

    #[test]
    fn utf16_with_no_mark_keeps_its_ascii_and_its_lines() {
        let text = "# Ключ, don’t share\r\nkey = 0123456789abcdef\r\n";
        for bytes in [utf16_le(text), utf16_be(text)] {
            let decoded = decoded("notes.txt", &bytes).unwrap();
            assert_eq!(decoded.lines().nth(1), Some("key = 0123456789abcdef"));
        }
    }

    #[test]
    fn a_zero_byte_far_into_a_file_splits_no_word() {
        let text = format!("{}to\0ken", "padding\n".repeat(HEAD_BYTES));
        assert!(decode(text.as_bytes()).unwrap().ends_with("\ntoken"));
    }

    fn utf16_le(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    fn utf16_be(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    }

    #[test]
    fn a_legacy_encoding_keeps_its_ascii_and_its_columns() {
        assert_eq!(decode(b"caf\xe9 = key\n").unwrap(), "caf\u{fffd} = key\n");
    }

    fn decoded(path: &str, bytes: &[u8]) -> Option<String> {
        decode_file(&RepoPath::new(path).unwrap(), bytes).map(Cow::into_owned)
    }

    #[test]
    fn a_zero_byte_makes_only_other_files_binary() {
        assert_eq!(decoded("a.JS", b"//\0\0\nrun()").unwrap(), "//\nrun()");
        assert_eq!(decoded(".env", b"A=1\nB\0=\x002\0").unwrap(), "A=1\nB=2");
        assert_eq!(decoded("a.bin", b"//\0\0\nrun()"), None);
        assert_eq!(decoded("Dockerfile", b"#\0\0\nENV A=1").unwrap(), "#\nENV A=1");
        assert_eq!(decoded("run", b"#!/bin/sh\0\0\nA=1").unwrap(), "#!/bin/sh\nA=1");
        assert!(decoded("credentials", b"[default]\0\nregion = eu-west-1\n").is_some());
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line_but_not_in_a_log() {
        assert_eq!(decoded("a.py", b"# note\rrun()\r\n").unwrap(), "# note\nrun()\n");
        assert_eq!(decoded("pins.txt", b"a==1\rb==2").unwrap(), "a==1\nb==2");
        assert_eq!(decoded("a.log", b"1%\r2%\n").unwrap(), "1%\r2%\n");
    }

    #[test]
    fn an_image_is_not_text() {
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), None);
    }
}
