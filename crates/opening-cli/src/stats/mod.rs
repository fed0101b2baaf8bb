//! The commands that need no model: battles from a benchmark, and figures from verdicts.

mod agree;
mod audit;
mod compare;
mod correct;
mod correlate;
mod explain;
mod options;
mod rank;
mod raters;
mod sample;

use anyhow::Result;
use opening_eval::Printout;
pub use options::{FromArg, IntervalArgs, one_of};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Pair models into battles
    Sample(sample::Args),
    /// Print the leaderboard of some verdicts
    Rank(rank::Args),
    /// Test which differences between models are real, or whether one has regressed
    Compare(compare::Args),
    /// Show where and why one model loses
    Explain(explain::Args),
    /// Measure how well one set of verdicts agrees with another
    Agree(agree::Args),
    /// Measure how well raters agree among themselves
    Raters(raters::Args),
    /// Hold judges against people's votes: agreement, biases and calibration
    Audit(audit::Args),
    /// Correct a judge's win rates by a few of people's votes
    Correct(correct::Args),
    /// Correlate two leaderboards or two sets of scores
    Correlate(correlate::Args),
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        match self {
            Self::Sample(args) => args.run(),
            Self::Rank(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Agree(args) => args.run(),
            Self::Raters(args) => args.run(),
            Self::Audit(args) => args.run(),
            Self::Correct(args) => args.run(),
            Self::Correlate(args) => args.run(),
        }
    }
}
