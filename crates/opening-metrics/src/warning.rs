use std::fmt;

use opening_data::limits::PAIRED_MODELS;
use serde::{Serialize, Serializer};

use crate::Control;

/// Under this many instances, a bootstrap's intervals are not to be relied on.
pub const FEW_INSTANCES: usize = 30;

/// A reason to doubt a figure. It serialises as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// There are only this many instances, fewer than [`FEW_INSTANCES`].
    FewInstances(usize),
    /// These models have fewer than [`FEW_INSTANCES`] instances, though there are more in all.
    ThinModels(Vec<String>),
    /// These models never lost to or tied with the others, so no finite rating fits them best.
    Unbeaten(Vec<String>),
    /// These models never beat or tied with the others.
    Winless(Vec<String>),
    /// The models fall into this many groups that never met.
    Disconnected(usize),
    /// The control's effect cannot be told from the models' strengths.
    Confounded(Control),
    /// The ratings were still moving when the fit stopped.
    NotConverged,
    /// This many votes name no instance, so they were matched by their models alone.
    MatchedByModels(usize),
    /// No battle has two raters.
    NoSecondRater,
    /// The models were scored on different instances, and all share only this many.
    UnevenInstances(usize),
    /// The means pool the scores of this many judges.
    PooledJudges(usize),
    /// The figures pool the verdicts of these sources.
    PooledVerdicts(Vec<String>),
    /// The figures pool results that this judge gave under different prompts or settings.
    PooledSettings(String),
    /// These models met stronger or weaker opponents than the rest.
    UnevenOpponents(Vec<String>),
    /// These models have too few battles to count in the ratings' mean of 1000.
    BarelySeen(Vec<String>),
    /// There are more models than [`PAIRED_MODELS`], so there are no rank ranges.
    NoRankRanges,
    /// Only this many of the battles have both their answers at hand, which is too few for a bias.
    FewAnswerSizes(usize),
}

impl Warning {
    /// [`Warning::FewInstances`], where it applies.
    pub fn few_instances(instances: usize) -> Option<Self> {
        (1..FEW_INSTANCES).contains(&instances).then_some(Self::FewInstances(instances))
    }

    /// Whether it casts doubt on the models' order, and not only on the intervals.
    pub fn is_about_the_order(&self) -> bool {
        !matches!(
            self,
            Self::FewInstances(_)
                | Self::FewAnswerSizes(_)
                | Self::ThinModels(_)
                | Self::NoRankRanges
                | Self::BarelySeen(_)
        )
    }

    /// The warning for too few instances in all, or else for some models.
    pub(crate) fn thin<'a>(
        instances: usize,
        models: impl Iterator<Item = (&'a str, usize)>,
    ) -> Option<Self> {
        let thin = models.filter(|&(_, instances)| instances < FEW_INSTANCES);
        let thin: Vec<String> = thin.map(|(name, _)| name.into()).collect();
        Self::few_instances(instances).or((!thin.is_empty()).then_some(Self::ThinModels(thin)))
    }

    pub(crate) fn matched_by_models(votes: usize) -> Option<Self> {
        (votes > 0).then_some(Self::MatchedByModels(votes))
    }
}

fn some_of(models: &[String]) -> String {
    match models.split_at_checked(8) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => models.join(", "),
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rough = format!("intervals from fewer than {FEW_INSTANCES} instances are rough");
        let bounded = "a pseudo-count of one tie keeps the rating finite";
        match self {
            Self::FewInstances(count) => write!(f, "{rough}, and these have {count}"),
            Self::ThinModels(models) => write!(f, "{rough}: {}", some_of(models)),
            Self::Unbeaten(models) => {
                write!(f, "unbeaten by the rest, so {bounded}: {}", some_of(models))
            }
            Self::Winless(models) => {
                write!(f, "no win or tie against the rest, so {bounded}: {}", some_of(models))
            }
            Self::Disconnected(groups) => write!(
                f,
                "the arena is disconnected: its {groups} groups of models never met, so they are \
                 ranked and tested only within a group"
            ),
            Self::Confounded(control) => write!(
                f,
                "the effect of {} cannot be told from the models' strengths in these battles",
                control.name()
            ),
            Self::NotConverged => f.write_str("the ratings did not converge"),
            Self::MatchedByModels(votes) => write!(
                f,
                "{votes} votes name no instance, so all those on the same two models count as one \
                 battle"
            ),
            Self::UnevenInstances(common) => {
                write!(f, "the models were scored on different instances; all share {common}")
            }
            Self::PooledJudges(judges) => {
                write!(f, "these means pool the scores of {judges} judges")
            }
            Self::PooledVerdicts(sources) => {
                write!(
                    f,
                    "these figures pool the verdicts of different judges: {}",
                    sources.join("; ")
                )
            }
            Self::PooledSettings(judge) => {
                write!(
                    f,
                    "these figures pool results of {judge} under different prompts or settings"
                )
            }
            Self::UnevenOpponents(models) => write!(
                f,
                "some models met stronger or weaker opponents than the rest, so their win rates \
                 mislead and the ratings give the order: {}",
                some_of(models)
            ),
            Self::BarelySeen(models) => {
                write!(
                    f,
                    "too few battles to count in the ratings' mean of 1000: {}",
                    some_of(models)
                )
            }
            Self::NoRankRanges => {
                write!(f, "rank ranges are given for up to {PAIRED_MODELS} models")
            }
            Self::FewAnswerSizes(battles) => write!(
                f,
                "the bias to length and to images is unknown, as only {battles} battles have both \
                 answers"
            ),
            Self::NoSecondRater => {
                f.write_str("no battle has votes of two raters, so their agreement is undefined")
            }
        }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
