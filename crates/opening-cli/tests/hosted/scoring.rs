use opening_data::{Benchmark, Question, Rubric, Winner};
use opening_eval::Evaluation;
use opening_judge::JudgeOptions;
use opening_openai::mock::Response;
use serde_json::json;

use super::{DEMO, Desk, steady_scorer};

#[test]
fn scores_are_written_as_released_and_only_failures_are_asked_again() {
    let desk = Desk::new(|request| match request.number {
        0 => Response::chat(r#"{"Correctness": 11}"#),
        _ => steady_scorer(request),
    });
    let line = format!("score {DEMO} --models careful,Human --out scores.json");
    let first = desk.hosted(&line).fails_with("Correctness: 11 is not from 0 to 10").json();
    assert_eq!(first["run"]["failures"][0]["reply"], r#"{"Correctness": 11}"#);
    desk.hosted(&line).fails_with("except 1 with a refused or unreadable reply");
    let second = desk.hosted(&format!("{line} --retry-failed")).succeeds().json();
    assert_eq!((&second["run"]["counts"]["reused"], desk.server.requests()), (&json!(11), 13));

    let score = &desk.json("scores.json")[0];
    assert_eq!(
        (&score["data_id"], &score["model"]["name"]),
        (&json!("0101001"), &json!("careful"))
    );
    assert!(
        Rubric::opening().criteria.iter().all(|c| score["score"][&c.name]["Score"].is_u64()),
        "{score}"
    );
    assert_eq!(
        desk.local("scores scores.json --format json").succeeds().json()["models"],
        second["models"]
    );
    desk.hosted(&format!("{line} --missing-answer forfeit")).fails_with("cannot be forfeited");
}

#[test]
fn a_users_rubric_is_sent_and_summarised() {
    let desk = Desk::new(|request| {
        assert!(String::from_utf8_lossy(&request.body).contains("Wit: It is funny."));
        Response::chat("Wit: 80/100")
    });
    desk.write("wit.json", json!({"name": "wit", "min": 0, "max": 100, "criteria": [{"name": "Wit", "description": "It is funny."}]}));
    desk.hosted(&format!("score {DEMO} --rubric wit.json --limit 2 --out scores.json")).succeeds();
    let summary = desk.local("scores scores.json --format json").succeeds().json();
    assert_eq!(desk.local("scores scores.run --format json").succeeds().json(), summary);
    assert_eq!(
        (&summary["rubric"], &summary["models"][0]["overall"]),
        (&json!("wit"), &json!(80.0))
    );
}

#[test]
fn interleaved_bench_is_generated_for_checked_scored_and_split_by_context() {
    let desk =
        Desk::new(|request| match String::from_utf8_lossy(&request.body).contains("<ANSWER>") {
            true => steady_scorer(request),
            false => Response::chat(r#"{"steps": [{"text": "Once upon a time."}]}"#),
        });
    std::fs::copy(format!("{}/images/cat.jpg", crate::common::DEMO), desk.path().join("cat.jpg"))
        .unwrap();
    desk.write("bench.json", json!([
        {"id": "e-1", "task_name": "image_editing", "image": ["cat.jpg"], "conversations": [{"value": "<image> Add a hat."}]},
        {"id": 2, "task_name": "storytelling", "image": [], "conversations": [{"value": "Tell a tale."}]},
    ]));
    let files = "--benchmark bench.json --outputs outputs";
    desk.hosted(&format!("generate {files} --name teller --text-only")).succeeds();
    desk.local(&format!("check {files}")).succeeds();
    let summary = desk.hosted(&format!("score {files} --out scores.json")).succeeds().json();
    assert_eq!(summary["rubric"], "InterleavedEval");
    let criteria =
        |topic: usize| summary["topics"][topic]["models"][0]["criteria"].as_object().unwrap().len();
    assert_eq!((criteria(0), criteria(1)), (3, 5));
    assert_eq!(summary["models"][0]["criteria"]["Perceptual Quality"]["mean"], 0.0);
    let table = desk.local("scores scores.json --benchmark bench.json").succeeds().stdout;
    assert!(
        table.contains("With a given context") && table.contains("Without a given context"),
        "{table}"
    );
}

#[test]
fn an_evaluation_takes_the_rubric_of_its_judges_options() {
    let desk = Desk::new(|_| Response::chat("Wit: 80/100"));
    desk.write("wit.json", json!({"name": "wit", "min": 0, "max": 100, "criteria": [{"name": "Wit", "description": "It is funny."}]}));
    let mut options = JudgeOptions::default();
    options.rubric = Some(Rubric::load(desk.path().join("wit.json")).unwrap());
    options.hosted.base_url = Some(desk.server.url());
    let benchmark = Benchmark::from_questions([Question::new("A joke?")]).unwrap();
    let by = |name: &str| {
        let two_models = Evaluation::new(&benchmark).answers("x", ["Ha."]).answers("y", ["Ho."]);
        two_models.judge_named(name.parse().unwrap()).judge_options(options.clone())
    };

    let scored = by("openai:m").score().unwrap();
    assert_eq!(scored.scores()[0].criteria["Wit"].value, 80.0);
    let judged = by("scores:openai:m").run().unwrap();
    assert_eq!(judged.verdicts()[0].winner, Winner::Tie);
}
