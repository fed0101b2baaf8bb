use opening_data::Winner;

use crate::combining::{POOLING_VERSION, all_or_error, leaning, points_for_a};
use crate::combining::{pool, review_pooled, take_opposite_sides};
use crate::{Capacity, Identity, Judge, JudgeError, Judgement, Pair, Pointwise};

/// Judges each pair in both orders and averages, which cancels a bias for one side.
///
/// A win counts 2 and a lean 1, and only a total of 3 or more can be a win. So orders that
/// disagree are a tie, and the judgement is marked as [`flipped`](Judgement::flipped). The tie
/// leans as the mean of the probabilities does, or without them as that total does. If either
/// order fails, so does the pair.
///
/// The [crate](crate)'s documentation has an example.
#[derive(Clone, Debug)]
pub struct BothOrders<J>(J);

impl<J: Judge> BothOrders<J> {
    /// Wraps a judge.
    pub fn new(judge: J) -> Self {
        Self(judge)
    }
}

impl<J: Judge> Judge for BothOrders<J> {
    fn identity(&self) -> Identity {
        self.0.identity().wrapped("both orders").with("pooling of orders", POOLING_VERSION)
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let both: Vec<Pair<'_>> = pairs.iter().flat_map(|&pair| [pair, pair.swapped()]).collect();
        let results = JudgeError::one_each(self.0.judge(&both), both.len());
        let combine = |[given, swapped]: &[Result<Judgement, JudgeError>; 2]| {
            let orders = vec![given.clone(), swapped.clone().map(Judgement::swapped)];
            Ok(average_orders(&all_or_error(orders)?))
        };
        results.as_chunks().0.iter().map(combine).collect()
    }

    fn revision(&self, pair: Pair<'_>) -> u32 {
        self.0.revision(pair)
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        review_pooled([&self.0 as &dyn Judge], pair, stored)
    }

    fn capacity(&self) -> Capacity {
        self.0.capacity()
    }

    fn pointwise(&self) -> Option<&dyn Pointwise> {
        // Scores have no order.
        self.0.pointwise()
    }
}

/// One judgement from those of both orders, which must be on the same sides.
pub fn average_orders(orders: &[Judgement]) -> Judgement {
    let by_labels = match points_for_a(orders) {
        3.. => Winner::A,
        ..=-3 => Winner::B,
        points => leaning(points),
    };
    let explanation = orders.first().and_then(|given| given.explanation.clone());
    let flipped = Some(take_opposite_sides(orders));
    let reason = orders.first().and_then(|given| given.reason.clone());
    Judgement { explanation, reason, flipped, ..pool(orders, by_labels) }
}
