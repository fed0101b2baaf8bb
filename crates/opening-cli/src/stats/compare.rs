use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use opening_data::{Cell, Table};
use opening_metrics::{Comparisons, TieRule};
use opening_run::results::{Loaded, LoadedScores, LoadedVerdicts};
use serde::Serialize;

use super::json::Json;
use super::options::{FromArg, IntervalArgs, one_of};
use crate::cells::{DIFFERENCE, coefficient, difference, note_self_battles, note_warnings, row};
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
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

#[derive(Serialize)]
struct Figures<'a> {
    measure: &'a str,
    #[serde(flatten)]
    found: &'a Comparisons,
    unusable_scores: usize,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let bootstrap = &self.intervals.bootstrap()?;
        let (mut votes, mut scores) = (Vec::new(), Vec::new());
        for path in &self.files {
            match Loaded::read(path, self.from.decider)? {
                Loaded::Verdicts(more) => votes.push(more),
                Loaded::Scores(more) => scores.push(more),
            }
        }
        let (votes, scores) = (LoadedVerdicts::join(votes)?, LoadedScores::join(scores)?);
        let criterion = self.criterion.as_deref();
        let (measure, found, cell): (_, _, fn(Option<f64>) -> Cell) = if scores.scores.is_empty() {
            ensure!(criterion.is_none(), "--criterion is for scores, and these are votes");
            let found = Comparisons::of_verdicts(&votes.verdicts, self.rule, bootstrap)?;
            (self.rule.name(), found, Cell::rate)
        } else if votes.verdicts.is_empty() {
            let found = Comparisons::of_scores(&scores.scores, criterion, bootstrap)?;
            (criterion.unwrap_or("overall"), found, coefficient)
        } else {
            bail!("votes and scores cannot be pooled; compare each alone");
        };
        let comparisons = &found.comparisons;
        ensure!(!comparisons.is_empty(), "there are no two models to compare");

        let title = format!("Paired tests of {measure}, with Holm's correction");
        let mut table =
            Table::new(title, [&["first", "second", "instances"][..], &DIFFERENCE].concat());
        for pair in comparisons {
            let names = [pair.first.as_str(), &pair.second];
            table.push(row![names, [pair.instances], difference(pair.difference, cell)]);
        }
        let unusable_scores = scores.omissions.unusable_scores;
        let figures = Figures { measure, found: &found, unusable_scores };
        let omissions = [&votes.omissions, &scores.omissions];
        let mut output = Json::new(figures, omissions, bootstrap).output([table])?;
        let apart = comparisons.iter().filter(|pair| pair.instances == 0).count();
        output.note_count(apart, "Pairs not tested, as no instance or opponent links them");
        let alone = votes.verdicts.iter().filter(|vote| vote.battle.is_self_battle());
        note_self_battles(&mut output, alone.count());
        note_warnings(&mut output, &found.warnings);
        Ok(output)
    }
}
