//! Files of records, as editors, spreadsheets and other programs save them.

mod json;
pub(crate) mod sheet;
mod split;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::split::{Record, split};
use self::split::{starts_as_json, without_title};
use crate::fields::Fields;
use crate::{Error, Result, limits, read_text};

/// Parses every record of a file, and stops at the first bad one.
pub(crate) fn read<T>(
    path: &Path,
    mut parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<Vec<T>> {
    let text = read_text(path)?;
    split(path, &text).map(|record| record?.parse(&mut parse)).collect()
}

/// Parses a file that must hold exactly one record.
pub(crate) fn read_one<T>(
    path: &Path,
    parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<T> {
    only(path, read(path, parse)?)
}

/// [`read_one`] for a record that may hold its images.
pub(crate) fn read_answer<T>(
    path: &Path,
    mut parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<T> {
    let text = read_text(path)?;
    let records = split(path, &text).of_answers().map(|record| record?.parse(&mut parse));
    only(path, records.collect::<Result<_>>()?)
}

fn only<T>(path: &Path, records: Vec<T>) -> Result<T> {
    match <[T; 1]>::try_from(records) {
        Ok([record]) => Ok(record),
        Err(all) => Err(Error::file(path, format!("holds {} records, not one", all.len()))),
    }
}

/// Passes each record to `take`, whose error is the cause of that record's.
///
/// # Errors
///
/// Fails where the file cannot be read, a record is not JSON, or `take` fails.
pub fn read_records(path: &Path, mut take: impl FnMut(&Value) -> Result<(), String>) -> Result<()> {
    split(path, &read_text(path)?).try_for_each(|record| {
        let record = record?;
        take(&record.value()?).map_err(|cause| record.error(cause))
    })
}

/// Reads a file that a program wrote as one JSON value, of any size.
///
/// # Errors
///
/// Fails where the file cannot be read, or does not hold such a value.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(without_title(&read_text(path)?)).map_err(|e| Error::file(path, e))
}

/// Reads one object that a person wrote, with its keys in any letter case. `what` says what it
/// should be.
///
/// # Errors
///
/// Fails where the file cannot be read, or does not hold one such object.
pub fn read_settings<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    read_one(path, |fields| {
        let object = with_plain_keys(fields.iter())?;
        serde_json::from_value(object).map_err(|cause| format!("is not {what}: {cause}"))
    })
}

fn with_plain_keys<'a>(
    fields: impl Iterator<Item = (&'a str, &'a Value)>,
) -> Result<Value, String> {
    fn inside(value: &Value) -> Result<Value, String> {
        match value {
            Value::Array(items) => items.iter().map(inside).collect(),
            Value::Object(object) => with_plain_keys(object.iter().map(|(k, v)| (k.as_str(), v))),
            plain => Ok(plain.clone()),
        }
    }
    let mut object = serde_json::Map::new();
    for (key, value) in fields {
        if object.insert(key.trim().to_lowercase(), inside(value)?).is_some() {
            return Err(format!("has {key:?} twice, in different letter cases"));
        }
    }
    Ok(object.into())
}

fn too_large(limit: usize) -> String {
    format!("is over the limit of {} MiB for a record", limit >> 20)
}

/// Whether the text holds JSON records, and not a table with these columns.
pub(crate) fn is_json(text: &str, columns: &sheet::Columns) -> bool {
    let has_records = || starts_as_json(without_title(text));
    text.trim().is_empty() || starts_as_json(text) || (has_records() && !columns.has_header(text))
}

/// For readers that go on after a bad record: a file of nothing else would fill the memory.
pub(crate) fn give_up_on_many(path: &Path, bad: &[Error]) -> Result<()> {
    let most = limits::BAD_RECORDS;
    let Some(first) = bad.first().filter(|_| bad.len() > most) else { return Ok(()) };
    Err(Error::file(path, format!("has over {most} unusable records, such as {first}")))
}
