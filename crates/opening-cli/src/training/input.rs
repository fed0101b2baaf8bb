//! The flags that `export` and `train` share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use opening_eval::exam::Kind;
use opening_run::results::{LoadedVerdicts, Omissions};
use opening_train::{Corpus, Pairs, Split, SplitBy};

use crate::inputs::{open_outputs, read_benchmark};
use crate::stats::FromArg;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum MissingImage {
    Keep,
    Skip,
}

#[derive(clap::Args)]
pub struct CorpusArgs {
    /// The questions, as CSV, JSON or JSON Lines; one named test_data.* is the test split
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// A benchmark whose ids are the test split, which is refused as training data
    #[arg(long, value_name = "FILE")]
    test_split: Option<PathBuf>,
    /// Use data from the test split all the same
    #[arg(long)]
    allow_test_split: bool,
    /// The share to hold out [default: 0.2 for train, 0 for export]
    #[arg(long, value_name = "SHARE")]
    held_out: Option<f64>,
    /// What stays together on one side of the split: instance or task
    #[arg(long, value_name = "UNIT", default_value = "instance")]
    split_by: SplitBy,
    /// The seed of the split, the sides and the training
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl CorpusArgs {
    pub fn read(&self, default_share: f64) -> Result<(Corpus, Split)> {
        let split = Split::new(self.held_out.unwrap_or(default_share), self.split_by, self.seed)?;
        let mut corpus = Corpus::new(read_benchmark(&self.benchmark)?);
        if let Some(file) = &self.test_split {
            corpus = corpus.with_test_split(&read_benchmark(file)?);
        }
        Ok((corpus.allowing_test_split(self.allow_test_split), split))
    }
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("pairs").args(["votes", "augmented", "synthetic"]).required(true).multiple(true)))]
pub struct PairArgs {
    /// The folder with each model's answers, as a folder or a file
    #[arg(long, value_name = "DIR")]
    outputs: Option<PathBuf>,
    /// Vote files or run folders, on those answers
    #[arg(long, value_name = "VOTES", num_args = 1.., requires = "outputs")]
    votes: Vec<PathBuf>,
    /// A folder like --outputs, with the same models' answers made with the gold reference
    #[arg(long, value_name = "DIR", requires = "outputs")]
    augmented: Option<PathBuf>,
    /// Pair N gold answers of each task with versions that are made worse, as in an exam
    #[arg(long, value_name = "N")]
    synthetic: Option<NonZeroUsize>,
    /// The exam's kinds or groups for those, or all
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', value_parser = Kind::named, requires = "synthetic")]
    #[arg(default_value = "shuffled_steps,cut_off,off_topic")]
    kinds: Vec<std::vec::Vec<Kind>>,
    /// Where an image is not on disk: keep what is there, or skip the pair
    #[arg(long, value_enum, value_name = "POLICY", default_value = "keep")]
    missing_image: MissingImage,
    #[command(flatten)]
    from: FromArg,
}

impl PairArgs {
    /// The pairs, and what the files of votes leave out.
    pub fn read<'a>(&self, corpus: &'a Corpus, seed: u64) -> Result<(Pairs<'a>, Omissions)> {
        let mut pairs =
            Pairs::new(corpus).skipping_missing_images(self.missing_image == MissingImage::Skip);
        let mut omissions = Omissions::default();
        if let Some(outputs) = self.outputs.as_ref().map(open_outputs).transpose()? {
            for file in &self.votes {
                let votes = LoadedVerdicts::read(file, self.from.decider)?;
                omissions.add(votes.omissions);
                pairs.add_votes(&outputs, &votes.verdicts)?;
            }
            if let Some(folder) = &self.augmented {
                pairs.add_augmented(&outputs, &open_outputs(folder)?)?;
            }
        }
        if let Some(per_task) = self.synthetic {
            pairs.add_probes(&self.kinds.concat(), per_task.get(), seed)?;
        }
        Ok((pairs, omissions))
    }
}
