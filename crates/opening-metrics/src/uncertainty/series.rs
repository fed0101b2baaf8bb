//! One figure with its bootstrap draws, and the intervals read from them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Difference;

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "it has two ends")]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Interval {
    /// Whether the value lies in it, ends included.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn around(centre: f64, reach: f64) -> Self {
        Self { low: centre - reach, high: centre + reach }
    }

    pub(super) fn within_one(self) -> Self {
        Self { low: self.low.max(-1.0), high: self.high.min(1.0) }
    }

    fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The central `level` of some values, which must not be empty.
    pub(crate) fn central(mut values: Vec<f64>, level: f64) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let tail = (1.0 - level) / 2.0;
        Self { low: quantile(&values, tail), high: quantile(&values, 1.0 - tail) }
    }
}

/// A figure and its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// `None` where the data do not define it.
    pub value: Option<f64>,
    /// `None` where there is no value, or too little to resample.
    pub interval: Option<Interval>,
}

/// A quotient, or `None` over nothing.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

pub(super) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let at = share * (sorted.len() - 1) as f64;
    let below = sorted[at as usize];
    below + at.fract() * (sorted[at.ceil() as usize] - below)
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
    fn inflation(&self) -> f64 {
        self.instances as f64 / (self.instances.max(2) - 1) as f64
    }

    /// The standard error that the draws show.
    pub(crate) fn spread(&self) -> Option<f64> {
        let value = self.value?;
        let (count, sum, squares) = (self.defined().map(|draw| draw - value))
            .fold((0.0, 0.0, 0.0), |(n, sum, squares), x| (n + 1.0, sum + x, squares + x * x));
        let variance = ratio(squares - sum * sum / count, count - 1.0)?;
        Some((variance.max(0.0) * self.inflation()).sqrt())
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
            let level = 2.0 * Normal::standard().cdf(self.inflation().sqrt() * self.critical());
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

    /// Wilson's interval for a rate, at the sample size that the draws' variance implies. It
    /// leaves room for outcomes that so few battles could have missed, so 5 of 5 is not certain.
    pub(crate) fn rate(&self) -> Estimate {
        let interval = self.value.zip(self.spread()).map(|(rate, spread)| {
            let unseen = self.normal_critical().powi(2);
            let unseen = unseen / (self.battles + unseen);
            let room = Interval { low: rate * (1.0 - unseen), high: rate + (1.0 - rate) * unseen };
            let variance = rate * (1.0 - rate);
            if spread <= NO_SPREAD || variance <= 0.0 {
                return room;
            }
            let k = (self.critical() * spread).powi(2) / variance;
            let reach = (k * variance + k * k / 4.0).sqrt() / (1.0 + k);
            let Interval { low, high } = Interval::around((rate + k / 2.0) / (1.0 + k), reach);
            room.join(Interval { low: low.max(0.0), high: high.min(1.0) })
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
