//! MMIE (Xia et al., arXiv 2410.10139), where one file holds the questions and a model's answers.

use super::steps::{answer_in, prompt_in};
use super::{AnswerRecord, Layout, Recognised, Unread, plain};
use crate::Instance;
use crate::fields::Fields;

pub(crate) const NAME: &str = "MMIE";
/// Its image paths are relative to this folder beside the file.
pub(crate) const IMAGE_FOLDER: &str = "images";
const FIELDS: [&str; 3] = ["question", "answer", "gt_answer"];

pub(super) struct Mmie;

fn holds(record: Fields<'_>) -> bool {
    record.get("question").is_some_and(|question| question.is_array())
        && ["gt_answer", "model"].iter().any(|name| record.raw(name).is_some())
}

impl Layout for Mmie {
    fn name(&self) -> &'static str {
        NAME
    }

    fn question(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<Instance> {
        if !holds(record) {
            return Ok(None);
        }
        unread.others(record, &[&FIELDS]);
        let input = prompt_in(record, "question", Vec::new(), unread)?;
        let gold = answer_in(record, "gt_answer", unread)?.unwrap_or_default();
        plain::instance(record, input, gold).map(Some)
    }

    fn answer(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<AnswerRecord> {
        if !holds(record) || record.raw("answer").is_none() {
            return Ok(None);
        }
        unread.others(record, &[&FIELDS]);
        let answer = AnswerRecord::new(record, answer_in(record, "answer", unread)?)?;
        Ok(Some(AnswerRecord { image_folder: Some(IMAGE_FOLDER), ..answer }))
    }
}
