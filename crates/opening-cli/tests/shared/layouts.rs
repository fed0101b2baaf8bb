//! Answers as other tools save them, and real ready-made pairs.

use std::path::Path;

use opening_data::{Benchmark, Outputs, Verdicts};

use crate::common::{SHARED, opening};

#[test]
fn answers_that_other_tools_save_keep_their_image_or_fail_by_name() {
    let cases = Path::new(SHARED).join("cases/answers");
    let benchmark = Benchmark::read(cases.join("benchmark.jsonl")).unwrap();
    let outputs = Outputs::open(cases.join("outputs")).unwrap();
    let answer = |model| outputs.answer(&benchmark, model, &benchmark.instances()[0]);
    let content = |model| answer(model).unwrap().unwrap().content;
    for model in ["images-key", "image-path-key", "data-url", "nested", "markdown"] {
        let decoded = content(model).images().filter(|image| image.decode().is_ok()).count();
        assert_eq!(decoded, 1, "{model}");
    }
    assert!(content("nan-image").has_text() && !content("nan-image").has_image());
    let avif = content("avif").images().next().unwrap().decode().unwrap_err().to_string();
    assert!(avif.contains("AVIF"), "{avif}");
    let half = answer("half-character").unwrap_err().to_string();
    assert!(half.contains("0101001.json") && half.contains("half"), "{half}");
}

#[test]
fn a_nan_in_a_field_that_is_not_read_costs_no_vote() {
    let ranked =
        opening(Path::new(SHARED), "rank cases/votes/nan.json --format json").succeeds().json();
    let best = &ranked["models"][0];
    assert_eq!((&best["name"], &best["battles"]), (&"x".into(), &1.into()));
    assert_eq!(best["win_rate"]["ties_zero"], 1.0);
}

#[test]
fn every_pair_of_the_exam_is_judged_and_every_vote_is_kept() {
    for set in ["autoj", "llmbar", "metaphors", "mmrb2", "pandalm"] {
        let file = format!("exam/{set}/pairs.jsonl");
        let text = std::fs::read_to_string(Path::new(SHARED).join(&file)).unwrap();
        let record = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
        let votes_of_each =
            text.lines().map(|line| record(line)["votes"].as_array().unwrap().len());
        let votes_of_each = Vec::from_iter(votes_of_each);

        let folder = tempfile::tempdir().unwrap();
        let line =
            format!("judge --pairs {{shared}}/{file} --judge random --out v.json --votes p.json");
        opening(folder.path(), &line).succeeds().never_says("not read");
        let count = |file| Verdicts::read(folder.path().join(file)).unwrap().verdicts.len();
        assert_eq!(count("v.json"), votes_of_each.len(), "{set}");
        assert_eq!(count("p.json"), votes_of_each.iter().sum::<usize>(), "{set}");
    }
}
