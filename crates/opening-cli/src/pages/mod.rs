//! The commands that make pages for people.

mod labels;
mod report;
mod reward;
mod serve;
mod votes;

use anyhow::Result;
use opening_eval::Printout;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a report that opens from disk: leaderboards, audits and a battle browser
    Report(report::Args),
    /// Serve the pages on which people vote on battles and label instances, and rewards
    Serve(serve::Args),
    /// Count each rater's votes in a run, and write them as a verdict file
    Votes(votes::Args),
    /// Turn a benchmark into a folder of labels, or that folder into a benchmark
    #[command(subcommand)]
    Labels(labels::Command),
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        match self {
            Self::Report(args) => args.run(),
            Self::Serve(args) => args.run(),
            Self::Votes(args) => args.run(),
            Self::Labels(command) => command.run(),
        }
    }
}
