//! Rubrics, score files and InterleavedBench.

use std::path::PathBuf;

use opening_data::{Benchmark, Criterion, Rubric, Scores, TaskId, write_json};
use serde_json::{Value, json};

fn file(value: &Value) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.json");
    write_json(&path, value).unwrap();
    (folder, path)
}

fn two_criteria() -> Rubric {
    let criteria = ["Correctness", "Image-Text Coherency"].map(|name| Criterion::new(name, ""));
    Rubric::new("two", 0.0, 10.0, criteria.into())
}

#[test]
fn scores_are_read_in_every_plain_shape() {
    for reply in [
        r#"{"Correctness": {"Score": 8, "Justification": "ok"}, "Image-Text Coherency": {"Score": 6.5}}"#,
        "Here it is:\n```json\n{\"correctness\": \"8/10\", \"image_text_coherence\": \"6.5\",}\n```",
        r#"{"scores": {"1. Correctness": [8, "ok"], "2) Image-Text Coherency (0-10)": 6.5}, "Overall": 7}"#,
        r#"[{"criterion": "Correctness", "rating": 8}, {"name": "Image-Text Coherency", "score": 6.5}]"#,
        r#"{"Correctness Score": 8, "Correctness Justification": "ok", "Image-Text Coherency Score": 6.5}"#,
        r#"{"scores": {"Correctness": 8, "Image-Text Coherency": 6.5}, "justifications": {"Correctness": "ok"}}"#,
        "{'Correctness': {'score': 8, 'reason': \"it's ok\"}, 'Image-Text Coherency': {'score': 6.5}}",
        "<think>Correctness: 1</think>\n1. **Correctness**: 8 out of 10. Fine.\n- Image-Text Coherency - 6.5 (so-so)",
        "### Correctness\n- Score: 8\n- Justification: ok\n\n### Image-Text Coherency\nScore: 6.5/10\n### Overall\nScore: 7",
        "| Criterion | Score |\n|---|---|\n| Correctness | 8 | 2 slips |\n| Image-Text Coherency | 6.5 |",
    ] {
        let (criterion_scores, problems) = two_criteria().read_reply(reply);
        let scores: Vec<f64> = criterion_scores.values().map(|given| given.value).collect();
        assert_eq!((scores, problems), (vec![8.0, 6.5], vec![]), "{reply}");
    }
}

#[test]
fn what_is_not_one_score_on_the_scale_is_never_guessed() {
    for given in [
        "11",
        "-1",
        "\"7-8\"",
        "\"7,5\"",
        "\"7 or 8\"",
        "\"4/5\"",
        "\"N/A\"",
        "null",
        "true",
        "[7, 8]",
        "\"3 steps are wrong\"",
        "\"80%\"",
    ] {
        let reply = format!(r#"{{"Correctness": {given}, "Image-Text Coherency": 5}}"#);
        let (criterion_scores, problems) = two_criteria().read_reply(&reply);
        assert_eq!((criterion_scores.len(), problems.len()), (1, 1), "{reply}");
        assert!(problems[0].starts_with("Correctness: "), "{problems:?}");
    }
    let (criterion_scores, problems) = two_criteria().read_reply("Correctness: 3\nCorrectness: 9");
    assert!(criterion_scores.is_empty() && problems[0].contains("both 3 and 9"), "{problems:?}");
    assert!(two_criteria().read_reply(&"{[".repeat(200_000)).0.is_empty());
}

#[test]
fn a_file_gives_its_usable_scores_and_says_what_is_not() {
    let whole: Value = Rubric::opening().criteria.into_iter().map(|c| (c.name, json!(5))).collect();
    let mut flawed = whole.clone();
    (flawed["Completeness"], flawed["Overall"]) = (json!(55), json!(5));
    let (_folder, path) = file(&json!([
        {"instance_id": 101001, "model": {"name": "m"}, "score": whole.to_string()},
        {"data_id": "0101002", "model": "m", "score": flawed},
        {"data_id": "0101003", "model": "m", "score": "I cannot help with that."},
        {"data_id": "0101004", "model": "m", "score": {"error": 429}},
    ]));
    let read = Scores::read(&path, None).unwrap();
    let sizes: Vec<_> = read.scores.iter().map(|s| (&*s.instance, s.criteria.len())).collect();
    assert_eq!(sizes, [("0101001", 7), ("0101002", 6)]);
    assert_eq!(read.unusable.len(), 2);
    let flaw = read.flaws[0].to_string();
    assert!(flaw.contains("record 2") && flaw.contains("55 is not") && flaw.contains("Overall"));

    write_json(&path, &read.scores[..1]).unwrap();
    assert_eq!(Scores::read(&path, None).unwrap().scores, read.scores[..1]);
}

#[test]
fn another_rubrics_scores_are_taken_as_written() {
    let criterion_scores = json!({"Correctness": {"Score": 85}, "Wit": {"Score": -0.5}});
    let (_folder, path) =
        file(&json!({"data_id": "1", "model": "m", "score": criterion_scores, "rubric": "x"}));
    let scores = Scores::read(&path, None).unwrap().scores;
    assert_eq!(Vec::from_iter(scores[0].criteria.values().map(|m| m.value)), [85.0, -0.5]);
}

#[test]
fn a_rubric_file_is_checked() {
    let mut rubric = json!({"name": "mine", "min": 1, "max": 3, "criteria": [
        {"name": "Wit", "description": "It is funny.", "needs": "text"}]});
    assert_eq!(Rubric::load(file(&rubric).1.with_file_name("absent")).ok(), None);
    let load = |rubric: &Value| {
        let (_folder, path) = file(rubric);
        Rubric::load(path).map_err(|error| error.to_string())
    };
    assert_eq!(load(&rubric).unwrap().criteria[0].name, "Wit");
    rubric["max"] = json!(1);
    assert!(load(&rubric).unwrap_err().contains("`min` must be below"));
    rubric["name"] = json!("opening");
    assert!(load(&rubric).unwrap_err().contains("built-in"));
    assert_eq!(Rubric::load("interleaved-eval").unwrap().problem(), None);
}

#[test]
fn interleaved_bench_loads_as_a_benchmark() {
    let (_folder, path) = file(&json!([
        {"id": "s-1", "task_name": "story", "image": [], "conversations": [{"value": "Tell one."}]},
        {"id": 7, "task_name": "editing", "image": ["a.png", "b.png"], "conversations": [
            {"from": "human", "value": "Here: <image> Add a hat."}, {"value": "<image>"}]},
    ]));
    let benchmark = Benchmark::read(&path).unwrap();
    let (story, edit) = (benchmark.get("s-1").unwrap(), benchmark.get("7").unwrap());
    assert!(benchmark.is_split_by_context() && story.gold.is_empty());
    assert_eq!(
        [story.task, edit.task],
        [TaskId { topic: 2, task: 2 }, TaskId { topic: 1, task: 1 }]
    );
    let steps: Vec<_> = edit.input.iter().map(|s| (&*s.text, s.image.as_deref())).collect();
    assert_eq!(steps, [("Here: <image>", Some("a.png")), ("Add a hat.", None)]);
    assert_eq!(edit.gold[0].image.as_deref(), Some("b.png"));

    let (_folder, path) = file(&json!(
        {"id": 1, "task_name": "t", "image": ["a.png"], "conversations": [{"value": "No mark."}]}));
    assert!(Benchmark::read(path).unwrap_err().to_string().contains("1 more paths"));
}
