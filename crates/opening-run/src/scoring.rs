//! Answers in, scores out.

use std::sync::Arc;

use opening_data::{
    Digest, Instance, OnProgress, Origin, Phase, Progress, Resolved, Score, model_key,
};
use opening_judge::{AnswerScores, Capacity, ErrorKind, Identity, JudgeError, Scorer, Submission};

use crate::answers::{Loader, missing_from_answer, missing_from_input};
use crate::keeping::{Extent, Saved, is_lasting};
use crate::manifest::{Part, WorkContent, work_digest};
use crate::work::Stored;
use crate::{AnswerSummary, Answers, Error, OnMissing, Outcome, Result, Run, Work};

/// One model's answer to one instance.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The instance.
    pub instance: &'a Instance,
    /// The model, where `Human` is the gold answer.
    pub model: &'a str,
}

impl<'a> Entry<'a> {
    /// The answer of `model` to `instance`.
    pub fn new(instance: &'a Instance, model: &'a str) -> Self {
        Self { instance, model }
    }
}

/// The result of [`Run::score`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scored {
    /// The scores, in the order of their entries.
    pub scores: Vec<Score>,
    /// What became of the other answers.
    pub summary: AnswerSummary,
    /// Where they were written.
    pub saved: Saved,
}

impl<'a> Answers<'a> {
    /// Every answer of these models, or of all that have a folder, instance by instance.
    ///
    /// # Errors
    ///
    /// Fails where a model is unknown.
    pub fn entries(&self, models: &[String]) -> Result<Vec<Entry<'a>>> {
        let mut names = Vec::new();
        for name in self.models(models)? {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let of = |instance| names.iter().map(move |&model| Entry { instance, model });
        Ok(self.benchmark.instances().iter().flat_map(of).collect())
    }
}

enum Prepared<'a> {
    Score { loaded: Loaded<'a>, missing: Vec<String> },
    Skip(String),
}

struct Loaded<'a> {
    input: Arc<Resolved>,
    answer: Arc<Resolved>,
    task: &'a str,
    digest: Digest,
}

impl Loaded<'_> {
    fn submission(&self) -> Submission<'_> {
        Submission::new(&self.input.content, &self.answer.content).in_task(self.task)
    }
}

impl Run {
    /// Scores every entry that the store does not hold yet, and writes `scores.json` and
    /// `score-summary.json`. An entry's failure is in the summary.
    ///
    /// No score that the run has is lost: [`Scored::saved`] says which were set aside.
    ///
    /// # Errors
    ///
    /// Fails where the policy is to forfeit, or the store or the run's files cannot be read or
    /// written.
    pub fn score(
        &self,
        scorer: &dyn Scorer,
        answers: &Answers<'_>,
        entries: &[Entry<'_>],
        progress: OnProgress<'_>,
    ) -> Result<Scored> {
        let policy = answers.policy;
        if [policy.missing_answer, policy.missing_image].contains(&OnMissing::Forfeit) {
            return Err(Error::Request("a score cannot be forfeited: use skip or judge".into()));
        }
        let (entries, beyond_limit) = self.within_limit(entries);
        let needed = entries.iter().map(|entry| (entry.instance, entry.model));
        let content = self.shard.map(|_| WorkContent::of(answers, needed));
        let ours = self.share(entries, |entry| &entry.instance.id);
        let (mut loader, mut prepared) = (Loader::new(*answers), Vec::new());
        for (_, entry) in &ours {
            prepared.push(prepare(&mut loader, answers, entry));
            progress(Progress::new(Phase::Reading, prepared.len(), ours.len()));
        }
        let items = Vec::from_iter(prepared.iter().filter_map(|prepared| match prepared {
            Ok(Prepared::Score { loaded, .. }) => Some(loaded),
            _ => None,
        }));
        let worker = scorer.identity();
        let mut summary = AnswerSummary {
            workers: vec![worker.clone()],
            reading: loader.reading,
            beyond_limit,
            ..Default::default()
        };
        let work = Scoring(scorer);
        let mut outcomes = self.perform_at_cost(
            &work,
            &items,
            |scores| &scores.usage,
            &mut summary.cost,
            progress,
        )?;

        let origin = Origin::Judge(worker.digest());
        let (mut scores, mut places) = (Vec::new(), Vec::new());
        for ((place, entry), prepared) in ours.into_iter().zip(prepared) {
            let whose = (entry.instance.id.as_str(), entry.model);
            let (outcome, missing) = match prepared {
                Ok(Prepared::Score { missing, .. }) => {
                    (outcomes.next().unwrap_or(Outcome::NotReached), missing)
                }
                Ok(Prepared::Skip(reason)) => {
                    summary.skip(whose, reason);
                    continue;
                }
                Err(error) => (Outcome::Failed(error), Vec::new()),
            };
            let Some(given) = summary.record(whose, outcome) else { continue };
            summary.note_missing(whose, &missing);
            let version = summary.cost.version_note(&given.usage);
            let mut score = Score::new(whose.0, whose.1, given.criteria);
            score.rubric = Some(scorer.rubric().into());
            score.judge = Some(worker.name_for(&given.usage));
            score.origin = origin;
            score.notes = given.notes.into_iter().chain(missing).chain(version).collect();
            scores.push(score);
            places.push(place);
        }
        let whole = Vec::from_iter(entries.iter().map(|entry| (&entry.instance.id, entry.model)));
        let work = work_digest(&(whole, policy));
        let unfinished = summary.counts.unfinished();
        let usage = &summary.cost.results;
        let part = Part { work, content, worker: &worker, places, unfinished, usage };
        let saved = self.make_room(&scores, &extent(&scores, &summary))?;
        self.save_results(&saved, &scores, &summary, answers, part)?;
        Ok(Scored { scores, summary, saved })
    }
}

pub(crate) fn extent(scores: &[Score], summary: &AnswerSummary) -> Extent {
    let failed = summary.failures.iter().map(|failure| model_key(&failure.model));
    Extent {
        models: scores.iter().map(|score| score.model.key()).chain(failed).collect(),
        decided_any: !scores.is_empty(),
        lasting_failures: summary
            .failures
            .iter()
            .filter(|failure| is_lasting(&failure.what))
            .count(),
    }
}

fn prepare<'a>(
    loader: &mut Loader<'a>,
    Answers { policy, .. }: &Answers<'a>,
    &Entry { instance, model }: &Entry<'a>,
) -> Result<Prepared<'a>, JudgeError> {
    let answer = loader.answer(instance, model)?;
    let mut missing = Vec::from_iter(missing_from_answer(*policy, model, answer.as_deref()));
    if let Some((OnMissing::Skip, reason)) = missing.first() {
        return Ok(Prepared::Skip(reason.clone()));
    }
    let input = loader.input(instance)?;
    match missing_from_input(&input) {
        Some(reason) if policy.missing_image == OnMissing::Skip => {
            return Ok(Prepared::Skip(reason));
        }
        reason => missing.extend(reason.map(|reason| (policy.missing_image, reason))),
    }
    let (answer, task) = (answer.unwrap_or_default(), instance.task_name.as_str());
    let digest = Submission::new(&input.content, &answer.content).in_task(task).digest()?;
    let missing = missing.into_iter().map(|(_, reason)| reason).collect();
    Ok(Prepared::Score { loaded: Loaded { input, answer, task, digest }, missing })
}

struct Scoring<'a>(&'a dyn Scorer);

impl<'a> Work for Scoring<'a> {
    const PHASE: Phase = Phase::Scoring;
    type Item = Loaded<'a>;
    type Output = AnswerScores;

    fn identity(&self) -> Identity {
        self.0.identity().with("scores on", self.0.rubric())
    }

    fn capacity(&self) -> Capacity {
        self.0.capacity()
    }

    fn key(&self, item: &Loaded<'a>) -> Digest {
        item.digest
    }

    fn perform(&self, items: &[&Loaded<'a>]) -> Vec<Result<AnswerScores, JudgeError>> {
        let submissions = items.iter().map(|item| item.submission());
        // JSON cannot hold a NaN, so it would be stored as a result that cannot be read back.
        let finite =
            |scores: AnswerScores| match scores.criteria.iter().find(|(_, m)| !m.value.is_finite())
            {
                Some((name, _)) => {
                    Err(JudgeError::new(ErrorKind::Unparsable, format!("{name} is not a number")))
                }
                None => Ok(scores),
            };
        self.0.score(&Vec::from_iter(submissions)).into_iter().map(|r| r.and_then(finite)).collect()
    }

    fn review(
        &self,
        item: &Loaded<'a>,
        stored: Stored<AnswerScores>,
    ) -> Option<Stored<AnswerScores>> {
        self.0.review(item.submission(), stored)
    }
}
