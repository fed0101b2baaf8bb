//! The notes that judging, scoring and generating share.

use opening_display::{Printout, Table};
use opening_judge::{ErrorKind, JudgeError, Usage};
use opening_run::{Cost, ReadingDoubts, RunFolder, Saved};

use super::RunContext;
use crate::show::notes::EXAMPLES;

/// What failed, and why.
pub(crate) type Failures<'a> = Vec<(String, &'a JudgeError)>;

/// Spells the first failures out, and returns why the run stopped, if one did that.
pub(crate) fn note_failures(failures: Failures<'_>, printout: &mut Printout) -> Option<String> {
    let (fatal, others): (Vec<_>, Vec<_>) =
        failures.into_iter().partition(|(_, error)| error.kind == ErrorKind::Fatal);
    for (what, error) in others.into_iter().take(EXAMPLES) {
        printout.notes.push(format!("Failed ({}): {what}: {error}", error.kind));
    }
    fatal.first().map(|(_, error)| format!("stopped: {error}"))
}

pub(crate) fn note_work(
    context: &RunContext,
    Cost { results, spent, dollars, .. }: &Cost,
    printout: &mut Printout,
) {
    printout.notes.extend(context.judge_notes.clone());
    if let Some(shard) = context.shard {
        printout.notes.push(format!("This is only shard {shard}"));
    }
    if results.replies + spent.replies > 0 {
        let tokens =
            |usage: &Usage| format!("{} in and {} out", usage.input_tokens, usage.output_tokens);
        printout.notes.push(format!(
            "Tokens: {} now; {} for all the results",
            tokens(spent),
            tokens(results)
        ));
        printout.notes.extend(dollars.map(|dollars| {
            let [now, all] = [dollars.spent, dollars.results].map(in_dollars);
            match results.versions.len().max(spent.versions.len()) {
                0 | 1 => format!("Cost: {now} now; {all} for all the results"),
                models => format!(
                    "Cost: {now} now; {all} for all the results, with {models} models at one price"
                ),
            }
        }));
    }
    for &(count, what) in &context.request_counts {
        printout.note_count(count, what);
    }
    note_versions(results, printout);
}

/// To the cent, or finer where that would show a trial as free.
pub(crate) fn in_dollars(amount: f64) -> String {
    format!("${amount:.*}", places_of_dollars(amount))
}

pub(crate) fn places_of_dollars(amount: f64) -> usize {
    if amount > 0.0 && amount < 0.1 { 4 } else { 2 }
}

pub(crate) fn note_versions(usage: &Usage, printout: &mut Printout) {
    for (model, versions) in &usage.versions {
        let names = Vec::from_iter(versions.iter().map(String::as_str)).join(", ");
        printout.notes.push(match versions.len() {
            1 => format!("Model version: {names}"),
            _ => format!("Warning: {model} changed version within this run: {names}"),
        });
    }
}

pub(crate) fn one_row<const N: usize>(title: String, columns: [(&str, usize); N]) -> Table {
    let mut table = Table::new(title, columns.map(|(name, _)| name));
    table.push(columns.map(|(_, count)| count.into()));
    table
}

pub(crate) fn note_reading(doubts: &ReadingDoubts, printout: &mut Printout) {
    for (what, &answers) in &doubts.unread {
        printout.note_count(answers, &format!("Warning: answers in which {what} was not read"));
    }
    let by_base_name = "Warning: images taken by their base name, as the written path has no file";
    printout.note_count(doubts.images_by_base_name, by_base_name);
}

/// `reader` is the command that prints the results again.
pub(crate) fn note_saved(saved: &Saved, run: &RunFolder, reader: &str, printout: &mut Printout) {
    match saved {
        Saved::Replacing { earlier, records } => printout.notes.push(format!(
            "The run's {records} earlier results are kept: `opening {reader} {earlier}` prints them"
        )),
        Saved::Aside { folder, kept } => printout.notes.push(format!(
            "The run keeps its {kept} fuller results: `opening {reader} {run}` prints them. These \
             are in {folder}; --replace makes narrower results the run's"
        )),
        _ => {}
    }
}
