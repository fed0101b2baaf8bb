use std::collections::BTreeMap;

use foldhash::HashSet;
use opening_data::{Verdict, model_key};
use serde::Serialize;

use crate::names::Names;
use crate::uncertainty::{Series, rank_ranges};
use crate::wins::Wins;
use crate::{Bootstrap, Interval, PerTieRule, RankRange, Rating, Ratings, Tally, TieRule};
use crate::{Warning, WinRates, ballot};

/// Models ranked by their force-divided win rate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Leaderboard {
    /// The verdicts counted.
    pub battles: usize,
    /// The instances that they are on. A vote that names none is one of its own.
    pub instances: usize,
    /// Verdicts that decide a battle again. Each counts, as a second vote does.
    pub repeated_battles: usize,
    /// Verdicts left out because a model met itself.
    pub self_battles: usize,
    /// How many of the verdicts counted each named judge or rater gave.
    pub judges: BTreeMap<String, usize>,
    /// The best model first. Equal rates are in name order.
    pub models: Vec<Standing>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

impl Leaderboard {
    /// Gives each model its [`Standing::rating`], and takes over the ratings' warnings.
    #[must_use]
    pub fn with_ratings(mut self, ratings: &Ratings) -> Self {
        let by_key: BTreeMap<String, Rating> =
            ratings.models.iter().map(|model| (model_key(&model.name), model.rating)).collect();
        for standing in &mut self.models {
            standing.rating = by_key.get(&model_key(&standing.name)).copied();
        }
        let new = ratings.warnings.iter().filter(|warning| !self.warnings.contains(warning));
        self.warnings.extend(new.cloned().collect::<Vec<_>>());
        self
    }
}

/// One model's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The model, in its commonest spelling.
    pub name: String,
    /// Its battles.
    pub battles: usize,
    /// The instances that they are on.
    pub instances: usize,
    /// Its win rate under each rule.
    pub win_rate: WinRates,
    /// The interval of each win rate.
    pub win_rate_interval: PerTieRule<Option<Interval>>,
    /// The places that it could hold by its force-divided win rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank_range: Option<RankRange>,
    /// Its rating, after [`Leaderboard::with_ratings`].
    #[serde(flatten)]
    pub rating: Option<Rating>,
    /// The counts behind the rates.
    pub tally: Tally,
}

impl Standing {
    pub(crate) fn new(name: &str, model: usize, wins: &Wins, rates: &[[Series; 4]]) -> Self {
        let tally = wins.tallies[model];
        let interval = |rule| rates[model][rule as usize].rate().interval;
        Self {
            name: name.into(),
            battles: tally.battles(),
            instances: wins.instances[model],
            win_rate: tally.win_rates(),
            win_rate_interval: PerTieRule::from_fn(interval),
            rank_range: None,
            rating: None,
            tally,
        }
    }
}

/// Ranks the models of some verdicts.
pub fn leaderboard(verdicts: &[Verdict], bootstrap: &Bootstrap) -> Leaderboard {
    rank(verdicts.iter(), &Names::of(verdicts), bootstrap)
}

pub(crate) fn rank<'a>(
    verdicts: impl ExactSizeIterator<Item = &'a Verdict>,
    names: &Names<'_>,
    bootstrap: &Bootstrap,
) -> Leaderboard {
    let given = verdicts.len();
    let mut judges: BTreeMap<&str, usize> = BTreeMap::new();
    let mut distinct = HashSet::default();
    let (mut battles, mut repeated_battles) = (0, 0);
    let contests = names.contests(verdicts).inspect(|&(verdict, pair)| {
        battles += 1;
        if !verdict.battle.instance.is_empty() {
            repeated_battles += usize::from(!distinct.insert(ballot::key(&verdict.battle, pair)));
        }
        if let Some(judge) = &verdict.judge {
            *judges.entry(judge).or_default() += 1;
        }
    });
    let wins = Wins::of(contests, names.names.len());

    let (rates, order) = (wins.rates(bootstrap), wins.order(TieRule::ForceDivided));
    let ranked: Vec<&Series> =
        order.iter().map(|&model| &rates[model][TieRule::ForceDivided as usize]).collect();
    let standing = |(&model, rank_range): (&usize, _)| Standing {
        rank_range,
        ..Standing::new(names.names[model], model, &wins, &rates)
    };
    let models: Vec<Standing> =
        order.iter().zip(rank_ranges(&ranked, |_, _| true)).map(standing).collect();
    let instances = wins.sample.instances;
    let thin = Warning::thin(instances, models.iter().map(|m| (m.name.as_str(), m.instances)));
    Leaderboard {
        battles,
        instances,
        repeated_battles,
        self_battles: given - battles,
        judges: judges.into_iter().map(|(judge, count)| (judge.into(), count)).collect(),
        models,
        warnings: Vec::from_iter(thin),
    }
}
