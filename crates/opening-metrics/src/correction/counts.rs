//! One model's battles by outcome, and the win rates that follow from them.

use opening_data::{Side, Winner};

use crate::uncertainty::ratio;
use crate::{Tally, TieRule};

const OUTCOMES: usize = Winner::ALL.len();
/// People's five outcomes, then [`NOT_VOTED`] and [`FORFEIT`].
const COLUMNS: usize = OUTCOMES + 2;
pub(super) const NOT_VOTED: usize = OUTCOMES;
pub(super) const FORFEIT: usize = OUTCOMES + 1;
/// The slots of one model: a row for each outcome in the judge's verdicts.
pub(super) const WIDTH: usize = OUTCOMES * COLUMNS;

pub(super) fn slot(model: usize, judged: usize, column: usize) -> usize {
    model * WIDTH + judged * COLUMNS + column
}

pub(super) fn is_voted(slot: usize) -> bool {
    slot % COLUMNS < OUTCOMES
}

pub(super) fn is_forfeit(slot: usize) -> bool {
    slot % COLUMNS == FORFEIT
}

/// Whether the judge's verdicts help to estimate the battles that people did not vote on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Estimator {
    Corrected,
    PeopleAlone,
}

/// One model's [`WIDTH`] counts.
#[derive(Clone, Copy)]
pub(super) struct Counts<'a>(pub(super) &'a [f64]);

impl Counts<'_> {
    fn row(&self, judged: usize) -> &[f64] {
        &self.0[judged * COLUMNS..][..COLUMNS]
    }

    pub(super) fn people(self) -> Tally {
        let column = |voted: usize| (0..OUTCOMES).map(|judged| self.row(judged)[voted]).sum();
        Tally::from_counts(std::array::from_fn(column))
    }

    pub(super) fn forfeits(self) -> Tally {
        Tally::from_counts(std::array::from_fn(|judged| self.row(judged)[FORFEIT]))
    }

    /// All the judge's verdicts, forfeits included.
    pub(super) fn judge(self) -> Tally {
        Tally::from_counts(std::array::from_fn(|judged| self.row(judged).iter().sum()))
    }

    /// Wins and counted battles are estimated apart, since a rule may leave ties out.
    pub(super) fn win_rate(self, rule: TieRule, estimator: Estimator) -> Option<f64> {
        if self.judge().battles() > self.forfeits().battles() {
            self.people().win_rate(rule)?;
        }
        let credits = Winner::ALL.map(|winner| rule.credit(winner, Side::A));
        let won = self.total(credits.map(Option::unwrap_or_default), estimator);
        let counted = self.total(credits.map(|credit| f64::from(credit.is_some())), estimator);
        ratio(won, counted).map(|rate| rate.clamp(0.0, 1.0))
    }

    /// The sum of the outcomes' `values` over all battles, had people voted on every judged one.
    ///
    /// Forfeits are known and added as they are. For the rest, people's mean is moved by a slope
    /// times how far the judge's mean on all of them lies from its mean on the voted ones. The
    /// slope of least variance is that of people's values on the judge's, so a useless judge
    /// changes nothing.
    fn total(self, values: [f64; OUTCOMES], estimator: Estimator) -> f64 {
        let (mut forfeited, mut judged, mut judge_sum) = (0.0, 0.0, 0.0);
        let mut voted = Regression::default();
        for (outcome, &judge_value) in values.iter().enumerate() {
            let row = self.row(outcome);
            forfeited += row[FORFEIT] * judge_value;
            let count: f64 = row[..FORFEIT].iter().sum();
            judged += count;
            judge_sum += count * judge_value;
            for (&count, people_value) in row.iter().zip(values) {
                voted.add(count, judge_value, people_value);
            }
        }
        if judged == 0.0 {
            return forfeited;
        }
        let slope = if estimator == Estimator::Corrected { voted.slope() } else { 0.0 };
        let judge_shift = judge_sum / judged - voted.judge / voted.count;
        forfeited + judged * (voted.people / voted.count + slope * judge_shift)
    }
}

/// The sums for a least-squares line of people's values on the judge's.
#[derive(Default)]
struct Regression {
    count: f64,
    judge: f64,
    people: f64,
    judge_squared: f64,
    product: f64,
}

impl Regression {
    fn add(&mut self, count: f64, judge: f64, people: f64) {
        self.count += count;
        self.judge += count * judge;
        self.people += count * people;
        self.judge_squared += count * judge * judge;
        self.product += count * judge * people;
    }

    fn slope(&self) -> f64 {
        let covariance = self.count * self.product - self.judge * self.people;
        let variance = self.count * self.judge_squared - self.judge * self.judge;
        ratio(covariance, variance).unwrap_or(0.0).clamp(0.0, 1.0)
    }
}
