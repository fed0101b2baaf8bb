//! Pairs of answers that people have voted on.

use std::collections::BTreeMap;

use opening_data::{
    Battle, Benchmark, Content, Error, Outputs, PairSet, Result, Side, Verdict, Winner,
};
use opening_judge::Pair;
use opening_metrics::majority;

/// A named set of pairs with people's votes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RatedSet {
    /// What tables call it.
    pub name: String,
    /// The pairs on which the raters' majority takes a side.
    pub pairs: Vec<RatedPair>,
    /// How many pairs are left out because their majority is a tie, or nobody voted.
    pub undecided: usize,
    /// How many images are named and not on disk.
    pub missing_images: usize,
}

/// Two answers, and what people made of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RatedPair {
    /// What messages call it.
    pub id: String,
    /// Pairs that share a question are not independent, and are resampled together.
    pub question: String,
    /// The question's content.
    pub input: Content,
    /// Answer A, and answer B.
    pub answers: [Content; 2],
    /// Each rater's vote.
    pub votes: Vec<Winner>,
    /// The side that most raters took.
    pub majority: Side,
}

impl RatedPair {
    /// What a judge sees.
    pub fn pair(&self) -> Pair<'_> {
        Pair::new(&self.input, &self.answers[0], &self.answers[1])
    }
}

impl RatedSet {
    /// The pairs of a file. The set is named after it, or after its folder where it is `pairs.*`.
    ///
    /// # Errors
    ///
    /// Fails where the file has no pair on which people take a side, or an image's path is refused.
    pub fn of_pairs(pairs: &PairSet) -> Result<Self> {
        let path = pairs.benchmark.path();
        let stem = path.file_stem().unwrap_or_default();
        let folder = path.parent().and_then(|folder| folder.file_name());
        let name = folder.filter(|_| stem == "pairs").unwrap_or(stem).to_string_lossy();
        let mut set = Self::of_votes(&name, &pairs.benchmark, &pairs.outputs, &pairs.votes)?;
        set.undecided = pairs.battles.len() - set.pairs.len();
        Ok(set)
    }

    /// The battles that these votes are on.
    ///
    /// # Errors
    ///
    /// Fails as [`of_pairs`](Self::of_pairs) does, and where an instance or an answer is missing.
    pub fn of_votes(
        name: &str,
        benchmark: &Benchmark,
        outputs: &Outputs,
        votes: &[Verdict],
    ) -> Result<Self> {
        let mut by_battle: BTreeMap<_, Vec<Verdict>> = BTreeMap::new();
        for vote in votes.iter().filter(|vote| !vote.is_forfeit()) {
            let cast = by_battle.entry(vote.battle.key()).or_default();
            let is_turned =
                cast.first().is_some_and(|first| first.battle.a.key() != vote.battle.a.key());
            cast.push(if is_turned { vote.clone().swapped() } else { vote.clone() });
        }
        let mut set =
            Self { name: name.into(), pairs: Vec::new(), undecided: 0, missing_images: 0 };
        for cast in by_battle.values() {
            let winner = majority(cast).first().map(|decided| decided.winner);
            match winner.filter(|winner| !winner.is_tie()).and_then(Winner::side) {
                Some(side) => set.add(benchmark, outputs, cast, side)?,
                None => set.undecided += 1,
            }
        }
        if set.pairs.is_empty() {
            return Err(Error::file(
                benchmark.path(),
                "has no pair on which people's votes take a side",
            ));
        }
        Ok(set)
    }

    fn add(
        &mut self,
        benchmark: &Benchmark,
        outputs: &Outputs,
        votes: &[Verdict],
        majority: Side,
    ) -> Result<()> {
        let battle: &Battle = &votes[0].battle;
        let lacks =
            |what| Error::file(benchmark.path(), format!("{battle}: the {what} is missing"));
        let instance = benchmark.get(&battle.instance).ok_or_else(|| lacks("instance"))?;
        let answer =
            |side| outputs.answer_on_side(benchmark, battle, side)?.ok_or_else(|| lacks("answer"));
        let parts = [benchmark.input(instance)?, answer(Side::A)?, answer(Side::B)?];
        self.missing_images += parts.iter().map(|part| part.missing_images.len()).sum::<usize>();
        let [input, a, b] = parts.map(|part| part.content);
        self.pairs.push(RatedPair {
            id: battle.to_string(),
            question: battle.cluster().into(),
            input,
            answers: [a, b],
            votes: votes.iter().map(|vote| vote.winner).collect(),
            majority,
        });
        Ok(())
    }
}
