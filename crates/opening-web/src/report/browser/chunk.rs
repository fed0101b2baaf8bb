//! The content and the verdicts of some battles, which the page loads when one is opened.

use std::collections::{BTreeMap, HashMap};

use opening_data::{
    Battle, CriterionScore, GOLD_MODEL, Image, Instance, Score, Side, Verdict, Winner,
};
use opening_data::{Resolved, instance_key, model_key};
use opening_metrics::signals::reason;
use rayon::prelude::*;
use serde::Serialize;

use super::Row;
use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::report::paths::without_folders;
use crate::shown::Shown;

/// `Chunk` in `assets/battle.js`. An input or an answer is there once, however many battles use it.
#[derive(Serialize)]
pub(super) struct Chunk<'a> {
    parts: Vec<Part<'a>>,
    battles: Vec<Decided<'a>>,
}

#[derive(Serialize)]
struct Part<'a> {
    #[serde(flatten)]
    shown: Shown,
    /// Each scorer's name and scores.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<(&'a Option<String>, &'a BTreeMap<String, CriterionScore>)>,
    #[serde(skip)]
    is_present: bool,
}

#[derive(Serialize)]
struct Decided<'a> {
    /// The places of its input and of its answers.
    parts: [usize; 3],
    opinions: Vec<Opinion<'a>>,
}

/// `Opinion` in `assets/battle.js`: one verdict or vote, on the row's sides.
#[derive(Serialize)]
struct Opinion<'a> {
    source: usize,
    /// Words such as "answer A" in the reason then mean the other side.
    swapped: bool,
    by: &'a Option<String>,
    winner: Winner,
    probabilities: Option<opening_data::Probabilities>,
    /// Only where it is figures. Words are in `reason`.
    explanation: Option<opening_data::Explanation>,
    reason: Option<String>,
    notes: Vec<String>,
}

/// The scores of each answer, by model key and instance.
type ScoresByAnswer<'a> = HashMap<(String, &'a str), Vec<&'a Score>>;

pub(super) fn scores_by_answer<'a>(report: &'a Report<'_>) -> ScoresByAnswer<'a> {
    let mut by_answer = ScoresByAnswer::new();
    for score in report.scores.iter().flat_map(|(_, loaded)| &loaded.scores) {
        by_answer
            .entry((score.model.key(), instance_key(&score.instance)))
            .or_default()
            .push(score);
    }
    by_answer
}

impl<'a> Chunk<'a> {
    pub(super) fn of(
        report: &Report<'_>,
        by_answer: &ScoresByAnswer<'a>,
        folder: &Folder,
        rows: &[Row<'a>],
    ) -> Result<Self> {
        let mut wanted = Vec::new();
        let mut places = HashMap::new();
        let mut battles = Vec::new();
        for row @ Row { battle, .. } in rows {
            let place_of = |side: Option<Side>| {
                let model = side.map(|side| battle.model(side).key());
                *places.entry((&battle.instance, model)).or_insert_with(|| {
                    wanted.push((*battle, side));
                    wanted.len() - 1
                })
            };
            let parts = [None, Some(Side::A), Some(Side::B)].map(place_of);
            let opinions =
                row.verdicts.iter().map(|&(source, given)| Opinion::of(row, source, given));
            battles.push(Decided { parts, opinions: opinions.collect() });
        }
        let part = |(battle, side): (&'a Battle, Option<Side>)| {
            let answer =
                side.map(|side| (battle.model(side).key(), instance_key(&battle.instance)));
            let scores = answer.and_then(|answer| by_answer.get(&answer)).into_iter().flatten();
            let found = load(report, battle, side);
            let mut shown = match &found {
                Ok(resolved) => shown(report, folder, resolved)?,
                Err(why) => Shown { steps: Vec::new(), notes: vec![why.clone()] },
            };
            shown.notes.iter_mut().for_each(|note| *note = without_folders(note));
            let scores = scores.map(|score| (&score.judge, &score.criteria)).collect();
            Ok(Part { shown, scores, is_present: found.is_ok() })
        };
        // Scaling images takes most of a report's time, and a small run has fewer chunks than
        // cores.
        Ok(Self { parts: wanted.into_par_iter().map(part).collect::<Result<_>>()?, battles })
    }

    /// For each battle, whether both its answers are here.
    pub(super) fn have_answers(&self) -> Vec<bool> {
        let has_answers =
            |battle: &Decided<'_>| battle.parts[1..].iter().all(|&at| self.parts[at].is_present);
        self.battles.iter().map(has_answers).collect()
    }
}

impl<'a> Opinion<'a> {
    fn of(row: &Row<'_>, source: usize, given: &'a Verdict) -> Self {
        let swapped = row.is_swapped(given);
        let Verdict { winner, probabilities, explanation, .. } =
            if swapped { given.clone().swapped() } else { given.clone() };
        Self {
            source,
            swapped,
            by: &given.judge,
            winner,
            probabilities,
            explanation: explanation
                .filter(|given| matches!(given, opening_data::Explanation::Signals { .. })),
            reason: reason(given),
            notes: given.notes.iter().map(|note| without_folders(note)).collect(),
        }
    }
}

/// The answer on a side, or with no side the input, or else why it is not here.
fn load(report: &Report<'_>, battle: &Battle, side: Option<Side>) -> Result<Resolved, String> {
    let benchmark =
        report.benchmark.ok_or("Not in this report, which was made without the benchmark.")?;
    let instance @ Instance { gold, .. } =
        benchmark.get(&battle.instance).ok_or("The benchmark has no such instance.")?;
    let loaded = match (side, report.outputs) {
        (None, _) => benchmark.input(instance).map(Some),
        (Some(side), Some(outputs)) => outputs.answer_on_side(benchmark, battle, side),
        (Some(side), None)
            if battle.model(side).key() == model_key(GOLD_MODEL) && !gold.is_empty() =>
        {
            benchmark.gold(instance).map(Some)
        }
        (Some(_), None) => {
            return Err("Not in this report, which was made without the answers.".into());
        }
    };
    loaded.map_err(|error| error.to_string())?.ok_or_else(|| "This answer is not on disk.".into())
}

/// Only a failure to write is an error.
fn shown(report: &Report<'_>, folder: &Folder, resolved: &Resolved) -> Result<Shown> {
    let mut failure = None;
    let address = |_, image: &Image| {
        if report.no_images {
            return Err("Images were left out of this report.".to_owned());
        }
        let copied = folder.add_image(image).map_err(|error| failure = Some(error));
        copied.map_or_else(|()| Err(String::new()), |copy| copy.map_err(|why| why.to_string()))
    };
    let shown = Shown::new(resolved, address).with_markdown();
    failure.map_or(Ok(shown), Err)
}
