//! What became of the answers that a run scored or generated.

use std::path::Path;

use opening_display::Printout;
use opening_run::AnswerSummary;
use opening_run::results::RunCounts;

use super::RunContext;
use super::notes::{Failures, note_failures, note_reading, note_work, one_row};

/// `details` is the file that holds the summary.
pub(crate) fn describe(
    summary: &AnswerSummary,
    context: &RunContext,
    details: &Path,

    printout: &mut Printout,
) {
    let AnswerSummary { workers, counts, cost, gaps, .. } = summary;
    let names = Vec::from_iter(workers.iter().map(|worker| worker.name.as_str())).join(" and ");
    printout.tables.push(one_row(
        format!("Work of {names}"),
        [
            ("answers", counts.answers),
            ("done", counts.done),
            ("reused", counts.reused),
            ("skipped", counts.skipped),
            ("failed", counts.failed),
            ("not_reached", counts.not_reached),
        ],
    ));
    printout.tables.extend(RunCounts::of_answers(&context.folder, summary).table());
    if let [first, ..] = &gaps[..] {
        let (count, id, reason) = (gaps.len(), &first.instance, &first.what.reason);
        printout.notes.push(format!(
            "Answers or images missing from what was worked on: {count}, such as {id}: {reason}"
        ));
    }
    note_reading(&summary.reading, printout);
    let stopped = note_failures(answer_failures(summary), printout);
    if counts.skipped + counts.failed + gaps.len() > 0 && context.has_folder() {
        printout
            .notes
            .push(format!("Every incomplete, skipped or failed answer: {}", details.display()));
    }
    note_work(context, cost, printout);
    printout.failure = match counts.unfinished() {
        0 if counts.done + counts.reused == 0 && context.shard.is_none() => {
            Some("every answer was skipped".into())
        }
        0 => None,
        unfinished => Some(format!(
            "{}{unfinished} of {} answers have no result; {}",
            stopped.map(|cause| cause + "; ").unwrap_or_default(),
            counts.answers,
            context.remedy(&answer_failures(summary))
        )),
    };
}

pub(crate) fn answer_failures(summary: &AnswerSummary) -> Failures<'_> {
    summary.failures.iter().map(|f| (format!("{}: {}", f.instance, f.model), &f.what)).collect()
}
