//! The paired permutation test. Where two models are alike, each instance's difference is as likely
//! as its opposite. Unlike a test on a standard error, it holds for a task of five instances too.

use statrs::distribution::{ContinuousCDF, Normal};

/// The largest difference is rounded to so many steps, which makes the sums few enough to count.
const STEPS: f64 = 120.0;
/// Past this many differences, the normal approximation is as good.
const MOST_COUNTED: usize = 300;
/// The chance with which a planned test should find a difference that is real.
const POWER: f64 = 0.8;
/// A difference below this is rounding.
const NO_DIFFERENCE: f64 = 1e-12;

/// The instances' differences that are not zero.
pub(crate) struct SignFlips(Vec<f64>);

impl SignFlips {
    pub(crate) fn of(differences: impl IntoIterator<Item = f64>) -> Self {
        Self(
            differences.into_iter().filter(|difference| difference.abs() > NO_DIFFERENCE).collect(),
        )
    }

    /// The sum's distance from zero, in standard deviations of the sums with flipped signs.
    fn distance(&self) -> f64 {
        let sum: f64 = self.0.iter().sum();
        let variance: f64 = self.0.iter().map(|difference| difference * difference).sum();
        if sum.abs() > NO_DIFFERENCE { sum.abs() / variance.sqrt() } else { 0.0 }
    }

    /// The two-sided p-value.
    pub(crate) fn p(&self) -> f64 {
        let tail = match self.0.len() > MOST_COUNTED {
            true => Normal::standard().sf(self.distance()),
            false => self.counted_tail(),
        };
        (2.0 * tail).min(1.0)
    }

    fn counted_tail(&self) -> f64 {
        let largest = self.0.iter().copied().map(f64::abs).fold(0.0, f64::max);
        let steps = |difference: &f64| (STEPS * difference.abs() / largest).round() as usize;
        // Wins and losses alone have one size, and then few sums.
        let unit = self.0.iter().map(steps).fold(0, greatest_common_divisor).max(1);
        let size = |difference: &f64| steps(difference) / unit;
        let [gains, losses] = [1.0, -1.0]
            .map(|sign| self.0.iter().filter(|&d| sign * d > 0.0).map(size).sum::<usize>());
        // The chance of each sum of the smaller side, up to the one observed.
        let mut chances = vec![0.0; gains.min(losses) + 1];
        chances[0] = 1.0;
        for size in self.0.iter().map(size) {
            for sum in (0..chances.len()).rev() {
                let with_it = sum.checked_sub(size).map_or(0.0, |rest| chances[rest]);
                chances[sum] = (chances[sum] + with_it) / 2.0;
            }
        }
        chances.iter().sum()
    }

    /// How many times the data would show a difference of the observed size at this level.
    pub(crate) fn growth_to_settle(&self, level: f64) -> Option<f64> {
        let normal = Normal::standard();
        let needed = normal.inverse_cdf(1.0 - level / 2.0) + normal.inverse_cdf(POWER);
        Some((needed / self.distance()).powi(2)).filter(|growth| growth.is_finite())
    }
}

fn greatest_common_divisor(x: usize, y: usize) -> usize {
    x.checked_rem(y).map_or(x, |rest| greatest_common_divisor(y, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_p_value_is_the_share_of_flips_that_are_as_far_from_zero() {
        let differences = [3.0, -1.0, 2.0, 0.0, 4.0, 1.0, -2.0, 4.0_f64];
        let flipped = |signs: u32| {
            let sign = |at: usize| if signs >> at & 1 == 1 { -1.0 } else { 1.0 };
            differences.iter().enumerate().map(|(at, d)| sign(at) * d).sum::<f64>().abs()
        };
        let as_far = (0..256).filter(|&signs| flipped(signs) >= flipped(0)).count();
        assert_eq!(SignFlips::of(differences).p(), as_far as f64 / 256.0);
        assert_eq!(SignFlips::of([0.0, 0.0]).p(), 1.0);
    }

    #[test]
    fn wins_and_losses_alone_give_the_sign_test() {
        for (wins, losses, tolerance) in [(5, 0, 1e-12), (12, 28, 1e-12), (230, 170, 1e-3)] {
            let differences = [vec![1.0; wins], vec![-1.0; losses]].concat();
            assert!(
                (SignFlips::of(differences).p() - crate::mcnemar(wins, losses)).abs() < tolerance
            );
        }
    }
}
