//! Tables and reports from verdicts, wherever those are.

use std::path::PathBuf;

use opening::Report;
use opening::analysis::{self, Context, Explained, RankBy, RankOptions};
use opening::metrics::{Bootstrap, Control, Grouping, RegressionOptions, TieRule};
use opening::run::results::{Decider, Loaded, LoadedVerdicts};
use pyo3::prelude::*;

use crate::convert::{error, one_of, printout, verdicts};
use crate::data::{Benchmark, Outputs};
use crate::evaluation::{Evaluated, EvaluatedScores};
use crate::interrupt::interruptible;

#[derive(FromPyObject)]
pub(crate) enum Source {
    Evaluated(Py<Evaluated>),
    /// A title, and verdicts as JSON.
    Verdicts(String, String),
    Path(PathBuf),
}

impl Source {
    fn load(
        &self,
        read: impl Fn(&PathBuf) -> opening::run::Result<LoadedVerdicts>,
    ) -> PyResult<LoadedVerdicts> {
        match self {
            Self::Evaluated(done) => Ok(done.get().0.loaded()),
            Self::Verdicts(title, sent) => in_memory(title, sent),
            Self::Path(path) => read(path).map_err(error),
        }
    }
}

fn in_memory(title: &str, sent: &str) -> PyResult<LoadedVerdicts> {
    let mut loaded = LoadedVerdicts::default();
    loaded.source = title.into();
    loaded.verdicts = verdicts(sent)?;
    Ok(loaded)
}

/// The questions and the answers behind some verdicts, where the caller names them.
#[derive(FromPyObject)]
pub(crate) struct Behind(Option<Py<Benchmark>>, Option<Py<Outputs>>);

impl Behind {
    /// Those that are named, or else those of the first evaluation among the sources.
    fn context<'a>(&'a self, sources: &'a [Source]) -> Context<'a> {
        let benchmark = self.0.as_ref().map(|benchmark| &benchmark.get().0);
        let named = Context::new(benchmark, self.1.as_ref().map(|outputs| &outputs.get().0));
        let of_evaluation = sources.iter().find_map(|source| match source {
            Source::Evaluated(done) => Some(done.get().0.context()),
            _ => None,
        });
        of_evaluation.filter(|_| benchmark.is_none()).unwrap_or(named)
    }
}

/// The rounds and the seed of the bootstrap.
#[derive(FromPyObject)]
pub(crate) struct Intervals(usize, u64);

impl Intervals {
    fn bootstrap(&self) -> Bootstrap {
        Bootstrap::new(self.1).with_rounds(self.0)
    }
}

#[pyfunction]
pub(crate) fn rank(
    py: Python<'_>,
    sources: Vec<Source>,
    view: (Option<String>, String),
    majority: bool,
    control: Vec<String>,
    behind: Behind,
    intervals: Intervals,
) -> PyResult<String> {
    let mut options = RankOptions::default();
    let (by, rule) = view;
    options.by = by.map(|by| one_of(RankBy::ALL, RankBy::name, &by)).transpose()?;
    options.rule = Some(one_of(&TieRule::ALL, TieRule::name, &rule)?);
    options.majority = majority;
    let controls = control.iter().map(|name| one_of(Control::ALL, Control::name, name));
    options.controls = controls.collect::<PyResult<_>>()?;
    interruptible(py, move |_| {
        let sets =
            sources.iter().map(|source| source.load(|path| LoadedVerdicts::read(path, None)));
        let pooled = LoadedVerdicts::join(sets.collect::<PyResult<_>>()?).map_err(error)?;
        let ranked =
            analysis::rank(pooled, &options, behind.context(&sources), &intervals.bootstrap());
        printout(&ranked.map_err(error)?)
    })
}

#[pyfunction]
pub(crate) fn audit(
    py: Python<'_>,
    people: Source,
    judges: Vec<Source>,
    behind: Behind,
    intervals: Intervals,
) -> PyResult<String> {
    interruptible(py, move |_| {
        let mut people = people.load(|path| LoadedVerdicts::read(path, Some(Decider::People)))?;
        people.omissions.set_aside.clear();
        let loaded = judges.iter().map(|judge| judge.load(|path| LoadedVerdicts::read_judge(path)));
        let loaded = loaded.collect::<PyResult<Vec<_>>>()?;
        let audited =
            analysis::audit(&people, &loaded, behind.context(&judges), &intervals.bootstrap());
        printout(&audited.map_err(error)?)
    })
}

#[derive(FromPyObject)]
pub(crate) enum Results {
    Scores(Py<EvaluatedScores>),
    Other(Source),
}

impl Results {
    fn load(&self) -> PyResult<Loaded> {
        match self {
            Self::Scores(done) => Ok(Loaded::Scores(done.get().0.loaded())),
            Self::Other(Source::Path(path)) => Loaded::read(path, None).map_err(error),
            Self::Other(source) => {
                source.load(|path| LoadedVerdicts::read(path, None)).map(Loaded::Verdicts)
            }
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Compared {
    baseline: String,
    candidate: String,
    by: Option<String>,
    rule: String,
    criterion: Option<String>,
}

#[pyfunction]
pub(crate) fn regression(
    py: Python<'_>,
    results: Vec<Results>,
    compared: Compared,
    behind: Behind,
    intervals: Intervals,
) -> PyResult<String> {
    interruptible(py, move |_| {
        let Compared { baseline, candidate, by, rule, criterion } = &compared;
        let mut options = RegressionOptions::new(baseline, candidate);
        options.by = by.as_ref().map(|by| one_of(Grouping::ALL, Grouping::name, by)).transpose()?;
        options.benchmark = behind.context(&[]).benchmark;
        options.rule = one_of(&TieRule::ALL, TieRule::name, rule)?;
        options.criterion = criterion.as_deref();
        let loaded = results.iter().map(Results::load).collect::<PyResult<_>>()?;
        printout(&analysis::regression(loaded, &options, &intervals.bootstrap()).map_err(error)?)
    })
}

#[pyfunction]
pub(crate) fn explain(
    py: Python<'_>,
    results: Vec<Results>,
    model: String,
    by: &str,
    behind: Behind,
    intervals: Intervals,
) -> PyResult<String> {
    let by = one_of(Grouping::ALL, Grouping::name, by)?;
    interruptible(py, move |_| {
        let mut all = Explained::default();
        for results in &results {
            match results {
                Results::Other(Source::Path(path)) => all.add(path, None).map_err(error)?,
                in_memory => all.results.push(in_memory.load()?),
            }
        }
        let benchmark = behind.context(&[]).benchmark;
        printout(
            &analysis::explain(all, &model, by, benchmark, &intervals.bootstrap())
                .map_err(error)?,
        )
    })
}

#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    results: Vec<Results>,
    rule: &str,
    criterion: Option<String>,
    intervals: Intervals,
) -> PyResult<String> {
    let rule = one_of(&TieRule::ALL, TieRule::name, rule)?;
    interruptible(py, move |_| {
        let loaded = results.iter().map(Results::load).collect::<PyResult<_>>()?;
        let compared =
            analysis::compare(loaded, rule, criterion.as_deref(), &intervals.bootstrap());
        printout(&compared.map_err(error)?)
    })
}

#[pyfunction]
pub(crate) fn report(
    py: Python<'_>,
    folder: PathBuf,
    sources: Vec<Source>,
    scores: Vec<PathBuf>,
    checkpoints: Vec<String>,
    behind: Behind,
    seed: Option<u64>,
) -> PyResult<PathBuf> {
    interruptible(py, move |_| {
        let mut report = Report::default();
        let context = behind.context(&sources);
        report.benchmark = context.benchmark;
        report.outputs = context.outputs;
        report.checkpoints = checkpoints;
        report.bootstrap = seed.map(Bootstrap::new);
        for source in &sources {
            match source {
                Source::Evaluated(done) => done.get().0.add_to(&mut report).map_err(error)?,
                Source::Verdicts(title, sent) => report.add_loaded(in_memory(title, sent)?),
                Source::Path(path) => report.add(path).map_err(error)?,
            }
        }
        scores.iter().try_for_each(|file| report.add_scores(file)).map_err(error)?;
        report.write(folder, &|_| {}).map_err(error)
    })
}
