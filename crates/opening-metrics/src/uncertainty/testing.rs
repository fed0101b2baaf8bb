use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::Interval;

/// A paired difference, and the test of whether it is zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The first figure less the second; `None` where either is undefined.
    pub value: Option<f64>,
    /// Its interval, which is not corrected for multiple comparisons.
    pub interval: Option<Interval>,
    /// The two-sided p-value; `None` under two instances.
    pub p: Option<f64>,
    /// `p` after Holm's correction for the other differences of the same list.
    pub p_adjusted: Option<f64>,
}

impl Difference {
    /// For two rates, whose difference cannot pass 1 in either direction.
    pub(crate) fn of_rates(self) -> Self {
        Self { interval: self.interval.map(Interval::within_one), ..self }
    }
}

/// Holm's correction of p-values for multiple comparisons, in the order given.
///
/// ```
/// assert_eq!(opening_metrics::holm(&[0.5, 0.125, 0.01]), [0.5, 0.25, 0.03]);
/// ```
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&x, &y| p_values[x].total_cmp(&p_values[y]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (done, at) in order.into_iter().enumerate() {
        highest = highest.max(p_values[at] * (p_values.len() - done) as f64);
        adjusted[at] = highest.min(1.0);
    }
    adjusted
}

/// Applies [`holm`] to p-values in place.
pub(crate) fn adjust<'a>(family: impl IntoIterator<Item = &'a mut Option<f64>>) {
    let family: Vec<&mut f64> = family.into_iter().flatten().collect();
    let adjusted = holm(&family.iter().map(|p| **p).collect::<Vec<_>>());
    family.into_iter().zip(adjusted).for_each(|(p, adjusted)| *p = adjusted);
}

/// The p-value of McNemar's exact test, from the cases that only one of two sides got right.
///
/// ```
/// assert!((opening_metrics::mcnemar(5, 0) - 0.0625).abs() < 1e-12);
/// ```
pub fn mcnemar(only_first: usize, only_second: usize) -> f64 {
    let coins = Binomial::new(0.5, (only_first as u64).saturating_add(only_second as u64));
    let tail = coins.expect("a half is a probability").cdf(only_first.min(only_second) as u64);
    (2.0 * tail).min(1.0)
}
