//! The battle browser's data: a small index to filter, and chunks that load when a battle is
//! opened.

mod chunk;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use maud::{PreEscaped, html};
use opening_data::{Battle, Verdict, Winner};
use opening_data::{BattleKey, OnProgress, Phase, Progress, instance_key};
use opening_metrics::{majority, signals};
use rayon::prelude::*;
use serde_json::{Value, json};

use self::chunk::Chunk;
use super::Report;
use super::folder::Folder;
use super::page::{Section, warnings};
use crate::Result;

const CHUNK_BATTLES: usize = 64;
const MOST_BATTLES: usize = 200_000;

/// A battle on the sides that its first verdict has, and what each judge made of it.
struct Row<'a> {
    battle: &'a Battle,
    /// By judge: its verdict, or the majority of its votes.
    winners: Vec<Option<Winner>>,
    verdicts: Vec<(usize, &'a Verdict)>,
}

impl Row<'_> {
    fn is_swapped(&self, verdict: &Verdict) -> bool {
        verdict.battle.a.key() != self.battle.a.key()
    }

    /// Each verdict's judge and winner, where some judge gave several. Win rates count each.
    fn votes(&self) -> Option<Vec<(usize, Winner)>> {
        let vote = |&(judge, verdict): &(usize, &Verdict)| {
            (
                judge,
                if self.is_swapped(verdict) { verdict.winner.swapped() } else { verdict.winner },
            )
        };
        let has_several = self.verdicts.len() > self.winners.iter().flatten().count();
        has_several.then(|| self.verdicts.iter().map(vote).collect())
    }
}

pub(super) fn write(
    report: &Report<'_>,
    folder: &Folder,
    progress: OnProgress<'_>,
) -> Result<Option<Section>> {
    if report.judges.is_empty() {
        return Ok(None);
    }
    let mut rows = rows(report);
    let mut notes = Vec::new();
    if rows.len() > MOST_BATTLES {
        notes.push(format!("only the first {MOST_BATTLES} of {} battles are here", rows.len()));
        rows.truncate(MOST_BATTLES);
    }
    let verdicts = report.judges.iter().flat_map(|judge| &judge.decided.verdicts);
    match verdicts.filter(|verdict| verdict.battle.instance.is_empty()).count() {
        0 => {}
        count => notes.push(format!("{count} votes name no instance, and are not listed")),
    }

    let (by_answer, done) = (chunk::scores_by_answer(report), Mutex::new(0));
    let write_chunk = |(number, rows_here): (usize, &[Row<'_>])| {
        let chunk = Chunk::of(report, &by_answer, folder, rows_here)?;
        folder
            .write(&format!("battles/{number}.js"), script(&number.to_string(), &json!(chunk)))?;
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += rows_here.len();
        progress(Progress::new(Phase::Reporting, *done, rows.len()));
        Ok(chunk.have_answers())
    };
    let by_chunk: Vec<_> =
        rows.par_chunks(CHUNK_BATTLES).enumerate().map(write_chunk).collect::<Result<_>>()?;
    let have_answers = by_chunk.concat();
    folder.write("battles/index.js", script("index", &index(report, &rows, &have_answers)))?;
    let whole = have_answers.iter().filter(|&&has_answers| has_answers).count();
    if (1..rows.len()).contains(&whole) {
        notes.push(format!(
            "{whole} of the {} battles have both answers here, and the filter “Answers” finds them",
            rows.len()
        ));
    }
    let body =
        html! { (warnings(notes)) (PreEscaped(include_str!("../../../assets/battles.html"))) };
    Ok(Some(Section { id: "battles", title: "Battles", body }))
}

/// A script, since a page opened from disk may not fetch JSON.
fn script(name: &str, data: &Value) -> String {
    let literal = Value::from(data.to_string());
    format!("(window.reportData ??= {{}})[\"{name}\"] = JSON.parse({literal});\n")
}

fn rows<'a>(report: &'a Report<'_>) -> Vec<Row<'a>> {
    let mut rows: BTreeMap<BattleKey, Row<'_>> = BTreeMap::new();
    for (at, judge) in report.judges.iter().enumerate() {
        for verdict @ Verdict { battle, .. } in &judge.decided.verdicts {
            if !battle.instance.is_empty() && !battle.is_self_battle() {
                let winners = vec![None; report.judges.len()];
                let new = Row { battle, winners, verdicts: Vec::new() };
                rows.entry(battle.key()).or_insert(new).verdicts.push((at, verdict));
            }
        }
        for verdict @ Verdict { winner, .. } in majority(&judge.decided.verdicts) {
            if let Some(row) = rows.get_mut(&verdict.battle.key()) {
                let is_swapped = row.is_swapped(&verdict);
                row.winners[at] = Some(if is_swapped { winner.swapped() } else { winner });
            }
        }
    }
    let mut rows: Vec<Row<'_>> = rows.into_values().collect();
    rows.sort_by_key(|row| {
        let id = instance_key(&row.battle.instance);
        (id.len(), id)
    });
    rows
}

/// `Index` in `assets/battle.js`.
fn index(report: &Report<'_>, rows: &[Row<'_>], have_answers: &[bool]) -> Value {
    let task_of = |id: &str| opening_data::task_of(id, report.tasks());
    let mut models: BTreeMap<String, &str> = BTreeMap::new();
    for model in rows.iter().flat_map(|row| [&row.battle.a, &row.battle.b]) {
        models.entry(model.key()).or_insert(&model.name);
    }
    let places: HashMap<&String, usize> = models.keys().zip(0..).collect();
    let battles =
        rows.iter().zip(have_answers).map(|(row @ Row { battle, winners, .. }, has_answers)| {
            let task = task_of(&battle.instance).map(|task| task.to_string());
            let [a, b] = [&battle.a, &battle.b].map(|model| places[&model.key()]);
            json!([battle.instance, task, a, b, winners, row.votes(), has_answers])
        });

    let topic_names = report.tasks().map(|b| b.topic_names()).unwrap_or_default();
    let task_names = report.tasks().map(|b| b.task_names()).unwrap_or_default();
    let tasks = BTreeSet::from_iter(rows.iter().filter_map(|row| task_of(&row.battle.instance)));
    let tasks = tasks.iter().map(|task| {
        let (topic_name, name) = (topic_names.get(&task.topic), task_names.get(task));
        json!({"id": task.to_string(), "name": name, "topic": task.topic, "topicName": topic_name})
    });
    json!({
        "judges": Vec::from_iter(report.judges.iter().map(|judge| &judge.name)),
        "models": Vec::from_iter(models.iter().map(|(key, name)| json!({"key": key, "name": name}))),
        "tasks": Vec::from_iter(tasks),
        "categories": report.tasks().is_some_and(|tasks| tasks.has_named_categories()),
        "signals": BTreeMap::from_iter(signals::KNOWN.iter().map(|s| (s.name, (s.meaning, s.is_merit())))),
        "chunkSize": CHUNK_BATTLES,
        "battles": Vec::from_iter(battles),
    })
}
