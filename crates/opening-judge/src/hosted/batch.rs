use std::path::Path;

use opening_data::internal::read_records;
use opening_openai::BatchResults;

use crate::JudgeError;

/// Reads the output and error files of batches, for [`Ledger::offline`](super::Ledger::offline).
///
/// # Errors
///
/// Fails where a file cannot be read, or a record is not the result of a batch.
pub fn read_batch_results(files: &[impl AsRef<Path>]) -> Result<BatchResults, JudgeError> {
    let mut results = BatchResults::default();
    for file in files {
        read_records(file.as_ref(), |record| results.add(record).map_err(|error| error.cause))?;
    }
    Ok(results)
}
