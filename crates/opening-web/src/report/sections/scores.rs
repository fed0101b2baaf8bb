//! Rubric scores: a table, and a radar chart for each model.

use std::ops::Range;

use maud::{Markup, html};
use opening_data::{Rubric, Score};
use opening_display::{Cell, Table};
use opening_metrics::scores::{ModelScores, ScoreOptions, ScoreSummary, summarise};
use opening_metrics::tables::{beside_published, with_short_score_forms};

use super::{Parts, cells, checkpoints, losses};
use crate::report::Report;
use crate::report::charts::{Radar, SERIES};
use crate::report::folder::Folder;
use crate::report::page::warnings;
use crate::report::paths::name_of;
use crate::{Error, Result};

/// The parts of each file of scores, after the table that sets them beside published ones.
pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Vec<Parts>> {
    let mut options = ScoreOptions::default();
    options.benchmark = report.tasks();
    let (mut all, mut summaries) = (Vec::new(), Vec::new());
    for (at, (file, read)) in report.scores.iter().enumerate() {
        let summary = summarise(&read.scores, &options, &report.bootstrap())
            .map_err(|mix| Error::file(file, mix))?;
        let by = &match &summary.judges[..] {
            [] => format!("from {}", name_of(file)),
            _ if summary.has_mixed_judges() => "by several judges".into(),
            judges => format!("by {}", judges.join(", ")),
        };
        let number = at + 1;
        let scores = html! {
            (folder.publish(&table(&summary, by), &format!("scores-{number}"))?)
            (warnings(&summary.warnings))
            (warnings(caveats(&summary)))
            (super::caveats(&read.omissions))
            (justifications(&read.scores, folder, number)?)
            (radars(&summary, by, folder, number)?)
        };
        all.push(Parts {
            scores,
            checkpoints: checkpoints::of_scores(report, folder, at, &summary, by)?,
            losses: losses::of_scores(report, folder, at, by)?,
            ..Parts::default()
        });
        summaries.push(summary);
    }
    all.insert(0, Parts { scores: published(report, &summaries, folder)?, ..Parts::default() });
    Ok(all)
}

fn published(report: &Report<'_>, summaries: &[ScoreSummary], folder: &Folder) -> Result<Markup> {
    if report.published.rows.is_empty() {
        return Ok(html! {});
    }
    let of_published = report.published.rows.iter().find_map(|row| row.rubric.as_ref());
    let rubric = of_published.or(summaries.first().and_then(|summary| summary.rubric.as_ref()));
    let own = Vec::from_iter(summaries.iter().filter(|summary| summary.rubric.as_ref() == rubric));
    let (table, mut notes) = beside_published(&own, &report.published)?;
    notes.extend(
        (own.len() < summaries.len())
            .then(|| "Scores on another rubric are not in this table".into()),
    );
    Ok(html! { (folder.publish(&table, "scores-published")?) (warnings(notes)) })
}

/// The page has those of the lowest scores and of each battle's answers, and this file has all.
fn justifications(scores: &[Score], folder: &Folder, number: usize) -> Result<Markup> {
    let mut table = Table::new("", ["model", "instance", "criterion", "score", "justification"]);
    for Score { model, instance, criteria, .. } in scores {
        for (criterion, score) in
            criteria.iter().filter(|(_, score)| !score.justification.is_empty())
        {
            let names = [&model.name, instance, criterion].map(|name| name.as_str().into());
            table.push(
                names
                    .into_iter()
                    .chain([Cell::Number(score.value, 2), score.justification.as_str().into()]),
            );
        }
    }
    if table.rows.is_empty() {
        return Ok(html! { p.muted { "The scorer gave no justifications." } });
    }
    let file =
        folder.export_csv(&table, &format!("justifications-{number}"), "All are in a CSV file")?;
    Ok(
        html! { p.muted { "The scorer's justifications are with " a href="#losses" { "each model's lowest scores" } ", and with each battle's answers. " (file) "." } },
    )
}

fn table(summary: &ScoreSummary, by: &str) -> Table {
    let criteria = summary.criteria.iter().map(String::as_str);
    let header = ["model", "instances", "overall"].into_iter().chain(criteria.clone());
    let header = header.chain(summary.has_mixed_judges().then_some("judge"));
    let mut table = Table::new(format!("Mean scores {by}"), header);
    for model in &summary.models {
        let mean = |name| {
            let found = model.criteria.get(name);
            cells::number(found.map(|found| found.mean), found.and_then(|found| found.interval), 2)
        };
        let overall = cells::number(model.overall, model.interval, 2);
        let lead = [model.name.as_str().into(), model.instances.into(), overall];
        let judge = summary.has_mixed_judges().then(|| model.judges.join("; ").into());
        table.push(lead.into_iter().chain(criteria.clone().map(mean)).chain(judge));
    }
    with_short_score_forms(table, &summary.criteria)
}

fn caveats(summary: &ScoreSummary) -> impl Iterator<Item = String> {
    let ScoreSummary { repeated_rows, inapplicable_marks, .. } = *summary;

    let notes = [
        (repeated_rows > 0).then(|| format!("{repeated_rows} repeated rows count once")),
        (inapplicable_marks > 0)
            .then(|| format!("{inapplicable_marks} scores do not count in their task")),
    ];
    notes.into_iter().flatten()
}

/// A model that lacks a criterion has no outline, and fewer than three criteria have no chart.
fn radars(summary: &ScoreSummary, by: &str, folder: &Folder, number: usize) -> Result<Markup> {
    let criteria = &summary.criteria;
    let means = |model: &ModelScores| -> Option<Vec<f64>> {
        criteria.iter().map(|name| Some(model.criteria.get(name)?.mean)).collect()
    };
    let models: Vec<_> =
        summary.models.iter().filter_map(|m| Some((&*m.name, means(m)?))).collect();
    if criteria.len() < 3 || models.is_empty() {
        return Ok(html! {});
    }
    let scale = scale(summary, models.iter().flat_map(|(_, means)| means));
    let radar = Radar { criteria, scale, models };
    let best = radar.models.len().min(SERIES.len());
    let overlay =
        radar.chart(format!("The best {best} of {}, {by}", summary.models.len()), 0..best);
    Ok(html! {
        div.radar { (overlay.publish(folder, &format!("scores-{number}"), &html! {})?) }
        details {
            summary { "Each model against the rest" }
            div.radars { @for (at, (name, _)) in radar.models.iter().enumerate() {
                @let file = format!("scores-{number}-{}", at + 1);
                (radar.chart(format!("{name}, {by}"), at..at + 1).publish(folder, &file, &html! {})?)
            } }
        }
    })
}

/// From 0 to the rubric's highest score, or where that is unknown, whole numbers that hold the
/// means.
fn scale<'a>(summary: &ScoreSummary, means: impl Iterator<Item = &'a f64>) -> Range<f64> {
    let rubric = summary.rubric.as_deref().and_then(Rubric::built_in);
    let known = 0.0..rubric.map_or(1.0, |rubric| rubric.max);
    means.fold(known, |scale, mean| scale.start.min(mean.floor())..scale.end.max(mean.ceil()))
}
