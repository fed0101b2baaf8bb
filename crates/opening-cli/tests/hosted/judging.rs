use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use opening_openai::mock::Response;
use serde_json::{Value, json};

use super::{DEMO, Desk, KEY, hash, steady_judge};

#[test]
fn with_faults_in_a_fifth_of_requests_every_battle_is_accounted_for() {
    let (healed, asked) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let (is_healed, log) = (Arc::clone(&healed), Arc::clone(&asked));
    let desk = Desk::new(move |request| {
        if request.method == "GET" {
            return Response::new(200, "{}");
        }
        let body = String::from_utf8_lossy(&request.body);
        assert!(body.contains("data:image/jpeg;base64,"));
        let id = body.split_once("question#").unwrap().1[..7].to_owned();
        let gold_first = body.contains("<OUTPUT_A>: gold");
        if is_healed.load(Ordering::SeqCst) {
            log.lock().unwrap().push((id, gold_first));
        } else {
            match hash(request.number) % 30 {
                0 => {
                    return Response::error(429, "rate_limit_exceeded", "")
                        .with_header("retry-after-ms", "20");
                }
                1 => return Response::new(500, "oops"),
                2 => std::thread::sleep(Duration::from_secs(3)),
                3 => return Response::hang_up(),
                4 => return Response::new(200, "{\"choices\": [{\u{1}"),
                5 => return Response::chat("Purple monkey dishwasher"),
                _ => {}
            }
        }
        Response::chat(if gold_first { "A is better" } else { "B is better" })
    });
    let (mut instances, mut battles) = (Vec::new(), Vec::new());
    for id in (0..2160).map(|n| format!("{:02}01{:03}", 1 + n / 100, n % 100)) {
        let record = |answer: &str, image: Value| {
            json!({"total_uid": id, "conversations": [
            {"input": [{"text": format!("question#{id}")}]}, {"output": [{"text": answer, "image": image}]}]})
        };
        instances.push(record("gold", Value::Null));
        desk.write(&format!("outputs/m_output/{id}.json"), record("mine", "x.jpg".into()));
        battles.extend(
            [["m", "Human"], ["Human", "m"]]
                .map(|[a, b]| json!({"data_id": id, "model_A": a, "model_B": b})),
        );
    }
    let image = format!("{}/images/cat_eyes.jpg", crate::common::DEMO);
    std::fs::copy(image, desk.path().join("outputs/m_output/x.jpg")).unwrap();
    desk.write("benchmark.json", Value::from(instances));
    desk.write("battles.json", Value::from(battles));
    let line = "judge --benchmark benchmark.json --outputs outputs --battles battles.json \
        --judge openai --out out.json --concurrency 64";

    let first = desk
        .hosted(&format!("{line} --retries 1 --timeout 2"))
        .fails_with("have no verdict")
        .json();
    let (failures, verdicts) = (first["failures"].as_array().unwrap(), desk.json("out.json"));
    println!("{} requests, {}", desk.server.requests(), first["counts"]);
    assert_eq!(verdicts.as_array().unwrap().len() + failures.len(), 4320);
    let kinds =
        BTreeSet::from_iter(failures.iter().map(|failure| failure["kind"].as_str().unwrap()));
    assert_eq!(kinds, ["rate_limited", "transient", "unparsable"].into());
    assert!(failures.iter().any(|failure| failure["reply"] == "Purple monkey dishwasher"));

    // A request that timed out may still be on its way to the handler.
    let settled = || {
        let before = desk.server.requests();
        std::thread::sleep(Duration::from_millis(300));
        before == desk.server.requests()
    };
    while !settled() {}
    healed.store(true, Ordering::SeqCst);
    let second = desk.hosted(&format!("{line} --retry-failed")).succeeds().json();
    assert_eq!(second["counts"]["judged"], failures.len());
    let battle =
        |f: &Value| (f["data_id"].as_str().unwrap().to_owned(), f["model_A"]["name"] == "Human");
    let (mut asked, mut failed) =
        (asked.lock().unwrap().clone(), Vec::from_iter(failures.iter().map(battle)));
    asked.sort();
    failed.sort();
    assert_eq!(asked, failed);
    let verdicts = desk.json("out.json");
    let gold_won =
        |v: &&Value| v[format!("model_{}", v["winner"].as_str().unwrap())]["name"] == "Human";
    assert_eq!(verdicts.as_array().unwrap().iter().filter(gold_won).count(), 4320);
}

#[test]
fn a_bad_key_an_unknown_model_or_a_spent_quota_stops_the_run_at_once() {
    for (status, code) in
        [(401, "invalid_api_key"), (404, "model_not_found"), (429, "insufficient_quota")]
    {
        let desk = Desk::with_battles(move |r| {
            Response::error(status, code, r.header("authorization").unwrap())
        });
        let finished = desk
            .judge("--out out.json --concurrency 1")
            .fails_with(&format!("stopped: the server answered {status}"));
        let asks_for_models = usize::from(status == 404);
        assert_eq!(
            (desk.server.requests(), &finished.json()["counts"]["not_reached"]),
            (1 + asks_for_models, &json!(35))
        );

        let files = std::fs::read_dir(desk.path().join("out.run")).unwrap();
        let stored = files.map(|file| {
            String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).into_owned()
        });
        assert!(!stored.chain([finished.stdout, finished.stderr]).any(|text| text.contains(KEY)));
    }
}

#[test]
fn a_dry_run_sends_and_writes_nothing_and_a_budget_stops_the_run() {
    let desk = Desk::with_battles(steady_judge);
    let whole = desk.judge("--out out.json --dry-run").succeeds().json();
    assert!(
        whole["requests"] == 36 && whole["estimated_input_tokens"].as_u64() > Some(36 * 500),
        "{whole}"
    );
    assert!(desk.server.requests() == 0 && !desk.path().join("out.run").exists());

    let stopped =
        desk.judge("--out out.json --budget 10000 --concurrency 1").fails_with("budget").json();
    let judged = stopped["counts"]["judged"].as_u64().unwrap();
    assert!(
        (8..=9).contains(&judged) && stopped["cost"]["spent"]["input_tokens"] == 1000 * judged,
        "{stopped}"
    );
    let before = desk.read("out.run/summary.json");
    assert_eq!(desk.judge("--out out.json --dry-run").succeeds().json()["requests"], 36 - judged);
    assert_eq!(desk.read("out.run/summary.json"), before);
    desk.local(&format!("eval {DEMO} --run r --judge random --dry-run"))
        .fails_with("for hosted judges");
}

#[test]
fn a_change_of_model_version_is_reported_even_across_a_resume() {
    let desk = Desk::with_battles(|request| {
        let mut reply = Response::completion("A");
        reply["model"] = if request.number < 3 { "gpt-4o-old" } else { "gpt-4o-new" }.into();
        Response::new(200, reply)
    });
    assert!(!desk.judge("--out out.json --limit 3").succeeds().stderr.contains("changed version"));
    let second = desk.judge("--out out.json").succeeds();
    assert!(
        second.stderr.contains("changed version within this run: gpt-4o-new, gpt-4o-old"),
        "{second:#?}"
    );
    assert_eq!(desk.json("out.json")[0]["notes"], json!(["answered by gpt-4o-old"]));
}

#[test]
fn eval_takes_a_cascade_and_a_prompt() {
    let desk = Desk::new(|request| {
        assert_eq!(request.json()["messages"][0]["content"], "Mine.");
        Response::chat("A")
    });
    desk.write("prompt.json", json!({"system": "Mine.", "request": "Which?"}));
    let line = format!(
        "eval {DEMO} --run run --all-pairs --judge cascade:random,openai:m --prompt prompt.json"
    );
    desk.hosted(&line).succeeds();
    let verdicts = desk.json("run/verdicts.json");
    let passed_on = verdicts
        .as_array()
        .unwrap()
        .iter()
        .filter(|v| v["notes"][0] == "passed on to m, own prompt");
    assert!(
        (1..36).contains(&desk.server.requests()) && passed_on.count() == desk.server.requests()
    );
}
