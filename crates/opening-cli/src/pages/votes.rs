use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_data::{Table, write_json};
use opening_run::votes::read_votes;

use crate::output::Output;
use crate::overwrite::refuse_overwrite;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// Write the votes here, one verdict each, with the rater as its judge
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let votes = read_votes(&self.run)?;
        if let Some(out) = &self.out {
            refuse_overwrite(out, [&self.run])?;
            ensure!(
                !votes.verdicts.is_empty() || !out.exists(),
                "{}: has no current vote, so {} is left as it is",
                self.run.display(),
                out.display()
            );
            write_json(out, &votes.verdicts)?;
        }
        let mut raters: BTreeMap<&str, usize> = BTreeMap::new();
        for rater in votes.verdicts.iter().filter_map(|vote| vote.judge.as_deref()) {
            *raters.entry(rater).or_default() += 1;
        }
        let mut table = Table::new(format!("Votes: {}", votes.verdicts.len()), ["rater", "votes"]);
        raters.iter().for_each(|(&rater, &count)| table.push([rater.into(), count.into()]));
        let json = serde_json::json!({
            "votes": votes.verdicts.len(), "skipped": votes.undecided, "stale": votes.stale,
            "raters": raters,
        });
        let mut output = Output::new(&json, [table])?;
        output.note_count(votes.undecided, "Skipped");
        output.note_count(votes.stale, "Left out, as the answers have changed since");
        Ok(output)
    }
}
