//! Why each model loses: by a judge's verdicts, and by each file of scores.

use std::collections::BTreeMap;

use maud::{Markup, html};
use opening_data::{Model, model_key};
use opening_display::{Cell, Table, one_line};
use opening_metrics::{Evidence, LostBattle, Weaknesses};
use rayon::prelude::*;

use super::with_worded_header;
use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::report::page::{figure, view, warnings};
use crate::report::paths::without_folders;
use crate::report::tables::draw_rows;

/// Past this many models, the page would be slow to write and to open.
const MOST_MODELS: usize = 30;
const WEAKEST_TASKS: usize = 8;

pub(super) fn of_verdicts(report: &Report<'_>, folder: &Folder, at: usize) -> Result<Markup> {
    let judge = &report.judges[at];
    let others = report.judges.iter().filter(|other| other.name != judge.name);
    let others = Vec::from_iter(others.map(|other| &other.decided.verdicts[..]));
    let mut evidence = Evidence::default();
    evidence.verdicts = &judge.decided.verdicts;
    evidence.other_verdicts = &others;
    evidence.scores = report.scores.first().map_or(&[], |(_, loaded)| &loaded.scores);
    let battles =
        evidence.verdicts.iter().map(|v| &v.battle).filter(|battle| !battle.is_self_battle());
    let models = battles.flat_map(|battle| [&battle.a, &battle.b]);
    let lead = format!(
        "By {}. The tie rule does not apply here: a tie counts for the side that it leans to.",
        judge.name
    );
    let body = publish(report, folder, evidence, models, &lead, &format!("losses-{}", at + 1))?;
    Ok(html! { @if !body.0.is_empty() { (view(at, None, &body)) } })
}

pub(super) fn of_scores(
    report: &Report<'_>,
    folder: &Folder,
    at: usize,
    by: &str,
) -> Result<Markup> {
    let mut evidence = Evidence::default();
    evidence.scores = &report.scores[at].1.scores;
    let models = evidence.scores.iter().map(|score| &score.model);
    let lead = format!(
        "On the scores {by}. A loss is a lower score than another model's on the same instance."
    );
    publish(report, folder, evidence, models, &lead, &format!("losses-scores-{}", at + 1))
}

fn publish<'a>(
    report: &'a Report<'_>,
    folder: &Folder,
    mut evidence: Evidence<'a>,
    models: impl Iterator<Item = &'a Model>,
    lead: &str,
    file: &str,
) -> Result<Markup> {
    evidence.benchmark = report.tasks();
    let models = BTreeMap::from_iter(models.map(|model| (model.key(), model.name.as_str())));
    let names = Vec::from_iter(models.values().take(MOST_MODELS));
    let explain = |name: &&&str| Weaknesses::of(name, &evidence, &report.bootstrap());
    let all: Vec<Weaknesses> = names.par_iter().map(explain).collect::<Result<_, _>>()?;
    if all.is_empty() {
        return Ok(html! {});
    }
    let cut = format!("only {MOST_MODELS} models are here; “opening explain” shows any other");
    let export = |what: &str, table: fn(&Weaknesses) -> Table| {
        folder.export(&of_all_models(&all, what, table), &format!("{file}-{what}"))
    };
    let links =
        [export("tasks", Weaknesses::groups_table)?, export("causes", Weaknesses::causes_table)?];
    Ok(html! {
        p.muted { (one_line(lead)) }
        (warnings((models.len() > MOST_MODELS).then_some(cut)))
        div.models { @for found in &all { details { summary { (Cell::from(found.model.as_str())) } (model(found, &links)) } } }
    })
}

fn of_all_models(all: &[Weaknesses], what: &str, table: fn(&Weaknesses) -> Table) -> Table {
    let header = ["model".into()].into_iter().chain(table(&all[0]).header);
    let mut joined = Table::new(format!("Each model's {what}"), header);
    for found in all {
        table(found)
            .rows
            .into_iter()
            .for_each(|row| joined.push([found.model.as_str().into()].into_iter().chain(row)));
    }
    joined
}

fn model(found: &Weaknesses, [of_tasks, of_causes]: &[Markup; 2]) -> Markup {
    let draw =
        |table, most_rows, links: &Markup| draw_rows(&with_worded_header(table), most_rows, links);
    html! {
        (draw(found.groups_table(), WEAKEST_TASKS, of_tasks))
        @if !found.is_win_rate { (draw(found.criteria_table(), usize::MAX, &html! {})) }
        (draw(found.causes_table(), usize::MAX, of_causes))
        (warnings(found.notes()))
        @if found.is_win_rate { (worst_battles(found)) } @else { (worst_answers(found)) }
    }
}

fn worst_battles(found: &Weaknesses) -> Markup {
    let address = |battle: &LostBattle| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query
            .append_pair("model", &model_key(&found.model))
            .append_pair("opponent", &model_key(&battle.opponent));
        format!("?{}#battles", query.append_pair("instance", &battle.instance).finish())
    };
    let list = html! {
        ol.cases { @for battle in &found.worst_battles { li {
            a href=(address(battle)) { (one_line(&battle.instance)) ", against " (one_line(&battle.opponent)) }
            @match &battle.reason {
                Some(reason) => {
                    span.muted { " Its answer is " (battle.side) "." }
                    blockquote dir="auto" { (without_folders(reason)) }
                },
                None => span.absent { " No reason was given." },
            }
        } } }
    };
    html! { @if !found.worst_battles.is_empty() { (figure(&format!("The worst battles of {}", found.model), &html! {}, &list)) } }
}

fn worst_answers(found: &Weaknesses) -> Markup {
    let list = html! {
        ol.cases { @for answer in &found.worst_answers { li { details {
            summary { (one_line(&answer.instance)) ": " (Cell::Number(answer.overall, 2)) }
            dl { @for (criterion, score) in &answer.criteria {
                dt { (one_line(criterion)) ": " ((100.0 * score.value).round() / 100.0) }
                @match score.justification.trim() {
                    "" if found.criteria.is_empty() => {},
                    "" => dd.absent { "No justification was given." },
                    words => dd dir="auto" { (words) },
                }
            } }
        } } } }
    };
    figure(&format!("The lowest scores of {}", found.model), &html! {}, &list)
}
