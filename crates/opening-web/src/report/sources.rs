//! Reads what a report is made from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use opening_data::internal::read_json;
use opening_data::{Scores, Verdicts};
use opening_run::RunFolder;
use opening_run::votes::{Ballot, read_ballots, read_votes};
use serde_json::Value;

use super::Report;
use crate::{Error, Result};

/// One set of verdicts, which gets its own leaderboard.
#[derive(Debug)]
pub(super) struct Judge {
    pub(super) name: String,
    pub(super) origin: PathBuf,
    pub(super) decided: Verdicts,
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

impl RunRecord {
    pub(super) fn seed(&self) -> Option<u64> {
        self.plan["seed"].as_u64()
    }

    /// The battles and answers that should have a result and do not.
    pub(super) fn unfinished(&self) -> u64 {
        let counts = [&self.summary["counts"], &self.score_summary["counts"]];
        let parts = counts.into_iter().flat_map(|of| [&of["failed"], &of["not_reached"]]);
        parts.filter_map(Value::as_u64).sum()
    }
}

impl Report<'_> {
    /// Adds a verdict file as a judge. Without a `name` it goes by the judge that all its
    /// verdicts name, or else by the file's name.
    pub fn add_verdicts(&mut self, file: impl AsRef<Path>, name: Option<&str>) -> Result<()> {
        let file = file.as_ref();
        let decided = Verdicts::read(file)?;
        if decided.verdicts.is_empty() {
            return Err(Error::file(file, "holds no verdicts"));
        }
        let named = BTreeSet::from_iter(decided.verdicts.iter().map(|v| v.judge.as_deref()));
        let only = named.first().copied().flatten().filter(|_| named.len() == 1);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.or(only).unwrap_or(&stem).to_owned();
        self.add_judge(Judge { name, origin: file.into(), decided, is_votes: false });
        Ok(())
    }

    /// Adds a run's folder: its verdicts and scores, people's votes and tags, and its records.
    pub fn add_run(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        let run = RunFolder::new(folder);
        let (summary, plan) = (read_if_there(&run.summary())?, read_if_there(&run.plan())?);
        let file = run.verdicts();
        if file.exists() {
            let name = summary["judge"]["name"].as_str().unwrap_or("the judge").into();
            let decided = Verdicts::read(&file)?;
            self.add_judge(Judge { name, origin: file.clone(), decided, is_votes: false });
        }
        let scores = run.scores();
        if scores.exists() {
            let read = Scores::read(&scores, None)?;
            self.scores.extend((!read.scores.is_empty()).then(|| (scores.clone(), read)));
        }
        let (ballots, decided) = (read_ballots(folder)?, read_votes(folder)?);
        self.add_judge(Judge {
            name: "people".into(),
            origin: folder.into(),
            decided,
            is_votes: true,
        });
        let score_summary = read_if_there(&run.score_summary())?;
        self.runs.push(RunRecord { folder: folder.into(), summary, score_summary, plan, ballots });
        Ok(())
    }

    /// Adds a file of rubric scores, which gets its own table and radar charts.
    pub fn add_scores(&mut self, file: impl AsRef<Path>) -> Result<()> {
        let file = file.as_ref();
        let scores = Scores::read(file, None)?;
        if scores.scores.is_empty() {
            let first = scores.unusable.into_iter().next();
            return Err(first.map_or_else(|| Error::file(file, "holds no scores"), Error::from));
        }
        self.scores.push((file.into(), scores));
        Ok(())
    }

    fn add_judge(&mut self, mut judge: Judge) {
        let given = judge.name.clone();
        let mut namesakes = 1;
        while self.judges.iter().any(|other| other.name == judge.name) {
            namesakes += 1;
            judge.name = format!("{given} ({namesakes})");
        }
        if !judge.decided.verdicts.is_empty() {
            self.judges.push(judge);
        }
    }
}

fn read_if_there(file: &Path) -> Result<Value> {
    Ok(if file.exists() { read_json(file)? } else { Value::Null })
}
