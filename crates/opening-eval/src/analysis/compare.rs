use opening_display::{Cell, Printout, Table};
use opening_metrics::{Bootstrap, Comparisons, TieRule};
use opening_run::results::{Loaded, LoadedScores, LoadedVerdicts};
use serde::Serialize;

use crate::Result;
use crate::error::ensure;
use crate::show::cells::{DIFFERENCE, coefficient, difference, row};
use crate::show::notes::{note_self_battles, note_warnings, with_intervals};

#[derive(Serialize)]
struct Figures<'a> {
    measure: &'a str,
    #[serde(flatten)]
    found: &'a Comparisons,
    unusable_scores: usize,
}

/// Which differences between models are real, as `opening compare` prints it. Verdicts are
/// compared by the win rate under `rule`, and scores on `criterion` or else overall.
///
/// # Errors
///
/// Fails where `results` mixes verdicts with scores, or has no two models.
pub fn compare(
    results: Vec<Loaded>,
    rule: TieRule,
    criterion: Option<&str>,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let (votes, scores) = pooled(results, criterion)?;
    let (measure, found, cell): (_, _, fn(Option<f64>) -> Cell) = if scores.scores.is_empty() {
        let found = Comparisons::of_verdicts(&votes.verdicts, rule, bootstrap)?;
        (rule.name(), found, Cell::rate)
    } else {
        let found = Comparisons::of_scores(&scores.scores, criterion, bootstrap)?;
        (criterion.unwrap_or("overall"), found, coefficient)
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
    let mut printout = with_intervals(figures, [table], omissions, bootstrap);
    let apart = comparisons.iter().filter(|pair| pair.instances == 0).count();
    printout.note_count(apart, "Pairs not tested, as no instance or opponent links them");
    let alone = votes.verdicts.iter().filter(|vote| vote.battle.is_self_battle());
    note_self_battles(&mut printout, alone.count());
    note_warnings(&mut printout, &found.warnings);
    Ok(printout)
}

/// All the verdicts, and all the scores.
pub(super) fn joined(results: Vec<Loaded>) -> Result<(LoadedVerdicts, LoadedScores)> {
    let (mut votes, mut scores) = (Vec::new(), Vec::new());
    for loaded in results {
        match loaded {
            Loaded::Verdicts(more) => votes.push(more),
            Loaded::Scores(more) => scores.push(more),
        }
    }
    Ok((LoadedVerdicts::join(votes)?, LoadedScores::join(scores)?))
}

/// The same, where one of the two must be empty.
pub(super) fn pooled(
    results: Vec<Loaded>,
    criterion: Option<&str>,
) -> Result<(LoadedVerdicts, LoadedScores)> {
    let (votes, scores) = joined(results)?;
    if scores.scores.is_empty() {
        ensure!(criterion.is_none(), "--criterion is for scores, and these are votes");
    } else {
        ensure!(votes.verdicts.is_empty(), "votes and scores cannot be pooled; compare each alone");
    }
    Ok((votes, scores))
}
