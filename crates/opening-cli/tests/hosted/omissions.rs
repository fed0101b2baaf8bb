//! What a figure leaves out or pools is said wherever the figure is shown.

use opening_openai::mock::Response;
use serde_json::json;

use super::common::{OWN, write_answers, write_questions};
use super::{DEMO, Desk, keyword_judge, steady_judge, steady_scorer};

/// `ours` wins every other battle, and the judge refuses every other one of its losses.
fn desk_with_refusals() -> Desk {
    let desk = Desk::new(keyword_judge);
    write_questions(desk.path(), 40);
    write_answers(desk.path(), "ours", 40, |n| ["GOOD", "Poor", "GOOD", "TABOO"][n % 4].into());
    write_answers(desk.path(), "theirs", 40, |n| ["Poor", "GOOD"][n % 2].into());
    desk
}

#[test]
fn every_command_that_reads_a_run_counts_its_failures_per_model() {
    let desk = desk_with_refusals();
    std::fs::remove_file(desk.path().join("outputs/theirs_output/q0.json")).unwrap();
    desk.local("sample --benchmark questions.jsonl --models ours,theirs --out battles.json")
        .succeeds();
    desk.hosted(&format!("judge {OWN} --battles battles.json --judge openai --out v.json"))
        .fails_with("10 of 40 battles have no verdict");
    desk.write("people.json", desk.read("v.json"));

    let ranked = desk.local("rank v.run --format json").succeeds().json();
    let ours = json!({"name": "ours", "failed": 10, "skipped": 1, "not_reached": 0});
    assert_eq!(ranked["omissions"]["runs"][0]["models"][0], ours);
    for line in [
        "rank v.run",
        "rank v.json",
        "rank v.run/verdicts.json",
        "compare v.run",
        "agree people.json v.run",
        "audit people.json v.run",
        "correct people.json v.run",
        "correlate people.json v.run",
        "raters v.run",
        "sample --benchmark questions.jsonl --adaptive v.run --count 1 --out next.json",
    ] {
        desk.local(line).succeeds().says("11 of the 40 battles of v.run").says("ours 10 1 0");
    }
    desk.local("report v.json --out report").succeeds();
    assert!(desk.read("report/index.html").contains("11 of the 40 battles"));
}

#[test]
fn battles_that_a_stopped_run_never_reached_are_counted_per_model() {
    let desk = Desk::with_battles(|request| match request.number {
        ..6 => steady_judge(request),
        _ => Response::error(401, "invalid_api_key", "Revoked."),
    });
    desk.judge("--out v.json --concurrency 1").fails_with("API key");
    let ranked = desk.local("rank v.run --format json").succeeds().json();
    let run = &ranked["omissions"]["runs"][0];
    let models = run["models"].as_array().unwrap();
    let per_model: u64 = models.iter().map(|model| model["not_reached"].as_u64().unwrap()).sum();
    let not_reached = run["not_reached"].as_u64().unwrap();
    assert!(not_reached >= 29 && per_model == 2 * not_reached, "{run}");
}

#[test]
fn a_lone_shard_says_so_and_all_shards_together_do_not() {
    let desk = Desk::with_battles(steady_judge);
    (0..2).for_each(|i| _ = desk.judge(&format!("--out {i}.json --shard {i}/2")).succeeds());
    desk.local("rank 0.run").succeeds().says("only shard 0/2");
    desk.local("compare 1.json").succeeds().says("only shard 1/2");
    desk.local("rank 0.run 1.run").succeeds().never_says("only shard");
}

#[test]
fn shards_that_saw_different_answers_are_not_merged() {
    let desk = Desk::new(keyword_judge);
    write_questions(desk.path(), 8);
    write_answers(desk.path(), "steady", 8, |_| "Fair".into());
    let shard = |index: usize| {
        let flags = format!("--judge openai --run {index} --shard {index}/2");
        desk.hosted(&format!("eval {OWN} {flags}")).succeeds();
    };
    write_answers(desk.path(), "changing", 8, |_| "Poor".into());
    shard(0);
    write_answers(desk.path(), "changing", 8, |_| "GOOD".into());
    shard(1);
    desk.local("merge 0 1 --out all.json").fails_with("the answers of changing changed");
    assert!(!desk.path().join("all.json").exists());

    shard(0);
    desk.local("merge 0 1 --out all.json").succeeds().never_says("cannot be checked");
    desk.local("rank all.json").succeeds().says("changing 8 100.00%");
}

#[test]
fn pooled_scores_show_each_models_judge_and_warn() {
    let desk = Desk::new(steady_scorer);
    let score = |flags: &str| desk.hosted(&format!("score {DEMO} {flags}")).succeeds();
    score("--models careful --judge openai:mine --out mine.json");
    let published = json!([{"data_id": "0101001", "model": "old", "score": {"Correctness": 7}}]);
    desk.write("published.json", published);

    let pooled = desk.local("scores mine.json published.json --format json").succeeds();
    let summary = pooled.says("pool the scores of 2 judges").json();
    let judge_of = |name: &str| {
        let mut models = summary["models"].as_array().unwrap().iter();
        models.find(|model| model["name"] == name).unwrap()["judges"].to_string()
    };
    assert!(judge_of("careful").contains("mine") && !judge_of("old").contains("mine"));
    desk.local("scores mine.json published.json").succeeds().says("by several judges");

    score("--models hasty --judge openai:mine --temperature 1 --out warm.json");
    desk.local("scores mine.json warm.json").succeeds().says("different prompts or settings");
}

#[test]
fn pooled_verdicts_of_different_judges_or_prompts_warn() {
    let desk = Desk::with_battles(steady_judge);
    for name in ["plain", "stern"] {
        desk.write(&format!("{name}.prompt"), json!({"system": name, "request": "Which?"}));
        desk.judge(&format!("--prompt {name}.prompt --out {name}.json")).succeeds();
    }
    desk.local(&format!("judge {DEMO} --battles battles.json --judge random --out coin.json"))
        .succeeds();
    desk.local("rank plain.json").succeeds().never_says("these figures pool");
    desk.local("rank plain.json stern.json").succeeds().says("different prompts or settings");
    desk.local("rank plain.json coin.json").succeeds().says("verdicts of different judges");
}

#[test]
fn a_judge_that_always_says_a_gives_only_ties_and_its_flips_are_reported() {
    let desk = Desk::with_battles(|_| Response::chat("A is better"));
    desk.judge("--orders both --out v.json").succeeds().says("ties: 36 of 36 (100.0%)");
    let ranked = desk.local("rank v.json --format json").succeeds().json();
    assert_eq!(ranked["dissent"]["flipped"], 36);
    let models = ranked["models"].as_array().unwrap();
    assert!(models.iter().all(|model| model["win_rate"]["ties_half"] == 0.5), "{ranked:#}");
}

#[test]
fn a_hosted_judge_reads_a_break_between_steps_except_in_the_local_layout() {
    let desk = Desk::new(|request| {
        Response::chat(&format!("A is better\n{}", request.json()["messages"][1]))
    });
    write_questions(desk.path(), 1);
    write_answers(desk.path(), "theirs", 1, |_| "Wait".into());
    let steps = json!([{"text": "Boil water"}, {"text": "Pour it"}]);
    desk.write("outputs/ours_output/q0.json", json!({"conversations": [{"output": steps}]}));
    let sent = |flags: &str| {
        desk.hosted(&format!("eval {OWN} --judge openai --run run {flags}")).succeeds();
        desk.json("run/verdicts.json")[0]["explanation"].to_string()
    };
    assert!(sent("").contains(r"Boil water\\nPour it"));
    assert!(sent("--local-prompt").contains("Boil waterPour it"));
}

#[test]
fn a_run_knows_the_tasks_of_its_own_ids_and_a_bare_file_asks_for_them() {
    let desk = desk_with_refusals();
    desk.local(&format!("eval {OWN} --judge random --run run")).succeeds();
    desk.local("rank run --by task").succeeds().says("Even ours 20").says("Odd ours 20");
    desk.write("bare.json", desk.read("run/verdicts.json"));
    desk.local("rank bare.json --by task").fails_with("--benchmark");
    desk.local("rank bare.json --by task --benchmark questions.jsonl").succeeds().says("Even");
}
