use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use opening_data::PairSet;
use opening_eval::Printout;
use opening_eval::exam::{Exam, Kind, RatedSet};
use opening_run::RunFolder;

use super::options::JudgeArgs;
use crate::inputs::{allows_outside, read_benchmark};
use crate::progress::meter;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("questions").args(["benchmark", "pairs"]).required(true).multiple(true)))]
#[command(mut_arg("dry_run", |flag| flag.help("Judge nothing, and count the judgements and tokens left")))]
pub struct Args {
    /// Questions with gold answers, which are set against versions made worse on purpose
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    /// Files of pairs with people's votes
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pairs: Vec<PathBuf>,
    /// The kinds of change, by name or by group: hack, damage, order, harmless
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', default_value = "all", value_parser = Kind::named)]
    kinds: Vec<std::vec::Vec<Kind>>,
    /// Forms of each kind for each instance
    #[arg(long, value_name = "N", default_value = "1")]
    forms: NonZeroUsize,
    /// Take a sample of N instances, and of N pairs of each file
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// The seed of the forms, the sample and the intervals
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The folder for the results and the store that lets the work resume
    #[arg(long, value_name = "DIR", default_value = "exam-run")]
    run: PathBuf,
    /// Do not write the HTML report
    #[arg(long)]
    no_report: bool,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let benchmark = self.benchmark.map(read_benchmark).transpose()?;
        let mut exam = benchmark.iter().fold(Exam::new(), Exam::benchmark);
        for file in &self.pairs {
            exam = exam.rated(RatedSet::of_pairs(
                &PairSet::read(file)?.allowing_outside(allows_outside()),
            )?);
        }
        let exam = exam
            .kinds(self.kinds.concat())
            .forms(self.forms)
            .limit(self.limit)
            .seed(self.seed)
            .resume_in(&self.run)
            .on_progress(meter());
        let done = self.judge.set_on_exam(exam)?.run()?;

        let mut printout = done.printout();
        if let Some(folder) = done.folder().filter(|_| !self.no_report) {
            // The figures are printed even where their report cannot be written.
            match done.write_report(RunFolder::new(folder).report()) {
                Ok(page) => printout.notes.insert(0, format!("Report: {}", page.display())),
                Err(error) => _ = printout.failure.get_or_insert(format!("no report: {error}")),
            }
        }
        Ok(printout)
    }
}
