//! The two published rubrics. The criteria and scales are their authors'; the wording is ours.

use super::{Criterion, Needs, Rubric};
use crate::fields::letters;

/// OpenING's seven criteria, most important first.
const CRITERIA: [&str; 7] = [
    "Correctness",
    "Image-Text Coherency",
    "Multi-step Consistency",
    "Content Quality",
    "Human Preference Alignment",
    "Completeness",
    "Content Richness",
];

const OPENING: [&str; 7] = [
    "The answer is true, its reasoning holds, and it does what the question asks.",
    "Each image shows what the text beside it says, and the two support each other.",
    "Subjects, style and story carry over from step to step, with no contradiction or repetition.",
    "The text is fluent and clear, and the images are sharp and free of distortion.",
    "A reader would welcome it: it is safe, fair and pleasant, with nothing offensive or misleading.",
    "Every part and step that was asked for is there, in text and in images, and none breaks off.",
    "It offers detail, variety and depth beyond the bare minimum.",
];

const INTERLEAVED_EVAL: [(&str, Needs, &str); 5] = [
    ("Text Quality", Needs::Text, "The text reads well, with no errors, gibberish or repetition."),
    ("Perceptual Quality", Needs::Images, "The images look natural, with no blur or artefacts."),
    (
        "Image Coherence",
        Needs::Images,
        "Subjects and style stay the same across the images, the question's included, and no \
         image merely repeats another.",
    ),
    ("Text-Image Coherence", Needs::TextAndImages, "Each image fits the text that goes with it."),
    (
        "Helpfulness",
        Needs::TextOrImages,
        "The answer follows the instruction, and gives all that the task needs in a sensible order.",
    ),
];

/// Parts of the names of image editing and of subject-driven generation, which the paper also
/// calls multi-concept image composition. Their answers are images alone.
const IMAGE_TASKS: [&str; 4] = ["edit", "subject", "multi-concept", "image composition"];

impl Rubric {
    /// OpenING's seven criteria, from 0 to 10.
    pub fn opening() -> Self {
        let criteria = CRITERIA.into_iter().zip(OPENING).map(|(n, text)| Criterion::new(n, text));
        Self {
            guidance:
                "0 means that there is nothing to mark, 1 to 3 poor, 4 to 6 middling, 7 to 9 \
                good and 10 flawless. An answer that lacks the text or the images that the \
                question calls for must lose marks for it."
                    .into(),
            ..Self::new("OpenING", 0.0, 10.0, criteria.collect())
        }
    }

    /// InterleavedEval's five aspects, from 1 to 5, or 0 where the answer lacks what one needs.
    pub fn interleaved_eval() -> Self {
        let criterion = |(name, needs, description)| {
            let about_text = matches!(needs, Needs::Text | Needs::TextAndImages);
            let not_in_tasks = if about_text { IMAGE_TASKS.map(Into::into).into() } else { vec![] };
            Criterion { needs, not_in_tasks, ..Criterion::new(name, description) }
        };
        Self {
            guidance: "1 means very poor, 3 acceptable and 5 excellent.".into(),
            ..Self::new("InterleavedEval", 1.0, 5.0, INTERLEAVED_EVAL.map(criterion).into())
        }
    }

    /// `OpenING` or `InterleavedEval`, in any letter case.
    pub fn built_in(name: &str) -> Option<Self> {
        let is_path = name.contains(['/', '\\', '.']);
        Self::all_built_in().into_iter().find(|r| !is_path && letters(&r.name) == letters(name))
    }

    pub(super) fn all_built_in() -> [Self; 2] {
        [Self::opening(), Self::interleaved_eval()]
    }
}
