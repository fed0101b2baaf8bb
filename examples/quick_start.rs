//! From prompts and answers in memory to a leaderboard and a report.
//!
//! `cargo run --release --example quick_start`

use opening::{Benchmark, Evaluation};

fn main() -> opening::Result<()> {
    let benchmark = Benchmark::from_prompts(["How do I brew tea?", "How do I boil an egg?"])?;
    let mine = ["Steep the tea for three minutes.", "Simmer the egg for six minutes."];
    let baseline = ["Ask someone.", "Taxes are due in April."];
    let done = Evaluation::new(&benchmark).answers("mine", mine).answers("base", baseline).run()?;
    println!("{done}\nReport: {}", done.write_report("report")?.display());
    Ok(())
}
