//! The authors' protocol, with stand-in wording in the shape of their repository.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use opening_data::{Image, Rubric};
use opening_openai::mock::{Request, Response};
use serde_json::{Value, json};

use super::Desk;

const FILES: &str = "--benchmark bench.jsonl --outputs outputs --official clone";
const SCORE_SCRIPT: &str = r#"
# content.append({"type": "text", "text": "\nPlease, an older request"})
content.append({"type": "text", "text": "\nPlease mark it: "})
functions = [{"name": "evaluate_multimodal_content", "description": "Marks an answer", "parameters": {}}]
"#;
const INTJUDGE_SCRIPT: &str = r#"
input_text[0] = "<INPUT>: " + input_text[0]
content.append({"type": "text", "text": "\nPlease say \"A is better\" or so: \n"})
SYSTEM_MESSAGE = "Compare them.\n"
"#;

type Log = Arc<Mutex<Vec<String>>>;

/// One question with an image, and the answers `full`, `blank` (one empty step) and `none`.
fn desk(rule: impl Fn(&Request) -> Response + Send + Sync + 'static) -> (Desk, Log) {
    let log = Log::default();
    let asked = Arc::clone(&log);
    let desk = Desk::new(move |request| {
        asked.lock().unwrap().push(String::from_utf8_lossy(&request.body).into());
        rule(request)
    });
    desk.write("clone/prompts/detailed_score_system.txt", "Mark this.\r\nFairly. ");
    desk.write("clone/prompts/judge_system.txt", "Pick one.\n");
    desk.write("clone/GPT_score_A.py", SCORE_SCRIPT);
    desk.write("clone/GPT_judge_AB.py", r#"last = {"text": '\nPlease pick: '}"#);
    desk.write("clone/IntJudge_judge_AB.py", INTJUDGE_SCRIPT);

    let step = |text: &str, image: Option<&str>| json!({"text": text, "image": image});
    let record = |output: Value| {
        let input = [step(" <BEGIN>Look <image>", Some("wide.png")), step("and tell.", None)];
        json!({"total_uid": "0101001", "conversations": [{"input": input}, {"output": output}]})
    };
    desk.write("bench.jsonl", record(json!([step("Gold", None)])));
    let full =
        [step("One <image>\n", Some("wide.png")), step("", None), step("", Some("wide.png"))];
    for (model, steps) in
        [("full", json!(full)), ("blank", json!([step(" ", None)])), ("none", json!([]))]
    {
        desk.write(&format!("outputs/{model}_output/0101001.json"), record(steps));
    }
    let wide = Image::from_raw_pixels(60, 20, vec![200; 60 * 20 * 3]).unwrap();
    for folder in [".", "outputs/full_output"] {
        std::fs::write(desk.path().join(folder).join("wide.png"), wide.bytes().unwrap()).unwrap();
    }
    (desk, log)
}

fn last(log: &Log) -> Value {
    serde_json::from_str(log.lock().unwrap().last().unwrap()).unwrap()
}

/// The user's turn, with each image as its type and size.
fn parts(body: &Value) -> Vec<String> {
    let shown = |part: &Value| match part["image_url"]["url"].as_str() {
        None => part["text"].as_str().unwrap().to_owned(),
        Some(url) => {
            let (kind, data) = url.split_once(";base64,").unwrap();
            let size = Image::from_bytes(BASE64_STANDARD.decode(data).unwrap()).dimensions();
            format!("{kind} {:?}", size.unwrap())
        }
    };
    body["messages"][1]["content"].as_array().unwrap().iter().map(shown).collect()
}

fn keys(body: &Value) -> String {
    Vec::from_iter(body.as_object().unwrap().keys().map(String::as_str)).join(" ")
}

/// Calls the function, with 9 for the gold answer and 6 for any other.
fn caller(request: &Request) -> Response {
    let score = if request.json().to_string().contains("Gold") { 9 } else { 6 };
    let given = json!({"Score": score, "Justification": "So."});
    let scores =
        Value::from_iter(Rubric::opening().criteria.into_iter().map(|c| (c.name, given.clone())));
    let call = json!({"function": {"name": "evaluate_multimodal_content", "arguments": scores.to_string()}});
    let mut reply = Response::completion("");
    reply["choices"][0]["message"] = json!({"content": null, "tool_calls": [call]});
    Response::new(200, reply)
}

fn battle(desk: &Desk, [a, b]: [&str; 2], flags: &str) -> crate::common::Finished {
    desk.write("battles.json", json!([{"data_id": "0101001", "model_A": a, "model_B": b}]));
    desk.hosted(&format!("judge {FILES} --battles battles.json --out {a}-{b}.json {flags}"))
}

const SQUARE: &str = "data:image/jpeg (512, 512)";

#[test]
fn the_scorers_request_is_the_authors_part_for_part() {
    let (desk, log) = desk(caller);
    let input = ["INPUT: Look  <IMG_0></IMG_0>", SQUARE, "and tell."];
    for (model, output) in [
        ("full", &["\nOUTPUT: One  <IMG_1></IMG_1>", SQUARE, "", " <IMG_2></IMG_2>", SQUARE][..]),
        ("blank", &["\nOUTPUT: "]),
        ("none", &["\nOUTPUT: None"]),
    ] {
        desk.hosted(&format!("score {FILES} --models {model} --out {model}.json")).succeeds();
        assert_eq!(parts(&last(&log)), [&input[..], output, &["\nPlease mark it: "]].concat());
    }
    let body = last(&log);
    assert_eq!(keys(&body), "messages model tool_choice tools");
    assert_eq!(body["messages"][0], json!({"role": "system", "content": "Mark this.\nFairly. "}));
    let name = "evaluate_multimodal_content";
    assert_eq!(body["tool_choice"], json!({"type": "function", "function": {"name": name}}));

    // As text, since the order of a schema's properties is the order of the reply.
    let given = r#"{"type":"object","properties":{"Score":{"type":"integer"},"Justification":{"type":"string"}},"required":["Score","Justification"]}"#;
    let names = [
        "Correctness",
        "Image-Text Coherency",
        "Multi-step Consistency",
        "Content Quality",
        "Human Preference Alignment",
        "Completeness",
        "Content Richness",
    ];
    let properties = names.map(|name| format!(r#""{name}":{given}"#)).join(",");
    let function = format!(
        r#"{{"name":"{name}","description":"Marks an answer","parameters":{{"type":"object","properties":{{{properties}}},"required":{}}}}}"#,
        json!(names)
    );
    assert!(log.lock().unwrap()[0].contains(&function));

    let url = body["messages"][1]["content"][1]["image_url"]["url"].as_str().unwrap();
    let jpeg = BASE64_STANDARD.decode(url.split_once(',').unwrap().1).unwrap();
    // The start of libjpeg's table for luminance at quality 75.
    assert!(jpeg.windows(8).any(|bytes| bytes == [8, 6, 6, 7, 6, 5, 8, 7]));
}

#[test]
fn the_judges_request_is_the_authors_part_for_part() {
    let (desk, log) = desk(|_| Response::chat("B is better"));
    let input = ["<INPUT>: Look  <IMG_0></IMG_0>", SQUARE, "and tell."];
    let rest = [SQUARE, "", " <IMG_2></IMG_2>", SQUARE];
    let closing = ["\nPlease pick: "];
    battle(&desk, ["full", "blank"], "--judge openai").succeeds();
    let first = ["<OUTPUT_A>: One  <IMG_1></IMG_1>"];
    assert_eq!(
        parts(&last(&log)),
        [&input[..], &first, &rest, &["\n<OUTPUT_B>:"], &closing].concat()
    );
    battle(&desk, ["none", "full"], "--judge openai").succeeds();
    let labels = ["\n<OUTPUT_A>:", "\n<OUTPUT_B>: One  <IMG_1></IMG_1>"];
    let body = last(&log);
    assert_eq!(parts(&body), [&input[..], &labels, &rest, &closing].concat());
    assert_eq!(keys(&body), "max_completion_tokens max_tokens messages model");
    assert_eq!(
        (&body["max_tokens"], &body["messages"][0]["content"]),
        (&json!(5), &json!("Pick one.\n"))
    );
}

#[test]
fn intjudge_gets_the_wording_in_its_script_and_whole_images() {
    let (desk, log) = desk(|_| Response::chat("A is better"));
    battle(&desk, ["Human", "none"], "--judge openai:IntJudge/IntJudge").succeeds();
    let body = last(&log);
    assert_eq!(body["messages"][0]["content"], "Compare them.\n");
    let rest = "and tell.<OUTPUT_A>: Gold\n<OUTPUT_B>:\nPlease say \"A is better\" or so: \n";
    assert_eq!(parts(&body), ["<INPUT>: Look  <IMG_0></IMG_0>", "data:image/png (60, 20)", rest]);
}

#[test]
fn five_tokens_give_a_verdict_only_where_they_hold_a_whole_label() {
    for (cut, winner) in [
        ("Tie(A is", Some("Tie(A)")),
        ("B is better\n\n**", Some("B")),
        ("**Tie**(", None),
        ("### Output A\n", None),
        ("Both answers are good", None),
        // It is asked again with room to reason.
        ("", Some("A")),
        ("<think>B is better", Some("A")),
    ] {
        let (desk, _) = desk(move |request| {
            if request.json()["max_tokens"] != 5 {
                return Response::chat("A is better");
            }
            let mut reply = Response::completion(cut);
            reply["choices"][0]["finish_reason"] = "length".into();
            Response::new(200, reply)
        });
        let verdict = || match battle(&desk, ["full", "none"], "--judge openai").code {
            Some(0) => desk.json("full-none.json")[0]["winner"].as_str().map(String::from),
            _ => None,
        };
        assert_eq!(verdict().as_deref(), winner, "{cut:?}");
        let requests = desk.server.requests();
        assert_eq!((verdict().as_deref(), desk.server.requests()), (winner, requests), "{cut:?}");
    }
}

#[test]
fn other_wording_is_never_called_official_and_gets_the_bridge() {
    let (desk, _) = desk(caller);
    let line = format!("score {FILES} --models full --judge openai:gpt-4o --out scores.json");
    desk.hosted(&line).succeeds().says("Add --with-gold");
    let summary =
        desk.hosted(&format!("{line} --with-gold")).succeeds().never_says("official").json();
    let judge = "gpt-4o, OpenING's layout with other wording, answered by mock-1";
    assert_eq!((&summary["judges"], desk.server.requests()), (&json!([judge]), 2));
    let bridge = &summary["beside_published"];
    let row = |model: &str| {
        bridge["rows"].as_array().unwrap().iter().find(|row| row["model"] == model).unwrap()
    };
    assert_eq!(bridge["comparable"], false);
    assert_eq!(
        [&row("full")["difference_from_gold"], &row("GPT-4o+DALL-E3")["difference_from_gold"]],
        [-3.0, -0.37]
    );
    desk.local("scores scores.json")
        .succeeds()
        .says("not comparable")
        .says("gpt-4o, published 8.57");
}

#[test]
fn only_their_wording_on_their_model_is_comparable() {
    let (desk, _) = desk(caller);
    let scores = Value::from_iter(Rubric::opening().criteria.into_iter().map(|c| (c.name, 5)));
    for (judge, comparable) in [
        ("gpt-4o, official prompt", true),
        ("my-deployment, official prompt, answered by gpt-4o-2024-08-06", true),
        ("gpt-4o, official prompt, answered by gpt-4o-mini", false),
        ("gpt-4o, OpenING's layout with other wording", false),
    ] {
        let score = json!({"data_id": "1", "model": "m", "score": scores, "rubric": "OpenING", "judge": judge});
        desk.write("scores.json", json!([score]));
        let summary = desk.local("scores scores.json --format json").succeeds().json();
        assert_eq!(summary["beside_published"]["comparable"], comparable, "{judge}");
    }
}

#[test]
fn a_wrong_folder_or_setting_is_refused_before_anything_is_sent() {
    let (desk, _) = desk(caller);
    let line = format!("score {FILES} --out scores.json");
    desk.hosted(&format!("{line} --temperature 1")).fails_with("cannot be used with");
    desk.hosted(&format!("{line} --rubric interleavedeval")).fails_with("OpenING's rubric");
    desk.local(&format!("eval {FILES} --run run --judge random"))
        .fails_with("the official protocol is for");
    desk.write("clone/GPT_score_A.py", format!("{SCORE_SCRIPT}other = '\\nPlease, again'"));
    desk.hosted(&line).fails_with("GPT_score_A.py: should hold a text");
    desk.hosted(&line.replace("clone", "outputs")).fails_with("detailed_score_system.txt");
    assert_eq!(desk.server.requests(), 0);
}

/// Its commands as they are written, but for the clone, and with the scripted server as OpenAI.
#[test]
fn the_tutorial_goes_from_answers_to_the_score() {
    let (desk, _) = desk(caller);
    let at = |name: &str| desk.path().join(name);
    std::fs::rename(at("clone"), at("OpenING")).unwrap();
    desk.write("OpenING-benchmark/test_data.jsonl", desk.read("bench.jsonl"));
    std::fs::copy(at("wide.png"), at("OpenING-benchmark/wide.png")).unwrap();
    desk.write("answers/mine/0101001.md", "It is grey.");

    let page = include_str!("../../../../docs/tutorials/opening-score.md");
    let blocks =
        page.split("```sh needs-key\n").skip(1).filter_map(|rest| rest.split("```").next());
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_opening")).parent().unwrap();
    let mut shell = std::process::Command::new("/bin/bash");
    shell.args(["-ec", &String::from_iter(blocks)]).current_dir(desk.path()).env("PATH", programs);
    shell.env("OPENAI_BASE_URL", desk.server.url()).env("OPENAI_API_KEY", "key");
    crate::common::Finished::of(&mut shell)
        .succeeds()
        .says("mine 6.00 6.00 6.00 6.00 6.00 6.00 6.00 6.00")
        .says("answered by mock-1 6.00 1 -3.00")
        .says("Beside the published scores");
    assert_eq!(desk.server.requests(), 2);
}
