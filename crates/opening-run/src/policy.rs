use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// What to do with a battle when something that it needs is not on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnMissing {
    /// Leave the battle out.
    Skip,
    /// The model loses without a judge. Where both models would, the battle is left out.
    Forfeit,
    /// Judge what is there: the text without the image, or an empty answer.
    Judge,
}

impl std::str::FromStr for OnMissing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = [Self::Skip, Self::Forfeit, Self::Judge];
        let found = known.into_iter().find(|known| known.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::Request(format!("{name:?} is none of skip, forfeit, judge")))
    }
}

impl std::fmt::Display for OnMissing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Skip => "skip",
            Self::Forfeit => "forfeit",
            Self::Judge => "judge",
        })
    }
}

/// How a run treats missing answers and images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Policy {
    /// For a model with no answer file. The default is to skip.
    pub missing_answer: OnMissing,
    /// For an image that a file names and the disk lacks. The default is to judge the rest.
    /// A missing input image is no model's fault, so it is never a forfeit.
    pub missing_image: OnMissing,
}

impl Policy {
    /// A policy for missing answers and one for missing images.
    pub fn new(missing_answer: OnMissing, missing_image: OnMissing) -> Self {
        Self { missing_answer, missing_image }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::new(OnMissing::Skip, OnMissing::Judge)
    }
}
