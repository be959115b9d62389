//! Text that is encoded in base64 or hexadecimal.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// The shortest run that is decoded. It holds 18 bytes, fewer than any vendor's token has.
const MIN_RUN_BYTES: usize = 24;
/// How many bytes are tested at once.
const STRETCH: usize = 16;
/// The longest step from one test to the next that cannot pass over a run.
const STRIDE: usize = MIN_RUN_BYTES - STRETCH + 1;
/// Tools wrap base64 at 60, 64 or 76 characters.
const WRAPPED_WIDTHS: Range<usize> = 60..81;

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Written without branches, so that the compiler tests many bytes at once.
#[inline]
pub(crate) fn is_base64(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'/') < 11) | (byte == b'+')
}

/// The long runs of base64 that start in `text[range]`, each with the lines that it wraps onto.
/// Hexadecimal is found too, since its digits are all base64.
pub(crate) fn runs(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut position = range.start;
    std::iter::from_fn(move || {
        loop {
            let inside = position + first_stretch(bytes.get(position..range.end)?)?;
            let start = inside
                - bytes[position..inside].iter().rev().take_while(|&&byte| is_base64(byte)).count();
            position = end_of_run(bytes, start);
            if position - start >= MIN_RUN_BYTES {
                // The letter of an escape, as in `\n`, is no part of what follows it.
                let is_escape = bytes[..start].ends_with(b"\\");
                let padding = bytes[position..].iter().take(2).take_while(|&&byte| byte == b'=');
                return Some(start + usize::from(is_escape)..position + padding.count());
            }
        }
    })
}

/// The first multiple of [`STRIDE`] at which [`STRETCH`] bytes in a row are base64.
fn first_stretch(bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let Some(stretch) = bytes.get(start..)?.first_chunk::<STRETCH>() {
        if is_all_base64(stretch) {
            return Some(start);
        }
        start += STRIDE;
    }
    None
}

#[inline]
fn is_all_base64(stretch: &[u8; STRETCH]) -> bool {
    stretch.iter().fold(true, |all, &byte| all & is_base64(byte))
}

/// How many bytes at the start of `bytes` are base64.
fn leading_base64(bytes: &[u8]) -> usize {
    let stretches = bytes.as_chunks().0.iter().take_while(|stretch| is_all_base64(stretch));
    let whole = stretches.count() * STRETCH;
    whole + bytes[whole..].iter().take_while(|&&byte| is_base64(byte)).count()
}

fn end_of_run(bytes: &[u8], mut start: usize) -> usize {
    let mut length = leading_base64(&bytes[start..]);
    loop {
        let end = start + length;
        let may_wrap = WRAPPED_WIDTHS.contains(&length) && length.is_multiple_of(4);
        if !may_wrap || !matches!(bytes.get(end), Some(b'\r' | b'\n')) {
            return end;
        }
        let next = end + bytes[end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        length = leading_base64(&bytes[next..]);
        let after = &bytes[next + length..];
        let fills_line = matches!(
            after,
            [] | [b'\r' | b'\n' | b'"' | b'\'', ..]
                | [b'=']
                | [b'=', b'=' | b'\r' | b'\n' | b'"', ..]
        );
        if length == 0 || !fills_line {
            return end;
        }
        start = next;
    }
}

/// The text that `encoded` holds, or `None` if it is in neither encoding or holds other bytes.
pub(crate) fn decode_text(encoded: &str) -> Option<String> {
    decode_hex(encoded).or_else(|| decode_base64(encoded))
}

fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

fn decode_hex(encoded: &str) -> Option<String> {
    let digits = encoded.strip_prefix("0x").unwrap_or(encoded);
    // Nearly every run of these digits is a digest, which its first bytes give away.
    let mut head = [0; 8];
    hex::decode_to_slice(digits.get(..16)?, &mut head).ok()?;
    if !head.is_ascii() || !is_text(&head) {
        return None;
    }
    let bytes = hex::decode(digits.split_ascii_whitespace().collect::<String>()).ok()?;
    String::from_utf8(bytes).ok().filter(|text| is_text(text.as_bytes()))
}

fn decode_base64(encoded: &str) -> Option<String> {
    // Nearly every run is a path, a name or binary data, which its first characters give away.
    if let Some(head) = encoded.as_bytes().first_chunk::<12>() {
        let mut decoded = [0; 9];
        let length = LENIENT.decode_slice(head, &mut decoded).ok()?;
        if !decoded.is_ascii() || !is_text(&decoded[..length]) {
            return None;
        }
    }
    let bytes = LENIENT.decode(encoded.split_ascii_whitespace().collect::<String>()).ok()?;
    String::from_utf8(bytes).ok().filter(|text| is_text(text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_at_every_alignment_if_it_is_long_enough() {
        for offset in 0..20 {
            for length in 14..40 {
                let text = format!("{}{} x", ".".repeat(offset), "Q".repeat(length));
                let expected = (length >= MIN_RUN_BYTES).then_some(offset..offset + length);
                assert_eq!(runs(&text, 0..text.len()).next(), expected);
            }
        }
    }
}
