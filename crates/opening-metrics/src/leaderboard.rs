use std::collections::BTreeMap;

use foldhash::HashSet;
use opening_data::limits::PAIRED_MODELS;
use opening_data::{Verdict, model_key};
use serde::Serialize;

use crate::names::Names;
use crate::pooling::Sources;
use crate::ratings::{PairWins, plain_ratings};
use crate::uncertainty::{Series, rank_ranges};
use crate::wins::Wins;
use crate::{Bootstrap, Dissent, Interval, PerTieRule, RankRange, Rating, Ratings, Tally};
use crate::{TieRule, Warning, WinRates, ballot};

/// What a [`Leaderboard`]'s order and rank ranges follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RankedBy {
    /// The win rate: force divided as in the paper, unless another rule was asked for.
    WinRate,
    /// The rating, because the models met uneven opponents. A warning names them.
    Rating,
}

/// Models ranked by their force-divided win rate, or by rating where their opponents were uneven.
///
/// The [crate](crate)'s documentation has an example.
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
    /// The verdicts counted that are forfeits.
    pub forfeits: usize,
    /// How often the judge contradicted itself.
    #[serde(skip_serializing_if = "Dissent::is_empty")]
    pub dissent: Dissent,
    /// What the order follows.
    pub ranked_by: RankedBy,
    /// How many of the verdicts counted each named judge or rater gave.
    pub judges: BTreeMap<String, usize>,
    /// The best model first, group by group. Equal rates are in name order.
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
        if self.ranked_by == RankedBy::Rating {
            self.rank_by_rating();
        }
        let new = ratings.warnings.iter().filter(|warning| !self.warnings.contains(warning));
        self.warnings.extend(new.cloned().collect::<Vec<_>>());
        self
    }

    /// Each model of the largest group with the figure that orders it: its win rate under `rule`,
    /// or its rating where that gives the order. Other groups are not comparable with it.
    pub fn ranking_figures(&self, rule: TieRule) -> Vec<(String, f64)> {
        let figure = |standing: &Standing| match self.ranked_by {
            RankedBy::WinRate => standing.win_rate.get(rule),
            RankedBy::Rating => standing.rating.map(|rating| rating.value),
        };
        let largest = self.models.iter().filter(|standing| standing.group.unwrap_or(1) == 1);
        largest.filter_map(|standing| Some((standing.name.clone(), figure(standing)?))).collect()
    }

    fn rank_by_rating(&mut self) {
        for standing in &mut self.models {
            standing.rank_range = standing.rating.and_then(|rating| rating.rank_range);
            // A control can leave battles out of the ratings, and so cut a group in two.
            let rated_group = standing.rating.map(|rating| rating.group);
            standing.group = rated_group.or(standing.group);
        }
        if self.models.iter().all(|standing| standing.group.is_none_or(|group| group == 1)) {
            self.models.iter_mut().for_each(|standing| standing.group = None);
        }
        let rating = |standing: &Standing| standing.rating.map_or(f64::NEG_INFINITY, |r| r.value);
        let group = |standing: &Standing| (standing.rating.is_none(), standing.group);
        self.models.sort_by(|x, y| group(x).cmp(&group(y)).then(rating(y).total_cmp(&rating(x))));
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
    /// Its group, where the models fall into groups that never met. The largest is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// The places that it could hold in its group, by what [`Leaderboard::ranked_by`] names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank_range: Option<RankRange>,
    /// Its rating, after [`Leaderboard::with_ratings`] or where the ratings give the order.
    #[serde(flatten)]
    pub rating: Option<Rating>,
    /// The counts behind the rates.
    pub tally: Tally,
}

impl Standing {
    /// Its rank range for readers, such as `2–4` or `1 in group 2`.
    pub fn ranks(&self) -> Option<String> {
        let group = self.group.map(|group| format!(" in group {group}")).unwrap_or_default();
        self.rank_range.map(|range| format!("{range}{group}"))
    }

    pub(crate) fn new(name: &str, model: usize, wins: &Wins, rates: &[[Series; 4]]) -> Self {
        let tally = wins.tallies[model];
        let interval = |rule| rates[model][rule as usize].rate().interval;
        Self {
            name: name.into(),
            battles: tally.battles(),
            instances: wins.instances[model],
            win_rate: tally.win_rates(),
            win_rate_interval: PerTieRule::from_fn(interval),
            group: None,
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

/// The same as [`leaderboard()`] followed by [`Leaderboard::with_ratings`], and quicker.
pub fn rated_leaderboard(
    verdicts: &[Verdict],
    ratings: &Ratings,
    bootstrap: &Bootstrap,
) -> Leaderboard {
    rated_leaderboard_under(TieRule::ForceDivided, verdicts, ratings, bootstrap)
}

/// [`rated_leaderboard`] with the order and the rank ranges of another tie rule. Where the ratings
/// give the order, the rule changes nothing.
pub fn rated_leaderboard_under(
    rule: TieRule,
    verdicts: &[Verdict],
    ratings: &Ratings,
    bootstrap: &Bootstrap,
) -> Leaderboard {
    by_win_rate(rule, verdicts.iter(), &Names::of(verdicts), bootstrap).with_ratings(ratings)
}

pub(crate) fn rank<'a>(
    verdicts: impl ExactSizeIterator<Item = &'a Verdict> + Clone,
    names: &Names<'_>,
    bootstrap: &Bootstrap,
) -> Leaderboard {
    let board = by_win_rate(TieRule::ForceDivided, verdicts.clone(), names, bootstrap);
    match board.ranked_by {
        RankedBy::WinRate => board,
        RankedBy::Rating => board.with_ratings(&plain_ratings(verdicts, names, bootstrap)),
    }
}

/// What one pass over the verdicts counts, besides their outcomes.
#[derive(Default)]
struct VerdictCounts<'a> {
    battles: usize,
    repeated: usize,
    forfeits: usize,
    distinct: HashSet<ballot::Key<'a>>,
    judges: BTreeMap<&'a str, usize>,
    sources: Sources<'a>,
    dissent: Dissent,
    pair_wins: PairWins,
}

impl<'a> VerdictCounts<'a> {
    fn add(&mut self, verdict: &'a Verdict, pair: [usize; 2]) {
        self.battles += 1;
        self.forfeits += usize::from(verdict.is_forfeit());
        if !verdict.battle.instance.is_empty() {
            self.repeated += usize::from(!self.distinct.insert(ballot::key(&verdict.battle, pair)));
        }
        if let Some(judge) = &verdict.judge {
            *self.judges.entry(judge).or_default() += 1;
        }
        self.sources.add_verdict(verdict);
        self.dissent.add(verdict);
        self.pair_wins.add(pair, verdict.winner);
    }
}

/// The leaderboard in the order of win rates, which says whether it still needs ratings.
fn by_win_rate<'a>(
    rule: TieRule,
    verdicts: impl ExactSizeIterator<Item = &'a Verdict>,
    names: &Names<'_>,
    bootstrap: &Bootstrap,
) -> Leaderboard {
    let (given, mut counted) = (verdicts.len(), VerdictCounts::default());
    let contests = names.contests(verdicts).inspect(|&(verdict, pair)| counted.add(verdict, pair));
    let wins = Wins::of(contests, names.names.len());
    let opponents = counted.pair_wins.opponents(names.names.len());

    let rates = wins.rates(bootstrap);
    let mut order = wins.order(rule);
    order.sort_by_key(|&model| opponents.group[model]);
    let ranked: Vec<&Series> = order.iter().map(|&model| &rates[model][rule as usize]).collect();
    let ranges =
        rank_ranges(&ranked, |x, y| opponents.group[order[x]] == opponents.group[order[y]]);
    let standing = |(&model, rank_range): (&usize, _)| Standing {
        rank_range,
        group: (opponents.groups > 1).then_some(opponents.group[model]),
        ..Standing::new(names.names[model], model, &wins, &rates)
    };
    let models: Vec<Standing> = order.iter().zip(ranges).map(standing).collect();

    let instances = wins.sample.instances;
    let thin = Warning::thin(instances, models.iter().map(|m| (m.name.as_str(), m.instances)));
    let mut warnings = Vec::from_iter(thin);
    warnings.extend(counted.sources.verdict_warnings());
    warnings.extend(opponents.warnings(names));
    warnings.extend((models.len() > PAIRED_MODELS).then_some(Warning::NoRankRanges));
    Leaderboard {
        battles: counted.battles,
        instances,
        repeated_battles: counted.repeated,
        self_battles: given - counted.battles,
        forfeits: counted.forfeits,
        dissent: counted.dissent,
        ranked_by: if opponents.uneven.is_empty() { RankedBy::WinRate } else { RankedBy::Rating },
        judges: counted.judges.into_iter().map(|(judge, count)| (judge.into(), count)).collect(),
        models,
        warnings,
    }
}
