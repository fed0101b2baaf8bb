use opening_data::Verdict;
use opening_metrics::{Bootstrap, RankRange, TieRule, Warning};
use opening_metrics::{compare_win_rates, leaderboard, settling};

use crate::support::{assert_near, repeated};

fn width(verdicts: &[Verdict], bootstrap: &Bootstrap) -> f64 {
    let best = &leaderboard(verdicts, bootstrap).models[0];
    best.win_rate_interval.force_divided.map(|ends| ends.high - ends.low).unwrap()
}

#[test]
fn copies_of_a_vote_on_one_instance_add_no_certainty() {
    let (once, bootstrap) = (repeated(&[(60, "a b A"), (40, "a b B")]), Bootstrap::default());
    let mut copies = [&once[..]; 25].concat();
    assert_near(width(&once, &bootstrap), 0.19, 0.01);
    assert_eq!(width(&copies, &bootstrap), width(&once, &bootstrap));
    // Without ids they are 2,500 independent votes, drawn as counts.
    copies.iter_mut().for_each(|vote| vote.battle.instance.clear());
    assert_near(width(&copies, &bootstrap), 0.19 / 5.0, 0.002);
    assert_eq!(leaderboard(&copies, &Bootstrap::default()).repeated_battles, 0);
}

#[test]
fn the_seed_and_the_level_decide_the_interval() {
    let votes = repeated(&[(60, "a b A"), (40, "a b B")]);
    assert_eq!(width(&votes, &Bootstrap::new(7)), width(&votes, &Bootstrap::new(7)));
    assert_ne!(width(&votes, &Bootstrap::new(7)), width(&votes, &Bootstrap::new(8)));
    assert_near(width(&votes, &Bootstrap::new(7).with_confidence(0.5).unwrap()), 0.066, 0.005);
    let without = &leaderboard(&votes, &Bootstrap::OFF).models[0];
    assert_eq!((without.win_rate_interval.ties_half, without.rank_range), (None, None));
}

#[test]
fn a_few_wins_in_a_row_are_not_certainty() {
    let votes = repeated(&[(4, "a b A")]);
    let board = leaderboard(&votes, &Bootstrap::default());
    // Wilson's interval for 4 of 4.
    assert_near(board.models[0].win_rate_interval.force_divided.unwrap().low, 0.5101, 1e-4);
    assert_eq!(board.models[0].rank_range, Some(RankRange { best: 1, worst: 2 }));
    let test = compare_win_rates(&votes, TieRule::ForceDivided, &Bootstrap::default());
    assert!(test[0].difference.p > Some(0.1));
}

#[test]
fn under_thirty_instances_there_is_a_warning() {
    let warnings = |results| leaderboard(&repeated(results), &Bootstrap::default()).warnings;
    assert_eq!(warnings(&[(29, "a b A")]), [Warning::FewInstances(29)]);
    assert_eq!(warnings(&[(30, "a b A")]), []);
    assert_eq!(warnings(&[(30, "a b A"), (2, "a c A")])[0], Warning::ThinModels(vec!["c".into()]));
}

fn one_ahead_of_two_alike() -> Vec<Verdict> {
    let clear = [(45, "a b A"), (5, "a b B"), (45, "a c A"), (5, "a c B")];
    repeated(&[&clear[..], &[(26, "b c A"), (24, "b c B")]].concat())
}

#[test]
fn rank_ranges_and_tests_separate_only_what_the_votes_do() {
    let votes = one_ahead_of_two_alike();
    let models = leaderboard(&votes, &Bootstrap::default()).models;
    let ranges: Vec<_> = models.iter().map(|model| model.rank_range.unwrap().to_string()).collect();
    assert_eq!(ranges, ["1", "2–3", "2–3"]);
    let tests = compare_win_rates(&votes, TieRule::ForceDivided, &Bootstrap::default());
    assert_eq!((&*tests[0].first, &*tests[0].second), ("a", "b"));
    assert_near(tests[0].difference.value, 0.59, 1e-12);
    assert!(tests[0].difference.p < tests[0].difference.p_adjusted);
    assert!(tests[0].difference.p_adjusted < Some(1e-6) && tests[2].difference.p > Some(0.5));
}

#[test]
fn the_leader_settles_as_battles_are_added() {
    let sizes = settling(&one_ahead_of_two_alike(), &Bootstrap::default().with_rounds(200));
    let (first, last) = (sizes[0], sizes[sizes.len() - 1]);
    assert_eq!((first.battles, last.battles), (8, 300));
    assert!(first.same_leader < 1.0 && last.same_leader == 1.0);
    assert!(first.places_moved > last.places_moved && first.kendall < last.kendall);
}

#[test]
fn a_mean_of_means_weighs_its_groups_alike() {
    let scores = [("1", "wit", 2.0), ("2", "wit", 4.0), ("3", "wit", 6.0), ("1", "truth", 10.0)];
    let overall = Bootstrap::default().mean_of_means(scores);
    assert_eq!(overall.value, Some(7.0));
    assert!(overall.interval.unwrap().contains(7.0));
    assert_eq!(Bootstrap::default().mean([("1", 3.0), ("01", 5.0)]).interval, None);
}
