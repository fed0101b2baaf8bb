//! `opening exam`.

mod common;

use common::opening;
use tempfile::tempdir;

const ON_DEMO: &str = "exam --benchmark {demo}/benchmark.jsonl";

#[test]
fn an_exam_is_counted_sat_resumed_and_reported() {
    let folder = tempdir().unwrap();
    let exam = |flags: &str| {
        let line = format!("{ON_DEMO} --judge random --kinds order,one_card --format json {flags}");
        opening(folder.path(), &line).succeeds()
    };
    // One instance has a single step, and so no order.
    assert_eq!(exam("--dry-run").json()["judgements"], 2 * (6 + 5 + 5));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let first =
        exam("").says("It is fooled by one card of text").says("Report: exam-run/exams/").json();
    let again = exam("").json();
    assert_eq!((&again["probes"], &again["work"]["reused"]), (&first["probes"], &32.into()));
    let shuffled = &first["probes"][2];
    assert_eq!((&shuffled["kind"], &shuffled["skipped"]), (&"shuffled_steps".into(), &1.into()));
    assert!(shuffled["gold_wins"].as_f64() < Some(1.0));

    exam("--seed 0 --only text");
    opening(folder.path(), "report exam-run --out report").succeeds();
    let page = std::fs::read_to_string(folder.path().join("report/index.html")).unwrap();
    assert_eq!(page.matches("Gold answers against worse ones, by random").count(), 2);
}

#[test]
fn a_dry_run_estimates_a_hosted_judges_tokens() {
    let folder = tempdir().unwrap();
    let line = format!("{ON_DEMO} --kinds keywords --judge openai:any --dry-run --format json");
    let left = opening(folder.path(), &line).succeeds().json();
    assert!(
        left["requests"] == 12 && left["estimated_input_tokens"].as_u64() > Some(1_000),
        "{left}"
    );
}

#[test]
fn what_cannot_be_examined_is_refused_with_its_cause() {
    let folder = tempdir().unwrap();
    let pair = r#"{"id": "1", "input": [{"text": "Why?"}], "a": [{"text": "So."}], "b": [{"text": "No."}]}"#;
    std::fs::write(folder.path().join("pairs.jsonl"), pair).unwrap();
    for (line, message) in [
        ("exam", "--benchmark"),
        (
            "exam --pairs pairs.jsonl",
            "pairs.jsonl: has no pair on which people's votes take a side",
        ),
        (&format!("{ON_DEMO} --kinds blurr"), "\"blurr\" is none of"),
        (&format!("{ON_DEMO} --forms 101"), "at most 100 forms"),
        (&format!("{ON_DEMO} --budget 5"), "are for hosted judges"),
    ] {
        opening(folder.path(), line).fails_with(message);
    }
}
