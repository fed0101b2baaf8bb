//! The secrets in links.

use std::path::Path;

use opening_data::Hasher;
use opening_data::internal::{read_text, write_bytes};

use crate::{Error, Result};

const FEWEST_CHARS: usize = 16;

pub(super) fn random() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| Error::Server {
        action: "draw a token".into(),
        cause: std::io::Error::other(cause.to_string()),
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub(super) fn checked(token: String) -> Result<String> {
    let token = token.trim();
    let fits_a_link = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if token.len() >= FEWEST_CHARS && token.bytes().all(fits_a_link) {
        return Ok(token.into());
    }
    Err(Error::Invalid(format!("a token needs {FEWEST_CHARS} or more letters, digits, - or _")))
}

/// The token in a file, drawn on first use, so that a link outlives the server.
pub(super) fn kept_in(file: &Path) -> Result<String> {
    if !file.exists() {
        write_bytes(file, random()?.as_bytes())?;
    }
    checked(read_text(file)?).map_err(|cause| Error::file(file, cause))
}

/// Compares hashes, so that the time taken says nothing of the secret.
pub(super) fn matches(offered: &str, secret: &str) -> bool {
    let hash = |token| Hasher::new("token").part(token).finish();
    hash(offered) == hash(secret)
}
