//! No command loses what a run has.

use std::sync::{Mutex, mpsc};

use opening_openai::mock::Response;
use serde_json::json;

use super::common::{OWN, write_answers, write_questions};
use super::{DEMO, Desk, steady_judge, steady_scorer};

const RESULTS: [&str; 4] = ["verdicts.json", "summary.json", "battles.json", "report/index.html"];

/// A finished run of 36 battles, and a way to read its results.
fn finished(desk: &Desk) -> impl Fn() -> [String; 4] {
    desk.local(&format!("eval {DEMO} --all-pairs --judge random --run run")).succeeds();
    || RESULTS.map(|file| desk.read(&format!("run/{file}")))
}

/// The command between the first two backticks.
fn suggested(output: &str) -> &str {
    output.split('`').find_map(|part| part.strip_prefix("opening ")).unwrap()
}

#[test]
fn a_command_that_decides_nothing_replaces_nothing() {
    let desk = Desk::new(|_| Response::error(401, "invalid_api_key", "Wrong key."));
    let results = finished(&desk);
    let before = results();
    for flags in ["", "--replace"] {
        desk.hosted(&format!("eval {DEMO} --all-pairs --judge openai --run run {flags}"))
            .fails_with("API key");
        assert!(results() == before);
    }
}

#[test]
fn a_narrower_command_keeps_the_fuller_results_and_says_how_to_print_them() {
    let desk = Desk::new(steady_judge);
    let results = finished(&desk);
    let before = results();
    for (flags, battles) in [("--limit 5", 5), ("--models careful,hasty", 6)] {
        let line = format!("eval {DEMO} --all-pairs --judge random --run run --format json");
        let narrower = desk.local(&format!("{line} {flags}")).succeeds();
        assert_eq!(narrower.json()["battles"], battles);
        assert!(results() == before);
        desk.local(suggested(&narrower.stderr)).succeeds().says("Win rates in 36 battles");
    }
}

#[test]
fn results_that_are_replaced_are_set_aside() {
    let desk = Desk::new(steady_judge);
    let _ = finished(&desk);
    for (flags, earlier) in [
        ("--judge random:7", "in 36 battles, by random"),
        ("--judge random:7 --limit 5 --replace", "in 36 battles"),
    ] {
        let before = desk.read("run/verdicts.json");
        let later = desk.local(&format!("eval {DEMO} --all-pairs --run run {flags}")).succeeds();
        assert_ne!(desk.read("run/verdicts.json"), before);
        let line = suggested(&later.stdout);
        desk.local(line).succeeds().says(earlier);
        let folder = line.split(' ').next_back().unwrap();
        assert_eq!(desk.read(&format!("{folder}/verdicts.json")), before);
    }
}

#[test]
fn scores_are_kept_as_verdicts_are() {
    let desk = Desk::new(|request| match request.json()["model"] == "locked" {
        true => Response::error(401, "invalid_api_key", "Wrong key."),
        false => steady_scorer(request),
    });
    let score = |flags: &str| desk.hosted(&format!("score {DEMO} --out s.json {flags}"));
    score("").succeeds();
    let full = desk.read("s.json");
    score("--judge openai:locked").fails_with("API key");
    assert_eq!(desk.read("s.json"), full);
    score("--limit 2").succeeds().says("keeps its 24 fuller results");
    assert_eq!(desk.read("s.run/scores.json"), full);
}

#[test]
fn adding_a_model_reuses_every_verdict_among_the_others() {
    let desk = Desk::new(steady_judge);
    write_questions(desk.path(), 30);
    let counts = |models: &[&str]| {
        for model in models {
            write_answers(desk.path(), model, 30, |n| format!("{model} on {n}"));
        }
        let line = format!("eval {OWN} --all-pairs --judge random --run run --format json");
        let counts = desk.local(&line).succeeds().json()["run"]["counts"].take();
        json!([counts["reused"], counts["judged"]])
    };
    assert_eq!(counts(&["b", "d", "f"]), json!([0, 90]));
    assert_eq!(counts(&["c"]), json!([90, 90]));
    assert_eq!(counts(&["a"]), json!([180, 120]));
}

#[test]
fn a_run_whose_sides_were_drawn_otherwise_reuses_its_verdicts() {
    let desk = Desk::with_battles(steady_judge);
    let mut battles = desk.json("battles.json");
    for battle in battles.as_array_mut().unwrap().iter_mut().step_by(2) {
        let side_a = battle["model_A"].take();
        battle["model_A"] = std::mem::replace(&mut battle["model_B"], side_a);
    }
    desk.write("battles.json", battles);
    desk.judge("--out v.json --run run").succeeds();
    desk.hosted(&format!("eval {DEMO} --all-pairs --judge openai --run run")).succeeds();
    assert_eq!(desk.server.requests(), 36);
}

#[test]
fn a_report_whose_marker_was_cut_short_resumes() {
    let desk = Desk::new(steady_judge);
    desk.write("run/report/..opening-report.x7Kq2b", "");
    assert!(finished(&desk)()[3].contains("careful"));
}

#[test]
fn a_second_generation_under_one_name_is_refused_while_the_first_works() {
    let ((asked, first_is_at_work), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let released = Mutex::new(released);
    let desk = Desk::new(move |_| {
        _ = asked.send(());
        _ = released.lock().unwrap().recv();
        Response::chat(&json!({"steps": [{"text": "Done."}]}).to_string())
    });
    let generate = |run: &str| {
        let flags = format!("--outputs outputs --name ours --text-only --run {run}");
        desk.hosted(&format!("generate --benchmark {{demo}}/benchmark.jsonl {flags}"))
    };
    std::thread::scope(|threads| {
        let first = threads.spawn(|| generate("first"));
        first_is_at_work.recv().unwrap();
        let second = generate("second");
        drop(release);
        second.fails_with("another process is generating");
        first.join().unwrap().succeeds();
    });
    generate("second").succeeds();
}
