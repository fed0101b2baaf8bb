//! The conversation that IntJudge is shown.

use std::path::Path;

use opening_data::internal::read_settings;
use opening_data::{Content, Digest, Hasher, Image, Winner};
use serde::{Deserialize, Serialize};

use crate::{JudgeError, Pair};

const SYSTEM: &str = "Two answers to one question follow, and they may mix text with images. The \
    question starts at <INPUT>, answer A at <OUTPUT_A> and answer B at <OUTPUT_B>. Weigh the \
    answers fairly and decide which serves the question better.\n";
const REQUEST: &str = "\nReply with one of these labels and nothing else: \"A is better\", \
    \"B is better\", \"Tie(A is better)\", \"Tie(B is better)\".\n";

/// A piece of a user turn.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_enums, reason = "a judge must not pass over a new kind unawares")]
pub enum Part<'a> {
    /// Text.
    Text(String),
    /// An image, in its place.
    Image(&'a Image),
}

/// The wording around a battle. The default is this project's own, not the IntJudge authors'.
///
/// ```
/// use opening_data::Content;
/// use opening_judge::{Pair, Part, Prompt};
///
/// let (input, a, b) = (Content::text("<BEGIN>Why?"), Content::text("Because."), Content::default());
/// let parts = Prompt::new("Judge.", "\nWhich?").user_turn(Pair::new(&input, &a, &b));
/// let [Part::Text(text)] = &parts[..] else { unreachable!() };
/// assert_eq!(text, "<INPUT>: Why?<OUTPUT_A>: Because.\n<OUTPUT_B>:\nWhich?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Prompt {
    /// The system message.
    pub system: String,
    /// The request for a label that closes the user turn.
    pub request: String,
    /// Whether a line break parts two steps of text. It is off by default, because IntJudge was
    /// trained on steps that run together; any other model reads better with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub step_breaks: bool,
}

impl Default for Prompt {
    fn default() -> Self {
        Self::new(SYSTEM, REQUEST)
    }
}

impl Prompt {
    /// The four replies, in the order of [`Probabilities`](opening_data::Probabilities).
    pub const LABELS: [(Winner, &str); 4] = [
        (Winner::A, "A is better"),
        (Winner::B, "B is better"),
        (Winner::TieA, "Tie(A is better)"),
        (Winner::TieB, "Tie(B is better)"),
    ];

    /// A prompt in other words. White space counts.
    pub fn new(system: impl Into<String>, request: impl Into<String>) -> Self {
        Self { system: system.into(), request: request.into(), step_breaks: false }
    }

    /// Sets [`step_breaks`](Self::step_breaks).
    #[must_use]
    pub fn with_step_breaks(self, step_breaks: bool) -> Self {
        Self { step_breaks, ..self }
    }

    /// Reads `{"system": …, "request": …}` from a JSON file.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or is not such an object.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, JudgeError> {
        Ok(read_settings(path.as_ref(), r#"a prompt, {"system": "…", "request": "…"}"#)?)
    }

    /// The hash of the wording and of the layout's version, for a judge's identity.
    pub fn digest(&self) -> Digest {
        let layout = if self.step_breaks { "prompt layout 2" } else { "prompt layout 1" };
        Hasher::new(layout).part(&self.system).part(&self.request).finish()
    }

    /// The input, answer A, answer B and the request. Texts and images alternate, and a text
    /// comes first and last.
    pub fn user_turn<'a>(&self, pair: Pair<'a>) -> Vec<Part<'a>> {
        let mut turn = Turn { step_breaks: self.step_breaks, ..Turn::default() };
        turn.text += "<INPUT>: ";
        turn.steps(pair.input, |text| clean(&clean(text.trim(), "<image>"), "<BEGIN>"));
        // The uneven line breaks are what IntJudge was trained on.
        for (answer, label, bare_label) in
            [(pair.a, "<OUTPUT_A>: ", "\n<OUTPUT_A>:"), (pair.b, "\n<OUTPUT_B>: ", "\n<OUTPUT_B>:")]
        {
            let text_of = |text: &str| clean(text.trim(), "<image>");
            let first = answer.steps.first();
            let bare = first.is_none_or(|s| s.image.is_none() && text_of(&s.text).is_empty());
            turn.text += if bare { bare_label } else { label };
            turn.steps(answer, text_of);
        }
        turn.parts.push(Part::Text(turn.text + &self.request));
        turn.parts
    }
}

fn clean(text: &str, placeholder: &str) -> String {
    text.replace(placeholder, "")
}

#[derive(Default)]
struct Turn<'a> {
    parts: Vec<Part<'a>>,
    /// The text since the last image.
    text: String,
    step_breaks: bool,
}

impl<'a> Turn<'a> {
    fn steps(&mut self, content: &'a Content, text_of: impl Fn(&str) -> String) {
        // Steps are joined first, since a label could be spelt across two of them.
        let mut run = String::new();
        for step in &content.steps {
            let text = text_of(&step.text);
            if self.step_breaks && !run.is_empty() && !text.is_empty() {
                run.push('\n');
            }
            run += &text;
            if let Some(image) = &step.image {
                let n = self.parts.len() / 2;
                self.text += &without_labels(std::mem::take(&mut run));
                self.text += &format!(" <IMG_{n}></IMG_{n}>");
                self.parts.extend([Part::Text(std::mem::take(&mut self.text)), Part::Image(image)]);
            }
        }
        self.text += &without_labels(run);
    }
}

/// Keeps an answer from opening a section of the prompt, and so from writing its rival's answer.
pub(crate) fn without_labels(text: String) -> String {
    let bracketed = |text: String, name| text.replace(&format!("<{name}>"), &format!("[{name}]"));
    ["INPUT", "OUTPUT_A", "OUTPUT_B"].into_iter().fold(text, bracketed)
}
