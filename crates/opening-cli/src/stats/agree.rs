use std::path::PathBuf;

use anyhow::Result;
use opening_data::{Cell, Table};
use opening_metrics::{AgreementRule, agreement};
use opening_run::results::LoadedVerdicts;

use super::json::Json;
use super::options::{FromArg, IntervalArgs};
use crate::cells::{bounded, note_unmatched, note_warnings, row};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The verdicts taken as right, usually people's
    reference: PathBuf,
    /// The verdicts under test
    candidate: PathBuf,
    /// Models that the judge did not see in training
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    unseen: Vec<String>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let bootstrap = &self.intervals.bootstrap()?;
        let [reference, candidate] =
            LoadedVerdicts::read_two([&self.reference, &self.candidate], self.from.decider)?;
        let unseen: Vec<&str> = self.unseen.iter().map(String::as_str).collect();
        let found = agreement(&reference.verdicts, &candidate.verdicts, &unseen, bootstrap)?;

        let title = format!("Agreement of {} with {}", candidate.source, reference.source);
        let mut table =
            Table::new(title, ["models", "rule", "agreement", "low", "high", "battles"]);
        let groups = [("all", found.all), ("seen", found.seen), ("unseen", found.unseen)];
        for &(name, group) in &groups[..if unseen.is_empty() { 1 } else { 3 }] {
            for rule in AgreementRule::ALL {
                let rate = group.get(rule);
                let cells = bounded(rate.rate, rate.interval, Cell::rate);
                table.push(row![[name, rule.name()], cells, [rate.battles]]);
            }
        }
        for rule in AgreementRule::ALL.into_iter().filter(|_| !unseen.is_empty()) {
            let mean = found.harmonic_mean.get(rule);
            let cells = bounded(mean, found.harmonic_mean_interval.get(rule), Cell::rate);
            table.push(row![["harmonic mean", rule.name()], cells, [Cell::Empty]]);
        }

        let omissions = [&reference.omissions, &candidate.omissions];
        let mut output = Json::new(&found, omissions, bootstrap).output([table])?;
        note_unmatched(&mut output, &found.left_out, ["the reference", "the candidate"]);
        note_warnings(&mut output, &found.warnings);
        output.failure =
            (found.all.force_divided.battles == 0).then(|| "the files share no battle".into());
        Ok(output)
    }
}
