//! Paired tests between every two models.

use opening_data::limits::COMPARED_MODELS;
use opening_data::{Score, Verdict};
use serde::Serialize;

use crate::answer_means::AnswerMeans;
use crate::names::Names;
use crate::pooling::Sources;
use crate::ratings::Opponents;
use crate::scores::ScoreSet;
use crate::uncertainty::adjust;
use crate::wins::Wins;
use crate::{Bootstrap, Difference, Error, TieRule, Warning};

/// The tests between every two models, with the reasons to doubt them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparisons {
    /// One for each pair.
    pub comparisons: Vec<Comparison>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

impl Comparisons {
    /// [`compare_win_rates`], with its warnings.
    ///
    /// # Errors
    ///
    /// Fails for more models than [`COMPARED_MODELS`].
    pub fn of_verdicts(
        verdicts: &[Verdict],
        rule: TieRule,
        bootstrap: &Bootstrap,
    ) -> Result<Self, Error> {
        let names = Names::of(verdicts);
        Error::unless_models_within(names.names.len(), COMPARED_MODELS)?;
        let mut warnings = Sources::of_verdicts(verdicts).verdict_warnings();
        warnings.extend(Opponents::of(verdicts, &names).warnings(&names));
        Ok(Self::new(compare_win_rates(verdicts, rule, bootstrap), warnings))
    }

    /// [`compare_scores`] on one criterion or on the overall score, with its warnings.
    ///
    /// # Errors
    ///
    /// Fails for more models than [`COMPARED_MODELS`], mixed rubrics or an unknown criterion.
    pub fn of_scores(
        scores: &[Score],
        criterion: Option<&str>,
        bootstrap: &Bootstrap,
    ) -> Result<Self, Error> {
        let answers = ScoreSet::of(scores, criterion)?.answers;
        let models = AnswerMeans::all(answers.iter().copied()).len();
        Error::unless_models_within(models, COMPARED_MODELS)?;
        let warnings = Sources::of_scores(scores).score_warnings();
        Ok(Self::new(compare_scores(answers, bootstrap), warnings))
    }

    fn new(comparisons: Vec<Comparison>, mut warnings: Vec<Warning>) -> Self {
        let fewest = comparisons.iter().map(|pair| pair.instances).filter(|&count| count > 0).min();
        warnings.extend(fewest.and_then(Warning::few_instances));
        Self { comparisons, warnings }
    }
}

/// Whether one model is better than another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The model that is ahead.
    pub first: String,
    /// The other.
    pub second: String,
    /// For win rates, the instances of the model that has fewer. For scores, those that both have.
    /// With none, the pair is not tested and neither model is ahead.
    pub instances: usize,
    /// The first's lead.
    pub difference: Difference,
}

pub(crate) fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    (items.iter().enumerate()).flat_map(|(at, &x)| items[at + 1..].iter().map(move |&y| (x, y)))
}

fn corrected(mut all: Vec<Comparison>) -> Vec<Comparison> {
    adjust(all.iter_mut().map(|comparison| &mut comparison.difference.p_adjusted));
    all
}

/// Tests the difference in win rate between every two models, in the leaderboard's order. Both
/// rates are taken on the same resampled instances, which pairs them. Models of groups that never
/// met are not tested.
pub fn compare_win_rates(
    verdicts: &[Verdict],
    rule: TieRule,
    bootstrap: &Bootstrap,
) -> Vec<Comparison> {
    let names = Names::of(verdicts);
    let wins = Wins::of(names.contests(verdicts), names.names.len());
    let rates = wins.rates(bootstrap);
    let opponents = Opponents::of(verdicts, &names);
    let compare = |(x, y): (usize, usize)| {
        let (first, second) = (names.names[x].into(), names.names[y].into());
        if opponents.group[x] != opponents.group[y] {
            let difference = Difference { value: None, interval: None, p: None, p_adjusted: None };
            return Comparison { first, second, instances: 0, difference };
        }
        let instances = wins.instances[x].min(wins.instances[y]);
        let difference = rates[x][rule as usize].minus(&rates[y][rule as usize]);
        Comparison { first, second, instances, difference: difference.test().of_rates() }
    };
    let mut order = wins.order(rule);
    order.sort_by_key(|&model| opponents.group[model]);
    corrected(pairs(&order).map(compare).collect())
}

/// Tests the difference in mean score between every two models, on the instances that both have,
/// from `(model, instance, score)`. Several scores of one answer count as their mean.
///
/// ```
/// use opening_metrics::{Bootstrap, compare_scores};
///
/// let scores = [("x", "1", 8.0), ("y", "1", 5.0), ("x", "2", 6.0), ("y", "2", 5.0), ("y", "3", 0.0)];
/// let found = &compare_scores(scores, &Bootstrap::default())[0];
/// assert_eq!((found.first.as_str(), found.instances, found.difference.value), ("x", 2, Some(2.0)));
/// ```
pub fn compare_scores<'a>(
    scores: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
    bootstrap: &Bootstrap,
) -> Vec<Comparison> {
    let models = AnswerMeans::all(scores);
    let compare = |(x, y): (&AnswerMeans<'a>, &AnswerMeans<'a>)| {
        let mut differences: Vec<(&str, f64)> = x.shared(y).map(|(id, x, y)| (id, x - y)).collect();
        let is_behind = differences.iter().map(|(_, difference)| difference).sum::<f64>() < 0.0;
        let (first, second) = if is_behind { (y, x) } else { (x, y) };
        if is_behind {
            differences.iter_mut().for_each(|(_, difference)| *difference = -*difference);
        }
        Comparison {
            first: first.name.into(),
            second: second.name.into(),
            instances: differences.len(),
            difference: bootstrap.mean_series(differences).test(),
        }
    };
    corrected(pairs(&Vec::from_iter(models.values())).map(compare).collect())
}
