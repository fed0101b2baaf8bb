//! What became of a run's battles or answers, for readers.

use std::path::Path;

use anyhow::Result;
use opening_data::{Cell, Table};
use opening_judge::hosted::Ledger;
use opening_judge::{ErrorKind, JudgeError, Usage};
use opening_run::results::RunCounts;
use opening_run::{AnswerSummary, BattleCounts, BattleSummary, Cost, Judged, Run};

use super::keeping::note_saved;
use super::ledger::{note_ledger, rehearsed};
use crate::output::Output;

/// How many failures the notes spell out. `summary.json` has them all.
pub const EXAMPLES: usize = 5;

pub fn describe(judged: &Judged, run: &Run, ledger: &Ledger, output: &mut Output) {
    let BattleSummary { judge, policy, counts, cost, models, missing_input_images, .. } =
        &judged.summary;
    output.tables.push(count_table(&judge.name, counts));
    let folder = judged.saved.folder(run.folder());
    output.tables.extend(RunCounts::of_battles(folder, &judged.summary).table());
    if !models.iter().all(|model| model.is_whole()) {
        let title = format!(
            "Gaps (missing answer: {}; missing image: {})",
            policy.missing_answer, policy.missing_image
        );
        let header =
            ["model", "answers_needed", "missing_answers", "empty_answers", "missing_images"];
        let mut gaps = Table::new(title, header);
        for m in models {
            let counts = [m.answers_needed, m.missing_answers, m.empty_answers, m.missing_images];
            gaps.push([m.name.as_str().into()].into_iter().chain(counts.map(Cell::from)));
        }
        output.tables.push(gaps);
    }
    if let [first, ..] = &missing_input_images[..] {
        let count = missing_input_images.len();
        output.notes.push(format!("Input images are missing: {count}, such as {first}"));
    }
    let noted = judged.verdicts.iter().filter(|verdict| !verdict.notes.is_empty()).count();
    output.note_count(noted, "Verdicts with `notes` on what was missing, shrunk or passed on");
    let stopped = note_failures(battle_failures(&judged.summary), output);
    let details = folder.summary();
    if counts.skipped + counts.failed > 0 {
        output.notes.push(format!("Every skipped and failed battle: {}", details.display()));
    }
    note_work(run, cost, ledger, output);
    output.note_count(judged.summary.beyond_limit, "Battles left out by --limit");
    note_saved(&judged.saved, run.folder(), "rank --from judge", output);
    output.failure = match counts.unfinished() {
        // A shard may be dealt nothing to judge.
        0 if judged.verdicts.is_empty() && run.shard().is_none() => {
            Some("no battle could be judged".into())
        }
        0 => None,
        unfinished => Some(format!(
            "{}{unfinished} of {} battles have no verdict; the same command tries them again",
            stopped.map(|cause| cause + "; ").unwrap_or_default(),
            counts.battles
        )),
    };
}

/// The same for the answers of `score` and `generate`, whose summary is in the file `details`.
pub fn describe_answers(
    summary: &AnswerSummary,
    run: &Run,
    details: &Path,
    ledger: &Ledger,
    output: &mut Output,
) {
    let AnswerSummary { workers, counts, cost, gaps, .. } = summary;
    let names = Vec::from_iter(workers.iter().map(|worker| worker.name.as_str())).join(" and ");
    output.tables.push(one_row(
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
    output.tables.extend(RunCounts::of_answers(run.folder(), summary).table());
    if let [first, ..] = &gaps[..] {
        let (count, id, reason) = (gaps.len(), &first.instance, &first.what.reason);
        output.notes.push(format!("Gaps in what was worked on: {count}, such as {id}: {reason}"));
    }
    let stopped = note_failures(answer_failures(summary), output);
    if counts.skipped + counts.failed + gaps.len() > 0 {
        output.notes.push(format!("Every gap and skipped or failed answer: {}", details.display()));
    }
    note_work(run, cost, ledger, output);
    output.failure = match counts.unfinished() {
        0 if counts.done + counts.reused == 0 && run.shard().is_none() => {
            Some("every answer was skipped".into())
        }
        0 => None,
        unfinished => Some(format!(
            "{}{unfinished} of {} answers have no result; the same command tries them again",
            stopped.map(|cause| cause + "; ").unwrap_or_default(),
            counts.answers
        )),
    };
}

pub fn rehearsed_battles(summary: &BattleSummary, ledger: &Ledger) -> Result<Output> {
    rehearsed(ledger, summary.counts.reused, battle_failures(summary))
}

pub fn rehearsed_answers(summary: &AnswerSummary, ledger: &Ledger) -> Result<Output> {
    rehearsed(ledger, summary.counts.reused, answer_failures(summary))
}

/// What failed, and why.
pub type Failures<'a> = Vec<(String, &'a JudgeError)>;

fn battle_failures(summary: &BattleSummary) -> Failures<'_> {
    summary.failures.iter().map(|f| (f.battle.to_string(), &f.error)).collect()
}

fn answer_failures(summary: &AnswerSummary) -> Failures<'_> {
    summary.failures.iter().map(|f| (format!("{}: {}", f.instance, f.model), &f.what)).collect()
}

/// Spells the first failures out, and returns why the run stopped, if one did that.
pub fn note_failures(failures: Failures<'_>, output: &mut Output) -> Option<String> {
    let (fatal, others): (Vec<_>, Vec<_>) =
        failures.into_iter().partition(|(_, error)| error.kind == ErrorKind::Fatal);
    for (what, error) in others.into_iter().take(EXAMPLES) {
        output.notes.push(format!("Failed ({}): {what}: {error}", error.kind));
    }
    fatal.first().map(|(_, error)| format!("stopped: {error}"))
}

fn note_work(run: &Run, Cost { results, spent, .. }: &Cost, ledger: &Ledger, output: &mut Output) {
    if let Some(shard) = run.shard() {
        output.notes.push(format!("This is only shard {shard}"));
    }
    if results.replies + spent.replies > 0 {
        let tokens =
            |usage: &Usage| format!("{} in and {} out", usage.input_tokens, usage.output_tokens);
        output.notes.push(format!(
            "Tokens: {} now; {} for all the results",
            tokens(spent),
            tokens(results)
        ));
    }
    note_ledger(ledger, output);
    note_versions(results, output);
}

pub fn note_versions(usage: &Usage, output: &mut Output) {
    for (model, versions) in &usage.versions {
        let names = Vec::from_iter(versions.iter().map(String::as_str)).join(", ");
        output.notes.push(match versions.len() {
            1 => format!("Model version: {names}"),
            _ => format!("Warning: {model} changed version within this run: {names}"),
        });
    }
}

fn one_row<const N: usize>(title: String, columns: [(&str, usize); N]) -> Table {
    let mut table = Table::new(title, columns.map(|(name, _)| name));
    table.push(columns.map(|(_, count)| count.into()));
    table
}

fn count_table(judge: &str, counts: &BattleCounts) -> Table {
    let columns = [
        ("battles", counts.battles),
        ("judged", counts.judged),
        ("reused", counts.reused),
        ("forfeited", counts.forfeited),
        ("skipped", counts.skipped),
        ("failed", counts.failed),
        ("not_reached", counts.not_reached),
    ];
    one_row(format!("Work of {judge}"), columns)
}
