//! How alike two leaderboards or two sets of scores are.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::answer_means::AnswerMeans;
use crate::uncertainty::ratio;

/// Three correlations. Each is `None` under two items, or where one side is constant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Correlation {
    /// The items that both sides have.
    pub items: usize,
    /// Items left out because only one side has a finite value for them.
    pub unmatched: usize,
    /// Spearman's ρ, with equal values given their mean rank.
    pub spearman: Option<f64>,
    /// Kendall's τ-b, which allows for ties.
    pub kendall: Option<f64>,
    /// Pearson's r.
    pub pearson: Option<f64>,
}

/// Correlates paired values.
///
/// ```
/// let found = opening_metrics::correlation([(1.0, 10.0), (2.0, 30.0), (3.0, 20.0)]);
/// assert_eq!(found.spearman, Some(0.5));
/// ```
pub fn correlation(pairs: impl IntoIterator<Item = (f64, f64)>) -> Correlation {
    // Adding zero turns −0 into 0, which sorting would tell apart.
    let mut pairs: Vec<(f64, f64)> = pairs.into_iter().map(|(x, y)| (x + 0.0, y + 0.0)).collect();
    let given = pairs.len();
    pairs.retain(|(x, y)| x.is_finite() && y.is_finite());
    pairs.sort_by(|p, q| p.0.total_cmp(&q.0).then(p.1.total_cmp(&q.1)));
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    Correlation {
        items: pairs.len(),
        unmatched: given - pairs.len(),
        spearman: pearson(&ranks(&xs), &ranks(&ys)),
        kendall: kendall(&pairs),
        pearson: pearson(&xs, &ys),
    }
}

/// Correlates two leaderboards, each of `(model, figure)`, over the models that both have.
pub fn correlate_models<'a>(
    first: impl IntoIterator<Item = (&'a str, f64)>,
    second: impl IntoIterator<Item = (&'a str, f64)>,
) -> Correlation {
    let whole = |(model, figure)| (model, "", figure);
    correlate_scores(first.into_iter().map(whole), second.into_iter().map(whole))
}

/// Correlates two sets of `(model, instance, score)` over the answers that both have. Several
/// scores of one answer count as their mean.
pub fn correlate_scores<'a>(
    first: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
    second: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
) -> Correlation {
    let sets = [AnswerMeans::all(first), AnswerMeans::all(second)];
    let shared = |(key, ours): (&String, &'_ AnswerMeans<'a>)| -> Vec<(f64, f64)> {
        let theirs = sets[1].get(key);
        theirs.iter().flat_map(|theirs| ours.shared(theirs)).map(|(_, x, y)| (x, y)).collect()
    };
    let found = correlation(sets[0].iter().flat_map(shared));
    let given: usize = sets.iter().flat_map(BTreeMap::values).map(AnswerMeans::answers).sum();
    Correlation { unmatched: given - 2 * found.items - found.unmatched, ..found }
}

fn pearson(xs: &[f64], ys: &[f64]) -> Option<f64> {
    let centred = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let varies = values.iter().any(|&value| value != values[0]);
        varies.then(|| values.iter().map(|value| value - mean).collect::<Vec<_>>())
    };
    let (xs, ys) = (centred(xs)?, centred(ys)?);
    let dot = |p: &[f64], q: &[f64]| p.iter().zip(q).map(|(p, q)| p * q).sum::<f64>();
    let r = ratio(dot(&xs, &ys), (dot(&xs, &xs) * dot(&ys, &ys)).sqrt())?;
    r.is_finite().then(|| r.clamp(-1.0, 1.0))
}

/// Ranks from 0 for the lowest. Equal values share their mean rank.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&x, &y| values[x].total_cmp(&values[y]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|&x, &y| values[x] == values[y]) {
        equal.iter().for_each(|&at| ranks[at] = below as f64 + (equal.len() - 1) as f64 / 2.0);
        below += equal.len();
    }
    ranks
}

/// Knight's method, on sorted pairs: the discordant ones are the inversions of the second values.
fn kendall(sorted: &[(f64, f64)]) -> Option<f64> {
    let (xs, mut ys): (Vec<f64>, Vec<f64>) = sorted.iter().copied().unzip();
    let discordant = sort_counting_inversions(&mut ys) as f64;
    let all = pairs_among(sorted.len());
    let tied_x = tied_pairs(&xs);
    let tied_y = tied_pairs(&ys);
    let untied = all - tied_x - tied_y + tied_pairs(sorted);
    ratio(untied - 2.0 * discordant, ((all - tied_x) * (all - tied_y)).sqrt())
}

fn pairs_among(items: usize) -> f64 {
    (items * items.saturating_sub(1) / 2) as f64
}

fn tied_pairs<T: PartialEq>(sorted: &[T]) -> f64 {
    sorted.chunk_by(T::eq).map(|equal| pairs_among(equal.len())).sum()
}

fn sort_counting_inversions(values: &mut [f64]) -> usize {
    if values.len() < 2 {
        return 0;
    }
    let (left, right) = values.split_at_mut(values.len() / 2);
    let within = sort_counting_inversions(left) + sort_counting_inversions(right);
    let above = |value: &f64| left.len() - left.partition_point(|other| other <= value);
    let across: usize = right.iter().map(above).sum();
    values.sort_by(f64::total_cmp);
    within + across
}
