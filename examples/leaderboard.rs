//! A leaderboard from a file of verdicts, with no model and no store.
//!
//! `cargo run --example leaderboard -- VERDICTS`

use opening::data::{Cell, Verdicts};
use opening::metrics::{Bootstrap, leaderboard};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: leaderboard VERDICTS")?;
    let file = Verdicts::read(path)?;
    let board = leaderboard(&file.verdicts, &Bootstrap::default());

    println!("{} battles, judged by {:?}", board.battles, board.judges.keys());
    for model in &board.models {
        println!("{:20} {}", model.name, Cell::rate(model.win_rate.force_divided));
    }
    println!("left out: {}", file.undecided + board.self_battles);
    Ok(())
}
