//! The report of the released verdicts and scores, and the labelling of the released instances.

use opening_data::{Benchmark, write_json};
use serde_json::json;

use crate::common::{SHARED, opening};
use crate::server::Server;

#[test]
fn the_report_shows_the_published_figures_with_no_answers_or_images() {
    let folder = tempfile::tempdir().unwrap();
    let families =
        [("Gemini1.5+Flux", "pipeline"), ("GPT-4o+DALL-E3", "Pipeline"), ("Anole", "end-to-end")];
    let roster = families.map(|(name, family)| json!({"0": {"name": name, "family": family}}));
    write_json(folder.path().join("roster.json"), &roster).unwrap();
    let arena = "{shared}/opening/Interleaved_Arena";
    let line = format!(
        "report people={arena}/judge_modelAB_results.json \
         IntJudge={arena}/intjudge_rag-judge_modelAB_results.json \
         --scores {arena}/gpt-score_results.json --roster roster.json --out out \
         --benchmark {{shared}}/opening/OpenING-benchmark/test_data.jsonl"
    );
    opening(folder.path(), &line).succeeds();

    let table = |name: &str| std::fs::read_to_string(folder.path().join("out/tables").join(name));
    let row = |name: &str, key: &str| {
        table(name).unwrap().lines().find(|row| row.contains(key)).unwrap().to_owned()
    };
    for (name, key, figures) in [
        ("leaderboard-1.tex", "Human", &["83.28", "86.03", "68.17", "78.55", "1215"][..]),
        ("leaderboard-2.tex", "gill", &["24.78"]),
        ("audit.tex", "IntJudge", &["4301", "82.42", "66.45", "91.11", "0.648"]),
    ] {
        let row = row(name, key);
        assert!(
            figures
                .iter()
                .all(|figure| row.replace("\\textbf{", "").contains(&format!("& {figure}"))),
            "{row}"
        );
    }
    assert_eq!(table("topics-1-force_divided.csv").unwrap().lines().count(), 1 + 23);
    assert_eq!(table("scores-1.csv").unwrap().lines().count(), 1 + 11);
    let grouped = table("families-1.csv").unwrap();
    let leads = ["Pipeline,GPT-4o", "Pipeline,Gemini", "end-to-end,anole", "none given,Human"];
    let rows = Vec::from_iter(grouped.lines().skip(1));
    assert_eq!(rows.len(), 11, "{grouped}");
    assert!(rows.iter().zip(leads).all(|(row, lead)| row.starts_with(lead)), "{grouped}");
}

#[test]
fn opening_and_saving_every_released_instance_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("{SHARED}/opening/OpenING-benchmark/test_data.jsonl");
    opening(
        folder.path(),
        "labels import {shared}/opening/OpenING-benchmark/test_data.jsonl --out labels",
    )
    .succeeds();
    let server = Server::start(folder.path(), "--labels labels");
    let (editor, released) = (server.link("Editors"), Benchmark::read(file).unwrap());
    assert_eq!(released.instances().len(), 2160);
    for instance in released.instances() {
        let opened = editor.get(&format!("api/instances/{}", instance.id)).json();
        let change = json!({"base": opened["version"], "draft": opened["draft"]});
        assert_eq!(editor.call("POST", "api/instances", &change).json()["saved"], opened);
        let saved =
            Benchmark::read(folder.path().join(format!("labels/{}.json", instance.id))).unwrap();
        let saved = &saved.instances()[0];
        let pairs =
            saved.input.iter().chain(&saved.gold).zip(instance.input.iter().chain(&instance.gold));
        assert_eq!(
            pairs.filter(|(now, then)| now.text == then.text).count(),
            instance.input.len() + instance.gold.len()
        );
    }
}
