//! A figure claims no more than the votes hold.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::opening;
use crate::folder_with;

/// `v.json`, in which each `(A, B, A's wins, B's wins)` is played from the first instance on.
fn played(results: &[(&str, &str, usize, usize)]) -> TempDir {
    let mut votes = String::new();
    for &(a, b, a_wins, b_wins) in results {
        for instance in 0..a_wins + b_wins {
            let winner = if instance < a_wins { "A" } else { "B" };
            votes += &format!("{instance} {a} {b} {winner},");
        }
    }
    folder_with(&[("v.json", &votes)])
}

fn column(board: &Value, key: &str) -> Value {
    board["models"].as_array().unwrap().iter().map(|model| model[key].clone()).collect()
}

#[test]
fn groups_that_never_met_are_neither_ranked_nor_tested_against_each_other() {
    let folder = played(&[("a", "b", 95, 5), ("c", "d", 70, 30)]);
    let run = |line: &str| opening(folder.path(), &format!("{line} --format json")).succeeds();
    let board = run("rank v.json").says("never met").json();
    assert_eq!(column(&board, "name"), json!(["a", "b", "c", "d"]));
    assert_eq!(column(&board, "group"), json!([1, 1, 2, 2]));
    let [first, second] = [1, 2].map(|rank| json!({"best": rank, "worst": rank}));
    assert_eq!(column(&board, "rank_range"), json!([first, second, first, second]));

    let compared = run("compare v.json").says("Pairs not tested").json();
    let pairs = compared["comparisons"].as_array().unwrap().iter();
    let tested = pairs.filter(|pair| !pair["difference"]["p"].is_null());
    let tested: Value = tested.map(|pair| json!([pair["first"], pair["second"]])).collect();
    assert_eq!(tested, json!([["a", "b"], ["c", "d"]]));
}

#[test]
fn a_barely_seen_model_leaves_the_others_ratings_as_sure_as_they_were() {
    let width = |folder: TempDir| {
        let board = opening(folder.path(), "rank v.json --format json").succeeds().json();
        let mut models = board["models"].as_array().unwrap().iter();
        let ends = &models.find(|model| model["name"] == "p").unwrap()["rating_interval"];
        ends["high"].as_f64().unwrap() - ends["low"].as_f64().unwrap()
    };
    let alone = width(played(&[("p", "q", 300, 200)]));
    let joined = width(played(&[("p", "q", 300, 200), ("rare", "p", 1, 0), ("rare", "q", 0, 1)]));
    assert!((28.0..36.0).contains(&alone) && (joined - alone).abs() < 2.0, "{alone} {joined}");
}

#[test]
fn with_uneven_opponents_the_ratings_give_the_order() {
    let folder = played(&[
        ("Human", "good", 300, 100),
        ("Human", "poor", 380, 20),
        ("good", "poor", 340, 60),
        ("Human", "Ours", 240, 160),
    ]);
    let ranked = opening(folder.path(), "rank v.json --new-model Ours --format json").succeeds();
    let board = ranked.says("the ratings give the order").json();
    assert_eq!(column(&board, "name"), json!(["Human", "Ours", "good", "poor"]));
    assert_eq!(board["ranked_by"], "rating");
    assert_eq!(board["models"][1]["rank_range"], json!({"best": 2, "worst": 2}));
    assert_eq!(board["models"][1]["win_rate"]["force_divided"], 0.4);
}

#[test]
fn two_answers_of_one_model_count_in_agreement() {
    let folder =
        folder_with(&[("people.json", "1 x x A,2 x y B"), ("judge.json", "1 x x B,2 x y B")]);
    let run = |line: &str| opening(folder.path(), &format!("{line} --format json")).succeeds();
    let agreed = run("agree people.json judge.json").json();
    let audited = run("audit people.json judge.json").json();
    for found in [&agreed["all"], &audited["judges"][0]["agreement"]] {
        assert_eq!(found["force_divided"]["battles"], 2);
        assert_eq!(found["force_divided"]["rate"], 0.5);
    }
}

#[test]
fn votes_that_were_not_anonymous_are_counted_and_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let vote = |winner: &str, anony: bool| json!({"model_a": "x", "model_b": "y", "winner": winner, "anony": anony});
    let log = json!([vote("model_a", true), vote("model_b", false), vote("model_b", false)]);
    std::fs::write(folder.path().join("log.json"), log.to_string()).unwrap();
    let sheet =
        "model_a,model_b,winner,Anony\nx,y,model_a,True\nx,y,model_b,FALSE\nx,y,model_b,0\n";
    std::fs::write(folder.path().join("log.csv"), sheet).unwrap();
    for file in ["log.json", "log.csv"] {
        let ranked = opening(folder.path(), &format!("rank {file}")).succeeds();
        ranked.says("x 1 100.00%").says("the rater knew the models: 2");
    }
}
