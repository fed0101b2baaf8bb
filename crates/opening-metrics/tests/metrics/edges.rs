//! Whatever the votes, every figure is a number, absent, or a clear error.

use opening_data::{Battle, Verdict, Winner};
use opening_metrics::*;
use proptest::prelude::*;

use crate::support::{QUICK, any_votes, seeded, votes};

/// JSON would show NaN as null, so this looks at the debug text.
#[track_caller]
fn assert_all_finite(people: &[Verdict], judge: &[Verdict]) {
    let mut options = RatingOptions::default();
    let plain = ratings(people, &options, &QUICK);
    options.controls = vec![Control::Side];
    let all = format!(
        "{:?}",
        (
            (leaderboard(people, &QUICK), head_to_head(people, &QUICK), settling(people, &QUICK)),
            (plain, ratings(people, &options, &QUICK)),
            TieRule::ALL.map(|rule| compare_win_rates(people, rule, &QUICK)),
            AgreementRule::ALL.map(|rule| rater_agreement(people, rule, &QUICK)),
            agreement(people, judge, &[], &QUICK),
            audit(people, &[("j", judge), ("p", people)], &AuditOptions::default(), &QUICK),
            corrected_win_rates(people, judge, &QUICK),
        )
    );
    assert!(!["NaN", "inf", "NotConverged"].iter().any(|bad| all.contains(bad)), "{all}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_figure_is_nan(people in any_votes(), judge in any_votes()) {
        assert_all_finite(&people, &judge);
    }
}

#[test]
fn empty_input_gives_empty_results_or_an_error() {
    assert_all_finite(&[], &[]);
    assert_eq!(leaderboard(&[], &Bootstrap::default()).models, []);
    assert_eq!(ratings(&[], &RatingOptions::default(), &QUICK).unwrap().models, []);
    assert_eq!(QUICK.mean([]), Estimate::default());
    assert_eq!(correlation([]).kendall, None);
    let error = corrected_win_rates(&[], &[], &QUICK).unwrap_err();
    assert_eq!(error.to_string(), "people and the judge share no battle");
}

#[test]
fn one_model_has_no_standing() {
    let alone = votes("1 a a A, 2 a A B");
    assert_all_finite(&alone, &alone);
    let board = leaderboard(&alone, &Bootstrap::default());
    assert_eq!((board.models.len(), board.self_battles), (0, 2));
}

#[test]
fn all_ties_are_even_and_have_no_kappa() {
    let ties = votes("1 a b Tie x, 1 a b Tie y, 2 b c Tie x, 2 b c Tie y");
    assert_all_finite(&ties, &ties);
    let rated = ratings(&ties, &RatingOptions::default(), &QUICK).unwrap();
    assert!(rated.models.iter().all(|model| model.rating.value == 1_000.0));
    let found = rater_agreement(&ties, AgreementRule::WithTies, &QUICK).coefficients;
    assert_eq!(found.agreement, Some(1.0));
    assert_eq!([found.cohen_kappa, found.fleiss_kappa, found.krippendorff_alpha], [None; 3]);
}

#[test]
fn one_rater_has_nobody_to_agree_with() {
    let alone = votes("1 a b A x, 1 b a A x, 2 a b B x");
    assert_all_finite(&alone, &alone);
    let found = rater_agreement(&alone, AgreementRule::WithTies, &QUICK);
    assert_eq!((found.coefficients.krippendorff_alpha, found.repeated_votes), (None, 1));
    assert_eq!(found.warnings, [Warning::NoSecondRater]);
}

#[test]
fn a_constant_side_or_a_value_that_is_no_number_is_not_correlated() {
    let constant = correlation([(0.1, 1.0), (0.1, 2.0), (0.1, 3.0), (f64::NAN, 1.0)]);
    assert_eq!((constant.items, constant.unmatched), (3, 1));
    assert_eq!([constant.spearman, constant.kendall, constant.pearson], [None; 3]);
    assert_eq!(QUICK.mean([("1", f64::NAN), ("2", 1.0)]), Estimate::default());
    assert!(Bootstrap::default().with_confidence(95.0).is_err());
}

#[test]
fn the_gap_between_two_rates_stays_within_what_is_possible() {
    let votes = ["1", "2"].map(|id| Verdict::new(Battle::new(id, "x", "y"), Winner::A));
    let gaps = compare_win_rates(&votes, TieRule::ForceDivided, &Bootstrap::default());
    assert_eq!(gaps[0].difference.interval.map(|ends| (ends.low, ends.high)), Some((-1.0, 1.0)));
}
