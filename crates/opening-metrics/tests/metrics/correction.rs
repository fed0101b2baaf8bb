use opening_data::{Battle, Side, Verdict};
use opening_metrics::{Corrected, CorrectedStanding, TieRule, Warning};
use opening_metrics::{corrected_win_rates, leaderboard};

use crate::support::{QUICK, assert_near, repeated, votes};

fn forfeit(instance: &str, winner: &str, loser: &str) -> Verdict {
    Verdict::forfeit(Battle::new(instance, winner, loser), Side::B, "no answer")
}

fn standing<'a>(corrected: &'a Corrected, name: &str) -> &'a CorrectedStanding {
    corrected.models.iter().find(|model| model.name == name).unwrap()
}

#[test]
fn the_estimate_is_peoples_mean_moved_along_their_regression_on_the_judge() {
    let people =
        repeated(&[(3, "a b A"), (1, "a b B"), (2, "a b Tie"), (1, "a b A"), (3, "a b B")]);
    let judge = repeated(&[(4, "a b A"), (2, "a b Tie"), (4, "a b B"), (10, "a b A")]);
    let found = corrected_win_rates(&people, &judge, &QUICK).unwrap();
    // On the voted battles both means are 0.5, the covariance is 0.1 and the judge's variance 0.2.
    // On all of them the judge's mean is 0.75.
    let [a, b] = ["a", "b"].map(|name| standing(&found, name));
    assert_near(a.win_rate.ties_half, 0.5 + 0.5 * 0.25, 1e-12);
    assert_near(b.win_rate.ties_half, 0.5 - 0.5 * 0.25, 1e-12);
    // With ties as no win: means of 0.4, a covariance of 0.14, a variance of 0.24, and then 0.7.
    assert_near(a.win_rate.ties_zero, 0.4 + 0.14 / 0.24 * 0.3, 1e-12);
    assert_eq!(TieRule::ALL.map(|rule| a.people.get(rule).value), [0.5, 0.5, 0.4, 0.5].map(Some));
    assert_eq!((found.battles, found.voted, a.battles, a.voted), (20, 10, 20, 10));
    assert_eq!(found.models[0].name, "a");
}

#[test]
fn forfeits_count_as_they_are_and_are_never_corrected() {
    let mut people = repeated(&[(1, "a b A"), (3, "a b B")]);
    people.extend([forfeit("f1", "a", "b")]);
    people.extend(votes("s a a A, t a a A"));
    let mut judge = repeated(&[(8, "a b A")]);
    // The battle on instance 0 was judged as well, and counts once.
    judge.extend([forfeit("f1", "a", "b"), forfeit("f2", "a", "b"), forfeit("0", "a", "b")]);
    judge.extend([forfeit("u", "a", "a")]);
    let found = corrected_win_rates(&people, &judge, &QUICK).unwrap();
    let a = standing(&found, "a");
    assert_near(a.win_rate.force_divided, (2.0 + 8.0 * 0.25) / 10.0, 1e-12);
    assert_eq!((a.battles, a.voted, a.forfeits), (10, 4, 2));
    assert_eq!((found.battles, found.voted, found.forfeits), (10, 4, 2));
    assert_eq!((found.left_out.self_battles, found.left_out.forfeits), (3, 1));
}

#[test]
fn a_model_with_no_vote_has_a_rate_only_if_all_its_battles_are_forfeits() {
    let people = [repeated(&[(2, "a b A"), (2, "a b B")]), votes("x a unjudged A")].concat();
    let mut judge = [repeated(&[(4, "a b A")]), votes("y a unvoted B")].concat();
    let forfeits = ["f1", "f2", "f3"].map(|instance| forfeit(instance, "b", "absent"));
    judge.extend(forfeits.clone());
    judge.push(forfeit("f4", "a", "unvoted"));
    let found = corrected_win_rates(&people, &judge, &QUICK).unwrap();

    let names = Vec::from_iter(found.models.iter().map(|model| model.name.as_str()));
    assert_eq!(names, ["b", "a", "absent", "unvoted"]);
    assert_eq!(standing(&found, "unvoted").win_rate.force_divided, None);
    let absent = standing(&found, "absent");
    assert_eq!((absent.win_rate.force_divided, absent.worth_votes), (Some(0.0), None));
    assert_eq!(
        absent.win_rate_interval.force_divided,
        leaderboard(&forfeits, &QUICK).models[1].win_rate_interval.force_divided
    );
}

#[test]
fn a_model_with_few_voted_instances_is_named_however_many_were_judged() {
    let people = repeated(&[(20, "a b A"), (20, "a b B"), (29, "a c A")]);
    let mut judge = repeated(&[(40, "a b A"), (60, "a c A")]);
    judge.extend((0..30).map(|at| forfeit(&format!("f{at}"), "a", "d")));
    let found = corrected_win_rates(&people, &judge, &QUICK).unwrap();
    let thin = found.warnings.iter().filter(|warning| matches!(warning, Warning::ThinModels(_)));
    assert_eq!(Vec::from_iter(thin), [&Warning::ThinModels(vec!["c".into()])]);
}

#[test]
fn votes_that_are_all_ties_give_no_rate_without_ties_and_no_measure_of_worth() {
    let people = repeated(&[(6, "a b Tie")]);
    let mut judge = repeated(&[(8, "a b A")]);
    judge.extend([forfeit("f1", "a", "b"), forfeit("f2", "a", "b")]);
    let found = corrected_win_rates(&people, &judge, &QUICK).unwrap();
    assert_eq!(standing(&found, "a").win_rate.without_ties, None);

    let people = repeated(&[(6, "a b B")]);
    let judge = repeated(&[(8, "a b A")]);
    let found = corrected_win_rates(&people, &judge, &QUICK).unwrap();
    assert_eq!(standing(&found, "a").worth_votes, None);
}
