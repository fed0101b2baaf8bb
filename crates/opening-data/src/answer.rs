use std::path::Path;

use crate::ids::id_field;
use crate::instance::turn;
use crate::{Instance, Result, StepRecord, records, write_json};

/// A model's answer as its file holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The instance that the file says it answers. Many real files do not say.
    pub instance: Option<String>,
    /// The answer's steps.
    pub steps: Vec<StepRecord>,
}

impl Answer {
    /// Reads an answer file, whatever its extension.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        records::read_one(path.as_ref(), |fields| {
            Ok(Self {
                instance: id_field(fields, "total_uid")?,
                steps: turn(fields, "output")?.ok_or("`conversations` has no `output`")?,
            })
        })
    }

    /// Writes `steps` as an answer to `instance`, in the shape of the instance itself.
    pub fn write(path: impl AsRef<Path>, instance: &Instance, steps: &[StepRecord]) -> Result<()> {
        write_json(path, &Instance { gold: steps.to_vec(), ..instance.clone() })
    }
}
