//! Joins shards, and says what came of it.

use std::path::Path;

use opening_display::{Printout, Table};
use opening_run::RunFolder;
use opening_run::results::Unit;

use super::notes::{note_saved, note_versions};
use crate::Result;

/// Joins shards into the run `into` and the file `out`, as `opening merge` does. A shard is given
/// by its run's folder, or by the file of results that the folder lies beside.
///
/// # Errors
///
/// Fails where the shards are not all the parts of one run.
pub fn merge(shards: &[impl AsRef<Path>], out: &Path, into: &RunFolder) -> Result<Printout> {
    let folder =
        |path: &Path| if path.is_dir() { RunFolder::new(path) } else { RunFolder::beside(path) };
    let shards = Vec::from_iter(shards.iter().map(|path| folder(path.as_ref())));
    let merged = opening_run::merge(&shards, out, into)?;

    let unfinished: usize = merged.unfinished.values().sum();
    let title = format!("Merged results of {}", merged.judge.name);
    let mut table = Table::new(title, ["shards", "records", "unfinished"]);
    table.push([merged.shards, merged.records, unfinished].map(Into::into));
    let mut printout = Printout::new(&merged, [table]);
    note_versions(&merged.usage, &mut printout);
    if !merged.unchecked.is_empty() {
        printout.notes.push(format!(
            "Shards of format version 1 do not record their answers, so it cannot be checked \
                 that these saw the same: {}",
            merged.unchecked.join(", ")
        ));
    }
    if let Some(counts) = &merged.counts {
        printout.tables.extend(counts.table());
    }
    let scored = merged.counts.as_ref().is_some_and(|counts| counts.unit == Unit::Answers);
    note_saved(&merged.saved, into, if scored { "scores" } else { "rank" }, &mut printout);
    printout.notes.push(format!("Results: {}", out.display()));
    printout.failure = (unfinished > 0).then(|| {
        let shards = Vec::from_iter(merged.unfinished.into_keys()).join(", ");
        format!("{unfinished} items have no result; run these shards again and merge: {shards}")
    });
    Ok(printout)
}
