//! Sets scores on OpenING's protocol beside published ones. Another judge scores on another scale,
//! so what can be carried across is each model's difference from the gold answers.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{GOLD_MODEL, PublishedScores, Rubric, Score, model_key};
use opening_display::{Cell, Printout, Table};
use opening_judge::Standing;
use opening_metrics::scores::ScoreSet;
use opening_metrics::{Bootstrap, Interval, compare_scores};
use serde::Serialize;

use crate::Result;
use crate::show::cells::{bounded, number, row};

const PUBLISHED_JUDGE: &str = PublishedScores::AUTHORS_JUDGE;

/// A scoring's models beside the published ones.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct BesidePublished {
    /// Whether the wording and the judge model are those of the published scores.
    comparable: bool,
    /// The largest difference from the gold answers first.
    rows: Vec<Row>,
    #[serde(skip)]
    notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Row {
    model: String,
    judge: String,
    published: bool,
    overall: f64,
    /// The instances on which both it and the gold answer have scores.
    paired_instances: Option<usize>,
    /// Paired, except in a published row.
    difference_from_gold: Option<f64>,
    interval: Option<Interval>,
}

impl BesidePublished {
    /// Whether these are scores on the authors' protocol, which are always set beside the published
    /// ones.
    pub(crate) fn is_called_for(scores: &[Score]) -> bool {
        scores.iter().any(|score| score.judge.as_deref().and_then(Standing::of_judge).is_some())
    }

    /// `None` unless all the scores are on OpenING's rubric.
    pub(crate) fn of(scores: &[Score], bootstrap: &Bootstrap) -> Result<Option<Self>> {
        let rubric = Some(Rubric::opening().name);
        if scores.is_empty() || scores.iter().any(|score| score.rubric != rubric) {
            return Ok(None);
        }
        let mut by_judge: BTreeMap<&str, Vec<Score>> = BTreeMap::new();
        for score in scores {
            by_judge
                .entry(score.judge.as_deref().unwrap_or("unknown"))
                .or_default()
                .push(score.clone());
        }
        let mut rows = Vec::new();
        for (judge, scores) in &by_judge {
            rows.extend(own_rows(judge, scores, bootstrap)?);
        }
        let has_gold = rows.iter().any(|row| is_gold(&row.model));
        rows.extend(published_rows());
        let place = |row: &Row| row.difference_from_gold.unwrap_or(f64::INFINITY);
        rows.sort_by(|x, y| place(y).total_cmp(&place(x)));

        let doubts =
            BTreeSet::from_iter(by_judge.keys().filter_map(|judge| why_not_comparable(judge)));
        let mut notes = Vec::from_iter(doubts.iter().map(|doubt| {
            format!("Your overall scores are not comparable with the published ones: {doubt}")
        }));
        notes.push(match has_gold {
            true => "Your differences from the gold answers are paired by instance. The published \
                ones are differences of means, on OpenING's test split",
            false => "Add --with-gold to score the gold answers too, and to compare differences from them",
        }.into());
        let remarked =
            scores.iter().filter(|score| is_gold(&score.model.name) && !score.notes.is_empty());
        if let count @ 1.. = remarked.count() {
            notes.push(format!(
                "Warning: scores of gold answers with `notes`, such as a missing image: {count}"
            ));
        }
        Ok(Some(Self { comparable: doubts.is_empty(), rows, notes }))
    }

    pub(crate) fn describe(&self, printout: &mut Printout) {
        let title = match self.comparable {
            true => "Beside the published scores",
            false => {
                "Beside the published scores, whose overall scores are not comparable with yours"
            }
        };
        let header = [
            "model",
            "judge",
            "overall",
            "paired_instances",
            "difference_from_gold",
            "low",
            "high",
        ];
        let mut table = Table::new(title, header);
        let score_cell = |value| number(value, 2);
        for one in &self.rows {
            let judge =
                if one.published { format!("{}, published", one.judge) } else { one.judge.clone() };
            table.push(row![
                [one.model.as_str(), &judge],
                [
                    score_cell(Some(one.overall)),
                    one.paired_instances.map_or(Cell::Empty, Cell::from)
                ],
                bounded(one.difference_from_gold, one.interval, score_cell)
            ]);
        }
        printout.tables.push(table);
        printout.notes.extend(self.notes.iter().cloned());
    }
}

fn is_gold(model: &str) -> bool {
    model_key(model) == model_key(GOLD_MODEL)
}

fn why_not_comparable(judge: &str) -> Option<String> {
    let asked = judge.split(", ").next().unwrap_or_default();
    let answered = judge.split_once(", answered by ").map_or(asked, |(_, model)| model);
    // A dated snapshot, and not `gpt-4o-mini`. A gateway may put the maker's name in front.
    let snapshot = answered.rsplit('/').next().and_then(|name| name.strip_prefix(PUBLISHED_JUDGE));
    let is_their_model =
        snapshot.is_some_and(|date| date.chars().all(|c| c == '-' || c.is_ascii_digit()));
    if !is_their_model {
        return Some(format!("those are by {PUBLISHED_JUDGE}, and yours by {answered}"));
    }
    let has_their_wording = Standing::of_judge(judge) == Some(Standing::Official);
    (!has_their_wording).then(|| "the wording is not the authors'".into())
}

/// The rows of one judge's scores. Another judge's scores of the gold answers are no baseline.
fn own_rows(judge: &str, scores: &[Score], bootstrap: &Bootstrap) -> Result<Vec<Row>> {
    let ScoreSet { models, answers, .. } = ScoreSet::of(scores, None)?;
    let row_of = |(model, overall): (String, f64)| {
        let is_wanted = |name: &str| is_gold(name) || model_key(name) == model_key(&model);
        let both = answers.iter().copied().filter(|(name, ..)| is_wanted(name));
        let comparison = compare_scores(both, bootstrap).pop();
        let (mut difference, mut interval) = (is_gold(&model).then_some(0.0), None);
        if let Some(found) = &comparison {
            (difference, interval) = (found.difference.value, found.difference.interval);
            if is_gold(&found.first) {
                difference = difference.map(|gold_lead| 0.0 - gold_lead);
                interval =
                    interval.map(|ends| Interval { low: 0.0 - ends.high, high: 0.0 - ends.low });
            }
        }
        Row {
            model,
            judge: judge.into(),
            published: false,
            overall,
            paired_instances: comparison.map(|found| found.instances),
            difference_from_gold: difference,
            interval,
        }
    };
    Ok(models.into_iter().map(row_of).collect())
}

fn published_rows() -> impl Iterator<Item = Row> {
    let rows = PublishedScores::by_authors().rows.into_iter();
    let rows = Vec::from_iter(rows.filter_map(|row| Some((row.model, row.overall?))));
    let (_, gold) = rows[0];
    rows.into_iter().map(move |(model, overall)| Row {
        model,
        judge: PUBLISHED_JUDGE.into(),
        published: true,
        overall,
        paired_instances: None,
        // The scores are published to two places.
        difference_from_gold: Some((100.0 * (overall - gold)).round() / 100.0),
        interval: None,
    })
}
