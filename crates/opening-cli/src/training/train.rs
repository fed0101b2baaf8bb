use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_eval::files::refuse_overwrite;
use opening_eval::{Printout, analysis};
use opening_judge::local::{BuiltinJudge, TrainedJudge};
use opening_train::{FitOptions, TrainOptions, train};

use super::input::{CorpusArgs, PairArgs};

use crate::local::LocalArgs;
use crate::progress::meter;

const HELD_OUT: f64 = 0.2;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    pairs: PairArgs,
    /// The judge's file, NAME.safetensors, for --judge local:FILE
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Cross-validate over K folds, then fit the judge to all of them
    #[arg(long, value_name = "K", conflicts_with = "held_out")]
    folds: Option<usize>,
    /// Generators to keep out of the training, and to report apart
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    unseen: Vec<String>,
    /// Passes over the pairs
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().epochs)]
    epochs: usize,
    /// Pairs in a step
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().batch)]
    batch: usize,
    /// The size of the first steps
    #[arg(long, value_name = "RATE", default_value_t = FitOptions::default().learning_rate)]
    learning_rate: f64,
    /// The version of the built-in judge to start from
    #[arg(long, value_name = "VERSION", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=2))]
    builtin: u8,
    #[command(flatten)]
    local: LocalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let out = self.out.display();
        ensure!(
            TrainedJudge::is_file_name(&self.out),
            "{out}: the name must end in .{}",
            TrainedJudge::EXTENSION
        );
        refuse_overwrite(&self.out, None::<PathBuf>)?;
        let (corpus, split) = self.corpus.read(HELD_OUT)?;
        let (pairs, omissions) = self.pairs.read(&corpus, self.corpus.seed)?;
        let mut options = TrainOptions::new(split);
        options.folds = self.folds;
        options.unseen = self.unseen.clone();
        options.fit.epochs = self.epochs;
        options.fit.batch = self.batch;
        options.fit.learning_rate = self.learning_rate;

        let judge = match self.builtin {
            1 => BuiltinJudge::load_version_1(&self.local.options())?,
            _ => BuiltinJudge::load(&self.local.options())?,
        };
        let trained = train(&judge, &pairs, &options, &meter())?;
        trained.write(&self.out)?;
        let mut printout = analysis::trained(&trained, &options, &omissions);

        printout.notes.push(format!("Use it with --judge local:{out}"));
        Ok(printout)
    }
}
