//! Win rates per topic and per task.

use std::collections::BTreeMap;

use opening_data::{Benchmark, Verdict, task_of};
use serde::Serialize;

use crate::leaderboard::rank;
use crate::names::Names;
use crate::titles::Titles;
use crate::{Bootstrap, Leaderboard};

/// One leaderboard per topic or per task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The groups in the order of their ids.
    pub groups: Vec<GroupLeaderboard>,
    /// Verdicts left out because their instance's task is unknown.
    pub unplaced: usize,
}

/// The leaderboard of one topic or task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupLeaderboard {
    /// `15` for a topic, `15.2` for a task, and the name itself for a category.
    pub id: String,
    /// Its name, where a benchmark was given.
    pub name: Option<String>,
    /// Its results.
    #[serde(flatten)]
    pub leaderboard: Leaderboard,
}

/// A leaderboard per topic. Without a benchmark, topics come from MMSSDDD ids.
pub fn by_topic(
    verdicts: &[Verdict],
    benchmark: Option<&Benchmark>,
    bootstrap: &Bootstrap,
) -> Breakdown {
    let titles = Titles::of_topics(benchmark);
    breakdown(verdicts, &titles, |id| task_of(id, benchmark).map(|task| task.topic), bootstrap)
}

/// A leaderboard per task. Without a benchmark, tasks come from MMSSDDD ids.
pub fn by_task(
    verdicts: &[Verdict],
    benchmark: Option<&Benchmark>,
    bootstrap: &Bootstrap,
) -> Breakdown {
    let titles = Titles::of_tasks(benchmark);
    breakdown(verdicts, &titles, |id| task_of(id, benchmark), bootstrap)
}

fn breakdown<K: Ord + ToString>(
    verdicts: &[Verdict],
    titles: &Titles<'_, K>,
    key: impl Fn(&str) -> Option<K>,
    bootstrap: &Bootstrap,
) -> Breakdown {
    let names = Names::of(verdicts);
    let (groups, unplaced) = split(verdicts, titles, |verdict| key(&verdict.battle.instance));
    let group = |(id, name, members): Part<'_, Verdict>| GroupLeaderboard {
        id,
        name,
        leaderboard: rank(members.into_iter(), &names, bootstrap),
    };
    Breakdown { groups: groups.into_iter().map(group).collect(), unplaced }
}

/// A group's id, name and members.
pub(crate) type Part<'a, T> = (String, Option<String>, Vec<&'a T>);

/// The groups in the order of their keys, and how many items have no key.
pub(crate) fn split<'a, T, K: Ord + ToString>(
    items: &'a [T],
    titles: &Titles<'_, K>,
    key: impl Fn(&T) -> Option<K>,
) -> (Vec<Part<'a, T>>, usize) {
    let mut members: BTreeMap<K, Vec<&T>> = BTreeMap::new();
    let mut unplaced = 0;
    for item in items {
        match key(item) {
            Some(key) => members.entry(key).or_default().push(item),
            None => unplaced += 1,
        }
    }
    let part = |(key, members): (K, _)| (titles.id(&key), titles.name(&key), members);
    (members.into_iter().map(part).collect(), unplaced)
}
