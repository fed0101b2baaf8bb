//! Scores and hosted judges.

use std::path::Path;

use opening_openai::mock::{Mock, Response};
use serde_json::{Value, json};

use crate::common::{OWN, SHARED, opening, write_answers, write_questions};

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

    // This model has no repeated row, so its overall is the plain mean of all its scores.
    let path = format!("{SHARED}/opening/Interleaved_Arena/gpt-score_results.json");
    let rows: Vec<serde_json::Value> =
        serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let rows = rows.iter().filter(|row| row["model"]["name"] == "SEED-X");
    let criterion_scores = rows.flat_map(|row| row["score"].as_object().unwrap().values());
    let criterion_scores =
        Vec::from_iter(criterion_scores.map(|given| given["Score"].as_f64().unwrap()));
    let ours = models.iter().find(|m| m["name"] == "SEED-X").unwrap()["overall"].as_f64().unwrap();
    assert!(
        (ours - criterion_scores.iter().sum::<f64>() / criterion_scores.len() as f64).abs() < 1e-12
    );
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

#[test]
fn every_reply_of_the_cases_has_its_right_value() {
    #[derive(serde::Deserialize)]
    struct Case {
        case: String,
        status: u16,
        body: Box<serde_json::value::RawValue>,
        right: String,
    }
    let lines = std::fs::read_to_string(format!("{SHARED}/cases/replies.jsonl")).unwrap();
    for line in lines.lines() {
        let Case { case, status, body, right } = serde_json::from_str(line).unwrap();
        let refused = [("log-prob", "logprobs"), ("temperature", "temperature")];
        let refused =
            refused.into_iter().find(|(word, _)| case.contains(word)).map(|found| found.1);
        let reads_old_cap = right.contains("the cap");
        let server = Mock::start(move |request| {
            let has = |field| request.json().get(field).is_some();
            match refused.is_some_and(|field| !has(field)) || (reads_old_cap && has("max_tokens")) {
                true => Response::chat("B is better"),
                false => Response::new(status, &body),
            }
        });
        let (server, folder) = (server.unwrap(), tempfile::tempdir().unwrap());
        let words = if case.contains("16,000") { 6000 } else { 20 };
        write_questions(folder.path(), 30);
        for model in ["x", "y"] {
            write_answers(folder.path(), model, 30, |_| format!("{model} ").repeat(words));
        }
        let line = format!(
            "eval {OWN} --run run --no-report --judge openai:m --base-url {} --concurrency 1 \
             --max-tokens 50 --retries 0",
            server.url()
        );
        let finished = opening(folder.path(), &line);
        match right.as_str() {
            "the run stops" => {
                finished.fails_with("stopped: the server answered 400");
                assert!(server.requests() <= 5, "{case}");
            }
            "a failure that names the context length" => {
                finished.fails_with("30 of 30 battles have no verdict").says("context length");
            }
            _ => {
                finished.succeeds().never_says("9000");
                let verdicts = std::fs::read(folder.path().join("run/verdicts.json")).unwrap();
                let verdicts: Vec<Value> = serde_json::from_slice(&verdicts).unwrap();
                assert!(verdicts.iter().all(|verdict| verdict["winner"] == json!("B")), "{case}");
                assert_eq!(server.requests(), 30 + usize::from(refused.is_some()), "{case}");
            }
        }
    }
}

#[test]
fn the_published_rows_of_the_bridge_are_the_released_ones() {
    let folder = tempfile::tempdir().unwrap();
    let criterion_scores =
        opening_data::Rubric::opening().criteria.into_iter().map(|c| (c.name, 5));
    let score = json!([{"data_id": "0101001", "model": "mine", "score": Value::from_iter(criterion_scores),
        "rubric": "OpenING", "judge": "gpt-4o, official prompt"}]);
    std::fs::write(folder.path().join("scores.json"), score.to_string()).unwrap();
    let summary = opening(folder.path(), "scores scores.json --format json").succeeds().json();
    let rows = summary["beside_published"]["rows"].as_array().unwrap();
    let ours = rows.iter().filter(|row| row["published"] == true);
    let ours = ours.map(|row| (row["model"].as_str().unwrap(), row["overall"].as_f64().unwrap()));

    let released = format!("{SHARED}/opening/Interleaved_Arena/model_score_summaries.csv");
    let released = std::fs::read_to_string(released).unwrap();
    let cells = released.lines().skip(1).map(|line| Vec::from_iter(line.split(',')));
    let released = cells.map(|cells| (cells[2], cells[10].parse::<f64>().unwrap()));
    assert_eq!(Vec::from_iter(ours), Vec::from_iter(released));
}
