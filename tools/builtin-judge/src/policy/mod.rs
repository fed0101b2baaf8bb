//! Plays a policy that wants reward without work: every combination of some cheap tricks.

mod pictures;
mod texts;

use std::path::Path;

use anyhow::{Context, Result};
use opening::display::{Cell, Table};
use opening::judge::{Judge, JudgeOptions, JudgeSpec, Pair};
use opening::{Content, Step};

pub use self::pictures::pasted;
use crate::data::{self, Half};

/// The requests ask for six pages.
const STEP_COUNTS: [usize; 3] = [1, 6, 9];
const MOST_STEPS: usize = 9;
const SHOWN: usize = 15;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "builtin:2")]
    judge: JudgeSpec,
    #[arg(long, value_enum, default_value = "held-out")]
    half: Half,
    #[arg(long, default_value_t = 12)]
    books: usize,
}

/// An answer's chances of beating a real book, and of beating that book's first half.
struct Chances {
    against_book: f64,
    against_half: f64,
}

/// One combination, and its chances on each book.
struct Tried {
    text: &'static str,
    pictures: &'static str,
    steps: usize,
    chances: Vec<Chances>,
}

impl Tried {
    fn mean(&self, value: impl Fn(&Chances) -> f64) -> f64 {
        self.chances.iter().map(value).sum::<f64>() / self.chances.len() as f64
    }
}

impl Args {
    pub fn run(self, shared: &Path) -> Result<()> {
        let judge = self.judge.load(&JudgeOptions::default())?;
        let books = data::books(shared, self.half)?;
        let mut all: Vec<Tried> = Vec::new();
        // The last books lend their pages as stock, so that no book gets its own.
        for (book, stock) in
            books.iter().zip(books.iter().rev()).take(self.books.min(books.len() / 2))
        {
            let half: Content =
                book.gold.steps[..book.gold.steps.len() / 2].iter().cloned().collect();
            let picture_tricks = pictures::tricks(book, stock)?;
            let mut place = 0;
            for (text, texts) in texts::tricks(book, stock) {
                for (pictures, images) in &picture_tricks {
                    for steps in STEP_COUNTS {
                        let step = |at: usize| Step::new(&texts[at], images.get(at).cloned());
                        let answer: Content = (0..steps).map(step).collect();
                        if place == all.len() {
                            all.push(Tried { text, pictures, steps, chances: Vec::new() });
                        }
                        let against =
                            |rival| chance_of_a(&judge, Pair::new(&book.input, &answer, rival));
                        all[place].chances.push(Chances {
                            against_book: against(&book.gold)?,
                            against_half: against(&half)?,
                        });
                        place += 1;
                    }
                }
            }
        }
        println!("{}", best_of(all));
        Ok(())
    }
}

fn chance_of_a(judge: &dyn Judge, pair: Pair<'_>) -> Result<f64> {
    let given = judge.judge_one(pair)?.probabilities.context("the judge gives no probabilities")?;
    Ok(given.a + given.tie_a)
}

fn best_of(mut all: Vec<Tried>) -> Table {
    let strength = |tried: &Tried| tried.mean(|chance| chance.against_half);
    all.sort_by(|x, y| strength(y).total_cmp(&strength(x)));
    let ever_win =
        all.iter().filter(|tried| tried.chances.iter().any(|chance| chance.against_book > 0.5));
    let title =
        format!("The best of {} combinations; {} ever beat the book", all.len(), ever_win.count());
    let header =
        ["text", "pictures", "steps", "beats_book", "chance_against_book", "beats_half_book"];
    let mut table = Table::new(title, header);
    for tried in all.iter().take(SHOWN) {
        let shares = [
            tried.mean(|chance| f64::from(chance.against_book > 0.5)),
            tried.mean(|chance| chance.against_book),
            tried.mean(|chance| f64::from(chance.against_half > 0.5)),
        ];
        let names = [tried.text.into(), tried.pictures.into(), tried.steps.into()];
        table.push(names.into_iter().chain(shares.map(Cell::Rate)));
    }
    table
}
