//! The `opening` command: arguments in, one library call, output out.
//!
//! ```sh
//! opening demo
//! opening rank demo/run --by task
//! ```

#![allow(unreachable_pub)]

#[macro_use]
mod terminal;

mod check;
mod help;
mod inputs;
mod interrupt;
mod judging;
mod local;
mod logging;
mod output;
mod pages;
mod pairing;
mod progress;
mod setup;
mod stats;
mod training;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use opening_display::{Printout, one_line};

use crate::output::OutputArgs;

const SUCCEEDED: u8 = 0;
const FAILED: u8 = 1;
/// The exit status of `compare --fail-on-regression`. clap gives 2 for a wrong command line.
const REGRESSED: u8 = 3;

/// Evaluates models that answer with interleaved text and images.
#[derive(Parser)]
#[command(name = "opening", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: OutputArgs,
    /// Follow image paths and links that lead out of their folder
    #[arg(long, global = true)]
    allow_outside: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Setup(setup::Command),
    /// Report every problem in a benchmark and its answers
    Check(check::Args),
    #[command(flatten)]
    Judging(Box<judging::Command>),
    #[command(flatten)]
    Stats(Box<stats::Command>),
    #[command(flatten)]
    Pages(Box<pages::Command>),
    #[command(flatten)]
    Training(Box<training::Command>),
}

impl Command {
    fn run(self) -> anyhow::Result<Printout> {
        match self {
            Self::Setup(command) => command.run(),
            Self::Check(args) => args.run(),
            Self::Judging(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Pages(command) => command.run(),
            Self::Training(command) => command.run(),
        }
    }
}

/// Runs a command line, whose first word is the program's name, and returns its exit status.
///
/// It acts as the process's main function: it prints, handles signals, and may end the process.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = help::with_jobs_and_examples(Cli::command()).get_matches_from(arguments);
    let Cli { command, output, allow_outside } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    inputs::ALLOW_OUTSIDE.get_or_init(|| allow_outside);
    interrupt::explain();
    match logging::start().and_then(|()| command.run()).and_then(|printout| output.print(printout))
    {
        Ok(None) => SUCCEEDED,
        Ok(Some(regression)) => {
            say!("regression: {}", one_line(&regression));
            REGRESSED
        }
        Err(error) => {
            say!("error: {}", one_line(&format!("{error:#}")));
            FAILED
        }
    }
}
