use std::sync::Arc;

use ndarray::{ArrayView1, aview1};

/// A vector of length 1 that stands for a text or an image. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding(Arc<[f32]>);

impl Embedding {
    /// Scales a vector to length 1. A vector of zeros stays as it is.
    pub fn new(values: impl IntoIterator<Item = f32>) -> Self {
        let values = Vec::from_iter(values);
        let length = aview1(&values).dot(&aview1(&values)).sqrt().max(f32::MIN_POSITIVE);
        Self(values.iter().map(|value| value / length).collect())
    }

    /// The direction of the sum of some embeddings of one model, or `None` where there are none.
    pub fn mean<'a>(embeddings: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let add =
            |sum: Vec<f32>, next: Vec<f32>| sum.iter().zip(next).map(|(x, y)| x + y).collect();
        embeddings.into_iter().map(|each| each.0.to_vec()).reduce(add).map(Self::new)
    }

    /// The direction of a weighted sum, or `None` where no weight is above zero.
    pub fn weighted_mean<'a>(parts: impl IntoIterator<Item = (f64, &'a Self)>) -> Option<Self> {
        let mut sum: Vec<f32> = Vec::new();
        for (weight, part) in parts.into_iter().filter(|(weight, _)| *weight > 0.0) {
            sum.resize(part.0.len(), 0.0);
            sum.iter_mut().zip(&*part.0).for_each(|(sum, value)| *sum += weight as f32 * value);
        }
        (!sum.is_empty()).then(|| Self::new(sum))
    }

    /// The components.
    pub fn as_slice(&self) -> &[f32] {
        &self.0
    }

    /// The cosine of the angle to another embedding of the same model.
    pub fn cosine(&self, other: &Self) -> f32 {
        let shared = self.0.len().min(other.0.len());
        ArrayView1::from(&self.0[..shared]).dot(&aview1(&other.0[..shared]))
    }
}
