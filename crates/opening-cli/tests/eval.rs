//! `check`, `judge` and `eval`, as a user runs them.

mod common;

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use common::{DEMO, Finished, command, copy_folder, opening};
use opening_data::{Answer, Benchmark, Instance, StepRecord, TaskId};
use serde_json::json;

const ON_DEMO: &str = "--benchmark {demo}/benchmark.jsonl --outputs {demo}/outputs";

#[test]
fn the_demo_ranks_its_models_by_their_quality_and_then_works_offline() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("eval {ON_DEMO} --run run --all-pairs --format json");
    let first = opening(folder.path(), &line).succeeds().json();
    let names = first["models"].as_array().unwrap().iter().map(|model| &model["name"]);
    // The questions ask for pictures, and `wordy` has none.
    assert!(names.eq(["careful", "hasty", "wordy", "off-topic"].iter()), "{first:#}");
    assert!(first["judge"].as_str().unwrap().starts_with("builtin"));

    let again =
        Finished::of(command(folder.path(), &line).env("HF_HUB_OFFLINE", "1")).succeeds().json();
    assert_eq!(
        (&again["models"], &again["run"]["counts"]["reused"]),
        (&first["models"], &json!(36))
    );
    assert!(
        fs::read_to_string(folder.path().join("run/report/index.html")).unwrap().contains("hasty")
    );
    let ranked = opening(folder.path(), "rank run/verdicts.json").succeeds();
    assert!(ranked.stdout.contains("builtin:2 (SigLIP 2 + multilingual MiniLM, int8)"));
}

#[test]
fn a_run_that_began_in_f32_goes_on_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("eval {ON_DEMO} --run run --limit 1 --no-report --format json");
    opening(folder.path(), &format!("{line} --precision f32")).succeeds();
    let resumed = opening(folder.path(), &line).succeeds().says("goes on in it").json();
    assert_eq!(resumed["run"]["counts"]["reused"], 1);
}

#[test]
fn a_missing_runtime_or_model_is_a_clear_error() {
    let folder = tempfile::tempdir().unwrap();
    let eval = || command(folder.path(), &format!("eval {ON_DEMO} --run run"));
    for library in ["/nowhere/libonnxruntime.so", "nowhere.so", &format!("{DEMO}/README.md")] {
        Finished::of(eval().env("ORT_DYLIB_PATH", library)).fails_with("cannot load ONNX Runtime");
    }
    Finished::of(eval().env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", folder.path()))
        .fails_with("HF_HUB_OFFLINE");
    Finished::of(eval().args(["--judge", "local:./no/such/folder"]))
        .fails_with("neither a folder nor a Hub id");
    Finished::of(eval().args(["--models", "careful,hastey"])).fails_with("did you mean \"hasty\"");
}

#[test]
fn check_lists_every_problem_and_a_run_fails_only_the_battles_they_touch() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    copy_folder(DEMO.as_ref(), folder.path());
    let check = || {
        opening(folder.path(), "check --benchmark benchmark.jsonl --outputs outputs --format json")
    };
    let clean = check().succeeds().json();
    assert_eq!(clean["problems"], json!([]));
    assert_eq!(
        (&clean["models"][3]["name"], &clean["models"][3]["no_image"]),
        (&json!("wordy"), &json!(1.0))
    );
    assert_eq!(clean["models"][2]["neither"], 1.0 / 6.0);

    fs::write(at("outputs/careful_output/0101001.json"), "{").unwrap();
    fs::write(at("outputs/hasty_output/0101002-o-0.jpg"), "").unwrap();
    fs::remove_file(at("outputs/hasty_output/0101003-o-0.jpg")).unwrap();
    fs::rename(at("outputs/wordy_output/0201001.json"), at("outputs/wordy_output/7.json")).unwrap();
    let line = "eval --benchmark benchmark.jsonl --outputs outputs --run run --all-pairs --judge random --format json";
    let run = opening(folder.path(), line).fails_with("3 of 36 battles have no verdict").json();
    assert_eq!((&run["battles"], &run["run"]["counts"]["skipped"]), (&json!(30), &json!(3)));

    let lines = fs::read_to_string(at("benchmark.jsonl")).unwrap();
    fs::write(
        at("benchmark.jsonl"),
        format!("{{\"a\": 1,\n{}{{}}", lines.replace("./images/cat.jpg", "../x")),
    )
    .unwrap();
    let found = check().fails_with("problems to fix: 5").json();
    let groups = found["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| json!([group["kind"], group["count"]]));
    let expected = json!([
        ["bad_record", 2],
        ["bad_answer", 1],
        ["bad_image", 1],
        ["path_escapes", 1],
        ["missing_answer", 1],
        ["missing_answer_image", 1],
        ["unknown_instance", 1],
        // The images of the answer that cannot be read.
        ["unread_file", 3],
    ]);
    assert_eq!(groups.collect::<serde_json::Value>(), expected);
}

#[test]
fn judge_honours_the_limit_and_never_overwrites_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| opening(folder.path(), line);
    run("sample --benchmark {demo}/benchmark.jsonl --models careful,Human --out battles.json")
        .succeeds();
    let judge =
        |rest| run(&format!("judge {ON_DEMO} --judge random --battles battles.json {rest}"));
    judge("--out ./battles.json").fails_with("would be lost");
    assert_eq!(
        judge("--out v.json --limit 2 --format json").succeeds().json()["counts"]["judged"],
        2
    );
    let counts = &judge("--out v.json --format json").succeeds().json()["counts"];
    assert_eq!((&counts["judged"], &counts["reused"]), (&json!(4), &json!(2)));
}

#[test]
fn a_run_killed_at_any_point_resumes_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let step = |text: String| vec![StepRecord::new(text, None)];
    let instances = (0..40)
        .map(|n| Instance::new(TaskId { topic: 1, task: 1 }, n, step(format!("Question {n}"))));
    let benchmark = Benchmark::new(folder.path().join("b.jsonl"), instances).unwrap();
    benchmark.write().unwrap();
    for (instance, model) in benchmark.instances().iter().flat_map(|i| (0..12).map(move |m| (i, m)))
    {
        let path = folder.path().join(format!("m{model}_output/{}.json", instance.id));
        Answer::write(path, instance, &step(format!("Answer {model}"))).unwrap();
    }
    let line = |run| {
        format!(
            "eval --benchmark b.jsonl --outputs . --all-pairs --judge random --format json --no-report --run {run}"
        )
    };
    let stored = || -> u64 {
        let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE;
        let store =
            rusqlite::Connection::open_with_flags(folder.path().join("killed/store.sqlite"), flags);
        store
            .and_then(|db| {
                db.query_row("SELECT count(*) FROM results", [], |row| row.get::<_, u32>(0))
            })
            .unwrap_or(0)
            .into()
    };

    // Kills while starting up, then each time that the store has grown a little.
    let mut partial = 0;
    for round in 0..16 {
        let before = stored();
        let mut child = command(folder.path(), &line("killed"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(5 * round.min(8)));
        while round >= 8 && stored() < before + 20 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(stored() >= before);
        partial += usize::from((1..40 * 66).contains(&stored()));
    }
    assert!(partial > 0, "no kill fell while judging");

    let finished = stored();
    let counts = &opening(folder.path(), &line("killed")).succeeds().json()["run"]["counts"];
    assert_eq!(
        (&counts["reused"], &counts["judged"]),
        (&json!(finished), &json!(40 * 66 - finished))
    );
    opening(folder.path(), &line("whole")).succeeds();
    let verdicts = |run: &str| fs::read(folder.path().join(run).join("verdicts.json")).unwrap();
    assert!(verdicts("killed") == verdicts("whole"));
}

#[test]
fn a_judge_in_a_renamed_folder_is_the_same_judge() {
    let folder = tempfile::tempdir().unwrap();
    let counts = |name: &str| {
        let checkpoint = format!("{}/../tiny-qwen2-vl", common::DEMO);
        common::copy_folder(checkpoint.as_ref(), &folder.path().join(name));
        let line = format!(
            "eval --benchmark {{demo}}/benchmark.jsonl --outputs {{demo}}/outputs --run run --limit 2 \
             --no-report --judge panel:random,local:{name} --max-pixels 3136 --format json"
        );
        common::opening(folder.path(), &line).succeeds().says(name).json()["run"]["counts"].take()
    };
    assert_eq!(counts("checkpoint-500")["judged"], 2);
    assert_eq!(counts("best")["reused"], 2);
}
