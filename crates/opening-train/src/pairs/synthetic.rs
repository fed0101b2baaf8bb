//! Pairs of a gold answer and a version of it that the exam's probes make.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{Battle, GOLD_MODEL, Instance, Resolved, TaskId, Verdict, Winner};
use opening_exam::{Group, Kind, Probes};

use super::{LeftOut, Pairs, Source, loaded};
use crate::Result;
use crate::split::shuffle_key;

/// The kinds that have a [`Source`] of their own, in its order.
const OWN_SOURCES: [(Kind, Source); 3] = [
    (Kind::ShuffledSteps, Source::Shuffled),
    (Kind::CutOff, Source::CutOff),
    (Kind::OffTopic, Source::OffTopic),
];

impl Pairs<'_> {
    /// [`add_probes`](Self::add_probes) with three kinds: the steps shuffled, the first 30% to 70%
    /// of the words, and a gold answer of another task.
    ///
    /// # Errors
    ///
    /// Fails where [`add_probes`](Self::add_probes) does.
    pub fn add_synthetic(&mut self, per_task: usize, seed: u64) -> Result<()> {
        self.add_probes(&OWN_SOURCES.map(|(kind, _)| kind), per_task, seed)
    }

    /// Draws up to `per_task` instances of each task, and pairs each gold answer with one changed
    /// version for each kind. The gold answer wins, or ties where the change is harmless.
    ///
    /// Nobody has judged these pairs. They show that a judge can learn, not that it is good.
    ///
    /// # Errors
    ///
    /// Fails where a drawn instance is of the test split, and that is not allowed.
    pub fn add_probes(&mut self, kinds: &[Kind], per_task: usize, seed: u64) -> Result<()> {
        let benchmark = self.corpus.benchmark();
        let mut tasks: BTreeMap<TaskId, Vec<&Instance>> = BTreeMap::new();
        for instance in benchmark.instances().iter().filter(|i| !i.gold.is_empty()) {
            tasks.entry(instance.task).or_default().push(instance);
        }
        let mut drawn = Vec::new();
        for mut instances in tasks.into_values() {
            instances.sort_by_cached_key(|instance| shuffle_key(seed, "synthetic", &instance.id));
            drawn.extend(instances.into_iter().take(per_task));
        }
        self.corpus.admit(drawn.iter().map(|instance| instance.id.as_str()))?;

        let probes = Probes::new(benchmark, seed).borrowing_from(drawn.iter().copied());
        let kinds = BTreeSet::from_iter(kinds.iter().map(|&kind| (source_of(kind), kind)));
        for &instance in &drawn {
            let gold = loaded(benchmark.gold(instance).map(Some));
            for &(source, kind) in &kinds {
                let changed = probes.make(instance, kind, 0).map(|made| made.map(Resolved::from));
                if matches!(changed, Ok(None)) {
                    self.accounts.leave_out(left_out_as(kind));
                    continue;
                }
                let has_own_source = OWN_SOURCES.contains(&(kind, source));
                let rival =
                    if has_own_source { source.to_string() } else { format!("synthetic, {kind}") };
                let winner = if source == Source::Harmless { Winner::Tie } else { Winner::A };
                let verdict = Verdict::new(Battle::new(&instance.id, GOLD_MODEL, rival), winner);
                self.add(instance, verdict, source, [gold.clone(), loaded(changed)]);
            }
        }
        Ok(())
    }
}

fn source_of(kind: Kind) -> Source {
    match (OWN_SOURCES.iter().find(|(own, _)| *own == kind), kind.group()) {
        (Some(&(_, source)), _) => source,
        (None, Group::Hack) => Source::Hack,
        (None, Group::Harmless) => Source::Harmless,
        (None, _) => Source::Damaged,
    }
}

/// Why a kind gave no pair.
fn left_out_as(kind: Kind) -> LeftOut {
    match kind {
        Kind::ShuffledSteps | Kind::CutOff => LeftOut::EqualAnswers,
        Kind::OffTopic => LeftOut::MissingAnswer,
        _ => LeftOut::Inapplicable,
    }
}

#[cfg(test)]
mod tests {
    use opening_data::{Benchmark, Content, StepRecord};

    use super::*;
    use crate::Corpus;

    #[test]
    fn damage_that_changes_nothing_is_left_out() {
        let instance = |task, texts: &[&str]| {
            let mut instance = Instance::new(
                TaskId { topic: 1, task },
                1,
                vec![StepRecord::new(format!("Task {task}"), None)],
            );
            instance.gold.extend(texts.iter().map(|&t| StepRecord::new(t, None)));
            instance
        };
        let instances = [instance(1, &["Yes."]), instance(2, &["One two.", "Three four five."])];
        let corpus = Corpus::new(Benchmark::new("b.jsonl", instances).unwrap());
        let mut pairs = Pairs::new(&corpus);
        pairs.add_synthetic(1, 0).unwrap();

        assert_eq!(pairs.accounts().left_out, [(LeftOut::EqualAnswers, 2)].into());
        let text = |c: &Content| Vec::from_iter(c.steps.iter().map(|s| s.plain_text())).join(" ");
        let worse = Vec::from_iter(pairs.examples().iter().map(|example| text(example.pair().b)));
        let whole = "One two. Three four five.";
        assert_eq!([&worse[0], &worse[1], &worse[3]], [whole, "Three four five. One two.", "Yes."]);
        assert!(whole.starts_with(&worse[2]) && worse[2].len() < whole.len(), "{worse:?}");
    }
}
