use opening_data::{Battle, Verdict, Winner};
use opening_metrics::Bootstrap;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) const QUICK: Bootstrap = Bootstrap::new(1).with_rounds(30);

/// Verdicts from `INSTANCE A B WINNER [RATER]`, separated by commas. The instance `-` is none.
pub(crate) fn votes(text: &str) -> Vec<Verdict> {
    let vote = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let battle = Battle::new(words[0].trim_matches('-'), words[1], words[2]);
        let mut verdict = Verdict::new(battle, Winner::from_label(words[3]).unwrap());
        verdict.judge = words.get(4).map(|&rater| rater.into());
        verdict
    };
    text.split(',').map(vote).collect()
}

pub(crate) fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 48, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Verdicts among few models and instances, so that battles repeat and models meet themselves.
pub(crate) fn any_votes() -> impl Strategy<Value = Vec<Verdict>> {
    let instance = prop::sample::select(&["", "0101001", "101001", "0101002", "0202001", "q"][..]);
    let model = || prop::sample::select(&["a", "A", "b", "c", "d"][..]);
    let rater = prop::option::of(prop::sample::select(&["x", "y", "z"][..]));
    let vote = (instance, model(), model(), prop::sample::select(&Winner::ALL[..]), rater);
    let verdict = vote.prop_map(|(instance, a, b, winner, rater)| {
        let mut verdict = Verdict::new(Battle::new(instance, a, b), winner);
        verdict.judge = rater.map(Into::into);
        verdict
    });
    prop::collection::vec(verdict, 0..40)
}

/// Some verdicts, and the same in another order with some sides exchanged.
pub(crate) fn votes_and_rearranged() -> impl Strategy<Value = (Vec<Verdict>, Vec<Verdict>)> {
    (any_votes(), any::<u64>()).prop_flat_map(|(verdicts, swaps)| {
        // Only their sides tell two answers of one model apart.
        let swap = |(verdict, at): (Verdict, u32)| {
            let exchanges = swaps >> at & 1 == 1 && !verdict.battle.is_self_battle();
            if exchanges { verdict.swapped() } else { verdict }
        };
        let swapped: Vec<Verdict> = verdicts.iter().cloned().zip(0..).map(swap).collect();
        (Just(verdicts), Just(swapped).prop_shuffle())
    })
}

/// Each `(times, "A B WINNER")` on so many instances of its own.
pub(crate) fn repeated(results: &[(usize, &str)]) -> Vec<Verdict> {
    let all = results.iter().flat_map(|&(times, result)| std::iter::repeat_n(result, times));
    all.enumerate().flat_map(|(at, result)| votes(&format!("{at} {result}"))).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Option<f64>>, expected: f64, within: f64) {
    let found = found.into().unwrap();
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}
