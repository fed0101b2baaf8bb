use std::path::PathBuf;

use anyhow::Result;
use opening_data::Table;
use opening_eval::Printout;
use opening_web::labels::{ExportOptions, export, import};

use crate::inputs::read_benchmark;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a folder of labels from a copy of a benchmark
    Import {
        /// The questions, as CSV, JSON or JSON Lines
        benchmark: PathBuf,
        /// The new folder of labels
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Write a folder of labels as a benchmark, with a dev and a test split of each task
    Export {
        /// The folder of labels
        labels: PathBuf,
        /// A new folder for the benchmark
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The share of each task that goes to the test split
        #[arg(long, value_name = "SHARE", default_value_t = ExportOptions::default().test_share)]
        test_share: f64,
        /// The seed of the split
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        match self {
            Self::Import { benchmark, out } => {
                let benchmark = read_benchmark(benchmark)?;
                let (count, missing) = (benchmark.instances().len(), import(&benchmark, &out)?);
                let json = serde_json::json!({ "instances": count, "missing_images": missing });
                let mut printout = Printout::new(&json, []);
                printout.note_count(count, &format!("Instances copied to {}", out.display()));
                printout.note_count(missing, "Images not on disk, to be mended before an export");
                Ok(printout)
            }
            Self::Export { labels, out, test_share, seed } => {
                let mut split = ExportOptions::default();
                split.test_share = test_share;
                split.seed = seed;
                let exported = export(labels, &out, split)?;
                let mut table = Table::new(out.display().to_string(), ["split", "instances"]);
                table.push(["dev".into(), exported.dev.into()]);
                table.push(["test".into(), exported.test.into()]);
                let mut printout = Printout::new(&exported, [table]);
                if !exported.duplicates.is_empty() {
                    let ids = exported.duplicates.join(", ");
                    printout
                        .notes
                        .push(format!("Test instances whose input is also in dev: {ids}"));
                }
                Ok(printout)
            }
        }
    }
}
