use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use opening_data::{Cell, Table};
use opening_metrics::scores::ScoreSet;
use opening_metrics::{Comparison, TieRule, Warning};
use opening_metrics::{compare_scores, compare_win_rates};
use serde::Serialize;

use super::input::{Results, Votes};
use super::json::Json;
use super::options::{IntervalArgs, one_of};
use crate::cells::{
    DIFFERENCE, coefficient, difference, note_self_battles, note_unusable, note_warnings, row,
};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Vote files and run folders, or score files; they are pooled
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// For votes, the win rate to compare
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    /// For scores, the criterion to compare [default: the overall score]
    #[arg(long, value_name = "NAME")]
    criterion: Option<String>,
    #[command(flatten)]
    intervals: IntervalArgs,
}

#[derive(Serialize)]
struct Figures<'a> {
    measure: &'a str,
    comparisons: &'a [Comparison],
    unusable_scores: usize,
    warnings: &'a [Warning],
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let bootstrap = &self.intervals.bootstrap()?;
        let (mut votes, mut scores, mut unusable_scores) = (Vec::new(), Vec::new(), 0);
        for path in &self.files {
            match Results::read(path)? {
                Results::Votes(more) => votes.push(more),
                Results::Scores { scores: more, unusable } => {
                    scores.extend(more);
                    unusable_scores += unusable;
                }
            }
        }
        let (votes, criterion) = (Votes::join(votes), self.criterion.as_deref());
        let (measure, comparisons, cell): (_, _, fn(Option<f64>) -> Cell) = if scores.is_empty() {
            ensure!(criterion.is_none(), "--criterion is for scores, and these are votes");
            (self.rule.name(), compare_win_rates(&votes.verdicts, self.rule, bootstrap), Cell::rate)
        } else if votes.verdicts.is_empty() {
            let found = compare_scores(ScoreSet::of(&scores, criterion)?.answers, bootstrap);
            (criterion.unwrap_or("overall"), found, coefficient)
        } else {
            bail!("votes and scores cannot be pooled; compare each alone");
        };
        ensure!(!comparisons.is_empty(), "there are no two models to compare");

        let title = format!("Paired tests of {measure}, with Holm's correction");
        let mut table =
            Table::new(title, [&["first", "second", "instances"][..], &DIFFERENCE].concat());
        for pair in &comparisons {
            let names = [pair.first.as_str(), &pair.second];
            table.push(row![names, [pair.instances], difference(pair.difference, cell)]);
        }
        let fewest = comparisons.iter().map(|pair| pair.instances).filter(|&n| n > 0).min();
        let warnings = &Vec::from_iter(fewest.and_then(Warning::few_instances));
        let figures = Figures { measure, comparisons: &comparisons, unusable_scores, warnings };
        let mut output = Json { figures, undecided: votes.undecided, bootstrap }.output([table])?;
        note_unusable(&mut output, unusable_scores);
        let apart = comparisons.iter().filter(|pair| pair.instances == 0).count();
        output.note_count(apart, "Pairs not tested, as they share no instance");
        let alone = votes.verdicts.iter().filter(|vote| vote.battle.is_self_battle());
        note_self_battles(&mut output, alone.count());
        note_warnings(&mut output, warnings);
        Ok(output)
    }
}
