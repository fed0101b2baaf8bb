use std::collections::BTreeSet;

use opening_data::{PublishedScore, PublishedScores, Rubric};
use opening_display::{Cell, Table};

use super::{bounded, score_cell};
use crate::Error;
use crate::pooling::UNKNOWN_JUDGE;
use crate::scores::ScoreSummary;

/// OpenING's criteria in the order of its authors' table of results, with headings that fit.
const SHORT_HEADINGS: [(&str, &str); 7] = [
    ("Completeness", "Compl."),
    ("Content Quality", "Qual."),
    ("Content Richness", "Rich."),
    ("Correctness", "Corr."),
    ("Human Preference Alignment", "Pref."),
    ("Image-Text Coherency", "Coher."),
    ("Multi-step Consistency", "Consist."),
];

/// Gives a table of mean scores its form for papers and, where it has OpenING's criteria or too
/// many to read, a brief one. It has the columns `model`, `overall` and `criteria`, and may have
/// `id`, `group` and `judge`.
pub fn with_short_score_forms(table: Table, criteria: &[String]) -> Table {
    let is_opening =
        criteria.iter().all(|name| SHORT_HEADINGS.iter().any(|(known, _)| known == name));
    let headings = match is_opening {
        true => Vec::from_iter(
            SHORT_HEADINGS.into_iter().filter(|(name, _)| table.column(name).is_some()),
        ),
        // The built-in judge has some thirty signals, and for many of them less is better.
        false if criteria.len() > 2 * SHORT_HEADINGS.len() => Vec::new(),
        false => criteria.iter().map(|name| (name.as_str(), name.as_str())).collect(),
    };
    let names = super::same(["id", "group", "model", "judge"]);
    let overall = super::same(["overall", "low", "high"]);
    let mut short = table.select(names.into_iter().chain(headings.iter().copied()).chain(overall));
    for line in headings.chunks(3).filter(|_| is_opening) {
        let meanings = line.iter().map(|(name, heading)| format!("{heading} {name}"));
        short = short.with_legend(Vec::from_iter(meanings).join("; "));
    }
    // Scores of different judges are on different scales, so none is the best of them all.
    let within = ["id", "group", "judge"].into_iter().find_map(|name| short.column(name));
    let last = short.column("overall").unwrap_or_default();
    let short = short.with_best(last.saturating_sub(headings.len())..last + 1, within);
    if headings.len() == criteria.len() && !is_opening {
        table.with_paper(short)
    } else {
        table.with_brief(short)
    }
}

/// Some models' mean scores and published ones in one table, each row with its judge, and what a
/// reader needs with it. A published row has no scores to resample, and so no interval.
///
/// # Errors
///
/// Fails where the rows are on different rubrics.
pub fn beside_published(
    own: &[&ScoreSummary],
    published: &PublishedScores,
) -> Result<(Table, Vec<String>), Error> {
    let of_own = own.iter().filter(|summary| !summary.models.is_empty());
    let of_own = of_own.map(|summary| summary.rubric.as_deref().unwrap_or("unnamed"));
    let rubrics = BTreeSet::from_iter(
        of_own.chain(published.rows.iter().filter_map(|row| row.rubric.as_deref())),
    );
    if rubrics.len() > 1 {
        return Err(Error::MixedRubrics(rubrics.into_iter().map(Into::into).collect()));
    }
    let criteria = match rubrics.first().copied().and_then(Rubric::built_in) {
        Some(rubric) => rubric.criteria.into_iter().map(|criterion| criterion.name).collect(),
        None => own.first().map(|summary| summary.criteria.clone()).unwrap_or_default(),
    };

    let mut rows = Vec::new();
    for model in own.iter().flat_map(|summary| &summary.models) {
        let means = criteria.iter().map(|name| model.criteria.get(name).map(|found| found.mean));
        let names = [&model.name, &model.judges.join("; "), "computed here"].map(Cell::from);
        let figures = bounded(model.overall, model.interval, score_cell);
        rows.push((
            model.overall,
            [&names[..], &[model.instances.into()], &figures, &score_cells(means)].concat(),
        ));
    }
    for row @ PublishedScore { model, judge, source, overall, .. } in &published.rows {
        let means = criteria.iter().map(|name| row.criteria.get(name).copied());
        let names = [model, judge.as_deref().unwrap_or(UNKNOWN_JUDGE), source].map(Cell::from);
        rows.push((
            *overall,
            [&names[..], &[Cell::Empty], &bounded(*overall, None, score_cell), &score_cells(means)]
                .concat(),
        ));
    }
    rows.sort_by(|(x, _), (y, _)| y.unwrap_or(f64::MIN).total_cmp(&x.unwrap_or(f64::MIN)));

    let header = ["model", "judge", "source", "instances", "overall", "low", "high"];
    let header = header.into_iter().chain(criteria.iter().map(String::as_str));
    let mut table = Table::new("Scores beside published ones", header);
    table.rows = rows.into_iter().map(|(_, row)| row).collect();
    let notes = doubts(&table, published);
    Ok((with_short_score_forms(table, &criteria), notes))
}

fn score_cells(means: impl Iterator<Item = Option<f64>>) -> Vec<Cell> {
    means.map(|mean| mean.map_or(Cell::Empty, score_cell)).collect()
}

fn doubts(table: &Table, published: &PublishedScores) -> Vec<String> {
    let judges = BTreeSet::from_iter(table.rows.iter().map(|row| row[1].to_string()));
    let mut notes =
        vec!["A published row has no scores on single answers, and so no interval".into()];
    if judges.len() > 1 || judges.contains(UNKNOWN_JUDGE) {
        notes.push("Only rows with the same judge, wording and questions can be compared".into());
    }
    if !published.unread_columns.is_empty() {
        let columns = Vec::from_iter(published.unread_columns.iter().map(String::as_str));
        notes.push(format!("Published columns that were not read: {}", columns.join(", ")));
    }
    notes
}
