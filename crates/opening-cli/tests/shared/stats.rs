//! Figures from verdicts.

use std::path::Path;

use crate::common::{SHARED, opening};

fn json(folder: &str, line: &str) -> serde_json::Value {
    let line = format!("{line} --rounds 100 --format json");
    opening(&Path::new(SHARED).join(folder), &line).succeeds().json()
}

fn rounded(value: &serde_json::Value, places: usize) -> String {
    format!("{:.places$}", value.as_f64().unwrap())
}

#[test]
fn the_released_verdicts_rank_and_agree_as_published() {
    let run = |line| json("opening/Interleaved_Arena", line);
    let board = run("rank judge_modelAB_results.json");
    assert_eq!(board["ranked_by"], "win_rate");
    let best = &board["models"][0];
    assert_eq!(rounded(&best["win_rate"]["force_divided"], 4), "0.8328");
    assert_eq!(rounded(&best["rating"], 1), "1214.8");
    let agreed = run("agree judge_modelAB_results.json intjudge_rag-judge_modelAB_results.json \
                      --unseen anole,SEED-LLaMA,NExT-GPT");
    assert_eq!(rounded(&agreed["unseen"]["force_divided"]["rate"], 4), "0.8075");
    assert_eq!(agreed["unseen"]["force_divided"]["battles"], 2_119);
}

#[test]
fn the_crowd_of_llmfao_is_read_as_it_is() {
    let raters = json("llmfao", "raters crowd-comparisons.csv");
    assert_eq!(rounded(&raters["krippendorff_alpha"], 6), "0.290595");
    let audited = json("llmfao", "audit crowd-comparisons.csv gpt4-crowd-comparisons.csv");
    assert_eq!(audited["judges"][0]["battles"], 2_139);
}

#[test]
fn the_small_cases_of_votes_give_their_right_values() {
    let run = |line| json("cases/votes", line);
    let agreed = run("agree same-model-people.csv same-model-judge.csv");
    assert_eq!(agreed["all"]["force_divided"]["battles"], 2);
    assert_eq!(agreed["all"]["force_divided"]["rate"], 0.5);
    assert_eq!(run("rank one-hot.csv")["models"][0]["win_rate"]["ties_half"], 2.5 / 4.0);

    let board = run("rank rare-model.csv");
    let p = board["models"].as_array().unwrap().iter().find(|model| model["name"] == "p").unwrap();
    let [low, high] = ["low", "high"].map(|end| p["rating_interval"][end].as_f64().unwrap());
    assert!((26.0..38.0).contains(&(high - low)), "{p:#}");
}
