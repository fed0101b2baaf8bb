use opening_data::{AnswerSize, AnswerSizes, Probabilities, Side, Verdict, Winner};
use opening_metrics::{AgreementRule, AuditOptions, Bootstrap, Calibration, JudgeAudit, Warning};
use opening_metrics::{agreement, audit, corrected_win_rates, majority, rater_agreement};

use crate::support::{QUICK, assert_near, repeated, votes};

fn audited(people: &[Verdict], judge: &[Verdict], options: &AuditOptions<'_>) -> JudgeAudit {
    audit(people, &[("judge", judge)], options, &QUICK).unwrap().judges.remove(0)
}

#[test]
fn the_majority_needs_more_votes_than_either_other_class() {
    for (labels, expected) in [
        ("A A B", Winner::A),
        ("B B A Tie", Winner::B),
        ("A B", Winner::Tie),
        ("A Tie", Winner::TieA),
        ("A A Tie(B) Tie(B) Tie(B)", Winner::TieB),
        ("Tie(A)", Winner::TieA),
    ] {
        let all: Vec<_> = labels.split(' ').flat_map(|l| votes(&format!("1 a b {l}"))).collect();
        assert_eq!(majority(&all)[0].winner, expected, "{labels}");
    }
    let stuffed = votes("1 a b A x, 1 a b A x, 1 a b A x, 1 b a A y, 1 a b B z");
    assert_eq!(majority(&stuffed)[0].winner, Winner::B);
}

#[test]
fn agreement_is_with_the_majority_of_each_turn() {
    let mut people = votes("1 a b A x, 1 b a B y, 1 a b B z, 1 a b B x");
    people[3].battle.turn = Some(2);
    let found = agreement(&people, &votes("1 a b A"), &[], &Bootstrap::default()).unwrap();
    assert_eq!(found.all.with_ties.rate, Some(1.0));
    assert_eq!((found.left_out.repeated, found.left_out.only_reference), (2, 1));
    let unnamed = votes("- a b A, - a b A");
    assert!(
        agreement(&unnamed, &unnamed, &[], &Bootstrap::default())
            .unwrap()
            .warnings
            .contains(&Warning::MatchedByModels(4))
    );
}

#[test]
fn two_raters_give_the_textbook_coefficients() {
    let own = |rater: &str, results: [&str; 4]| {
        let results = results.map(|result| format!("{result} {rater}"));
        repeated(&[(20, &results[0]), (5, &results[1]), (10, &results[2]), (15, &results[3])])
    };
    let x = own("x", ["a b A", "a b A", "a b B", "a b B"]);
    let y = own("y", ["b a B", "b a A", "b a B", "b a A"]);
    let found = rater_agreement(&[x, y].concat(), AgreementRule::WithTies, &QUICK);
    assert_near(found.coefficients.agreement, 0.7, 1e-12);
    assert_near(found.coefficients.cohen_kappa, 0.4, 1e-12);
    assert_near(found.coefficients.fleiss_kappa, (0.7 - 0.505) / 0.495, 1e-12);
    assert_near(found.coefficients.krippendorff_alpha, 1.0 - 0.99 * 0.3 / 0.495, 1e-12);
    assert!(found.interval.cohen_kappa.unwrap().contains(0.4));
    assert_near(found.raters[1].kappa.with_ties.value, 0.4, 1e-12);
}

#[test]
fn a_contrary_rater_stands_out_against_the_rest() {
    let panel =
        "1 a b A w, 1 a b A x, 1 a b A y, 1 a b B z, 2 a b B w, 2 a b B x, 2 a b B y, 2 a b A z";
    let found = rater_agreement(&votes(panel), AgreementRule::WithTies, &QUICK);
    let rates: Vec<_> = found.raters.iter().map(|r| r.agreement.with_ties.rate.unwrap()).collect();
    assert_eq!(rates, [1.0, 1.0, 1.0, 0.0]);
}

#[test]
fn an_audit_finds_a_judge_that_likes_one_long_winded_model() {
    let people = repeated(&[(30, "a b A"), (10, "a b B"), (30, "b a B"), (10, "b a A")]);
    let judge = repeated(&[(40, "a b B"), (40, "b a A")]);
    let mut sizes = AnswerSizes::default();
    for vote in &people {
        sizes.insert(&vote.battle.instance, "a", AnswerSize::new(10, 1));
        sizes.insert(&vote.battle.instance, "b", AnswerSize::new(99, 1));
    }
    let mut options = AuditOptions::default();
    options.sizes = Some(&sizes);
    let found = audited(&people, &judge, &options);
    assert_eq!((found.confusion[0], found.confusion[4]), ([10, 0, 0, 0, 30], [30, 0, 0, 0, 10]));
    assert_eq!(found.side_bias.difference.value, Some(0.0));
    let length = found.length_bias.unwrap();
    assert_eq!((length.people.value, length.judge.value), (Some(0.25), Some(1.0)));
    assert_eq!(found.image_bias.unwrap().battles, 0);
    assert_eq!(found.models[0].name, "b");
    assert!(found.models[0].bias.difference.p_adjusted < Some(1e-6));
    assert_eq!((found.names_alone.rate, found.correlation.kendall), (Some(0.75), Some(-1.0)));
    assert_eq!((found.calibration, found.unplaced), (None, 80));
}

#[test]
fn side_bias_and_calibration_follow_the_sides_that_the_judge_saw() {
    let people = repeated(&[(6, "a b B"), (4, "a b A")]);
    let mut judge = repeated(&[(10, "b a A")]);
    for verdict in &mut judge {
        verdict.probabilities = Probabilities::from_weights([0.85, 0.05, 0.1, 0.0]);
    }
    let found = audited(&people, &judge, &AuditOptions::default());
    assert_eq!((found.side_bias.people.value, found.side_bias.judge.value), (Some(0.4), Some(1.0)));
    let calibration = found.calibration.unwrap();
    assert_near(calibration.bins[0].confidence, 0.95, 1e-12);
    assert_near(calibration.expected_error, 0.35, 1e-12);
    assert_near(calibration.brier.value, 0.6 * 0.0025 + 0.4 * 0.9025, 1e-12);
}

#[test]
fn what_is_no_probability_has_no_calibration() {
    let with = |chance| {
        let forecasts = [("1", 0.75, Side::A), ("2", chance, Side::A)];
        Calibration::of(forecasts, &Bootstrap::default()).map(|found| found.battles)
    };
    assert_eq!([1.0, 1.5, -0.1, f64::NAN].map(with), [Some(2), None, None, None]);
}

#[test]
fn a_good_judge_narrows_the_interval_and_a_useless_one_changes_nothing() {
    let people = repeated(&[(20, "a b A"), (20, "a b B")]);
    let correct = |judge: &[(usize, &str)]| {
        let found = corrected_win_rates(&people, &repeated(judge), &Bootstrap::default()).unwrap();
        found.models.into_iter().find(|model| model.name == "a").unwrap()
    };
    let good = correct(&[(20, "a b A"), (20, "a b B"), (220, "b a B"), (140, "a b B")]);
    assert_near(good.win_rate.force_divided, 0.6, 1e-12);
    assert_near(good.worth_votes, 400.0, 80.0);
    let useless = correct(&[(400, "a b A")]);
    assert_eq!((useless.judge.force_divided, useless.voted), (Some(1.0), 40));
    assert_eq!(useless.win_rate.force_divided, Some(0.5));
    assert_eq!(useless.win_rate_interval.force_divided, useless.people.force_divided.interval);
}
