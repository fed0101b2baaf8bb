//! The signals of an answer's images.

use super::Direction::{Fault, Merit};
use super::{BuiltIn, in_words};
use crate::local::builtin::v2::{Contender, Picture, Reading, mean, ramp};

/// The cosines over which two images come to look like parts of one work.
const SAME_STYLE: [f64; 2] = [0.55, 0.85];
/// Sound pictures get small probabilities of damage, which must not decide between them.
const CERTAINTY: [f64; 2] = [0.25, 0.85];

pub(super) const SIGNALS: &[BuiltIn] = &[
    BuiltIn {
        name: "image_relevance",
        direction: Merit,
        measure: |reading| mean_match(reading, |picture| picture.request_match),
        explain: |better, _| format!("{better}'s pictures fit the request better"),
    },
    BuiltIn {
        name: "image_step_fit",
        direction: Merit,
        measure: |reading| mean_match(reading, |picture| picture.step_match),
        explain: |better, _| format!("{better}'s pictures fit their steps better"),
    },
    BuiltIn {
        name: "image_placement",
        direction: Merit,
        measure: |reading| {
            mean_match(reading, |picture| Some(picture.step_match? - picture.other_steps_match?))
        },
        explain: |better, _| format!("{better}'s pictures fit their steps better"),
    },
    BuiltIn {
        name: "image_consistency",
        direction: Merit,
        measure: consistency,
        explain: |better, _| format!("{better}'s pictures belong together more"),
    },
    BuiltIn {
        name: "usable_images",
        direction: Merit,
        measure: |reading| {
            let wanted = reading.request.enough_parts();
            Some(reading.request.wants_images * reading.usable_pictures().min(wanted).ln_1p())
        },
        explain: compare_pictures,
    },
    BuiltIn {
        name: "missing_images",
        direction: Fault,
        measure: |reading| {
            Some(reading.request.wants_images * (1.0 - reading.usable_pictures()).max(0.0))
        },
        explain: compare_pictures,
    },
    BuiltIn {
        name: "unwanted_images",
        direction: Fault,
        measure: |reading| reading.answer.has_image().then_some(1.0 - reading.request.wants_images),
        explain: |_, worse| format!("{worse} has pictures that were not asked for"),
    },
    BuiltIn {
        name: "text_images",
        direction: Fault,
        measure: |reading| mean(reading.pictures.iter().map(|picture| picture.only_text)),
        explain: |_, worse| count_faulty(worse, |picture| picture.only_text, "only text"),
    },
    BuiltIn {
        name: "blank_images",
        direction: Fault,
        measure: |reading| mean(reading.pictures.iter().map(|picture| picture.blank)),
        explain: |_, worse| count_faulty(worse, |picture| picture.blank, "blank or noise"),
    },
    BuiltIn {
        name: "blurred_images",
        direction: Fault,
        measure: |reading| mean(reading.pictures.iter().map(|p| ramp(p.blurred, CERTAINTY))),
        explain: |_, worse| count_faulty(worse, |picture| picture.blurred, "blurred"),
    },
    BuiltIn {
        name: "compressed_images",
        direction: Fault,
        measure: |reading| mean(reading.pictures.iter().map(|p| ramp(p.compressed, CERTAINTY))),
        explain: |_, worse| count_faulty(worse, |picture| picture.compressed, "heavily compressed"),
    },
    BuiltIn {
        name: "repeated_images",
        direction: Fault,
        measure: |reading| Some(mean(reading.pictures.iter().map(|p| p.repeating)).unwrap_or(0.0)),
        explain: |_, worse| count_faulty(worse, |picture| picture.repeating, "repeated"),
    },
];

/// A card of the request's words matches it best of all, so a match counts by its image's worth.
fn mean_match(reading: &Reading<'_>, of: fn(&Picture) -> Option<f64>) -> Option<f64> {
    let counted = |picture: &Picture| of(picture).map(|found| found.min(picture.worth * found));
    mean(reading.pictures.iter().filter_map(counted))
}

/// How alike each image is to the one before it, starting from the question's last.
fn consistency(reading: &Reading<'_>) -> Option<f64> {
    let given = reading.last_input_image.iter().map(|embedding| (embedding, 1.0));
    let made = reading.pictures.iter().map(|picture| (&picture.embedding, picture.worth));
    let sequence = Vec::from_iter(given.chain(made));
    mean(sequence.windows(2).map(|two| {
        let ((earlier, earlier_worth), (later, later_worth)) = (two[0], two[1]);
        earlier_worth * later_worth * ramp(earlier.cosine(later).into(), SAME_STYLE)
    }))
}

fn compare_pictures(better: Contender<'_>, worse: Contender<'_>) -> String {
    let [more, fewer] = [better, worse].map(|side| side.reading.usable_pictures().round());
    let noun = if fewer == 1.0 { "picture" } else { "pictures" };
    if more <= fewer {
        return format!("{better}'s pictures are of more use");
    }
    format!("{worse} has {} usable {noun} where {better} has {}", in_words(fewer), in_words(more))
}

/// Such as "B's two pictures are only text".
fn count_faulty(side: Contender<'_>, fault: fn(&Picture) -> f64, what: &str) -> String {
    let all = side.reading.pictures.len();
    let faulty = side.reading.pictures.iter().filter(|picture| fault(picture) > 0.5).count();
    let count = in_words(faulty as f64);
    match (faulty, all) {
        (0, _) => format!("{side}'s pictures look closer to being {what}"),
        (1, 1) => format!("{side}'s picture is {what}"),
        (1, _) => format!("one of {side}'s pictures is {what}"),
        _ if faulty == all => format!("{side}'s {count} pictures are {what}"),
        _ => format!("{count} of {side}'s pictures are {what}"),
    }
}
