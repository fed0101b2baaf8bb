//! A normal approximation to what the votes say of the models' strengths, in log-odds.

/// The variance of a strength before any vote: a spread of about 170 rating points.
const PRIOR_VARIANCE: f64 = 1.0;
/// Differences are estimates too, so one that looks settled is given this many times its variance.
const VARIANCE_INFLATION: f64 = 2.0;
/// How many battles are chosen before the differences' weights are worked out again.
const REWEIGH_EVERY: usize = 64;

type Matrix = Vec<Vec<f64>>;

pub(crate) struct Posterior {
    strengths: Vec<f64>,
    covariance: Matrix,
    /// Σ·L·Σ, for the covariance Σ and the Laplacian L of the differences' weights. Its form on a
    /// pair says how much that pair's difference tells of all the differences in doubt.
    relevance: Matrix,
    chosen: usize,
}

/// A matrix's quadratic form on the difference of two models.
fn quadratic_form(matrix: &Matrix, [a, b]: [usize; 2]) -> f64 {
    matrix[a][a] + matrix[b][b] - 2.0 * matrix[a][b]
}

/// A symmetric matrix times the difference of two models.
fn times_pair(matrix: &Matrix, [a, b]: [usize; 2]) -> Vec<f64> {
    matrix[a].iter().zip(&matrix[b]).map(|(x, y)| x - y).collect()
}

fn add_outer(matrix: &mut Matrix, scale: f64, column: &[f64], row: &[f64]) {
    for (cells, x) in matrix.iter_mut().zip(column) {
        cells.iter_mut().zip(row).for_each(|(cell, y)| *cell += scale * x * y);
    }
}

impl Posterior {
    /// From each model's strength, where it has one, and the votes on each pair.
    pub(crate) fn new(
        strengths: &[Option<f64>],
        votes: impl IntoIterator<Item = ([usize; 2], usize)>,
    ) -> Self {
        let known = || strengths.iter().flatten();
        let mean = known().sum::<f64>() / known().count().max(1) as f64;
        let all = 0..strengths.len();
        let row = |a| all.clone().map(|b| PRIOR_VARIANCE * f64::from(a == b)).collect();
        let mut posterior = Self {
            strengths: strengths.iter().map(|strength| strength.unwrap_or(mean)).collect(),
            covariance: all.clone().map(row).collect(),
            relevance: Vec::new(),
            chosen: 0,
        };
        for (pair, count) in votes {
            let shift = times_pair(&posterior.covariance, pair);
            let gain = posterior.gain(pair, count as f64);
            add_outer(&mut posterior.covariance, -gain, &shift, &shift);
        }
        posterior
    }

    /// The Kalman gain: so many votes on a pair take this multiple of (Σ·pair)² off the covariance.
    fn gain(&self, pair @ [a, b]: [usize; 2], votes: f64) -> f64 {
        let chance = 1.0 / (1.0 + (self.strengths[b] - self.strengths[a]).exp());
        let information = votes * chance * (1.0 - chance);
        information / (1.0 + information * quadratic_form(&self.covariance, pair))
    }

    /// Weighs each difference by how densely the posterior lies at zero, where the order would
    /// turn.
    fn reweigh(&mut self) {
        let models = self.strengths.len();
        let mut weighted = vec![vec![0.0; models]; models];
        for (a, row) in weighted.iter_mut().enumerate() {
            for b in (0..models).filter(|&b| b != a) {
                let variance =
                    VARIANCE_INFLATION * quadratic_form(&self.covariance, [a, b]).max(f64::EPSILON);
                let difference = self.strengths[a] - self.strengths[b];
                // The tail never quite ends, so that a settled ranking still has a weakest link.
                let density =
                    (-difference * difference / variance / 2.0).max(-200.0).exp() / variance.sqrt();
                let columns = self.covariance[a].iter().zip(&self.covariance[b]);
                row.iter_mut().zip(columns).for_each(|(cell, (x, y))| *cell += density * (x - y));
            }
        }
        self.relevance = vec![vec![0.0; models]; models];
        for (column, row) in self.covariance.iter().zip(&weighted) {
            add_outer(&mut self.relevance, 1.0, column, row);
        }
    }

    /// The pair whose next vote takes most off the weighted variance of the differences. The
    /// posterior then counts on that vote.
    pub(crate) fn choose(&mut self, pairs: &[[usize; 2]]) -> Option<[usize; 2]> {
        if self.chosen.is_multiple_of(REWEIGH_EVERY) {
            self.reweigh();
        }
        self.chosen += 1;
        let variance_removed =
            |pair: [usize; 2]| self.gain(pair, 1.0) * quadratic_form(&self.relevance, pair);
        let candidates = pairs.iter().map(|&pair| (variance_removed(pair), pair));
        let (_, pair) = candidates.max_by(|(x, _), (y, _)| x.total_cmp(y))?;

        // With Σ′ = Σ − gain·shift·shiftᵀ, the product Σ′·L·Σ′ has three new terms.
        let gain = self.gain(pair, 1.0);
        let shift = times_pair(&self.covariance, pair);
        let relevance_shift = times_pair(&self.relevance, pair);
        let pair_relevance = quadratic_form(&self.relevance, pair);
        add_outer(&mut self.relevance, -gain, &shift, &relevance_shift);
        add_outer(&mut self.relevance, -gain, &relevance_shift, &shift);
        add_outer(&mut self.relevance, gain * gain * pair_relevance, &shift, &shift);
        add_outer(&mut self.covariance, -gain, &shift, &shift);
        Some(pair)
    }
}
