use std::path::PathBuf;

use anyhow::Result;
use opening_data::{Cell, Table};
use opening_metrics::{TieRule, corrected_win_rates};
use opening_run::results::LoadedVerdicts;

use super::json::Json;
use super::options::{IntervalArgs, one_of};
use crate::cells::{bounded, note_unmatched, note_warnings, number, row};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// People's votes on a random part of the judged battles
    human: PathBuf,
    /// The judge's verdicts on all battles
    judge: PathBuf,
    /// The win rate in the table; JSON has all four
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let (bootstrap, rule) = (&self.intervals.bootstrap()?, self.rule);
        let (people, judges) = LoadedVerdicts::read_people_and_judges(&self.human, &[self.judge])?;
        let judge = &judges[0];
        let found = corrected_win_rates(&people.verdicts, &judge.verdicts, bootstrap)?;

        let title = format!(
            "Win rates ({}) in {} battles by {}, corrected by {} of {}",
            rule.name(),
            found.battles,
            judge.source,
            found.voted,
            people.source
        );
        let header = "model battles voted corrected low high judge_alone people_alone worth_votes";
        let mut table = Table::new(title, header.split(' '));
        for model in &found.models {
            table.push(row![
                [model.name.as_str()],
                [model.battles, model.voted],
                bounded(model.win_rate.get(rule), model.win_rate_interval.get(rule), Cell::rate),
                [model.judge.get(rule), model.people.get(rule).value].map(Cell::rate),
                [number(model.worth_votes, 0)],
            ]);
        }
        let omissions = [&people.omissions, &judge.omissions];
        let mut output = Json::new(&found, omissions, bootstrap).output([table])?;
        output.notes.push("They hold if the voted battles were drawn at random".into());
        output
            .note_count(found.forfeits, "Forfeits, which count as they are and are not corrected");
        // The battles that only the judge decides are the point here, and not left out.
        let mut left_out = found.left_out;
        left_out.only_candidate = 0;
        note_unmatched(&mut output, &left_out, [&people.source, &judge.source]);
        note_warnings(&mut output, &found.warnings);
        Ok(output)
    }
}
