//! Reads what a report is made from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use opening_data::internal::read_json;
use opening_data::{Benchmark, PublishedScores};
use opening_exam::ExamResults;
use opening_run::results::{LoadedScores, LoadedVerdicts, Omissions};
use opening_run::votes::{Ballot, check_ballots};
use opening_run::{AnswerSummary, Answers, BattleSummary, RunFolder, Schedule};
use serde_json::{Value, json};

use super::Report;
use super::paths::name_of;
use crate::{Error, Result};

/// One set of verdicts, which gets its own leaderboard.
#[derive(Debug)]
pub(super) struct Judge {
    pub(super) name: String,
    pub(super) origin: PathBuf,
    pub(super) decided: LoadedVerdicts,
    /// Whether these are the votes cast on a run's voting page.
    pub(super) is_votes: bool,
}

/// What a run's folder says besides its verdicts. Its files are shown, and not interpreted, so
/// whatever a later release records in them appears too.
#[derive(Debug)]
pub(super) struct RunRecord {
    pub(super) folder: PathBuf,
    /// Null where the run has none, as are the next two.
    pub(super) summary: Value,
    pub(super) score_summary: Value,
    pub(super) plan: Value,
    pub(super) ballots: Vec<Ballot>,
}

/// What stands for the folder of results that have none.
const IN_MEMORY: &str = "memory";

impl RunRecord {
    fn in_memory() -> Self {
        let (summary, score_summary, plan) = Default::default();
        Self { folder: IN_MEMORY.into(), summary, score_summary, plan, ballots: Vec::new() }
    }

    pub(super) fn seed(&self) -> Option<u64> {
        self.plan["seed"].as_u64()
    }
}

impl Report<'_> {
    /// Adds a folder as [a run](Self::add_run), and a file as [verdicts](Self::add_verdicts).
    ///
    /// # Errors
    ///
    /// Fails where the path cannot be read as either.
    pub fn add(&mut self, path: impl AsRef<Path>) -> Result<()> {
        if path.as_ref().is_dir() { self.add_run(path) } else { self.add_verdicts(path, None) }
    }

    /// Adds a verdict file as a judge. Without a `name` it goes by the judge that all its
    /// verdicts name, or else by the file's name.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read.
    pub fn add_verdicts(&mut self, file: impl AsRef<Path>, name: Option<&str>) -> Result<()> {
        let file = file.as_ref();
        let decided = LoadedVerdicts::read(file, None).map_err(unwrapped)?;
        let named = BTreeSet::from_iter(
            decided.verdicts.iter().filter(|v| !v.is_forfeit()).map(|v| v.judge.as_deref()),
        );
        let only = named.first().copied().flatten().filter(|_| named.len() == 1);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.or(only).unwrap_or(&stem).to_owned();
        self.add_judge(Judge { name, origin: file.into(), decided, is_votes: false });
        Ok(())
    }

    /// Adds a run's folder: its verdicts and scores, people's votes and tags, its exams and its
    /// records.
    ///
    /// # Errors
    ///
    /// Fails where the run's results cannot be read.
    pub fn add_run(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        let run = RunFolder::new(folder);
        let summary = read_if_there(&run.summary())?;
        let plan = read_if_there(&run.plan())?;
        let file = run.verdicts();
        if file.exists() {
            let name = summary["judge"]["name"].as_str().unwrap_or("the judge").into();
            let decided = LoadedVerdicts::of_judge(&run).map_err(unwrapped)?;
            self.add_judge(Judge { name, origin: file.clone(), decided, is_votes: false });
        }
        if run.scores().exists() {
            let scores = LoadedScores::of_run(&run).map_err(unwrapped)?;
            self.add_loaded_scores(run.scores(), scores);
        }
        let answers = self.benchmark.zip(self.outputs).map(|(b, outputs)| Answers::new(b, outputs));
        let checked = check_ballots(folder, answers.as_ref())?;
        let decided = LoadedVerdicts::of_people(&run, &checked)?;
        let ballots = checked.ballots;
        self.add_judge(Judge {
            name: "people".into(),
            origin: folder.into(),
            decided,
            is_votes: true,
        });
        let score_summary = read_if_there(&run.score_summary())?;
        self.runs.push(RunRecord { folder: folder.into(), summary, score_summary, plan, ballots });

        let exams = run.exams().read_dir().into_iter().flatten().flatten();
        for exam in BTreeSet::from_iter(exams.map(|entry| entry.path())) {
            self.exams.extend(ExamResults::read(exam)?);
        }
        Ok(())
    }

    /// Adds a judge's exam, with its conclusion and its worst cases.
    pub fn add_exam(&mut self, results: ExamResults) {
        self.exams.push(results);
    }

    /// Adds a file of rubric scores, which gets its own table and radar charts. A table of
    /// [`PublishedScores`] is set beside all the scores on its rubric.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or holds no usable score.
    pub fn add_scores(&mut self, file: impl AsRef<Path>) -> Result<()> {
        let file = file.as_ref();
        match PublishedScores::read(file)? {
            Some(table) => self.published.extend(table),
            None => self
                .add_loaded_scores(file.into(), LoadedScores::read(file, None).map_err(unwrapped)?),
        }
        Ok(())
    }

    /// Adds verdicts that are loaded already as a judge, which goes by their `source`.
    pub fn add_loaded(&mut self, decided: LoadedVerdicts) {
        let name = decided.source.clone();
        self.add_judge(Judge { name, origin: IN_MEMORY.into(), decided, is_votes: false });
    }

    /// Adds the verdicts of a run in memory, with what became of its battles and how they were
    /// drawn.
    pub fn add_judged(
        &mut self,
        decided: LoadedVerdicts,
        summary: &BattleSummary,
        schedule: Option<&Schedule>,
    ) {
        self.add_loaded(decided);
        self.runs.push(RunRecord {
            summary: json!(summary),
            plan: json!(schedule),
            ..RunRecord::in_memory()
        });
    }

    /// Adds the scores of a run in memory, with what became of its answers.
    pub fn add_scored(&mut self, scores: LoadedScores, summary: &AnswerSummary) {
        self.add_loaded_scores(scores.source.clone().into(), scores);
        self.runs.push(RunRecord { score_summary: json!(summary), ..RunRecord::in_memory() });
    }

    fn add_loaded_scores(&mut self, file: PathBuf, scores: LoadedScores) {
        self.omissions.push((name_of(&file), scores.omissions.clone()));
        if !scores.scores.is_empty() {
            self.scores.push((file, scores));
        }
    }

    /// What gives the instances' topics and tasks: the benchmark, or else a run's record of it.
    pub(super) fn tasks(&self) -> Option<&Benchmark> {
        let of_judges = self.judges.iter().map(|judge| &judge.decided.tasks);
        let of_scores = self.scores.iter().map(|(_, scores)| &scores.tasks);
        self.benchmark.or(of_judges.chain(of_scores).flatten().next())
    }

    /// The omissions of all the sources.
    pub(super) fn all_omissions(&self) -> impl Iterator<Item = &Omissions> {
        self.omissions.iter().map(|(_, omissions)| omissions)
    }

    fn add_judge(&mut self, mut judge: Judge) {
        let given = judge.name.clone();
        let mut namesakes = 1;
        while self.judges.iter().any(|other| other.name == judge.name) {
            namesakes += 1;
            judge.name = format!("{given} ({namesakes})");
        }
        self.omissions.push((judge.name.clone(), judge.decided.omissions.clone()));
        if !judge.decided.verdicts.is_empty() {
            self.judges.push(judge);
        }
    }
}

/// A bad file is a data error, whichever crate read it.
fn unwrapped(error: opening_run::Error) -> Error {
    match error {
        opening_run::Error::Data(error) => error.into(),
        other => other.into(),
    }
}

fn read_if_there(file: &Path) -> Result<Value> {
    Ok(if file.exists() { read_json(file)? } else { Value::Null })
}
