use opening_data::Verdict;
use serde::Serialize;
use statrs::statistics::Statistics;

use crate::correlation::ranks;
use crate::names::Names;
use crate::ratings::Opponents;
use crate::wins::Wins;
use crate::{Bootstrap, Interval, TieRule, correlation};

/// The sizes tried, as shares of the instances at hand.
const SHARES: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 2.0];

/// How close a ranking from some number of battles comes to the one from all of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settling {
    /// The instances drawn.
    pub instances: usize,
    /// The battles that so many instances have, on average.
    pub battles: usize,
    /// The mean Kendall's τ-b with the full ranking; `None` where all models are equal.
    pub kendall: Option<f64>,
    /// The range in which the bootstrap's level of the rounds' τ-b fall.
    pub kendall_range: Option<Interval>,
    /// How many places a model is from its place in the full ranking, on average.
    pub places_moved: f64,
    /// The share of rounds with the same model on top.
    pub same_leader: f64,
}

/// How the ranking by force-divided win rate settles as battles are added.
///
/// Instances are drawn with replacement, so the full size shows what a rerun would change, and
/// twice that size what more battles would buy. A model with no battle in a round counts as even.
/// Groups of models that never met have no one ranking, and give nothing.
pub fn settling(verdicts: &[Verdict], bootstrap: &Bootstrap) -> Vec<Settling> {
    let names = Names::of(verdicts);
    let wins = Wins::of(names.contests(verdicts), names.names.len());
    let order = wins.order(TieRule::ForceDivided);
    if order.is_empty() || bootstrap.rounds() == 0 || Opponents::of(verdicts, &names).groups > 1 {
        return Vec::new();
    }
    let places = |totals: &[f64]| {
        let rate = |tally: crate::Tally| tally.win_rate(TieRule::ForceDivided).unwrap_or(0.5);
        let rates: Vec<f64> = Wins::tallies(totals).map(rate).collect();
        ranks(&order.iter().map(|&model| -rates[model]).collect::<Vec<_>>())
    };
    let (full, all) = (places(&wins.sample.totals()), wins.sample.instances);
    let battles = wins.tallies.iter().map(|tally| tally.battles()).sum::<usize>() / 2;
    let mut sizes = Vec::from(SHARES.map(|share| (share * all as f64).ceil() as usize));
    sizes.dedup();

    let mut rng = bootstrap.rng();
    let at_size = |instances: usize| {
        let (mut kendalls, mut moved, mut same_leader) = (Vec::new(), 0.0, 0.0);
        for _ in 0..bootstrap.rounds() {
            let drawn = places(&wins.sample.redraw(instances, &mut rng));
            let both = || full.iter().copied().zip(drawn.iter().copied());
            kendalls.extend(correlation(both()).kendall);
            moved += both().map(|(x, y)| (x - y).abs()).mean();
            same_leader += f64::from(drawn.iter().all(|&place| drawn[0] <= place));
        }
        let defined = !kendalls.is_empty();
        Settling {
            instances,
            battles: (battles as f64 * instances as f64 / all as f64).round() as usize,
            kendall: defined.then(|| kendalls.iter().mean()),
            kendall_range: defined.then(|| Interval::central(kendalls, bootstrap.confidence())),
            places_moved: moved / bootstrap.rounds() as f64,
            same_leader: same_leader / bootstrap.rounds() as f64,
        }
    };
    sizes.into_iter().map(at_size).collect()
}
