//! UEval (github.com/zlab-princeton/UEval), whose answers are one text and a list of images.

use serde_json::Value;

use super::steps::{Steps, image_paths, prompt_in};
use super::{AnswerRecord, Layout, Recognised, Unread, plain};
use crate::Instance;
use crate::fields::Fields;

const RUBRICS: [&str; 2] = ["text_rubrics", "image_rubrics"];
/// The fields of the text and of the images, as its three generation scripts call them.
const ANSWER_FIELDS: [[&str; 2]; 3] = [
    ["text_answer", "image_answer"],
    ["emu_text", "emu_image"],
    ["gemini_text_ans", "gemini_image_ans"],
];

pub(super) struct UEval;

impl Layout for UEval {
    fn name(&self) -> &'static str {
        "UEval, without its rubrics"
    }

    fn question(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<Instance> {
        if RUBRICS.iter().all(|name| record.raw(name).is_none()) {
            return Ok(None);
        }
        unread.others(record, &[&["prompt"], &RUBRICS]);
        let input = prompt_in(record, "prompt", Vec::new(), unread)?;
        plain::instance(record, input, Vec::new()).map(Some)
    }

    fn answer(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<AnswerRecord> {
        let present = |names: &&[&str; 2]| names.iter().any(|name| record.raw(name).is_some());
        let Some(names) = ANSWER_FIELDS.iter().find(present) else { return Ok(None) };
        unread.others(record, &[names, &RUBRICS, &plain::ECHOED]);
        let [text, images] = names.map(|name| record.get(name).unwrap_or(&Value::Null));
        let mut steps = Steps::default();
        steps.answer(text, image_paths(images)?, names[0], unread)?;
        let is_null = text.is_null() && images.is_null();
        AnswerRecord::new(record, Some(steps.finish(names[0])?).filter(|_| !is_null)).map(Some)
    }
}
