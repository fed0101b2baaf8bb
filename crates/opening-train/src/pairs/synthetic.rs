//! Pairs of a gold answer and a damaged version of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use opening_data::{Battle, Content, GOLD_MODEL, Instance, Resolved, TaskId, Verdict, Winner};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Loaded, Pairs, Source, loaded};
use crate::Result;
use crate::split::lot;

impl Pairs<'_> {
    /// Draws up to `per_task` instances of each task, and pairs each gold answer with three worse
    /// ones: its steps shuffled, its first 30% to 70% of words, and a gold answer of another task.
    /// A pair that the change leaves equal is left out.
    ///
    /// Nobody has judged these pairs. They show that a judge can learn, not that it is good.
    pub fn add_synthetic(&mut self, per_task: usize, seed: u64) -> Result<()> {
        let benchmark = self.corpus.benchmark();
        let mut tasks: BTreeMap<TaskId, Vec<&Instance>> = BTreeMap::new();
        for instance in benchmark.instances().iter().filter(|i| !i.gold.is_empty()) {
            tasks.entry(instance.task).or_default().push(instance);
        }
        let mut drawn = Vec::new();
        for mut instances in tasks.into_values() {
            instances.sort_by_cached_key(|instance| lot(seed, "synthetic", &instance.id));
            drawn.extend(instances.into_iter().take(per_task));
        }
        self.corpus.admit(drawn.iter().map(|instance| instance.id.as_str()))?;

        let gold_of = |instance| loaded(benchmark.gold(instance).map(Some));
        for &instance in &drawn {
            let mut rng = ChaCha8Rng::from_seed(*lot(seed, "damage", &instance.id).as_bytes());
            let gold = gold_of(instance);
            // `drawn` is in the order of its tasks, so the others lie before and after this one's.
            let before = drawn.partition_point(|other| other.task < instance.task);
            let own = drawn.partition_point(|other| other.task <= instance.task) - before;
            let other = |at: usize| drawn[if at < before { at } else { at + own }];
            let others = drawn.len() - own;
            let worse = [
                (Source::Shuffled, changed(&gold, |answer| shuffle(answer, &mut rng))),
                (Source::CutOff, changed(&gold, |a| cut(a, rng.random_range(0.3..0.7)))),
                (
                    Source::OffTopic,
                    match others {
                        0 => Ok(None),
                        _ => gold_of(other(rng.random_range(..others))),
                    },
                ),
            ];
            for (source, worse) in worse {
                let battle = Battle::new(&instance.id, GOLD_MODEL, source.to_string());
                self.add(instance, Verdict::new(battle, Winner::A), source, [gold.clone(), worse]);
            }
        }
        Ok(())
    }
}

fn changed(gold: &Loaded, change: impl FnOnce(&mut Content)) -> Loaded {
    let mut answer: Option<Resolved> = gold.clone()?.map(Arc::unwrap_or_clone);
    if let Some(answer) = &mut answer {
        change(&mut answer.content);
    }
    Ok(answer.map(Arc::new))
}

fn shuffle(answer: &mut Content, rng: &mut ChaCha8Rng) {
    let mut order = Vec::from_iter(0..answer.steps.len());
    while order.len() > 1 && order.is_sorted() {
        order.shuffle(rng);
    }
    *answer = order.into_iter().map(|at| answer.steps[at].clone()).collect();
}

/// Keeps a share of the words, and the images of the steps that stay whole.
fn cut(answer: &mut Content, share: f64) {
    let words = |text: &str| text.split_inclusive(char::is_whitespace).count();
    let total: usize = answer.steps.iter().map(|step| words(&step.plain_text())).sum();
    let mut left = (share * total as f64).ceil() as usize;
    let mut kept = Content::default();
    for step in &answer.steps {
        let text = step.plain_text();
        let Some(rest) = left.checked_sub(words(&text)) else {
            let part: String = text.split_inclusive(char::is_whitespace).take(left).collect();
            kept = kept.then(part, None);
            break;
        };
        left = rest;
        kept.steps.push(step.clone());
    }
    *answer = kept;
}

#[cfg(test)]
mod tests {
    use opening_data::{Benchmark, StepRecord};

    use super::*;
    use crate::{Corpus, LeftOut};

    #[test]
    fn damage_that_changes_nothing_is_left_out() {
        let instance = |task, texts: &[&str]| {
            let mut instance = Instance::new(TaskId { topic: 1, task }, 1, Vec::new());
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
