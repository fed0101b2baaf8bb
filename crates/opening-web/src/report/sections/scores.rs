//! Rubric scores: a table, and a radar chart for each model.

use std::ops::Range;

use maud::{Markup, html};
use opening_data::Rubric;
use opening_display::Table;
use opening_metrics::scores::{ModelScores, ScoreOptions, ScoreSummary, summarise};

use super::cells;
use crate::report::Report;
use crate::report::charts::{Radar, SERIES};
use crate::report::folder::Folder;
use crate::report::page::warnings;
use crate::{Error, Result};

pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Markup> {
    let mut options = ScoreOptions::default();
    options.benchmark = report.tasks();
    let mut parts = Vec::new();
    for (number, (file, read)) in (1..).zip(&report.scores) {
        let summary = summarise(&read.scores, &options, &report.bootstrap())
            .map_err(|mix| Error::file(file, mix))?;
        let by = match &summary.judges[..] {
            [] => format!("from {}", file.file_name().unwrap_or_default().display()),
            _ if summary.has_mixed_judges() => "by several judges".into(),
            judges => format!("by {}", judges.join(", ")),
        };
        parts.push(html! {
            (folder.publish(&table(&summary, &by), &format!("scores-{number}"))?)
            (warnings(&summary.warnings))
            (warnings(caveats(&summary)))
            (super::caveats(&read.omissions))
            (radars(&summary, folder, number)?)
        });
    }
    Ok(html! { @for part in parts { (part) } })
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
    table
}

fn caveats(summary: &ScoreSummary) -> impl Iterator<Item = String> {
    let ScoreSummary { repeated_rows, inapplicable_marks, .. } = *summary;

    let notes = [
        (repeated_rows > 0).then(|| format!("{repeated_rows} repeated rows count once")),
        (inapplicable_marks > 0)
            .then(|| format!("{inapplicable_marks} marks do not count in their task")),
    ];
    notes.into_iter().flatten()
}

/// A model that lacks a criterion has no outline, and fewer than three criteria have no chart.
fn radars(summary: &ScoreSummary, folder: &Folder, number: usize) -> Result<Markup> {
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
    let overlay = radar.chart(format!("The best {best} of {}", summary.models.len()), 0..best);
    Ok(html! {
        div.radar { (overlay.publish(folder, &format!("scores-{number}"), &html! {})?) }
        details {
            summary { "Each model against the rest" }
            div.radars { @for (at, (name, _)) in radar.models.iter().enumerate() {
                @let file = format!("scores-{number}-{}", at + 1);
                (radar.chart((*name).into(), at..at + 1).publish(folder, &file, &html! {})?)
            } }
        }
    })
}

/// From 0 to the rubric's highest mark, or where that is unknown, whole numbers that hold the means.
fn scale<'a>(summary: &ScoreSummary, means: impl Iterator<Item = &'a f64>) -> Range<f64> {
    let rubric = summary.rubric.as_deref().and_then(Rubric::built_in);
    let known = 0.0..rubric.map_or(1.0, |rubric| rubric.max);
    means.fold(known, |scale, mean| scale.start.min(mean.floor())..scale.end.max(mean.ceil()))
}
