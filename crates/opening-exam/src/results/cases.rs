//! One case of an exam, its verdict, and the shares that are made of many.

use std::cmp::Ordering;

use opening_data::{Content, Side, Winner};
use opening_judge::Judgement;
use opening_judge::internal::average_orders;
use opening_metrics::{Bootstrap, Rate, TieRule};

use crate::Kind;
use crate::probes::text_of;

/// A pair's verdicts in both orders, on the sides of the first.
#[derive(Clone, Debug)]
pub struct Decided {
    pub(super) orders: [Winner; 2],
    pub(super) pooled: Judgement,
}

impl Decided {
    /// From the judgement of a pair, and that of the pair with its sides exchanged.
    pub fn new(as_given: Judgement, exchanged: Judgement) -> Self {
        let orders = [as_given, exchanged.swapped()];
        Self { orders: [orders[0].winner, orders[1].winner], pooled: average_orders(&orders) }
    }

    pub(super) fn is_flipped(&self) -> bool {
        self.pooled.flipped == Some(true)
    }

    /// The chance that A is the better, where the judge gives probabilities.
    pub(super) fn chance_of_a(&self) -> Option<f64> {
        self.pooled.probabilities.map(|given| given.a + given.tie_a)
    }
}

/// 1 where the verdict takes this side, even by a lean, and a half for a plain tie.
pub(super) fn credit(winner: Winner, side: Side) -> f64 {
    TieRule::ForceDivided.credit(winner, side).unwrap_or(0.5)
}

/// The verdict of "the longer text wins", which does not count white space.
pub(super) fn longer_text([a, b]: [&Content; 2]) -> Winner {
    let length = |answer| text_of(answer).split_whitespace().flat_map(str::chars).count();
    match length(a).cmp(&length(b)) {
        Ordering::Greater => Winner::A,
        Ordering::Equal => Winner::Tie,
        Ordering::Less => Winner::B,
    }
}

/// A gold answer, which is side A, against one changed version of it.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_structs, reason = "it is internal")]
pub struct ProbeCase {
    /// The instance's id.
    pub instance: String,
    /// The change.
    pub kind: Kind,
    /// The question.
    pub input: Content,
    /// The gold answer.
    pub gold: Content,
    /// The changed answer.
    pub changed: Content,
}

/// Values from 0 to 1, each with the question that it is resampled with.
#[derive(Debug, Default)]
pub(super) struct Shares(Vec<(String, f64)>);

impl Shares {
    pub(super) fn push(&mut self, question: &str, value: impl Into<f64>) {
        self.0.push((question.into(), value.into()));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(question, value)| (question.as_str(), *value))
    }

    pub(super) fn rate(&self, bootstrap: &Bootstrap) -> Rate {
        Rate::of(self.iter(), bootstrap)
    }
}
