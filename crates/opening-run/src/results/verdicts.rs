//! Verdicts and votes from files and runs.

use std::collections::BTreeSet;
use std::path::Path;

use opening_data::{Benchmark, Verdict, Verdicts};

use super::{Decider, Omissions, SetAside, joined_tasks, run_of};
use crate::results_file::ResultsFile;
use crate::votes::{CheckedBallots, check_ballots};
use crate::{Result, RunFolder};

/// The verdicts of one or more files or runs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadedVerdicts {
    /// Where they are from, for a title.
    pub source: String,
    /// The verdicts.
    pub verdicts: Vec<Verdict>,
    /// What is not among them.
    pub omissions: Omissions,
    /// The instances' topics and tasks, where a run [records them](RunFolder::read_tasks).
    pub tasks: Option<Benchmark>,
}

impl LoadedVerdicts {
    /// Reads a file of verdicts, or a run. Unless `decider` says whose, a run stands for its
    /// people's votes, or for its judge's verdicts while nobody has voted.
    ///
    /// # Errors
    ///
    /// Fails where the path cannot be read, or holds no such verdicts.
    pub fn read(path: impl AsRef<Path>, decider: Option<Decider>) -> Result<Self> {
        let path = path.as_ref();
        let loaded = match path.is_dir() {
            true => Self::of_run(&RunFolder::new(path), decider)?,
            false => Self::of_file(path)?,
        };
        if !loaded.verdicts.is_empty() {
            return Ok(loaded);
        }
        let reasons = loaded.omissions.counts().into_iter();
        let reasons: String =
            reasons.map(|(what, n)| format!("; {}: {n}", what.to_lowercase())).collect();
        let cause = match decider {
            Some(Decider::People) if path.is_dir() && reasons.is_empty() => {
                "nobody has voted in this run"
            }
            _ => "holds no verdicts",
        };
        Err(opening_data::Error::file(loaded.source, format!("{cause}{reasons}")).into())
    }

    /// Reads people's votes, and the verdicts of each judge that is to be held against them. A
    /// run among the judges stands for its judge's verdicts wherever it has any.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read). A run that is given as both must have votes.
    pub fn read_people_and_judges(
        people: &Path,
        judges: &[impl AsRef<Path>],
    ) -> Result<(Self, Vec<Self>)> {
        let is_also_judge = judges.iter().any(|judge| is_same_run(people, judge.as_ref()));
        let mut people = Self::read(people, is_also_judge.then_some(Decider::People))?;
        people.omissions.set_aside.clear();
        Ok((people, judges.iter().map(Self::read_judge).collect::<Result<_>>()?))
    }

    /// Reads a judge that is to be held against people: a run stands for its judge's verdicts
    /// wherever it has any.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_judge(path: impl AsRef<Path>) -> Result<Self> {
        let has_verdicts = RunFolder::new(path.as_ref()).verdicts().exists();
        let mut judge = Self::read(path, has_verdicts.then_some(Decider::Judge))?;
        judge.omissions.set_aside.clear();
        Ok(judge)
    }

    /// Reads two sets of verdicts to compare. One run in both places means its people and then
    /// its judge.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_two(paths: [&Path; 2], decider: Option<Decider>) -> Result<[Self; 2]> {
        let [first, second] = paths;
        if !is_same_run(first, second) {
            return Ok([Self::read(first, decider)?, Self::read(second, decider)?]);
        }
        let mut both =
            [Self::read(first, Some(Decider::People))?, Self::read(second, Some(Decider::Judge))?];
        both.iter_mut().for_each(|loaded| loaded.omissions.set_aside.clear());
        Ok(both)
    }

    /// Reads several paths as one set. Where a verdict does not name its judge, its file stands in.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn pool(paths: &[impl AsRef<Path>], decider: Option<Decider>) -> Result<Self> {
        Self::join(paths.iter().map(|path| Self::read(path, decider)).collect::<Result<_>>()?)
    }

    /// [`pool`](Self::pool) for sets that are loaded already.
    ///
    /// # Errors
    ///
    /// Fails only where the runs' tasks cannot be joined.
    pub fn join(mut sets: Vec<Self>) -> Result<Self> {
        for Self { source, verdicts, .. } in &mut sets {
            for verdict in verdicts {
                verdict.judge.get_or_insert_with(|| source.clone());
            }
        }
        let sources = Vec::from_iter(sets.iter().map(|set| set.source.clone()));
        let may_differ = may_be_of_different_judges(&sets);

        let mut sets = sets.into_iter();
        let mut all = sets.next().unwrap_or_default();
        for set in sets {
            all.verdicts.extend(set.verdicts);
            all.omissions.add(set.omissions);
            all.tasks = joined_tasks(all.tasks, set.tasks)?;
        }
        all.source = sources.join(", ");
        all.omissions.join_shards();
        if may_differ {
            all.omissions.pooled_unknown = sources;
        }
        Ok(all)
    }

    /// The verdicts of a run's judge, which may be none.
    ///
    /// # Errors
    ///
    /// Fails where the run has no `verdicts.json` that can be read.
    pub fn of_judge(run: &RunFolder) -> Result<Self> {
        let mut loaded =
            Self::new(run.verdicts().display().to_string(), Verdicts::read(run.verdicts())?);
        loaded.add_counts_of(run)?;
        Ok(loaded)
    }

    /// The votes among a run's ballots, which may be none.
    ///
    /// # Errors
    ///
    /// Fails where the run's tasks cannot be read.
    pub fn of_people(run: &RunFolder, ballots: &CheckedBallots) -> Result<Self> {
        let mut loaded = Self::new(format!("{run} (people's votes)"), ballots.votes());
        loaded.omissions.unchecked_votes = ballots.unchecked_votes;
        loaded.tasks = run.read_tasks()?;
        Ok(loaded)
    }

    fn of_file(path: &Path) -> Result<Self> {
        let mut loaded = Self::new(path.display().to_string(), Verdicts::read(path)?);
        if let Some(run) = run_of(path, ResultsFile::Verdicts) {
            loaded.add_counts_of(&run)?;
        }
        Ok(loaded)
    }

    fn of_run(run: &RunFolder, decider: Option<Decider>) -> Result<Self> {
        let people = Self::of_people(run, &check_ballots(run, None)?)?;
        if decider != Some(Decider::Judge) && !run.verdicts().exists() {
            return Ok(people);
        }
        let judge = Self::of_judge(run)?;
        let nobody_voted = people.verdicts.is_empty();
        let default = if nobody_voted { Decider::Judge } else { Decider::People };
        let (mut read, other, whose) = match decider.unwrap_or(default) {
            Decider::People => (people, judge, Decider::Judge),
            Decider::Judge => (judge, people, Decider::People),
        };
        if nobody_voted {
            read.omissions.stale_votes += other.omissions.stale_votes;
        }
        if !other.verdicts.is_empty() {
            let verdicts = other.verdicts.len();
            read.omissions.set_aside.push(SetAside {
                run: run.path().into(),
                decider: whose,
                verdicts,
            });
        }
        Ok(read)
    }

    fn new(source: String, file: Verdicts) -> Self {
        let Verdicts { verdicts, undecided, not_anonymous, stale, .. } = file;
        let omissions =
            Omissions { undecided, not_anonymous, stale_votes: stale, ..Default::default() };
        Self { source, verdicts, omissions, tasks: None }
    }

    fn add_counts_of(&mut self, run: &RunFolder) -> Result<()> {
        self.omissions.count_run(run, ResultsFile::Verdicts, self.verdicts.len());
        self.tasks = run.read_tasks()?;
        if let Some(judge) = super::recorded_judge(run, ResultsFile::Verdicts) {
            for verdict in &mut self.verdicts {
                judge.complete(verdict.judge.as_deref(), &mut verdict.origin);
            }
        }
        Ok(())
    }
}

fn is_same_run(one: &Path, other: &Path) -> bool {
    one.is_dir() && one.canonicalize().ok() == other.canonicalize().ok()
}

/// Whether sets of unknown origin name different judges. A set that names several is taken as
/// people's votes, and a known origin gets its warning from the figures themselves.
fn may_be_of_different_judges(sets: &[LoadedVerdicts]) -> bool {
    let sole_name = |set: &LoadedVerdicts| {
        let unknown = set.verdicts.iter().filter(|verdict| verdict.origin.is_unknown());
        let names = BTreeSet::from_iter(unknown.filter_map(|verdict| verdict.judge.as_deref()));
        (!names.is_empty())
            .then(|| names.first().filter(|_| names.len() == 1).map(|&n| n.to_owned()))
    };
    sets.len() > 1 && BTreeSet::from_iter(sets.iter().filter_map(sole_name)).len() > 1
}
