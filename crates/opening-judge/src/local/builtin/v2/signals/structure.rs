//! The signals of an answer's steps: how many there are, and their order.

use opening_onnx::Embedding;

use super::Direction::{Fault, Merit};
use super::{BuiltIn, in_words};
use crate::local::builtin::v2::{Contender, Reading, Sentence, mean, ramp, splitting};

/// The cosines over which a step comes to be about the same things as the others.
const SAME_SUBJECT: [f64; 2] = [0.1, 0.6];

pub(super) const SIGNALS: &[BuiltIn] = &[
    BuiltIn {
        name: "steps",
        direction: Merit,
        measure: |reading| {
            // An answer without images is seldom divided into steps, and `substance` measures it.
            let request = &reading.request;
            Some(request.wants_images * reading.steps().clamp(1.0, request.enough_parts()).ln())
        },
        explain: |better, _| format!("{better} has more steps with content"),
    },
    BuiltIn {
        name: "missing_steps",
        direction: Fault,
        measure: |reading| Some((1.0 - reading.parts() / reading.request.parts? as f64).max(0.0)),
        explain: compare_parts,
    },
    BuiltIn {
        name: "extra_steps",
        direction: Fault,
        measure: |reading| {
            let steps = reading.sentences_by_step().count().max(reading.pictures.len());
            Some((1.0 - reading.request.parts? as f64 / steps as f64).max(0.0))
        },
        explain: |_, worse| format!("{worse} has more steps than were asked for"),
    },
    BuiltIn {
        name: "odd_steps",
        direction: Fault,
        measure: odd_steps,
        explain: |_, worse| format!("some of {worse}'s steps do not belong with the rest"),
    },
    BuiltIn {
        name: "step_order",
        direction: Merit,
        measure: |reading| trend(reading, |sentence| sentence.lateness),
        explain: more_natural_order,
    },
    BuiltIn {
        name: "opens_on_request",
        direction: Merit,
        measure: |reading| {
            let asked = reading.request.meaning.as_ref()?;
            trend(reading, |sentence| -f64::from(sentence.meaning.cosine(asked)))
        },
        explain: more_natural_order,
    },
    BuiltIn {
        name: "text_flow",
        direction: Merit,
        measure: |reading| neighbours_excess(&step_meanings(reading)),
        explain: more_natural_order,
    },
    BuiltIn {
        name: "image_flow",
        direction: Merit,
        measure: |reading| {
            let usable = reading.pictures.iter().filter(|picture| picture.worth > 0.5);
            neighbours_excess(&Vec::from_iter(usable.map(|picture| picture.embedding.clone())))
        },
        explain: more_natural_order,
    },
    BuiltIn {
        name: "misnumbered_steps",
        direction: Fault,
        measure: |reading| {
            let steps = reading.answer.steps.iter();
            let numbers =
                Vec::from_iter(steps.filter_map(|s| splitting::leading_number(&s.plain_text())));
            mean(numbers.windows(2).map(|two| f64::from(two[1] < two[0])))
        },
        explain: |_, worse| format!("{worse}'s steps are numbered out of order"),
    },
];

fn more_natural_order(better: Contender<'_>, _: Contender<'_>) -> String {
    format!("{better}'s steps come in a more natural order")
}

fn compare_parts(better: Contender<'_>, worse: Contender<'_>) -> String {
    let wanted = better.reading.request.parts.unwrap_or_default() as f64;
    let [more, fewer] = [better, worse].map(|side| side.reading.parts().round().min(wanted));
    if more <= fewer {
        return format!("{better} has more content in the parts asked for");
    }
    let more = if more == wanted { "all".into() } else { format!("{} of the", in_words(more)) };
    let fewer = if fewer == 0.0 { "none".into() } else { in_words(fewer) };
    format!("{better} has {more} {} parts asked for, and {worse} has {fewer}", in_words(wanted))
}

/// The embedding of each step that is mostly content.
fn step_meanings(reading: &Reading<'_>) -> Vec<Embedding> {
    let meaning = |step: &[Sentence]| {
        let content = step.iter().filter(|sentence| sentence.worth() > 0.5);
        Embedding::weighted_mean(content.map(|s| (s.tokens as f64 * s.worth(), &s.meaning)))
    };
    reading.sentences_by_step().filter_map(meaning).collect()
}

/// How far the steps are unlike the request and all the others together.
fn odd_steps(reading: &Reading<'_>) -> Option<f64> {
    let steps = step_meanings(reading);
    let oddness = |at: usize| {
        let others = steps[..at].iter().chain(&steps[at + 1..]);
        let rest = Embedding::mean(others.chain(&reading.request.meaning))?;
        Some(1.0 - ramp(steps[at].cosine(&rest).into(), SAME_SUBJECT))
    };
    mean((0..steps.len()).filter_map(oddness)).filter(|_| steps.len() > 1)
}

/// The covariance of something about the steps' content with their places, from −1 to 1.
fn trend(reading: &Reading<'_>, value: impl Fn(&Sentence) -> f64) -> Option<f64> {
    let of_content = |step: &[Sentence]| {
        let worth: f64 = step.iter().map(Sentence::worth).sum();
        let weighted: f64 = step.iter().map(|sentence| sentence.worth() * value(sentence)).sum();
        (worth > 0.5).then(|| weighted / worth)
    };
    let values = Vec::from_iter(reading.sentences_by_step().filter_map(of_content));
    if values.len() < 2 {
        return None;
    }
    let last = (values.len() - 1) as f64;
    let centred_place = |at: usize| 2.0 * at as f64 / last - 1.0;
    mean(values.iter().enumerate().map(|(at, value)| centred_place(at) * value))
}

/// How much more alike neighbours are than any two. It takes three to have an order.
fn neighbours_excess(sequence: &[Embedding]) -> Option<f64> {
    let cosine = |x: usize, y: usize| f64::from(sequence[x].cosine(&sequence[y]));
    let neighbours = mean((1..sequence.len()).map(|at| cosine(at - 1, at)))?;
    let any_two = mean((1..sequence.len()).flat_map(|y| (0..y).map(move |x| cosine(x, y))))?;
    (sequence.len() > 2).then_some(neighbours - any_two)
}
