//! What the combinators share.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use opening_data::{Probabilities, Side, Winner};

use crate::{Capacity, ErrorKind, Judge, JudgeError, Judgement, Pair, Usage};

/// The version of the rules in [`pool`], for the identities of the judges that use it.
pub(crate) const POOLING_VERSION: u32 = 2;

/// A judge inside a combinator.
#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) judge: Box<dyn Judge>,
    turn: Mutex<()>,
}

impl Member {
    pub(crate) fn new(judge: impl Judge + 'static) -> Self {
        Self { judge: Box::new(judge), turn: Mutex::new(()) }
    }

    /// A local judge that wants one call at a time gets that, however many a hosted one takes.
    pub(crate) fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        if pairs.is_empty() {
            return Vec::new();
        }
        let alone = self.judge.capacity().concurrency <= 1;
        let _turn = alone.then(|| self.turn.lock().unwrap_or_else(PoisonError::into_inner));
        JudgeError::one_each(self.judge.judge(pairs), pairs.len())
    }
}

/// The smallest batch, so that a kill loses little, and the most calls at once.
pub(crate) fn joint_capacity<'a>(members: impl IntoIterator<Item = &'a Member>) -> Capacity {
    let join = |x: Capacity, y: Capacity| {
        Capacity::new(x.batch.min(y.batch), x.concurrency.max(y.concurrency))
    };
    members.into_iter().map(|member| member.judge.capacity()).reduce(join).unwrap_or_default()
}

/// Every opinion on one pair, or the error that matters most, with the cost of them all.
pub(crate) fn all_or_error(
    results: Vec<Result<Judgement, JudgeError>>,
) -> Result<Vec<Judgement>, JudgeError> {
    // A fatal error has to reach the caller, whatever became of the other opinions.
    let rank = |error: &&JudgeError| match error.kind {
        ErrorKind::Fatal => 0,
        ErrorKind::Deferred => 2,
        _ => 1,
    };
    let errors = results.iter().filter_map(|result| result.as_ref().err());
    let Some(worst) = errors.min_by_key(rank) else { return results.into_iter().collect() };
    Err(JudgeError { usage: results.iter().map(usage_of).sum(), ..worst.clone() })
}

/// Reviews a pooled result. The opinions in it were not kept, so a failure cannot become a verdict
/// by itself: it is judged again once a judge no longer stands by it.
pub(crate) fn review_pooled<'a>(
    judges: impl IntoIterator<Item = &'a dyn Judge>,
    pair: Pair<'_>,
    stored: Result<Judgement, JudgeError>,
) -> Option<Result<Judgement, JudgeError>> {
    let stands_by_failure =
        |judge: &dyn Judge| matches!(judge.review(pair, stored.clone()), Some(Err(_)));
    (stored.is_ok() || judges.into_iter().all(stands_by_failure)).then_some(stored)
}

pub(crate) fn usage_of(result: &Result<Judgement, JudgeError>) -> &Usage {
    result.as_ref().map_or_else(|error| &error.usage, |judgement| &judgement.usage)
}

/// The mean of the probabilities where every opinion has them, and otherwise `by_labels`. All
/// notes and costs are kept.
pub(crate) fn pool(opinions: &[Judgement], by_labels: Winner) -> Judgement {
    let sums = opinions.iter().try_fold([0.0; 4], |sums, opinion| {
        let more = opinion.probabilities?.to_array();
        Some(std::array::from_fn(|at| sums[at] + more[at]))
    });
    let mean = sums.and_then(Probabilities::from_weights);
    let mut pooled = Judgement::from(mean.map_or(by_labels, |mean| winner_of(mean, by_labels)));
    pooled.probabilities = mean;
    pooled.flipped = opinions.iter().filter_map(|opinion| opinion.flipped).max();
    pooled.split = opinions.iter().filter_map(|opinion| opinion.split).max();
    pooled.usage = opinions.iter().map(|opinion| &opinion.usage).sum();
    for note in opinions.iter().flat_map(|opinion| &opinion.notes) {
        if !pooled.notes.contains(note) {
            pooled.notes.push(note.clone());
        }
    }
    pooled
}

/// The mean gives a clear win only where the labels do. Two opposite and nearly certain opinions
/// average to 51% against 49%, which is a tie however little chance either gave to one.
fn winner_of(mean: Probabilities, by_labels: Winner) -> Winner {
    let likeliest = mean.winner();
    if likeliest.is_tie() || likeliest == by_labels {
        return likeliest;
    }
    match (mean.a + mean.tie_a).total_cmp(&(mean.b + mean.tie_b)) {
        Ordering::Greater => Winner::TieA,
        Ordering::Equal => Winner::Tie,
        Ordering::Less => Winner::TieB,
    }
}

/// Whether one opinion is for A, outright or leaning, and another for B.
pub(crate) fn take_opposite_sides(opinions: &[Judgement]) -> bool {
    let has_supporter = |side| opinions.iter().any(|opinion| opinion.winner.side() == Some(side));
    Side::BOTH.into_iter().all(has_supporter)
}

/// The labels' total in favour of A, where a win counts 2 and a lean 1.
pub(crate) fn points_for_a(opinions: &[Judgement]) -> i32 {
    let points = |winner: Winner| {
        winner.side().map_or(0, |side| side.pick(1, -1)) * if winner.is_tie() { 1 } else { 2 }
    };
    opinions.iter().map(|opinion| points(opinion.winner)).sum()
}

/// The tie that leans as these points do.
pub(crate) fn leaning(points_for_a: i32) -> Winner {
    match points_for_a {
        1.. => Winner::TieA,
        0 => Winner::Tie,
        ..0 => Winner::TieB,
    }
}
