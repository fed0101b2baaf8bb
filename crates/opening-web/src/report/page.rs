//! The frame of `index.html`, and its script and styles.

use std::path::PathBuf;

use maud::{DOCTYPE, Markup, html};
use opening_data::Cell;
use opening_metrics::TieRule;

use super::Report;
use super::folder::Folder;
use super::paths::without_folders;
use crate::Result;

const POLICY: &str = "default-src 'self' file:; img-src 'self' file: data:; \
    style-src 'self' file: 'unsafe-inline'; base-uri 'none'";
const STYLES: [&str; 2] =
    [include_str!("../../assets/common.css"), include_str!("../../assets/report.css")];
/// Each after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("../../assets/dom.js"),
    include_str!("../../assets/steps.js"),
    include_str!("../../assets/battle.js"),
    include_str!("../../assets/view.js"),
    include_str!("../../assets/filters.js"),
    include_str!("../../assets/battle-list.js"),
    include_str!("../../assets/heat-map.js"),
    include_str!("../../assets/report.js"),
];

pub(super) struct Section {
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    pub(super) body: Markup,
}

/// A tie rule or another key of the JSON output, as words.
pub(super) fn words(key: &str) -> String {
    key.replace('_', " ")
}

pub(super) fn figure(title: &str, links: &Markup, body: &Markup) -> Markup {
    html! {
        figure.card {
            figcaption.row { h3.grow { (Cell::from(title)) } (links) }
            div.scroll { (body) }
        }
    }
}

/// Shown only while this judge is chosen, and this tie rule where one is given.
pub(super) fn view(judge: usize, rule: Option<TieRule>, body: &Markup) -> Markup {
    let is_first = judge == 0 && rule.is_none_or(|rule| rule == TieRule::ALL[0]);
    html! { div data-judge=(judge) data-rule=[rule.map(TieRule::name)] hidden[!is_first] { (body) } }
}

pub(super) fn warnings(warnings: impl IntoIterator<Item = impl ToString>) -> Markup {
    html! { @for warning in warnings { p.warning { "Note: " (Cell::from(without_folders(&warning.to_string()))) "." } } }
}

pub(super) fn write(report: &Report<'_>, sections: &[Section], folder: &Folder) -> Result<PathBuf> {
    folder.write("report.css", STYLES.concat())?;
    folder.write("report.js", script())?;
    let runs = || report.all_omissions().flat_map(|omissions| &omissions.runs);
    let unfinished: usize = runs().map(|run| run.failed + run.not_reached).sum();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Evaluation report" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="report.css";
                @if !report.judges.is_empty() {
                    script src="battles/index.js" defer {}
                    script src="report.js" defer {}
                }
            }
            body {
                header.bar {
                    h1 { "Evaluation report" }
                    @if !report.judges.is_empty() { (choices(report)) }
                    nav { @for section in sections { a href={ "#" (section.id) } { (section.title) } } }
                }
                main {
                    @if unfinished > 0 {
                        p.problem {
                            "The work is incomplete. Failed or not reached, and so in no figure: "
                            a href="#left-out" { (unfinished) } "."
                        }
                    }
                    @for Section { id, title, body } in sections {
                        section.part id=(id) { h2 { (title) } (body) }
                    }
                }
            }
        }
    };
    folder.write("index.html", page.into_string())
}

fn choices(report: &Report<'_>) -> Markup {
    html! {
        label { "Judge" select #judge autocomplete="off" {
            @for (at, judge) in report.judges.iter().enumerate() { option value=(at) { (judge.name) } }
        } }
        label { "Ties" select #rule autocomplete="off" {
            @for rule in TieRule::ALL { option value=(rule.name()) { (words(rule.name())) } }
        } }
    }
}

/// The modules as one plain script, because browsers load no module from a `file:` address.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    let body: Vec<&str> = lines.map(|line| line.trim_start_matches("export ")).collect();
    format!("\"use strict\";\n(() => {{\n{}\n}})();\n", body.join("\n"))
}
