use std::path::{Path, PathBuf};

use opening_data::{Benchmark, model_key};
use opening_display::Printout;
use opening_metrics::{Bootstrap, Evidence, Grouping, LostBattle, Weaknesses};
use opening_run::RunFolder;
use opening_run::results::{Decider, Loaded, LoadedScores, LoadedVerdicts};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::Result;
use crate::show::notes::{note_warnings, with_intervals};

/// The results that a model's losses are explained from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explained {
    /// Verdicts and scores. The verdicts are pooled, and say who lost.
    pub results: Vec<Loaded>,
    /// Other judges' verdicts on those battles, whose signals and tags are causes too.
    pub other_verdicts: Vec<LoadedVerdicts>,
    /// The page of a report that has the battles, for links to them.
    pub report: Option<PathBuf>,
}

impl Explained {
    /// Adds a file of verdicts or scores, or all that a run holds: the verdicts of `decider` as
    /// [`Loaded::read`] takes them, those of its other decider, its scores and its report.
    ///
    /// # Errors
    ///
    /// Fails where the path holds neither verdicts nor scores, or a part of the run cannot be read.
    pub fn add(&mut self, path: impl AsRef<Path>, decider: Option<Decider>) -> Result<()> {
        let (path, loaded) = (path.as_ref(), Loaded::read(&path, decider)?);
        if let (Loaded::Verdicts(verdicts), true) = (&loaded, path.is_dir()) {
            let run = RunFolder::new(path);
            for other in &verdicts.omissions.set_aside {
                self.other_verdicts.push(LoadedVerdicts::read(path, Some(other.decider))?);
            }
            if run.scores().exists() {
                self.results.push(Loaded::Scores(LoadedScores::of_run(&run)?));
            }
            let page = Some(run.report().join("index.html")).filter(|page| page.exists());
            self.report = self.report.take().or(page);
        }
        self.results.push(loaded);
        Ok(())
    }
}

#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    found: &'a Weaknesses,
    /// One for each of the worst battles, where there is a report.
    links: &'a [String],
}

/// Where and why a model loses, as `opening explain` prints it. Without a benchmark, the tasks are
/// those that the results' run recorded.
///
/// # Errors
///
/// Fails where the model has no verdict or score, or the scores are on different rubrics.
pub fn explain(
    explained: Explained,
    model: &str,
    by: Grouping,
    benchmark: Option<&Benchmark>,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let Explained { results, other_verdicts, report } = explained;
    let (votes, scores) = super::compare::joined(results)?;
    let others = Vec::from_iter(other_verdicts.iter().map(|other| &other.verdicts[..]));
    let mut evidence = Evidence::default();
    evidence.verdicts = &votes.verdicts;
    evidence.other_verdicts = &others;
    evidence.scores = &scores.scores;
    evidence.benchmark = benchmark.or(votes.tasks.as_ref()).or(scores.tasks.as_ref());
    evidence.by = by;
    let found = Weaknesses::of(model, &evidence, bootstrap)?;

    let link = |battle| link(report.as_deref()?, &found.model, battle);
    let links = Vec::from_iter(found.worst_battles.iter().filter_map(link));
    let tables = [
        found.groups_table(),
        found.criteria_table(),
        found.causes_table(),
        found.battles_table(),
        found.answers_table(),
    ];
    let tables = tables.into_iter().filter(|table| !table.rows.is_empty());
    let figures = Figures { found: &found, links: &links };
    let mut printout =
        with_intervals(figures, tables, [&votes.omissions, &scores.omissions], bootstrap);
    printout.notes.extend(found.notes());
    note_warnings(&mut printout, &found.warnings);
    printout.notes.extend(links);
    Ok(printout)
}

/// The address at which a report shows this battle.
fn link(page: &Path, model: &str, battle: &LostBattle) -> Option<String> {
    const RESERVED: AsciiSet = NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let page = std::path::absolute(page).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let [model, opponent] = [model, &battle.opponent].map(model_key);
    let [page, model, opponent, instance] =
        [page.trim_start_matches('/'), &model, &opponent, &battle.instance]
            .map(|text| utf8_percent_encode(text, &RESERVED));
    Some(format!("file:///{page}?model={model}&opponent={opponent}&instance={instance}#battles"))
}
