//! What was asked of hosted models, or would be.

use std::path::PathBuf;

use opening_display::{Cell, Printout};
use opening_judge::hosted::{Ledger, Totals};
use opening_judge::{ErrorKind, JudgeError, Price};
use opening_run::{AnswerSummary, Cost, Run};
use serde::Serialize;

use super::notes::{Failures, in_dollars, note_failures, one_row, places_of_dollars};
use super::{RunContext, answers};
use crate::Result;

/// What `opening generate` prints of the work, or of a dry run what is left to do.
///
/// # Errors
///
/// Fails where the requests of an export cannot be written.
pub fn generated(summary: &AnswerSummary, run: &Run, ledger: &Ledger) -> Result<Printout> {
    if run.is_dry_run() {
        return left_to_do(
            ledger,
            summary.counts.reused,
            &summary.cost,
            answers::answer_failures(summary),
        );
    }
    let context = RunContext { request_counts: request_counts(ledger), ..RunContext::of(run) };
    let mut printout = Printout::new(summary, []);
    answers::describe(summary, &context, &run.folder().generation_summary(), &mut printout);
    Ok(printout)
}

/// The result of a dry run or an export.
pub(crate) fn left_to_do(
    ledger: &Ledger,
    reused: usize,
    cost: &Cost,
    failures: Failures<'_>,
) -> Result<Printout> {
    #[derive(Serialize)]
    struct Json {
        requests: usize,
        image_requests: usize,
        estimated_input_tokens: u64,
        estimated_output_tokens: u64,
        max_output_tokens: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        estimated_dollars: Option<f64>,
        reused: usize,
        failed: usize,
        files: Vec<PathBuf>,
    }
    let totals = ledger.totals();
    // The run's own replies show what this model writes, reasoning included. Those of several
    // models, or of images, would not.
    let own = &cost.results;
    let is_measured = own.output_tokens > 0 && own.versions.len() <= 1;
    let estimated_output_tokens = match is_measured {
        true => own.output_tokens.saturating_mul(totals.deferred_chats as u64) / own.replies.max(1),
        false => totals.estimated_output_tokens,
    };
    let dollars =
        |price: Price| price.of_tokens(totals.estimated_input_tokens, estimated_output_tokens);
    let json = Json {
        requests: totals.deferred_chats + totals.deferred_images,
        image_requests: totals.deferred_images,
        estimated_input_tokens: totals.estimated_input_tokens,
        estimated_output_tokens,
        max_output_tokens: totals.max_output_tokens,
        estimated_dollars: cost.dollars.map(|priced| dollars(priced.price)),
        reused,
        failed: failures.len(),
        files: ledger.finish().map_err(|cause| JudgeError::new(ErrorKind::Fatal, cause))?,
    };
    let counts = [
        ("requests", json.requests),
        ("estimated_input_tokens", json.estimated_input_tokens as usize),
        ("max_output_tokens", json.max_output_tokens as usize),
        ("reused", reused),
        ("failed", json.failed),
        ("estimated_output_tokens", estimated_output_tokens as usize),
    ];
    let mut table = one_row("Left to do; nothing was sent".into(), counts);
    if let Some(dollars) = json.estimated_dollars {
        table.header.push("estimated_dollars".into());
        table.rows[0].push(Cell::Number(dollars, places_of_dollars(dollars)));
    }
    let mut printout = Printout::new(&json, [table]);
    if let Some(dollars) = json.estimated_dollars.filter(|_| totals.deferred_chats > 0) {
        let basis = match is_measured {
            true => "as long as this run's so far",
            false => {
                "of a usual length; reasoning adds to that, which a trial with --limit measures"
            }
        };
        printout.notes.push(format!("About {}, for replies {basis}", in_dollars(dollars)));
    }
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
