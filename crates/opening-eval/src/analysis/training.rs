use std::path::{Path, PathBuf};

use opening_display::{Cell, Printout, Table};
use opening_run::results::Omissions;
use opening_train::export::Exported;
use opening_train::{Accounts, HeldOut, TrainOptions, Trained};

use crate::show::cells::{bounded, row};
use crate::show::notes::{EXAMPLES, note_omissions, note_warnings};

/// A trained judge's held-out agreement, as `opening train` prints it. `omissions` are those of
/// the votes that it was trained on.
pub fn trained(trained: &Trained, options: &TrainOptions, omissions: &Omissions) -> Printout {
    let summary = &trained.summary;
    let mut printout = Printout::new(summary, [held_out_table(&summary.held_out, options)]);
    for (source, &count) in &summary.trained_on {
        printout.note_count(count, &format!("Pairs trained on ({source})"));
    }
    printout.note_count(summary.unseen_pairs, "Not trained on, as a generator is unseen");
    if let Some(row) = summary.held_out.first() {
        note_warnings(&mut printout, &row.agreement.warnings);
    }
    note_accounts(&summary.accounts, omissions, &mut printout);
    printout
}

/// What was exported to `folder`, as `opening export` prints it.
pub fn exported(exported: &Exported, folder: &Path, omissions: &Omissions) -> Printout {
    let mut table = Table::new(format!("Exported to {}", folder.display()), ["split", "records"]);
    table.push(["train".into(), exported.train.into()]);
    table.push(["val".into(), exported.val.into()]);
    let mut printout = Printout::new(exported, [table]);
    note_accounts(&exported.accounts, omissions, &mut printout);
    if let Some(trl) = exported.trl {
        printout.notes.push(format!(
            "For TRL's DPOTrainer, in trl_dpo_*.jsonl: {} to train on and {} held out",
            trl.train, trl.val
        ));
        let not_taken = "Only in dpo_*.jsonl, as TRL takes no image in an answer";
        printout.note_count(trl.with_answer_images, not_taken);
    }
    printout.note_count(exported.escaped, "Records in which a control token was escaped");
    printout.notes.extend(exported.files.iter().map(|file| format!("Wrote {}", file.display())));
    let stale = |file: &PathBuf| format!("Kept from an earlier export: {}", file.display());
    printout.notes.extend(exported.stale_files.iter().map(stale));
    printout
}

fn held_out_table(rows: &[HeldOut], options: &TrainOptions) -> Table {
    let how = options.folds.map_or("Held-out".into(), |k| format!("{k}-fold cross-validated"));
    let header = "pairs models judge battles agreement low high gain gain_low gain_high";
    let title = format!("{how} agreement, force divided, with 95% intervals");
    let mut table = Table::new(title, header.split(' '));

    for kind in rows.chunk_by(|x, y| x.source == y.source) {
        let groups = &["all", "seen", "unseen"][..if options.unseen.is_empty() { 1 } else { 3 }];
        for (at, &models) in groups.iter().enumerate() {
            for HeldOut { source, judge, agreement, gain, .. } in kind {
                let rate = [agreement.all, agreement.seen, agreement.unseen][at].force_divided;
                let gain = gain.filter(|_| at == 0).unwrap_or_default();
                let source = source.map_or("all".into(), |source| source.to_string());
                table.push(row![
                    [source, models.into(), judge.to_string()],
                    [rate.battles],
                    bounded(rate.rate, rate.interval, Cell::rate),
                    bounded(gain.value, gain.interval, Cell::rate),
                ]);
            }
        }
    }
    table
}

/// Notes what was left out, and makes a failed pair a failure.
fn note_accounts(accounts: &Accounts, omissions: &Omissions, printout: &mut Printout) {
    note_omissions(printout, omissions);
    for (reason, &count) in &accounts.left_out {
        printout.note_count(count, &format!("Left out, as {reason}"));
    }
    printout.note_count(accounts.missing_images, "Pairs that lack an image, which is not on disk");
    for failure in accounts.failures.iter().take(EXAMPLES) {
        printout.notes.push(format!("Failed: {}: {}", failure.battle, failure.cause));
    }
    let failed = accounts.failures.len();
    printout.failure =
        (failed > 0).then(|| format!("pairs that failed and were left out: {failed}"));
}
