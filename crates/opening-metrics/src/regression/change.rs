//! The difference between two models on some instances.

use std::collections::BTreeMap;

use serde::Serialize;

use super::pairs::Pair;
use crate::uncertainty::SignFlips;
use crate::{Bootstrap, Difference};

/// What a test shows of a candidate, beside its baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::exhaustive_enums, reason = "a test has these three outcomes")]
pub enum Finding {
    /// It is worse.
    Worse,
    /// The data do not tell, which is not to say that the two are equal.
    Unsettled,
    /// It is better.
    Better,
}

impl Finding {
    /// Its name in JSON and in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Worse => "worse",
            Self::Unsettled => "unsettled",
            Self::Better => "better",
        }
    }
}

/// A candidate against its baseline, overall or in one group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The instances on which the two are paired.
    pub instances: usize,
    /// The verdicts behind those pairs, unless scores are compared.
    pub battles: Option<usize>,
    /// The baseline's win rate or mean score on those pairs.
    pub baseline: f64,
    /// The candidate's.
    pub candidate: f64,
    /// The candidate's lead. Its p-value is that of a permutation test.
    pub difference: Difference,
    /// What the adjusted p-value shows.
    pub finding: Finding,
    /// Where it is unsettled, about how many more instances would settle a difference of this size,
    /// four times in five. `None` also where there is no difference.
    pub more_instances: Option<usize>,
    /// The battles that so many instances have.
    pub more_battles: Option<usize>,
}

/// A [`Change`] that is still to be corrected for the other tests.
pub(super) struct Tested {
    pub(super) change: Change,
    flips: SignFlips,
}

impl Tested {
    /// `pairs` is not empty.
    pub(super) fn of(pairs: &[&Pair<'_>], bootstrap: &Bootstrap) -> Self {
        let difference = |pair: &Pair<'_>| pair.values[1] - pair.values[0];
        let mut by_cluster: BTreeMap<(&str, usize), f64> = BTreeMap::new();
        for (number, pair) in pairs.iter().enumerate() {
            let unnamed = if pair.cluster.is_empty() { number } else { 0 };
            *by_cluster.entry((pair.cluster, unnamed)).or_default() += difference(pair);
        }
        let instances = by_cluster.len();
        let flips = SignFlips::of(by_cluster.into_values());
        let battles = Some(pairs.iter().map(|pair| pair.battles).sum()).filter(|&count| count > 0);

        let differences =
            bootstrap.mean_series(pairs.iter().map(|pair| (pair.cluster, difference(pair))));
        let difference = match battles {
            // A difference between two rates moves twice as far as a rate.
            Some(_) => differences.scaled_of_battles(2.0, pairs.len(), instances).test().of_rates(),
            None => differences.test(),
        };
        let mean =
            |of: usize| pairs.iter().map(|pair| pair.values[of]).sum::<f64>() / pairs.len() as f64;
        let p = Some(flips.p());
        let change = Change {
            instances,
            battles,
            baseline: mean(0),
            candidate: mean(1),
            difference: Difference { p, p_adjusted: p, ..difference },
            finding: Finding::Unsettled,
            more_instances: None,
            more_battles: None,
        };
        Self { change, flips }
    }

    /// The finding at this level, in a family of so many tests.
    pub(super) fn concluded(self, level: f64, tests: usize) -> Change {
        let Self { mut change, flips } = self;
        if change.difference.p_adjusted.is_some_and(|p| p <= level) {
            let is_ahead = change.candidate > change.baseline;
            change.finding = if is_ahead { Finding::Better } else { Finding::Worse };
        } else if let Some(growth) = flips.growth_to_settle(level / tests as f64) {
            let more = |count: usize| roughly((growth - 1.0) * count as f64);
            change.more_instances = Some(more(change.instances));
            change.more_battles = change.battles.map(more);
        }
        change
    }
}

/// Rounded up to two significant digits, and at least 1.
fn roughly(count: f64) -> usize {
    let count = count.max(1.0);
    let unit = 10_f64.powi((count.log10() as i32 - 1).max(0));
    ((count / unit).ceil() * unit) as usize
}
