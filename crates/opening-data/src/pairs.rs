//! Ready-made pairs: records that hold their own input and two answers.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::sync::Arc;

use crate::benchmark::Builder;
use crate::fields::Fields;
use crate::layouts::{self, AnswerRecord, PairRecord, Read, Unread};
use crate::outputs::{Held, Source};
use crate::paths::Folder;
use crate::{Battle, Benchmark, Error, Origin, Outputs, Result, Verdict};
use crate::{instance_key, model_key, read_text, records};

/// A file of ready-made pairs, as a benchmark with one battle on each instance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PairSet {
    /// One instance for each pair, under the pair's id.
    pub benchmark: Benchmark,
    /// The answers. Where a record names no models, they are called `a` and `b`.
    pub outputs: Outputs,
    /// The pairs in file order.
    pub battles: Vec<Battle>,
    /// The people's votes. The files name no raters, so each is called after its place, as
    /// `vote 1`.
    pub votes: Vec<Verdict>,
}

impl PairSet {
    /// Reads records of `{id, question_id, task, input, a, b, votes}`, or a file of MMRB2.
    ///
    /// # Errors
    ///
    /// Fails on a bad record, a repeated id, or a file with no pair.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (mut builder, mut pairs) = (Builder::default(), Vec::new());
        let mut add = |record: Fields<'_>| {
            let Read { value: mut pair, layout, unread } = layouts::pair(record)?;
            builder.push_read(Read {
                value: std::mem::take(&mut pair.instance),
                layout,
                unread,
            })?;
            pairs.push((pair, layout));
            Ok(())
        };
        for record in records::split(path, &read_text(path)?).of_answers() {
            record?.parse(|record| {
                // MMRB2 wraps all its pairs in one object.
                let Some(wrapped) = record.get("pairs").and_then(|pairs| pairs.as_array()) else {
                    return add(record);
                };
                wrapped.iter().zip(1..).try_for_each(|(pair, number)| {
                    Fields::of(pair, "it")
                        .and_then(&mut add)
                        .map_err(|cause: String| format!("pair {number}: {cause}"))
                })
            })?;
        }
        if pairs.is_empty() {
            return Err(Error::file(path, "holds no pairs"));
        }
        Ok(Self::assemble(builder.finish(path.into()), pairs))
    }

    fn assemble(benchmark: Benchmark, pairs: Vec<(PairRecord, &'static str)>) -> Self {
        let (mut battles, mut all_votes) = (Vec::new(), Vec::new());
        let mut models: BTreeMap<String, ModelAnswers> = BTreeMap::new();
        for (instance, (pair, layout)) in benchmark.instances().iter().zip(pairs) {
            let PairRecord { question, answers, votes, .. } = pair;
            let [a, b] = answers.each_ref().map(|(model, _)| model.as_str());
            let battle = Battle { question, ..Battle::new(&instance.id, a, b) };
            for (winner, place) in votes.into_iter().zip(1..) {
                all_votes.extend(winner.map(|winner| Verdict {
                    judge: Some(format!("vote {place}")),
                    origin: Origin::Rater,
                    ..Verdict::new(battle.clone(), winner)
                }));
            }
            battles.push(battle);
            for (model, steps) in answers {
                let value = AnswerRecord { steps: Some(steps), ..AnswerRecord::default() };
                let saved = Read { value, layout, unread: Unread::default() };
                let of_model = models
                    .entry(model_key(&model))
                    .or_insert_with(|| ModelAnswers { name: model, ..ModelAnswers::default() });
                of_model.add(&instance.id, saved);
            }
        }
        let (path, folder) = (benchmark.path(), Folder::around(benchmark.path()));
        let sources = models.into_values().map(|ModelAnswers { name, firsts, seconds }| {
            let mut source = Source::new(&name, path.into(), folder.clone(), firsts);
            source.second_answers = Arc::new(seconds);
            source
        });
        Self { outputs: Outputs::of_pairs(path, sources), benchmark, battles, votes: all_votes }
    }

    /// Whether image paths and links may lead out of the file's folder.
    #[must_use]
    pub fn allowing_outside(self, allowed: bool) -> Self {
        Self {
            benchmark: self.benchmark.allowing_outside(allowed),
            outputs: self.outputs.allowing_outside(allowed),
            ..self
        }
    }
}

/// One model's answers by instance. It has a second one where it is on both sides of a pair.
#[derive(Default)]
struct ModelAnswers {
    name: String,
    firsts: BTreeMap<String, Vec<Held>>,
    seconds: BTreeMap<String, Read<AnswerRecord>>,
}

impl ModelAnswers {
    fn add(&mut self, instance: &str, answer: Read<AnswerRecord>) {
        match self.firsts.entry(instance_key(instance).to_owned()) {
            Entry::Vacant(first) => _ = first.insert(vec![Held::Record(answer)]),
            Entry::Occupied(first) => _ = self.seconds.insert(first.key().clone(), answer),
        }
    }
}
