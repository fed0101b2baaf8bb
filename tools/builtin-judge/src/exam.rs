//! The exam whose results are in the manual.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opening::Exam;
use opening::judge::JudgeSpec;

use crate::data::{self, Half};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "builtin:2")]
    judge: JudgeSpec,
    #[arg(long, value_enum, default_value = "held-out")]
    half: Half,
    /// So many books, and so many pairs of each set
    #[arg(long)]
    limit: Option<NonZeroUsize>,
    /// Forms of each kind for each book
    #[arg(long, default_value = "1")]
    forms: NonZeroUsize,
    /// Leave the books out
    #[arg(long)]
    only_votes: bool,
    /// The folder that lets it resume
    #[arg(long, default_value = "target/builtin-exam")]
    run: PathBuf,
}

impl Args {
    pub fn run(self, shared: &Path) -> Result<()> {
        let books = data::as_benchmark(&data::books(shared, self.half)?)?;
        let mut exam = Exam::new().judge_named(self.judge).limit(self.limit).forms(self.forms);
        if !self.only_votes {
            exam = exam.benchmark(&books);
        }
        for name in data::RATED_SETS {
            exam = exam.rated(data::rated_set(shared, name, self.half)?);
        }
        if self.half == Half::HeldOut {
            exam = exam.rated(data::rated_images(shared)?);
        }
        let done = exam.resume_in(self.run).run()?;
        println!("{done}");
        let sets = &done.complete()?.sets;
        let mean = sets.iter().filter_map(|set| set.agreement).sum::<f64>() / sets.len() as f64;
        println!("Mean agreement over {} sets: {:.2}%", sets.len(), 100.0 * mean);
        Ok(())
    }
}
