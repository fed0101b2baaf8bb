use std::path::Path;

use crate::{Instance, Result, StepRecord, layouts, records, write_json};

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
    /// Reads a file that holds one answer as a JSON record, whatever its extension.
    ///
    /// # Errors
    ///
    /// Fails where the file holds anything else.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let record = records::read_answer(path.as_ref(), layouts::answer)?.value;
        Ok(Self { instance: record.id, steps: record.steps.unwrap_or_default() })
    }

    /// Writes `steps` as an answer to `instance`, in the shape of the instance itself.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written, and leaves any earlier one as it was.
    pub fn write(path: impl AsRef<Path>, instance: &Instance, steps: &[StepRecord]) -> Result<()> {
        write_json(path, &Instance { gold: steps.to_vec(), ..instance.clone() })
    }
}
