//! The content and the verdicts of some battles, which the page loads when one is opened.

use std::collections::HashMap;

use opening_data::{Battle, GOLD_MODEL, Image, Instance, Side, Verdict, Winner, model_key};
use serde::Serialize;
use serde_json::{Value, json};

use super::Row;
use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::shown::Shown;

/// `Opinion` in `assets/battle.js`: one verdict or vote, on the row's sides.
#[derive(Serialize)]
struct Opinion<'a> {
    source: usize,
    /// Words such as "answer A" in an explanation then mean the other side.
    swapped: bool,
    by: &'a Option<String>,
    winner: Winner,
    probabilities: Option<opening_data::Probabilities>,
    explanation: Option<opening_data::Explanation>,
    reason: &'a Option<String>,
    notes: &'a [String],
}

/// `Chunk` in `assets/battle.js`. An input or an answer is there once, however many battles use it.
pub(super) fn chunk(report: &Report<'_>, folder: &Folder, rows: &[Row<'_>]) -> Result<Value> {
    let mut parts = Vec::new();
    let mut places = HashMap::new();
    let mut battles = Vec::new();
    for row in rows {
        let id = &row.battle.instance;
        let mut uses = Vec::new();
        for side in [None, Some(Side::A), Some(Side::B)] {
            let model = side.map(|side| row.battle.model(side).name.as_str());
            // A ready-made pair can set two answers of one model against each other.
            let is_second = side == Some(Side::B) && row.battle.is_self_battle();
            let place = *places.entry((id, model.map(model_key), is_second)).or_insert(parts.len());
            if place == parts.len() {
                parts.push(part(report, folder, row.battle, side)?);
            }
            uses.push(place);
        }
        let opinions = row.verdicts.iter().map(|&(source, given)| {
            let swapped = row.is_swapped(given);
            let Verdict { winner, probabilities, explanation, .. } =
                if swapped { given.clone().swapped() } else { given.clone() };
            let explanation = explanation.or_else(|| given.explanation.clone());
            let (by, reason, notes) = (&given.judge, &given.reason, &given.notes);
            Opinion { source, swapped, by, winner, probabilities, explanation, reason, notes }
        });
        battles.push(json!({"parts": uses, "opinions": Vec::from_iter(opinions)}));
    }
    Ok(json!({"parts": parts, "battles": battles}))
}

/// The answer on a side, or with no side the input. Only a failure to write is an error.
fn part(
    report: &Report<'_>,
    folder: &Folder,
    battle: &Battle,
    side: Option<Side>,
) -> Result<Shown> {
    let absent = |why: String| Ok(Shown { steps: Vec::new(), notes: vec![why] });
    let Some(benchmark) = report.benchmark else {
        return absent("Not in this report, which was made without the benchmark.".into());
    };
    let Some(instance @ Instance { gold, .. }) = benchmark.get(&battle.instance) else {
        return absent("The benchmark has no such instance.".into());
    };
    let loaded = match (side, report.outputs) {
        (None, _) => benchmark.input(instance).map(Some),
        (Some(side), Some(outputs)) => outputs.answer_on_side(benchmark, battle, side),
        (Some(side), None)
            if battle.model(side).key() == model_key(GOLD_MODEL) && !gold.is_empty() =>
        {
            benchmark.gold(instance).map(Some)
        }
        (Some(_), None) => {
            return absent("Not in this report, which was made without the answers.".into());
        }
    };
    let resolved = match loaded {
        Ok(Some(resolved)) => resolved,
        Ok(None) => return absent("This answer is not on disk.".into()),
        Err(error) => return absent(error.to_string()),
    };
    let mut failure = None;
    let address = |_, image: &Image| {
        if report.no_images {
            return Err("Images were left out of this report.".to_owned());
        }
        let copied = folder.add_image(image).map_err(|error| failure = Some(error));
        copied.map_or_else(|()| Err(String::new()), |copy| copy.map_err(|why| why.to_string()))
    };
    let shown = Shown::new(&resolved, address);
    failure.map_or(Ok(shown), Err)
}
