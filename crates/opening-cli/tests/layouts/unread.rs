//! Nothing is dropped in silence.

use serde_json::json;

use crate::common::opening;
use crate::{OWN, answer, lines, png, save, with_questions};

#[test]
fn a_field_or_a_file_that_was_not_read_is_named_by_check_and_by_eval() {
    let folder = with_questions(1);
    let at = folder.path();
    let record = json!({"id": "car-1", "response": "A car.", "figure": "car.png", "seconds": 3});
    save(at, "outputs/ada.jsonl", lines([record]));
    save(at, "outputs/bee/car-1.md", "A van.");
    save(at, "outputs/bee/car-1-drawing.png", png(1));
    let checked = opening(at, &format!("check {OWN} --strict")).fails_with("problems to fix: 2");
    checked.says("`figure`").says("car-1-drawing.png").never_says("`seconds`");
    opening(at, &format!("eval {OWN} --run run --judge random"))
        .succeeds()
        .says("`figure` was not read");
}

#[test]
fn an_unknown_shape_gets_an_example_of_a_known_one() {
    let folder = with_questions(1);
    let records = [1, 2].map(|n| json!({"id": format!("car-{n}"), "gen": "A car."}));
    save(folder.path(), "outputs/ada.jsonl", lines(records));
    let refused = opening(folder.path(), &format!("eval {OWN} --run run --judge random"));
    refused.fails_with("ada.jsonl").says(r#"an answer looks like {"id": "q1", "steps""#);
    save(folder.path(), "other.jsonl", lines([json!({"id": 1, "ask": "Why?"})]));
    opening(folder.path(), "check --benchmark other.jsonl")
        .fails_with("")
        .says("a question looks like");
}

#[test]
fn nan_is_null_and_half_a_character_fails_only_its_own_record() {
    let folder = with_questions(3);
    let records = [
        r#"{"id": "car-1", "steps": [{"text": "A car.", "image": NaN}], "loss": -Infinity}"#,
        r#"{"id": "car-2", "response": "Half \ud83d"}"#,
        r#"{"id": "car-3", "response": NaN}"#,
    ];
    save(folder.path(), "outputs/ada.jsonl", records.join("\n"));
    let first = answer(folder.path(), "ada", "car-1").unwrap().unwrap();
    assert!(!first.content.has_image() && first.missing_images.is_empty());
    let refusal = answer(folder.path(), "ada", "car-2").unwrap_err().to_string();
    assert!(refusal.contains("ada.jsonl") && refusal.contains("line 2"), "{refusal}");
    assert!(answer(folder.path(), "ada", "car-3").unwrap().is_none());
}
