//! How often a 95% interval holds the truth.

use anyhow::Result;
use opening_data::{Battle, Cell, Side, Table, Verdict, Winner};
use opening_metrics::{Bootstrap, Interval, RatingOptions, TieRule, agreement};
use opening_metrics::{corrected_win_rates, leaderboard, ratings};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::world::{World, logistic, number};

/// The instances that people vote on, and those that the judge decides.
const VOTED: usize = 200;
const JUDGED: usize = 800;
/// How often the judge ignores the answers and picks the weaker model.
const BIAS: f64 = 0.25;
/// The share of the instances that the strongest model does not answer, in the trial with forfeits.
const UNANSWERED: f64 = 0.3;

#[derive(Clone, Copy)]
pub(crate) struct Design {
    pub(crate) models: usize,
    pub(crate) per_instance: usize,
    pub(crate) trials: u64,
    pub(crate) rounds: usize,
}

pub(crate) struct Coverage {
    figure: String,
    /// False for a figure that is shown for contrast, or whose interval errs on the safe side.
    pub(crate) promised: bool,
    /// For each model, the share of trials in which the interval held the truth.
    pub(crate) shares: Vec<f64>,
}

impl Coverage {
    fn mean(&self) -> f64 {
        self.shares.iter().sum::<f64>() / self.shares.len() as f64
    }
}

/// People's verdicts and the judge's.
fn votes(world: &World, per_instance: usize, rng: &mut ChaCha8Rng) -> [Vec<Verdict>; 2] {
    let pairs: Vec<[usize; 2]> =
        (0..world.models.len()).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
    let (mut people, mut judge) = (Vec::new(), Vec::new());
    for instance in 0..JUDGED {
        let luck = world.luck(rng);
        for mut pair in Vec::from_iter(pairs.sample(rng, per_instance).copied()) {
            pair.shuffle(rng);
            let [a, b] = pair;
            let winner = world.winner(pair, logistic(luck[b] - luck[a]));
            let weaker = if world.ratings[a] < world.ratings[b] { Winner::A } else { Winner::B };
            let battle = Battle::new(instance.to_string(), a.to_string(), b.to_string());
            people.extend((instance < VOTED).then(|| Verdict::new(battle.clone(), winner)));
            judge.push(Verdict::new(battle, if rng.random_bool(BIAS) { weaker } else { winner }));
        }
    }
    [people, judge]
}

/// The same battles, where model 0 forfeits some instances and nobody votes on those battles.
fn with_forfeits(people: &[Verdict], judge: &[Verdict], rng: &mut ChaCha8Rng) -> [Vec<Verdict>; 2] {
    let unanswered = Vec::from_iter((0..JUDGED).map(|_| rng.random_bool(UNANSWERED)));
    let loser = |Verdict { battle, .. }: &Verdict| {
        let absent = |&side: &Side| number(&battle.model(side).name) == 0;
        Side::BOTH.into_iter().find(absent).filter(|_| unanswered[number(&battle.instance)])
    };
    let outcome = |verdict: &Verdict| match loser(verdict) {
        Some(side) => Verdict::forfeit(verdict.battle.clone(), side, "no answer"),
        None => verdict.clone(),
    };
    let people = people.iter().filter(|vote| loser(vote).is_none()).cloned();
    [people.collect(), judge.iter().map(outcome).collect()]
}

pub(crate) fn measure(design: Design) -> Result<Vec<Coverage>> {
    let spread = |model| 1_180.0 - 360.0 * model as f64 / (design.models - 1) as f64;
    let world = World::new((0..design.models).map(spread).collect());
    let upsets: Vec<f64> = (0..design.models)
        .flat_map(|weaker| (0..weaker).map(move |stronger| [weaker, stronger]))
        .map(|pair| world.chances(pair).0)
        .collect();
    let true_agreement = 1.0 - BIAS + BIAS * upsets.iter().sum::<f64>() / upsets.len() as f64;

    let mut found: Vec<Coverage> = Vec::new();
    let mut count = |figure: &str, promised, at: usize, held: bool| {
        let known = found.iter().position(|known| known.figure == figure).unwrap_or_else(|| {
            found.push(Coverage { figure: figure.into(), promised, shares: Vec::new() });
            found.len() - 1
        });
        let shares = &mut found[known].shares;
        shares.resize(shares.len().max(at + 1), 0.0);
        shares[at] += f64::from(held) / design.trials as f64;
    };
    let holds = |interval: Option<Interval>, truth| interval.is_some_and(|i| i.contains(truth));
    for trial in 0..design.trials {
        let mut rng = ChaCha8Rng::seed_from_u64(trial);
        let [people, judge] = votes(&world, design.per_instance, &mut rng);
        let bootstrap = &Bootstrap::new(rng.random()).with_rounds(design.rounds);

        let rated = ratings(&people, &RatingOptions::default(), bootstrap)?;
        for model in leaderboard(&people, bootstrap).with_ratings(&rated).models {
            let at = number(&model.name);
            for rule in TieRule::ALL {
                let held = holds(model.win_rate_interval.get(rule), world.win_rate(at, rule));
                count(&format!("win rate, {}", rule.name()), true, at, held);
            }
            let rating = model.rating.and_then(|rating| rating.interval);
            count("rating", true, at, holds(rating, world.ratings[at]));
            let ranks = model.rank_range.is_some_and(|r| (r.best..=r.worst).contains(&(at + 1)));
            count("rank range", false, at, ranks);
        }
        let agreed = agreement(&people, &judge, &[], bootstrap)?.all.force_divided;
        count("agreement", true, 0, holds(agreed.interval, true_agreement));
        for model in corrected_win_rates(&people, &judge, bootstrap)?.models {
            let at = number(&model.name);
            for rule in TieRule::ALL {
                let held = holds(model.win_rate_interval.get(rule), world.win_rate(at, rule));
                count(&format!("corrected, {}", rule.name()), true, at, held);
            }
        }
        let [fewer_votes, outcomes] = with_forfeits(&people, &judge, &mut rng);
        for model in corrected_win_rates(&fewer_votes, &outcomes, bootstrap)?.models {
            let at = number(&model.name);
            for rule in TieRule::ALL {
                let truth = world.win_rate_with_forfeits(at, rule, UNANSWERED);
                let held = holds(model.win_rate_interval.get(rule), truth);
                count(&format!("corrected with forfeits, {}", rule.name()), true, at, held);
            }
        }
        for model in leaderboard(&judge, bootstrap).models {
            let at = number(&model.name);
            let truth = world.win_rate(at, TieRule::ForceDivided);
            count("judge alone", false, at, holds(model.win_rate_interval.force_divided, truth));
        }
    }
    Ok(found)
}

pub(crate) fn table(design: Design, found: &[Coverage]) -> Table {
    let Design { models, per_instance, trials, .. } = design;
    let title = format!(
        "Coverage in {trials} trials: {models} models, {per_instance} battles an instance, \
         {VOTED} instances voted on and {JUDGED} judged"
    );
    let mut table = Table::new(title, ["figure", "mean", "lowest model", "highest model"]);
    for coverage in found {
        let shares = || coverage.shares.iter().copied();
        let cells = [coverage.mean(), shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)];
        table.push([coverage.figure.as_str().into()].into_iter().chain(cells.map(Cell::Rate)));
    }
    table
}

#[test]
fn intervals_cover_the_truth_and_the_biased_judge_alone_does_not() {
    // Few trials, so the bounds are wider than the benchmark's 93% to 97%.
    let found = measure(Design { models: 5, per_instance: 2, trials: 80, rounds: 100 }).unwrap();
    for coverage in &found {
        let allowed = match coverage.figure.as_str() {
            "judge alone" => 0.0..0.5,
            "rank range" => 0.95..1.01,
            "agreement" => 0.88..0.999,
            _ => 0.91..0.98,
        };
        assert!(allowed.contains(&coverage.mean()), "{}: {}", coverage.figure, coverage.mean());
    }
    assert_eq!(found.len(), 16);
}
