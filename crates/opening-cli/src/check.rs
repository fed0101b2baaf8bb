use std::path::PathBuf;

use anyhow::Result;
use opening_data::check::check;
use opening_data::{Cell, Table};

use crate::output::Output;
use crate::progress::meter;

/// How many of a group's details the notes show without `--all`.
const EXAMPLES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The benchmark, as JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// The folder that holds one MODEL_output folder per model
    #[arg(long, value_name = "DIR")]
    outputs: Option<PathBuf>,
    /// List every problem, not a few of each kind (JSON always does)
    #[arg(long)]
    all: bool,
    /// Exit with an error on warnings too
    #[arg(long)]
    strict: bool,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let findings = check(&self.benchmark, self.outputs.as_deref(), &meter())?;

        let mut problems = Table::new("Problems", ["severity", "problem", "in", "count"]);
        let mut notes = vec![format!(
            "{} instances in {} topics and {} tasks",
            findings.instances, findings.topics, findings.tasks
        )];
        for group in &findings.problems {
            let severity = if group.kind.is_error() { "error" } else { "warning" };
            let (what, place) =
                (group.kind.to_string(), group.model.as_deref().unwrap_or("benchmark"));
            problems.push([
                severity.into(),
                what.as_str().into(),
                place.into(),
                group.count.into(),
            ]);
            let shown = if self.all { group.count } else { EXAMPLES.min(group.count) };
            notes.extend(group.details[..shown].iter().map(|at| format!("{what} ({place}): {at}")));
            if shown < group.count {
                notes.push(format!("  and {} more; --all lists them", group.count - shown));
            }
        }
        if findings.problems.is_empty() {
            problems.title = "No problems".into();
        }
        let mut answers =
            Table::new("Answers", ["model", "answers", "no_image", "no_text", "neither"]);
        for model in &findings.models {
            let shares = [model.no_image, model.no_text, model.neither].map(Cell::rate);
            answers
                .push([model.name.as_str().into(), model.answers.into()].into_iter().chain(shares));
        }

        let mut output = Output::new(&findings, [problems])?;
        output.tables.extend(self.outputs.map(|_| answers));
        output.notes = notes;
        let all = findings.problems.iter().map(|group| group.count).sum();
        let fatal = if self.strict { all } else { findings.errors() };
        output.failure = (fatal > 0).then(|| format!("problems to fix: {fatal}"));
        Ok(output)
    }
}
