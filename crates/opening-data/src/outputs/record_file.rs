//! A model's file, in which each record is one answer.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::source::{Fault, Held, Source};
use crate::fields::Fields;
use crate::layouts::{self, plain};
use crate::paths::Folder;
use crate::records::{self, Record};
use crate::{Error, Result, instance_key, limits, read_text};

/// A record's answer or fault, with its id where one could be read.
type Parsed = (Option<String>, Held);

impl Source {
    /// Reads every record. A bad one fails only the answer that it holds.
    pub(super) fn of_file(model: &str, path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let (mut rows, mut faults) = (Vec::new(), 0);
        for record in records::split(path, &text).of_answers() {
            let row =
                record.map_or_else(|error| unreadable(None, error), |record| parse(&record))?;
            faults += usize::from(matches!(row.1, Held::Unreadable(_)));
            if faults > limits::BAD_RECORDS {
                return Err(Error::file(
                    path,
                    format!("has over {} unusable records", limits::BAD_RECORDS),
                ));
            }
            rows.push(row);
        }

        let has_ids = rows.iter().any(|(id, _)| id.is_some());
        let goes_by_order = !has_ids && faults < rows.len();
        let rows_without_ids = goes_by_order.then_some(rows.len());
        let (mut answers, mut unplaced) = (BTreeMap::<String, Vec<Held>>::new(), Vec::new());
        for ((id, held), number) in rows.into_iter().zip(1..) {
            match (id.or(goes_by_order.then(|| number.to_string())), held) {
                // A null is how a failed generation is saved, and a later record may be its retry.
                (Some(_), Held::Record(saved)) if saved.value.steps.is_none() => {}
                (Some(id), held) => answers.entry(instance_key(&id).into()).or_default().push(held),
                (None, Held::Unreadable(fault)) => unplaced.push(fault),
                (None, _) => {
                    return Err(Error::file(
                        path,
                        format!("record {number} has no `id`, and others have"),
                    ));
                }
            }
        }
        let source = Self::new(model, path.into(), Folder::around(path), answers);
        Ok(Self { unplaced: Arc::new(unplaced), rows_without_ids, ..source })
    }
}

fn parse(record: &Record<'_>) -> Result<Parsed> {
    match record.parse(layouts::answer) {
        Ok(saved) => Ok((saved.value.id.clone(), Held::Record(saved))),
        Err(error) => unreadable(id_in(&record.leading_fields()), error),
    }
}

fn id_in(fields: &Value) -> Option<String> {
    plain::id(Fields::of(fields, "").ok()?).ok()?
}

fn unreadable(id: Option<String>, error: Error) -> Result<Parsed> {
    match error {
        Error::Record { record, line, cause, .. } => {
            Ok((id, Held::Unreadable(Fault { record, line, cause })))
        }
        other => Err(other),
    }
}
