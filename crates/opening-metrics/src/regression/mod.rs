//! Whether a candidate is worse than its baseline, overall or on a task.

mod change;
mod pairs;

use opening_data::{Benchmark, Score, Verdict, find_model, model_key};
use serde::Serialize;

use self::change::Tested;
pub use self::change::{Change, Finding};
use self::pairs::Pairs;
use crate::answer_means::AnswerMeans;
use crate::grouping::title;
use crate::names::Names;
use crate::pooling::Sources;
use crate::scores::ScoreSet;
use crate::uncertainty::adjust;
use crate::{Bootstrap, Error, Grouping, TieRule, Warning};

/// What a [`Regression`] compares.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RegressionOptions<'a> {
    /// The model to hold the other against.
    pub baseline: &'a str,
    /// The model in question.
    pub candidate: &'a str,
    /// Tests each such group too.
    pub by: Option<Grouping>,
    /// Where tasks and their names come from. Without it, tasks come from MMSSDDD ids.
    pub benchmark: Option<&'a Benchmark>,
    /// For verdicts, the win rate to compare.
    pub rule: TieRule,
    /// For scores, the criterion to compare in place of the overall score.
    pub criterion: Option<&'a str>,
}

impl<'a> RegressionOptions<'a> {
    /// The two models overall, by the force-divided win rate or the overall score.
    pub fn new(baseline: &'a str, candidate: &'a str) -> Self {
        let rule = TieRule::ForceDivided;
        Self { baseline, candidate, by: None, benchmark: None, rule, criterion: None }
    }

    /// The baseline and the candidate, as they are spelt among `known`.
    fn models<'k>(&self, known: &[&'k str]) -> Result<[&'k str; 2], Error> {
        let find = |name| find_model(name, known.iter().copied());
        match [find(self.baseline)?, find(self.candidate)?] {
            [baseline, candidate] if baseline == candidate => {
                Err(Error::SameModel(baseline.into()))
            }
            both => Ok(both),
        }
    }
}

/// A candidate's paired difference from its baseline.
///
/// At 95% confidence, two equal models show a false "worse" overall 2.5% of the time at most, and
/// in any of the groups as seldom, so [`is_shown`](Self::is_shown) errs 5% of the time at most.
///
/// ```
/// use opening_data::{Battle, Verdict, Winner};
/// use opening_metrics::{Bootstrap, Regression, RegressionOptions};
///
/// let lost = |instance: u32| Verdict::new(Battle::new(instance.to_string(), "old", "new"), Winner::A);
/// let verdicts = Vec::from_iter((1..=8).map(lost));
/// let options = RegressionOptions::new("old", "new");
/// assert!(Regression::of_verdicts(&verdicts, &options, &Bootstrap::default())?.is_shown());
/// # Ok::<(), opening_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regression {
    /// The model that the other is held against.
    pub baseline: String,
    /// The model in question.
    pub candidate: String,
    /// The tie rule, the criterion, or `overall`.
    pub measure: String,
    /// The change over all the instances.
    pub overall: Change,
    /// What the groups are.
    pub by: Option<Grouping>,
    /// The change in each, with Holm's correction across them. Those shown to be worse come first,
    /// and then the lowest difference.
    pub groups: Vec<GroupChange>,
    /// The two models' battles or scores that are left out, as the other has no match for them.
    pub unpaired: usize,
    /// Pairs that count overall and in no group, because their task is unknown.
    pub unplaced: usize,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

/// The change in one topic or task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupChange {
    /// `15` for a topic, `15.2` for a task, and the name itself for a category.
    pub id: String,
    /// Its name, where a benchmark was given.
    pub name: Option<String>,
    /// The change.
    #[serde(flatten)]
    pub change: Change,
}

impl Regression {
    /// Compares win rates on the battles in which the two met each other, or met one opponent on
    /// one instance. Where all pairs of models met, that is the leaderboard's difference.
    ///
    /// # Errors
    ///
    /// Fails where a model is unknown, or the two have no such battle.
    pub fn of_verdicts(
        verdicts: &[Verdict],
        options: &RegressionOptions<'_>,
        bootstrap: &Bootstrap,
    ) -> Result<Self, Error> {
        let models = options.models(&Names::of(verdicts).names)?;
        let pairs = pairs::of_verdicts(verdicts, models, options.rule);
        let mut found = Self::of(&pairs, models, options.rule.name(), options, bootstrap)?;
        found.warnings.extend(Sources::of_verdicts(verdicts).verdict_warnings());
        Ok(found)
    }

    /// Compares mean scores on the instances that both have.
    ///
    /// # Errors
    ///
    /// Fails where a model or the criterion is unknown, the rubrics differ, or the two share no
    /// instance.
    pub fn of_scores(
        scores: &[Score],
        options: &RegressionOptions<'_>,
        bootstrap: &Bootstrap,
    ) -> Result<Self, Error> {
        let means = AnswerMeans::all(ScoreSet::of(scores, options.criterion)?.answers);
        let models = options.models(&Vec::from_iter(means.values().map(|model| model.name)))?;
        let pairs = pairs::of_scores(models.map(|name| &means[&model_key(name)]));
        let measure = options.criterion.unwrap_or("overall");
        let mut found = Self::of(&pairs, models, measure, options, bootstrap)?;
        found.warnings.extend(Sources::of_scores(scores).score_warnings());
        Ok(found)
    }

    fn of(
        Pairs { pairs, unpaired }: &Pairs<'_>,
        models: [&str; 2],
        measure: &str,
        options: &RegressionOptions<'_>,
        bootstrap: &Bootstrap,
    ) -> Result<Self, Error> {
        let [baseline, candidate] = models.map(String::from);
        if pairs.is_empty() {
            return Err(Error::NothingPaired(baseline, candidate));
        }
        let level = 1.0 - bootstrap.confidence();
        let overall = Tested::of(&Vec::from_iter(pairs), bootstrap).concluded(level, 1);

        let split = |by: Grouping| by.split(pairs, options.benchmark, |pair| pair.instance);
        let (parts, unplaced) = options.by.map(split).unwrap_or_default();
        let mut tests =
            Vec::from_iter(parts.iter().map(|(.., members)| Tested::of(members, bootstrap)));
        adjust(tests.iter_mut().map(|test| &mut test.change.difference.p_adjusted));
        let family = tests.len();
        let group = |((id, name, _), test): (_, Tested)| GroupChange {
            id,
            name,
            change: test.concluded(level, family),
        };
        let mut groups = Vec::from_iter(parts.into_iter().zip(tests).map(group));
        groups.sort_by(|GroupChange { change: x, .. }, GroupChange { change: y, .. }| {
            let [x_lead, y_lead] = [x, y].map(|change| change.candidate - change.baseline);
            x.finding.cmp(&y.finding).then(x_lead.total_cmp(&y_lead))
        });

        Ok(Self {
            baseline,
            candidate,
            measure: measure.into(),
            warnings: Vec::from_iter(Warning::few_instances(overall.instances)),
            overall,
            by: options.by,
            groups,
            unpaired: *unpaired,
            unplaced,
        })
    }

    /// Whether the candidate is shown to be worse, overall or in a group.
    pub fn is_shown(&self) -> bool {
        self.rows().any(|(_, change)| change.finding == Finding::Worse)
    }

    /// Each change with its title, the overall one first.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (String, &Change)> {
        let groups = self.groups.iter().map(|g| (title(&g.id, g.name.as_deref()), &g.change));
        [("overall".into(), &self.overall)].into_iter().chain(groups)
    }

    /// The findings in a sentence.
    pub fn conclusion(&self) -> String {
        let Self { baseline, candidate, .. } = self;
        let places = |finding: Finding| {
            let rows = self.rows().enumerate().filter(|(_, (_, change))| change.finding == finding);
            let place = |(at, (title, _))| if at == 0 { title } else { format!("on {title}") };
            Vec::from_iter(rows.map(place)).join(", ")
        };
        match [Finding::Worse, Finding::Better].map(places) {
            [worse, _] if !worse.is_empty() => {
                format!("{candidate} is worse than {baseline} {worse}")
            }
            [_, better] if !better.is_empty() => {
                format!(
                    "{candidate} is better than {baseline} {better}, and is nowhere shown to be worse"
                )
            }
            _ => format!("{candidate} is not shown to differ from {baseline}"),
        }
    }
}
