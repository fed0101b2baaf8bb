//! What a judge prefers more than people do: a side, a size of answer, a model.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use opening_data::{AnswerSize, AnswerSizes, Side};
use serde::Serialize;

use crate::matching::Matched;
use crate::names::Names;
use crate::uncertainty::{SampleBuilder, adjust, ratio};
use crate::{Bootstrap, Difference, Estimate, FEW_INSTANCES, TieRule, Warning};

/// How often one kind of answer wins, force divided, by people and by a judge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bias {
    /// The shared battles that have such an answer.
    pub battles: usize,
    /// Its win rate by people.
    pub people: Estimate,
    /// Its win rate by the judge.
    pub judge: Estimate,
    /// The judge's rate less people's.
    pub difference: Difference,
}

/// How much more a judge likes one model than people do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelBias {
    /// The model.
    pub name: String,
    /// Its two win rates. The p-value is corrected across the models.
    #[serde(flatten)]
    pub bias: Bias,
}

/// Two rates on the same battles, from each battle's instance and two credits.
pub(super) fn paired_rates<'a>(
    battles: impl IntoIterator<Item = (&'a str, [f64; 2])>,
    bootstrap: &Bootstrap,
) -> (usize, [Estimate; 2], Difference) {
    let (mut sample, mut count) = (SampleBuilder::default(), 0);
    for (instance, [first, second]) in battles {
        sample.add(instance, [(0, first), (1, second), (2, 1.0)]);
        count += 1;
    }
    let sample = sample.finish(3);
    let rates = bootstrap.run_each(&sample, |sums| [0, 1].map(|at| ratio(sums[at], sums[2])));
    let [first, second] = rates.map(|rate| rate.of_battles(count, sample.instances));
    (count, [first.rate(), second.rate()], first.minus(&second).test().of_rates())
}

impl Bias {
    /// From each battle's instance, the judge's credit and people's.
    fn of<'a>(
        battles: impl IntoIterator<Item = (&'a str, [f64; 2])>,
        bootstrap: &Bootstrap,
    ) -> Self {
        let (battles, [judge, people], difference) = paired_rates(battles, bootstrap);
        Self { battles, people, judge, difference }
    }
}

fn credits<'a>(battle: &Matched<'a>, side: Side) -> (&'a str, [f64; 2]) {
    let credit = |winner| TieRule::ForceDivided.credit(winner, side).unwrap_or_default();
    (battle.instance, [battle.candidate, battle.reference].map(credit))
}

/// For the answer shown first, which need not be the same one for people and the judge.
pub(super) fn side(battles: &[Matched<'_>], bootstrap: &Bootstrap) -> Bias {
    let shares = |battle: &Matched<'_>| [1, 0].map(|set| battle.ballots[set].share_of_first());
    Bias::of(battles.iter().map(|battle| (battle.instance, shares(battle))), bootstrap)
}

/// The warning where a handful of battles have their answers, and would speak for all the rest.
pub(super) fn too_few_sizes(battles: &[Matched<'_>], sizes: &AnswerSizes) -> Option<Warning> {
    let known =
        battles.iter().filter_map(|battle| sizes.of_battle(&battle.ballots[0].battle())).count();
    (known < FEW_INSTANCES && 2 * known < battles.len()).then_some(Warning::FewAnswerSizes(known))
}

/// For the larger answer, over the battles whose answers are known and differ in size.
pub(super) fn size(
    battles: &[Matched<'_>],
    sizes: &AnswerSizes,
    measure: fn(AnswerSize) -> usize,
    bootstrap: &Bootstrap,
) -> Bias {
    let larger = battles.iter().filter_map(|battle| {
        let [a, b] = sizes.of_battle(&battle.ballots[0].battle())?.map(measure);
        match a.cmp(&b) {
            Ordering::Greater => Some(credits(battle, Side::A)),
            Ordering::Less => Some(credits(battle, Side::B)),
            Ordering::Equal => None,
        }
    });
    Bias::of(larger, bootstrap)
}

/// The most favoured model first.
pub(super) fn models(
    battles: &[Matched<'_>],
    names: &Names<'_>,
    bootstrap: &Bootstrap,
) -> Vec<ModelBias> {
    let mut by_model: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for battle in battles.iter().filter(|battle| battle.models[0] != battle.models[1]) {
        for (model, side) in battle.models.into_iter().zip(Side::BOTH) {
            by_model.entry(model).or_default().push(credits(battle, side));
        }
    }
    let bias = |(model, battles): (usize, _)| ModelBias {
        name: names.names[model].into(),
        bias: Bias::of(battles, bootstrap),
    };
    let mut models: Vec<ModelBias> = by_model.into_iter().map(bias).collect();
    adjust(models.iter_mut().map(|model| &mut model.bias.difference.p_adjusted));
    let favour = |model: &ModelBias| model.bias.difference.value.unwrap_or_default();
    models.sort_by(|x, y| favour(y).total_cmp(&favour(x)));
    models
}
