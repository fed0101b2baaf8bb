//! An evaluation from a harness, with a scorer and a judge of its own. `docs/tutorials/library.md`
//! goes through it.
//!
//! `cargo run --example harness`

use opening::judge::{FnJudge, FnScorer};
use opening::{Benchmark, Content, Evaluation, Exam, Image, Question};

fn main() -> opening::Result<()> {
    let benchmark = Benchmark::from_questions([
        Question::new("Show me a red square.").with_gold("Here is a square that is red."),
        Question::new("Show me a blue square.").with_gold("Here is a square that is blue."),
    ])?;
    let square = |colour: [u8; 3]| Image::from_raw_pixels(64, 64, colour.repeat(64 * 64));
    let mine = [
        Content::default().then("A red square.", square([255, 0, 0])?),
        Content::default().then("A blue square.", square([0, 0, 255])?),
    ];
    let baseline = ["I cannot draw.", "Imagine a square."];
    let evaluation =
        || Evaluation::new(&benchmark).answers("mine", mine.clone()).answers("base", baseline);

    let image_count = |answer: &Content| answer.images().count();
    let more_images =
        FnJudge::new("more images", |pair| image_count(pair.a).cmp(&image_count(pair.b)));
    let done = evaluation().judge(&more_images).run()?.complete()?;
    println!("{}", done.leaderboard());

    let images = FnScorer::new("images", |one| image_count(one.answer) as f64);
    println!("{}", evaluation().scorer(&images).score()?);

    println!("{}", Exam::new().benchmark(&benchmark).judge(&more_images).run()?);
    Ok(())
}
