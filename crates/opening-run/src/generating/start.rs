//! What each answer is made from.

use opening_data::{Content, Instance, Step};
use opening_judge::{ErrorKind, JudgeError, Script, ScriptStep};

use super::folder::is_file_name;
use super::stages::Brief;
use super::{Generation, GenerationMode};
use crate::Policy;
use crate::answers::{missing_from_answer, missing_from_input};

pub(super) enum Start {
    Write(Brief),
    Written(Script),
    Skip(String),
}

/// What one answer starts from. `missing` gets whatever images are missing in that.
pub(super) fn start(
    &Generation { benchmark, mode, .. }: &Generation<'_>,
    instance: &Instance,
    missing: &mut Vec<String>,
) -> Result<Start, JudgeError> {
    if !is_file_name(&instance.id) {
        return Err(JudgeError::new(ErrorKind::BadInput, "the id cannot be the name of a file"));
    }
    let (whose, given) = match mode {
        GenerationMode::ZeroShot => ("", None),
        GenerationMode::Reference if instance.gold.is_empty() => {
            return Ok(Start::Skip("there is no gold answer".into()));
        }
        GenerationMode::Reference => (opening_data::GOLD_MODEL, Some(benchmark.gold(instance)?)),
        GenerationMode::Redraw { outputs, model } => {
            match outputs.answer(benchmark, model, instance)? {
                None => return Ok(Start::Skip(format!("{model} has no answer"))),
                answer => (model, answer),
            }
        }
    };
    let missing_from_given =
        given.as_ref().and_then(|given| missing_from_answer(Policy::default(), whose, Some(given)));
    missing.extend(missing_from_given.map(|(_, reason)| reason));
    let input = benchmark.input(instance)?;
    if let (GenerationMode::Redraw { .. }, Some(answer)) = (mode, &given) {
        return Ok(Start::Written(captioned(&input.content, &answer.content)));
    }
    missing.extend(missing_from_input(&input));
    Ok(Start::Write(Brief::new(instance, input.content, given.map(|gold| gold.content))?))
}

/// Each image is to show its step's text, or the nearest text before it, or else the question.
fn captioned(input: &Content, answer: &Content) -> Script {
    let mut caption = Vec::from_iter(input.steps.iter().map(Step::plain_text)).join("\n");
    let step = |step: &Step| {
        if !step.plain_text().is_empty() {
            caption = step.plain_text();
        }
        ScriptStep::new(&step.text, step.image.as_ref().map(|_| caption.clone()))
    };
    answer.steps.iter().map(step).collect()
}
