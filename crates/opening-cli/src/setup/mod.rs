//! The commands for a new installation.

mod demo;
mod doctor;

use anyhow::Result;
use clap::CommandFactory;
use opening_eval::Printout;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a small benchmark with four models' answers, and evaluate it
    Demo(demo::Args),
    /// Say which runtime, devices and models are on this machine
    Doctor,
    /// Print a shell's script for completing commands and flags
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        match self {
            Self::Demo(args) => args.run(),
            Self::Doctor => doctor::run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "opening", &mut script);
                // A script is for the shell, in whatever format results are printed.
                crate::output::write_stdout(&String::from_utf8(script)?)?;
                std::process::exit(0)
            }
        }
    }
}
