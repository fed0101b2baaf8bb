//! What became of a run's battles.

use opening_display::{Cell, Printout, Table};
use opening_run::results::RunCounts;
use opening_run::{BattleCounts, BattleSummary, Judged};

use super::RunContext;
use super::notes::{Failures, note_failures, note_reading, note_saved, note_work, one_row};

pub(crate) fn describe(judged: &Judged, context: &RunContext, printout: &mut Printout) {
    let BattleSummary { judge, policy, counts, cost, models, missing_input_images, .. } =
        &judged.summary;
    printout.tables.push(count_table(&judge.name_for(&cost.results), counts));
    let folder = judged.saved.folder(&context.folder);
    printout.tables.extend(RunCounts::of_battles(folder, &judged.summary).table());
    if !models.iter().all(|model| model.is_whole()) {
        let title = format!(
            "What is missing (policy for an answer: {}; for an image: {})",
            policy.missing_answer, policy.missing_image
        );
        let header =
            ["model", "answers_needed", "missing_answers", "empty_answers", "missing_images"];
        let mut missing = Table::new(title, header);
        for m in models {
            let counts = [m.answers_needed, m.missing_answers, m.empty_answers, m.missing_images];
            missing.push([m.name.as_str().into()].into_iter().chain(counts.map(Cell::from)));
        }
        printout.tables.push(missing);
    }
    if let [first, ..] = &missing_input_images[..] {
        let count = missing_input_images.len();
        printout.notes.push(format!("Input images are missing: {count}, such as {first}"));
    }
    note_reading(&judged.summary.reading, printout);
    let noted = judged.verdicts.iter().filter(|verdict| !verdict.notes.is_empty()).count();
    printout.note_count(noted, "Verdicts with `notes` on what was missing, shrunk or passed on");
    let stopped = note_failures(battle_failures(&judged.summary), printout);
    let details = folder.summary();
    if counts.skipped + counts.failed > 0 && context.has_folder() {
        printout.notes.push(format!("Every skipped and failed battle: {}", details.display()));
    }
    note_work(context, cost, printout);
    printout.note_count(judged.summary.beyond_limit, "Battles left out by --limit");
    note_saved(&judged.saved, &context.folder, "rank --from judge", printout);
    printout.failure = match counts.unfinished() {
        // A shard may be dealt nothing to judge.
        0 if judged.verdicts.is_empty() && context.shard.is_none() => {
            Some("no battle could be judged".into())
        }
        0 => None,
        unfinished => Some(format!(
            "{}{unfinished} of {} battles have no verdict; {}",
            stopped.map(|cause| cause + "; ").unwrap_or_default(),
            counts.battles,
            context.remedy(&battle_failures(&judged.summary))
        )),
    };
}

pub(crate) fn battle_failures(summary: &BattleSummary) -> Failures<'_> {
    summary.failures.iter().map(|f| (f.battle.to_string(), &f.error)).collect()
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
