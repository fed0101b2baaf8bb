use std::path::PathBuf;

use anyhow::Result;
use opening_eval::Printout;

use super::results::ResultArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Every shard's run folder, or its --out file where the folder lies beside that
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let into = self.results.run_folder(self.shards.iter().map(PathBuf::as_path))?;
        Ok(opening_eval::work::merge(&self.shards, &self.results.out, &into)?)
    }
}
