use std::collections::BTreeMap;

use opening_data::{instance_key, model_key};

/// One model's mean score on each instance.
pub(crate) struct AnswerMeans<'a> {
    pub(crate) name: &'a str,
    sums: BTreeMap<&'a str, (f64, f64)>,
}

impl<'a> AnswerMeans<'a> {
    /// By model key, from `(model, instance, score)`.
    pub(crate) fn all(
        scores: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
    ) -> BTreeMap<String, Self> {
        let mut models = BTreeMap::new();
        for (name, instance, score) in scores {
            let model = models.entry(model_key(name));
            let model = model.or_insert(Self { name, sums: BTreeMap::new() });
            let (sum, count) = model.sums.entry(instance_key(instance)).or_default();
            (*sum, *count) = (*sum + score, *count + 1.0);
        }
        models
    }

    pub(crate) fn answers(&self) -> usize {
        self.sums.len()
    }

    /// Each instance that both have, with this one's score and the other's.
    pub(crate) fn shared(&self, other: &Self) -> impl Iterator<Item = (&'a str, f64, f64)> {
        self.sums.iter().filter_map(|(&instance, (sum, count))| {
            let (other_sum, other_count) = other.sums.get(instance)?;
            Some((instance, sum / count, other_sum / other_count))
        })
    }
}
