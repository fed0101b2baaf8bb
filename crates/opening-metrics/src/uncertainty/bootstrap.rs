use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{Estimate, Sample, SampleBuilder, Series, ratio};
use crate::Error;

/// How intervals are drawn: instances are resampled with replacement, each with all its battles
/// or scores. An observation with an empty instance id is an instance of its own.
///
/// The default is 1,000 rounds from seed 0, for 95% intervals.
///
/// ```
/// use opening_metrics::Bootstrap;
///
/// let scores = [("q1", 7.0), ("q2", 9.0), ("q3", 5.0), ("q4", 7.0)];
/// let mean = Bootstrap::new(1).mean(scores);
/// assert_eq!(mean.value, Some(7.0));
/// assert!(mean.interval.is_some_and(|interval| interval.low < 7.0 && 7.0 < interval.high));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bootstrap {
    rounds: usize,
    seed: u64,
    confidence: f64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Bootstrap {
    /// No rounds: figures come without intervals, at once.
    pub const OFF: Self = Self::new(0).with_rounds(0);

    /// 1,000 rounds from `seed`, for 95% intervals.
    pub const fn new(seed: u64) -> Self {
        Self { rounds: 1_000, seed, confidence: 0.95 }
    }

    /// Sets the number of rounds. Fewer than two give no intervals.
    #[must_use]
    pub const fn with_rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Sets the confidence level, a fraction from 0.5 to 0.999.
    ///
    /// # Errors
    ///
    /// Fails where it is outside that range.
    pub fn with_confidence(self, confidence: f64) -> Result<Self, Error> {
        let valid = (0.5..=0.999).contains(&confidence);
        valid.then_some(Self { confidence, ..self }).ok_or(Error::Confidence(confidence))
    }

    /// The number of rounds.
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The confidence level.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The mean of `(instance, value)` pairs. It has an interval from two instances on.
    pub fn mean<'a>(&self, values: impl IntoIterator<Item = (&'a str, f64)>) -> Estimate {
        self.mean_series(values).estimate()
    }

    /// The mean of several groups' means, from `(instance, group, value)`: an overall score from
    /// its criteria, for one.
    pub fn mean_of_means<'a, G: Ord>(
        &self,
        values: impl IntoIterator<Item = (&'a str, G, f64)>,
    ) -> Estimate {
        self.grouped_series(values).estimate()
    }

    pub(crate) fn mean_series<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Series {
        self.grouped_series(values.into_iter().map(|(instance, value)| (instance, (), value)))
    }

    fn grouped_series<'a, G: Ord>(
        &self,
        values: impl IntoIterator<Item = (&'a str, G, f64)>,
    ) -> Series {
        let mut values = Vec::from_iter(values);
        values.sort_by(|x, y| x.1.cmp(&y.1));
        let (mut sample, mut slots) = (SampleBuilder::default(), 0);
        for group in values.chunk_by(|x, y| x.1 == y.1) {
            for &(instance, _, value) in group {
                sample.add(instance, [(slots, value), (slots + 1, 1.0)]);
            }
            slots += 2;
        }
        let [mean] = self.run_each(&sample.finish(slots), |totals| {
            let means = totals.chunks(2).filter_map(|group| ratio(group[0], group[1]));
            let (sum, count) = means.fold((0.0, 0.0), |(sum, n), mean| (sum + mean, n + 1.0));
            [ratio(sum, count)]
        });
        mean
    }

    pub(crate) fn rng(&self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.seed)
    }

    /// Computes some figures from the sample's sums, and again in every round.
    pub(crate) fn run<F: IntoIterator<Item = Option<f64>>>(
        &self,
        sample: &Sample,
        mut figures: impl FnMut(&[f64]) -> F,
    ) -> Vec<Series> {
        let start = |value| Series::new(value, sample.instances, self.confidence);
        let mut all: Vec<Series> = figures(&sample.totals()).into_iter().map(start).collect();
        let mut rng = self.rng();
        for _ in 0..self.rounds {
            let drawn = figures(&sample.redraw(sample.instances, &mut rng));
            all.iter_mut().zip(drawn).for_each(|(series, value)| series.push(value));
        }
        all
    }

    /// [`run`](Self::run) for a fixed number of figures.
    pub(crate) fn run_each<const N: usize>(
        &self,
        sample: &Sample,
        figures: impl FnMut(&[f64]) -> [Option<f64>; N],
    ) -> [Series; N] {
        let mut all = self.run(sample, figures).into_iter();
        std::array::from_fn(|_| all.next().expect("there is one series per figure"))
    }
}
