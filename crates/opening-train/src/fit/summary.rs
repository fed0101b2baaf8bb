//! How well the judges agree with the held-out labels.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{Verdict, Winner, model_key};
use opening_metrics::{AgreementRule, Agreements, Bootstrap, Estimate, agreement, majority};
use serde::Serialize;

use super::LossTerms;
use crate::{Accounts, Example, Result, Source};

/// One of the judges that a [`TrainSummary`] compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Variant {
    /// The built-in judge.
    Untrained,
    /// Trained without the reference-augmented pairs, where there are those and others.
    WithoutAugmented,
    /// Trained on every kind of pair.
    Trained,
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Untrained => "untrained",
            Self::WithoutAugmented => "without augmented",
            Self::Trained => "trained",
        })
    }
}

/// One judge's results on some held-out pairs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The kind of pair, or `None` for all kinds together.
    pub source: Option<Source>,
    /// The judge.
    pub judge: Variant,
    /// Its agreement with the labels, overall and for seen and unseen generators.
    pub agreement: Agreements,
    /// Its force-divided agreement less the untrained judge's, paired battle by battle.
    pub gain: Option<Estimate>,
}

/// What a training did, and how well.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrainSummary {
    /// The pairs that the head was fitted to, by kind.
    pub trained_on: BTreeMap<Source, usize>,
    /// The results on pairs that the judge in question was not fitted to.
    pub held_out: Vec<HeldOut>,
    /// The pairs kept out of training because an unseen generator is in them.
    pub unseen_pairs: usize,
    /// The mean of each loss term in each epoch.
    pub loss: Vec<LossTerms>,
    /// What was left out.
    #[serde(flatten)]
    pub accounts: Accounts,
}

/// What each judge said of each held-out example. All have the same examples in the same order.
pub(super) type Predictions<'a> = BTreeMap<Variant, Vec<(&'a Example<'a>, Winner)>>;

pub(super) fn involves(verdict: &Verdict, model: &str) -> bool {
    [verdict.battle.a.key(), verdict.battle.b.key()].contains(&model_key(model))
}

/// Rows for each kind of pair, after those for all kinds if there are several.
pub(super) fn held_out(
    predictions: &Predictions<'_>,
    unseen: &[&str],
    bootstrap: &Bootstrap,
) -> Result<Vec<HeldOut>> {
    let sources: BTreeSet<Source> =
        predictions.values().flatten().map(|(example, _)| example.source).collect();
    let together = (sources.len() > 1).then_some(None);
    let mut rows = Vec::new();
    for source in together.into_iter().chain(sources.iter().copied().map(Some)) {
        let mut untrained: Option<Vec<f64>> = None;
        for (&judge, predicted) in predictions {
            let (mut labels, mut verdicts) = (Vec::new(), Vec::new());
            for &(example, winner) in predicted {
                if source.is_none_or(|source| source == example.source) {
                    labels.push(example.verdict.clone());
                    verdicts.push(Verdict::new(example.verdict.battle.clone(), winner));
                }
            }
            // Both list the same battles, so their majorities line up.
            let (labels, verdicts) = (majority(&labels), majority(&verdicts));
            let credit = |(x, y): (&Verdict, &Verdict)| {
                AgreementRule::ForceDivided.credit(x.winner, y.winner).unwrap_or_default()
            };
            let credits = Vec::from_iter(labels.iter().zip(&verdicts).map(credit));
            let gain = untrained.as_ref().map(|before| {
                let gains = credits.iter().zip(before).map(|(after, before)| after - before);
                bootstrap.mean(labels.iter().map(|label| label.battle.cluster()).zip(gains))
            });
            untrained.get_or_insert(credits);

            let present = |model: &&str| labels.iter().any(|label| involves(label, model));
            let unseen = Vec::from_iter(unseen.iter().copied().filter(present));
            let agreement = agreement(&labels, &verdicts, &unseen, bootstrap)?;
            rows.push(HeldOut { source, judge, agreement, gain });
        }
    }
    Ok(rows)
}
