use opening_data::limits::PAIRED_MODELS;
use serde::Serialize;

use super::Series;
use super::interval::quantile;

/// The places that a model could hold, counted from 1, at the bootstrap's confidence level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(clippy::exhaustive_structs, reason = "it has two ends")]
pub struct RankRange {
    /// One more than the number of models that are surely better.
    pub best: usize,
    /// The number of models that are not surely worse.
    pub worst: usize,
}

impl std::fmt::Display for RankRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.best)?;
        if self.worst > self.best { write!(f, "–{}", self.worst) } else { Ok(()) }
    }
}

/// Each figure's range among those that it is comparable with, from intervals that hold for all
/// its differences at once.
pub(crate) fn rank_ranges(
    figures: &[&Series],
    comparable: impl Fn(usize, usize) -> bool,
) -> Vec<Option<RankRange>> {
    if figures.len() > PAIRED_MODELS {
        return vec![None; figures.len()];
    }
    let range = |(at, figure): (usize, &&Series)| {
        figure.spread()?;
        let mut largest = vec![0.0_f64; figure.draws.len()];
        let (mut scores, mut rivals) = (Vec::new(), 0);
        for (other_at, other) in figures.iter().enumerate() {
            if other_at == at || !comparable(at, other_at) {
                continue;
            }
            rivals += 1;
            let difference = figure.minus(other);
            let Some((value, error)) = difference.value.zip(difference.standard_error()) else {
                continue;
            };
            for (largest, draw) in largest.iter_mut().zip(&difference.draws) {
                // `max` passes over the NaN of an undefined round.
                *largest = largest.max((draw - value).abs() / error);
            }
            scores.push(value / error);
        }
        largest.sort_unstable_by(f64::total_cmp);
        let critical = quantile(&largest, figure.level).max(figure.critical());
        Some(RankRange {
            best: 1 + scores.iter().filter(|&&score| score < -critical).count(),
            worst: 1 + rivals - scores.iter().filter(|&&score| score > critical).count(),
        })
    };
    figures.iter().enumerate().map(range).collect()
}
