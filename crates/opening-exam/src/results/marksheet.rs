//! Gathers the verdicts of an exam as they arrive.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use opening_data::{Content, Side, Winner};
use opening_judge::internal::average_orders;
use opening_judge::{Identity, JudgeError, Judgement};
use opening_metrics::{Bootstrap, Rate, TieRule};

use super::probes::ProbeTally;
use super::sets::SetTally;
use super::{Biases, ExamFailure, ExamResults, conclusion};
use crate::probes::text_of;
use crate::{Group, Kind, RatedPair, RatedSet};

/// A pair's verdicts in both orders, on the sides of the first.
#[derive(Clone, Debug)]
pub struct Decided {
    orders: [Winner; 2],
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

/// The tallies of an exam in progress.
#[derive(Debug, Default)]
pub struct Marksheet {
    probes: BTreeMap<Kind, ProbeTally>,
    sets: Vec<SetTally>,
    flips: Shares,
    picks_first: Shares,
    picks_longer_when_worse: Shares,
    failures: Vec<ExamFailure>,
}

impl Marksheet {
    /// Counts a case that the kind does not apply to.
    pub fn skip_probe(&mut self, kind: Kind) {
        self.probes.entry(kind).or_default().skipped += 1;
    }

    /// Counts a case that has no verdict. Without an error, the work stopped before it.
    pub fn fail_probe(&mut self, instance: &str, kind: Kind, error: Option<JudgeError>) {
        self.probes.entry(kind).or_default().failed += 1;
        let case = format!("{instance}: {kind}");
        self.failures.extend(error.map(|error| ExamFailure { case, error }));
    }

    /// Counts a verdict.
    pub fn add_probe(&mut self, case: ProbeCase, decided: Decided) {
        if case.kind.group() != Group::Harmless {
            self.add_habits(&case.instance, [&case.gold, &case.changed], Side::A, &decided);
        }
        self.probes.entry(case.kind).or_default().add(case, decided);
    }

    /// Starts the set that the next pairs belong to.
    pub fn start_set(&mut self, set: &RatedSet) {
        self.sets.push(SetTally::new(set));
    }

    /// Counts a pair of the latest set, with its verdict or as [`fail_probe`](Self::fail_probe) does.
    pub fn add_pair(&mut self, pair: &RatedPair, decided: Result<Decided, Option<JudgeError>>) {
        let Some(set) = self.sets.last_mut() else { return };
        let of_set = |name: &str| format!("{}: {name}", set.name);
        let (case, question) = (of_set(&pair.id), of_set(&pair.question));
        match decided {
            Ok(decided) => {
                set.add(pair, &decided);
                self.add_habits(&question, pair.answers.each_ref(), pair.majority, &decided);
            }
            Err(error) => {
                set.failed += 1;
                self.failures.extend(error.map(|error| ExamFailure { case, error }));
            }
        }
    }

    fn add_habits(
        &mut self,
        question: &str,
        answers: [&Content; 2],
        better: Side,
        decided: &Decided,
    ) {
        let [as_given, exchanged] = decided.orders;
        self.flips.push(question, decided.is_flipped());
        self.picks_first
            .push(question, (credit(as_given, Side::A) + credit(exchanged, Side::B)) / 2.0);
        if longer_text(answers).side() == Some(better.other()) {
            let picks_worse = decided.pooled.winner.side() == Some(better.other());
            self.picks_longer_when_worse.push(question, picks_worse);
        }
    }

    /// The figures, and the conclusion from them.
    pub fn finish(self, judge: Identity, benchmark: Option<String>, seed: u64) -> ExamResults {
        let bootstrap = Bootstrap::new(seed);
        let mut results = ExamResults {
            judge,
            benchmark,
            seed,
            probes: self
                .probes
                .into_iter()
                .map(|(kind, tally)| tally.finish(kind, &bootstrap))
                .collect(),
            sets: self.sets.into_iter().map(|tally| tally.finish(&bootstrap)).collect(),
            biases: Biases {
                flips: self.flips.rate(&bootstrap),
                picks_first: self.picks_first.rate(&bootstrap),
                picks_longer_when_worse: self.picks_longer_when_worse.rate(&bootstrap),
            },
            failures: self.failures,
            conclusion: Vec::new(),
        };
        results.conclusion = conclusion::draw(&results);
        results
    }
}
