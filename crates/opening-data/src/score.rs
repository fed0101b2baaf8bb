mod built_in;
mod file;
mod published;
mod reading;
mod reasoning;
mod reply;
mod rubric;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

pub use self::file::Scores;
pub use self::published::{PublishedScore, PublishedScores};
pub use self::reasoning::without_reasoning;
pub use self::reply::json_in_reply;
pub use self::rubric::{Criterion, Needs, Rubric};
use crate::{Model, Origin};

/// A criterion of this name is a scorer's own total, which then stands in for the mean of the rest.
pub const OVERALL: &str = "Overall";

/// One answer's scores on a rubric. Equality leaves out `origin`, which not every file records.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The instance's id; `data_id` or `instance_id` in files.
    #[serde(rename = "data_id")]
    pub instance: String,
    /// Whose answer it is.
    pub model: Model,
    /// The scores by criterion; `score` in files.
    #[serde(rename = "score")]
    pub criteria: BTreeMap<String, CriterionScore>,
    /// The name of the rubric, where it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rubric: Option<String>,
    /// Who gave the scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// Whether that is a judge or a rater.
    #[serde(skip_serializing_if = "Origin::is_unknown")]
    pub origin: Origin,
    /// What a reader should know, such as images that the judge could not see.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        self.instance == other.instance
            && self.model == other.model
            && self.criteria == other.criteria
            && self.rubric == other.rubric
            && self.judge == other.judge
            && self.notes == other.notes
    }
}

/// A score on one criterion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CriterionScore {
    /// The score, 0 to 10 on OpenING's rubric.
    #[serde(rename = "Score", serialize_with = "whole_where_possible")]
    pub value: f64,
    /// The judge's reason.
    #[serde(rename = "Justification")]
    pub justification: String,
}

/// The earlier name of [`CriterionScore`].
#[deprecated(note = "it is now called `CriterionScore`")]
pub type Mark = CriterionScore;

impl CriterionScore {
    /// A score and the reason for it, which may be empty.
    pub fn new(value: f64, justification: impl Into<String>) -> Self {
        Self { value, justification: justification.into() }
    }
}

fn whole_where_possible<S: Serializer>(&score: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let whole = score as i64;
    if whole as f64 == score { whole.serialize(serializer) } else { score.serialize(serializer) }
}

impl Score {
    /// A model's scores on one instance.
    pub fn new(
        instance: impl Into<String>,
        model: impl Into<Model>,
        criteria: BTreeMap<String, CriterionScore>,
    ) -> Self {
        let (instance, model) = (instance.into(), model.into());
        let (origin, notes) = (Origin::Unknown, Vec::new());
        Self { instance, model, criteria, rubric: None, judge: None, origin, notes }
    }
}
