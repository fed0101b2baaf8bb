use std::path::PathBuf;

use anyhow::Result;
use opening_data::Table;
use opening_run::results::Unit;
use opening_run::{RunFolder, merge};

use super::keeping::note_saved;
use super::results::ResultArgs;
use super::summary::note_versions;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Every shard's run folder, or its --out file where the folder lies beside that
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let into = self.results.run_folder(self.shards.iter().map(PathBuf::as_path))?;
        let folder = |path: &PathBuf| {
            if path.is_dir() { RunFolder::new(path) } else { RunFolder::beside(path) }
        };
        let (shards, out) = (Vec::from_iter(self.shards.iter().map(folder)), &self.results.out);
        let merged = merge(&shards, out, &into)?;

        let unfinished: usize = merged.unfinished.values().sum();
        let title = format!("Merged results of {}", merged.judge.name);
        let mut table = Table::new(title, ["shards", "records", "unfinished"]);
        table.push([merged.shards, merged.records, unfinished].map(Into::into));
        let mut output = Output::new(&merged, [table])?;
        note_versions(&merged.usage, &mut output);
        if !merged.unchecked.is_empty() {
            output.notes.push(format!(
                "Shards of format version 1 do not record their answers, so it cannot be checked \
                 that these saw the same: {}",
                merged.unchecked.join(", ")
            ));
        }
        if let Some(counts) = &merged.counts {
            output.tables.extend(counts.table());
        }
        let scored = merged.counts.as_ref().is_some_and(|counts| counts.unit == Unit::Answers);
        note_saved(&merged.saved, &into, if scored { "scores" } else { "rank" }, &mut output);
        output.notes.push(format!("Results: {}", out.display()));
        output.failure = (unfinished > 0).then(|| {
            let shards = Vec::from_iter(merged.unfinished.into_keys()).join(", ");
            format!("{unfinished} items have no result; run these shards again and merge: {shards}")
        });
        Ok(output)
    }
}
