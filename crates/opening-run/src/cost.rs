use std::collections::HashSet;

use opening_data::OnProgress;
use opening_judge::{Price, Usage};
use serde::{Deserialize, Serialize};

use crate::{Outcome, Result, Run, Work};

/// What hosted models counted for a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// For its results, those from the store included. If more than one version of a model gave
    /// them, they are not all one judge's.
    pub results: Usage,
    /// In this call, failures included.
    pub spent: Usage,
    /// The same in dollars, where the run was given a [price](Run::with_price).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dollars: Option<Dollars>,
}

/// A [`Cost`] at a price.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dollars {
    /// For a million tokens.
    pub price: Price,
    /// For the run's results.
    pub results: f64,
    /// In this call.
    pub spent: f64,
}

// A price times a count is never NaN.
impl Eq for Dollars {}

impl Cost {
    /// Whether no hosted model had a part.
    pub fn is_empty(&self) -> bool {
        self.results.is_empty() && self.spent.is_empty()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.results.add(&other.results);
        self.spent.add(&other.spent);
        let [ours, theirs] = [self.dollars, other.dollars].map(|dollars| Some(dollars?.price));
        self.set_price(ours.filter(|_| ours == theirs));
    }

    pub(crate) fn set_price(&mut self, price: Option<Price>) {
        let at = |price: Price| Dollars {
            price,
            results: price.of(&self.results),
            spent: price.of(&self.spent),
        };
        self.dollars = price.map(at);
    }

    /// The note for one result, which names its model versions where those changed in the run.
    pub(crate) fn version_note(&self, usage: &Usage) -> Option<String> {
        let versions = Vec::from_iter(usage.versions.values().flatten().map(String::as_str));
        (self.results.version_changed() && !versions.is_empty())
            .then(|| format!("answered by {}", versions.join(", ")))
    }
}

impl Run {
    /// [`perform`](Self::perform), adding to `cost` once for each distinct item.
    pub(crate) fn perform_at_cost<W: Work>(
        &self,
        work: &W,
        items: &[&W::Item],
        usage: fn(&W::Output) -> &Usage,
        cost: &mut Cost,
        progress: OnProgress<'_>,
    ) -> Result<std::vec::IntoIter<Outcome<W::Output>>> {
        let outcomes = self.perform(work, items, progress)?;
        let mut seen = HashSet::new();
        for (_, outcome) in items.iter().zip(&outcomes).filter(|(i, _)| seen.insert(work.key(i))) {
            match outcome {
                Outcome::Done { output, reused } => {
                    cost.results.add(usage(output));
                    if !reused {
                        cost.spent.add(usage(output));
                    }
                }
                Outcome::Failed(error) => cost.spent.add(&error.usage),
                Outcome::NotReached => {}
            }
        }
        cost.set_price(self.price);
        Ok(outcomes.into_iter())
    }
}
