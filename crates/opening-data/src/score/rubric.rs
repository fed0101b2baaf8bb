//! What a scorer looks at, as data.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::fields::letters;
use crate::{Content, Error, Result, records};

const MAX_CRITERIA: usize = 100;

/// A scale and the criteria to score on it.
///
/// ```
/// use opening_data::Rubric;
///
/// let rubric = Rubric::opening();
/// let reply = "Correctness: 8/10 - one slip.\n**Completeness**: 6";
/// let (scores, problems) = rubric.read_reply(reply);
/// assert_eq!(scores["Correctness"].value, 8.0);
/// assert_eq!(problems.len(), 5); // The criteria that the reply left out.
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rubric {
    /// What score files call it.
    pub name: String,
    /// The lowest score that a judge may give.
    pub min: f64,
    /// The highest.
    pub max: f64,
    /// What the judge is told before the criteria, such as what the scores mean.
    #[serde(default)]
    pub guidance: String,
    /// The criteria, most important first.
    pub criteria: Vec<Criterion>,
}

/// One thing to score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Criterion {
    /// Its name in replies and files.
    pub name: String,
    /// What the judge is to look for.
    pub description: String,
    /// An answer that lacks this gets 0, and the judge is not asked.
    #[serde(default)]
    pub needs: Needs,
    /// It is not scored in tasks whose name holds one of these, in any case or punctuation.
    #[serde(default)]
    pub not_in_tasks: Vec<String>,
}

/// What an answer must have for a [`Criterion`] to be worth asking about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[non_exhaustive]
pub enum Needs {
    /// Even an empty answer is scored by the judge.
    #[default]
    Nothing,
    /// Some text.
    Text,
    /// An image.
    Images,
    /// Both.
    TextAndImages,
    /// Either.
    TextOrImages,
}

impl TryFrom<String> for Needs {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known =
            [Self::Nothing, Self::Text, Self::Images, Self::TextAndImages, Self::TextOrImages];
        let found =
            known.into_iter().find(|needs| letters(&format!("{needs:?}")) == letters(&name));
        let names = "nothing, text, images, text_and_images, text_or_images";
        found.ok_or_else(|| format!("`needs` is {name:?}, which is none of {names}"))
    }
}

impl Needs {
    /// What the answer lacks, in words, or `None` where it has what is needed.
    pub fn lacking_in(self, answer: &Content) -> Option<&'static str> {
        match self {
            Self::TextOrImages if answer.is_empty() => Some("text or image"),
            Self::Text | Self::TextAndImages if !answer.has_text() => Some("text"),
            Self::Images | Self::TextAndImages if !answer.has_image() => Some("image"),
            _ => None,
        }
    }
}

impl Criterion {
    /// A criterion for every answer and task.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        let (name, description) = (name.into(), description.into());
        Self { name, description, needs: Needs::Nothing, not_in_tasks: Vec::new() }
    }

    /// Whether it is scored in the task of this name.
    pub fn applies_to(&self, task: &str) -> bool {
        let task = letters(task);
        !self.not_in_tasks.iter().any(|part| task.contains(&letters(part)))
    }
}

impl Rubric {
    /// A rubric with no guidance.
    pub fn new(name: impl Into<String>, min: f64, max: f64, criteria: Vec<Criterion>) -> Self {
        Self { name: name.into(), min, max, guidance: String::new(), criteria }
    }

    /// The built-in rubric called `name_or_file`, or else the one in that JSON file.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or its rubric has a [`problem`](Self::problem).
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_file.as_ref();
        if let Some(rubric) = path.to_str().and_then(Self::built_in) {
            return Ok(rubric);
        }
        if !path.exists() {
            return Err(Error::file(path, "is neither a file nor `opening` nor `interleavedeval`"));
        }
        let rubric: Self = records::read_settings(path, "a rubric")?;
        rubric.problem().map_or(Ok(rubric), |cause| Err(Error::file(path, cause)))
    }

    /// Why the rubric cannot be used, if it cannot.
    pub fn problem(&self) -> Option<String> {
        if letters(&self.name).is_empty() {
            return Some("the rubric has no name".into());
        }
        if Self::built_in(&self.name).is_some_and(|built_in| built_in != *self) {
            return Some(format!("{:?} names a built-in rubric; choose another name", self.name));
        }
        if !(self.min.is_finite() && self.max.is_finite() && self.min < self.max) {
            return Some("`min` must be below `max`".into());
        }
        if !(1..=MAX_CRITERIA).contains(&self.criteria.len()) {
            return Some(format!("a rubric has 1 to {MAX_CRITERIA} criteria"));
        }
        let mut names = HashSet::new();
        self.criteria.iter().find_map(|Criterion { name, needs, not_in_tasks, .. }| {
            let cause = match name_key(name) {
                key if key.is_empty() || !names.insert(key.clone()) => "needs a name of its own",
                _ if not_in_tasks.iter().any(|part| letters(part).is_empty()) => {
                    "has a blank in `not_in_tasks`"
                }
                _ if *needs != Needs::Nothing && self.min < 0.0 => {
                    "cannot have `needs`, as 0 is not the bottom of the scale"
                }
                _ => return None,
            };
            Some(format!("the criterion {name:?} {cause}"))
        })
    }
}

/// What criterion names are compared by: `2. image_text_coherence` is `Image-Text Coherency`.
pub(super) fn name_key(name: &str) -> String {
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    let unnumbered = name.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']);
    letters(unnumbered.unwrap_or(name)).replace("coherency", "coherence")
}
