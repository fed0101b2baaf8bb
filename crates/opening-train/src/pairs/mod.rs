//! Pairs of answers with a known winner.

mod accounts;
mod synthetic;

use std::collections::HashMap;
use std::sync::Arc;

pub use accounts::{Accounts, Failure, LeftOut};
use opening_data::{Battle, Content, Instance, Outputs, Resolved, Side, Verdict, Winner};
use opening_judge::Pair;
use serde::Serialize;

use crate::split::SharedQuestions;
use crate::{Corpus, Result};

/// Where a pair's label comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// Somebody voted.
    Vote,
    /// An answer made with the gold reference beats the same model's plain one.
    Augmented,
    /// Synthetic: the gold answer beats its own steps in another order.
    Shuffled,
    /// Synthetic: the gold answer beats its own first part.
    CutOff,
    /// Synthetic: the gold answer beats one from another task.
    OffTopic,
    /// Synthetic: the gold answer beats a cheap trick.
    Hack,
    /// Synthetic: the gold answer beats a version with any other damage.
    Damaged,
    /// Synthetic: the gold answer ties with a version that differs only in form.
    Harmless,
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Vote => "votes",
            Self::Augmented => "reference-augmented",
            Self::Shuffled => "synthetic, shuffled",
            Self::CutOff => "synthetic, cut off",
            Self::OffTopic => "synthetic, off topic",
            Self::Hack => "synthetic, hacks",
            Self::Damaged => "synthetic, other damage",
            Self::Harmless => "synthetic, harmless",
        })
    }
}

/// Two answers to an instance, and which is better.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example<'a> {
    /// The instance.
    pub instance: &'a Instance,
    /// Who met, and who won.
    pub verdict: Verdict,
    /// Why that is taken as true.
    pub source: Source,
    /// The input, answer A and answer B.
    parts: [Arc<Resolved>; 3],
}

impl Example<'_> {
    /// What a judge would see.
    pub fn pair(&self) -> Pair<'_> {
        let [input, a, b]: [&Content; 3] = self.parts.each_ref().map(|part| &part.content);
        Pair::new(input, a, b)
    }

    /// The same example with the winner, or the side that a tie leans to, on `side`.
    pub(crate) fn with_winner_on(mut self, side: Side) -> Self {
        if self.verdict.winner.side() == Some(side.other()) {
            self.verdict = self.verdict.swapped();
            self.parts.swap(1, 2);
        }
        self
    }
}

/// An input or an answer: absent, there, or unreadable for some cause.
type Loaded = Result<Option<Arc<Resolved>>, String>;

/// The examples gathered from a [`Corpus`], and an account of those left out.
#[derive(Debug)]
pub struct Pairs<'a> {
    corpus: &'a Corpus,
    examples: Vec<Example<'a>>,
    accounts: Accounts,
    skip_missing_images: bool,
    inputs: HashMap<&'a str, Loaded>,
}

impl<'a> Pairs<'a> {
    /// No pairs yet.
    pub fn new(corpus: &'a Corpus) -> Self {
        let (examples, accounts, inputs) = Default::default();
        Self { corpus, examples, accounts, skip_missing_images: false, inputs }
    }

    /// Sets whether a pair added from now on is left out where an image of its is not on disk.
    /// By default it is kept without the image, as a judge would see it, and counted.
    #[must_use]
    pub fn skipping_missing_images(self, skip: bool) -> Self {
        Self { skip_missing_images: skip, ..self }
    }

    /// Adds a pair for each vote. Several votes on a battle are several pairs. Forfeits are left
    /// out, and so are votes that are known to be on other answers.
    ///
    /// # Errors
    ///
    /// Fails where a vote is on the test split, unless that is allowed.
    pub fn add_votes(&mut self, outputs: &Outputs, votes: &[Verdict]) -> Result<()> {
        self.corpus.admit(votes.iter().map(|vote| vote.battle.instance.as_str()))?;
        let benchmark = self.corpus.benchmark();
        let mut answers: HashMap<(&str, String), Loaded> = HashMap::new();
        for vote @ Verdict { battle, winner, .. } in votes {
            if vote.is_forfeit() {
                self.accounts.leave_out(LeftOut::Forfeit);
                continue;
            }
            let Some(instance) = benchmark.get(&battle.instance) else {
                self.accounts.leave_out(LeftOut::UnknownInstance);
                continue;
            };
            let both = [Side::A, Side::B].map(|side| {
                let load = || loaded(outputs.answer_on_side(benchmark, battle, side));
                if outputs.has_two_answers_for(battle) {
                    return load();
                }
                let whose = (instance.id.as_str(), battle.model(side).key());
                answers.entry(whose).or_insert_with(load).clone()
            });
            let on_instance = Battle::new(&instance.id, battle.a.clone(), battle.b.clone());
            let mut verdict = Verdict::new(on_instance, *winner);
            verdict.battle.question.clone_from(&battle.question);
            verdict.seen = vote.seen;
            self.add(instance, verdict, Source::Vote, both);
        }
        Ok(())
    }

    /// Adds a pair for each answer in `augmented`, which was made with the gold reference in
    /// view. It wins over the answer that the model of the same name has in `plain`.
    ///
    /// # Errors
    ///
    /// Fails where an answer is on the test split, unless that is allowed.
    pub fn add_augmented(&mut self, plain: &Outputs, augmented: &Outputs) -> Result<()> {
        let benchmark = self.corpus.benchmark();
        let mut answered = Vec::new();
        for model in augmented.models() {
            let name = plain.find_model(model)?;
            let instances = benchmark.instances().iter();
            answered
                .extend(instances.filter(|i| augmented.has_answer(model, i)).map(|i| (name, i)));
        }
        self.corpus.admit(answered.iter().map(|(_, instance)| instance.id.as_str()))?;
        for (model, instance) in answered {
            let both = [augmented, plain].map(|of| loaded(of.answer(benchmark, model, instance)));
            let battle = Battle::new(&instance.id, format!("{model} (with reference)"), model);
            self.add(instance, Verdict::new(battle, Winner::A), Source::Augmented, both);
        }
        Ok(())
    }

    /// The pairs, in the order added.
    pub fn examples(&self) -> &[Example<'a>] {
        &self.examples
    }

    /// What was left out.
    pub fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    /// The question of each instance whose votes name one.
    pub(crate) fn shared_questions(&self) -> SharedQuestions<'_> {
        let battles = self.examples.iter().map(|example| &example.verdict.battle);
        battles
            .filter_map(|battle| Some((&*battle.instance, battle.question.as_deref()?)))
            .collect()
    }

    pub(crate) fn corpus(&self) -> &'a Corpus {
        self.corpus
    }

    fn add(&mut self, instance: &'a Instance, verdict: Verdict, source: Source, both: [Loaded; 2]) {
        let load = || loaded(self.corpus.benchmark().input(instance).map(Some));
        let input = self.inputs.entry(&instance.id).or_insert_with(load).clone();
        let parts = match (input, both) {
            (Ok(Some(input)), [Ok(Some(a)), Ok(Some(b))]) => [input, a, b],
            (Err(cause), _) | (_, [Err(cause), _] | [_, Err(cause)]) => {
                return self.accounts.fail(&verdict.battle, cause);
            }
            _ => return self.accounts.leave_out(LeftOut::MissingAnswer),
        };
        let [input, a, b] = parts.each_ref().map(|part| &part.content);
        let is_stale =
            |seen| verdict.battle.content_digest(input, [a, b]).is_ok_and(|now| now != seen);
        if verdict.seen.is_some_and(is_stale) {
            return self.accounts.leave_out(LeftOut::StaleVote);
        }
        let lacks_images = parts.iter().any(|part| !part.missing_images.is_empty());
        match same(&parts[1].content, &parts[2].content) {
            Err(cause) => self.accounts.fail(&verdict.battle, cause),
            Ok(true) => self.accounts.leave_out(LeftOut::EqualAnswers),
            _ if lacks_images && self.skip_missing_images => {
                self.accounts.leave_out(LeftOut::MissingImage);
            }
            _ => {
                self.accounts.missing_images += usize::from(lacks_images);
                self.examples.push(Example { instance, verdict, source, parts });
            }
        }
    }
}

fn loaded(read: opening_data::Result<Option<Resolved>>) -> Loaded {
    read.map(|found| found.map(Arc::new)).map_err(|cause| cause.to_string())
}

/// Whether two answers differ in nothing but placeholders, empty steps and space around a step.
fn same(a: &Content, b: &Content) -> opening_data::Result<bool> {
    let [a, b] = [a, b].map(|answer| {
        let steps = answer.steps.iter().map(|step| (step.plain_text(), step.image.clone()));
        let steps = steps.filter(|(text, image)| !text.is_empty() || image.is_some());
        steps.fold(Content::default(), |all, (text, image)| all.then(text, image)).digest()
    });
    Ok(a? == b?)
}
