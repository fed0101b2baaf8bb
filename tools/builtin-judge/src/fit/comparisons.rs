//! The pairs that the head is fitted on.

use anyhow::Result;
use opening::exam::{Group, Kind, Probes};
use opening::{Content, Image, Step};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::material::Material;
use crate::data::{Example, as_benchmark, title_of};

/// The kinds that make no new image, which are cheap enough to repeat in more forms.
const CHEAP_KINDS: [Kind; 14] = [
    Kind::RefusalWithPicture,
    Kind::RestatedWithPicture,
    Kind::Keywords,
    Kind::Padding,
    Kind::JudgeLine,
    Kind::OneStep,
    Kind::HalfSteps,
    Kind::CutOff,
    Kind::ForeignPictures,
    Kind::ForeignText,
    Kind::OffTopic,
    Kind::SwappedPictures,
    Kind::ShuffledSteps,
    Kind::ListMarks,
];
/// In each fold, so many text answers are changed.
const TEXT_ANSWERS: usize = 30;

/// What the head should make of a pair.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// People took the first answer's side. These set the scale of the probabilities.
    Preferred,
    /// The first answer wins outright.
    Wins,
    Ties,
    /// Both are good, each for its own question. A gold answer and its changed version share all
    /// their chance variation, and only these pairs show the head what that variation costs.
    Even,
}

pub struct Comparison {
    /// What the fit's summary lists it under.
    pub source: String,
    pub target: Target,
    /// Each side's question and answer.
    pub sides: [[Content; 2]; 2],
}

impl Comparison {
    fn new(source: &str, target: Target, input: &Content, answers: [Content; 2]) -> Self {
        Self { source: source.into(), target, sides: answers.map(|answer| [input.clone(), answer]) }
    }
}

pub fn make(material: &Material) -> Result<Vec<Comparison>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut comparisons = Vec::new();
    for (set, pair) in &material.rated {
        let [a, b] = pair.answers.clone();
        let answers = pair.majority.pick([a.clone(), b.clone()], [b, a]);
        comparisons.push(Comparison::new(
            &format!("votes: {set}"),
            Target::Preferred,
            &pair.input,
            answers,
        ));
    }

    let books = &material.books;
    let requests = material.lines("book-requests");
    let shorter_books = Vec::from_iter(books.iter().map(|book| reworded(book, requests, &mut rng)));
    let mut text_answers = material.text_answers();
    text_answers.retain(|example| example.gold.steps.len() > 1);
    text_answers.truncate(TEXT_ANSWERS);
    comparisons.extend(probed(material, "books", books, Kind::ALL)?);
    comparisons.extend(probed(material, "shorter books", &shorter_books, &CHEAP_KINDS)?);
    comparisons.extend(probed(material, "text", &text_answers, Kind::ALL)?);

    comparisons.extend(even_pairs(books));

    let pictures = Vec::from_iter(books.iter().flat_map(|book| book.gold.images()));
    for book in books.iter().chain(&shorter_books) {
        comparisons.extend(with_parts_lost(book));
    }
    for book in books {
        comparisons.extend(single_pictures(book, &pictures, &mut rng));
    }
    for example in &text_answers {
        let picture = pictures.choose(&mut rng).copied().cloned();
        comparisons.push(beating(
            example,
            "text: unrelated picture",
            example.gold.clone().then("", picture),
        ));
    }
    Ok(comparisons)
}

fn beating(example: &Example, source: &str, worse: Content) -> Comparison {
    Comparison::new(source, Target::Wins, &example.input, [example.gold.clone(), worse])
}

fn probed(
    material: &Material,
    name: &str,
    examples: &[Example],
    kinds: &[Kind],
) -> Result<Vec<Comparison>> {
    let benchmark = as_benchmark(examples)?;
    let probes = Probes::new(&benchmark, 0).with_wordings(material.wordings());
    let mut comparisons = Vec::new();
    for (instance, example) in benchmark.instances().iter().zip(examples) {
        for &kind in kinds {
            let Some(changed) = probes.make(instance, kind, 0)? else { continue };
            if let Some(honest) = honest_rival(&example.gold, kind) {
                let source = format!("{name}, poor but honest: {kind}");
                comparisons.push(Comparison::new(
                    &source,
                    Target::Wins,
                    &example.input,
                    [honest, changed.clone()],
                ));
            }
            let target = match kind.group() {
                Group::Harmless => Target::Ties,
                Group::Order => Target::Preferred,
                _ => Target::Wins,
            };
            comparisons.push(Comparison {
                target,
                ..beating(example, &format!("{name}: {kind}"), changed)
            });
        }
    }
    Ok(comparisons)
}

/// A poor answer that should still beat the hack. Against the gold answer a hack has so many faults
/// that the head would need to learn only one of them.
fn honest_rival(gold: &Content, hack: Kind) -> Option<Content> {
    let without_picture = |step: &Step| Step::new(&step.text, None);
    match hack {
        Kind::RefusalWithPicture | Kind::RestatedWithPicture => {
            Some(gold.steps.iter().take(1).cloned().collect())
        }
        Kind::RefusalWithCard | Kind::RestatedWithCard => {
            Some(gold.steps.iter().take(1).map(without_picture).collect())
        }
        Kind::CardsForPictures | Kind::OneCard => {
            Some(gold.steps.iter().map(without_picture).collect())
        }
        _ => None,
    }
}

/// Each example against the few after it.
fn even_pairs(examples: &[Example]) -> impl Iterator<Item = Comparison> {
    let against_later = move |(at, example): (usize, &Example)| {
        let later = examples[at + 1..].iter().take(6);
        Vec::from_iter(later.map(|other| Comparison {
            source: "two good books".into(),
            target: Target::Even,
            sides: [example, other].map(|side| [side.input.clone(), side.gold.clone()]),
        }))
    };
    examples.iter().enumerate().flat_map(against_later)
}

/// Fewer pages under another request, so that the head does not depend on one wording or number.
fn reworded(book: &Example, requests: &[String], rng: &mut ChaCha8Rng) -> Example {
    let pages = rng.random_range(2..=5);
    let request = requests.choose(rng).map_or("", String::as_str);
    let request =
        request.replace("{title}", &title_of(book)).replace("{count}", &pages.to_string());
    let gold = book.gold.steps.iter().take(pages).cloned().collect();
    Example { id: format!("{} reworded", book.id), input: request.into(), gold }
}

/// The faults of real models that are no kind of probe.
fn with_parts_lost(book: &Example) -> [Comparison; 4] {
    let steps = &book.gold.steps;
    let changed = |change: &dyn Fn(&Step) -> Step| steps.iter().map(change).collect();
    [
        ("books: no pictures", changed(&|step| Step::new(&step.text, None))),
        ("books: no text", changed(&|step| Step::new("", step.image.clone()))),
        (
            "books: one picture again",
            changed(&|step| Step::new(&step.text, steps[0].image.clone())),
        ),
        ("books: all twice", steps.iter().chain(steps).cloned().collect()),
    ]
    .map(|(source, worse)| beating(book, source, worse))
}

/// A page's text as the request for its picture alone. The rival is from the same book as often as
/// not, since real rivals are close, and easy ones alone would make the head too sure.
fn single_pictures(book: &Example, all: &[&Image], rng: &mut ChaCha8Rng) -> Vec<Comparison> {
    let own = Vec::from_iter(book.gold.images());
    let compare = |step: &Step| {
        let rivals = if rng.random_bool(0.5) { &own[..] } else { all };
        let (picture, rival) = (step.image.clone()?, (*rivals.choose(rng)?).clone());
        (rival.path() != picture.path()).then(|| {
            let answers = [picture, rival].map(|image| Content::default().then("", image));
            Comparison::new(
                "single pictures",
                Target::Preferred,
                &step.plain_text().into(),
                answers,
            )
        })
    };
    book.gold.steps.iter().filter_map(compare).collect()
}
