//! Prediction-powered win rates: a judge's many verdicts, corrected by people's few.

mod counts;

use std::collections::HashSet;

use opening_data::Verdict;
use serde::Serialize;

use self::counts::{Counts, Estimator, FORFEIT, NOT_VOTED, WIDTH, is_forfeit, is_voted, slot};
use crate::ballot::{Ballots, Key};
use crate::matching::{Matching, match_battles};
use crate::names::Names;
use crate::pooling::Sources;
use crate::ratings::Opponents;
use crate::uncertainty::{Sample, SampleBuilder, Series, ratio};
use crate::wins::outcomes;
use crate::{Bootstrap, Error, Estimate, Interval, PerTieRule, TieRule, Unmatched};
use crate::{Warning, WinRates};

const ESTIMATORS: [Estimator; 2] = [Estimator::Corrected, Estimator::PeopleAlone];

/// The win rates that people would give, had they voted on every judged battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Corrected {
    /// The judged battles, forfeits included.
    pub battles: usize,
    /// Those that people voted on.
    pub voted: usize,
    /// Those that are forfeits. They count as they are, and are not corrected.
    pub forfeits: usize,
    /// The best model first. Those that people never voted on come last.
    pub models: Vec<CorrectedStanding>,
    /// People are the reference. The battles that only the judge decides are not lost.
    pub left_out: Unmatched,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

/// One model's corrected win rates.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CorrectedStanding {
    /// The model.
    pub name: String,
    /// Its judged battles, forfeits included.
    pub battles: usize,
    /// Those that people voted on.
    pub voted: usize,
    /// Those that are forfeits. They count as they are, and are not corrected.
    pub forfeits: usize,
    /// Its corrected win rates; `None` without people's votes.
    pub win_rate: WinRates,
    /// Their intervals.
    pub win_rate_interval: PerTieRule<Option<Interval>>,
    /// Its win rates by people's votes and the forfeits alone.
    pub people: PerTieRule<Estimate>,
    /// Its win rates by the judge alone.
    pub judge: WinRates,
    /// The votes that people alone would need for as sure a force-divided rate.
    pub worth_votes: Option<f64>,
}

/// Corrects a judge's win rates by people's votes on some of the same battles.
///
/// The intervals hold however biased the judge is, provided that the voted battles were drawn at
/// random from the judged ones. Several votes on a battle count as their majority. A forfeit is a
/// known outcome, so only the other battles are corrected.
///
/// # Errors
///
/// Fails where people and the judge share no battle, or there are too many models.
pub fn corrected_win_rates(
    people: &[Verdict],
    judge: &[Verdict],
    bootstrap: &Bootstrap,
) -> Result<Corrected, Error> {
    let names = Names::of(people.iter().chain(judge));
    names.within_limit()?;
    let mut warnings = Sources::of_verdicts(judge).verdict_warnings();
    warnings.extend(Opponents::of(judge, &names).warnings(&names));

    let is_contest = |verdict: &Verdict| !verdict.battle.is_self_battle();
    let is_opinion = |verdict: &Verdict| is_contest(verdict) && !verdict.is_forfeit();
    let self_battles = people.iter().chain(judge).filter(|verdict| !is_contest(verdict)).count();
    let peoples_forfeits = people.iter().filter(|vote| vote.is_forfeit()).count();
    let mut forfeits = Ballots::of(judge, &names, |v| is_contest(v) && v.is_forfeit());
    let people = Ballots::of(people, &names, is_opinion);
    let judge = Ballots::of(judge, &names, is_opinion);
    forfeits.by_battle.retain(|key, _| !judge.by_battle.contains_key(key));
    let matching = match_battles(&people, &judge);
    if matching.battles.is_empty() {
        return Err(Error::NothingShared("the judge".into()));
    }

    let sample = sample(&matching, &judge, &forfeits, names.names.len());
    let instances_in = |has: fn(usize) -> bool| {
        sample.instances_by(names.names.len(), |slot| has(slot).then_some(slot / WIDTH))
    };
    let instances = instances_in(is_voted).into_iter().zip(instances_in(is_forfeit));
    let series = bootstrap.run(&sample, |totals| {
        let rates = |counts: Counts<'_>| {
            TieRule::ALL.map(|rule| ESTIMATORS.map(|estimator| counts.win_rate(rule, estimator)))
        };
        totals.chunks(WIDTH).map(Counts).flat_map(rates).flatten().collect::<Vec<_>>()
    });
    let totals = sample.totals();
    let per_model = totals.chunks(WIDTH).zip(series.chunks(ESTIMATORS.len() * TieRule::ALL.len()));
    let mut models: Vec<(CorrectedStanding, usize)> = (per_model.zip(&names.names).zip(instances))
        .map(|(((counts, series), name), instances)| {
            standing(name, Counts(counts), series, instances)
        })
        .filter(|(model, _)| model.battles > 0)
        .collect();
    let rate = |model: &CorrectedStanding| model.win_rate.force_divided.unwrap_or(-1.0);
    models.sort_by(|(x, _), (y, _)| rate(y).total_cmp(&rate(x)));

    warnings.extend(matching.warnings);
    let voted_instances = models.iter().map(|(model, instances)| (model.name.as_str(), *instances));
    let thin = Warning::thin(matching.instances, voted_instances);
    warnings.extend(thin.filter(|thin| !warnings.contains(thin)));
    Ok(Corrected {
        battles: judge.by_battle.len() + forfeits.by_battle.len(),
        voted: matching.battles.len(),
        forfeits: forfeits.by_battle.len(),
        models: models.into_iter().map(|(model, _)| model).collect(),
        left_out: Unmatched { self_battles, forfeits: peoples_forfeits, ..matching.left_out },
        warnings,
    })
}

/// Every battle in the [`Counts`] of its two models.
fn sample<'a>(
    matching: &Matching<'a>,
    judge: &Ballots<'a>,
    forfeits: &Ballots<'a>,
    models: usize,
) -> Sample {
    let mut sample = SampleBuilder::default();
    let mut add = |instance, pair: [usize; 2], judged: [usize; 2], columns: [usize; 2]| {
        sample
            .add(instance, [0, 1].map(|side| (slot(pair[side], judged[side], columns[side]), 1.0)));
    };
    for both in &matching.battles {
        add(both.instance, both.models, outcomes(both.candidate), outcomes(both.reference));
    }
    let voted: HashSet<Key<'_>> = matching.battles.iter().map(|both| both.key).collect();
    for (ballots, column) in [(judge, NOT_VOTED), (forfeits, FORFEIT)] {
        for (_, ballot) in ballots.by_battle.iter().filter(|(key, _)| !voted.contains(*key)) {
            add(ballot.cluster(), ballot.models, outcomes(ballot.winner()), [column; 2]);
        }
    }
    sample.finish(models * WIDTH)
}

/// A model's standing, and the instances that its interval rests on.
fn standing(
    name: &str,
    counts: Counts<'_>,
    series: &[Series],
    (voted_instances, forfeited_instances): (usize, usize),
) -> (CorrectedStanding, usize) {
    let people = counts.people();
    let judge = counts.judge();
    let forfeits = counts.forfeits().battles();
    // The votes are what limits an interval, unless the model has nothing but forfeits.
    let only_forfeits = forfeits == judge.battles();
    let instances = if only_forfeits { forfeited_instances } else { voted_instances };
    let rate = |rule: TieRule, estimator: Estimator| {
        let battles = if only_forfeits { forfeits } else { people.battles_under(rule) };
        let series = series[ESTIMATORS.len() * rule as usize + estimator as usize].clone();
        series.of_battles(battles, instances).rate()
    };
    let corrected = PerTieRule::from_fn(|rule| rate(rule, Estimator::Corrected));
    let spread = |estimator: Estimator| series[estimator as usize].spread();
    let spreads = spread(Estimator::PeopleAlone)
        .filter(|&alone| alone > 0.0)
        .zip(spread(Estimator::Corrected));
    let gain = spreads.and_then(|(alone, corrected)| ratio(alone, corrected));
    let standing = CorrectedStanding {
        name: name.into(),
        battles: judge.battles(),
        voted: people.battles(),
        forfeits,
        win_rate: PerTieRule::from_fn(|rule| corrected.get(rule).value),
        win_rate_interval: PerTieRule::from_fn(|rule| corrected.get(rule).interval),
        people: PerTieRule::from_fn(|rule| rate(rule, Estimator::PeopleAlone)),
        judge: judge.win_rates(),
        worth_votes: gain.map(|gain| people.battles() as f64 * gain * gain),
    };
    (standing, instances)
}
