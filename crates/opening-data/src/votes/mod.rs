//! Files of battles and votes, ours and other tools', as JSON or as a spreadsheet saves them.

mod layout;

use std::path::Path;

pub(crate) use self::layout::Layout;
use self::layout::{EXPECTED, RATER};
use crate::fields::{Fields, letters};
use crate::records::sheet::{self, Columns};
use crate::{Result, read_text, records};

/// Parses every record of a file, and stops at the first bad one. The content tells the format.
pub(crate) fn read<T>(
    path: &Path,
    mut parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<Vec<T>> {
    let text = read_text(path)?;
    if records::is_json(&text, &COLUMNS) {
        records::split(path, &text).map(|record| record?.parse(&mut parse)).collect()
    } else {
        sheet::read(path, &text, &COLUMNS, parse)
    }
}

const COLUMNS: Columns = Columns {
    field,
    is_header: |fields| {
        let has_both = |layout: Layout| layout.models().iter().all(|model| fields.contains(model));
        Layout::ALL.into_iter().any(has_both)
    },
    is_id: |field| field.ends_with("_id") || field == "turn" || RATER.contains(&field),
    is_prose: |field| matches!(field, "prompt" | "instruction"),
    keeps_others: false,
    expected: EXPECTED,
};

/// The field that a column's heading means. `Model A` and `model_A.name` are `model_A`.
fn field(heading: &str) -> Option<&'static str> {
    let heading = letters(heading);
    Layout::fields().find(|field| {
        let rest = heading.strip_prefix(&letters(field));
        rest == Some("") || (rest == Some("name") && field.starts_with("model"))
    })
}
