//! Gathers the verdicts of an exam as they arrive.

use std::collections::BTreeMap;

use opening_data::{Content, Side};
use opening_judge::{Identity, JudgeError};
use opening_metrics::Bootstrap;

use super::cases::{Decided, ProbeCase, Shares, credit, longer_text};
use super::probes::ProbeTally;
use super::sets::SetTally;
use super::{Biases, ExamFailure, ExamResults, conclusion};
use crate::{Group, Kind, RatedPair, RatedSet};

/// The tallies of an exam in progress.
#[derive(Debug, Default)]
pub struct ExamTally {
    probes: BTreeMap<Kind, ProbeTally>,
    sets: Vec<SetTally>,
    flips: Shares,
    picks_first: Shares,
    picks_longer_when_worse: Shares,
    failures: Vec<ExamFailure>,
}

impl ExamTally {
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

    /// Counts a pair of the latest set, with its verdict or as [`fail_probe`](Self::fail_probe)
    /// does.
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
