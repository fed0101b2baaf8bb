use std::path::PathBuf;

use anyhow::Result;
use opening_data::Roster;
use opening_eval::Printout;
use opening_metrics::Bootstrap;
use opening_web::Report;

use crate::inputs::{open_outputs, read_benchmark};
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    /// Verdict files or runs, one judge each, people's first. NAME=FILE names a judge
    #[arg(value_name = "VERDICTS", required_unless_present = "scores")]
    sources: Vec<PathBuf>,
    /// The report's folder: new, empty or an earlier report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The benchmark, for the names of topics and the inputs of battles
    #[arg(long, value_name = "FILE")]
    benchmark: Option<PathBuf>,
    /// The folder with each model's answers, as a folder or a file, for the answers of battles
    #[arg(long, value_name = "DIR", requires = "benchmark")]
    outputs: Option<PathBuf>,
    /// A file of rubric scores, or a CSV table of published ones; may be given more than once
    #[arg(long, value_name = "FILE")]
    scores: Vec<PathBuf>,
    /// Models in the order of their training, for their curve and the change at each step
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    checkpoints: Vec<String>,
    /// A roster that gives the models' families
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Leave the battles' images out
    #[arg(long)]
    no_images: bool,
    /// The seed of the intervals [default: the run's, or 0]
    #[arg(long)]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let benchmark = self.benchmark.map(read_benchmark).transpose()?;
        let outputs = self.outputs.map(open_outputs).transpose()?;
        let roster = self.roster.map(Roster::read).transpose()?;
        let mut report = Report::default();
        report.benchmark = benchmark.as_ref();
        report.outputs = outputs.as_ref();
        report.roster = roster.as_ref();
        report.no_images = self.no_images;
        report.checkpoints = self.checkpoints;
        report.bootstrap = self.seed.map(Bootstrap::new);
        for path in &self.sources {
            match path.to_str().and_then(|text| text.split_once('=')).filter(|_| !path.exists()) {
                Some((name, file)) => report.add_verdicts(file, Some(name))?,
                None => report.add(path)?,
            }
        }
        self.scores.iter().try_for_each(|file| report.add_scores(file))?;

        let page = report.write(&self.out, &meter())?;
        let mut printout = Printout::new(&serde_json::json!({ "report": page }), []);
        printout.notes.push(format!("Report: {}", page.display()));
        Ok(printout)
    }
}
