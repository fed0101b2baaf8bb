//! The errors that raters tagged, counted per model.

use std::collections::BTreeMap;

use maud::{Markup, html};
use opening_data::Side;
use opening_display::{Cell, Table};
use opening_run::votes::ERROR_TAGS;

use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;

#[derive(Default)]
struct Tagged<'a> {
    name: &'a str,
    seen: usize,
    tags: BTreeMap<&'a str, usize>,
}

pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Markup> {
    let mut models: BTreeMap<String, Tagged<'_>> = BTreeMap::new();
    let mut tags = Vec::from(ERROR_TAGS);
    for ballot in report.runs.iter().flat_map(|run| &run.ballots) {
        let Some(review) = &ballot.review else { continue };
        for side in Side::BOTH {
            let model = ballot.battle.model(side);
            let counts = models.entry(model.key()).or_default();
            counts.name = &model.name;
            counts.seen += 1;
            for tag in review.tags(side) {
                *counts.tags.entry(tag).or_default() += 1;
                tags.push(tag);
            }
        }
    }
    if models.is_empty() {
        return Ok(html! {});
    }
    let mut own = tags.split_off(ERROR_TAGS.len());
    own.retain(|tag| !ERROR_TAGS.contains(tag));
    own.sort_unstable();
    own.dedup();

    let header = ["tag"].into_iter().chain(models.values().map(|model| model.name));
    let mut table = Table::new("How often raters tagged each model's answers", header);
    let mut row = |label: &str, count: &dyn Fn(&Tagged<'_>) -> usize| {
        table.push([label.into()].into_iter().chain(models.values().map(count).map(Cell::from)));
    };
    row("Times shown", &|model| model.seen);
    for tag in tags.into_iter().chain(own) {
        row(tag, &|model| model.tags.get(tag).copied().unwrap_or(0));
    }
    folder.publish(&table, "error-tags")
}
