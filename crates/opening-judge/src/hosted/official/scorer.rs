use opening_data::Rubric;
use opening_openai::Function;

use super::{has_own_cap, identity, layout, with_their_settings};
use crate::hosted::HostedModel;
use crate::hosted::schema::Schema;
use crate::hosted::scorer::{TOKENS_PER_CRITERION, read_scores, review};
use crate::official::{SCORING_FUNCTION, Wording};
use crate::{AnswerScores, Capacity, Identity, JudgeError, Official, Part, Scorer, Submission};

/// Sends a hosted model what the authors' `GPT_score_A.py` sends, for the seven-criteria score that
/// papers report. A reply that lacks a criterion, or leaves the scale, fails whole.
#[derive(Debug)]
pub struct OfficialScorer {
    model: HostedModel,
    wording: Wording,
    rubric: Rubric,
    function: Function,
}

impl OfficialScorer {
    /// The scorer, with the wording in `official`.
    ///
    /// # Errors
    ///
    /// Fails where the wording cannot be read.
    pub fn new(model: HostedModel, official: &Official) -> Result<Self, JudgeError> {
        let (wording, rubric) = (official.scorer_wording()?, Rubric::opening());
        let score_schema = Schema::object([
            ("Score", Schema::of_type("integer")),
            ("Justification", Schema::of_type("string")),
        ]);
        let criteria =
            rubric.criteria.iter().map(|criterion| (&*criterion.name, score_schema.clone()));
        let mut function = Function::new(SCORING_FUNCTION, Schema::object(criteria).into_json());
        function.description.clone_from(&wording.function_description);
        Ok(Self { model: with_their_settings(model), wording, rubric, function })
    }

    fn turn<'a>(&self, submission: Submission<'a>) -> Vec<Part<'a>> {
        layout::answer(submission.input, submission.answer, &self.wording.prompt.request)
    }

    fn score_submission(&self, submission: Submission<'_>) -> Result<AnswerScores, JudgeError> {
        let mut request = self.model.request(&self.wording.prompt.system, self.turn(submission))?;
        request.function = Some(self.function.clone());
        request.uncapped = !has_own_cap(&self.model);
        request.sends_empty_text = true;
        request.likely_reply_tokens = TOKENS_PER_CRITERION * self.rubric.criteria.len() as u32;
        read_scores(&self.rubric, self.model.chat(&request)?)
    }
}

impl Scorer for OfficialScorer {
    fn identity(&self) -> Identity {
        identity(&self.model, &self.wording).with("rubric", &self.rubric.name)
    }

    fn rubric(&self) -> &str {
        &self.rubric.name
    }

    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        self.model.each(submissions, |&submission| self.score_submission(submission))
    }

    fn review(
        &self,
        submission: Submission<'_>,
        stored: Result<AnswerScores, JudgeError>,
    ) -> Option<Result<AnswerScores, JudgeError>> {
        let sent = self.model.text_of(&self.wording.prompt.system, self.turn(submission));
        let cap = if has_own_cap(&self.model) { sent.sampling.max_tokens } else { u32::MAX };
        review(&self.rubric, &sent, cap, stored)
    }

    fn capacity(&self) -> Capacity {
        self.model.capacity()
    }
}
