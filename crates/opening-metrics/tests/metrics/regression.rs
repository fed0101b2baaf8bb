//! A candidate against its baseline, in worlds where the truth is known.

use opening_data::{Battle, CriterionScore, Score, Verdict, Winner};
use opening_metrics::{Bootstrap, Finding, Grouping, Regression, RegressionOptions};
use opening_metrics::{TieRule, leaderboard};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WORLDS: u64 = 1000;

fn ids(tasks: u32, per_task: u32) -> impl Iterator<Item = (u32, String)> {
    (1..=tasks)
        .flat_map(move |task| (1..=per_task).map(move |n| (task, format!("01{task:02}{n:03}"))))
}

/// Every pair of `old`, `new` and `other` on each instance. `new` lags by `lag` in the first task.
fn battles(tasks: u32, per_task: u32, lag: f64, seed: u64) -> Vec<Verdict> {
    let (mut rng, mut verdicts) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
    for (task, id) in ids(tasks, per_task) {
        let quality =
            [0.0, if task == 1 { -lag } else { 0.0 }, 0.2].map(|mean| mean + rng.random::<f64>());
        for (a, b) in [(0, 1), (2, 0), (1, 2)] {
            let winner = match quality[a] - quality[b] {
                0.15.. => Winner::A,
                0.05.. => Winner::TieA,
                -0.05.. => Winner::Tie,
                -0.15.. => Winner::TieB,
                _ => Winner::B,
            };
            let names = ["old", "new", "other"];
            verdicts.push(Verdict::new(Battle::new(&id, names[a], names[b]), winner));
        }
    }
    verdicts
}

/// Scores that are mostly high, and now and then 0.
fn scores(tasks: u32, per_task: u32, seed: u64) -> Vec<Score> {
    let (mut rng, mut scores) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
    for (_, id) in ids(tasks, per_task) {
        for model in ["old", "new"] {
            let given = if rng.random_bool(0.1) { 0.0 } else { rng.random_range(6.0..10.0) };
            scores.push(Score::new(
                &id,
                model,
                [("Wit".into(), CriterionScore::new(given, ""))].into(),
            ));
        }
    }
    scores
}

fn by_task() -> RegressionOptions<'static> {
    let mut options = RegressionOptions::new("old", "new");
    options.by = Some(Grouping::Task);
    options
}

fn of_battles(verdicts: &[Verdict]) -> Regression {
    Regression::of_verdicts(verdicts, &by_task(), &Bootstrap::OFF).unwrap()
}

fn share(worlds: u64, holds: impl Fn(u64) -> bool) -> f64 {
    (0..worlds).filter(|&seed| holds(seed)).count() as f64 / worlds as f64
}

#[test]
fn equal_models_regress_at_most_one_time_in_twenty() {
    for (tasks, per_task) in [(8, 40), (40, 8)] {
        let by_battles =
            share(WORLDS, |seed| of_battles(&battles(tasks, per_task, 0.0, seed)).is_shown());
        let by_scores = share(WORLDS, |seed| {
            Regression::of_scores(&scores(tasks, per_task, seed), &by_task(), &Bootstrap::OFF)
                .unwrap()
                .is_shown()
        });
        println!("{tasks} tasks of {per_task}: {by_battles} by battles, {by_scores} by scores");
        assert!(by_battles <= 0.05 && by_scores <= 0.05);
    }
}

#[test]
fn one_task_that_is_worse_is_found_and_comes_first() {
    let is_found = |seed| {
        let worst = of_battles(&battles(8, 40, 0.4, seed)).groups.remove(0);
        worst.id == "1.1" && worst.change.finding == Finding::Worse
    };
    assert!(share(100, is_found) >= 0.95);
}

#[test]
fn the_battles_that_are_asked_for_settle_a_real_difference_four_times_in_five() {
    // A world in which the difference looks as large as it is, and is still unsettled.
    let truth = of_battles(&battles(1, 900, 0.08, 0)).overall;
    let lead = |change: &opening_metrics::Change| change.candidate - change.baseline;
    let small = (1..).map(|seed| of_battles(&battles(1, 40, 0.08, seed)).overall);
    let small =
        small.into_iter().find(|change| (lead(change) - lead(&truth)).abs() < 0.005).unwrap();
    assert_eq!((small.finding, small.battles), (Finding::Unsettled, Some(120)));
    let instances = 40 + small.more_battles.unwrap() as u32 / 3;
    let settled = share(200, |seed| {
        of_battles(&battles(1, instances, 0.08, seed)).overall.finding == Finding::Worse
    });
    assert!((0.65..0.95).contains(&settled), "{settled} with {instances} instances");
}

#[test]
fn among_all_pairs_the_difference_is_the_leaderboards() {
    let verdicts = battles(2, 20, 0.3, 0);
    let board = leaderboard(&verdicts, &Bootstrap::OFF);
    let rate = |name| {
        board.models.iter().find(|m| m.name == name).unwrap().win_rate.get(TieRule::ForceDivided)
    };
    let overall = of_battles(&verdicts).overall;
    assert_eq!([Some(overall.baseline), Some(overall.candidate)], ["old", "new"].map(rate));
}

#[test]
fn a_stronger_opponent_is_no_regression() {
    let mut verdicts = Vec::new();
    for (_, id) in ids(1, 30) {
        for (a, b, winner) in
            [("old", "weak", Winner::A), ("new", "strong", Winner::B), ("old", "new", Winner::Tie)]
        {
            verdicts.push(Verdict::new(Battle::new(&id, a, b), winner));
        }
    }
    let found = of_battles(&verdicts);
    assert_eq!((found.is_shown(), found.unpaired, found.overall.more_battles), (false, 60, None));
    verdicts.retain(|verdict| !verdict.winner.is_tie());
    let unpaired = Regression::of_verdicts(&verdicts, &by_task(), &Bootstrap::OFF).unwrap_err();
    assert!(unpaired.to_string().contains("have no instance on which they met"));
}
