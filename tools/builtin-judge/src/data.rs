//! The public sets, and their division into the half that is worked with and the half held out.

use std::path::Path;

use anyhow::Result;
use opening::data::{PairSet, Verdicts};
use opening::exam::RatedSet;
use opening::{Benchmark, Content, Outputs, Question};
use sha2::{Digest, Sha256};

/// The sets of `exam/` with people's votes.
pub const RATED_SETS: [&str; 5] = ["pandalm", "llmbar", "autoj", "mmrb2", "metaphors"];

/// Which questions to take.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Half {
    /// Those that the fit, and every choice of signals and encoders, may see.
    Development,
    /// The others.
    HeldOut,
}

impl Half {
    fn holds(self, question_id: &str) -> bool {
        let is_even = Sha256::digest(question_id)[0].is_multiple_of(2);
        is_even == (self == Self::Development)
    }
}

/// A request and a good answer to it.
#[derive(Clone)]
pub struct Example {
    pub id: String,
    pub input: Content,
    pub gold: Content,
}

pub fn books(shared: &Path, half: Half) -> Result<Vec<Example>> {
    let benchmark = Benchmark::read(shared.join("exam/stories/gold.jsonl"))?;
    let mut books = Vec::new();
    for instance in benchmark.instances().iter().filter(|instance| half.holds(&instance.id)) {
        let input = benchmark.input(instance)?.content;
        let gold = benchmark.gold(instance)?.content;
        books.push(Example { id: instance.id.clone(), input, gold });
    }
    Ok(books)
}

pub fn rated_set(shared: &Path, name: &str, half: Half) -> Result<RatedSet> {
    let mut set =
        RatedSet::of_pairs(&PairSet::read(shared.join(format!("exam/{name}/pairs.jsonl")))?)?;
    set.pairs.retain(|pair| half.holds(&pair.question));
    Ok(set)
}

/// It has too few prompts to halve, so all of it is held out.
pub fn rated_images(shared: &Path) -> Result<RatedSet> {
    let folder = shared.join("rated-images");
    let benchmark = Benchmark::read(folder.join("benchmark.jsonl"))?;
    let votes = Verdicts::read(folder.join("people.json"))?.verdicts;
    Ok(RatedSet::of_votes(
        "rated-images",
        &benchmark,
        &Outputs::open(folder.join("outputs"))?,
        &votes,
    )?)
}

pub fn as_benchmark(examples: &[Example]) -> Result<Benchmark> {
    let question = |example: &Example| {
        Question::new(&example.input).with_id(&example.id).with_gold(&example.gold)
    };
    Ok(Benchmark::from_questions(examples.iter().map(question))?)
}

pub fn text_of(content: &Content) -> String {
    Vec::from_iter(content.steps.iter().map(|step| step.plain_text())).join("\n")
}

/// The title in a book's request.
pub fn title_of(book: &Example) -> String {
    let request = text_of(&book.input);
    let quoted = request.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
    quoted.map_or(&*request, |(title, _)| title).into()
}
