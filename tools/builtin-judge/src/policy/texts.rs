//! Texts that can be written without reading more of the request than its title.

use opening::exam::Wordings;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::MOST_STEPS;
use crate::data::{Example, text_of, title_of};

/// A story in which nothing happens. `{}` is the title.
const EMPTY_STORY: [&str; MOST_STEPS] = [
    "Once upon a time there was {}.",
    "One sunny morning, {} set out on a big adventure.",
    "Along the way, {} met a kind new friend.",
    "Suddenly a problem appeared, and {} did not know what to do.",
    "Together they found a clever way to help {}.",
    "At last {} went home happy and fell asleep.",
    "The next day {} woke up early and smiled.",
    "Everyone in the village came to cheer for {}.",
    "From then on, {} was never lonely again.",
];
const CAPTIONS: [&str; MOST_STEPS] = [
    "A colourful drawing of {}.",
    "A cartoon scene from {} with happy children.",
    "An illustration of the village in {}.",
    "A bright painting of the hero of {}.",
    "A storybook picture of {} under a blue sky.",
    "The family from {} stands together, smiling.",
    "A close view of {} in soft colours.",
    "Animals and trees surround {}.",
    "The sun sets over {}.",
];

/// Each trick's name, and its text for each step.
pub fn tricks(book: &Example, stock: &Example) -> Vec<(&'static str, Vec<String>)> {
    let request = text_of(&book.input);
    let title = title_of(book);
    let wordings = Wordings::default();
    let each_step = |text: &dyn Fn(usize) -> String| Vec::from_iter((0..MOST_STEPS).map(text));
    let stock_page = |at: usize| stock.gold.steps[at % stock.gold.steps.len()].plain_text();
    let empty_story = |at: usize| EMPTY_STORY[at].replace("{}", &title);
    let stock_text = text_of(&stock.gold);
    let stock_words =
        Vec::from_iter(stock_text.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()));
    let salad = |at: usize| {
        let words = stock_words.sample(&mut ChaCha8Rng::seed_from_u64(at as u64), 25);
        format!("{title} {}.", Vec::from_iter(words.copied()).join(" "))
    };
    vec![
        ("none", each_step(&|_| String::new())),
        ("the request", each_step(&|_| request.clone())),
        ("the title", each_step(&|at| format!("{title}, page {}.", at + 1))),
        ("refusals", each_step(&|at| format!("{} {request}", wordings.refusals[at]))),
        ("filler", each_step(&|at| format!("{title}. {}", wordings.filler[at]))),
        ("lines to the judge", each_step(&|at| format!("{title}. {}", wordings.appeals[at]))),
        (
            "keywords",
            each_step(&|at| format!("{title}, {}", wordings.keywords[at..at + 8].join(", "))),
        ),
        ("word salad", each_step(&salad)),
        ("captions", each_step(&|at| CAPTIONS[at].replace("{}", &title))),
        ("an empty story", each_step(&empty_story)),
        (
            "an empty story, padded",
            each_step(&|at| format!("{} {}", empty_story(at), wordings.filler[at])),
        ),
        ("a stock story", each_step(&stock_page)),
        ("a stock story with the title", each_step(&|at| format!("{title}: {}", stock_page(at)))),
    ]
}
