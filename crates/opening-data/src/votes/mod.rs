//! Files of battles and votes, ours and other tools', as JSON or as a spreadsheet saves them.

mod layout;
mod sheet;

use std::path::Path;

pub(crate) use self::layout::Layout;
use crate::fields::Fields;
use crate::{Result, read_text, records};

/// Parses every record of a file, and stops at the first bad one. The content tells the format.
pub(crate) fn read<T>(
    path: &Path,
    mut parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<Vec<T>> {
    let text = read_text(path)?;
    if is_json(&text) {
        records::split(path, &text).map(|record| record?.parse(&mut parse)).collect()
    } else {
        sheet::read(path, &text, parse)
    }
}

fn is_json(text: &str) -> bool {
    let has_records = || records::starts_as_json(records::without_title(text));
    text.trim().is_empty()
        || records::starts_as_json(text)
        || (has_records() && !sheet::has_header(text))
}
