//! What is paid for once, what is asked again, and what it costs.

use opening_openai::mock::Response;
use serde_json::{Value, json};

use super::{Desk, steady_judge};

fn ended(text: &str, reason: &str) -> Response {
    let mut reply = Response::completion(text);
    reply["choices"][0]["finish_reason"] = reason.into();
    reply["usage"]["completion_tokens"] = 4096.into();
    Response::new(200, reply)
}

/// Stands in for an earlier release, which stored other things for the same replies.
fn edit_store(desk: &Desk, statement: &str) {
    let store = opening_run::RunFolder::new(desk.path().join("out.run")).store();
    assert!(rusqlite::Connection::open(store).unwrap().execute(statement, []).unwrap() > 0);
}

#[test]
fn a_refusal_is_paid_for_once_and_a_passing_fault_is_tried_again() {
    for judge in ["", "--orders both"] {
        let desk = Desk::with_battles(|request| match request.number {
            0 => Response::error(400, "content_filter", "Filtered"),
            2 => Response::chat("Both have merit."),
            4 => ended("A is better", "length"),
            6 => Response::new(500, "oops"),
            _ => steady_judge(request),
        });
        let run = |flags: &str| {
            let before = desk.server.requests();
            let line =
                format!("--out out.json --limit 8 --concurrency 1 --retries 0 {judge} {flags}");
            let summary = desk.judge(&line).json();
            let battles_asked =
                (desk.server.requests() - before) / (1 + usize::from(!judge.is_empty()));
            (
                summary["counts"]["failed"].as_u64().unwrap(),
                battles_asked,
                summary["cost"]["spent"]["replies"] == 0,
            )
        };
        assert_eq!(run(""), (4, 8, false));
        assert_eq!(run(""), (3, 1, false));
        assert_eq!(run(""), (3, 0, true));
        assert_eq!(run("--max-tokens 9000"), (2, 1, false));
        assert_eq!(run("--retry-failed"), (0, 2, false));
    }
}

#[test]
fn a_stored_reply_is_read_by_todays_parser_at_no_cost() {
    let desk = Desk::with_battles(|request| Response::chat(["Hm.", "A"][request.number.min(1)]));
    let line = "--out out.json --limit 2 --concurrency 1";
    desk.judge(line).fails_with("--retry-failed");
    let reply = "◁think▷Verdict: A◁/think▷B is better";
    edit_store(
        &desk,
        &format!("UPDATE failures SET error = json_set(error, '$.reply', '{reply}')"),
    );
    edit_store(
        &desk,
        &format!("UPDATE results SET output = json_set(output, '$.explanation', '{reply}')"),
    );
    assert_eq!(desk.judge(line).succeeds().json()["counts"]["reused"], 2);
    let verdicts = desk.json("out.json");
    assert_eq!([&verdicts[0]["winner"], &verdicts[1]["winner"]], ["B", "B"]);
    assert_eq!(desk.server.requests(), 2);
}

#[test]
fn a_structured_reply_gives_its_label_and_probabilities() {
    let desk = Desk::with_battles(|request| {
        let schema = &request.json()["response_format"]["json_schema"]["schema"];
        assert_eq!(schema["properties"]["label"]["enum"][3], "Tie(B is better)");
        let pieces = ["{\"", "label", "\":\"", "B", " is better\",\"reason\":\"A is better\"}"];
        let rivals = json!([{"token": "B", "logprob": 0.75_f64.ln()}, {"token": "A", "logprob": 0.25_f64.ln()}]);
        let mut reply = Response::completion(&pieces.concat());
        let tokens = pieces.map(|piece| json!({"token": piece, "top_logprobs": rivals}));
        reply["choices"][0]["logprobs"] = json!({"content": tokens});
        Response::new(200, reply)
    });
    desk.judge("--out out.json --limit 1 --retries 0").succeeds();
    let verdicts = opening_data::Verdicts::read(desk.path().join("out.json")).unwrap().verdicts;
    assert_eq!(verdicts[0].winner, opening_data::Winner::B);
    assert!((verdicts[0].probabilities.unwrap().b - 0.75).abs() < 1e-9);
}

#[test]
fn a_price_puts_the_estimate_the_budget_and_the_summary_in_dollars() {
    // Each reply reads 1,000 tokens and writes 10: 1.1 cents.
    let desk = Desk::with_battles(steady_judge);
    let priced = "--out out.json --price 10,100";
    let dollars = |json: &Value| json.as_f64().unwrap();
    let estimate = desk.judge(&format!("{priced} --dry-run")).succeeds().says("About $").json();
    let expected = dollars(&estimate["estimated_input_tokens"]) * 1e-5 + 36.0 * 60.0 * 1e-4;
    assert!((dollars(&estimate["estimated_dollars"]) - expected).abs() < 1e-9, "{estimate}");

    let stopped =
        desk.judge(&format!("{priced} --budget 0.2 --concurrency 1")).fails_with("budget of $0.2");
    let (judged, cost) =
        (desk.server.requests() as f64, stopped.says("Cost: $0.1").json()["cost"].take());
    assert!(
        (dollars(&cost["dollars"]["spent"]) - 0.011 * judged).abs() < 1e-9 && judged <= 18.0,
        "{cost}"
    );
    let left =
        desk.judge(&format!("{priced} --dry-run")).succeeds().says("as long as this run's").json();
    assert_eq!(dollars(&left["estimated_output_tokens"]), 10.0 * (36.0 - judged));

    desk.judge("--out out.json --budget 2.50").fails_with("needs --price");
    desk.judge("--out out.json --price 2.50").fails_with("IN,OUT");
}

#[test]
fn a_new_run_has_the_current_model_and_a_resumed_one_its_own() {
    let desk = Desk::with_battles(steady_judge);
    let fresh = desk.judge("--out new.json --limit 1").succeeds().json();
    assert_eq!(fresh["judge"]["name"], opening_judge::hosted::ModelKind::Language.default_model());

    for (number, judge) in
        ["openai", "panel:random,openai", "cascade:random,openai"].iter().enumerate()
    {
        let line =
            format!("judge {} --battles battles.json --out {number}.json --limit 4", super::DEMO);
        desk.hosted(&format!("{line} --judge {}", judge.replace("openai", "openai:gpt-4o")))
            .succeeds();
        let resumed = desk.hosted(&format!("{line} --judge {judge}")).succeeds();
        assert_eq!(resumed.says("has results by gpt-4o").json()["counts"]["reused"], 4);
    }
}
