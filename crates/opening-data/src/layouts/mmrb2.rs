//! The pairs of MMRB2 (github.com/facebookresearch/MMRB2).

use std::cmp::Ordering;

use serde_json::Value;

use super::steps::{answer_in, prompt_in};
use super::{Layout, PairRecord, Recognised, Unread};
use crate::fields::{Fields, list, missing};
use crate::{Instance, StepRecord, Winner};

/// The middle of the raters' scale of 1 to 7. Above it, A is better.
const EVEN: f64 = 4.0;

pub(super) struct Mmrb2;

impl Layout for Mmrb2 {
    fn name(&self) -> &'static str {
        "MMRB2"
    }

    fn pair(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<PairRecord> {
        if record.raw("response_a").is_none_or(|response| !response.is_object()) {
            return Ok(None);
        }
        if record.get("prompt_content").is_none() {
            return Err("has no `prompt_content`; a `response_only` file needs its prompts added by MMRB2's own build script".into());
        }
        unread
            .others(record, &[&["prompt_content", "prompt_metadata", "response_a", "response_b"]]);
        let id = record.first_label(&["id", "pair_id"])?.unwrap_or_default();
        let input = prompt_in(record, "prompt_content", Vec::new(), unread)?;
        let about_prompt =
            record.get("prompt_metadata").and_then(|about| Fields::of(about, "").ok());
        let votes = match record.get("human_annotations") {
            Some(ratings) => list(ratings, "`human_annotations`")?.iter().map(vote).collect(),
            None => super::plain::votes(record.get("chosen").map_or(&[], std::slice::from_ref)),
        };
        Ok(Some(PairRecord {
            instance: Instance::in_category(id, record.label("prompt_source")?, input, Vec::new()),
            question: about_prompt.and_then(|about| about.label("id").ok()?),
            answers: [
                response(record, "response_a", unread)?,
                response(record, "response_b", unread)?,
            ],
            votes: votes?,
        }))
    }
}

fn response(
    record: Fields<'_>,
    name: &str,
    unread: &mut Unread,
) -> Result<(String, Vec<StepRecord>), String> {
    let response = Fields::of(record.require(name)?, name)?;
    unread.others(response, &[&["response_content"]]);
    let absent = |field| format!("in `{name}`, {}", missing(field));
    let model =
        response.first_label(&["model_name", "model"])?.ok_or_else(|| absent("model_name"))?;
    let steps = answer_in(response, "response_content", unread)?;
    Ok((model, steps.ok_or_else(|| absent("response_content"))?))
}

fn vote(rating: &Value) -> Result<Option<Winner>, String> {
    if rating.is_null() {
        return Ok(None);
    }
    let on_scale = rating.as_f64().filter(|rating| (1.0..=7.0).contains(rating));
    let off_scale = || format!("the rating {:.40} is not from 1 to 7", rating.to_string());
    Ok(Some(match on_scale.ok_or_else(off_scale)?.total_cmp(&EVEN) {
        Ordering::Greater => Winner::A,
        Ordering::Equal => Winner::Tie,
        Ordering::Less => Winner::B,
    }))
}
