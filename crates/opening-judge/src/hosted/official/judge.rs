use std::sync::atomic::{AtomicBool, Ordering};

use opening_data::internal::without_reasoning;
use opening_data::{Explanation, Winner};

use super::{has_own_cap, identity, layout, with_their_settings};
use crate::hosted::judge::{judgement, review};
use crate::hosted::{ClientError, HostedModel, label};
use crate::official::Wording;
use crate::{Capacity, ErrorKind, Identity, Judge, JudgeError, Judgement, Official, Pair};

/// The authors' cap on a reply, in tokens.
const LABEL_TOKENS: u32 = 5;

/// Sends a hosted model what the authors' `GPT_judge_AB.py` sends. Where that script draws a tie
/// for a reply with no label, this judge fails.
///
/// A model that spends the protocol's five tokens on reasoning gets the options' cap instead.
#[derive(Debug)]
pub struct OfficialJudge {
    model: HostedModel,
    wording: Wording,
    is_cap_lifted: AtomicBool,
}

impl OfficialJudge {
    /// The judge, with the wording in `official`.
    ///
    /// # Errors
    ///
    /// Fails where the wording cannot be read.
    pub fn new(model: HostedModel, official: &Official) -> Result<Self, JudgeError> {
        let wording = official.judge_wording()?;
        let is_cap_lifted = has_own_cap(&model).into();
        Ok(Self { model: with_their_settings(model), wording, is_cap_lifted })
    }

    fn cap(&self) -> u32 {
        let is_lifted = self.is_cap_lifted.load(Ordering::Relaxed);
        if is_lifted { self.model.options.sampling.max_tokens } else { LABEL_TOKENS }
    }

    fn decide(&self, pair: Pair<'_>) -> Result<Judgement, JudgeError> {
        let prompt = &self.wording.prompt;
        let mut request =
            self.model.request(&prompt.system, layout::battle(pair, &prompt.request))?;
        request.sends_empty_text = true;
        request.likely_reply_tokens = LABEL_TOKENS;
        request.sampling.max_tokens = self.cap();
        let failure = match self.model.chat(&request) {
            Ok(reply) => return judgement(reply),
            Err(failure) if request.sampling.max_tokens == LABEL_TOKENS => failure,
            Err(failure) => return Err(failure),
        };
        if !was_still_reasoning(&failure) {
            return label_that_fills_the_cap(failure);
        }
        self.is_cap_lifted.store(true, Ordering::Relaxed);
        request.sampling.max_tokens = self.cap();
        let mut result = self.model.chat(&request).and_then(judgement);
        let usage = result.as_mut().map_or_else(|error| &mut error.usage, |found| &mut found.usage);
        usage.add(&failure.usage);
        result
    }
}

fn cut_off_reply(failure: &JudgeError) -> Option<&str> {
    ClientError::cap_reached(&failure.cause).and(failure.reply.as_deref())
}

fn was_still_reasoning(failure: &JudgeError) -> bool {
    // OpenAI's reasoning models reject so small a cap.
    let is_cap_rejected = failure.kind == ErrorKind::BadInput && failure.cause.contains("max_");
    is_cap_rejected || cut_off_reply(failure).is_some_and(|cut| without_reasoning(cut).is_empty())
}

/// The longer labels take all five tokens, so the cap cuts off whole labels too.
fn label_that_fills_the_cap(failure: JudgeError) -> Result<Judgement, JudgeError> {
    let Some(reply) = cut_off_reply(&failure) else { return Err(failure) };
    // `Tie(` has lost its side, and `Output A` may be the start of anything.
    let is_whole = |winner: &Winner| {
        winner.side().is_some() && (winner.is_tie() || reply.to_lowercase().contains("better"))
    };
    let Some(winner) = label::read(reply).ok().filter(is_whole) else { return Err(failure) };
    let explanation = Some(Explanation::Text(reply.trim().into()));
    Ok(Judgement { explanation, usage: failure.usage, ..winner.into() })
}

impl Judge for OfficialJudge {
    fn identity(&self) -> Identity {
        identity(&self.model, &self.wording)
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        self.model.each(pairs, |&pair| self.decide(pair))
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        let prompt = &self.wording.prompt;
        let sent = self.model.text_of(&prompt.system, layout::battle(pair, &prompt.request));
        review(&sent, self.cap(), stored)
    }

    fn capacity(&self) -> Capacity {
        self.model.capacity()
    }
}
