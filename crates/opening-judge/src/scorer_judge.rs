//! A judge that scores each answer by itself and compares the scores.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use opening_data::{CriterionScore, Digest, Explanation};

use crate::{AnswerScores, Capacity, Identity, Judge, JudgeError, Judgement, Pair};
use crate::{Pointwise, Scorer, Submission, Usage};

/// More answers than the largest group of rewards has.
const REMEMBERED_ANSWERS: NonZeroUsize = NonZeroUsize::new(1 << 16).unwrap();

type Scored = Result<AnswerScores, JudgeError>;

/// Any [`Scorer`] as a [`Judge`]: the answer with the higher [`AnswerScores::overall`] wins, and
/// equal scores tie. The order of the answers cannot matter.
///
/// The scores of the last 65,536 answers are remembered, so an answer is scored once however many
/// battles it is in. A judge is not told the task, so every criterion of a rubric applies.
///
/// ```
/// use opening_data::{Content, Winner};
/// use opening_judge::{FnScorer, Judge, Pair, ScorerJudge};
///
/// let judge = ScorerJudge::new(FnScorer::new("steps", |s| s.answer.steps.len() as f64));
/// let (input, a, b) = (Content::text("Make tea."), Content::text("Boil."), Content::default());
/// assert_eq!(judge.judge_one(Pair::new(&input, &a, &b))?.winner, Winner::A);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Debug)]
pub struct ScorerJudge<S> {
    scorer: S,
    remembered: Mutex<LruCache<Digest, AnswerScores>>,
}

impl<S: Scorer> ScorerJudge<S> {
    /// Wraps a scorer.
    pub fn new(scorer: S) -> Self {
        Self { scorer, remembered: Mutex::new(LruCache::sparse(REMEMBERED_ANSWERS)) }
    }

    fn remembered(&self) -> MutexGuard<'_, LruCache<Digest, AnswerScores>> {
        self.remembered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One result for each submission. A request's cost is on the first result that needed it.
    fn score_each_once(&self, submissions: &[Submission<'_>]) -> Vec<Scored> {
        let keys = Vec::from_iter(submissions.iter().map(Submission::digest));
        let mut known: HashMap<Digest, Option<Scored>> = HashMap::new();
        let (mut new_keys, mut new_submissions) = (Vec::new(), Vec::new());
        for (key, &submission) in keys.iter().zip(submissions) {
            let Ok(key) = key else { continue };
            if let Entry::Vacant(slot) = known.entry(*key)
                && slot.insert(self.remembered().get(key).cloned().map(Ok)).is_none()
            {
                new_keys.push(*key);
                new_submissions.push(submission);
            }
        }
        if !new_keys.is_empty() {
            let results = JudgeError::one_each(self.scorer.score(&new_submissions), new_keys.len());
            for (key, result) in new_keys.into_iter().zip(results) {
                known.insert(key, Some(result.map(|scores| self.remember(key, scores))));
            }
        }
        let result_for = |key: Result<Digest, opening_data::Error>| {
            let scored = known.get_mut(&key?).and_then(Option::as_mut);
            let scored = scored.ok_or_else(|| JudgeError::fatal("an answer was not scored"))?;
            let with_cost = scored.clone();
            *usage_of(scored) = Usage::default();
            with_cost
        };
        keys.into_iter().map(result_for).collect()
    }

    /// Where two threads scored one answer at once, the first scores stand for both.
    fn remember(&self, key: Digest, mut scores: AnswerScores) -> AnswerScores {
        let usage = std::mem::take(&mut scores.usage);
        AnswerScores { usage, ..self.remembered().get_or_insert(key, || scores).clone() }
    }
}

impl<S: Scorer> Judge for ScorerJudge<S> {
    fn identity(&self) -> Identity {
        self.scorer.identity().wrapped("by scores")
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let submissions = Vec::from_iter(pairs.iter().flat_map(|pair| pair.submissions()));
        let mut scored = self.score_each_once(&submissions);
        let decide = |[a, b]: &mut [Scored; 2]| {
            let usage: Usage = [&*usage_of(a), &*usage_of(b)].into_iter().sum();
            match compare(a, b) {
                Ok(judgement) => Ok(Judgement { usage, ..judgement }),
                Err(error) => Err(JudgeError { usage, ..error }),
            }
        };
        scored.as_chunks_mut().0.iter_mut().map(decide).collect()
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        let Err(failure) = &stored else { return Some(stored) };
        // The failure does not say whose it is, and the other answer's scores were not kept.
        let stands_by_failure = |answer| {
            let submission = Submission::new(pair.input, answer);
            matches!(self.scorer.review(submission, Err(failure.clone())), Some(Err(_)))
        };
        [pair.a, pair.b].into_iter().any(stands_by_failure).then_some(stored)
    }

    fn capacity(&self) -> Capacity {
        self.scorer.capacity()
    }

    fn pointwise(&self) -> Option<&dyn Pointwise> {
        Some(self)
    }
}

impl<S: Scorer> Pointwise for ScorerJudge<S> {
    fn score_each(&self, submissions: &[Submission<'_>]) -> Vec<Scored> {
        self.score_each_once(submissions)
    }

    fn compare_scores(&self, a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError> {
        by_overall(a, b)
    }
}

fn by_overall(a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError> {
    Ok(a.overall()?.partial_cmp(&b.overall()?).unwrap_or(Ordering::Equal).into())
}

fn usage_of(scored: &mut Scored) -> &mut Usage {
    match scored {
        Ok(scores) => &mut scores.usage,
        Err(error) => &mut error.usage,
    }
}

fn compare(a: &Scored, b: &Scored) -> Result<Judgement, JudgeError> {
    let (a, b) = match (a, b) {
        (Ok(a), Ok(b)) => (a, b),
        // A fatal error must not hide behind the other side's passing one.
        (_, Err(error)) if error.kind == crate::ErrorKind::Fatal => return Err(error.clone()),
        (Err(error), _) | (_, Err(error)) => return Err(error.clone()),
    };
    let mut judgement = by_overall(a, b)?;
    judgement.explanation = Some(Explanation::Signals { a: a.values(), b: b.values() });
    judgement.reason = justifications([a, b]);
    judgement.notes = [&a.notes[..], &b.notes[..]].concat();
    judgement.notes.dedup();
    Ok(judgement)
}

/// A line for each score that the scorer justified, criterion by criterion.
fn justifications(sides: [&AnswerScores; 2]) -> Option<String> {
    let mut lines = Vec::new();
    for (side, scores) in ["A", "B"].into_iter().zip(sides) {
        for (name, CriterionScore { value, justification, .. }) in &scores.criteria {
            if !justification.trim().is_empty() {
                lines.push((name, format!("{name}, {value} for {side}: {}", justification.trim())));
            }
        }
    }
    lines.sort_by_key(|&(name, _)| name);
    lines.into_iter().map(|(_, line)| line).reduce(|all, line| format!("{all}\n{line}"))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use opening_data::{Content, Winner};

    use super::*;
    use crate::reward::{Group, rewards, scores};
    use crate::{ErrorKind, FnScorer};

    fn number(submission: Submission<'_>) -> f64 {
        submission.answer.steps[0].text.parse().unwrap()
    }

    #[test]
    fn each_answer_is_scored_and_paid_for_once() {
        let calls = AtomicUsize::new(0);
        let judge = ScorerJudge::new(FnScorer::new("number", |submission| {
            calls.fetch_add(1, Ordering::Relaxed);
            let usage = Usage { replies: 1, ..Usage::default() };
            AnswerScores { usage, ..number(submission).into() }
        }));
        let (input, answers) = (Content::text("?"), ["2", "9", "2.0", "-1"].map(Content::text));
        let earned = rewards(&judge, Group::new(&input, &answers)).unwrap();
        assert_eq!(earned.values().unwrap(), [0.5, 1.0, 0.5, 0.0]);
        assert_eq!((calls.load(Ordering::Relaxed), earned.usage.replies), (4, 4));
    }

    #[test]
    fn a_score_that_is_no_number_is_a_failure_and_never_a_loss() {
        let scorer = FnScorer::new("number", number);
        let (input, answers) = (Content::text("?"), ["1", "NaN", "3"].map(Content::text));
        let earned = scores(&scorer, &input, &answers).unwrap();
        assert_eq!(earned.rewards, [Some(1.0), None, Some(3.0)]);
        assert_eq!(earned.gaps[0].candidate, 1);

        let judge = ScorerJudge::new(scorer);
        let against = |rival| judge.judge_one(Pair::new(&input, &answers[0], &answers[rival]));
        assert_eq!(against(1).unwrap_err().kind, ErrorKind::Unparsable);
        assert_eq!(against(2).unwrap().winner, Winner::B);
        assert_eq!(against(0).unwrap().winner, Winner::Tie);
    }
}
