//! How often a judge takes people's side.

use std::collections::BTreeSet;

use opening_data::Side;
use opening_metrics::{AgreementRule, Bootstrap, Calibration, Estimate, Interval};
use serde::{Deserialize, Serialize};

use super::cases::{Decided, Shares, credit, longer_text};
use crate::{RatedPair, RatedSet};

/// A judge's verdicts on one set of pairs, each pooled over both orders.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetResult {
    /// The set's name.
    pub name: String,
    /// The share of pairs on which it takes the majority's side. A leaning tie counts for its
    /// side, and a plain tie counts half.
    pub agreement: Option<f64>,
    /// Its interval.
    pub interval: Option<Interval>,
    /// The same share for "the longer text wins", on the same pairs.
    pub longer_text: Option<f64>,
    /// The judge's share less that one, with the interval of the paired difference.
    pub over_longer_text: Estimate,
    /// How often two raters of one pair gave the same label, where pairs have several.
    pub two_raters: Option<f64>,
    /// The share of pairs on which the two orders took opposite sides.
    pub flips: Option<f64>,
    /// Whether it is right as often as it says, where it gives probabilities.
    pub calibration: Option<Calibration>,
    /// The pairs with a verdict. Without any, no share has a value.
    pub pairs: usize,
    /// The different questions among them.
    pub questions: usize,
    /// The pairs left out because people's majority takes no side.
    pub undecided: usize,
    /// The pairs with no verdict.
    pub failed: usize,
}

#[derive(Debug, Default)]
pub(super) struct SetTally {
    pub(super) name: String,
    pub(super) failed: usize,
    undecided: usize,
    agreement: Shares,
    longer_text: Shares,
    two_raters: Shares,
    flips: Shares,
    /// Each question, the judge's chance for A, and people's side.
    forecasts: Vec<(String, f64, Side)>,
}

impl SetTally {
    pub(super) fn new(set: &RatedSet) -> Self {
        Self { name: set.name.clone(), undecided: set.undecided, ..Self::default() }
    }

    pub(super) fn add(&mut self, pair: &RatedPair, decided: &Decided) {
        let RatedPair { question, votes, majority, .. } = pair;
        self.agreement.push(question, credit(decided.pooled.winner, *majority));
        self.longer_text.push(question, credit(longer_text(pair.answers.each_ref()), *majority));
        self.flips.push(question, decided.is_flipped());
        self.forecasts
            .extend(decided.chance_of_a().map(|chance| (question.clone(), chance, *majority)));
        for (at, &vote) in votes.iter().enumerate() {
            let same_label = |&other| AgreementRule::WithTies.credit(vote, other);
            votes[..at]
                .iter()
                .filter_map(same_label)
                .for_each(|same| self.two_raters.push(question, same));
        }
    }

    pub(super) fn finish(self, bootstrap: &Bootstrap) -> SetResult {
        let share = |of: &Shares| of.rate(&Bootstrap::OFF).rate;
        let agreement = self.agreement.rate(bootstrap);
        let differences = (self.agreement.iter().zip(self.longer_text.iter()))
            .map(|((question, judge), (_, baseline))| (question, judge - baseline));
        let forecasts =
            self.forecasts.iter().map(|(question, chance, side)| (&**question, *chance, *side));
        SetResult {
            agreement: agreement.rate,
            interval: agreement.interval,
            longer_text: share(&self.longer_text),
            over_longer_text: bootstrap.mean(differences),
            two_raters: share(&self.two_raters),
            flips: share(&self.flips),
            calibration: Calibration::of(forecasts, bootstrap),
            pairs: agreement.battles,
            questions: BTreeSet::from_iter(self.agreement.iter().map(|(question, _)| question))
                .len(),
            undecided: self.undecided,
            failed: self.failed,
            name: self.name,
        }
    }
}
