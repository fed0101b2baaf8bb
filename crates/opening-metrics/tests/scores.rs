//! Summaries of rubric scores.

use opening_data::{Benchmark, CriterionScore, Instance, Score, TaskId};
use opening_metrics::Bootstrap;
use opening_metrics::scores::{Compat, ScoreOptions, summarise};

fn score(instance: &str, model: &str, criterion_scores: &[(&str, f64)]) -> Score {
    let given = |&(name, score): &(&str, f64)| (name.to_owned(), CriterionScore::new(score, ""));
    Score::new(instance, model, criterion_scores.iter().map(given).collect())
}

#[test]
fn a_repeated_row_counts_once_unless_the_reference_is_asked_for() {
    let mut scores = vec![
        score("0101001", "m", &[("x", 1.0)]),
        score("101001", "M", &[("x", 2.0)]),
        score("0102001", "m", &[("x", 7.0)]),
    ];
    let mut options = ScoreOptions::default();
    let exact = summarise(&scores, &options, &Bootstrap::default()).unwrap();
    assert_eq!((exact.models[0].overall, exact.repeated_rows), (Some(4.25), 1));
    assert_eq!((exact.models.len(), exact.topics.len(), exact.tasks.len()), (1, 1, 2));
    scores.reverse();
    assert_eq!(summarise(&scores, &options, &Bootstrap::default()).unwrap(), exact);

    options.compat = Some(Compat::Reference);
    let reference = summarise(&scores, &options, &Bootstrap::default()).unwrap();
    assert_eq!(reference.models[0].overall, Some(3.33));
    assert_eq!(reference.models[0].criteria["x"].count, 3);
}

#[test]
fn the_overall_is_a_mean_of_criterion_means_and_needs_them_all() {
    let scores = [
        score("1", "whole", &[("x", 2.0), ("y", 9.0)]),
        score("2", "whole", &[("x", 4.0)]),
        score("1", "partial", &[("y", 10.0)]),
    ];
    let summary = summarise(&scores, &ScoreOptions::default(), &Bootstrap::default()).unwrap();
    let overall: Vec<_> = summary.models.iter().map(|m| (&*m.name, m.overall)).collect();
    assert_eq!(overall, [("whole", Some(6.0)), ("partial", None)]);
    assert_eq!((summary.common_instances, summary.unplaced), (1, 3));
    assert!(
        summarise(&[], &ScoreOptions::default(), &Bootstrap::default()).unwrap().models.is_empty()
    );
}

#[test]
fn text_aspects_do_not_count_in_image_editing_and_rubrics_do_not_mix() {
    let mut instance = Instance::new(TaskId { topic: 1, task: 1 }, 1, Vec::new());
    instance.task_name = "sequential_image_editing".into();
    let benchmark = Benchmark::new("b.json", [instance]).unwrap();
    let mut edited = score("0101001", "m", &[("Text Quality", 0.0), ("Helpfulness", 4.0)]);
    edited.rubric = Some("InterleavedEval".into());
    let mut options = ScoreOptions::default();
    options.benchmark = Some(&benchmark);
    let summary =
        summarise(std::slice::from_ref(&edited), &options, &Bootstrap::default()).unwrap();
    assert_eq!((summary.models[0].overall, summary.inapplicable_marks), (Some(4.0), 1));

    assert!(
        summarise(&[edited, score("1", "m", &[("x", 1.0)])], &options, &Bootstrap::default())
            .is_err()
    );
}

#[test]
fn a_scorers_own_total_is_the_overall_and_has_an_interval() {
    let row = |n: u32| score(&n.to_string(), "m", &[("Overall", f64::from(n % 2)), ("x", 9.0)]);
    let summary = summarise(
        &Vec::from_iter((0..100).map(row)),
        &ScoreOptions::default(),
        &Bootstrap::default(),
    )
    .unwrap();
    let (model, interval) = (&summary.models[0], summary.models[0].interval.unwrap());
    assert_eq!((model.overall, &summary.criteria[..]), (Some(0.5), &["x".to_owned()][..]));
    // The normal approximation gives 0.5 ± 0.098.
    assert!(
        (interval.high - 0.598).abs() < 0.02 && (interval.low - 0.402).abs() < 0.02,
        "{interval:?}"
    );
}
