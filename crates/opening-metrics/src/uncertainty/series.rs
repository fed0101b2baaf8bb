//! One figure with its bootstrap draws, and the intervals read from them.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::{Difference, Estimate, Interval};

/// A quotient, or `None` over nothing.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

/// A standard error below this is rounding.
const NO_SPREAD: f64 = 1e-12;

#[derive(Clone)]
pub(crate) struct Series {
    pub(crate) value: Option<f64>,
    /// NaN in a round that does not define the figure.
    pub(super) draws: Vec<f64>,
    instances: usize,
    pub(super) level: f64,
    /// The least standard error believed. A few wins in a row resample to no spread at all.
    floor: f64,
    /// The independent battles behind a rate.
    battles: f64,
}

impl Series {
    pub(super) fn new(value: Option<f64>, instances: usize, level: f64) -> Self {
        let value = value.filter(|value| value.is_finite());
        Self { value, draws: Vec::new(), instances, level, floor: 0.0, battles: instances as f64 }
    }

    pub(super) fn push(&mut self, draw: Option<f64>) {
        self.draws.push(draw.unwrap_or(f64::NAN));
    }

    /// Says what a rate rests on.
    pub(crate) fn of_battles(self, battles: usize, instances: usize) -> Self {
        self.scaled_of_battles(1.0, battles, instances)
    }

    /// Says what a figure rests on that moves by `scale` for each unit of a rate.
    pub(crate) fn scaled_of_battles(
        mut self,
        scale: f64,
        battles: usize,
        instances: usize,
    ) -> Self {
        self.instances = self.instances.min(instances).min(battles);
        // Where instances all tell the same, their battles are taken as copies.
        let varies = self.spread().is_some_and(|spread| spread > NO_SPREAD);
        let battles = if varies { battles } else { self.instances } as f64;
        Self { floor: scale * 2.0 / (battles + 2.0), battles, ..self }
    }

    fn defined(&self) -> impl Iterator<Item = f64> {
        self.draws.iter().copied().filter(|draw| draw.is_finite())
    }

    /// The bootstrap's variance is short by this factor.
    fn bessel_correction(&self) -> f64 {
        self.instances as f64 / (self.instances.max(2) - 1) as f64
    }

    /// The standard error that the draws show.
    pub(crate) fn spread(&self) -> Option<f64> {
        let value = self.value?;
        let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for deviation in self.defined().map(|draw| draw - value) {
            count += 1.0;
            sum += deviation;
            squares += deviation * deviation;
        }
        let variance = ratio(squares - sum * sum / count, count - 1.0)?;
        Some((variance.max(0.0) * self.bessel_correction()).sqrt())
    }

    pub(super) fn standard_error(&self) -> Option<f64> {
        self.spread().filter(|_| self.instances > 1).map(|spread| spread.max(self.floor))
    }

    fn student(&self) -> StudentsT {
        // Past a thousand, more degrees of freedom change nothing but the time that they take.
        let freedom = self.instances.clamp(2, 1_000) - 1;
        StudentsT::new(0.0, 1.0, freedom as f64).expect("the parameters are positive")
    }

    pub(super) fn critical(&self) -> f64 {
        self.student().inverse_cdf(0.5 + self.level / 2.0)
    }

    fn normal_critical(&self) -> f64 {
        Normal::standard().inverse_cdf(0.5 + self.level / 2.0)
    }

    /// The percentile interval, widened for few instances as Student's t widens the normal one.
    pub(crate) fn estimate(&self) -> Estimate {
        let interval = self.value.zip(self.standard_error()).map(|(value, _)| {
            let level =
                2.0 * Normal::standard().cdf(self.bessel_correction().sqrt() * self.critical());
            let least = Interval::around(value, self.normal_critical() * self.floor);
            Interval::central(self.defined().collect(), level - 1.0).join(least)
        });
        Estimate { value: self.value, interval }
    }

    /// The interval of a κ or an α, which at even odds moves twice as far as the agreement.
    pub(crate) fn coefficient(self, battles: usize) -> Estimate {
        let Estimate { value, interval } = self.scaled_of_battles(2.0, battles, battles).estimate();
        Estimate { value, interval: interval.map(Interval::within_one) }
    }

    /// Wilson's score interval for a rate, at the effective sample size that the draws' variance
    /// implies. It is no narrower than Wilson's bound for an outcome that was never observed in so
    /// many battles, so 5 wins of 5 are not certain.
    pub(crate) fn rate(&self) -> Estimate {
        let interval = self.value.zip(self.spread()).map(|(rate, standard_error)| {
            let z_squared = self.normal_critical().powi(2);
            let unobserved_bound = z_squared / (self.battles + z_squared);
            let narrowest = Interval {
                low: rate * (1.0 - unobserved_bound),
                high: rate + (1.0 - rate) * unobserved_bound,
            };
            let variance = rate * (1.0 - rate);
            if standard_error <= NO_SPREAD || variance <= 0.0 {
                return narrowest;
            }
            // Wilson's z²/n, with Student's t for z and the effective sample size for n.
            let shrinkage = (self.critical() * standard_error).powi(2) / variance;
            let centre = (rate + shrinkage / 2.0) / (1.0 + shrinkage);
            let half_width =
                (shrinkage * variance + shrinkage * shrinkage / 4.0).sqrt() / (1.0 + shrinkage);
            let Interval { low, high } = Interval::around(centre, half_width);
            narrowest.join(Interval { low: low.max(0.0), high: high.min(1.0) })
        });
        Estimate { value: self.value, interval }
    }

    /// The difference from a figure of the same rounds.
    pub(crate) fn minus(&self, other: &Self) -> Self {
        Self {
            value: self.value.zip(other.value).map(|(x, y)| x - y),
            draws: self.draws.iter().zip(&other.draws).map(|(x, y)| x - y).collect(),
            instances: self.instances.min(other.instances),
            level: self.level,
            floor: self.floor.hypot(other.floor),
            battles: self.battles.min(other.battles),
        }
    }

    /// Tests whether the figure is zero, by Student's t on the draws' standard error.
    pub(crate) fn test(&self) -> Difference {
        let measured = self.value.zip(self.standard_error());
        let p = measured.map(|(value, error)| match (value.abs(), error) {
            (..=NO_SPREAD, _) => 1.0,
            // The same difference on every instance is as likely as so many heads in a row.
            (_, ..=NO_SPREAD) => (1.0 - self.instances as f64).exp2(),
            (size, _) => (2.0 * self.student().sf(size / error)).min(1.0),
        });
        let interval =
            measured.map(|(value, error)| Interval::around(value, self.critical() * error));
        Difference { value: self.value, interval, p, p_adjusted: p }
    }
}
