//! The flags of the commands that write a file of results beside a run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use opening_data::write_json;
use opening_run::RunFolder;
use serde::Serialize;

use crate::output::Output;
use crate::overwrite::refuse_overwrite;

#[derive(clap::Args)]
pub struct ResultArgs {
    /// Where the verdicts or scores go
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The folder that lets the work resume [default: the --out file with the extension .run]
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,
}

impl ResultArgs {
    /// The run's folder, unless `--out` would replace its store or one of `inputs`.
    pub fn run_folder<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<RunFolder> {
        let folder = self.run.as_ref().map_or_else(|| RunFolder::beside(&self.out), RunFolder::new);
        refuse_overwrite(&self.out, inputs.into_iter().map(PathBuf::from).chain([folder.store()]))?;
        Ok(folder)
    }

    /// Writes the records, unless there are none: that must not wipe those of an earlier run.
    pub fn write(&self, what: &str, records: &[impl Serialize], output: &mut Output) -> Result<()> {
        if !records.is_empty() {
            write_json(&self.out, records)?;
            output.notes.push(format!("{what}: {}", self.out.display()));
        }
        Ok(())
    }
}
