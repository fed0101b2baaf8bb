//! Fits the built-in judge, and measures it on what the fit never saw. See `docs/builtin.md`.

#![allow(unreachable_pub, clippy::print_stdout)]

mod data;
mod exam;
mod fit;
mod policy;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The folder that holds exam/ and rated-images/
    #[arg(long, global = true, default_value = "../shared")]
    shared: PathBuf,
}

#[derive(Subcommand)]
enum Command {
    /// Fit the detectors and the head on the development half, and write them into the library
    Fit,
    /// Give a judge the exam on one half of the questions
    Exam(exam::Args),
    /// Search combinations of cheap tricks for the answer that scores highest
    Policy(policy::Args),
}

fn main() -> Result<()> {
    let Cli { command, shared } = Cli::parse();
    match command {
        Command::Fit => fit::run(&shared),
        Command::Exam(args) => args.run(&shared),
        Command::Policy(args) => args.run(&shared),
    }
}
