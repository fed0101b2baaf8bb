//! The commands that make training data and train a judge.

mod export;
mod input;
mod train;

use anyhow::{Result, anyhow};
use opening_eval::Printout;
use opening_train::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write training data for a judge or a generator
    #[command(subcommand)]
    Export(export::Command),
    /// Fit a judge on the built-in judge's embeddings, and measure it on held-out pairs
    Train(train::Args),
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        let printout = match self {
            Self::Export(command) => command.run(),
            Self::Train(args) => args.run(),
        };
        printout.map_err(|error| match error.downcast_ref() {
            Some(Error::TestSplit { .. }) => anyhow!("{error}; --allow-test-split overrides this"),
            _ => error,
        })
    }
}
