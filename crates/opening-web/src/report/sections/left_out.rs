//! What failed or was skipped.

use maud::{Markup, html};
use opening_display::{Cell, Table};
use opening_run::results::LoadedScores;
use serde_json::Value as Json;

use super::{text, with_worded_header};
use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::report::page::words;
use crate::report::paths::{name_of, table_without_folders};
use crate::report::sources::RunRecord;

/// Each list of what was not done, a word for it, and the field that says why.
const UNDONE: [(&str, &str, &str); 2] =
    [("failures", "failed", "cause"), ("skipped", "skipped", "reason")];
const MISSING_COUNTS: [&str; 4] =
    ["answers_needed", "missing_answers", "empty_answers", "missing_images"];

fn count(value: &Json) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn list<'a>(summary: &'a Json, name: &str) -> &'a [Json] {
    summary[name].as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Markup> {
    let publish = |table, name: &str| folder.publish(&table_without_folders(table), name);
    let parts = html! {
        (publish(totals(report), "left-out")?)
        @for (at, table) in report.all_omissions().flat_map(|of| of.tables()).enumerate() {
            (publish(with_worded_header(table), &format!("left-out-models-{}", at + 1))?)
        }
        @for (at, run) in report.runs.iter().enumerate() {
            (publish(battles(run), &format!("left-out-battles-{}", at + 1))?)
            (publish(unscored(run), &format!("left-out-answers-{}", at + 1))?)
            (publish(missing_by_model(run), &format!("missing-answers-{}", at + 1))?)
        }
        (publish(unusable_scores(report), "left-out-scores")?)
    };
    let nothing = if report.runs.is_empty() && report.all_omissions().all(|of| of.runs.is_empty()) {
        "Every record of the files was used. Battles that a judge failed on are known only to its run."
    } else {
        "Nothing failed, was skipped or was missing."
    };
    Ok(html! { (parts) @if parts.0.is_empty() { p.muted { (nothing) } } })
}

fn totals(report: &Report<'_>) -> Table {
    let mut table = Table::new("In all", ["where", "what", "count"]);
    let mut add = |place: &str, what: &str, count: usize| {
        if count > 0 {
            table.push([place.into(), what.into(), count.into()]);
        }
    };
    for (source, omissions) in &report.omissions {
        for run in &omissions.runs {
            let (place, unit) = (name_of(&run.run), run.unit);
            add(&place, &format!("{unit} that failed"), run.failed);
            add(&place, &format!("{unit} not reached before the run stopped"), run.not_reached);
            add(&place, &format!("{unit} skipped"), run.skipped);
            add(&place, &format!("{unit} planned and not given to the judge"), run.beyond_limit);
        }
        add(source, "votes by raters who knew the models", omissions.not_anonymous);
        add(source, "votes on answers that have changed since", omissions.stale_votes);
    }
    for run in &report.runs {
        let (place, counts) = (name_of(&run.folder), &run.summary["counts"]);
        let reviews = || run.ballots.iter().filter_map(|ballot| ballot.review.as_ref());
        for (what, count) in [
            ("battles lost by forfeit, which count", count(&counts["forfeited"])),
            ("instances that too few models answered", count(&run.plan["unanswered_instances"])),
            ("input images not on disk", list(&run.summary, "missing_input_images").len()),
            ("battles that a rater skipped", reviews().filter(|r| r.winner.is_none()).count()),
            ("flags by raters", reviews().filter(|review| review.flag.is_some()).count()),
        ] {
            add(&place, what, count);
        }
    }
    for judge in report.judges.iter().filter(|judge| !judge.is_votes) {
        let battles = judge.decided.verdicts.iter().map(|verdict| &verdict.battle);
        let own = battles.filter(|battle| battle.is_self_battle()).count();
        add(&judge.name, "records with no winner", judge.decided.omissions.undecided);
        add(&judge.name, "verdicts in which a model met itself", own);
    }
    for (file, scores) in &report.scores {
        let place = name_of(file);
        add(&place, "records with no usable score", scores.unusable.len());
        add(&place, "flaws in records that were used", scores.flaws.len());
    }
    table
}

fn battles(run: &RunRecord) -> Table {
    let title = format!("Battles of {}", name_of(&run.folder));
    let mut table = Table::new(title, ["what", "instance", "model A", "model B", "why"]);
    for (name, what, why) in UNDONE {
        for battle in list(&run.summary, name) {
            let (a, b) = (&battle["model_A"]["name"], &battle["model_B"]["name"]);
            let cells = [&battle["data_id"], a, b, &battle[why]].map(text);
            table.push([what.into()].into_iter().chain(cells.map(Cell::from)));
        }
    }
    for ballot in &run.ballots {
        if let Some(reason) = ballot.review.as_ref().and_then(|review| review.flag.as_ref()) {
            let (what, battle) = (format!("flagged by {}", ballot.rater), &ballot.battle);
            let cells = [&what, &battle.instance, &battle.a.name, &battle.b.name, reason];
            table.push(cells.map(|text| text.as_str().into()));
        }
    }
    table
}

fn unscored(run: &RunRecord) -> Table {
    let title = format!("Answers of {}, in scoring", name_of(&run.folder));
    let mut table = Table::new(title, ["what", "instance", "model", "why"]);
    for (name, what, why) in UNDONE.into_iter().chain([("gaps", "scored in part", "reason")]) {
        for answer in list(&run.score_summary, name) {
            let cells = [&answer["data_id"], &answer["model"], &answer[why]].map(text);
            table.push([what.into()].into_iter().chain(cells.map(Cell::from)));
        }
    }
    table
}

fn missing_by_model(run: &RunRecord) -> Table {
    let title = format!("Missing from the answers of {}", name_of(&run.folder));
    let mut table = Table::new(title, ["model"].into_iter().chain(MISSING_COUNTS).map(words));
    for model in list(&run.summary, "models") {
        let counts = MISSING_COUNTS.map(|name| count(&model[name]));
        if counts[1..].iter().any(|&count| count > 0) {
            table.push([text(&model["name"]).into()].into_iter().chain(counts.map(Cell::from)));
        }
    }
    table
}

fn unusable_scores(report: &Report<'_>) -> Table {
    let mut table = Table::new("Scores that could not be used", ["why"]);
    for (_, LoadedScores { unusable, flaws, .. }) in &report.scores {
        unusable.iter().chain(flaws).for_each(|why| table.push([why.as_str().into()]));
    }
    table
}
