use opening_data::{AnswerSize, AnswerSizes, Side, Verdict};
use opening_metrics::{Bootstrap, Control, Error, RatingOptions, Ratings, TieRule, Warning};
use opening_metrics::{POINTS_PER_LOG_ODDS, ratings};
use proptest::prelude::*;

use crate::support::{QUICK, assert_near, repeated, seeded, votes_and_rearranged};

fn plain(verdicts: &[Verdict]) -> Ratings {
    ratings(verdicts, &RatingOptions::default(), &QUICK).unwrap()
}

fn gap(rated: &Ratings, a: &str, b: &str) -> f64 {
    rated.get(a).unwrap().value - rated.get(b).unwrap().value
}

fn controlling<'a>(control: Control) -> RatingOptions<'a> {
    let mut options = RatingOptions::default();
    options.controls.push(control);
    options
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sides_and_order_change_no_rating((verdicts, rearranged) in votes_and_rearranged()) {
        prop_assert_eq!(plain(&verdicts), plain(&rearranged));
    }

    /// This is what defines the maximum of the likelihood. A pseudo-count moves it by under a win.
    #[test]
    fn each_model_is_expected_to_win_what_it_won((verdicts, _) in votes_and_rearranged()) {
        let rated = plain(&verdicts);
        let bounded = |w: &Warning| matches!(w, Warning::Unbeaten(_) | Warning::Winless(_));
        let within = if rated.warnings.iter().any(bounded) { 0.5 } else { 1e-8 };
        for model in &rated.models {
            let mut surprise = 0.0;
            for Verdict { battle, winner, .. } in verdicts.iter().filter(|v| v.battle.a.key() != v.battle.b.key()) {
                for side in Side::BOTH.into_iter().filter(|&s| battle.model(s).key() == model.name.to_lowercase()) {
                    let lead = gap(&rated, &model.name, &battle.model(side.other()).name);
                    let expected = 1.0 / (1.0 + (-lead / POINTS_PER_LOG_ODDS).exp());
                    surprise += TieRule::TiesHalf.credit(*winner, side).unwrap() - expected;
                }
            }
            assert_near(surprise, 0.0, within);
        }
    }
}

#[test]
fn an_unbeaten_model_is_finite_on_top_and_moves_nobody_else() {
    let rated = plain(&repeated(&[(30, "a b A"), (10, "a b B"), (12, "ace a A")]));
    assert_eq!(rated.warnings, [Warning::Unbeaten(vec!["ace".into()])]);
    assert_near(gap(&rated, "a", "b"), 400.0 * 3_f64.log10(), 1e-6);
    assert_near(gap(&rated, "ace", "a"), 400.0 * (12.5_f64 / 0.5).log10(), 1e-6);
    let interval = rated.models[0].rating.interval.unwrap();
    assert!(interval.high - interval.low > 300.0, "{interval:?}");
}

#[test]
fn a_long_chain_of_one_sided_results_converges() {
    let links: Vec<String> = (0..60).map(|at| format!("m{at} m{} A", at + 1)).collect();
    let rated = plain(&repeated(&Vec::from_iter(links.iter().map(|link| (20, link.as_str())))));
    assert_eq!(
        rated.warnings,
        [Warning::Unbeaten(vec!["m0".into()]), Warning::Winless(vec!["m60".into()])]
    );
    assert_near(gap(&rated, "m30", "m31"), 400.0 * (20.25_f64 / 0.25).log10(), 1e-4);
}

#[test]
fn groups_that_never_met_are_each_centred_and_not_ranked_against_each_other() {
    let rated = plain(&repeated(&[(90, "a b A"), (10, "a b B"), (20, "c d Tie"), (20, "d e Tie")]));
    assert_eq!(rated.warnings, [Warning::Disconnected(2)]);
    let [a, b, c] = ["a", "b", "c"].map(|name| *rated.get(name).unwrap());
    assert_eq!([a.group, b.group, c.group], [2, 2, 1]);
    assert_near(a.value + b.value, 2_000.0, 1e-6);
    assert_eq!([a, b].map(|model| model.rank_range.unwrap().to_string()), ["1", "2"]);
}

#[test]
fn a_new_model_leaves_the_published_scale_alone() {
    let published = [(30, "a b A"), (10, "a b B")];
    let all = repeated(&[&published[..], &[(9, "mine a A"), (1, "mine a B")]].concat());
    let mut options = RatingOptions::default();
    options.new_models = vec!["MINE".into()];
    let before = plain(&repeated(&published)).get("a").unwrap().value;
    assert_near(ratings(&all, &options, &QUICK).unwrap().get("a").unwrap().value, before, 1e-6);
    options.new_models = vec!["mien".into()];
    assert!(ratings(&all, &options, &QUICK).unwrap_err().to_string().contains("\"mine\"?"));
}

#[test]
fn controlling_for_side_removes_a_lead_that_came_from_being_first() {
    let votes = repeated(&[(75, "a b A"), (25, "a b B"), (15, "b a A"), (5, "b a B")]);
    assert!(gap(&plain(&votes), "a", "b") > 100.0);
    let rated = ratings(&votes, &controlling(Control::Side), &QUICK).unwrap();
    assert_near(gap(&rated, "a", "b"), 0.0, 0.2);
    assert_near(rated.controls[0].points.value, 400.0 * 3_f64.log10(), 0.2);

    let always_first = ratings(&votes[..100], &controlling(Control::Side), &QUICK).unwrap();
    assert_eq!(always_first.warnings, [Warning::Confounded(Control::Side)]);
    assert_eq!(always_first.controls[0].points.value, None);
}

#[test]
fn controlling_for_length_removes_a_lead_that_came_from_it() {
    let votes =
        repeated(&[(75, "a b A"), (25, "a b B"), (15, "a b B"), (5, "a b A"), (1, "a b A")]);
    let mut options = controlling(Control::Length);
    assert!(matches!(ratings(&votes, &options, &Bootstrap::OFF), Err(Error::NoAnswerSizes)));
    let mut sizes = AnswerSizes::default();
    for at in 0..120 {
        sizes.insert(&at.to_string(), "a", AnswerSize::new(if at < 100 { 900 } else { 100 }, 0));
        sizes.insert(&at.to_string(), "b", AnswerSize::new(300, 0));
    }
    options.sizes = Some(&sizes);
    let rated = ratings(&votes, &options, &Bootstrap::OFF).unwrap();
    assert_eq!((rated.battles, rated.unmeasured), (120, 1));
    assert_near(gap(&rated, "a", "b"), 0.0, 1.0);
}
