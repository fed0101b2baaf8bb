use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_arena::draw_for_raters;
use opening_data::write_json;
use opening_eval::files::{is_same_path, refuse_overwrite};
use opening_eval::{Printout, analysis};
use opening_metrics::{AgreementRule, majority};
use opening_run::results::LoadedVerdicts;

use super::options::{FromArg, IntervalArgs, one_of};
use crate::inputs::read_benchmark;

#[derive(clap::Args)]
pub struct Args {
    /// Vote files or run folders. Of several files, one that names no raters is one rater
    #[arg(required = true, value_name = "VOTES")]
    files: Vec<PathBuf>,
    /// What a tie counts for: by default, a third class
    #[arg(long, default_value = "with_ties", value_parser = one_of(&AgreementRule::ALL, AgreementRule::name))]
    rule: AgreementRule,
    /// Write each battle's majority verdict to this file
    #[arg(long, value_name = "FILE")]
    majority: Option<PathBuf>,
    /// Draw this many of the voted battles, stratified by topic, for other raters
    #[arg(long, value_name = "N", requires = "out")]
    draw: Option<usize>,
    /// Where the drawn battles go
    #[arg(long, value_name = "FILE", requires = "draw")]
    out: Option<PathBuf>,
    /// The benchmark, for the topics where ids are not MMSSDDD
    #[arg(long, value_name = "FILE", requires = "draw")]
    benchmark: Option<PathBuf>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let bootstrap = &self.intervals.bootstrap()?;
        let votes = match &self.files[..] {
            [only] => LoadedVerdicts::read(only, self.from.decider)?,
            several => LoadedVerdicts::pool(several, self.from.decider)?,
        };
        let written = self.write_files(&votes, bootstrap.seed())?;
        let mut printout = analysis::raters(&votes, self.rule, bootstrap);
        printout.notes.extend(written);
        Ok(printout)
    }

    /// Writes the files asked for, and says so.
    fn write_files(&self, votes: &LoadedVerdicts, seed: u64) -> Result<Vec<String>> {
        for out in self.majority.iter().chain(&self.out) {
            refuse_overwrite(out, self.files.iter().chain(&self.benchmark))?;
        }
        if let (Some(out), Some(majority)) = (&self.out, &self.majority) {
            ensure!(!is_same_path(out, majority), "--out and --majority are one file");
        }
        let (verdicts, mut notes) = (majority(&votes.verdicts), Vec::new());
        if let Some((count, out)) = self.draw.zip(self.out.as_ref()) {
            let benchmark = self.benchmark.as_ref().map(read_benchmark).transpose()?;
            let tasks = benchmark.as_ref().or(votes.tasks.as_ref());
            write_json(out, &draw_for_raters(&verdicts, tasks, count, seed)?)?;
            notes.push(format!("{count} battles for other raters: {}", out.display()));
        }
        if let Some(out) = &self.majority {
            write_json(out, &verdicts)?;
            notes.push(format!("{} majority verdicts: {}", verdicts.len(), out.display()));
        }
        Ok(notes)
    }
}
