//! An instance as an editor sees it: names for numbers, and text without the placeholders that are
//! added for them.

use std::collections::BTreeSet;

use opening_data::{Instance, StepRecord, limits};
use serde::{Deserialize, Serialize};

use super::Level;
use super::folder::Folder;
use crate::{Error, Result};

const BEGIN: &str = "<BEGIN>";
const IMAGE: &str = "<image>";

/// `Draft` in `assets/open-instance.js`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub(super) topic: String,
    pub(super) task: String,
    input: Vec<DraftStep>,
    output: Vec<DraftStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct DraftStep {
    text: String,
    image: Option<String>,
}

impl Draft {
    pub(super) fn of(instance: &Instance) -> Self {
        let input =
            instance.input.iter().enumerate().map(|(at, step)| DraftStep::of(step, at == 0));
        Self {
            topic: instance.topic_name.clone(),
            task: instance.task_name.clone(),
            input: input.collect(),
            output: instance.gold.iter().map(|step| DraftStep::of(step, false)).collect(),
        }
    }

    /// The input and the gold answer with their placeholders. A step that is as it was in `before`
    /// keeps its text to the letter, and any other that is blank is left out.
    pub(super) fn steps(&self, before: Option<&Instance>) -> (Vec<StepRecord>, Vec<StepRecord>) {
        let shown = before.map(Self::of);
        let [old_input, old_gold] =
            before.zip(shown.as_ref()).map_or([Vec::new(), Vec::new()], |(old, shown)| {
                [
                    shown.input.iter().zip(&old.input).collect(),
                    shown.output.iter().zip(&old.gold).collect(),
                ]
            });
        let mut input = records(&self.input, &old_input);
        let has_placeholder =
            |steps: &[StepRecord]| steps.iter().any(|step| step.text.contains(BEGIN));
        if !has_placeholder(&input)
            && before.is_none_or(|old| has_placeholder(&old.input))
            && let Some(first) = input.first_mut()
        {
            first.text = format!("{BEGIN} {}", first.text);
        }
        (input, records(&self.output, &old_gold))
    }

    /// Names everything that keeps it out of a benchmark, but for the images that are
    /// `known_missing`.
    pub(super) fn validate(&self, folder: &Folder, known_missing: &BTreeSet<String>) -> Result<()> {
        let names = [Level::Topic.check(&self.topic), Level::Task.check(&self.task)];
        let mut problems = Vec::from_iter(names.into_iter().filter_map(Result::err));
        if self.input.iter().all(|step| step.record().is_none()) {
            problems.push("the input needs some text or an image".into());
        }
        let is_lost = |path: &String| !known_missing.contains(path) && folder.image(path).is_none();
        for (what, steps) in [("input", &self.input), ("output", &self.output)] {
            if steps.len() > limits::STEPS {
                problems.push(format!("the {what} is over the limit of {} steps", limits::STEPS));
                continue;
            }
            for (number, step) in (1..).zip(steps) {
                if step.image.as_ref().is_some_and(is_lost) {
                    problems.push(format!("the image of {what} step {number} is not on disk"));
                }
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems.join("; "))) }
    }
}

/// `old` has each stored step beside the way that it was shown.
fn records(steps: &[DraftStep], old: &[(&DraftStep, &StepRecord)]) -> Vec<StepRecord> {
    let record = |(at, step): (usize, &DraftStep)| {
        let is_unedited = |(shown, _): &&(&DraftStep, &StepRecord)| {
            shown.text == step.text && shown.image.is_some() == step.image.is_some()
        };
        // The placeholder that was hidden stays with the first step, so such a step is made anew
        // once moved.
        let can_move = |(shown, stored): &&(&DraftStep, &StepRecord)| {
            step.record().is_some() && shown.text.contains(BEGIN) == stored.text.contains(BEGIN)
        };
        let in_place = old.get(at).filter(is_unedited);
        match in_place.or_else(|| old.iter().filter(is_unedited).find(can_move)) {
            Some((_, stored)) => Some(StepRecord::new(&stored.text, step.image.clone())),
            None => step.record(),
        }
    };
    steps.iter().enumerate().filter_map(record).collect()
}

impl DraftStep {
    /// Hides just the placeholders that saving would put back where they are.
    fn of(StepRecord { text, image, .. }: &StepRecord, opens_the_input: bool) -> Self {
        let mut text = text.trim();
        if opens_the_input {
            text = text.strip_prefix(BEGIN).filter(|rest| !rest.contains(BEGIN)).unwrap_or(text);
        }
        if image.is_some() {
            text = text.strip_suffix(IMAGE).filter(|rest| !rest.contains(IMAGE)).unwrap_or(text);
        }
        Self { text: text.trim().into(), image: image.clone() }
    }

    fn record(&self) -> Option<StepRecord> {
        let mut record = StepRecord::new(self.text.trim(), self.image.clone());
        if self.image.is_some() && !record.text.contains(IMAGE) {
            record.text = format!("{} {IMAGE}", record.text).trim_start().into();
        }
        (self.image.is_some() || !record.plain_text().is_empty()).then_some(record)
    }
}

#[cfg(test)]
mod tests {
    use opening_data::TaskId;

    use super::*;

    /// The input's texts after an edit. A text that has `<image>` or `(no placeholder)` has an
    /// image.
    fn edited(texts: &[&str], edit: impl FnOnce(&mut Vec<DraftStep>)) -> Vec<String> {
        let step = |&text: &&str| {
            let has_image = text.contains(IMAGE) || text.contains("(no placeholder)");
            StepRecord::new(text, has_image.then(|| "old.png".into()))
        };
        let before =
            Instance::new(TaskId { topic: 1, task: 1 }, 1, texts.iter().map(step).collect());
        let mut draft = Draft::of(&before);
        edit(&mut draft.input);
        draft.steps(Some(&before)).0.into_iter().map(|step| step.text).collect()
    }

    #[test]
    fn text_that_was_not_edited_is_unchanged() {
        for texts in [
            &["Say so. <BEGIN> Turn it green.<image>\n"][..],
            &[" <BEGIN>Tight ", "", "A picture (no placeholder)", "<image> Before <image>"],
            &["A preamble", "<BEGIN> The question"],
            &["No mark at all\r\n"],
        ] {
            assert_eq!(edited(texts, |_| {}), texts);
            let mend =
                |step: &mut DraftStep| step.image = step.image.take().map(|_| "new.png".into());
            assert_eq!(edited(texts, |steps| steps.iter_mut().for_each(mend)), texts);
        }
    }

    #[test]
    fn an_edited_input_has_each_placeholder_once() {
        let add = |steps: &mut Vec<DraftStep>| steps[0].text += " Now.";
        assert_eq!(
            edited(&["Say so. <BEGIN> Go. <image>"], add),
            ["Say so. <BEGIN> Go. Now. <image>"]
        );
        assert_eq!(edited(&["<BEGIN> Go."], add), ["<BEGIN> Go. Now."]);
        assert_eq!(
            edited(&["<BEGIN> One", "Two "], |steps| steps.swap(0, 1)),
            ["<BEGIN> Two ", "One"]
        );
        assert_eq!(
            edited(&["<BEGIN> Go. <image>"], |steps| steps[0].image = None),
            ["<BEGIN> Go."]
        );
    }
}
