//! The human votes that a judge saves, where people have voted on every battle.

use std::collections::HashMap;

use anyhow::{Context, Result};
use opening_data::{Cell, Table, Verdict, model_key};
use opening_metrics::{Bootstrap, corrected_win_rates, leaderboard};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const TRIALS: usize = 500;

/// Hides all but some votes, and measures both estimates against the win rates from all of them.
pub(crate) fn table(people: &[Verdict], judge: &[Verdict]) -> Result<Table> {
    let all = leaderboard(people, &Bootstrap::OFF).models.into_iter();
    let truth: HashMap<_, _> =
        all.map(|m| (model_key(&m.name), m.win_rate.force_divided)).collect();
    let header = ["votes", "people alone", "corrected", "people's votes for that error", "saved"];
    let title = format!("Root mean square error of a win rate, over {TRIALS} draws");
    let mut table = Table::new(title, header);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for votes in [250, 500, 1_000] {
        let mut squares = [0.0; 2];
        for _ in 0..TRIALS {
            let few: Vec<Verdict> = people.sample(&mut rng, votes).cloned().collect();
            for model in corrected_win_rates(&few, judge, &Bootstrap::OFF)?.models {
                let truth = truth.get(&model_key(&model.name)).copied().flatten();
                let estimates = [model.people.force_divided.value, model.win_rate.force_divided];
                for (sum, estimate) in squares.iter_mut().zip(estimates) {
                    let (estimate, truth) = estimate.zip(truth).context("a model has no vote")?;
                    *sum += (estimate - truth).powi(2);
                }
            }
        }
        // Drawing n of N votes without replacement leaves a variance in step with 1/n − 1/N.
        let (some, every) = (1.0 / votes as f64, 1.0 / people.len() as f64);
        let needed = 1.0 / (every + (some - every) * squares[1] / squares[0]);
        let [alone, corrected] = squares.map(|sum| (sum / (TRIALS * truth.len()) as f64).sqrt());
        table.push([
            votes.into(),
            Cell::Rate(alone),
            Cell::Rate(corrected),
            Cell::Number(needed, 0),
            Cell::Rate(1.0 - votes as f64 / needed),
        ]);
    }
    Ok(table)
}
