//! What was asked of hosted models, or would be.

use std::path::PathBuf;

use opening_display::{Cell, Printout, Table};
use opening_judge::hosted::{Ledger, Totals};
use opening_judge::{ErrorKind, JudgeError};
use opening_run::{AnswerSummary, Run};
use serde::Serialize;

use super::notes::{Failures, note_failures};
use super::{Setting, answers};
use crate::Result;

/// What `opening generate` prints of the work, or of a dry run what is left to do.
///
/// # Errors
///
/// Fails where the requests of an export cannot be written.
pub fn generated(summary: &AnswerSummary, run: &Run, ledger: &Ledger) -> Result<Printout> {
    if run.is_rehearsal() {
        return left_to_do(ledger, summary.counts.reused, answers::answer_failures(summary));
    }
    let setting = Setting { request_counts: request_counts(ledger), ..Setting::of(run) };
    let mut printout = Printout::new(summary, []);
    answers::describe(summary, &setting, &run.folder().generation_summary(), &mut printout);
    Ok(printout)
}

/// The result of a dry run or an export.
pub(crate) fn left_to_do(
    ledger: &Ledger,
    reused: usize,
    failures: Failures<'_>,
) -> Result<Printout> {
    #[derive(Serialize)]
    struct Json {
        requests: usize,
        image_requests: usize,
        estimated_input_tokens: u64,
        max_output_tokens: u64,
        reused: usize,
        failed: usize,
        files: Vec<PathBuf>,
    }
    let totals = ledger.totals();
    let json = Json {
        requests: totals.deferred_chats + totals.deferred_images,
        image_requests: totals.deferred_images,
        estimated_input_tokens: totals.estimated_input_tokens,
        max_output_tokens: totals.max_output_tokens,
        reused,
        failed: failures.len(),
        files: ledger.finish().map_err(|cause| JudgeError::new(ErrorKind::Fatal, cause))?,
    };
    let header = ["requests", "estimated_input_tokens", "max_output_tokens", "reused", "failed"];
    let mut table = Table::new("Left to do; nothing was sent", header);
    let tokens = [json.estimated_input_tokens, json.max_output_tokens].map(|n| n as usize);
    table.push([json.requests, tokens[0], tokens[1], reused, json.failed].map(Cell::from));
    let mut printout = Printout::new(&json, [table]);
    printout.note_count(json.image_requests, "Requests for images, whose output is not estimated");
    printout.notes.extend(json.files.iter().map(|file| format!("Requests: {}", file.display())));
    let stopped = note_failures(failures, &mut printout);
    printout.failure =
        stopped.or((json.failed > 0).then(|| format!("{} items failed", json.failed)));
    Ok(printout)
}

/// What the ledger knows and a run's summary does not.
pub(crate) fn request_counts(ledger: &Ledger) -> Vec<(usize, &'static str)> {
    let Totals { sent, imported, unused_results, deferred_chats, deferred_images, .. } =
        ledger.totals();
    vec![
        (sent, "Requests sent, retries included"),
        (imported, "Results taken from the batch"),
        (deferred_chats + deferred_images, "Requests with no result in the batch"),
        (
            unused_results,
            "Results not used, as imported before or exported with other inputs or flags",
        ),
    ]
}

/// Replaces a ledger that sends requests with one that only counts them.
pub(crate) fn go_offline(ledger: &mut Ledger) -> Result<()> {
    if ledger.is_live() {
        let counting = Ledger::offline(Default::default(), None);
        *ledger = counting.map_err(|cause| JudgeError::new(ErrorKind::Fatal, cause))?;
    }
    Ok(())
}
