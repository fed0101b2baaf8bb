//! Which comparisons a group needs, and the rewards that their results give.

use opening_data::{Content, Winner};

use super::{FailedReward, RewardError, Rewards};
use crate::combining::usage_of;
use crate::{JudgeError, Judgement, Pair, Submission};

/// These make 65,280 judgements.
const MOST_AMONG_THEMSELVES: usize = 256;
const MOST_AGAINST_A_REFERENCE: usize = 32_768;

/// An input and the candidate answers to it.
///
/// The [module](super)'s documentation has an example.
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    input: &'a Content,
    candidates: &'a [Content],
    reference: Option<&'a Content>,
}

/// A candidate and its rival, which is the reference where it is `None`.
type Meeting = (usize, Option<usize>);

impl<'a> Group<'a> {
    /// From 2 to 256 candidates that all meet each other, in N(N−1) judgements.
    pub fn new(input: &'a Content, candidates: &'a [Content]) -> Self {
        Self { input, candidates, reference: None }
    }

    /// With a reference, from 1 to 32,768 candidates meet only that, in 2N judgements.
    #[must_use]
    pub fn against(self, reference: impl Into<Option<&'a Content>>) -> Self {
        Self { reference: reference.into(), ..self }
    }

    /// How many judgements it takes.
    pub fn judgements(&self) -> usize {
        let size = self.candidates.len();
        size.saturating_mul(if self.reference.is_some() { 2 } else { size.saturating_sub(1) })
    }

    /// Whether it has an allowed number of candidates.
    ///
    /// # Errors
    ///
    /// Fails where it has too few or too many.
    pub fn check(&self) -> Result<(), RewardError> {
        let (least, most, against) = match self.reference {
            Some(_) => (1, MOST_AGAINST_A_REFERENCE, "with a reference"),
            None => (2, MOST_AMONG_THEMSELVES, "without a reference"),
        };
        let given = self.candidates.len();
        let fits = (least..=most).contains(&given);
        fits.then_some(()).ok_or(RewardError::GroupSize { given, least, most, against })
    }

    fn meetings(&self) -> Vec<Meeting> {
        let all = 0..self.candidates.len();
        match self.reference {
            Some(_) => all.map(|one| (one, None)).collect(),
            None => all.flat_map(|one| (0..one).map(move |rival| (one, Some(rival)))).collect(),
        }
    }

    pub(crate) fn input(&self) -> &'a Content {
        self.input
    }

    /// The number of candidates.
    pub(crate) fn size(&self) -> usize {
        self.candidates.len()
    }

    /// The candidates, and then any reference.
    pub(crate) fn answers(&self) -> impl Iterator<Item = &'a Content> + use<'a> {
        self.candidates.iter().chain(self.reference)
    }

    /// Each meeting in both orders, as two places among the [`answers`](Self::answers).
    pub(crate) fn orders(&self) -> Vec<[usize; 2]> {
        let both_orders = |(one, rival): Meeting| {
            let rival = rival.unwrap_or(self.candidates.len());
            [[one, rival], [rival, one]]
        };
        self.meetings().into_iter().flat_map(both_orders).collect()
    }

    pub(super) fn pairs(&self) -> Vec<Pair<'a>> {
        let answers = Vec::from_iter(self.answers());
        self.orders()
            .into_iter()
            .map(|[a, b]| Pair::new(self.input, answers[a], answers[b]))
            .collect()
    }

    pub(super) fn submissions(&self) -> Vec<Submission<'a>> {
        self.answers().map(|answer| Submission::new(self.input, answer)).collect()
    }

    /// The rewards from the results of [`pairs`](Self::pairs).
    pub(super) fn settle(&self, results: &[Result<Judgement, JudgeError>]) -> Rewards {
        let usage = results.iter().map(usage_of).sum();
        let (mut decided, mut failed) = (Vec::new(), Vec::new());
        for (meeting, orders) in self.meetings().into_iter().zip(results.as_chunks().0) {
            match orders {
                [Ok(given), Ok(swapped)] => {
                    // A lead runs from −1 to 1, and a share of a win from 0 to 1.
                    let mean_lead = (lead(given) - lead(swapped)) / 2.0;
                    decided.push((meeting, 0.5 + mean_lead / 2.0));
                }
                [Err(error), _] | [_, Err(error)] => failed.push((meeting, error)),
            }
        }

        let size = self.candidates.len();
        let causes = drop_failing_candidates(size, &failed);
        let mut shares = vec![Vec::new(); size];
        for ((one, rival), share) in decided {
            if members((one, rival)).all(|member| causes[member].is_none()) {
                shares[one].push(share);
                rival.into_iter().for_each(|rival| shares[rival].push(1.0 - share));
            }
        }
        let mean = |shares: &Vec<f64>| {
            (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
        };
        let rewards: Vec<_> = shares.iter().map(mean).collect();
        let failed_reward = |candidate: usize| {
            // A candidate whose rivals have all dropped out shares their cause.
            let error = causes[candidate].or(failed.first().map(|&(_, error)| error))?;
            Some(FailedReward { candidate, error: error.clone() })
        };
        let gaps =
            (0..size).filter(|&at| rewards[at].is_none()).filter_map(failed_reward).collect();
        Rewards { rewards, gaps, usage, signals: Vec::new() }
    }
}

fn members((one, rival): Meeting) -> impl Iterator<Item = usize> {
    std::iter::once(one).chain(rival)
}

/// Takes out the candidates with the most failures until none is left among the rest. These then
/// have all met the same rivals, so a failure cannot favour one of them.
fn drop_failing_candidates<'e>(
    size: usize,
    failed: &[(Meeting, &'e JudgeError)],
) -> Vec<Option<&'e JudgeError>> {
    let mut causes = vec![None; size];
    let mut open = failed.to_vec();
    while !open.is_empty() {
        let mut failures = vec![0; size];
        open.iter().flat_map(|&(meeting, _)| members(meeting)).for_each(|at| failures[at] += 1);
        let most = failures.iter().max();
        for &(meeting, error) in &open {
            for member in members(meeting).filter(|&at| failures.get(at) == most) {
                causes[member].get_or_insert(error);
            }
        }
        open.retain(|&(meeting, _)| members(meeting).all(|at| causes[at].is_none()));
    }
    causes
}

/// How far side A is ahead, from −1 to 1. A lean is half a win.
fn lead(judgement: &Judgement) -> f64 {
    match (judgement.probabilities, judgement.winner) {
        (Some(chance), _) => (chance.a - chance.b) + (chance.tie_a - chance.tie_b) / 2.0,
        (None, Winner::A) => 1.0,
        (None, Winner::TieA) => 0.5,
        (None, Winner::Tie) => 0.0,
        (None, Winner::TieB) => -0.5,
        (None, Winner::B) => -1.0,
    }
}
