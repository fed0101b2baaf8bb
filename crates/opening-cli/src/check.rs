use std::path::PathBuf;

use anyhow::Result;
use opening_data::check::check_allowing_outside;
use opening_eval::{Printout, analysis};

use crate::inputs::allows_outside;
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    /// The questions, as CSV, JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// The folder with each model's answers, as a folder or a file
    #[arg(long, value_name = "DIR")]
    outputs: Option<PathBuf>,
    /// List every problem, not a few of each kind (JSON always does)
    #[arg(long)]
    all: bool,
    /// Exit with an error on warnings too
    #[arg(long)]
    strict: bool,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let outputs = self.outputs.as_deref();
        let findings =
            check_allowing_outside(&self.benchmark, outputs, allows_outside(), &meter())?;
        let mut options = analysis::CheckOptions::default();
        options.all = self.all;
        options.strict = self.strict;
        Ok(analysis::check(&findings, options))
    }
}
