use std::collections::BTreeMap;

use opening_data::{Battle, Benchmark, Verdict, task_of};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::Error;

/// A random `count` of some battles, in which each topic keeps its share to within one
/// battle: the work for a second pool of raters, or for people who are to correct a judge.
///
/// Every battle has the same chance, and one listed twice counts once. Without a benchmark, topics
/// come from MMSSDDD ids; battles whose topic is unknown are a stratum of their own.
///
/// # Errors
///
/// Fails where `count` is 0, or more than there are battles.
pub fn stratified<'a>(
    battles: impl IntoIterator<Item = &'a Battle>,
    benchmark: Option<&Benchmark>,
    count: usize,
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let mut distinct = BTreeMap::new();
    for battle in battles {
        distinct.entry(battle.key()).or_insert(battle);
    }
    let most = distinct.len();
    if !(1..=most).contains(&count) {
        return Err(Error::Count { asked: count, most });
    }
    let topic = |battle: &&Battle| task_of(&battle.instance, benchmark).map(|task| task.topic);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut battles: Vec<&Battle> = distinct.into_values().collect();
    battles.shuffle(&mut rng);
    battles.sort_by_key(topic);
    // Even steps from a random start give every stratum its share, and no battle better odds.
    let start = rand::RngExt::random_range(&mut rng, 0..most);
    let mut drawn: Vec<Battle> =
        (0..count).map(|step| battles[(start + step * most) / count].clone()).collect();
    // Raters who stop early have then still seen a fair sample.
    drawn.shuffle(&mut rng);
    Ok(drawn)
}

/// A [`stratified`] sample of the battles that somebody decided. Forfeits are left out: their
/// outcome is known, and there may be no answer to show.
///
/// # Errors
///
/// Fails where `count` is 0, or more than there are such battles.
pub fn draw_for_raters(
    verdicts: &[Verdict],
    benchmark: Option<&Benchmark>,
    count: usize,
    seed: u64,
) -> Result<Vec<Battle>, Error> {
    let decided = verdicts.iter().filter(|verdict| !verdict.is_forfeit());
    stratified(decided.map(|verdict| &verdict.battle), benchmark, count, seed)
}
