use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_data::write_json;
use opening_eval::Printout;
use opening_eval::analysis;
use opening_eval::files::refuse_overwrite;
use opening_run::votes::read_votes;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// Write the votes here, one verdict each, with the rater as its judge
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let votes = read_votes(&self.run)?;
        if let Some(out) = &self.out {
            refuse_overwrite(out, [&self.run])?;
            ensure!(
                !votes.verdicts.is_empty() || !out.exists(),
                "{}: has no current vote, so {} is left as it is",
                self.run.display(),
                out.display()
            );
            write_json(out, &votes.verdicts)?;
        }
        Ok(analysis::votes(&votes))
    }
}
