//! The curve of a model's checkpoints, and the change from each to the next.

use maud::{Markup, html};
use opening_data::{find_model, model_key};
use opening_display::Table;
use opening_metrics::scores::ScoreSummary;
use opening_metrics::{
    Error as MetricsError, Grouping, Interval, RankedBy, Regression, RegressionOptions,
};
use opening_metrics::{Leaderboard, TieRule};

use super::cells;
use crate::Result;
use crate::report::Report;
use crate::report::charts::{Point, curve};
use crate::report::folder::Folder;
use crate::report::page::{view, warnings, words};

/// Refuses a checkpoint that no verdict and no score names, which would leave a silent gap.
pub(in crate::report) fn check_names(report: &Report<'_>) -> Result<()> {
    let battles = report.judges.iter().flat_map(|judge| &judge.decided.verdicts).map(|v| &v.battle);
    let scored =
        report.scores.iter().flat_map(|(_, loaded)| &loaded.scores).map(|score| &score.model);
    let models = battles.flat_map(|battle| [&battle.a, &battle.b]).chain(scored);
    if !report.checkpoints.is_empty() {
        let known = std::collections::BTreeSet::from_iter(models.map(|model| model.name.as_str()));
        for name in &report.checkpoints {
            find_model(name, known.iter().copied())?;
        }
    }
    Ok(())
}

/// By one judge, under one tie rule.
pub(super) fn of_verdicts(
    report: &Report<'_>,
    folder: &Folder,
    at: usize,
    rule: TieRule,
    board: &Leaderboard,
) -> Result<Markup> {
    let judge = &report.judges[at];
    let by_rating = board.ranked_by == RankedBy::Rating;
    let point = |name: &String| {
        let model = board.models.iter().find(|model| model_key(&model.name) == model_key(name))?;
        let percent = |ends: Interval| Interval { low: 100.0 * ends.low, high: 100.0 * ends.high };
        let (value, interval) = match by_rating {
            true => model.rating.map(|rating| (rating.value, rating.interval))?,
            false => {
                (100.0 * model.win_rate.get(rule)?, model.win_rate_interval.get(rule).map(percent))
            }
        };
        Some(Point { name: &model.name, value, interval })
    };
    let (measure, unit) = match by_rating {
        true => ("Rating, with ties as half".into(), ""),
        false => (format!("Win rate, {}", words(rule.name())), "%"),
    };
    let page = Page { report, folder, file: format!("checkpoints-{}-{}", at + 1, rule.name()) };
    let points = Vec::from_iter(report.checkpoints.iter().filter_map(point));
    let body =
        page.draw(format!("{measure}, by {}", judge.name), &points, unit, |mut options| {
            options.rule = rule;
            Regression::of_verdicts(&judge.decided.verdicts, &options, &report.bootstrap())
        })?;
    let doubts = board.warnings.iter().filter(|warning| warning.is_about_the_order());
    Ok(
        html! { @if !body.0.is_empty() { (view(at, Some(rule), &html! { (body) (warnings(doubts)) })) } },
    )
}

/// By one file of scores.
pub(super) fn of_scores(
    report: &Report<'_>,
    folder: &Folder,
    at: usize,
    summary: &ScoreSummary,
    by: &str,
) -> Result<Markup> {
    let point = |name: &String| {
        let model =
            summary.models.iter().find(|model| model_key(&model.name) == model_key(name))?;
        Some(Point { name: &model.name, value: model.overall?, interval: model.interval })
    };
    let page = Page { report, folder, file: format!("checkpoints-scores-{}", at + 1) };
    let points = Vec::from_iter(report.checkpoints.iter().filter_map(point));
    page.draw(format!("Overall score {by}"), &points, "", |options| {
        Regression::of_scores(&report.scores[at].1.scores, &options, &report.bootstrap())
    })
}

struct Page<'a> {
    report: &'a Report<'a>,
    folder: &'a Folder,
    /// What the names of its files start with.
    file: String,
}

impl Page<'_> {
    fn draw(
        &self,
        title: String,
        points: &[Point<'_>],
        unit: &str,
        compare: impl Fn(RegressionOptions<'_>) -> Result<Regression, MetricsError>,
    ) -> Result<Markup> {
        let Self { report, folder, file } = self;
        if report.checkpoints.is_empty() {
            return Ok(html! {});
        }
        let absent = report.checkpoints.len() - points.len();
        let absent = warnings(
            (absent > 0).then(|| format!("{title}: {absent} of the checkpoints have no figure")),
        );
        if points.is_empty() {
            return Ok(absent);
        }
        let mut table = Table::new(&title, ["checkpoint", "value"]);
        points
            .iter()
            .for_each(|p| table.push([p.name.into(), cells::number(Some(p.value), p.interval, 2)]));
        let step = |number: usize| {
            let mut options = RegressionOptions::new(points[number - 1].name, points[number].name);
            options.by = Some(Grouping::Task);
            options.benchmark = report.tasks();
            match compare(options) {
                Ok(found) => self.change(&found, number),
                Err(why) => Ok(warnings([why])),
            }
        };
        Ok(html! {
            (curve(title, points, unit).publish(folder, file, &folder.export(&table, file)?)?)
            (absent)
            @for number in 1..points.len() { (step(number)?) }
        })
    }

    fn change(&self, found: &Regression, number: usize) -> Result<Markup> {
        Ok(html! {
            details {
                summary.regressed[found.is_shown()] { (opening_display::one_line(&found.conclusion())) }
                (self.folder.publish(&super::with_worded_header(found.table()), &format!("{}-step-{number}", self.file))?)
                (warnings(found.notes()))
                (warnings(&found.warnings))
            }
        })
    }
}
