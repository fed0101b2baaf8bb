//! The report's sections of tables and charts. One that has nothing to show is left out.

mod audit;
pub(super) mod cells;
mod checkpoints;
mod exam;
mod left_out;
mod losses;
mod method;
mod ranking;
mod scores;
mod tags;

use maud::{Markup, html};
use opening_display::Table;
use opening_run::results::Omissions;
use rayon::prelude::*;
use serde_json::Value as Json;

pub(super) use self::checkpoints::check_names as check_checkpoints;
use super::Report;
use super::folder::Folder;
use super::page::{Section, warnings, words};
use crate::Result;

/// What one judge, or one file of scores, adds to each section.
#[derive(Default)]
struct Parts {
    leaderboard: Markup,
    topics: Markup,
    scores: Markup,
    checkpoints: Markup,
    losses: Markup,
}

/// What the verdicts, votes and scores say.
pub(super) fn figures(report: &Report<'_>, folder: &Folder) -> Result<Vec<Section>> {
    let rank = |at| ranking::Ranking::of(report, at).and_then(|ranking| ranking.publish(folder));
    let mut sources: Vec<Parts> =
        (0..report.judges.len()).into_par_iter().map(rank).collect::<Result<_>>()?;
    sources.extend(scores::publish(report, folder)?);
    let of_all = |part: fn(&Parts) -> &Markup| html! { @for parts in &sources { (part(parts)) } };
    let topics = of_all(|parts| &parts.topics);
    let switch = html! { label.switch { input #intervals type="checkbox"; "Show intervals" } };
    Ok(with_content([
        ("leaderboard", "Leaderboard", of_all(|parts| &parts.leaderboard)),
        ("checkpoints", "Checkpoints", of_all(|parts| &parts.checkpoints)),
        ("topics", "Topics", html! { @if !topics.0.is_empty() { (switch) (topics) } }),
        ("scores", "Scores", of_all(|parts| &parts.scores)),
        ("losses", "Why models lose", of_all(|parts| &parts.losses)),
        ("audit", "Judge audit", audit::publish(report, folder)?),
        ("exam", "Judge exam", exam::publish(report, folder)?),
        ("errors", "Error tags", tags::publish(report, folder)?),
    ]))
}

/// Where they came from, and what is not in them.
pub(super) fn records(report: &Report<'_>, folder: &Folder) -> Result<Vec<Section>> {
    Ok(with_content([
        ("left-out", "Failed or skipped", left_out::publish(report, folder)?),
        ("method", "How it was made", method::publish(report, folder)?),
    ]))
}

fn with_content<const N: usize>(parts: [(&'static str, &'static str, Markup); N]) -> Vec<Section> {
    let sections = parts.into_iter().map(|(id, title, body)| Section { id, title, body });
    sections.filter(|section| !section.body.0.is_empty()).collect()
}

/// What a reader of the figures above should know is not in them.
fn caveats(omissions: &Omissions) -> Markup {
    let counts = omissions.counts().into_iter().map(|(what, count)| format!("{what}: {count}"));
    warnings(omissions.warnings().into_iter().chain(counts))
}

fn with_worded_header(mut table: Table) -> Table {
    table.header = table.header.iter().map(|name| words(name)).collect();
    table
}

/// A topic's id, and its name where that is known.
fn titled(id: &str, name: Option<&str>) -> String {
    name.filter(|&name| !name.is_empty() && name != id)
        .map_or(id.into(), |name| format!("{id}. {name}"))
}

/// A value of a run's records, for readers.
fn text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => Vec::from_iter(items.iter().map(text)).join(", "),
        Json::Number(number) if number.is_f64() => format!("{:.2}", number.as_f64().unwrap_or(0.0)),
        other => other.to_string(),
    }
}
