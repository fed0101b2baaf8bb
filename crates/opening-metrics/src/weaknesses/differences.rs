//! The tasks and the criteria on which a model is weakest.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{OVERALL, Score, instance_key};
use serde::Serialize;
use statrs::statistics::Statistics;

use super::Evidence;
use crate::signals::are_built_in;
use crate::uncertainty::{SampleBuilder, adjust, ratio};
use crate::{Bootstrap, Difference, Estimate};

/// A model's figure in one topic or task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupDifference {
    /// `15` for a topic, `15.2` for a task, and the name itself for a category.
    pub id: String,
    /// Its name, where a benchmark was given.
    pub name: Option<String>,
    /// The model's instances in it.
    pub instances: usize,
    /// Its win rate or mean score there.
    pub value: Option<f64>,
    /// That less its own mean, with Holm's correction across the groups.
    pub difference: Difference,
}

/// A model's scores on one criterion.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CriterionDifference {
    /// The criterion.
    pub name: String,
    /// The model's mean.
    pub mean: Option<f64>,
    /// Its scores less the mean of the other models', on the instances where there are any.
    pub against_others: Estimate,
}

/// A share of a win, or a score.
pub(super) struct Observation<'a> {
    pub(super) instance: &'a str,
    pub(super) cluster: &'a str,
    pub(super) value: f64,
}

/// The model's mean, its groups, and how many observations are in none.
pub(super) fn of_groups(
    all: &[Observation<'_>],
    is_win_rate: bool,
    evidence: &Evidence<'_>,
    bootstrap: &Bootstrap,
) -> (Estimate, Vec<GroupDifference>, usize) {
    let (parts, unplaced) = evidence.by.split(all, evidence.benchmark, |one| one.instance);
    let everything = Vec::from_iter(all);
    let mut sets = vec![&everything];
    sets.extend(parts.iter().map(|(_, _, members)| members));
    // An observation with no instance has no task, so none is added twice as an instance of its
    // own.
    let mut sample = SampleBuilder::default();
    for (set, members) in sets.iter().enumerate() {
        members
            .iter()
            .for_each(|one| sample.add(one.cluster, [(2 * set, one.value), (2 * set + 1, 1.0)]));
    }
    let sample = sample.finish(2 * sets.len());
    let instances = sample.instances_by(sets.len(), |slot| [slot / 2]);
    let means = |sums: &[f64]| Vec::from_iter(sums.chunks(2).map(|set| ratio(set[0], set[1])));

    // A rate has a standard deviation of a half at most, and a score's least error is scaled to
    // that.
    let scale =
        if is_win_rate { 1.0 } else { 2.0 * all.iter().map(|one| one.value).population_std_dev() };
    let series = bootstrap.run(&sample, means).into_iter().enumerate();
    let series = Vec::from_iter(
        series.map(|(set, mean)| mean.scaled_of_battles(scale, sets[set].len(), instances[set])),
    );
    let of_group = |((id, name, _), set): (&(String, Option<String>, _), usize)| {
        let difference = series[set].minus(&series[0]).test();
        GroupDifference {
            id: id.clone(),
            name: name.clone(),
            instances: instances[set],
            value: series[set].value,
            difference: if is_win_rate { difference.of_rates() } else { difference },
        }
    };
    let mut groups = Vec::from_iter(parts.iter().zip(1..).map(of_group));
    adjust(groups.iter_mut().map(|group| &mut group.difference.p_adjusted));
    groups.sort_by(|x, y| x.value.unwrap_or_default().total_cmp(&y.value.unwrap_or_default()));
    (if is_win_rate { series[0].rate() } else { series[0].estimate() }, groups, unplaced)
}

pub(super) fn of_criteria(
    key: &str,
    scores: &[Score],
    bootstrap: &Bootstrap,
) -> Vec<CriterionDifference> {
    // By criterion and instance: the model's scores, and the other models'.
    let mut by_criterion: BTreeMap<&str, BTreeMap<&str, [Vec<f64>; 2]>> = BTreeMap::new();
    let mut own_criteria = BTreeSet::new();
    for score in scores.iter().filter(|score| !are_built_in(&super::causes::values(score))) {
        let is_own = score.model.key() == key;
        for (name, on_criterion) in score.criteria.iter().filter(|(name, _)| *name != OVERALL) {
            let on_instance =
                by_criterion.entry(name).or_default().entry(instance_key(&score.instance));
            on_instance.or_default()[usize::from(!is_own)].push(on_criterion.value);
            own_criteria.extend(is_own.then_some(name.as_str()));
        }
    }
    let of_criterion = |name: &str| {
        let own = || by_criterion[name].iter().filter(|(_, [own, _])| !own.is_empty());
        let paired = own().filter(|(_, [_, others])| !others.is_empty());
        CriterionDifference {
            name: name.into(),
            mean: Some(own().map(|(_, [own, _])| own.mean()).mean()),
            against_others: bootstrap
                .mean(paired.map(|(&id, [own, others])| (id, own.mean() - others.mean()))),
        }
    };
    let mut criteria = Vec::from_iter(own_criteria.into_iter().map(of_criterion));
    let lead = |criterion: &CriterionDifference| criterion.against_others.value.unwrap_or_default();
    let mean = |criterion: &CriterionDifference| criterion.mean.unwrap_or_default();
    criteria.sort_by(|x, y| lead(x).total_cmp(&lead(y)).then(mean(x).total_cmp(&mean(y))));
    criteria
}
