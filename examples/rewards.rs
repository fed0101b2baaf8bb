//! Rewards for a group of candidates, and for each alone.
//!
//! `cargo run --example rewards`

use opening::Content;
use opening::judge::local::{BuiltinJudge, LocalOptions, SignalScorer};
use opening::judge::reward::{Group, rewards, scores};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let judge = BuiltinJudge::load(&LocalOptions::default())?;
    let input = Content::text("How do I brew tea?");
    let candidates = ["Steep the leaves for three minutes.", "I cannot help."].map(Content::text);

    let shares_of_a_win = rewards(&judge, Group::new(&input, &candidates))?.values()?;
    let own_scores = scores(&SignalScorer::new(judge), &input, &candidates)?.values()?;
    println!("{shares_of_a_win:.2?} {own_scores:.2?}");
    assert!(shares_of_a_win[0] > shares_of_a_win[1] && own_scores[0] > own_scores[1]);
    Ok(())
}
