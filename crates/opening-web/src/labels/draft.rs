//! An instance as an editor sees it: names for numbers, and text without the benchmark's marks.

use opening_data::{Instance, StepRecord, limits};
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::{Error, Result};

const NAME_CHARS: usize = 200;
const BEGIN: &str = "<BEGIN>";
const IMAGE: &str = "<image>";

/// `Draft` in `assets/label.js`.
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
        let step = |StepRecord { text, image, .. }: &StepRecord| {
            let text = text.trim().trim_start_matches(BEGIN).trim_end_matches(IMAGE);
            DraftStep { text: text.trim().into(), image: image.clone() }
        };
        Self {
            topic: instance.topic_name.clone(),
            task: instance.task_name.clone(),
            input: instance.input.iter().map(step).collect(),
            output: instance.gold.iter().map(step).collect(),
        }
    }

    /// The input and the gold answer with their marks. Blank steps are left out.
    pub(super) fn steps(&self) -> (Vec<StepRecord>, Vec<StepRecord>) {
        let records = |steps: &[DraftStep]| steps.iter().filter_map(DraftStep::record).collect();
        let mut input: Vec<StepRecord> = records(&self.input);
        if let Some(first) = input.first_mut().filter(|first| !first.text.starts_with(BEGIN)) {
            first.text = format!("{BEGIN} {}", first.text);
        }
        (input, records(&self.output))
    }

    /// Names everything that keeps it out of a benchmark.
    pub(super) fn validate(&self, folder: &Folder) -> Result<()> {
        let mut problems = Vec::new();
        for (what, name) in [("topic", &self.topic), ("task", &self.task)] {
            if !(1..=NAME_CHARS).contains(&name.trim().chars().count()) {
                problems.push(format!("the {what} needs a name of 1 to {NAME_CHARS} characters"));
            }
        }
        if self.input.iter().all(|step| step.record().is_none()) {
            problems.push("the input needs some text or an image".into());
        }
        for (what, steps) in [("input", &self.input), ("output", &self.output)] {
            if steps.len() > limits::STEPS {
                problems.push(format!("the {what} is over the limit of {} steps", limits::STEPS));
                continue;
            }
            for (number, step) in (1..).zip(steps) {
                if step.image.as_deref().is_some_and(|path| folder.image(path).is_none()) {
                    problems.push(format!("the image of {what} step {number} is not on disk"));
                }
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems.join("; "))) }
    }
}

impl DraftStep {
    fn record(&self) -> Option<StepRecord> {
        let mut text = self.text.trim().to_owned();
        if self.image.is_none() && text.replace(BEGIN, "").replace(IMAGE, "").trim().is_empty() {
            return None;
        }
        if self.image.is_some() && !text.contains(IMAGE) {
            text = format!("{text} {IMAGE}").trim_start().into();
        }
        Some(StepRecord::new(text, self.image.clone()))
    }
}
