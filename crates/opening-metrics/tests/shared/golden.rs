//! Our figures against those of `scripts/statistics_golden.py`.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{AnswerSize, AnswerSizes, Side, Verdict};
use opening_metrics::{AgreementRule, AuditOptions, Bootstrap, Control, Correlation, Interval};
use opening_metrics::{RatingOptions, TieRule, audit, compare_scores, correlation, holm};
use opening_metrics::{leaderboard, rater_agreement, ratings};
use serde_json::Value;

use crate::{llmfao, released};

fn golden(section: &str) -> Value {
    let all = include_str!("../../../../fixtures/golden/statistics.json");
    serde_json::from_str::<Value>(all).unwrap()[section].take()
}

#[track_caller]
fn assert_close(ours: impl Into<Option<f64>>, theirs: &Value, within: f64) {
    let (ours, theirs) = (ours.into().unwrap(), theirs.as_f64().unwrap());
    assert!((ours - theirs).abs() <= within, "{ours} is not {theirs}");
}

/// Two bootstraps draw differently, so their ends agree to a share of the width.
#[track_caller]
fn assert_interval(ours: Option<Interval>, theirs: &Value, share: f64) {
    let Interval { low, high } = ours.unwrap();
    assert_close(low, &theirs[0], share * (high - low));
    assert_close(high, &theirs[1], share * (high - low));
}

#[track_caller]
fn assert_correlation(ours: Correlation, theirs: &Value) {
    assert_close(ours.spearman, &theirs["spearman"], 1e-10);
    assert_close(ours.kendall, &theirs["kendall"], 1e-10);
    assert_close(ours.pearson, &theirs["pearson"], 1e-10);
}

fn key(vote: &Verdict) -> [&str; 3] {
    [&vote.battle.instance, &vote.battle.a.name, &vote.battle.b.name]
}

fn half(vote: &Verdict, side: Side) -> f64 {
    TieRule::TiesHalf.credit(vote.winner, side).unwrap()
}

#[test]
fn ratings_and_wins_match_evalica() {
    let (sets, golden) = (released().into_iter().chain(llmfao()), golden("ratings"));
    for (name, votes) in ["people", "gpt", "intjudge", "crowd", "gpt4"].into_iter().zip(sets) {
        let rated = ratings(&votes, &RatingOptions::default(), &Bootstrap::OFF).unwrap();
        let board = leaderboard(&votes, &Bootstrap::OFF).with_ratings(&rated);
        assert_eq!(board.models.len(), golden[name]["rating"].as_object().unwrap().len());
        for model in board.models {
            assert_close(model.rating.unwrap().value, &golden[name]["rating"][&model.name], 1e-6);
            let wins = model.win_rate.ties_half.unwrap() * model.battles as f64;
            assert_close(wins, &golden[name]["wins"][&model.name], 1e-9);
        }
    }
}

#[test]
fn controlled_ratings_match_a_statsmodels_regression() {
    let ([_, votes, _], golden) = (released(), golden("controlled"));
    let mut sizes = AnswerSizes::default();
    for [instance, a, b] in votes.iter().map(key) {
        for model in [a, b] {
            let made_up = instance.parse::<usize>().unwrap() * model.len();
            sizes.insert(instance, model, AnswerSize::new(made_up % 997, made_up % 5));
        }
    }
    let mut options = RatingOptions::default();
    (options.controls, options.sizes) = (Control::ALL.into(), Some(&sizes));
    let rated = ratings(&votes, &options, &Bootstrap::OFF).unwrap();
    // Our weak prior on the effects moves the third decimal.
    for model in &rated.models {
        assert_close(model.rating.value, &golden["rating"][&model.name], 0.01);
    }
    (0..3)
        .for_each(|at| assert_close(rated.controls[at].points.value, &golden["effects"][at], 0.01));
}

#[test]
fn win_rate_intervals_match_scipy() {
    let ([people, ..], golden) = (released(), golden("win_rate_intervals"));
    for model in leaderboard(&people, &Bootstrap::default()).models {
        assert_interval(model.win_rate_interval.force_divided, &golden[&model.name], 0.06);
    }
}

#[test]
fn audits_match_statsmodels_and_scipy() {
    let ([people, gpt, intjudge], [crowd, gpt4]) = (released(), llmfao());
    let mut seen = BTreeSet::new();
    let first_votes: Vec<_> = crowd.iter().filter(|v| seen.insert(key(v))).cloned().collect();
    for (name, people, judge) in
        [("gpt", &people, &gpt), ("intjudge", &people, &intjudge), ("gpt4", &first_votes, &gpt4)]
    {
        let golden = &golden("audits")[name];
        let found = audit(people, &[(name, judge)], &AuditOptions::default(), &Bootstrap::OFF);
        let found = &found.unwrap().judges[0];
        assert_eq!(found.battles, golden["battles"]);
        for (rule, theirs) in golden["kappa"].as_object().unwrap() {
            let rule = AgreementRule::ALL.into_iter().find(|known| known.name() == rule).unwrap();
            assert_close(found.kappa.get(rule).value, theirs, 1e-12);
        }
        assert_correlation(found.correlation, &golden["leaderboards"]);

        let judged: BTreeMap<_, _> = judge.iter().map(|v| (key(v), half(v, Side::A))).collect();
        let both = people.iter().filter_map(|v| Some((half(v, Side::A), *judged.get(&key(v))?)));
        assert_correlation(correlation(both), &golden["battles_correlated"]);

        // With llmfao's 13 prompts, we widen the interval and scipy does not.
        let agreed = opening_metrics::agreement(people, judge, &[], &Bootstrap::default())
            .unwrap()
            .all
            .with_ties;
        assert_interval(
            agreed.interval,
            &golden["interval"],
            if name == "gpt4" { 0.12 } else { 0.06 },
        );
    }
}

#[test]
fn rater_agreement_matches_krippendorff_evalica_and_statsmodels() {
    let (mut panel, [crowd, _]) = (released(), llmfao());
    for (votes, name) in panel.iter_mut().zip(["judge", "gpt-judge", "intjudge_rag-judge"]) {
        votes.iter_mut().for_each(|vote| vote.judge = Some(name.into()));
    }
    for (name, votes, full_panel) in [("released", panel.concat(), 3), ("crowd", crowd, 5)] {
        let golden = &golden("raters")[name];
        let found = rater_agreement(&votes, AgreementRule::WithTies, &Bootstrap::OFF);
        assert_close(found.coefficients.krippendorff_alpha, &golden["krippendorff"], 1e-12);
        assert_close(found.coefficients.krippendorff_alpha, &golden["evalica_alpha"], 1e-12);
        for (raters, theirs) in golden["cohen"].as_object().unwrap() {
            let is_them = |ids: &[String; 2]| raters.split(' ').all(|id| ids.contains(&id.into()));
            let pair = found.pairs.iter().find(|pair| is_them(&pair.raters)).unwrap();
            assert_close(pair.cohen_kappa, theirs, 1e-12);
        }

        // statsmodels needs the same number of raters on every battle.
        let mut battles: BTreeMap<_, Vec<Verdict>> = BTreeMap::new();
        votes.iter().for_each(|vote| battles.entry(key(vote)).or_default().push(vote.clone()));
        let full: Vec<_> =
            battles.into_values().filter(|v| v.len() == full_panel).flatten().collect();
        let found = rater_agreement(&full, AgreementRule::WithTies, &Bootstrap::OFF);
        assert_close(found.coefficients.fleiss_kappa, &golden["fleiss_of_full_panels"], 1e-12);
    }
}

#[test]
fn the_test_between_two_judges_matches_statsmodels() {
    let ([people, gpt, intjudge], golden) = (released(), golden("two_judges"));
    let judges = [("IntJudge", &intjudge[..]), ("GPT-4o", &gpt[..])];
    let bootstrap = Bootstrap::default().with_rounds(300);
    let found = audit(&people, &judges, &AuditOptions::default(), &bootstrap).unwrap();
    let theirs = &golden["mcnemar"];
    assert_close(found.comparisons[0].mcnemar_p, theirs, 1e-9 * theirs.as_f64().unwrap());
    assert_interval(found.comparisons[0].difference.interval, &golden["interval"], 0.06);
}

#[test]
fn paired_tests_on_scores_match_scipy_and_holm_matches_statsmodels() {
    let ([people, ..], golden) = (released(), golden("paired_scores"));
    let scores = people.iter().flat_map(|vote| {
        Side::BOTH.map(|side| (&*vote.battle.model(side).name, key(vote)[0], half(vote, side)))
    });
    let found = compare_scores(scores, &Bootstrap::default());
    let pairs: Vec<String> = serde_json::from_value(golden["pairs"].clone()).unwrap();
    assert_eq!(found.len(), pairs.len());
    for (at, pair) in pairs.iter().enumerate() {
        let is_it = |x: &str, y: &str| [format!("{x} {y}"), format!("{y} {x}")].contains(pair);
        let ours = found.iter().find(|found| is_it(&found.first, &found.second)).unwrap();
        assert_close(ours.difference.p, &golden["p"][at], 0.025);
    }
    let p_values: Vec<f64> = serde_json::from_value(golden["p"].clone()).unwrap();
    for (at, adjusted) in holm(&p_values).into_iter().enumerate() {
        assert_close(adjusted, &golden["holm"][at], 1e-15);
    }
}
