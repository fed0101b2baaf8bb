use std::num::NonZeroUsize;
use std::path::Path;

use opening_arena::{Coverage, Pairing, adaptive};
use opening_data::{Benchmark, Model, Roster, model_key, write_json};
use opening_display::{Cell, Printout, Table};
use opening_metrics::{Bootstrap, leaderboard};
use opening_run::results::LoadedVerdicts;

use crate::Result;
use crate::show::notes::note_omissions;

/// Which battles [`sample`] draws.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SampleOptions {
    /// The models, or with a roster the ones to take from it. With neither, those of `so_far`.
    pub models: Vec<String>,
    /// The models with their ids.
    pub roster: Option<Roster>,
    /// Who meets whom, unless `adaptive_count` is set.
    pub pairing: Pairing,
    /// The seed of the pairing.
    pub seed: u64,
    /// Keeps only the first so many battles.
    pub limit: Option<NonZeroUsize>,
    /// Draws this many battles where the ranking by `so_far` is least sure.
    pub adaptive_count: Option<usize>,
    /// The verdicts that there are already.
    pub so_far: LoadedVerdicts,
}

/// Draws battles, writes them to `out` and says how evenly they are spread, as `opening sample`
/// does.
///
/// # Errors
///
/// Fails where the models cannot be paired so, or the file cannot be written.
pub fn sample(benchmark: &Benchmark, options: &SampleOptions, out: &Path) -> Result<Printout> {
    let LoadedVerdicts { verdicts: so_far, omissions, .. } = &options.so_far;
    let ranked = leaderboard(so_far, &Bootstrap::OFF).models;
    let roster = match (&options.roster, options.models.is_empty()) {
        (Some(roster), true) => roster.clone(),
        (Some(roster), false) => roster.select(&options.models)?,
        (None, true) => Roster::from_names(ranked.iter().map(|model| &model.name)),
        (None, false) => Roster::from_names(&options.models),
    };
    let pairing = &options.pairing;
    let models = pairing.participants(&roster.models());
    let (instances, seed) = (benchmark.instances(), options.seed);
    let mut battles = match options.adaptive_count {
        Some(count) => adaptive(instances, &models, so_far, count, seed)?,
        None => pairing.battles(instances, &models, seed)?,
    };
    let drawn = battles.len();
    battles.truncate(options.limit.map_or(drawn, usize::from));
    write_json(out, &battles)?;

    let coverage = Coverage::measure(instances, &models, &battles);
    let title = format!("{} battles in {}", coverage.battles, out.display());
    let mut table = Table::new(title, ["model", "battles", "side_a", "tasks"]);
    for model in &coverage.models {
        let counts = [model.battles, model.side_a, model.tasks].map(Cell::from);
        table.push([model.name.as_str().into()].into_iter().chain(counts));
    }
    let mut printout = Printout::new(&coverage, [table]);
    let measured = coverage.measured_time.map_or(Cell::Empty, |time| Cell::Number(time, 1));
    printout.notes = vec![
        format!("Tasks that every model meets: {} of {}", coverage.tasks_covered, coverage.tasks),
        format!("Pairs that meet: {} of {}", coverage.pairs_met, coverage.pairs),
        format!(
            "Instances until a task has had every model: {measured} measured, {:.1} by the paper's estimate",
            coverage.estimated_time
        ),
    ];
    if options.adaptive_count.is_some() {
        let is_new = |m: &&Model| ranked.iter().all(|known| model_key(&known.name) != m.key());
        let new = models.iter().filter(is_new);
        printout.notes =
            new.map(|m| format!("New, as it has no verdict yet: {}", m.name)).collect();
        printout.notes.push("Close rivals meet most, so rank by rating, not by win rate".into());
    }
    note_omissions(&mut printout, omissions);
    printout.note_count(drawn - battles.len(), "Battles left out by --limit");
    Ok(printout)
}
