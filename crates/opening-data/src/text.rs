//! Bytes of a file to text, in the encodings that editors and spreadsheets save.

use std::path::Path;

use crate::{Error, Result, bytes, limits};

/// Reads a UTF-8 or UTF-16 file, without its byte-order mark.
///
/// # Errors
///
/// Fails where the file cannot be read, is over the limit, or is not text in those encodings.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    read_text_within(path.as_ref(), limits::TEXT_FILE_BYTES)
}

pub(crate) fn read_text_within(path: &Path, limit: u64) -> Result<String> {
    let bytes = bytes::read_if(path, limit, may_be_text)?;
    decode(bytes).map_err(|cause| Error::file(path, cause))
}

fn may_be_text(start: &[u8]) -> Result<(), &'static str> {
    match start {
        [0x1f, 0x8b, ..] => Err("is compressed with gzip; unpack it first"),
        [b'P', b'K', 3, 4, ..] => Err("is a zip archive or a workbook, not text"),
        _ if start.windows(4).any(|four| four == [0; 4]) => Err("is a binary file, not text"),
        _ => Ok(()),
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8; save the file with the UTF-8 encoding")
        })?,
    };
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<String, _>>()
        .ok()
        .filter(|text| rest.is_empty() && !text.contains('\0'))
        .ok_or_else(|| "is neither UTF-8 nor whole UTF-16; save the file as UTF-8".into())
}
