//! The bootstrap of many means at once, for tables of scores.
//!
//! The instances that a round draws depend only on the seed and on how many there are. Means over
//! equally many instances therefore share each round's draw. The results are, to the last bit,
//! those of [`Bootstrap::mean_of_means`] for each by itself.

use std::collections::BTreeMap;

use rand::distr::{Distribution, Uniform};

use super::{Bootstrap, Estimate, Series, ratio};

/// So many rounds are summed side by side, which the compiler turns into vector arithmetic.
const ROUNDS_AT_ONCE: usize = 16;

/// How often each of those rounds draws one instance.
type Multiplicities = [f64; ROUNDS_AT_ONCE];

/// The values of one criterion, by instance. Instances are in the order of their keys.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    sums: Vec<f64>,
    /// `None` where each instance has exactly one value.
    counts: Option<Vec<f64>>,
}

impl Column {
    /// From each value with the place of its instance, among `instances`.
    pub(crate) fn new(instances: usize, values: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let (mut sums, mut counts) = (vec![0.0; instances], vec![0.0; instances]);
        for (instance, value) in values {
            sums[instance] += value;
            counts[instance] += 1.0;
        }
        Self { sums, counts: counts.iter().any(|&count| count != 1.0).then_some(counts) }
    }

    fn means(&self, drawn: &[Multiplicities]) -> [Option<f64>; ROUNDS_AT_ONCE] {
        let sums = weighted_sums(&self.sums, drawn);
        let counts = match &self.counts {
            Some(counts) => weighted_sums(counts, drawn),
            None => [drawn.len() as f64; ROUNDS_AT_ONCE],
        };
        std::array::from_fn(|round| ratio(sums[round], counts[round]))
    }
}

fn weighted_sums(values: &[f64], drawn: &[Multiplicities]) -> [f64; ROUNDS_AT_ONCE] {
    let mut sums = [0.0; ROUNDS_AT_ONCE];
    for (value, multiplicities) in values.iter().zip(drawn) {
        for round in 0..ROUNDS_AT_ONCE {
            sums[round] += multiplicities[round] * value;
        }
    }
    sums
}

/// In each round, the mean of the means of those columns that the round has values of.
fn mean_of_means(columns: &[Column], drawn: &[Multiplicities]) -> [Option<f64>; ROUNDS_AT_ONCE] {
    let by_column = Vec::from_iter(columns.iter().map(|column| column.means(drawn)));
    std::array::from_fn(|round| {
        let means = || by_column.iter().filter_map(|means| means[round]);
        ratio(means().fold(0.0, |sum, mean| sum + mean), means().count() as f64)
    })
}

impl Bootstrap {
    /// The mean of the columns' means for each table, whose columns must be equally long.
    pub(crate) fn means_of_columns(&self, tables: &[Vec<Column>]) -> Vec<Estimate> {
        let mut by_instances: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, table) in tables.iter().enumerate() {
            let instances = table.first().map_or(0, |column| column.sums.len());
            by_instances.entry(instances).or_default().push(at);
        }
        let mut estimates = vec![Estimate::default(); tables.len()];
        for (instances, places) in by_instances {
            let alike = Vec::from_iter(places.iter().map(|&at| &tables[at][..]));
            for (at, series) in places.into_iter().zip(self.resample(instances, &alike)) {
                estimates[at] = series.estimate();
            }
        }
        estimates
    }

    fn resample(&self, instances: usize, tables: &[&[Column]]) -> Vec<Series> {
        let Ok(any_instance) = Uniform::new(0, instances as u32) else { return Vec::new() };
        let mut drawn = vec![[1.0; ROUNDS_AT_ONCE]; instances];
        let observed = |table: &&[Column]| {
            Series::new(mean_of_means(table, &drawn)[0], instances, self.confidence())
        };
        let mut all = Vec::from_iter(tables.iter().map(observed));

        let mut rng = self.rng();
        for first_round in (0..self.rounds()).step_by(ROUNDS_AT_ONCE) {
            let rounds = ROUNDS_AT_ONCE.min(self.rounds() - first_round);
            drawn.fill([0.0; ROUNDS_AT_ONCE]);
            for round in (0..rounds).flat_map(|round| std::iter::repeat_n(round, instances)) {
                drawn[any_instance.sample(&mut rng) as usize][round] += 1.0;
            }
            for (series, table) in all.iter_mut().zip(tables) {
                mean_of_means(table, &drawn)[..rounds].iter().for_each(|&mean| series.push(mean));
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_bits_of_the_general_bootstrap_with_absent_and_repeated_values() {
        let ids = Vec::from_iter((0..40).map(|number| format!("q{number:02}")));
        let complete = Vec::from_iter((0..40).map(|at| (at, (at as f64).sqrt())));
        let patchy = vec![(3, 0.1), (3, 0.7), (17, 0.0), (39, 2.5)];
        let bootstrap = Bootstrap::new(5).with_rounds(101);

        let criteria = [complete, patchy];
        let values = criteria.iter().enumerate().flat_map(|(criterion, values)| {
            values.iter().map(move |&(at, value)| (at, criterion, value))
        });
        let general =
            bootstrap.mean_of_means(values.map(|(at, group, value)| (&*ids[at], group, value)));
        let table = Vec::from_iter(criteria.map(|values| Column::new(40, values)));
        assert_eq!(bootstrap.means_of_columns(&[table]), [general]);
        assert!(general.interval.is_some());
    }
}
