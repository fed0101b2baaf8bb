//! Scores and hosted judges.

use std::path::Path;

use crate::common::{SHARED, opening};

const SCORES: &str = "scores {shared}/opening/Interleaved_Arena/gpt-score_results.json";

#[test]
fn the_released_summary_is_reproduced_cell_for_cell() {
    let ours =
        opening(Path::new("."), &format!("{SCORES} --compat reference --format csv")).succeeds();
    let released = format!("{SHARED}/opening/Interleaved_Arena/model_score_summaries.csv");
    let released = std::fs::read_to_string(released).unwrap();
    assert_eq!(Vec::from_iter(ours.stdout.lines()), Vec::from_iter(released.lines()));
}

#[test]
fn by_default_repeated_rows_count_once_and_nothing_is_rounded() {
    let finished = opening(Path::new("."), &format!("{SCORES} --format json")).succeeds();
    assert!(finished.stderr.contains("Repeated rows, averaged into one: 8"), "{}", finished.stderr);
    let summary = finished.json();
    let models = summary["models"].as_array().unwrap();
    assert_eq!(models.iter().map(|m| m["instances"].as_u64().unwrap()).sum::<u64>(), 1622 - 8);
    assert_eq!(summary["common_instances"], 0);

    // This model has no repeated row, so its overall is the plain mean of all its marks.
    let path = format!("{SHARED}/opening/Interleaved_Arena/gpt-score_results.json");
    let rows: Vec<serde_json::Value> =
        serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let rows = rows.iter().filter(|row| row["model"]["name"] == "SEED-X");
    let marks = rows.flat_map(|row| row["score"].as_object().unwrap().values());
    let marks = Vec::from_iter(marks.map(|mark| mark["Score"].as_f64().unwrap()));
    let ours = models.iter().find(|m| m["name"] == "SEED-X").unwrap()["overall"].as_f64().unwrap();
    assert!((ours - marks.iter().sum::<f64>() / marks.len() as f64).abs() < 1e-12);
}

#[test]
fn the_built_in_signals_are_scores_with_their_own_total() {
    let folder = tempfile::tempdir().unwrap();
    let line = "score --benchmark {demo}/benchmark.jsonl --outputs {demo}/outputs --judge builtin \
        --models off-topic,careful --limit 2 --out scores.json";
    opening(folder.path(), line).succeeds();
    let summary = opening(folder.path(), "scores scores.json --format json").succeeds().json();
    let best = &summary["models"][0];
    assert_eq!(best["name"], "careful");
    assert!(best["criteria"]["image_step_fit"]["mean"].as_f64() > Some(0.0), "{best}");

    let written =
        opening_data::Scores::read(folder.path().join("scores.json"), None).unwrap().scores;
    assert_eq!(best["overall"], written[1].criteria[opening_data::OVERALL].value);
}
