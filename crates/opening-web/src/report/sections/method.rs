//! How the verdicts and the report were made.

use maud::{Markup, html};
use opening_display::Table;
use serde_json::Value as Json;

use super::text;
use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::report::page::words;
use crate::report::paths::{name_of, table_without_folders};
use crate::report::sources::RunRecord;

pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Markup> {
    let mut table = Table::new("This report", ["what", "value"]);
    let mut add = |what: &str, value: String| table.push([what.into(), value.into()]);
    add("made by", format!("opening {}", env!("CARGO_PKG_VERSION")));
    if let Some(benchmark) = report.benchmark {
        let count = benchmark.instances().len();
        add("benchmark", format!("{}, {count} instances", name_of(benchmark.path())));
    }
    for (number, judge) in (1..).zip(&report.judges) {
        add(&format!("judge {number}"), format!("{}, from {}", judge.name, name_of(&judge.origin)));
    }
    for (number, (file, _)) in (1..).zip(&report.scores) {
        add(&format!("scores {number}"), name_of(file));
    }
    let bootstrap = report.bootstrap();
    let (rounds, seed) = (bootstrap.rounds(), bootstrap.seed());
    add("intervals", format!("a bootstrap over instances, {rounds} rounds from seed {seed}"));
    add("force divided", "a tie is a win for the side that it leans to, or else half a win".into());
    add("without ties", "ties are left out".into());
    add("ties zero", "a tie is a battle and no win".into());
    add("ties half", "a tie is half a win".into());
    add(
        "rating",
        "Bradley-Terry with ties as half, centred on 1000; 400 points are odds of 10 to 1".into(),
    );
    Ok(html! {
        (folder.publish(&table, "method")?)
        @for (at, run) in report.runs.iter().enumerate() {
            (folder.publish(&table_without_folders(settings(run)), &format!("run-{}", at + 1))?)
        }
    })
}

fn settings(run: &RunRecord) -> Table {
    let mut table = Table::new(format!("The run in {}", name_of(&run.folder)), ["what", "value"]);
    for (prefix, record) in
        [("", &run.summary), ("plan: ", &run.plan), ("scoring: ", &run.score_summary)]
    {
        for (name, value) in record.as_object().into_iter().flatten() {
            if !is_long_list(name, value) {
                flatten(&mut table, &format!("{prefix}{}", words(name)), value);
            }
        }
    }
    table
}

/// Whether it is a list of models, battles or images that other tables cover.
fn is_long_list(name: &str, value: &Json) -> bool {
    let is_of_records = ["failures", "skipped", "gaps", "models"].contains(&name);
    name == "missing_input_images" || (is_of_records && value[0].is_object())
}

/// One row for each plain value, and one for each group of counts.
fn flatten(table: &mut Table, name: &str, value: &Json) {
    match value {
        Json::Null => {}
        Json::Array(items) if items.iter().all(Json::is_object) => {
            items.iter().for_each(|item| flatten(table, name, item));
        }
        Json::Object(fields) => {
            let counts = fields.iter().filter(|(_, value)| value.is_number());
            let counts: Vec<_> = counts.map(|(n, v)| format!("{} {}", words(n), text(v))).collect();
            if !counts.is_empty() {
                table.push([name.into(), counts.join(", ").into()]);
            }
            let others = fields.iter().filter(|(_, value)| !value.is_number());
            for (inner, value) in others.filter(|(inner, value)| !is_long_list(inner, value)) {
                flatten(table, &format!("{name}: {}", words(inner)), value);
            }
        }
        _ => table.push([name.into(), text(value).into()]),
    }
}
