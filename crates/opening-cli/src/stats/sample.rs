use std::path::PathBuf;

use anyhow::Result;
use opening_data::Roster;
use opening_eval::files::refuse_overwrite;
use opening_eval::{Printout, analysis};
use opening_run::results::LoadedVerdicts;

use super::options::FromArg;
use crate::inputs::read_benchmark;
use crate::pairing::PairingArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The questions, as CSV, JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// The models; with --roster, the ones to take from it
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', required_unless_present_any = ["roster", "adaptive"])]
    models: Vec<String>,
    /// A roster file, which gives the models and their ids
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Where the battles go
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Choose the battles where the ranking by these verdicts is least sure [models: theirs]
    #[arg(long, value_name = "VERDICTS", num_args = 1.., requires = "count", conflicts_with_all = ["per_instance", "all_pairs", "new_model", "limit"])]
    adaptive: Vec<PathBuf>,
    /// How many battles --adaptive chooses
    #[arg(long, value_name = "N", requires = "adaptive")]
    count: Option<usize>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    pairing: PairingArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let benchmark = read_benchmark(&self.benchmark)?;
        let inputs = self.adaptive.iter().chain(&self.roster).map(PathBuf::as_path);
        refuse_overwrite(&self.out, inputs.chain([benchmark.path()]))?;
        let mut options = analysis::SampleOptions::default();
        options.so_far = LoadedVerdicts::pool(&self.adaptive, self.from.decider)?;
        options.roster = self.roster.map(Roster::read).transpose()?;
        options.models = self.models;
        options.pairing = self.pairing.pairing();
        options.seed = self.pairing.seed;
        options.limit = self.pairing.limit;
        options.adaptive_count = self.count;
        Ok(analysis::sample(&benchmark, &options, &self.out)?)
    }
}
