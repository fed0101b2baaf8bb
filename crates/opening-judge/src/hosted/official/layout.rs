//! The user's turn as the authors' GPT scripts lay it out: a text for each step, then its image.

use opening_data::Content;

use crate::prompt::without_labels;
use crate::{Pair, Part};

pub(super) fn battle<'a>(pair: Pair<'a>, request: &str) -> Vec<Part<'a>> {
    let mut turn = Turn::of_input("<INPUT>: ", pair.input);
    // The uneven line breaks are theirs.
    let labels = [("<OUTPUT_A>: ", "\n<OUTPUT_A>:"), ("\n<OUTPUT_B>: ", "\n<OUTPUT_B>:")];
    for (answer, (label, bare)) in [pair.a, pair.b].into_iter().zip(labels) {
        turn.section(answer, &["<image>"], |first| match first {
            None | Some("") => bare.into(),
            Some(text) => format!("{label}{text}"),
        });
    }
    turn.closed_by(request)
}

pub(super) fn answer<'a>(input: &'a Content, answer: &'a Content, request: &str) -> Vec<Part<'a>> {
    let mut turn = Turn::of_input("INPUT: ", input);
    turn.section(answer, &["<image>"], |first| format!("\nOUTPUT: {}", first.unwrap_or("None")));
    turn.closed_by(request)
}

#[derive(Default)]
struct Turn<'a> {
    parts: Vec<Part<'a>>,
    images: usize,
}

impl<'a> Turn<'a> {
    fn of_input(label: &str, input: &'a Content) -> Self {
        let mut turn = Self::default();
        let labelled = |first: Option<&str>| format!("{label}{}", first.unwrap_or_default());
        turn.section(input, &["<BEGIN>", "<image>"], labelled);
        turn
    }

    /// `labelled` makes the first part from the first step's text, or from `None` without a step.
    fn section(
        &mut self,
        content: &'a Content,
        placeholders: &[&str],
        labelled: impl Fn(Option<&str>) -> String,
    ) {
        if content.steps.is_empty() {
            self.parts.push(Part::Text(labelled(None)));
        }
        for (place, step) in content.steps.iter().enumerate() {
            let without_placeholder =
                |text: String, placeholder: &&str| text.replace(placeholder, "");
            let mut text = without_labels(
                placeholders.iter().fold(step.text.trim().into(), without_placeholder),
            );
            if step.image.is_some() {
                text += &format!(" <IMG_{0}></IMG_{0}>", self.images);
                self.images += 1;
            }
            self.parts.push(Part::Text(if place == 0 { labelled(Some(&text)) } else { text }));
            self.parts.extend(step.image.as_ref().map(Part::Image));
        }
    }

    fn closed_by(mut self, request: &str) -> Vec<Part<'a>> {
        self.parts.push(Part::Text(request.into()));
        self.parts
    }
}
