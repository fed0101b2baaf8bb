use std::path::PathBuf;

use anyhow::Result;
use opening_arena::{Coverage, adaptive};
use opening_data::{Benchmark, Cell, Model, Roster, Table, model_key, write_json};
use opening_metrics::{Bootstrap, leaderboard};
use opening_run::results::LoadedVerdicts;

use super::options::FromArg;
use crate::cells::note_omissions;
use crate::output::Output;
use crate::overwrite::refuse_overwrite;
use crate::pairing::{PairingArgs, apply_limit};

#[derive(clap::Args)]
pub struct Args {
    /// The benchmark, as JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// The models; with --roster, the ones to take from it
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', required_unless_present_any = ["roster", "adaptive"])]
    models: Vec<String>,
    /// A roster file, which gives the models and their ids
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Where the battles go
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Choose the battles where the ranking by these verdicts is least sure [models: theirs]
    #[arg(long, value_name = "VERDICTS", num_args = 1.., requires = "count", conflicts_with_all = ["per_instance", "all_pairs", "new_model", "limit"])]
    adaptive: Vec<PathBuf>,
    /// How many battles --adaptive chooses
    #[arg(long, value_name = "N", requires = "adaptive")]
    count: Option<usize>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    pairing: PairingArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let benchmark = Benchmark::read(&self.benchmark)?;
        let inputs = self.adaptive.iter().chain(&self.roster).map(PathBuf::as_path);
        refuse_overwrite(&self.out, inputs.chain([benchmark.path()]))?;
        let LoadedVerdicts { verdicts: so_far, omissions, .. } =
            LoadedVerdicts::pool(&self.adaptive, self.from.decider)?;
        let ranked = leaderboard(&so_far, &Bootstrap::OFF).models;
        let roster = match (&self.roster, self.models.is_empty()) {
            (Some(path), true) => Roster::read(path)?,
            (Some(path), false) => Roster::read(path)?.select(&self.models)?,
            (None, true) => Roster::from_names(ranked.iter().map(|model| &model.name)),
            (None, false) => Roster::from_names(&self.models),
        };
        let pairing = self.pairing.pairing();
        let models = pairing.participants(&roster.models());
        let (instances, seed) = (benchmark.instances(), self.pairing.seed);
        let mut battles = match self.count {
            Some(count) => adaptive(instances, &models, &so_far, count, seed)?,
            None => pairing.battles(instances, &models, seed)?,
        };
        let cut = apply_limit(&mut battles, self.pairing.limit);
        write_json(&self.out, &battles)?;

        let coverage = Coverage::measure(instances, &models, &battles);
        let title = format!("{} battles in {}", coverage.battles, self.out.display());
        let mut table = Table::new(title, ["model", "battles", "side_a", "tasks"]);
        for model in &coverage.models {
            let counts = [model.battles, model.side_a, model.tasks].map(Cell::from);
            table.push([model.name.as_str().into()].into_iter().chain(counts));
        }
        let mut output = Output::new(&coverage, [table])?;
        let measured = coverage.measured_time.map_or(Cell::Empty, |time| Cell::Number(time, 1));
        output.notes = vec![
            format!(
                "Tasks that every model meets: {} of {}",
                coverage.tasks_covered, coverage.tasks
            ),
            format!("Pairs that meet: {} of {}", coverage.pairs_met, coverage.pairs),
            format!(
                "Instances until a task has had every model: {measured} measured, {:.1} by the paper's estimate",
                coverage.estimated_time
            ),
        ];
        if self.count.is_some() {
            let is_new = |m: &&Model| ranked.iter().all(|known| model_key(&known.name) != m.key());
            let new = models.iter().filter(is_new);
            output.notes =
                new.map(|m| format!("New, as it has no verdict yet: {}", m.name)).collect();
            output.notes.push("Close rivals meet most, so rank by rating, not by win rate".into());
        }
        note_omissions(&mut output, &omissions);
        output.note_count(cut, "Battles left out by --limit");
        Ok(output)
    }
}
