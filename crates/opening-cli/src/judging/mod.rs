//! The commands that put a model to work.

mod eval;
mod exam;
mod generate;
mod hosted;
mod judge;

mod merge;
mod options;
mod results;
mod run;
mod score;
mod scores;

use anyhow::Result;
use opening_eval::Printout;

pub use self::options::JudgeArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Pair the models, judge every battle and print the leaderboard
    Eval(eval::Args),
    /// Judge the battles of a file
    Judge(judge::Args),
    /// Test whether a judge can be trusted: on hacks, on damage and against people's votes
    Exam(exam::Args),
    /// Score every answer on a rubric
    Score(score::Args),
    /// Summarise files of scores
    Scores(scores::Args),
    /// Have a language model and an image model answer a benchmark
    Generate(generate::Args),
    /// Join the shards of a judging or scoring run
    Merge(merge::Args),
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        match self {
            Self::Eval(args) => args.run(),
            Self::Judge(args) => args.run(),
            Self::Exam(args) => args.run(),
            Self::Score(args) => args.run(),
            Self::Scores(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Merge(args) => args.run(),
        }
    }
}
