//! What was asked of hosted models, or would be, for readers.

use std::path::PathBuf;

use anyhow::Result;
use opening_data::{Cell, Table};
use opening_judge::hosted::{Ledger, Totals};
use serde::Serialize;

use super::summary::{Failures, note_failures};
use crate::output::Output;

/// The output of a dry run or an export.
pub fn rehearsed(ledger: &Ledger, reused: usize, failures: Failures<'_>) -> Result<Output> {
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
        files: ledger.finish()?,
    };
    let header = ["requests", "estimated_input_tokens", "max_output_tokens", "reused", "failed"];
    let mut table = Table::new("Left to do; nothing was sent", header);
    let tokens = [json.estimated_input_tokens, json.max_output_tokens].map(|n| n as usize);
    table.push([json.requests, tokens[0], tokens[1], reused, json.failed].map(Cell::from));
    let mut output = Output::new(&json, [table])?;
    output.note_count(json.image_requests, "Requests for images, whose output is not estimated");
    output.notes.extend(json.files.iter().map(|file| format!("Requests: {}", file.display())));
    let stopped = note_failures(failures, &mut output);
    output.failure = stopped.or((json.failed > 0).then(|| format!("{} items failed", json.failed)));
    Ok(output)
}

/// Notes what the ledger knows and a run's summary does not.
pub fn note_ledger(ledger: &Ledger, output: &mut Output) {
    let Totals { sent, imported, unused_results, deferred_chats, deferred_images, .. } =
        ledger.totals();
    output.note_count(sent, "Requests sent, retries included");
    output.note_count(imported, "Results taken from the batch");
    output.note_count(deferred_chats + deferred_images, "Requests with no result in the batch");
    let unused = "Results not used, as imported before or exported with other inputs or flags";
    output.note_count(unused_results, unused);
}
