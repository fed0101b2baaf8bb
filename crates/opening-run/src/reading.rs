//! What was doubtful in reading the questions and the answers.

use std::collections::BTreeMap;

use opening_data::Resolved;
use serde::{Deserialize, Serialize};

/// Content that a judge did not see, or saw by a guess, among what a run has read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadingDoubts {
    /// What looked like content and was not read, with the number of records that have it.
    pub unread: BTreeMap<String, usize>,
    /// Images whose written path names no file, for which one of the same base name stood in.
    pub images_by_base_name: usize,
}

impl ReadingDoubts {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn note(&mut self, read: &Resolved) {
        for what in &read.unread {
            *self.unread.entry(what.clone()).or_default() += 1;
        }
        self.images_by_base_name += read.found_by_base_name.len();
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        for (what, records) in other.unread {
            *self.unread.entry(what).or_default() += records;
        }
        self.images_by_base_name += other.images_by_base_name;
    }
}
