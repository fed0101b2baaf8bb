use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_eval::Printout;
use opening_eval::files::refuse_overwrite;
use opening_data::{Cell, Table};
use opening_judge::local::{BuiltinJudge, TrainedJudge};
use opening_train::{FitOptions, HeldOut, TrainOptions, train};

use super::input::{CorpusArgs, PairArgs, describe};
use crate::cells::{bounded, note_warnings, row};
use crate::local::LocalArgs;
use crate::progress::meter;

const HELD_OUT: f64 = 0.2;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    pairs: PairArgs,
    /// The judge's file, NAME.safetensors, for --judge local:FILE
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Cross-validate over K folds, then fit the judge to all of them
    #[arg(long, value_name = "K", conflicts_with = "held_out")]
    folds: Option<usize>,
    /// Generators to keep out of the training, and to report apart
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    unseen: Vec<String>,
    /// Passes over the pairs
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().epochs)]
    epochs: usize,
    /// Pairs in a step
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().batch)]
    batch: usize,
    /// The size of the first steps
    #[arg(long, value_name = "RATE", default_value_t = FitOptions::default().learning_rate)]
    learning_rate: f64,
    #[command(flatten)]
    local: LocalArgs,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let out = self.out.display();
        ensure!(
            TrainedJudge::is_file_name(&self.out),
            "{out}: the name must end in .{}",
            TrainedJudge::EXTENSION
        );
        refuse_overwrite(&self.out, None::<PathBuf>)?;
        let (corpus, split) = self.corpus.read(HELD_OUT)?;
        let (pairs, omissions) = self.pairs.read(&corpus, self.corpus.seed)?;
        let mut options = TrainOptions::new(split);
        (options.folds, options.unseen) = (self.folds, self.unseen.clone());
        (options.fit.epochs, options.fit.batch) = (self.epochs, self.batch);
        options.fit.learning_rate = self.learning_rate;

        let judge = BuiltinJudge::load(&self.local.options())?;
        let trained = train(&judge, &pairs, &options, &meter())?;
        trained.write(&self.out)?;
        let summary = &trained.summary;

        let mut printout = Printout::new(summary, [self.table(&summary.held_out)]);
        for (source, &count) in &summary.trained_on {
            printout.note_count(count, &format!("Pairs trained on ({source})"));
        }
        printout.note_count(summary.unseen_pairs, "Not trained on, as a generator is unseen");
        if let Some(row) = summary.held_out.first() {
            note_warnings(&mut printout, &row.agreement.warnings);
        }
        describe(&summary.accounts, &omissions, &mut printout);
        printout.notes.push(format!("Use it with --judge local:{out}"));
        Ok(printout)
    }

    fn table(&self, rows: &[HeldOut]) -> Table {
        let how = self.folds.map_or("Held-out".into(), |k| format!("{k}-fold cross-validated"));
        let header = "pairs models judge battles agreement low high gain gain_low gain_high";
        let title = format!("{how} agreement, force divided, with 95% intervals");
        let mut table = Table::new(title, header.split(' '));

        for kind in rows.chunk_by(|x, y| x.source == y.source) {
            let groups = &["all", "seen", "unseen"][..if self.unseen.is_empty() { 1 } else { 3 }];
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
}
