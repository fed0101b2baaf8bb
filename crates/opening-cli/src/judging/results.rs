//! The flags of the commands that write a file of results beside a run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use opening_eval::files::run_folder_for;
use opening_run::RunFolder;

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
        Ok(run_folder_for(&self.out, self.run.as_deref(), inputs)?)
    }
}
