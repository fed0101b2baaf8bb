//! Files of scores.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::reading::{Reading, ScoresByCriterion, read_score};
use super::{Rubric, Score};
use crate::fields::{Fields, missing};
use crate::ids::id_field;
use crate::records::Record;
use crate::threads::map_on_cores;
use crate::{Error, Model, Origin, Result, limits, read_text, records};

const RECORDS_AT_ONCE: usize = 8_192;
const RECORDS_PER_THREAD: usize = 256;

/// The contents of a score file. [`write_json`](crate::write_json) writes one.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Scores {
    /// The records that have a usable score, in file order, repeated ones included.
    pub scores: Vec<Score>,
    /// The records that have none, and why.
    pub unusable: Vec<Error>,
    /// What is missing or left out in records that are among `scores`.
    pub flaws: Vec<Error>,
}

impl Scores {
    /// Reads a JSON or JSON Lines file, however a judge model shaped each `score`.
    ///
    /// Scores are checked against `rubric`, or without one against the built-in rubric that a
    /// record names or whose criteria it holds. Any other rubric's scores are taken as written.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or its unusable records pass their limit.
    pub fn read(path: impl AsRef<Path>, rubric: Option<&Rubric>) -> Result<Self> {
        let path = path.as_ref();
        let text = read_text(path)?;
        let built_in = Rubric::all_built_in();
        let rubrics = rubric.map_or(&built_in[..], std::slice::from_ref);
        let names_a_criterion = |fields: Fields<'_>| {
            let value = fields.require("score")?;
            Ok(rubrics.iter().any(|rubric| Reading::of(rubric, value, true).named() > 0))
        };
        let known = rubric.is_some()
            || records::split(path, &text)
                .take(limits::BAD_RECORDS)
                .any(|record| record.and_then(|r| r.parse(names_a_criterion)).unwrap_or(false));

        let rubrics = if known { rubrics } else { &[] };
        let read_batch = |records: &&[Result<Record<'_>>]| {
            let whole = records.iter().flatten();
            Vec::from_iter(whole.map(|record| read_record(record, rubrics, rubric.is_some())))
        };
        let mut file = Self::default();
        let mut records = records::split(path, &text).peekable();
        while records.peek().is_some() {
            let next_records = Vec::from_iter(records.by_ref().take(RECORDS_AT_ONCE));
            let batches = Vec::from_iter(next_records.chunks(RECORDS_PER_THREAD));
            let mut parsed = map_on_cores(&batches, read_batch).into_iter().flatten();
            for record in next_records {
                match record.and_then(|_| parsed.next().expect("each whole record was parsed")) {
                    Ok((score, flaw)) => {
                        file.scores.push(score);
                        file.flaws.extend(flaw);
                    }
                    Err(error) => file.unusable.push(error),
                }
                records::give_up_on_many(path, &file.unusable)?;
            }
        }
        file.unify_spellings();
        Ok(file)
    }

    /// Without a rubric, `wit` in one record and `Wit` in the next would be two criteria.
    fn unify_spellings(&mut self) {
        let mut names = BTreeSet::new();
        names.extend(self.scores.iter().flat_map(|score| score.criteria.keys()));
        let mut spellings: BTreeMap<String, String> = BTreeMap::new();
        for &name in &names {
            spellings.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        }
        if spellings.len() == names.len() {
            return;
        }
        for score in &mut self.scores {
            let criterion_scores = std::mem::take(&mut score.criteria).into_iter();
            score.criteria = criterion_scores
                .map(|(n, on_criterion)| (spellings[&n.to_lowercase()].clone(), on_criterion))
                .collect();
        }
    }
}

fn read_record(
    record: &Record<'_>,
    rubrics: &[Rubric],
    required: bool,
) -> Result<(Score, Option<Error>)> {
    let (score, flaws) = record.parse(|fields| parse(fields, rubrics, required))?;
    Ok((score, (!flaws.is_empty()).then(|| record.error(flaws.join("; ")))))
}

/// The first of these rubrics among those of which the value names the most criteria.
fn best_reading<'a>(
    rubrics: impl Iterator<Item = &'a Rubric>,
    value: &Value,
) -> Option<(&'a Rubric, Reading<'a>)> {
    let mut best: Option<(&Rubric, Reading<'_>)> = None;
    for rubric in rubrics {
        let most_named = best.as_ref().map(|(_, reading)| reading.named());
        let would_lead = |named: usize| most_named.is_none_or(|most| named > most);
        if would_lead(rubric.criteria.len()) {
            let reading = Reading::of(rubric, value, true);
            if would_lead(reading.named()) {
                best = Some((rubric, reading));
            }
        }
    }
    best
}

/// The record, and what was left out of it.
fn parse(
    fields: Fields<'_>,
    rubrics: &[Rubric],
    required: bool,
) -> Result<(Score, Vec<String>), String> {
    let instance = id_field(fields, "data_id")?.or(id_field(fields, "instance_id")?);
    let instance = instance.ok_or_else(|| missing("data_id"))?;
    let model = Model::parse(fields, "model")?;
    let (value, named) = (fields.require("score")?, fields.label("rubric")?);
    let fits = |r: &&Rubric| named.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&r.name));

    let (rubric, criterion_scores, flaws) = match best_reading(rubrics.iter().filter(fits), value) {
        Some((rubric, reading)) => {
            // Only the benchmark could say whether a criterion of some tasks is rightly absent.
            let absent = reading.absent().filter(|c| c.not_in_tasks.is_empty());
            let flaws: Vec<String> = (reading.problems.values().cloned())
                .chain(absent.map(|criterion| format!("{}: no score", criterion.name)))
                .chain(reading.others.iter().map(|name| format!("{name:?} is not a criterion")))
                .filter(|_| reading.named() > 0)
                .collect();
            (Some(rubric.name.clone()), reading.scores, flaws)
        }
        None if required => {
            return Err(format!("is on another rubric, {}", named.unwrap_or_default()));
        }
        None => {
            let (criterion_scores, flaws) = as_written(value)?;
            (named, criterion_scores, flaws)
        }
    };
    if criterion_scores.is_empty() {
        let causes = flaws.iter().map(|flaw| format!("; {flaw}")).collect::<String>();
        return Err(format!("`score` holds no usable number{causes}"));
    }
    let score = Score {
        rubric,
        judge: fields.label("judge").unwrap_or_default(),
        origin: Origin::parse(fields),
        notes: fields.typed("notes").unwrap_or_default().unwrap_or_default(),
        ..Score::new(instance, model, criterion_scores)
    };
    Ok((score, flaws))
}

fn as_written(value: &Value) -> Result<(ScoresByCriterion, Vec<String>), String> {
    let mut criterion_scores = ScoresByCriterion::new();
    let mut flaws = Vec::new();
    let mut names = BTreeSet::new();
    for (name, value) in Fields::of(value, "`score`")?.iter() {
        if !names.insert(name.trim().to_lowercase()) {
            return Err(format!("`score` has {name:?} twice"));
        }
        match read_score(value, None) {
            Ok(on_criterion) => _ = criterion_scores.insert(name.trim().into(), on_criterion),
            Err(cause) => flaws.push(format!("{name}: {cause}")),
        }
    }
    Ok((criterion_scores, flaws))
}
