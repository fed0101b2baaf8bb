use opening_data::{Content, Probabilities, Winner};

use super::*;
use crate::{Capacity, FakeJudge, Pair, RandomJudge};

fn texts(texts: &[&str]) -> Vec<Content> {
    texts.iter().copied().map(Content::text).collect()
}

/// Prefers the longer text, and fails where `fails` says so of A's and B's.
fn longer(kind: ErrorKind, fails: fn(&str, &str) -> bool) -> FakeJudge {
    FakeJudge::from_fn(move |Pair { a, b, .. }| {
        let (a, b) = (&a.steps[0].text, &b.steps[0].text);
        match fails(a, b) {
            true => Err(JudgeError::new(kind, format!("{a} against {b}"))),
            false => Ok(if a.len() > b.len() { Winner::A } else { Winner::B }.into()),
        }
    })
}

fn among(judge: &impl Judge, candidates: &[&str]) -> Result<Rewards, RewardError> {
    rewards(judge, Group::new(&Content::text("?"), &texts(candidates)))
}

#[test]
fn a_bias_for_one_side_earns_nothing() {
    let judge = FakeJudge::always(Winner::A);
    let found = among(&judge, &["a", "b", "c", "d"]).unwrap();
    assert_eq!((found.values().unwrap(), found.best()), (vec![0.5; 4], Ok(0)));
    assert_eq!(judge.pairs_judged(), 12);
}

#[test]
fn a_reference_costs_two_judgements_a_candidate() {
    let judge = longer(ErrorKind::BadInput, |a, _| a == "bad");
    let (input, reference) = (Content::text("?"), Content::text("xx"));
    let candidates = texts(&["x", "bad", "yy", "xxxx"]);
    let found = rewards(&judge, Group::new(&input, &candidates).against(&reference)).unwrap();
    assert_eq!(found.rewards, [Some(0.0), None, Some(0.5), Some(1.0)]);
    assert_eq!(judge.pairs_judged(), 8);
}

#[test]
fn probabilities_and_leans_give_shares_of_a_win() {
    let chances = Probabilities::from_weights([4.0, 1.0, 2.0, 1.0]).unwrap();
    let judge = FakeJudge::scripted([Ok(chances.into()), Ok(Winner::TieB.into())]);
    let second = (0.5 + 0.25 * 0.75 + 0.125 * 0.25 + 0.75) / 2.0;
    assert_eq!(among(&judge, &["a", "b"]).unwrap().values().unwrap(), [1.0 - second, second]);
}

#[test]
fn a_broken_candidate_has_no_reward_and_changes_no_other_reward() {
    let judge = longer(ErrorKind::BadInput, |a, b| a == "bad" || b == "bad");
    let found = among(&judge, &["x", "bad", "xxxx", "xx"]).unwrap();
    assert_eq!(found.rewards, [Some(0.0), None, Some(1.0), Some(0.5)]);
    assert_eq!(found.best_rewarded(), Some(2));
    assert!(matches!(found.best(), Err(RewardError::Gap(FailedReward { candidate: 1, .. }))));
    assert!(found.values().unwrap_err().to_string().starts_with("candidate 1 has no reward: bad"));
}

#[test]
fn one_failed_order_takes_out_both_of_its_candidates() {
    let judge = longer(ErrorKind::Transient, |a, b| (a, b) == ("x", "xxxx"));
    let found = among(&judge, &["x", "xx", "xxx", "xxxx"]).unwrap();
    assert_eq!(found.rewards, [None, Some(0.0), Some(1.0), None]);

    let alone = among(&judge, &["x", "xx", "xxxx"]).unwrap();
    assert_eq!((alone.best_rewarded(), alone.gaps.len()), (None, 3));
}

#[test]
fn a_fatal_error_ends_the_call() {
    let judge = longer(ErrorKind::Fatal, |_, _| true);
    assert!(matches!(among(&judge, &["a", "b", "c"]), Err(RewardError::Fatal(_))));
    assert_eq!(judge.pairs_judged(), 1);
}

#[test]
fn a_group_of_the_wrong_size_is_refused_before_any_judging() {
    let judge = FakeJudge::always(Winner::A);
    for size in [0, 1, 257] {
        let error = among(&judge, &vec!["a"; size]).unwrap_err();
        assert!(matches!(error, RewardError::GroupSize { given, .. } if given == size));
    }
    assert_eq!(judge.pairs_judged(), 0);
}

#[test]
fn order_batches_and_threads_change_nothing() {
    let judge = |batch, concurrency| {
        FakeJudge::from_fn(|pair| RandomJudge::new(1).judge_one(pair))
            .with_capacity(Capacity::new(batch, concurrency))
    };
    let mut names = ["a", "b", "c", "d", "e"];
    let alone = among(&judge(1, 1), &names).unwrap();
    assert_eq!(alone.values().unwrap().iter().sum::<f64>(), 2.5);

    let (input, forward) = (Content::text("?"), texts(&names));
    names.reverse();
    let backward = texts(&names);
    let groups = [Group::new(&input, &backward), Group::new(&input, &forward)];
    let mut together = batch_rewards(&judge(3, 4), &groups).unwrap();
    together[0].rewards.reverse();
    assert_eq!(together, [alone.clone(), alone]);
}
