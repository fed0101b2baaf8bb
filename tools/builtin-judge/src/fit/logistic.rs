//! Multinomial logistic regression, and the gradient descent that it shares with the head.

use ndarray::{Array1, Array2, Axis};
use opening::judge::internal::builtin::Detector;

const STEPS: usize = 400;

/// Labelled feature vectors.
#[derive(Default)]
pub struct Samples {
    features: Vec<Vec<f32>>,
    /// Each one's class and weight.
    labels: Vec<(usize, f32)>,
}

impl Samples {
    pub fn push(&mut self, features: &[f32], class: usize, weight: f32) {
        self.features.push(features.into());
        self.labels.push((class, weight));
    }

    /// `variance` is that of the normal prior on each weight.
    pub fn fit<const N: usize>(&self, variance: f32) -> Detector<N> {
        let shape = (self.features.len(), self.features[0].len());
        let features = Array2::from_shape_fn(shape, |(row, column)| self.features[row][column]);
        let centre = features.sum_axis(Axis(0)) / shape.0 as f32;
        let mut inputs = features - &centre;
        inputs.push_column(Array1::ones(shape.0).view()).expect("there is a 1 for each row");

        let start = Array2::zeros((shape.1 + 1, N));
        let weights = minimise(start, STEPS, |weights| {
            let mut errors = inputs.dot(weights);
            for (mut row, &(class, weight)) in errors.rows_mut().into_iter().zip(&self.labels) {
                let top = row.fold(f32::MIN, |top, &logit| top.max(logit));
                row.mapv_inplace(|logit| (logit - top).exp());
                row /= row.sum();
                row[class] -= 1.0;
                row *= weight;
            }
            let mut prior = &*weights / variance;
            prior.row_mut(shape.1).fill(0.0);
            inputs.t().dot(&errors) + prior
        });
        Detector(std::array::from_fn(|class| {
            let mut row = weights.column(class).to_vec();
            // The centre moves into the bias, so that the detector takes embeddings as they are.
            row[shape.1] -=
                centre.iter().zip(&row).map(|(mean, weight)| mean * weight).sum::<f32>();
            vec![row]
        }))
    }
}

/// Adam on the whole batch, with a step that falls to nothing. `gradient` may first move the point
/// back within bounds.
pub fn minimise(
    mut point: Array2<f32>,
    steps: usize,
    gradient: impl Fn(&mut Array2<f32>) -> Array2<f32>,
) -> Array2<f32> {
    let mut mean = Array2::<f32>::zeros(point.dim());
    let mut mean_square = mean.clone();
    for step in 0..steps {
        let slope = gradient(&mut point);
        mean = 0.9 * &mean + 0.1 * &slope;
        mean_square = 0.99 * &mean_square + 0.01 * &slope * &slope;
        let rate = 0.1 * (1.0 - step as f32 / steps as f32);
        point = point - rate * &mean / (mean_square.sqrt() + 1e-6);
    }
    point
}
