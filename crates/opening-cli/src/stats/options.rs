//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use opening_data::{Benchmark, Outputs};
use opening_metrics::Bootstrap;
use opening_run::results::Decider;

use crate::inputs::{open_outputs, read_benchmark};

#[derive(clap::Args)]
#[command(next_help_heading = "Intervals")]
pub struct IntervalArgs {
    /// The seed of every random draw
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Rounds of the bootstrap over instances: 100 to 100000, or 0 for no intervals
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = rounds)]
    rounds: usize,
    /// The confidence level
    #[arg(long, value_name = "FRACTION", default_value_t = 0.95)]
    confidence: f64,
}

fn rounds(text: &str) -> Result<usize, &'static str> {
    let valid = |rounds: &usize| matches!(rounds, 0 | 100..=100_000);
    text.parse().ok().filter(valid).ok_or("give 100 to 100000, or 0 for no intervals")
}

impl IntervalArgs {
    pub fn bootstrap(&self) -> Result<Bootstrap> {
        Ok(Bootstrap::new(self.seed).with_rounds(self.rounds).with_confidence(self.confidence)?)
    }
}

#[derive(clap::Args)]
pub struct FromArg {
    /// Whose verdicts to read from a run [default: people's, or the judge's while nobody has voted]
    #[arg(long = "from", value_name = "WHO", value_parser = one_of(Decider::ALL, Decider::name))]
    pub decider: Option<Decider>,
}

#[derive(clap::Args)]
pub struct SizeArgs {
    /// The benchmark, for the names of topics and tasks, or where ids are not MMSSDDD
    /// [default: the run's]
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    /// The folder of the models' answers, for the answers' length and images
    #[arg(long, value_name = "DIR", requires = "benchmark")]
    outputs: Option<PathBuf>,
}

impl SizeArgs {
    pub fn read(&self) -> Result<(Option<Benchmark>, Option<Outputs>)> {
        let benchmark = self.benchmark.as_ref().map(read_benchmark).transpose()?;
        Ok((benchmark, self.outputs.as_ref().map(open_outputs).transpose()?))
    }
}

/// Parses one of a library's named choices.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice))).try_map(move |text| {
        choices.iter().copied().find(|&choice| name(choice) == text).ok_or("not a choice")
    })
}
