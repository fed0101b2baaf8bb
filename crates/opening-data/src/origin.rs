use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::fields::Fields;

/// The `judge` of a verdict that was decided by forfeit.
pub(crate) const FORFEIT: &str = "forfeit";

/// What kind of source gave a verdict or a score. The source's name is the record's `judge`.
///
/// In a file it is `"origin": {"kind": "judge", "identity": "…"}`, and an unknown one is left out.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case", tag = "kind", content = "identity")]
#[non_exhaustive]
pub enum Origin {
    /// A model, with the hash of its identity. Another prompt or other weights give another hash,
    /// even under the same name.
    Judge(Digest),
    /// A person.
    Rater,
    /// Nobody: one model lost because its answer or an image was missing.
    Forfeit,
    /// The record does not say, as in other tools' files.
    #[default]
    Unknown,
}

impl Origin {
    /// Whether the record does not say where it came from.
    pub fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }

    /// Other tools may use the field's name for something else, which is then unknown.
    pub(crate) fn parse(record: Fields<'_>) -> Self {
        record.typed("origin").unwrap_or_default().unwrap_or_default()
    }
}
