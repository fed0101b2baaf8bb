use opening_data::{Side, Winner};
use opening_metrics::{AgreementRule, Tally, TieRule, agreement, leaderboard};
use opening_metrics::{Bootstrap, by_task, by_topic, compare_win_rates, head_to_head};
use proptest::prelude::*;

use crate::support::{QUICK, repeated, seeded, votes, votes_and_rearranged};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sides_and_order_change_no_win_rate((verdicts, rearranged) in votes_and_rearranged()) {
        prop_assert_eq!(leaderboard(&verdicts, &QUICK), leaderboard(&rearranged, &QUICK));
        prop_assert_eq!(head_to_head(&verdicts, &QUICK), head_to_head(&rearranged, &QUICK));
        prop_assert_eq!(by_topic(&verdicts, None, &QUICK), by_topic(&rearranged, None, &QUICK));
        prop_assert_eq!(by_task(&verdicts, None, &QUICK), by_task(&rearranged, None, &QUICK));
    }

    #[test]
    fn sides_and_order_change_no_agreement(
        (reference, reference_rearranged) in votes_and_rearranged(),
        (candidate, candidate_rearranged) in votes_and_rearranged(),
    ) {
        prop_assert_eq!(
            agreement(&reference, &candidate, &["b"], &QUICK).ok(),
            agreement(&reference_rearranged, &candidate_rearranged, &["b"], &QUICK).ok()
        );
    }

    #[test]
    fn every_verdict_is_counted_and_every_battle_is_worth_one_win(
        (verdicts, _) in votes_and_rearranged(),
    ) {
        let board = leaderboard(&verdicts, &QUICK);
        prop_assert_eq!(board.battles + board.self_battles, verdicts.len());
        for rule in [TieRule::ForceDivided, TieRule::TiesHalf] {
            let won = board.models.iter().map(|m| m.win_rate.get(rule).unwrap() * m.battles as f64);
            prop_assert!((won.sum::<f64>() - board.battles as f64).abs() < 1e-9);
        }
    }
}

#[test]
fn each_rule_counts_ties_its_own_way() {
    let board = leaderboard(
        &votes("1 a b A, 2 a b Tie(A), 3 b a Tie(B), 4 a b Tie, 5 b a A"),
        &Bootstrap::default(),
    );
    let rates = TieRule::ALL.map(|rule| board.models[0].win_rate.get(rule));
    assert_eq!(rates, [0.7, 0.5, 0.2, 0.5].map(Some));
}

#[test]
fn a_plain_tie_is_half_a_win_and_agrees_by_half() {
    let tie = votes("1 a b Tie");
    for model in leaderboard(&tie, &Bootstrap::default()).models {
        let rates = TieRule::ALL.map(|rule| model.win_rate.get(rule));
        assert_eq!(rates, [Some(0.5), None, Some(0.0), Some(0.5)]);
    }
    for (other, with_ties) in [("A", 0.0), ("B", 0.0), ("Tie(B)", 1.0), ("Tie", 1.0)] {
        let all = agreement(&tie, &votes(&format!("1 a b {other}")), &[], &Bootstrap::default())
            .unwrap()
            .all;
        let rates = AgreementRule::ALL.map(|rule| all.get(rule).rate);
        assert_eq!(rates, [Some(0.5), Some(with_ties), None]);
    }
}

#[test]
fn head_to_head_without_ties_leaves_them_out_of_the_denominator() {
    // The reference script gives 0.5 here.
    let matchups = head_to_head(&votes("1 a b A, 2 a b Tie(B)"), &QUICK);
    assert_eq!(matchups[0].standing.win_rate.without_ties, Some(1.0));
}

#[test]
fn the_harmonic_mean_is_zero_with_a_zero_and_absent_without_battles() {
    let (people, judge) = (votes("1 a b A, 2 a c A"), votes("1 a b A, 2 a c B"));
    let mean = |unseen| {
        agreement(&people, &judge, unseen, &Bootstrap::default())
            .unwrap()
            .harmonic_mean
            .force_divided
    };
    assert_eq!(mean(&["c"]), Some(0.0));
    assert_eq!(mean(&[]), None);
    let wrong =
        agreement(&people, &votes("1 a b B, 2 a c B"), &["c"], &Bootstrap::default()).unwrap();
    assert_eq!(wrong.harmonic_mean.force_divided, Some(0.0));
}

#[test]
fn battles_match_across_sides_letter_case_and_leading_zeros() {
    let people = votes("0101001 anole gill A, 0101002 anole gill A, 3 gill gill A");
    let judge = votes("101001 gill Anole B, 0101009 anole gill A, 0101008 anole gill A");
    let found = agreement(&people, &judge, &[], &Bootstrap::default()).unwrap();
    assert_eq!((found.all.force_divided.rate, found.all.force_divided.battles), (Some(1.0), 1));
    let left_out = found.left_out;
    assert_eq!((left_out.only_reference, left_out.only_candidate), (2, 2));
    let typo = agreement(&people, &judge, &["anloe"], &Bootstrap::default()).unwrap_err();
    assert!(typo.to_string().contains(r#"did you mean "anole""#), "{typo}");
}

#[test]
fn each_rule_of_agreement_counts_ties_its_own_way() {
    let people = repeated(&[(3, "a b A"), (2, "a b B"), (2, "a b Tie(A)"), (1, "a b A")]);
    let judge = repeated(&[(4, "a b A"), (1, "a b B"), (1, "a b A"), (2, "a b Tie(B)")]);
    let all = agreement(&people, &judge, &[], &QUICK).unwrap().all;
    let found =
        AgreementRule::ALL.map(|rule| (rule.name(), all.get(rule).rate, all.get(rule).battles));
    assert_eq!(
        found,
        [
            ("force_divided", Some(0.625), 8),
            ("with_ties", Some(0.625), 8),
            ("without_ties", Some(0.8), 5)
        ]
    );
}

#[test]
fn the_harmonic_mean_is_of_the_seen_and_the_unseen_rate() {
    let people = repeated(&[(4, "a b A"), (4, "a c A")]);
    let judge = repeated(&[(3, "a b A"), (1, "a b B"), (1, "a c A"), (3, "a c B")]);
    let found = agreement(&people, &judge, &["c"], &QUICK).unwrap();
    assert_eq!(found.seen.force_divided.rate, Some(0.75));
    assert_eq!(found.harmonic_mean.force_divided, Some(0.375));
}

#[test]
fn a_tally_counts_each_outcome_from_its_own_side() {
    let mut tally = Tally::default();
    for winner in [Winner::B, Winner::B, Winner::TieB, Winner::A] {
        tally.add(winner, Side::B);
    }
    assert_eq!((tally.wins, tally.ties_for, tally.ties_against, tally.losses), (2, 1, 0, 1));
}

#[test]
fn a_tie_rule_has_one_name_in_tables_and_in_json() {
    for rule in TieRule::ALL {
        assert_eq!(serde_json::to_value(rule).unwrap(), rule.name());
        assert!(rule.meaning().contains("tie"));
    }
}

#[test]
fn a_model_with_no_rate_under_the_rule_comes_last() {
    let verdicts = votes("1 a b A, 2 a b B, 3 a b A, 4 a c Tie");
    let gaps = compare_win_rates(&verdicts, TieRule::WithoutTies, &QUICK);
    let pairs = Vec::from_iter(gaps.iter().map(|gap| [gap.first.as_str(), gap.second.as_str()]));
    assert_eq!(pairs, [["a", "b"], ["a", "c"], ["b", "c"]]);
}
