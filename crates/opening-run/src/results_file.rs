use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::RunFolder;

/// The two kinds of results that a run can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultsFile {
    Verdicts,
    Scores,
}

impl ResultsFile {
    pub(crate) fn of(self, run: &RunFolder) -> PathBuf {
        match self {
            Self::Verdicts => run.verdicts(),
            Self::Scores => run.scores(),
        }
    }

    pub(crate) fn summary_of(self, run: &RunFolder) -> PathBuf {
        match self {
            Self::Verdicts => run.summary(),
            Self::Scores => run.score_summary(),
        }
    }
}
